sources += files(
  'genomes.c',
  'measure.c',
  'tree.c',
)
