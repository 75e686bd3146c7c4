// One step: everyone decides and moves. Then shots hit fleas, and fleas reach the shooter.
#include "arena.h"

#include <inttypes.h>

// With fewer of either, testing every pair is faster than building an index.
enum { MANY_SHOTS = 8, MANY_FLEAS = 48 };

// Where a shot flies in this step.
typedef struct path {
    const world *w;
    point start, along;
    double length;
    double reach; // a flea whose centre comes this near is touched
    double range; // no flea this far from the start is
} path;

static bool touches(const path *path, uint32_t flea)
{
    point gap = from_to(path->start, place_of(path->w, FLEA + flea));
    double flown = evoi_clamp(dot(gap, path->along), 0, path->length);
    point miss = {gap.x - flown * path->along.x, gap.y - flown * path->along.y};
    return dot(miss, miss) <= path->reach * path->reach;
}

static bool is_on_path(const evo_neighbour *flea, void *path)
{
    return touches(path, flea->index);
}

// What evo_neighbours_find() would answer.
static uint32_t find_without_index(path *path)
{
    const world *w = path->w;
    uint32_t nearest = EVO_NO_POINT;
    double least = path->range * path->range;
    for (uint32_t flea = 0; flea < w->bodies.count - FLEA; flea++) {
        point gap = from_to(path->start, place_of(w, FLEA + flea));
        if (dot(gap, gap) < least && touches(path, flea)) {
            nearest = flea;
            least = dot(gap, gap);
        }
    }
    return nearest;
}

// Most steps remove nothing, so a table's fates are made only when one is set.
static void doom(evo_step *step, uint8_t **fates, size_t count, size_t row, uint8_t fate)
{
    if (!*fates)
        *fates = evo_step_scratch(step, count, sizeof **fates);
    if (*fates)
        (*fates)[row] = fate;
}

static void fly_shots(evo_step *step, uint8_t **fates)
{
    const world *w = evo_step_state(step);
    size_t shots = w->shots.rows.count, fleas = count_fleas(w);
    path path = {w, .length = w->rules.shot_speed * seconds_of(w, 1),
                 .reach = w->rules.flea_radius + w->rules.shot_radius};
    path.range = 1.001 * (path.length + path.reach);
    const evo_neighbours *index =
        shots >= MANY_SHOTS && fleas >= MANY_FLEAS
            ? evo_step_neighbours(step, w->x + FLEA, w->y + FLEA, fleas, path.range)
            : NULL;

    uint8_t *spent = NULL;
    for (size_t shot = 0; shot < shots; shot++) {
        path.start = (point){w->shots.x[shot], w->shots.y[shot]};
        path.along = (point){w->shots.along_x[shot], w->shots.along_y[shot]};
        uint32_t flea = index ? evo_neighbours_find(index, path.start.x, path.start.y, path.range,
                                                    is_on_path, &path)
                              : find_without_index(&path);
        if (flea != EVO_NO_POINT) {
            doom(step, fates, w->bodies.count, FLEA + flea, IS_SHOT);
            doom(step, &spent, shots, shot, true);
        }
        w->shots.x[shot] += path.length * path.along.x;
        w->shots.y[shot] += path.length * path.along.y;
    }
    if (spent)
        evo_step_remove(step, SHOTS, spent);
}

static void find_biters(evo_step *step, uint8_t **fates)
{
    const world *w = evo_step_state(step);
    point shooter = place_of(w, SHOOTER);
    double reach = w->rules.shooter_radius + w->rules.flea_radius;
    for (size_t row = FLEA; row < w->bodies.count; row++) {
        point gap = from_to(shooter, place_of(w, row));
        if (dot(gap, gap) <= reach * reach && !(*fates && (*fates)[row]))
            doom(step, fates, w->bodies.count, row, HAS_FED);
    }
}

static void flash(evo_step *step, size_t row, encounter kind)
{
    const world *w = evo_step_state(step);
    size_t added = evo_step_add(step, FLASHES, 1);
    if (added == EVO_NO_ROW)
        return;
    w->flashes.kind[added] = (uint8_t)kind;
    w->flashes.x[added] = w->x[row];
    w->flashes.y[added] = w->y[row];
}

static void score_kill(evo_step *step, size_t row)
{
    world *w = evo_step_state(step);
    attempt *now = &w->attempt;
    now->kills++;
    now->score += w->rules.kill_score;
    flash(step, row, KILL);
    evo_step_encounter(step, KILL, SHOOTER, row, (double)w->rules.kill_score);
    if (now->played)
        return;
    evo_step_milestone(step, FIRST_KILL, SHOOTER, row,
                       "The shooter of attempt %" PRId64 " hit a flea", now->ordinal);
    if (now->kills >= GOOD_KILLS)
        evo_step_milestone(step, GOOD_ATTEMPT, SHOOTER, EVO_NO_ROW,
                           "The shooter of attempt %" PRId64 " made %d kills", now->ordinal,
                           GOOD_KILLS);
}

static void bite(evo_step *step, size_t row)
{
    world *w = evo_step_state(step);
    w->attempt.lives -= w->attempt.lives > 0;
    flash(step, row, BITE);
    evo_step_encounter(step, BITE, row, SHOOTER, 1);
    evoi_arena_credit_flea(step, row);
}

static void settle_contacts(evo_step *step)
{
    const world *w = evo_step_state(step);
    uint8_t *fates = NULL;
    fly_shots(step, &fates);
    find_biters(step, &fates);
    if (!fates)
        return;
    for (size_t row = FLEA; row < w->bodies.count && !evo_step_failed(step); row++) {
        if (fates[row] == IS_SHOT)
            score_kill(step, row);
        else if (fates[row] == HAS_FED)
            bite(step, row);
    }
    evo_step_remove(step, BODIES, fates);
}

enum { BATCH = 32 };

// What a brain or a player asks of the shooter in one step.
typedef struct orders {
    double gun_angle;
    double turn, walk; // from -1 to 1
    bool fire;
} orders;

// The remainder is exact, so this is the same on every machine.
static double wrap(double angle)
{
    return fabs(angle) <= EVO_PI ? angle : remainder(angle, 2 * EVO_PI);
}

static double bearing_of_nearest_flea(const world *w)
{
    point shooter = place_of(w, SHOOTER);
    size_t nearest = SHOOTER;
    double least = INFINITY;
    for (size_t row = FLEA; row < w->bodies.count; row++) {
        point gap = from_to(shooter, place_of(w, row));
        nearest = dot(gap, gap) < least ? row : nearest;
        least = dot(gap, gap) < least ? dot(gap, gap) : least;
    }
    return bearing(direction_of(w->heading[SHOOTER]), from_to(shooter, place_of(w, nearest)));
}

void evoi_arena_think(const world *w, evo_brain *brain, float outputs[OUTPUTS])
{
    float inputs[INPUTS] = {
        has_shooter(w) ? (float)(bearing_of_nearest_flea(w) / EVO_PI) : 0,
        (float)(seconds_of(w, w->attempt.steps) * w->rules.time_input_scale),
    };
    evo_brain_evaluate(brain, inputs, outputs);
}

static double within_reason(float output)
{
    return isnan(output) ? 0 : evoi_clamp(output, -1, 1);
}

static orders ask_brain(const world *w)
{
    float outputs[OUTPUTS];
    evoi_arena_think(w, w->attempt.brain, outputs);
    return (orders){wrap(w->heading[SHOOTER] + EVO_PI * within_reason(outputs[AIM])),
                    within_reason(outputs[TURN]), within_reason(outputs[WALK]), true};
}

static orders ask_player(world *w)
{
    w->attempt.played = true;
    point gap = from_to(place_of(w, SHOOTER), (point){w->controls.aim_x, w->controls.aim_y});
    return (orders){bearing(direction_of(0), gap), w->controls.turn, w->controls.walk,
                    w->controls.fire};
}

static void sense_shooter(const world *w, size_t flea, point facing, double senses[INPUTS])
{
    point gap = from_to(place_of(w, flea), place_of(w, SHOOTER));
    senses[BEARING_GAIN] = bearing(facing, gap) / EVO_PI;
    senses[DISTANCE_GAIN] = sqrt(dot(gap, gap)) / w->rules.arena_size;
}

// One flea's sums each wait for the last. In passes, the processor works on several fleas at once.
static void chase_together(const world *w, size_t first, size_t count)
{
    point facing[BATCH];
    double senses[BATCH][INPUTS];
    for (size_t i = 0; i < count; i++)
        facing[i] = direction_of(w->heading[first + i]);
    for (size_t i = 0; i < count; i++)
        sense_shooter(w, first + i, facing[i], senses[i]);

    double tick = seconds_of(w, 1), stride = w->rules.flea_speed * tick;
    double limit = w->rules.flea_turn_rate;
    for (size_t i = 0, row = first; i < count; i++, row++) {
        double rate = w->genes[BEARING_GAIN][row] * senses[i][BEARING_GAIN]
                      + w->genes[DISTANCE_GAIN][row] * senses[i][DISTANCE_GAIN]
                      + w->genes[TURN_BIAS][row];
        w->x[row] += stride * facing[i].x;
        w->y[row] += stride * facing[i].y;
        w->heading[row] = wrap(w->heading[row] + evoi_clamp(rate, -limit, limit) * tick);
    }
}

// A flea reads only itself and the shooter, which has yet to move. So it can move at once.
static void chase(evo_step *step, size_t begin, size_t end, void *context)
{
    (void)context;
    for (size_t flea = begin; flea < end; flea += BATCH)
        chase_together(evo_step_state(step), FLEA + flea, end - flea < BATCH ? end - flea : BATCH);
}

static void fire(evo_step *step, const orders *orders)
{
    world *w = evo_step_state(step);
    w->attempt.gun_angle = orders->gun_angle;
    if (!orders->fire || seconds_of(w, w->attempt.steps_since_shot) < w->rules.reload_time)
        return;
    size_t shot = evo_step_add(step, SHOTS, 1);
    if (shot == EVO_NO_ROW)
        return;
    point along = direction_of(orders->gun_angle);
    w->shots.x[shot] = w->x[SHOOTER];
    w->shots.y[shot] = w->y[SHOOTER];
    w->shots.along_x[shot] = along.x;
    w->shots.along_y[shot] = along.y;
    w->attempt.steps_since_shot = 0;
}

static void move_shooter(const world *w, const orders *orders)
{
    const rules *r = &w->rules;
    double tick = seconds_of(w, 1), stride = r->shooter_speed * orders->walk * tick;
    double edge = r->arena_size / 2;
    point facing = direction_of(w->heading[SHOOTER]);
    w->x[SHOOTER] = evoi_clamp(w->x[SHOOTER] + stride * facing.x, -edge, edge);
    w->y[SHOOTER] = evoi_clamp(w->y[SHOOTER] + stride * facing.y, -edge, edge);
    w->heading[SHOOTER] = wrap(w->heading[SHOOTER] + r->shooter_turn_rate * orders->turn * tick);
}

// The oldest rows come first, so one look tells whether any is due.
static void grow_older(evo_step *step, size_t table, size_t count, int32_t *ages, double lifetime)
{
    const world *w = evo_step_state(step);
    for (size_t row = 0; row < count; row++)
        ages[row]++;
    if (count == 0 || seconds_of(w, ages[0]) < lifetime)
        return;
    uint8_t *due = evo_step_scratch(step, count, sizeof *due);
    for (size_t row = 0; due && row < count; row++)
        due[row] = seconds_of(w, ages[row]) >= lifetime;
    evo_step_remove(step, table, due);
}

static void next_shooter(evo_step *step, ending ending)
{
    evoi_arena_end_attempt(step, ending);
    evoi_arena_breed_shooter(step);
}

void evoi_arena_step(evo_step *step)
{
    world *w = evo_step_state(step);
    if (!has_shooter(w)) {
        next_shooter(step, CUT_SHORT);
        return;
    }
    orders orders = w->controls.in_use ? ask_player(w) : ask_brain(w);
    evo_step_parallel(step, count_fleas(w), chase, NULL);
    fire(step, &orders);
    move_shooter(w, &orders);
    settle_contacts(step);
    grow_older(step, SHOTS, w->shots.rows.count, w->shots.age, w->rules.shot_lifetime);
    grow_older(step, FLASHES, w->flashes.rows.count, w->flashes.age, FLASH_SECONDS);
    evoi_arena_spawn_fleas(step);

    w->attempt.steps++;
    w->attempt.steps_since_shot++;
    if (w->attempt.lives == 0)
        next_shooter(step, BITTEN);
    else if (seconds_of(w, w->attempt.steps) >= w->rules.max_attempt_time)
        next_shooter(step, TIMED_OUT);
}

evo_brain *evoi_arena_brain(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    evo_brain *brain;
    float outputs[OUTPUTS];
    if (w->kind[row] == SHOOTER) {
        if (!evo_brain_clone(w->attempt.brain, &brain, evo_step_error(step)))
            evoi_arena_think(w, brain, outputs);
        return brain;
    }
    static const evo_dense one_neuron = {{INPUTS, 1}, EVO_ACTIVATION_LINEAR, EVO_ACTIVATION_LINEAR};
    float weights[GENES];
    for (size_t gene = 0; gene < GENES; gene++)
        weights[gene] = (float)w->genes[gene][row];
    double senses[INPUTS] = {0};
    if (has_shooter(w))
        sense_shooter(w, row, direction_of(w->heading[row]), senses);
    if (!evo_brain_create_dense(&one_neuron, weights, GENES, &brain, evo_step_error(step)))
        evo_brain_evaluate(brain, (const float[]){(float)senses[0], (float)senses[1]}, outputs);
    return brain;
}
