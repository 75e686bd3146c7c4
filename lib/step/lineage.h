// The record of the dead from which family trees are made. The living need none: the agents' table
// holds their pedigree. So a birth costs nothing, and neither does a childless death.
#ifndef EVOI_LINEAGE_H
#define EVOI_LINEAGE_H

#include <evosim/lineage.h>

#include "base/scratch.h"

typedef enum evoi_lineage_mode { EVOI_OFF, EVOI_COLLAPSED, EVOI_FULL } evoi_lineage_mode;
extern const char *const evoi_lineage_modes[]; // ends with NULL

enum { EVOI_MAX_TRAITS = 32 };

typedef struct evoi_lineage_options {
    evoi_lineage_mode mode;
    size_t trait_count;
    uint16_t traits[EVOI_MAX_TRAITS]; // indices into the agents' columns
} evoi_lineage_options;

typedef struct evoi_lineage {
    evo_tree_node *nodes;
    double *traits; // `trait_count` for each node
    size_t count, capacity;
    size_t kept; // by the latest pruning
} evoi_lineage;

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

evo_status evoi_lineage_set_traits(evoi_lineage_options *options, const evo_model *model,
                                   const char *text, evo_error *error);

// Makes room for the record to hold `count` nodes.
evo_status evoi_lineage_reserve(evo_world *world, size_t count, evo_error *error);

// Before `rows` are removed from the agents' table.
void evoi_lineage_record(evo_step *step, const size_t *rows, size_t count);

// Between steps: drops what no tree can need again, once the record has grown enough to be worth
// it. When that happens makes no difference to any tree.
evo_status evoi_lineage_prune(evo_world *world, evo_error *error);

evo_status evoi_lineage_copy(evo_world *copy, const evo_world *world, evo_error *error);
void evoi_lineage_free(evo_world *world);

// An agent's node and traits, as they now stand.
void evoi_lineage_describe(const evo_world *world, size_t row, evo_tree_node *node, double *traits);

// Fills a tree from `heap`. Clear it even after a failure.
evo_status evoi_tree_build(const evo_world *world, evoi_heap *heap, evo_tree *tree,
                           evo_error *error);
void evoi_tree_clear(evo_tree *tree);

#endif
