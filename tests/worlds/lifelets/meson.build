lifelets_stage = files('stage.c')
programs += [
  {'name': 'worlds/lifelets/actions', 'sources': lifelets_stage},
  {'name': 'worlds/lifelets/contest', 'slow': true, 'depends': race_example},
  {'name': 'worlds/lifelets/history', 'threaded': true},
  {'name': 'worlds/lifelets/life', 'sources': lifelets_stage},
  {'name': 'worlds/lifelets/races', 'sources': lifelets_stage},
  {'name': 'worlds/lifelets/scripts', 'sources': lifelets_stage},
  {'name': 'worlds/lifelets/senses', 'sources': lifelets_stage},
  {'name': 'worlds/lifelets/watching', 'sources': lifelets_stage},
]
