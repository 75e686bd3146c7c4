libpng = dependency('libpng', required: get_option('png'))
# giflib itself ships no pkg-config file.
giflib = cc.find_library('gif', has_headers: 'gif_lib.h', required: get_option('gif'))

media_sources = files('clock.c', 'frame.c', 'media.c', 'mosaic.c', 'mp4.c', 'png.c')
media = declare_dependency(
  link_with: static_library(
    'media',
    media_sources,
    giflib.found() ? ['gif.c', 'palette.c'] : [],
    c_args: [libpng.found() ? '-DHAS_PNG' : [], giflib.found() ? '-DHAS_GIF' : []],
    include_directories: public_headers,
    dependencies: [libpng, giflib, maths],
    build_by_default: false,
  ),
  include_directories: include_directories('.'),
)
