subdir('c')
subdir('media')
if get_option('console').allowed()
  subdir('console')
endif
