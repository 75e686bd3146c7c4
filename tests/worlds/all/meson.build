programs += [
  {
    'name': 'worlds/all/allocation',
    'insides': true,
    'sources': drift,
    'link_args': ['-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup,--wrap=free'],
  },
  {'name': 'worlds/all/changes'},
  {'name': 'worlds/all/crowds', 'threaded': true},
  {'name': 'worlds/all/effects', 'slow': true},
  {'name': 'worlds/all/memory', 'sources': drift, 'threaded': true, 'depends': embed_example},
  {'name': 'worlds/all/ranges'},
  {'name': 'worlds/all/records'},
  {'name': 'worlds/all/resume'},
  {'name': 'worlds/all/selection', 'slow': true},
]
