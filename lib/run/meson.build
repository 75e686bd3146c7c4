sources += files(
  'calls.c',
  'changes.c',
  'columns.c',
  'inspect.c',
  'script.c',
  'world.c',
)
