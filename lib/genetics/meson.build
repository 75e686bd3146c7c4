sources += files(
  'bits.c',
  'genome.c',
  'genome_binary.c',
  'genome_read.c',
  'genome_write.c',
  'graph.c',
  'graph_create.c',
  'graph_mutate.c',
  'mutation.c',
  'reals.c',
  'selector.c',
  'selector_rules.c',
)
