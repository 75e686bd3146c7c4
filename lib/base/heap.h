// Memory that is counted against a budget. Linux promises more than it has and kills the process
// that takes it at its word, so a world asks its budget before it asks the system.
#ifndef EVOI_HEAP_H
#define EVOI_HEAP_H

#include <evosim/status.h>

typedef struct evoi_heap {
    size_t used;
    size_t budget;
} evoi_heap;

// `count` zeroed items, aligned to a cache line. On failure returns NULL with EVO_NO_MEMORY.
void *evoi_heap_take(evoi_heap *heap, size_t count, size_t size, evo_error *error);

// Moves the block at `*address` (a pointer to any kind of pointer, perhaps NULL) to one of `count`
// items, keeping the first `kept`. The rest are zero. On failure the old block stands.
evo_status evoi_heap_resize(evoi_heap *heap, void *address, size_t kept, size_t count, size_t size,
                            evo_error *error);

// Accepts NULL.
void evoi_heap_give(evoi_heap *heap, void *block);

// Refuses at once what the budget could not hold if it were taken piece by piece.
evo_status evoi_heap_afford(const evoi_heap *heap, double bytes, evo_error *error);

#endif
