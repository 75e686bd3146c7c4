// One step: everyone decides and moves. Then shots hit fleas, and fleas reach the shooter.
#include "arena.h"

enum { BATCH = 32, GOOD_KILLS = 30 };
enum { MANY_SHOTS = 8, MANY_FLEAS = 48 }; // with fewer of either, an index does not pay

static double dot(point one, point other)
{
    return one.x * other.x + one.y * other.y;
}

static point way_to(const world *w, point from, size_t row)
{
    return (point){w->x[row] - from.x, w->y[row] - from.y};
}

static point way_between(const world *w, size_t from, size_t row)
{
    return way_to(w, (point){w->x[from], w->y[from]}, row);
}

// The angle from `facing` to `gap`, with left positive.
static double bearing(point facing, point gap)
{
    return evo_atan2(facing.x * gap.y - facing.y * gap.x, dot(facing, gap));
}

// The remainder is exact, so this is the same on every machine.
static double wrap(double angle)
{
    return fabs(angle) <= EVO_PI ? angle : remainder(angle, 2 * EVO_PI);
}

static double within(double value, double limit)
{
    return fabs(value) <= limit ? value : isnan(value) ? 0 : copysign(limit, value);
}

// Returns the outputs, which the brain holds.
static const float *think(evo_brain *brain, point senses)
{
    evo_brain_evaluate(brain, (const float[]){(float)senses.x, (float)senses.y},
                       (float[OUTPUTS]){0});
    return evo_brain_signals(brain, NULL) + SENSED;
}

static const float *think_facing(const world *w, evo_brain *brain, point facing)
{
    point senses = {0, seconds_of(w, w->now.steps) * w->params.time_input_scale};
    size_t nearest = shooter;
    double least = INFINITY;
    for (size_t row = flea; row < w->agents.count; row++) {
        point gap = way_between(w, shooter, row);
        nearest = dot(gap, gap) < least ? row : nearest;
        least = evoi_min(dot(gap, gap), least);
    }
    if (has_shooter(w))
        senses.x = bearing(facing, way_between(w, shooter, nearest)) / EVO_PI;
    return think(brain, senses);
}

void evoi_arena_think(const world *w, evo_brain *brain)
{
    think_facing(w, brain, direction_of(has_shooter(w) ? w->heading[shooter] : 0));
}

// Its bearing and its distance.
static point sense_shooter(const world *w, size_t row, point facing)
{
    point gap = way_between(w, row, shooter);
    return (point){bearing(facing, gap) / EVO_PI, sqrt(dot(gap, gap)) / w->params.arena_size};
}

// A flea reads only itself and the shooter, which has yet to move, so it can move at once. Its sums
// each wait for the last, but in passes the processor works on several fleas together.
static void chase(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = context;
    double tick = seconds_of(w, 1), stride = w->params.flea_speed * tick;
    point facing[BATCH], senses[BATCH];
    for (size_t first = flea + begin; first < flea + end; first += BATCH) {
        size_t count = evo_min(flea + end - first, BATCH);
        for (size_t i = 0; i < count; i++)
            facing[i] = direction_of(w->heading[first + i]);
        for (size_t i = 0; i < count; i++)
            senses[i] = sense_shooter(w, first + i, facing[i]);
        for (size_t i = 0, row = first; i < count; i++, row++) {
            point gains = {w->bearing_gain[row], w->distance_gain[row]};
            double rate = w->brain[row] ? *think(w->brain[row], senses[i])
                                        : dot(gains, senses[i]) + w->turn_bias[row];
            w->x[row] += stride * facing[i].x;
            w->y[row] += stride * facing[i].y;
            w->heading[row] = wrap(w->heading[row] + within(rate, w->params.flea_turn_rate) * tick);
        }
    }
}

static void fire(evo_step *step, world *w)
{
    size_t shot = evo_step_add(step, SHOTS, 1);
    if (shot == EVO_NO_ROW)
        return;
    point along = direction_of(w->now.gun_angle);
    w->shots.x[shot] = w->x[shooter];
    w->shots.y[shot] = w->y[shooter];
    w->shots.along_x[shot] = along.x;
    w->shots.along_y[shot] = along.y;
    w->now.steps_since_shot = 0;
}

// Aims the gun, and returns the controls that the player or the brain holds.
static evoi_inputs decide(world *w, point facing)
{
    if (w->inputs.in_use) {
        point gap = {w->inputs.aim_x - w->x[shooter], w->inputs.aim_y - w->y[shooter]};
        w->now.played = true;
        w->now.gun_angle = bearing(direction_of(0), gap);
        return w->inputs;
    }
    const float *out = think_facing(w, w->now.brain, facing);
    w->now.gun_angle = wrap(w->heading[shooter] + EVO_PI * within(out[AIM], 1));
    return (evoi_inputs){.walk = within(out[WALK], 1), .turn = within(out[TURN], 1), .fire = true};
}

static void move_shooter(const world *w, point facing, evoi_inputs held)
{
    double tick = seconds_of(w, 1), stride = w->params.shooter_speed * held.walk * tick;
    w->x[shooter] = within(w->x[shooter] + stride * facing.x, w->params.arena_size / 2);
    w->y[shooter] = within(w->y[shooter] + stride * facing.y, w->params.arena_size / 2);
    w->heading[shooter] =
        wrap(w->heading[shooter] + w->params.shooter_turn_rate * held.turn * tick);
}

// Where a shot flies in this step. A flea whose centre comes within `reach` is touched.
typedef struct path {
    const world *w;
    point start, along;
    double length, reach;
} path;

static bool touches(const evo_neighbour *target, void *context)
{
    const path *p = context;
    point gap = way_to(p->w, p->start, flea + target->index);
    double flown = evoi_clamp(dot(gap, p->along), 0, p->length);
    point miss = {gap.x - flown * p->along.x, gap.y - flown * p->along.y};
    return dot(miss, miss) <= p->reach * p->reach;
}

static uint32_t find_victim(const evo_neighbours *index, path p, double range)
{
    if (index) // a copy, so that the compiler may keep the path itself in registers
        return evo_neighbours_find(index, p.start.x, p.start.y, range, touches, (path[]){p});
    uint32_t nearest = EVO_NO_POINT;
    double least = range * range;
    for (uint32_t i = 0; i < p.w->agents.count - flea; i++) {
        point gap = way_to(p.w, p.start, flea + i);
        if (dot(gap, gap) < least && touches(&(evo_neighbour){.index = i}, &p)) {
            nearest = i;
            least = dot(gap, gap);
        }
    }
    return nearest;
}

// Most steps remove nothing, so a table's fates are made only when one is set.
static void doom(evo_step *step, uint8_t **fates, size_t count, size_t row, uint8_t fate)
{
    if (*fates || (*fates = evo_step_scratch(step, count, sizeof **fates)))
        (*fates)[row] = fate;
}

static void fly_shots(evo_step *step, const world *w, uint8_t **fates)
{
    size_t shots = w->shots.rows.count, fleas = w->agents.count - flea;
    path p = {w, .length = w->params.shot_speed * seconds_of(w, 1),
              .reach = w->params.flea_radius + w->params.shot_radius};
    double range = 1.001 * (p.length + p.reach), outmost = 0; // most shots have flown past them all
    for (size_t row = flea; row < w->agents.count; row++)
        outmost = evoi_max(outmost, evoi_max(fabs(w->x[row]), fabs(w->y[row])));
    const evo_neighbours *index = NULL;
    if (shots >= MANY_SHOTS && fleas >= MANY_FLEAS)
        index = evo_step_neighbours(step, w->x + flea, w->y + flea, fleas, range);
    uint8_t *spent = NULL;
    for (size_t shot = 0; shot < shots; shot++) {
        p.start = (point){w->shots.x[shot], w->shots.y[shot]};
        p.along = (point){w->shots.along_x[shot], w->shots.along_y[shot]};
        bool past = evoi_max(fabs(p.start.x), fabs(p.start.y)) > outmost + range;
        uint32_t victim = past ? EVO_NO_POINT : find_victim(index, p, range);
        if (victim != EVO_NO_POINT)
            doom(step, fates, w->agents.count, flea + victim, EVO_CAUSE(shot));
        if (seconds_of(w, ++w->shots.age[shot]) >= w->params.shot_lifetime
            || victim != EVO_NO_POINT)
            doom(step, &spent, shots, shot, true);
        w->shots.x[shot] += p.length * p.along.x;
        w->shots.y[shot] += p.length * p.along.y;
    }
    if (spent)
        evo_step_remove(step, SHOTS, spent);
}

static void flash(evo_step *step, const world *w, size_t row, uint8_t kind)
{
    size_t added = evo_step_add(step, FLASHES, 1);
    if (added == EVO_NO_ROW)
        return;
    w->flashes.kind[added] = kind;
    w->flashes.x[added] = w->x[row];
    w->flashes.y[added] = w->y[row];
}

static void score_kill(evo_step *step, world *w, size_t row)
{
    attempt *now = &w->now;
    now->kills++;
    now->score += w->params.kill_score;
    flash(step, w, row, KILL);
    evo_step_encounter(step, KILL, shooter, row, w->params.kill_score);
    if (!now->played)
        evo_step_milestone(step, FIRST_KILL, shooter, row,
                           "The shooter of attempt %" PRId64 " hit a flea", now->attempt);
    if (!now->played && now->kills >= GOOD_KILLS)
        evo_step_milestone(step, GOOD_ATTEMPT, shooter, EVO_NO_ROW,
                           "The shooter of attempt %" PRId64 " made %d kills", now->attempt,
                           GOOD_KILLS);
}

static void settle_contacts(evo_step *step, world *w)
{
    uint8_t *fates = NULL, *faded = NULL;
    fly_shots(step, w, &fates);
    double reach = w->params.shooter_radius + w->params.flea_radius;
    point target = {w->x[shooter], w->y[shooter]};
    for (size_t row = flea; row < w->agents.count; row++) {
        point gap = way_to(w, target, row);
        if (fates && fates[row]) {
            score_kill(step, w, row);
        } else if (dot(gap, gap) <= reach * reach) {
            doom(step, &fates, w->agents.count, row, EVO_CAUSE(fed));
            w->now.lives -= w->now.lives > 0;
            flash(step, w, row, BITE);
            evo_step_encounter(step, BITE, row, shooter, 1);
        }
    }
    if (fates) {
        evoi_arena_credit_fleas(step, fates);
        evo_step_remove(step, BODIES, fates);
    }
    for (size_t row = 0; row < w->flashes.rows.count; row++)
        if (seconds_of(w, ++w->flashes.age[row]) >= FLASH_SECONDS)
            doom(step, &faded, w->flashes.rows.count, row, true);
    if (faded)
        evo_step_remove(step, FLASHES, faded);
}

void evoi_arena_step(evo_step *step)
{
    world *w = evo_step_state(step);
    if (!has_shooter(w)) {
        evoi_arena_next_shooter(step, CUT_SHORT);
        return;
    }
    point facing = direction_of(w->heading[shooter]);
    evoi_inputs held = decide(w, facing);
    evo_step_parallel(step, w->agents.count - flea, chase, w);
    if (held.fire && seconds_of(w, w->now.steps_since_shot) >= w->params.reload_time)
        fire(step, w);
    move_shooter(w, facing, held);
    settle_contacts(step, w);
    evoi_arena_spawn_fleas(step);
    w->now.steps++;
    w->now.steps_since_shot++;
    if (w->now.lives == 0 || seconds_of(w, w->now.steps) >= w->params.max_attempt_time)
        evoi_arena_next_shooter(step, w->now.lives == 0 ? BITTEN : TIMED_OUT);
}

evo_brain *evoi_arena_brain(evo_step *step, size_t row)
{
    static const evo_dense one_neuron = {{SENSED, 1}, EVO_ACTIVATION_LINEAR, EVO_ACTIVATION_LINEAR};
    const world *w = evo_step_state(step);
    const evo_brain *own = w->kind[row] == shooter ? w->now.brain : w->brain[row];
    const float weights[] = {(float)w->bearing_gain[row], (float)w->distance_gain[row],
                             (float)w->turn_bias[row]};
    evo_brain *brain;
    if (own ? evo_brain_clone(own, &brain, evo_step_error(step))
            : evo_brain_create_dense(&one_neuron, weights, 3, &brain, evo_step_error(step)))
        return NULL;
    if (w->kind[row] == shooter)
        evoi_arena_think(w, brain);
    else if (has_shooter(w))
        think(brain, sense_shooter(w, row, direction_of(w->heading[row])));
    return brain;
}
