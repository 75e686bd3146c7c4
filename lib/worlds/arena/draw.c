// The picture of the arena. Its y grows downward, so every y is turned over here.
#include "arena.h"

// In an arena fewer pixels wide than this, the panels could not be read.
enum { PANEL_PIXELS = 300 };

enum { BACKGROUND = 0x0a0c10, EYE = 0x3a2208 };

#define MARGIN 0.05 // of the side

const evo_legend evoi_arena_legend[] = {
    [SHOOTER] = {"shooter", '@', 0x4dabf7}, [FLEA] = {"flea", 'f', 0xe8913a},
    [KEY_GUN] = {"gun", 0, 0xf1f3f5},       [KEY_SHOT] = {"shot", '.', 0xfff3bf},
    [KEY_KILL] = {"kill", '*', 0x69db7c},   [KEY_BITE] = {"bite", '!', 0xff4d4d},
    [KEY_FLOOR] = {"floor", 0, 0x1a1f27},   [KEY_PANEL] = {"panel", 0, 0x9aa4b2},
};

static evo_shape shape_at(point place, double radius, uint32_t key)
{
    return (evo_shape){(float)place.x, (float)-place.y, .radius = (float)radius,
                       .colour = evoi_arena_legend[key].colour, .legend = key};
}

static void draw_ray(evo_step *step, evo_shape from, point along, double length, double width)
{
    from.x2 = from.x + (float)(length * along.x);
    from.y2 = from.y - (float)(length * along.y);
    from.width = (float)width;
    evo_step_shape(step, EVO_SHAPE_LINE, &from);
}

static double radius_of(const world *w, size_t row)
{
    return w->kind[row] == SHOOTER ? w->rules.shooter_radius : w->rules.flea_radius;
}

static void draw_bodies(evo_step *step)
{
    const world *w = evo_step_state(step);
    // From the last row, so that the shooter lies on top.
    for (size_t row = w->bodies.count; row-- > 0;) {
        evo_shape body = shape_at(place_of(w, row), radius_of(w, row), w->kind[row]);
        body.id = w->bodies.id[row];
        evo_step_shape(step, EVO_SHAPE_DISC, &body);
    }
}

static void draw_headings(evo_step *step, double pixel)
{
    const world *w = evo_step_state(step);
    for (size_t row = 0; row < w->bodies.count; row++) {
        double radius = radius_of(w, row);
        evo_shape tick = shape_at(place_of(w, row), 0, w->kind[row]);
        tick.colour = EYE;
        if (radius >= 3 * pixel)
            draw_ray(step, tick, direction_of(w->heading[row]), 0.85 * radius, 0.3 * radius);
    }
}

static void draw_gunfire(evo_step *step, double pixel)
{
    const world *w = evo_step_state(step);
    const rules *r = &w->rules;
    if (has_shooter(w))
        draw_ray(step, shape_at(place_of(w, SHOOTER), 0, KEY_GUN),
                 direction_of(w->attempt.gun_angle), 3 * r->shooter_radius,
                 0.4 * r->shooter_radius);
    // A streak of the last two steps' flight, which does not reach back past the gun.
    for (size_t shot = 0; shot < w->shots.rows.count; shot++)
        draw_ray(step, shape_at((point){w->shots.x[shot], w->shots.y[shot]}, 0, KEY_SHOT),
                 (point){w->shots.along_x[shot], w->shots.along_y[shot]},
                 -r->shot_speed * seconds_of(w, w->shots.age[shot] < 2 ? 1 : 2),
                 fmax(2 * r->shot_radius, 1.5 * pixel));
}

static void draw_flashes(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (size_t i = 0; i < w->flashes.rows.count; i++) {
        double faded = fmin(seconds_of(w, w->flashes.age[i]) / FLASH_SECONDS, 1);
        evo_shape ring = shape_at((point){w->flashes.x[i], w->flashes.y[i]},
                                  w->rules.flea_radius * (1 + 2 * faded),
                                  w->flashes.kind[i] == KILL ? KEY_KILL : KEY_BITE);
        ring.width = (float)(w->rules.flea_radius / 2);
        ring.colour |= (uint32_t)(200 * faded) << 24;
        evo_step_shape(step, EVO_SHAPE_RING, &ring);
    }
}

void evoi_arena_draw(evo_step *step)
{
    const world *w = evo_step_state(step);
    double side = w->rules.arena_size, framed = side * (1 + 2 * MARGIN);
    double scale =
        evo_step_frame(step, &(evo_frame){-framed / 2, -framed / 2, framed, framed, BACKGROUND});
    double pixel = scale > 0 ? fmin(1 / scale, side) : side;

    evo_shape floor = shape_at((point){-side / 2, side / 2}, 0, KEY_FLOOR);
    floor.x2 = floor.y2 = (float)(side / 2);
    evo_step_shape(step, EVO_SHAPE_CELL, &floor);
    if (side >= PANEL_PIXELS * pixel)
        evoi_arena_draw_panels(step);
    draw_flashes(step);
    draw_bodies(step);
    draw_headings(step, pixel);
    draw_gunfire(step, pixel);
}
