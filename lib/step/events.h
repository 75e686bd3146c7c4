// Gathers what happens during a call to the model, for the user's observer.
#ifndef EVOI_EVENTS_H
#define EVOI_EVENTS_H

#include <evosim/events.h>

#include "store/table.h"

typedef struct evoi_observer {
    uint32_t types;
    evo_event *events;
    size_t count, capacity;
    evoi_scratch memory;      // for their texts
    evoi_table dead;          // has no columns unless life histories are wanted
    const evoi_column *x, *y; // of the agents; either may be NULL
    uint64_t next_birth;      // the first id whose birth has not been observed
} evoi_observer;

// Starts to gather events of these types.
evo_status evoi_observer_want(evo_step *step, uint32_t types, evo_error *error);

// Makes room for `more` events, if those of this type are wanted.
evo_status evoi_observer_reserve(evo_step *step, evo_event_type type, size_t more,
                                 evo_error *error);

// Before `rows` are removed from the agents' table.
void evoi_observe_deaths(evo_step *step, const size_t *rows, size_t count, const uint8_t *fates);

// When a callback that may change the world has returned.
void evoi_observe_end(evo_step *step);

void evoi_observer_free(evoi_observer *observer);

#endif
