sources += files(
  'contest.c',
  'events.c',
  'heredity.c',
  'labels.c',
  'lineage.c',
  'networks.c',
  'selection.c',
  'space.c',
  'sparse.c',
  'step.c',
  'tables.c',
  'verify.c',
)
