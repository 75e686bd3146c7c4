// What a user can ask about the grid and its critters.
#include "critters.h"

#include <inttypes.h>

typedef struct arguments {
    int64_t x, y;
    bool header;
} arguments;

#define AT(field) offsetof(arguments, field)

static const evo_param place[] = {
    {"x", EVO_INTEGER, AT(x), .max = MAX_SIDE, .required = true, .help = "Cells from the left"},
    {"y", EVO_INTEGER, AT(y), .max = MAX_SIDE, .required = true, .help = "Cells from the top"},
};

static const evo_param table_arguments[] = {
    {"header", EVO_FLAG, AT(header), true, .help = "False suits appending to earlier steps"},
};

static void describe_cell(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    if (!evoi_critters_require_cell(step, given->x, given->y))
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

const evo_command evoi_critters_reports[] = {
    {"cell", describe_cell, EVO_ARRAY(place), sizeof(arguments),
     "What a cell holds; of a critter, its state and what it sees"},
    {"decisions", list_decisions, EVO_ARRAY(table_arguments), sizeof(arguments),
     "CSV of each critter's eight inputs and its brain's choice, which breed_energy may overrule"},
};
