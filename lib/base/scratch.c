#include "base/scratch.h"

#include "base/sanitizer.h"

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
    while (scratch->chunk != mark->chunk) {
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
    scratch->peak = scratch->next_size = 0;
}
