// What the world is made of.
#include "critters.h"

#include <inttypes.h>

#define RULE(name, type) #name, type, offsetof(world, rules.name)
#define AT(field) offsetof(world, field)

enum { MAX_CELLS = MAX_SIDE * MAX_SIDE };

// clang-format off
static const evo_param params[] = {
    // name and type                     default, min, max, live
    {RULE(width, EVO_INTEGER),           64, 4, MAX_SIDE, .help = "Cells across"},
    {RULE(height, EVO_INTEGER),          64, 4, MAX_SIDE, .help = "Cells down"},
    {RULE(founders, EVO_INTEGER),        150, 0, MAX_CELLS, .help = "Critters at the start"},
    {RULE(start_food, EVO_INTEGER),      200, 0, MAX_CELLS, .help = "Pieces of food at the start"},
    {RULE(start_walls, EVO_INTEGER),     150, 0, MAX_CELLS, .help = "Cells of wall at the start"},
    {RULE(food_per_step, EVO_REAL),      1, 0, MAX_CELLS, true,
     .help = "Pieces of food that grow in a step, on average"},
    {RULE(food_energy, EVO_INTEGER),     40, 0, MAX_ENERGY, true, .help = "Energy in grown food"},
    {RULE(corpse_energy, EVO_INTEGER),   10, 0, MAX_ENERGY, true,
     .help = "Energy in the food left by a natural death; 0 leaves none"},
    {RULE(kill_energy, EVO_INTEGER),     30, 0, MAX_ENERGY, true, .help = "Energy won by a kill"},
    {RULE(start_energy, EVO_INTEGER),    40, 1, MAX_ENERGY, true, .help = "Energy at birth"},
    {RULE(max_energy, EVO_INTEGER),      200, 1, MAX_ENERGY, true,
     .help = "Most energy that a critter holds"},
    {RULE(max_age, EVO_INTEGER),         200, 1, MAX_AGE, true, .help = "Longest life, in steps"},
    {RULE(breed_energy, EVO_INTEGER),    42, 1, MAX_ENERGY + 1, true,
     .help = "With this much energy a critter breeds, whatever its brain says"},
    {RULE(breed_age, EVO_INTEGER),       0, 0, MAX_AGE, true, .help = "Youngest age for breeding"},
    {RULE(breed_cost, EVO_INTEGER),      40, 0, MAX_ENERGY, true,
     .help = "Energy spent on a litter of any size"},
    {RULE(move_cost, EVO_INTEGER),       1, 0, MAX_ENERGY, true, .help = "Energy spent on a move"},
    {RULE(turn_cost, EVO_INTEGER),       1, 0, MAX_ENERGY, true, .help = "Energy spent on a turn"},
    {RULE(kill_cost, EVO_INTEGER),       1, 0, MAX_ENERGY, true, .help = "Energy spent on a strike"},
    {RULE(stay_cost, EVO_INTEGER),       0, 0, MAX_ENERGY, true, .help = "Energy spent on resting"},
    {RULE(max_litter, EVO_INTEGER),      2, 1, 16, true, .help = "Most children in a litter"},
    {RULE(birth_radius, EVO_INTEGER),    3, 1, 16, true,
     .help = "Most cells between parent and newborn, along each axis"},
    {RULE(mutation_rate, EVO_REAL),      0.02, 0, 1, true,
     .help = "Chance that each weight and each colour channel of a child changes"},
    {RULE(weight_limit, EVO_REAL),       50, 0.001, MAX_WEIGHT, true,
     .help = "New weights lie within this of 0"},
    {RULE(colour_step, EVO_INTEGER),     100, 0, 255, true,
     .help = "Most that a mutation moves a colour channel"},
    {RULE(view_distance, EVO_INTEGER),   5, 1, 64, true, .help = "How many cells a critter sees"},
    {RULE(mark_steps, EVO_INTEGER),      20, 0, 1000, true,
     .help = "Steps for which a kill leaves a mark"},
};
// clang-format on

static const evo_preset presets[] = {
    {"classic", "corpse_energy=0 start_walls=350",
     "As evolution-sim runs: no food from corpses, and more walls. Most runs die out"},
    {"large",
     "width=512 height=512 founders=9600 start_food=12800 start_walls=9600 food_per_step=64",
     "The default densities on 512 by 512 cells: about 10,000 critters"},
};

const char *const evoi_critters_contents[] = {"empty", "food", "corpse", "wall", "critter", NULL};
const char *const evoi_critters_headings[] = {"up", "right", "down", "left", NULL};
const char *const evoi_critters_actions[] = {
    "stay",      "step_forward", "step_back", "step_left", "step_right",
    "turn_left", "turn_right",   "breed",     "kill",      NULL};

static const evo_column critter_columns[] = {
    {"x", EVO_I32, AT(x), .help = "Cells from the left"},
    {"y", EVO_I32, AT(y), .help = "Cells from the top"},
    {"heading", EVO_U8, AT(heading), .labels = evoi_critters_headings, .help = "Where it faces"},
    {"energy", EVO_I32, AT(energy), EVO_STATISTIC, .max = MAX_ENERGY, .help = "It dies at 0"},
    {"age", EVO_I32, AT(age), EVO_STATISTIC, .max = MAX_AGE, .help = "Steps lived"},
    {"last_action", EVO_U8, AT(last_action), .labels = evoi_critters_actions,
     .help = "What it did in the latest step"},
    {"red", EVO_U8, AT(red), EVO_HERITABLE, .max = 255, .help = "Its colour's red"},
    {"green", EVO_U8, AT(green), EVO_HERITABLE, .max = 255, .help = "Its colour's green"},
    {"blue", EVO_U8, AT(blue), EVO_HERITABLE, .max = 255, .help = "Its colour's blue"},
    {"brain", EVO_NETWORKS, AT(brains), EVO_HERITABLE, .min = -MAX_WEIGHT, .max = MAX_WEIGHT,
     .network = {{INPUTS, HIDDEN, HIDDEN, ACTIONS}, EVO_ACTIVATION_RELU, EVO_ACTIVATION_RELU},
     .help = "The weights of its network"},
    {"habit", EVO_U8, AT(habit), EVO_DERIVED | EVO_SCRATCH,
     .help = "Its choice when it sees nothing"},
};

static const evo_column cell_columns[] = {
    {"contents", EVO_U8, AT(contents), .labels = evoi_critters_contents, .help = "What is there"},
    {"occupant", EVO_U32, AT(occupant), EVO_DERIVED | EVO_SCRATCH, .help = "A critter's row"},
};

static const evo_column mark_columns[] = {
    {"x", EVO_I32, AT(mark_x), .help = "Cells from the left"},
    {"y", EVO_I32, AT(mark_y), .help = "Cells from the top"},
    {"steps_left", EVO_I32, AT(mark_steps_left), .min = 1, .max = 1000, .help = "Until it is gone"},
};

static const evo_column count_columns[] = {
    {"food", EVO_I64, AT(food), EVO_DERIVED | EVO_STATISTIC, .help = "Pieces, corpses included"},
    {"walls", EVO_I64, AT(walls), EVO_DERIVED | EVO_STATISTIC, .help = "Cells of wall"},
};

static const evo_table tables[] = {
    [CRITTERS] = {"critters", EVO_AGENTS, AT(critters), EVO_ARRAY(critter_columns), "The living"},
    [CELLS] = {"cells", EVO_GRID, AT(cells), EVO_ARRAY(cell_columns), "The grid"},
    [MARKS] = {"marks", EVO_ROWS, AT(marks), EVO_ARRAY(mark_columns), "Where kills took place"},
    [COUNTS] = {"totals", EVO_SINGLE, 0, EVO_ARRAY(count_columns), "What the grid holds"},
};

static evo_status check(const void *state, evo_error *error)
{
    const rules *r = &((const world *)state)->rules;
    int64_t cells = r->width * r->height;
    if (r->founders + r->start_food + r->start_walls > cells)
        return evo_error_set(error, EVO_INVALID,
                             "founders (%" PRId64 "), start_food (%" PRId64 ") and start_walls "
                             "(%" PRId64 ") do not fit in the %" PRId64 " cells of width by height",
                             r->founders, r->start_food, r->start_walls, cells);
    if (r->food_per_step > (double)cells)
        return evo_error_set(error, EVO_INVALID,
                             "food_per_step is %g, but there are %" PRId64 " cells",
                             r->food_per_step, cells);
    if (r->start_energy > r->max_energy)
        return evo_error_set(error, EVO_INVALID,
                             "start_energy is %" PRId64 ", which is above max_energy (%" PRId64 ")",
                             r->start_energy, r->max_energy);
    return EVO_OK;
}

static void layout(evo_step *step)
{
    const world *w = evo_step_state(step);
    evo_step_size_grid(step, CELLS, (size_t)w->rules.width, (size_t)w->rules.height);
}

static void start(evo_step *step)
{
    const world *w = evo_step_state(step);
    evoi_critters_stock(step, w->rules.start_walls, w->rules.start_food, w->rules.founders);
}

static const evo_control controls[] = {
    {"food", EVO_GESTURE_DRAG, "paint", "with=food"},
    {"wall", EVO_GESTURE_DRAG, "paint", "with=wall"},
    {"erase", EVO_GESTURE_DRAG, "paint", "with=empty"},
    {"cell", EVO_GESTURE_HOVER, "cell", NULL},
};

const evo_model_def evoi_critters = {
    .size = sizeof(evo_model_def),
    .name = "critters",
    .help = "Creatures with small neural networks forage, fight and breed on a grid",
    .rules_version = 2,
    .state_size = sizeof(world),
    .params = EVO_ARRAY(params),
    .presets = EVO_ARRAY(presets),
    .tables = EVO_ARRAY(tables),
    .commands = EVO_ARRAY(evoi_critters_commands),
    .reports = EVO_ARRAY(evoi_critters_reports),
    .importers = EVO_ARRAY(evoi_critters_importers),
    .legend = EVO_ARRAY(evoi_critters_legend),
    .causes = (const char *const[]){"natural", "killed", NULL},
    .encounters = (const char *const[]){"kill", NULL},
    .milestones = (const char *const[]){"first_birth", "first_kill", NULL},
    .check = check,
    .layout = layout,
    .start = start,
    .step = evoi_critters_step,
    .verify = evoi_critters_verify,
    .rebuild = evoi_critters_rebuild,
    .draw = evoi_critters_draw,
    .spawn = evoi_critters_spawn,
    .brain = evoi_critters_brain,
    .controls = EVO_ARRAY(controls),
    .headlines = (const char *const[]){"population", "food", "energy_mean", "age_mean",
                                       "deaths_killed", NULL},
    .pace = 10,
};
