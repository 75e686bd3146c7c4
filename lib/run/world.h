#ifndef EVOI_WORLD_H
#define EVOI_WORLD_H

#include <evosim/step.h>
#include <evosim/world.h>

#include "model/config.h"
#include "model/model.h"
#include "model/registry.h"
#include "step/events.h"
#include "store/table.h"

#include <stdatomic.h>

// Why the model is being called, which decides what it may do.
typedef enum evoi_call {
    EVOI_IDLE,
    EVOI_LAYOUT,
    EVOI_OBSERVE, // verify, rebuild, measure, draw, reports
    EVOI_START,
    EVOI_STEP,
    EVOI_COMMAND, // also spawn and kill
} evoi_call;

struct evo_step {
    evo_world *world;
    evoi_call call;
    evoi_float_mode float_mode;
    uint64_t key;
    bool changed;    // rows have come or gone
    bool removed;    // some have gone
    bool had_agents; // when the call began
    size_t *doomed;  // a command's list of rows to remove, with room for `doomed_room`
    size_t doomed_room;
    evo_error error;

    bool parallel;
    atomic_bool phase_failed; // the first thread to set it fills `phase_error`
    evo_error phase_error;

    evo_buffer *output;
    const evo_genome *const *founders;
    size_t founder_count;
    atomic_bool founders_used;
    struct evoi_drawing *drawing;
};

// All of a world's state that is not in its tables or parameters.
typedef struct evoi_counters {
    uint64_t seed, time, agent_steps;
    uint64_t commands; // so far in the world's life, so that each has its own random streams
    uint64_t births;
    uint64_t milestones; // a bit for each
    uint64_t deaths[EVOI_MAX_NAMES + 1];

    // Only statistics use these, so they are not hashed.
    uint64_t births_before, deaths_before; // the totals when the latest step began
} evoi_counters;

// How the world stood before its latest step or command.
typedef struct evoi_undo {
    evoi_counters counters;
    size_t events, life_histories, ancestors;
    bool copied; // `tables` hold the rest of the state
    evoi_table *tables;
    void *state; // where their single values lie
} evoi_undo;

// A digest of one field after one phase.
typedef struct evoi_mark {
    const char *phase, *field;
    uint64_t digest;
} evoi_mark;

// What evo_config_check() attaches to a world.
typedef struct evoi_probe {
    uint64_t shuffle; // unless 0, the seed of an order for its rows
    evo_buffer trace; // of evoi_mark
} evoi_probe;

enum { EVOI_MAX_CONTROLLERS = 64 };

struct evo_world {
    evo_registry *registry;
    const evo_model *model;
    evoi_values values;
    evoi_counters counters;
    void *state;
    evoi_table *tables; // the agents' comes first
    size_t table_count;

    evo_selector selector; // unless `natural`
    bool natural;
    bool has_bred, has_selected; // a model that breeds and never selects cannot obey a selector
    bool spawn_takes_genomes;
    bool selector_given;  // by evo_world_set_selector()
    bool awaits_selector; // it was saved with one of those, and has not been given it again
    const evoi_extension *controllers[EVOI_MAX_CONTROLLERS]; // those that the model has looked up
    size_t controller_count;
    evoi_observer observer;
    evoi_lineage lineage;
    evoi_script script;
    evoi_undo undo;
    evoi_probe *probe; // NULL but in a check

    evoi_options options;
    evoi_heap *heap;
    evoi_scratch scratch;
    evoi_threads threads;
    evoi_simd simd;

    evo_step step;
    bool failed;
    atomic_bool stop;
};

// Refuses a world that has failed or is inside its model. One that is to be changed or copied must
// not be inside its observer either.
evo_status evoi_world_ready(const evo_world *world, bool to_change, evo_error *error);

// Every call to the model stands between these two. Leaving reports its failure, and marks the
// world failed if that may have left it half changed.
evo_step *evoi_world_enter(evo_world *world, evoi_call call);
evo_status evoi_world_leave(evo_world *world, evo_error *error);

// Both, around one callback, which may be NULL.
evo_status evoi_world_call(evo_world *world, evoi_call call, void (*callback)(evo_step *),
                           evo_error *error);

// Before each step and command. If this fails, nothing has changed.
evo_status evoi_undo_prepare(evo_world *world, evo_error *error);

// After one has failed. Unless `undo.copied`, it must have changed nothing but new rows.
void evoi_undo_apply(evo_world *world);

bool evoi_undo_copies(const evo_world *world);
void evoi_undo_free(evo_world *world);

// Before a step: gives back the room that tables have long ceased to need, and takes what they soon
// will. If this fails, the world is as it was.
evo_status evoi_world_fit(evo_world *world, evo_error *error);

// What its rows take now, apart from their objects.
double evoi_world_state_bytes(const evo_world *world);

// Calls the model's `rebuild`. The world has failed if that does, and otherwise is sound.
evo_status evoi_world_rebuild(evo_world *world, evo_error *error);

// Moves genomes and brains that a model made from nothing into the world's heap. Unless `all_rows`,
// it looks only at single values and at rows that the present call has added.
evo_status evoi_world_adopt(evo_world *world, bool all_rows, evo_error *error);

// Checks state that came from a file, or is going to one: the columns' ranges, then the model's
// `verify`.
evo_status evoi_world_verify(evo_world *world, evo_error *error);

// Hands the parameters to the model, has it check them, and follows `selection`.
evo_status evoi_world_bind(evo_world *world, evo_error *error);

void evoi_world_use_threads(evo_world *world, unsigned threads);

uint64_t evoi_hash_column(uint64_t hash, const evoi_column *column, size_t rows);

// Takes the digest so far and returns the next, with the state of the tables from `first` on.
uint64_t evoi_hash_tables(uint64_t hash, const evo_world *world, size_t first);

uint64_t evoi_world_deaths(const evo_world *world);

// A table, the observer's "dead" included, or a column that users may see. If there is none, these
// return NULL with EVO_INVALID and a suggestion.
const evoi_table *evoi_world_table(const evo_world *world, const char *name, evo_error *error);
const evoi_column *evoi_world_column(const evo_world *world, const char *table, const char *name,
                                     evo_error *error);

// The same, up to date, if it holds one number a row, or text where that will do. Otherwise NULL,
// with a failure.
const evoi_column *evoi_step_column(evo_step *step, const char *table, const char *name,
                                    bool text_will_do);

// A column's labels, in a list that ends with NULL and outlives the world. NULL on failure.
const char *const *evoi_world_copy_labels(const evo_world *world, const evo_column *column,
                                          evoi_scratch *memory, evo_error *error);

const evo_agents *evoi_world_agents(const evo_world *world);

// The row of a living agent. If there is none, returns SIZE_MAX with EVO_INVALID.
size_t evoi_world_row(const evo_world *world, uint64_t id, evo_error *error);

// Refuses founders' genomes that do not fit the heritable columns, where those say it all.
evo_status evoi_world_check_genomes(evo_world *world, const evo_genome *const *genomes,
                                    size_t count, evo_error *error);

// Brings the heritable numbers of the agents that the present call has added within their ranges.
void evoi_step_confine_genes(evo_step *step);

// Fails the call if it was given founders' genomes and has not looked at them.
void evoi_step_require_founders_used(evo_step *step);

// A new copy of an agent's genome, outside the world's heap. NULL if it has none, or on failure.
evo_genome *evoi_step_genome(evo_step *step, size_t row);

// What the calls of step.h start with. False if the callback has failed, or is made to fail here:
// because this is a parallel phase or, for a change, because it is only meant to look.
bool evoi_step_serial(evo_step *step, const char *function);
bool evoi_step_may_change(evo_step *step, const char *function);

// NULL, with a failure, if there is no table of that index and kind.
evoi_table *evoi_step_table(evo_step *step, size_t index, bool grid, const char *function);

// Scratch memory that is not zeroed.
void *evoi_step_take(evo_step *step, size_t count, size_t size);

// The time that the world will have when the call ends.
uint64_t evoi_step_now(const evo_step *step);

#endif
