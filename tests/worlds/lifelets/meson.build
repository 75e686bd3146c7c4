lifelets_stage = files('stage.c')
lifelets_trials = files('stage.c', 'trials.c')
programs += [
  {'name': 'worlds/lifelets/actions', 'sources': lifelets_stage},
  {'name': 'worlds/lifelets/contest', 'slow': true, 'depends': race_example},
  {'name': 'worlds/lifelets/evolution', 'slow': true, 'sources': lifelets_trials},
  {'name': 'worlds/lifelets/history', 'threaded': true},
  {'name': 'worlds/lifelets/life', 'sources': lifelets_stage},
  {'name': 'worlds/lifelets/races', 'sources': lifelets_stage},
  {'name': 'worlds/lifelets/scripts', 'sources': lifelets_stage},
  {'name': 'worlds/lifelets/senses', 'sources': lifelets_stage},
  {'name': 'worlds/lifelets/talk', 'slow': true, 'sources': lifelets_trials},
  {'name': 'worlds/lifelets/watching', 'sources': lifelets_stage},
]
