// Who joins a pool, in which species, and who leaves it.
//
// Species have no threshold of distance, which would need tuning for each problem. There is a set
// number of places, and one that falls free goes to the newcomer least like any species.
#include "base/mix.h"
#include "base/sort.h"
#include "base/text.h"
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

// Puts each newcomer in the species whose leader is nearest, and founds species while there is
// room. `leaders` has one for each species, and `distances` has room for a number a newcomer.
static void speciate(evo_pool *pool, const evo_genome *const *leaders, evoi_member *newcomers,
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

// One species' part in a round of breeding.
typedef struct group {
    size_t first, count;       // its told members, in the breeding's lists
    const evoi_member *leader; // the best of them, or if there are none its oldest member
    double top;                // the leader's score
    double weight;
    size_t children;
} group;

// New members are put beyond the end of the list, and count only once all are made.
typedef struct breeding {
    evo_pool *pool;
    evo_error *error;
    evoi_pool_counters before;
    group *groups;              // one a species
    const evo_genome **leaders; // the same
    // The told members, by species and then by id.
    const evoi_member **parents;
    uint64_t *ids;
    double *scores;
    size_t *picks;
    double *distances;
    evoi_member *children;
    size_t born;
} breeding;

static void *take(const breeding *breeding, size_t count, size_t size)
{
    return evoi_scratch_take(&breeding->pool->scratch, count + 1, size, breeding->error);
}

static void gather_groups(const breeding *breeding)
{
    const evo_pool *pool = breeding->pool;
    const evoi_member *end = pool->members + pool->count;
    memset(breeding->groups, 0, pool->species_count * sizeof(group));
    for (const evoi_member *member = pool->members; member < end; member++)
        breeding->groups[evoi_species_place(pool, member->species)].count +=
            member->stage == EVOI_TOLD;
    for (size_t i = 0, first = 0; i < pool->species_count; i++) {
        size_t count = breeding->groups[i].count;
        breeding->groups[i] = (group){.first = first};
        first += count;
    }
    for (const evoi_member *member = pool->members; member < end; member++) {
        group *own = &breeding->groups[evoi_species_place(pool, member->species)];
        bool told = member->stage == EVOI_TOLD;
        if (!own->leader || (told && (own->count == 0 || member->score > own->top))) {
            own->leader = member;
            own->top = member->score;
            breeding->leaders[own - breeding->groups] = member->genome;
        }
        if (told) {
            size_t place = own->first + own->count++;
            breeding->parents[place] = member;
            breeding->ids[place] = member->id;
            breeding->scores[place] = member->score;
        }
    }
}

// Takes all the memory that `most` children need, apart from their genomes and the selector's.
static evo_status begin(breeding *breeding, evo_pool *pool, size_t most, evo_error *error)
{
    *breeding = (struct breeding){.pool = pool, .error = error, .before = pool->counters};
    evoi_scratch_reset(&pool->scratch);
    breeding->groups = take(breeding, pool->species_count, sizeof(group));
    breeding->leaders = take(breeding, pool->species_count, sizeof(evo_genome *));
    breeding->parents = take(breeding, pool->count, sizeof(evoi_member *));
    breeding->ids = take(breeding, pool->count, sizeof(uint64_t));
    breeding->scores = take(breeding, pool->count, sizeof(double));
    breeding->picks = take(breeding, 2 * most, sizeof(size_t));
    breeding->distances = take(breeding, most, sizeof(double));
    if (!breeding->groups || !breeding->leaders || !breeding->parents || !breeding->ids
        || !breeding->scores || !breeding->picks || !breeding->distances
        || evoi_pool_reserve(pool, pool->count + most, error))
        return EVO_NO_MEMORY;
    breeding->children = pool->members + pool->count;
    gather_groups(breeding);
    return EVO_OK;
}

static evo_status abandon(const breeding *breeding, evo_status status)
{
    for (size_t i = 0; i < breeding->born; i++)
        evo_genome_destroy(breeding->children[i].genome);
    breeding->pool->counters = breeding->before;
    return status;
}

// Adds a member with a copy of `genome`. NULL without memory.
static evoi_member *add_copy(breeding *breeding, const evo_genome *genome)
{
    evoi_pool_counters *counters = &breeding->pool->counters;
    evo_genome *copy = evoi_genome_copy(genome, NULL, NULL);
    if (!copy)
        return NULL;
    evoi_member *child = &breeding->children[breeding->born++];
    *child = (evoi_member){.id = ++counters->last_id,
                           .generation = counters->generation,
                           .score = NAN,
                           .genome = copy};
    return child;
}

static bool mutate(evo_pool *pool, evo_genome *genome)
{
    return !evoi_methods_of(genome)->mutate(genome, &pool->mutation, &pool->counters.random, NULL);
}

static bool add_child(breeding *breeding, const evoi_member *parent, const evoi_member *mate)
{
    const evoi_member *fitter = mate && mate->score > parent->score ? mate : parent;
    const evoi_member *other = fitter == parent ? mate : parent;
    evoi_member *child = add_copy(breeding, fitter->genome);
    if (!child)
        return false;
    child->parents[0] = fitter->id;
    if (other && other != fitter) {
        child->parents[1] = other->id;
        evoi_methods_of(child->genome)
            ->cross(child->genome, other->genome, &breeding->pool->counters.random);
    }
    return mutate(breeding->pool, child->genome);
}

static evo_status breed_group(breeding *breeding, const group *group)
{
    evo_pool *pool = breeding->pool;
    double crossover = pool->options.crossover;
    size_t stride = crossover > 0 ? 2 : 1, picked;
    evo_selection selection = {.size = sizeof selection,
                               .count = group->count,
                               .scores = breeding->scores + group->first,
                               .wanted = stride * group->children,
                               .repeats = true,
                               .random = &pool->counters.random,
                               .ids = breeding->ids + group->first};
    pool->busy = true;
    evo_status status = evoi_selector_pick(&pool->selector, &selection, &pool->scratch,
                                           breeding->picks, &picked, breeding->error);
    pool->busy = false;
    const evoi_member **parents = breeding->parents + group->first;
    for (size_t i = 0; !status && i < picked; i += stride) {
        bool crossed = crossover > 0 && evoi_draw_unit(selection.random) < crossover;
        if (!add_child(breeding, parents[breeding->picks[i]],
                       crossed ? parents[breeding->picks[i + 1]] : NULL))
            status = EVOI_NO_MEMORY(breeding->error);
    }
    return status;
}

// A species weighs 1 / its leader's rank, so that scores may have any scale and sign. Leaders with
// equal scores share a rank, but only the first of the best is safe from going stale.
static void weigh_groups(const breeding *breeding)
{
    const evo_pool *pool = breeding->pool;
    bool best_seen = false;
    for (size_t i = 0; i < pool->species_count; i++) {
        group *own = &breeding->groups[i];
        size_t rank = 1;
        for (size_t rival = 0; rival < pool->species_count; rival++)
            rank += breeding->groups[rival].top > own->top;
        bool best = own->count > 0 && rank == 1 && !best_seen;
        bool breeds = best || (own->count > 0 && !evoi_species_is_stale(pool, &pool->species[i]));
        own->weight = breeds ? 1 / (double)rank : 0;
        best_seen |= best;
    }
}

// Children are dealt at even steps from a random start: each species gets its share to within one,
// and together they get exactly `count`.
static evo_status breed_groups(breeding *breeding, size_t count)
{
    evo_pool *pool = breeding->pool;
    double total = 0, so_far = 0;
    for (size_t i = 0; i < pool->species_count; i++)
        total += breeding->groups[i].weight;
    double start = pool->species_count > 1 ? evoi_draw_unit(&pool->counters.random) : 0;
    evo_status status = EVO_OK;
    for (size_t i = 0; !status && i < pool->species_count; i++) {
        group *own = &breeding->groups[i];
        so_far += own->weight;
        size_t due = (size_t)(so_far / total * (double)count + start);
        own->children = own->weight > 0 ? (due < count ? due : count) - breeding->born : 0;
        status = breed_group(breeding, own);
    }
    return status;
}

static void welcome(const breeding *breeding)
{
    evo_pool *pool = breeding->pool;
    speciate(pool, breeding->leaders, breeding->children, breeding->born, breeding->distances);
    pool->count += breeding->born;
    evoi_pool_recount(pool);
}

evo_status evoi_pool_found(evo_pool *pool, const evo_genome *const *founders, size_t founder_count,
                           size_t count, evo_error *error)
{
    breeding breeding;
    evo_status status = begin(&breeding, pool, count, error);
    for (size_t i = 0; !status && i < count; i++) {
        const evo_genome *founder =
            founders ? founders[i % founder_count]
                     : pool->members[pool->counters.last_id % pool->options.population].genome;
        evoi_member *member = add_copy(&breeding, founder);
        if (member && pool->options.randomize)
            evoi_methods_of(founder)->randomize(member->genome, &pool->counters.random);
        else if (!member || (i >= founder_count && !mutate(pool, member->genome)))
            status = EVOI_NO_MEMORY(error);
    }
    if (status)
        return abandon(&breeding, status);
    welcome(&breeding);
    return EVO_OK;
}

evo_status evoi_pool_breed(evo_pool *pool, size_t count, evo_error *error)
{
    breeding breeding;
    evo_status status = begin(&breeding, pool, count, error);
    if (status)
        return status;
    weigh_groups(&breeding);
    status = breed_groups(&breeding, count);
    if (status)
        return abandon(&breeding, status);
    welcome(&breeding);
    return EVO_OK;
}

// Marks the elites, and returns their number. NULL `*stays` means that memory ran out.
static size_t choose_elites(const breeding *breeding, bool **stays)
{
    evo_pool *pool = breeding->pool;
    size_t count = pool->options.elites;
    double *scores = take(breeding, pool->count, sizeof *scores);
    *stays = scores ? take(breeding, pool->count, sizeof **stays) : NULL;
    if (*stays)
        memset(*stays, 0, pool->count * sizeof **stays);
    if (!*stays || count == 0)
        return 0;
    for (size_t i = 0; i < pool->count; i++)
        scores[i] = pool->members[i].score;
    const size_t *order = evoi_rank(NULL, scores, pool->count, &pool->scratch, breeding->error);
    if (!order) {
        *stays = NULL;
        return 0;
    }
    for (size_t i = 0; i < count; i++)
        (*stays)[order[i]] = true;
    // A small pool keeps half of its places for children, however many species it has.
    for (size_t i = 0; i < pool->species_count && count < pool->count / 2; i++) {
        bool *leader_stays = &(*stays)[breeding->groups[i].leader - pool->members];
        count += breeding->groups[i].weight > 0 && !*leader_stays;
        *leader_stays |= breeding->groups[i].weight > 0;
    }
    return count;
}

// Frees the places of the species that neither breed nor have an elite.
static void retire_species(const breeding *breeding, const bool *stays)
{
    evo_pool *pool = breeding->pool;
    size_t kept = 0;
    for (size_t i = 0; i < pool->species_count; i++) {
        const group *own = &breeding->groups[i];
        if (own->weight > 0 || stays[own->leader - pool->members]) {
            breeding->leaders[kept] = breeding->leaders[i];
            pool->species[kept++] = pool->species[i];
        }
    }
    pool->species_count = kept;
}

static void replace_parents(const breeding *breeding, const bool *stays)
{
    evo_pool *pool = breeding->pool;
    size_t kept = 0;
    for (size_t i = 0; i < pool->count; i++) {
        if (!stays[i]) {
            evo_genome_destroy(pool->members[i].genome);
            continue;
        }
        evoi_member *elite = &pool->members[kept++];
        *elite = pool->members[i];
        if (pool->options.noisy) {
            elite->stage = EVOI_WAITING;
            elite->score = NAN;
        }
    }
    memmove(pool->members + kept, breeding->children, breeding->born * sizeof *pool->members);
    evoi_pool_recount(pool);
}

evo_status evoi_pool_turn_over(evo_pool *pool, size_t needed, evo_error *error)
{
    breeding breeding;
    evo_status status = begin(&breeding, pool, pool->count, error);
    if (status)
        return status;
    weigh_groups(&breeding);
    bool *stays;
    size_t children = pool->count - choose_elites(&breeding, &stays);
    size_t waiting = pool->options.noisy ? pool->count : children;
    if (!stays)
        return EVO_NO_MEMORY;
    if (needed > waiting)
        return EVOI_FAIL(error, EVO_INVALID,
                         "cannot ask for %zu: the next generation has only %zu without a score",
                         needed, waiting);
    pool->counters.generation++;
    status = breed_groups(&breeding, children);
    if (status)
        return abandon(&breeding, status);
    retire_species(&breeding, stays);
    speciate(pool, breeding.leaders, breeding.children, children, breeding.distances);
    replace_parents(&breeding, stays);
    return EVO_OK;
}
