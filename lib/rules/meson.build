sources += files(
  'births.c',
  'conflicts.c',
  'crowds.c',
  'define.c',
  'impair.c',
  'land.c',
  'look.c',
  'minds.c',
  'places.c',
  'rows.c',
  'run.c',
  'trace.c',
)
