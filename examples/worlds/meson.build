# Each is a plug-in, whose host supplies the library's symbols.
world_plugins = {}
foreach name : ['meadow']
  world_plugins += {name: shared_module(name, name + '.c', kwargs: as_plugin)}
endforeach
