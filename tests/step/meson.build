programs += [
  {'name': 'step/report', 'sources': drift},
  {'name': 'step/selection', 'sources': drift},
  {'name': 'step/services', 'sources': drift},
]
