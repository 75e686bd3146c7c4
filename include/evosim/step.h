/// @file
/// What a model calls from inside its callbacks.
///
/// Failure sticks. After the first, calls that change the world do nothing, and the engine reports
/// the error when the callback returns. So a model checks only what it is about to use: a pointer
/// that may be NULL, or rows that may not have been added.
///
/// A parallel phase may make only the calls marked *parallel*.
#ifndef EVOSIM_STEP_H
#define EVOSIM_STEP_H

#include <evosim/json.h>
#include <evosim/model.h>
#include <evosim/select.h>
#include <evosim/space.h>

/// Stands for no row.
#define EVO_NO_ROW SIZE_MAX

/// The model's state. *Parallel.* Adding rows may move a table, so read a column's pointer from
/// the state again afterwards.
EVO_API void *evo_step_state(const evo_step *step);

/// The `user` of the model's definition. *Parallel.*
EVO_API void *evo_step_user(const evo_step *step);

/// The number of steps done before this one. *Parallel.*
EVO_API uint64_t evo_step_time(const evo_step *step);

/// The stream keyed by the seed, the step, a purpose of the model's choosing, and an id or any
/// other number. For a second id, branch it. Each command has streams of its own. *Parallel.*
EVO_API evo_random evo_step_random(const evo_step *step, uint32_t purpose, uint64_t id);

/// Fails the callback, unless it has failed already. *Parallel.*
EVO_API void evo_step_fail(evo_step *step, evo_status status, const char *format, ...)
    EVO_PRINTF(3);

/// Whether the callback has failed. *Parallel.*
EVO_API bool evo_step_failed(const evo_step *step);

/// Where the callback's failure is kept. Pass it to another call of the library, and that call's
/// failure becomes the callback's. NULL once the callback has failed, so that the first one stands.
EVO_API evo_error *evo_step_error(evo_step *step);

/// `count` zeroed items that last until the callback returns. NULL only after a failure.
EVO_API void *evo_step_scratch(evo_step *step, size_t count, size_t size);

/// Where a report of text writes.
EVO_API evo_buffer *evo_step_output(evo_step *step);

/// Makes a report a table, and adds columns of EVO_I64, EVO_F64 or EVO_STRING. `names` has spaces
/// between them. If the report has an argument `header` that is false, its CSV leaves them out.
EVO_API void evo_step_report_columns(evo_step *step, evo_type type, const char *names);

/// Fills the table's next cell, from left to right and row after row.
EVO_API void evo_step_report_number(evo_step *step, double number);
/// Likewise, with a copy of `text`. The engine quotes it wherever it is written.
EVO_API void evo_step_report_text(evo_step *step, const char *text);

/// A controller that was added to the registry for this model, with its size. If there is none of
/// that name, returns NULL. Look it up in `rebuild`.
EVO_API const void *evo_step_controller(evo_step *step, const char *name, size_t *size);

/// In `layout`: the size of a grid.
EVO_API void evo_step_size_grid(evo_step *step, size_t table, size_t width, size_t height);

/// In `layout`: how many numbers each row of a column holds, which may be 0. Not for EVO_SINGLE.
EVO_API void evo_step_size_column(evo_step *step, size_t table, const char *column, size_t length);

/// In `layout`: a shape for a column of networks, in place of the one that it declares.
EVO_API void evo_step_size_networks(evo_step *step, size_t table, const char *column,
                                    const evo_dense *shape);

/// Makes room for a table to hold `rows` rows, or fails at once if they cannot fit in memory.
EVO_API bool evo_step_reserve(evo_step *step, size_t table, size_t rows);

/// Appends `count` zeroed rows with new ids. Agents are added as founders.
/// Returns the first new row, or EVO_NO_ROW on failure.
EVO_API size_t evo_step_add(evo_step *step, size_t table, size_t count);

/// Appends one zeroed agent, the child of the agents in rows `parent` and `mate`, which may be
/// EVO_NO_ROW. Returns its row, or EVO_NO_ROW on failure.
EVO_API size_t evo_step_add_child(evo_step *step, size_t parent, size_t mate);

/// Removes each row whose fate is not 0, and closes the gaps. An agent's fate is 1 plus the index
/// of its cause of death, where "removed" follows the model's own causes. `fates` has an entry for
/// every row, and must not be a column.
EVO_API void evo_step_remove(evo_step *step, size_t table, const uint8_t *fates);

/// The row that has an id, or EVO_NO_ROW. *Parallel.*
EVO_API size_t evo_step_find(const evo_step *step, size_t table, uint64_t id);

/// Stores a copy of `text` in one place of a column of strings.
EVO_API void evo_step_set_text(evo_step *step, const char **place, const char *text);

/// What an imported run has behind it.
typedef struct evo_past {
    size_t size;            ///< `sizeof(evo_past)`
    uint64_t step;          ///< The number of steps done.
    const uint64_t *ids;    ///< Of the living, ascending from 1.
    size_t count;           ///< How many are alive.
    uint64_t next_id;       ///< Raised, if need be, to follow the last of them.
    const uint64_t *deaths; ///< One total for each cause, or NULL.
} evo_past;

/// For an importer, before it adds any agent: sets the counters, and adds zeroed founders that keep
/// their ids. Returns false on failure.
EVO_API bool evo_step_restore(evo_step *step, const evo_past *past);

/// Works on items `begin` to `end` - 1. It writes nothing that another item reads or writes.
typedef void evo_phase_fn(evo_step *step, size_t begin, size_t end, void *context);

/// Runs a phase over `count` items, on several threads if it takes long enough to pay for them.
/// After a failure it runs nothing.
EVO_API void evo_step_parallel(evo_step *step, size_t count, evo_phase_fn *phase, void *context);

/// A column of dense networks, stored so that one vector instruction serves several agents.
typedef struct evo_networks evo_networks;

/// Copies out a row's weights, in the order of evo_dense. *Parallel.*
EVO_API void evo_networks_read(const evo_networks *networks, size_t row, float *weights);

/// Sets a row's weights. Until then it has no network: its weights, outputs and choice are 0, and
/// it takes no time to run. *Parallel.*
EVO_API void evo_networks_write(evo_networks *networks, size_t row, const float *weights);

/// Runs every row's network. `inputs` and `outputs` hold one row's values after another's. A choice
/// is the index of the highest output, and of equal ones the last. Either result may be NULL.
/// Unless `resting` is NULL, a row that is true there takes no time, and its results are left
/// alone.
EVO_API void evo_step_think(evo_step *step, evo_networks *networks, const bool *resting,
                            const float *inputs, float *outputs, uint8_t *choices);

/// For a model's `brain`: a row's network, run on `inputs`. NULL if it has none.
EVO_API evo_brain *evo_step_brain(evo_step *step, const evo_networks *networks, size_t row,
                                  const float *inputs);

/// The genome that the user gives to the founder with this index, or NULL for a random one.
EVO_API const evo_genome *evo_step_founder_genome(const evo_step *step, size_t index);

/// How many genomes the user has given. A founder's index wraps around at this number.
EVO_API size_t evo_step_founder_genome_count(const evo_step *step);

/// Sets an agent's heritable columns. The engine has checked that founders' genomes fit them,
/// unless the model has its own `genome` callback or a heritable column of genomes.
EVO_API void evo_step_set_genome(evo_step *step, size_t row, const evo_genome *genome);

/// For drawing, statistics and reports: the id of an agent's species, from 1. See species.h. It is
/// 0 if the agent has none, and always in a start, step or command, so that no run can depend on
/// it. *Parallel.*
EVO_API uint32_t evo_step_species(const evo_step *step, size_t row);

/// An agent's bid for something that only one can have.
typedef struct evo_claim {
    uint64_t prize;   ///< Any number that names it, such as a cell.
    uint32_t row;     ///< The agent.
    uint32_t attempt; ///< Claims of one agent that differ here have different tickets.
} evo_claim;

/// Gives each prize to the claim with the lowest ticket, and of equal ones to the first. A ticket
/// is the first draw of the agent's stream for `purpose`, branched by `attempt`. Keeps the winners
/// in `claims`, in their order, and returns their number.
EVO_API size_t evo_step_contest(evo_step *step, uint32_t purpose, evo_claim *claims, size_t count);

/// A group from which parents are to be chosen.
typedef struct evo_candidates {
    size_t size;          ///< `sizeof(evo_candidates)`
    size_t table;         ///< The index of the table that they are rows of.
    const size_t *rows;   ///< Ascending.
    const double *scores; ///< One for each of `rows`.
    size_t count;         ///< The number of candidates.
    size_t wanted;        ///< How many to pick.
    bool at_most;         ///< Fewer than `wanted` will do.
    bool repeats;         ///< A candidate may be picked more than once.
    /// If true, a user's selector may pick a candidate more than once, though the natural rule may
    /// not.
    bool repeats_unless_natural;
    const char *rule;  ///< The model's natural rule, as evo_selector_create() takes it.
    const char *group; ///< For the selector to tell groups apart. May be NULL.
    evo_random random; ///< The selector's source of chance, from evo_step_random().
    /// For a world in which only a few are ready to breed at a time, so that there is little to
    /// choose among the candidates. It returns the score of any row of the table, or NaN for one
    /// outside the group. It needs `at_most`, and may be NULL.
    ///
    /// A built-in rule that the user has chosen then gives each candidate the chance that its merit
    /// has in the whole group, as a share of the best's. The lot that this chance must beat is
    /// drawn once for life, so asking again is no help. Those that pass are picked uniformly.
    double (*merit)(const evo_step *step, size_t row, const void *context);
    const void *context; ///< For `merit`.
} evo_candidates;

/// Asks the world's selector, or the natural rule. Returns the rows picked, as scratch memory, and
/// their number in `*picked`. After a failure that is 0.
EVO_API const size_t *evo_step_select(evo_step *step, const evo_candidates *candidates,
                                      size_t *picked);

/// The indices of `scores` from the highest to the lowest, equal ones in their order, as scratch
/// memory. NULL on failure.
EVO_API const size_t *evo_step_rank(evo_step *step, const double *scores, size_t count);

/// Picks `wanted` different cells, uniformly and in random order, from those of a grid's column
/// that hold `value`. `available` must be how many do. Returns the lesser of the two counts, as
/// scratch memory, with their number in `*drawn`. After a failure that is 0.
EVO_API const size_t *evo_step_sample_cells(evo_step *step, size_t table, const uint8_t *column,
                                            uint8_t value, size_t available, size_t wanted,
                                            evo_random *random, size_t *drawn);

/// Indexes points for the queries of space.h, until the callback returns. `reach` is the usual
/// radius of a query. NULL on failure.
EVO_API const evo_neighbours *evo_step_neighbours(evo_step *step, const double *x, const double *y,
                                                  size_t count, double reach);

/// All pairs of discs that overlap, sorted, as scratch memory. After a failure `*pair_count` is 0.
EVO_API const evo_pair *evo_step_contacts(evo_step *step, const double *x, const double *y,
                                          const double *radius, size_t count, size_t *pair_count);

/// The same, in time and memory that follow `count` however crowded the discs are. If they overlap
/// more than `most` others on average, each disc chooses the `most` nearest that it overlaps, and
/// only pairs that either disc has chosen are listed. `most` is from 1 to EVO_MAX_CONTACTS.
EVO_API const evo_pair *evo_step_nearest_contacts(evo_step *step, const double *x, const double *y,
                                                  const double *radius, size_t count, size_t most,
                                                  size_t *pair_count);

/// For each of `places`, the sum of the `weights` of the `points` closer than `radius`, as scratch
/// memory. With NULL for `weights` it counts them. Only points near the edge of a circle are
/// visited, so this suits circles that hold many. NULL on failure.
EVO_API const double *evo_step_sum_within(evo_step *step, const evo_points *points,
                                          const double *weights, const evo_points *places,
                                          double radius);

/// Tells observers that the agent in `row` did something to that in `other`, which may be
/// EVO_NO_ROW. `kind` is an index into the model's `encounters`.
EVO_API void evo_step_encounter(evo_step *step, size_t kind, size_t row, size_t other,
                                double amount);

/// Whether the world has passed the milestone with this index in the model's `milestones`.
EVO_API bool evo_step_reached(const evo_step *step, size_t milestone);

/// Passes a milestone, with a sentence for observers. Only the first time counts. Either row may be
/// EVO_NO_ROW.
EVO_API void evo_step_milestone(evo_step *step, size_t milestone, size_t row, size_t other,
                                const char *format, ...) EVO_PRINTF(5);

#endif
