// What a critter sees, and what its brain makes of it.
#include "critters.h"

#define UNSEEN (-1000000.0f)

// The numbers that evolution-sim gives its brains, so that those brains work here unchanged.
static const float heading_codes[] = {[UP] = 0, [LEFT] = 1, [DOWN] = 2, [RIGHT] = 3};
static const float action_codes[ACTIONS] = {0, 2, 3, 4, 5, 10, 11, 15, 20};
static const float looks[CRITTER + 1][3] = {
    [EMPTY] = {UNSEEN, UNSEEN, UNSEEN},
    [FOOD] = {40, 255, 40},
    [CORPSE] = {40, 255, 40},
    [WALL] = {200, 200, 200},
};

// Sight stops at the edge, though movement wraps.
static int64_t cells_in_view(const world *w, size_t row)
{
    const int64_t to_edge[] = {
        [UP] = w->y[row],
        [RIGHT] = w->rules.width - 1 - w->x[row],
        [DOWN] = w->rules.height - 1 - w->y[row],
        [LEFT] = w->x[row],
    };
    return clamp(to_edge[w->heading[row]], 0, w->rules.view_distance);
}

// Writes the inputs of rows `begin` to `end`, one row's after another's.
void evoi_critters_sense(const world *w, size_t begin, size_t end, float *inputs)
{
    for (size_t row = begin; row < end; row++, inputs += INPUTS) {
        const uint8_t *own = w->contents + cell_of(w, row);
        int64_t stride = step_y[w->heading[row]] * w->rules.width + step_x[w->heading[row]];

        // From far to near, with no early exit, because no processor could predict one.
        int64_t distance = 0;
        size_t seen = EMPTY;
        for (int64_t ahead = cells_in_view(w, row); ahead > 0; ahead--) {
            size_t content = own[ahead * stride];
            distance = content ? ahead : distance;
            seen = content ? content : seen;
        }
        inputs[0] = (float)w->age[row];
        inputs[1] = (float)w->energy[row];
        inputs[2] = (float)(seen ? distance : (int64_t)UNSEEN);
        inputs[3] = looks[seen][0];
        inputs[4] = looks[seen][1];
        inputs[5] = looks[seen][2];
        inputs[6] = heading_codes[w->heading[row]];
        inputs[7] = action_codes[w->last_action[row]];
        if (seen == CRITTER) {
            uint32_t other = w->occupant[own + distance * stride - w->contents];
            inputs[3] = w->red[other];
            inputs[4] = w->green[other];
            inputs[5] = w->blue[other];
        }
    }
}

static void look(evo_step *step, size_t begin, size_t end, void *inputs)
{
    evoi_critters_sense(evo_step_state(step), begin, end, (float *)inputs + begin * INPUTS);
}

// Fills in every brain's choice, and returns the inputs that led to them. NULL on failure.
float *evoi_critters_think(evo_step *step, uint8_t *choices)
{
    const world *w = evo_step_state(step);
    float *inputs = evo_step_scratch(step, w->critters.count, INPUTS * sizeof *inputs);
    evo_step_parallel(step, w->critters.count, look, inputs);
    evo_step_think(step, w->brains, inputs, NULL, choices);
    return evo_step_failed(step) ? NULL : inputs;
}

evo_brain *evoi_critters_brain(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    float inputs[INPUTS];
    evoi_critters_sense(w, row, row + 1, inputs);
    return evo_step_brain(step, w->brains, row, inputs);
}
