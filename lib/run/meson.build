sources += files(
  'calls.c',
  'commands.c',
  'inspect.c',
  'memory.c',
  'read.c',
  'schedule.c',
  'script.c',
  'settings.c',
  'undo.c',
  'world.c',
)
