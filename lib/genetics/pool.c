// A pool as its user drives it: options, asking for members, telling their scores, reading it.
#include "genetics/pool.h"

#include "base/sized.h"
#include "base/system.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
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

// Checks the options, and makes a pool without members.
static evo_status allocate(const evo_pool_options *options, const evo_genome *like, evo_pool **pool,
                           evo_error *error)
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
    evo_status status = allocate(options, founders[0], pool, error);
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

evo_status evo_pool_clone(const evo_pool *pool, evo_pool **copy, evo_error *error)
{
    if (copy)
        *copy = NULL;
    if (!pool || !copy)
        return EVOI_NULL_ARGUMENT(error);
    if (pool->busy)
        return EVOI_FAIL(error, EVO_BUSY, "a pool cannot be cloned by its own selector");
    evo_buffer bytes = {0};
    evoi_pool_encode(pool, &bytes);
    evoi_unpacker from = {bytes.data, bytes.size, false};
    evo_status status = bytes.incomplete ? EVOI_NO_MEMORY(error)
                                         : evoi_pool_decode(&from, &pool->selector, copy, error);
    evo_buffer_free(&bytes);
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

static evo_member member_view(const evoi_member *member)
{
    return (evo_member){member->id,      member->parents[0], member->parents[1], member->generation,
                        member->species, member->score,      member->genome};
}

static void move_to(evo_pool *pool, evoi_member *member, evoi_stage stage)
{
    pool->in_stage[member->stage]--;
    pool->in_stage[member->stage = stage]++;
}

static evo_status refuse_busy(evo_error *error)
{
    return EVOI_FAIL(error, EVO_BUSY, "a pool cannot be asked or told by its own selector");
}

static evo_status top_up(evo_pool *pool, size_t wanted, evo_error *error)
{
    size_t room = EVO_POOL_MAX_POPULATION - pool->in_stage[EVOI_ASKED];
    if (wanted > room)
        return EVOI_FAIL(error, EVO_INVALID,
                         "cannot ask for %zu more: at most %d members may wait for their scores",
                         wanted, EVO_POOL_MAX_POPULATION);
    if (wanted <= pool->in_stage[EVOI_WAITING])
        return EVO_OK;
    size_t lacking = wanted - pool->in_stage[EVOI_WAITING];
    return pool->in_stage[EVOI_TOLD] > 0 ? evoi_pool_breed(pool, lacking, error)
                                         : evoi_pool_found(pool, NULL, 0, lacking, error);
}

static evo_status prepare(evo_pool *pool, size_t wanted, bool exactly, evo_error *error)
{
    if (pool->options.steady)
        return top_up(pool, wanted, error);
    if (wanted > 0 && pool->in_stage[EVOI_TOLD] == pool->count)
        return evoi_pool_turn_over(pool, exactly ? wanted : 0, error);
    if (exactly && wanted > pool->in_stage[EVOI_WAITING])
        return EVOI_FAIL(error, EVO_INVALID,
                         "cannot ask for %zu: the generation has %zu left, and %zu must be told "
                         "before the next is bred",
                         wanted, pool->in_stage[EVOI_WAITING],
                         pool->count - pool->in_stage[EVOI_TOLD]);
    return EVO_OK;
}

evo_status evo_pool_ask(evo_pool *pool, evo_member *members, size_t wanted, size_t *given,
                        evo_error *error)
{
    if (given)
        *given = 0;
    if (!pool || (!members && wanted > 0))
        return EVOI_NULL_ARGUMENT(error);
    if (pool->busy)
        return refuse_busy(error);
    evoi_float_mode mode = evoi_float_enter();
    evo_status status = prepare(pool, wanted, !given, error);
    evoi_float_leave(mode);
    size_t count = 0;
    for (; !status && count < wanted && pool->cursor < pool->count; pool->cursor++) {
        evoi_member *member = &pool->members[pool->cursor];
        if (member->stage == EVOI_WAITING) {
            move_to(pool, member, EVOI_ASKED);
            members[count++] = member_view(member);
        }
    }
    if (given)
        *given = count;
    return status;
}

// The member with this id, or else one beside where it would stand.
static evoi_member *find(const evo_pool *pool, uint64_t id)
{
    // Children's ids run without gaps to the end of the list.
    uint64_t from_end = pool->members[pool->count - 1].id - id;
    if (from_end < pool->count && pool->members[pool->count - 1 - from_end].id == id)
        return &pool->members[pool->count - 1 - from_end];
    size_t low = 0;
    for (size_t left = pool->count; left > 1; left -= left / 2)
        low += pool->members[low + left / 2].id <= id ? left / 2 : 0;
    return &pool->members[low];
}

static evo_status check_score(const evo_pool *pool, const evoi_member *member, uint64_t id,
                              double score, evo_error *error)
{
    bool born = id > 0 && id <= pool->counters.last_id;
    if (!born || (member->id == id && member->stage == EVOI_WAITING))
        return EVOI_FAIL(error, EVO_INVALID, "member %" PRIu64 " has not been asked for", id);
    if (member->id != id || member->stage == EVOI_TOLD)
        return EVOI_FAIL(error, EVO_INVALID, "member %" PRIu64 " has been told already", id);
    if (!isfinite(score))
        return EVOI_FAIL(error, EVO_INVALID, "member %" PRIu64 " has score %s; it must be finite",
                         id, isnan(score) ? "NaN" : "infinity");
    return EVO_OK;
}

static bool beats(const evoi_member *member, uint64_t id, double score)
{
    return id == 0 || member->score > score || (member->score == score && member->id < id);
}

static evo_status keep_if_best(evo_pool *pool, const evoi_member *member, evo_error *error)
{
    if (!member || !beats(member, pool->best.id, pool->best.score))
        return EVO_OK;
    evo_genome *copy;
    evo_status status = evo_genome_clone(member->genome, &copy, error);
    if (status)
        return status;
    evo_genome_destroy((evo_genome *)pool->best.genome);
    pool->best = member_view(member);
    pool->best.genome = copy;
    return EVO_OK;
}

// Takes all of the scores or none.
static evo_status take_scores(evo_pool *pool, const uint64_t *ids, const double *scores,
                              size_t count, evo_error *error)
{
    evo_status status = EVO_OK;
    const evoi_member *top = NULL;
    size_t taken = 0;
    for (; taken < count; taken++) {
        evoi_member *member = find(pool, ids[taken]);
        status = check_score(pool, member, ids[taken], scores[taken], error);
        if (status)
            break;
        move_to(pool, member, EVOI_TOLD);
        member->score = scores[taken];
        top = !top || beats(member, top->id, top->score) ? member : top;
    }
    if (!status)
        status = keep_if_best(pool, top, error);
    for (size_t i = 0; status && i < taken; i++) {
        evoi_member *member = find(pool, ids[i]);
        move_to(pool, member, EVOI_ASKED);
        member->score = NAN;
    }
    return status;
}

static void settle(evo_pool *pool, const uint64_t *ids, size_t count)
{
    evoi_pool_counters *counters = &pool->counters;
    counters->evaluations += count;
    if (pool->options.steady)
        counters->generation = counters->evaluations / pool->options.population;
    for (size_t i = 0; i < count; i++) {
        const evoi_member *member = find(pool, ids[i]);
        evoi_species *species = &pool->species[evoi_species_place(pool, member->species)];
        if (member->score > species->record)
            *species = (evoi_species){species->id, member->score, counters->generation};
    }
    while (pool->in_stage[EVOI_TOLD] > pool->options.population)
        evoi_pool_cull(pool);
}

evo_status evo_pool_tell(evo_pool *pool, const uint64_t *ids, const double *scores, size_t count,
                         evo_error *error)
{
    if (!pool || ((!ids || !scores) && count > 0))
        return EVOI_NULL_ARGUMENT(error);
    if (pool->busy)
        return refuse_busy(error);
    evoi_float_mode mode = evoi_float_enter();
    evo_status status = take_scores(pool, ids, scores, count, error);
    if (!status)
        settle(pool, ids, count);
    evoi_float_leave(mode);
    return status;
}

const evo_member *evo_pool_best(const evo_pool *pool)
{
    return pool && pool->best.id ? &pool->best : NULL;
}

size_t evo_pool_members(const evo_pool *pool, evo_member *members, size_t capacity)
{
    if (!pool)
        return 0;
    for (size_t i = 0; members && i < capacity && i < pool->count; i++)
        members[i] = member_view(&pool->members[i]);
    return pool->count;
}

uint64_t evo_pool_generation(const evo_pool *pool)
{
    return pool ? pool->counters.generation : 0;
}

uint64_t evo_pool_evaluations(const evo_pool *pool)
{
    return pool ? pool->counters.evaluations : 0;
}

// The binary form of a pool: its settings, counters, species, members and best member. Each field
// takes 8 bytes, and each member's genome follows its fields.

// One list of fields serves both directions: it writes to `to`, or reads `from`.
typedef struct passage {
    bool writing;
    evo_buffer *to;
    evoi_unpacker *from;
    bool out_of_range;
} passage;

static uint64_t pass_whole(passage *passage, uint64_t value, uint64_t max)
{
    if (passage->writing) {
        evoi_pack_whole(passage->to, value, sizeof value);
        return value;
    }
    value = evoi_unpack_whole(passage->from, sizeof value);
    passage->out_of_range |= value > max;
    return value > max ? 0 : value;
}

static void pass_real(passage *passage, double *value)
{
    if (passage->writing)
        evo_buffer_append(passage->to, value, sizeof *value);
    else
        evoi_unpack(passage->from, value, sizeof *value);
}

static void pass_size(passage *passage, size_t *value)
{
    *value = (size_t)pass_whole(passage, *value, SIZE_MAX);
}

static void pass_flag(passage *passage, bool *value)
{
    *value = pass_whole(passage, *value, 1);
}

// Half the range, so that no counter that was read can wrap.
static void pass_count(passage *passage, uint64_t *value)
{
    *value = pass_whole(passage, *value, INT64_MAX);
}

static void pass_mutation(passage *passage, evo_mutation *mutation)
{
    double *reals[] = {&mutation->rate,          &mutation->spread,           &mutation->adaptation,
                       &mutation->add_link,      &mutation->remove_link,      &mutation->add_neuron,
                       &mutation->remove_neuron, &mutation->change_activation};
    for (size_t i = 0; i < sizeof reals / sizeof *reals; i++)
        pass_real(passage, reals[i]);
    mutation->activations = (uint32_t)pass_whole(passage, mutation->activations, UINT32_MAX);
    pass_flag(passage, &mutation->recurrent);
    pass_flag(passage, &mutation->one_way);
}

// All of a pool that is not a list.
static void pass_head(passage *passage, evo_pool *head, bool *custom)
{
    evo_pool_options *options = &head->options;
    pass_size(passage, &options->population);
    pass_size(passage, &options->elites);
    pass_size(passage, &options->species);
    pass_size(passage, &options->patience);
    pass_real(passage, &options->crossover);
    pass_flag(passage, &options->steady);
    pass_flag(passage, &options->randomize);
    pass_flag(passage, &options->noisy);
    pass_flag(passage, custom);
    head->selector.rule = (evoi_rule)pass_whole(passage, head->selector.rule, EVOI_ASSORTATIVE);
    pass_real(passage, &head->selector.strength);
    pass_mutation(passage, &head->mutation);
    evoi_pool_counters *counters = &head->counters;
    counters->random.key = pass_whole(passage, counters->random.key, UINT64_MAX);
    counters->random.draws = pass_whole(passage, counters->random.draws, UINT64_MAX);
    pass_count(passage, &counters->generation);
    pass_count(passage, &counters->evaluations);
    pass_count(passage, &counters->last_id);
    pass_count(passage, &counters->last_species);
    pass_size(passage, &head->species_count);
    pass_size(passage, &head->count);
}

static void pass_species(passage *passage, evoi_species *species)
{
    pass_count(passage, &species->id);
    pass_real(passage, &species->record);
    pass_count(passage, &species->improved);
}

enum { MEMBER_BYTES = 7 * 8 };

static void pass_member(passage *passage, evoi_member *member)
{
    pass_count(passage, &member->id);
    pass_count(passage, &member->parents[0]);
    pass_count(passage, &member->parents[1]);
    pass_count(passage, &member->generation);
    pass_count(passage, &member->species);
    pass_real(passage, &member->score);
    member->stage = (evoi_stage)pass_whole(passage, member->stage, EVOI_TOLD);
}

void evoi_pool_encode(const evo_pool *pool, evo_buffer *bytes)
{
    passage passage = {.writing = true, .to = bytes};
    evo_pool head = *pool;
    pass_head(&passage, &head, &(bool){pool->selector.custom != NULL});
    for (size_t i = 0; i < pool->species_count; i++) {
        evoi_species species = pool->species[i];
        pass_species(&passage, &species);
    }
    for (size_t i = 0; i < pool->count; i++) {
        evoi_member member = pool->members[i];
        pass_member(&passage, &member);
        evoi_genome_encode(member.genome, bytes);
    }
    const evo_member *best = &pool->best;
    pass_member(&passage, &(evoi_member){best->id,
                                         {best->parent, best->mate},
                                         best->generation,
                                         best->species,
                                         best->score,
                                         NULL,
                                         EVOI_TOLD});
    evoi_genome_encode(best->genome, bytes);
}

static evo_status damaged(const passage *passage, const char *part, evo_error *error)
{
    if (passage->from->cut_off)
        return EVOI_FAIL(error, EVO_BAD_FILE, "a pool is cut off");
    return EVOI_FAIL(error, EVO_BAD_FILE, "a pool is damaged: %s", part);
}

static bool intact(const passage *passage)
{
    return !passage->from->cut_off && !passage->out_of_range;
}

// A rule is checked by spelling it out and parsing that, so its limits stand in one place.
static evo_status check_rule(const evo_selector *selector, evo_error *error)
{
    char rule[64];
    evoi_format(rule, sizeof rule, "%s:%.17g", evoi_rule_names[selector->rule], selector->strength);
    evo_selector parsed;
    return selector->rule == EVOI_UNIFORM ? EVO_OK : evoi_selector_parse(rule, &parsed, error);
}

static evo_status read_species(passage *passage, evo_pool *pool, size_t count, evo_error *error)
{
    if (count < 1 || count > evoi_species_limit(pool))
        return damaged(passage, "its number of species is wrong", error);
    for (uint64_t previous = 0; pool->species_count < count;) {
        evoi_species *species = &pool->species[pool->species_count++];
        *species = (evoi_species){0};
        pass_species(passage, species);
        if (!intact(passage) || species->id <= previous || species->id > pool->counters.last_species
            || !(species->record < INFINITY) || species->improved > pool->counters.generation)
            return damaged(passage, "a species does not fit the rest", error);
        previous = species->id;
    }
    return EVO_OK;
}

static bool member_fits(const evo_pool *pool, const evoi_member *member)
{
    return member->genome && !evoi_genome_check_alike(pool->members->genome, member->genome, NULL)
           && member->id <= pool->counters.last_id && member->parents[0] < member->id
           && member->parents[1] < member->id && member->generation <= pool->counters.generation
           && member->species <= pool->counters.last_species
           && (member->stage == EVOI_TOLD ? isfinite(member->score) : isnan(member->score));
}

static evo_status read_members(passage *passage, evo_pool *pool, size_t count, evo_error *error)
{
    size_t population = pool->options.population, species_count = pool->species_count;
    size_t most = population + (pool->options.steady ? EVO_POOL_MAX_POPULATION : 0);
    if (count < population || count > most
        || !evoi_unpacker_has(passage->from, count, MEMBER_BYTES))
        return damaged(passage, "its number of members is wrong", error);
    evo_status status = evoi_pool_reserve(pool, count, error);
    for (uint64_t previous = 0; !status && pool->count < count;) {
        evoi_member *member = &pool->members[pool->count++];
        *member = (evoi_member){0};
        pass_member(passage, member);
        status = evoi_genome_decode(passage->from, &member->genome, error);
        if (!status
            && (!intact(passage) || member->id <= previous || !member_fits(pool, member)
                || pool->species[evoi_species_place(pool, member->species)].id != member->species))
            return damaged(passage, "a member does not fit the rest", error);
        previous = member->id;
    }
    if (status)
        return status;
    evoi_pool_recount(pool);
    if (pool->species_count != species_count || pool->in_stage[EVOI_TOLD] > population
        || pool->in_stage[EVOI_ASKED] > EVO_POOL_MAX_POPULATION)
        return damaged(passage, "its members and counts disagree", error);
    return EVO_OK;
}

static evo_status read_best(passage *passage, evo_pool *pool, evo_error *error)
{
    evoi_member best = {0};
    pass_member(passage, &best);
    evo_status status = evoi_genome_decode(passage->from, &best.genome, error);
    pool->best = member_view(&best);
    bool fits = best.id ? member_fits(pool, &best) : !best.genome && !pool->in_stage[EVOI_TOLD];
    if (!status && (!intact(passage) || best.stage != EVOI_TOLD || !fits))
        return damaged(passage, "its best member does not fit the rest", error);
    return status;
}

static evo_status read_pool(passage *passage, const evo_selector *selector, evo_pool **pool,
                            evo_error *error)
{
    evo_pool head = {.options.size = sizeof head.options, .mutation.size = sizeof head.mutation};
    bool custom = false;
    pass_head(passage, &head, &custom);
    if (!intact(passage))
        return damaged(passage, "a setting is out of range", error);
    if (custom && !selector)
        return EVOI_FAIL(error, EVO_INVALID, "the pool had a custom selector; give it one again");
    head.options.selector = selector ? selector : &head.selector;
    head.options.mutation = &head.mutation;
    evo_error reason;
    evo_status status = check_rule(&head.selector, &reason);
    if (!status)
        status = allocate(&head.options, NULL, pool, &reason);
    if (status == EVO_NO_MEMORY)
        return EVOI_NO_MEMORY(error);
    if (status)
        return damaged(passage, reason.message, error);
    (*pool)->counters = head.counters;
    status = read_species(passage, *pool, head.species_count, error);
    if (!status)
        status = read_members(passage, *pool, head.count, error);
    if (!status)
        status = read_best(passage, *pool, error);
    return status;
}

evo_status evoi_pool_decode(evoi_unpacker *from, const evo_selector *selector, evo_pool **pool,
                            evo_error *error)
{
    *pool = NULL;
    evoi_float_mode mode = evoi_float_enter();
    evo_status status = read_pool(&(passage){.from = from}, selector, pool, error);
    evoi_float_leave(mode);
    if (status) {
        evo_pool_destroy(*pool);
        *pool = NULL;
    }
    return status;
}
