// The food web. The world is well mixed: an eater may meet any organism of the rank below its own.
#include "ecosystem.h"

#include <inttypes.h>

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
    w->fed[eater] = 0;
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

// Keeps the winning attempts, and returns their number. The prey are numbered without gaps, which
// spares the hash table and the branches of evo_step_contest().
static size_t hold_lottery(evo_step *step, hunt h)
{
    uint64_t *highest = evo_step_scratch(step, h.prey_count + 1, sizeof *highest);
    if (!highest)
        return 0;
    size_t count = h.eater_count * h.most_meals, winners = 0;
    for (const attempt *a = h.attempts; a < h.attempts + count; a++)
        highest[a->target] = a->bid > highest[a->target] ? a->bid : highest[a->target];
    for (size_t i = 0; i < count; i++) {
        attempt a = h.attempts[winners] = h.attempts[i];
        winners += (a.target < h.prey_count) & (highest[a.target] == a.bid);
    }
    return winners;
}

static void serve_meals(evo_step *step, const hunt *h, size_t meals, uint8_t *fates)
{
    const world *w = evo_step_state(step);
    for (size_t i = 0; i < meals; i++) {
        if (i + AHEAD < meals)
            __builtin_prefetch(&h->prey[h->attempts[i + AHEAD].target]);
        size_t eater = h->attempts[i].eater, prey = h->prey[h->attempts[i].target];
        w->fed[eater]++;
        fates[prey] = EATEN;
        evo_step_encounter(step, ENCOUNTER_MEAL, eater, prey, 1);
        if (i == 0)
            evo_step_milestone(step, FIRST_MEAL, eater, prey, "%s %" PRIu64 " ate %s %" PRIu64,
                               w->name[w->species_of[eater]], w->organisms.id[eater],
                               w->name[w->species_of[prey]], w->organisms.id[prey]);
    }
    for (size_t i = 0; i < h->eater_count; i++)
        w->fed[h->eaters[i]] /= w->current[w->species_of[h->eaters[i]]][MEALS];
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
    if (!h.attempts)
        return;
    evo_step_parallel(step, h.eater_count, search_and_chase, &h);
    serve_meals(step, &h, hold_lottery(step, h), fates);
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
