// An empty world in which two races, red and blue, do as a test tells them.
#ifndef STAGE_H
#define STAGE_H

#include "worlds.h"

enum { MOST_PUPPETS = 64 };

// By id: what each puppet asks for in the next step only, and what it perceived in the latest.
// A velocity of zero leaves the standing one alone.
extern evo_lifelet_request orders[MOST_PUPPETS];
extern evo_lifelet perceived[MOST_PUPPETS];

// Nothing grows, decays, ages or arrives, and every piece holds 12, unless `settings` say so.
evo_world *open_stage(const char *settings);

// `rest` may give the energy and health. Ids count from 1.
void place(evo_world *world, const char *race, double x, double y, const char *rest);
void feed(evo_world *world, double x, double y);
void advance(evo_world *world, uint64_t steps);

double value_of(const evo_world *world, uint64_t id, const char *column);

#define assert_near(value, expected) ck_assert_double_eq_tol(value, expected, 1e-9)

#endif
