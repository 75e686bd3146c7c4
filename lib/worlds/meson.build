worlds = files('builtins.c')
subdir('critters')
subdir('blobs')
subdir('ecosystem')
subdir('arena')
subdir('lifelets')
subdir('savanna')
subdir('haven')

# Only the public headers are on their path, as for a user's own world.
parts += static_library('worlds', worlds, include_directories: public_headers, kwargs: part_options)
