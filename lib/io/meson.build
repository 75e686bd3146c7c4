sources += files(
  'csv.c',
  'import.c',
  'scenario.c',
  'source.c',
)
