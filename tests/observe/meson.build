flock = drift + files('flock.c')
programs += [
  {'name': 'observe/damage', 'sources': flock, 'insides': true},
  {'name': 'observe/events', 'sources': drift},
  {'name': 'observe/fossils', 'sources': flock},
  {'name': 'observe/lineage', 'sources': drift},
  {'name': 'observe/measure'},
  {'name': 'observe/species', 'sources': flock},
]
