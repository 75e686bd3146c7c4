// What a world's times are compared with. Both are CPU time, in nanoseconds.
#ifndef YARDSTICKS_H
#define YARDSTICKS_H

#include <evosim/evosim.h>

// What baseline.c takes over one network.
double baseline_ns(void);

// What it takes to read, once and in sequence, as many bytes as the world's state columns hold.
double limit_ns(const evo_world *world);

#endif
