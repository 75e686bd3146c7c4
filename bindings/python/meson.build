python = import('python').find_installation(pure: false, modules: ['cffi'])
package_folder = python.get_install_dir() / 'evosim'
header_folder = meson.project_source_root() / 'include'

loops = static_library(
  'loops',
  'loops.c',
  include_directories: public_headers,
  kwargs: part_options,
)

native_source = custom_target(
  input: ['generate.py', 'loops.h'],
  output: '_native.c',
  command: [python, '@INPUT0@', '@OUTPUT@', '@INPUT1@', header_folder, cc.cmd_array()],
  depends: libevosim, # which is rebuilt whenever a header changes
)

# The module holds the whole library and exports it, for plug-ins to bind to.
python.extension_module(
  '_native',
  native_source,
  objects: objects,
  link_with: loops,
  include_directories: public_headers,
  dependencies: libraries,
  c_args: ['-w', '-O1'], # generated code, which only converts arguments
  link_args: cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions'),
  limited_api: '3.11',
  subdir: 'evosim',
  install: true,
)

install_subdir(
  'evosim',
  install_dir: python.get_install_dir(),
  exclude_directories: '__pycache__',
  install_tag: 'python-runtime',
)
install_subdir(header_folder, install_dir: package_folder, install_tag: 'python-runtime')
# One by one, since a wheel would leave out a folder that is also installed elsewhere.
foreach name : world_names
  install_subdir(
    meson.project_source_root() / 'lib/worlds' / name,
    install_dir: package_folder / 'include/evosim/worlds',
    exclude_files: 'meson.build',
    install_tag: 'python-runtime',
  )
endforeach
