// Time and fresh seeds, for the front ends.
#ifndef CLOCK_H
#define CLOCK_H

#include <stdint.h>

// From some fixed moment. It never runs backward.
double clock_seconds(void);

// Small enough to type, and for any reader of JSON to keep exactly.
uint64_t fresh_seed(void);

#endif
