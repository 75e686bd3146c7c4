// Litters: where the young are born, and what they inherit.
#include "critters.h"

#include <inttypes.h>

enum { TRIES_FOR_A_CELL = 10, LEAST_BRIGHTNESS = 255 };

typedef struct brood {
    const evo_claim *births; // each holds a cell and the parent's row
    size_t first_row;
} brood;

static int64_t within(evo_random *random, int64_t reach)
{
    return (int64_t)evo_random_below(random, (uint64_t)(2 * reach + 1)) - reach;
}

// Adds a claim for each child of the litter that finds an empty cell.
static size_t claim_cells(const evo_step *step, uint32_t parent, evo_claim *claims)
{
    const world *w = evo_step_state(step);
    const rules *r = &w->rules;
    evo_random random = evo_step_random(step, DRAW_LITTER, w->critters.id[parent]);
    size_t count = 0;
    for (uint64_t left = 1 + evo_random_below(&random, (uint64_t)r->max_litter); left > 0; left--) {
        for (int tries = 0; tries < TRIES_FOR_A_CELL; tries++) {
            int64_t x = clamp(w->x[parent] + within(&random, r->birth_radius), 0, r->width - 1);
            int64_t y = clamp(w->y[parent] + within(&random, r->birth_radius), 0, r->height - 1);
            if (w->contents[cell_at(w, x, y)] == EMPTY) {
                claims[count++] = (evo_claim){.prize = cell_at(w, x, y), .row = parent};
                break;
            }
        }
    }
    return count;
}

static void inherit_brain(const world *w, size_t parent, size_t child, evo_random *random)
{
    double rate = w->rules.mutation_rate, limit = w->rules.weight_limit;
    float weights[WEIGHTS];
    evo_networks_read(w->brains, parent, weights);
    for (uint64_t i = evo_random_gap(random, rate); i < WEIGHTS;
         i += 1 + evo_random_gap(random, rate))
        weights[i] = (float)evo_random_uniform(random, -limit, limit);
    evo_networks_write(w->brains, child, weights);
    w->habit[child] = evoi_critters_habit(weights);
}

static void inherit_colour(const world *w, size_t parent, size_t child, evo_random *random)
{
    uint8_t *const channels[] = {w->red, w->green, w->blue};
    int sum = 0;
    for (int i = 0; i < 3; i++) {
        bool mutates = evo_random_chance(random, w->rules.mutation_rate);
        int64_t change = mutates ? within(random, w->rules.colour_step) : 0;
        sum += channels[i][child] = (uint8_t)clamp(channels[i][parent] + change, 0, 255);
    }
    for (int i = 0; i < 3 && sum < LEAST_BRIGHTNESS; i++)
        channels[i][child] = (uint8_t)(channels[i][child] + (LEAST_BRIGHTNESS - sum) / 3);
}

static void raise_young(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const brood *brood = context;
    for (size_t i = begin; i < end; i++) {
        size_t parent = brood->births[i].row, child = brood->first_row + i;
        size_t cell = (size_t)brood->births[i].prize;
        w->contents[cell] = CRITTER;
        w->x[child] = (int32_t)(cell % w->cells.width);
        w->y[child] = (int32_t)(cell / w->cells.width);
        w->energy[child] = (int32_t)w->rules.start_energy;
        w->heading[child] = w->heading[parent];
        evo_random random = evo_step_random(step, DRAW_MUTATION, w->critters.id[child]);
        inherit_brain(w, parent, child, &random);
        inherit_colour(w, parent, child, &random);
    }
}

// The dead are gone by now, so whoever has just paid for a litter has one.
void evoi_critters_breed(evo_step *step)
{
    const world *w = evo_step_state(step);
    row_list parents = evoi_critters_list(step, w->last_action, w->critters.count, BREED);
    evo_claim *claims =
        evo_step_scratch(step, parents.count * (size_t)w->rules.max_litter, sizeof *claims);
    if (!claims)
        return;
    size_t count = 0;
    for (size_t i = 0; i < parents.count; i++)
        count += claim_cells(step, (uint32_t)parents.rows[i], claims + count);
    count = evo_step_contest(step, DRAW_TICKET, claims, count);

    brood brood = {claims, w->critters.count};
    for (size_t i = 0; i < count; i++)
        evo_step_add_child(step, claims[i].row, EVO_NO_ROW);
    evo_step_parallel(step, count, raise_young, &brood);
    if (count > 0)
        evo_step_milestone(step, FIRST_BIRTH, brood.first_row, claims[0].row,
                           "Critter %" PRIu64 " had a child", w->critters.id[claims[0].row]);
}
