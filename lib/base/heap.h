// Memory that is counted against a budget. Linux promises more than it has and kills the process
// that takes it at its word, so a world asks its budget before it asks the system.
//
// It comes in two forms. A *block* is an array, of which a world has few. An *object* is a genome,
// a brain or a text, of which it may have millions; each knows its heap, so that calls which have
// no world can copy and free it.
#ifndef EVOI_HEAP_H
#define EVOI_HEAP_H

#include <evosim/allocator.h>

#include <stdatomic.h>

enum { EVOI_OBJECT_CLASSES = 36 };

// Memory that was set aside, to be handed out and taken back without asking anyone. Every address
// and size is a multiple of a cache line.
typedef struct evoi_reserve {
    struct evoi_gap *gaps; // the free stretches, by address
    size_t free;           // their sum
    void *regions;         // the heap's list of the blocks that they lie in
} evoi_reserve;

// Start from `{.budget = bytes}`. Any thread may use it.
typedef struct evoi_heap {
    size_t budget;
    evo_allocator host; // without functions, the system is asked
    atomic_size_t used; // all that either has given
    atomic_bool locked;
    evoi_reserve reserve;

    struct evoi_slab *slabs; // the blocks that small objects are cut from, the newest first
    char *uncut, *slab_end;  // of the newest
    size_t slab_bytes;
    struct evoi_object *spare[EVOI_OBJECT_CLASSES]; // those that were given back, by size
    size_t object_count, object_bytes;              // of those in use
    bool abandoned;
} evoi_heap;

// A heap that lies in its own memory. `host` may have no functions.
evoi_heap *evoi_heap_create(const evo_allocator *host, size_t budget, evo_error *error);

// Once all its blocks are back. A model may have kept a copy of a genome for its user, so the heap
// lasts until its last object is back too. Accepts NULL.
void evoi_heap_destroy(evoi_heap *heap);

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

// Sees to it that the reserve has `bytes` in one piece. Blocks come from there while they fit.
evo_status evoi_heap_reserve(evoi_heap *heap, double bytes, evo_error *error);

// An object that is not zeroed. With a NULL heap it comes from malloc. On failure returns NULL
// with EVO_NO_MEMORY.
void *evoi_object_take(evoi_heap *heap, size_t size, evo_error *error);

// The same, holding a copy.
void *evoi_object_copy(evoi_heap *heap, const void *bytes, size_t size, evo_error *error);

// Accepts NULL.
void evoi_object_give(void *object);

evoi_heap *evoi_object_heap(const void *object);
size_t evoi_object_size(const void *object);

// Memory for the length of one call, all released together. Once it has grown to fit a step, it
// allocates no more.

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
