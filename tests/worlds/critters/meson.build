programs += [
  {'name': 'worlds/critters/history', 'threaded': true},
]
