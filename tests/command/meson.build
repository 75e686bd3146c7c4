if get_option('console').allowed()
  programs += [
    {'name': 'command/resume', 'sources': files('shell.c'), 'depends': console},
    {'name': 'command/usage', 'sources': files('shell.c'), 'depends': [console, drift_plugin]},
  ]
endif
