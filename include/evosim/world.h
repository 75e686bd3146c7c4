/// @file
/// A running simulation.
///
/// One thread at a time may use a world; different worlds are independent. From inside a world's
/// own callback, calls that would change or copy it fail with EVO_BUSY, and destroying it does
/// nothing.
#ifndef EVOSIM_WORLD_H
#define EVOSIM_WORLD_H

#include <evosim/config.h>

/// One run of a model: its parameters, tables and history.
typedef struct evo_world evo_world;

/// An argument of a command or report, as text.
typedef struct evo_setting {
    const char *key;   ///< The argument's name.
    const char *value; ///< Written as for evo_config_set().
} evo_setting;

/// Creates a world, which does not need `config` afterwards. `*world` is NULL on failure.
EVO_API evo_status evo_world_create(const evo_config *config, uint64_t seed, evo_world **world,
                                    evo_error *error);

/// Copies a world. Both then step to the same states, until one is changed or reseeded.
/// Callbacks are shared, not copied. The caller destroys `*copy`, which is NULL on failure.
EVO_API evo_status evo_world_clone(const evo_world *world, evo_world **copy, evo_error *error);

/// Stops its threads and frees it. Genomes, brains and trees that were copied from it stay valid.
EVO_API void evo_world_destroy(evo_world *world);

/// Takes memory and starts threads now, so that evo_world_step() need do neither. It makes room for
/// `agents` at once, counting those that a step adds before it removes the dead. For all else it
/// sets aside an allowance that follows `agents`, the observer and `lineage`, plus `extra` bytes.
///
/// A world that outgrows this runs on unchanged, and allocates what it lacks. So does a step that
/// plays an entry of a scenario's schedule. A clone or a loaded world starts with no reserve.
EVO_API evo_status evo_world_reserve(evo_world *world, size_t agents, size_t extra,
                                     evo_error *error);

/// Runs `steps` steps, extinct or not.
///
/// A step that fails is taken back, if the world made a copy of its state first. By default it does
/// while a selector or controller of yours takes part, or if its model asks. Set `rollback` to `on`
/// to have that always, or to `off` to save its time and memory. Without a copy, an error inside a
/// step leaves the world failed: its columns can still be read, but all else returns EVO_FAILED.
EVO_API evo_status evo_world_step(evo_world *world, uint64_t steps, evo_error *error);

/// Makes evo_world_step() return EVO_STOPPED before its next step. Safe from any thread, from a
/// callback and from a signal handler.
EVO_API void evo_world_stop(evo_world *world);

/// Keys all later random draws by another seed, so that the future branches here.
EVO_API evo_status evo_world_reseed(evo_world *world, uint64_t seed, evo_error *error);

/// Changes a live parameter, or `threads`.
EVO_API evo_status evo_world_set(evo_world *world, const char *key, const char *value,
                                 evo_error *error);

/// Changes several live parameters at once. If one is refused, none is changed.
EVO_API evo_status evo_world_set_together(evo_world *world, const evo_setting *settings,
                                          size_t count, evo_error *error);

/// A parameter's value as text, or that of `lineage` or of a key for fossils or species. It is
/// valid until the next change. NULL for any other key.
EVO_API const char *evo_world_get(const evo_world *world, const char *key);

/// Puts a copy of `selector` in place of what the `selection` parameter names. NULL undoes that.
EVO_API evo_status evo_world_set_selector(evo_world *world, const evo_selector *selector,
                                          evo_error *error);

/// Runs one of the model's commands. One that is refused with EVO_INVALID or EVO_NO_MEMORY has
/// changed nothing.
EVO_API evo_status evo_world_command(evo_world *world, const char *name,
                                     const evo_setting *arguments, size_t count, evo_error *error);

/// Sets one of the INPUTS of a world that is made with rules.h, such as where the player points. It
/// keeps its value until it is set again. In a world with a reserve this allocates nothing, so a
/// game can call it in every frame.
EVO_API evo_status evo_world_input(evo_world *world, const char *name, double value,
                                   evo_error *error);

/// Appends one of the model's reports to `output`. A report that is a table is written as CSV.
EVO_API evo_status evo_world_report(evo_world *world, const char *name,
                                    const evo_setting *arguments, size_t count, evo_buffer *output,
                                    evo_error *error);

/// The table that evo_world_tabulate() leaves. No table of a model can have this name.
#define EVO_REPORT_TABLE "(report)"

/// As evo_world_report(), but a table is not written out. Until the next report or command,
/// evo_world_column(), evo_world_read() and their kin find it as #EVO_REPORT_TABLE. After a report
/// of text, that has no columns.
EVO_API evo_status evo_world_tabulate(evo_world *world, const char *name,
                                      const evo_setting *arguments, size_t count,
                                      evo_buffer *output, evo_error *error);

/// Adds `count` founders, one for each of `genomes`, or with random ones if that is NULL. `group`
/// names a species or race where the model has them, and may be NULL. A genome does not carry its
/// group: ask evo_world_group() for that. If they do not fit in memory, none is added.
EVO_API evo_status evo_world_spawn(evo_world *world, const char *group,
                                   const evo_genome *const *genomes, size_t count,
                                   evo_error *error);

/// Removes agents, with the cause "removed". If one of the ids is not alive, none is removed.
EVO_API evo_status evo_world_kill(evo_world *world, const uint64_t *ids, size_t count,
                                  evo_error *error);

/// A copy of a living agent's genome, for the caller to destroy.
EVO_API evo_status evo_world_genome(evo_world *world, uint64_t id, evo_genome **genome,
                                    evo_error *error);

/// A copy of a living agent's brain, with the signals of what it now senses, for the caller to
/// destroy.
EVO_API evo_status evo_world_brain(evo_world *world, uint64_t id, evo_brain **brain,
                                   evo_error *error);

/// The name by which evo_world_spawn() knows a living agent's group, valid until the world changes.
/// NULL if the model has no groups.
EVO_API evo_status evo_world_group(evo_world *world, uint64_t id, const char **group,
                                   evo_error *error);

/// Valid while the world lives.
EVO_API const evo_model *evo_world_model(const evo_world *world);
/// The seed that it was created with, or that evo_world_reseed() last gave it.
EVO_API uint64_t evo_world_seed(const evo_world *world);

/// The number of steps done, which statistics, events and files call `step`.
EVO_API uint64_t evo_world_time(const evo_world *world);

/// The number of living agents.
EVO_API size_t evo_world_population(const evo_world *world);

/// The sum of the population at the start of every step so far: the work done.
EVO_API uint64_t evo_world_agent_steps(const evo_world *world);

/// A digest of the parameters, seed, counters and state columns. It is the same on every machine.
EVO_API uint64_t evo_world_hash(const evo_world *world);

/// The bytes that the world holds, whether in use or in reserve. `memory_limit` caps this.
EVO_API size_t evo_world_memory(const evo_world *world);

/// The most threads that it uses.
EVO_API unsigned evo_world_threads(const evo_world *world);

/// The kernel in use: "scalar", "sse2", "avx2" or "neon". The variable EVOSIM_SIMD forces one.
EVO_API const char *evo_world_simd(const evo_world *world);

/// Writes the statistics that evo_model_statistic() names. `capacity` must be at least
/// evo_model_statistic_count(). A mean over no rows is NaN. A later release may add statistics
/// anywhere after the first four, so find them by name.
EVO_API evo_status evo_world_statistics(evo_world *world, double *values, size_t capacity,
                                        evo_error *error);

/// The number of rows in a table; 0 if there is no such table. Here and below, a NULL table is the
/// agents'.
EVO_API size_t evo_world_rows(const evo_world *world, const char *table);

/// The size of a grid; 0 by 0 for any other table.
EVO_API evo_grid evo_world_grid(const evo_world *world, const char *table);

/// Lists a table's columns, the engine's included, each with its true `length`. NULL past the last.
/// The world owns the description.
EVO_API const evo_column *evo_world_column(const evo_world *world, const char *table, size_t index);

/// Copies a column of numbers, row after row in id order. `type` is the column's own or EVO_F64;
/// networks are read as EVO_F32. `capacity` counts numbers, and must be enough.
EVO_API evo_status evo_world_read(const evo_world *world, const char *table, const char *column,
                                  evo_type type, void *values, size_t capacity, evo_error *error);

/// Writes one of the model's own columns of numbers or networks, row after row in id order. `count`
/// is all that the column holds, or 1 to give every row the same. Unless `where` is NULL, it has a
/// flag for each of the column's numbers, and only those that it marks are written.
///
/// Each number must lie in the column's range, and the model must accept the result as it would a
/// snapshot. Otherwise nothing changes. Whatever follows from the column is worked out again, and
/// the change is recorded for a replay.
EVO_API evo_status evo_world_set_column(evo_world *world, const char *table, const char *column,
                                        const double *values, size_t count, const bool *where,
                                        evo_error *error);

/// One value of a column of strings, valid until the world changes. NULL if there is none.
EVO_API const char *evo_world_read_text(const evo_world *world, const char *table,
                                        const char *column, size_t row);

/// The name of `value` in a column that evo_world_column() listed, such as "fox" for a `species` of
/// 2, or NULL if it has none. Names run from 0 without a gap, so counting up to the first NULL
/// lists them all. The name is valid until the world changes.
EVO_API const char *evo_world_label(const evo_world *world, const evo_column *column, double value);

/// Appends a table as CSV, with or without its header. Values with labels are written by label.
EVO_API evo_status evo_world_write_csv(const evo_world *world, const char *table, bool header,
                                       evo_buffer *output, evo_error *error);

#endif
