programs += [
  {'name': 'observe/events', 'sources': drift},
  {'name': 'observe/lineage', 'sources': drift},
  {'name': 'observe/measure'},
]
