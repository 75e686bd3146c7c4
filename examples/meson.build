subdir('c')
subdir('media')
subdir('led')
subdir('plugin')
subdir('sdl')
if get_option('console').allowed()
  subdir('console')
endif
