programs += [
  {
    'name': 'run/input',
    'insides': true,
    'link_args': ['-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc'],
  },
  {'name': 'run/brains', 'sources': drift},
  {'name': 'run/columns'},
  {'name': 'run/schedule'},
  {'name': 'run/settings', 'sources': drift},
  {'name': 'run/undo', 'sources': drift},
]
