# baseline.c defines the unit, with these flags. It is never edited, reformatted or linted.
baseline = executable(
  'baseline',
  'baseline.c',
  c_args: ['-fno-tree-vectorize', '-w'],
  override_options: ['optimization=2'],
  dependencies: maths,
)
timing = static_library(
  'timing',
  'timing.c',
  'workloads.c',
  'yardsticks.c',
  c_args: [
    '-DBASELINE="@0@"'.format(baseline.full_path()),
    '-DMEADOW="@0@"'.format(world_plugins['meadow'].full_path()),
  ],
  include_directories: public_headers,
)
benchmarks = [baseline, world_plugins['meadow']]
foreach name : ['attempts', 'draw', 'safety', 'snapshots', 'steps']
  benchmarks += executable(
    name,
    name + '.c',
    link_with: timing,
    dependencies: [evosim, maths, zstd, dependency('threads')],
  )
endforeach
# It holds the whole library, and lends it to the plug-ins.
benchmarks += executable(
  'serial',
  'serial.c',
  objects: objects,
  link_with: timing,
  link_args: ['-Wl,--wrap=evoi_threads_run', '-Wl,--wrap=evoi_threads_share'],
  include_directories: private_headers,
  dependencies: libraries,
  export_dynamic: true,
  build_by_default: false,
)
alias_target('benchmarks', benchmarks)
