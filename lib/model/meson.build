sources += files(
  'check.c',
  'config.c',
  'model.c',
  'query.c',
  'registry.c',
  'values.c',
)
