// Finds what a user names: a table, a column, an agent, or the label of a column's value.
#include <evosim/fossils.h>
#include <evosim/species.h>

#include "base/text.h"
#include "step/step.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const evoi_table *if_kept(const evoi_table *table, const char *advice, evo_error *error)
{
    if (!table->columns)
        evo_error_set(error, EVO_INVALID, "this world has no %s before it starts", advice);
    return table->columns ? table : NULL;
}

const evoi_table *evoi_find_table(const evo_step *step, const char *name, evo_error *error)
{
    if (!name)
        return &step->tables[0];
    if (step->observer.dead.column_count && strcmp(name, step->observer.dead.name) == 0)
        return &step->observer.dead;
    if (step->report.column_count && strcmp(name, EVO_REPORT_TABLE) == 0)
        return &step->report;
    if (strcmp(name, EVO_FOSSIL_TABLE) == 0)
        return if_kept(&step->records.fossils, "fossils; set fossils to on", error);
    if (strcmp(name, EVO_SPECIES_TABLE) == 0)
        return if_kept(&step->records.species, "species; set species_gap to on", error);
    size_t index = evoi_model_find(step->model, step->model->def.tables, "table", name, error);
    return index == SIZE_MAX ? NULL : &step->tables[index];
}

const evoi_column *evoi_find_column(const evo_step *step, const char *table, const char *name,
                                    evo_error *error)
{
    const evoi_table *found = evoi_find_table(step, table, error);
    if (!found)
        return NULL;
    const evoi_column *column = evoi_table_column(found, name);
    if (column && !(column->def.flags & EVO_SCRATCH))
        return column;
    evoi_hint hint = {.wanted = name ? name : ""};
    for (size_t i = 0; error && i < found->column_count; i++)
        if (!(found->columns[i].def.flags & EVO_SCRATCH))
            evoi_hint_offer(&hint, found->columns[i].def.name);
    evo_error_set(error, EVO_INVALID, "%s has no column \"%s\"%s", found->name, hint.wanted,
                  evoi_hint_text(&hint));
    return NULL;
}

const evoi_column *evoi_step_column(evo_step *step, const char *table, const char *name,
                                    bool text_will_do)
{
    const evoi_column *column = evoi_find_column(step, table, name, evo_step_error(step));
    if (column && !(evoi_type_is_number(column->def.type) && column->def.length == 1)
        && !(text_will_do && column->def.type == EVO_STRING))
        evo_step_fail(step, EVO_INVALID, "column \"%s\" is not one number%s a row", name,
                      text_will_do ? " or text" : "");
    if (!column || evo_step_failed(step))
        return NULL;
    if (column->def.flags & EVO_DERIVED && step->model->def.measure)
        step->model->def.measure(step);
    return column;
}

size_t evoi_find_agent(const evo_step *step, uint64_t id, evo_error *error)
{
    size_t row = evoi_table_find(&step->tables[0], id);
    if (row == SIZE_MAX)
        evo_error_set(error, EVO_INVALID, "no living agent has id %" PRIu64, id);
    return row;
}

const char *evoi_step_group(evo_step *step, size_t row)
{
    const char *name = step->model->def.group ? step->model->def.group(step, row) : NULL;
    return name ? name : "";
}

const char *evoi_step_label(const evo_step *step, const evo_column *column, double value)
{
    if (column->flags & EVOI_SPECIES_COLUMN)
        return evoi_species_name(step, value);
    if (!column->labels_from)
        return evoi_label_in(column->labels, value);
    size_t index;
    const evo_column *names = evoi_model_label_column(step->model, column->labels_from, &index);
    const evoi_table *table = names ? &step->tables[index] : NULL;
    if (!table || !(value >= 0 && value < (double)table->count) || value != floor(value))
        return NULL;
    return evoi_column_text(evoi_table_column(table, names->name), (size_t)value);
}

const char *const *evoi_step_copy_labels(const evo_step *step, const evo_column *column,
                                         evoi_scratch *memory, evo_error *error)
{
    size_t count = 0;
    while (evoi_step_label(step, column, (double)count))
        count++;
    const char **copies = evoi_scratch_take(memory, count + 1, sizeof *copies, error);
    if (!copies)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        const char *label = evoi_step_label(step, column, (double)i);
        char *copy = evoi_scratch_take(memory, strlen(label) + 1, 1, error);
        if (!copy)
            return NULL;
        copies[i] = memcpy(copy, label, strlen(label) + 1);
    }
    copies[count] = NULL;
    return copies;
}
