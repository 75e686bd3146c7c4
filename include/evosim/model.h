/// @file
/// Declaring a kind of world, and asking about one.
///
/// A model works on one struct of its own, its *state*. Each declaration has an `at`: the
/// `offsetof` a field in that struct, where the engine keeps a parameter's value or a pointer to a
/// column. The same declarations drive storage, hashing, snapshots, CSV and the front ends.
///
/// Names are 1 to 63 small letters, digits and underscores. Descriptors are copied; the strings and
/// lists of strings that they point to are not, and must outlive every world of the model.
#ifndef EVOSIM_MODEL_H
#define EVOSIM_MODEL_H

#include <evosim/brain.h>

/// A kind of world, checked and ready to run. It never changes, and its registry owns it.
typedef struct evo_model evo_model;
/// How a world starts. See config.h.
typedef struct evo_config evo_config;

/// What a model's callbacks work through. See step.h.
typedef struct evo_step evo_step;

/// An array of descriptors. With the item size, later versions can add fields to them. So step
/// through one that the library hands out by `item_size`.
typedef struct evo_array {
    const void *items; ///< The first descriptor.
    size_t count;      ///< How many there are.
    size_t item_size;  ///< The `sizeof` one.
} evo_array;

// clang-format off
/// The initialiser of an evo_array, from a C array of descriptors.
#define EVO_ARRAY(array) {(array), sizeof(array) / sizeof *(array), sizeof *(array)}
// clang-format on

/// A parameter's type, and the type of its field in the state.
typedef enum evo_param_type {
    EVO_INTEGER = 0, ///< `int64_t`, within 2^53 of 0
    EVO_REAL = 1,    ///< `double`
    EVO_FLAG = 2,    ///< `bool`; written true or false, on or off, yes or no, 1 or 0
    EVO_CHOICE = 3,  ///< `int`: an index into `choices`
    EVO_LIST = 4,    ///< `evo_list`; written with commas between the items
    EVO_TEXT = 5,    ///< `const char *`
} evo_param_type;

/// Some texts.
typedef struct evo_list {
    size_t count;             ///< How many there are.
    const char *const *items; ///< The engine owns them.
} evo_list;

/// A parameter of a model, or an argument of a command or report.
typedef struct evo_param {
    const char *name;           ///< What users set it by.
    evo_param_type type;        ///< It decides which of the fields below count.
    size_t at;                  ///< The `offsetof` its field.
    double initial;             ///< The default. NaN makes a real optional: it may be "unset".
    double min;                 ///< The least number, or the least length of a list.
    double max;                 ///< The greatest.
    bool live;                  ///< It may change in mid-run.
    bool required;              ///< An argument that has no default.
    const char *const *choices; ///< For a choice, or the items a list may hold. Ends with NULL.
    const char *text;           ///< The default of a list or a text.
    const char *help;           ///< One line.
} evo_param;

/// Named settings.
typedef struct evo_preset {
    const char *name;     ///< The value of `preset` that applies it.
    const char *settings; ///< Pairs such as `width=128`, with spaces between them.
    const char *help;     ///< One line.
} evo_preset;

/// A column's type. Its field in the state points to such values, row after row. A genome or brain
/// that was made from nothing may move, into the world's memory, whenever a callback has returned.
typedef enum evo_type {
    EVO_U8 = 1,        ///< `uint8_t`
    EVO_U16 = 2,       ///< `uint16_t`
    EVO_I32 = 3,       ///< `int32_t`
    EVO_U32 = 4,       ///< `uint32_t`
    EVO_I64 = 5,       ///< `int64_t`
    EVO_U64 = 6,       ///< `uint64_t`
    EVO_F32 = 7,       ///< `float`
    EVO_F64 = 8,       ///< `double`
    EVO_STRING = 9,    ///< `const char *`, or NULL. Set it with evo_step_set_text().
    EVO_GENOME = 10,   ///< `evo_genome *`, or NULL. The engine destroys it with its row.
    EVO_BRAIN = 11,    ///< `evo_brain *`, likewise. It must be derived.
    EVO_NETWORKS = 12, ///< A dense network a row. The field is one `evo_networks *`.
} evo_type;

/// A column with neither of the first two flags is state: it is hashed, cloned and saved.
typedef enum evo_column_flag {
    EVO_DERIVED = 1, ///< The model's `rebuild` or `measure` works it out from the state.
    EVO_SCRATCH = 2, ///< It means nothing between steps, and users do not see it.
    EVO_HIDDEN = 4,  ///< Left out of CSV files and inspectors.
    /// Part of an agent's genome: numbers with a range, or one genome column. The engine moves a
    /// newborn's number that lies outside the range to its nearer end.
    EVO_HERITABLE = 8,
    EVO_STATISTIC = 16, ///< A single value is a statistic. Over rows, NAME_mean is.
    EVO_SPREAD = 32,    ///< NAME_sd, the standard deviation over the rows, is a statistic.
    EVO_ANCESTOR = 64,  ///< Ids of agents, as in a gene pool, whose family tree is to be kept.
    /// A heritable column that the model has gained. A genome may end just before it, as those that
    /// were stored earlier do, and the loci that it lacks are then 0.
    EVO_ADDED = 128,
} evo_column_flag;

/// Something that each row of a table has.
typedef struct evo_column {
    const char *name; ///< Unique in its table.
    evo_type type;    ///< What it holds.
    size_t at;        ///< The `offsetof` its field.
    uint32_t flags;   ///< evo_column_flag values, joined with `|`.
    size_t length;    ///< Numbers a row, if more than one. See also evo_step_size_column().
    double min;       ///< Unless this and `max` are 0, no file may hold a value outside them.
    double max;       ///< The upper end of that range.
    const char *const *labels; ///< Names of the values 0, 1 and so on. Ends with NULL.
    evo_dense network;         ///< The shape of EVO_NETWORKS.
    const char *help;          ///< One line.
    /// In place of `labels`, for a column that counts the rows of a table from 0: the column of
    /// strings that names those rows, written as in "races.name". The names must differ, and such
    /// a table must never lose a row. See evo_world_label().
    const char *labels_from;
} evo_column;

/// Rows stand in the order of their ids, always. So a plain loop over a table is reproducible.
typedef struct evo_rows {
    size_t count;       ///< How many rows there are.
    const uint64_t *id; ///< From 1, and never reused within a table.
} evo_rows;

/// The rows of the agents' table, with the columns that the engine adds to it. It fills them at
/// birth. A model may correct them before its callback returns, as for a parent that is dead.
typedef struct evo_agents {
    size_t count;         ///< The population.
    const uint64_t *id;   ///< From 1, ascending, and never reused.
    uint64_t *parent;     ///< The first parent's id; 0 for a founder.
    uint64_t *mate;       ///< The second parent's id, or 0.
    uint64_t *founder;    ///< Where the line of first parents began.
    uint64_t *born;       ///< The first step after which it was alive.
    uint32_t *generation; ///< 0 for a founder; else one more than the greater of its parents'.
    uint32_t *children;   ///< How many it has had so far.
} evo_agents;

/// Cell (x, y) is row `y * width + x`.
typedef struct evo_grid {
    size_t width;  ///< Cells across.
    size_t height; ///< Cells down.
} evo_grid;

/// A table's kind, and what stands at its `at` in the state.
typedef enum evo_table_kind {
    EVO_AGENTS = 0, ///< `evo_agents`. The population: a model's first table, and no other.
    EVO_ROWS = 1,   ///< `evo_rows`. Anything else that comes and goes.
    EVO_GRID = 2,   ///< `evo_grid`. Its columns are numbers.
    EVO_SINGLE = 3, ///< Nothing. It has one row, and its columns' fields are the values themselves.
} evo_table_kind;

/// Columns that have the same rows.
typedef struct evo_table {
    const char *name;    ///< Unique in its model.
    evo_table_kind kind; ///< How it gets its rows.
    size_t at;           ///< The `offsetof` the field that `kind` calls for.
    evo_array columns;   ///< Of evo_column. Events take an agent's place from `x` and `y`.
    const char *help;    ///< One line.
} evo_table;

/// A command changes a world between steps. A report only writes text or a table about it.
typedef struct evo_command {
    const char *name; ///< What users call it by.
    /// A command that refuses its arguments fails with EVO_INVALID before it changes anything. If
    /// memory runs out, the engine takes back its new rows, so it changes nothing else until it has
    /// all the memory that it needs.
    void (*run)(evo_step *step, const void *arguments);
    evo_array arguments;   ///< Of evo_param, each with its `at` in the struct that `run` is given.
    size_t arguments_size; ///< The size of that struct.
    const char *help;      ///< One line.
} evo_command;

/// A file or folder that a user wants to start from. The library lends it for one callback.
typedef struct evo_source {
    const char *path;     ///< As the user wrote it.
    const evo_json *json; ///< The file's contents; NULL for a folder.
    /// A folder's files, down to three levels, as paths that start with `path`, in sorted order.
    evo_list files;
    const char *real_path; ///< Absolute, with no links or dots. In a replay, only its last parts.
    uint32_t parts;        ///< Bit i is set if the user takes the importer's part i.
    /// The folders under `path` in which nothing is listed, as they are empty or lie too deep.
    evo_list unlisted;
} evo_source;

/// Parses one of the `files` of a source that the library has lent, for the caller to destroy. What
/// `configure` reads this way is kept: each world starts from those same contents, and a replay
/// holds a copy of them.
EVO_API evo_status evo_source_load(const evo_source *source, const char *path, evo_json **json,
                                   evo_error *error);

/// A reader for another program's files.
typedef struct evo_importer {
    const char *name; ///< Unique in its model.
    /// Whether the source is meant for this reader, sound or not.
    bool (*detect)(const evo_source *source);
    /// Sets the parameters that the source gives. `error` is never NULL, and starts as EVO_OK.
    evo_status (*configure)(const evo_source *source, evo_config *config, evo_error *error);
    /// Runs in place of the model's `start`.
    void (*start)(evo_step *step, const evo_source *source);
    const char *const *parts; ///< What a user may take or leave. Ends with NULL. May be NULL.
    const char *usual_parts;  ///< What is taken unless the user says, with commas between.
    const char *help;         ///< One line.
} evo_importer;

/// One entry of a picture's key.
typedef struct evo_legend {
    const char *name; ///< What a front end calls it.
    char glyph;       ///< Stands for it where there is no colour. 0 leaves it out there.
    uint32_t colour;  ///< 0xRRGGBB
} evo_legend;

/// What a person does to set off a control. Places are those of the picture. They go in as the
/// arguments `x` and `y`, rounded down if those are integers.
typedef enum evo_gesture {
    /// Paints: a command at each place passed, with the brush as any `radius`.
    EVO_GESTURE_DRAG = 0,
    EVO_GESTURE_CLICK = 1,   ///< The same, once for each click.
    EVO_GESTURE_HOVER = 2,   ///< Points: a report on the place.
    EVO_GESTURE_INSPECT = 3, ///< Selects an agent: a report on its `id`.
    /// This and the next four are held down in play, and share one command. It runs as play begins
    /// and whenever they change, with the settings of those that are held.
    EVO_GESTURE_HOLD_UP = 4,
    EVO_GESTURE_HOLD_DOWN = 5,   ///< Holds the key for down.
    EVO_GESTURE_HOLD_LEFT = 6,   ///< Holds the key for left.
    EVO_GESTURE_HOLD_RIGHT = 7,  ///< Holds the key for right.
    EVO_GESTURE_HOLD_BUTTON = 8, ///< Holds the pointer's button.
    EVO_GESTURE_AIM = 9,         ///< Points in play: a command at the place.
    EVO_GESTURE_LEAVE = 10,      ///< Ends play: a command.
} evo_gesture;

/// Ties a gesture to a command or report, so that a front end can offer it in any world. If the
/// command of a drag or click requires a text that is named for a table, and `settings` leave it
/// out, the user picks it from that table's column `name`.
typedef struct evo_control {
    const char *name;     ///< What a front end calls it.
    evo_gesture gesture;  ///< What sets it off.
    const char *command;  ///< The name of a command or report.
    const char *settings; ///< Further arguments, written as in a preset. May be NULL.
} evo_control;

/// A column of numbers in a snapshot that was written under older rules.
typedef struct evo_stored {
    const char *table;  ///< The name of its table.
    const char *name;   ///< Its own.
    evo_type type;      ///< Of its values.
    size_t count;       ///< How many it has, in all its rows.
    const void *values; ///< They last until the callback returns, and have not been checked.
} evo_stored;

/// A kind of world. Only `start` and `step` are required among the callbacks.
///
/// A model keeps nothing between callbacks except in its columns. A field of the state that no
/// declaration names starts as zero in every clone and loaded world, until `rebuild` fills it.
typedef struct evo_model_def {
    size_t size;            ///< `sizeof(evo_model_def)`
    const char *name;       ///< What users, scenarios and snapshots call it.
    const char *help;       ///< One line.
    uint32_t rules_version; ///< From 1. Raise it when a correction changes results.
    size_t state_size;      ///< The `sizeof` the model's state.
    void *user;             ///< For evo_step_user().

    evo_array params;    ///< Of evo_param. The engine adds `selection`.
    evo_array presets;   ///< Of evo_preset.
    evo_array tables;    ///< Of evo_table. Calls name a table by its index here.
    evo_array commands;  ///< Of evo_command.
    evo_array reports;   ///< Of evo_command.
    evo_array importers; ///< Of evo_importer.
    evo_array legend;    ///< Of evo_legend.

    /// What agents die of. Each cause has a statistic, deaths_NAME. This and the next two are lists
    /// of at most 32 names that end with NULL.
    const char *const *causes;
    const char *const *encounters; ///< What agents do to each other: see evo_step_encounter().
    const char *const *milestones; ///< What may happen for a first time: see evo_step_milestone().

    /// Refuses parameters that do not go together. Only they are set in `state`.
    evo_status (*check)(const void *state, evo_error *error);
    /// Sizes grids and arrays from parameters that are not live.
    void (*layout)(evo_step *step);
    /// Fills a new world. Derived columns are its own to fill, if it needs them.
    void (*start)(evo_step *step);
    /// One step.
    void (*step)(evo_step *step);
    /// Fails if state from a file is unsafe to run. Each column's own range has been checked. It
    /// also runs before a save, so that no file is written that would be refused.
    void (*verify)(evo_step *step);
    /// Works out what is derived: after a start, clone or load, a parameter's change, a kill, a
    /// change that was taken back, or a table's shrinking.
    void (*rebuild)(evo_step *step);
    /// Works out the derived columns that only statistics need, when someone asks for them.
    void (*measure)(evo_step *step);
    /// Draws. See render.h. Without it, agents that have an `x` and a `y` are shown on the first
    /// grid, or else within those columns' ranges, as discs with a colour for each founder.
    void (*draw)(evo_step *step);
    /// Adds founders of a group, such as a species, or of the usual one if `group` is NULL.
    /// Their genomes come from evo_step_founder_genome(). It refuses as a command does.
    void (*spawn)(evo_step *step, size_t count, const char *group);
    /// A new copy of an agent's genome, or NULL if it has none. For a model whose heritable columns
    /// do not say it all.
    evo_genome *(*genome)(evo_step *step, size_t row);
    /// A new copy of an agent's brain, run on what the agent now senses. NULL if it has none.
    evo_brain *(*brain)(evo_step *step, size_t row);

    // The rest is for front ends, and has no bearing on a run.

    evo_array controls;           ///< Of evo_control.
    const char *const *headlines; ///< The statistics most worth a chart. Ends with NULL.
    double pace;                  ///< Steps a second at which it is good to watch; 0 means 30.
    bool y_up;                    ///< The column `y` is the negative of the picture's y.
    /// The name by which `spawn` knows an agent's group. It must last until the world changes.
    const char *(*group)(evo_step *step, size_t row);

    /// Its callbacks may fail at any point, as a script's do. The engine then copies the state
    /// before each step and command, so that it can take back one that fails.
    bool rollback;

    const char *const *senses;  ///< Names for a brain's inputs. Ends with NULL.
    const char *const *actions; ///< Likewise, for its outputs.

    size_t fossils;     ///< The default of the key `fossils`. See fossils.h.
    double species_gap; ///< The default of the key `species_gap`. See species.h.

    /// Converts a stored column that the model lacks, or that has another type or size, or returns
    /// false to refuse the file. Columns come in the file's order, and `verify` runs after them
    /// all.
    bool (*migrate)(evo_step *step, const evo_stored *column);
} evo_model_def;

/// Its name.
EVO_API const char *evo_model_name(const evo_model *model);
/// Its line of help, or "".
EVO_API const char *evo_model_help(const evo_model *model);
/// The version of its rules, from 1.
EVO_API uint32_t evo_model_rules_version(const evo_model *model);
/// Steps a second at which it is good to watch.
EVO_API double evo_model_pace(const evo_model *model);
/// Whether the column `y` is the negative of the picture's y.
EVO_API bool evo_model_y_up(const evo_model *model);

/// Lists the parameters, `selection` included. This and the listings below return NULL past the
/// last, and the model owns what they return. A later release may list more, or in another order.
EVO_API const evo_param *evo_model_param(const evo_model *model, size_t index);
/// Lists the presets.
EVO_API const evo_preset *evo_model_preset(const evo_model *model, size_t index);
/// Lists the tables, the agents' first.
EVO_API const evo_table *evo_model_table(const evo_model *model, size_t index);
/// Lists the commands.
EVO_API const evo_command *evo_model_command(const evo_model *model, size_t index);
/// Lists the reports.
EVO_API const evo_command *evo_model_report(const evo_model *model, size_t index);
/// Lists the importers.
EVO_API const evo_importer *evo_model_importer(const evo_model *model, size_t index);
/// Lists the legend, in the order of evo_shape::legend.
EVO_API const evo_legend *evo_model_legend(const evo_model *model, size_t index);
/// Lists the controls.
EVO_API const evo_control *evo_model_control(const evo_model *model, size_t index);
/// Lists the statistics most worth a chart.
EVO_API const char *evo_model_headline(const evo_model *model, size_t index);
/// Lists the names of a brain's inputs.
EVO_API const char *evo_model_sense(const evo_model *model, size_t index);
/// Lists the names of its outputs.
EVO_API const char *evo_model_action(const evo_model *model, size_t index);
/// Lists the arguments of a command or report that a model has listed.
EVO_API const evo_param *evo_command_argument(const evo_command *command, size_t index);

/// The name of a statistic, or NULL past the last. Every model starts with `step`, `population`,
/// and the `births` and `deaths` of the latest step. `births_total`, `deaths_total` and each
/// cause's deaths_NAME count from the start.
EVO_API const char *evo_model_statistic(const evo_model *model, size_t index);
/// How many statistics evo_world_statistics() writes.
EVO_API size_t evo_model_statistic_count(const evo_model *model);

#endif
