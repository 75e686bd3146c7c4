// A world whose genomes a test plants, and which never change by themselves. A genome is a size
// from 0 to 10, the step of the agent's birth, and ten weights. Its groups are "common", "rare",
// and "stone", which has no genome.
#ifndef FLOCK_H
#define FLOCK_H

#include "worlds.h"

enum { FLOCK_LOCI = 12 };

extern const evo_model_def flock_model;

// A registry that holds it, and lasts as long as the test.
evo_registry *flock_registry(void);

evo_world *make_flock(const char *settings, uint64_t seed);

// Adds `count` agents, whose size and weights are normal around these, with deviation `spread`.
void plant(evo_world *world, const char *group, size_t count, double size, double weight,
           double spread);

// The world that a snapshot of `world` gives, with `settings` changed.
evo_world *resumed(evo_registry *registry, const evo_world *world, const char *settings);

#endif
