// Brings another program's file or folder to the model that can read it.
#include <evosim/step.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/json.h"
#include "base/system.h"
#include "base/text.h"
#include "io/source.h"
#include "model/config.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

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

evo_status evoi_import(evo_registry *registry, const char *path, evo_json **json,
                       const evo_node *copied_files, const char *parts, evo_config **config,
                       evo_error *error)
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
