sources += files(
  'brains.c',
  'contest.c',
  'events.c',
  'heredity.c',
  'lineage.c',
  'names.c',
  'records.c',
  'report.c',
  'selection.c',
  'space.c',
  'step.c',
  'tables.c',
)
