// What a user asks of a world that its model may have to answer.
#include "base/text.h"
#include "brain/brain.h"
#include "observe/observe.h"
#include "render/renderer.h"
#include "run/world.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

evo_status evo_world_statistics(evo_world *world, double *values, size_t capacity, evo_error *error)
{
    evo_status status = evoi_world_ready(world, false, error);
    if (status)
        return status;
    if (!values || capacity < world->step.model->statistic_count)
        return EVOI_FAIL(error, EVO_INVALID, "%s has %zu statistics, but there is room for %zu",
                         world->step.model->def.name, world->step.model->statistic_count,
                         values ? capacity : 0);
    evoi_observe_statistics(evoi_world_enter(world, EVOI_OBSERVE), values);
    return evoi_world_leave(world, error);
}

evo_status evo_world_summary(evo_world *world, const char *table, const char *column,
                             const char *by, evo_summary *summaries, size_t capacity,
                             size_t *groups, evo_error *error)
{
    if (groups)
        *groups = 0;
    evo_status status = column ? evoi_world_ready(world, false, error) : EVOI_NULL_ARGUMENT(error);
    if (status)
        return status;
    evo_step *step = evoi_world_enter(world, EVOI_OBSERVE);
    size_t count = evoi_observe_summary(step, table, column, by, summaries, capacity);
    if (groups)
        *groups = count;
    return evoi_world_leave(world, error);
}

evo_status evo_world_histogram(evo_world *world, const char *table, const char *column,
                               const char *by, double low, double high, size_t bins, size_t *counts,
                               size_t capacity, evo_error *error)
{
    evo_status status =
        column && counts ? evoi_world_ready(world, false, error) : EVOI_NULL_ARGUMENT(error);
    if (status)
        return status;
    evo_step *step = evoi_world_enter(world, EVOI_OBSERVE);
    evoi_observe_histogram(step, table, column, by, low, high, bins, counts, capacity);
    return evoi_world_leave(world, error);
}

static evo_status find_agent(evo_world *world, uint64_t id, size_t *row, evo_error *error)
{
    evo_status status = evoi_world_ready(world, false, error);
    if (status)
        return status;
    *row = evoi_find_agent(&world->step, id, error);
    return *row == SIZE_MAX ? EVO_INVALID : EVO_OK;
}

evo_status evo_world_genome(evo_world *world, uint64_t id, evo_genome **genome, evo_error *error)
{
    if (!genome)
        return EVOI_NULL_ARGUMENT(error);
    *genome = NULL;
    size_t row;
    evo_status status = find_agent(world, id, &row, error);
    if (status)
        return status;
    evo_step *step = evoi_world_enter(world, EVOI_OBSERVE);
    evo_genome *made = evoi_step_genome(step, row);
    if (!made)
        evo_step_fail(step, EVO_INVALID, "agent %" PRIu64 " has no genome", id);
    if ((status = evoi_world_leave(world, error)))
        evo_genome_destroy(made);
    else
        *genome = made;
    return status;
}

// The names last for this call. Any further inputs and outputs, such as a memory, have none.
static void lend_names(evo_step *step, evo_brain *brain)
{
    const evo_model *model = step->model;
    size_t inputs = brain->graph.inputs, count = inputs + brain->graph.outputs;
    bool has_names = model->sense_count + model->action_count > 0;
    brain->names = has_names ? evo_step_scratch(step, count, sizeof *brain->names) : NULL;
    for (size_t i = 0; brain->names && i < count; i++)
        brain->names[i] =
            i < inputs ? evo_model_sense(model, i) : evo_model_action(model, i - inputs);
}

evo_status evo_world_brain(evo_world *world, uint64_t id, evo_brain **brain, evo_error *error)
{
    if (!brain)
        return EVOI_NULL_ARGUMENT(error);
    *brain = NULL;
    size_t row;
    evo_status status = find_agent(world, id, &row, error);
    if (status)
        return status;
    evo_step *step = evoi_world_enter(world, EVOI_OBSERVE);
    evo_brain *made = world->step.model->def.brain ? world->step.model->def.brain(step, row) : NULL;
    if (!made)
        evo_step_fail(step, EVO_INVALID, "agent %" PRIu64 " has no brain", id);
    else
        lend_names(step, made);
    if (!evo_step_failed(step))
        *brain = evoi_brain_copy(made, NULL, &step->error);
    evo_brain_destroy(made);
    return evoi_world_leave(world, error);
}

evo_status evo_world_group(evo_world *world, uint64_t id, const char **group, evo_error *error)
{
    if (!group)
        return EVOI_NULL_ARGUMENT(error);
    *group = NULL;
    size_t row;
    evo_status status = find_agent(world, id, &row, error);
    if (status || !world->step.model->def.group)
        return status;
    *group = world->step.model->def.group(evoi_world_enter(world, EVOI_OBSERVE), row);
    return evoi_world_leave(world, error);
}

evo_status evo_world_genomes(evo_world *world, const char *column, const char *value,
                             evo_genome ***genomes, size_t *count, uint64_t *ids, evo_error *error)
{
    if (genomes)
        *genomes = NULL;
    if (count)
        *count = 0;
    if (!genomes || !count || !column != !value)
        return EVOI_NULL_ARGUMENT(error);
    evo_status status = evoi_world_ready(world, false, error);
    if (status)
        return status;
    evo_genome **copies = calloc(evo_world_population(world) + 1, sizeof *copies);
    if (!copies)
        return EVOI_NO_MEMORY(error);
    evo_step *step = evoi_world_enter(world, EVOI_OBSERVE);
    size_t copied = evoi_observe_genomes(step, column, value, copies, ids);
    if ((status = evoi_world_leave(world, error))) {
        evo_genomes_destroy(copies, copied);
        return status;
    }
    *genomes = copies;
    *count = copied;
    return EVO_OK;
}

size_t evo_world_samples(const evo_world *world, evo_sample *samples, size_t capacity)
{
    return evoi_observe_samples(&world->step, samples, capacity);
}

evo_status evo_world_fossils(evo_world *world, uint64_t step, const char *group,
                             evo_genome ***genomes, size_t *count, evo_error *error)
{
    if (!genomes || !count)
        return EVOI_NULL_ARGUMENT(error);
    *genomes = NULL;
    *count = 0;
    evo_status status = evoi_world_ready(world, false, error);
    if (status)
        return status;
    *genomes = evoi_observe_fossils(evoi_world_enter(world, EVOI_OBSERVE), step, group, count);
    if ((status = evoi_world_leave(world, error))) {
        evo_genomes_destroy(*genomes, *count);
        *genomes = NULL;
        *count = 0;
    }
    return status;
}

evo_status evo_world_tree(const evo_world *world, evo_tree **tree, evo_error *error)
{
    if (!tree)
        return EVOI_NULL_ARGUMENT(error);
    *tree = NULL;
    evo_status status = evoi_world_ready(world, false, error);
    if (!status && world->options.lineage.mode == EVOI_OFF)
        return EVOI_FAIL(
            error, EVO_INVALID,
            "this world keeps no family tree; set lineage to collapsed or full before it starts");
    return status ? status : evoi_observe_tree(&world->step, tree, error);
}

evo_status evo_world_draw(evo_world *world, evo_renderer *renderer, evo_error *error)
{
    evo_status status =
        renderer ? evoi_world_ready(world, false, error) : EVOI_NULL_ARGUMENT(error);
    if (status)
        return status;
    evoi_render(evoi_world_enter(world, EVOI_OBSERVE), renderer);
    return evoi_world_leave(world, error);
}

// A world's tables for its user: copies of columns, and CSV with one line a row and one field for
// each number of an array.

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
            evo_networks_read(&found->networks, row, (float *)values + row * found->def.length);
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
