// Disasters, plagues, meals, and what the dead leave.
#include "blobs.h"

#include <string.h>

void evoi_blobs_doom_around(const world *w, double x, double y, double radius, uint8_t *fates)
{
    for (size_t row = 0; row < w->blobs.count; row++) {
        double dx = w->x[row] - x, dy = w->y[row] - y;
        if (fates[row] == LIVES && dx * dx + dy * dy < radius * radius)
            fates[row] = DISASTER;
    }
}

void evoi_blobs_doom_alike(const evo_step *step, size_t first_case, uint8_t *fates)
{
    const world *w = evo_step_state(step);
    for (size_t row = 0; row < w->blobs.count; row++) {
        int differences = __builtin_popcount(w->immunity[row] ^ w->immunity[first_case]);
        if (fates[row] != LIVES || differences > w->rules.plague_width)
            continue;
        evo_random random = evo_step_random(step, DRAW_INFECTION, w->blobs.id[row]);
        if (evo_random_chance(&random, w->rules.plague_kill))
            fates[row] = PLAGUE;
    }
}

void evoi_blobs_strike_at_random(evo_step *step, uint8_t *fates)
{
    const world *w = evo_step_state(step);
    const rules *r = &w->rules;
    evo_random random = evo_step_random(step, DRAW_DISASTER, 0);
    if (evo_random_chance(&random, r->disaster_rate)) {
        double x = evo_random_uniform(&random, 0, r->width);
        double y = evo_random_uniform(&random, 0, r->height);
        evoi_blobs_doom_around(w, x, y, r->disaster_radius, fates);
    }
    random = evo_step_random(step, DRAW_PLAGUE, 0);
    if (evo_random_chance(&random, r->plague_rate))
        evoi_blobs_doom_alike(step, (size_t)evo_random_below(&random, w->blobs.count), fates);
}

static void claim_kill(evo_step *step, const turn *turn, size_t killer, size_t victim, float blow)
{
    world *w = evo_step_state(step);
    const rules *r = &w->rules;
    double meal = 0;
    if (w->has[CARNIVORE][killer] && turn->fates[killer] == LIVES) {
        double flesh = clamp(w->power[victim], 0, r->meal_per_radius * w->radius[victim]);
        meal = r->meal_efficiency * flesh * blow / turn->tallies[victim].blows;
    }
    w->reserve[killer] += meal;
    w->totals.income_meals += meal;
    evo_step_encounter(step, ENCOUNTER_KILL, killer, victim, meal);
    evoi_blobs_announce(step, FIRST_KILL, killer, victim);
}

void evoi_blobs_share_meals(evo_step *step, const turn *turn)
{
    const world *w = evo_step_state(step);
    if (evo_step_failed(step) || !memchr(turn->fates, WOUNDS, w->blobs.count))
        return;
    for (size_t i = 0; i < turn->pair_count; i++) {
        if (turn->outcomes[i] != FIGHT)
            continue;
        const meeting *meeting = &turn->meetings[i];
        const uint32_t rows[] = {turn->pairs[i].first, turn->pairs[i].second};
        for (int side = 0; side < 2; side++)
            if (turn->fates[rows[!side]] == WOUNDS && meeting->blow[side] > 0)
                claim_kill(step, turn, rows[side], rows[!side], meeting->blow[side]);
    }
}

static void splatter(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    size_t added = evo_step_add(step, SPLATTERS, 1);
    if (added == EVO_NO_ROW)
        return;
    w->splatter_x[added] = (float)w->x[row];
    w->splatter_y[added] = (float)w->y[row];
    w->splatter_radius[added] = (float)w->radius[row];
    w->splatter_colour[added] = colour_of(w, row);
    w->splatter_steps[added] = SPLATTER_STEPS;
}

void evoi_blobs_bury(evo_step *step, const uint8_t *fates)
{
    world *w = evo_step_state(step);
    double lost = w->totals.loss_deaths;
    for (size_t row = 0, count = w->blobs.count; row < count; row++) {
        if (fates[row] != LIVES) {
            lost += w->power[row] + w->reserve[row];
            splatter(step, row);
        }
    }
    evo_step_remove(step, BLOBS, fates);
    if (!evo_step_failed(step))
        w->totals.loss_deaths = lost;
}
