// The engine's side of <evosim/rules.h>: it makes a model of a world's declarations, and runs its
// phases.
//
// The table stays in id order, for everything else in the library. Phases work on *rows*. In a
// small world those are the table's own. In a large one they are a copy that is sorted by place,
// made of each column when a phase first needs it, and written back at births, before host code and
// at the end of the step. An agent's row in the table is its *home*.
#ifndef EVOI_RULES_H
#define EVOI_RULES_H

#include <evosim/rules/frame.h>
#include <evosim/sparse.h>

#include "step/step.h"

enum { EVOI_AGENTS_TABLE, EVOI_CELLS_TABLE };

// The purposes of random streams, apart from those of host code.
enum {
    EVOI_DRAW_PHASE = 0x7fff0000,
    EVOI_DRAW_WEIGHTS = EVOI_DRAW_PHASE + 0x101,
    EVOI_DRAW_TICKET = EVOI_DRAW_PHASE + 0x200,
    EVOI_DRAW_LOTTERY = EVOI_DRAW_PHASE + 0x300,
    EVOI_DRAW_SCRAMBLE = EVOI_DRAW_PHASE + 0x400,
    EVOI_DRAW_CROWD = EVOI_DRAW_PHASE + 0x600,
};

typedef struct evoi_state {
    EVOI_COMMON_STATE
} evoi_state;

// A set of the agents' columns. Those that share a bit are treated alike.
typedef uint64_t evoi_columns;
#define EVOI_BIT_OF(column) ((evoi_columns)1 << (column) % 64)

typedef struct evoi_use {
    evoi_columns read, written;
} evoi_use;

// What the engine keeps after the world's own state.
typedef struct evoi_tail {
    uint32_t *links; // of sparse brains
    float *signals;  // that sparse and recurrent brains carry over
    evo_genome **graphs;
    evo_brain **brains;
    double sizes[2]; // of the brains, as they were laid out
    evo_activation activation;
    const char *blind, *scramble;    // the parameters; NULL in a world without senses
    uint64_t tidy_at;                // 1 more than the count of commands when a step last ended
    uint8_t lacks[EVOI_MOST_PHASES]; // what each phase has had to ask for. Only speed depends on it
    evoi_use uses[EVOI_DO_PLAN];     // likewise. Nothing is read until it has been run
    uint32_t added[EVOI_MOST_PHASES][EVOI_MOST_NUMBERS / 32]; // likewise, a bit for each inbox
    double totals[]; // the statistics; then the ledgers, as int64_t
} evoi_tail;

typedef struct evoi_items {
    const evoi_item *items;
    size_t count;
} evoi_items;

typedef struct evoi_rules {
    evoi_declarations declared;
    evoi_items of[EVOI_ROLES];
    evoi_items numbers; // the body, fields and genes, which follow one another
    evoi_items shown;   // the layers that are not derived
    size_t tail_at, total_count, sense_count;
    evoi_mind mind;
    uint8_t old_age; // a fate; that of the removed, if the world has no such cause
    const char *const *kind_names, *const *sense_names;
    evo_array counts, decorations;   // of evoi_extra
    evo_array legend;                // the kinds, labels, other layers and decorations, in turn
    const evoi_item *labelled;       // the layer that has labels, or NULL
    size_t painted;                  // how many of those have a colour
    void (*measure)(evo_step *step); // the world's own, or NULL
    void (*rebuild)(evo_step *step); // likewise
    void (*layout)(evo_step *step);  // likewise
    evoi_heap heap;
    evoi_scratch memory; // for the model's descriptors
} evoi_rules;

// A request for children, or an encounter. Ids outlast host code, and homes are quicker.
typedef struct evoi_wish {
    uint64_t id, other_id;
    uint32_t home, other_home, which;
    double amount;
} evoi_wish;

typedef struct evoi_wishes {
    evoi_wish *items;
    size_t count;
} evoi_wishes;

// One call of the model, on the stack.
typedef struct evoi_run {
    evo_step *step;
    const evoi_rules *rules;
    evoi_state *state;
    evoi_tail *tail;
    evoi_plan plan;
    evoi_frame frame;
    uint32_t flags;
    evoi_use used, ready; // by the latest phase, and for it

    bool packed;
    bool gathering;               // a lock
    bool sorted;                  // by bin, with `kept.starts` to say where each begins
    bool tidy_agents, tidy_cells; // no host code has run since they were brought within range
    bool looking; // the phase is run only to see what it gives, so its tallies do not count
    size_t count, first_home;
    size_t left_out;         // of the rows, at the table's end
    void **columns;          // see EVOI_COLUMN()
    uint32_t *ranks, *homes; // each agent's row, and the reverse; NULL if they are in order
    evoi_columns gathered;   // those that are in the order of the rows
    evoi_columns unwritten;  // those that differ from the table's
    const uint8_t *sides;    // by home, for EVOI_SIDE; may be NULL
    evoi_wishes births, encounters;
    evoi_scratch spent; // marks the scratch memory that host code has taken so far

    // Taken when first needed, and kept while the rows are.
    struct {
        uint32_t *starts, *entries;
        float *entry_x, *entry_y, *entry_radius;
        evoi_note *notes;
        evoi_sheaf *spans;
        size_t note_room, span_count;
        int64_t *inboxes[EVOI_MOST_NUMBERS];
    } kept;
} evoi_run;

static inline bool evoi_is_whole(const evoi_item *item)
{
    return item->type != EVO_F32 && item->type != EVO_F64 && item->role != EVOI_A_BLOCK;
}

// An end of the range that a command may set. Its arguments are doubles, in which a whole number
// of 2^53 or more might have been rounded.
static inline double evoi_settable(const evoi_item *item, double end)
{
    return evoi_is_whole(item) ? evoi_clamp(end, 1 - 0x1p53, 0x1p53 - 1) : end;
}

static inline uint8_t *evoi_fates(const evoi_run *run, int set)
{
    return run->columns[EVOI_COLUMN(set, EVOI_FATE)];
}

static inline uint32_t evoi_home_of(const evoi_run *run, size_t row)
{
    return run->homes ? run->homes[row] : (uint32_t)row;
}

static inline uint64_t evoi_id_of(const evoi_run *run, size_t row)
{
    return run->state->agents.id[run->first_home + evoi_home_of(run, row)];
}

static inline uint8_t evoi_kind_of(const evoi_run *run, size_t row)
{
    const uint8_t *kinds = run->columns[EVOI_COLUMN(EVOI_FROM, EVOI_KIND)];
    return kinds ? kinds[row] : 0;
}

static inline uint32_t evoi_row_of(const evoi_run *run, size_t home)
{
    return run->ranks ? run->ranks[home] : (uint32_t)home;
}

static inline evoi_column *evoi_rules_column(const evoi_run *run, const evoi_item *item)
{
    size_t table = item->role == EVOI_A_LAYER ? EVOI_CELLS_TABLE : EVOI_AGENTS_TABLE;
    return evoi_table_column(&run->step->tables[table], item->name);
}

static inline uint8_t evoi_kind_at(const evoi_run *run, size_t home)
{
    return run->state->kind ? run->state->kind[home] : 0;
}

static inline void evoi_set_input(void *state, const evoi_item *input, double value)
{
    evoi_column column = {.def.type = (evo_type)input->type, .data = (char *)state + input->at};
    evoi_column_set_number(&column, 0, value);
}

// The length of the space along an axis, which is that of its cells except on a continuum.
static inline double evoi_side(const evoi_run *run, size_t axis)
{
    return run->step->values.items[axis].number;
}

// Those of a world with several kinds. With one, they are stored as the first of `totals`.
static inline int64_t *evoi_ledgers(const evoi_rules *rules, evoi_tail *tail)
{
    return (int64_t *)(tail->totals + rules->total_count);
}

// Evaluates the body of EVO_WORLD for a state whose parameters are set.
void evoi_rules_plan(const evoi_rules *rules, void *state, uint64_t time, evoi_plan *plan);

// run.c
extern const float evoi_no_weights[EVO_DENSE_MAX_UNITS + 1];
void evoi_run_begin(evoi_run *run, evo_step *step);
void *evoi_run_take(evoi_run *run, void *kept, size_t count, size_t size); // lazily, into *kept
// The phase of that type, or EVOI_NOBODY.
uint32_t evoi_run_hook(const evoi_run *run, evoi_phase_type type);
// The phase that fills in the senses, or EVOI_NOBODY.
uint32_t evoi_run_sensing(const evoi_run *run);
// Runs a phase over `count` items, again if it lacked something. `requests` items may leave notes.
void evoi_run_phase(evoi_run *run, uint32_t phase, size_t count, size_t requests);
// Commits what a phase wrote, and applies what was added to the rows.
void evoi_run_receive(evoi_run *run);
// The value of a rule for each row. NULL if the world has no such rule, or on failure.
const double *evoi_run_ask(evoi_run *run, evoi_phase_type type);
// Runs the rule of EVO_DEVELOP, if there is one, on `count` agents of the table.
void evoi_run_develop(const evoi_run *run, size_t first, size_t count);
void evoi_run_agents(evoi_run *run, uint32_t phase);
void evoi_rules_start(evo_step *step);
void evoi_rules_step(evo_step *step);
void evoi_rules_spawn(evo_step *step, size_t count, const char *group);

// rows.c
// Makes rows of the agents from `first` on, in the table's order, unless there are rows already.
// False on failure.
bool evoi_run_pack(evoi_run *run, size_t first);
// The same for all, in an order that suits this phase and those that follow it.
bool evoi_run_pack_for(evoi_run *run, uint32_t phase);
// The same, in the table's order even if there are rows, with the table brought up to date.
bool evoi_run_pack_in_order(evoi_run *run);
// Puts some columns in the order of the rows.
void evoi_run_gather(evoi_run *run, evoi_columns columns);
void *evoi_run_lend(const evoi_frame *frame, int set, int column);
// Starts some rows of the columns that are `ready` to be written as a copy of what they replace.
void evoi_run_mirror(const evoi_run *run, size_t begin, size_t end);
// Brings whatever host code may have left in the tables within its ranges.
void evoi_run_confine(evoi_run *run);
// Keeps what the latest phase has written.
void evoi_run_commit(evoi_run *run);
// Notes that some columns of the rows have new values.
void evoi_run_changed(evoi_run *run, evoi_columns columns);
// Makes room for children; and copies those that are listed to the end of the table.
bool evoi_run_expect(evoi_run *run, size_t count);
void evoi_run_deliver(evoi_run *run, const uint32_t *children, size_t count);
// The bytes that one row has in a column.
size_t evoi_run_width(const evoi_run *run, size_t column);
// Brings the table up to date, and returns a fate for each agent and `more`. NULL on failure.
uint8_t *evoi_run_write_back(evoi_run *run, size_t more);
// Tells of the encounters and removes the dead. There are then no rows.
void evoi_run_unpack(evoi_run *run, uint8_t *fates);

// places.c
// Gives the rows an order by place, or in a check by chance, unless the phases from this one on
// have nothing to gain by it.
void evoi_run_sort(evoi_run *run, uint32_t phase);
void evoi_run_index(evoi_run *run);
void evoi_run_index_radii(evoi_run *run);
// Asks for the cells around some sorted rows.
void evoi_run_fetch_ground(const evoi_run *run, size_t begin, size_t end);

// crowds.c: moves the entries that EVO_CROWD hides to before the first bin. False if there are
// none.
bool evoi_run_thin(evoi_run *run);

// conflicts.c
void evoi_run_forget_answers(evoi_run *run);
void evoi_run_settle(evoi_run *run, uint32_t phase, const evoi_brood *broods, size_t brood_count);

// births.c
void evoi_run_births(evoi_run *run, uint32_t phase);
void evoi_run_generation(evoi_run *run, uint32_t phase);
void evoi_run_arrivals(evoi_run *run, uint32_t phase);

// minds.c
void evoi_rules_layout(evo_step *step);
void evoi_rules_rebuild(evo_step *step);
void evoi_rules_verify(evo_step *step);
void evoi_run_check_brains(evoi_run *run);
void evoi_run_check_genome(evoi_run *run, const evo_genome *genome);
// Gives the agents from `first` on their weights. `parents` has two table rows for each, or is
// NULL.
void evoi_run_endow(evoi_run *run, size_t first, const size_t *parents);
// The column of the agents' table that a member of the tail points to. A world may rename those.
const evoi_column *evoi_tail_column(const evoi_run *run, size_t member);
void evoi_run_lend_weights(evoi_run *run);
void evoi_run_sense(evoi_run *run, uint32_t phase);
void evoi_run_think(evoi_run *run, bool choosing);
evo_brain *evoi_rules_brain(evo_step *step, size_t row);

// impair.c

typedef struct evoi_knock_out {
    const char *blind, *scramble; // lists of senses, or NULL
    uint32_t kinds;               // a bit for each that it applies to
    uint64_t key;                 // of the lot that divides the founders into halves
    double *ledgers;              // unless NULL, these gain what a frame's do
} evoi_knock_out;

static inline bool evoi_is_impaired(const evoi_knock_out *knock_out, uint64_t founder)
{
    return evoi_key_branch(knock_out->key, founder) >> 63;
}

// Fails the step unless all that two lists name are senses. Either may be NULL.
void evoi_rules_check_senses(evo_step *step, const char *blind, const char *scramble);
void evoi_run_impair(evoi_run *run, uint32_t phase);
// For `sides`, of the rows that are being packed. NULL outside a knock-out.
const uint8_t *evoi_run_sides(const evoi_run *run);
// A bit for each kind. 0 in any other model.
uint32_t evoi_rules_mindless(evo_step *step);

// define.c: brings the typed parameters up to date, and checks them.
evo_status evoi_rules_bind(const evoi_rules *rules, void *state, evo_error *error);

// look.c
void evoi_rules_measure(evo_step *step);
void evoi_rules_draw(evo_step *step);
const char *evoi_rules_group(evo_step *step, size_t row);

enum { EVOI_MOST_ARGUMENTS = 128 };
typedef struct evoi_arguments {
    int64_t id;
    int with;
    bool header;
    double x, y, radius, values[EVOI_MOST_ARGUMENTS];
} evoi_arguments;
void evoi_rules_cell(evo_step *step, const void *arguments);
void evoi_rules_decisions(evo_step *step, const void *arguments);
void evoi_rules_edit(evo_step *step, const void *arguments);
void evoi_rules_paint(evo_step *step, const void *arguments);
void evoi_rules_input(evo_step *step, const void *arguments);

// trace.c: while a world is being checked, digests of all that a phase may have changed.
void evoi_run_trace(const evoi_run *run, uint32_t phase);

// watch.c: `phase` has just run, or is NULL before the first.
void evoi_run_watch(evoi_run *run, const evoi_phase *phase);

#endif
