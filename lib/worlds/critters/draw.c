#include "critters.h"

// Below this many pixels a cell, a heading's tick would only smudge the critter's colour.
enum { TICK_SCALE = 6 };

const evo_legend evoi_critters_legend[] = {
    [EMPTY] = {"empty", 0, 0x10141a},       [FOOD] = {"food", '*', 0x2fb344},
    [CORPSE] = {"corpse", 0, 0x2fb344},     [WALL] = {"wall", '#', 0xd8dce0},
    [CRITTER] = {"critter", 'o', 0x004bff}, [MARK] = {"kill", 'x', 0x7a1f24},
};

static void draw_cell(evo_step *step, size_t x, size_t y, content content)
{
    evo_shape cell = {(float)x,
                      (float)y,
                      (float)x + 1,
                      (float)y + 1,
                      .colour = evoi_critters_legend[content].colour,
                      .legend = content};
    evo_step_shape(step, EVO_SHAPE_CELL, &cell);
}

static evo_shape body_of(const world *w, size_t row)
{
    return (evo_shape){
        .x = (float)w->x[row] + 0.5f,
        .y = (float)w->y[row] + 0.5f,
        .radius = 0.5f,
        .colour = (uint32_t)(w->red[row] << 16 | w->green[row] << 8 | w->blue[row]),
        .legend = CRITTER,
        .id = w->critters.id[row],
    };
}

void evoi_critters_draw(evo_step *step)
{
    const world *w = evo_step_state(step);
    double scale =
        evo_step_frame(step, &(evo_frame){0, 0, (double)w->cells.width, (double)w->cells.height,
                                          evoi_critters_legend[EMPTY].colour});
    for (size_t i = 0; i < w->marks.count; i++)
        draw_cell(step, (size_t)w->mark_x[i], (size_t)w->mark_y[i], MARK);
    const uint8_t *cell = w->contents;
    for (size_t y = 0; y < w->cells.height; y++)
        for (size_t x = 0; x < w->cells.width; x++, cell++)
            if (*cell != EMPTY && *cell != CRITTER)
                draw_cell(step, x, y, is_food(*cell) ? FOOD : WALL);

    for (size_t row = 0; row < w->critters.count; row++) {
        evo_shape body = body_of(w, row);
        evo_step_shape(step, EVO_SHAPE_DISC, &body);
    }
    for (size_t row = 0; scale >= TICK_SCALE && row < w->critters.count; row++) {
        evo_shape body = body_of(w, row);
        evo_shape tick = {body.x,
                          body.y,
                          body.x + 0.4f * (float)step_x[w->heading[row]],
                          body.y + 0.4f * (float)step_y[w->heading[row]],
                          .width = 0.18f,
                          .colour = 0xffffff,
                          .legend = CRITTER};
        evo_step_shape(step, EVO_SHAPE_LINE, &tick);
    }
}
