// Evaluates a few dense networks of one shape. A vector holds several units of one layer, so each
// unit's sum keeps its order whatever the width.
#ifndef EVOI_KERNEL_H
#define EVOI_KERNEL_H

#include <evosim/dense.h>

#include "base/system.h"

enum {
    EVOI_BATCH = 4, // a sum is one long chain of additions, so this many run side by side
    EVOI_AHEAD = 2 * EVOI_BATCH,
    EVOI_OVERRUN = 8, // floats past a network's last weight that a kernel may read, and ignore
};

typedef float evoi_signals[EVO_DENSE_MAX_UNITS];

typedef struct evoi_batch {
    // A layer's weights stand source by source: what the first source gives each unit, then the
    // second, and last each unit's bias.
    const float *const *weights; // of this batch, and on through those of the next two
    const float *inputs[EVOI_BATCH];

    const evoi_signals *outputs; // result: one of the two below
    uint8_t choices[EVOI_BATCH]; // result: the highest output, and of equal ones the last
    _Alignas(32) evoi_signals signals[2][EVOI_BATCH];
} evoi_batch;

typedef void evoi_kernel(const evo_dense *shape, evoi_batch *batch);

// kernel.c, compiled once for each.
evoi_kernel evoi_kernel_scalar, evoi_kernel_sse2, evoi_kernel_avx2, evoi_kernel_neon;

evoi_kernel *evoi_kernel_for(evoi_simd simd);

// The number of layers, the inputs included.
size_t evoi_dense_depth(const evo_dense *shape);

// Between the order of evo_dense and that of a kernel.
void evoi_dense_store(const evo_dense *shape, const float *listed, float *stored);
void evoi_dense_list(const evo_dense *shape, const float *stored, float *listed);
size_t evoi_dense_stored_at(const evo_dense *shape, size_t index);

// The choice that a stored network is sure to make whenever each input lies from its `low` to its
// `high`, or -1 if none can be proved.
int evoi_dense_habit(const evo_dense *shape, const float *stored, const float *low,
                     const float *high);

#endif
