subdir('c')
subdir('media')
subdir('led')
if get_option('console').allowed()
  subdir('console')
endif
