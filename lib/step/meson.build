sources += files(
  'contest.c',
  'events.c',
  'heredity.c',
  'lineage.c',
  'names.c',
  'networks.c',
  'selection.c',
  'space.c',
  'sparse.c',
  'step.c',
  'tables.c',
  'verify.c',
)
