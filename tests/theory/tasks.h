// The two tasks of Stanley and Miikkulainen (2002), and a pool that is set to solve one.
#ifndef TASKS_H
#define TASKS_H

#include <evosim/brain.h>
#include <evosim/pool.h>

typedef struct task {
    size_t inputs;
    evo_activation output;
    double (*score)(evo_brain *brain, bool *solved);
} task;

extern const task exclusive_or, two_poles;

// How many brains were tried up to the first that solves the task, or 0 if none of `most` does.
// `adjust`, if not NULL, changes the default settings.
typedef void adjust_fn(evo_pool_options *options, evo_mutation *mutation);
uint64_t evaluations_to_solve(const task *task, adjust_fn *adjust, uint64_t seed, uint64_t most);

#endif
