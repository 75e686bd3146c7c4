sources += files(
  'genomes.c',
  'measure.c',
  'statistics.c',
  'tree.c',
)
