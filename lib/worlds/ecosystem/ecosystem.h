// Ecosystem: species of animals and plants that age, feed, die and breed, a year at a time.
#ifndef ECOSYSTEM_H
#define ECOSYSTEM_H

#include <evosim/rules/portable.h>

#if defined MORE_FIELDS || defined MORE_GENES || defined MORE_WEIGHTS || defined MORE_ACTIONS
#error "ecosystem breeds its organisms itself, so a variant cannot add to what they are born with"
#endif

enum { USUAL_BITS = 256, MAX_BITS = 65535, MAX_GENE_BITS = 32, LONGEST_NAME = 255 };
enum { LONGEST_LIFE = 1000000000, MAX_FOUNDERS = 10000000, MAX_CAPACITY = 100000000 };
enum { MAX_SPECIES = 1000, MAX_SIDE = 1000000, USUAL_FOUNDERS = 500, USUAL_CAPACITY = 2000 };
enum { BY_HAZARD, BY_RANK };
enum { SPARED, CAUGHT, OUTRANKED }; // an organism's `doom`

// While no value of a species passes the first, no formula overflows or passes the second.
#define VAST 1e30
#define LARGEST_TRAIT 1e100

// clang-format off
#define KINDS(KIND) KIND(organism, 0, 0, 0)
#define PARAMS(PARAM, FIXED) \
    FIXED(int, width, 1000, 1, MAX_SIDE, "Width of the map") \
    FIXED(int, height, 1000, 1, MAX_SIDE, "Height of the map") \
    FIXED(int, species, 0, 0, 4, "The built-in species to start with") \
    FIXED(int, founders, USUAL_FOUNDERS, 0, MAX_FOUNDERS, \
          "Starting count of a species that has none of its own; clover has 8 times this, " \
          "hare 1.2 and fox 0.12") \
    FIXED(int, founder_age, 0, 0, 10000, \
          "Age of founders; 0 draws it from the first half of the life span") \
    PARAM(int, capacity, USUAL_CAPACITY, 0, MAX_CAPACITY, \
          "Population at which a species with no capacity of its own stops breeding, or 0; " \
          "clover has 4 times this, hare 2 and fox 0.5") \
    PARAM(double, abundance, 1, 0.01, 1000, \
          "Multiplies the founders, capacity and half_saturation of every species") \
    FIXED(int, max_bits, USUAL_BITS, 1, MAX_BITS, \
          "Longest chromosome that a species may have; a folder of species raises it to fit") \
    PARAM(int, death_rule, BY_HAZARD, 0, 0, \
          "Each dies by its own risk, or those with the highest death factors do") \
    PARAM(double, frailty, 0.1, 0, 1, \
          "With death_rule=hazard, the risk that comes with average fitness") \
    PARAM(double, cull_share, 0.1, 0.001, 1, "With death_rule=rank, the share that dies in a year") \
    PARAM(double, drift_limit, 0.25, 0, 1000, \
          "In a species that drifts, values stay within a factor of 1 plus this of their base; " \
          "0 stops drift") \
    PARAM(bool, food_web, true, 0, 1, "Each species eats its diet, or else the rank below") \
    PARAM(double, starvation, 0.5, 0, 1, \
          "With food_web on, the chance that an eater dies in a year without a meal") \
    PARAM(double, immunity_cost, 0, 0, 1, "The share of fertility that full immunity costs") \
    PARAM(double, speed_cost, 0, 0, 1, "The share of an animal's fertility that top speed costs") \
    PARAM(double, mutation_rate, NAN, 0, 1, \
          "Chance that each bit of a child flips; unset, each species' mutation_probability")

// An organism's decoded genes, then its body. Within each, those that only animals have come last.
#define EACH_GENE(FIELD) \
    FIELD(double, base_vitality, 0, 0, VAST, "Gene bv") \
    FIELD(double, vitality_multiplier, 0, 0, VAST, "Gene vm: vitality's rise in mid-life") \
    FIELD(double, base_height, 0, 0, VAST, "Gene bh") \
    FIELD(double, base_weight, 0, 0, VAST, "Gene bw") \
    FIELD(double, max_height, 0, 0, VAST, "Gene mh") \
    FIELD(double, max_weight, 0, 0, VAST, "Gene mw") \
    FIELD(double, height_multiplier, 0, 0, VAST, "Gene hm: how fast height grows") \
    FIELD(double, weight_multiplier, 0, 0, VAST, "Gene wm: how fast weight grows") \
    FIELD(double, immunity, 0, 0, VAST, "Gene im: multiplies fitness") \
    FIELD(double, base_stamina, 0, 0, VAST, "Gene bs; 0 in plants") \
    FIELD(double, stamina_multiplier, 0, 0, VAST, "Gene sm; 0 in plants") \
    FIELD(double, base_speed, 0, 0, VAST, "Gene bp; 0 in plants") \
    FIELD(double, speed_multiplier, 0, 0, VAST, "Gene pm; 0 in plants") \
    FIELD(double, base_appetite, 0, 0, VAST, "Gene ba; 0 in plants")
#define EACH_TRAIT(FIELD) EACH_GENE(FIELD) \
    FIELD(double, height, 0, -LARGEST_TRAIT, LARGEST_TRAIT, "At its age") \
    FIELD(double, weight, 0, -LARGEST_TRAIT, LARGEST_TRAIT, "At its age") \
    FIELD(double, vitality, 0, -LARGEST_TRAIT, LARGEST_TRAIT, "Peaks in mid-life") \
    FIELD(double, fitness, 0, -LARGEST_TRAIT, LARGEST_TRAIT, "Its score as a parent") \
    FIELD(double, death_factor, 0, -LARGEST_TRAIT, LARGEST_TRAIT, "High in the old and the unfit") \
    FIELD(double, stamina, 0, -LARGEST_TRAIT, LARGEST_TRAIT, "Peaks in mid-life; 0 in plants") \
    FIELD(double, speed, 0, -LARGEST_TRAIT, LARGEST_TRAIT, "Decides a chase; 0 in plants") \
    FIELD(double, appetite, 0, -LARGEST_TRAIT, LARGEST_TRAIT, "No rule reads it; 0 in plants")
#define FIELDS(FIELD) EACH_TRAIT(FIELD) \
    FIELD(uint16_t, species, 0, 0, MAX_SPECIES - 1, "Its row in the table of species") \
    FIELD(uint8_t, sex, 0, 0, 1, "The first bit of gene gn") \
    FIELD(uint32_t, age, 1, 1, LONGEST_LIFE, "1 at birth") \
    FIELD(uint32_t, lifespan, 1, 1, LONGEST_LIFE, "Its species' when it was born") \
    FIELD(double, x, 0, 0, MAX_SIDE, "From the left") \
    FIELD(double, y, 0, 0, MAX_SIDE, "From the top") \
    FIELD(double, fed, 1, 0, 1, "The share of its meals that it won this year") \
    FIELD(uint8_t, doom, SPARED, 0, OUTRANKED, "How it has fared against the others this year")
#define CAUSES(CAUSE) CAUSE(eaten) CAUSE(starved) CAUSE(natural)
#define ENCOUNTERS(ENCOUNTER) ENCOUNTER(meal)
// clang-format on

// What the rules need of a species. Each build has a factor for height and one for weight, and the
// shares are those that age and fitness have in death.
typedef struct nature {
    bool animal;
    double vitality[2], stamina[2], speed[2], share_of_age, share_of_fitness, mean_fitness;
} nature;

// The terms of the formulas that depend only on age and life span.
typedef struct stage {
    uint32_t age, span;
    double log_age, log_next_age, stoop, wasting, swell, off_prime, off_sprint;
    double freshness, hunger, senility, risk;
} stage;

enum { STAGES = 256 };
#define BOARD                    \
    nature natures[MAX_SPECIES]; \
    stage stages[STAGES];        \
    bool deathless;

#if EVO_ON_HOST
#include <evosim/model.h>

enum { ORGANISMS, SPECIES };
enum { PLANT, ANIMAL };
enum { MALE, FEMALE };
enum { REMOVED = 4, FATES }; // a species counts these deaths after those of the causes above
enum { FIRST_BIRTH, FIRST_MEAL, FIRST_SPECIES_LOST };
enum { DRAW_FOUNDER, DRAW_HUNT, DRAW_RANK, DRAW_DRIFT, DRAW_MATING, DRAW_SELECTION, DRAW_CULL };

#define INDEX_OF_TRAIT(type, name, ...) trait_##name,
#define NAME_OF_TRAIT(type, name, ...) #name,
enum { EACH_TRAIT(INDEX_OF_TRAIT) TRAITS };

// A chromosome has a locus for each gene, and one for the sex.
enum { SEX_LOCUS = trait_height, LOCI };
typedef struct locus {
    uint16_t start, length;
} locus;

// The numbers of base.json, each with its range and its value in clover, hare, fox and oak.
// clang-format off
#define SCALE(name) "species_theoretical_maximum_" name
#define EACH_KEY(KEY) \
    KEY(BASE_VITALITY_SCALE, SCALE("base_vitality"), 0, VAST, 600, 2000, 3000, 40000) \
    KEY(VITALITY_MULTIPLIER_SCALE, SCALE("vitality_multiplier"), 0, VAST, 0.8, 0.8, 0.8, 0.6) \
    KEY(BASE_HEIGHT_SCALE, SCALE("base_height"), 0, VAST, 0.04, 0.15, 0.2, 0.3) \
    KEY(BASE_WEIGHT_SCALE, SCALE("base_weight"), 0, VAST, 0.02, 0.4, 0.8, 2) \
    KEY(MAX_HEIGHT_SCALE, SCALE("height"), 0, VAST, 0.4, 0.7, 0.9, 35) \
    KEY(MAX_WEIGHT_SCALE, SCALE("weight"), 0, VAST, 0.6, 6, 12, 900) \
    KEY(HEIGHT_MULTIPLIER_SCALE, SCALE("height_multiplier"), 0, VAST, 0.5, 0.5, 0.5, 9) \
    KEY(WEIGHT_MULTIPLIER_SCALE, SCALE("weight_multiplier"), 0, VAST, 0.05, 0.3, 0.4, 0.4) \
    KEY(BASE_STAMINA_SCALE, SCALE("base_stamina"), 0, VAST, 0, 2000, 3000, 0) \
    KEY(STAMINA_MULTIPLIER_SCALE, SCALE("stamina_multiplier"), 0, VAST, 0, 0.8, 0.8, 0) \
    KEY(BASE_SPEED_SCALE, SCALE("base_speed"), 0, VAST, 0, 12, 10, 0) \
    KEY(SPEED_MULTIPLIER_SCALE, SCALE("speed_multiplier"), 0, VAST, 0, 0.6, 0.6, 0) \
    KEY(BASE_APPETITE_SCALE, SCALE("base_appetite"), 0, VAST, 0, 50, 200, 0) \
    KEY(MAX_AGE, "species_max_age", 0, LONGEST_LIFE, 6, 8, 12, 60) \
    KEY(DEATH_RATIO, "species_age_fitness_on_death_ratio", 0, VAST, 1, 1, 1, 1) \
    KEY(MATING_AGE_START, "mating_age_start", 0, VAST, 2, 2, 2, 8) \
    KEY(MATING_AGE_END, "mating_age_end", 0, VAST, 6, 7, 10, 55) \
    KEY(MATING_PROBABILITY, "mating_probability", 0, 1, 0.6, 0.8, 0.7, 0.4) \
    KEY(CONCEIVING_PROBABILITY, "conceiving_probability", 0, 1, 0.3, 0.9, 0.9, 0.15) \
    KEY(MUTATION_PROBABILITY, "mutation_probability", 0, 1, 0.005, 0.005, 0.005, 0.005) \
    KEY(OFFSPRINGS_FACTOR, "offsprings_factor", 0, 1000, 6, 2.5, 1.5, 14) \
    KEY(HEIGHT_ON_VITALITY, "species_height_on_vitality", -VAST, VAST, 0.05, 0.05, 0.05, 0.05) \
    KEY(WEIGHT_ON_VITALITY, "species_weight_on_vitality", -VAST, VAST, 0.2, 0.2, 0.2, 0.2) \
    KEY(HEIGHT_ON_STAMINA, "species_height_on_stamina", -VAST, VAST, 0) \
    KEY(WEIGHT_ON_STAMINA, "species_weight_on_stamina", -VAST, VAST, 0, -0.1, -0.1, 0) \
    KEY(HEIGHT_ON_SPEED, "species_height_on_speed", -VAST, VAST, 0, 0.1, 0.1, 0) \
    KEY(WEIGHT_ON_SPEED, "species_weight_on_speed", -VAST, VAST, 0, -0.2, -0.2, 0) \
    /* No rule reads these. */ \
    KEY(SPEED_SCALE, SCALE("speed"), -VAST, VAST, 0) \
    KEY(VITALITY_ON_APPETITE, "species_vitality_on_appetite", -VAST, VAST, 0) \
    KEY(STAMINA_ON_APPETITE, "species_stamina_on_appetite", -VAST, VAST, 0) \
    KEY(VITALITY_ON_SPEED, "species_vitality_on_speed", -VAST, VAST, 0) \
    KEY(STAMINA_ON_SPEED, "species_stamina_on_speed", -VAST, VAST, 0) \
    KEY(SLEEP_RESTORE_FACTOR, "species_sleep_restore_factor", -VAST, VAST, 0) \
    KEY(VISION_RADIUS, "vision_radius", -VAST, VAST, 0) \
    KEY(AGE_ON_DEATH, "species_age_on_death", -VAST, VAST, 0) \
    KEY(FITNESS_ON_DEATH, "species_fitness_on_death", -VAST, VAST, 0) \
    /* From here on nothing drifts, and up to MEALS the numbers are whole. */ \
    KEY(CHROMOSOME_BITS, "species_chromosome_number", 1, MAX_BITS, 72, 113, 113, 72) \
    KEY(ASEXUAL, "sexuality", 0, 1, 1, 0, 0, 1) \
    KEY(FOOD_CHAIN_RANK, "food_chain_rank", 0, 255, 0, 1, 2, 0) \
    KEY(FOUNDERS, "founders", 0, MAX_FOUNDERS, 4000, 600, 60, NOT_SET) \
    KEY(CAPACITY, "capacity", 0, MAX_CAPACITY, 8000, 4000, 1000, NOT_SET) \
    KEY(MEALS, "meals", 1, 100, 1, 2, 3, 1) \
    KEY(HALF_SATURATION, "half_saturation", 1 / VAST, VAST, 1000, 2000, 600, 1000) \
    KEY(SCATTER, "scatter", 0, VAST, 200, 200, 200, 200)
// clang-format on

#define INDEX_OF_KEY(index, ...) index,
#define NAME_OF_KEY(index, name, ...) name,
enum { EACH_KEY(INDEX_OF_KEY) KEYS, DRIFTING_KEYS = CHROMOSOME_BITS };
enum { NOT_SET = -1 }; // the `founders` or `capacity` of a species that leaves it to the world

typedef struct key_facts {
    double min, max, built_in[4];
} key_facts;

// Most of these are columns, which model.c describes. `stock` is the table of species.
#define STATE                                                           \
    uint64_t *chromosomes;                                              \
    evo_rows stock;                                                     \
    const char **name, **label;                                         \
    uint8_t *kingdom, (*diet)[MAX_SPECIES], deaths_suspended;           \
    locus(*layout)[LOCI];                                               \
    double(*base)[KEYS], (*current)[KEYS], (*drift)[KEYS];              \
    uint32_t *population, *births, *deaths[FATES], *counted, *arrivals; \
    int64_t species_alive, of_kingdom[2], of_rank[4];                   \
    double generation_mean;                                             \
    evo_list built_in;
#include <evosim/rules/host.h>

// What defines a species, apart from any world.
typedef struct definition {
    int kingdom;
    locus layout[LOCI];
    double base[KEYS], current[KEYS], drift[KEYS];
    bool choosy;               // it has a diet, in place of the rank below
    uint8_t diet[MAX_SPECIES]; // 1 for each species that it eats
} definition;

// A species' three files, in the order in which they must be read.
enum { BASE_FILE, MODIFY_FILE, CURRENT_FILE, SPECIES_FILES };

// One file on its way into a definition. The root's error tells how that went.
typedef struct reader {
    evo_node root;
    definition *definition;
    const char *name;
    const world *world;   // in which a diet is looked up; may be NULL
    evo_config *warnings; // may be NULL
    // A folder's file may hold notes, but must give its values. A command cannot warn of a note,
    // and the schedules that users have stored rely on a missing value being 0.
    bool in_folder;
} reader;

// How to found organisms. A coordinate that is NaN, and an age of 0, are drawn.
typedef struct founding {
    size_t species, count;
    int64_t age;
    double x, y;
    const evo_genome *const *genomes; // given out in turn
    size_t genome_count;              // 0 for random ones
} founding;

// The rows of each group, ascending. Those of `group` start at `rows[starts[group]]`.
typedef struct roster {
    size_t *rows, *starts;
} roster;

// On failure `rows` is NULL.
static inline roster list_groups(evo_step *step, size_t groups,
                                 size_t (*group_of)(const world *w, size_t row))
{
    const world *w = evo_step_state(step);
    size_t count = w->agents.count, *starts = evo_step_scratch(step, groups + 2, sizeof *starts);
    size_t *rows = evo_step_scratch(step, count, sizeof *rows);
    for (size_t row = 0; rows && row < count; row++)
        starts[group_of(w, row) + 2]++;
    for (size_t group = 1; rows && group < groups; group++)
        starts[group + 1] += starts[group];
    for (size_t row = 0; rows && row < count; row++)
        rows[starts[group_of(w, row) + 1]++] = row;
    return (roster){rows, starts};
}

static inline bool has_trait(int kingdom, size_t trait)
{
    return kingdom == ANIMAL || trait <= trait_immunity
           || (trait >= trait_height && trait <= trait_death_factor);
}

static inline bool has_diet(const world *w, size_t species)
{
    return memchr(w->diet[species], 1, w->stock.count);
}

static inline bool is_of_mating_age(const world *w, size_t row)
{
    const double *values = w->current[w->species[row]];
    double age = w->age[row];
    return (age + 0.5 > values[MATING_AGE_START]) & (age - 0.5 <= values[MATING_AGE_END]);
}

// Bit 0 is the highest of a row's first word, and bits past the species' length are 0.
static inline size_t row_words(const world *w)
{
    return ((size_t)w->params.max_bits + 63) / 64;
}

// rules.c
void evoi_ecosystem_grow(const world *w, agent *me);
void evoi_ecosystem_open_accounts(const world *w);
void evoi_ecosystem_close_accounts(const world *w);

// births.c
void evoi_ecosystem_breed(evo_step *step);
void evoi_ecosystem_found(evo_step *step, const founding *founding);
void evoi_ecosystem_populate(evo_step *step);
void evoi_ecosystem_spawn(evo_step *step, size_t count, const char *group);

// species.c
extern const char *const evoi_ecosystem_kingdoms[], *const evoi_ecosystem_sexes[];
extern const char *const evoi_ecosystem_keys[], *const evoi_ecosystem_gene_codes[];
extern const char *const evoi_ecosystem_traits[], *const evoi_ecosystem_built_in[];
extern const key_facts evoi_ecosystem_facts[KEYS];
double evoi_ecosystem_usual(size_t key);
bool evoi_ecosystem_is_worth_writing(int kingdom, size_t key, double value);
void evoi_ecosystem_check(evo_step *step, evo_status status, const char *name, const definition *d);
definition evoi_ecosystem_definition(const world *w, size_t species);
size_t evoi_ecosystem_find(const world *w, const char *name, evo_error *error);
void evoi_ecosystem_add(evo_step *step, const char *name, const definition *d);
double evoi_ecosystem_quota(const world *w, size_t species, size_t key);
bool evoi_ecosystem_is_known(evo_step *step, size_t row);
bool evoi_ecosystem_count(evo_step *step);
void evoi_ecosystem_start(evo_step *step);
void evoi_ecosystem_rebuild(evo_step *step);
void evoi_ecosystem_verify(evo_step *step);

// read.c and import.c
extern const char *const evoi_ecosystem_files[];
extern const evo_importer evoi_ecosystem_importers[1];
bool evoi_ecosystem_is_like(const char *typed, const char *name, int slips);
void evoi_ecosystem_read(const reader *reader, int file);

// model.c and look.c
void evoi_ecosystem_define(evo_model_def *def);
void evoi_ecosystem_define_look(evo_model_def *def);
#endif
#endif
