// What contests and knock-outs share. The first failure sticks, and later calls then do nothing.
#ifndef EVOI_EVIDENCE_H
#define EVOI_EVIDENCE_H

#include <evosim/evidence.h>

#include "run/world.h"

#define EVOI_ALL "all" // the group of a model that has none

typedef struct evoi_trial {
    evo_trial asked;  // with its defaults filled in; `weight` is NULL to count heads
    evo_world *world; // the user's
    double steps_done, steps_in_all;
    evo_evidence *evidence;
    evoi_scratch memory;
    evo_error error;
} evoi_trial;

// What two sides came to in one replicate.
typedef struct evoi_outcome {
    double own, other;
} evoi_outcome;

// trial.c

void evoi_trial_begin(evoi_trial *t, evo_world *world, const evo_trial *asked, uint64_t steps);
evo_status evoi_trial_end(evoi_trial *t, evo_evidence **evidence, evo_error *error);
void evoi_trial_fail(evoi_trial *t, evo_status status, const char *format, ...) EVO_PRINTF(3);

// Zeroed items that last until the trial ends. NULL after a failure.
void *evoi_trial_take(evoi_trial *t, size_t count, size_t size);

// Makes a world of the trial's own ready to be copied: no mutation, schedule, observer or records.
void evoi_trial_prepare(evoi_trial *t, evo_world *ground);

// A copy of it with chance of its own, and a stream for the trial. NULL after a failure.
evo_world *evoi_trial_replicate(evoi_trial *t, const evo_world *ground, size_t replicate,
                                evo_random *random);

// False after a failure.
bool evoi_trial_step(evoi_trial *t, evo_world *copy);

// The column of weights, up to date. NULL to count heads, or after a failure.
const evoi_column *evoi_trial_weights(evoi_trial *t, evo_world *world);

static inline double evoi_weight_of(const evoi_column *weights, size_t row)
{
    return weights ? evoi_column_number(weights, row) : 1;
}

// findings.c

// Both complete `finding` from an outcome for each replicate, and add it to the evidence. The
// first takes weights, and the second rates, which are NaN where a side had no members.
void evoi_find_share(evoi_trial *t, evo_finding finding, const evoi_outcome *outcomes);
void evoi_find_ratio(evoi_trial *t, evo_finding finding, const evoi_outcome *outcomes);

// samples.c

typedef struct evoi_entrant {
    const evo_genome *genome;
    size_t group;
} evoi_entrant;

typedef struct evoi_sample {
    uint64_t step;
    evoi_entrant *entrants;
    size_t count;
} evoi_sample;

// Who may take part in a contest.
typedef struct evoi_field {
    evoi_trial *trial;
    evo_buffer groups;  // of evo_stock. One that is not to be sown has an amount of 0
    evo_buffer genomes; // the copies that the samples point to
    evoi_sample *samples;
    size_t sample_count;
} evoi_field;

// Gathers the samples and settles the stock. `fresh` is a new world like the user's.
void evoi_field_gather(evoi_field *field, evo_world *fresh, const evo_contestant *samples,
                       size_t count);
void evoi_field_free(evoi_field *field);

// Each agent's group, as an index, in the trial's memory. NULL after a failure. The index is past
// the last for an agent that has no genome, and for a new group unless the field `enrols` it.
size_t *evoi_field_groups(evoi_field *field, evo_world *world, bool enrols);

static inline size_t evoi_group_count(const evoi_field *field)
{
    return field->groups.size / sizeof(evo_stock);
}

static inline evo_stock *evoi_group_at(const evoi_field *field, size_t group)
{
    return (evo_stock *)field->groups.data + group;
}

#endif
