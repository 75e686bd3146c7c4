// Where traits come from: founders draw them, and children inherit them with changes.
#include "blobs.h"

enum { IMMUNITY_BITS = 32 };

typedef struct range {
    double min, max, founder_min, founder_max;
} range;

#define RANGE(index, name, min, max, founder_min, founder_max, meaning) \
    {min, max, founder_min, founder_max},
static const range ranges[] = {EACH_NUMBER(RANGE)};

void evoi_blobs_set_traits(const world *w, size_t row, const by_trait *given)
{
    for (int i = 0; i < NUMBERS; i++)
        if (!isnan(given->number[i]))
            w->trait[i][row] = (float)given->number[i];
    if (!isnan(given->immunity))
        w->immunity[row] = (uint32_t)given->immunity;
}

static void draw_numbers(const evo_step *step, size_t row, const by_trait *given)
{
    const world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_TRAITS, w->blobs.id[row]);
    for (int i = 0; i < NUMBERS; i++)
        w->trait[i][row] =
            (float)evo_random_uniform(&random, ranges[i].founder_min, ranges[i].founder_max);
    w->immunity[row] = (uint32_t)evo_random_bits(&random);
    // Arms follow the size, whether that was drawn or given.
    double size = isnan(given->number[SIZE]) ? w->trait[SIZE][row] : given->number[SIZE];
    w->trait[ATTACK][row] = w->trait[DEFENCE][row] = (float)(size / 10);
    evoi_blobs_set_traits(w, row, given);
}

// The share is met as nearly as whole blobs allow, so that runs start alike.
static void deal_switch(const evo_step *step, size_t first, int which, double share)
{
    const world *w = evo_step_state(step);
    size_t end = w->blobs.count;
    evo_random random = evo_step_random(step, DRAW_SWITCHES, (uint64_t)which);
    double left = floor(share * (double)(end - first) + evo_random_uniform(&random, 0, 1));
    for (size_t row = first; row < end; row++) {
        w->has[which][row] = evo_random_chance(&random, left / (double)(end - row));
        left -= w->has[which][row];
    }
}

void evoi_blobs_draw_traits(const evo_step *step, size_t first, const by_trait *given)
{
    const world *w = evo_step_state(step);
    for (size_t row = first; row < w->blobs.count; row++)
        draw_numbers(step, row, given);
    for (int i = 0; i < SWITCHES; i++)
        if (given->ability[i] > 0)
            deal_switch(step, first, i, given->ability[i]);
}

// Each bit is set with the same chance.
static uint32_t draw_mask(evo_random *random, double chance)
{
    uint32_t mask = 0;
    for (int bit = 0; bit < IMMUNITY_BITS && chance > 0; bit++)
        mask = mask << 1 | evo_random_chance(random, chance);
    return mask;
}

static void recombine(const evo_step *step, size_t child, size_t mother, size_t mate)
{
    const world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_RECOMBINATION, w->blobs.id[child]);
    double chance = w->rules.recombination;
    for (int i = 0; i < NUMBERS; i++)
        w->trait[i][child] = w->trait[i][evo_random_chance(&random, chance) ? mate : mother];
    for (int i = 0; i < SWITCHES; i++)
        w->has[i][child] = w->has[i][evo_random_chance(&random, chance) ? mate : mother];
    uint32_t from_mate = draw_mask(&random, chance);
    w->immunity[child] = (w->immunity[mate] & from_mate) | (w->immunity[mother] & ~from_mate);
}

// Clamping would pile values up at the ends of the range.
static double reflect(double value, const range *range)
{
    double width = range->max - range->min, past = fmod(fabs(value - range->min), 2 * width);
    return clamp(range->min + least(past, 2 * width - past), range->min, range->max);
}

static void mutate(const evo_step *step, size_t child, size_t mother)
{
    const world *w = evo_step_state(step);
    const rules *r = &w->rules;
    evo_random random = evo_step_random(step, DRAW_MUTATION, w->blobs.id[child]);
    double rate = w->trait[MUTATION_RATE][mother];
    for (int i = 0; i < NUMBERS; i++) {
        double value = w->trait[i][child];
        double scale = i == MUTATION_RATE ? value : ranges[i].max - ranges[i].min;
        double deviation = r->mutate.number[i] * r->mutation_scale * rate * scale;
        if (deviation > 0)
            w->trait[i][child] =
                (float)reflect(value + deviation * evo_random_normal(&random), &ranges[i]);
    }
    for (int i = 0; i < SWITCHES; i++) {
        bool gated = i == CARNIVORE && r->carnivory_gate && !w->blooded[mother];
        if (evo_random_chance(&random, r->mutate.ability[i] * r->switch_rate * rate) && !gated)
            w->has[i][child] = !w->has[i][child];
    }
    w->immunity[child] ^= draw_mask(&random, r->mutate.immunity * r->immunity_rate * rate);
}

void evoi_blobs_inherit(const evo_step *step, size_t child, size_t mother, size_t mate)
{
    recombine(step, child, mother, mate == EVO_NO_ROW ? mother : mate);
    mutate(step, child, mother);
}
