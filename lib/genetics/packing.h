// Numbers to and from little-endian bytes, which is the order of every processor that we build for.
#ifndef EVOI_PACKING_H
#define EVOI_PACKING_H

#include <evosim/status.h>

#include <string.h>

// Bytes being read. A read past the end gives zeros and sets `cut_off`, so one check will do.
typedef struct evoi_unpacker {
    const char *next;
    size_t left;
    bool cut_off;
} evoi_unpacker;

// Whether `count` items of `size` bytes are left. Ask before allocating room for them.
static inline bool evoi_unpacker_has(evoi_unpacker *from, uint64_t count, size_t size)
{
    from->cut_off |= count > from->left / size;
    return !from->cut_off;
}

static inline void evoi_unpack(evoi_unpacker *from, void *bytes, size_t size)
{
    if (!evoi_unpacker_has(from, size, 1)) {
        memset(bytes, 0, size);
        return;
    }
    memcpy(bytes, from->next, size);
    from->next += size;
    from->left -= size;
}

// A whole number in `size` bytes, at most 8.
static inline void evoi_pack_whole(evo_buffer *to, uint64_t number, size_t size)
{
    evo_buffer_append(to, &number, size);
}

static inline uint64_t evoi_unpack_whole(evoi_unpacker *from, size_t size)
{
    uint64_t number = 0;
    evoi_unpack(from, &number, size);
    return number;
}

#endif
