// Ponds made by hand, in which nothing happens unless a test asks for it.
#ifndef POND_H
#define POND_H

#include "worlds.h"

// An empty pond, 1,000 by 1,000, with no light, costs, healing, ageing or mutation. Blobs that are
// added are grey, still and harmless, with radius 20, power 3,000 and a threshold of 6,000.
evo_world *pond(const char *settings);

// These take a command's arguments. `add` returns the id.
int add(evo_world *world, const char *arguments);
void edit(evo_world *world, int id, const char *arguments);

void advance(evo_world *world, uint64_t steps);
bool is_alive(const evo_world *world, int id);
double value_of(const evo_world *world, int id, const char *column);

// Fills a blob's power and runs a step. Returns the child's id.
int child_of(evo_world *world, int mother);

#define assert_near(value, expected) ck_assert_double_eq_tol(value, expected, 1e-3)

#endif
