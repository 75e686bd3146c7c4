// A world's tables for its user: copies of columns, and CSV with one line a row and one field for
// each number of an array.
#include "base/error.h"
#include "base/text.h"
#include "run/world.h"

#include <inttypes.h>
#include <math.h>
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

static bool is_written(const evo_column *column)
{
    return !(column->flags & (EVO_SCRATCH | EVO_HIDDEN))
           && (evoi_type_is_number(column->type) || column->type == EVO_STRING);
}

static void write_value(evo_buffer *output, const evo_world *world, const evoi_column *column,
                        size_t index)
{
    if (column->def.type == EVO_STRING) {
        evo_buffer_quote(output, ((const char *const *)column->data)[index], EVO_SYNTAX_CSV);
        return;
    }
    char text[EVOI_NUMBER_MAX];
    double value = evoi_column_number(column, index);
    const char *label = evo_world_label(world, &column->def, value);
    if (label)
        evo_buffer_quote(output, label, EVO_SYNTAX_CSV);
    else if (column->def.type == EVO_U64)
        evo_buffer_print(output, "%" PRIu64, ((const uint64_t *)column->data)[index]);
    else if (column->def.type == EVO_I64)
        evo_buffer_print(output, "%" PRId64, ((const int64_t *)column->data)[index]);
    else if (column->def.type == EVO_F32 && !isnan(value))
        evoi_buffer_text(output, evoi_format_float(text, (float)value));
    else
        evo_buffer_number(output, value);
}

// The header, if `row` is SIZE_MAX.
static void write_line(evo_buffer *output, const evo_world *world, const evoi_table *table,
                       size_t row)
{
    const char *separator = "";
    for (const evoi_column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        for (size_t i = 0; is_written(&column->def) && i < column->def.length; i++) {
            evoi_buffer_text(output, separator);
            separator = ",";
            if (row != SIZE_MAX)
                write_value(output, world, column, row * column->def.length + i);
            else if (column->def.length == 1)
                evo_buffer_quote(output, column->def.name, EVO_SYNTAX_CSV);
            else
                evo_buffer_print(output, "%s_%zu", column->def.name, i);
        }
    }
    evoi_buffer_text(output, "\n");
}

evo_status evo_world_write_csv(const evo_world *world, const char *table, bool header,
                               evo_buffer *output, evo_error *error)
{
    if (!world || !output)
        return EVOI_NULL_ARGUMENT(error);
    const evoi_table *found = evoi_find_table(&world->step, table, error);
    if (!found)
        return EVO_INVALID;
    evoi_buffer_text(output, "");
    if (header)
        write_line(output, world, found, SIZE_MAX);
    for (size_t row = 0; row < found->count && !output->incomplete; row++)
        write_line(output, world, found, row);
    return evoi_buffer_status(output, error);
}

evo_status evo_world_report(evo_world *world, const char *name, const evo_setting *arguments,
                            size_t count, evo_buffer *output, evo_error *error)
{
    evo_status status = evo_world_tabulate(world, name, arguments, count, output, error);
    if (status || !world->step.report.column_count)
        return status;
    status = evo_world_write_csv(world, EVO_REPORT_TABLE, world->step.wants_header, output, error);
    evoi_report_free(&world->step.report);
    return status;
}
