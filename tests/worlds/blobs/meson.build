foreach name : ['bodies', 'meetings', 'families', 'whole']
  programs += {'name': 'worlds/blobs' / name, 'sources': files('pond.c')}
endforeach
programs += [
  {'name': 'worlds/blobs/history', 'threaded': true},
  {'name': 'worlds/blobs/experiments', 'sources': files('study.c'), 'slow': true},
  {
    'name': 'worlds/blobs/variant',
    'dependencies': declare_dependency(include_directories: world_headers),
  },
]
