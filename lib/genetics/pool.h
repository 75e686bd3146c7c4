// The whole state of a pool, in plain fields, and what its files share.
#ifndef EVOI_POOL_H
#define EVOI_POOL_H

#include <evosim/pool.h>

#include "genetics/genome.h"
#include "genetics/selector.h"

typedef enum evoi_stage { EVOI_WAITING, EVOI_ASKED, EVOI_TOLD } evoi_stage;

typedef struct evoi_member {
    uint64_t id, parents[2], generation, species;
    double score; // NaN unless told
    evo_genome *genome;
    evoi_stage stage;
} evoi_member;

typedef struct evoi_species {
    uint64_t id;
    double record;     // its highest score, or minus infinity
    uint64_t improved; // the generation of that record, or of its founding
} evoi_species;

// What breeding changes besides the lists, so that a failure can put it back.
typedef struct evoi_pool_counters {
    evo_random random;
    uint64_t generation, evaluations, last_id, last_species;
} evoi_pool_counters;

struct evo_pool {
    evo_pool_options options; // its pointers are NULL: the next two stand for them
    evo_selector selector;
    evo_mutation mutation;
    evoi_pool_counters counters;
    evoi_member *members; // by ascending id
    size_t count;
    evoi_species *species; // by ascending id, each with a member; room for evoi_species_limit()
    size_t species_count;
    evo_member best; // owns its genome; id 0 before the first score

    // The rest follows from the above.
    size_t capacity;
    size_t in_stage[EVOI_TOLD + 1];
    size_t cursor; // no member before this one is waiting
    bool busy;
    evoi_heap heap;
    evoi_scratch scratch;
};

// Appends everything but a custom selector's callback.
void evoi_pool_encode(const evo_pool *pool, evo_buffer *bytes);

// Reads a pool, checks all of it and moves past it. `selector` replaces the pool's own. It may be
// NULL, unless that was a custom one.
evo_status evoi_pool_decode(evoi_unpacker *from, const evo_selector *selector, evo_pool **pool,
                            evo_error *error);

// Makes room for `count` members in all.
evo_status evoi_pool_reserve(evo_pool *pool, size_t count, evo_error *error);

// After the members have changed: counts the stages again, and forgets species that are empty.
void evoi_pool_recount(evo_pool *pool);

// Adds `count` members without parents. The first are the founders, unless the options randomize.
// Without founders, the members stand in for them.
evo_status evoi_pool_found(evo_pool *pool, const evo_genome *const *founders, size_t founder_count,
                           size_t count, evo_error *error);

// Adds `count` children of those that have been told.
evo_status evoi_pool_breed(evo_pool *pool, size_t count, evo_error *error);

// Replaces a generation that has been told with the next, unless fewer than `needed` of that would
// wait for scores.
evo_status evoi_pool_turn_over(evo_pool *pool, size_t needed, evo_error *error);

// Takes one member out of a steady pool.
void evoi_pool_cull(evo_pool *pool);

static inline size_t evoi_species_limit(const evo_pool *pool)
{
    return pool->options.species > 1 ? pool->options.species : 1;
}

// The index of a species, if the pool has it.
static inline size_t evoi_species_place(const evo_pool *pool, uint64_t id)
{
    size_t low = 0;
    for (size_t left = pool->species_count; left > 1; left -= left / 2)
        low += pool->species[low + left / 2].id <= id ? left / 2 : 0;
    return low;
}

static inline bool evoi_species_is_stale(const evo_pool *pool, const evoi_species *species)
{
    return pool->options.patience > 0
           && pool->counters.generation - species->improved >= pool->options.patience;
}

#endif
