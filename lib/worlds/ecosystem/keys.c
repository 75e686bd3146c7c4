// The names and ranges of what species files hold.
#include "species.h"

#include <math.h>

#define SCALE(name) "species_theoretical_maximum_" name

const char *const evoi_ecosystem_kingdoms[] = {[PLANT] = "plant", [ANIMAL] = "animal", NULL};

const char *const evoi_ecosystem_gene_codes[] = {"bv", "vm", "bh", "bw", "mh", "mw", "hm", "wm",
                                                 "im", "bs", "sm", "bp", "pm", "ba", "gn", NULL};

const char *const evoi_ecosystem_keys[] = {
    [BASE_VITALITY_SCALE] = SCALE("base_vitality"),
    [VITALITY_MULTIPLIER_SCALE] = SCALE("vitality_multiplier"),
    [BASE_HEIGHT_SCALE] = SCALE("base_height"),
    [BASE_WEIGHT_SCALE] = SCALE("base_weight"),
    [MAX_HEIGHT_SCALE] = SCALE("height"),
    [MAX_WEIGHT_SCALE] = SCALE("weight"),
    [HEIGHT_MULTIPLIER_SCALE] = SCALE("height_multiplier"),
    [WEIGHT_MULTIPLIER_SCALE] = SCALE("weight_multiplier"),
    [BASE_STAMINA_SCALE] = SCALE("base_stamina"),
    [STAMINA_MULTIPLIER_SCALE] = SCALE("stamina_multiplier"),
    [BASE_SPEED_SCALE] = SCALE("base_speed"),
    [SPEED_MULTIPLIER_SCALE] = SCALE("speed_multiplier"),
    [BASE_APPETITE_SCALE] = SCALE("base_appetite"),
    [MAX_AGE] = "species_max_age",
    [AGE_ON_DEATH_RATIO] = "species_age_fitness_on_death_ratio",
    [MATING_AGE_START] = "mating_age_start",
    [MATING_AGE_END] = "mating_age_end",
    [MATING_PROBABILITY] = "mating_probability",
    [CONCEIVING_PROBABILITY] = "conceiving_probability",
    [MUTATION_PROBABILITY] = "mutation_probability",
    [OFFSPRINGS_FACTOR] = "offsprings_factor",
    [HEIGHT_ON_VITALITY] = "species_height_on_vitality",
    [WEIGHT_ON_VITALITY] = "species_weight_on_vitality",
    [HEIGHT_ON_STAMINA] = "species_height_on_stamina",
    [WEIGHT_ON_STAMINA] = "species_weight_on_stamina",
    [HEIGHT_ON_SPEED] = "species_height_on_speed",
    [WEIGHT_ON_SPEED] = "species_weight_on_speed",
    [SPEED_SCALE] = SCALE("speed"),
    [VITALITY_ON_APPETITE] = "species_vitality_on_appetite",
    [STAMINA_ON_APPETITE] = "species_stamina_on_appetite",
    [VITALITY_ON_SPEED] = "species_vitality_on_speed",
    [STAMINA_ON_SPEED] = "species_stamina_on_speed",
    [SLEEP_RESTORE_FACTOR] = "species_sleep_restore_factor",
    [VISION_RADIUS] = "vision_radius",
    [AGE_ON_DEATH] = "species_age_on_death",
    [FITNESS_ON_DEATH] = "species_fitness_on_death",
    [CHROMOSOME_BITS] = "species_chromosome_number",
    [ASEXUAL] = "sexuality",
    [FOOD_CHAIN_RANK] = "food_chain_rank",
    [FOUNDERS] = "founders",
    [CAPACITY] = "capacity",
    [MEALS] = "meals",
    [HALF_SATURATION] = "half_saturation",
    [SCATTER] = "scatter",
    [KEYS] = NULL,
};

key_range evoi_ecosystem_range(size_t key)
{
    static const key_range fixed[KEYS] = {
        [CHROMOSOME_BITS] = {1, MAX_BITS, .whole = true},
        [ASEXUAL] = {0, 1, .whole = true},
        [FOOD_CHAIN_RANK] = {0, MAX_RANK, .whole = true},
        [FOUNDERS] = {0, MAX_FOUNDERS, .whole = true, .usual = NOT_SET},
        [CAPACITY] = {0, MAX_CAPACITY, .whole = true, .usual = NOT_SET},
        [MEALS] = {1, 100, .whole = true, .usual = 1},
        [HALF_SATURATION] = {1 / LARGEST_VALUE, LARGEST_VALUE, .usual = 1000},
        [SCATTER] = {.max = LARGEST_VALUE},
    };
    if (key < MATING_PROBABILITY)
        return (key_range){.max = key == MAX_AGE ? LONGEST_LIFE : LARGEST_VALUE};
    if (key <= OFFSPRINGS_FACTOR)
        return (key_range){.max = key == OFFSPRINGS_FACTOR ? 1000 : 1};
    return key < DRIFTING_KEYS ? (key_range){-LARGEST_VALUE, .max = LARGEST_VALUE} : fixed[key];
}

bool evoi_ecosystem_allows(size_t key, double value)
{
    key_range range = evoi_ecosystem_range(key);
    return (value >= range.min && value <= range.max && (!range.whole || value == floor(value)))
           || (value == NOT_SET && range.usual == NOT_SET);
}

// The keys that the original's files have for the kingdom always are. Others are if they are set.
bool evoi_ecosystem_is_worth_writing(kingdom kingdom, size_t key, double value)
{
    bool of_animals = (key >= BASE_STAMINA_SCALE && key <= BASE_APPETITE_SCALE)
                      || (key >= HEIGHT_ON_STAMINA && key <= VISION_RADIUS);
    bool optional = key == AGE_ON_DEATH || key == FITNESS_ON_DEATH || key >= FOUNDERS
                    || (of_animals && kingdom == PLANT);
    return !optional || value != evoi_ecosystem_range(key).usual;
}

// The first locus that does not fit in a chromosome, or LOCI.
size_t evoi_ecosystem_misfit(const locus *layout, double bits)
{
    size_t i = 0;
    while (i < LOCI && layout[i].length <= MAX_GENE_BITS
           && layout[i].start + layout[i].length <= bits)
        i++;
    return i;
}

// Whether a name in small letters was typed, in any case, with at most so many letters wrong.
bool evoi_ecosystem_is_like(const char *typed, const char *name, int slips)
{
    while (*name && *name == (*typed >= 'A' && *typed <= 'Z' ? *typed - 'A' + 'a' : *typed))
        typed++, name++;
    if (slips == 0 || (!*typed && !*name))
        return !*typed && !*name;
    return (*typed && evoi_ecosystem_is_like(typed + 1, name, slips - 1))
           || (*name && evoi_ecosystem_is_like(typed, name + 1, slips - 1))
           || (*typed && *name && evoi_ecosystem_is_like(typed + 1, name + 1, slips - 1));
}
