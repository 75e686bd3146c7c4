/// @file
/// Being told what happens in a world. Observers never change the run.
#ifndef EVOSIM_EVENTS_H
#define EVOSIM_EVENTS_H

#include <evosim/world.h>

/// What an event tells of. Each value is one bit.
typedef enum evo_event_type {
    EVO_EVENT_MILESTONE = 1,  ///< Something happened for the first time.
    EVO_EVENT_EXTINCTION = 2, ///< The last agent died.
    EVO_EVENT_BIRTH = 4,      ///< `other` is the first parent, or 0.
    EVO_EVENT_DEATH = 8,      ///< `name` is the cause.
    EVO_EVENT_ENCOUNTER = 16, ///< `id` did `name` to `other`.
    /// No event, but a request. During the callback, the table "dead" has a row for each agent that
    /// died: its numeric columns as they last stood, then `died` and `cause`.
    EVO_EVENT_LIFE_HISTORY = 32,
} evo_event_type;

/// One thing that happened. It and its texts are valid during the callback.
typedef struct evo_event {
    evo_event_type type; ///< What happened.
    uint64_t step;       ///< evo_world_time() once the step is done.
    const char *name;    ///< Of the milestone, cause or encounter. Otherwise "".
    const char *text;    ///< A milestone's sentence, safe to print. Otherwise "".
    uint64_t id;         ///< The agent that it happened to, or that acted; or 0.
    uint64_t other;      ///< The other agent involved, or 0.
    double x;            ///< Where `id` was, or NaN.
    double y;            ///< Likewise.
    double amount;       ///< What an encounter gave or cost.
} evo_event;

/// Receives the events of one step or command, on the caller's thread, once the world is whole
/// again. It may read, measure and draw the world. If it fails, so does the call that caused the
/// events, but the world stays sound.
typedef evo_status evo_observe_fn(evo_world *world, const evo_event *events, size_t count,
                                  void *user, evo_error *error);

/// Sets the world's one observer. `types` are evo_event_type values joined with `|`.
/// A NULL callback removes it.
EVO_API evo_status evo_world_observe(evo_world *world, uint32_t types, evo_observe_fn *observe,
                                     void *user, evo_error *error);

#endif
