// The names of a column's values: those that it declares, or those of another table's rows.
#include "run/world.h"

#include <math.h>
#include <string.h>

const evo_column *evoi_model_label_column(const evo_model *model, const char *path, size_t *table)
{
    const evo_table *found;
    for (*table = 0; (found = evo_model_table(model, *table)); ++*table) {
        size_t length = strlen(found->name);
        if (strncmp(path, found->name, length) != 0 || path[length] != '.')
            continue;
        size_t index = evoi_model_find(model, found->columns, "column", path + length + 1, NULL);
        return index == SIZE_MAX ? NULL : (const evo_column *)found->columns.items + index;
    }
    return NULL;
}

const char *evoi_label_in(const char *const *labels, double value)
{
    for (size_t i = 0; labels && labels[i]; i++)
        if ((double)i == value)
            return labels[i];
    return NULL;
}

const char *evo_world_label(const evo_world *world, const evo_column *column, double value)
{
    if (!column->labels_from)
        return evoi_label_in(column->labels, value);
    size_t index;
    const evo_column *names = evoi_model_label_column(world->model, column->labels_from, &index);
    const evoi_table *table = names ? &world->tables[index] : NULL;
    if (!table || !(value >= 0 && value < (double)table->count) || value != floor(value))
        return NULL;
    return evoi_column_text(evoi_table_column(table, names->name), (size_t)value);
}

const char *const *evoi_world_copy_labels(const evo_world *world, const evo_column *column,
                                          evoi_scratch *memory, evo_error *error)
{
    size_t count = 0;
    while (evo_world_label(world, column, (double)count))
        count++;
    const char **copies = evoi_scratch_take(memory, count + 1, sizeof *copies, error);
    if (!copies)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        const char *label = evo_world_label(world, column, (double)i);
        char *copy = evoi_scratch_take(memory, strlen(label) + 1, 1, error);
        if (!copy)
            return NULL;
        copies[i] = memcpy(copy, label, strlen(label) + 1);
    }
    copies[count] = NULL;
    return copies;
}
