// What users see of critters, and do to them: tables, the picture, reports and the brush.
#include "critters.h"

#define AT(field) offsetof(world, field)

static const char *const contents[] = {"empty", "food", "corpse", "wall", "critter", NULL};
static const evo_legend legend[] = {
    {"empty", 0, 0x10141a},  {"food", '*', 0x2fb344},    {"corpse", 0, 0x2fb344},
    {"wall", '#', 0xd8dce0}, {"critter", 'o', 0x004bff}, {"kill", 'x', 0x7a1f24},
};
static const int across[] = {0, 1, 0, -1}, down[] = {-1, 0, 1, 0};

size_t evoi_critters_count(const world *w, uint8_t content)
{
    uint32_t count = 0;
    for (size_t cell = 0; cell < w->cells.width * w->cells.height; cell++)
        count += w->contents[cell] == content;
    return count;
}

static void measure(evo_step *step)
{
    world *w = evo_step_state(step);
    w->food = (int64_t)(evoi_critters_count(w, FOOD) + evoi_critters_count(w, CORPSE));
    w->walls = (int64_t)evoi_critters_count(w, WALL);
}

static void draw_cell(evo_step *step, float x, float y, uint32_t content)
{
    evo_shape cell = {x, y, x + 1, y + 1, .colour = legend[content].colour, .legend = content};
    evo_step_shape(step, EVO_SHAPE_CELL, &cell);
}

static void draw(evo_step *step)
{
    const world *w = evo_step_state(step);
    double scale = evo_step_frame(
        step, &(evo_frame){0, 0, w->params.width, w->params.height, legend[EMPTY].colour});
    for (size_t i = 0; i < w->marks.count; i++)
        draw_cell(step, (float)w->mark_x[i], (float)w->mark_y[i], MARK);
    const uint8_t *cell = w->contents;
    for (size_t y = 0; y < w->cells.height; y++)
        for (size_t x = 0; x < w->cells.width; x++, cell++)
            if (*cell != EMPTY && *cell != CRITTER)
                draw_cell(step, (float)x, (float)y, *cell == WALL ? WALL : FOOD);
    for (size_t row = 0; row < w->agents.count; row++) {
        float x = (float)w->x[row] + 0.5f, y = (float)w->y[row] + 0.5f;
        uint32_t colour = (uint32_t)(w->red[row] << 16 | w->green[row] << 8 | w->blue[row]);
        evo_shape body = {
            x, y, .radius = 0.5f, .colour = colour, .legend = CRITTER, .id = w->agents.id[row]};
        evo_shape tick = {x,
                          y,
                          x + 0.4f * (float)across[w->heading[row]],
                          y + 0.4f * (float)down[w->heading[row]],
                          .width = 0.18f,
                          .colour = 0xffffff,
                          .legend = CRITTER};
        evo_step_shape(step, EVO_SHAPE_DISC, &body);
        if (scale >= 6) // in fewer pixels it would only smudge the colour
            evo_step_shape(step, EVO_SHAPE_LINE, &tick);
    }
}

typedef struct arguments {
    int64_t x, y, radius;
    int with;
    bool header;
} arguments;

#define NAMED(field, type) #field, type, offsetof(arguments, field)
static const evo_param brush[] = {
    {NAMED(x, EVO_INTEGER), .max = MAX_SIDE, .required = true, .help = "Cells from the left"},
    {NAMED(y, EVO_INTEGER), .max = MAX_SIDE, .required = true, .help = "Cells from the top"},
    {NAMED(with, EVO_CHOICE), .choices = (const char *const[]){"food", "wall", "empty", NULL},
     .help = "What the cells become"},
    {NAMED(radius, EVO_INTEGER), .max = MAX_SIDE, .help = "0 paints one cell"},
};
static const evo_param header[] = {
    {NAMED(header, EVO_FLAG), true, .help = "False suits appending to earlier steps"}};

static const uint8_t *require_cell(evo_step *step, const arguments *given)
{
    const world *w = evo_step_state(step);
    if (!cell_at(w, given->x, given->y))
        evo_step_fail(step, EVO_INVALID, "(%d, %d) is outside the %d by %d grid", (int)given->x,
                      (int)given->y, w->params.width, w->params.height);
    return cell_at(w, given->x, given->y);
}

static void paint(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    int64_t reach = require_cell(step, given) ? given->radius : -1;
    for (int64_t y = evo_max(-reach, -given->y); y <= reach && cell_at(w, 0, given->y + y); y++) {
        uint8_t *cell;
        for (int64_t x = evo_max(-reach, -given->x);
             x <= reach && (cell = cell_at(w, given->x + x, given->y + y)); x++)
            if (*cell != CRITTER && x * x + y * y <= reach * reach)
                *cell = (const uint8_t[]){FOOD, WALL, EMPTY}[given->with];
    }
}

#define NAME(action) #action,
static const char *const action_names[] = {ACTIONS(NAME) NULL};

static void describe_cell(evo_step *step, const void *fields)
{
    static const char *const headings[] = {"up", "right", "down", "left"};
    const world *w = evo_step_state(step);
    const uint8_t *cell = require_cell(step, fields);
    evo_buffer *output = evo_step_output(step);
    if (cell && *cell != CRITTER)
        evo_buffer_print(output, "%s\n", contents[*cell]);
    const senses *sensed = cell && *cell == CRITTER ? evo_step_senses(step) : NULL;
    for (size_t row = 0; sensed && row < w->agents.count; row++) {
        if (cell_at(w, w->x[row], w->y[row]) != cell)
            continue;
        int far = (int)sensed[row].distance, way = w->heading[row];
        evo_buffer_print(
            output,
            "critter %llu\nage %d\nenergy %d\ncolour #%02x%02x%02x\nlast action %s\nheading %s\n",
            (unsigned long long)w->agents.id[row], w->age[row], w->energy[row], w->red[row],
            w->green[row], w->blue[row], action_names[w->last_action[row]], headings[way]);
        if (far == UNSEEN)
            evo_buffer_print(output, "sees nothing\n");
        else
            evo_buffer_print(output, "sees %s at %d\n",
                             contents[cell[far * (down[way] * w->params.width + across[way])]],
                             far);
    }
}

static void list_decisions(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const float *inputs = evo_step_senses(step);
    uint8_t *choices = evo_step_scratch(step, w->agents.count, sizeof *choices);
    evo_step_think(step, w->networks, NULL, inputs, NULL, choices);
    (void)fields;
    evo_step_report_columns(step, EVO_I64,
                            "step id age energy distance red green blue heading last_action");
    evo_step_report_columns(step, EVO_STRING, "choice");
    for (size_t row = 0; !evo_step_failed(step) && row < w->agents.count; row++) {
        evo_step_report_number(step, (double)evo_step_time(step));
        evo_step_report_number(step, (double)w->agents.id[row]);
        for (size_t i = 0; i < sizeof(senses) / sizeof *inputs; i++)
            evo_step_report_number(step, *inputs++);
        evo_step_report_text(step, action_names[choices[row]]);
    }
}

static const evo_command commands[] = {{"paint", paint, EVO_ARRAY(brush), sizeof(arguments),
                                        "Paints cells, but never over a critter"}};
static const evo_command reports[] = {
    {"cell",
     describe_cell,
     {brush, 2, sizeof *brush},
     sizeof(arguments),
     "What a cell holds; of a critter, its state and what it sees"},
    {"decisions", list_decisions, EVO_ARRAY(header), sizeof(arguments),
     "CSV of each critter's eight inputs and its brain's choice, which breed_energy may overrule"},
};
static const evo_control controls[] = {
    {"food", EVO_GESTURE_DRAG, "paint", "with=food"},
    {"wall", EVO_GESTURE_DRAG, "paint", "with=wall"},
    {"erase", EVO_GESTURE_DRAG, "paint", "with=empty"},
    {"cell", EVO_GESTURE_HOVER, "cell", NULL},
};
static const evo_preset presets[] = {
    {"classic", "corpse_energy=0 start_walls=350",
     "As evolution-sim runs: no food from corpses, and more walls. Most runs die out"},
    {"large",
     "width=512 height=512 founders=9600 start_food=12800 start_walls=9600 food_per_step=64",
     "The default densities on 512 by 512 cells: about 10,000 critters"},
};
static const evo_column marks[] = {
    {"x", EVO_I32, AT(mark_x), .help = "Cells from the left"},
    {"y", EVO_I32, AT(mark_y), .help = "Cells from the top"},
    {"steps_left", EVO_I32, AT(mark_steps_left), .min = 1, .max = 1000, .help = "Until it is gone"},
};
static const evo_column totals[] = {
    {"food", EVO_I64, AT(food), EVO_DERIVED | EVO_STATISTIC, .help = "Pieces, corpses included"},
    {"walls", EVO_I64, AT(walls), EVO_DERIVED | EVO_STATISTIC, .help = "Cells of wall"},
};

void evoi_critters_show(evo_model_def *def)
{
    static const char *const headlines[] = {"population", "food",          "energy_mean",
                                            "age_mean",   "deaths_killed", NULL};
    for (evo_param *side = (evo_param *)def->params.items;
         side < (evo_param *)def->params.items + 2; side++)
        side->min = 4, side->max = MAX_SIDE;
    evo_table *tables = (evo_table *)def->tables.items;
    tables[CRITTERS].name = "critters";
    tables[def->tables.count++] =
        (evo_table){"marks", EVO_ROWS, AT(marks), EVO_ARRAY(marks), "Where kills took place"};
    tables[def->tables.count++] =
        (evo_table){"totals", EVO_SINGLE, 0, EVO_ARRAY(totals), "What the grid holds"};
    evo_define_column(def, "last_action", 0, action_names);
    evo_define_column(def, "contents", 0, contents);
    evo_define_column(def, "red", EVO_HERITABLE, NULL);
    evo_define_column(def, "green", EVO_HERITABLE, NULL);
    evo_define_column(def, "blue", EVO_HERITABLE, NULL);
    def->presets = (evo_array)EVO_ARRAY(presets);
    def->commands = (evo_array)EVO_ARRAY(commands);
    def->reports = (evo_array)EVO_ARRAY(reports);
    def->controls = (evo_array)EVO_ARRAY(controls);
    def->legend = (evo_array)EVO_ARRAY(legend);
    def->headlines = headlines;
    def->measure = measure;
    def->draw = draw;
    def->pace = 10;
}
