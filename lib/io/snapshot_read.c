// Reads a world's snapshot: its description when it is opened, and the rest when a world is made.
#include "base/json.h"
#include "base/text.h"
#include "io/container.h"
#include "io/snapshot.h"

#include <stdlib.h>
#include <string.h>

typedef struct snapshot {
    evoi_origin origin;
    evo_buffer name, bytes;
    evo_json *description;
    evoi_lineage_options lineage; // as it was saved
    uint64_t seed;
} snapshot;

static uint64_t count_of(evo_node object, const char *key)
{
    return (uint64_t)evo_node_integer(evo_node_get(object, key), 0, EVOI_MAX_COUNT);
}

static void restore_counters(evo_world *world, evo_node root)
{
    const evo_model_def *def = &world->step.model->def;
    for (const struct evoi_counter_name *counter = evoi_counter_names; counter->name; counter++)
        *(uint64_t *)((char *)&world->step.counters + counter->at) = count_of(root, counter->name);
    evo_node deaths = evo_node_get(root, "deaths"), milestones = evo_node_get(root, "milestones");
    evoi_node_refuse_unknown(deaths, def->causes);
    for (evo_node cause = evo_node_first(deaths); evo_node_type_of(cause);
         cause = evo_node_next(cause))
        world->step.counters.deaths[evoi_name_index(def->causes, cause.key)] =
            count_of(deaths, cause.key);
    for (size_t i = evo_node_length(milestones, 0, EVOI_MAX_NAMES); i-- > 0;)
        world->step.counters.milestones |=
            UINT64_C(1) << evo_node_choice(evo_node_at(milestones, i), def->milestones);
}

static void restore_script(evo_world *world, evo_node saved)
{
    evoi_script *script = &world->script;
    script->start_time = (uint64_t)evo_node_integer(evo_node_get(saved, "start"), 0,
                                                    (int64_t)world->step.counters.time);
    evo_node seed = evo_node_get(saved, "first_seed");
    script->first_seed = evo_node_type_of(seed) ? strtoull(evo_node_text(seed), NULL, 16)
                                                : world->step.counters.seed;
    evo_node loss = evo_node_get(saved, "loss");
    if (!evo_node_flag(evo_node_get(saved, "replayable")))
        script->loss = evo_node_type_of(loss) ? (evoi_loss)evo_node_choice(loss, evoi_loss_names)
                                              : EVOI_UNNAMED_SELECTOR;
    const char *opening = evo_node_text(evo_node_get(saved, "opening"));
    const char *done = evo_node_text(evo_node_get(saved, "done"));
    if (!saved.error->status && !evoi_script_append(world, &script->opening, opening, saved.error))
        evoi_script_append(world, &script->done, done, saved.error);
    script->settled = script->done.size;
    if ((script->has_hash = evo_node_type_of(evo_node_get(saved, "hash")))) {
        script->hash = strtoull(evo_node_text(evo_node_get(saved, "hash")), NULL, 16);
        script->hash_time = count_of(saved, "hash_step");
    }
}

// Parameters that the user has changed since opening the snapshot are one change in mid-run.
static void note_changes(evo_world *world, evo_node root)
{
    evo_node params = evo_node_get(root, "params");
    evo_setting *changes = evoi_step_take(&world->step, world->step.values.count, sizeof *changes);
    size_t count = 0;
    evo_buffer text = {0};
    for (size_t i = 0; changes && i < world->step.values.count; i++) {
        const char *key = world->step.values.params[i].name,
                   *now = world->step.values.items[i].text;
        evo_node param = evo_node_get(params, key);
        bool same = evo_node_type_of(param)
                        ? evoi_node_spell(param, &text) && strcmp(text.data, now) == 0
                        : evoi_values_is_default(&world->step.values, i);
        if (!same)
            changes[count++] = (evo_setting){key, now};
        else if (strcmp(key, "selection") == 0)
            world->awaits_selector = evo_node_flag(evo_node_get(root, "needs_selector"));
    }
    evo_buffer_free(&text);
    world->step.retuned = count > 0;
    if (count > 0 && !root.error->status
        && !evoi_script_note_set(world, changes, count, root.error))
        evoi_script_settle(world, EVO_OK);
}

static void restore_lineage(evo_world *world, const snapshot *snapshot, evo_node root,
                            evoi_reader *reader)
{
    const evoi_lineage_options *wanted = &world->options.lineage, *saved = &snapshot->lineage;
    evoi_lineage *lineage = &world->step.lineage;
    size_t count =
        (size_t)evo_node_integer(evo_node_get(root, "ancestors"), 0, (int64_t)EVOI_MAX_ROWS);
    if (count == 0)
        return;
    if (wanted->trait_count != saved->trait_count
        || memcmp(wanted->traits, saved->traits, saved->trait_count * sizeof *saved->traits) != 0) {
        evo_error_set(root.error, EVO_INVALID,
                      "%s: lineage_traits cannot change, since the dead have no others",
                      reader->name);
        return;
    }
    if (evoi_lineage_reserve(&world->step, count, root.error)
        || !evoi_reader_take(reader, lineage->nodes, count * sizeof *lineage->nodes)
        || !evoi_reader_take(reader, lineage->traits, count * saved->trait_count * sizeof(double)))
        return;
    for (size_t i = 0; i < count; i++) {
        const evo_tree_node *node = &lineage->nodes[i];
        if (node->id == 0 || node->id >= world->step.tables[0].next_id
            || node->died > world->step.counters.time)
            evoi_reader_fail(reader, "ancestor %zu of the family tree is not among the dead", i);
    }
    lineage->count = wanted->mode == EVOI_OFF ? 0 : count;
    // So that it is pruned when an unbroken run's would be, and their snapshots are the same.
    if (evo_node_type_of(evo_node_get(root, "ancestors_kept")))
        lineage->kept =
            (size_t)evo_node_integer(evo_node_get(root, "ancestors_kept"), 0, (int64_t)count);
}

static void start(evo_step *step, const evoi_origin *origin)
{
    const snapshot *snapshot = (const struct snapshot *)origin;
    evo_world *world = evoi_world_of(step);
    evo_node root = evo_json_root(snapshot->description, &step->error);
    evoi_reader reader = evoi_reader_start(EVOI_HOLDS_WORLD, snapshot->bytes.data,
                                           snapshot->bytes.size, true, origin->name, &step->error);
    evo_buffer description = {0};
    evoi_reader_take_block(&reader, EVOI_LARGEST_TEXT, &description);
    evo_buffer_free(&description);

    world->step.counters.seed = snapshot->seed;
    restore_counters(world, root);
    evo_node selected = evo_node_get(root, "has_selected");
    world->step.has_selected = !evo_node_type_of(selected) || evo_node_flag(selected);
    restore_script(world, evo_node_get(root, "script"));
    bool older = count_of(root, "rules_version") < step->model->def.rules_version;
    evoi_snapshot_read_tables(&world->step, evo_node_get(root, "tables"), older, &reader);
    note_changes(world, root);
    restore_lineage(world, snapshot, root, &reader);
    evoi_snapshot_read_records(&world->step, evo_node_get(root, "records"), &reader);
    evoi_reader_finish(&reader, true);
}

static void destroy(evoi_origin *origin)
{
    snapshot *snapshot = (struct snapshot *)origin;
    evo_json_destroy(snapshot->description);
    evo_buffer_free(&snapshot->name);
    evo_buffer_free(&snapshot->bytes);
    free(snapshot);
}

// `model` is NULL for selectors.
static void require_extensions(evo_config *config, const char *model, evo_node versions)
{
    const char *what = model ? "controller" : "selector", *name = config->origin->name;
    for (evo_node node = evo_node_first(versions); evo_node_type_of(node);
         node = evo_node_next(node)) {
        const evoi_extension *found =
            evoi_registry_find_extension(config->registry, model, node.key);
        uint32_t version = (uint32_t)evo_node_integer(node, 0, UINT32_MAX);
        if (!found)
            evo_error_set(node.error, EVO_BAD_FILE,
                          "%s needs the %s \"%s\"; load the plug-in that has it", name, what,
                          node.key);
        else if (found->version != version)
            evo_config_warn(
                config, "%s was saved with version %u of the %s %s, and goes on with version %u",
                name, version, what, node.key, found->version);
    }
}

// A value that this version refuses is the file's fault, not the user's.
static void blame_file(const evo_config *config, evo_node node, const evo_error *refusal)
{
    evo_error_set(node.error, refusal->status == EVO_INVALID ? EVO_BAD_FILE : refusal->status,
                  "%s: %s", config->origin->name, refusal->message);
}

static void take_setting(evo_config *config, evo_node node)
{
    evo_buffer text = {0};
    evo_error refusal;
    if (evoi_node_spell(node, &text) && evo_config_set(config, node.key, text.data, &refusal))
        blame_file(config, node, &refusal);
    evo_buffer_free(&text);
}

static void take_record_options(evo_config *config, evo_node records)
{
    evo_buffer text = {0};
    for (size_t key = 0; evo_node_type_of(records) && key < EVOI_RECORD_KEYS; key++) {
        evo_node node = evo_node_get(records, evoi_record_keys[key].name);
        evo_error refusal;
        if (evoi_node_spell(node, &text)
            && evoi_record_options_set(&config->options.records, key, text.data, &refusal))
            blame_file(config, node, &refusal);
    }
    evo_buffer_free(&text);
}

static void configure(snapshot *snapshot, evo_node root, evo_config *config)
{
    require_extensions(config, NULL, evo_node_get(root, "selectors"));
    require_extensions(config, config->model->def.name, evo_node_get(root, "controllers"));
    evoi_config_compare_rules(
        config, (uint32_t)evo_node_integer(evo_node_get(root, "rules_version"), 1, UINT32_MAX));
    evo_node params = evo_node_get(root, "params");
    for (evo_node param = evo_node_first(params); evo_node_type_of(param);
         param = evo_node_next(param)) {
        if (evoi_name_index(evoi_reserved_keys, param.key) >= 0)
            evo_node_fail(param, "that is no parameter");
        take_setting(config, param);
    }
    for (size_t i = 0; i < config->values.count; i++)
        config->values.items[i].fixed = !config->values.params[i].live;
    take_setting(config, evo_node_get(root, "seed"));
    take_setting(config, evo_node_get(root, "lineage"));
    take_setting(config, evo_node_get(root, "lineage_traits"));
    if (evo_node_type_of(evo_node_get(root, "replay")))
        take_setting(config, evo_node_get(root, "replay"));
    take_record_options(config, evo_node_get(root, "records"));
    if (!root.error->status)
        evoi_schedule_read(evo_node_get(root, "schedule"), config);
    if (evo_node_type_of(evo_node_get(root, "note")))
        snapshot->origin.note = evo_node_text(evo_node_get(root, "note"));
    snapshot->seed = config->seed;
    snapshot->lineage = config->options.lineage;
}

// The model that the snapshot names, or NULL on failure.
static const evo_model *read_description(snapshot *snapshot, const evo_registry *registry,
                                         evo_error *error)
{
    const char *name = snapshot->origin.name = snapshot->name.data;
    if (evoi_buffer_status(&snapshot->name, error))
        return NULL;
    evoi_reader reader = evoi_reader_start(EVOI_HOLDS_WORLD, snapshot->bytes.data,
                                           snapshot->bytes.size, false, name, error);
    evo_buffer text = {0};
    if (evoi_reader_take_block(&reader, EVOI_LARGEST_TEXT, &text))
        evo_json_parse(text.data, text.size, name, &snapshot->description, error);
    evo_buffer_free(&text);
    if (evoi_reader_finish(&reader, false))
        return NULL;
    const char *world =
        evo_node_text(evo_node_get(evo_json_root(snapshot->description, error), "world"));
    const evo_model *model = evoi_registry_find_model(registry, world);
    if (!model && !error->status)
        evo_error_set(error, EVO_BAD_FILE,
                      "%s needs the world \"%s\"; load the plug-in that has it", name, world);
    return model;
}

evo_status evoi_snapshot_open(evo_registry *registry, evo_buffer *bytes, const char *name,
                              evo_config **config, evo_error *error)
{
    snapshot *snapshot = calloc(1, sizeof *snapshot);
    if (!snapshot)
        return EVOI_NO_MEMORY(error);
    snapshot->origin = (evoi_origin){.start = start, .destroy = destroy, .resumes = true};
    snapshot->bytes = *bytes;
    *bytes = (evo_buffer){0};
    evoi_buffer_text(&snapshot->name, name);

    evo_error problem = {0};
    const evo_model *model = read_description(snapshot, registry, &problem);
    if (!model || evoi_config_create(registry, model, config, &problem)) {
        destroy(&snapshot->origin);
    } else {
        (*config)->origin = &snapshot->origin;
        configure(snapshot, evo_json_root(snapshot->description, &problem), *config);
    }
    return evoi_error_pass(&problem, error);
}
