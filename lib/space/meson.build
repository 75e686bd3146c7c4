sources += files(
  'neighbours.c',
  'neighbours_pairs.c',
  'neighbours_query.c',
)
