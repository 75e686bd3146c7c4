// Blocks and objects that are counted against a budget, and the scratch that is cut from blocks.
#include "base/heap.h"

#include "base/system.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

// Lets AddressSanitizer see the edges of blocks that the library hands out from larger ones.

#if defined(__SANITIZE_ADDRESS__)
#define EVOI_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define EVOI_ADDRESS_SANITIZER 1
#endif
#endif

#ifdef EVOI_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#define EVOI_POISON(start, size) ASAN_POISON_MEMORY_REGION(start, size)
#define EVOI_UNPOISON(start, size) ASAN_UNPOISON_MEMORY_REGION(start, size)
#else
#define EVOI_ADDRESS_SANITIZER 0
#define EVOI_POISON(start, size) ((void)(start), (void)(size))
#define EVOI_UNPOISON(start, size) ((void)(start), (void)(size))
#endif

enum { CACHE_LINE = 64 };

typedef enum source { FROM_MALLOC, FROM_PAGES, FROM_HOST, FROM_RESERVE } source;

typedef struct evoi_slab {
    struct evoi_slab *older;
} evoi_slab;

// Stands just before each block, in a cache line of its own.
typedef struct header {
    char *allocation;
    size_t size; // of the allocation
    source source;
} header;

// The reserve is handed out by first fit. Only blocks come there, and they are few, so a list will
// do.
typedef struct evoi_gap {
    struct evoi_gap *next;
    size_t size;
} evoi_gap;

// NULL if no free stretch is long enough.
static void *take_gap(evoi_reserve *reserve, size_t size)
{
    evoi_gap **link = &reserve->gaps;
    while (*link && (*link)->size < size)
        link = &(*link)->next;
    evoi_gap *gap = *link;
    if (!gap)
        return NULL;
    EVOI_UNPOISON(gap, size);
    *link = gap->next;
    if (gap->size > size) {
        *link = (evoi_gap *)((char *)gap + size);
        EVOI_UNPOISON(*link, sizeof **link);
        **link = (evoi_gap){gap->next, gap->size - size};
    }
    reserve->free -= size;
    return gap;
}

static void join_next(evoi_gap *gap)
{
    if (gap->next && (char *)gap + gap->size == (char *)gap->next)
        *gap = (evoi_gap){gap->next->next, gap->size + gap->next->size};
}

static void give_gap(evoi_reserve *reserve, void *start, size_t size)
{
    evoi_gap *gap = start, *before = NULL, **link = &reserve->gaps;
    for (; *link && *link < gap; link = &before->next)
        before = *link;
    EVOI_POISON(gap + 1, size - sizeof *gap);
    *gap = (evoi_gap){*link, size};
    *link = gap;
    join_next(gap);
    if (before)
        join_next(before);
    reserve->free += size;
}

static size_t longest_gap(const evoi_reserve *reserve)
{
    size_t longest = 0;
    for (const evoi_gap *gap = reserve->gaps; gap; gap = gap->next)
        longest = gap->size > longest ? gap->size : longest;
    return longest;
}

// A spin lock, since threads seldom meet here and the library may be built without them.
static void lock(evoi_heap *heap)
{
    while (atomic_exchange_explicit(&heap->locked, true, memory_order_acquire))
        continue;
}

static void unlock(evoi_heap *heap)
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

// This and give_locked() want the lock held.
static void *take_locked(evoi_heap *heap, size_t count, size_t size, evo_error *error)
{
    double bytes = (double)count * (double)size;
    header about = {NULL, whole_lines(count * size) + CACHE_LINE, FROM_RESERVE};
    if (bytes < (double)heap->reserve.free)
        about.allocation = take_gap(&heap->reserve, about.size);
    void *block = about.allocation ? label(about, count * size) : acquire(heap, bytes, error);
    if (block && (about.allocation || heap->host.allocate))
        memset(block, 0, count * size);
    return block;
}

static void give_locked(evoi_heap *heap, void *block)
{
    header about = ((header *)block)[-1];
    EVOI_UNPOISON(about.allocation, about.size);
    if (about.source == FROM_RESERVE) {
        give_gap(&heap->reserve, about.allocation, about.size);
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
    lock(heap);
    void *block = take_locked(heap, count, size, error);
    unlock(heap);
    return block;
}

void evoi_heap_give(evoi_heap *heap, void *block)
{
    if (!block)
        return;
    lock(heap);
    give_locked(heap, block);
    unlock(heap);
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
    give_gap(&heap->reserve, (char *)region + CACHE_LINE, whole_lines((size_t)bytes));
    return EVO_OK;
}

evo_status evoi_heap_reserve(evoi_heap *heap, double bytes, evo_error *error)
{
    lock(heap);
    bool enough = (double)longest_gap(&heap->reserve) >= bytes;
    evo_status status = enough ? EVO_OK : add_region(heap, bytes, error);
    unlock(heap);
    return status;
}

evoi_heap *evoi_heap_create(const evo_allocator *host, size_t budget, evo_error *error)
{
    evoi_heap first = {.budget = budget, .host = *host};
    evoi_heap *heap = evoi_heap_take(&first, 1, sizeof *heap, error);
    return heap ? memcpy(heap, &first, sizeof first) : NULL;
}

static void dissolve(evoi_heap *heap)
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
    lock(heap);
    heap->abandoned = true;
    bool empty = heap->object_count == 0;
    unlock(heap);
    if (empty)
        dissolve(heap);
}

// Small objects are cut from slabs in a few sizes, and one that comes back waits for the next of
// its size. So births and deaths seldom reach the host's allocator.
enum { GRAIN = 16, SMALLEST_SLAB = 4096, LARGEST_SLAB = 4 << 20 };

// Stands just before each object.
typedef struct evoi_object {
    union {
        _Alignas(GRAIN) evoi_heap *heap;
        struct evoi_object *next; // while it is spare
    };
    size_t size;
} evoi_object;

// Sizes rise by a grain up to eight grains, and then by quarters of a power of two.
static size_t class_of(size_t size)
{
    size_t grains = (sizeof(evoi_object) + size - 1) / GRAIN;
    size_t shift = grains < 8 ? 0 : 61 - (size_t)__builtin_clzll(grains);
    return 4 * shift + (grains >> shift);
}

static size_t size_of_class(size_t class)
{
    size_t shift = class < 8 ? 0 : class / 4 - 1;
    return ((class - 4 * shift + 1) << shift) * GRAIN;
}

static bool add_slab(evoi_heap *heap, size_t least, evo_error *error)
{
    size_t size = heap->slab_bytes / 4 < LARGEST_SLAB ? heap->slab_bytes / 4 : LARGEST_SLAB;
    size += least + SMALLEST_SLAB;
    evoi_slab *slab = take_locked(heap, 1, GRAIN + size, error);
    if (!slab)
        return false;
    slab->older = heap->slabs;
    heap->slabs = slab;
    heap->slab_bytes += size;
    heap->uncut = (char *)slab + GRAIN;
    heap->slab_end = heap->uncut + size;
    EVOI_POISON(heap->uncut, size);
    return true;
}

static evoi_object *take_small(evoi_heap *heap, size_t class, evo_error *error)
{
    evoi_object *object = heap->spare[class];
    if (object) {
        heap->spare[class] = object->next;
        return object;
    }
    size_t size = size_of_class(class);
    if ((size_t)(heap->slab_end - heap->uncut) < size && !add_slab(heap, size, error))
        return NULL;
    heap->uncut += size;
    return (evoi_object *)(heap->uncut - size);
}

static evoi_object *take_from(evoi_heap *heap, size_t size, evo_error *error)
{
    size_t class = class_of(size);
    lock(heap);
    evoi_object *object = class < EVOI_OBJECT_CLASSES
                              ? take_small(heap, class, error)
                              : take_locked(heap, 1, sizeof *object + size, error);
    if (object) {
        heap->object_count++;
        heap->object_bytes += sizeof *object + size;
        EVOI_UNPOISON(object, sizeof *object + size);
    }
    unlock(heap);
    return object;
}

void *evoi_object_take(evoi_heap *heap, size_t size, evo_error *error)
{
    evoi_object *object = heap ? take_from(heap, size, error) : malloc(sizeof *object + size);
    if (!object && !heap)
        (void)EVOI_NO_MEMORY(error);
    if (!object)
        return NULL;
    *object = (evoi_object){.heap = heap, .size = size};
    return object + 1;
}

void *evoi_object_copy(evoi_heap *heap, const void *bytes, size_t size, evo_error *error)
{
    void *copy = evoi_object_take(heap, size, error);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

static void give_to(evoi_heap *heap, evoi_object *object)
{
    size_t class = class_of(object->size);
    lock(heap);
    heap->object_bytes -= sizeof *object + object->size;
    if (class < EVOI_OBJECT_CLASSES) {
        EVOI_POISON(object + 1, object->size);
        object->next = heap->spare[class];
        heap->spare[class] = object;
    } else {
        give_locked(heap, object);
    }
    bool last = --heap->object_count == 0 && heap->abandoned;
    unlock(heap);
    if (last)
        dissolve(heap);
}

void evoi_object_give(void *object)
{
    if (!object)
        return;
    evoi_object *about = (evoi_object *)object - 1;
    if (about->heap)
        give_to(about->heap, about);
    else
        free(about);
}

evoi_heap *evoi_object_heap(const void *object)
{
    return ((const evoi_object *)object)[-1].heap;
}

size_t evoi_object_size(const void *object)
{
    return ((const evoi_object *)object)[-1].size;
}

enum { ALIGNMENT = 64, SMALLEST_CHUNK = 4096 };

typedef struct evoi_chunk {
    struct evoi_chunk *older;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
} evoi_chunk;

void *evoi_scratch_take(evoi_scratch *scratch, size_t count, size_t size, evo_error *error)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) {
        evoi_heap_afford(scratch->heap, (double)count * (double)size, error);
        return NULL;
    }
    size_t padded = (bytes / ALIGNMENT + 1) * ALIGNMENT;
    if (!scratch->chunk || scratch->chunk->size - scratch->used < padded) {
        size_t least = scratch->next_size > SMALLEST_CHUNK ? scratch->next_size : SMALLEST_CHUNK;
        // Room to spare must not be what takes a world over its limit.
        bool roomy = least > padded
                     && !evoi_heap_afford(scratch->heap, (double)least + SMALLEST_CHUNK, NULL);
        size_t chunk_size = roomy ? least : padded;
        evoi_chunk *chunk = evoi_heap_take(scratch->heap, 1, sizeof *chunk + chunk_size, error);
        if (!chunk)
            return NULL;
        chunk->older = scratch->chunk;
        chunk->size = chunk_size;
        EVOI_POISON(chunk->bytes, chunk_size);
        *scratch = (evoi_scratch){.heap = scratch->heap, .chunk = chunk, .peak = scratch->peak};
    }
    char *block = scratch->chunk->bytes + scratch->used;
    scratch->used += padded;
    EVOI_UNPOISON(block, bytes);
    return block;
}

// The size of one chunk that would have been enough.
static size_t enough(const evoi_scratch *scratch)
{
    size_t total = 0;
    for (const evoi_chunk *chunk = scratch->chunk; chunk; chunk = chunk->older)
        total += chunk->size;
    return total > scratch->peak ? total : scratch->peak;
}

void evoi_scratch_rewind(evoi_scratch *scratch, const evoi_scratch *mark)
{
    if (scratch->chunk != mark->chunk)
        scratch->peak = enough(scratch);
    // The first chunk stays, or a step that began with a rewind would never learn what is enough.
    while (scratch->chunk != mark->chunk && scratch->chunk->older) {
        evoi_chunk *older = scratch->chunk->older;
        evoi_heap_give(scratch->heap, scratch->chunk);
        scratch->chunk = older;
    }
    scratch->used = mark->used;
    if (scratch->chunk)
        EVOI_POISON(scratch->chunk->bytes + scratch->used, scratch->chunk->size - scratch->used);
}

double evoi_scratch_appetite(const evoi_scratch *scratch)
{
    return scratch->chunk ? (double)scratch->chunk->size / 8 : (double)scratch->next_size;
}

void evoi_scratch_reset(evoi_scratch *scratch)
{
    scratch->used = 0;
    if (!scratch->chunk)
        return;
    size_t size = enough(scratch);
    if (size == scratch->chunk->size) {
        EVOI_POISON(scratch->chunk->bytes, size);
        return;
    }
    evoi_scratch_free(scratch);
    // With room to spare, or a growing world would pay for fresh pages at every step.
    scratch->next_size = size + size / 8;
}

void evoi_scratch_free(evoi_scratch *scratch)
{
    evoi_scratch_rewind(scratch, &(evoi_scratch){0});
    if (scratch->chunk)
        evoi_heap_give(scratch->heap, scratch->chunk);
    scratch->chunk = NULL;
    scratch->peak = scratch->next_size = 0;
}
