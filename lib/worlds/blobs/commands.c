// What a user can do to the pond.
#include "blobs.h"

#include <inttypes.h>

// A real that is not given is NaN.
typedef struct arguments {
    int64_t id;
    double x, y, vx, vy, power, reserve, damage, maturity, radius;
    by_trait traits;
} arguments;

#define AT(field) offsetof(arguments, field)
#define REAL(name) #name, EVO_REAL, AT(name), NAN

// clang-format off
#define NUMBER(index, name, min, max, founder_min, founder_max, meaning) \
    {#name, EVO_REAL, AT(traits.number[index]), NAN, min, max, .help = (meaning)},
#define SWITCH(index, name, meaning) \
    {#name, EVO_REAL, AT(traits.ability[index]), NAN, 0, 1, .help = "1 or 0: " meaning},

static const evo_param blob[] = {
    {"id", EVO_INTEGER, AT(id), 1, 1, 0x1p53, .required = true, .help = "Which blob"},
    {REAL(x), 0, MAX_SIDE, .help = "Pixels from the left"},
    {REAL(y), 0, MAX_SIDE, .help = "Pixels from the top"},
    {REAL(vx), -MAX_SPEED, MAX_SPEED, .help = "Speed to the right"},
    {REAL(vy), -MAX_SPEED, MAX_SPEED, .help = "Speed downward"},
    {REAL(power), 0, MAX_POWER, .help = "What it lives on"},
    {REAL(reserve), 0, MAX_POWER, .help = "Food not yet digested"},
    {REAL(damage), 0, 1000 * MAX_RADIUS, .help = "Blows not yet healed"},
    {REAL(maturity), 0, 1, .help = "0 at birth, 1 when adult"},
    EACH_NUMBER(NUMBER)
    EACH_SWITCH(SWITCH)
    {"immunity", EVO_REAL, AT(traits.immunity), NAN, 0, UINT32_MAX, .help = "32 bits, as a number"},
};
// clang-format on

static const evo_param circle[] = {
    {"x", EVO_REAL, AT(x), .max = MAX_SIDE, .required = true, .help = "Pixels from the left"},
    {"y", EVO_REAL, AT(y), .max = MAX_SIDE, .required = true, .help = "Pixels from the top"},
    {REAL(radius), 0, MAX_SIDE, .help = "How far it reaches; disaster_radius if unset"},
};

size_t evoi_blobs_row(evo_step *step, int64_t id)
{
    size_t row = evo_step_find(step, BLOBS, (uint64_t)id);
    if (row == EVO_NO_ROW)
        evo_step_fail(step, EVO_INVALID, "no living blob has id %" PRId64, id);
    return row;
}

static double given_or(double given, double otherwise)
{
    return isnan(given) ? otherwise : given;
}

static bool is_in_the_pond(evo_step *step, const arguments *given)
{
    const rules *r = &((const world *)evo_step_state(step))->rules;
    if (given->x > r->width)
        evo_step_fail(step, EVO_INVALID, "x is %g, but the pond is %g wide", given->x, r->width);
    if (given->y > r->height)
        evo_step_fail(step, EVO_INVALID, "y is %g, but the pond is %g high", given->y, r->height);
    return !evo_step_failed(step);
}

static bool is_a_blob(evo_step *step, const arguments *given)
{
#define SWITCH_NAME(index, name, meaning) #name,
    static const char *const names[] = {EACH_SWITCH(SWITCH_NAME)};
    for (int i = 0; i < SWITCHES; i++)
        if (given->traits.ability[i] > 0 && given->traits.ability[i] < 1)
            evo_step_fail(step, EVO_INVALID, "%s is %g; expected 0 or 1", names[i],
                          given->traits.ability[i]);
    if (given->traits.immunity > floor(given->traits.immunity))
        evo_step_fail(step, EVO_INVALID, "immunity is %.17g; expected a whole number",
                      given->traits.immunity);
    return is_in_the_pond(step, given);
}

static void change(world *w, size_t row, const arguments *given)
{
    double before = w->power[row] + w->reserve[row];
    w->x[row] = given_or(given->x, w->x[row]);
    w->y[row] = given_or(given->y, w->y[row]);
    w->vx[row] = (float)given_or(given->vx, w->vx[row]);
    w->vy[row] = (float)given_or(given->vy, w->vy[row]);
    w->power[row] = given_or(given->power, w->power[row]);
    w->reserve[row] = given_or(given->reserve, w->reserve[row]);
    w->damage[row] = (float)given_or(given->damage, w->damage[row]);
    w->maturity[row] = (float)given_or(given->maturity, w->maturity[row]);
    evoi_blobs_set_traits(w, row, &given->traits);
    for (int i = 0; i < SWITCHES; i++)
        w->has[i][row] = given_or(given->traits.ability[i], w->has[i][row]) > 0;
    w->radius[row] = radius_of(w, row);
    w->totals.income_added += w->power[row] + w->reserve[row] - before;
}

static void add(evo_step *step, const void *fields)
{
    world *w = evo_step_state(step);
    const arguments *given = fields;
    if (!is_a_blob(step, given))
        return;
    // A founder's power, arms and velocity follow from its numbers, so those go first.
    by_trait traits = w->rules.start;
    for (int i = 0; i < NUMBERS; i++)
        traits.number[i] = given_or(given->traits.number[i], traits.number[i]);
    for (int i = 0; i < SWITCHES; i++)
        traits.ability[i] = given_or(given->traits.ability[i], traits.ability[i]);
    size_t row = evoi_blobs_found(step, 1, &traits, ANY_DIET);
    if (row != EVO_NO_ROW)
        change(w, row, given);
}

static void edit(evo_step *step, const void *fields)
{
    const arguments *given = fields;
    size_t row = evoi_blobs_row(step, given->id);
    if (is_a_blob(step, given))
        change(evo_step_state(step), row, given);
}

static void disaster(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    uint8_t *fates = evo_step_scratch(step, w->blobs.count, sizeof *fates);
    if (!is_in_the_pond(step, given))
        return;
    evoi_blobs_doom_around(w, given->x, given->y, given_or(given->radius, w->rules.disaster_radius),
                           fates);
    evoi_blobs_bury(step, fates);
}

static void plague(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    size_t row = evoi_blobs_row(step, ((const arguments *)fields)->id);
    uint8_t *fates = evo_step_scratch(step, w->blobs.count, sizeof *fates);
    if (!fates)
        return;
    evoi_blobs_doom_alike(step, row, fates);
    evoi_blobs_bury(step, fates);
}

const evo_command evoi_blobs_commands[] = {
    {"disaster", disaster, EVO_ARRAY(circle), sizeof(arguments), "Kills all within a circle"},
    {"plague", plague, {blob, 1, sizeof *blob}, sizeof(arguments), "Starts a plague in one blob"},
    {"spawn",
     add,
     {blob + 1, sizeof blob / sizeof *blob - 1, sizeof *blob},
     sizeof(arguments),
     "Adds a founder; what is not given is drawn as at the start"},
    {"edit", edit, EVO_ARRAY(blob), sizeof(arguments), "Changes a blob's place, state or traits"},
};
