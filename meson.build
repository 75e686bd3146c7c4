project(
  'libevosim',
  'c',
  version: '.'.join(
    run_command(
      ['sed', '-n', 's/^#define EVO_VERSION_[A-Z]* //p', files('include/evosim/status.h')],
      check: true,
    ).stdout().split(),
  ),
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=release', 'default_library=both'],
)

cc = meson.get_compiler('c')
if host_machine.endian() != 'little'
  error('libevosim needs a little-endian processor')
endif

# A fused multiply-add rounds once where a multiply and an add round twice, and only some
# processors have it. Users' models need this flag as much as ours do.
exact_arithmetic = ['-ffp-contract=off']
add_project_arguments(
  exact_arithmetic,
  '-fno-math-errno',
  '-fno-trapping-math',
  '-D_GNU_SOURCE',
  '-Wconversion',
  '-Wmissing-prototypes',
  '-Wvla',
  language: 'c',
)

public_headers = include_directories('include')
maths = cc.find_library('m', required: false)

subdir('lib')
if not meson.is_subproject()
  subdir('examples')
  if get_option('python').allowed()
    subdir('bindings/python')
  endif
  if get_option('tests').allowed()
    subdir('tests')
  endif
endif

install_subdir('include/evosim', install_dir: get_option('includedir'))
# For variants of the built-in worlds, which include their source.
install_subdir('lib/worlds', install_dir: get_option('includedir') / 'evosim', kwargs: world_sources)
install_subdir('scenarios', install_dir: get_option('datadir') / 'evosim')
import('pkgconfig').generate(
  libevosim,
  name: 'evosim',
  description: 'Fast, reproducible evolution simulation',
  extra_cflags: exact_arithmetic,
  variables: {'worlds': '${includedir}/evosim/worlds'},
  uninstalled_variables: {'worlds': '${srcdir}/lib/worlds'},
)
meson.override_dependency('evosim', evosim)
