programs += [
  {'name': 'theory/estimates'},
  {'name': 'theory/population', 'slow': true},
  {'name': 'theory/networks', 'slow': true, 'sources': files('tasks.c')},
]
