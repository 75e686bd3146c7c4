worlds = files('builtins.c', 'tournament.c')
unshipped = ['builtins.c', 'tournament.c', 'meson.build']
world_names = ['critters', 'blobs', 'ecosystem', 'arena', 'lifelets', 'savanna', 'haven']
foreach name : world_names
  subdir(name)
  unshipped += name / 'meson.build'
endforeach
world_sources = {'exclude_files': unshipped}
world_headers = include_directories('.')

# Only the public headers are on their path, as for a user's own world.
parts += static_library('worlds', worlds, include_directories: public_headers, kwargs: part_options)
