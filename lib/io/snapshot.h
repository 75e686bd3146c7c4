// What the writer and the reader of a world's snapshot agree on. doc/formats.md has the layout.
#ifndef EVOI_SNAPSHOT_H
#define EVOI_SNAPSHOT_H

#include "io/container.h"
#include "run/world.h"

#define EVOI_COUNTER(name)                   \
    {                                        \
#name, offsetof(evoi_counters, name) \
    }
static const struct evoi_counter_name {
    const char *name;
    size_t at;
} evoi_counter_names[] = {
    EVOI_COUNTER(time),
    EVOI_COUNTER(agent_steps),
    EVOI_COUNTER(commands),
    EVOI_COUNTER(births),
    EVOI_COUNTER(births_before),
    EVOI_COUNTER(deaths_before),
    {NULL, 0},
};

// Fills a world that has been laid out. Under `older` rules, the model converts what does not fit.
void evoi_snapshot_read_tables(evo_step *step, evo_node tables, bool older, evoi_reader *reader);

// Fossils and species. Those that the world is not to keep are read, checked and dropped.
void evoi_snapshot_read_records(evo_step *step, evo_node records, evoi_reader *reader);

// For evo_config_open(). The configuration takes the bytes over; after a failure, destroy it.
evo_status evoi_snapshot_open(evo_registry *registry, evo_buffer *bytes, const char *name,
                              evo_config **config, evo_error *error);

#endif
