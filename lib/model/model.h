// A model as the engine holds it: a checked copy of its definition, in which every array has this
// version's item size, and which includes what the engine adds. And the registry of models.
#ifndef EVOI_MODEL_H
#define EVOI_MODEL_H

#include <evosim/registry.h>

#include "genetics/selector.h"

enum { EVOI_MAX_NAMES = 32, EVOI_PEDIGREE_COLUMNS = 6 };

// Marks the columns that the engine adds. Their `at` is already counted from the state's start.
#define EVOI_ENGINE_COLUMN 0x10000u

// Marks the agents' species. It is no state, so it is not hashed, but it is copied with its rows.
#define EVOI_SPECIES_COLUMN 0x20000u

// A counter, or the mean of a column. A single value is its own mean.
typedef struct evoi_statistic {
    const char *name;
    size_t table, column;
    bool spread; // the standard deviation, not the mean
} evoi_statistic;

struct evo_model {
    evo_model_def def; // `selection` is its last parameter, and "removed" its last cause
    size_t cause_count, encounter_count, milestone_count, headline_count;
    size_t sense_count, action_count;
    evoi_statistic *statistics;
    size_t statistic_count;
    struct evoi_rules *rules; // if it was made with rules.h
    void (*destroy_rules)(struct evoi_rules *rules);
    evoi_heap heap;
    evoi_scratch memory; // holds all of the above
};

evo_status evoi_model_create(const evo_model_def *definition, evo_model **model, evo_error *error);
void evoi_model_destroy(evo_model *model);

// The index of the descriptor with a name, in one of the model's arrays. If there is none, returns
// SIZE_MAX with EVO_INVALID and a suggestion. `what` is a word such as "preset".
size_t evoi_model_find(const evo_model *model, evo_array array, const char *what, const char *name,
                       evo_error *error);

// In the order of evo_type. Ends with NULL.
extern const char *const evoi_type_names[];

// The size of one value, or 0 for an unknown type.
size_t evoi_type_size(evo_type type);
bool evoi_type_is_number(evo_type type);

// Whether a column is hashed, cloned and saved.
bool evoi_column_is_state(const evo_column *column);
bool evoi_column_is_copied(const evo_column *column);

// The column that a `labels_from` names, and the index of its table. NULL if there is none.
const evo_column *evoi_model_label_column(const evo_model *model, const char *path, size_t *table);

// Item `value` of a list that ends with NULL, or NULL if there is no such item or list.
const char *evoi_label_in(const char *const *labels, double value);

// A selector or a controller.
typedef struct evoi_extension {
    const char *model; // NULL for a selector
    const char *name;
    uint32_t version;
    const void *definition;
    size_t size;
} evoi_extension;

// Defined in worlds/. Adds the built-in world of that name, if there is one, or for NULL them all.
evo_status evoi_add_builtins(evo_registry *registry, const char *only, evo_error *error);

// A registry that no user will see. Checking a model takes time, so if `name` is that of a built-in
// one, it holds no other. Otherwise, or for NULL, it holds them all.
evo_status evoi_registry_create_for(const char *name, evo_registry **registry, evo_error *error);

// evo_registry_add_model(), which also gives the model.
evo_status evoi_registry_add(evo_registry *registry, const evo_model_def *definition,
                             evo_model **added, evo_error *error);

// Takes a share, which evo_registry_destroy() gives up.
evo_registry *evoi_registry_share(evo_registry *registry);

// NULL if there is none.
const evo_model *evoi_registry_find_model(const evo_registry *registry, const char *name);
const evoi_extension *evoi_registry_find_extension(const evo_registry *registry, const char *model,
                                                   const char *name);

// Fails with `what`, the name and a suggestion among the models.
evo_status evoi_registry_no_model(const evo_registry *registry, const char *what, const char *name,
                                  evo_error *error);

// Reads a value of the `selection` parameter. For "natural", `*natural` is set instead.
evo_status evoi_registry_selector(const evo_registry *registry, const char *text,
                                  evo_selector *selector, bool *natural, evo_error *error);

#endif
