if not get_option('console').allowed()
  subdir_done()
endif

# A plug-in may call any of the library, so a copy that is linked in has to be whole.
linked_in = get_option('default_library') == 'static'

console = executable(
  'evosim',
  'check.c',
  'describe.c',
  'evidence.c',
  'inspect.c',
  'keys.c',
  'main.c',
  'news.c',
  'pages.c',
  'panel.c',
  'picture.c',
  'report.c',
  'run.c',
  'screen.c',
  'table.c',
  'watch.c',
  dependencies: [runner, evosim, media, maths],
  objects: linked_in ? objects : [],
  export_dynamic: true, # so that plug-ins bind to a copy of the library that is linked in
  install: true,
  install_rpath: linked_in ? '' : get_option('prefix') / get_option('libdir'),
)
install_man('../../doc/evosim.1')
