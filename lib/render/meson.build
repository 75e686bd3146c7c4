sources += files(
  'plain.c',
  'raster.c',
  'renderer.c',
)
