sources += files(
  'font.c',
  'raster.c',
  'renderer.c',
)
