sources += files(
  'raster.c',
  'renderer.c',
)
