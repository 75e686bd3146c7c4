subdir('c')
if get_option('console').allowed()
  subdir('console')
endif
