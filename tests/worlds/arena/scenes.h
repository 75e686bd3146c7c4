// Small arenas made by hand, and shorthands for reading them.
#ifndef SCENES_H
#define SCENES_H

#include "worlds.h"

#include <math.h>

#define assert_near(value, expected) ck_assert_double_eq_tol(value, expected, 1e-9)

// A network that aims at `gain` times the nearest flea's bearing plus `aim`, and turns and walks at
// fixed rates.
evo_genome *make_shooter(float gain, float aim, float turn, float walk);

// A network with `hidden` neurons, every one of whose weights and biases is `weight`.
evo_genome *make_even_shooter(uint32_t hidden, float weight, evo_activation activation);

evo_genome *make_flea(double bearing_gain, double distance_gain, double turn_bias);

// A flea's network, which turns at `rate` if the shooter is to its left, and else not at all.
evo_genome *make_left_turner(float rate);

// Spawns one agent, and destroys its genome.
evo_status try_spawn(evo_world *world, const char *group, evo_genome *genome);

// An arena at 10 steps a second in which no flea spawns. It destroys `shooter`, which is to be the
// second attempt.
evo_world *make_scene(const char *settings, evo_genome *shooter);

// With y upward, as in the columns. `more` are further arguments of the command `spawn`.
void add_flea(evo_world *world, double x, double y, const char *more);

// An arena whose pools start from these genomes.
evo_status try_founders(const char *settings, evo_genome *const *genomes, size_t count,
                        uint64_t seed, evo_world **world);

void run_steps(evo_world *world, uint64_t steps);

// Stops as the last of them ends.
void run_attempts(evo_world *world, size_t attempts);

// Cuts the attempt short, so that another shooter is bred from the same pool.
void breed_another(evo_world *world);

double first_of(const evo_world *world, const char *table, const char *column);
double last_of(const evo_world *world, const char *table, const char *column);

// For the caller to destroy.
evo_genome *shooter_of(evo_world *world);

#endif
