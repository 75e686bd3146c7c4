check = dependency('check', required: get_option('tests'))
if not check.found()
  subdir_done()
endif

support = declare_dependency(
  link_with: static_library(
    'support',
    'support/estimate.c',
    'support/support.c',
    'support/worlds.c',
    include_directories: public_headers,
    dependencies: check,
  ),
  include_directories: include_directories('support'),
  dependencies: [check, maths],
)
test_environment = environment({
  'EVOSIM_TEST_SOURCE': meson.project_source_root(),
  'EVOSIM_TEST_BUILD': meson.project_build_root(),
})

# Each folder lists its test programs here, as {'name': 'folder/file'} for folder/file.c, with:
#   'insides': true    if it includes the library's private headers
#   'threaded': true   to run it under ThreadSanitizer too
#   'slow': true       to leave it out of the sanitizer runs: for statistics over many seeds
#   'sources': files   to compile with it
#   'link_args': flags for the linker
#   'dependencies': libraries that it needs besides libevosim
#   'depends': targets that it runs or loads
programs = []
subdir('base')
subdir('genetics')
subdir('brain')
subdir('space')
subdir('theory')
subdir('model')
subdir('step')
subdir('observe')
subdir('run')
subdir('rules')
subdir('io')
subdir('evidence')
subdir('render')
subdir('worlds')
subdir('examples')
subdir('media')
if get_option('console').allowed()
  subdir('console')
endif
subdir('command')
subdir('window')
subdir('bench')
subdir('fuzz')
subdir('python')

foreach program : programs
  suites = [program['name'].split('/')[-2]]
  foreach mark : ['threaded', 'slow']
    suites += program.get(mark, false) ? [mark] : []
  endforeach
  test(
    program['name'],
    executable(
      program['name'].underscorify(),
      program['name'] + '.c',
      program.get('sources', []),
      link_args: program.get('link_args', []),
      # A quick test takes longer to optimise than to run.
      override_options: program.get('slow', false) ? [] : ['optimization=1'],
      dependencies: [
        support,
        program.get('insides', false) ? evosim_insides : evosim,
        program.get('dependencies', []),
      ],
    ),
    depends: program.get('depends', []),
    env: test_environment,
    # The long ones start first, so that no core waits for them at the end.
    priority: program.get('slow', false) ? 1 : 0,
    protocol: 'tap',
    suite: suites,
    timeout: 900,
  )
endforeach
