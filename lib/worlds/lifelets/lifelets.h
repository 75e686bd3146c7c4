// Lifelets: races of small creatures eat, call, give and fight in a round world. Most races follow
// a script, which may be a user's. One evolves.
//
// Food and calls are rows of their own and not agents, so the world has none of the engine's
// spaces. Host code does what needs a search, and the rules do all that concerns one lifelet.
#ifndef LIFELETS_H
#define LIFELETS_H

enum { LIFELETS, FOOD, MESSAGES, RACES, TOTALS };
enum { MAX_RACES = 16, FAR = 1000000 };
#define CRAWL 0x1p-100 // an evolver faces the way that it asks to move, so it never quite stands
#define PLENTY 1e30    // far above what any run reaches, and far below where sums overflow

// `races` becomes a list and `hearing` a choice, in tables.c.
#define PARAMS(PARAM, FIXED)                                                                       \
    FIXED(double, world_radius, 1000, 100, FAR, "Radius of the world")                             \
    FIXED(int, races, 1, 1, MAX_RACES, "The races that compete")                                   \
    PARAM(int, founders, 10, 0, 1e7, "Size of a scripted race; a smaller race gets newcomers")     \
    FIXED(int, evolver_founders, 100, 0, 1e7, "Evolvers at the start")                             \
    FIXED(double, spawn_radius, 300, 0, FAR, "Distance from the centre to each race's home")       \
    FIXED(double, spawn_spread, 50, 0, FAR, "Founders start within this of home, on each axis")    \
    PARAM(int, newcomer_interval, 50, 0, 1e6, "Steps between newcomers to a race; 0 sends none")   \
    PARAM(double, initial_health, 100, 1, 1e6, "Health at birth")                                  \
    PARAM(double, initial_energy, 100, 1, 1e6, "A founder's energy")                               \
    PARAM(double, energy_max, 400, 0, 1e9, "Most energy that a lifelet holds; 0 sets no limit")    \
    PARAM(double, health_decay, 0.0001, 0, 10, "Health lost each step")                            \
    PARAM(double, energy_decay, 0.001, 0, 10, "Energy lost each step")                             \
    PARAM(double, hunger_level, 0.1, 0, 1, "Hunger starts below this share of initial_energy")     \
    PARAM(double, hunger_damage, 0.1, 0, 100, "Further health lost in each hungry step")           \
    PARAM(int, max_age, 3000, 0, 1e9, "Mean lifespan of those born from now on; 0 sets no limit")  \
    PARAM(int, max_age_jitter, 1000, 0, 1e9, "Lifespans lie within this of max_age")               \
    PARAM(double, max_speed, 3, 0, 100, "Longest move in a step")                                  \
    PARAM(double, move_cost, 0.1, 0, 100, "Energy spent on each unit of distance")                 \
    PARAM(double, sight_radius, 80, 0, 1e4, "How far a lifelet in full health sees")               \
    PARAM(double, eat_radius, 10, 0, 1e4, "Nearer food is eaten")                                  \
    FIXED(int, food_initial, 600, 0, 1e8, "Pieces at the start, rounded up to whole patches")      \
    PARAM(double, food_energy, 15, 0, 1e6, "Mean energy in a piece")                               \
    PARAM(double, food_energy_jitter, 10, 0, 1e6, "A piece's energy lies within this of the mean") \
    PARAM(int, food_life, 10000, 1, 1e9, "Mean steps before a piece rots")                         \
    PARAM(int, food_life_jitter, 3000, 0, 1e9, "A piece's life lies within this of food_life")     \
    PARAM(double, food_rate, 2, 0, 1e6, "Pieces that grow in a step")                              \
    PARAM(int, food_max, 2000, 0, 1e8, "Nothing grows while there are this many pieces")           \
    PARAM(int, patch_pieces, 10, 1, 1000, "Pieces in a patch")                                     \
    PARAM(double, patch_radius, 40, 0, FAR, "Radius of a patch")                                   \
    PARAM(double, message_speed, 6, 0, 1000, "How far a call spreads in a step")                   \
    PARAM(int, message_life, 20, 1, 1000, "Mean steps for which a call at full voice lasts")       \
    PARAM(int, message_life_jitter, 5, 0, 1000, "Such a call's life lies within this of the mean") \
    PARAM(int, talk_delay, 30, 1, 1e6, "Fewest steps between calls")                               \
    PARAM(double, talk_cost, 0, 0, 1e6, "Energy spent on a call")                                  \
    PARAM(int, hearing, 0, 0, 0, "Calls are heard truly, not at all, or from a false direction")   \
    PARAM(int, give_delay, 3, 1, 1e6, "Fewest steps between gifts")                                \
    PARAM(double, give_tax, 0.1, 0, 1, "Share of a gift that is lost")                             \
    PARAM(bool, give_anywhere, false, 0, 1, "A gift may go to any lifelet by its id, seen or not") \
    PARAM(int, attack_delay, 1, 1, 1e6, "Fewest steps between blows")                              \
    PARAM(double, attack_tax, 0.2, 0, 1, "Share of a blow's energy that does no damage")           \
    PARAM(double, attack_range, 10, 0, 1e4, "How far a blow reaches")                              \
    PARAM(double, attack_max, 10, 0, 1e4, "Most energy in one blow")                               \
    PARAM(double, attack_power, 5, 0, 1e4, "Damage from each unit of a blow's energy, after tax")  \
    PARAM(int, birth_interval, 10, 0, 1e6, "Steps between rounds of births; 0 allows none")        \
    PARAM(int, births_per_interval, 1, 1, 1e6, "Most births to an evolving race in a round")       \
    PARAM(double, birth_threshold, 120, 0, 1e6, "Least energy with which an evolver can breed")    \
    PARAM(double, birth_energy, 60, 0, 1e6, "Energy that a parent hands to its child")             \
    PARAM(double, mutation_rate, 0.05, 0, 1, "Chance that each weight of a child's brain changes") \
    PARAM(double, mutation_size, 0.3, 0, 10, "Standard deviation of such a change")                \
    PARAM(bool, heredity, true, 0, 1, "Children inherit a brain; otherwise each gets a random one")
#define KINDS(KIND) KIND(lifelet, 0, 0, 0)

// Those from `evolves` on hold what a lifelet asks for, and mean nothing between steps.
#define FIELDS(FIELD)                                                                       \
    FIELD(uint8_t, race, 0, 0, MAX_RACES - 1, "Its row of `races`")                         \
    FIELD(double, x, 0, -FAR, FAR, "Distance to the right of the centre")                   \
    FIELD(double, y, 0, -FAR, FAR, "Distance below the centre")                             \
    FIELD(double, vx, 0, -1000, 1000, "Its latest move in x")                               \
    FIELD(double, vy, 0, -1000, 1000, "Its latest move in y")                               \
    FIELD(double, health, 0, 0, 1e6, "It dies below 0")                                     \
    FIELD(double, energy, 0, 0, PLENTY, "What it has to spend")                             \
    FIELD(double, sight, 0, 0, PLENTY, "How far it sees")                                   \
    FIELD(uint64_t, age, 0, 0, 0x1p62, "Steps lived")                                       \
    FIELD(uint64_t, lifespan, 0, 0, 0x1p62, "The age at which it dies; 0 if there is none") \
    FIELD(double, wanted_vx, 0, -1000, 1000, "The move in x that it asks for")              \
    FIELD(double, wanted_vy, 0, -1000, 1000, "The move in y that it asks for")              \
    FIELD(bool, blocked, 0, 0, 1, "1 if the edge refused that move")                        \
    FIELD(double, damage, 0, 0, PLENTY, "Health lost to blows in the latest step")          \
    FIELD(double, received, 0, 0, PLENTY, "Energy from gifts in the latest step")           \
    FIELD(double, eaten, 0, 0, PLENTY, "Energy from food in the latest step")               \
    FIELD(uint64_t, called_at, 0, 0, 0x1p62, "The step of its latest call, or 0")           \
    FIELD(uint8_t, symbol, 0, 0, 'Z', "That call, in ASCII")                                \
    FIELD(uint64_t, gave_at, 0, 0, 0x1p62, "The step of its latest gift, or 0")             \
    FIELD(uint64_t, gift_target, 0, 0, 0x1p62, "Who got that gift")                         \
    FIELD(uint64_t, struck_at, 0, 0, 0x1p62, "The step of its latest blow, or 0")           \
    FIELD(uint64_t, attack_target, 0, 0, 0x1p62, "Who took that blow")                      \
    FIELD(bool, evolves, 0, 0, 1, "Its brain asks for it")                                  \
    FIELD(uint32_t, victim, 0, 0, UINT32_MAX, "Whom it may strike: a row plus 1, or 0")     \
    FIELD(uint32_t, giftee, 0, 0, UINT32_MAX, "To whom it may give, likewise")              \
    FIELD(double, blow, 0, 0, PLENTY, "The energy in its blow")                             \
    FIELD(double, gift, 0, 0, PLENTY, "And in its gift")                                    \
    FIELD(uint8_t, call, 0, 0, 'Z', "What it calls, or 0")                                  \
    FIELD(uint16_t, call_life, 0, 0, 2000, "For how long that is heard")
// clang-format off
#define SENSES(SENSE, ARRAY) SENSE(food_ahead) SENSE(food_right) SENSE(kin_ahead) SENSE(kin_right) \
    SENSE(stranger_ahead) SENSE(stranger_right) SENSE(call_ahead) SENSE(call_right) SENSE(symbol)  \
    SENSE(energy) SENSE(health) SENSE(centre_ahead) SENSE(centre_right) SENSE(noise)
#define ACTIONS(ACTION) ACTION(turn) ACTION(speed) ACTION(strike) ACTION(give) ACTION(call)        \
    ACTION(symbol)
// clang-format on
#define CAUSES(CAUSE) CAUSE(starved) CAUSE(killed) CAUSE(old_age) CAUSE(decay)
#define LEDGERS(LEDGER)                                                 \
    LEDGER(income_founders, "Energy brought by founders and newcomers") \
    LEDGER(income_food, "Energy in all the food that has grown")        \
    LEDGER(cost_decay, "Energy spent on staying alive")                 \
    LEDGER(cost_moves, "Energy spent on moving")                        \
    LEDGER(cost_calls, "Energy spent on calling")                       \
    LEDGER(cost_blows, "Energy turned into damage")                     \
    LEDGER(tax_gifts, "Energy taken by give_tax")                       \
    LEDGER(tax_blows, "Energy taken by attack_tax")                     \
    LEDGER(loss_overflow, "Energy above energy_max")                    \
    LEDGER(loss_rot, "Energy in food that has rotted")

#include <evosim/rules/portable.h>

typedef struct point {
    double x, y;
} point;

#if EVO_ON_HOST
#include <evosim/lifelets.h>
#include <evosim/step.h>

// In the order of the legend.
typedef enum breed { GRAZER, RAIDER, CRIER, THORN, EVOLVER, USERS_OWN } breed;
enum { HEARING_ON, MUTED, SCRAMBLED };
enum { ENCOUNTER_BLOW, ENCOUNTER_GIFT, ENCOUNTER_CALL };
enum { FIRST_BIRTH, FIRST_CALL, FIRST_GIFT, FIRST_KILL, TENTH_GENERATION, FIRST_RACE_LOST };
enum {
    DRAW_DECISION,
    DRAW_LIFE,
    DRAW_HEADING,
    DRAW_SELECTION,
    DRAW_PATCH,
    DRAW_PIECE,
    DRAW_MESSAGE
};

// Lifelets look around in the order of their places, so what that takes is kept together.
typedef struct outlook {
    double x, y, sight;
    uint64_t id;
    double clearance; // no piece's squared distance is less
} outlook;

// The other tables. tables.c says what their columns mean.
typedef struct pieces {
    evo_rows rows;
    double *x, *y, *energy;
    uint32_t *steps_left;
    uint8_t *remains;
} pieces;

typedef struct messages {
    evo_rows rows;
    double *x, *y;
    uint64_t *sender, *key;
    uint16_t *age, *lifetime;
    uint8_t *symbol, *race;
} messages;

typedef struct figures {
    evo_rows rows;
    const char **name;
    uint64_t *population, *agent_steps, *calls, *gifts, *blows, *fouls, *children, *newcomers;
    uint64_t *deaths_starved, *deaths_killed, *deaths_old_age, *deaths_decay;
    double *energy_mean, *generation_mean, *food_eaten, *remains_eaten;
} figures;

typedef struct totals {
    double energy_booked, removed_booked, patches_due;
    double loss_removed, stored_lifelets, stored_food, generation_mean, food_eaten;
    uint64_t evolvers, food, messages, children, calls, gifts, blows, fouls;
} totals;

#define STATE                                                                             \
    evo_list race_names;                                                                  \
    int hearing;                                                                          \
    uint8_t *memories;                                                                    \
    size_t memory_size;                                                                   \
    pieces food;                                                                          \
    messages messages;                                                                    \
    figures races;                                                                        \
    totals totals;                                                                        \
    evo_race lineup[MAX_RACES];                                                           \
    breed breeds[MAX_RACES];                                                              \
    outlook *outlooks; /* this and the next are the latest survey's, for the same step */ \
    const evo_neighbours *food_index;
#include <evosim/rules/host.h>

static inline point random_direction(evo_random *random)
{
    double angle = evo_random_uniform(random, 0, 2 * EVO_PI);
    return (point){evo_cos(angle), evo_sin(angle)};
}

static inline bool is_symbol(uint64_t symbol)
{
    return symbol - 'A' < 26 || symbol - '0' < 10 || symbol == '!' || symbol == '?'
           || symbol == '#';
}

static inline double sum_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

// A world is not told whom a user removes. So the energy of the living is noted after each step and
// command, and whatever of it is missing at the next has been removed.
static inline double energy_removed(const world *w)
{
    return w->totals.removed_booked
           + fmax(w->totals.energy_booked - sum_of(w->energy, w->agents.count), 0);
}

void evoi_lifelets_line_up(evo_step *step);
void evoi_lifelets_survey(evo_step *step, void *in, bool acting);
void evoi_lifelets_settle(evo_step *step);
void evoi_lifelets_deliver(evo_step *step);
void evoi_lifelets_bury(evo_step *step, size_t row);
void evoi_lifelets_renew(evo_step *step);
void evoi_lifelets_spawn(evo_step *step, size_t count, const char *group);
void evoi_lifelets_measure(evo_step *step);
void evoi_lifelets_show(evo_model_def *def);
void evoi_lifelets_define(evo_model_def *def);
extern const evo_command evoi_lifelets_commands[2];
#else
#include <evosim/rules/loops.h>
#endif

static inline double sight_at(const evoi_params *p, double health)
{
    return p->sight_radius * health / p->initial_health;
}

static inline bool is_ready(uint64_t done_at, int delay, uint64_t time)
{
    return (done_at == 0) | (time + 1 - done_at >= (uint64_t)delay);
}

static inline bool is_inside(double radius, double x, double y)
{
    return x * x + y * y <= radius * radius;
}

static inline point turned(point vector, point turn)
{
    return (point){vector.x * turn.x - vector.y * turn.y, vector.x * turn.y + vector.y * turn.x};
}

#endif
