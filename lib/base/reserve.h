// Memory that was set aside, to be handed out and taken back without asking anyone.
#ifndef EVOI_RESERVE_H
#define EVOI_RESERVE_H

#include <stddef.h>

// Start from zero. Every address and size is a multiple of a cache line.
typedef struct evoi_reserve {
    struct evoi_gap *gaps; // the free stretches, by address
    size_t free;           // their sum
    void *regions;         // the heap's list of the blocks that they lie in
} evoi_reserve;

// NULL if no free stretch is long enough.
void *evoi_reserve_take(evoi_reserve *reserve, size_t size);

// Adds a stretch, whether new or taken earlier.
void evoi_reserve_give(evoi_reserve *reserve, void *start, size_t size);

size_t evoi_reserve_longest(const evoi_reserve *reserve);

#endif
