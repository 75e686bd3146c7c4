sources += files(
  'renderer.c',
)
