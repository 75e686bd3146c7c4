// Small objects are cut from slabs in a few sizes, and one that comes back waits for the next of
// its size. So births and deaths seldom reach the host's allocator.
#include "base/error.h"
#include "base/heap.h"
#include "base/sanitizer.h"

#include <stdlib.h>
#include <string.h>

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
    evoi_slab *slab = evoi_heap_take_locked(heap, 1, GRAIN + size, error);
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
    evoi_heap_lock(heap);
    evoi_object *object = class < EVOI_OBJECT_CLASSES
                              ? take_small(heap, class, error)
                              : evoi_heap_take_locked(heap, 1, sizeof *object + size, error);
    if (object) {
        heap->object_count++;
        heap->object_bytes += sizeof *object + size;
        EVOI_UNPOISON(object, sizeof *object + size);
    }
    evoi_heap_unlock(heap);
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

evo_status evoi_object_resize(evoi_heap *heap, void *address, size_t size, evo_error *error)
{
    void *old, *object = evoi_object_take(heap, size, error);
    if (!object)
        return EVO_NO_MEMORY;
    memcpy(&old, address, sizeof old);
    if (old)
        memcpy(object, old, evoi_object_size(old));
    evoi_object_give(old);
    memcpy(address, &object, sizeof object);
    return EVO_OK;
}

static void give_to(evoi_heap *heap, evoi_object *object)
{
    size_t class = class_of(object->size);
    evoi_heap_lock(heap);
    heap->object_bytes -= sizeof *object + object->size;
    if (class < EVOI_OBJECT_CLASSES) {
        EVOI_POISON(object + 1, object->size);
        object->next = heap->spare[class];
        heap->spare[class] = object;
    } else {
        evoi_heap_give_locked(heap, object);
    }
    bool last = --heap->object_count == 0 && heap->abandoned;
    evoi_heap_unlock(heap);
    if (last)
        evoi_heap_dissolve(heap);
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
