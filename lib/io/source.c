// Opens what a run starts from, unless that is a snapshot.
#include "io/snapshot.h"

#include <evosim/snapshot.h>
#include <evosim/step.h>

#include "base/json.h"
#include "base/system.h"
#include "base/text.h"
#include "genetics/genome.h"
#include "io/container.h"
#include "model/config.h"
#include "model/model.h"
#include "run/world.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

// Brings another program's file or folder to the model that can read it.

enum { FOLDER_DEPTH = 3, MOST_ENTRIES = 100000 };

typedef struct import {
    evoi_origin origin;
    const evo_importer *importer;
    evo_source source;
    evo_json *json;
    evo_buffer path, real_path, parts, file_names, folder_names;
    evo_buffer *texts; // for each file of a folder, its contents if `configure` read them
    bool configuring;
} import;

static void start(evo_step *step, const evoi_origin *origin)
{
    const import *import = (const struct import *)origin;
    import->importer->start(step, &import->source);
}

static void destroy(evoi_origin *origin)
{
    import *import = (struct import *)origin;
    evo_json_destroy(import->json);
    evo_buffer_free(&import->path);
    evo_buffer_free(&import->real_path);
    evo_buffer_free(&import->parts);
    evo_buffer_free(&import->file_names);
    for (size_t i = 0; i < import->source.files.count; i++)
        evo_buffer_free(&import->texts[i]);
    free(import->texts);
    free((void *)import->source.files.items);
    evo_buffer_free(&import->folder_names);
    free((void *)import->source.unlisted.items);
    free(import);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

evo_status evo_source_load(const evo_source *source, const char *path, evo_json **json,
                           evo_error *error)
{
    if (!source || !path || !json)
        return EVOI_NULL_ARGUMENT(error);
    *json = NULL;
    import *import = (struct import *)((const char *)source - offsetof(struct import, source));
    const evo_list *files = &source->files;
    const char *const *found =
        files->count ? bsearch(&path, files->items, files->count, sizeof path, by_name) : NULL;
    if (!found)
        return EVOI_FAIL(error, EVO_INVALID, "%s is not among the files of %s", path, source->path);
    evo_buffer *text = &import->texts[found - files->items];
    if (text->size > 0)
        return evo_json_parse(text->data, text->size, path, json, error);
    evo_status status = evo_json_load(path, json, error);
    if (status || !import->configuring)
        return status;
    evo_buffer_append(text, (*json)->text.data, (*json)->text.size);
    if ((status = evoi_buffer_status(text, error))) {
        evo_json_destroy(*json);
        *json = NULL;
    }
    import->origin.copy_size += text->size;
    return status;
}

static const char *inner_path(const import *import, size_t file)
{
    const char *path = import->source.files.items[file] + import->path.size;
    return path + (*path == '/');
}

// A copy names no more of the user's folders than an importer can see in a file's last three parts.
static const char *public_name(const import *import)
{
    int parts = import->source.json ? 1 : 0;
    for (size_t i = 0; i < import->source.files.count; i++) {
        int above = FOLDER_DEPTH - 1;
        for (const char *at = inner_path(import, i); *at; at++)
            above -= *at == '/';
        parts = import->texts[i].size > 0 && above > parts ? above : parts;
    }
    const char *path = import->real_path.data, *name = path + import->real_path.size;
    while (parts > 0 && name > path)
        parts -= *--name == '/';
    return *name ? name + (*name == '/') : ".";
}

static void write_copy(const evoi_origin *origin, evo_buffer *output)
{
    const import *import = (const struct import *)origin;
    evoi_json_text(output, "name", public_name(import));
    evoi_json_raw(output, import->json ? "contents" : "files",
                  import->json ? import->json->text.data : "{");
    for (size_t i = 0; i < import->source.files.count; i++) {
        if (import->texts[i].size == 0)
            continue;
        evoi_json_line(output, 0);
        evoi_json_raw(output, inner_path(import, i), import->texts[i].data);
    }
    evoi_buffer_text(output, import->json ? "" : "}");
}

// The caller frees the items. They are NULL on failure.
static evo_list sorted(const evo_buffer *names)
{
    size_t count = 0;
    for (size_t at = 0; at < names->size; at++)
        count += names->data[at] == '\0';
    const char **items = names->incomplete ? NULL : calloc(count + 1, sizeof *items);
    if (!items)
        return (evo_list){0};
    for (size_t i = 0, at = 0; i < count; at += strlen(names->data + at) + 1)
        items[i++] = names->data + at;
    qsort(items, count, sizeof *items, by_name);
    return (evo_list){count, items};
}

static evo_status index_files(import *import, evo_error *error)
{
    evo_source *source = &import->source;
    source->files = sorted(&import->file_names);
    source->unlisted = sorted(&import->folder_names);
    if (source->files.items && source->unlisted.items
        && (import->texts = calloc(source->files.count + 1, sizeof *import->texts)))
        return EVO_OK;
    source->files.count = 0;
    return EVOI_NO_MEMORY(error);
}

static evo_status find_on_disk(import *import, evo_error *error)
{
    size_t budget = MOST_ENTRIES;
    evoi_real_path(import->path.data, &import->real_path);
    evo_status status = import->source.json
                            ? EVO_OK
                            : evoi_folder_list(import->path.data, FOLDER_DEPTH, &budget,
                                               &import->file_names, &import->folder_names, error);
    return status ? status : index_files(import, error);
}

static evo_status find_in_copy(import *import, evo_node files, evo_error *error)
{
    evo_buffer_print(&import->real_path, "/%s",
                     strcmp(import->path.data, ".") ? import->path.data : "");
    for (evo_node file = import->source.json ? files : evo_node_first(files);
         evo_node_type_of(file); file = evo_node_next(file))
        evo_buffer_print(&import->file_names, "%s/%s%c", import->path.data, file.key, '\0');
    evo_status status = files.error->status ? files.error->status : index_files(import, error);
    for (size_t i = 0; i < import->source.files.count && !status; i++) {
        evoi_node_write(evo_node_get(files, inner_path(import, i)), &import->texts[i]);
        import->origin.copy_size += import->texts[i].size;
        status = evoi_buffer_status(&import->texts[i], error);
    }
    return status;
}

static evo_status describe(import *import, const char *path, const evo_json *json,
                           const evo_node *copied_files, evo_error *error)
{
    evoi_buffer_text(&import->path, path);
    import->source.json = json;
    import->origin.copy_size = json ? json->text.size : 0;
    evo_status status = evoi_buffer_status(&import->path, error);
    if (!status)
        status =
            copied_files ? find_in_copy(import, *copied_files, error) : find_on_disk(import, error);
    import->origin.name = import->source.path = import->path.data;
    import->source.real_path = import->real_path.data;
    return status ? status : evoi_buffer_status(&import->real_path, error);
}

static evo_status choose_parts(import *import, const char *parts, evo_error *error)
{
    static const char *const none[] = {NULL};
    const evo_importer *importer = import->importer;
    evo_param take = {"parts", EVO_LIST, .min = parts != NULL, .max = 32,
                      .choices = importer->parts ? importer->parts : none};
    parts = parts ? parts : importer->usual_parts ? importer->usual_parts : "";
    evoi_value value;
    evo_status status = evoi_value_parse(&take, parts, NULL, &value, error);
    for (size_t i = 0; i < value.list.count && !status; i++)
        import->source.parts |= 1u << (evoi_name_index(take.choices, value.list.items[i]) & 31);
    evoi_value_free(&value);
    evoi_buffer_text(&import->parts, parts);
    import->origin.parts = import->parts.data;
    return status ? status : evoi_buffer_status(&import->parts, error);
}

static const evo_model *find_reader(const evo_registry *registry, import *import)
{
    const evo_model *model;
    for (size_t m = 0; (model = evo_registry_model(registry, m)); m++)
        for (size_t i = 0; (import->importer = evo_model_importer(model, i)); i++)
            if (import->importer->detect(&import->source))
                return model;
    return NULL;
}

// Offers a file, or a folder if `*json` is NULL, to every model's importers. If one knows it, the
// configuration takes `*json` over. If none does, returns EVO_OK with `*config` NULL.
// A source that a scenario holds a copy of has `copied_files`, absent for a single file.
static evo_status import_source(evo_registry *registry, const char *path, evo_json **json,
                                const evo_node *copied_files, const char *parts,
                                evo_config **config, evo_error *error)
{
    import *import = calloc(1, sizeof *import);
    if (!import)
        return EVOI_NO_MEMORY(error);
    import->origin = (evoi_origin){.start = start, .destroy = destroy, .write_copy = write_copy};
    evo_status status = describe(import, path, *json, copied_files, error);
    const evo_model *model = status ? NULL : find_reader(registry, import);
    if (!model || (status = choose_parts(import, parts, error))
        || (status = evoi_config_create(registry, model, config, error))) {
        destroy(&import->origin);
        return status;
    }
    import->json = *json;
    *json = NULL;
    (*config)->origin = &import->origin;

    if (!copied_files)
        evo_buffer_append(&(*config)->inputs, import->file_names.data, import->file_names.size);
    if ((status = evoi_buffer_status(&(*config)->inputs, error)))
        return status;

    evo_error reported = {0};
    import->configuring = true;
    status = import->importer->configure(&import->source, *config, &reported);
    import->configuring = false;
    return status ? EVOI_FAIL(error, status, "%s", reported.message) : EVO_OK;
}

// Decides by its content what a source is, and reads it if it is a scenario: a JSON file that says
// how a run starts.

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
        && import_source(registry, name, &json, &files, parts, config, source.error))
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
    if (!*config)
        return evoi_error_pass(&problem, error);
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
        status = import_source(registry, name, &json, NULL, parts, config, error);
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
        status = import_source(registry, path, &(evo_json *){NULL}, NULL, parts, config, error);
        if (!status && !*config)
            return EVOI_FAIL(error, EVO_BAD_FILE, "%s: no world can import this folder", path);
        return status;
    }
    evo_buffer bytes = {0};
    status = evo_buffer_load(&bytes, path, error);
    if (!status)
        status = read_bytes(registry, &bytes, path, parts, in_scenario, config, error);
    evo_buffer_free(&bytes);
    return status || !*config ? status : note_input(*config, path, error);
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
