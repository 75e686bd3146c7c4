// Who belongs to which species, and who leaves a steady pool.
//
// Species have no threshold of distance, which would need tuning for each problem. There is a set
// number of places, and one that falls free goes to the newcomer least like any species.
#include "genetics/pool.h"

#include <math.h>

static void join_if_nearer(evoi_member *member, const evo_genome *leader, uint64_t species,
                           double *nearest)
{
    double distance = evoi_methods_of(leader)->distance(member->genome, leader);
    if (distance < *nearest) {
        *nearest = distance;
        member->species = species;
    }
}

static uint64_t found_species(evo_pool *pool)
{
    evoi_pool_counters *counters = &pool->counters;
    pool->species[pool->species_count++] =
        (evoi_species){++counters->last_species, -INFINITY, counters->generation};
    return counters->last_species;
}

void evoi_pool_speciate(evo_pool *pool, const evo_genome *const *leaders, evoi_member *newcomers,
                        size_t count, double *distances)
{
    if (evoi_species_limit(pool) == 1) {
        uint64_t only = pool->species_count ? pool->species->id : found_species(pool);
        for (size_t i = 0; i < count; i++)
            newcomers[i].species = only;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        distances[i] = INFINITY;
        for (size_t kind = 0; kind < pool->species_count; kind++)
            join_if_nearer(&newcomers[i], leaders[kind], pool->species[kind].id, &distances[i]);
    }
    while (pool->species_count < evoi_species_limit(pool)) {
        size_t oddest = 0;
        for (size_t i = 1; i < count; i++)
            oddest = distances[i] > distances[oddest] ? i : oddest;
        if (count == 0 || distances[oddest] == 0)
            return;
        uint64_t species = found_species(pool);
        for (size_t i = 0; i < count; i++)
            join_if_nearer(&newcomers[i], newcomers[oddest].genome, species, &distances[i]);
    }
}

void evoi_pool_recount(evo_pool *pool)
{
    bool peopled[EVO_POOL_MAX_SPECIES];
    memset(peopled, 0, evoi_species_limit(pool) * sizeof *peopled);
    size_t waiting = 0, told = 0, kept = 0;
    for (size_t i = 0; i < pool->count; i++) {
        waiting += pool->members[i].stage == EVOI_WAITING;
        told += pool->members[i].stage == EVOI_TOLD;
        peopled[evoi_species_place(pool, pool->members[i].species)] = true;
    }
    pool->in_stage[EVOI_WAITING] = waiting;
    pool->in_stage[EVOI_ASKED] = pool->count - waiting - told;
    pool->in_stage[EVOI_TOLD] = told;
    pool->cursor = 0;
    for (size_t i = 0; i < pool->species_count; i++)
        if (peopled[i])
            pool->species[kept++] = pool->species[i];
    pool->species_count = kept;
}

// The species that should shrink: the largest, but any stale one before those that are not.
static uint64_t most_crowded(const evo_pool *pool)
{
    uint32_t sizes[EVO_POOL_MAX_SPECIES];
    memset(sizes, 0, evoi_species_limit(pool) * sizeof *sizes);
    const evoi_member *top = NULL;
    for (const evoi_member *member = pool->members; member < pool->members + pool->count;
         member++) {
        if (member->stage != EVOI_TOLD)
            continue;
        sizes[evoi_species_place(pool, member->species)]++;
        top = !top || member->score > top->score ? member : top;
    }
    size_t crowded = 0;
    for (size_t i = 0; top && i < pool->species_count; i++) {
        const evoi_species *species = &pool->species[i];
        if (sizes[i] > 0 && species->id != top->species && evoi_species_is_stale(pool, species))
            sizes[i] += 2 * EVO_POOL_MAX_POPULATION;
        crowded = sizes[i] > sizes[crowded] ? i : crowded;
    }
    return pool->species[crowded].id;
}

// The told member with the lowest score in a species, or in any if `species` is 0.
static size_t worst_of(const evo_pool *pool, uint64_t species)
{
    size_t worst = 0;
    double lowest = INFINITY;
    for (size_t i = 0; i < pool->count; i++) {
        const evoi_member *member = &pool->members[i];
        if (member->score < lowest && (!species || member->species == species)) {
            worst = i;
            lowest = member->score;
        }
    }
    return worst;
}

// Expects a told member in the species.
static size_t oldest_of(const evo_pool *pool, uint64_t species)
{
    size_t oldest = 0;
    while (pool->members[oldest].stage != EVOI_TOLD || pool->members[oldest].species != species)
        oldest++;
    return oldest;
}

static bool is_elite(const evo_pool *pool, size_t index)
{
    size_t as_good = 0;
    for (size_t i = 0; i < pool->count; i++)
        as_good += pool->members[i].score >= pool->members[index].score;
    return as_good <= pool->options.elites;
}

static size_t choose_leaver(const evo_pool *pool)
{
    if (pool->options.noisy)
        return oldest_of(pool, most_crowded(pool));
    if (pool->species_count == 1)
        return worst_of(pool, 0);
    size_t worst = worst_of(pool, most_crowded(pool));
    return is_elite(pool, worst) ? worst_of(pool, 0) : worst;
}

void evoi_pool_cull(evo_pool *pool)
{
    size_t leaving = choose_leaver(pool);
    evo_genome_destroy(pool->members[leaving].genome);
    memmove(&pool->members[leaving], &pool->members[leaving + 1],
            (--pool->count - leaving) * sizeof *pool->members);
    evoi_pool_recount(pool);
}
