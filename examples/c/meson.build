enemies_example = executable('enemies', 'enemies.c', dependencies: [evosim, maths])
run_brain_example = executable('run_brain', 'run_brain.c', dependencies: evosim)
race_example = executable('race', 'race.c', dependencies: evosim)
executable('first', 'first.c', dependencies: evosim)
