#ifndef EVOI_SORT_H
#define EVOI_SORT_H

#include "base/scratch.h"
#include "base/threads.h"

// The indices of `keys` from the highest key to the lowest; equal keys keep their order. NaN comes
// last. The result is scratch memory, and NULL only on failure. `threads` may be NULL.
size_t *evoi_rank(evoi_threads *threads, const double *keys, size_t count, evoi_scratch *scratch,
                  evo_error *error);

// As qsort, for items of up to 32 bytes, but without allocating.
void evoi_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#endif
