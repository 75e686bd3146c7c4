sources += files(
  'brain.c',
  'brain_dense.c',
  'brain_text.c',
  'dense.c',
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
  parts += static_library(
    'kernel_' + kernel[0],
    'kernel.c',
    c_args: kernel[2] + ['-DEVOI_KERNEL=evoi_kernel_' + kernel[0], '-DEVOI_WIDTH=@0@'.format(kernel[1])],
    include_directories: private_headers,
    kwargs: part_options,
  )
  parts += static_library(
    'sparse_' + kernel[0],
    'sparse_kernel.c',
    c_args: kernel[2] + ['-DEVOI_KERNEL=evoi_sparse_' + kernel[0], '-DEVOI_WIDTH=@0@'.format(kernel[1])],
    include_directories: private_headers,
    kwargs: part_options,
  )
endforeach
