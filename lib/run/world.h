// A running world: what its model works on, and all that the user does to it between steps.
#ifndef EVOI_WORLD_H
#define EVOI_WORLD_H

#include <evosim/world.h>

#include "model/config.h"
#include "observe/observe.h"
#include "step/step.h"

// A world's script: how it started, what has been done to it, and what is yet to be. All three are
// held as the JSON of a scenario, so that one reader serves a schedule and a replay.

// Text in a world's heap. A zero byte follows it, unless it is empty.
typedef struct evoi_text {
    char *data;
    size_t size, capacity;
} evoi_text;

// Why no scenario can replay a world, whose record has then been dropped.
typedef enum evoi_loss {
    EVOI_NO_LOSS,
    EVOI_UNNAMED_SELECTOR,
    EVOI_TOO_LONG,
    EVOI_UNCOPIED_SOURCE,
} evoi_loss;
extern const char *const evoi_loss_names[]; // ends with NULL

typedef struct evoi_script {
    evoi_text opening; // a scenario's members, from "world" to "founder_genomes"
    evoi_text done;    // entries of a schedule, each followed by a comma and a line's end
    size_t settled;    // how much of `done` is certain to have happened
    uint64_t start_time, first_seed; // the latter outlasts any reseeding, and the record
    bool overflowing;                // the change that is being tried did not fit
    evoi_loss loss;

    evoi_text due; // lines that each hold a step, a space and an entry, in the order of their steps
    size_t next;   // the first line that has not been played
    bool playing;

    bool has_hash; // while this is a replay that nobody has interfered with
    uint64_t hash, hash_time;
} evoi_script;

// For a world that has just been filled: writes the opening and plays what is due at once. A world
// from a snapshot has its opening already, and takes `seed` as a change.
evo_status evoi_script_start(evo_world *world, const evo_config *config, uint64_t seed,
                             evo_error *error);

// Adds to one of the script's texts.
evo_status evoi_script_append(evo_world *world, evoi_text *text, const char *more,
                              evo_error *error);

void evoi_script_drop_record(evo_world *world, evoi_loss loss);

evo_status evoi_script_copy(evo_world *copy, const evoi_script *script, evo_error *error);
void evoi_script_free(evo_world *world);

// A change is noted before it is tried, so that one which cannot be noted is not made. Then
// evoi_script_settle() keeps or drops the note, by the change's status, which it returns.
evo_status evoi_script_note_set(evo_world *world, const evo_setting *settings, size_t count,
                                evo_error *error);
evo_status evoi_script_note_column(evo_world *world, const char *table, const char *column,
                                   const double *values, size_t count, const bool *where,
                                   evo_error *error);
evo_status evoi_script_settle(evo_world *world, evo_status status);

// The most bytes of changes that are kept, and of founders' genomes.
size_t evoi_script_limit(const evo_world *world);

// Gives up once they take more than `most` bytes, and says whether they all fitted.
bool evoi_write_genomes(evo_buffer *output, const char *key, const evo_genome *const *genomes,
                        size_t count, size_t most);

// Appends the JSON member "params", in which numbers and flags are not quoted.
void evoi_write_params(const evoi_values *values, evo_buffer *output);

// Checks a scenario's schedule against the model, and gives it to the configuration.
void evoi_schedule_read(evo_node schedule, evo_config *config);

// Appends what is still due as a JSON array's items.
void evoi_schedule_write(const evoi_script *script, evo_buffer *output);

// Does what is due at the world's time, and checks a replay's hash if that is due. A world
// that is starting gives its `config`, so that what the user chose there is not undone at once.
evo_status evoi_script_play(evo_world *world, const evo_config *config, evo_error *error);

// How the world stood before its latest step or command.
typedef struct evoi_undo {
    evoi_counters counters;
    size_t events, life_histories, ancestors;
    bool copied; // `tables` hold the rest of the state
    evoi_table *tables;
    void *state; // where their single values lie
} evoi_undo;

struct evo_world {
    evo_step step; // all that the model works on; it comes first, for evoi_world_of()
    evoi_options options;
    evoi_script script;
    evoi_undo undo;

    evo_observe_fn *observe;
    void *observe_user;
    bool observing; // the user's observer is running

    bool spawn_takes_genomes;
    bool selector_given;  // by evo_world_set_selector()
    bool awaits_selector; // it was saved with one of those, and has not been given it again
    bool failed;
    atomic_bool stop;
};

static inline evo_world *evoi_world_of(evo_step *step)
{
    return (evo_world *)step;
}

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

// Brings fossils and species up to date. If this fails, the world is still sound.
evo_status evoi_world_record(evo_world *world, evoi_moment moment, evo_error *error);

// Once the world is whole again: calls the user's observer, if there is anything to tell.
evo_status evoi_world_tell(evo_world *world, evo_error *error);

// Before each step and command. If this fails, nothing has changed.
evo_status evoi_undo_prepare(evo_world *world, evo_error *error);

// After one has failed. Unless `undo.copied`, it must have changed nothing but new rows.
void evoi_undo_apply(evo_world *world);

void evoi_undo_free(evo_world *world);

// What its rows take now, apart from their objects.
double evoi_world_state_bytes(const evo_world *world);

// Calls the model's `rebuild`. The world has failed if that does, and otherwise is sound.
evo_status evoi_world_rebuild(evo_world *world, evo_error *error);

// Hands the parameters to the model, has it check them, and follows `selection`.
evo_status evoi_world_bind(evo_world *world, evo_error *error);

// Whether a column is the model's own, and not the engine's. A NULL table is the agents'.
bool evoi_declares_column(const evo_model *model, const char *table, const char *name);

void evoi_world_use_threads(evo_world *world, unsigned threads);

#endif
