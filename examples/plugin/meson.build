# The library's symbols are left for the host to supply. On its own, this folder builds with `make`.
as_plugin = {'name_prefix': '', 'include_directories': public_headers, 'dependencies': maths}
shared_module('peak', 'peak.c', kwargs: as_plugin)
shared_module(
  'toxic',
  'toxic.c',
  kwargs: as_plugin + {'include_directories': [public_headers, world_headers]},
)
