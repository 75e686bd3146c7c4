#include "base/heap.h"

#include "base/error.h"
#include "base/sanitizer.h"
#include "base/system.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

// Stands just before each block.
typedef struct header {
    size_t size;
    void *allocation; // NULL for a block that was mapped
} header;

evo_status evoi_heap_afford(const evoi_heap *heap, double bytes, evo_error *error)
{
    double needed = (double)heap->used + bytes;
    if (needed <= (double)heap->budget)
        return EVO_OK;
    int scale = (heap->budget >= 1000000) + (heap->budget >= 1000000000);
    double unit = (const double[]){1e3, 1e6, 1e9}[scale];
    return EVOI_FAIL(error, EVO_NO_MEMORY,
                     "the world needs at least %.1f %cB of memory, and the limit is %.1f %cB",
                     needed / unit, "kMG"[scale], (double)heap -> budget / unit, "kMG"[scale]);
}

void *evoi_heap_take(evoi_heap *heap, size_t count, size_t size, evo_error *error)
{
    if (evoi_heap_afford(heap, (double)count * (double)size + CACHE_LINE, error))
        return NULL;
    size_t total = count * size + CACHE_LINE;
    char *allocation = NULL, *start;
    if (total >= EVOI_HUGE_PAGE && !EVOI_ADDRESS_SANITIZER) {
        start = evoi_pages_map(total);
    } else {
        allocation = calloc(1, total + CACHE_LINE);
        start = allocation ? allocation + -(uintptr_t)allocation % CACHE_LINE : NULL;
    }
    if (!start) {
        evo_error_set(error, EVO_NO_MEMORY, "out of memory: the system refused another %.1f MB",
                      (double)total / 1e6);
        return NULL;
    }
    if (allocation)
        EVOI_POISON(start + total, (size_t)(allocation + CACHE_LINE - start));
    header *about = (header *)(start + CACHE_LINE) - 1;
    *about = (header){total, allocation};
    heap->used += total;
    return about + 1;
}

evo_status evoi_heap_resize(evoi_heap *heap, void *address, size_t kept, size_t count, size_t size,
                            evo_error *error)
{
    void *old, *block = evoi_heap_take(heap, count, size, error);
    if (!block)
        return EVO_NO_MEMORY;
    memcpy(&old, address, sizeof old);
    if (old)
        memcpy(block, old, kept * size);
    evoi_heap_give(heap, old);
    memcpy(address, &block, sizeof block);
    return EVO_OK;
}

void evoi_heap_give(evoi_heap *heap, void *block)
{
    if (!block)
        return;
    header about = ((header *)block)[-1];
    heap->used -= about.size;
    if (about.allocation)
        free(about.allocation);
    else
        evoi_pages_unmap((char *)block - CACHE_LINE, about.size);
}
