# The Python tests compile this themselves. It is listed for clang-tidy's sake.
executable('resume', 'resume.c', dependencies: evosim, build_by_default: false)
