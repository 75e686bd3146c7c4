// Writes a world: a description in JSON, then the columns that it lists.
#include <evosim/snapshot.h>

#include "base/buffer.h"
#include "base/error.h"
#include "genetics/genome.h"
#include "io/container.h"
#include "io/snapshot.h"

#include <inttypes.h>
#include <stdlib.h>

static void describe_counters(const evo_world *world, evo_buffer *json)
{
    const evo_model *model = world->step.model;
    for (const struct evoi_counter_name *counter = evoi_counter_names; counter->name; counter++)
        evo_buffer_print(json, "\"%s\": %" PRIu64 ",\n", counter->name,
                         *(const uint64_t *)((const char *)&world->step.counters + counter->at));
    evoi_buffer_text(json, "\"deaths\": {");
    for (size_t i = 0; i < model->cause_count; i++)
        evo_buffer_print(json, "%s\"%s\": %" PRIu64, i ? ", " : "", model->def.causes[i],
                         world->step.counters.deaths[i]);
    evoi_buffer_text(json, "},\n\"milestones\": [");
    for (size_t i = 0, listed = 0; i < model->milestone_count; i++)
        if (world->step.counters.milestones >> i & 1)
            evo_buffer_print(json, "%s\"%s\"", listed++ ? ", " : "", model->def.milestones[i]);
    evoi_buffer_text(json, "],\n");
}

static void describe_extensions(const evo_world *world, evo_buffer *json)
{
    const evoi_extension *selector =
        evoi_registry_find_extension(world->step.registry, NULL, evo_world_get(world, "selection"));
    evoi_buffer_text(json, "\"selectors\": {");
    if (selector)
        evo_buffer_print(json, "\"%s\": %u", selector->name, selector->version);
    evoi_buffer_text(json, "},\n\"controllers\": {");
    for (size_t i = 0; i < world->step.controller_count; i++)
        evo_buffer_print(json, "%s\"%s\": %u", i ? ", " : "", world->step.controllers[i]->name,
                         world->step.controllers[i]->version);
    evo_buffer_print(json, "},\n\"needs_selector\": %s, \"has_selected\": %s,\n",
                     world->selector_given || world->awaits_selector ? "true" : "false",
                     world->step.has_selected ? "true" : "false");
}

static void describe_script(const evo_world *world, evo_buffer *json)
{
    const evoi_script *script = &world->script;
    evo_buffer_print(json, "\"replay\": \"%s\",\n", world->options.full_replay ? "full" : "short");
    evo_buffer_print(
        json,
        "\"script\": {\"start\": %" PRIu64 ", \"replayable\": %s, \"loss\": \"%s\",\n\"opening\": ",
        script->start_time, script->loss ? "false" : "true", evoi_loss_names[script->loss]);
    evo_buffer_quote(json, script->opening.data, EVO_SYNTAX_JSON);
    if (script->has_hash)
        evo_buffer_print(json, ",\n\"hash\": \"%016" PRIx64 "\", \"hash_step\": %" PRIu64,
                         script->hash, script->hash_time);
    evoi_buffer_text(json, ",\n\"done\": ");
    evo_buffer_quote(json, script->done.data, EVO_SYNTAX_JSON);
    evoi_buffer_text(json, "},\n\"schedule\": [");
    evoi_schedule_write(script, json);
    evoi_buffer_text(json, "],\n");
}

static void describe_table(const evoi_table *table, evo_buffer *json)
{
    evo_buffer_print(json, "\"%s\": {\"rows\": %zu, \"next_id\": %" PRIu64 ", \"columns\": {",
                     table->name, table->count, table->next_id);
    for (size_t i = 0, listed = 0; i < table->column_count; i++) {
        const evo_column *column = &table->columns[i].def;
        if (evoi_column_is_state(column))
            evo_buffer_print(json, "%s\n  \"%s\": {\"type\": \"%s\", \"length\": %zu}",
                             listed++ ? "," : "", column->name, evoi_type_names[column->type],
                             column->length);
    }
    evoi_buffer_text(json, "}}");
}

static void describe(const evo_world *world, const char *note, evo_buffer *json)
{
    evo_buffer_print(
        json,
        "{\"library\": \"%s\", \"world\": \"%s\", \"rules_version\": %u, \"seed\": \"%" PRIu64
        "\",\n\"params\": ",
        evo_version(), world->step.model->def.name, world->step.model->def.rules_version,
        world->step.counters.seed);
    evoi_write_params(world, json);
    evoi_buffer_text(json, ",\n");
    if (note) {
        evoi_buffer_text(json, "\"note\": ");
        evo_buffer_quote(json, note, EVO_SYNTAX_JSON);
        evoi_buffer_text(json, ",\n");
    }
    describe_counters(world, json);
    describe_extensions(world, json);
    describe_script(world, json);

    const evoi_lineage_options *lineage = &world->options.lineage;
    evo_buffer_print(json, "\"ancestors_kept\": %zu, ", world->step.lineage.kept);
    evo_buffer_print(json, "\"lineage\": \"%s\", \"ancestors\": %zu, \"lineage_traits\": [",
                     evoi_lineage_modes[lineage->mode], world->step.lineage.count);
    for (size_t i = 0; i < lineage->trait_count; i++)
        evo_buffer_print(json, "%s\"%s\"", i ? ", " : "",
                         world->step.tables[0].columns[lineage->traits[i]].def.name);
    evoi_buffer_text(json, "],\n\"tables\": {");
    for (size_t i = 0; i < world->step.table_count; i++) {
        evoi_buffer_text(json, i ? ",\n" : "\n");
        describe_table(&world->step.tables[i], json);
    }
    evoi_buffer_text(json, "}}\n");
}

static void put_networks(evoi_packer *packer, const evo_networks *networks, size_t rows)
{
    float *weights = malloc(networks->weight_count * sizeof *weights);
    packer->failed |= !weights;
    for (size_t row = 0; weights && row < rows && !packer->failed; row++) {
        uint8_t present = evoi_networks_has(networks, row);
        evoi_packer_put(packer, &present, sizeof present);
        evoi_networks_read(networks, row, weights);
        evoi_packer_put(packer, weights, present ? networks->weight_count * sizeof *weights : 0);
    }
    free(weights);
}

static void put_objects(evoi_packer *packer, const evoi_column *column, size_t rows)
{
    evo_buffer block = {0};
    for (size_t row = 0; row < rows; row++) {
        const void *object = ((void *const *)column->data)[row];
        if (column->def.type == EVO_GENOME) {
            evoi_genome_encode(object, &block);
            continue;
        }
        evoi_pack_whole(&block, object != NULL, 1);
        evo_buffer_append(&block, object, object ? strlen(object) + 1 : 0);
    }
    evoi_packer_put_block(packer, &block);
}

static void put_table(evoi_packer *packer, const evoi_table *table)
{
    for (const evoi_column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        if (!evoi_column_is_state(&column->def))
            continue;
        if (evoi_type_is_number(column->def.type))
            evoi_packer_put(packer, column->data, table->count * column->row_size);
        else if (column->def.type == EVO_NETWORKS)
            put_networks(packer, &column->networks, table->count);
        else
            put_objects(packer, column, table->count);
    }
}

static evo_status write_world(const evo_world *world, const char *note, evo_buffer *snapshot,
                              evo_error *error)
{
    evo_status status = evoi_world_ready(world, true, error);
    if (status)
        return status;
    evo_buffer json = {0};
    describe(world, note, &json);
    // Checking borrows only the world's working memory.
    evo_error problem;
    status = json.size > EVOI_LARGEST_TEXT
                 ? EVOI_FAIL(&problem, EVO_INVALID, "its schedule and note take more than 1 GiB")
                 : evoi_world_call((evo_world *)world, EVOI_OBSERVE, evoi_step_verify, &problem);
    if (status) {
        evo_buffer_free(&json);
        return status == EVO_NO_MEMORY
                   ? EVOI_FAIL(error, status, "%s", problem.message)
                   : EVOI_FAIL(error, EVO_CALLBACK,
                               "%s is not saved, since it could not be loaded again: %s",
                               world->step.model->def.name, problem.message);
    }
    evoi_packer packer = evoi_packer_start(EVOI_HOLDS_WORLD, snapshot);
    evoi_packer_put_block(&packer, &json);
    for (size_t i = 0; i < world->step.table_count; i++)
        put_table(&packer, &world->step.tables[i]);
    const evoi_lineage *lineage = &world->step.lineage;
    evoi_packer_put(&packer, lineage->nodes, lineage->count * sizeof *lineage->nodes);
    evoi_packer_put(&packer, lineage->traits,
                    lineage->count * world->options.lineage.trait_count * sizeof(double));
    return evoi_packer_finish(&packer, error);
}

evo_status evo_world_write_snapshot(const evo_world *world, evo_buffer *snapshot, evo_error *error)
{
    return snapshot ? write_world(world, NULL, snapshot, error) : EVOI_NULL_ARGUMENT(error);
}

evo_status evo_world_save(const evo_world *world, const char *path, evo_error *error)
{
    return evo_world_save_with_note(world, path, NULL, error);
}

evo_status evo_world_save_with_note(const evo_world *world, const char *path, const char *note,
                                    evo_error *error)
{
    evo_buffer snapshot = {0};
    evo_status status = write_world(world, note, &snapshot, error);
    if (!status)
        status = evo_buffer_save(&snapshot, path, error);
    evo_buffer_free(&snapshot);
    return status;
}
