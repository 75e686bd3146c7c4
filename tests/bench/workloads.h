// The worlds that are timed.
#ifndef WORKLOADS_H
#define WORKLOADS_H

#include <stdint.h>

typedef struct workload {
    const char *world, *size, *settings;
    uint64_t warm_up, steps; // the warm-up lets the population settle; `steps` is one stretch
} workload;

// Ends with one that has no world. A world's "1,000,000" follows its "100,000".
extern const workload workloads[];

#endif
