if get_option('console').allowed()
  programs += [
    {'name': 'command/histories', 'sources': files('shell.c'), 'depends': console},
    {'name': 'command/requeue', 'sources': files('shell.c'), 'depends': console},
    {'name': 'command/resume', 'sources': files('shell.c'), 'depends': console},
    {'name': 'command/usage', 'sources': files('shell.c'), 'depends': [console, drift_plugin]},
  ]
endif
