// Shots that hit fleas, and fleas that reach the shooter.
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
    double flown = clamp(dot(gap, path->along), 0, path->length);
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

void evoi_arena_settle_contacts(evo_step *step)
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
