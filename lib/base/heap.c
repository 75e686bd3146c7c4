#include "base/heap.h"

#include "base/error.h"
#include "base/sanitizer.h"
#include "base/system.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

typedef enum source { FROM_MALLOC, FROM_PAGES, FROM_HOST, FROM_RESERVE } source;

// Stands just before each block, in a cache line of its own.
typedef struct header {
    char *allocation;
    size_t size; // of the allocation
    source source;
} header;

// A spin lock, since threads seldom meet here and the library may be built without them.
void evoi_heap_lock(evoi_heap *heap)
{
    while (atomic_exchange_explicit(&heap->locked, true, memory_order_acquire))
        continue;
}

void evoi_heap_unlock(evoi_heap *heap)
{
    atomic_store_explicit(&heap->locked, false, memory_order_release);
}

static evo_status check_budget(const evoi_heap *heap, double bytes, evo_error *error)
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

evo_status evoi_heap_afford(const evoi_heap *heap, double bytes, evo_error *error)
{
    return check_budget(heap, bytes - (double)heap->reserve.free, error);
}

static void *label(header about, size_t bytes)
{
    char *block = about.allocation + -(uintptr_t)about.allocation % CACHE_LINE + CACHE_LINE;
    ((header *)block)[-1] = about;
    EVOI_POISON(block + bytes, about.size - (size_t)(block + bytes - about.allocation));
    return block;
}

// Zeroed, unless it comes from the host.
static void *acquire(evoi_heap *heap, double bytes, evo_error *error)
{
    if (check_budget(heap, bytes + 2 * CACHE_LINE, error))
        return NULL;
    header about = {.size = (size_t)bytes + 2 * CACHE_LINE};
    if (heap->host.allocate) {
        about.source = FROM_HOST;
        about.allocation = heap->host.allocate(about.size, heap->host.user);
    } else if (about.size - CACHE_LINE >= EVOI_HUGE_PAGE && !EVOI_ADDRESS_SANITIZER) {
        about.source = FROM_PAGES;
        about.allocation = evoi_pages_map(about.size -= CACHE_LINE); // aligned already
    } else {
        about.allocation = calloc(1, about.size);
    }
    if (!about.allocation) {
        evo_error_set(error, EVO_NO_MEMORY, "out of memory: the %s refused another %.1f MB",
                      heap->host.allocate ? "allocator" : "system", (double)about.size / 1e6);
        return NULL;
    }
    heap->used += about.size;
    return label(about, (size_t)bytes);
}

static size_t whole_lines(size_t bytes)
{
    return (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

void *evoi_heap_take_locked(evoi_heap *heap, size_t count, size_t size, evo_error *error)
{
    double bytes = (double)count * (double)size;
    header about = {NULL, whole_lines(count * size) + CACHE_LINE, FROM_RESERVE};
    if (bytes < (double)heap->reserve.free)
        about.allocation = evoi_reserve_take(&heap->reserve, about.size);
    void *block = about.allocation ? label(about, count * size) : acquire(heap, bytes, error);
    if (block && (about.allocation || heap->host.allocate))
        memset(block, 0, count * size);
    return block;
}

void evoi_heap_give_locked(evoi_heap *heap, void *block)
{
    header about = ((header *)block)[-1];
    EVOI_UNPOISON(about.allocation, about.size);
    if (about.source == FROM_RESERVE) {
        evoi_reserve_give(&heap->reserve, about.allocation, about.size);
        return;
    }
    heap->used -= about.size;
    if (about.source == FROM_HOST)
        heap->host.release(about.allocation, about.size, heap->host.user);
    else if (about.source == FROM_PAGES)
        evoi_pages_unmap(about.allocation, about.size);
    else
        free(about.allocation);
}

void *evoi_heap_take(evoi_heap *heap, size_t count, size_t size, evo_error *error)
{
    evoi_heap_lock(heap);
    void *block = evoi_heap_take_locked(heap, count, size, error);
    evoi_heap_unlock(heap);
    return block;
}

void evoi_heap_give(evoi_heap *heap, void *block)
{
    if (!block)
        return;
    evoi_heap_lock(heap);
    evoi_heap_give_locked(heap, block);
    evoi_heap_unlock(heap);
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

// A region's first cache line links it to the one before, and keeps their free stretches apart.
static evo_status add_region(evoi_heap *heap, double bytes, evo_error *error)
{
    void **region = acquire(heap, bytes + 2 * CACHE_LINE, error);
    if (!region)
        return EVO_NO_MEMORY;
    *region = heap->reserve.regions;
    heap->reserve.regions = region;
    evoi_reserve_give(&heap->reserve, (char *)region + CACHE_LINE, whole_lines((size_t)bytes));
    return EVO_OK;
}

evo_status evoi_heap_reserve(evoi_heap *heap, double bytes, evo_error *error)
{
    evoi_heap_lock(heap);
    bool enough = (double)evoi_reserve_longest(&heap->reserve) >= bytes;
    evo_status status = enough ? EVO_OK : add_region(heap, bytes, error);
    evoi_heap_unlock(heap);
    return status;
}

evoi_heap *evoi_heap_create(const evo_allocator *host, size_t budget, evo_error *error)
{
    evoi_heap first = {.budget = budget, .host = *host};
    evoi_heap *heap = evoi_heap_take(&first, 1, sizeof *heap, error);
    return heap ? memcpy(heap, &first, sizeof first) : NULL;
}

void evoi_heap_dissolve(evoi_heap *heap)
{
    for (evoi_slab *older; heap->slabs; heap->slabs = older) {
        older = heap->slabs->older;
        evoi_heap_give(heap, heap->slabs);
    }
    for (void **region; (region = heap->reserve.regions);) {
        heap->reserve.regions = *region;
        evoi_heap_give(heap, region);
    }
    evoi_heap_give(&(evoi_heap){.host = heap->host, .used = heap->used}, heap);
}

void evoi_heap_destroy(evoi_heap *heap)
{
    if (!heap)
        return;
    evoi_heap_lock(heap);
    heap->abandoned = true;
    bool empty = heap->object_count == 0;
    evoi_heap_unlock(heap);
    if (empty)
        evoi_heap_dissolve(heap);
}
