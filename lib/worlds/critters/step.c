// One step. Actions are as good as random from one row to the next, so the loops over all critters
// avoid branching on them: they write an item for everyone, and count it only for some.
#include "critters.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct turn {
    evo_step *step;
    world *w;
    size_t count;      // of the critters that began the step
    uint8_t *actions;  // for each of them
    uint8_t *fates;    // likewise
    uint32_t *rows;    // room for a list of them
    evo_claim *claims; // room for one each
} turn;

static void gain(world *w, size_t row, int64_t energy)
{
    w->energy[row] = (int32_t)clamp(w->energy[row] + energy, 0, w->rules.max_energy);
}

// Lists the living whose action is from `first` to `last`.
static size_t list_doing(const turn *t, action first, action last)
{
    const uint8_t *actions = t->actions, *fates = t->fates;
    uint32_t *rows = t->rows;
    size_t listed = 0;
    for (size_t row = 0, count = t->count; row < count; row++) {
        rows[listed] = (uint32_t)row;
        listed += (actions[row] >= first) & (actions[row] <= last) & (fates[row] == LIVES);
    }
    return listed;
}

static void heed_the_urge_to_breed(const turn *t)
{
    const int32_t *age = t->w->age, *energy = t->w->energy;
    int32_t breed_age = (int32_t)t->w->rules.breed_age;
    int32_t breed_energy = (int32_t)t->w->rules.breed_energy;
    uint8_t *actions = t->actions;
    for (size_t row = 0, count = t->count; row < count; row++) {
        uint8_t if_grown = energy[row] >= breed_energy ? BREED : actions[row];
        uint8_t if_young = actions[row] == BREED ? STAY : actions[row];
        actions[row] = age[row] >= breed_age ? if_grown : if_young;
    }
}

// One that cannot pay for its litter is no candidate. It goes on to die trying.
static void select_parents(const turn *t)
{
    const world *w = t->w;
    size_t willing = list_doing(t, BREED, BREED), count = 0, picked;
    size_t *rows = evo_step_scratch(t->step, willing, sizeof *rows);
    double *scores = evo_step_scratch(t->step, willing, sizeof *scores);
    for (size_t i = 0; scores && i < willing; i++) {
        size_t row = t->rows[i];
        if (w->energy[row] > w->rules.breed_cost) {
            rows[count] = row;
            scores[count++] = w->energy[row];
            t->actions[row] = STAY;
        }
    }
    evo_candidates candidates = {sizeof candidates,
                                 CRITTERS,
                                 rows,
                                 scores,
                                 count,
                                 .wanted = count,
                                 .at_most = true,
                                 .rule = "uniform",
                                 .random = evo_step_random(t->step, DRAW_SELECTION, 0)};
    const size_t *parents = evo_step_select(t->step, &candidates, &picked);
    for (size_t i = 0; i < picked; i++)
        t->actions[parents[i]] = BREED;
}

static void pay_and_turn(const turn *t)
{
    static const uint8_t quarter_turns[ACTIONS] = {[TURN_RIGHT] = 1, [TURN_LEFT] = 3};
    const rules r = t->w->rules;
    const int64_t costs[ACTIONS] = {r.stay_cost, r.move_cost,  r.move_cost,
                                    r.move_cost, r.move_cost,  r.turn_cost,
                                    r.turn_cost, r.breed_cost, r.kill_cost};
    int32_t *energy = t->w->energy, *age = t->w->age;
    uint8_t *headings = t->w->heading, *actions = t->actions, *fates = t->fates;
    for (size_t row = 0, count = t->count; row < count; row++) {
        int64_t left = energy[row] - costs[actions[row]];
        bool dies = (left <= 0) | (++age[row] >= r.max_age);
        energy[row] = left > 0 ? (int32_t)left : 0;
        headings[row] = (headings[row] + (dies ? 0 : quarter_turns[actions[row]])) & 3;
        fates[row] = dies ? DIES_NATURALLY : LIVES;
    }
    if (t->count > 0) // a table that never had a row has no storage
        memcpy(t->w->last_action, actions, t->count);
}

// All strikes are aimed before any lands, so two critters can kill each other.
static void resolve_kills(const turn *t)
{
    world *w = t->w;
    size_t attackers = list_doing(t, KILL, KILL), strikes = 0;
    for (size_t i = 0; i < attackers; i++) {
        uint32_t row = t->rows[i];
        int32_t x = w->x[row] + step_x[w->heading[row]], y = w->y[row] + step_y[w->heading[row]];
        if (!is_inside(w, x, y) || w->contents[cell_at(w, x, y)] != CRITTER)
            continue;
        uint32_t victim = w->occupant[cell_at(w, x, y)];
        if (t->fates[victim] == LIVES)
            t->claims[strikes++] = (evo_claim){.prize = victim, .row = row};
    }
    size_t kills = evo_step_contest(t->step, DRAW_TICKET, t->claims, strikes);
    for (size_t i = 0; i < kills; i++) {
        size_t killer = t->claims[i].row, victim = (size_t)t->claims[i].prize;
        t->fates[victim] = IS_KILLED;
        gain(w, killer, w->rules.kill_energy);
        evo_step_encounter(t->step, ENCOUNTER_KILL, killer, victim, (double)w->rules.kill_energy);
        evo_step_milestone(t->step, FIRST_KILL, killer, victim,
                           "Critter %" PRIu64 " killed critter %" PRIu64, w->critters.id[killer],
                           w->critters.id[victim]);
    }
}

static int64_t wrap(int64_t place, int64_t size)
{
    return place < 0 ? size - 1 : place == size ? 0 : place;
}

// All targets are judged before anyone moves, so nobody follows into a cell that is being left.
static void resolve_moves(const turn *t)
{
    static const uint8_t bearings[ACTIONS] = {[STEP_RIGHT] = 1, [STEP_BACK] = 2, [STEP_LEFT] = 3};
    world *w = t->w;
    size_t movers = list_doing(t, STEP_FORWARD, STEP_RIGHT), unblocked = 0;
    for (size_t i = 0; i < movers; i++) {
        uint32_t row = t->rows[i];
        int way = (w->heading[row] + bearings[t->actions[row]]) & 3;
        int64_t x = wrap(w->x[row] + step_x[way], w->rules.width);
        int64_t y = wrap(w->y[row] + step_y[way], w->rules.height);
        t->claims[unblocked] = (evo_claim){.prize = (uint64_t)(y << 32 | x), .row = row};
        unblocked += w->contents[cell_at(w, x, y)] < WALL;
    }
    size_t moves = evo_step_contest(t->step, DRAW_TICKET, t->claims, unblocked);
    for (size_t i = 0; i < moves; i++) {
        uint32_t row = t->claims[i].row;
        w->contents[cell_of(w, row)] = EMPTY;
        w->x[row] = (int32_t)(t->claims[i].prize & UINT32_MAX);
        w->y[row] = (int32_t)(t->claims[i].prize >> 32);
        uint8_t *cell = &w->contents[cell_of(w, row)];
        if (*cell != EMPTY) {
            gain(w, row, *cell == FOOD ? w->rules.food_energy : w->rules.corpse_energy);
            w->food--;
        }
        *cell = CRITTER;
    }
}

static void bury_the_dead(const turn *t)
{
    world *w = t->w;
    const uint8_t *fates = t->fates;
    for (size_t row = 0, count = t->count; row < count; row++) {
        if (fates[row] == LIVES)
            continue;
        bool leaves_food = fates[row] == DIES_NATURALLY && w->rules.corpse_energy > 0;
        w->contents[cell_of(w, row)] = leaves_food ? CORPSE : EMPTY;
        w->food += leaves_food;
        if (fates[row] == IS_KILLED) // one more, for the count at the end of this step
            evoi_critters_add_mark(t->step, w->x[row], w->y[row], w->rules.mark_steps + 1);
    }
    evo_step_remove(t->step, CRITTERS, fates);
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
    t.rows = evo_step_scratch(step, t.count, sizeof *t.rows);
    t.claims = evo_step_scratch(step, t.count, sizeof *t.claims);
    if (!evoi_critters_think(step, t.actions))
        return;

    heed_the_urge_to_breed(&t);
    select_parents(&t);
    pay_and_turn(&t);
    resolve_kills(&t);
    resolve_moves(&t);
    bury_the_dead(&t);
    evoi_critters_breed(step);
    grow_food(step);
    fade_marks(step);
    evoi_critters_seat(step);
}
