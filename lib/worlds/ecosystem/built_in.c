// The species that need no files: a food chain of three, and a tree that lives on its own.
#include "species.h"

enum { CLOVER, HARE, FOX, OAK, BUILT_IN };
enum { BITS_PER_GENE = 8 };

const char *const evoi_ecosystem_built_in_names[] = {"clover", "hare", "fox", "oak", NULL};

// clang-format off
static const double values[KEYS][BUILT_IN] = {
    //                             clover  hare   fox    oak
    [BASE_VITALITY_SCALE] =       {600,    2000,  3000,  40000},
    [VITALITY_MULTIPLIER_SCALE] = {0.8,    0.8,   0.8,   0.6},
    [BASE_HEIGHT_SCALE] =         {0.04,   0.15,  0.2,   0.3},
    [BASE_WEIGHT_SCALE] =         {0.02,   0.4,   0.8,   2},
    [MAX_HEIGHT_SCALE] =          {0.4,    0.7,   0.9,   35},
    [MAX_WEIGHT_SCALE] =          {0.6,    6,     12,    900},
    [HEIGHT_MULTIPLIER_SCALE] =   {0.5,    0.5,   0.5,   9},
    [WEIGHT_MULTIPLIER_SCALE] =   {0.05,   0.3,   0.4,   0.4},
    [BASE_STAMINA_SCALE] =        {0,      2000,  3000,  0},
    [STAMINA_MULTIPLIER_SCALE] =  {0,      0.8,   0.8,   0},
    [BASE_SPEED_SCALE] =          {0,      12,    10,    0},
    [SPEED_MULTIPLIER_SCALE] =    {0,      0.6,   0.6,   0},
    [BASE_APPETITE_SCALE] =       {0,      50,    200,   0},
    [MAX_AGE] =                   {6,      8,     12,    60},
    [AGE_ON_DEATH_RATIO] =        {1,      1,     1,     1},
    [MATING_AGE_START] =          {2,      2,     2,     8},
    [MATING_AGE_END] =            {6,      7,     10,    55},
    [MATING_PROBABILITY] =        {0.6,    0.8,   0.7,   0.4},
    [CONCEIVING_PROBABILITY] =    {0.3,    0.9,   0.9,   0.15},
    [MUTATION_PROBABILITY] =      {0.005,  0.005, 0.005, 0.005},
    [OFFSPRINGS_FACTOR] =         {6,      2.5,   1.5,   14},
    [HEIGHT_ON_VITALITY] =        {0.05,   0.05,  0.05,  0.05},
    [WEIGHT_ON_VITALITY] =        {0.2,    0.2,   0.2,   0.2},
    [WEIGHT_ON_STAMINA] =         {0,      -0.1,  -0.1,  0},
    [HEIGHT_ON_SPEED] =           {0,      0.1,   0.1,   0},
    [WEIGHT_ON_SPEED] =           {0,      -0.2,  -0.2,  0},
    [CHROMOSOME_BITS] =           {72,     113,   113,   72},
    [ASEXUAL] =                   {1,      0,     0,     1},
    [FOOD_CHAIN_RANK] =           {0,      1,     2,     0},
    [FOUNDERS] =                  {4000,   600,   60,    NOT_SET},
    [CAPACITY] =                  {8000,   4000,  1000,  NOT_SET},
    [MEALS] =                     {1,      2,     3,     1},
    [HALF_SATURATION] =           {1000,   2000,  600,   1000},
    [SCATTER] =                   {200,    200,   200,   200},
};

static const double drifts[KEYS][BUILT_IN] = {
    [BASE_VITALITY_SCALE] =       {0,      0,     0,     0.02},
    [MAX_AGE] =                   {0,      0,     0,     0.04},
    [CONCEIVING_PROBABILITY] =    {0,      0,     0,     0.08},
};
// clang-format on

definition evoi_ecosystem_built_in(size_t index)
{
    definition made = {.kingdom = index == HARE || index == FOX ? ANIMAL : PLANT};
    for (size_t key = 0; key < KEYS; key++) {
        made.base[key] = made.current[key] = values[key][index];
        made.drift[key] = drifts[key][index];
    }
    for (size_t gene = 0; gene < GENES && has_trait(made.kingdom, gene); gene++)
        made.layout[gene] = (locus){(uint16_t)(gene * BITS_PER_GENE), BITS_PER_GENE};
    if (made.kingdom == ANIMAL)
        made.layout[SEX_LOCUS] = (locus){GENES * BITS_PER_GENE, 1};
    return made;
}
