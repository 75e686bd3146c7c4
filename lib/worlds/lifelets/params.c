// The numbers that a user can set, and which of them go together.
#include "lifelets.h"

#include <string.h>

#define RULE(name, type) #name, type, offsetof(world, rules.name)

// clang-format off
const evo_param evoi_lifelets_params[] = {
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

const evo_preset evoi_lifelets_presets[] = {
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
};

static double value_of(const rules *r, const char *name)
{
    for (size_t i = 0; i < sizeof evoi_lifelets_params / sizeof *evoi_lifelets_params; i++) {
        const evo_param *param = &evoi_lifelets_params[i];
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

evo_status evoi_lifelets_check(const void *state, evo_error *error)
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
