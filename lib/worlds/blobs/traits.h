// What a blob inherits. Each line yields a column, a start_ and a mutate_ parameter, and an
// argument of the commands.
#ifndef BLOBS_TRAITS_H
#define BLOBS_TRAITS_H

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

#endif
