// The readers behind evo_config_open(). After a failure the caller destroys `*config`.
#ifndef EVOI_SOURCE_H
#define EVOI_SOURCE_H

#include <evosim/config.h>
#include <evosim/json.h>

// The configuration takes the bytes over.
evo_status evoi_snapshot_open(evo_registry *registry, evo_buffer *bytes, const char *name,
                              evo_config **config, evo_error *error);

#endif
