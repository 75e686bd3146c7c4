// Strikes and moves, in which several critters may want the same thing.
#include "critters.h"

#include <inttypes.h>
#include <stdatomic.h>

#define NO_PRIZE UINT64_MAX

typedef struct bids {
    const uint8_t *actions, *fates;
    evo_claim *claims;
    size_t count;
    atomic_llong eaten;
} bids;

static void gain(const world *w, size_t row, int64_t energy)
{
    w->energy[row] = (int32_t)clamp(w->energy[row] + energy, 0, w->rules.max_energy);
}

// Makes a claim for each critter whose action is from `first` to `last`.
static void enrol(evo_step *step, bids *bids, uint8_t first, uint8_t last)
{
    size_t count = ((const world *)evo_step_state(step))->critters.count;
    const uint8_t *actions = bids->actions;
    uint8_t span = last - first;
    uint32_t total = 0;
    for (size_t row = 0; row < count; row++)
        total += (uint8_t)(actions[row] - first) <= span;
    evo_claim *claim = bids->claims = evo_step_scratch(step, total + 1, sizeof *claim);
    if (!claim)
        return;
    bids->count = total;
#pragma GCC unroll 4
    for (size_t row = 0; row < count; row++) {
        claim->row = (uint32_t)row;
        claim += (uint8_t)(actions[row] - first) <= span;
    }
}

// Has `aim` name each claim's prize, and keeps the claims that win one.
static void settle(evo_step *step, bids *bids, evo_phase_fn *aim)
{
    evo_step_parallel(step, bids->count, aim, bids);
    evo_claim *claims = bids->claims;
    size_t kept = 0;
    for (size_t i = 0, count = bids->count; i < count; i++) {
        claims[kept] = claims[i];
        kept += claims[i].prize != NO_PRIZE;
    }
    bids->count = evo_step_contest(step, DRAW_TICKET, claims, kept);
}

static void aim_strikes(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const bids *bids = context;
    for (evo_claim *claim = bids->claims + begin; claim < bids->claims + end; claim++) {
        uint32_t row = claim->row;
        int32_t x = w->x[row] + step_x[w->heading[row]], y = w->y[row] + step_y[w->heading[row]];
        claim->prize = NO_PRIZE;
        if (!is_inside(w, x, y) || w->contents[cell_at(w, x, y)] != CRITTER)
            continue;
        uint32_t victim = w->occupant[cell_at(w, x, y)];
        claim->prize = bids->fates[victim] == LIVES ? victim : NO_PRIZE;
    }
}

// All strikes are aimed before any lands, so two critters can kill each other.
void evoi_critters_resolve_kills(evo_step *step, uint8_t *actions, uint8_t *fates)
{
    const world *w = evo_step_state(step);
    bids bids = {actions, fates, .claims = NULL};
    enrol(step, &bids, KILL, KILL);
    settle(step, &bids, aim_strikes);
    for (size_t i = 0; i < bids.count; i++) {
        size_t killer = bids.claims[i].row, victim = (size_t)bids.claims[i].prize;
        fates[victim] = IS_KILLED;
        actions[victim] = STAY;
        gain(w, killer, w->rules.kill_energy);
        evo_step_encounter(step, ENCOUNTER_KILL, killer, victim, (double)w->rules.kill_energy);
        evo_step_milestone(step, FIRST_KILL, killer, victim,
                           "Critter %" PRIu64 " killed critter %" PRIu64, w->critters.id[killer],
                           w->critters.id[victim]);
    }
}

static int64_t wrap(int64_t place, int64_t size)
{
    return place < 0 ? size - 1 : place == size ? 0 : place;
}

// The prize of a move holds y in its upper half, and x in its lower.
static size_t target_of(const world *w, const evo_claim *move)
{
    return cell_at(w, (uint32_t)move->prize, (int64_t)(move->prize >> 32));
}

static void aim_moves(evo_step *step, size_t begin, size_t end, void *context)
{
    static const uint8_t bearings[ACTIONS] = {[STEP_RIGHT] = 1, [STEP_BACK] = 2, [STEP_LEFT] = 3};
    const world w = *(const world *)evo_step_state(step);
    const uint8_t *actions = ((const bids *)context)->actions;
    evo_claim *claims = ((const bids *)context)->claims;
    for (size_t i = begin; i < end; i++) {
        uint32_t row = claims[i].row;
        int way = (w.heading[row] + bearings[actions[row]]) & 3;
        int64_t x = wrap(w.x[row] + step_x[way], w.rules.width);
        int64_t y = wrap(w.y[row] + step_y[way], w.rules.height);
        claims[i].prize = (uint64_t)(y << 32 | x);
    }
    // A loop this short lets the processor wait for many cells at once.
    for (size_t i = begin; i < end; i++)
        claims[i].prize |= (w.contents[target_of(&w, &claims[i])] >= WALL) * NO_PRIZE;
}

static void move_and_eat(evo_step *step, size_t begin, size_t end, void *context)
{
    const world w = *(const world *)evo_step_state(step);
    bids *bids = context;
    const evo_claim *claims = bids->claims;
    int64_t eaten = 0;
    for (size_t i = begin; i < end; i++) {
        uint32_t row = claims[i].row;
        uint8_t *from = &w.contents[cell_of(&w, row)], *to = &w.contents[target_of(&w, &claims[i])];
        if (*to != EMPTY) {
            gain(&w, row, *to == FOOD ? w.rules.food_energy : w.rules.corpse_energy);
            eaten++;
        }
        w.x[row] = (int32_t)(claims[i].prize & UINT32_MAX);
        w.y[row] = (int32_t)(claims[i].prize >> 32);
        *from = EMPTY;
        *to = CRITTER;
    }
    bids->eaten += eaten;
}

// All targets are judged before anyone moves, so nobody follows into a cell that is being left.
void evoi_critters_resolve_moves(evo_step *step, const uint8_t *actions)
{
    world *w = evo_step_state(step);
    bids bids = {actions, .claims = NULL};
    enrol(step, &bids, STEP_FORWARD, STEP_RIGHT);
    settle(step, &bids, aim_moves);
    evo_step_parallel(step, bids.count, move_and_eat, &bids);
    w->food -= bids.eaten;
}
