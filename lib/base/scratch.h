// Memory for the length of one call, all released together. Once it has grown to fit a step, it
// allocates no more.
#ifndef EVOI_SCRATCH_H
#define EVOI_SCRATCH_H

#include "base/heap.h"

// Start from `{.heap = heap}`.
typedef struct evoi_scratch {
    evoi_heap *heap;
    struct evoi_chunk *chunk; // the newest
    size_t used;              // of that chunk
    size_t next_size;         // what the last reset found to be enough for everything
    size_t peak;              // the most that was held before a rewind
} evoi_scratch;

// `count` items that are not zeroed, aligned to a cache line. NULL only on failure.
void *evoi_scratch_take(evoi_scratch *scratch, size_t count, size_t size, evo_error *error);

// Releases what has been taken since `mark`, an earlier copy of `*scratch`.
void evoi_scratch_rewind(evoi_scratch *scratch, const evoi_scratch *mark);

// What the next call may take from the heap, if it needs an eighth more than the last.
double evoi_scratch_appetite(const evoi_scratch *scratch);

void evoi_scratch_reset(evoi_scratch *scratch);
void evoi_scratch_free(evoi_scratch *scratch);

#endif
