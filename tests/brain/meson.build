programs += [
  {'name': 'brain/brain', 'insides': true},
]
