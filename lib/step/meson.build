sources += files(
  'contest.c',
  'events.c',
  'heredity.c',
  'lineage.c',
  'names.c',
  'report.c',
  'selection.c',
  'space.c',
  'brains.c',
  'step.c',
  'tables.c',
  'verify.c',
)
