// The food web. The world is well mixed: an eater may meet any organism of the rank below its own.
#include "ecosystem.h"

#include <inttypes.h>

static const uint64_t NO_CATCH = UINT64_MAX;

typedef struct hunt {
    const size_t *eaters, *prey;
    size_t eater_count, prey_count;
    size_t most_meals;
    evo_claim *claims; // `most_meals` for each eater
} hunt;

// Draws whom each try finds, as an index into the prey.
static void search(evo_step *step, const hunt *h, size_t begin, size_t end)
{
    const world *w = evo_step_state(step);
    double plenty = (double)h->prey_count * (double)h->prey_count;
    for (size_t i = begin; i < end; i++) {
        size_t eater = h->eaters[i];
        const double *values = w->current[w->species_of[eater]];
        double half = values[HALF_SATURATION] * w->rules.abundance;
        double luck = plenty / (plenty + half * half);
        evo_random random = evo_step_random(step, DRAW_SEARCH, w->organisms.id[eater]);
        w->fed[eater] = 0;
        for (uint32_t meal = 0; meal < h->most_meals; meal++) {
            bool finds = evo_random_chance(&random, meal < values[MEALS] ? luck : 0);
            uint64_t target = evo_random_below(&random, h->prey_count);
            h->claims[i * h->most_meals + meal] =
                (evo_claim){finds ? target : NO_CATCH, (uint32_t)eater, meal};
        }
    }
}

// What has no speed, as a plant, never gets away.
static bool escapes(const evo_step *step, const world *w, const evo_claim *claim)
{
    double fleer = w->traits[SPEED][claim->prize];
    if (fleer <= 0 || w->kingdom[w->species_of[claim->row]] == PLANT)
        return false;
    double chaser = clamp(w->traits[SPEED][claim->row], 0, LARGEST_TRAIT);
    evo_random random = evo_step_random(step, DRAW_CHASE, w->organisms.id[claim->row]);
    random = evo_random_branch(&random, claim->attempt);
    return !evo_random_chance(&random, 2 * chaser / (chaser + fleer));
}

// In three loops, so that the scattered reads of each are under way together.
static void search_and_chase(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const hunt *h = context;
    search(step, h, begin, end);
    evo_claim *first = h->claims + begin * h->most_meals, *last = h->claims + end * h->most_meals;
    for (evo_claim *claim = first; claim < last; claim++)
        claim->prize = claim->prize == NO_CATCH ? NO_CATCH : h->prey[claim->prize];
    for (evo_claim *claim = first; claim < last; claim++) {
        if (last - claim > AHEAD && claim[AHEAD].prize != NO_CATCH)
            __builtin_prefetch(&w->traits[SPEED][claim[AHEAD].prize]);
        if (claim->prize != NO_CATCH && escapes(step, w, claim))
            claim->prize = NO_CATCH;
    }
}

static size_t settle_catches(evo_step *step, const hunt *h)
{
    size_t catches = 0;
    for (size_t i = 0; i < h->eater_count * h->most_meals; i++) {
        h->claims[catches] = h->claims[i];
        catches += h->claims[i].prize != NO_CATCH;
    }
    return evo_step_contest(step, DRAW_TICKET, h->claims, catches);
}

static void serve_meals(evo_step *step, const hunt *h, size_t meals, uint8_t *fates)
{
    const world *w = evo_step_state(step);
    for (const evo_claim *meal = h->claims; meal < h->claims + meals; meal++) {
        w->fed[meal->row]++;
        fates[meal->prize] = EATEN;
        evo_step_encounter(step, ENCOUNTER_MEAL, meal->row, (size_t)meal->prize, 1);
    }
    for (size_t i = 0; i < h->eater_count; i++)
        w->fed[h->eaters[i]] /= w->current[w->species_of[h->eaters[i]]][MEALS];
    if (meals > 0) {
        size_t eater = h->claims[0].row, target = (size_t)h->claims[0].prize;
        evo_step_milestone(step, FIRST_MEAL, eater, target, "%s %" PRIu64 " ate %s %" PRIu64,
                           w->name[w->species_of[eater]], w->organisms.id[eater],
                           w->name[w->species_of[target]], w->organisms.id[target]);
    }
}

static size_t most_meals_in(const world *w, size_t rank)
{
    double most = 0;
    for (size_t species = 0; species < w->species.count; species++)
        if (w->current[species][FOOD_CHAIN_RANK] == (double)rank && w->population[species] > 0)
            most = clamp(w->current[species][MEALS], most, LARGEST_VALUE);
    return (size_t)most;
}

static void feed_rank(evo_step *step, roster ranks, size_t rank, uint8_t *fates)
{
    hunt h = {
        .eaters = ranks.rows + ranks.starts[rank],
        .prey = ranks.rows + ranks.starts[rank - 1],
        .eater_count = group_size(ranks, rank),
        .prey_count = group_size(ranks, rank - 1),
        .most_meals = most_meals_in(evo_step_state(step), rank),
    };
    h.claims = evo_step_scratch(step, h.eater_count, h.most_meals * sizeof *h.claims);
    if (!h.claims)
        return;
    evo_step_parallel(step, h.eater_count, search_and_chase, &h);
    serve_meals(step, &h, settle_catches(step, &h), fates);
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
