enemies_example = executable('enemies', 'enemies.c', dependencies: [evosim, maths])
run_brain_example = executable('run_brain', 'run_brain.c', dependencies: evosim)
race_example = executable('race', 'race.c', dependencies: evosim)
embed_example = executable('embed', 'embed.c', dependencies: evosim)
executable('first', 'first.c', dependencies: evosim)
executable('callbacks', 'callbacks.c', dependencies: evosim)
executable('contest', 'contest.c', dependencies: evosim)
executable('measure', 'measure.c', dependencies: evosim)
executable('optimise', 'optimise.c', dependencies: [evosim, maths])
shark_example = executable(
  'shark',
  'shark.c',
  '../worlds/tank.c',
  c_args: '-DEVO_ENTRY=add_tank',
  dependencies: [evosim, maths],
)
