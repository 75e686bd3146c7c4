// Looks at a world for its user, and changes nothing that a model can see. A function with no
// `error` reports a failure through the step.
#ifndef EVOI_OBSERVE_H
#define EVOI_OBSERVE_H

#include <evosim/fossils.h>
#include <evosim/measure.h>

#include "step/step.h"

// These do the work of the evo_world_ calls of the same names.
void evoi_observe_statistics(evo_step *step, double *values);
size_t evoi_observe_summary(evo_step *step, const char *table, const char *column, const char *by,
                            evo_summary *summaries, size_t capacity);
void evoi_observe_histogram(evo_step *step, const char *table, const char *column, const char *by,
                            double low, double high, size_t bins, size_t *counts, size_t capacity);
size_t evoi_observe_genomes(evo_step *step, const char *column, const char *value,
                            evo_genome **genomes, uint64_t *ids);
evo_status evoi_observe_tree(const evo_step *step, evo_tree **tree, evo_error *error);
size_t evoi_observe_samples(const evo_step *step, evo_sample *samples, size_t capacity);
evo_genome **evoi_observe_fossils(evo_step *step, uint64_t date, const char *name, size_t *count);

typedef enum evoi_moment {
    EVOI_AT_THE_START,
    EVOI_BEFORE_A_STEP,
    EVOI_AFTER_A_STEP,
    EVOI_AFTER_A_CHANGE, // a command or a spawn
} evoi_moment;

// Each does what is due and has not been done. So what fails is made good before the next step.
void evoi_fossils_update(evo_step *step, evoi_moment moment);
void evoi_species_update(evo_step *step, evoi_moment moment);

// Each checks a table that came from a file. `labels` are the agents' species.
void evoi_fossils_verify(evo_step *step, const evoi_table *fossils);
void evoi_species_verify(evo_step *step, const evoi_table *species, const uint32_t *labels);

// Purposes of random streams, far from those that a model would choose.
enum { EVOI_DRAW_FOSSILS = 0x7f055115, EVOI_DRAW_SPECIES };

struct evo_tree {
    evoi_heap *heap;
    evo_tree_node *nodes;
    double *traits;
    size_t *parents; // each node's parent as an index, or SIZE_MAX
    bool *is_tip;    // alive, or held by a pool
    uint64_t time;   // of the world
    size_t count, trait_count;
    char trait_names[EVOI_MAX_TRAITS][64];
    const char *const *labels[EVOI_MAX_TRAITS]; // of each trait, in a caller's tree
    evoi_scratch label_memory;
};

// Between steps: drops what no tree can need again, once the record has grown enough to be worth
// it. When that happens makes no difference to any tree.
evo_status evoi_lineage_prune(evo_step *step, evo_error *error);

#endif
