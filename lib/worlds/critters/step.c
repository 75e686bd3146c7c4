// One step. Actions are as good as random from one row to the next, so the loops over all critters
// avoid branching on them, and the compiler can then do many rows at once.
#include "critters.h"

#include <math.h>
#include <string.h>

typedef struct turn {
    evo_step *step;
    world *w;
    size_t count;     // of the critters that began the step
    uint8_t *actions; // for each of them, what it has still to do
    uint8_t *fates;
} turn;

// The rows, of the first `count`, whose byte is `value`. None after a failure.
row_list evoi_critters_list(evo_step *step, const uint8_t *bytes, size_t count, uint8_t value)
{
    uint32_t total = 0;
    for (size_t row = 0; row < count; row++)
        total += bytes[row] == value;
    row_list list = {evo_step_scratch(step, total, sizeof *list.rows), 0};
    for (size_t row = 0; list.rows && list.count < total; row++) {
        row = (size_t)((const uint8_t *)memchr(bytes + row, value, count - row) - bytes);
        list.rows[list.count++] = row;
    }
    return list;
}

static void heed_the_urge_to_breed(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const int32_t *age = w->age, *energy = w->energy;
    int32_t breed_age = (int32_t)w->rules.breed_age, breed_energy = (int32_t)w->rules.breed_energy;
    uint8_t *actions = ((const turn *)context)->actions;
    for (size_t row = begin; row < end; row++) {
        uint8_t if_grown = energy[row] >= breed_energy ? BREED : actions[row];
        uint8_t if_young = actions[row] == BREED ? STAY : actions[row];
        actions[row] = age[row] >= breed_age ? if_grown : if_young;
    }
}

// Energy alone would not do: breeding spends it, so whoever is ready to breed is among the richest.
static double merit_of(const evo_step *step, size_t row, const void *context)
{
    (void)context;
    const world *w = evo_step_state(step);
    return w->energy[row] + (double)w->rules.start_energy * w->critters.children[row];
}

// One that cannot pay for its litter is no candidate. It goes on to die trying.
static void select_parents(const turn *t)
{
    const world *w = t->w;
    row_list willing = evoi_critters_list(t->step, t->actions, t->count, BREED);
    double *scores = evo_step_scratch(t->step, willing.count, sizeof *scores);
    size_t count = 0, picked;
    for (size_t i = 0; scores && i < willing.count; i++) {
        size_t row = willing.rows[i];
        if (w->energy[row] > w->rules.breed_cost) {
            willing.rows[count] = row;
            scores[count++] = w->energy[row];
            t->actions[row] = STAY;
        }
    }
    evo_candidates candidates = {sizeof candidates,
                                 CRITTERS,
                                 willing.rows,
                                 scores,
                                 count,
                                 .wanted = count,
                                 .at_most = true,
                                 .rule = "uniform",
                                 .random = evo_step_random(t->step, DRAW_SELECTION, 0),
                                 .merit = merit_of};
    const size_t *parents = evo_step_select(t->step, &candidates, &picked);
    for (size_t i = 0; i < picked; i++)
        t->actions[parents[i]] = BREED;
}

static void pay(const world *w, size_t begin, size_t end, uint8_t *restrict fates)
{
    const rules *r = &w->rules;
    const uint8_t *actions = w->last_action;
    int32_t *restrict energy = w->energy, *restrict age = w->age, max_age = (int32_t)r->max_age;
    uint16_t stay = (uint16_t)r->stay_cost, move = (uint16_t)r->move_cost;
    uint16_t turn = (uint16_t)r->turn_cost, breed = (uint16_t)r->breed_cost;
    uint16_t kill = (uint16_t)r->kill_cost;
    for (size_t row = begin; row < end; row++) {
        uint16_t cost = actions[row] >= STEP_FORWARD ? move : stay;
        cost = actions[row] >= TURN_LEFT ? turn : cost;
        cost = actions[row] == BREED ? breed : cost;
        cost = actions[row] == KILL ? kill : cost;
        int32_t left = energy[row] - cost;
        energy[row] = left > 0 ? left : 0;
        bool dies = (left <= 0) | (++age[row] >= max_age);
        fates[row] = dies ? DIES_NATURALLY : LIVES;
    }
}

static void pay_and_turn(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const turn *t = context;
    uint8_t *headings = w->heading, *actions = t->actions, *fates = t->fates;
    memcpy(w->last_action + begin, actions + begin, end - begin);
    pay(w, begin, end, fates);
    for (size_t row = begin; row < end; row++) {
        uint8_t chosen = actions[row], action = fates[row] == LIVES ? chosen : STAY;
        headings[row] = (headings[row] + (action == TURN_RIGHT) - (action == TURN_LEFT)) & 3;
        actions[row] = action;
    }
}

static void bury_the_dead(const turn *t)
{
    world *w = t->w;
    row_list spent = evoi_critters_list(t->step, t->fates, t->count, DIES_NATURALLY);
    row_list killed = evoi_critters_list(t->step, t->fates, t->count, IS_KILLED);
    bool leaves_food = w->rules.corpse_energy > 0;
    for (size_t i = 0; i < spent.count; i++)
        w->contents[cell_of(w, spent.rows[i])] = leaves_food ? CORPSE : EMPTY;
    w->food += leaves_food ? (int64_t)spent.count : 0;
    for (size_t i = 0; i < killed.count; i++) {
        size_t row = killed.rows[i];
        w->contents[cell_of(w, row)] = EMPTY;
        // One more, for the count at the end of this step.
        evoi_critters_add_mark(t->step, w->x[row], w->y[row], w->rules.mark_steps + 1);
    }
    evo_step_remove(t->step, CRITTERS, t->fates);
}

static void grow_food(evo_step *step)
{
    double mean = ((const world *)evo_step_state(step))->rules.food_per_step;
    evo_random random = evo_step_random(step, DRAW_FOOD, 0);
    size_t pieces = mean < 1 ? evo_random_chance(&random, mean)
                             : (size_t)round(evo_random_uniform(&random, 0, 2 * mean));
    evoi_critters_add_food(step, pieces, &random);
}

// Only an empty cell carries a mark.
static void fade_marks(evo_step *step)
{
    world *w = evo_step_state(step);
    uint8_t *gone = evo_step_scratch(step, w->marks.count, sizeof *gone);
    for (size_t i = 0; gone && i < w->marks.count; i++) {
        bool covered = w->contents[cell_at(w, w->mark_x[i], w->mark_y[i])] != EMPTY;
        gone[i] = --w->mark_steps_left[i] == 0 || covered;
    }
    evo_step_remove(step, MARKS, gone);
}

void evoi_critters_step(evo_step *step)
{
    turn t = {step, evo_step_state(step), .count = 0};
    t.count = t.w->critters.count;
    t.actions = evo_step_scratch(step, t.count, sizeof *t.actions);
    t.fates = evo_step_scratch(step, t.count, sizeof *t.fates);
    evoi_critters_think(step, t.actions);
    if (evo_step_failed(step))
        return;

    evo_step_parallel(step, t.count, heed_the_urge_to_breed, &t);
    select_parents(&t);
    evo_step_parallel(step, t.count, pay_and_turn, &t);
    evoi_critters_resolve_kills(step, t.actions, t.fates);
    evoi_critters_resolve_moves(step, t.actions);
    bury_the_dead(&t);
    evoi_critters_breed(step);
    grow_food(step);
    fade_marks(step);
    evoi_critters_seat(step);
}
