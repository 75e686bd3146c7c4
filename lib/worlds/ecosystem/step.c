// One year.
#include "ecosystem.h"

#include <math.h>

// The engine does not say whom a user has killed, so those are the ones who are missing.
void evoi_ecosystem_open_accounts(world *w)
{
    for (size_t species = 0; species < w->species.count; species++) {
        w->births[species] = w->arrivals[species];
        w->deaths[EATEN][species] = w->deaths[STARVED][species] = 0;
        w->deaths[DIES_NATURALLY][species] = 0;
        w->deaths[REMOVED][species] =
            w->counted[species] + w->arrivals[species] - w->population[species];
    }
}

void evoi_ecosystem_close_accounts(world *w)
{
    for (size_t species = 0; species < w->species.count; species++) {
        w->counted[species] = w->population[species];
        w->arrivals[species] = 0;
    }
}

static void drift_value(evo_step *step, size_t species, size_t key)
{
    const world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_DRIFT, species * KEYS + key);
    double size = w->drift[species][key], *value = &w->current[species][key];
    double near = w->base[species][key] / (1 + w->rules.drift_limit);
    double far = w->base[species][key] * (1 + w->rules.drift_limit);
    key_range range = evoi_ecosystem_range(key);
    *value *= 1 + evo_random_uniform(&random, -size, size);
    *value = clamp(clamp(*value, fmin(near, far), fmax(near, far)), range.min, range.max);
}

static void drift(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (size_t species = 0; w->rules.drift_limit > 0 && species < w->species.count; species++)
        for (size_t key = 0; w->population[species] > 0 && key < DRIFTING_KEYS; key++)
            if (w->drift[species][key] > 0)
                drift_value(step, species, key);
}

void evoi_ecosystem_step(evo_step *step)
{
    world *w = evo_step_state(step);
    uint8_t *fates = evo_step_scratch(step, w->organisms.count, sizeof *fates);
    if (!fates)
        return;

    evoi_ecosystem_open_accounts(w);
    evoi_ecosystem_age(step);
    if (w->rules.food_web)
        evoi_ecosystem_feed(step, fates);
    if (!w->deaths_suspended)
        evoi_ecosystem_die(step, fates);
    drift(step);
    size_t pair_count;
    const pair *pairs = evoi_ecosystem_match(step, &pair_count);
    evoi_ecosystem_breed(step, pairs, pair_count);
    evoi_ecosystem_close_accounts(w);
}
