private_headers = [public_headers, include_directories('.')]
jansson = dependency('jansson', version: '>=2.11')
zstd = dependency('libzstd', version: '>=1.4')
libraries = [maths, jansson, zstd]
if get_option('threads')
  libraries += dependency('threads')
endif
if get_option('plugins')
  libraries += cc.find_library('dl', required: false)
endif

# Each folder adds to `sources`, or to `parts` what it compiles with flags of its own.
sources = []
parts = []
part_options = {'gnu_symbol_visibility': 'hidden', 'pic': true}
subdir('base')
subdir('genetics')
subdir('brain')
subdir('space')
subdir('model')
subdir('store')
subdir('step')
subdir('observe')
subdir('rules')
subdir('run')
subdir('io')
subdir('evidence')
subdir('render')
subdir('worlds')

parts += static_library(
  'core',
  sources,
  c_args: [
    '-DEVOI_VERSION="@0@"'.format(meson.project_version()),
    '-DEVOI_THREADS=@0@'.format(get_option('threads').to_int()),
    '-DEVOI_PLUGINS=@0@'.format(get_option('plugins').to_int()),
    cc.get_supported_arguments('-fno-semantic-interposition'),
  ],
  include_directories: private_headers,
  dependencies: libraries,
  kwargs: part_options,
)

objects = []
foreach part : parts
  objects += part.extract_all_objects(recursive: false)
endforeach
libevosim = library(
  'evosim',
  objects: objects,
  dependencies: libraries,
  # The library's calls to its own functions go straight there.
  link_args: cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions'),
  version: meson.project_version(),
  soversion: meson.project_version().split('.')[0],
  install: true,
)

evosim = declare_dependency(
  link_with: libevosim,
  include_directories: public_headers,
  compile_args: exact_arithmetic,
)

# For tests of what is not exported.
evosim_insides = declare_dependency(
  link_with: static_library('insides', objects: objects, build_by_default: false),
  include_directories: private_headers,
  dependencies: libraries,
)
