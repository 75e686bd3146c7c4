programs += [
  {'name': 'worlds/ecosystem/history', 'threaded': true},
]
