sources += files(
  'bits.c',
  'genome.c',
  'genome_binary.c',
  'genome_json.c',
  'graph.c',
  'measure.c',
  'pool.c',
  'pool_breed.c',
  'reals.c',
  'selector.c',
)
