// The binary form of a pool: its settings, counters, species, members and best member. Each field
// takes 8 bytes, and each member's genome follows its fields.
#include "base/cpu.h"
#include "base/error.h"
#include "base/text.h"
#include "genetics/pool.h"

#include <math.h>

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
    pool->best = evoi_member_view(&best);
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
        status = evoi_pool_allocate(&head.options, NULL, pool, &reason);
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
