// What a user can do to the grid.
#include "critters.h"

#include <inttypes.h>

typedef struct arguments {
    int64_t x, y, radius;
    int with;
} arguments;

#define AT(field) offsetof(arguments, field)

static const evo_param brush[] = {
    {"x", EVO_INTEGER, AT(x), .max = MAX_SIDE, .required = true, .help = "Cells from the left"},
    {"y", EVO_INTEGER, AT(y), .max = MAX_SIDE, .required = true, .help = "Cells from the top"},
    {"with", EVO_CHOICE, AT(with), .choices = (const char *const[]){"food", "wall", "empty", NULL},
     .help = "What the cells become"},
    {"radius", EVO_INTEGER, AT(radius), .max = MAX_SIDE, .help = "0 paints one cell"},
};

bool evoi_critters_require_cell(evo_step *step, int64_t x, int64_t y)
{
    const world *w = evo_step_state(step);
    if (!is_inside(w, x, y))
        evo_step_fail(step, EVO_INVALID,
                      "(%" PRId64 ", %" PRId64 ") is outside the %zu by %zu grid", x, y,
                      w->cells.width, w->cells.height);
    return !evo_step_failed(step);
}

static void paint(evo_step *step, const void *fields)
{
    world *w = evo_step_state(step);
    const arguments *given = fields;
    if (!evoi_critters_require_cell(step, given->x, given->y))
        return;
    uint8_t paint = (const uint8_t[]){FOOD, WALL, EMPTY}[given->with];
    int64_t radius = given->radius, right = w->rules.width - 1, bottom = w->rules.height - 1;
    for (int64_t y = clamp(given->y - radius, 0, bottom); y <= clamp(given->y + radius, 0, bottom);
         y++) {
        for (int64_t x = clamp(given->x - radius, 0, right);
             x <= clamp(given->x + radius, 0, right); x++) {
            uint8_t *cell = &w->contents[cell_at(w, x, y)];
            int64_t across = x - given->x, down = y - given->y;
            if (*cell == CRITTER || across * across + down * down > radius * radius)
                continue;
            w->food += is_food(paint) - is_food(*cell);
            w->walls += (paint == WALL) - (*cell == WALL);
            *cell = paint;
        }
    }
}

const evo_command evoi_critters_commands[] = {
    {"paint", paint, EVO_ARRAY(brush), sizeof(arguments), "Paints cells, but never over a critter"},
};
