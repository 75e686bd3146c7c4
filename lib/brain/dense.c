#include "brain/kernel.h"

size_t evoi_dense_depth(const evo_dense *shape)
{
    size_t depth = 0;
    while (depth < EVO_DENSE_MAX_LAYERS && shape->units[depth] > 0)
        depth++;
    return depth;
}

size_t evo_dense_weight_count(const evo_dense *shape)
{
    if (!shape || (unsigned)shape->hidden > EVO_ACTIVATION_TANH
        || (unsigned)shape->output > EVO_ACTIVATION_TANH)
        return 0;
    size_t count = 0, depth = evoi_dense_depth(shape);
    for (size_t layer = 0; layer < depth; layer++) {
        if (shape->units[layer] > EVO_DENSE_MAX_UNITS)
            return 0;
        if (layer > 0)
            count += (size_t)(shape->units[layer - 1] + 1) * shape->units[layer];
    }
    return count;
}

evoi_kernel *evoi_kernel_for(evoi_simd simd)
{
    switch (simd) {
#if defined(__x86_64__)
    case EVOI_SSE2:
        return evoi_kernel_sse2;
    case EVOI_AVX2:
        return evoi_kernel_avx2;
#elif defined(__aarch64__)
    case EVOI_NEON:
        return evoi_kernel_neon;
#endif
    default:
        return evoi_kernel_scalar;
    }
}
