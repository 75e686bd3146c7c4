// Runs a scenario of scenarios/blobs over many seeds, and compares what came of two.
#ifndef STUDY_H
#define STUDY_H

#include "estimate.h"
#include "worlds.h"

enum { FULL_SEEDS = 20 };

// Each is a mean over the second half of a run, unless it says otherwise. What a run cannot give,
// as when it has died out, is NaN and is left out of comparisons.
#define EACH_MEASURE(X)                                              \
    X(POPULATION, "population")                                      \
    X(GROWTH, "growth_mean")                                         \
    X(SIZE, "size_mean")                                             \
    X(GENEROSITY, "generosity_mean")                                 \
    X(CARNIVORES, "carnivore_mean")                                  \
    X(SEXUAL, "sexual_mean")                                         \
    X(BEARDS, "beard_mean")                                          \
    X(RED_SPREAD, "red_sd")                                          \
    X(PREFERENCE_SPREAD, "preference_sd")                            \
    X(LARVAE, "larva_mean")                                          \
    X(HONEST_BEARDS, "share with honest beards")                     \
    X(DOUBLY_ARMED, "share with both arms above 10")                 \
    X(STRAYS, "share outside their founder's quarter")               \
    X(DIVERGENCE, "share of colour variance between quarters")       \
    X(CARNIVORE_SPEED, "speed of carnivores")                        \
    X(GRAZER_SPEED, "speed of grazers")                              \
    X(CARNIVORE_STANCE, "attack / (attack + defence) of carnivores") \
    X(GRAZER_STANCE, "attack / (attack + defence) of grazers")       \
    X(SPEED_RATIO, "speed of carnivores over that of grazers")       \
    X(TWO_SPEEDS, "two peaks of speed")                              \
    X(TWO_STANCES, "two peaks of attack / (attack + defence)")       \
    X(KILLED, "share of all deaths by wounds")                       \
    X(PEAK, "highest population")                                    \
    X(TROUGH, "lowest population after step 5,000")                  \
    X(LATE_BIRTHS, "births in the last 500 steps")                   \
    X(FIRST_BIRTH, "step of the first birth")                        \
    X(FIRST_BOUNCE, "step of the first bounce")                      \
    X(FIRST_ATTACK, "step of the first attack")                      \
    X(FIRST_KILL, "step of the first kill")                          \
    X(FIRST_GIFT, "step of the first gift")

#define MEASURE_INDEX(index, name) index,
typedef enum measure { EACH_MEASURE(MEASURE_INDEX) MEASURES } measure;

typedef struct study {
    const char *name;
    size_t seeds;
    double values[FULL_SEEDS][MEASURES];
} study;

const char *scenario_path(const char *name);

// At full size it runs FULL_SEEDS for the scenario's own steps, and otherwise as the last two say.
study run_study(const char *scenario, size_t quick_seeds, uint64_t quick_steps);

// How many runs gave a value from `low` to `high`.
size_t runs_within(const study *study, measure measure, double low, double high);

// These print their figures as TAP comments.
double show_measure(const study *study, measure measure);
estimate compare(const study *treatment, const study *control, measure measure);
estimate compare_measures(const study *study, measure one, measure other);
estimate compare_samples(const char *title, const sample *treatment, const sample *control);

#endif
