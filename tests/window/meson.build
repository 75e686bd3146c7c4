programs += {
  'name': 'window/timeline',
  'sources': timeline_sources,
  'dependencies': [runner, media, declare_dependency(include_directories: '../../examples/sdl')],
}
x11 = dependency('x11', include_type: 'system', required: false)
if has_window and x11.found() and get_option('console').allowed()
  programs += {
    'name': 'window/window',
    'slow': true,
    'sources': files('desktop.c'),
    'dependencies': x11,
    'depends': [window, console],
  }
  if libpng.found() and giflib.found()
    programs += {
      'name': 'window/keeping',
      'slow': true,
      'sources': files('desktop.c'),
      'dependencies': [x11, playback],
      'depends': [window, console],
    }
  endif
endif
