sources += files(
  'calls.c',
  'changes.c',
  'inspect.c',
  'read.c',
  'script.c',
  'world.c',
)
