programs += [
  {'name': 'base/cgroups', 'insides': true},
  {'name': 'base/json'},
  {'name': 'base/maths'},
  {'name': 'base/random'},
  {'name': 'base/scratch', 'insides': true},
  {'name': 'base/sort', 'insides': true},
  {'name': 'base/text'},
  {'name': 'base/threads', 'insides': true, 'threaded': true},
]
