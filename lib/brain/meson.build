sources += files(
  'brain.c',
  'brain_dense.c',
  'brain_text.c',
  'dense.c',
  'habits.c',
  'networks.c',
  'networks_think.c',
)

# name, floats in a vector, compiler flags
kernels = [['scalar', 1, ['-fno-tree-vectorize']]]
if host_machine.cpu_family() == 'x86_64'
  kernels += [['sse2', 4, []], ['avx2', 8, ['-mavx2']]]
elif host_machine.cpu_family() == 'aarch64'
  kernels += [['neon', 4, []]]
endif
foreach kernel : kernels
  foreach kind, source : {'kernel': 'kernel.c', 'sparse': 'sparse_kernel.c'}
    name = kind + '_' + kernel[0]
    parts += static_library(
      name,
      source,
      c_args: kernel[2] + ['-DEVOI_KERNEL=evoi_' + name, '-DEVOI_WIDTH=@0@'.format(kernel[1])],
      include_directories: private_headers,
      kwargs: part_options,
    )
  endforeach
endforeach
