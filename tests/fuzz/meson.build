# Without a fuzzing compiler these are only compiled, so that they cannot rot.
fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')
foreach name : ['contents', 'genomes', 'source', 'species']
  build_target(
    'fuzz_' + name,
    name + '.c',
    'fuzz.c',
    target_type: fuzzing ? 'executable' : 'static_library',
    dependencies: evosim_insides,
    link_args: fuzzing ? ['-fsanitize=fuzzer'] : [],
  )
endforeach
executable(
  'fuzz_seeds',
  'seeds.c',
  critters_scene,
  include_directories: include_directories('../worlds/critters'),
  dependencies: [support, evosim_insides],
)
