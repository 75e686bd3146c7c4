// Lifelets: races of small creatures eat, call, give and fight in a round world. Most races follow
// a script, which may be a user's. One evolves.
#ifndef LIFELETS_H
#define LIFELETS_H

#include <evosim/evosim.h>

#include <math.h>

enum { LIFELETS, FOOD, MESSAGES, RACES, TOTALS };
enum { INPUTS = 14, HIDDEN = 8, OUTPUTS = 6, WEIGHTS = 174, MAX_WEIGHT = 30 };
enum { MAX_RACES = 16, MAX_RADIUS = 1000000 };

// In the order of their table, and of the legend.
typedef enum breed { GRAZER, RAIDER, CRIER, THORN, EVOLVER, USERS_OWN } breed;

typedef enum hearing { HEARING_ON, MUTED, SCRAMBLED } hearing;
typedef enum fate { LIVES, STARVES, IS_KILLED, GROWS_OLD, WASTES_AWAY, FATES } fate;
enum { ENCOUNTER_BLOW, ENCOUNTER_GIFT, ENCOUNTER_CALL };
enum { FIRST_CALL, FIRST_GIFT, FIRST_KILL, FIRST_BIRTH, TENTH_GENERATION, RACE_DIED_OUT };

// The purposes of random streams.
enum {
    DRAW_DECISION,
    DRAW_PLACE,
    DRAW_LIFESPAN,
    DRAW_GENOME,
    DRAW_SELECTION,
    DRAW_PATCH,
    DRAW_PIECE,
    DRAW_MESSAGE,
};

typedef struct rules {
    evo_list races;
    int64_t founders, evolver_founders, newcomer_interval, max_age, max_age_jitter;
    int64_t food_initial, food_life, food_life_jitter, food_max, patch_pieces;
    int64_t message_life, message_life_jitter, talk_delay, give_delay, attack_delay;
    int64_t birth_interval, births_per_interval;
    double world_radius, spawn_radius, spawn_spread, initial_health, initial_energy, energy_max;
    double health_decay, energy_decay, hunger_level, hunger_damage, max_speed, move_cost;
    double sight_radius, eat_radius, food_energy, food_energy_jitter, food_rate, patch_radius;
    double message_speed, talk_cost, give_tax, attack_tax, attack_range, attack_max, attack_power;
    double birth_threshold, birth_energy, mutation_rate, mutation_size;
    bool heredity;
    int hearing;
} rules;

typedef struct point {
    double x, y;
} point;

typedef struct race {
    evo_race definition;
    breed breed;
    // A scripted race is spared the search for what it would ignore.
    size_t pieces_heeded, calls_heeded;
} race;

// Every way in which energy has come into the world or left it.
typedef struct ledger {
    double income_founders, income_food;
    double cost_decay, cost_moves, cost_calls, cost_blows, tax_gifts, tax_blows;
    double loss_overflow, loss_rot, loss_removed;
} ledger;

typedef struct totals {
    uint64_t evolvers, food, messages, children, calls, gifts, blows, fouls;
    double generation_mean, food_eaten, in_lifelets, in_food;
} totals;

typedef struct world {
    rules rules;

    evo_agents lifelets;
    uint8_t *race, *blocked, *symbol, *memory;
    double *x, *y, *vx, *vy, *wanted_vx, *wanted_vy, *health, *energy, *sight;
    double *damage, *received, *eaten;
    uint64_t *age, *lifespan, *called_at, *gave_at, *struck_at, *gift_target, *attack_target;
    evo_networks *brains;

    struct {
        evo_rows rows;
        double *x, *y, *energy;
        uint32_t *steps_left;
        uint8_t *remains;
    } food;

    struct {
        evo_rows rows;
        double *x, *y;
        uint64_t *sender, *key;
        uint16_t *age, *lifetime;
        uint8_t *symbol, *race;
    } messages;

    struct {
        evo_rows rows;
        const char **name;
        uint64_t *members, *lifelet_steps, *children, *newcomers, *calls, *gifts, *blows, *fouls;
        uint64_t *deaths[FATES];
        double *energy_mean, *generation_mean, *food_eaten, *remains_eaten;
    } races;

    totals totals;
    ledger ledger;
    double patches_due;
    double energy_booked, removed_booked; // see step.c

    race lineup[MAX_RACES];
    size_t memory_stride;
} world;

// The lifelets, food and messages as a step finds them, indexed by place.
typedef struct scene {
    const evo_step *step;
    const world *w;
    const evo_neighbours *lifelets, *food, *messages;
    double widest_call;
    uint64_t now; // the time once this step is done
} scene;

// Where a lifelet stands as the step begins, and what it notices there. Lifelets look around in the
// order of their places, not of their rows, so what that takes is kept in one line of the cache.
typedef struct outlook {
    point place;
    double sight;
    uint64_t id;
    float food_distance; // no piece is nearer

    // An evolver's alone.
    uint32_t kin, victim; // the nearest, and the nearest stranger if in reach; or EVO_NO_POINT
    point heading;
} outlook;

// What is within one lifelet's senses, nearest first.
typedef struct view {
    size_t other_count, food_count, call_count;
    evo_neighbour others[EVO_LIFELET_SEES], food[EVO_LIFELET_SEES], calls[EVO_LIFELET_HEARS];
} view;

// What is left of a request once all but its price has been judged. An amount of 0 is no action.
typedef struct intent {
    double speed, gift, attack;
    uint32_t gift_row, attack_row;
    uint8_t call, fouls;
} intent;

// What the phases of a step hand on to each other. Each array has an entry for every lifelet.
typedef struct turn {
    scene scene;
    outlook *outlooks;
    intent *intents;
    uint8_t *fates;
} turn;

static inline bool is_inside(const world *w, double x, double y)
{
    return x * x + y * y <= w->rules.world_radius * w->rules.world_radius;
}

static inline bool is_ready(uint64_t done_at, int64_t delay, uint64_t now)
{
    return (done_at == 0) | (now - done_at >= (uint64_t)delay);
}

static inline bool is_in_reach(const world *w, const evo_neighbour *other)
{
    return other->squared_distance < w->rules.attack_range * w->rules.attack_range;
}

static inline breed breed_of(const world *w, size_t row)
{
    return w->lineup[w->race[row]].breed;
}

static inline bool is_evolver(const world *w, size_t row)
{
    return breed_of(w, row) == EVOLVER;
}

static inline double sight_of(const world *w, size_t row)
{
    return w->rules.sight_radius * w->health[row] / w->rules.initial_health;
}

static inline outlook outlook_of(const world *w, size_t row)
{
    return (outlook){{w->x[row], w->y[row]}, w->sight[row], .id = w->lifelets.id[row]};
}

static inline void *memory_of(const world *w, size_t row)
{
    return w->memory + row * w->memory_stride;
}

static inline double clamp(double value, double min, double max)
{
    return value < min ? min : value > max ? max : value;
}

// Both ends can come up.
static inline uint64_t jittered(evo_random *random, int64_t mean, int64_t jitter)
{
    return (uint64_t)(mean - jitter) + evo_random_below(random, 2 * (uint64_t)jitter + 1);
}

static inline point direction_of(double angle)
{
    return (point){evo_cos(angle), evo_sin(angle)};
}

static inline point random_direction(evo_random *random)
{
    return direction_of(evo_random_uniform(random, 0, 2 * EVO_PI));
}

// `vector`, turned by the angle of the unit vector `turn`.
static inline point turned(point vector, point turn)
{
    return (point){vector.x * turn.x - vector.y * turn.y, vector.x * turn.y + vector.y * turn.x};
}

// model.c
extern const evo_model_def evoi_lifelets;

// races.c
void evoi_lifelets_line_up(evo_step *step);
void evoi_lifelets_name_races(evo_step *step);
size_t evoi_lifelets_find_race(evo_step *step, const char *name);

// decide.c
bool evoi_lifelets_survey(evo_step *step, scene *scene);
evo_brain *evoi_lifelets_brain(evo_step *step, size_t row);
bool evoi_lifelets_is_symbol(uint64_t symbol);
void evoi_lifelets_decide(evo_step *step, const turn *turn);

// step.c
void evoi_lifelets_step(evo_step *step);
point evoi_lifelets_confine(const world *w, point place);
point evoi_lifelets_scatter(const world *w, point centre, double radius, evo_random *random);
void evoi_lifelets_drop_patch(evo_step *step, point centre, double radius, size_t pieces);
void evoi_lifelets_drop_patches(evo_step *step, size_t count);
void evoi_lifelets_open_books(world *w);
void evoi_lifelets_close_books(world *w);
void evoi_lifelets_measure(evo_step *step);

// births.c
void evoi_lifelets_settle(evo_step *step);
void evoi_lifelets_spawn(evo_step *step, size_t count, const char *group);
void evoi_lifelets_breed(evo_step *step);
void evoi_lifelets_admit_newcomers(evo_step *step);
extern const evo_command evoi_lifelets_commands[2], evoi_lifelets_reports[2];

// look.c
extern const evo_legend evoi_lifelets_legend[USERS_OWN + 7];
void evoi_lifelets_draw(evo_step *step);

#endif
