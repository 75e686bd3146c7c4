// The values of a list of parameters: a model's, or a command's arguments.
#ifndef EVOI_VALUES_H
#define EVOI_VALUES_H

#include <evosim/world.h>

#include "base/heap.h"

typedef struct evoi_value {
    double number;   // also a flag, or a choice's index; NaN if unset
    char *text;      // in its one spelling; NULL for a required argument that was not given
    evo_list list;   // one object
    evoi_heap *heap; // of both; may be NULL
    bool chosen;     // set since any schedule was read, which then does not undo it at the start
    bool fixed;      // by the file that the world starts from
} evoi_value;

typedef struct evoi_values {
    const evo_param *params;
    size_t count;
    const char *owner; // for messages
    evoi_value *items;
    evoi_heap *heap; // that holds them; may be NULL
} evoi_values;

// The size of the field that holds such a parameter, or 0 for an unknown type.
size_t evoi_param_size(evo_param_type type);

// The index of `text` among the choices of a key. If it is none, returns -1 with EVO_INVALID.
int evoi_find_choice(const char *key, const char *text, const char *const *choices,
                     evo_error *error);

// `*value` must be freed, even after a failure.
evo_status evoi_value_parse(const evo_param *param, const char *text, evoi_heap *heap,
                            evoi_value *value, evo_error *error);
void evoi_value_free(evoi_value *value);

// Both leave `*values` safe to free after a failure.
evo_status evoi_values_init(evoi_values *values, evo_array params, const char *owner,
                            evo_error *error);
evo_status evoi_values_copy(evoi_values *copy, const evoi_values *values, evoi_heap *heap,
                            evo_error *error);
void evoi_values_free(evoi_values *values);

// The index of a parameter. If there is none, returns SIZE_MAX with EVO_INVALID and a suggestion.
size_t evoi_values_find(const evoi_values *values, const char *key, evo_error *error);

evo_status evoi_values_set(evoi_values *values, const char *key, const char *text,
                           evo_error *error);

// Reads a value that is to replace one in mid-run, and gives its index. The caller frees `*value`,
// even after a failure.
evo_status evoi_values_parse_change(const evoi_values *values, evo_setting setting, size_t *index,
                                    evoi_value *value, evo_error *error);

const char *evoi_values_get(const evoi_values *values, const char *key);
bool evoi_values_is_default(const evoi_values *values, size_t index);

// Writes the first `count` values to their fields. Texts and lists stay owned by `values`.
void evoi_values_bind(const evoi_values *values, size_t count, void *fields);

// The values of a command's arguments, all required ones included.
evo_status evoi_values_of_arguments(evoi_values *values, const evo_command *command,
                                    const evo_setting *arguments, size_t count, evo_error *error);

#endif
