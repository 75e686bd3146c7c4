// The files that the command line asks for, written by the evosim command's own code. They describe
// the world that SOURCE starts. Every call takes NULL for a window that has none.
#ifndef OUTPUTS_H
#define OUTPUTS_H

#include <evosim/evosim.h>

typedef struct outputs outputs;

// Whether `evosim run` takes a word such as "--genomes" or "--genomes=FILE".
bool is_for_evosim_run(const char *word);

// Checks options of `evosim run`, and touches no file. `config` must outlive the outputs.
evo_status plan_outputs(const evo_setting *flags, size_t count, evo_config *config,
                        evo_world *world, outputs **outputs, evo_error *error);
evo_status open_outputs(outputs *outputs, evo_error *error);

// Those of evo_event_type that it wants.
uint32_t output_event_types(const outputs *outputs);

// These are told only of what happens for the first time, and not of what a rewind repeats. After a
// change in the past, the lines about the former future are dropped.
void output_events(outputs *outputs, evo_world *world, const evo_event *events, size_t count);
void output_step(outputs *outputs, evo_world *world, double seconds);
void output_change(outputs *outputs, evo_world *world);

// The first failure so far, once. Otherwise NULL.
const char *take_output_failure(outputs *outputs);

// Writes what is due at the end, if they were opened, and frees them. Returns the first failure.
evo_status close_outputs(outputs *outputs, evo_world *world, evo_error *error);

#endif
