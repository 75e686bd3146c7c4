#include "blobs.h"

static void fade_splatters(evo_step *step)
{
    const world *w = evo_step_state(step);
    uint8_t *faded = evo_step_scratch(step, w->splatters.count, sizeof *faded);
    if (!faded)
        return;
    for (size_t row = 0; row < w->splatters.count; row++)
        faded[row] = --w->splatter_steps[row] == 0;
    evo_step_remove(step, SPLATTERS, faded);
}

static bool begin_turn(evo_step *step, turn *turn)
{
    const world *w = evo_step_state(step);
    // A mother that touches too many must still be seen to.
    double met = most(MOST_MET, (double)w->rules.spawn_max_overlaps + 1);
    turn->pairs = evo_step_nearest_contacts(step, w->x, w->y, w->radius, w->blobs.count,
                                            (size_t)met, &turn->pair_count);
    turn->meetings = evo_step_scratch(step, turn->pair_count, sizeof *turn->meetings);
    turn->outcomes = evo_step_scratch(step, turn->pair_count, sizeof *turn->outcomes);
    turn->contacts = evo_step_scratch(step, w->blobs.count, sizeof *turn->contacts);
    turn->is_ready = evo_step_scratch(step, w->blobs.count, sizeof *turn->is_ready);
    turn->tallies = evo_step_scratch(step, w->blobs.count, sizeof *turn->tallies);
    turn->fates = evo_step_scratch(step, w->blobs.count, sizeof *turn->fates);
    return !evo_step_failed(step);
}

void evoi_blobs_step(evo_step *step)
{
    const world *w = evo_step_state(step);
    size_t count = w->blobs.count;
    turn turn;
    fade_splatters(step);
    if (count == 0 || !begin_turn(step, &turn))
        return;
    evoi_blobs_judge(step, &turn);
    evoi_blobs_resolve(step, &turn);
    evoi_blobs_feed(step);
    evo_step_parallel(step, count, evoi_blobs_live, &turn);
    evoi_blobs_strike_at_random(step, turn.fates);
    evoi_blobs_share_meals(step, &turn);
    evoi_blobs_bury(step, turn.fates);
    evoi_blobs_breed(step, &turn, count);
}
