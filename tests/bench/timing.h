// What the benchmarks share.
#ifndef TIMING_H
#define TIMING_H

#include <evosim/evosim.h>

#define SAVANNA_100K "width=1670 height=954 founders=100000 max_animals=400000"

// About 100,000 and a million critters, at the default densities.
#define CRITTERS_100K \
    "width=1600 height=1600 founders=93750 start_food=125000 start_walls=93750 food_per_step=625"
#define CRITTERS_1M                                                                 \
    "width=4800 height=4800 founders=843750 start_food=1125000 start_walls=843750 " \
    "food_per_step=5625"

// Pass `&error` to a call, and its status to require(), which ends the program if it failed.
extern evo_error error;
void require(evo_status status);

// The CPU time of all this process's threads, and the time on the wall.
double cpu_ns(void);
double wall_ns(void);

// Sorts `values`.
double median(double *values, size_t count);

// A world with seed 1, of a built-in model or of meadow, that has run `warm_up` steps
// and is left on one thread. `settings` are pairs such as "width=8", with spaces between.
evo_world *create_world(const char *name, const char *settings, uint64_t warm_up);

#endif
