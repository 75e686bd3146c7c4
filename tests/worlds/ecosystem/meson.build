ecosystem_fixtures = files('fixtures.c')
programs += [
  {'name': 'worlds/ecosystem/breeding', 'sources': ecosystem_fixtures},
  {'name': 'worlds/ecosystem/feeding', 'sources': ecosystem_fixtures},
  {'name': 'worlds/ecosystem/folder', 'sources': ecosystem_fixtures},
  {'name': 'worlds/ecosystem/history', 'threaded': true},
  {'name': 'worlds/ecosystem/life', 'sources': ecosystem_fixtures},
  {'name': 'worlds/ecosystem/names', 'sources': ecosystem_fixtures},
  {'name': 'worlds/ecosystem/powers', 'sources': ecosystem_fixtures},
  {'name': 'worlds/ecosystem/reference', 'sources': ecosystem_fixtures, 'slow': true},
  {'name': 'worlds/ecosystem/reports', 'sources': ecosystem_fixtures},
  {'name': 'worlds/ecosystem/trade_offs', 'sources': ecosystem_fixtures, 'slow': true},
  {
    'name': 'worlds/ecosystem/variant',
    'sources': files('../../../lib/worlds/ecosystem/import.c', '../../../lib/worlds/ecosystem/read.c'),
    'dependencies': declare_dependency(include_directories: world_headers),
  },
]
