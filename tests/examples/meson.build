if not get_option('plugins')
  subdir_done()
endif

example_worlds = []
foreach name, plugin : world_plugins
  example_worlds += plugin
endforeach
programs += [
  {'name': 'examples/all', 'depends': [shark_example] + example_worlds},
  {'name': 'examples/moths', 'depends': world_plugins['moths']},
  {'name': 'examples/results', 'depends': example_worlds, 'slow': true},
  {'name': 'examples/tank', 'depends': world_plugins['tank'], 'slow': true},
]

opencl = dependency('OpenCL', required: get_option('tests'))
if opencl.found()
  programs += {'name': 'examples/opencl', 'dependencies': opencl, 'slow': true}
endif
