// Food: where it grows, who eats it, and when it rots.
#include "lifelets.h"

// More than rounding can add to a distance anywhere in the largest world.
#define SLACK 1e-6

// Each share is added up singly, so a step with more would seem to hang. Ordinary ones have few.
enum { MOST_SHARES = 10000000, MORE_FOR_EACH_LIFELET = 100 };

// The nearest place inside the world.
point evoi_lifelets_confine(const world *w, point place)
{
    if (is_inside(w, place.x, place.y))
        return place;
    double scale = w->rules.world_radius / sqrt(place.x * place.x + place.y * place.y);
    while (!is_inside(w, place.x * scale, place.y * scale))
        scale *= 1 - 0x1p-52;
    return (point){place.x * scale, place.y * scale};
}

// Uniform over a disc, and then confined.
point evoi_lifelets_scatter(const world *w, point centre, double radius, evo_random *random)
{
    double distance = radius * sqrt(evo_random_uniform(random, 0, 1));
    point way = random_direction(random);
    return evoi_lifelets_confine(w,
                                 (point){centre.x + distance * way.x, centre.y + distance * way.y});
}

static size_t pieces_in_reach(const scene *scene, size_t row, uint32_t *pieces)
{
    const world *w = scene->w;
    return evo_neighbours_within(scene->food, w->x[row], w->y[row], w->rules.eat_radius, pieces,
                                 w->food.rows.count);
}

static void take_shares(const scene *scene, size_t row, const uint32_t *eaters, uint32_t *pieces)
{
    const world *w = scene->w;
    for (size_t i = 0, count = pieces_in_reach(scene, row, pieces); i < count; i++) {
        double share = w->food.energy[pieces[i]] / eaters[pieces[i]];
        double *tally = w->food.remains[pieces[i]] ? w->races.remains_eaten : w->races.food_eaten;
        w->eaten[row] += share;
        tally[w->race[row]] += share;
    }
}

static void clear_away(evo_step *step, const uint32_t *eaters)
{
    world *w = evo_step_state(step);
    size_t count = w->food.rows.count;
    uint8_t *gone = evo_step_scratch(step, count, sizeof *gone);
    if (!gone)
        return;
    uint32_t *steps_left = w->food.steps_left, rotten = 0;
    for (size_t i = 0; i < count; i++) {
        rotten += --steps_left[i] == 0;
        gone[i] = (steps_left[i] == 0) | (eaters[i] > 0);
    }
    for (size_t i = 0; rotten > 0 && i < count; i++)
        if (steps_left[i] == 0 && eaters[i] == 0)
            w->ledger.loss_rot += w->food.energy[i];
    evo_step_remove(step, FOOD, gone);
}

// Fills the column `eaten`, and removes what is eaten or rotten.
void evoi_lifelets_eat(evo_step *step, const scene *scene, const intent *intents)
{
    const world *w = scene->w;
    uint32_t *eaters = evo_step_scratch(step, w->food.rows.count, sizeof *eaters);
    uint32_t *pieces = evo_step_scratch(step, w->food.rows.count, sizeof *pieces);
    uint32_t *diners = evo_step_scratch(step, w->lifelets.count, sizeof *diners);
    if (evo_step_failed(step))
        return;
    size_t diner_count = 0, shares = 0;
    size_t most = MOST_SHARES + MORE_FOR_EACH_LIFELET * w->lifelets.count + w->food.rows.count;
    for (size_t row = 0; row < w->lifelets.count; row++) {
        // Most have seen that no piece can be in reach, which spares them the search.
        if (intents[row].food_distance - intents[row].speed > w->rules.eat_radius + SLACK)
            continue;
        size_t count = pieces_in_reach(scene, row, pieces);
        if ((shares += count) > most) {
            evo_step_fail(step, EVO_INVALID,
                          "eat_radius is %g, which splits food into more than %zu shares at once",
                          w->rules.eat_radius, most);
            return;
        }
        for (size_t i = 0; i < count; i++)
            eaters[pieces[i]]++;
        if (count > 0)
            diners[diner_count++] = (uint32_t)row;
    }
    for (size_t i = 0; i < diner_count; i++)
        take_shares(scene, diners[i], eaters, pieces);
    clear_away(step, eaters);
}

// Returns the rest of the piece's stream.
static evo_random lay(const evo_step *step, size_t piece)
{
    const world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_PIECE, w->food.rows.id[piece]);
    w->food.steps_left[piece] =
        (uint32_t)jittered(&random, w->rules.food_life, w->rules.food_life_jitter);
    return random;
}

void evoi_lifelets_leave_remains(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    size_t piece = w->energy[row] > 0 ? evo_step_add(step, FOOD, 1) : EVO_NO_ROW;
    if (piece == EVO_NO_ROW)
        return;
    lay(step, piece);
    w->food.x[piece] = w->x[row];
    w->food.y[piece] = w->y[row];
    w->food.energy[piece] = w->energy[row];
    w->food.remains[piece] = true;
}

static void fill_patch(const evo_step *step, size_t first, size_t end, point centre, double radius)
{
    world *w = evo_step_state(step);
    double mean = w->rules.food_energy, jitter = w->rules.food_energy_jitter;
    for (size_t piece = first; piece < end; piece++) {
        evo_random random = lay(step, piece);
        point place = evoi_lifelets_scatter(w, centre, radius, &random);
        w->food.x[piece] = place.x;
        w->food.y[piece] = place.y;
        w->food.energy[piece] = evo_random_uniform(&random, mean - jitter, mean + jitter);
        w->ledger.income_food += w->food.energy[piece];
    }
}

void evoi_lifelets_drop_patch(evo_step *step, point centre, double radius, size_t pieces)
{
    size_t first = evo_step_add(step, FOOD, pieces);
    if (first != EVO_NO_ROW)
        fill_patch(step, first, first + pieces, centre, radius);
}

void evoi_lifelets_drop_patches(evo_step *step, size_t count)
{
    const world *w = evo_step_state(step);
    size_t pieces = (size_t)w->rules.patch_pieces;
    for (size_t first = evo_step_add(step, FOOD, count * pieces); first < w->food.rows.count;
         first += pieces) {
        evo_random random = evo_step_random(step, DRAW_PATCH, w->food.rows.id[first]);
        point centre = evoi_lifelets_scatter(w, (point){0, 0}, w->rules.world_radius, &random);
        fill_patch(step, first, first + pieces, centre, w->rules.patch_radius);
    }
}

void evoi_lifelets_grow_food(evo_step *step)
{
    world *w = evo_step_state(step);
    double pieces = (double)w->rules.patch_pieces;
    w->patches_due += w->rules.food_rate / pieces;
    double due = floor(w->patches_due);
    w->patches_due -= due;
    double room = ceil(((double)w->rules.food_max - (double)w->food.rows.count) / pieces);
    if (due > 0 && room > 0)
        evoi_lifelets_drop_patches(step, (size_t)clamp(due, 0, room));
}
