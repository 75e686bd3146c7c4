// `evosim inspect`: what a snapshot holds, or one agent in it.
#include "console.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void append_key(const runner *runner, evo_buffer *text, size_t index, const char *name)
{
    if (runner->options->json)
        evo_buffer_print(text, "%s\"%s\": ", index ? ", " : "", name);
    else
        evo_buffer_print(text, "%s  %-24s ", index ? "\n" : "", name);
}

static evo_status append_fossil_dates(const runner *runner, evo_buffer *text, evo_error *error)
{
    size_t count = evo_world_samples(runner->world, NULL, 0);
    if (count == 0)
        return EVO_OK;
    evo_sample *samples = calloc(count, sizeof *samples);
    if (!samples)
        return lack_memory(error);
    evo_world_samples(runner->world, samples, count);
    bool json = runner->options->json;
    evo_buffer_print(text, "%s", json ? ", \"fossil_dates\": [" : "\n\nDates of fossils:\n  ");
    for (size_t i = 0; i < count; i++)
        if (i == 0 || samples[i].step != samples[i - 1].step)
            evo_buffer_print(text, "%s%" PRIu64, i ? ", " : "", samples[i].step);
    evo_buffer_print(text, "%s", json ? "]" : "");
    free(samples);
    return EVO_OK;
}

static evo_status append_species(const runner *runner, evo_buffer *text, evo_error *error)
{
    size_t count = evo_world_rows(runner->world, EVO_SPECIES_TABLE);
    if (count == 0)
        return EVO_OK;
    double *members = copy_column(runner->world, EVO_SPECIES_TABLE, "members", 1, error);
    if (!members)
        return error->status;
    bool json = runner->options->json;
    evo_buffer_print(text, "%s", json ? ", \"species\": {" : "\n\nMembers of living species:\n");
    for (size_t row = 0, living = 0; row < count; row++) {
        if (members[row] == 0)
            continue;
        append_key(runner, text, living++,
                   evo_world_read_text(runner->world, EVO_SPECIES_TABLE, "name", row));
        evo_buffer_print(text, "%.0f", members[row]);
    }
    evo_buffer_print(text, "%s", json ? "}" : "");
    free(members);
    return EVO_OK;
}

static evo_status append_world(const runner *runner, evo_buffer *text, evo_error *error)
{
    const evo_world *world = runner->world;
    bool json = runner->options->json;
    evo_buffer_print(text,
                     json ? "{\"world\": \"%s\", \"rules_version\": %u, \"seed\": %" PRIu64
                            ", \"step\": %" PRIu64 ", \"population\": %zu, \"hash\": \"%016" PRIx64
                            "\", \"lineage\": \"%s\", \"stats\": {"
                          : "%s (rules %u), seed %" PRIu64 ", step %" PRIu64
                            ", %zu alive, hash %016" PRIx64 ", lineage %s\n\nStatistics:\n",
                     evo_model_name(runner->model), evo_model_rules_version(runner->model),
                     evo_world_seed(world), evo_world_time(world), evo_world_population(world),
                     evo_world_hash(world), evo_config_get(runner->config, "lineage"));
    append_statistics(runner, text);

    evo_buffer_print(text, "%s", json ? "}, \"params\": {" : "\nParameters:\n");
    const evo_param *param;
    for (size_t i = 0; (param = evo_model_param(runner->model, i)); i++) {
        append_key(runner, text, i, param->name);
        if (json)
            append_json_value(text, param, evo_world_get(world, param->name));
        else
            evo_buffer_quote(text, evo_world_get(world, param->name), EVO_SYNTAX_TERMINAL);
    }
    evo_buffer_print(text, "%s", json ? "}, \"rows\": {" : "\n\nRows:\n");
    const evo_table *table;
    for (size_t i = 0; (table = evo_model_table(runner->model, i)); i++) {
        append_key(runner, text, i, table->name);
        evo_buffer_print(text, "%zu", evo_world_rows(world, table->name));
    }
    evo_buffer_print(text, "%s", json ? "}" : "");
    evo_status status = append_fossil_dates(runner, text, error);
    if (!status)
        status = append_species(runner, text, error);
    evo_buffer_print(text, "%s", json ? "}\n" : "\n");
    return status;
}

static evo_status append_column(const runner *runner, const evo_column *column, size_t row,
                                evo_buffer *text, evo_error *error)
{
    evo_syntax syntax = runner->options->json ? EVO_SYNTAX_JSON : EVO_SYNTAX_TERMINAL;
    if (column->type == EVO_STRING) {
        evo_buffer_quote(text, evo_world_read_text(runner->world, NULL, column->name, row), syntax);
        return EVO_OK;
    }
    double *values = copy_column(runner->world, NULL, column->name, column->length, error);
    if (!values)
        return error->status;
    // A row of a model's own table is given by its number, and named as the agent's group.
    bool by_label = !column->labels_from || strstr(column->labels_from, EVO_SPECIES_TABLE);
    evo_buffer_print(text, "%s", column->length == 1 ? "" : "[");
    for (size_t i = 0; i < column->length; i++) {
        double value = values[row * column->length + i];
        const char *label = by_label ? evo_world_label(runner->world, column, value) : NULL;
        evo_buffer_print(text, "%s", i ? ", " : "");
        if (label)
            evo_buffer_quote(text, label, syntax);
        else
            append_json_number(text, value);
    }
    evo_buffer_print(text, "%s", column->length == 1 ? "" : "]");
    free(values);
    return EVO_OK;
}

static evo_status append_brain(const runner *runner, evo_buffer *text, evo_error *error)
{
    bool json = runner->options->json;
    evo_brain *brain;
    evo_status status = evo_world_brain(runner->world, runner->options->agent, &brain, error);
    evo_buffer_print(text, "%s", json ? ", \"brain\": " : status ? "\n" : "\n\nBrain:\n");
    if (status == EVO_INVALID) { // it has none
        evo_buffer_print(text, "%s", json ? "null" : "");
        status = EVO_OK;
    } else if (!status) {
        status = (json ? evo_brain_write_json : evo_brain_write_table)(brain, text, error);
    }
    size_t ends = evo_brain_inputs(brain) + evo_brain_outputs(brain);
    for (size_t id = 0; json && id < ends; id++) {
        evo_buffer_print(text, "%s", id ? ", " : ", \"neuron_names\": [");
        if (evo_brain_name(brain, id))
            evo_buffer_quote(text, evo_brain_name(brain, id), EVO_SYNTAX_JSON);
        else
            evo_buffer_print(text, "null");
        evo_buffer_print(text, "%s", id + 1 < ends ? "" : "]");
    }
    evo_buffer_print(text, "%s", json ? "}\n" : "");
    evo_brain_destroy(brain);
    return status;
}

// A model's own column of that name has been given already.
static void append_label(const runner *runner, const char *key, const char *label, evo_buffer *text)
{
    const evo_column *column;
    for (size_t i = 0; (column = evo_world_column(runner->world, NULL, i)); i++)
        if (strcmp(column->name, key) == 0 && !(column->flags & EVO_HIDDEN))
            return;
    append_key(runner, text, 1, key);
    evo_buffer_quote(text, label, runner->options->json ? EVO_SYNTAX_JSON : EVO_SYNTAX_TERMINAL);
}

// A name need not be a column: it is a line of the report that describes an agent.
static evo_status append_name(runner *runner, evo_buffer *text, evo_error *error)
{
    const evo_control *control;
    for (size_t i = 0; (control = evo_model_control(runner->model, i)); i++)
        if (control->gesture == EVO_GESTURE_INSPECT)
            break;
    if (!control)
        return EVO_OK;
    evo_buffer request = {0}, portrait = {0};
    evo_buffer_print(&request, "%s %s id=%" PRIu64, control->command,
                     control->settings ? control->settings : "", runner->options->agent);
    evo_status status =
        request.incomplete ? lack_memory(error) : perform(runner, request.data, &portrait, error);
    char *rest, *line = status || !portrait.data ? NULL : strtok_r(portrait.data, "\n", &rest);
    while (line && strncmp(line, "name ", strlen("name ")) != 0)
        line = strtok_r(NULL, "\n", &rest);
    if (line)
        append_label(runner, "name", line + strlen("name "), text);
    evo_buffer_free(&request);
    evo_buffer_free(&portrait);
    return status;
}

static evo_status append_agent(runner *runner, evo_buffer *text, evo_error *error)
{
    uint64_t id = runner->options->agent;
    double *ids = copy_column(runner->world, NULL, "id", 1, error);
    if (!ids)
        return error->status;
    size_t row = 0, population = evo_world_population(runner->world);
    while (row < population && ids[row] != (double)id)
        row++;
    free(ids);
    if (row == population)
        return evo_error_set(error, EVO_INVALID, "no living agent in %s has id %" PRIu64,
                             runner->options->source, id);

    evo_buffer_print(text, "%s", runner->options->json ? "{" : "");
    evo_status status = EVO_OK;
    const evo_column *column;
    for (size_t i = 0; !status && (column = evo_world_column(runner->world, NULL, i)); i++) {
        if (column->type > EVO_STRING || column->flags & EVO_HIDDEN)
            continue;
        append_key(runner, text, i, column->name);
        status = append_column(runner, column, row, text, error);
    }
    const char *group;
    if (status || (status = append_name(runner, text, error))
        || (status = evo_world_group(runner->world, id, &group, error)))
        return status;
    if (group)
        append_label(runner, "group", group, text);
    return append_brain(runner, text, error);
}

evo_status inspect(runner *runner, evo_error *error)
{
    evo_status status = create_world(runner, error);
    if (status || runner->options->reports.count)
        return status ? status : print_summary(runner, error);
    evo_buffer text = {0};
    if (runner->options->agent)
        status = append_agent(runner, &text, error);
    else if (!(status = measure(runner, error)))
        status = append_world(runner, &text, error);
    if (!status)
        status = print_buffer(&text, error);
    evo_buffer_free(&text);
    return status;
}
