sources += files(
  'calls.c',
  'changes.c',
  'inspect.c',
  'script.c',
  'world.c',
)
