// Where blobs come from: founders draw their traits, and children inherit them with changes.
#include "blobs.h"

#include <string.h>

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

static void draw_traits(const evo_step *step, size_t first, const by_trait *given)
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
    return evoi_clamp(range->min + evoi_min(past, 2 * width - past), range->min, range->max);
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

static void inherit(const evo_step *step, size_t child, size_t mother, size_t mate)
{
    recombine(step, child, mother, mate == EVO_NO_ROW ? mother : mate);
    mutate(step, child, mother);
}

typedef struct brood {
    const size_t *mothers;
    size_t *mates;
    size_t count, first_row;
    const evo_neighbours *neighbours;
} brood;

// `given` holds what the user has chosen for a founder, and is NULL for a child.
static void begin_life(const evo_step *step, size_t row, double heading, const by_trait *given)
{
    const world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_LIFE, w->blobs.id[row]);
    w->life_length[row] = (uint32_t)ceil(w->rules.lifespan * evo_random_uniform(&random, 0.5, 1.5));
    w->vx[row] = (float)(w->trait[SPEED][row] * evo_cos(heading));
    w->vy[row] = (float)(w->trait[SPEED][row] * evo_sin(heading));
    w->radius[row] = radius_of(w, row);
    w->line[row * LINE] = w->blobs.id[row];
    const float colour[] = {w->trait[ATTACK][row] / 40, w->has[CARNIVORE][row] ? 0 : 1,
                            w->trait[DEFENCE][row] / 40};
    for (int channel = RED; w->rules.colour_from_traits && channel <= BLUE; channel++)
        if (!given || isnan(given->number[channel]))
            w->trait[channel][row] = colour[channel - RED];
}

static size_t count_ready(const turn *turn, size_t old_count)
{
    size_t count = 0;
    for (size_t old = 0; old < old_count; old++)
        count += turn->is_ready[old] & (turn->fates[old] == LIVES);
    return count;
}

// The turn goes by the rows that the blobs had before the dead were removed.
static void list_ready(const turn *turn, size_t *rows, size_t count)
{
    for (size_t old = 0, row = 0, listed = 0; listed < count; old++) {
        bool lives = turn->fates[old] == LIVES;
        rows[listed] = row;
        listed += turn->is_ready[old] & lives;
        row += lives;
    }
}

static double merit_of(const evo_step *step, size_t row, const void *context)
{
    (void)context;
    const world *w = evo_step_state(step);
    return w->power[row] + w->reserve[row];
}

static void choose_mothers(evo_step *step, const turn *turn, size_t old_count, brood *brood)
{
    const world *w = evo_step_state(step);
    int64_t room = w->rules.max_population - (int64_t)w->blobs.count;
    size_t count = room > 0 ? count_ready(turn, old_count) : 0;
    if (count == 0)
        return;
    size_t *rows = evo_step_scratch(step, count, sizeof *rows);
    double *scores = evo_step_scratch(step, count, sizeof *scores);
    if (!scores)
        return;
    list_ready(turn, rows, count);
    for (size_t i = 0; i < count; i++)
        scores[i] = merit_of(step, rows[i], NULL);
    evo_candidates candidates = {
        .size = sizeof candidates,
        .table = BLOBS,
        .rows = rows,
        .scores = scores,
        .count = count,
        .wanted = count < (size_t)room ? count : (size_t)room,
        .at_most = true,
        .rule = "uniform",
        .random = evo_step_random(step, DRAW_SELECTION, 0),
        .merit = merit_of,
    };
    brood->mothers = evo_step_select(step, &candidates, &brood->count);
}

static size_t find_mate(const world *w, const evo_neighbours *neighbours, size_t mother)
{
    evo_neighbour near[MOST_COURTED];
    size_t count =
        evo_neighbours_nearest(neighbours, w->x[mother], w->y[mother], w->rules.mate_range,
                               (uint32_t)mother, near, MOST_COURTED);
    for (size_t i = 0; i < count; i++) {
        size_t row = near[i].index;
        if (w->has[SEXUAL][row] && is_adult(w, row) && !are_walled_off(w, mother, row)
            && evoi_blobs_distance(w, mother, row) <= w->rules.mate_distance)
            return row;
    }
    return EVO_NO_ROW;
}

static void find_mates(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const brood *brood = context;
    for (size_t i = begin; i < end; i++) {
        size_t mother = brood->mothers[i];
        brood->mates[i] =
            w->has[SEXUAL][mother] ? find_mate(w, brood->neighbours, mother) : EVO_NO_ROW;
    }
}

static void pair_off(evo_step *step, brood *brood)
{
    const world *w = evo_step_state(step);
    brood->mates = evo_step_scratch(step, brood->count, sizeof *brood->mates);
    for (size_t i = 0; i < brood->count && !brood->neighbours; i++)
        if (w->has[SEXUAL][brood->mothers[i]])
            brood->neighbours =
                evo_step_neighbours(step, w->x, w->y, w->blobs.count, w->rules.mate_range);
    evo_step_parallel(step, brood->count, find_mates, brood);
}

static void continue_line(const world *w, size_t child, size_t mother)
{
    for (size_t back = 0; back < MOTHERS; back++) {
        w->line[child * LINE + 1 + back] = w->line[mother * LINE + back];
        w->mother_ranks[child * MOTHERS + back] = rank_in_line(w, mother, back);
    }
    w->rank[child] = w->borne[mother]++;
    w->depth[child] = w->depth[mother] + 1;
    w->blooded[child] = w->blooded[mother];
}

static void place_child(const evo_step *step, size_t child, size_t mother)
{
    const world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_BIRTHPLACE, w->blobs.id[child]);
    double heading = evo_random_uniform(&random, -EVO_PI, EVO_PI);
    double away = w->has[SHOOT][mother] ? w->rules.shoot_range
                                        : evo_random_uniform(&random, 0, w->radius[mother]);
    span room = evoi_blobs_room(&w->rules, w->x[mother]);
    w->x[child] = evoi_clamp(w->x[mother] + away * evo_cos(heading), room.left, room.right);
    w->y[child] = evoi_clamp(w->y[mother] + away * evo_sin(heading), 0, w->rules.height);
    begin_life(step, child, heading, NULL);
}

static void raise_young(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const brood *brood = context;
    for (size_t i = begin; i < end; i++) {
        size_t child = brood->first_row + i, mother = brood->mothers[i];
        inherit(step, child, mother, brood->mates[i]);
        continue_line(w, child, mother);
        place_child(step, child, mother);
    }
}

static void pay_for(evo_step *step, size_t child, size_t mother, size_t mate)
{
    world *w = evo_step_state(step);
    double spent = w->power[mother] * w->trait[SPAWN_RATIO][mother];
    w->power[mother] -= spent;
    w->power[child] =
        spent * w->rules.spawn_efficiency * (w->has[SEXUAL][mother] ? 1 - w->rules.sex_cost : 1);
    w->totals.cost_births += spent - w->power[child];
    if (mate != EVO_NO_ROW) {
        w->totals.matings++;
        evo_step_encounter(step, ENCOUNTER_MATING, mother, mate, 0);
    }
    evoi_blobs_announce(step, FIRST_BIRTH, child, mother);
}

void evoi_blobs_breed(evo_step *step, const turn *turn, size_t old_count)
{
    const world *w = evo_step_state(step);
    brood brood = {.first_row = w->blobs.count};
    choose_mothers(step, turn, old_count, &brood);
    pair_off(step, &brood);
    for (size_t i = 0; i < brood.count && !evo_step_failed(step); i++)
        evo_step_add_child(step, brood.mothers[i], brood.mates[i]);
    evo_step_parallel(step, brood.count, raise_young, &brood);
    for (size_t i = 0; i < brood.count && !evo_step_failed(step); i++)
        pay_for(step, brood.first_row + i, brood.mothers[i], brood.mates[i]);
}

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
    begin_life(step, row, evo_random_uniform(&random, -EVO_PI, EVO_PI), given);
}

// `diet` is 1 for carnivores and 0 for grazers, whatever their genomes say, or else ANY_DIET.
size_t evoi_blobs_found(evo_step *step, size_t count, const by_trait *traits, int diet)
{
    const world *w = evo_step_state(step);
    size_t first = evo_step_add(step, BLOBS, count);
    if (first == EVO_NO_ROW)
        return first;
    draw_traits(step, first, traits);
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
