#ifndef EVOI_GRID_H
#define EVOI_GRID_H

#include <evosim/random.h>

// Draws up to `wanted` different cells, uniformly and in random order, from those of the `count`
// that hold `value`, and returns how many. `available` should be how many hold it; a wrong figure
// costs only time. The cells are left as they were.
size_t evoi_grid_draw(uint8_t *cells, size_t count, uint8_t value, size_t available, size_t wanted,
                      evo_random *random, size_t *drawn);

#endif
