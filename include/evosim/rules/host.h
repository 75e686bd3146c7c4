// What only the host needs of a world: its state, its descriptors, and the copying between its
// table and its rows.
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
    evo_field_of_type_int64_t = EVO_I64,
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

/// What evo_step_state() gives to host code: `params` and `inputs`, the `agents` in id order, the
/// `cells`, a pointer to the column of each field, gene and layer, and any members that STATE
/// lists.
typedef struct world {
    EVOI_COMMON_STATE
    evoi_params params;
    evoi_inputs inputs;
    struct {
        EVOI_PARAMS(EVOI_SETTING, EVOI_SETTING)
    } evoi_settings;
#ifdef EVOI_SPACE
    evoi_length *x, *y;
#endif
    EVOI_NUMBERS(EVOI_POINTER)
    LAYERS(EVOI_POINTER)
    float *memory;
    STATE
} world;

#define EVOI_BIND(type, name, ...) w->params.name = (type)w->evoi_settings.name;

static inline void evoi_bind(void *state)
{
    world *w = (world *)state;
    EVOI_PARAMS(EVOI_BIND, EVOI_BIND)
}

#ifdef USUAL
static inline void evoi_usual(float *low, float *high)
{
    evoi_usual_senses((senses *)low, (senses *)high);
}
#else
#define evoi_usual NULL
#endif

// clang-format off
#define EVOI_ITEM(role, name, type, at, row_at, initial, min, max, length, colour, help) \
    {name, role, (int)(type), at, row_at, (double)(initial), (double)(min), (double)(max), \
     (size_t)(length), colour, help},
#define EVOI_NAME_ITEM(role, name, length, help) EVOI_ITEM(role, name, 0, 0, 0, 0, 0, 0, length, 0, help)
#define EVOI_PARAM_ITEM(type, name, initial, min, max, help) EVOI_ITEM(EVOI_A_PARAM, #name, \
    evo_parameter_of_type_##type, offsetof(world, evoi_settings.name), 0, initial, min, max, 1, 0, help)
#define EVOI_FIXED_ITEM(type, name, initial, min, max, help) EVOI_ITEM(EVOI_A_FIXED, #name, \
    evo_parameter_of_type_##type, offsetof(world, evoi_settings.name), 0, initial, min, max, 1, 0, help)
#define EVOI_INPUT_ITEM(type, name, initial, min, max, help) EVOI_ITEM(EVOI_AN_INPUT, #name, \
    evo_field_of_type_##type, offsetof(world, inputs.name), 0, initial, min, max, 1, 0, help)
#define EVOI_BODY_ITEM(type, name, initial, min, max, help) EVOI_ITEM(EVOI_A_BODY, #name, \
    evo_field_of_type_##type, offsetof(world, name), offsetof(evoi_row, name), 0, min, max, 1, 0, help)
#define EVOI_FIELD_ITEM(type, name, initial, min, max, help) EVOI_ITEM(EVOI_A_FIELD, #name, \
    evo_field_of_type_##type, offsetof(world, name), offsetof(evoi_row, name), 0, min, max, 1, 0, help)
#define EVOI_GENE_ITEM(type, name, min, max, chance, size, help) EVOI_ITEM(EVOI_A_GENE, #name, \
    evo_field_of_type_##type, offsetof(world, name), offsetof(evoi_row, name), 0, min, max, 1, 0, help)
#define EVOI_LAYER_ITEM(type, name, initial, max, colour, help) EVOI_ITEM(EVOI_A_LAYER, #name, \
    evo_field_of_type_##type, offsetof(world, name), 0, 0, 0, max, 1, colour, help)
#define EVOI_BLOCK_ITEM(name, length, limit, spread, chance, size, help) \
    EVOI_ITEM(EVOI_A_BLOCK, #name, EVO_NETWORKS, 0, 0, 0, -(limit), limit, length, 0, help)
#define EVOI_KIND_ITEM(name, founders, lifetime, colour) \
    EVOI_ITEM(EVOI_A_KIND, #name, 0, 0, 0, 0, 0, 0, 1, colour, #lifetime)
#define EVOI_SENSE_ITEM(name) EVOI_NAME_ITEM(EVOI_A_SENSE, #name, 1, "")
#define EVOI_SENSES_ITEM(name, length) EVOI_NAME_ITEM(EVOI_A_SENSE, #name, length, "")
#define EVOI_ACTION_ITEM(name) EVOI_NAME_ITEM(EVOI_AN_ACTION, #name, 1, "")
#define EVOI_CAUSE_ITEM(name) EVOI_NAME_ITEM(EVOI_A_CAUSE, #name, 1, "")
#define EVOI_ENCOUNTER_ITEM(name) EVOI_NAME_ITEM(EVOI_AN_ENCOUNTER, #name, 1, "")
#define EVOI_LEDGER_ITEM(name, help) EVOI_NAME_ITEM(EVOI_A_LEDGER, #name, 1, help)
#define EVOI_PLACE_ITEM(name, help) EVOI_ITEM(EVOI_A_BODY, #name, \
    EVOI_IS_WHOLE(evoi_length) ? EVO_I32 : EVO_F32, offsetof(world, name), \
    offsetof(evoi_row, head.name), 0, 0, 32768, 1, 0, help)

static const evoi_item evoi_items[] = {
    EVOI_PARAMS(EVOI_PARAM_ITEM, EVOI_FIXED_ITEM)
    INPUTS(EVOI_INPUT_ITEM)
    KINDS(EVOI_KIND_ITEM)
#ifdef EVOI_SPACE
    EVOI_PLACE_ITEM(x, "Cells from the left")
    EVOI_PLACE_ITEM(y, "Cells from the top")
#endif
    EVOI_BODY(EVOI_BODY_ITEM)
    FIELDS(EVOI_FIELD_ITEM)
    GENES(EVOI_GENE_ITEM)
#ifdef MEMORY
    EVOI_ITEM(EVOI_A_MEMORY, "memory", EVO_F32, offsetof(world, memory), offsetof(evoi_row, memory),
              0, 0, 0, MEMORY, 0, "What it remembers")
#endif
    WEIGHTS(EVOI_BLOCK_ITEM)
    LAYERS(EVOI_LAYER_ITEM)
#ifdef SENSES
    SENSES(EVOI_SENSE_ITEM, EVOI_SENSES_ITEM)
#endif
#ifdef ACTIONS
    ACTIONS(EVOI_ACTION_ITEM)
#endif
    CAUSES(EVOI_CAUSE_ITEM)
    ENCOUNTERS(EVOI_ENCOUNTER_ITEM)
    LEDGERS(EVOI_LEDGER_ITEM)
};
// clang-format on

/// For #EVO_DEFINE: gives a field, gene or layer other `flags`, and names for its values or NULL.
static inline void evo_define_column(evo_model_def *definition, const char *name, uint32_t flags,
                                     const char *const *labels)
{
    const evo_table *tables = (const evo_table *)definition->tables.items;
    for (const evo_table *table = tables; table < tables + definition->tables.count; table++) {
        evo_column *columns = (evo_column *)table->columns.items;
        for (evo_column *column = columns; column < columns + table->columns.count; column++) {
            if (strcmp(column->name, name) == 0) {
                column->flags = flags;
                column->labels = labels;
                return;
            }
        }
    }
}

#define EVOI_FROM_COLUMN(type, name, ...) row->name = w.name[home];
#define EVOI_TO_COLUMN(type, name, ...) w.name[home] = row->name;

// Both go through the table in its own order, so that each agent costs one jump in memory.
static inline void evoi_copy_rows(const evoi_frame *frame, uint32_t begin, uint32_t end,
                                  bool packing)
{
    enum { AHEAD = 32 };
    const world w = *(const world *)frame->state;
    const uint32_t *ranks = frame->ranks, first = frame->first_home;
    const uint8_t *sides = frame->sides;
    const uint64_t time = frame->time;
    evoi_row *rows = (evoi_row *)frame->to;
    for (uint32_t i = begin; i < end; i++) {
        size_t home = first + i;
        evoi_row *row = rows + (ranks ? ranks[i] : i);
        if (ranks && i + AHEAD < end) {
            EVOI_PREFETCH(rows + ranks[i + AHEAD]);
            EVOI_PREFETCH((const char *)(rows + ranks[i + AHEAD] + 1) - 1);
        }
        if (packing) {
            uint64_t age = time > w.agents.born[home] ? time - w.agents.born[home] : 0;
            evoi_head head = {w.agents.id[home],
                              (uint32_t)home,
                              (uint32_t)evo_min(age, 0x7fffffffu),
                              w.agents.children[home],
                              0,
                              0,
                              EVOI_ALIVE,
                              (uint8_t)(EVOI_KIND_COUNT > 1 ? w.kind[home] : 0),
                              (uint8_t)(sides && sides[home] == 1)};
#ifdef EVOI_SPACE
            head.x = (float)evoi_confine(w.x[home], w.params.width);
            head.y = (float)evoi_confine(w.y[home], w.params.height);
            if (head.x != (float)w.x[home] || head.y != (float)w.y[home]) // left so by host code
                EVOI_ATOMIC_OR(frame->flags, EVOI_MOVED);
#endif
            row->head = head;
            EVOI_NUMBERS(EVOI_FROM_COLUMN)
#ifdef MEMORY
            memcpy(row->memory, w.memory + home * MEMORY, sizeof row->memory);
#endif
            continue;
        }
        ((uint8_t *)frame->young)[i] = row->head.fate;
        if (EVOI_KIND_COUNT > 1)
            w.kind[home] = row->head.kind;
#ifdef EVOI_SPACE
        w.x[home] = (evoi_length)row->head.x;
        w.y[home] = (evoi_length)row->head.y;
#endif
        EVOI_NUMBERS(EVOI_TO_COLUMN)
#ifdef MEMORY
        memcpy(w.memory + home * MEMORY, row->memory, sizeof row->memory);
#endif
    }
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
    if ((int)EVOI_KIND_COUNT <= (int)EVOI_MOST_KINDS
        && (int)EVOI_BLOCK_COUNT <= (int)EVOI_MOST_BLOCKS) {
        KINDS(EVOI_PLAN_KIND)
        WEIGHTS(EVOI_PLAN_BLOCK)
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
