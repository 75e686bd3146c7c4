programs += [
  {'name': 'run/brains', 'sources': drift},
  {'name': 'run/schedule'},
  {'name': 'run/settings', 'sources': drift},
  {'name': 'run/undo', 'sources': drift},
]
