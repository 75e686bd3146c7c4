if get_option('plugins')
  programs += [
    {'name': 'plugin/rules', 'depends': haven_plugin},
    {'name': 'plugin/history', 'depends': haven_plugin, 'threaded': true},
    {'name': 'plugin/selection', 'depends': haven_plugin, 'slow': true},
  ]
endif
