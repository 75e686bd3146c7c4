# Each is a plug-in, whose host supplies the library's symbols. On its own, this folder builds with
# `make`.
world_plugins = {}
foreach name : ['boids', 'dilemma', 'meadow', 'moths', 'tank', 'wolf_sheep']
  world_plugins += {name: shared_module(name, name + '.c', kwargs: as_plugin)}
endforeach
