// What defines a species, apart from any world.
#ifndef SPECIES_H
#define SPECIES_H

#include <evosim/evosim.h>

enum { USUAL_BITS = 256, MAX_BITS = 65535, MAX_GENE_BITS = 32, MAX_RANK = 255, LONGEST_NAME = 255 };
enum { LONGEST_LIFE = 1000000000, MAX_FOUNDERS = 10000000, MAX_CAPACITY = 100000000 };
enum { MAX_SPECIES = 1000 };

// The `founders` or `capacity` of a species that leaves it to the world.
enum { NOT_SET = -1 };

// Small enough that no formula overflows.
#define LARGEST_VALUE 1e30

typedef enum kingdom { PLANT, ANIMAL } kingdom;

// An organism's decoded genes, then its body. Within each, those that only animals have come last.
typedef enum trait {
    BASE_VITALITY,
    VITALITY_MULTIPLIER,
    BASE_HEIGHT,
    BASE_WEIGHT,
    MAX_HEIGHT,
    MAX_WEIGHT,
    HEIGHT_MULTIPLIER,
    WEIGHT_MULTIPLIER,
    IMMUNITY,
    BASE_STAMINA,
    STAMINA_MULTIPLIER,
    BASE_SPEED,
    SPEED_MULTIPLIER,
    BASE_APPETITE,

    HEIGHT,
    WEIGHT,
    VITALITY,
    FITNESS,
    DEATH_FACTOR,
    STAMINA,
    SPEED,
    APPETITE,
    TRAITS,
} trait;

// A chromosome has a locus for each gene, and one for the sex.
enum { GENES = HEIGHT, SEX_LOCUS = GENES, LOCI };

typedef struct locus {
    uint16_t start, length;
} locus;

// The numbers of base.json, in runs that share a range.
typedef enum key {
    BASE_VITALITY_SCALE,
    VITALITY_MULTIPLIER_SCALE,
    BASE_HEIGHT_SCALE,
    BASE_WEIGHT_SCALE,
    MAX_HEIGHT_SCALE,
    MAX_WEIGHT_SCALE,
    HEIGHT_MULTIPLIER_SCALE,
    WEIGHT_MULTIPLIER_SCALE,
    BASE_STAMINA_SCALE,
    STAMINA_MULTIPLIER_SCALE,
    BASE_SPEED_SCALE,
    SPEED_MULTIPLIER_SCALE,
    BASE_APPETITE_SCALE,
    MAX_AGE,
    AGE_ON_DEATH_RATIO,
    MATING_AGE_START,
    MATING_AGE_END,

    MATING_PROBABILITY,
    CONCEIVING_PROBABILITY,
    MUTATION_PROBABILITY,

    OFFSPRINGS_FACTOR,

    // Of any sign. Each weight's factor follows its height's.
    HEIGHT_ON_VITALITY,
    WEIGHT_ON_VITALITY,
    HEIGHT_ON_STAMINA,
    WEIGHT_ON_STAMINA,
    HEIGHT_ON_SPEED,
    WEIGHT_ON_SPEED,
    // No rule reads these.
    SPEED_SCALE,
    VITALITY_ON_APPETITE,
    STAMINA_ON_APPETITE,
    VITALITY_ON_SPEED,
    STAMINA_ON_SPEED,
    SLEEP_RESTORE_FACTOR,
    VISION_RADIUS,
    AGE_ON_DEATH,
    FITNESS_ON_DEATH,

    // From here on nothing drifts.
    CHROMOSOME_BITS,
    ASEXUAL,
    FOOD_CHAIN_RANK,
    FOUNDERS,
    CAPACITY,
    MEALS,
    HALF_SATURATION,
    SCATTER,
    KEYS,
} key;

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

#endif
