// Arena: one shooter at a time holds off a growing swarm of fleas. Each side breeds from a pool of
// its dead, so the step is host code.
#ifndef ARENA_H
#define ARENA_H

enum { BODIES, SHOTS, FLASHES, SHOOTER_POOL, FLEA_POOL, LOG };
enum { SENSED = 2, MOST_HIDDEN = 64, MOST_GENE = 1000, LOG_LENGTH = 256, NO_NUMBER = -1 };
enum { AIM, TURN, WALK, OUTPUTS };
enum { CULL_WORST, CULL_OLDEST };
enum { KILL, BITE, FINISH };
enum { FIRST_KILL, GOOD_ATTEMPT, SURVIVOR };
typedef enum ending { BITTEN, TIMED_OUT, CUT_SHORT } ending; // as the last three CAUSES

#define FLASH_SECONDS 0.25
#define LEAST_WEIGHT 1e-30

// clang-format off
#define PARAMS(PARAM, FIXED)                                                                       \
    PARAM(double, arena_size, 640, 100, 10000, "Side of the square")                               \
    PARAM(int, steps_per_second, 60, 10, 240, "Steps in one of its seconds")                       \
    PARAM(double, max_attempt_time, 600, 1, 3600, "Longest that a shooter lives, in seconds")      \
    PARAM(int, lives, 3, 1, 100, "Lives of a new shooter")                                         \
    PARAM(double, shooter_radius, 5, 0.1, 50, "Radius of the shooter")                             \
    PARAM(double, flea_radius, 6, 0.1, 50, "Radius of a flea")                                     \
    PARAM(double, shooter_speed, 30, 0, 1000, "The shooter's top speed, in units a second")        \
    PARAM(double, flea_speed, 30, 0, 1000, "A flea's speed, in units a second")                    \
    PARAM(double, shooter_turn_rate, 2 * EVO_PI, 0, 100, "The shooter's fastest turn, in radians a second") \
    PARAM(double, flea_turn_rate, EVO_PI / 2, 0, 100, "A flea's fastest turn, in radians a second") \
    PARAM(double, reload_time, 0.5, 0.01, 60, "Seconds from shot to shot")                         \
    PARAM(double, shot_speed, 200, 1, 10000, "A shot's speed, in units a second")                  \
    PARAM(double, shot_radius, 0.25, 0, 50, "Radius of a shot")                                    \
    PARAM(double, shot_lifetime, 5, 0.1, 60, "Seconds that a shot flies")                          \
    PARAM(int, kill_score, 40, 1, 1000, "What a kill scores")                                      \
    PARAM(double, spawn_rate, 0.5, 0, 100,                                                         \
          "Tries a second to spawn a flea, as an attempt begins; three in four succeed")           \
    PARAM(double, spawn_doubling_time, 30, 1, 3600, "Seconds in which the spawn rate doubles")     \
    PARAM(int, max_fleas, 4096, 1, 1000000, "Most fleas at one time")                              \
    PARAM(double, flea_random_chance, 0.1, 0, 1, "Share of new fleas whose genes are random, not bred") \
    PARAM(double, flea_mutation_sd, 0.05, 0, 10, "Deviation of the change to a bred flea's gene or weight") \
    PARAM(int, flea_pool_size, 256, 1, 65536, "Most genomes that the fleas' pool keeps")           \
    FIXED(int, flea_hidden_neurons, 0, 0, MOST_HIDDEN, "Above 0, a network replaces a flea's three genes") \
    PARAM(double, flea_mutation_strength, 0.3, 0, 1, "As mutation_strength, if fleas have networks") \
    FIXED(int, hidden_neurons, 3, OUTPUTS, MOST_HIDDEN, "Neurons between a shooter's inputs and outputs") \
    PARAM(double, time_input_scale, 0.005, 0, 1000,                                                \
          "What each second of its life adds to a shooter's second input")                         \
    PARAM(int, pool_size, 20, 4, 10000, "Size about which the shooters' pool settles")             \
    FIXED(double, founder_score, 800, 0, 1e6, "Score with which the pool's first entries start")   \
    FIXED(double, founder_link, 1, -10, 10, "Weight of the links into the founder's outputs")      \
    PARAM(double, score_offset, 40, 0.001, 1e6,                                                    \
          "Raises every score that the selector is given, so that 0 has a chance")                 \
    PARAM(double, selection_power, 2, 0, 8, "A parent's chance goes as this power of its raised score") \
    PARAM(int, cull, CULL_WORST, 0, 0, "Who is dropped from the shooters' pool")                   \
    PARAM(double, mutation_strength, 0.12, 0, 1,                                                   \
          "Chance that a round of mutation changes a weight; it multiplies the three rates")       \
    PARAM(double, connect_rate, 0.02, 0, 1, "How readily a link appears")                          \
    PARAM(double, disconnect_rate, 0.25, 0, 1, "How readily a link is lost")                       \
    PARAM(double, activation_rate, 0.05, 0, 1, "How readily a neuron draws its activation anew")   \
    PARAM(double, weight_sd, 0.5, 0, 10, "Deviation of a new weight, and of the change to an old one") \
    PARAM(double, crossover_chance, 0, 0, 1, "Share of shooters that are bred from two parents")
// The shooter is born first in each attempt, so its kind is also its row. Fleas fill the rest.
#define KINDS(KIND) KIND(shooter, 0, 0, 0) KIND(flea, 0, 0, 0)
#define FIELDS(FIELD)                                                                              \
    FIELD(double, x, 0, -1e9, 1e9, "Right of the centre")                                          \
    FIELD(double, y, 0, -1e9, 1e9, "Above the centre")                                             \
    FIELD(double, heading, 0, -EVO_PI, EVO_PI, "Radians anticlockwise from up")
#define FLEA_GENE(GENE, name, help)                                                                \
    GENE(double, name, -MOST_GENE, MOST_GENE, 1, c->params.flea_mutation_sd, "A flea's gene: " help)
#define GENES(GENE)                                                                                \
    FLEA_GENE(GENE, bearing_gain, "its turn rate with the shooter straight behind")                \
    FLEA_GENE(GENE, distance_gain, "what an arena's width of distance adds to its turn rate")      \
    FLEA_GENE(GENE, turn_bias, "what is always added to its turn rate")
#define INPUTS(INPUT)                                                                              \
    INPUT(uint8_t, in_use, 0, 0, 1, "1 while a player steers")                                     \
    INPUT(double, walk, 0, -1, 1, "Share of the top speed")                                        \
    INPUT(double, turn, 0, -1, 1, "Share of the fastest turn to the left")                         \
    INPUT(uint8_t, fire, 0, 0, 1, "1 while the trigger is held")                                   \
    INPUT(double, aim_x, 0, -1e9, 1e9, "The target, right of the centre")                          \
    INPUT(double, aim_y, 0, -1e9, 1e9, "The target, above the centre")
#define CAUSES(CAUSE) CAUSE(shot) CAUSE(fed) CAUSE(bitten) CAUSE(timed_out) CAUSE(cleared)
#define ENCOUNTERS(ENCOUNTER) ENCOUNTER(kill) ENCOUNTER(bite) ENCOUNTER(finish)

// The other tables. A line is (table, type, name, help, the rest of its evo_column).
#define SHOT_COLUMNS(COLUMN, t)                                                                    \
    COLUMN(t, double, x, "Right of the centre", PLACE)                                             \
    COLUMN(t, double, y, "Above the centre", PLACE)                                                \
    COLUMN(t, double, along_x, "Its direction's part to the right", .min = -1, .max = 1)           \
    COLUMN(t, double, along_y, "Its direction's part upward", .min = -1, .max = 1)                 \
    COLUMN(t, int32_t, age, "Steps flown", STEPS)
#define FLASH_COLUMNS(COLUMN, t)                                                                   \
    COLUMN(t, uint8_t, kind, "What happened", .labels = NAMES("kill", "bite"))                     \
    COLUMN(t, double, x, "Right of the centre", PLACE)                                             \
    COLUMN(t, double, y, "Above the centre", PLACE)                                                \
    COLUMN(t, int32_t, age, "Steps since then", STEPS)
#define DONOR_COLUMNS(COLUMN, t)                                                                   \
    COLUMN(t, uint64_t, agent, "The agent that brought it, or 0", .flags = EVO_ANCESTOR)           \
    COLUMN(t, uint64_t, founder, "That agent's founder", .flags = 0)                               \
    COLUMN(t, uint32_t, generation, "And its generation", .flags = 0)
#define SHOOTER_POOL_COLUMNS(COLUMN, t)                                                            \
    COLUMN(t, int64_t, number, "From 1 as stored; 0 for a founder", TALLY)                         \
    COLUMN(t, double, score, "What it scored", TALLY, .flags = EVO_STATISTIC)                      \
    COLUMN(t, int64_t, mutations, "Rounds of mutation since the founder", TALLY)                   \
    COLUMN(t, evo_genome *, genome, "Its network", .flags = 0)
#define FLEA_POOL_COLUMNS(COLUMN, t)                                                               \
    COLUMN(t, double, weight, "A bite adds 1, and each child halves it", TALLY, .min = LEAST_WEIGHT) \
    COLUMN(t, evo_genome *, genome, "Its network, if fleas have them", .flags = 0)
// What the attempt under way shares with those in the log. Only its own numbers are statistics.
#define RECORD_COLUMNS(COLUMN, t, shown)                                                           \
    COLUMN(t, int64_t, attempt, "Counted from 1", TALLY, .flags = (shown))                         \
    COLUMN(t, uint64_t, shooter, "The shooter's id", .flags = 0)                                   \
    COLUMN(t, int64_t, parent_number, "In the pool; -1 for none", TALLY, .min = NO_NUMBER)         \
    COLUMN(t, int64_t, mate_number, "The second parent's, or -1", TALLY, .min = NO_NUMBER)         \
    COLUMN(t, int64_t, rounds, "Rounds of mutation at its birth", TALLY)                           \
    COLUMN(t, int64_t, mutations, "Rounds since the founder", TALLY)                               \
    COLUMN(t, evo_genome *, genome, "Its network", .flags = 0)                                     \
    COLUMN(t, int64_t, kills, "Fleas shot", TALLY, .flags = (shown))                               \
    COLUMN(t, int64_t, score, "What they scored", TALLY, .flags = (shown))                         \
    COLUMN(t, uint8_t, played, "1 if a player has steered", .max = 1)
#define LOG_COLUMNS(COLUMN, t) RECORD_COLUMNS(COLUMN, t, 0)                                        \
    COLUMN(t, double, seconds, "How long it lived", TALLY)                                         \
    COLUMN(t, uint8_t, ending, "How it ended", .labels = NAMES("bitten", "timed_out", "cut_short")) \
    COLUMN(t, int64_t, number, "Its number in the pool; -1 if not stored", TALLY, .min = NO_NUMBER) \
    COLUMN(t, int64_t, pool_entries, "The pool's size afterwards", TALLY)
#define ATTEMPT_COLUMNS(COLUMN, t) RECORD_COLUMNS(COLUMN, t, EVO_STATISTIC)                        \
    COLUMN(t, evo_brain *, brain, "Its network, compiled", .flags = EVO_DERIVED)                   \
    COLUMN(t, int32_t, lives, "A bite takes one", .max = 100, .flags = EVO_STATISTIC)              \
    COLUMN(t, int32_t, steps, "Steps lived", STEPS)                                                \
    COLUMN(t, int32_t, steps_since_shot, "Or since birth", STEPS)                                  \
    COLUMN(t, double, gun_angle, "Radians anticlockwise from up", .min = -EVO_PI, .max = EVO_PI)
#define TOTAL_COLUMNS(COLUMN, t)                                                                   \
    COLUMN(t, double, seconds, "How long the shooter has lived", MEASURED)                         \
    COLUMN(t, int64_t, fleas, "Fleas alive", MEASURED)                                             \
    COLUMN(t, int64_t, shots, "Shots in flight", MEASURED)                                         \
    COLUMN(t, int64_t, pool_entries, "Size of the shooters' pool", MEASURED)                       \
    COLUMN(t, int64_t, flea_pool_entries, "And of the fleas'", MEASURED)                           \
    COLUMN(t, int64_t, last_score, "Score of the latest shooter to be stored", TALLY, .flags = EVO_STATISTIC) \
    COLUMN(t, int64_t, best_score, "Highest score ever stored", TALLY, .flags = EVO_STATISTIC)     \
    COLUMN(t, int64_t, stored, "Shooters that have entered the pool", TALLY)                       \
    COLUMN(t, evo_genome *, founder, "The network that refills a depleted pool", .flags = 0)       \
    COLUMN(t, evo_genome *, flea_founder, "A good chaser's network, if fleas have them", .flags = 0)

#define VALUE(t, type, name, ...) type name;
#define VALUES(t, type, name, ...) type *name;
#define GENE_VALUE(type, name, ...) type name;
#define GENE_VALUES(type, name, ...) type *name;
#include <evosim/evosim.h>
typedef struct genes { GENES(GENE_VALUE) } genes;
typedef struct donors { DONOR_COLUMNS(VALUES, ) } donors;
typedef struct attempt { ATTEMPT_COLUMNS(VALUE, ) } attempt;
#define STATE                                                                                      \
    evo_genome **genome;                                                                           \
    evo_brain **brain;                                                                             \
    struct { evo_rows rows; SHOT_COLUMNS(VALUES, ) } shots;                                        \
    struct { evo_rows rows; FLASH_COLUMNS(VALUES, ) } flashes;                                     \
    struct { evo_rows rows; SHOOTER_POOL_COLUMNS(VALUES, ) donors donors; } shooter_pool;          \
    struct { evo_rows rows; GENES(GENE_VALUES) FLEA_POOL_COLUMNS(VALUES, ) donors donors; } flea_pool; \
    struct { evo_rows rows; LOG_COLUMNS(VALUES, ) } log;                                           \
    struct { TOTAL_COLUMNS(VALUE, ) } totals;                                                      \
    attempt now;
// clang-format on
#pragma GCC diagnostic ignored "-Wunused-parameter" // as in rules.h, which only rules.c includes
#include <evosim/rules/host.h>

#include <inttypes.h>

typedef struct point {
    double x, y;
} point;

// A quotient, so that 6 steps at 60 a second are exactly the 0.1 that a user writes.
static inline double seconds_of(const world *w, int64_t steps)
{
    return (double)steps / w->params.steps_per_second;
}

// False only between a user's removing the shooter and the next step.
static inline bool has_shooter(const world *w)
{
    return w->agents.count > 0 && w->kind[0] == shooter;
}

static inline point direction_of(double heading)
{
    return (point){-evo_sin(heading), evo_cos(heading)};
}

// step.c
void evoi_arena_step(evo_step *step);
void evoi_arena_think(const world *w, evo_brain *brain);
evo_brain *evoi_arena_brain(evo_step *step, size_t row);

// breeding.c
void evoi_arena_next_shooter(evo_step *step, ending ending);
void evoi_arena_credit_fleas(evo_step *step, const uint8_t *fates);
void evoi_arena_spawn_fleas(evo_step *step);
void evoi_arena_put_flea(evo_step *step, point place, double heading, genes given);
void evoi_arena_define_breeding(evo_model_def *def);

// look.c
void evoi_arena_define_look(evo_model_def *def);

#endif
