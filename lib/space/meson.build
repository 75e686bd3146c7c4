sources += files(
  'neighbours.c',
  'neighbours_crowd.c',
  'neighbours_pairs.c',
  'neighbours_query.c',
  'piles.c',
)
