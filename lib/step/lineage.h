// The record of the dead from which family trees are made. The living need none: the agents' table
// holds their pedigree. So a birth costs nothing, and neither does a childless death.
#ifndef EVOI_LINEAGE_H
#define EVOI_LINEAGE_H

#include <evosim/lineage.h>

#include "model/config.h"

typedef struct evoi_lineage {
    evoi_lineage_options options;
    evo_tree_node *nodes;
    double *traits; // `trait_count` for each node
    size_t count, capacity;
    size_t kept; // by the latest pruning
} evoi_lineage;

// Makes room for the record to hold `count` nodes.
evo_status evoi_lineage_reserve(evo_step *step, size_t count, evo_error *error);

// Before `rows` are removed from the agents' table.
void evoi_lineage_record(evo_step *step, const size_t *rows, size_t count);

evo_status evoi_lineage_copy(evo_step *copy, const evo_step *step, evo_error *error);
void evoi_lineage_free(evo_step *step);

// An agent's node and traits, as they now stand.
void evoi_lineage_describe(const evo_step *step, size_t row, evo_tree_node *node, double *traits);

#endif
