// The types that a world's declarations yield.
#ifndef EVOSIM_RULES_TYPES_H
#define EVOSIM_RULES_TYPES_H

#include <evosim/rules/frame.h>
#include <evosim/rules/lists.h>

#ifndef KINDS
#error "define KINDS, with at least one KIND(name, founders, lifetime, colour), before rules.h"
#endif
#if defined GRID + defined PLANE + defined CONTINUUM > 1
#error "define only one of GRID, PLANE and CONTINUUM"
#endif
#if defined ACTIONS && !defined SENSES
#error "a brain needs SENSES as well as ACTIONS"
#endif

#define EVOI_APPLY(macro, ...) macro(__VA_ARGS__)
#define EVOI_FIRST(a, b, c) a
#define EVOI_SECOND(a, b, c) b
#define EVOI_THIRD(a, b, c) c

#ifndef BOARD
#define BOARD uint8_t evoi_blank;
#endif

/// What happens at the edges: the last word of GRID and PLANE.
enum { EVO_WALLED, EVO_WRAPPED };

// A body's parts, written as fields are. Its place is apart, since the engine reads that.
#ifdef GRID
#define EVOI_SPACE GRID
typedef int evoi_length;
#ifdef DIAGONALS
#define EVOI_LAST_HEADING 7
#else
#define EVOI_LAST_HEADING 3
#endif
#define EVOI_BODY(FIELD) FIELD(uint8_t, heading, 0, 0, EVOI_LAST_HEADING, "Where it faces")
#elif defined PLANE
#define EVOI_SPACE PLANE
typedef float evoi_length;
#define EVOI_BODY(FIELD)                                                         \
    FIELD(float, heading_x, 1, -1, 1, "The rightward part of where it faces")    \
    FIELD(float, heading_y, 0, -1, 1, "The downward part of where it faces")     \
    FIELD(float, speed, 0, -FLT_MAX, FLT_MAX, "The length of its latest stride") \
    FIELD(float, radius, 0.5f, 0, FLT_MAX, "Of its body")
#elif defined CONTINUUM
#define EVOI_SPACE CONTINUUM
typedef double evoi_length;
#define EVOI_BODY(FIELD) FIELD(double, radius, 0.5, 0, 1e6, "Of its body")
#else
#define EVOI_BODY(FIELD)
#endif

#ifdef CONTINUUM
typedef double evoi_side;
#define EVOI_LONGEST 1e6
#define EVOI_PLACE evo_field_named_x, evo_field_named_y,
#define EVOI_WRAPS false
#define EVOI_ACROSS ((int)c->frame.across)
#define EVOI_DOWN ((int)c->frame.down)
#define EVOI_SIDES(FIXED)                                                                   \
    FIXED(double, width, EVOI_APPLY(EVOI_FIRST, EVOI_SPACE), 1, 1e6, "The distance across") \
    FIXED(double, height, EVOI_APPLY(EVOI_SECOND, EVOI_SPACE), 1, 1e6, "The distance down")
#elif defined EVOI_SPACE
typedef int evoi_side;
#define EVOI_LONGEST 32768
#define EVOI_ACROSS c->params.width
#define EVOI_DOWN c->params.height
#define EVOI_PLACE evo_field_named_x, evo_field_named_y,
#define EVOI_WRAPS (EVOI_APPLY(EVOI_THIRD, EVOI_SPACE) == EVO_WRAPPED)
#define EVOI_SIDES(FIXED)                                                           \
    FIXED(int, width, EVOI_APPLY(EVOI_FIRST, EVOI_SPACE), 1, 32768, "Cells across") \
    FIXED(int, height, EVOI_APPLY(EVOI_SECOND, EVOI_SPACE), 1, 32768, "Cells down")
#else
#define EVOI_PLACE
#define EVOI_SIDES(FIXED)
#endif

#define EVOI_PARAMS(PARAM, FIXED) \
    EVOI_SIDES(FIXED)             \
    EVOI_OWN_PARAMS(PARAM, FIXED) \
    PARAM(float, mutation, 1, 0, 1000, "Scales every chance of a mutation; 0 stops them")

// Everything in an agent that is one number, but for its place.
#define EVOI_NUMBERS(EACH) EVOI_BODY(EACH) EVOI_FIELDS(EACH) EVOI_GENES(EACH)

#define EVOI_MEMBER(type, name, ...) type name;
#define EVOI_ENUMERATOR(name, ...) name,
#define EVOI_NUMBER_INDEX(type, name, ...) evo_field_named_##name,
#define EVOI_LAYER_INDEX(type, name, ...) evo_layer_named_##name,
#define EVOI_BLOCK_INDEX(name, ...) evo_weights_named_##name,
#define EVOI_BLOCK_LENGTH(name, length, ...) evoi_length_of_##name = (length),
#define EVOI_LEDGER_INDEX(name, ...) evo_ledger_named_##name,
#define EVOI_ENCOUNTER_INDEX(name) evo_encounter_named_##name,
#define EVOI_CAUSE_INDEX(name) evo_cause_named_##name,
#define EVOI_ACTION_INDEX(name) evo_action_named_##name,

#ifdef SENSES
#define EVOI_ONE(name) float name;
#define EVOI_MANY(name, length) float name[length];

/// A brain's inputs, which start as 0.
typedef struct senses {
    EVOI_SENSES(EVOI_ONE, EVOI_MANY)
} senses;
#endif

// A misspelt name is reported as one of these, undeclared.
enum { KINDS(EVOI_ENUMERATOR) EVOI_KIND_COUNT };
enum { EVOI_PLACE EVOI_NUMBERS(EVOI_NUMBER_INDEX) EVOI_NUMBER_COUNT };
enum { EVOI_LAYERS(EVOI_LAYER_INDEX) EVOI_LAYER_COUNT };
enum { EVOI_WEIGHTS(EVOI_BLOCK_INDEX) EVOI_BLOCK_COUNT, EVOI_WEIGHTS(EVOI_BLOCK_LENGTH) };
enum { EVOI_LEDGERS(EVOI_LEDGER_INDEX) EVOI_LEDGER_COUNT };
enum { EVOI_TALLIES = (int)EVOI_LEDGER_COUNT * (int)EVOI_KIND_COUNT };
enum { EVOI_ENCOUNTERS(EVOI_ENCOUNTER_INDEX) EVOI_ENCOUNTER_COUNT };
enum { EVOI_ALIVE, EVOI_CAUSES(EVOI_CAUSE_INDEX) };

/// In place of a kind: agents of every kind.
enum { EVO_ANY = -1 };

typedef struct evoi_params {
    EVOI_PARAMS(EVOI_MEMBER, EVOI_MEMBER)
} evoi_params;

typedef struct evoi_inputs {
    EVOI_INPUTS(EVOI_MEMBER)
    uint8_t evoi_end;
} evoi_inputs;

typedef struct evoi_board {
    BOARD
} evoi_board;

/// What host code has written to the world's `board`, for a rule to read. It is not saved, so fill
/// it in a host phase of the same step.
#define evo_board(c) ((EVOI_GLOBAL const evoi_board *)(c)->frame.board)

/// A private copy of one agent, with each field and gene that the world declares.
typedef struct agent {
    uint64_t id;  ///< 0 stands for nobody, and a child has none until it is born.
    uint8_t kind; ///< One of KINDS. A rule may change it.
#ifdef EVOI_SPACE
    evoi_length x, y;
    /// Of another agent: how far away it is, the way to it, and that way in the seeker's own frame.
    float distance, dx, dy, ahead, left;
#endif
    EVOI_NUMBERS(EVOI_MEMBER)
    uint32_t evoi_row, evoi_age, evoi_children;
} agent;

/// A private copy of one cell, with each layer that the world declares.
typedef struct cell {
    int x, y;
    EVOI_LAYERS(EVOI_MEMBER)
} cell;

#ifdef ACTIONS
enum { EVOI_ACTIONS(EVOI_ACTION_INDEX) };

/// A brain's outputs.
typedef struct actions {
    EVOI_ACTIONS(EVOI_ONE)
} actions;

/// The number by which EVO_CHOOSE names an action.
#define EVO_ACTION(name) evo_action_named_##name
#endif

#define EVOI_COLUMN_OF(name) (EVOI_OWN + evo_field_named_##name)
#define EVOI_MEMORY_COLUMN (EVOI_OWN + EVOI_NUMBER_COUNT)

/// What a rule works through. It may read `params`, `inputs` and `time`, the steps done so far.
typedef struct evo_ctx {
    evoi_params params;
    evoi_inputs inputs;
    uint64_t time;

    evoi_frame frame;
    EVOI_GLOBAL void *columns[EVOI_SETS][EVOI_MEMORY_COLUMN + 1];
#if EVO_ON_HOST
    const evoi_frame *lender;
#endif
    size_t next, end;
    uint32_t phases_passed, flags;
    agent *me;
    EVOI_GLOBAL const float *weights[EVOI_BLOCK_COUNT + 1];
    uint64_t key, draws, notes, first_note, notes_end;
    uint32_t fate, own_notes, prey;
    uint32_t author, mate; // rows. A child's parent tells for it
    int cell;
    bool claims_cell, alone; // the latter in a phase whose cells may not look at others
    float prey_distance;
    uint64_t prey_id;
    uint32_t side;
    bool remembers; // `memory` holds this agent's

    // An array that is indexed at run time would keep all of the above out of registers.
    float *memory;
    int64_t *ledgers;  // of side 0, and then of side 1
    uint64_t *tellers; // for each encounter, the complement of the least id that has told of it
} evo_ctx;

// A phase borrows every column, and the compiler drops the calls for those that its rule does not
// use. So the engine learns which columns to sort and to copy, and it costs nothing for each agent.
#if EVO_ON_HOST
EVOI_IF_NEEDED void *evoi_borrow(const evoi_frame *lender, int set, int column)
{
    return lender->lend(lender, set, column);
}
#define EVOI_LENT(set, column) evoi_borrow(c->lender, set, column)
#else
#define EVOI_LENT(set, column) c->frame.columns ? c->frame.columns[EVOI_COLUMN(set, column)] : 0
#endif
#define EVOI_BORROW(column)                                       \
    c->columns[EVOI_FROM][column] = EVOI_LENT(EVOI_FROM, column); \
    c->columns[EVOI_TO][column] = EVOI_LENT(EVOI_TO, column);     \
    c->columns[EVOI_CHILD][column] = EVOI_LENT(EVOI_CHILD, column);
#define EVOI_BORROW_NUMBER(type, name, ...) EVOI_BORROW(EVOI_COLUMN_OF(name))

EVOI_INLINE void evoi_borrow_columns(evo_ctx *c){
    EVOI_BORROW(EVOI_CHILDREN) EVOI_BORROW(EVOI_BORN) EVOI_BORROW(EVOI_ID) EVOI_BORROW(EVOI_SIDE)
        EVOI_BORROW(EVOI_FATE) EVOI_BORROW(EVOI_KIND)
#ifdef EVOI_SPACE
            EVOI_BORROW(EVOI_COLUMN_OF(x)) EVOI_BORROW(EVOI_COLUMN_OF(y))
#endif
                EVOI_NUMBERS(EVOI_BORROW_NUMBER)
#ifdef MEMORY
                    EVOI_BORROW(EVOI_MEMORY_COLUMN)
#endif
}

#define EVOI_IN(set, type, column) ((EVOI_GLOBAL type *)c->columns[set][column])
#define EVOI_LOAD(type, name, ...) to->name = EVOI_IN(EVOI_FROM, type, EVOI_COLUMN_OF(name))[row];

EVOI_INLINE bool evoi_is_alive(const evo_ctx *c, size_t row)
{
    return EVOI_IN(EVOI_FROM, uint8_t, EVOI_FATE)[row] == EVOI_ALIVE;
}

// As it stood when the phase began. The compiler drops whatever the rule does not use.
EVOI_INLINE void evoi_load(const evo_ctx *c, size_t row, agent *to)
{
    uint64_t born = EVOI_IN(EVOI_FROM, uint64_t, EVOI_BORN)[row];
    to->id = EVOI_IN(EVOI_FROM, uint64_t, EVOI_ID)[row];
    to->kind = EVOI_KIND_COUNT > 1 ? EVOI_IN(EVOI_FROM, uint8_t, EVOI_KIND)[row] : 0;
    to->evoi_row = (uint32_t)row;
    to->evoi_age = (uint32_t)EVOI_CLAMP((int64_t)(c->time - born), 0, 0x7fffffff);
    to->evoi_children =
        EVOI_IN(EVOI_FROM, uint32_t, EVOI_CHILDREN)[c->frame.homes ? c->frame.homes[row] : row];
#ifdef EVOI_SPACE
    EVOI_LOAD(evoi_length, x, )
    EVOI_LOAD(evoi_length, y, )
#endif
    EVOI_NUMBERS(EVOI_LOAD)
}

/// An agent that stands for none: its `id` and every field are 0.
EVOI_INLINE agent evo_nobody(void)
{
#ifdef __cplusplus
    return agent{};
#else
    return (agent){0};
#endif
}

#endif
