critters_scene = files('scene.c')
programs += [
  {'name': 'worlds/critters/evolution', 'slow': true},
  {'name': 'worlds/critters/history', 'threaded': true},
  {'name': 'worlds/critters/import', 'sources': critters_scene},
  {'name': 'worlds/critters/rules', 'sources': critters_scene},
  {
    'name': 'worlds/critters/variant',
    'dependencies': declare_dependency(include_directories: world_headers),
  },
]
