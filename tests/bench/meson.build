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
    '-DPLUGIN="@0@"'.format(haven_plugin.full_path()),
  ],
  include_directories: public_headers,
)
benchmarks = [baseline, haven_plugin]
foreach name : ['attempts', 'draw', 'safety', 'snapshots', 'steps']
  benchmarks += executable(
    name,
    name + '.c',
    link_with: timing,
    dependencies: [evosim, maths, zstd, dependency('threads')],
  )
endforeach
alias_target('benchmarks', benchmarks)
