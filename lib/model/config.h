#ifndef EVOI_CONFIG_H
#define EVOI_CONFIG_H

#include <evosim/config.h>
#include <evosim/world.h>

#include "base/heap.h"
#include "base/text.h"

// The values of a list of parameters: a model's, or a command's arguments.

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

typedef enum evoi_lineage_mode { EVOI_OFF, EVOI_COLLAPSED, EVOI_FULL } evoi_lineage_mode;
extern const char *const evoi_lineage_modes[]; // ends with NULL

enum { EVOI_MAX_TRAITS = 32 };

typedef struct evoi_lineage_options {
    evoi_lineage_mode mode;
    size_t trait_count;
    uint16_t traits[EVOI_MAX_TRAITS]; // indices into the agents' columns
} evoi_lineage_options;

// The keys for fossils and species. A model's own parameter of the same name comes before them.
enum {
    EVOI_FOSSILS,
    EVOI_FOSSIL_INTERVAL,
    EVOI_SPECIES_GAP,
    EVOI_SPECIES_INTERVAL,
    EVOI_RECORD_KEYS
};
extern const evo_param evoi_record_keys[EVOI_RECORD_KEYS];

typedef struct evoi_record_options {
    double of[EVOI_RECORD_KEYS];
    char texts[EVOI_RECORD_KEYS][EVOI_NUMBER_MAX];
} evoi_record_options;

evo_status evoi_record_options_set(evoi_record_options *options, size_t key, const char *text,
                                   evo_error *error);

typedef enum evoi_rollback {
    EVOI_ROLLBACK_AUTO,
    EVOI_ROLLBACK_ON,
    EVOI_ROLLBACK_OFF
} evoi_rollback;

// Settings that never change a result.
typedef struct evoi_options {
    unsigned threads;    // 0 is one a core
    size_t memory_limit; // 0 is all there is
    bool full_replay;
    evoi_rollback rollback;
    evo_allocator allocator;
    evoi_lineage_options lineage;
    evoi_record_options records;
} evoi_options;

// As evo_config_get().
const char *evoi_options_get(const evoi_options *options, const evoi_values *values,
                             const char *key);

// A file that fills the world in place of the model's `start`. The readers in io/ provide one.
typedef struct evoi_origin evoi_origin;
struct evoi_origin {
    void (*start)(evo_step *step, const evoi_origin *origin);
    void (*destroy)(evoi_origin *origin);
    const char *name;
    const char *note; // of a snapshot; may be NULL
    bool resumes;     // it is a snapshot: `start` restores the counters and the script too

    // An imported source goes into a replay whole, as the members of "source".
    const char *parts;
    size_t copy_size; // about; 0 if there can be no copy
    void (*write_copy)(const evoi_origin *origin, evo_buffer *output);
};

struct evo_config {
    evo_registry *registry;
    const evo_model *model;
    evoi_values values;
    evoi_options options;
    bool has_seed, has_steps;
    bool chosen[EVOI_RECORD_KEYS]; // by the user, and not by a snapshot
    uint64_t seed, steps;
    bool has_schedule_seed;
    uint64_t schedule_seed; // the seed when the schedule was read
    bool has_hash;          // the run is a replay, which must have this hash after `steps`
    uint64_t hash;
    evo_buffer schedule;   // as in evoi_script
    uint64_t schedule_end; // the step of its last entry; 0 for a replay
    evoi_origin *origin;   // may be NULL
    evo_genome **founders;
    size_t founder_count;
    evo_buffer warnings, inputs; // texts, one after another, each with its zero
};

// The keys that evo_config_set() takes for every model. Ends with NULL.
extern const char *const evoi_reserved_keys[];

evo_status evoi_config_create(evo_registry *registry, const evo_model *model, evo_config **config,
                              evo_error *error);

// Refuses an interval that the user has set for a record that is off.
evo_status evoi_config_check_records(const evo_config *config, evo_error *error);

// Warns if the source was written under other rules than the model has now.
void evoi_config_compare_rules(evo_config *config, uint32_t version);

// Reads a whole number that is not a parameter, such as a seed.
evo_status evoi_parse_count(const char *key, const char *text, uint64_t most, uint64_t *count,
                            evo_error *error);

evo_status evoi_preset_apply(const evo_preset *preset, evoi_values *values, evo_error *error);

#endif
