// Food: where it grows, who eats it, and when it rots.
#include "lifelets.h"

#include <string.h>

// More than rounding can add to a distance that is within a meal's reach, even as a float.
#define SLACK 0.01

// With more shares than this for each lifelet and piece, it is quicker to add them up by area.
enum { MOST_SHARES = 8 };

enum { KEEPS, IS_EATEN, ROTS };

typedef struct meal {
    const turn *turn;
    uint8_t *dines;   // for each lifelet
    uint32_t *eaters; // for each piece
    uint8_t *ends;    // for each piece
    uint32_t *pieces; // those in one lifelet's reach
    size_t room, shares;
} meal;

// Advances `*at` to the next of `count` marks that is `mark`. Quick where those are rare.
static bool seek(const uint8_t *marks, uint8_t mark, size_t *at, size_t count)
{
    const uint8_t *found = memchr(marks + *at, mark, count - *at);
    if (found)
        *at = (size_t)(found - marks);
    return found;
}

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

static void find_diners(evo_step *step, size_t begin, size_t end, void *context)
{
    const meal *meal = context;
    const turn *turn = meal->turn;
    const world *w = evo_step_state(step);
    double reach = w->rules.eat_radius;
    for (size_t row = begin; row < end; row++) {
        // Most have seen that no piece can be in reach, which spares them the search.
        if (turn->outlooks[row].food_distance - turn->intents[row].speed > reach + SLACK)
            continue;
        meal->dines[row] =
            evo_neighbours_find(turn->scene.food, w->x[row], w->y[row], reach, NULL, NULL)
            != EVO_NO_POINT;
    }
}

static size_t list_pieces_in_reach(const meal *meal, size_t row)
{
    const world *w = meal->turn->scene.w;
    return evo_neighbours_within(meal->turn->scene.food, w->x[row], w->y[row], w->rules.eat_radius,
                                 meal->pieces, meal->room);
}

// Returns false if there are too many shares to go on, or on failure.
static bool count_eaters(evo_step *step, meal *meal, size_t row)
{
    const world *w = evo_step_state(step);
    size_t count = list_pieces_in_reach(meal, row);
    if ((meal->shares += count) > MOST_SHARES * (w->lifelets.count + w->food.rows.count))
        return false;
    if (count > meal->room) {
        meal->room = 2 * count;
        meal->pieces = evo_step_scratch(step, meal->room, sizeof *meal->pieces);
        if (!meal->pieces)
            return false;
        list_pieces_in_reach(meal, row);
    }
    for (size_t i = 0; i < count; i++)
        meal->eaters[meal->pieces[i]]++;
    return true;
}

static void take_shares(const meal *meal, size_t row)
{
    const world *w = meal->turn->scene.w;
    for (size_t i = 0, count = list_pieces_in_reach(meal, row); i < count; i++) {
        size_t piece = meal->pieces[i];
        double share = w->food.energy[piece] / meal->eaters[piece];
        double *tally = w->food.remains[piece] ? w->races.remains_eaten : w->races.food_eaten;
        w->eaten[row] += share;
        tally[w->race[row]] += share;
    }
}

// The same shares, for a crowd in which many reach many pieces.
static void share_by_area(evo_step *step, const meal *meal)
{
    const world *w = evo_step_state(step);
    const evo_points diners = {w->x, w->y, w->lifelets.count};
    const evo_points food = {w->food.x, w->food.y, w->food.rows.count};
    const double *eaters = evo_step_sum_within(step, &diners, NULL, &food, w->rules.eat_radius);
    double *shares = evo_step_scratch(step, food.count, sizeof *shares);
    for (int remains = 0; shares && remains < 2; remains++) {
        for (size_t piece = 0; piece < food.count; piece++) {
            meal->eaters[piece] = (uint32_t)eaters[piece];
            bool counts = eaters[piece] > 0 && w->food.remains[piece] == remains;
            shares[piece] = counts ? w->food.energy[piece] / eaters[piece] : 0;
        }
        const double *eaten =
            evo_step_sum_within(step, &food, shares, &diners, w->rules.eat_radius);
        double *tally = remains ? w->races.remains_eaten : w->races.food_eaten;
        for (size_t row = 0; eaten && row < diners.count; row++) {
            w->eaten[row] += eaten[row];
            tally[w->race[row]] += eaten[row];
        }
    }
}

static void age_pieces(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const meal *meal = context;
    uint32_t *restrict steps_left = w->food.steps_left;
    const uint32_t *restrict eaters = meal->eaters;
    uint8_t *restrict ends = meal->ends;
    for (size_t i = begin; i < end; i++) {
        steps_left[i]--;
        ends[i] = eaters[i] > 0 ? IS_EATEN : steps_left[i] == 0 ? ROTS : KEEPS;
    }
}

// Fills the column `eaten`, and removes what is eaten or rotten.
void evoi_lifelets_eat(evo_step *step, const turn *turn)
{
    world *w = evo_step_state(step);
    size_t lifelets = w->lifelets.count, pieces = w->food.rows.count;
    meal meal = {.turn = turn};
    meal.dines = evo_step_scratch(step, lifelets, sizeof *meal.dines);
    meal.eaters = evo_step_scratch(step, pieces, sizeof *meal.eaters);
    meal.ends = evo_step_scratch(step, pieces, sizeof *meal.ends);
    evo_step_parallel(step, lifelets, find_diners, &meal);
    if (evo_step_failed(step))
        return;
    bool few = true;
    for (size_t row = 0; few && seek(meal.dines, true, &row, lifelets); row++)
        few = count_eaters(step, &meal, row);
    for (size_t row = 0; few && seek(meal.dines, true, &row, lifelets); row++)
        take_shares(&meal, row);
    if (!few)
        share_by_area(step, &meal);
    evo_step_parallel(step, pieces, age_pieces, &meal);
    for (size_t piece = 0; seek(meal.ends, ROTS, &piece, pieces); piece++)
        w->ledger.loss_rot += w->food.energy[piece];
    evo_step_remove(step, FOOD, meal.ends);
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
