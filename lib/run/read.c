// Copies of a world's columns, for its user.
#include "base/error.h"
#include "run/world.h"

#include <string.h>

size_t evo_world_rows(const evo_world *world, const char *table)
{
    const evoi_table *found = evoi_find_table(&world->step, table, NULL);
    return found ? found->count : 0;
}

evo_grid evo_world_grid(const evo_world *world, const char *table)
{
    const evoi_table *found = evoi_find_table(&world->step, table, NULL);
    return found ? found->grid : (evo_grid){0};
}

const evo_column *evo_world_column(const evo_world *world, const char *table, size_t index)
{
    const evoi_table *found = evoi_find_table(&world->step, table, NULL);
    for (size_t i = 0; found && i < found->column_count; i++)
        if (!(found->columns[i].def.flags & EVO_SCRATCH) && index-- == 0)
            return &found->columns[i].def;
    return NULL;
}

evo_status evo_world_read(const evo_world *world, const char *table, const char *column,
                          evo_type type, void *values, size_t capacity, evo_error *error)
{
    if (!world || !column)
        return EVOI_NULL_ARGUMENT(error);
    const evoi_column *found = evoi_find_column(&world->step, table, column, error);
    if (!found)
        return EVO_INVALID;
    bool networks = found->def.type == EVO_NETWORKS;
    if (networks
            ? type != EVO_F32
            : !evoi_type_is_number(found->def.type) || (type != found->def.type && type != EVO_F64))
        return EVOI_FAIL(error, EVO_INVALID, "column \"%s\" holds %s, and cannot be read as %s%s",
                         column, evoi_type_names[found->def.type],
                         evoi_type_size(type) ? evoi_type_names[type] : "an unknown type",
                         networks                               ? "; read it as f32"
                         : evoi_type_is_number(found->def.type) ? "; read it as f64"
                                                                : "");
    size_t rows = evo_world_rows(world, table), count = rows * found->def.length;
    if (count > (values ? capacity : 0))
        return EVOI_FAIL(error, EVO_INVALID,
                         "column \"%s\" has %zu numbers, but there is room for %zu", column, count,
                         values ? capacity : 0);

    if (networks) {
        for (size_t row = 0; row < rows; row++)
            evoi_networks_read(&found->networks, row, (float *)values + row * found->def.length);
    } else if (type == found->def.type && count > 0) {
        memcpy(values, found->data, rows * found->row_size);
    } else {
        for (size_t i = 0; i < count; i++)
            ((double *)values)[i] = evoi_column_number(found, i);
    }
    return EVO_OK;
}

const char *evo_world_read_text(const evo_world *world, const char *table, const char *column,
                                size_t row)
{
    const evoi_column *found = evoi_find_column(&world->step, table, column, NULL);
    if (!found || found->def.type != EVO_STRING || row >= evo_world_rows(world, table))
        return NULL;
    return ((const char *const *)found->data)[row];
}

const char *evo_world_label(const evo_world *world, const evo_column *column, double value)
{
    return evoi_step_label(&world->step, column, value);
}
