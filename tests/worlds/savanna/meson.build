savanna_scene = files('scene.c')
programs += [
  {'name': 'worlds/savanna/history', 'threaded': true},
  {'name': 'worlds/savanna/life', 'sources': savanna_scene},
  {'name': 'worlds/savanna/minds', 'sources': savanna_scene},
  {'name': 'worlds/savanna/story', 'slow': true},
  {'name': 'worlds/savanna/watching', 'sources': savanna_scene},
]
