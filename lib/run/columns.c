// Writing one of a world's columns between steps. The new state must pass the checks that a
// snapshot does, or the old numbers go back.
#include "base/text.h"
#include "rules/rules.h"
#include "run/world.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct target {
    evo_world *world;
    const evoi_table *table;
    evoi_column *column;
    evoi_column old, fresh; // copies, in which networks are floats
    size_t count;           // of numbers
} target;

bool evoi_declares_column(const evo_model *model, const char *table, const char *name)
{
    const evo_table *declared;
    for (size_t i = 0; (declared = evo_model_table(model, i)); i++) {
        const evo_column *columns = declared->columns.items;
        bool is_meant = table ? strcmp(declared->name, table) == 0 : i == 0;
        for (size_t j = 0; is_meant && j < declared->columns.count; j++)
            if (strcmp(columns[j].name, name) == 0)
                return !(columns[j].flags & EVOI_ENGINE_COLUMN);
    }
    return false;
}

static evo_status find(target *t, const char *table, const char *name, evo_error *error)
{
    const evo_step *step = &t->world->step;
    if (!evoi_find_column(step, table, name, error))
        return EVO_INVALID;
    t->table = evoi_find_table(step, table, NULL);
    t->column = evoi_table_column(t->table, name);
    const evo_column *def = &t->column->def;
    const char *objection = NULL;
    if (!evoi_declares_column(step->model, t->table->name, name))
        objection = "the engine keeps it";
    else if (def->flags & EVO_DERIVED)
        objection = "it is worked out from other columns";
    else if (def->type != EVO_NETWORKS && !evoi_type_is_number(def->type))
        objection = "it does not hold numbers";
    if (objection)
        return EVOI_FAIL(error, EVO_INVALID, "%s.%s cannot be set: %s", t->table->name, name,
                         objection);
    t->count = t->table->count * def->length;
    t->old.def.type = t->fresh.def.type = def->type == EVO_NETWORKS ? EVO_F32 : def->type;
    return EVO_OK;
}

// The declared range, within what the type holds exactly, and for a place within the space.
static void find_range(const target *t, double *min, double *max)
{
    static const double limits[][2] = {
        [EVO_U8] = {0, UINT8_MAX},
        [EVO_U16] = {0, UINT16_MAX},
        [EVO_I32] = {INT32_MIN, INT32_MAX},
        [EVO_U32] = {0, UINT32_MAX},
        [EVO_I64] = {1 - 0x1p53, 0x1p53 - 1},
        [EVO_U64] = {0, 0x1p53 - 1},
        [EVO_F32] = {-FLT_MAX, FLT_MAX},
        [EVO_F64] = {-DBL_MAX, DBL_MAX},
    };
    const evo_step *step = &t->world->step;
    const evo_column *def = &t->column->def;
    evo_type type = t->fresh.def.type;
    bool declared = evoi_column_range(def, min, max);
    *min = fmax(declared ? *min : -INFINITY, limits[type][0]);
    *max = fmin(declared ? *max : INFINITY, limits[type][1]);
    if (def->labels_from) {
        *min = 0;
        for (*max = -1; evoi_step_label(step, def, *max + 1);)
            ++*max;
    }
    const evoi_rules *rules = step->model->rules;
    for (size_t axis = 0; rules && axis < 2 && rules->of[EVOI_A_BODY].count; axis++) {
        if (t->table != step->tables || def->at != rules->of[EVOI_A_BODY].items[axis].at)
            continue;
        double side = step->values.items[axis].number;
        *max = type == EVO_I32 ? side - 1 : type == EVO_F32 ? nextafterf((float)side, 0) : side;
    }
}

static bool has_row(const target *t, size_t row)
{
    return t->column->def.type != EVO_NETWORKS || evoi_networks_has(&t->column->networks, row);
}

static evo_status convert(target *t, const double *values, size_t count, const bool *where,
                          evo_error *error)
{
    double min, max;
    find_range(t, &min, &max);
    bool whole = t->fresh.def.type != EVO_F32 && t->fresh.def.type != EVO_F64;
    for (size_t i = 0; i < t->count; i++) {
        size_t row = i / t->column->def.length;
        if ((where && !where[i]) || !has_row(t, row))
            continue;
        double value = values[count == 1 ? 0 : i];
        char digits[3][EVOI_NUMBER_MAX] = {""};
        if (!(value >= min && value <= max) || (whole && value != floor(value)))
            return EVOI_FAIL(error, EVO_INVALID,
                             "%s.%s in row %zu would be %s; expected a %snumber from %s to %s",
                             t->table->name, t->column->def.name, row,
                             evoi_format_double(digits[0], value), whole ? "whole " : "",
                             evoi_format_double(digits[1], min),
                             evoi_format_double(digits[2], max));
        // A replay could not tell -0 from 0.
        evoi_column_set_number(&t->fresh, i, value == 0 ? 0 : value);
    }
    return EVO_OK;
}

static void fetch(const target *t, const evoi_column *copy)
{
    evo_world_read(t->world, t->table->name, t->column->def.name, copy->def.type, copy->data,
                   t->count, NULL);
}

static void store(const target *t, const evoi_column *copy)
{
    size_t length = t->column->def.length;
    if (t->column->def.type != EVO_NETWORKS && t->count > 0)
        memcpy(t->column->data, copy->data, t->table->count * t->column->row_size);
    for (size_t row = 0; t->column->def.type == EVO_NETWORKS && row < t->table->count; row++)
        if (has_row(t, row))
            evo_networks_write(&t->column->networks, row, (float *)copy->data + row * length);
}

// As after a change of parameters, every agent of a world of rules develops again.
static evo_status follow(const target *t, evo_error *error)
{
    t->world->step.retuned = t->table == t->world->step.tables;
    return evoi_world_rebuild(t->world, error);
}

static evo_status try_out(const target *t, evo_error *error)
{
    const char *table = t->table->name, *name = t->column->def.name;
    evo_error problem = {0};
    store(t, &t->fresh);
    evo_status status = evoi_world_call(t->world, EVOI_OBSERVE, evoi_step_verify, &problem);
    bool followed = !status;
    if (followed)
        status = follow(t, &problem);
    if (!status && t->column->def.type != EVO_NETWORKS && t->count > 0
        && memcmp(t->column->data, t->fresh.data, t->table->count * t->column->row_size) != 0)
        status = EVOI_FAIL(&problem, EVO_INVALID, "it follows from the genes, so set those");
    if (!status)
        return EVO_OK;
    store(t, &t->old);
    if (followed)
        follow(t, NULL);
    return EVOI_FAIL(error, status == EVO_BAD_FILE ? EVO_INVALID : status,
                     "%s.%s cannot be set so: %s", table, name, problem.message);
}

static evo_status set(target *t, const double *values, size_t count, const bool *where,
                      evo_error *error)
{
    fetch(t, &t->old);
    fetch(t, &t->fresh);
    evoi_float_mode mode = evoi_float_enter();
    evo_status status = convert(t, values, count, where, error);
    evoi_float_leave(mode);
    if (status
        || (status = evoi_script_note_column(t->world, t->table->name, t->column->def.name, values,
                                             count, where, error)))
        return status;
    status = try_out(t, error);
    t->world->step.counters.commands += !status;
    return evoi_script_settle(t->world, status);
}

evo_status evo_world_set_column(evo_world *world, const char *table, const char *column,
                                const double *values, size_t count, const bool *where,
                                evo_error *error)
{
    if (!column || (!values && count > 0))
        return EVOI_NULL_ARGUMENT(error);
    target t = {.world = world};
    evo_status status = evoi_world_ready(world, true, error);
    if (status || (status = find(&t, table, column, error)))
        return status;
    if (count != t.count && (count != 1 || where))
        return EVOI_FAIL(error, EVO_INVALID, "%s.%s has %zu numbers, but %zu are given",
                         t.table->name, column, t.count, count);
    size_t size = evoi_type_size(t.old.def.type);
    t.old.data = evoi_heap_take(world->step.heap, 2 * t.count + 1, size, error);
    if (!t.old.data)
        return EVO_NO_MEMORY;
    t.fresh.data = (char *)t.old.data + t.count * size;
    status = set(&t, values, count, where, error);
    evoi_heap_give(world->step.heap, t.old.data);
    return status;
}
