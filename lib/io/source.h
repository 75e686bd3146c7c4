// The readers behind evo_config_open(). After a failure the caller destroys `*config`.
#ifndef EVOI_SOURCE_H
#define EVOI_SOURCE_H

#include <evosim/config.h>
#include <evosim/json.h>

// Offers a file, or a folder if `*json` is NULL, to every model's importers. If one knows it, the
// configuration takes `*json` over. If none does, returns EVO_OK with `*config` NULL.
// A source that a scenario holds a copy of has `copied_files`, absent for a single file.
evo_status evoi_import(evo_registry *registry, const char *path, evo_json **json,
                       const evo_node *copied_files, const char *parts, evo_config **config,
                       evo_error *error);

// The configuration takes the bytes over.
evo_status evoi_snapshot_open(evo_registry *registry, evo_buffer *bytes, const char *name,
                              evo_config **config, evo_error *error);

#endif
