// The table that a report fills, which is then read and written like any other.
#include "step/step.h"

#include <math.h>
#include <string.h>

static bool require(evo_step *step, bool holds, const char *function)
{
    if (!holds || !step->output)
        evo_step_fail(step, EVO_CALLBACK,
                      "%s called %s outside a report, or with what does not fit its table",
                      step->model->def.name, function);
    return holds && evoi_step_serial(step, function);
}

// Like a report's text, the table is not held to the world's limit, so it has a heap of its own.
static evo_status open_table(evo_step *step, evo_error *error)
{
    static const evo_column id[] = {{"", EVO_U64, .flags = EVO_SCRATCH}};
    static const evo_table def = {EVO_REPORT_TABLE, EVO_ROWS, .columns = EVO_ARRAY(id)};
    evoi_heap *heap = evoi_heap_create(&step->heap->host, SIZE_MAX, error);
    return heap ? evoi_table_init(&step->report, &def, heap, NULL, error) : EVO_NO_MEMORY;
}

void evo_step_report_columns(evo_step *step, evo_type type, const char *names)
{
    evoi_table *table = &step->report;
    bool is_known = type == EVO_I64 || type == EVO_F64 || type == EVO_STRING;
    if (!require(step, is_known && names && table->count == 0, __func__)
        || (!table->heap && open_table(step, &step->error)))
        return;
    for (size_t length; (length = strcspn(names += strspn(names, " "), " ")); names += length) {
        char *name = evoi_object_copy(table->heap, names, length + 1, &step->error);
        evo_column column = {name, type, .length = 1, .help = ""};
        if (!name || evoi_table_add_column(table, &column, &step->error)) {
            evoi_object_give(name);
            return;
        }
        name[length] = '\0';
    }
}

// The column of the next cell, which is in the last row. NULL on failure.
static evoi_column *next_cell(evo_step *step, bool is_text, double number, const char *function)
{
    evoi_table *table = &step->report;
    size_t index = table->column_count > 1 ? 1 + step->cells++ % (table->column_count - 1) : 0;
    bool fits = index && (table->columns[index].def.type == EVO_STRING) == is_text
                && (table->columns[index].def.type != EVO_I64 || fabs(number) < 0x1p63);
    if (!require(step, fits, function) || (index == 1 && evoi_table_add(table, 1, &step->error)))
        return NULL;
    return &table->columns[index];
}

void evo_step_report_number(evo_step *step, double number)
{
    evoi_column *column = next_cell(step, false, number, __func__);
    if (column)
        evoi_column_set_number(column, step->report.count - 1, number);
}

void evo_step_report_text(evo_step *step, const char *text)
{
    evoi_table *table = &step->report;
    evoi_column *column = next_cell(step, true, 0, __func__);
    if (column && text)
        ((char **)column->data)[table->count - 1] =
            evoi_object_copy(table->heap, text, strlen(text) + 1, &step->error);
}

void evoi_report_free(evoi_table *table)
{
    evoi_heap *heap = table->heap;
    for (size_t i = 1; i < table->column_count; i++)
        evoi_object_give((char *)table->columns[i].def.name);
    evoi_table_free(table);
    evoi_heap_destroy(heap);
}
