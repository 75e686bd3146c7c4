// What a world's compiled rules and the engine hand each other. None of it is promised: the engine
// refuses rules that were compiled with another EVOI_LAYOUT_VERSION.
#ifndef EVOSIM_RULES_FRAME_H
#define EVOSIM_RULES_FRAME_H

#include <evosim/rules/portable.h>

enum {
    EVOI_LAYOUT_VERSION = 5,
    EVOI_MOST_PHASES = 32,
    EVOI_MOST_EXTRAS = 64,
    EVOI_MOST_KINDS = 16,
    EVOI_MOST_LAYERS = 8,
    EVOI_MOST_CAUSES = 32,
    EVOI_MOST_BLOCKS = 4, // of weights
    EVOI_MOST_LITTER = 255,
    EVOI_MOST_NOTES = 6, // that one agent leaves in a phase, apart from what it tells
    EVOI_CHUNK = 64,     // every range of items starts at a multiple of this
    EVOI_LANES = 4,
    EVOI_WIDE = 8, // the entries that a search for pairs takes at once
    EVOI_MOST_NUMBERS = 128,
    EVOI_NOT_BORN = 255, // a fate
};

/// In place of a layer's colour: it follows from the rest of the world, so it is not saved, drawn
/// or painted. The world's `rebuild` fills it, and also runs after painting, so it must not
/// allocate.
#define EVO_DERIVED_LAYER 0x1000000

#define EVOI_NOBODY 0xffffffffu
#define EVOI_YOUNG 0x80000000u // marks a child's row

// Agents lie in columns: these, then the place, body, fields, genes and memory. Only those from
// EVOI_FATE on can change. EVOI_SIDE is 1 for an agent whose ledgers an experiment counts a second
// time, apart. It is NULL if there is no experiment, as EVOI_KIND is if there is one kind.
// Few rules read the first, which is left in the table's order.
enum { EVOI_CHILDREN, EVOI_BORN, EVOI_ID, EVOI_SIDE, EVOI_FATE, EVOI_KIND, EVOI_OWN };

// A phase reads the first set of columns. It writes what it changes to the second, which starts as
// a copy and then takes the first one's place, and children to the third.
enum { EVOI_FROM, EVOI_TO, EVOI_CHILD, EVOI_SETS };
#define EVOI_COLUMN(set, column) ((size_t)(column)*EVOI_SETS + (size_t)(set))

// Space is cut into bins, which are numbered line by line.
typedef struct evoi_bins {
    uint32_t across, down;
    float per_x, per_y;
} evoi_bins;

EVOI_INLINE uint32_t evoi_bin_of(evoi_bins bins, float x, float y)
{
    float column = x * bins.per_x, line = y * bins.per_y;
    float last_column = (float)(int)(bins.across - 1), last_line = (float)(int)(bins.down - 1);
    return (uint32_t)(int)EVOI_CLAMP(line, 0, last_line) * bins.across
           + (uint32_t)(int)EVOI_CLAMP(column, 0, last_column);
}

typedef enum evoi_verb {
    EVOI_CLAIM_AGENT,
    EVOI_CLAIM_CELL,
    EVOI_BREED,
    EVOI_TELL,
    EVOI_ASK, // this and the next two plus a layer
    EVOI_DEPOSIT = EVOI_ASK + EVOI_MOST_LAYERS,
    EVOI_PUT = EVOI_DEPOSIT + EVOI_MOST_LAYERS,
    EVOI_VERBS = EVOI_PUT + EVOI_MOST_LAYERS,
} evoi_verb;

// A request that the engine settles once the phase is over.
typedef struct evoi_note {
    uint32_t row, target; // the target is a cell or a row
    uint32_t verb, which; // which encounter, or how many children
    double amount;
} evoi_note;

// The notes of the range that starts at a chunk.
typedef struct evoi_sheaf {
    uint64_t first, count;
} evoi_sheaf;

typedef struct evoi_brood {
    uint32_t parent, mate; // rows
    uint32_t first, count; // among the young
    uint32_t nth;          // of the first child, among its parent's in this phase
} evoi_brood;

// What a phase tells the engine. If it lacked something, the engine runs it again.
enum {
    EVOI_LACKS_INDEX = 1,
    EVOI_LACKS_INBOX = 2,
    EVOI_TOO_MANY_NOTES = 4,
    EVOI_READS_LAYERS = 8,
    EVOI_LACKS_RADIUS = 16,
    EVOI_LACKS_ROOM = 32,
    EVOI_DEATHS = 64,
};

// The phases that every world has, numbered after its own.
enum {
    EVOI_DO_CONFINE = EVOI_MOST_PHASES,
    EVOI_DO_RECEIVE,
    EVOI_DO_FOUND,
    EVOI_DO_LAY,
    EVOI_DO_PLAN,
    EVOI_DO_CONFINE_CELLS,
};

// All that one phase may read and write. An answer that nobody asked for is NULL.
typedef struct evoi_frame {
    uint64_t key, time;
    uint32_t phase, given; // the founders have genomes from the user
    EVOI_GLOBAL const void *params, *inputs, *board;
    EVOI_GLOBAL void *EVOI_GLOBAL const *columns;
    EVOI_GLOBAL const uint32_t *homes; // each row's in the table; NULL if they are the same
    EVOI_GLOBAL uint32_t *flags;
    uint32_t bereaved; // some rows may be dead

    evoi_bins bins;
    uint32_t across, down;               // the cells
    float largest_radius;                // once there is an `entry_radius`
    EVOI_GLOBAL const uint32_t *starts;  // of each bin's entries
    EVOI_GLOBAL const uint32_t *entries; // the rows that a crush hides, and then bin after bin
    EVOI_GLOBAL const float *entry_x, *entry_y; // all four may be read EVOI_WIDE past their end
    EVOI_GLOBAL const float *entry_radius;      // NULL until it is asked for
    EVOI_GLOBAL void *layers[EVOI_MOST_LAYERS], *new_layers[EVOI_MOST_LAYERS];

    uint32_t room,
        heard; // the notes that an item has room for; a bit for each encounter that counts
    EVOI_GLOBAL evoi_note *notes;
    EVOI_GLOBAL evoi_sheaf *spans;
    uint32_t observed;           // if not, only the first of each encounter counts
    EVOI_GLOBAL uint32_t *added; // a bit for each number whose inbox a rule has lacked
    EVOI_GLOBAL int64_t *EVOI_GLOBAL const *inboxes; // for each number, NULL or a sum for each row
    EVOI_GLOBAL int64_t *ledgers; // of all by ledger and kind, and then of side 1
    EVOI_GLOBAL const uint32_t *won_agents, *won_cells, *takers; // each plus 1, or 0
    EVOI_GLOBAL const int64_t *granted[EVOI_MOST_LAYERS];

    uint32_t sense_stride, action_stride;
    EVOI_GLOBAL float *senses;
    EVOI_GLOBAL const void *surveyed; // in the table's order
    EVOI_GLOBAL const float *actions;
    EVOI_GLOBAL const uint8_t *choices;
    EVOI_GLOBAL const float *EVOI_GLOBAL const *weights; // for each row, each block
    EVOI_GLOBAL const float *no_weights;
    EVOI_GLOBAL const uint32_t *links; // of sparse brains, in the table's order
    int link_count;

    EVOI_GLOBAL const evoi_brood *broods;
    EVOI_GLOBAL double *results;

    // For the host alone.
    EVOI_GLOBAL void *state, *plan;
#if EVO_ON_HOST
    void *(*lend)(const struct evoi_frame *frame, int set, int column); // and notes its use
#endif
} evoi_frame;

typedef enum evoi_phase_type {
    EVOI_EACH,
    EVOI_PAIRS,
    EVOI_SENSE, // the next is one of the two below
    EVOI_ACT,
    EVOI_CHOOSE,
    EVOI_LOOK, // senses for a brain of the world's own, and changes its agent
    EVOI_CELLS,
    EVOI_CELLS_ALONE, // no cell looks at another
    EVOI_BIRTHS,
    EVOI_GENERATION,
    EVOI_ARRIVE,
    EVOI_HOST,

    // These run when they are needed, and not in their turn.
    EVOI_FOUND,
    EVOI_DEVELOP,
    EVOI_RETIRE,
    EVOI_LAY,
    EVOI_MERIT,
    EVOI_COLOUR,
    EVOI_BEGIN,
    EVOI_CONCEIVE,
} evoi_phase_type;

#if EVO_ON_HOST

#include <evosim/registry.h>
#include <evosim/render.h>
#include <evosim/step.h>

typedef struct evoi_phase {
    evoi_phase_type type;
    const char *name;
    void (*host)(evo_step *step);
    int kind;
    double amount;
} evoi_phase;

typedef struct evoi_heredity {
    double limit, spread; // the range of weights, and the deviation of founders'
    double chance, size;  // of a mutation; a size of 0 draws the weight afresh
} evoi_heredity;

typedef enum evoi_mind { EVOI_DENSE, EVOI_RECURRENT, EVOI_SPARSE, EVOI_GRAPH } evoi_mind;

// A statement that adds to what users see of a world.
typedef enum { EVOI_PRESET, EVOI_BRUSH, EVOI_LABEL, EVOI_COUNT, EVOI_DECORATION } evoi_extra_type;
typedef struct evoi_extra {
    evoi_extra_type type;
    const char *name, *settings, *help;
    uint8_t layer, least, most;
    char glyph;
    uint32_t colour;
    void (*draw)(evo_step *step, evo_shape style);
} evoi_extra;

// What the body of EVO_WORLD says, under the present parameters.
typedef struct evoi_plan {
    uint32_t count;
    evoi_phase phases[EVOI_MOST_PHASES];
    double founders[EVOI_MOST_KINDS], lifetimes[EVOI_MOST_KINDS];
    double cap, mutation, cell_size, crowd_side, crowd_most;
    bool sexual, linear_outputs, trusts_host;
    const char *selection;
    uint32_t rules_version;

    evoi_mind mind;
    double sizes[2];
    evo_activation activation;
    uint32_t mindless; // a bit for each kind
    evoi_heredity brain, blocks[EVOI_MOST_BLOCKS];
    void (*undertakers[EVOI_MOST_CAUSES + 1])(evo_step *step, size_t row); // by fate
    void (*herald)(evo_step *step, size_t milestone, size_t row, size_t other);
    void (*define)(evo_model_def *definition);
    void (*survey)(evo_step *step, void *senses, bool acting);
    // Runs after each attempt at a phase. One that does not stand is made again.
    void (*audit)(evo_step *step, const char *phase, bool stands);
    evo_error refusal;
    double pace;
    const char *const *headlines;
    uint32_t extra_count;
    const evoi_extra *extras[EVOI_MOST_EXTRAS];
} evoi_plan;

typedef enum evoi_role {
    EVOI_A_PARAM,
    EVOI_A_FIXED,
    EVOI_AN_INPUT,
    EVOI_A_KIND,
    EVOI_A_BODY,
    EVOI_A_FIELD,
    EVOI_A_GENE,
    EVOI_A_MEMORY,
    EVOI_A_BLOCK,
    EVOI_A_LAYER,
    EVOI_A_SENSE,
    EVOI_AN_ACTION,
    EVOI_A_CAUSE,
    EVOI_AN_ENCOUNTER,
    EVOI_A_LEDGER,
    EVOI_ROLES,
} evoi_role;

// One line of a world's declarations.
typedef struct evoi_item {
    const char *name;
    evoi_role role;
    int type;  // an evo_type, or an evo_param_type
    size_t at; // in the state
    double initial, min, max;
    size_t length;
    uint32_t colour;
    const char *help; // of a kind, the text of its lifetime
} evoi_item;

typedef struct evoi_declarations {
    uint32_t layout_version;
    const char *name, *help;
    const evoi_item *items;
    size_t item_count, state_size, params_at, inputs_at, board_at;
    bool on_grid, on_plane, on_continuum;
    void (*usual)(float *low, float *high); // the ranges of its senses, or NULL
    void (*bind)(void *state);              // brings its typed parameters up to date
    void (*run)(const evoi_frame *frame, uint32_t begin, uint32_t end);
} evoi_declarations;

// How every world's state starts.
#define EVOI_COMMON_STATE   \
    evo_agents agents;      \
    evo_grid cells;         \
    uint8_t *kind;          \
    evo_networks *networks; \
    evo_networks *weights[EVOI_MOST_BLOCKS];

// What EVO_WORLD calls.
EVO_API evo_status evo_registry_add_rules(evo_registry *registry,
                                          const evoi_declarations *declarations, evo_error *error);

/// What a model was made from, for bindings that extend it. NULL unless it is a world of rules.
EVO_API const evoi_declarations *evo_model_rules(const evo_model *model);

/// For host code: adds `count` founders of a kind, as at the start, and returns the first one's
/// row, or EVO_NO_ROW on failure.
EVO_API size_t evo_step_found(evo_step *step, int kind, size_t count);

/// For host code, in a world that lists #EVO_CONCEIVE: adds a child for each of the rows in
/// `parents`, with genes and a brain that have mutated. `mates` has as many rows, or is NULL.
EVO_API void evo_step_breed(evo_step *step, const size_t *parents, const size_t *mates,
                            size_t count);

/// For host code: adds to the ledger that EVO_LEDGER() names, under a kind.
EVO_API void evo_step_tally(evo_step *step, int kind, int ledger, double amount);

/// For host code: what each agent senses now, as the world's type `senses`, in id order and as
/// scratch memory. NULL on failure, or if the world has no brains.
EVO_API const void *evo_step_senses(evo_step *step);

/// For host code: a smooth random map that wraps, with hills about `scale` cells apart, as scratch
/// memory. Each cell holds the share of the cells that lie lower, so `map[cell] < 0.2` marks a
/// fifth of the land, in patches. Maps with different `purpose`s are unrelated. NULL on failure.
EVO_API const float *evo_step_patches(evo_step *step, uint32_t purpose, double scale);

#endif
#endif
