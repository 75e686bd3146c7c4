programs += [
  {'name': 'worlds/blobs/history', 'threaded': true},
]
