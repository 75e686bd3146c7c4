// The food web. The world is well mixed: an eater may meet any organism of the rank below its own.
#include "ecosystem.h"

#include <inttypes.h>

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
void evoi_ecosystem_feed(evo_step *step, uint8_t *fates)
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
