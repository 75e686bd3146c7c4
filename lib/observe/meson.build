sources += files(
  'fossils.c',
  'genomes.c',
  'measure.c',
  'points.c',
  'species.c',
  'tree.c',
)
