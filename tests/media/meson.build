programs += [
  {'name': 'media/mosaic', 'dependencies': media},
  {
    'name': 'media/without_libraries',
    'sources': media_sources,
    'dependencies': media.partial_dependency(includes: true),
  },
]
if libpng.found() and giflib.found()
  playback = declare_dependency(
    sources: 'playback.c',
    include_directories: '.',
    dependencies: [media, libpng, giflib],
  )
  programs += [
    {'name': 'media/encoders', 'dependencies': playback},
    {'name': 'media/led', 'dependencies': [playback, led_sender], 'depends': [led_example, world_plugins['meadow']]},
  ]
  if get_option('console').allowed()
    programs += {'name': 'media/options', 'dependencies': playback, 'depends': console}
  endif
endif
