programs += [
  {'name': 'worlds/arena/history', 'threaded': true},
]
