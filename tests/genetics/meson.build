programs += [
  {'name': 'genetics/selector'},
]
