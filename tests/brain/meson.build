programs += [
  {'name': 'brain/brain', 'insides': true},
  {'name': 'brain/examples', 'depends': [enemies_example, run_brain_example]},
  {'name': 'brain/habits', 'insides': true},
  {'name': 'brain/sparse'},
  {'name': 'brain/networks', 'insides': true, 'threaded': true},
]
