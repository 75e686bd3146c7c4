programs += [
  {'name': 'genetics/genome', 'insides': true},
  {'name': 'genetics/pool', 'insides': true},
  {'name': 'genetics/selector'},
]
