// One year: who eats, who dies and of what, and how the species' values drift.
#include "ecosystem.h"

#include <inttypes.h>
#include <math.h>

// Counting and sorting organisms by group, on every thread. Each block of rows has its own tally,
// and blocks do not depend on the threads, so neither does any result.

enum { LEAST_BLOCK = 1024 };

typedef struct sorting {
    classify_fn *classify;
    const void *context;
    size_t groups, block;
    uint16_t *group_of;
    uint32_t *tallies; // by block, then by group
    size_t *rows;
} sorting;

// A block belongs to the range that it starts in.
static size_t first_block_from(size_t row, size_t block)
{
    return (row + block - 1) / block;
}

static size_t end_of_block(const world *w, size_t index, size_t block)
{
    return w->organisms.count / block > index ? (index + 1) * block : w->organisms.count;
}

// Large enough that the tallies take less room than the rows.
static size_t block_for(size_t groups)
{
    return LEAST_BLOCK + 4 * groups;
}

// Whole cache lines, so that threads do not fight over them.
static size_t padded(size_t groups)
{
    return (groups + 15) / 16 * 16;
}

static void count_blocks(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const sorting s = *(const sorting *)context;
    for (size_t i = first_block_from(begin, s.block); i * s.block < end; i++) {
        size_t last = end_of_block(w, i, s.block);
        uint32_t *tally = s.tallies + i * padded(s.groups);
        s.classify(w, i * s.block, last, s.context, s.group_of);
        for (size_t row = i * s.block; row < last; row++)
            tally[s.group_of[row]]++;
    }
}

static void place_blocks(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const sorting s = *(const sorting *)context;
    for (size_t i = first_block_from(begin, s.block); i * s.block < end; i++) {
        uint32_t *places = s.tallies + i * padded(s.groups);
        for (size_t row = i * s.block, last = end_of_block(w, i, s.block); row < last; row++)
            s.rows[places[s.group_of[row]]++] = row;
    }
}

// Turns each tally into the place of the first row that it counts. Returns the groups' starts.
static size_t *find_starts(evo_step *step, sorting *s)
{
    size_t count = ((const world *)evo_step_state(step))->organisms.count;
    size_t blocks = first_block_from(count, s->block);
    s->group_of = evo_step_scratch(step, count, sizeof *s->group_of);
    s->tallies = evo_step_scratch(step, blocks * padded(s->groups), sizeof *s->tallies);
    size_t *starts = evo_step_scratch(step, s->groups + 1, sizeof *starts);
    evo_step_parallel(step, count, count_blocks, s);
    for (size_t group = 0, place = 0; starts && group < s->groups; starts[++group] = place) {
        for (size_t i = 0; i < blocks; i++) {
            uint32_t *tally = &s->tallies[i * padded(s->groups) + group], members = *tally;
            *tally = (uint32_t)place;
            place += members;
        }
    }
    return starts;
}

// On failure `rows` is NULL.
roster evoi_ecosystem_roster(evo_step *step, size_t groups, classify_fn *classify,
                             const void *context)
{
    size_t count = ((const world *)evo_step_state(step))->organisms.count;
    sorting s = {classify, context, groups, .block = block_for(groups)};
    size_t *starts = find_starts(step, &s);
    s.rows = evo_step_scratch(step, count, sizeof *s.rows);
    evo_step_parallel(step, count, place_blocks, &s);
    return (roster){starts ? s.rows : NULL, starts};
}

typedef struct summing {
    const double *values;
    size_t block;
    double *sums; // by block, then by species
} summing;

static void sum_blocks(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const summing s = *(const summing *)context;
    for (size_t i = first_block_from(begin, s.block); i * s.block < end; i++) {
        double *sums = s.sums + i * padded(w->species.count);
        for (size_t row = i * s.block, last = end_of_block(w, i, s.block); row < last; row++)
            sums[w->species_of[row]] += s.values[row];
    }
}

// Each species' sum of a column, or NULL on failure.
static double *sum_by_species(evo_step *step, const double *values)
{
    const world *w = evo_step_state(step);
    size_t block = block_for(w->species.count), width = padded(w->species.count);
    size_t blocks = first_block_from(w->organisms.count, block);
    double *sums = evo_step_scratch(step, (blocks + 1) * width, sizeof *sums);
    evo_step_parallel(step, w->organisms.count, sum_blocks, &(summing){values, block, sums});
    for (size_t i = 1; sums && i < blocks; i++)
        for (size_t species = 0; species < w->species.count; species++)
            sums[species] += sums[i * width + species];
    return sums;
}

// The food web. The world is well mixed: an eater may meet any organism of the rank below its own.

static const uint32_t NO_MEAL = UINT32_MAX;

// One try of one eater.
typedef struct attempt {
    uint32_t eater;  // a row
    uint32_t target; // an index into the prey, or their number if nothing was caught
    uint64_t bid;    // in the lottery for the target; no two are equal
} attempt;

typedef struct hunt {
    const size_t *eaters, *prey;
    size_t eater_count, prey_count;
    size_t most_meals;
    bool prey_may_flee;
    attempt *attempts; // `most_meals` for each eater
    uint64_t *highest; // the best bid for each target
} hunt;

static void search(const evo_step *step, const hunt *h, size_t index)
{
    const world *w = evo_step_state(step);
    size_t eater = h->eaters[index];
    const double *values = w->current[w->species_of[eater]];
    double plenty = (double)h->prey_count * (double)h->prey_count;
    double half = values[HALF_SATURATION] * w->rules.abundance;
    double luck = plenty / (plenty + half * half);
    evo_random random = evo_step_random(step, DRAW_SEARCH, w->organisms.id[eater]);
    evo_random tickets = evo_step_random(step, DRAW_TICKET, w->organisms.id[eater]);
    for (uint32_t meal = 0; meal < h->most_meals; meal++) {
        size_t number = index * h->most_meals + meal;
        bool finds = evo_random_chance(&random, meal < values[MEALS] ? luck : 0);
        uint64_t target = evo_random_below(&random, h->prey_count);
        evo_random ticket = evo_random_branch(&tickets, meal);
        h->attempts[number] = (attempt){(uint32_t)eater, (uint32_t)(finds ? target : h->prey_count),
                                        ~(evo_random_bits(&ticket) >> 32 << 32 | (uint32_t)number)};
    }
}

// What has no speed, as a plant, never gets away.
static bool escapes(const evo_step *step, const hunt *h, size_t number)
{
    const world *w = evo_step_state(step);
    const attempt *a = &h->attempts[number];
    double fleer = w->traits[SPEED][h->prey[a->target]];
    if (fleer <= 0 || w->kingdom[w->species_of[a->eater]] == PLANT)
        return false;
    double chaser = clamp(w->traits[SPEED][a->eater], 0, LARGEST_TRAIT);
    evo_random random = evo_step_random(step, DRAW_CHASE, w->organisms.id[a->eater]);
    random = evo_random_branch(&random, number % h->most_meals);
    return !evo_random_chance(&random, 2 * chaser / (chaser + fleer));
}

static void search_and_chase(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const hunt *h = context;
    for (size_t i = begin; i < end; i++)
        search(step, h, i);
    size_t last = end * h->most_meals;
    for (size_t i = begin * h->most_meals; h->prey_may_flee && i < last; i++) {
        if (i + AHEAD < last && h->attempts[i + AHEAD].target < h->prey_count)
            __builtin_prefetch(&w->traits[SPEED][h->prey[h->attempts[i + AHEAD].target]]);
        if (h->attempts[i].target < h->prey_count && escapes(step, h, i))
            h->attempts[i].target = (uint32_t)h->prey_count;
    }
}

// The prey are numbered without gaps, which spares the hash table of evo_step_contest().
static void hold_lottery(const hunt *h)
{
    const attempt *end = h->attempts + h->eater_count * h->most_meals;
    uint64_t *highest = h->highest;
    for (const attempt *a = h->attempts; a < end; a++) {
        if (end - a > 4 * AHEAD)
            __builtin_prefetch(&highest[a[4 * AHEAD].target]);
        highest[a->target] = a->bid > highest[a->target] ? a->bid : highest[a->target];
    }
}

// Leaves the prey's row as the target of each attempt that won, and NO_MEAL in the others.
static void serve_meals(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const hunt h = *(const hunt *)context;
    attempt *first = h.attempts + begin * h.most_meals, *last = h.attempts + end * h.most_meals;
    for (attempt *a = first; a < last; a++) {
        uint32_t loses = (a->target == h.prey_count) | (h.highest[a->target] != a->bid);
        // By arithmetic, since nothing could predict a branch. The eaters follow the last prey.
        a->target = (uint32_t)h.prey[a->target] | -loses;
    }
    for (const attempt *tries = first; tries < last; tries += h.most_meals) {
        uint32_t meals = 0;
        for (size_t i = 0; i < h.most_meals; i++)
            meals += tries[i].target != NO_MEAL;
        w->fed[tries->eater] = meals / w->current[w->species_of[tries->eater]][MEALS];
    }
}

static void record_meals(evo_step *step, hunt h, uint8_t *fates)
{
    const world *w = evo_step_state(step);
    size_t meals = 0;
    for (size_t i = 0; i < h.eater_count * h.most_meals; i++) {
        attempt a = h.attempts[meals] = h.attempts[i];
        meals += a.target != NO_MEAL;
    }
    for (const attempt *meal = h.attempts; meal < h.attempts + meals; meal++) {
        fates[meal->target] = EATEN;
        evo_step_encounter(step, ENCOUNTER_MEAL, meal->eater, meal->target, 1);
    }
    if (meals > 0) {
        size_t eater = h.attempts[0].eater, target = h.attempts[0].target;
        evo_step_milestone(step, FIRST_MEAL, eater, target, "%s %" PRIu64 " ate %s %" PRIu64,
                           w->name[w->species_of[eater]], w->organisms.id[eater],
                           w->name[w->species_of[target]], w->organisms.id[target]);
    }
}

static bool lives_in(const world *w, size_t species, size_t rank)
{
    return w->current[species][FOOD_CHAIN_RANK] == (double)rank && w->population[species] > 0;
}

static void feed_rank(evo_step *step, roster ranks, size_t rank, uint8_t *fates)
{
    const world *w = evo_step_state(step);
    hunt h = {
        .eaters = ranks.rows + ranks.starts[rank],
        .prey = ranks.rows + ranks.starts[rank - 1],
        .eater_count = group_size(ranks, rank),
        .prey_count = group_size(ranks, rank - 1),
    };
    for (size_t species = 0; species < w->species.count; species++) {
        if (lives_in(w, species, rank) && w->current[species][MEALS] > (double)h.most_meals)
            h.most_meals = (size_t)w->current[species][MEALS];
        h.prey_may_flee |= lives_in(w, species, rank - 1) && w->kingdom[species] == ANIMAL;
    }
    h.attempts = evo_step_scratch(step, h.eater_count, h.most_meals * sizeof *h.attempts);
    h.highest = evo_step_scratch(step, h.prey_count + 1, sizeof *h.highest);
    if (!h.attempts || !h.highest)
        return;
    evo_step_parallel(step, h.eater_count, search_and_chase, &h);
    hold_lottery(&h);
    evo_step_parallel(step, h.eater_count, serve_meals, &h);
    record_meals(step, h, fates);
}

static void by_rank(const world *w, size_t begin, size_t end, const void *context,
                    uint16_t *group_of)
{
    (void)context;
    for (size_t row = begin; row < end; row++)
        group_of[row] = (uint16_t)w->current[w->species_of[row]][FOOD_CHAIN_RANK];
}

// Sets `fed`, and marks the eaten. They die later, so they too get to eat.
static void feed(evo_step *step, uint8_t *fates)
{
    const world *w = evo_step_state(step);
    double top = 0;
    for (size_t species = 0; species < w->species.count; species++)
        top = clamp(w->current[species][FOOD_CHAIN_RANK], top, MAX_RANK);
    roster ranks = evoi_ecosystem_roster(step, (size_t)top + 1, by_rank, NULL);
    for (size_t rank = 1; ranks.rows && rank <= (size_t)top; rank++)
        if (group_size(ranks, rank) > 0)
            feed_rank(step, ranks, rank, fates);
}

// Beyond this the power would overflow, and a ratio of 0 times infinity is not 0.
#define LARGEST_EXPONENT 700

typedef struct reaping {
    uint8_t *fates;
    const double *mean_fitness; // of each species, under `hazard`
    const double *risks;        // of each organism, under `rank`
} reaping;

static const double *mean_fitness(evo_step *step)
{
    const world *w = evo_step_state(step);
    double *means = sum_by_species(step, w->traits[FITNESS]);
    for (size_t species = 0; means && species < w->species.count; species++)
        means[species] = means[species] > 0 ? means[species] / w->population[species] : 0;
    return means;
}

// The risk that comes with age, which is 1 at the end of the life span.
typedef struct ageing {
    uint32_t age, life_span;
    double risk;
} ageing;

// `latest` spares most of the powers, since neighbouring rows were born together.
static double hazard(const world *w, size_t row, const double *mean_fitness, ageing *latest)
{
    if (latest->age != w->age[row] || latest->life_span != w->life_span[row]) {
        double exponent = LOG_OF_AGEING * ((double)w->age[row] / w->life_span[row] - 1);
        *latest =
            (ageing){w->age[row], w->life_span[row], evo_exp(fmin(exponent, LARGEST_EXPONENT))};
    }
    size_t species = w->species_of[row];
    double ratio = w->current[species][AGE_ON_DEATH_RATIO];
    double of_weakness = w->rules.frailty * mean_fitness[species] / w->traits[FITNESS][row];
    return (ratio * latest->risk + of_weakness) / (ratio + 1);
}

static void rank_risks(evo_step *step, const size_t *rows, size_t count, double *risks)
{
    const world *w = evo_step_state(step);
    double *factors = evo_step_scratch(step, count, sizeof *factors);
    for (size_t i = 0; factors && i < count; i++)
        factors[i] = w->traits[DEATH_FACTOR][rows[i]];
    const size_t *order = evo_step_rank(step, factors, count);
    double doomed = w->rules.cull_share * (double)count;
    double blur = w->rules.cull_share * sqrt((double)count);
    for (size_t place = 0; order && place < count; place++)
        risks[rows[order[place]]] = 1 / (1 + evo_exp(((double)place - doomed) / blur));
}

static void by_species(const world *w, size_t begin, size_t end, const void *context,
                       uint16_t *group_of)
{
    (void)context;
    for (size_t row = begin; row < end; row++)
        group_of[row] = w->species_of[row];
}

static const double *risks_by_rank(evo_step *step)
{
    const world *w = evo_step_state(step);
    double *risks = evo_step_scratch(step, w->organisms.count, sizeof *risks);
    roster members = evoi_ecosystem_roster(step, w->species.count, by_species, NULL);
    for (size_t species = 0; members.rows && species < w->species.count; species++)
        rank_risks(step, members.rows + members.starts[species], group_size(members, species),
                   risks);
    return risks;
}

// Everyone draws, and the causes are weighed afterwards, which spares branches on chance.
static void draw_fates(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const reaping *r = context;
    ageing latest = {0};
    for (size_t row = begin; row < end; row++) {
        evo_random random = evo_step_random(step, DRAW_DEATH, w->organisms.id[row]);
        double want = 1 - w->fed[row], risk = 1;
        if (w->traits[FITNESS][row] > 0)
            risk = r->risks ? r->risks[row] : hazard(w, row, r->mean_fitness, &latest);
        bool succumbs = evo_random_chance(&random, risk);
        bool starves = evo_random_chance(&random, w->rules.starvation * want * want);
        static const uint8_t first_cause[2][2][2] = {
            {{LIVES, DIES_NATURALLY}, {STARVED, STARVED}},
            {{EATEN, EATEN}, {EATEN, EATEN}},
        };
        r->fates[row] = first_cause[r->fates[row] == EATEN][starves][succumbs];
    }
}

static void by_species_and_fate(const world *w, size_t begin, size_t end, const void *context,
                                uint16_t *group_of)
{
    const uint8_t *fates = context;
    for (size_t row = begin; row < end; row++)
        group_of[row] = (uint16_t)(w->species_of[row] * FATES + fates[row]);
}

static void bury(evo_step *step, const uint8_t *fates)
{
    const world *w = evo_step_state(step);
    size_t groups = w->species.count * FATES;
    sorting s = {by_species_and_fate, fates, groups, .block = block_for(groups)};
    roster tally = {.starts = find_starts(step, &s)};
    for (size_t species = 0; tally.starts && species < w->species.count; species++) {
        uint32_t survivors = (uint32_t)group_size(tally, species * FATES + LIVES);
        if (survivors == 0 && w->population[species] > 0)
            evo_step_milestone(step, FIRST_SPECIES_LOST, EVO_NO_ROW, EVO_NO_ROW, "The last %s died",
                               w->name[species]);
        w->population[species] = survivors;
        for (size_t fate = EATEN; fate <= DIES_NATURALLY; fate++)
            w->deaths[fate][species] = (uint32_t)group_size(tally, species * FATES + fate);
    }
    evo_step_remove(step, ORGANISMS, fates);
}

// `fates` comes with the eaten marked.
static void die(evo_step *step, uint8_t *fates)
{
    const world *w = evo_step_state(step);
    reaping r = {.fates = fates};
    if (w->rules.death_rule == BY_RANK)
        r.risks = risks_by_rank(step);
    else
        r.mean_fitness = mean_fitness(step);
    evo_step_parallel(step, w->organisms.count, draw_fates, &r);
    bury(step, fates);
}

// The engine does not say whom a user has killed, so those are the ones who are missing.
void evoi_ecosystem_open_accounts(world *w)
{
    for (size_t species = 0; species < w->species.count; species++) {
        w->births[species] = w->arrivals[species];
        w->deaths[EATEN][species] = w->deaths[STARVED][species] = 0;
        w->deaths[DIES_NATURALLY][species] = 0;
        w->deaths[REMOVED][species] =
            w->counted[species] + w->arrivals[species] - w->population[species];
    }
}

void evoi_ecosystem_close_accounts(world *w)
{
    for (size_t species = 0; species < w->species.count; species++) {
        w->counted[species] = w->population[species];
        w->arrivals[species] = 0;
    }
}

static void drift_value(evo_step *step, size_t species, size_t key)
{
    const world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_DRIFT, species * KEYS + key);
    double size = w->drift[species][key], *value = &w->current[species][key];
    double near = w->base[species][key] / (1 + w->rules.drift_limit);
    double far = w->base[species][key] * (1 + w->rules.drift_limit);
    key_range range = evoi_ecosystem_range(key);
    *value *= 1 + evo_random_uniform(&random, -size, size);
    *value = clamp(clamp(*value, fmin(near, far), fmax(near, far)), range.min, range.max);
}

static void drift(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (size_t species = 0; w->rules.drift_limit > 0 && species < w->species.count; species++)
        for (size_t key = 0; w->population[species] > 0 && key < DRIFTING_KEYS; key++)
            if (w->drift[species][key] > 0)
                drift_value(step, species, key);
}

void evoi_ecosystem_step(evo_step *step)
{
    world *w = evo_step_state(step);
    uint8_t *fates = evo_step_scratch(step, w->organisms.count, sizeof *fates);
    if (!fates)
        return;

    evoi_ecosystem_open_accounts(w);
    evoi_ecosystem_age(step);
    if (w->rules.food_web)
        feed(step, fates);
    if (!w->deaths_suspended)
        die(step, fates);
    drift(step);
    evoi_ecosystem_breed(step);
    evoi_ecosystem_close_accounts(w);
}
