# The library's symbols are left for the host to supply. On its own, this folder builds with `make`.
haven_plugin = shared_module(
  'haven',
  'haven.c',
  name_prefix: '',
  include_directories: public_headers,
  dependencies: maths,
)
