// What the world is made of, and what a user can do to it.
#include "blobs.h"

#include <float.h>
#include <inttypes.h>

// A real that is not given is NaN.
typedef struct arguments {
    int64_t id;
    double x, y, vx, vy, power, reserve, damage, maturity, radius;
    by_trait traits;
} arguments;

#define GIVEN(field) offsetof(arguments, field)
#define OPTIONAL(name) #name, EVO_REAL, GIVEN(name), NAN

// clang-format off
#define NUMBER(index, name, min, max, founder_min, founder_max, meaning) \
    {#name, EVO_REAL, GIVEN(traits.number[index]), NAN, min, max, .help = (meaning)},
#define SWITCH(index, name, meaning) \
    {#name, EVO_REAL, GIVEN(traits.ability[index]), NAN, 0, 1, .help = "1 or 0: " meaning},

static const evo_param blob[] = {
    {"id", EVO_INTEGER, GIVEN(id), 1, 1, 0x1p53, .required = true, .help = "Which blob"},
    {OPTIONAL(x), 0, MAX_SIDE, .help = "Pixels from the left"},
    {OPTIONAL(y), 0, MAX_SIDE, .help = "Pixels from the top"},
    {OPTIONAL(vx), -MAX_SPEED, MAX_SPEED, .help = "Speed to the right"},
    {OPTIONAL(vy), -MAX_SPEED, MAX_SPEED, .help = "Speed downward"},
    {OPTIONAL(power), 0, MAX_POWER, .help = "What it lives on"},
    {OPTIONAL(reserve), 0, MAX_POWER, .help = "Food not yet digested"},
    {OPTIONAL(damage), 0, 1000 * MAX_RADIUS, .help = "Blows not yet healed"},
    {OPTIONAL(maturity), 0, 1, .help = "0 at birth, 1 when adult"},
    EACH_NUMBER(NUMBER)
    EACH_SWITCH(SWITCH)
    {"immunity", EVO_REAL, GIVEN(traits.immunity), NAN, 0, UINT32_MAX, .help = "32 bits, as a number"},
};
// clang-format on

static const evo_param circle[] = {
    {"x", EVO_REAL, GIVEN(x), .max = MAX_SIDE, .required = true, .help = "Pixels from the left"},
    {"y", EVO_REAL, GIVEN(y), .max = MAX_SIDE, .required = true, .help = "Pixels from the top"},
    {OPTIONAL(radius), 0, MAX_SIDE, .help = "How far it reaches; disaster_radius if unset"},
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

static const evo_command commands[] = {
    {"disaster", disaster, EVO_ARRAY(circle), sizeof(arguments), "Kills all within a circle"},
    {"plague", plague, {blob, 1, sizeof *blob}, sizeof(arguments), "Starts a plague in one blob"},
    {"spawn",
     add,
     {blob + 1, sizeof blob / sizeof *blob - 1, sizeof *blob},
     sizeof(arguments),
     "Adds a founder; what is not given is drawn as at the start"},
    {"edit", edit, EVO_ARRAY(blob), sizeof(arguments), "Changes a blob's place, state or traits"},
};

#define AT(field) offsetof(world, field)
#define REAL(name) #name, EVO_REAL, AT(rules.name)
#define WHOLE(name) #name, EVO_INTEGER, AT(rules.name)
#define FLAG(name) #name, EVO_FLAG, AT(rules.name)

enum { MAX_PATCHES = 50000000 };

// clang-format off
#define START(name, field, min, max, meaning) \
    {"start_" #name, EVO_REAL, AT(rules.start.field), NAN, min, max, .help = (meaning)},
#define START_NUMBER(index, name, min, max, ...) \
    START(name, number[index], min, max, "Every founder's " #name)
#define START_SWITCH(index, name, ...) \
    START(name, ability[index], 0, 1, "Share of founders with " #name)
#define MUTATE(name, field) \
    {"mutate_" #name, EVO_REAL, AT(rules.mutate.field), 1, 0, 10, true, \
     .help = "Scales the mutation of " #name "; 0 freezes it"},
#define MUTATE_NUMBER(index, name, ...) MUTATE(name, number[index])
#define MUTATE_SWITCH(index, name, ...) MUTATE(name, ability[index])

static const evo_param params[] = {
    // name and type            default, min, max, live
    {REAL(width),               1350, 200, MAX_SIDE, .help = "Pixels across the pond"},
    {REAL(height),              680, 200, MAX_SIDE, .help = "Pixels down the pond"},
    {WHOLE(founders),           30, 0, MAX_BLOBS, .help = "Blobs at the start"},
    {WHOLE(max_population),     5000, 1, MAX_BLOBS, true, .help = "Births stop at this many blobs"},
    {WHOLE(barriers),           0, 0, 16, true, .help = "Upright walls that cut the pond into rooms"},
    {REAL(barrier_gap),         0, 0, 1, true, .help = "Share of each barrier that is open"},

    {REAL(light),               0.006, 0, 1, true, .help = "Power that falls on a pixel in a step"},
    {REAL(light_gradient),      0.5, 0, 1, true,
     .help = "Share by which the top is brighter than the middle, and the bottom darker"},
    {REAL(patch_size),          85, 10, 100000, .help = "Side of the squares that share light"},
    {REAL(half_speed),          4, 0.1, 1000, true, .help = "At this speed a blob claims half the light"},
    {REAL(base_cost),           2, 0, 100, true, .help = "Upkeep of being alive"},
    {REAL(move_cost),           0.07, 0, 100, true, .help = "Upkeep of a unit of radius times speed"},
    {REAL(ability_cost),        0.1, 0, 100, true,
     .help = "Upkeep of each of repair, shoot, stalk and beard"},
    {REAL(attack_cost),         0.03, 0, 100, true, .help = "Upkeep of a unit of attack"},
    {REAL(defence_cost),        0.03, 0, 100, true, .help = "Upkeep of a unit of defence"},
    {REAL(arms_clash),          0.3, 0, 1600, true,
     .help = "Upkeep of a unit of attack times defence, beyond arms_free"},
    {REAL(arms_free),           20, 0, 1600, true, .help = "Attack times defence that is not taxed"},
    {REAL(digest_rate),         30, 1, 10000, true, .help = "Most reserve turned to power in a step"},
    {REAL(lifespan),            2000, 0, 1e9, true, .help = "Mean steps until old age; 0 is never"},

    {REAL(spawn_base),          2000, 1, 1e6, true, .help = "Power needed to breed, whatever the size"},
    {REAL(spawn_per_size),      200, 0, 1e4, true, .help = "More needed for each unit of size"},
    {REAL(spawn_efficiency),    0.5, 0.01, 1, true,
     .help = "Share of what a mother spends that reaches her child"},
    {WHOLE(spawn_max_overlaps), 0, 0, 1000, true, .help = "Most others that a mother may be touching"},
    {REAL(shoot_range),         100, 0, 10000, true, .help = "Pixels that shot young travel"},
    {REAL(mate_range),          100, 0, 10000, true, .help = "A mate is nearer than this"},
    {REAL(mate_distance),       1, 0, 1, true, .help = "A mate is at most this unlike"},
    {REAL(recombination),       0.5, 0, 0.5, true, .help = "Chance that a gene comes from the mate"},
    {REAL(sex_cost),            0.1, 0, 0.9, true,
     .help = "Share of its power that a sexual mother's child loses"},
    {REAL(mutation_scale),      0.5, 0, 1, true,
     .help = "Deviation of a number's mutation, as a share of its range, at a mutation_rate of 1"},
    {REAL(switch_rate),         0.1, 0, 1, true,
     .help = "Chance that a switch flips, at a mutation_rate of 1"},
    {REAL(immunity_rate),       0.02, 0, 1, true,
     .help = "Chance that a bit of immunity flips, at a mutation_rate of 1"},

    {REAL(speed_relax),         0.02, 0, 1, true,
     .help = "Share of the gap to its wanted speed that a blob closes in a step"},
    {REAL(wall_push),           0.1, 0, 4, true, .help = "Speed that a wall adds, away from it"},
    {REAL(wall_jiggle),         1, 0, 4, true, .help = "Most speed that a wall adds, along it"},
    {REAL(stalk_speed),         0.2, 0, 1, true, .help = "Share of its speed at which a stalker attacks"},
    {REAL(larva_speed),         0.25, 0, 1, true, .help = "Share of its adult speed that a larva has"},
    {REAL(wander_turn),         0.2, 0, 1, true, .help = "Most radians that a wanderer turns in a step"},

    {REAL(size_weight),         1, 0, 100, true, .help = "Weight of radius in likeness; a colour has 1"},
    {REAL(culture_weight),      1, 0, 100, true, .help = "Weight of culture in likeness"},
    {REAL(culture_rate),        0.05, 0, 1, true,
     .help = "Share of the gap in culture that a peaceful meeting closes"},
    {FLAG(colour_from_traits),  0, .live = true,
     .help = "Newborns are red for attack, blue for defence, and green unless carnivores"},
    {REAL(gift_share),          0.1, 0, 0.5, true, .help = "Share of its power that the most generous gives"},
    {REAL(gift_gain),           0.5, 0, 8, true, .help = "Power received for each unit given"},
    {REAL(beard_gift),          0.5, 0, 1, true, .help = "The generosity of a beard to a beard"},
    {FLAG(beard_blind),         0, .live = true, .help = "Beards give to all, bearded or not"},

    {REAL(harmless),            0.1, 0, 100, true, .help = "Blobs ignore those whose blows are weaker"},
    {REAL(toughness),           0.5, 0.01, 1000, true, .help = "Damage survived for each pixel of radius"},
    {REAL(heal_rate),           0.01, 0, 1000, true, .help = "Damage that heals in a step"},
    {REAL(repair_factor),       10, 0, 1000, true, .help = "How many times faster repair heals"},
    {REAL(carnivore_bite),      4, 1, 100, true, .help = "How many times harder a carnivore strikes"},
    {REAL(carnivore_light),     0, 0, 1, true, .help = "Share of the usual light that a carnivore claims"},
    {FLAG(carnivory_gate),      1, .live = true, .help = "Diet mutates only in lines that have attacked"},
    {REAL(meal_per_radius),     200, 0, 1e4, true, .help = "Most power in a victim, for each pixel of radius"},
    {REAL(meal_efficiency),     0.6, 0, 1, true, .help = "Share of that power that its killers get"},

    {REAL(disaster_rate),       0.0005, 0, 1, true, .help = "Chance of a disaster in a step"},
    {REAL(disaster_radius),     100, 0, 10000, true, .help = "A disaster kills all within this"},
    {REAL(plague_rate),         0, 0, 1, true, .help = "Chance of a plague in a step"},
    {WHOLE(plague_width),       2, 0, 32, true,
     .help = "Most bits of immunity by which the infected differ from the first case"},
    {REAL(plague_kill),         0.5, 0, 1, true, .help = "Chance that one infected dies"},

    EACH_NUMBER(START_NUMBER)
    EACH_SWITCH(START_SWITCH)
    START(immunity, immunity, 0, UINT32_MAX, "Every founder's immunity, its bits as a number")
    EACH_NUMBER(MUTATE_NUMBER)
    EACH_SWITCH(MUTATE_SWITCH)
    MUTATE(immunity, immunity)
};

#define FROZEN(index, name, ...) " mutate_" #name "=0"

static const evo_preset presets[] = {
    {"calm",
     "founders=200 light=0.002 start_size=15 start_speed=1 start_growth=30 start_attack=0 "
     "start_defence=1 start_aggression=0 start_affinity=0 start_mutation_rate=0.1 mutate_immunity=0"
     EACH_NUMBER(FROZEN) EACH_SWITCH(FROZEN),
     "About 300 peaceful blobs in which nothing mutates: a base for experiments on one trait"},
    {"no_mutation", "mutation_scale=0 switch_rate=0 immunity_rate=0", "Nothing mutates, as in a contest"},
    {"rooms", "barriers=3 founders=120", "Four closed rooms, which evolve apart"},
    {"large", "width=6750 height=3400 founders=750 max_population=125000 disaster_rate=0.0125",
     "The default densities in 25 times the area: about 15,000 blobs"},
};

#define NUMBER_COLUMN(index, name, low, high, first, last, meaning) \
    {#name, EVO_F32, AT(trait[index]), EVO_HERITABLE | EVO_STATISTIC | EVO_SPREAD, \
     .min = (low), .max = (high), .help = (meaning)},
#define SWITCH_COLUMN(index, name, meaning) \
    {#name, EVO_U8, AT(has[index]), EVO_HERITABLE | EVO_STATISTIC, .max = 1, .help = (meaning)},

static const evo_column blob_columns[] = {
    {"x", EVO_F64, AT(x), .max = MAX_SIDE, .help = "Pixels from the left"},
    {"y", EVO_F64, AT(y), .max = MAX_SIDE, .help = "Pixels from the top"},
    {"vx", EVO_F32, AT(vx), .min = -2 * MAX_SPEED, .max = 2 * MAX_SPEED, .help = "Speed to the right"},
    {"vy", EVO_F32, AT(vy), .min = -2 * MAX_SPEED, .max = 2 * MAX_SPEED, .help = "Speed downward"},
    {"radius", EVO_F64, AT(radius), EVO_DERIVED, .help = "From two thirds of its size to all of it"},
    {"power", EVO_F64, AT(power), EVO_STATISTIC, .max = MAX_POWER, .help = "It starves at 0"},
    {"reserve", EVO_F64, AT(reserve), EVO_STATISTIC, .max = 1e15, .help = "Food not yet digested"},
    {"damage", EVO_F32, AT(damage), .max = 1000 * MAX_RADIUS, .help = "Blows not yet healed"},
    {"maturity", EVO_F32, AT(maturity), EVO_STATISTIC, .max = 1, .help = "0 at birth, 1 when adult"},
    {"age", EVO_U32, AT(age), EVO_STATISTIC, .help = "Steps lived"},
    {"lifespan", EVO_U32, AT(life_length), .help = "The age at which it dies; 0 is none"},
    {"blooded", EVO_U8, AT(blooded), EVO_STATISTIC, .max = 1,
     .help = "It or one of its mothers has attacked"},
    EACH_NUMBER(NUMBER_COLUMN)
    EACH_SWITCH(SWITCH_COLUMN)
    {"immunity", EVO_U32, AT(immunity), EVO_HERITABLE, .max = UINT32_MAX,
     .help = "32 bits; a plague strikes those whose bits are alike"},
    {"depth", EVO_U32, AT(depth), .help = "Generations from its founder, through mothers only"},
    {"birth_order", EVO_U32, AT(rank), .help = "Children that its mother bore before it"},
    {"mothered", EVO_U32, AT(borne), .help = "Children that it is the mother of"},
    {"line", EVO_U64, AT(line), EVO_HIDDEN, LINE, .help = "The ids of itself and four mothers"},
    {"mother_ranks", EVO_U32, AT(mother_ranks), EVO_HIDDEN, MOTHERS, .help = "Those mothers' ranks"},
    {"old_x", EVO_F64, AT(old_x), EVO_HIDDEN, .max = MAX_SIDE, .help = "Its x a step ago"},
    {"old_y", EVO_F64, AT(old_y), EVO_HIDDEN, .max = MAX_SIDE, .help = "Its y a step ago"},
    {"old_radius", EVO_F32, AT(old_radius), EVO_HIDDEN, .max = MAX_RADIUS,
     .help = "Its radius a step ago"},
    {"mark", EVO_U8, AT(mark), EVO_HIDDEN,
     .labels = (const char *const[]){"none", "gave", "fought", NULL}, .help = "What it last did"},
    {"mark_steps", EVO_U8, AT(mark_steps), EVO_HIDDEN, .max = MARK_STEPS,
     .help = "Steps for which that still shows"},
};
// clang-format on

static const evo_column patch_columns[] = {
    {"claimed", EVO_F64, AT(claimed), EVO_SCRATCH, .help = "The light that its blobs ask for"},
};

static const evo_column splatter_columns[] = {
    {"x", EVO_F32, AT(splatter_x), .max = MAX_SIDE, .help = "Pixels from the left"},
    {"y", EVO_F32, AT(splatter_y), .max = MAX_SIDE, .help = "Pixels from the top"},
    {"radius", EVO_F32, AT(splatter_radius), .max = MAX_RADIUS, .help = "That of the dead blob"},
    {"colour", EVO_U32, AT(splatter_colour), .max = 0xffffff, .help = "Its colour, as 0xRRGGBB"},
    {"steps_left", EVO_U8, AT(splatter_steps), .min = 1, .max = SPLATTER_STEPS,
     .help = "Until it has faded"},
};

#define SUM(name) #name, EVO_F64, AT(totals.name), EVO_STATISTIC, .min = -DBL_MAX, .max = DBL_MAX
#define COUNT(name) #name, EVO_U64, AT(totals.name), EVO_STATISTIC

static const evo_column total_columns[] = {
    {"generation_max", EVO_U32, AT(generation_max), EVO_DERIVED | EVO_STATISTIC,
     .help = "The highest generation alive"},
    {COUNT(gifts), .help = "Gifts above zero"},
    {COUNT(bounces), .help = "Bounces of wary pairs"},
    {COUNT(battles), .help = "Exchanges of blows"},
    {COUNT(matings), .help = "Births with two parents"},
    {"stock", EVO_F64, AT(stock), EVO_DERIVED | EVO_STATISTIC,
     .help = "The power and reserve of all the living"},
    {SUM(income_added), .help = "Power that came with founders and commands"},
    {SUM(income_light), .help = "Light gathered"},
    {SUM(income_gifts), .help = "Gifts received"},
    {SUM(income_meals), .help = "Meals eaten"},
    {SUM(cost_upkeep), .help = "Upkeep paid"},
    {SUM(cost_gifts), .help = "Gifts paid"},
    {SUM(cost_births), .help = "What mothers spent and their children did not get"},
    {SUM(loss_overflow), .help = "What blobs were too full to hold"},
    {SUM(loss_deaths), .help = "What the dead held"},
};

static const evo_table tables[] = {
    [BLOBS] = {"blobs", EVO_AGENTS, AT(blobs), EVO_ARRAY(blob_columns), "The living"},
    [PATCHES] = {"patches", EVO_GRID, AT(patches), EVO_ARRAY(patch_columns), "Shares of the light"},
    [SPLATTERS] = {"splatters", EVO_ROWS, AT(splatters), EVO_ARRAY(splatter_columns),
                   "Where blobs have lately died"},
    [TOTALS] = {"totals", EVO_SINGLE, 0, EVO_ARRAY(total_columns), "Sums since the start"},
};

static evo_grid patches_of(const rules *r)
{
    return (evo_grid){(size_t)ceil(r->width / r->patch_size),
                      (size_t)ceil(r->height / r->patch_size)};
}

static evo_status check(const void *state, evo_error *error)
{
    const rules *r = &((const world *)state)->rules;
    evo_grid patches = patches_of(r);
    if (patches.width > MAX_PATCHES / patches.height)
        return evo_error_set(error, EVO_INVALID,
                             "patch_size is %g, which cuts width and height into %zu by %zu "
                             "patches; the limit is %d in all",
                             r->patch_size, patches.width, patches.height, MAX_PATCHES);
    return EVO_OK;
}

static void layout(evo_step *step)
{
    const world *w = evo_step_state(step);
    evo_grid patches = patches_of(&w->rules);
    evo_step_size_grid(step, PATCHES, patches.width, patches.height);
}

static void start(evo_step *step)
{
    const world *w = evo_step_state(step);
    evoi_blobs_found(step, (size_t)w->rules.founders, &w->rules.start, ANY_DIET);
}

static void verify(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (size_t row = 0; row < w->blobs.count; row++)
        if (w->x[row] > w->rules.width || w->y[row] > w->rules.height)
            evo_step_fail(step, EVO_BAD_FILE, "blob %" PRIu64 " is at (%g, %g), outside the pond",
                          w->blobs.id[row], w->x[row], w->y[row]);
}

static void rebuild(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (size_t row = 0; row < w->blobs.count; row++)
        w->radius[row] = radius_of(w, row);
}

static void measure(evo_step *step)
{
    world *w = evo_step_state(step);
    w->stock = 0;
    w->generation_max = 0;
    for (size_t row = 0; row < w->blobs.count; row++) {
        w->stock += w->power[row] + w->reserve[row];
        if (w->blobs.generation[row] > w->generation_max)
            w->generation_max = w->blobs.generation[row];
    }
}

static const evo_control controls[] = {
    {"blob", EVO_GESTURE_CLICK, "spawn", NULL},
    {"disaster", EVO_GESTURE_CLICK, "disaster", NULL},
    {"portrait", EVO_GESTURE_INSPECT, "agent", NULL},
};

const evo_model_def evoi_blobs = {
    .size = sizeof(evo_model_def),
    .name = "blobs",
    .help =
        "Discs in a pond live on light or on each other, and give or fight by looks and kinship",
    .rules_version = 2,
    .state_size = sizeof(world),
    .params = EVO_ARRAY(params),
    .presets = EVO_ARRAY(presets),
    .tables = EVO_ARRAY(tables),
    .commands = EVO_ARRAY(commands),
    .reports = EVO_ARRAY(evoi_blobs_reports),
    .legend = EVO_ARRAY(evoi_blobs_legend),
    .causes = (const char *const[]){"killed", "starved", "old_age", "disaster", "plague", NULL},
    .encounters = (const char *const[]){"gift", "bounce", "attack", "kill", "mating", NULL},
    .milestones = (const char *const[]){"first_birth", "first_bounce", "first_attack", "first_kill",
                                        "first_gift", NULL},
    .check = check,
    .layout = layout,
    .start = start,
    .step = evoi_blobs_step,
    .verify = verify,
    .rebuild = rebuild,
    .measure = measure,
    .draw = evoi_blobs_draw,
    .spawn = evoi_blobs_spawn,
    .controls = EVO_ARRAY(controls),
    .headlines = (const char *const[]){"population", "size_mean", "speed_mean", "aggression_mean",
                                       "carnivore_mean", NULL},
    .pace = 33,
};
