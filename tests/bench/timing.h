// What the benchmarks share.
#ifndef TIMING_H
#define TIMING_H

#include <evosim/evosim.h>

// About 100,000 critters at the default densities.
#define CRITTERS_100K \
    "width=1600 height=1600 founders=93750 start_food=125000 start_walls=93750 food_per_step=625"

// Pass `&error` to a call, and its status to require(), which ends the program if it failed.
extern evo_error error;
void require(evo_status status);

double cpu_ns(void);

// A world on one thread, with seed 1. `settings` are pairs such as "width=8", with spaces between.
evo_world *create_world(const char *name, const char *settings);

#endif
