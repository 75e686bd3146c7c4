sources += files(
  'check.c',
  'container.c',
  'snapshot_pool.c',
  'snapshot_read.c',
  'snapshot_tables.c',
  'snapshot_write.c',
  'source.c',
  'species.c',
  'trace.c',
  'tree.c',
)
