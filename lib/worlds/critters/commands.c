// What a user can do to the grid, and ask about it.
#include "critters.h"

#include <inttypes.h>

typedef struct arguments {
    int64_t x, y, radius;
    int with;
    bool header;
} arguments;

#define AT(field) offsetof(arguments, field)

static const evo_param brush[] = {
    {"x", EVO_INTEGER, AT(x), .max = MAX_SIDE, .required = true, .help = "Cells from the left"},
    {"y", EVO_INTEGER, AT(y), .max = MAX_SIDE, .required = true, .help = "Cells from the top"},
    {"with", EVO_CHOICE, AT(with), .choices = (const char *const[]){"food", "wall", "empty", NULL},
     .help = "What the cells become"},
    {"radius", EVO_INTEGER, AT(radius), .max = MAX_SIDE, .help = "0 paints one cell"},
};

static const evo_param table_arguments[] = {
    {"header", EVO_FLAG, AT(header), true, .help = "False suits appending to earlier steps"},
};

static bool is_on_the_grid(evo_step *step, const arguments *given)
{
    const world *w = evo_step_state(step);
    if (!is_inside(w, given->x, given->y))
        evo_step_fail(step, EVO_INVALID,
                      "(%" PRId64 ", %" PRId64 ") is outside the %zu by %zu grid", given->x,
                      given->y, w->cells.width, w->cells.height);
    return !evo_step_failed(step);
}

static void paint(evo_step *step, const void *fields)
{
    world *w = evo_step_state(step);
    const arguments *given = fields;
    if (!is_on_the_grid(step, given))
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

static void describe_cell(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    if (!is_on_the_grid(step, given))
        return;
    evo_buffer *output = evo_step_output(step);
    size_t cell = cell_at(w, given->x, given->y);
    if (w->contents[cell] != CRITTER) {
        evo_buffer_print(output, "%s\n", evoi_critters_contents[w->contents[cell]]);
        return;
    }
    size_t row = w->occupant[cell];
    evo_buffer_print(
        output,
        "critter %" PRIu64 "\nage %d\nenergy %d\ncolour #%02x%02x%02x\nlast action %s\n"
        "heading %s\n",
        w->critters.id[row], w->age[row], w->energy[row], w->red[row], w->green[row], w->blue[row],
        evoi_critters_actions[w->last_action[row]], evoi_critters_headings[w->heading[row]]);
    float inputs[INPUTS];
    evoi_critters_sense(w, row, inputs);
    int distance = inputs[2] > 0 ? (int)inputs[2] : 0;
    size_t seen = cell_at(w, given->x + distance * step_x[w->heading[row]],
                          given->y + distance * step_y[w->heading[row]]);
    if (distance > 0)
        evo_buffer_print(output, "sees %s at %d\n", evoi_critters_contents[w->contents[seen]],
                         distance);
    else
        evo_buffer_print(output, "sees nothing\n");
}

static void list_decisions(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    uint8_t *choices = evo_step_scratch(step, w->critters.count, sizeof *choices);
    evoi_critters_think(step, choices);
    evo_buffer *output = evo_step_output(step);
    if (((const arguments *)fields)->header)
        evo_buffer_print(output,
                         "step,id,age,energy,distance,red,green,blue,heading,last_action,choice\n");
    for (size_t row = 0; !evo_step_failed(step) && row < w->critters.count; row++) {
        float inputs[INPUTS];
        evoi_critters_sense(w, row, inputs);
        evo_buffer_print(output, "%" PRIu64 ",%" PRIu64 ",", evo_step_time(step),
                         w->critters.id[row]);
        for (size_t i = 0; i < INPUTS; i++)
            evo_buffer_print(output, "%.0f,", inputs[i]);
        evo_buffer_print(output, "%s\n", evoi_critters_actions[choices[row]]);
    }
}

const evo_command evoi_critters_commands[] = {
    {"paint", paint, EVO_ARRAY(brush), sizeof(arguments), "Paints cells, but never over a critter"},
};

const evo_command evoi_critters_reports[] = {
    {"cell",
     describe_cell,
     {brush, 2, sizeof *brush},
     sizeof(arguments),
     "What a cell holds; of a critter, its state and what it sees"},
    {"decisions", list_decisions, EVO_ARRAY(table_arguments), sizeof(arguments),
     "CSV of each critter's eight inputs and its brain's choice, which breed_energy may overrule"},
};
