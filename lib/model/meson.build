sources += files(
  'config.c',
  'model.c',
  'registry.c',
  'values.c',
)
