// Small scenes in the savanna, in which one rule at a time can be seen at work.
#ifndef SCENE_H
#define SCENE_H

#include "worlds.h"

#include <math.h>

// A genome is five genes, a reflex for each sense, and then seven weights for each sense and for
// each of an echo, a turn and a push.
enum { GENES = 5, SENSES = 19, PAIRS = 7, WEIGHTS = SENSES + (SENSES + 3) * PAIRS };

// The sizes that give lengths of 0.6, 1.2 and 2.4 are 0, 0.5 and 1.
#define LENGTH 1.2
#define MASS (LENGTH * LENGTH)
#define METABOLISM (LENGTH * sqrt(LENGTH))

#define assert_near(found, expected) ck_assert_double_eq_tol(found, expected, 1e-5)

// 64 by 64 cells of bare ground, where nothing grows, rots, mutates, changes speed or costs
// anything unless `settings` say so. It lasts until the next is made.
evo_world *scene(const char *settings);

// Adds a grazer of LENGTH that faces east at (32.5, 32.5), with an energy of 1, a top speed of 0.6
// and a view of 7 cells and 210 degrees; then edits it. NULL gives weights of 0. Returns its id.
int put(evo_world *world, const char *edits, const double *weights);

void paint(evo_world *world, const char *arguments);
void advance(evo_world *world, uint64_t steps);
double field(const evo_world *world, int id, const char *column);
double layer(const evo_world *world, const char *name, int x, int y);
double total(const evo_world *world, const char *table, const char *column);

#endif
