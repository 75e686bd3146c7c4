programs += [
  {'name': 'worlds/haven/history', 'threaded': true},
  {'name': 'worlds/haven/rules'},
  {'name': 'worlds/haven/selection', 'slow': true},
]
