programs += [
  {'name': 'step/selection', 'sources': drift},
  {'name': 'step/services', 'sources': drift},
]
