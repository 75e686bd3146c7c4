// Ecosystem: species of animals and plants that age, feed, die and breed, a year at a time.
#ifndef ECOSYSTEM_H
#define ECOSYSTEM_H

#include "species.h"

// No body value passes this, given that no species value passes LARGEST_VALUE.
#define LARGEST_TRAIT 1e100

// The risk of death grows 199-fold over one life span.
#define LOG_OF_AGEING 5.293304824724492

enum { ORGANISMS, SPECIES, TOTALS };
enum { MAX_SIDE = 1000000, COUNTED_RANKS = 4 };

// Parents and prey lie all over memory, so loops ask for them this many items early.
enum { AHEAD = 12 };

// The last is the engine's own cause, which follows those that a model declares.
typedef enum fate { LIVES, EATEN, STARVED, DIES_NATURALLY, REMOVED, FATES } fate;
typedef enum death_rule { BY_HAZARD, BY_RANK } death_rule;
typedef enum sex { MALE, FEMALE } sex;
enum { ENCOUNTER_MEAL };
enum { FIRST_BIRTH, FIRST_MEAL, FIRST_SPECIES_LOST };

// The purposes of random streams.
enum {
    DRAW_FOUNDER,
    DRAW_PLACE,
    DRAW_SEARCH,
    DRAW_CHASE,
    DRAW_TICKET,
    DRAW_DEATH,
    DRAW_DRIFT,
    DRAW_PAIR_COUNT,
    DRAW_SELECTION,
    DRAW_LITTER,
    DRAW_CULL,
    DRAW_CHROMOSOMES,
};

typedef struct rules {
    int64_t width, height, founders, founder_age, capacity, max_bits;
    double abundance, frailty, cull_share, drift_limit, starvation, mutation_rate;
    int death_rule;
    bool food_web;
    evo_list species;
} rules;

typedef struct world {
    rules rules;

    evo_agents organisms;
    uint16_t *species_of; // a row of `species`, which never loses one
    uint8_t *sex;
    uint32_t *age, *life_span;
    double *x, *y, *fed, *traits[TRAITS];
    uint64_t *chromosomes;

    evo_rows species;
    const char **name, **label;
    uint8_t *kingdom;
    locus (*layout)[LOCI];
    double (*base)[KEYS], (*current)[KEYS], (*drift)[KEYS];
    uint32_t *population, *births, *deaths[FATES];
    uint32_t *counted, *arrivals; // the population when the latest year ended, and founders since

    uint8_t deaths_suspended;
    int64_t species_alive, plants, animals, of_rank[COUNTED_RANKS];
    double generation_mean;
} world;

// Rows sorted into groups, and ascending within each.
typedef struct roster {
    size_t *rows;
    size_t *starts; // one for each group, and one for the end
} roster;

// Writes the group of each row from `begin` to `end`.
typedef void classify_fn(const world *w, size_t begin, size_t end, const void *context,
                         uint16_t *group_of);

// A flaw is a trait that is not above 0.
enum { NO_FLAW = TRAITS };

// How to found organisms. A coordinate that is NaN, and an age of 0, are drawn.
typedef struct founding {
    size_t species, count;
    int64_t age;
    double x, y;
    const evo_genome *const *chromosomes; // given out in turn
    size_t chromosome_count;              // 0 for random ones
} founding;

static inline size_t group_size(roster roster, size_t group)
{
    return roster.starts[group + 1] - roster.starts[group];
}

static inline double clamp(double value, double min, double max)
{
    return value < min ? min : value > max ? max : value;
}

// round(), for 0 to 2^52, without a call.
static inline double whole(double value)
{
    double below = (double)(int64_t)value;
    return below + (value - below >= 0.5);
}

static inline uint32_t life_span_of(const double *values)
{
    return (uint32_t)clamp(whole(values[MAX_AGE]), 1, LONGEST_LIFE);
}

static inline bool is_of_mating_age(const world *w, size_t row)
{
    const double *values = w->current[w->species_of[row]];
    double age = w->age[row];
    return (age + 0.5 > values[MATING_AGE_START]) & (age - 0.5 <= values[MATING_AGE_END]);
}

static inline size_t bits_of(const world *w, size_t species)
{
    return (size_t)(int64_t)w->current[species][CHROMOSOME_BITS];
}

static inline size_t words_for(size_t bits)
{
    return (bits + 63) / 64;
}

static inline size_t row_words(const world *w)
{
    return words_for((size_t)w->rules.max_bits);
}

static inline uint64_t *chromosome_of(const world *w, size_t row)
{
    return w->chromosomes + row * row_words(w);
}

// model.c
extern const evo_model_def evoi_ecosystem;
extern const char *const evoi_ecosystem_sexes[];
const char *evoi_ecosystem_trait_name(trait trait);
double evoi_ecosystem_quota(const world *w, size_t species, key key);
void evoi_ecosystem_check_quotas(evo_step *step);

// stock.c
size_t evoi_ecosystem_find(evo_step *step, const char *name);
void evoi_ecosystem_define(evo_step *step, const char *name, const definition *definition);
void evoi_ecosystem_check_bits(evo_step *step, const char *name, double bits);
void evoi_ecosystem_rebuild(evo_step *step);
void evoi_ecosystem_measure(evo_step *step);
void evoi_ecosystem_verify(evo_step *step);
void evoi_ecosystem_found(evo_step *step, const founding *founding);
void evoi_ecosystem_populate(evo_step *step);
void evoi_ecosystem_spawn(evo_step *step, size_t count, const char *group);

// body.c
void evoi_ecosystem_randomize(uint64_t *chromosome, size_t bits, evo_random *random);
void evoi_ecosystem_cross(uint64_t *child, const uint64_t *first, const uint64_t *second,
                          size_t bits, evo_random *random);
void evoi_ecosystem_mutate(uint64_t *chromosome, size_t bits, double hazard, evo_random *random);
bool evoi_ecosystem_has_stray_bits(const world *w, size_t row);
void evoi_ecosystem_transcribe(uint64_t *chromosome, const evo_genome *genome);
void evoi_ecosystem_spell(const world *w, size_t row, evo_buffer *text);
evo_genome *evoi_ecosystem_genome(evo_step *step, size_t row);
void evoi_ecosystem_age(evo_step *step);
bool evoi_ecosystem_is_plainly_viable(const world *w, size_t species);
bool evoi_ecosystem_has_every_gene(const world *w, size_t species, const uint64_t *chromosome);
uint8_t evoi_ecosystem_flaw_of(const world *w, size_t species, uint32_t age,
                               const uint64_t *chromosome);
void evoi_ecosystem_develop(const world *w, size_t begin, size_t end);

// step.c
roster evoi_ecosystem_roster(evo_step *step, size_t groups, classify_fn *classify,
                             const void *context);
void evoi_ecosystem_step(evo_step *step);
void evoi_ecosystem_open_accounts(world *w);
void evoi_ecosystem_close_accounts(world *w);

// births.c
void evoi_ecosystem_breed(evo_step *step);

// look.c
extern const evo_command evoi_ecosystem_reports[6];
extern const evo_legend evoi_ecosystem_legend[4];
void evoi_ecosystem_draw(evo_step *step);

// import.c
extern const evo_importer evoi_ecosystem_importers[1];

#endif
