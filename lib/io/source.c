// Decides by its content what a source is, and hands it to its reader.
#include "io/source.h"

#include <evosim/snapshot.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/system.h"
#include "io/container.h"
#include "model/config.h"
#include "model/registry.h"

#include <string.h>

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
    if (!evoi_is_scenario(json)) {
        status = evoi_import(registry, name, &json, NULL, parts, config, error);
        if (!status && !*config)
            status =
                EVOI_FAIL(error, EVO_BAD_FILE,
                          "%s: no world can import this, and a scenario needs a \"world\"", name);
    } else if (in_scenario) {
        status = EVOI_FAIL(error, EVO_BAD_FILE, "%s: a scenario cannot start from another", name);
    } else if (!(status = takes_no_parts(name, parts, error))) {
        status = evoi_scenario_read(registry, json, name, config, error);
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

evo_status evoi_source_open(evo_registry *registry, const char *path, const char *parts,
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
        status = evoi_source_open(registry, source, parts, false, config, error);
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
