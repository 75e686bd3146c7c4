// A pool's options, and its beginning and end.
#include "base/cpu.h"
#include "base/error.h"
#include "base/sized.h"
#include "genetics/pool.h"

#include <stdlib.h>

void evo_pool_options_init(evo_pool_options *options, size_t size, const evo_genome *genome)
{
    if (!options)
        return;
    evo_pool_options defaults = {
        .size = size,
        .population = 150,
        .elites = 1,
        .species = evo_genome_kind_of(genome) == EVO_GENOME_GRAPH ? 6 : 1,
        .patience = 15,
        .crossover = 0.5,
        .randomize = true,
    };
    memset(options, 0, size);
    memcpy(options, &defaults, size < sizeof defaults ? size : sizeof defaults);
}

static evo_status check_range(const char *name, size_t value, size_t min, size_t max,
                              evo_error *error)
{
    if (value >= min && value <= max)
        return EVO_OK;
    return EVOI_FAIL(error, EVO_INVALID, "options.%s is %zu; it must be from %zu to %zu", name,
                     value, min, max);
}

static evo_status check_options(const evo_pool_options *options, evo_error *error)
{
    if (check_range("population", options->population, 1, EVO_POOL_MAX_POPULATION, error)
        || check_range("elites", options->elites, 0, options->population - !options->steady, error)
        || check_range("species", options->species, 0, EVO_POOL_MAX_SPECIES, error))
        return EVO_INVALID;
    if (!(options->crossover >= 0 && options->crossover <= 1))
        return EVOI_FAIL(error, EVO_INVALID, "options.crossover is %g; it must be from 0 to 1",
                         options->crossover);
    return EVO_OK;
}

evo_status evoi_pool_allocate(const evo_pool_options *options, const evo_genome *like,
                              evo_pool **pool, evo_error *error)
{
    evo_mutation mutation;
    evo_status status = check_options(options, error);
    if (status || (status = evoi_mutation_adopt(&mutation, options->mutation, like, error)))
        return status;
    evo_pool *made = *pool = calloc(1, sizeof *made);
    if (!made)
        return EVOI_NO_MEMORY(error);
    made->options = *options;
    made->options.selector = NULL;
    made->options.mutation = NULL;
    made->selector = options->selector ? *options->selector
                                       : (evo_selector){.rule = EVOI_TOURNAMENT, .strength = 5};
    made->mutation = mutation;
    made->heap.budget = SIZE_MAX / 2;
    made->scratch.heap = &made->heap;
    made->species = malloc(evoi_species_limit(made) * sizeof *made->species);
    return made->species ? EVO_OK : EVOI_NO_MEMORY(error);
}

evo_status evoi_pool_reserve(evo_pool *pool, size_t count, evo_error *error)
{
    if (count <= pool->capacity)
        return EVO_OK;
    size_t capacity = count > pool->capacity * 3 / 2 ? count : pool->capacity * 3 / 2;
    evoi_member *members = realloc(pool->members, capacity * sizeof *members);
    if (!members)
        return EVOI_NO_MEMORY(error);
    pool->members = members;
    pool->capacity = capacity;
    return EVO_OK;
}

static evo_status check_founders(const evo_genome *const *founders, size_t count, size_t population,
                                 evo_error *error)
{
    if (count > population)
        return EVOI_FAIL(error, EVO_INVALID, "%zu founders do not fit a population of %zu", count,
                         population);
    for (size_t i = 1; i < count; i++) {
        evo_error reason;
        if (!founders[i])
            return EVOI_FAIL(error, EVO_INVALID, "founder %zu is NULL", i);
        if (evoi_genome_check_alike(founders[0], founders[i], &reason))
            return EVOI_FAIL(error, EVO_INVALID, "founders 0 and %zu: %s", i, reason.message);
    }
    return EVO_OK;
}

evo_status evo_pool_create(const evo_genome *const *founders, size_t count,
                           const evo_pool_options *options, uint64_t seed, evo_pool **pool,
                           evo_error *error)
{
    if (!pool)
        return EVOI_NULL_ARGUMENT(error);
    *pool = NULL;
    if (!founders || count == 0 || !founders[0])
        return EVOI_FAIL(error, EVO_INVALID, "a pool needs at least one founder");
    evo_pool_options own;
    if (!options)
        evo_pool_options_init(&own, sizeof own, founders[0]);
    else if (!EVOI_ADOPT(evo_pool_options, noisy, &own, options))
        return EVOI_FAIL(error, EVO_INVALID,
                         "options.size is %zu; set it to sizeof(evo_pool_options)", options->size);
    options = &own;
    evoi_float_mode mode = evoi_float_enter();
    evo_status status = evoi_pool_allocate(options, founders[0], pool, error);
    if (!status)
        status = check_founders(founders, count, options->population, error);
    if (!status) {
        (*pool)->counters.random = evo_random_seed(seed);
        status = evoi_pool_found(*pool, founders, count, options->population, error);
    }
    evoi_float_leave(mode);
    if (status) {
        evo_pool_destroy(*pool);
        *pool = NULL;
    }
    return status;
}

static evo_status copy_contents(const evo_pool *pool, evo_pool *copy, evo_error *error)
{
    copy->counters = pool->counters;
    copy->species_count = pool->species_count;
    memcpy(copy->species, pool->species, pool->species_count * sizeof *pool->species);
    evo_status status = evoi_pool_reserve(copy, pool->count, error);
    for (size_t i = 0; !status && i < pool->count; i++) {
        copy->members[copy->count++] = pool->members[i];
        status = evo_genome_clone(pool->members[i].genome, &copy->members[i].genome, error);
    }
    evo_genome *best = NULL;
    if (!status && pool->best.genome)
        status = evo_genome_clone(pool->best.genome, &best, error);
    copy->best = pool->best;
    copy->best.genome = best;
    evoi_pool_recount(copy);
    return status;
}

evo_status evo_pool_clone(const evo_pool *pool, evo_pool **copy, evo_error *error)
{
    if (copy)
        *copy = NULL;
    if (!pool || !copy)
        return EVOI_NULL_ARGUMENT(error);
    if (pool->busy)
        return EVOI_FAIL(error, EVO_BUSY, "a pool cannot be cloned by its own selector");
    evo_pool_options options = pool->options;
    options.selector = &pool->selector;
    options.mutation = &pool->mutation;
    evo_status status = evoi_pool_allocate(&options, NULL, copy, error);
    if (!status)
        status = copy_contents(pool, *copy, error);
    if (status) {
        evo_pool_destroy(*copy);
        *copy = NULL;
    }
    return status;
}

void evo_pool_destroy(evo_pool *pool)
{
    if (!pool)
        return;
    for (size_t i = 0; i < pool->count; i++)
        evo_genome_destroy(pool->members[i].genome);
    evo_genome_destroy((evo_genome *)pool->best.genome);
    evoi_scratch_free(&pool->scratch);
    free(pool->members);
    free(pool->species);
    free(pool);
}
