enemies_example = executable('enemies', 'enemies.c', dependencies: [evosim, maths])
run_brain_example = executable('run_brain', 'run_brain.c', dependencies: evosim)
