sources += files(
  'measure.c',
  'specimens.c',
  'statistics.c',
  'tree.c',
)
