// What a critter sees, and what its brain makes of it.
#include "critters.h"

#include <string.h>

// The numbers that evolution-sim gives its brains, so that those brains work here unchanged.
static const float heading_codes[] = {[UP] = 0, [LEFT] = 1, [DOWN] = 2, [RIGHT] = 3};
static const float action_codes[ACTIONS] = {0, 2, 3, 4, 5, 10, 11, 15, 20};
static const float looks[CRITTER + 1][3] = {
    [EMPTY] = {UNSEEN, UNSEEN, UNSEEN},
    [FOOD] = {40, 255, 40},
    [CORPSE] = {40, 255, 40},
    [WALL] = {200, 200, 200},
};

// Each loop below is short and has no branch on what a critter sees, so that the processor can wait
// for the cells of many critters at once.
enum { AT_A_TIME = 64 };

typedef struct sight {
    uint8_t content, distance; // both 0 if it sees nothing
} sight;

static int64_t stride_of(const world *w, heading heading)
{
    return step_y[heading] * w->rules.width + step_x[heading];
}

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

static void look_ahead(const world *w, size_t first, size_t count, sight *restrict sights)
{
    const int64_t strides[] = {stride_of(w, UP), stride_of(w, RIGHT), stride_of(w, DOWN),
                               stride_of(w, LEFT)};
    for (size_t i = 0; i < count; i++) {
        const uint8_t *own = w->contents + cell_of(w, first + i);
        int64_t stride = strides[w->heading[first + i]], distance = 0;
        for (int64_t ahead = cells_in_view(w, first + i); ahead > 0; ahead--)
            distance = own[ahead * stride] ? ahead : distance;
        sights[i] = (sight){(uint8_t)(own[distance * stride] * (distance > 0)), (uint8_t)distance};
    }
}

static void write_inputs(const world *w, size_t row, sight sight, float *restrict inputs)
{
    inputs[0] = (float)w->age[row];
    inputs[1] = (float)w->energy[row];
    inputs[2] = sight.distance ? (float)sight.distance : UNSEEN;
    memcpy(inputs + 3, looks[sight.content], sizeof *looks);
    inputs[6] = heading_codes[w->heading[row]];
    inputs[7] = action_codes[w->last_action[row]];
}

static const uint32_t *seen_by(const world *w, size_t row, sight sight)
{
    return w->occupant + cell_of(w, row) + sight.distance * stride_of(w, w->heading[row]);
}

static void add_colour(const world *w, uint32_t seen, float *restrict inputs)
{
    inputs[3] = w->red[seen];
    inputs[4] = w->green[seen];
    inputs[5] = w->blue[seen];
}

void evoi_critters_sense(const world *w, size_t row, float *inputs)
{
    sight sight;
    look_ahead(w, row, 1, &sight);
    write_inputs(w, row, sight, inputs);
    if (sight.content == CRITTER)
        add_colour(w, *seen_by(w, row, sight), inputs);
}

typedef struct minds {
    bool *by_habit;
    float *inputs;
    uint8_t *choices;
} minds;

// Lists the critters that need their brains. The others do as they always do.
static size_t follow_habits(const world *w, size_t first, size_t count, const sight *sights,
                            const minds *minds, uint8_t *restrict thinkers)
{
    const int32_t *age = w->age + first, *energy = w->energy + first;
    const uint8_t *habits = w->habit + first;
    bool *restrict by_habit = minds->by_habit + first;
    for (size_t i = 0; i < count; i++)
        by_habit[i] = (sights[i].distance == 0) & (habits[i] >= ALWAYS)
                      & ((age[i] | energy[i]) < HABIT_RANGE);
    uint8_t *restrict choices = minds->choices + first;
    for (size_t i = 0; i < count; i++)
        choices[i] = (uint8_t)(habits[i] - ALWAYS);
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        thinkers[listed] = (uint8_t)i;
        listed += !by_habit[i];
    }
    return listed;
}

static void inform(const world *w, size_t first, const sight *sights, const uint8_t *thinkers,
                   size_t count, float *inputs)
{
    uint8_t watchers[AT_A_TIME];
    size_t watching = 0;
    for (size_t k = 0; k < count; k++) {
        watchers[watching] = thinkers[k];
        watching += sights[thinkers[k]].content == CRITTER;
    }
    const uint32_t *seen[AT_A_TIME];
    for (size_t k = 0; k < watching; k++)
        __builtin_prefetch(seen[k] = seen_by(w, first + watchers[k], sights[watchers[k]]));
    for (size_t k = 0; k < count; k++)
        write_inputs(w, first + thinkers[k], sights[thinkers[k]],
                     inputs + thinkers[k] * (size_t)INPUTS);
    for (size_t k = 0; k < watching; k++)
        add_colour(w, *seen[k], inputs + watchers[k] * (size_t)INPUTS);
}

static void look(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const minds *minds = context;
    evoi_critters_learn_habits(w, begin, end);
    for (size_t first = begin; first < end; first += AT_A_TIME) {
        size_t count = end - first < AT_A_TIME ? end - first : AT_A_TIME;
        sight sights[AT_A_TIME];
        uint8_t thinkers[AT_A_TIME] = {0};
        look_ahead(w, first, count, sights);
        count = follow_habits(w, first, count, sights, minds, thinkers);
        inform(w, first, sights, thinkers, count, minds->inputs + first * INPUTS);
    }
}

// Fills in every brain's choice.
void evoi_critters_think(evo_step *step, uint8_t *choices)
{
    const world *w = evo_step_state(step);
    minds minds = {.choices = choices};
    minds.by_habit = evo_step_scratch(step, w->critters.count, sizeof *minds.by_habit);
    minds.inputs = evo_step_scratch(step, w->critters.count, INPUTS * sizeof *minds.inputs);
    evo_step_parallel(step, w->critters.count, look, &minds);
    evo_step_think(step, w->brains, minds.by_habit, minds.inputs, NULL, choices);
}

evo_brain *evoi_critters_brain(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    float inputs[INPUTS];
    evoi_critters_sense(w, row, inputs);
    return evo_step_brain(step, w->brains, row, inputs);
}
