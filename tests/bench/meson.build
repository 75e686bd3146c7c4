# baseline.c defines the unit, with these flags. It is never edited, reformatted or linted.
executable(
  'baseline',
  'baseline.c',
  c_args: ['-fno-tree-vectorize', '-w'],
  override_options: ['optimization=2'],
  dependencies: maths,
)
executable('bench', 'bench.c', 'timing.c', dependencies: [evosim, maths])
executable('draw', 'draw.c', 'timing.c', dependencies: [evosim, maths])
