sources += files(
  'config.c',
  'model.c',
  'query.c',
  'registry.c',
  'values.c',
)
