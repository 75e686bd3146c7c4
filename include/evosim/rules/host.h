// What only the host needs of a world: its state and its descriptors.
#ifndef EVOSIM_RULES_HOST_H
#define EVOSIM_RULES_HOST_H

#include <evosim/evosim.h>
#include <evosim/rules/loops.h>

// Any other type is reported as one of these, undeclared.
enum {
    evo_field_of_type_float = EVO_F32,
    evo_field_of_type_double = EVO_F64,
    evo_field_of_type_int = EVO_I32,
    evo_field_of_type_uint8_t = EVO_U8,
    evo_field_of_type_uint16_t = EVO_U16,
    evo_field_of_type_int32_t = EVO_I32,
    evo_field_of_type_uint32_t = EVO_U32,
    evo_field_of_type_int64_t = EVO_I64,
    evo_field_of_type_uint64_t = EVO_U64,
    evo_field_of_type_bool = EVO_U8,
    evo_parameter_of_type_float = EVO_REAL,
    evo_parameter_of_type_double = EVO_REAL,
    evo_parameter_of_type_int = EVO_INTEGER,
    evo_parameter_of_type_bool = EVO_FLAG,
};
typedef double evo_stored_parameter_of_type_float, evo_stored_parameter_of_type_double;
typedef int64_t evo_stored_parameter_of_type_int;
typedef bool evo_stored_parameter_of_type_bool;

#define EVOI_POINTER(type, name, ...) type *name;
#define EVOI_SETTING(type, name, ...) evo_stored_parameter_of_type_##type name;

#ifndef STATE
#define STATE
#endif

/// What evo_step_state() gives to host code: `params`, `inputs` and `board`, the `agents` in id
/// order, the `cells`, a pointer to the column of each field, gene and layer, and any members that
/// STATE lists.
typedef struct world {
    EVOI_COMMON_STATE
    evoi_params params;
    evoi_inputs inputs;
    evoi_board board;
    struct {
        EVOI_PARAMS(EVOI_SETTING, EVOI_SETTING)
    } evoi_settings;
#ifdef EVOI_SPACE
    evoi_length *x, *y;
#endif
    EVOI_NUMBERS(EVOI_POINTER)
    EVOI_LAYERS(EVOI_POINTER)
    float *memory;
    STATE
    MORE_STATE
} world;

#define EVOI_FETCH(type, name, ...) copy.name = w->name[row];

/// For host code: a copy of the agent in a row, with its id, kind, body, fields and genes. It is
/// for functions that host code shares with the rules.
static inline agent evo_agent_in(const world *w, size_t row)
{
    agent copy = evo_nobody();
    copy.id = w->agents.id[row];
    copy.kind = w->kind ? w->kind[row] : 0;
#ifdef EVOI_SPACE
    EVOI_FETCH(evoi_length, x, )
    EVOI_FETCH(evoi_length, y, )
#endif
    EVOI_NUMBERS(EVOI_FETCH)
    return copy;
}

// The commonest draws of random.h, inline and with the same bits.
static inline uint64_t evoi_random_bits(evo_random *random)
{
    return evoi_mix(random->key + ++random->draws * EVOI_GOLDEN);
}

static inline double evoi_random_uniform(evo_random *random, double low, double high)
{
    return low + (high - low) * ((double)(int64_t)(evoi_random_bits(random) >> 11) * 0x1p-53);
}

static inline bool evoi_random_chance(evo_random *random, double chance)
{
    return evoi_random_uniform(random, 0, 1) < chance;
}

/// @cond
#define evo_random_bits evoi_random_bits
#define evo_random_uniform evoi_random_uniform
#define evo_random_chance evoi_random_chance
/// @endcond

#define EVOI_BIND(type, name, ...) w->params.name = (type)w->evoi_settings.name;

static inline void evoi_bind(void *state)
{
    world *w = (world *)state;
    EVOI_PARAMS(EVOI_BIND, EVOI_BIND)
}

#ifdef USUAL
#define EVOI_USUAL(name, least, most)                               \
    for (size_t i = 0; i < sizeof low->name / sizeof(float); i++) { \
        ((float *)&low->name)[i] = (float)(least);                  \
        ((float *)&high->name)[i] = (float)(most);                  \
    }

static inline void evoi_usual(float *least, float *most)
{
    senses *low = (senses *)least, *high = (senses *)most;
    *low = *high = evoi_no_senses();
    USUAL(EVOI_USUAL)
}
#else
#define evoi_usual NULL
#endif

// clang-format off
#define EVOI_ITEM(role, name, type, at, initial, min, max, length, colour, help) \
    {name, role, (int)(type), at, (double)(initial), (double)(min), (double)(max), \
     (size_t)(length), colour, help},
#define EVOI_NAME_ITEM(role, name, length, help) EVOI_ITEM(role, name, 0, 0, 0, 0, 0, length, 0, help)
#define EVOI_PARAM_ITEM(type, name, initial, min, max, help) EVOI_ITEM(EVOI_A_PARAM, #name, \
    evo_parameter_of_type_##type, offsetof(world, evoi_settings.name), initial, min, max, 1, 0, help)
#define EVOI_FIXED_ITEM(type, name, initial, min, max, help) EVOI_ITEM(EVOI_A_FIXED, #name, \
    evo_parameter_of_type_##type, offsetof(world, evoi_settings.name), initial, min, max, 1, 0, help)
#define EVOI_INPUT_ITEM(type, name, initial, min, max, help) EVOI_ITEM(EVOI_AN_INPUT, #name, \
    evo_field_of_type_##type, offsetof(world, inputs.name), initial, min, max, 1, 0, help)
#define EVOI_BODY_ITEM(type, name, initial, min, max, help) EVOI_ITEM(EVOI_A_BODY, #name, \
    evo_field_of_type_##type, offsetof(world, name), 0, min, max, 1, 0, help)
#define EVOI_FIELD_ITEM(type, name, initial, min, max, help) EVOI_ITEM(EVOI_A_FIELD, #name, \
    evo_field_of_type_##type, offsetof(world, name), 0, min, max, 1, 0, help)
#define EVOI_GENE_ITEM(type, name, min, max, chance, size, help) EVOI_ITEM(EVOI_A_GENE, #name, \
    evo_field_of_type_##type, offsetof(world, name), 0, min, max, 1, 0, help)
#define EVOI_LAYER_ITEM(type, name, initial, max, colour, help) EVOI_ITEM(EVOI_A_LAYER, #name, \
    evo_field_of_type_##type, offsetof(world, name), 0, 0, max, 1, colour, help)
#define EVOI_BLOCK_ITEM(name, length, limit, spread, chance, size, help) \
    EVOI_ITEM(EVOI_A_BLOCK, #name, EVO_NETWORKS, 0, 0, -(limit), limit, length, 0, help)
#define EVOI_KIND_ITEM(name, founders, lifetime, colour) \
    EVOI_ITEM(EVOI_A_KIND, #name, 0, 0, 0, 0, 0, 1, colour, #lifetime)
#define EVOI_SENSE_ITEM(name) EVOI_NAME_ITEM(EVOI_A_SENSE, #name, 1, "")
#define EVOI_SENSES_ITEM(name, length) EVOI_NAME_ITEM(EVOI_A_SENSE, #name, length, "")
#define EVOI_ACTION_ITEM(name) EVOI_NAME_ITEM(EVOI_AN_ACTION, #name, 1, "")
#define EVOI_CAUSE_ITEM(name) EVOI_NAME_ITEM(EVOI_A_CAUSE, #name, 1, "")
#define EVOI_ENCOUNTER_ITEM(name) EVOI_NAME_ITEM(EVOI_AN_ENCOUNTER, #name, 1, "")
#define EVOI_LEDGER_ITEM(name, help) EVOI_NAME_ITEM(EVOI_A_LEDGER, #name, 1, help)
#define EVOI_PLACE_ITEM(name, help) EVOI_ITEM(EVOI_A_BODY, #name, \
    EVOI_IS_WHOLE(evoi_length) ? EVO_I32 : sizeof(evoi_length) == 4 ? EVO_F32 : EVO_F64, \
    offsetof(world, name), 0, 0, EVOI_LONGEST, 1, 0, help)

static const evoi_item evoi_items[] = {
    EVOI_PARAMS(EVOI_PARAM_ITEM, EVOI_FIXED_ITEM)
    EVOI_INPUTS(EVOI_INPUT_ITEM)
    KINDS(EVOI_KIND_ITEM)
#ifdef EVOI_SPACE
    EVOI_PLACE_ITEM(x, "How far it is from the left")
    EVOI_PLACE_ITEM(y, "How far it is from the top")
#endif
    EVOI_BODY(EVOI_BODY_ITEM)
    EVOI_FIELDS(EVOI_FIELD_ITEM)
    EVOI_GENES(EVOI_GENE_ITEM)
#ifdef MEMORY
    EVOI_ITEM(EVOI_A_MEMORY, "memory", EVO_F32, offsetof(world, memory),
              0, 0, 0, MEMORY, 0, "What it remembers")
#endif
    EVOI_WEIGHTS(EVOI_BLOCK_ITEM)
    EVOI_LAYERS(EVOI_LAYER_ITEM)
#ifdef SENSES
    EVOI_SENSES(EVOI_SENSE_ITEM, EVOI_SENSES_ITEM)
#endif
#ifdef ACTIONS
    EVOI_ACTIONS(EVOI_ACTION_ITEM)
#endif
    EVOI_CAUSES(EVOI_CAUSE_ITEM)
    EVOI_ENCOUNTERS(EVOI_ENCOUNTER_ITEM)
    EVOI_LEDGERS(EVOI_LEDGER_ITEM)
};
// clang-format on

/// For #EVO_DEFINE: gives a field, gene or layer other `flags`, and names for its values or NULL.
/// Returns its descriptor, or NULL if there is no such column.
static inline evo_column *evo_define_column(evo_model_def *definition, const char *name,
                                            uint32_t flags, const char *const *labels)
{
    const evo_table *tables = (const evo_table *)definition->tables.items;
    for (const evo_table *table = tables; table < tables + definition->tables.count; table++) {
        evo_column *columns = (evo_column *)table->columns.items;
        for (evo_column *column = columns; column < columns + table->columns.count; column++) {
            if (strcmp(column->name, name) == 0) {
                column->flags = flags;
                column->labels = labels;
                return column;
            }
        }
    }
    return NULL;
}

static inline bool evoi_is_minus_zero(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits == 0x80000000u;
}

// The first loop is quick, and nearly always finds nothing.
#define EVOI_CONFINE_AS(name, inside, confined)     \
    outside = 0;                                    \
    for (size_t i = begin; i < end; i++)            \
        outside |= !(inside);                       \
    for (size_t i = begin; outside && i < end; i++) \
        w->name[i] = (confined);
// A rule's clamp turns -0 into a bound of 0, and the compiler may drop it, so this does that too.
#define EVOI_CONFINE(type, name, min, max)                                                 \
    EVOI_CONFINE_AS(name,                                                                  \
                    ((type)EVOI_CLAMP(w->name[i], (type)(min), (type)(max)) == w->name[i]) \
                        & !(!EVOI_IS_WHOLE(type) && ((min) == 0 || (max) == 0)             \
                            && evoi_is_minus_zero((float)w->name[i])),                     \
                    (type)EVOI_CLAMP(w->name[i], (type)(min), (type)(max)))
#define EVOI_CONFINE_LAYER(type, name, initial, max, ...) EVOI_CONFINE(type, name, 0, max)
#define EVOI_CONFINE_FIELD(type, name, initial, min, max, help) EVOI_CONFINE(type, name, min, max)
#define EVOI_CONFINE_GENE(type, name, min, max, ...) EVOI_CONFINE(type, name, min, max)
#define EVOI_CONFINE_PLACE(name, side)                                                    \
    EVOI_CONFINE_AS(name, (w->name[i] >= 0) & (w->name[i] < (evoi_length)w->params.side), \
                    evoi_confine(w->name[i], w->params.side))

// Brings whatever host code has left in the table within its declarations.
static inline void evoi_confine_table(const world *w, size_t begin, size_t end)
{
    int outside = 0;
    if (EVOI_KIND_COUNT > 1) {
        EVOI_CONFINE(uint8_t, kind, 0, EVOI_KIND_COUNT - 1)
    }
#ifdef EVOI_SPACE
    EVOI_CONFINE_PLACE(x, width)
    EVOI_CONFINE_PLACE(y, height)
#endif
    EVOI_BODY(EVOI_CONFINE_FIELD)
    EVOI_FIELDS(EVOI_CONFINE_FIELD)
    EVOI_GENES(EVOI_CONFINE_GENE)
}

static inline void evoi_confine_cells(const world *w, size_t begin, size_t end)
{
    int outside = 0;
    (void)outside, (void)w, (void)begin, (void)end;
    EVOI_LAYERS(EVOI_CONFINE_LAYER)
}

#define EVOI_PLAN_KIND(name, founders_, lifetime, colour) \
    plan->founders[name] = (double)(founders_);           \
    plan->lifetimes[name] = (double)(lifetime);
#define EVOI_PLAN_BLOCK(name, length, limit, spread, chance, size, help) \
    evoi_plan_heredity(&plan->blocks[evo_weights_named_##name], limit, spread, chance, size);

static inline void evoi_plan_heredity(evoi_heredity *heredity, double limit, double spread,
                                      double chance, double size)
{
    evoi_heredity given = {limit, spread, chance, size};
    *heredity = given;
}

static inline void evoi_plan_declarations(const evo_ctx *c, evoi_plan *plan)
{
    plan->mutation = c->params.mutation;
#ifdef CONTINUUM
    plan->cell_size = EVOI_APPLY(EVOI_THIRD, CONTINUUM);
#endif
    if ((int)EVOI_KIND_COUNT <= (int)EVOI_MOST_KINDS
        && (int)EVOI_BLOCK_COUNT <= (int)EVOI_MOST_BLOCKS) {
        KINDS(EVOI_PLAN_KIND)
        EVOI_WEIGHTS(EVOI_PLAN_BLOCK)
    }
}

static inline void evoi_plan_phase(void *given, evoi_phase_type type, const char *name,
                                   void (*host)(evo_step *), int kind, double amount)
{
    evoi_plan *plan = (evoi_plan *)given;
    evoi_phase phase = {type, name, host, kind, amount};
    if (plan->count++ < EVOI_MOST_PHASES)
        plan->phases[plan->count - 1] = phase;
}

static inline void evoi_plan_mind(evoi_plan *plan, evoi_mind mind, double first, double second)
{
    plan->mind = mind;
    plan->sizes[0] = first;
    plan->sizes[1] = second;
}

#endif
