// Ecosystem: species of animals and plants that age, feed, die and breed, a year at a time.
#ifndef ECOSYSTEM_H
#define ECOSYSTEM_H

#include <evosim/evosim.h>

// What defines a species, apart from any world.

enum { USUAL_BITS = 256, MAX_BITS = 65535, MAX_GENE_BITS = 32, MAX_RANK = 255, LONGEST_NAME = 255 };
enum { LONGEST_LIFE = 1000000000, MAX_FOUNDERS = 10000000, MAX_CAPACITY = 100000000 };
enum { MAX_SPECIES = 1000 };

// The `founders` or `capacity` of a species that leaves it to the world.
enum { NOT_SET = -1 };

// Small enough that no formula overflows.
#define LARGEST_VALUE 1e30

typedef enum kingdom { PLANT, ANIMAL } kingdom;

// An organism's decoded genes, then its body. Within each, those that only animals have come last.
// clang-format off
#define EACH_TRAIT(GENE, BODY) \
    GENE(BASE_VITALITY, "base_vitality", 0, "Gene bv") \
    GENE(VITALITY_MULTIPLIER, "vitality_multiplier", 0, "Gene vm: vitality's rise in mid-life") \
    GENE(BASE_HEIGHT, "base_height", 0, "Gene bh") \
    GENE(BASE_WEIGHT, "base_weight", 0, "Gene bw") \
    GENE(MAX_HEIGHT, "max_height", 0, "Gene mh") \
    GENE(MAX_WEIGHT, "max_weight", 0, "Gene mw") \
    GENE(HEIGHT_MULTIPLIER, "height_multiplier", 0, "Gene hm: how fast height grows") \
    GENE(WEIGHT_MULTIPLIER, "weight_multiplier", 0, "Gene wm: how fast weight grows") \
    GENE(IMMUNITY, "immunity", EVO_STATISTIC, "Gene im: multiplies fitness") \
    GENE(BASE_STAMINA, "base_stamina", 0, "Gene bs; 0 in plants") \
    GENE(STAMINA_MULTIPLIER, "stamina_multiplier", 0, "Gene sm; 0 in plants") \
    GENE(BASE_SPEED, "base_speed", 0, "Gene bp; 0 in plants") \
    GENE(SPEED_MULTIPLIER, "speed_multiplier", 0, "Gene pm; 0 in plants") \
    GENE(BASE_APPETITE, "base_appetite", 0, "Gene ba; 0 in plants") \
    BODY(HEIGHT, "height", 0, "At its age") \
    BODY(WEIGHT, "weight", 0, "At its age") \
    BODY(VITALITY, "vitality", 0, "Peaks in mid-life") \
    BODY(FITNESS, "fitness", EVO_STATISTIC, "Its score as a parent") \
    BODY(DEATH_FACTOR, "death_factor", 0, "High in the old and the unfit") \
    BODY(STAMINA, "stamina", 0, "Peaks in mid-life; 0 in plants") \
    BODY(SPEED, "speed", 0, "Decides a chase; 0 in plants") \
    BODY(APPETITE, "appetite", 0, "No rule reads it; 0 in plants")
// clang-format on

#define INDEX_OF(index, ...) index,
typedef enum trait { EACH_TRAIT(INDEX_OF, INDEX_OF) TRAITS } trait;

// A chromosome has a locus for each gene, and one for the sex.
enum { GENES = HEIGHT, SEX_LOCUS = GENES, LOCI };

typedef struct locus {
    uint16_t start, length;
} locus;

// The numbers of base.json, in runs that share a range.
// clang-format off
#define SCALE(name) "species_theoretical_maximum_" name
#define EACH_KEY(X) \
    X(BASE_VITALITY_SCALE, SCALE("base_vitality")) \
    X(VITALITY_MULTIPLIER_SCALE, SCALE("vitality_multiplier")) \
    X(BASE_HEIGHT_SCALE, SCALE("base_height")) \
    X(BASE_WEIGHT_SCALE, SCALE("base_weight")) \
    X(MAX_HEIGHT_SCALE, SCALE("height")) \
    X(MAX_WEIGHT_SCALE, SCALE("weight")) \
    X(HEIGHT_MULTIPLIER_SCALE, SCALE("height_multiplier")) \
    X(WEIGHT_MULTIPLIER_SCALE, SCALE("weight_multiplier")) \
    X(BASE_STAMINA_SCALE, SCALE("base_stamina")) \
    X(STAMINA_MULTIPLIER_SCALE, SCALE("stamina_multiplier")) \
    X(BASE_SPEED_SCALE, SCALE("base_speed")) \
    X(SPEED_MULTIPLIER_SCALE, SCALE("speed_multiplier")) \
    X(BASE_APPETITE_SCALE, SCALE("base_appetite")) \
    X(MAX_AGE, "species_max_age") \
    X(AGE_ON_DEATH_RATIO, "species_age_fitness_on_death_ratio") \
    X(MATING_AGE_START, "mating_age_start") \
    X(MATING_AGE_END, "mating_age_end") \
    X(MATING_PROBABILITY, "mating_probability") \
    X(CONCEIVING_PROBABILITY, "conceiving_probability") \
    X(MUTATION_PROBABILITY, "mutation_probability") \
    X(OFFSPRINGS_FACTOR, "offsprings_factor") \
    /* Of any sign. Each weight's factor follows its height's. */ \
    X(HEIGHT_ON_VITALITY, "species_height_on_vitality") \
    X(WEIGHT_ON_VITALITY, "species_weight_on_vitality") \
    X(HEIGHT_ON_STAMINA, "species_height_on_stamina") \
    X(WEIGHT_ON_STAMINA, "species_weight_on_stamina") \
    X(HEIGHT_ON_SPEED, "species_height_on_speed") \
    X(WEIGHT_ON_SPEED, "species_weight_on_speed") \
    /* No rule reads these. */ \
    X(SPEED_SCALE, SCALE("speed")) \
    X(VITALITY_ON_APPETITE, "species_vitality_on_appetite") \
    X(STAMINA_ON_APPETITE, "species_stamina_on_appetite") \
    X(VITALITY_ON_SPEED, "species_vitality_on_speed") \
    X(STAMINA_ON_SPEED, "species_stamina_on_speed") \
    X(SLEEP_RESTORE_FACTOR, "species_sleep_restore_factor") \
    X(VISION_RADIUS, "vision_radius") \
    X(AGE_ON_DEATH, "species_age_on_death") \
    X(FITNESS_ON_DEATH, "species_fitness_on_death") \
    /* From here on nothing drifts. */ \
    X(CHROMOSOME_BITS, "species_chromosome_number") \
    X(ASEXUAL, "sexuality") \
    X(FOOD_CHAIN_RANK, "food_chain_rank") \
    X(FOUNDERS, "founders") \
    X(CAPACITY, "capacity") \
    X(MEALS, "meals") \
    X(HALF_SATURATION, "half_saturation") \
    X(SCATTER, "scatter")
// clang-format on

typedef enum key { EACH_KEY(INDEX_OF) KEYS } key;

enum { DRIFTING_KEYS = CHROMOSOME_BITS };

typedef struct key_range {
    double min, max;
    bool whole;
    double usual; // for a file that leaves the key out
} key_range;

typedef struct definition {
    kingdom kingdom;
    locus layout[LOCI];
    double base[KEYS], current[KEYS], drift[KEYS];
} definition;

// A species' three files, in the order in which they must be read.
typedef enum species_file { BASE_FILE, MODIFY_FILE, CURRENT_FILE, SPECIES_FILES } species_file;

// The importer's one part.
enum { TAKE_CURRENT = 1 };

typedef struct species_folder {
    const char *path; // of a file in it
    size_t length;    // of the folder's part of that path, with its slash
    kingdom kingdom;
    char name[LONGEST_NAME + 1];
    const char *files[SPECIES_FILES]; // their paths, or NULL
} species_folder;

// One file on its way into a definition. The root's error tells how that went.
typedef struct reader {
    evo_node root;
    definition *definition;
    const char *name;
    evo_config *warnings; // may be NULL
    // A folder's file may hold notes, but must give its values. A command cannot warn of a note,
    // and the schedules that users have stored rely on a missing value being 0.
    bool in_folder;
} reader;

static inline bool has_trait(kingdom kingdom, size_t trait)
{
    return kingdom == ANIMAL || trait <= IMMUNITY || (trait >= HEIGHT && trait <= DEATH_FACTOR);
}

// Every gene but immunity has a scale.
static inline key scale_of(size_t gene)
{
    return (key)(gene - (gene > IMMUNITY));
}

// species.c
extern const char *const evoi_ecosystem_kingdoms[], *const evoi_ecosystem_keys[KEYS + 1];
extern const char *const evoi_ecosystem_gene_codes[LOCI + 1];
key_range evoi_ecosystem_range(size_t key);
bool evoi_ecosystem_allows(size_t key, double value);
bool evoi_ecosystem_is_worth_writing(kingdom kingdom, size_t key, double value);
size_t evoi_ecosystem_misfit(const locus *layout, double bits);
bool evoi_ecosystem_is_like(const char *typed, const char *name, int slips);
void evoi_ecosystem_read(const reader *reader, species_file file);
extern const char *const evoi_ecosystem_built_in_names[];
definition evoi_ecosystem_built_in(size_t index);

// import.c
extern const char *const evoi_ecosystem_files[SPECIES_FILES + 1];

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
