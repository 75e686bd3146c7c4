// Brings another program's file or folder to the model that can read it.
#include <evosim/step.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/system.h"
#include "base/text.h"
#include "engine/config.h"
#include "io/source.h"

#include <stdlib.h>
#include <string.h>

enum { FOLDER_DEPTH = 3, MOST_ENTRIES = 100000 };

typedef struct import {
    evoi_origin origin;
    const evo_importer *importer;
    evo_source source;
    evo_json *json;
    evo_buffer path, real_path, parts, file_names;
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
    free((void *)import->source.files.items);
    free(import);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static evo_status list_files(import *import, evo_error *error)
{
    size_t budget = MOST_ENTRIES, count = 0;
    evo_buffer *names = &import->file_names;
    evo_status status = evoi_folder_list(import->path.data, FOLDER_DEPTH, &budget, names, error);
    if (status)
        return status;
    const char **files = calloc(MOST_ENTRIES - budget + 1, sizeof *files);
    if (!files)
        return EVOI_NO_MEMORY(error);
    for (size_t at = 0; at < names->size; at += strlen(names->data + at) + 1)
        files[count++] = names->data + at;
    qsort(files, count, sizeof *files, by_name);
    import->source.files = (evo_list){count, files};
    return EVO_OK;
}

static evo_status describe(import *import, const char *path, const evo_json *json, evo_error *error)
{
    evoi_buffer_text(&import->path, path);
    evoi_real_path(path, &import->real_path);
    if (import->path.incomplete || import->real_path.incomplete)
        return EVOI_NO_MEMORY(error);
    import->origin.name = import->source.path = import->path.data;
    import->origin.real_path = import->source.real_path = import->real_path.data;
    import->source.json = json;
    return json ? EVO_OK : list_files(import, error);
}

static evo_status choose_parts(import *import, const char *parts, evo_error *error)
{
    static const char *const none[] = {NULL};
    const evo_importer *importer = import->importer;
    evo_param take = {"parts", EVO_LIST, .min = parts != NULL, .max = 32,
                      .choices = importer->parts ? importer->parts : none};
    parts = parts ? parts : importer->usual_parts ? importer->usual_parts : "";
    evoi_value value;
    evo_status status = evoi_value_parse(&take, parts, &value, error);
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

evo_status evoi_import(evo_registry *registry, const char *path, evo_json **json, const char *parts,
                       evo_config **config, evo_error *error)
{
    import *import = calloc(1, sizeof *import);
    if (!import)
        return EVOI_NO_MEMORY(error);
    import->origin = (evoi_origin){.start = start, .destroy = destroy};
    evo_status status = describe(import, path, *json, error);
    const evo_model *model = status ? NULL : find_reader(registry, import);
    if (!model || (status = choose_parts(import, parts, error))
        || (status = evoi_config_create(registry, model, config, error))) {
        destroy(&import->origin);
        return status;
    }
    import->json = *json;
    *json = NULL;
    (*config)->origin = &import->origin;

    evo_buffer_append(&(*config)->inputs, import->file_names.data, import->file_names.size);
    if ((status = evoi_buffer_status(&(*config)->inputs, error)))
        return status;

    evo_error reported = {0};
    status = import->importer->configure(&import->source, *config, &reported);
    return status ? EVOI_FAIL(error, status, "%s", reported.message) : EVO_OK;
}
