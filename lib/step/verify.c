// Checks state that came from a file before any rule runs on it.
#include "base/text.h"
#include "step/step.h"

#include <inttypes.h>

static void refuse(evo_step *step, const evoi_table *table, const evoi_column *column, size_t row,
                   double value, double min, double max)
{
    char texts[3][EVOI_NUMBER_MAX];
    evo_step_fail(step, EVO_BAD_FILE, "%s.%s in row %zu is %s; expected %s to %s", table->name,
                  column->def.name, row, evoi_format_double(texts[0], value),
                  evoi_format_double(texts[1], min), evoi_format_double(texts[2], max));
}

static void check_range(evo_step *step, const evoi_table *table, const evoi_column *column)
{
    double min, max;
    size_t length = column->def.length;
    bool networks = column->def.type == EVO_NETWORKS;
    if (!evoi_column_is_state(&column->def) || !evoi_column_range(&column->def, &min, &max)
        || !(networks || evoi_type_is_number(column->def.type)))
        return;
    float *weights = evoi_step_take(step, networks ? length : 0, sizeof *weights);
    for (size_t row = 0; row < table->count && !step->error.status; row++) {
        if (networks && evoi_networks_within(&column->networks, row, min, max))
            continue;
        if (networks)
            evoi_networks_read(&column->networks, row, weights);
        for (size_t i = 0; i < length; i++) {
            double value = networks ? weights[i] : evoi_column_number(column, row * length + i);
            if (!(value >= min && value <= max))
                refuse(step, table, column, row, value, min, max);
        }
    }
}

static void check_ids(evo_step *step, const evoi_table *table)
{
    const uint64_t *ids = table->columns[0].data;
    if (table->next_id == 0 || table->next_id > EVOI_MAX_COUNT)
        evo_step_fail(step, EVO_BAD_FILE, "the next id of %s is %" PRIu64, table->name,
                      table->next_id);
    for (size_t row = 0; row < table->count; row++)
        if (ids[row] <= (row ? ids[row - 1] : 0) || ids[row] >= table->next_id)
            evo_step_fail(step, EVO_BAD_FILE,
                          "%s.id in row %zu is %" PRIu64 ", which is out of order", table->name,
                          row, ids[row]);
}

void evoi_step_check_ranges(evo_step *step, const evoi_table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        check_range(step, table, &table->columns[i]);
}

void evoi_step_verify(evo_step *step)
{
    for (const evoi_table *table = step->tables; table < step->tables + step->table_count;
         table++) {
        if (evoi_table_has_ids(table))
            check_ids(step, table);
        evoi_step_check_ranges(step, table);
    }
    if (!step->error.status && step->model->def.verify)
        step->model->def.verify(step);
}
