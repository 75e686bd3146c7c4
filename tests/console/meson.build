vterm = dependency('vterm', required: false)
if vterm.found()
  terminal = declare_dependency(sources: 'watch_terminal.c', dependencies: [media, vterm])
  foreach name : ['watch_run', 'watch_screen']
    programs += {'name': 'console' / name, 'dependencies': terminal, 'depends': console}
  endforeach
endif
