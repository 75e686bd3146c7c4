if get_option('console').allowed()
  order_plugin = shared_module('order', 'order.c', kwargs: as_plugin)
  programs += [
    {'name': 'command/evidence', 'sources': files('shell.c'), 'depends': console},
    {'name': 'command/histories', 'sources': files('shell.c'), 'depends': console},
    {'name': 'command/records', 'sources': files('shell.c'), 'depends': console},
    {'name': 'command/requeue', 'sources': files('shell.c'), 'depends': console},
    {'name': 'command/resume', 'sources': files('shell.c'), 'depends': console},
    {'name': 'command/usage', 'sources': files('shell.c'), 'depends': [console, drift_plugin]},
    {'name': 'command/check', 'sources': files('shell.c'), 'depends': [console, order_plugin, world_plugins['meadow']]},
  ]
endif
