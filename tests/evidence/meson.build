programs += [
  {'name': 'evidence/contests'},
  {'name': 'evidence/knock_outs'},
  {'name': 'evidence/worlds'},
]
