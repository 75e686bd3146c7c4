#ifndef EVOI_SORT_H
#define EVOI_SORT_H

#include "base/heap.h"
#include "base/system.h"

#include <string.h>

// The indices of `keys` from the highest key to the lowest; equal keys keep their order. NaN comes
// last. The result is scratch memory, and NULL only on failure. `threads` may be NULL.
size_t *evoi_rank(evoi_threads *threads, const double *keys, size_t count, evoi_scratch *scratch,
                  evo_error *error);

// Below 0 if `first` comes before `second`.
typedef int evoi_compare_fn(const void *first, const void *second);

// As qsort, for items of up to 32 bytes, but without allocating.
void evoi_sort(void *items, size_t count, size_t size, evoi_compare_fn *compare);

// Puts an item in place of one in a binary heap whose root is its greatest. These three are inline,
// so that the comparison becomes part of the loop.
static inline void evoi_sink(void *heap, size_t count, size_t size, evoi_compare_fn *compare,
                             size_t place, const void *item)
{
    char *items = heap;
    _Alignas(double) char kept[32];
    memcpy(kept, item, size);
    for (size_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && compare(items + child * size, items + (child + 1) * size) < 0;
        if (compare(items + child * size, kept) < 0)
            break;
        memcpy(items + place * size, items + child * size, size);
    }
    memcpy(items + place * size, kept, size);
}

static inline void evoi_heapify(void *items, size_t count, size_t size, evoi_compare_fn *compare)
{
    for (size_t place = count / 2; place-- > 0;)
        evoi_sink(items, count, size, compare, place, (char *)items + place * size);
}

static inline void evoi_heapsort(void *items, size_t count, size_t size, evoi_compare_fn *compare)
{
    evoi_heapify(items, count, size, compare);
    for (char greatest[32]; count-- > 1;) {
        memcpy(greatest, items, size);
        evoi_sink(items, count, size, compare, 0, (char *)items + count * size);
        memcpy((char *)items + count * size, greatest, size);
    }
}

#endif
