project('first', 'c', default_options: ['buildtype=release'])

executable('first', 'first.c', dependencies: dependency('evosim', version: '>=1.0'))
