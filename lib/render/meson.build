sources += files(
  'font.c',
  'plain.c',
  'raster.c',
  'renderer.c',
)
