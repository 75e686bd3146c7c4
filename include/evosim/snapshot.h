/// @file
/// Saving a world, so that it goes on exactly as it would have; and writing down how it came to be.
#ifndef EVOSIM_SNAPSHOT_H
#define EVOSIM_SNAPSHOT_H

#include <evosim/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Appends a snapshot: state, parameters, family tree and what is left of the schedule.
/// Callbacks are not saved. If the world had a selector from evo_world_set_selector(), the loaded
/// one refuses to step until it is given one again, or `selection` is set.
EVO_API evo_status evo_world_write(const evo_world *world, evo_buffer *snapshot, evo_error *error);

/// Saves a snapshot to a file, atomically.
EVO_API evo_status evo_world_save(const evo_world *world, const char *path, evo_error *error);

/// Creates a world from anything that evo_config_open() takes, with the source's own seed, or 0.
/// To change something first, to branch with another seed, to read from memory or to see warnings,
/// go through a configuration.
EVO_API evo_status evo_world_load(evo_registry *registry, const char *source, evo_world **world,
                                  evo_error *error);

/// Appends a scenario that replays the world from its start: versions, every parameter, each change
/// and command with its step, and the present hash, which the replay checks.
/// A world that was ever given a selector without a name is refused.
EVO_API evo_status evo_world_write_scenario(const evo_world *world, evo_buffer *output,
                                            evo_error *error);

#ifdef __cplusplus
}
#endif
#endif
