sources += files(
  'buffer.c',
  'files.c',
  'hash.c',
  'heap.c',
  'json.c',
  'json_write.c',
  'maths.c',
  'random.c',
  'sort.c',
  'system.c',
  'text.c',
  'threads.c',
)
