programs += [
  {'name': 'rules/board'},
  {'name': 'rules/columns'},
  {'name': 'rules/conceive'},
  {'name': 'rules/conflicts', 'threaded': true},
  {'name': 'rules/continuum'},
  {'name': 'rules/develop'},
  {'name': 'rules/diagonals'},
  {'name': 'rules/host'},
  {'name': 'rules/lives'},
  {'name': 'rules/look'},
  {'name': 'rules/minds'},
  {'name': 'rules/mixtures'},
  {'name': 'rules/pairs'},
  {'name': 'rules/senses'},
  {'name': 'rules/survey'},
  {'name': 'rules/variant', 'dependencies': declare_dependency(include_directories: world_headers)},
  {'name': 'rules/weights'},
]
# The same senses, in the three other spaces.
foreach space : ['plane_walled', 'grid_wrapped', 'grid_walled']
  programs += [{'name': 'rules/senses_' + space}]
endforeach
