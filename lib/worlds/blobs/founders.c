// Blobs that have no mother.
#include "blobs.h"

#include <string.h>

static void settle_founder(evo_step *step, size_t row, const by_trait *given)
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
    evoi_blobs_begin_life(step, row, evo_random_uniform(&random, -EVO_PI, EVO_PI), given);
}

// `diet` is 1 for carnivores and 0 for grazers, whatever their genomes say, or else ANY_DIET.
size_t evoi_blobs_found(evo_step *step, size_t count, const by_trait *traits, int diet)
{
    const world *w = evo_step_state(step);
    size_t first = evo_step_add(step, BLOBS, count);
    if (first == EVO_NO_ROW)
        return first;
    evoi_blobs_draw_traits(step, first, traits);
    for (size_t i = 0; i < count && evo_step_founder_genome(step, i); i++)
        evo_step_set_genome(step, first + i, evo_step_founder_genome(step, i));
    if (evo_step_failed(step))
        return EVO_NO_ROW;
    for (size_t row = first; row < first + count; row++) {
        if (diet != ANY_DIET)
            w->has[CARNIVORE][row] = (uint8_t)diet;
        settle_founder(step, row, traits);
    }
    return first;
}

void evoi_blobs_spawn(evo_step *step, size_t count, const char *group)
{
    const world *w = evo_step_state(step);
    if (group && strcmp(group, "grazer") != 0 && strcmp(group, "carnivore") != 0) {
        evo_step_fail(step, EVO_INVALID, "unknown group \"%s\"; expected grazer or carnivore",
                      group);
    } else if (count > MAX_BLOBS) {
        evo_step_fail(step, EVO_INVALID, "%zu founders are more than the limit of %d", count,
                      MAX_BLOBS);
    } else {
        evoi_blobs_found(step, count, &w->rules.start,
                         group ? strcmp(group, "carnivore") == 0 : ANY_DIET);
    }
}
