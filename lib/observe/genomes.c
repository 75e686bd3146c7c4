// Copies the genomes of a group of agents.
#include "base/text.h"
#include "observe/observe.h"

#include <string.h>

// The group of agents that a user has named.
typedef struct wanted {
    const evoi_column *column; // NULL for the model's own groups, or for all if `text` is too
    const char *text;
    double number;
} wanted;

// A label comes before a number, since a species may be called "2".
static double value_named(evo_step *step, const evo_column *column, const char *name)
{
    evoi_hint hint = {.wanted = name};
    const char *label;
    for (size_t i = 0; (label = evoi_step_label(step, column, (double)i)); i++) {
        if (strcmp(label, name) == 0)
            return (double)i;
        evoi_hint_offer(&hint, label);
    }
    double number = 0;
    bool labelled = column->labels || column->labels_from;
    if (!evoi_parse_double(name, &number) || (labelled && !evoi_step_label(step, column, number)))
        evo_step_fail(step, EVO_INVALID, "column \"%s\" has no value \"%s\"%s", column->name, name,
                      labelled ? evoi_hint_text(&hint) : "; expected a number");
    return number;
}

static wanted name_group(evo_step *step, const char *column, const char *value)
{
    if (column && step->model->def.group && strcmp(column, "group") == 0
        && !evoi_find_column(step, NULL, column, NULL))
        return (wanted){.text = value};
    wanted group = {column ? evoi_step_column(step, NULL, column, true) : NULL, value, 0};
    if (!group.column || group.column->def.type == EVO_STRING)
        return group;
    group.number = value_named(step, &group.column->def, value);
    // So that 0.1 finds the float that is written so.
    if (group.column->def.type == EVO_F32)
        group.number = (float)group.number;
    return group;
}

static bool belongs(evo_step *step, const wanted *group, size_t row)
{
    if (!group->text)
        return true;
    if (!group->column) {
        const char *name = step->model->def.group(step, row);
        return name && strcmp(name, group->text) == 0;
    }
    return group->column->def.type == EVO_STRING
               ? strcmp(evoi_column_text(group->column, row), group->text) == 0
               : evoi_column_number(group->column, row) == group->number;
}

size_t evoi_observe_genomes(evo_step *step, const char *column, const char *value,
                            evo_genome **genomes, uint64_t *ids)
{
    wanted group = name_group(step, column, value);
    const evo_agents *agents = evoi_step_agents(step);
    size_t count = 0;
    for (size_t row = 0; row < agents->count && !evo_step_failed(step); row++) {
        evoi_scratch mark = step->scratch;
        genomes[count] = belongs(step, &group, row) ? evoi_step_genome(step, row) : NULL;
        evoi_scratch_rewind(&step->scratch, &mark);
        if (genomes[count] && ids)
            ids[count] = agents->id[row];
        count += genomes[count] != NULL;
    }
    return count;
}
