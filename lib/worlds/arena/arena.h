// Arena: one shooter at a time holds off a growing swarm of fleas. Each side breeds from a pool.
#ifndef ARENA_H
#define ARENA_H

#include <evosim/evosim.h>
#include <evosim/rules/portable.h>

#include <math.h>

enum { BODIES, SHOTS, FLASHES, SHOOTER_POOL, FLEA_POOL, LOG, ATTEMPT, CONTROLS, COUNTS };
enum { INPUTS = 2, MAX_HIDDEN = 64, ACTIVATIONS = EVO_ACTIVATION_GAUSSIAN + 1 };
enum { AIM, TURN, WALK, OUTPUTS };
enum { BEARING_GAIN, DISTANCE_GAIN, TURN_BIAS, GENES };
enum { MAX_GENE = 1000, MAX_SIDE = 10000, LOG_LENGTH = 256, GOOD_KILLS = 30, NO_NUMBER = -1 };

#define FLASH_SECONDS 0.25
#define LEAST_WEIGHT 1e-30

// The shooter is born first in each attempt, so its kind is also its row. Fleas fill the rest.
typedef enum kind { SHOOTER, FLEA } kind;

typedef enum fate { LIVES, IS_SHOT, HAS_FED, IS_BITTEN, IS_TIMED_OUT, IS_CLEARED } fate;
typedef enum ending { BITTEN, TIMED_OUT, CUT_SHORT } ending;
typedef enum cull { CULL_WORST, CULL_OLDEST } cull;
typedef enum encounter { KILL, BITE, FINISH } encounter;
enum { FIRST_KILL, GOOD_ATTEMPT, SURVIVOR };

// The purposes of random streams.
enum { DRAW_PLACES, DRAW_FLEA, DRAW_FLEA_PARENT, DRAW_SHOOTER, DRAW_SHOOTER_PARENTS, DRAW_CULL };

typedef struct rules {
    int64_t steps_per_second, lives, kill_score, max_fleas, flea_pool_size, hidden_neurons,
        pool_size;
    double arena_size, max_attempt_time;
    double shooter_radius, shooter_speed, shooter_turn_rate, time_input_scale;
    double flea_radius, flea_speed, flea_turn_rate, flea_random_chance, flea_mutation_sd;
    double reload_time, shot_speed, shot_radius, shot_lifetime, spawn_rate, spawn_doubling_time;
    double founder_score, founder_link, score_offset, selection_power, crossover_chance;
    double mutation_strength, connect_rate, disconnect_rate, activation_rate, weight_sd;
    int cull;
} rules;

// Whose genomes a pool's entries hold. Those agents are dead, so the engine cannot say.
typedef struct donors {
    uint64_t *agent, *founder;
    uint32_t *generation;
} donors;

// The shooter that is in the arena.
typedef struct attempt {
    int64_t ordinal, parent_number, mate_number, rounds, mutations, score, kills;
    uint64_t shooter;
    int32_t lives, steps, steps_since_shot;
    double gun_angle;
    uint8_t played;
    evo_genome *genome;
    evo_brain *brain;
} attempt;

typedef struct world {
    rules rules;

    evo_agents bodies;
    uint8_t *kind;
    double *x, *y, *heading, *genes[GENES];

    struct {
        evo_rows rows;
        double *x, *y, *along_x, *along_y;
        int32_t *age;
    } shots;

    struct {
        evo_rows rows;
        double *x, *y;
        int32_t *age;
        uint8_t *kind;
    } flashes;

    struct {
        evo_rows rows;
        donors donors;
        int64_t *number, *mutations;
        double *score;
        evo_genome **genome;
    } shooter_pool;

    struct {
        evo_rows rows;
        donors donors;
        double *genes[GENES], *weight;
    } flea_pool;

    struct {
        evo_rows rows;
        int64_t *ordinal, *parent_number, *mate_number, *rounds, *mutations;
        int64_t *score, *kills, *number, *pool_entries;
        uint64_t *shooter;
        double *seconds;
        uint8_t *ending, *played;
        evo_genome **genome;
    } log;

    attempt attempt;

    struct {
        uint8_t in_use, fire;
        double walk, turn, aim_x, aim_y;
    } controls;

    int64_t stored, last_score, best_score;
    evo_genome *founder;
    int64_t fleas, shots_in_flight, pool_entries, flea_pool_entries;
    double seconds;
} world;

// A shooter's genome as breeding sees it. A neuron has a weight for each unit of the layer before,
// then its bias. The hidden neurons come first.
typedef struct layers {
    size_t hidden;
    float weights[MAX_HIDDEN * (INPUTS + 1) + OUTPUTS * (MAX_HIDDEN + 1)];
    evo_activation activations[MAX_HIDDEN + OUTPUTS];
} layers;

typedef struct point {
    double x, y;
} point;

extern const evo_model_def evoi_arena;
extern const char *const evoi_arena_kinds[];

// A quotient, so that 6 steps at 60 a second are exactly the 0.1 that a user writes.
static inline double seconds_of(const world *w, int64_t steps)
{
    return (double)steps / (double)w->rules.steps_per_second;
}

// False only between a user's removing the shooter and the next step.
static inline bool has_shooter(const world *w)
{
    return w->bodies.count > 0 && w->kind[SHOOTER] == SHOOTER;
}

static inline size_t count_fleas(const world *w)
{
    return w->bodies.count - has_shooter(w);
}

static inline point place_of(const world *w, size_t row)
{
    return (point){w->x[row], w->y[row]};
}

static inline point from_to(point from, point to)
{
    return (point){to.x - from.x, to.y - from.y};
}

static inline double dot(point one, point other)
{
    return one.x * other.x + one.y * other.y;
}

static inline point direction_of(double heading)
{
    return (point){-evo_sin(heading), evo_cos(heading)};
}

// The angle from `facing` to `gap`, with left positive.
static inline double bearing(point facing, point gap)
{
    return evo_atan2(facing.x * gap.y - facing.y * gap.x, dot(facing, gap));
}

// step.c
void evoi_arena_step(evo_step *step);
void evoi_arena_think(const world *w, evo_brain *brain, float outputs[OUTPUTS]);
evo_brain *evoi_arena_brain(evo_step *step, size_t row);

// breeding.c
void evoi_arena_breed_shooter(evo_step *step);
void evoi_arena_credit_flea(evo_step *step, size_t row);
size_t evoi_arena_add_flea(evo_step *step, point place, const double *genes);
void evoi_arena_spawn_fleas(evo_step *step);
void evoi_arena_end_attempt(evo_step *step, ending ending);
void evoi_arena_start(evo_step *step);
bool evoi_arena_has_room(evo_step *step, size_t fleas);
void evoi_arena_spawn(evo_step *step, size_t count, const char *group);
evo_genome *evoi_arena_genome(evo_step *step, size_t row);
void evoi_arena_rebuild(evo_step *step);
void evoi_arena_verify(evo_step *step);

// look.c. The first two entries of the legend are the kinds.
extern const evo_command evoi_arena_reports[4];
enum { KEY_GUN = FLEA + 1, KEY_SHOT, KEY_KILL, KEY_BITE, KEY_FLOOR, KEY_PANEL, KEYS };
extern const evo_legend evoi_arena_legend[KEYS];
void evoi_arena_draw(evo_step *step);

#endif
