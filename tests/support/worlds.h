// Shorthands for tests of worlds. Each fails the test if the library does.
#ifndef WORLDS_H
#define WORLDS_H

#include "support.h"

#include <evosim/evosim.h>

// `settings` and `arguments` are pairs such as "width=8", with spaces between them. A source is a
// world's name or a path. A NULL registry stands for the built-in models.
evo_status try_world(evo_registry *registry, const char *source, const char *settings,
                     uint64_t seed, evo_world **world);
evo_world *make_world(const char *source, const char *settings, uint64_t seed);
evo_status try_command(evo_world *world, const char *name, const char *arguments);

// The built-in models, in a registry that lasts as long as the test; and their names, then NULL.
evo_registry *built_ins(void);
const char *world_name(size_t index);

// Settings for a test that walks over every world. They shrink one that is large by default.
const char *modest(const char *world);

// A world made so, and run for `steps`.
evo_world *run_world(const char *source, const char *settings, uint64_t seed, uint64_t steps);

// What these return stays valid for 32 more calls of them.
const char *report_of(evo_world *world, const char *name, const char *arguments);
const double *column_of(const evo_world *world, const char *table, const char *column);
const char *formatted(const char *format, ...) EVO_PRINTF(1);

double statistic_of(evo_world *world, const char *name);

// The first group's share in a contest of the living against those of `rival`, or against the
// founders if that is NULL.
double share_against(evo_world *world, evo_world *rival, uint64_t steps, size_t replicates);

// The mean of one of the agents' columns.
double mean_of(const evo_world *world, const char *column);

// The hash after `steps`, once it is seen to be the same on 1, 2 and 7 threads, with every kernel
// that this processor has, and in a clone made half way.
uint64_t one_hash(const char *source, const char *settings, uint64_t seed, uint64_t steps);

#endif
