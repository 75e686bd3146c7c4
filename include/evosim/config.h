/// @file
/// A configuration says how a world starts: its model, its parameters, and perhaps a file.
#ifndef EVOSIM_CONFIG_H
#define EVOSIM_CONFIG_H

#include <evosim/allocator.h>
#include <evosim/registry.h>

/// Creates a configuration of a built-in model, with every parameter at its default. Threads may
/// create worlds from one configuration at once, as long as none changes it.
EVO_API evo_status evo_config_create(const char *model, evo_config **config, evo_error *error);

/// Creates a configuration from a model's name, a scenario, a snapshot, or a file or folder that
/// some model imports. Content decides which. A NULL registry stands for the built-in models.
/// `parts` says what to take from an imported file, as in "walls,food"; NULL takes the usual.
EVO_API evo_status evo_config_open(evo_registry *registry, const char *source, const char *parts,
                                   evo_config **config, evo_error *error);

/// The same, for a file's contents in memory. Messages call it `name`.
EVO_API evo_status evo_config_parse(evo_registry *registry, const void *bytes, size_t size,
                                    const char *name, const char *parts, evo_config **config,
                                    evo_error *error);

/// Worlds that were made from it live on.
EVO_API void evo_config_destroy(evo_config *config);

/// Valid while the configuration, or a world made from it, lives.
EVO_API const evo_model *evo_config_model(const evo_config *config);

/// Sets a parameter from text. Numbers use a point in every locale. Besides the model's own:
///
/// | key | value |
/// |---|---|
/// | `preset` | applies one of the model's presets |
/// | `seed` | what evo_config_seed() gives |
/// | `threads` | the most threads a world uses; 0, the default, is one a core |
/// | `memory_limit` | the most bytes that a world holds; 0, the default, is all there is |
/// | `lineage` | `off`, the default, `collapsed` or `full`: see lineage.h |
/// | `lineage_traits` | columns of the agents that the family tree records, with commas between |
/// | `fossils` | the size of a sample; `on` is 100 and `off` is 0: see fossils.h |
/// | `fossil_interval` | the steps between their dates; 0, the default, grows with the run |
/// | `species_gap` | the distance between genomes that splits a species; 0 is off: see species.h |
/// | `species_interval` | the steps between censuses of species; the default is 200 |
/// | `replay` | `short`, the default, or `full`: see evo_world_write_scenario() |
/// | `rollback` | `auto`, the default, `on` or `off`: see evo_world_step() |
EVO_API evo_status evo_config_set(evo_config *config, const char *key, const char *value,
                                  evo_error *error);

/// evo_config_set(), for a number.
EVO_API evo_status evo_config_set_number(evo_config *config, const char *key, double value,
                                         evo_error *error);

/// A parameter's value as text, or that of `lineage` or of a key for fossils or species. It is
/// valid until the next change. NULL for any other key.
EVO_API const char *evo_config_get(const evo_config *config, const char *key);

/// Gives the founders copies of these genomes in turn, in place of random ones.
EVO_API evo_status evo_config_set_founder_genomes(evo_config *config,
                                                  const evo_genome *const *genomes, size_t count,
                                                  evo_error *error);

/// The same, for a file of genomes. Reading it takes about twice the file's size in memory, and is
/// refused if that is more than `memory_limit` has been set to.
EVO_API evo_status evo_config_load_founder_genomes(evo_config *config, const char *path,
                                                   evo_error *error);

/// Worlds made from now on, and their clones, take their memory from `allocator`, which is copied.
/// Its `user` must outlive them, and any genome or brain that a model made from theirs.
/// NULL goes back to the system's memory.
EVO_API evo_status evo_config_set_allocator(evo_config *config, const evo_allocator *allocator,
                                            evo_error *error);

/// Whether the source or evo_config_set() names a seed. If so, it is written to `*seed`.
/// evo_world_create() takes no notice of it, so pass it on.
EVO_API bool evo_config_seed(const evo_config *config, uint64_t *seed);

/// Whether the source says how many steps to run. If so, they are written to `*steps`.
EVO_API bool evo_config_steps(const evo_config *config, uint64_t *steps);

/// Whether the source has a schedule that a run must reach the end of. If so, the step of its last
/// entry is written to `*step`. A replay has none: its run ended where it says.
EVO_API bool evo_config_schedule_end(const evo_config *config, uint64_t *step);

/// The note that evo_world_save_with_note() put in the source, or NULL. The configuration owns it.
EVO_API const char *evo_config_note(const evo_config *config);

/// Whether the source is a snapshot, so that a world made from it continues an earlier run.
EVO_API bool evo_config_resumes(const evo_config *config);

/// Lists the files that the configuration was read from, so that a program can avoid overwriting
/// them. A scenario comes before its source. NULL past the last.
EVO_API const char *evo_config_input(const evo_config *config, size_t index);

/// Lists what was odd about the source, though not wrong. NULL past the last.
EVO_API const char *evo_config_warning(const evo_config *config, size_t index);

/// For an importer: adds a warning.
EVO_API void evo_config_warn(evo_config *config, const char *format, ...) EVO_PRINTF(2);

/// For an importer: the source settles this parameter, so another value is refused from now on.
EVO_API void evo_config_fix(evo_config *config, const char *key);

#endif
