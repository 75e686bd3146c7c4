sdl = dependency('sdl2', version: '>=2.0.22', include_type: 'system', required: get_option('sdl'))
sdl_ttf = dependency('SDL2_ttf', version: '>=2.0.18', include_type: 'system', required: get_option('sdl'))
timeline_sources = files('timeline.c')
has_window = sdl.found() and sdl_ttf.found()
if not has_window
  subdir_done()
endif

window = executable(
  'evosim-sdl',
  'bars.c',
  'brain.c',
  'canvas.c',
  'charts.c',
  'colours.c',
  'dialogs.c',
  'files.c',
  'inspector.c',
  'keys.c',
  'main.c',
  'news.c',
  'outputs.c',
  'pace.c',
  'panel.c',
  'params.c',
  'picture.c',
  'play.c',
  'report.c',
  'session.c',
  'start.c',
  'text.c',
  'tools.c',
  'widgets.c',
  timeline_sources,
  c_args: '-DINSTALLED_SCENARIOS="@0@"'.format(
    get_option('prefix') / get_option('datadir') / 'evosim' / 'scenarios',
  ),
  dependencies: [runner, evosim, media, sdl, sdl_ttf, maths],
  export_dynamic: true, # so that plug-ins bind to a copy of the library that is linked in
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'),
)
install_man('../../doc/evosim-sdl.1')
