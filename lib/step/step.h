// What a model works on. Its world owns it, and lends it to each of the model's callbacks.
#ifndef EVOI_STEP_H
#define EVOI_STEP_H

#include <evosim/step.h>

#include "model/model.h"
#include "step/events.h"
#include "step/lineage.h"
#include "step/records.h"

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

// What evo_world_trace() attaches to a world.
typedef struct evoi_watch {
    uint64_t id;
    evo_buffer *output; // NULL if no agent is watched
} evoi_watch;

enum { EVOI_MAX_CONTROLLERS = 64 };

struct evo_step {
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
    bool retuned; // until the next rebuild: the parameters have changed, or agents were imported
    const evoi_extension *controllers[EVOI_MAX_CONTROLLERS]; // those that the model has looked up
    size_t controller_count;
    evoi_observer observer;
    evoi_lineage lineage;
    evoi_records records;
    evoi_table report; // has no columns unless the latest report left one
    evoi_probe *probe; // NULL but in a check
    evoi_watch watch;

    struct evoi_knock_out *knock_out; // NULL but in the copy that one is tried on

    evoi_heap *heap;
    evoi_scratch scratch;
    evoi_threads threads;
    evoi_simd simd;

    // The rest lasts for one call to the model.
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
    size_t cells; // that a report has filled
    bool wants_header;
    const evo_genome *const *founders;
    size_t founder_count;
    atomic_bool founders_used;
    struct evoi_drawing *drawing;
};

// Checks state that came from a file, or is going to one: the columns' ranges, then the model's
// `verify`.
void evoi_step_verify(evo_step *step);
void evoi_step_check_ranges(evo_step *step, const evoi_table *table);

// As evo_world_label().
const char *evoi_step_label(const evo_step *step, const evo_column *column, double value);

uint64_t evoi_step_deaths(const evo_step *step);
void evoi_report_free(evoi_table *table);

// A table, the observer's "dead" included, or a column that users may see. If there is none, these
// return NULL with EVO_INVALID and a suggestion.
const evoi_table *evoi_find_table(const evo_step *step, const char *name, evo_error *error);
const evoi_column *evoi_find_column(const evo_step *step, const char *table, const char *name,
                                    evo_error *error);

// The same, up to date, if it holds one number a row, or text where that will do. Otherwise NULL,
// with a failure.
const evoi_column *evoi_step_column(evo_step *step, const char *table, const char *name,
                                    bool text_will_do);

// A column's labels, in a list that ends with NULL and outlives the world. NULL on failure.
const char *const *evoi_step_copy_labels(const evo_step *step, const evo_column *column,
                                         evoi_scratch *memory, evo_error *error);

const evo_agents *evoi_step_agents(const evo_step *step);

// The row of a living agent. If there is none, returns SIZE_MAX with EVO_INVALID.
size_t evoi_find_agent(const evo_step *step, uint64_t id, evo_error *error);

// Refuses founders' genomes that do not fit the heritable columns, where those say it all.
evo_status evoi_step_check_genomes(evo_step *step, const evo_genome *const *genomes, size_t count,
                                   evo_error *error);

// Brings the heritable numbers of the agents that the present call has added within their ranges.
void evoi_step_confine_genes(evo_step *step);

// Fails the call if it was given founders' genomes and has not looked at them.
void evoi_step_require_founders_used(evo_step *step);

// A new copy of an agent's genome, outside the world's heap. NULL if it has none, or on failure.
evo_genome *evoi_step_genome(evo_step *step, size_t row);

// The same, from the heritable columns of any table; and whether that would give one.
evo_genome *evoi_gather_genome(evo_step *step, const evoi_table *table, size_t row);
bool evoi_has_genome(const evoi_table *table, size_t row);

// The heritable column after `column`, or the first if that is NULL.
evoi_column *evoi_next_heritable(const evoi_table *table, const evoi_column *column);

// Whether a genome is an object, from the model's `genome` or in a column, and not a row of
// numbers.
bool evoi_step_has_whole_genomes(const evo_step *step);

// An agent's group, or "".
const char *evoi_step_group(evo_step *step, size_t row);

// What the calls of step.h start with. False if the callback has failed, or is made to fail here:
// because this is a parallel phase or, for a change, because it is only meant to look.
bool evoi_step_serial(evo_step *step, const char *function);
bool evoi_step_may_change(evo_step *step, const char *function);

// NULL, with a failure, if there is no table of that index and kind.
evoi_table *evoi_step_table(evo_step *step, size_t index, bool grid, const char *function);

// Of the claims on one prize, that with the least ticket wins.
uint64_t evoi_step_ticket(evo_step *step, uint32_t purpose, const evo_claim *claim);

// Records the descent of a row that has just been added. `mate` may be EVO_NO_ROW.
void evoi_step_set_parents(evo_step *step, size_t child, size_t parent, size_t mate);

// Item `i` of `to` becomes item `order[i]` of `from`, or its item `i` if there is no order.
void evoi_step_gather(evo_step *step, void *to, const void *from, const uint32_t *order,
                      size_t count, size_t width);

// Scratch memory that is not zeroed.
void *evoi_step_take(evo_step *step, size_t count, size_t size);

// The time that the world will have when the call ends.
uint64_t evoi_step_now(const evo_step *step);

#endif
