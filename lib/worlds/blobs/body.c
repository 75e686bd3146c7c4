// What each blob does by itself in a step: it heals, learns, grows, moves and ages.
#include "blobs.h"

// Centres stay this far from a barrier, so that rounding never puts one in the next room.
static const double clearance = 0.001;

span evoi_blobs_room(const rules *r, double x)
{
    int64_t room = room_at(r, x);
    double width = r->width / (double)(r->barriers + 1);
    return (span){room == 0 ? 0 : (double)room * width + clearance,
                  room == r->barriers ? r->width : (double)(room + 1) * width - clearance};
}

static span walls_beside(const rules *r, double x, double y)
{
    bool open = r->barriers == 0
                || (r->barrier_gap > 0 && fabs(2 * y - r->height) <= r->barrier_gap * r->height);
    return open ? (span){0, r->width} : evoi_blobs_room(r, x);
}

static inline void grow(const world *w, size_t row, const tally *tally)
{
    const rules *r = &w->rules;
    const double healing[] = {r->heal_rate, r->heal_rate * r->repair_factor};
    w->damage[row] = (float)most(0, w->damage[row] - healing[w->has[REPAIR][row]]) + tally->blows;
    if (tally->teachers > 0) {
        double own = w->trait[CULTURE][row], met = tally->customs / (double)tally->teachers;
        w->trait[CULTURE][row] = (float)clamp(own + r->culture_rate * (met - own), 0, 1);
    }
    w->old_x[row] = w->x[row];
    w->old_y[row] = w->y[row];
    w->old_radius[row] = (float)w->radius[row];
    double earned = 4 * w->power[row] / threshold_of(w, row) - 1;
    w->maturity[row] = (float)clamp(earned, w->maturity[row], 1);
    w->radius[row] = radius_of(w, row);
}

static inline velocity relax(const evo_step *step, const world *w, size_t row, velocity v)
{
    double speed = sqrt((double)v.x * v.x + (double)v.y * v.y);
    double next = least(speed + w->rules.speed_relax * (wanted_speed(w, row) - speed), MAX_SPEED);
    if (speed > 0)
        return (velocity){(float)(v.x * (next / speed)), (float)(v.y * (next / speed))};
    if (next == 0)
        return v;
    evo_random random = evo_step_random(step, DRAW_HEADING, w->blobs.id[row]);
    double heading = evo_random_uniform(&random, -EVO_PI, EVO_PI);
    return (velocity){(float)(next * evo_cos(heading)), (float)(next * evo_sin(heading))};
}

static inline velocity wander(const evo_step *step, const world *w, size_t row, velocity v)
{
    evo_random random = evo_step_random(step, DRAW_WANDER, w->blobs.id[row]);
    double sine = evo_sin(w->rules.wander_turn * evo_random_uniform(&random, -1, 1));
    double cosine = sqrt(1 - sine * sine); // the turn is less than a right angle
    return (velocity){(float)(v.x * cosine - v.y * sine), (float)(v.x * sine + v.y * cosine)};
}

// Serves for either axis. `across` is the speed towards `walls.right`.
static void turn_at(const rules *r, span walls, double place, double radius, float *across,
                    float *along, evo_random *random)
{
    if (place - radius < walls.left && *across < 0)
        *across = (float)(r->wall_push - *across);
    else if (place + radius > walls.right && *across > 0)
        *across = (float)(-r->wall_push - *across);
    else
        return;
    *along += (float)(r->wall_jiggle * evo_random_uniform(random, -1, 1));
}

static inline void advance(const evo_step *step, const world *w, size_t row, velocity v,
                           double pace)
{
    const rules *r = &w->rules;
    double x = w->x[row] + pace * v.x, y = clamp(w->y[row] + pace * v.y, 0, r->height);
    span sides = walls_beside(r, w->x[row], y);
    double radius = w->radius[row];
    if (least(least(x - sides.left, sides.right - x), least(y, r->height - y)) < radius) {
        evo_random random = evo_step_random(step, DRAW_WALL, w->blobs.id[row]);
        turn_at(r, sides, x, radius, &v.x, &v.y, &random);
        turn_at(r, (span){0, r->height}, y, radius, &v.y, &v.x, &random);
        x = clamp(x, sides.left, sides.right);
    }
    w->x[row] = x;
    w->y[row] = y;
    w->vx[row] = v.x;
    w->vy[row] = v.y;
}

static inline void move(const evo_step *step, const world *w, size_t row, const tally *tally)
{
    velocity v = {w->vx[row], w->vy[row]};
    if (tally->pushes > 0) {
        v.x += tally->push_x / (float)tally->pushes;
        v.y += tally->push_y / (float)tally->pushes;
    }
    v = relax(step, w, row, v);
    if (w->has[WANDER][row])
        v = wander(step, w, row, v);
    advance(step, w, row, v, tally->is_stalking ? w->rules.stalk_speed : 1);
}

static inline fate fate_of(const world *w, size_t row)
{
    if (w->damage[row] > w->rules.toughness * w->radius[row])
        return WOUNDS;
    if (w->power[row] <= 0)
        return STARVATION;
    return w->age[row] >= w->life_length[row] && w->life_length[row] > 0 ? OLD_AGE : LIVES;
}

// Without `restrict`, every store to a column would make the compiler read `w` again.
static void live(const evo_step *step, const world *restrict w, const turn *restrict turn,
                 size_t begin, size_t end)
{
    for (size_t row = begin; row < end; row++)
        grow(w, row, &turn->tallies[row]);
    for (size_t row = begin; row < end; row++)
        move(step, w, row, &turn->tallies[row]);
    for (size_t row = begin; row < end; row++) {
        w->age[row] += w->age[row] < UINT32_MAX;
        w->mark_steps[row] = (uint8_t)(w->mark_steps[row] - (w->mark_steps[row] > 0));
        fate fate = fate_of(w, row);
        turn->fates[row] = (uint8_t)fate;
        turn->is_ready[row] = (w->power[row] >= threshold_of(w, row))
                              & (turn->contacts[row] <= w->rules.spawn_max_overlaps);
    }
}

// A stretch at a time, so that each loop finds in the cache what the last one wrote.
void evoi_blobs_live(evo_step *step, size_t begin, size_t end, void *context)
{
    enum { STRETCH = 256 };
    for (size_t first = begin; first < end; first += STRETCH)
        live(step, evo_step_state(step), context, first,
             end - first < STRETCH ? end : first + STRETCH);
}
