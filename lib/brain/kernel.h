// Evaluates a block of dense networks of one shape, one network a vector lane.
#ifndef EVOI_KERNEL_H
#define EVOI_KERNEL_H

#include <evosim/dense.h>

#include "base/cpu.h"

// The same on every processor: narrower ones take a block in parts.
enum { EVOI_BLOCK = 8 };

typedef struct evoi_block {
    const float *weights; // weight w of network n is at w * EVOI_BLOCK + n; aligned to 32 bytes
    const float *inputs[EVOI_BLOCK];
    uint8_t choices[EVOI_BLOCK]; // result: the highest output, and of equal ones the last
    _Alignas(32) float outputs[EVO_DENSE_MAX_UNITS][EVOI_BLOCK]; // result
} evoi_block;

typedef void evoi_kernel(const evo_dense *shape, evoi_block *block);

// kernel.c, compiled once for each.
evoi_kernel evoi_kernel_scalar, evoi_kernel_sse2, evoi_kernel_avx2, evoi_kernel_neon;

evoi_kernel *evoi_kernel_for(evoi_simd simd);

// The number of layers, the inputs included.
size_t evoi_dense_depth(const evo_dense *shape);

#endif
