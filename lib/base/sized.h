// Public structs that start with their size, which may be that of another release.
#ifndef EVOI_SIZED_H
#define EVOI_SIZED_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

// The size that a struct had while `field` was its last.
#define EVOI_SIZE_UP_TO(type, field) (offsetof(type, field) + sizeof((type *)0)->field)

// Copies a caller's struct into `*own`, in which fields that the caller does not know are zero.
// False if it is shorter than in 1.0, when `field` was its last.
#define EVOI_ADOPT(type, field, own, given) \
    evoi_adopt(own, sizeof(type), given, (given)->size, EVOI_SIZE_UP_TO(type, field))

static inline bool evoi_adopt(void *own, size_t own_size, const void *given, size_t given_size,
                              size_t least)
{
    memset(own, 0, own_size);
    memcpy(own, given, given_size < own_size ? given_size : own_size);
    memcpy(own, &own_size, sizeof own_size);
    return given_size >= least;
}

#endif
