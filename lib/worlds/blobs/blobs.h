// Blobs: discs that drift in a pond, live on light or on each other, and give, bounce or fight when
// they touch.
#ifndef BLOBS_H
#define BLOBS_H

#include <evosim/evosim.h>
#include <evosim/rules/portable.h>

#include <math.h>

// What a blob inherits. Each line yields a column, a start_ and a mutate_ parameter, and an
// argument of the commands.

// clang-format off
// index, name, range, the founders' range, meaning
#define EACH_NUMBER(X) \
    X(RED,           red,           0, 1,      0, 1,         "The red in its colour") \
    X(GREEN,         green,         0, 1,      0, 1,         "The green in its colour") \
    X(BLUE,          blue,          0, 1,      0, 1,         "The blue in its colour") \
    X(CULTURE,       culture,       0, 1,      0, 1,         "A custom, also learnt from others") \
    X(SIZE,          size,          10, 60,    10, 60,       "Radius when adult") \
    X(SPEED,         speed,         0, 4,      0, 3,         "The speed that it returns to") \
    X(GROWTH,        growth,        0, 40,     11, 19,       "How much light it claims") \
    X(SPAWN_RATIO,   spawn_ratio,   0.05, 0.5, 0.5, 0.5,     "Share of its power that a child costs") \
    X(MUTATION_RATE, mutation_rate, 0.05, 1,   0.05, 0.25,   "How much its children differ from it") \
    X(ATTACK,        attack,        0, 40,     0, 0,         "The force of its blows") \
    X(DEFENCE,       defence,       1, 40,     1, 1,         "What blows are divided by") \
    X(AGGRESSION,    aggression,    0, 1,      0, 1,         "How poor the odds at which it fights") \
    X(TOLERANCE,     tolerance,     0, 1,      0.125, 0.125, "Any more unlike than this is a foe") \
    X(AFFINITY,      affinity,      0, 1,      0.02, 0.02,   "Any less unlike than this is a friend") \
    X(GENEROSITY,    generosity,    0, 1,      0, 0,         "How much of gift_share it gives") \
    X(KIN_DEPTH,     kin_depth,     0, 4,      2, 2,         "Generations of kin that it spares") \
    X(HELP_DEPTH,    help_depth,    0, 4,      0, 0,         "Generations of kin that it gives to")

// index, name, meaning
#define EACH_SWITCH(X) \
    X(CARNIVORE,   carnivore,   "It eats those that it kills") \
    X(SEXUAL,      sexual,      "It mixes a mate's genes into its children") \
    X(REPAIR,      repair,      "It heals faster") \
    X(BEARD,       beard,       "It wears a green beard, and gives to others that do") \
    X(FALSE_BEARD, false_beard, "If it has a beard, that does not make it give") \
    X(SHOOT,       shoot,       "It shoots its young away") \
    X(STALK,       stalk,       "It clings to those that it attacks") \
    X(WANDER,      wander,      "Its heading drifts") \
    X(LARVA,       larva,       "It is slow until it is adult")
// clang-format on

#define TRAIT_INDEX(index, ...) index,
enum { EACH_NUMBER(TRAIT_INDEX) NUMBERS };
enum { EACH_SWITCH(TRAIT_INDEX) SWITCHES };

// One value for each trait.
typedef struct by_trait {
    double number[NUMBERS], ability[SWITCHES], immunity;
} by_trait;

enum { BLOBS, PATCHES, SPLATTERS, TOTALS };
enum { MAX_SIDE = 1000000, MAX_BLOBS = 10000000, MAX_POWER = 2000000, MAX_SPEED = 10000 };
enum { MAX_RADIUS = 60 };

// In a crowd, a blob meets and courts only so many of its nearest, or the work would be quadratic.
enum { MOST_MET = 32, MOST_COURTED = 256 };

// A blob's line is itself and its last four mothers.
enum { MOTHERS = 4, LINE = 1 + MOTHERS };

// How long the pictures of events last.
enum { MARK_STEPS = 10, SPLATTER_STEPS = 60 };

typedef enum attitude { FRIENDLY, NEUTRAL, WARY, HOSTILE } attitude;
typedef enum mark { NO_MARK, GAVE, FOUGHT } mark;
typedef enum fate { LIVES, WOUNDS, STARVATION, OLD_AGE, DISASTER, PLAGUE } fate;
enum { ENCOUNTER_GIFT, ENCOUNTER_BOUNCE, ENCOUNTER_ATTACK, ENCOUNTER_KILL, ENCOUNTER_MATING };
enum { FIRST_BIRTH, FIRST_BOUNCE, FIRST_ATTACK, FIRST_KILL, FIRST_GIFT };

// The purposes of random streams.
enum {
    DRAW_FOUNDER,
    DRAW_TRAITS,
    DRAW_SWITCHES,
    DRAW_LIFE,
    DRAW_ATTACKER,
    DRAW_HEADING,
    DRAW_WANDER,
    DRAW_WALL,
    DRAW_DISASTER,
    DRAW_PLAGUE,
    DRAW_INFECTION,
    DRAW_SELECTION,
    DRAW_RECOMBINATION,
    DRAW_MUTATION,
    DRAW_BIRTHPLACE,
};

typedef struct rules {
    int64_t founders, max_population, spawn_max_overlaps, plague_width, barriers;
    by_trait start, mutate;
    double width, height, barrier_gap;
    double light, light_gradient, patch_size, half_speed;
    double base_cost, move_cost, ability_cost, attack_cost, defence_cost, arms_clash, arms_free;
    double digest_rate, lifespan, spawn_base, spawn_per_size, spawn_efficiency;
    double mutation_scale, switch_rate, immunity_rate;
    double speed_relax, wall_push, wall_jiggle, stalk_speed, larva_speed, wander_turn, shoot_range;
    double size_weight, culture_weight, culture_rate, harmless, gift_share, gift_gain, beard_gift;
    double toughness, heal_rate, repair_factor;
    double carnivore_bite, carnivore_light, meal_per_radius, meal_efficiency;
    double mate_range, mate_distance, recombination, sex_cost;
    double disaster_rate, disaster_radius, plague_rate, plague_kill;
    bool colour_from_traits, beard_blind, carnivory_gate;
} rules;

// Since the start. The incomes, less the costs and losses, are the living blobs' power and reserve.
typedef struct totals {
    double income_added, income_light, income_gifts, income_meals;
    double cost_upkeep, cost_gifts, cost_births, loss_overflow, loss_deaths;
    uint64_t gifts, bounces, battles, matings;
} totals;

typedef struct world {
    rules rules;

    evo_agents blobs;
    double *x, *y, *radius, *old_x, *old_y, *power, *reserve;
    float *vx, *vy, *old_radius, *damage, *maturity;
    uint32_t *age, *life_length;
    uint8_t *blooded, *mark, *mark_steps;

    float *trait[NUMBERS];
    uint8_t *has[SWITCHES];
    uint32_t *immunity;

    uint64_t *line;         // LINE ids a row; the founder's fills the places beyond it
    uint32_t *mother_ranks; // MOTHERS a row
    uint32_t *depth, *rank, *borne;

    evo_grid patches;
    double *claimed;

    evo_rows splatters;
    float *splatter_x, *splatter_y, *splatter_radius;
    uint32_t *splatter_colour;
    uint8_t *splatter_steps;

    totals totals;
    double stock;
    uint32_t generation_max;
} world;

typedef struct velocity {
    float x, y;
} velocity;

// What comes of a meeting. Most are PASSING, and the sums over meetings need not look at those.
typedef enum outcome { WALLED_OFF, PASSING, GREETING, BOUNCE, FIGHT } outcome;

// What two touching blobs make of each other. Index 0 is the first of the pair.
typedef struct meeting {
    float blow[2];    // the damage that each deals
    velocity push[2]; // what a bounce would add to each
    uint8_t attitude[2];
    bool by_beard[2]; // it is friendly because of a beard
    uint8_t link;     // generations back to a common mother; LINE for none
    bool is_closing;
} meeting;

// What one blob's meetings add up to.
typedef struct tally {
    float giving; // the share of its power that it has promised
    float blows, push_x, push_y, customs;
    uint32_t pushes, teachers : 31, is_stalking : 1;
} tally;

// What the phases of a step hand on to each other.
typedef struct turn {
    const evo_pair *pairs;
    meeting *meetings;
    uint8_t *outcomes;
    size_t pair_count;
    tally *tallies;
    uint32_t *contacts;
    uint8_t *fates, *is_ready;
} turn;

// The stretch of x between two upright walls.
typedef struct span {
    double left, right;
} span;

typedef struct name {
    char text[128];
} name;

// The power at which a blob is ready to have a child, and the most that it holds.
static inline double threshold_of(const world *w, size_t row)
{
    return w->rules.spawn_base + w->rules.spawn_per_size * w->trait[SIZE][row];
}

// A float, so that `old_radius` holds it exactly.
static inline float radius_of(const world *w, size_t row)
{
    return w->trait[SIZE][row] * (2 + w->maturity[row]) / 3;
}

static inline bool is_adult(const world *w, size_t row)
{
    return w->maturity[row] >= 1;
}

static inline float wanted_speed(const world *w, size_t row)
{
    const float factors[] = {1, (float)w->rules.larva_speed};
    return w->trait[SPEED][row] * factors[w->has[LARVA][row] & !is_adult(w, row)];
}

// The place among its siblings of a blob, or of the mother `back` generations before it.
static inline uint32_t rank_in_line(const world *w, size_t row, size_t back)
{
    return back == 0 ? w->rank[row] : w->mother_ranks[row * MOTHERS + back - 1];
}

static inline uint32_t colour_of(const world *w, size_t row)
{
    uint32_t colour = 0;
    for (int channel = RED; channel <= BLUE; channel++)
        colour = colour << 8 | (uint32_t)lrintf(255 * w->trait[channel][row]);
    return colour;
}

static inline int64_t room_at(const rules *r, double x)
{
    return (int64_t)evoi_min(x / r->width * (double)(r->barriers + 1), (double)r->barriers);
}

static inline bool are_walled_off(const world *w, size_t a, size_t b)
{
    const rules *r = &w->rules;
    return r->barriers > 0 && r->barrier_gap == 0 && room_at(r, w->x[a]) != room_at(r, w->x[b]);
}

// model.c
extern const evo_model_def evoi_blobs;
size_t evoi_blobs_row(evo_step *step, int64_t id);

// step.c
void evoi_blobs_bury(evo_step *step, const uint8_t *fates);
void evoi_blobs_step(evo_step *step);
double evoi_blobs_distance(const world *w, size_t a, size_t b);
meeting evoi_blobs_meet(const world *w, size_t a, size_t b);
span evoi_blobs_room(const rules *r, double x);
void evoi_blobs_doom_around(const world *w, double x, double y, double radius, uint8_t *fates);
void evoi_blobs_doom_alike(const evo_step *step, size_t first_case, uint8_t *fates);

// births.c
void evoi_blobs_breed(evo_step *step, const turn *turn, size_t old_count);
void evoi_blobs_set_traits(const world *w, size_t row, const by_trait *given);
enum { ANY_DIET = -1 };
size_t evoi_blobs_found(evo_step *step, size_t count, const by_trait *traits, int diet);
void evoi_blobs_spawn(evo_step *step, size_t count, const char *group);

// look.c
void evoi_blobs_announce(evo_step *step, size_t milestone, size_t row, size_t other);
extern const evo_command evoi_blobs_reports[3];
extern const evo_legend evoi_blobs_legend[8];
void evoi_blobs_draw(evo_step *step);

#endif
