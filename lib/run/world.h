// A running world: what its model works on, and all that the user does to it between steps.
#ifndef EVOI_WORLD_H
#define EVOI_WORLD_H

#include <evosim/world.h>

#include "observe/observe.h"
#include "run/script.h"
#include "step/step.h"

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

bool evoi_undo_copies(const evo_world *world);
void evoi_undo_free(evo_world *world);

// Before a step: gives back the room that tables have long ceased to need, and takes what they soon
// will. If this fails, the world is as it was.
evo_status evoi_world_fit(evo_world *world, evo_error *error);

// What its rows take now, apart from their objects.
double evoi_world_state_bytes(const evo_world *world);

// Calls the model's `rebuild`. The world has failed if that does, and otherwise is sound.
evo_status evoi_world_rebuild(evo_world *world, evo_error *error);

// Hands the parameters to the model, has it check them, and follows `selection`.
evo_status evoi_world_bind(evo_world *world, evo_error *error);

void evoi_world_use_threads(evo_world *world, unsigned threads);

#endif
