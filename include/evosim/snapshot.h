/// @file
/// Saving a world, so that it goes on exactly as it would have; and writing down how it came to be.
#ifndef EVOSIM_SNAPSHOT_H
#define EVOSIM_SNAPSHOT_H

#include <evosim/pool.h>
#include <evosim/world.h>

/// Appends a snapshot: state, parameters, family tree and what is left of the schedule.
/// Callbacks are not saved. If the world had a selector from evo_world_set_selector(), the loaded
/// one refuses to step until it is given one again, or `selection` is set.
/// A state that the model's own declarations or `verify` would refuse to load is refused here.
EVO_API evo_status evo_world_write_snapshot(const evo_world *world, evo_buffer *snapshot,
                                            evo_error *error);

/// Saves a snapshot to a file, atomically.
EVO_API evo_status evo_world_save(const evo_world *world, const char *path, evo_error *error);

/// The same, with a text of your own that evo_config_note() gives back, such as where your other
/// files stood. The note belongs to this one file: a world that is loaded from it has none.
EVO_API evo_status evo_world_save_with_note(const evo_world *world, const char *path,
                                            const char *note, evo_error *error);

/// Creates a world from anything that evo_config_open() takes, with the source's own seed, or 0.
/// To change something first, to branch with another seed, to read from memory or to see warnings,
/// go through a configuration.
EVO_API evo_status evo_world_load(evo_registry *registry, const char *source, evo_world **world,
                                  evo_error *error);

/// Appends a scenario that replays the world from its start: versions, every parameter, each change
/// and command with its step, and the present hash, which the replay checks.
/// An imported file or folder is copied into it.
///
/// So that a world's size follows its present and not its past, it drops this record once the
/// changes or the founders' genomes pass 16 KiB and a sixteenth of its state, as JSON; an imported
/// source may take 128 KiB more. With `replay` set to `full` from the start, it keeps 192 MiB. A
/// world that has dropped its record is refused, as is one that was ever given a selector without a
/// name.
EVO_API evo_status evo_world_write_scenario(const evo_world *world, evo_buffer *output,
                                            evo_error *error);

/// Refuses as evo_world_write_scenario() would, so that a program can ask before a long run.
EVO_API evo_status evo_world_can_replay(const evo_world *world, evo_error *error);

/// Runs a configuration several ways for `steps` steps: with rows and neighbours shuffled, on
/// several threads, without vector instructions, and saved and loaded as it goes. If the histories
/// differ, it fails with EVO_CALLBACK and names the first phase and field that do.
EVO_API evo_status evo_config_check(const evo_config *config, uint64_t seed, uint64_t steps,
                                    evo_error *error);

/// Steps a copy of a world of rules once, and appends CSV about one agent: a line with its columns
/// before the step, and one after each phase that it is still there for, with any cause of death,
/// senses and actions. If the step fails, the lines up to that phase stay.
EVO_API evo_status evo_world_trace(const evo_world *world, uint64_t id, evo_buffer *output,
                                   evo_error *error);

/// Appends a snapshot of a gene pool, with the members that still wait for their scores.
EVO_API evo_status evo_pool_write_snapshot(const evo_pool *pool, evo_buffer *snapshot,
                                           evo_error *error);

/// Saves one to a file, atomically.
EVO_API evo_status evo_pool_save(const evo_pool *pool, const char *path, evo_error *error);

/// Reads one from memory. Messages call it `name`. `selector` replaces the pool's own; it may be
/// NULL unless that was a callback, which cannot be saved.
EVO_API evo_status evo_pool_parse(const void *bytes, size_t size, const char *name,
                                  const evo_selector *selector, evo_pool **pool, evo_error *error);

/// evo_pool_parse(), for a file.
EVO_API evo_status evo_pool_load(const char *path, const evo_selector *selector, evo_pool **pool,
                                 evo_error *error);

#endif
