arena_scenes = files('scenes.c')
programs += [
  {'name': 'worlds/arena/breeding', 'sources': arena_scenes},
  {'name': 'worlds/arena/history', 'threaded': true},
  {'name': 'worlds/arena/reference', 'sources': arena_scenes, 'slow': true},
  {'name': 'worlds/arena/rules', 'sources': arena_scenes},
  {'name': 'worlds/arena/users', 'sources': arena_scenes},
]
