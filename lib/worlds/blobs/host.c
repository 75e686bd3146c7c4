// What needs the whole pond: founders, disasters, commands and older snapshots.
#include "blobs.h"

#include <inttypes.h>

enum { DRAW_SWITCHES, DRAW_FORTUNE, DRAW_INFECTION };

// The share is met as nearly as whole blobs allow, so that runs start alike.
static void deal(uint8_t *has, size_t count, double share, evo_random *random)
{
    double left = floor(share * (double)count + evo_random_uniform(random, 0, 1));
    for (size_t i = 0; i < count; left -= has[i++])
        has[i] = evo_random_chance(random, left / (double)(count - i));
}

#define DEAL(w, name, help) \
    deal((w)->name + first, count, fmax((w)->params.start_##name, 0), &random);

static void spawn(evo_step *step, size_t count, const char *group)
{
    const world *w = evo_step_state(step);
    if (group && strcmp(group, "grazer") != 0 && strcmp(group, "carnivore") != 0)
        evo_step_fail(step, EVO_INVALID, "unknown group \"%s\"; expected grazer or carnivore",
                      group);
    size_t first = evo_step_failed(step) ? EVO_NO_ROW : evo_step_found(step, blob, count);
    if (first >= w->agents.count)
        return;
    bool drawn = evo_step_founder_genome_count(step) == 0;
    evo_random random = evo_step_random(step, DRAW_SWITCHES, 0);
    if (drawn) {
        SWITCHES(DEAL, w)
    }
    for (size_t row = first; row < w->agents.count; row++) {
        w->carnivore[row] = group ? strcmp(group, "carnivore") == 0 : w->carnivore[row];
        if (drawn && w->params.colour_from_traits) {
            w->red[row] = isnan(w->params.start_red) ? w->attack[row] / 40 : w->red[row];
            w->green[row] =
                isnan(w->params.start_green) ? (float)!w->carnivore[row] : w->green[row];
            w->blue[row] = isnan(w->params.start_blue) ? w->defence[row] / 40 : w->blue[row];
        }
        evoi_blobs_develop(w, row);
        evo_step_tally(step, blob, EVO_LEDGER(income_added), w->power[row]);
    }
}

void evoi_blobs_stock(evo_step *step)
{
    const world *w = evo_step_state(step);
    spawn(step, (size_t)w->params.founders, NULL);
}

static void splatter(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    size_t added = evo_step_add(step, SPLATTERS, 1);
    if (added == EVO_NO_ROW)
        return;
    w->splatter_x[added] = (float)w->x[row];
    w->splatter_y[added] = (float)w->y[row];
    w->splatter_radius[added] =
        (float)fmin(w->radius[row], MAX_RADIUS); // a variant's may be larger
    w->splatter_colour[added] = colour_of(w, row);
    w->splatter_steps[added] = SPLATTER_STEPS;
}

void evoi_blobs_bury(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    splatter(step, row);
    evo_step_tally(step, blob, EVO_LEDGER(loss_deaths), w->power[row] + w->reserve[row]);
}

// The loss is entered last, so that a command that runs out of memory leaves no trace.
static void strike(evo_step *step, const uint8_t *fates)
{
    const world *w = evo_step_state(step);
    double lost = 0;
    for (size_t row = 0; fates && row < w->agents.count; row++) {
        if (fates[row]) {
            lost += w->power[row] + w->reserve[row];
            splatter(step, row);
        }
    }
    evo_step_remove(step, BLOBS, fates);
    evo_step_tally(step, blob, EVO_LEDGER(loss_deaths), lost);
}

static void ravage(evo_step *step, double x, double y, double radius)
{
    const world *w = evo_step_state(step);
    uint8_t *fates = evo_step_scratch(step, w->agents.count, sizeof *fates);
    for (size_t row = 0; fates && row < w->agents.count; row++) {
        double dx = w->x[row] - x, dy = w->y[row] - y;
        fates[row] = dx * dx + dy * dy < radius * radius ? EVO_CAUSE(disaster) : 0;
    }
    strike(step, fates);
}

static void infect(evo_step *step, size_t first_case)
{
    const world *w = evo_step_state(step);
    uint8_t *fates = evo_step_scratch(step, w->agents.count, sizeof *fates);
    evo_random random = evo_step_random(step, DRAW_INFECTION, 0);
    for (size_t row = 0; fates && row < w->agents.count; row++)
        if (__builtin_popcount(w->immunity[row] ^ w->immunity[first_case]) <= w->params.plague_width
            && evo_random_chance(&random, w->params.plague_kill))
            fates[row] = EVO_CAUSE(plague);
    strike(step, fates);
}

void evoi_blobs_dawn(evo_step *step)
{
    world *w = evo_step_state(step);
    w->board.rocky = memchr(w->rock, 1, w->cells.width * w->cells.height);
    uint8_t *faded = evo_step_scratch(step, w->splatters.count, sizeof *faded);
    for (size_t row = 0; faded && row < w->splatters.count; row++)
        faded[row] = --w->splatter_steps[row] == 0;
    evo_step_remove(step, SPLATTERS, faded);
}

void evoi_blobs_befall(evo_step *step)
{
    const world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_FORTUNE, 0);
    double x = evo_random_uniform(&random, 0, w->params.width);
    double y = evo_random_uniform(&random, 0, w->params.height);
    if (evo_random_chance(&random, w->params.disaster_rate))
        ravage(step, x, y, w->params.disaster_radius);
    if (evo_random_chance(&random, w->params.plague_rate) && w->agents.count > 0)
        infect(step, (size_t)evo_random_below(&random, w->agents.count));
}

// ---- Commands

// What `spawn` and `edit` may set, beside the traits.
#define SETTABLE(X, A)                                         \
    X(A, x, 0, 1e6, "Pixels from the left")                    \
    X(A, y, 0, 1e6, "Pixels from the top")                     \
    X(A, vx, -MAX_SPEED, MAX_SPEED, "Speed to the right")      \
    X(A, vy, -MAX_SPEED, MAX_SPEED, "Speed downward")          \
    X(A, power, 0, MAX_POWER, "What it lives on")              \
    X(A, reserve, 0, MAX_POWER, "Food not yet digested")       \
    X(A, damage, 0, 1000 * MAX_RADIUS, "Blows not yet healed") \
    X(A, maturity, 0, 1, "0 at birth, 1 when adult")

// A real that is not given is NaN.
#define MEMBER(type, name, ...) type name;
typedef struct arguments {
    int64_t id;
    double radius;
    SETTABLE(MEMBER, double)
    TRAITS(MEMBER, double)
} arguments;

size_t evoi_blobs_row(evo_step *step, int64_t id)
{
    size_t row = evo_step_find(step, BLOBS, (uint64_t)id);
    if (row == EVO_NO_ROW)
        evo_step_fail(step, EVO_INVALID, "no living blob has id %" PRId64, id);
    return row;
}

#define REQUIRE_WHOLE(given, name, ...)   \
    if (given->name > floor(given->name)) \
        evo_step_fail(step, EVO_INVALID, #name " is %.15g; expected a whole number", given->name);

static bool is_possible(evo_step *step, const arguments *given)
{
    const evoi_params *r = &((const world *)evo_step_state(step))->params;
    SWITCHES(REQUIRE_WHOLE, given)
    REQUIRE_WHOLE(given, immunity, )
    if (given->x > r->width)
        evo_step_fail(step, EVO_INVALID, "x is %g, but the pond is %g wide", given->x, r->width);
    if (given->y > r->height)
        evo_step_fail(step, EVO_INVALID, "y is %g, but the pond is %g high", given->y, r->height);
    return !evo_step_failed(step);
}

#define SET(to, name)        \
    if (!isnan(given->name)) \
        (to) = (__typeof__(to))given->name;
#define SET_COLUMN(row, name, ...) SET(w->name[row], name)
#define SET_START(params, name, ...) SET(params.start_##name, name)

static void change(evo_step *step, size_t row, const arguments *given)
{
    const world *w = evo_step_state(step);
    double before = w->power[row] + w->reserve[row];
    SETTABLE(SET_COLUMN, row)
    TRAITS(SET_COLUMN, row)
    evoi_blobs_develop(w, row);
    evo_step_tally(step, blob, EVO_LEDGER(income_added), w->power[row] + w->reserve[row] - before);
}

// A founder's power, arms and velocity follow from its traits, so those stand in for the start_
// parameters while it is made.
static void add(evo_step *step, const void *fields)
{
    world *w = evo_step_state(step);
    const arguments *given = fields;
    if (!is_possible(step, given))
        return;
    const evoi_params usual = w->params;
    TRAITS(SET_START, w->params)
    spawn(step, 1, NULL);
    w->params = usual;
    if (!evo_step_failed(step))
        change(step, w->agents.count - 1, given);
}

static void edit(evo_step *step, const void *fields)
{
    size_t row = evoi_blobs_row(step, ((const arguments *)fields)->id);
    if (is_possible(step, fields))
        change(step, row, fields);
}

static void disaster(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    if (is_possible(step, given))
        ravage(step, given->x, given->y,
               isnan(given->radius) ? w->params.disaster_radius : given->radius);
}

static void plague(evo_step *step, const void *fields)
{
    infect(step, evoi_blobs_row(step, ((const arguments *)fields)->id));
}

// ---- The model

#define AT(name) offsetof(arguments, name)
#define ARGUMENT(unused, name, min, max, meaning) \
    {#name, EVO_REAL, AT(name), NAN, min, max, .help = (meaning)},
#define NUMBER_ARGUMENT(unused, name, min, max, span, low, high, meaning) \
    ARGUMENT(, name, min, max, meaning)
#define SWITCH_ARGUMENT(unused, name, meaning) ARGUMENT(, name, 0, 1, "1 or 0: " meaning)
#define SOME(list, first, count) {(list) + (first), count, sizeof *(list)}, sizeof(arguments)
#define ALL(list, first) SOME(list, first, sizeof(list) / sizeof *(list) - (first))

// clang-format off
static const evo_param one[] = {
    {"id", EVO_INTEGER, AT(id), 1, 1, 0x1p53, .required = true, .help = "Which blob"},
    SETTABLE(ARGUMENT, ) NUMBERS(NUMBER_ARGUMENT, ) SWITCHES(SWITCH_ARGUMENT, )
    ARGUMENT(, immunity, 0, UINT32_MAX, "32 bits, as a number")
    ARGUMENT(, preference, -1, 1, "How much it likes red in a mate")
};
static const evo_param circle[] = {
    {"x", EVO_REAL, AT(x), .max = 1e6, .required = true, .help = "Pixels from the left"},
    {"y", EVO_REAL, AT(y), .max = 1e6, .required = true, .help = "Pixels from the top"},
    ARGUMENT(, radius, 0, 1e6, "How far it reaches; disaster_radius if unset")
};
// clang-format on

static const evo_command commands[] = {
    {"disaster", disaster, ALL(circle, 0), "Kills all within a circle"},
    {"plague", plague, SOME(one, 0, 1), "Starts a plague in one blob"},
    {"spawn", add, ALL(one, 1), "Adds a founder; what is not given is drawn as at the start"},
    {"edit", edit, ALL(one, 0), "Changes a blob's place, state or traits"},
};
static const evo_control controls[] = {
    {"blob", EVO_GESTURE_CLICK, "spawn", NULL},
    {"disaster", EVO_GESTURE_CLICK, "disaster", NULL},
    {"portrait", EVO_GESTURE_INSPECT, "agent", NULL},
    {"rock", EVO_GESTURE_DRAG, "paint", "rock=1"},
    {"erase", EVO_GESTURE_DRAG, "paint", "rock=0"},
};

#define IN(name) offsetof(world, name)
static const evo_column splatters[] = {
    {"x", EVO_F32, IN(splatter_x), .max = 1e6, .help = "Pixels from the left"},
    {"y", EVO_F32, IN(splatter_y), .max = 1e6, .help = "Pixels from the top"},
    {"radius", EVO_F32, IN(splatter_radius), .max = MAX_RADIUS, .help = "That of the dead blob"},
    {"colour", EVO_U32, IN(splatter_colour), .max = 0xffffff, .help = "Its colour, as 0xRRGGBB"},
    {"steps_left", EVO_U8, IN(splatter_steps), .min = 1, .max = SPLATTER_STEPS,
     .help = "Until it has faded"},
};
static const evo_column measures[] = {
    {"generation_max", EVO_U32, IN(generation_max), EVO_DERIVED | EVO_STATISTIC,
     .help = "The highest generation alive"},
    {"stock", EVO_F64, IN(stock), EVO_DERIVED | EVO_STATISTIC,
     .help = "The power and reserve of all the living"},
};

static void measure(evo_step *step)
{
    world *w = evo_step_state(step);
    w->stock = 0;
    w->generation_max = 0;
    for (size_t row = 0; row < w->agents.count; row++) {
        w->stock += w->power[row] + w->reserve[row];
        w->generation_max = evo_max(w->agents.generation[row], w->generation_max);
    }
}

// Under version 2 of the rules, counts are whole numbers, and `line` and `mother_ranks` are arrays.
// A line starts with the blob's own id.
static bool migrate(evo_step *step, const evo_stored *old)
{
    static const char *const counts[] = {"gifts", "bounces", "battles", "matings"};
    const world *w = evo_step_state(step);
    uint64_t *lines[] = {w->line_1, w->line_2, w->line_3, w->line_4};
    uint32_t *ranks[] = {w->mother_ranks_0, w->mother_ranks_1, w->mother_ranks_2,
                         w->mother_ranks_3};
    const uint64_t *wide = old->values;
    size_t rows = w->agents.count;
    bool line = strcmp(old->name, "line") == 0 && old->type == EVO_U64 && old->count == 5 * rows;
    bool rank =
        strcmp(old->name, "mother_ranks") == 0 && old->type == EVO_U32 && old->count == 4 * rows;
    for (size_t i = 0; line && i < 4 * rows; i++)
        lines[i % 4][i / 4] = wide[i + i / 4 + 1];
    for (size_t i = 0; rank && i < 4 * rows; i++)
        ranks[i % 4][i / 4] = ((const uint32_t *)old->values)[i];
    for (int i = 0; i < 4 && old->type == EVO_U64 && old->count == 1; i++) {
        if (strcmp(old->name, counts[i]) == 0) {
            evo_step_tally(step, blob, EVO_LEDGER(gifts) + i, (double)*wide);
            return true;
        }
    }
    return line || rank;
}

#define NO_SPREAD(def, name, ...) \
    evo_define_column(def, #name, EVO_HERITABLE | EVO_STATISTIC, NULL);

static void define_columns(evo_model_def *def, evo_column *columns)
{
    static const char *const averaged[] = {"power", "reserve", "maturity", "age", "blooded"};
    for (int i = evo_field_named_vx; i <= evo_field_named_greeted; i++)
        columns[i].flags = i > evo_field_named_mothered ? EVO_HIDDEN : 0;
    for (size_t i = 0; i < sizeof averaged / sizeof *averaged; i++)
        evo_define_column(def, averaged[i], EVO_STATISTIC, NULL);
    SWITCHES(NO_SPREAD, def)
    evo_define_column(def, "immunity", EVO_HERITABLE, NULL);
    columns[evo_field_named_preference].flags |= EVO_ADDED;
    evo_define_column(def, "radius", EVO_DERIVED, NULL);
    evo_define_column(def, "upkeep", EVO_DERIVED | EVO_HIDDEN, NULL);
    evo_define_column(def, "light", EVO_SCRATCH, NULL);
}

void evoi_blobs_define(evo_model_def *def)
{
    evo_param *sides = (evo_param *)def->params.items;
    sides[0].min = sides[1].min = 200;
    evo_table *tables = (evo_table *)def->tables.items;
    tables[BLOBS].name = "blobs";
    tables[PATCHES].name = "patches";
    tables[def->tables.count++] = (evo_table){"splatters", EVO_ROWS, IN(splatters),
                                              EVO_ARRAY(splatters), "Where blobs have lately died"};
    evo_array *totals = &tables[TOTALS].columns;
    memcpy((evo_column *)totals->items + totals->count, measures, sizeof measures);
    totals->count += sizeof measures / sizeof *measures;
    define_columns(def, (evo_column *)tables[BLOBS].columns.items);
    memcpy((evo_command *)def->commands.items + 1, commands, sizeof commands); // after paint
    def->commands.count = 1 + sizeof commands / sizeof *commands;
    def->controls = (evo_array)EVO_ARRAY(controls);
    def->spawn = spawn;
    def->measure = measure;
    def->migrate = migrate;
    evoi_blobs_define_look(def);
}
