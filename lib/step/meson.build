sources += files(
  'brains.c',
  'events.c',
  'heredity.c',
  'lineage.c',
  'names.c',
  'records.c',
  'report.c',
  'selection.c',
  'step.c',
  'tables.c',
)
