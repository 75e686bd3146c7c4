// An experiment and its control, run on the same seeds.
#ifndef TRIALS_H
#define TRIALS_H

#include "estimate.h"
#include "worlds.h"

enum { FULL_SEEDS = 20, FULL_STEPS = 20000 };

evo_world *open_scenario(const char *name, uint64_t seed);

// Prints a mean over the seeds with its 95% interval.
void print_mean(const char *what, const sample *sample);

// Prints the paired difference with its 95% interval and its size in standard deviations.
estimate compare(const char *what, const double *treated, const double *control, size_t seeds);

#endif
