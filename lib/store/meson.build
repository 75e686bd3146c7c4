sources += files(
  'column.c',
  'hash.c',
  'table.c',
)
