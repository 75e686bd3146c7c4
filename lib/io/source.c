// Decides by its content what a source is, and reads it if it is a scenario: a JSON file that says
// how a run starts.
#include "io/source.h"

#include <evosim/snapshot.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/json.h"
#include "base/system.h"
#include "genetics/genome.h"
#include "io/container.h"
#include "model/config.h"
#include "model/model.h"
#include "model/registry.h"
#include "run/script.h"

#include <stdlib.h>
#include <string.h>

static const char *const keys[] = {
    "world",  "source",          "parts",    "description", "seed",          "steps", "preset",
    "params", "founder_genomes", "schedule", "library",     "rules_version", "hash",  NULL};

static bool is_scenario(const evo_json *json)
{
    return json_object_get(json->root, "world") || json_object_get(json->root, "source");
}

// Sets the key that `node` has, if it is there.
static void set(evo_config *config, evo_node node)
{
    evo_buffer text = {0};
    if (evo_node_type_of(node) && evoi_node_spell(node, &text)
        && evo_config_set(config, node.key, text.data, node.error))
        evoi_node_blame(node);
    evo_buffer_free(&text);
}

// Opens a file or folder. One that a scenario names cannot be another scenario.
static evo_status open_path(evo_registry *registry, const char *path, const char *parts,
                            bool in_scenario, evo_config **config, evo_error *error);

// A relative path starts from the scenario's own folder, so that the two can move together.
static void open_named(evo_registry *registry, evo_node source, const char *path, const char *parts,
                       evo_config **config)
{
    const char *name = evo_node_text(source), *slash = strrchr(path, '/');
    evo_buffer full = {0};
    evo_buffer_print(&full, "%.*s%s", slash && name[0] != '/' ? (int)(slash + 1 - path) : 0, path,
                     name);
    if (!source.error->status && !evoi_buffer_status(&full, source.error)
        && open_path(registry, full.data, parts, true, config, source.error))
        evoi_node_blame(source);
    evo_buffer_free(&full);
}

static void open_copy(evo_registry *registry, evo_node source, const char *parts,
                      evo_config **config)
{
    evo_node contents = evo_node_get(source, "contents"), files = evo_node_get(source, "files");
    bool single = evo_node_type_of(contents);
    evoi_node_refuse_unknown(source,
                             (const char *const[]){"name", single ? "contents" : "files", NULL});
    const char *name = evo_node_text(evo_node_get(source, "name"));
    evo_buffer text = {0};
    evo_json *json = NULL;
    if (single && !source.error->status)
        evoi_node_write(contents, &text);
    if (single && !source.error->status && !evoi_buffer_status(&text, source.error))
        evo_json_parse(text.data, text.size, name, &json, source.error);
    evo_buffer_free(&text);
    if (!source.error->status
        && evoi_import(registry, name, &json, &files, parts, config, source.error))
        evoi_node_blame(source);
    else if (!*config)
        evo_node_fail(source, "no world can import it");
    evo_json_destroy(json);
}

static void open_source(evo_registry *registry, evo_node root, const char *path,
                        evo_config **config)
{
    evo_node source = evo_node_get(root, "source"), take = evo_node_get(root, "parts");
    evo_buffer parts = {0};
    if (evo_node_type_of(take))
        evoi_node_spell(take, &parts);
    if (evo_node_type_of(source) == EVO_NODE_OBJECT)
        open_copy(registry, source, parts.data, config);
    else
        open_named(registry, source, path, parts.data, config);
    evo_buffer_free(&parts);
}

static void open_world(evo_registry *registry, evo_node root, const char *path, evo_config **config)
{
    evo_node world = evo_node_get(root, "world");
    if (evo_node_type_of(evo_node_get(root, "source"))) {
        open_source(registry, root, path, config);
        if (*config && evo_node_type_of(world)
            && strcmp(evo_node_text(world), (*config)->model->def.name) != 0)
            evo_node_fail(world, "the source is one of %s", (*config)->model->def.name);
        return;
    }
    if (evo_node_type_of(evo_node_get(root, "parts")))
        evo_node_fail(evo_node_get(root, "parts"), "there is no \"source\" to take them from");
    const char *name = evo_node_text(world);
    const evo_model *model = evoi_registry_find_model(registry, name);
    if (root.error->status)
        return;
    if (model)
        evoi_config_create(registry, model, config, root.error);
    else if (evoi_registry_no_model(registry, "unknown world", name, root.error))
        evoi_node_blame(world);
}

static void read_founders(evo_node list, evo_config *config)
{
    size_t count = 0;
    evo_genome **genomes = evoi_node_genomes(list, &count);
    if (genomes
        && evo_config_set_founder_genomes(config, (const evo_genome *const *)genomes, count,
                                          list.error))
        evoi_node_blame(list);
    evo_genomes_destroy(genomes, count);
}

static void read_replay(evo_node root, evo_config *config)
{
    evo_node rules = evo_node_get(root, "rules_version"), hash = evo_node_get(root, "hash");
    if (evo_node_type_of(rules))
        evoi_config_compare_rules(config, (uint32_t)evo_node_integer(rules, 1, UINT32_MAX));
    if (!evo_node_type_of(hash))
        return;
    const char *digits = evo_node_text(hash);
    if (strlen(digits) != 16 || strspn(digits, "0123456789abcdefABCDEF") != 16)
        evo_node_fail(hash, "expected 16 hexadecimal digits");
    if (!config->has_seed || !config->has_steps)
        evo_node_fail(hash, "only a scenario with a seed and steps can have one");
    config->hash = strtoull(digits, NULL, 16);
    config->has_hash = true;
    config->schedule_end = 0;
}

static evo_status read_scenario(evo_registry *registry, const evo_json *json, const char *path,
                                evo_config **config, evo_error *error)
{
    evo_error problem = {0};
    evo_node root = evo_json_root(json, &problem), params = evo_node_get(root, "params");
    evoi_node_refuse_unknown(root, keys);
    open_world(registry, root, path, config);
    set(*config, evo_node_get(root, "seed"));
    set(*config, evo_node_get(root, "preset"));
    if (evo_node_type_of(params)) {
        // A preset goes first wherever it stands, or it would undo the values before it.
        set(*config, evo_node_get(params, "preset"));
        for (evo_node param = evo_node_first(params); evo_node_type_of(param);
             param = evo_node_next(param))
            if (strcmp(param.key, "preset") != 0)
                set(*config, param);
    }
    if (evo_node_type_of(evo_node_get(root, "steps"))) {
        (*config)->steps = (uint64_t)evo_node_integer(evo_node_get(root, "steps"), 0, INT64_MAX);
        (*config)->has_steps = true;
    }
    if (evo_node_type_of(evo_node_get(root, "founder_genomes")))
        read_founders(evo_node_get(root, "founder_genomes"), *config);
    if (evo_node_type_of(evo_node_get(root, "schedule")))
        evoi_schedule_read(evo_node_get(root, "schedule"), *config);
    if (!problem.status)
        read_replay(root, *config);
    return evoi_error_pass(&problem, error);
}

static evo_status takes_no_parts(const char *name, const char *parts, evo_error *error)
{
    return parts ? EVOI_FAIL(error, EVO_INVALID,
                             "cannot take \"%s\" from %s: only another program's file has parts",
                             parts, name)
                 : EVO_OK;
}

static evo_status read_bytes(evo_registry *registry, evo_buffer *bytes, const char *name,
                             const char *parts, bool in_scenario, evo_config **config,
                             evo_error *error)
{
    if (evoi_is_container(bytes->data, bytes->size))
        return takes_no_parts(name, parts, error)
                   ? EVO_INVALID
                   : evoi_snapshot_open(registry, bytes, name, config, error);
    evo_json *json;
    evo_status status = evo_json_parse(bytes->data, bytes->size, name, &json, error);
    if (status)
        return status;
    if (!is_scenario(json)) {
        status = evoi_import(registry, name, &json, NULL, parts, config, error);
        if (!status && !*config)
            status =
                EVOI_FAIL(error, EVO_BAD_FILE,
                          "%s: no world can import this, and a scenario needs a \"world\"", name);
    } else if (in_scenario) {
        status = EVOI_FAIL(error, EVO_BAD_FILE, "%s: a scenario cannot start from another", name);
    } else if (!(status = takes_no_parts(name, parts, error))) {
        status = read_scenario(registry, json, name, config, error);
    }
    evo_json_destroy(json);
    return status;
}

// It goes before any file that it named.
static evo_status note_input(evo_config *config, const char *path, evo_error *error)
{
    evo_buffer inputs = {0};
    evo_buffer_append(&inputs, path, strlen(path) + 1);
    evo_buffer_append(&inputs, config->inputs.data, config->inputs.size);
    evo_buffer_free(&config->inputs);
    config->inputs = inputs;
    return evoi_buffer_status(&inputs, error);
}

static evo_status open_path(evo_registry *registry, const char *path, const char *parts,
                            bool in_scenario, evo_config **config, evo_error *error)
{
    evo_status status;
    if (evoi_path_kind_of(path) == EVOI_FOLDER) {
        status = evoi_import(registry, path, &(evo_json *){NULL}, NULL, parts, config, error);
        if (!status && !*config)
            return EVOI_FAIL(error, EVO_BAD_FILE, "%s: no world can import this folder", path);
        return status;
    }
    evo_buffer bytes = {0};
    status = evo_buffer_load(&bytes, path, error);
    if (!status)
        status = read_bytes(registry, &bytes, path, parts, in_scenario, config, error);
    evo_buffer_free(&bytes);
    return status ? status : note_input(*config, path, error);
}

// `*registry` becomes one that the caller must give up, whether or not this succeeds.
static evo_status begin(evo_registry **registry, const char *model, evo_config **config,
                        evo_error *error)
{
    *config = NULL;
    if (!*registry)
        return evoi_registry_create_for(model, registry, error);
    evoi_registry_share(*registry);
    return EVO_OK;
}

static evo_status end(evo_registry *registry, evo_config **config, evo_status status)
{
    evo_registry_destroy(registry);
    if (status) {
        evo_config_destroy(*config);
        *config = NULL;
    }
    return status;
}

evo_status evo_config_open(evo_registry *registry, const char *source, const char *parts,
                           evo_config **config, evo_error *error)
{
    if (!source || !config)
        return EVOI_NULL_ARGUMENT(error);
    evo_status status = begin(&registry, source, config, error);
    if (status)
        return status;
    const evo_model *model = evoi_registry_find_model(registry, source);
    if (model && !(status = takes_no_parts(source, parts, error)))
        status = evoi_config_create(registry, model, config, error);
    else if (!model && !strpbrk(source, "./") && evoi_path_kind_of(source) == EVOI_NOTHING)
        status = evoi_registry_no_model(registry, "there is no world or file", source, error);
    else if (!model)
        status = open_path(registry, source, parts, false, config, error);
    return end(registry, config, status);
}

evo_status evo_config_parse(evo_registry *registry, const void *bytes, size_t size,
                            const char *name, const char *parts, evo_config **config,
                            evo_error *error)
{
    if (!name || !config || (!bytes && size > 0))
        return EVOI_NULL_ARGUMENT(error);
    evo_status status = begin(&registry, NULL, config, error);
    if (status)
        return status;
    evo_buffer copy = {0};
    evo_buffer_append(&copy, bytes, size);
    if (!(status = evoi_buffer_status(&copy, error)))
        status = read_bytes(registry, &copy, name, parts, false, config, error);
    evo_buffer_free(&copy);
    return end(registry, config, status);
}

evo_status evo_world_load(evo_registry *registry, const char *source, evo_world **world,
                          evo_error *error)
{
    if (!world)
        return EVOI_NULL_ARGUMENT(error);
    *world = NULL;
    evo_config *config = NULL;
    evo_status status = evo_config_open(registry, source, NULL, &config, error);
    if (!status && config)
        status = evo_world_create(config, config->seed, world, error);
    evo_config_destroy(config);
    return status;
}
