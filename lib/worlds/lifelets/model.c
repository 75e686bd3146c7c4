// What the world is made of: its parameters, which of them go together, and its tables.
#include "lifelets.h"

#include <inttypes.h>
#include <string.h>

#define RULE(name, type) #name, type, offsetof(world, rules.name)

// clang-format off
static const evo_param params[] = {
    // name and type                         default, min, max, live
    {RULE(world_radius, EVO_REAL),           1000, 100, MAX_RADIUS, .help = "Radius of the world"},
    {RULE(races, EVO_LIST),                  0, 1, MAX_RACES,
     .text = "grazer,raider,crier,thorn,evolver", .help = "The races that compete"},
    {RULE(founders, EVO_INTEGER),            10, 0, 1e7, true,
     .help = "Size at the start of each race but evolver; any race below it gets newcomers"},
    {RULE(evolver_founders, EVO_INTEGER),    100, 0, 1e7, .help = "Evolvers at the start"},
    {RULE(spawn_radius, EVO_REAL),           300, 0, MAX_RADIUS,
     .help = "Distance from the centre to each race's home"},
    {RULE(spawn_spread, EVO_REAL),           50, 0, MAX_RADIUS,
     .help = "Founders start within this of their home, along each axis"},
    {RULE(newcomer_interval, EVO_INTEGER),   50, 0, 1e6, true,
     .help = "Steps between newcomers to a small race; 0 sends none"},

    {RULE(initial_health, EVO_REAL),         100, 1, 1e6, true, .help = "Health at birth"},
    {RULE(initial_energy, EVO_REAL),         100, 1, 1e6, true, .help = "A founder's energy"},
    {RULE(energy_max, EVO_REAL),             400, 0, 1e9, true,
     .help = "Most energy that a lifelet holds; 0 sets no limit"},
    {RULE(health_decay, EVO_REAL),           0.0001, 0, 10, true, .help = "Health lost each step"},
    {RULE(energy_decay, EVO_REAL),           0.001, 0, 10, true, .help = "Energy lost each step"},
    {RULE(hunger_level, EVO_REAL),           0.1, 0, 1, true,
     .help = "A lifelet with less than this share of initial_energy is hungry"},
    {RULE(hunger_damage, EVO_REAL),          0.1, 0, 100, true,
     .help = "Further health lost in each hungry step"},
    {RULE(max_age, EVO_INTEGER),             3000, 0, 1e9, true,
     .help = "Mean lifespan of those born from now on; 0 sets no limit"},
    {RULE(max_age_jitter, EVO_INTEGER),      1000, 0, 1e9, true,
     .help = "Lifespans lie within this of max_age"},
    {RULE(max_speed, EVO_REAL),              3, 0, 100, true, .help = "Longest move in a step"},
    {RULE(move_cost, EVO_REAL),              0.1, 0, 100, true,
     .help = "Energy spent on each unit of distance"},
    {RULE(sight_radius, EVO_REAL),           80, 0, 1e4, true,
     .help = "How far a lifelet in full health sees"},

    {RULE(eat_radius, EVO_REAL),             10, 0, 1e4, true, .help = "Nearer food is eaten"},
    {RULE(food_initial, EVO_INTEGER),        600, 0, 1e8,
     .help = "Pieces of food at the start, rounded up to whole patches"},
    {RULE(food_energy, EVO_REAL),            15, 0, 1e6, true, .help = "Mean energy in a piece"},
    {RULE(food_energy_jitter, EVO_REAL),     10, 0, 1e6, true,
     .help = "A piece's energy lies within this of food_energy"},
    {RULE(food_life, EVO_INTEGER),           10000, 1, 1e9, true,
     .help = "Mean steps before a piece rots"},
    {RULE(food_life_jitter, EVO_INTEGER),    3000, 0, 1e9, true,
     .help = "A piece's life lies within this of food_life"},
    {RULE(food_rate, EVO_REAL),              2, 0, 1e6, true, .help = "Pieces that grow in a step"},
    {RULE(food_max, EVO_INTEGER),            2000, 0, 1e8, true,
     .help = "Nothing grows while there are this many pieces"},
    {RULE(patch_pieces, EVO_INTEGER),        10, 1, 1000, true, .help = "Pieces in a patch"},
    {RULE(patch_radius, EVO_REAL),           40, 0, MAX_RADIUS, true, .help = "Radius of a patch"},

    {RULE(message_speed, EVO_REAL),          6, 0, 1000, true,
     .help = "How far a call spreads in a step"},
    {RULE(message_life, EVO_INTEGER),        20, 1, 1000, true,
     .help = "Mean steps for which a call at full voice lasts"},
    {RULE(message_life_jitter, EVO_INTEGER), 5, 0, 1000, true,
     .help = "Such a call's life lies within this of message_life"},
    {RULE(talk_delay, EVO_INTEGER),          30, 1, 1e6, true, .help = "Fewest steps between calls"},
    {RULE(talk_cost, EVO_REAL),              0, 0, 1e6, true, .help = "Energy spent on a call"},
    {RULE(hearing, EVO_CHOICE),              .live = true,
     .choices = (const char *const[]){"on", "muted", "scrambled", NULL},
     .help = "Calls are heard as they are, not at all, or from a false direction"},
    {RULE(give_delay, EVO_INTEGER),          3, 1, 1e6, true, .help = "Fewest steps between gifts"},
    {RULE(give_tax, EVO_REAL),               0.1, 0, 1, true, .help = "Share of a gift that is lost"},
    {RULE(attack_delay, EVO_INTEGER),        1, 1, 1e6, true, .help = "Fewest steps between blows"},
    {RULE(attack_tax, EVO_REAL),             0.2, 0, 1, true,
     .help = "Share of a blow's energy that does no damage"},
    {RULE(attack_range, EVO_REAL),           10, 0, 1e4, true, .help = "How far a blow reaches"},
    {RULE(attack_max, EVO_REAL),             10, 0, 1e4, true, .help = "Most energy in one blow"},
    {RULE(attack_power, EVO_REAL),           5, 0, 1e4, true,
     .help = "Damage done by each unit of a blow's energy, after tax"},

    {RULE(birth_interval, EVO_INTEGER),      10, 0, 1e6, true,
     .help = "Steps between rounds of births; 0 allows none"},
    {RULE(births_per_interval, EVO_INTEGER), 1, 1, 1e6, true,
     .help = "Most births to an evolving race in a round; scale it with the world's area"},
    {RULE(birth_threshold, EVO_REAL),        120, 0, 1e6, true,
     .help = "Least energy with which an evolver can breed"},
    {RULE(birth_energy, EVO_REAL),           60, 0, 1e6, true,
     .help = "Energy that a parent hands to its child"},
    {RULE(mutation_rate, EVO_REAL),          0.05, 0, 1, true,
     .help = "Chance that each weight of a child's brain changes"},
    {RULE(mutation_size, EVO_REAL),          0.3, 0, 10, true,
     .help = "Standard deviation of such a change"},
    {RULE(heredity, EVO_FLAG),               true, .live = true,
     .help = "Children inherit their parent's brain; otherwise each gets a random one"},
};
// clang-format on

static const evo_preset presets[] = {
    {"classic",
     "races=grazer,raider,crier,thorn food_initial=100 food_rate=0 patch_pieces=1 patch_radius=0 "
     "max_age=0 max_age_jitter=0 energy_max=0 newcomer_interval=0",
     "The settings of The Life Simulation Challenge: no births and no new food, so all life ends"},
    {"oases",
     "founders=50 food_rate=6 food_max=5000 patch_pieces=400 patch_radius=120 food_life=200 "
     "food_life_jitter=60",
     "Rich patches that rot before their finder can eat them, so that calling others may pay"},
    {"large",
     "world_radius=7000 spawn_radius=0 spawn_spread=4900 founders=490 evolver_founders=4900 "
     "food_initial=29400 food_rate=98 food_max=98000 births_per_interval=49 newcomer_interval=1",
     "49 times the usual area, at the usual densities: about 10,000 lifelets"},
    {"no_mutation", "mutation_rate=0", "Nothing mutates, as in a contest"},
};

static double value_of(const rules *r, const char *name)
{
    for (size_t i = 0; i < sizeof params / sizeof *params; i++) {
        const evo_param *param = &params[i];
        if (strcmp(param->name, name) != 0)
            continue;
        const void *field = (const char *)r + (param->at - offsetof(world, rules));
        switch (param->type) {
        case EVO_REAL:
            return *(const double *)field;
        case EVO_INTEGER:
            return (double)*(const int64_t *)field;
        case EVO_FLAG:
            return *(const bool *)field;
        case EVO_CHOICE:
            return *(const int *)field;
        default:
            return (double)((const evo_list *)field)->count;
        }
    }
    return NAN;
}

double evo_race_param(const evo_race_batch *batch, const char *name)
{
    return batch && name ? value_of(batch->rules, name) : NAN;
}

static evo_status check(const void *state, evo_error *error)
{
    static const struct {
        const char *lesser, *greater;
        bool strictly, unless_zero;
    } orders[] = {
        {"spawn_radius", "world_radius", .strictly = false},
        {"spawn_spread", "world_radius", .strictly = false},
        {"patch_radius", "world_radius", .strictly = false},
        {"food_energy_jitter", "food_energy", .strictly = false},
        {"birth_energy", "birth_threshold", .strictly = false},
        {"food_life_jitter", "food_life", .strictly = true},
        {"message_life_jitter", "message_life", .strictly = true},
        {"max_age_jitter", "max_age", .strictly = true, .unless_zero = true},
        {"initial_energy", "energy_max", .unless_zero = true},
    };
    const rules *r = &((const world *)state)->rules;
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
        double lesser = value_of(r, orders[i].lesser), greater = value_of(r, orders[i].greater);
        bool holds = orders[i].strictly ? lesser < greater : lesser <= greater;
        if (!holds && !(orders[i].unless_zero && greater == 0))
            return evo_error_set(error, EVO_INVALID, "%s is %.10g, but must be %s %s (%.10g)",
                                 orders[i].lesser, lesser, orders[i].strictly ? "below" : "at most",
                                 orders[i].greater, greater);
    }
    return EVO_OK;
}

#define AT(field) offsetof(world, field)
#define PLACE .min = -MAX_RADIUS, .max = MAX_RADIUS
#define VELOCITY .min = -1000, .max = 1000
// Far above what any run reaches, and far below where sums overflow.
#define AMOUNT .max = 1e30
#define MEASURED (EVO_DERIVED | EVO_STATISTIC)

static const evo_column lifelet_columns[] = {
    {"race", EVO_U8, AT(race), .labels_from = "races.name", .help = "Its row of `races`"},
    {"x", EVO_F64, AT(x), PLACE, .help = "Distance to the right of the centre"},
    {"y", EVO_F64, AT(y), PLACE, .help = "Distance below the centre"},
    {"vx", EVO_F64, AT(vx), VELOCITY, .help = "Its latest move in x"},
    {"vy", EVO_F64, AT(vy), VELOCITY, .help = "Its latest move in y"},
    {"health", EVO_F64, AT(health), EVO_STATISTIC, .max = 1e6, .help = "It dies below 0"},
    {"energy", EVO_F64, AT(energy), EVO_STATISTIC, AMOUNT, .help = "What it has to spend"},
    {"sight", EVO_F64, AT(sight), EVO_DERIVED, .help = "How far it sees"},
    {"age", EVO_U64, AT(age), EVO_STATISTIC, .help = "Steps lived"},
    {"lifespan", EVO_U64, AT(lifespan), .help = "The age at which it dies; 0 if there is none"},
    {"wanted_vx", EVO_F64, AT(wanted_vx), VELOCITY, .help = "The move in x that it asks for"},
    {"wanted_vy", EVO_F64, AT(wanted_vy), VELOCITY, .help = "The move in y that it asks for"},
    {"blocked", EVO_U8, AT(blocked), .max = 1, .help = "1 if the edge refused that move"},
    {"damage", EVO_F64, AT(damage), AMOUNT, .help = "Health lost to blows in the latest step"},
    {"received", EVO_F64, AT(received), AMOUNT, .help = "Energy from gifts in the latest step"},
    {"eaten", EVO_F64, AT(eaten), AMOUNT, .help = "Energy from food in the latest step"},
    {"called_at", EVO_U64, AT(called_at), .help = "The step of its latest call, or 0"},
    {"symbol", EVO_U8, AT(symbol), .help = "That call, in ASCII"},
    {"gave_at", EVO_U64, AT(gave_at), .help = "The step of its latest gift, or 0"},
    {"gift_target", EVO_U64, AT(gift_target), .help = "Who got that gift"},
    {"struck_at", EVO_U64, AT(struck_at), .help = "The step of its latest blow, or 0"},
    {"attack_target", EVO_U64, AT(attack_target), .help = "Who took that blow"},
    {"memory", EVO_U8, AT(memory), EVO_HIDDEN, .help = "What it remembers"},
    {"brain", EVO_NETWORKS, AT(brains), EVO_HERITABLE, .min = -MAX_WEIGHT, .max = MAX_WEIGHT,
     .network = {{INPUTS, HIDDEN, OUTPUTS}, EVO_ACTIVATION_TANH, EVO_ACTIVATION_TANH},
     .help = "The weights of an evolver's network"},
};

static const evo_column food_columns[] = {
    {"x", EVO_F64, AT(food.x), PLACE, .help = "Distance to the right of the centre"},
    {"y", EVO_F64, AT(food.y), PLACE, .help = "Distance below the centre"},
    {"energy", EVO_F64, AT(food.energy), AMOUNT, .help = "What its eaters share"},
    {"steps_left", EVO_U32, AT(food.steps_left), .min = 1, .max = 2e9, .help = "Until it rots"},
    {"remains", EVO_U8, AT(food.remains), .max = 1, .help = "1 if it was a lifelet"},
};

static const evo_column message_columns[] = {
    {"x", EVO_F64, AT(messages.x), PLACE, .help = "The caller's x at the time"},
    {"y", EVO_F64, AT(messages.y), PLACE, .help = "The caller's y at the time"},
    {"symbol", EVO_U8, AT(messages.symbol), .help = "In ASCII"},
    {"sender", EVO_U64, AT(messages.sender), .help = "The caller's id"},
    {"race", EVO_U8, AT(messages.race), .labels_from = "races.name", .help = "The caller's race"},
    {"age", EVO_U16, AT(messages.age), .min = 1, .max = 2000, .help = "1 when it is first heard"},
    {"lifetime", EVO_U16, AT(messages.lifetime), .min = 1, .max = 2000, .help = "Its last age"},
    {"key", EVO_U64, AT(messages.key), EVO_HIDDEN, .help = "Fixes how it is scrambled"},
};

static const evo_column race_columns[] = {
    {"name", EVO_STRING, AT(races.name), .help = "A repeated name gains #2, #3 and so on"},
    {"population", EVO_U64, AT(races.members), EVO_DERIVED, .help = "The living"},
    {"energy_mean", EVO_F64, AT(races.energy_mean), EVO_DERIVED, .help = "Of the living"},
    {"generation_mean", EVO_F64, AT(races.generation_mean), EVO_DERIVED, .help = "Of the living"},
    {"agent_steps", EVO_U64, AT(races.lifelet_steps), .help = "Steps lived by all its members"},
    {"food_eaten", EVO_F64, AT(races.food_eaten), AMOUNT, .help = "Energy from grown food"},
    {"remains_eaten", EVO_F64, AT(races.remains_eaten), AMOUNT, .help = "Energy from the dead"},
    {"calls", EVO_U64, AT(races.calls), .help = "Calls made"},
    {"gifts", EVO_U64, AT(races.gifts), .help = "Gifts made"},
    {"blows", EVO_U64, AT(races.blows), .help = "Blows struck"},
    {"fouls", EVO_U64, AT(races.fouls), .help = "Requests that broke the rules"},
    {"children", EVO_U64, AT(races.children), .help = "Members born to a parent"},
    {"newcomers", EVO_U64, AT(races.newcomers), .help = "Members sent to refill it"},
    {"deaths_starved", EVO_U64, AT(races.deaths[STARVES]), .help = "Members that starved"},
    {"deaths_killed", EVO_U64, AT(races.deaths[IS_KILLED]), .help = "Members killed by blows"},
    {"deaths_old_age", EVO_U64, AT(races.deaths[GROWS_OLD]), .help = "Members that died of age"},
    {"deaths_decay", EVO_U64, AT(races.deaths[WASTES_AWAY]), .help = "Members that wasted away"},
};

#define TOTAL(name, type) #name, type, AT(totals.name), MEASURED
#define ENTRY(name) #name, EVO_F64, AT(ledger.name), EVO_STATISTIC, AMOUNT

static const evo_column total_columns[] = {
    {TOTAL(evolvers, EVO_U64), .help = "Living evolvers"},
    {TOTAL(generation_mean, EVO_F64), .help = "Their mean generation"},
    {TOTAL(food, EVO_U64), .help = "Pieces, remains included"},
    {TOTAL(messages, EVO_U64), .help = "Calls in the air"},
    {TOTAL(children, EVO_U64), .help = "Evolvers born to a parent so far"},
    {TOTAL(food_eaten, EVO_F64), .help = "Energy from grown food so far"},
    {TOTAL(calls, EVO_U64), .help = "Calls so far"},
    {TOTAL(gifts, EVO_U64), .help = "Gifts so far"},
    {TOTAL(blows, EVO_U64), .help = "Blows so far"},
    {TOTAL(fouls, EVO_U64), .help = "Fouls so far"},
    {"stored_lifelets", EVO_F64, AT(totals.in_lifelets), MEASURED, .help = "Energy in the living"},
    {"stored_food", EVO_F64, AT(totals.in_food), MEASURED, .help = "Energy in food"},
    {ENTRY(income_founders), .help = "Energy brought by founders and newcomers"},
    {ENTRY(income_food), .help = "Energy in all the food that has grown"},
    {ENTRY(cost_decay), .help = "Energy spent on staying alive"},
    {ENTRY(cost_moves), .help = "Energy spent on moving"},
    {ENTRY(cost_calls), .help = "Energy spent on calling"},
    {ENTRY(cost_blows), .help = "Energy turned into damage"},
    {ENTRY(tax_gifts), .help = "Energy taken by give_tax"},
    {ENTRY(tax_blows), .help = "Energy taken by attack_tax"},
    {ENTRY(loss_overflow), .help = "Energy above energy_max"},
    {ENTRY(loss_rot), .help = "Energy in food that has rotted"},
    {"loss_removed", EVO_F64, AT(ledger.loss_removed), MEASURED,
     .help = "Energy in lifelets that a user has removed"},
    {"energy_booked", EVO_F64, AT(energy_booked), EVO_HIDDEN, AMOUNT,
     .help = "stored_lifelets after the latest step or command"},
    {"removed_booked", EVO_F64, AT(removed_booked), EVO_HIDDEN, AMOUNT,
     .help = "loss_removed at that time"},
    {"patches_due", EVO_F64, AT(patches_due), EVO_HIDDEN, .max = 1,
     .help = "How much of the next patch has grown"},
};

static const evo_table tables[] = {
    [LIFELETS] = {"lifelets", EVO_AGENTS, AT(lifelets), EVO_ARRAY(lifelet_columns), "The living"},
    [FOOD] = {"food", EVO_ROWS, AT(food.rows), EVO_ARRAY(food_columns), "Pieces of food"},
    [MESSAGES] = {"messages", EVO_ROWS, AT(messages.rows), EVO_ARRAY(message_columns),
                  "Calls in the air"},
    [RACES] = {"races", EVO_ROWS, AT(races.rows), EVO_ARRAY(race_columns),
               "Each race's figures since the start"},
    [TOTALS] = {"totals", EVO_SINGLE, 0, EVO_ARRAY(total_columns),
                "Figures for all races, and the ledger of energy"},
};

static void layout(evo_step *step)
{
    const world *w = evo_step_state(step);
    evoi_lifelets_line_up(step);
    evo_step_size_column(step, LIFELETS, "memory", w->memory_stride);
}

static void start(evo_step *step)
{
    world *w = evo_step_state(step);
    evoi_lifelets_line_up(step);
    evoi_lifelets_name_races(step);
    evoi_lifelets_settle(step);
    int64_t patches = (w->rules.food_initial + w->rules.patch_pieces - 1) / w->rules.patch_pieces;
    evoi_lifelets_drop_patches(step, (size_t)patches);
    evoi_lifelets_close_books(w);
}

static void verify(evo_step *step)
{
    const world *w = evo_step_state(step);
    size_t races = w->rules.races.count;
    if (w->races.rows.count != races)
        evo_step_fail(step, EVO_BAD_FILE, "%zu races have figures, but %zu take part",
                      w->races.rows.count, races);
    for (size_t race = 0; race < w->races.rows.count; race++)
        if (!w->races.name[race])
            evo_step_fail(step, EVO_BAD_FILE, "race %zu has no name", race);
    for (size_t row = 0; row < w->lifelets.count; row++)
        if (w->race[row] >= races || !is_inside(w, w->x[row], w->y[row])
            || (w->symbol[row] && !evoi_lifelets_is_symbol(w->symbol[row])))
            evo_step_fail(step, EVO_BAD_FILE,
                          "lifelet %" PRIu64 " has an impossible race, place or symbol",
                          w->lifelets.id[row]);
    for (size_t i = 0; i < w->messages.rows.count; i++)
        if (w->messages.race[i] >= races || w->messages.age[i] > w->messages.lifetime[i]
            || !evoi_lifelets_is_symbol(w->messages.symbol[i]))
            evo_step_fail(step, EVO_BAD_FILE,
                          "message %" PRIu64 " has an impossible race, age or symbol",
                          w->messages.rows.id[i]);
}

static void rebuild(evo_step *step)
{
    const world *w = evo_step_state(step);
    evoi_lifelets_line_up(step);
    for (size_t row = 0; row < w->lifelets.count; row++)
        w->sight[row] = sight_of(w, row);
    evoi_lifelets_measure(step);
}

static const evo_control controls[] = {
    {"food", EVO_GESTURE_DRAG, "feed", "pieces=3"},
    {"lifelet", EVO_GESTURE_CLICK, "spawn", NULL},
    {"portrait", EVO_GESTURE_INSPECT, "agent", NULL},
};

static const char *group_of(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    return w->races.name[w->race[row]];
}

const evo_model_def evoi_lifelets = {
    .size = sizeof(evo_model_def),
    .name = "lifelets",
    .help = "Scripted and evolving races eat, call, give and fight in a round world",
    .rules_version = 2,
    .state_size = sizeof(world),
    .params = EVO_ARRAY(params),
    .presets = EVO_ARRAY(presets),
    .tables = EVO_ARRAY(tables),
    .commands = EVO_ARRAY(evoi_lifelets_commands),
    .reports = EVO_ARRAY(evoi_lifelets_reports),
    .legend = EVO_ARRAY(evoi_lifelets_legend),
    .causes = (const char *const[]){"starved", "killed", "old_age", "decay", NULL},
    .encounters = (const char *const[]){"blow", "gift", "call", NULL},
    .milestones = (const char *const[]){"first_call", "first_gift", "first_kill", "first_birth",
                                        "tenth_generation", "first_race_lost", NULL},
    .check = check,
    .layout = layout,
    .start = start,
    .step = evoi_lifelets_step,
    .verify = verify,
    .rebuild = rebuild,
    .measure = evoi_lifelets_measure,
    .draw = evoi_lifelets_draw,
    .spawn = evoi_lifelets_spawn,
    .brain = evoi_lifelets_brain,
    .controls = EVO_ARRAY(controls),
    .headlines = (const char *const[]){"population", "evolvers", "energy_mean", "generation_mean",
                                       "food", NULL},
    .pace = 30,
    .group = group_of,
};
