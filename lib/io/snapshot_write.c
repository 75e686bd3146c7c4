// Writes a world: a description in JSON, then the columns that it lists.
#include <evosim/snapshot.h>

#include "base/json.h"
#include "base/text.h"
#include "genetics/genome.h"
#include "io/container.h"
#include "io/snapshot.h"

#include <errno.h>
#include <stdlib.h>

static void describe_counters(const evo_step *step, evo_buffer *json)
{
    const evo_model *model = step->model;
    for (const struct evoi_counter_name *counter = evoi_counter_names; counter->name; counter++)
        evoi_json_whole(json, counter->name,
                        *(const uint64_t *)((const char *)&step->counters + counter->at));
    evoi_json_raw(json, "deaths", "{");
    for (size_t i = 0; i < model->cause_count; i++)
        evoi_json_whole(json, model->def.causes[i], step->counters.deaths[i]);
    evoi_buffer_text(json, "}");
    evoi_json_raw(json, "milestones", "[");
    for (size_t i = 0; i < model->milestone_count; i++)
        if (evo_step_reached(step, i))
            evoi_json_text(json, NULL, model->def.milestones[i]);
    evoi_buffer_text(json, "]");
}

static void describe_extensions(const char *key, const evoi_extension *const *extensions,
                                size_t count, evo_buffer *json)
{
    evoi_json_raw(json, key, "{");
    for (size_t i = 0; i < count; i++)
        evoi_json_whole(json, extensions[i]->name, extensions[i]->version);
    evoi_buffer_text(json, "}");
}

static void describe_script(const evoi_script *script, evo_buffer *json)
{
    evoi_json_raw(json, "script", "{");
    evoi_json_whole(json, "start", script->start_time);
    evoi_json_wide(json, "first_seed", script->first_seed, true);
    evoi_json_flag(json, "replayable", !script->loss);
    evoi_json_text(json, "loss", evoi_loss_names[script->loss]);
    evoi_json_text(json, "opening", script->opening.data);
    if (script->has_hash) {
        evoi_json_wide(json, "hash", script->hash, true);
        evoi_json_whole(json, "hash_step", script->hash_time);
    }
    evoi_json_text(json, "done", script->done.data);
    evoi_buffer_text(json, "}");
    evoi_json_raw(json, "schedule", "[");
    evoi_schedule_write(script, json);
    evoi_buffer_text(json, "]");
}

static void describe_lineage(const evoi_lineage *lineage, const evoi_table *agents,
                             evo_buffer *json)
{
    evoi_json_whole(json, "ancestors_kept", lineage->kept);
    evoi_json_text(json, "lineage", evoi_lineage_modes[lineage->options.mode]);
    evoi_json_whole(json, "ancestors", lineage->count);
    evoi_json_raw(json, "lineage_traits", "[");
    for (size_t i = 0; i < lineage->options.trait_count; i++)
        evoi_json_text(json, NULL, agents->columns[lineage->options.traits[i]].def.name);
    evoi_buffer_text(json, "]");
}

static void describe_table(const evoi_table *table, evo_buffer *json)
{
    evoi_json_raw(json, table->name, "{");
    evoi_json_whole(json, "rows", table->count);
    evoi_json_whole(json, "next_id", table->next_id);
    evoi_json_raw(json, "columns", "{");
    for (size_t i = 0; i < table->column_count; i++) {
        const evo_column *column = &table->columns[i].def;
        if (!evoi_column_is_state(column))
            continue;
        evoi_json_raw(json, column->name, "{");
        evoi_json_text(json, "type", evoi_type_names[column->type]);
        evoi_json_whole(json, "length", column->length);
        evoi_buffer_text(json, "}");
    }
    evoi_buffer_text(json, "}}");
}

static void describe_records(const evoi_records *records, evo_buffer *json)
{
    evoi_json_raw(json, "records", "{");
    for (size_t key = 0; key < EVOI_RECORD_KEYS; key++)
        evoi_json_number(json, evoi_record_keys[key].name, records->options.of[key]);
    evoi_json_whole(json, "census", records->census);
    evoi_json_whole(json, "next_agent", records->next_agent);
    if (records->fossils.columns)
        describe_table(&records->fossils, json);
    if (records->species.columns)
        describe_table(&records->species, json);
    evoi_buffer_text(json, "}");
}

static void describe(const evo_world *world, const char *note, evo_buffer *json)
{
    const evo_step *step = &world->step;
    const evoi_extension *selector =
        evoi_registry_find_extension(step->registry, NULL, evo_world_get(world, "selection"));
    evoi_buffer_text(json, "{");
    evoi_json_text(json, "library", evo_version());
    evoi_json_text(json, "world", step->model->def.name);
    evoi_json_whole(json, "rules_version", step->model->def.rules_version);
    evoi_json_wide(json, "seed", step->counters.seed, false);
    evoi_write_params(&step->values, json);
    if (note)
        evoi_json_text(json, "note", note);
    describe_counters(step, json);
    describe_extensions("selectors", &selector, selector != NULL, json);
    describe_extensions("controllers", step->controllers, step->controller_count, json);
    evoi_json_flag(json, "needs_selector", world->selector_given || world->awaits_selector);
    evoi_json_flag(json, "has_selected", step->has_selected);
    evoi_json_text(json, "replay", world->options.full_replay ? "full" : "short");
    describe_script(&world->script, json);
    describe_lineage(&step->lineage, step->tables, json);
    describe_records(&step->records, json);
    evoi_json_raw(json, "tables", "{");
    for (size_t i = 0; i < step->table_count; i++)
        describe_table(&step->tables[i], json);
    evoi_buffer_text(json, "}}\n");
}

static void put_networks(evoi_packer *packer, const evo_networks *networks, size_t rows)
{
    float *weights = malloc(networks->weight_count * sizeof *weights);
    packer->failed |= !weights;
    for (size_t row = 0; weights && row < rows && !packer->failed; row++) {
        uint8_t present = evoi_networks_has(networks, row);
        evoi_networks_fetch(networks, row + 1 < rows ? row + 1 : row);
        evoi_packer_put(packer, &present, sizeof present);
        evo_networks_read(networks, row, weights);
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
    for (size_t i = 0; i < table->column_count; i++) {
        const evoi_column *column = &table->columns[i];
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

// Gives the description, if the world can be saved.
static evo_status prepare(const evo_world *world, const char *note, evo_buffer *json,
                          evo_error *error)
{
    evo_status status = evoi_world_ready(world, true, error);
    if (status)
        return status;
    describe(world, note, json);
    // Checking borrows only the world's working memory.
    evo_error problem;
    status = json->size > EVOI_LARGEST_TEXT
                 ? EVOI_FAIL(&problem, EVO_INVALID, "its schedule and note take more than 1 GiB")
                 : evoi_world_call((evo_world *)world, EVOI_OBSERVE, evoi_step_verify, &problem);
    if (status && status != EVO_NO_MEMORY)
        return EVOI_FAIL(error, EVO_CALLBACK,
                         "%s is not saved, since it could not be loaded again: %s",
                         world->step.model->def.name, problem.message);
    return status ? EVOI_FAIL(error, status, "%s", problem.message)
                  : evoi_buffer_status(json, error);
}

typedef struct saving {
    const evo_world *world;
    evo_buffer json;
} saving;

static evo_status pack(evoi_packer *packer, const saving *job, evo_error *error)
{
    enum { WORTH_THREADS = 1 << 24 }; // bytes
    const evo_step *step = &job->world->step;
    if (evo_world_memory(job->world) > WORTH_THREADS)
        evoi_packer_share(packer, step->threads.count);
    evoi_packer_put(packer, &(uint64_t){job->json.size}, sizeof(uint64_t));
    evoi_packer_put(packer, job->json.data, job->json.size);
    for (size_t i = 0; i < step->table_count; i++)
        put_table(packer, &step->tables[i]);
    const evoi_lineage *lineage = &step->lineage;
    evoi_packer_put(packer, lineage->nodes, lineage->count * sizeof *lineage->nodes);
    evoi_packer_put(packer, lineage->traits,
                    lineage->count * job->world->options.lineage.trait_count * sizeof(double));
    put_table(packer, &step->records.fossils);
    put_table(packer, &step->records.species);
    if (step->records.species.columns)
        evoi_packer_put(packer, evoi_species_of(step),
                        evo_world_population(job->world) * sizeof(uint32_t));
    return evoi_packer_finish(packer, error);
}

evo_status evo_world_write_snapshot(const evo_world *world, evo_buffer *snapshot, evo_error *error)
{
    saving job = {world, {0}};
    evo_status status =
        snapshot ? prepare(world, NULL, &job.json, error) : EVOI_NULL_ARGUMENT(error);
    if (!status) {
        evoi_packer packer = evoi_packer_start(EVOI_HOLDS_WORLD, snapshot);
        status = pack(&packer, &job, error);
    }
    evo_buffer_free(&job.json);
    return status;
}

// Piece by piece, so that a save takes little memory.
static int write_file(int file, const void *job)
{
    evo_buffer piece = {0};
    evoi_packer packer = evoi_packer_start(EVOI_HOLDS_WORLD, &piece);
    packer.file = file;
    evo_status status = pack(&packer, job, NULL);
    evo_buffer_free(&piece);
    return status && !packer.reason ? ENOMEM : packer.reason;
}

evo_status evo_world_save(const evo_world *world, const char *path, evo_error *error)
{
    return evo_world_save_with_note(world, path, NULL, error);
}

evo_status evo_world_save_with_note(const evo_world *world, const char *path, const char *note,
                                    evo_error *error)
{
    saving job = {world, {0}};
    evo_status status = path ? prepare(world, note, &job.json, error) : EVOI_NULL_ARGUMENT(error);
    if (!status)
        status = evoi_save(path, (evoi_writer){write_file, &job}, error);
    evo_buffer_free(&job.json);
    return status;
}
