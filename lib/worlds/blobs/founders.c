// Blobs that have no mother.
#include "blobs.h"

#include <string.h>

static void settle_founder(evo_step *step, size_t row)
{
    world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_FOUNDER, w->blobs.id[row]);
    w->x[row] = evo_random_uniform(&random, 0, w->rules.width);
    w->y[row] = evo_random_uniform(&random, 0, w->rules.height);
    w->maturity[row] = 1;
    w->power[row] = threshold_of(w, row) / 2;
    w->totals.income_added += w->power[row];
    for (size_t back = 0; back < LINE; back++)
        w->line[row * LINE + back] = w->blobs.id[row];
    evoi_blobs_begin_life(step, row, evo_random_uniform(&random, -EVO_PI, EVO_PI));
}

size_t evoi_blobs_found(evo_step *step, size_t count, const by_trait *traits)
{
    size_t first = evo_step_add(step, BLOBS, count);
    if (first == EVO_NO_ROW)
        return first;
    evoi_blobs_draw_traits(step, first, traits);
    for (size_t i = 0; i < count; i++) {
        const evo_genome *genome = evo_step_founder_genome(step, i);
        if (genome)
            evo_step_set_genome(step, first + i, genome);
        settle_founder(step, first + i);
    }
    return first;
}

void evoi_blobs_spawn(evo_step *step, size_t count, const char *group)
{
    const world *w = evo_step_state(step);
    by_trait traits = w->rules.start;
    if (group && strcmp(group, "grazer") != 0 && strcmp(group, "carnivore") != 0) {
        evo_step_fail(step, EVO_INVALID, "unknown group \"%s\"; expected grazer or carnivore",
                      group);
    } else if (count > MAX_BLOBS) {
        evo_step_fail(step, EVO_INVALID, "%zu founders are more than the limit of %d", count,
                      MAX_BLOBS);
    } else {
        if (group)
            traits.ability[CARNIVORE] = strcmp(group, "carnivore") == 0;
        evoi_blobs_found(step, count, &traits);
    }
}
