// What Python cannot do through CFFI, or could do only slowly, with a call for each turn of a loop.
#ifndef EVOSIM_PYTHON_LOOPS_H
#define EVOSIM_PYTHON_LOOPS_H

#include <evosim/evosim.h>

// Those of rules.h, which holds inline code that CFFI cannot read.
// NOLINTBEGIN(readability-redundant-declaration)
size_t evo_step_found(evo_step *step, int kind, size_t count);
void evo_step_breed(evo_step *step, const size_t *parents, const size_t *mates, size_t count);
// NOLINTEND(readability-redundant-declaration)

typedef struct evopy_run {
    uint64_t steps;  // left to do
    uint64_t every;  // the time between rows of statistics; 0 for none
    double *rows;    // room for `capacity` of them
    size_t capacity; // at least 1, if there is an `every`
    size_t count;    // written by the latest call
    bool stop;       // any thread may set it
} evopy_run;

// Steps until the run is done or stopped, its rows are full, or `seconds` have passed. If those
// are negative, it takes one step.
evo_status evopy_advance(evo_world *world, evopy_run *run, double seconds, evo_error *error);

// `mates` may be NULL.
void evopy_add_children(evo_step *step, const size_t *parents, const size_t *mates, size_t count);

void evopy_add_shapes(evo_step *step, evo_shape_type type, const evo_shape *shapes, size_t count);

// Runs each of `count` brains on `rows` rows of inputs: its own, or the first brain's if `shared`.
void evopy_evaluate(evo_brain *const *brains, size_t count, const float *inputs, bool shared,
                    float *outputs, size_t rows);

// A `merit` whose context is an array with a score for each row.
double evopy_merit(const evo_step *step, size_t row, const void *scores);

// These draw one number from each of `count` streams.
void evopy_draw_uniform(evo_random *streams, double *values, size_t count);
void evopy_draw_normal(evo_random *streams, double *values, size_t count);

// One line of the declarations of a world of rules.
typedef struct evopy_item {
    const char *role, *name;
    int type; // an evo_type, or an evo_param_type
    double min, max;
    size_t length;
} evopy_item;

// False past the last, and for any other model.
bool evopy_read_item(const evo_model *model, size_t index, evopy_item *item);

enum { EVOPY_MOST_COMMANDS = 512 };

typedef void evopy_command_fn(evo_step *step, const void *arguments);

// The engine does not tell a command which one it is, so each has a function of its own, which
// passes its index on to Python.
evopy_command_fn *evopy_command(size_t index);

#endif
