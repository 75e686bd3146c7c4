#include "base/system.h"
#include "base/text.h"
#include "model/model.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// A model, a library or an extension. Entries never move, since worlds point into them.
typedef struct entry {
    struct entry *older;
    evo_model *model;
    void *library;
    evoi_extension extension;
    char name[64];
    _Alignas(max_align_t) char definition[];
} entry;

struct evo_registry {
    atomic_size_t shares;
    entry *newest, *last_built_in;
};

static entry *add_entry(evo_registry *registry, size_t extra)
{
    entry *added = extra < SIZE_MAX / 2 ? calloc(1, sizeof *added + extra) : NULL;
    if (added) {
        added->older = registry->newest;
        registry->newest = added;
    }
    return added;
}

// The newest go first, so a library is closed after all that it added.
static void drop_entries_after(evo_registry *registry, const entry *kept)
{
    while (registry->newest != kept) {
        entry *dropped = registry->newest;
        registry->newest = dropped->older;
        evoi_model_destroy(dropped->model);
        if (dropped->library)
            evoi_library_close(dropped->library);
        free(dropped);
    }
}

evo_status evoi_registry_create_for(const char *name, evo_registry **registry, evo_error *error)
{
    evo_registry *made = *registry = calloc(1, sizeof *made);
    if (!made)
        return EVOI_NO_MEMORY(error);
    atomic_init(&made->shares, 1);
    evo_status status = evoi_add_builtins(made, name, error);
    if (!status && !made->newest)
        status = evoi_add_builtins(made, NULL, error);
    made->last_built_in = made->newest;
    if (status) {
        evo_registry_destroy(made);
        *registry = NULL;
    }
    return status;
}

evo_status evo_registry_create(evo_registry **registry, evo_error *error)
{
    return registry ? evoi_registry_create_for(NULL, registry, error) : EVOI_NULL_ARGUMENT(error);
}

evo_registry *evoi_registry_share(evo_registry *registry)
{
    atomic_fetch_add(&registry->shares, 1);
    return registry;
}

void evo_registry_destroy(evo_registry *registry)
{
    if (!registry || atomic_fetch_sub(&registry->shares, 1) > 1)
        return;
    drop_entries_after(registry, NULL);
    free(registry);
}

evo_status evo_registry_add_model(evo_registry *registry, const evo_model_def *definition,
                                  evo_error *error)
{
    evo_model *model;
    return registry && definition ? evoi_registry_add(registry, definition, &model, error)
                                  : EVOI_NULL_ARGUMENT(error);
}

// A built-in model may be hidden, so that a new one never takes a name from a user's program.
static bool is_taken(const evo_registry *registry, const char *name)
{
    for (const entry *entry = registry->newest; entry != registry->last_built_in;
         entry = entry->older)
        if (entry->model && strcmp(entry->model->def.name, name) == 0)
            return true;
    return false;
}

evo_status evoi_registry_add(evo_registry *registry, const evo_model_def *definition,
                             evo_model **added, evo_error *error)
{
    evo_model *model;
    evo_status status = evoi_model_create(definition, &model, error);
    if (status)
        return status;
    if (is_taken(registry, definition->name))
        status = EVOI_FAIL(error, EVO_INVALID, "there is already a model \"%s\"", definition->name);
    else if (!add_entry(registry, 0))
        status = EVOI_NO_MEMORY(error);
    if (status)
        evoi_model_destroy(model);
    else
        *added = registry->newest->model = model;
    return status;
}

static evo_status add_extension(evo_registry *registry, evoi_extension extension, evo_error *error)
{
    const char *what = extension.model ? "controller" : "selector", *name = extension.name;
    if (!evoi_is_name(name))
        return EVOI_FAIL(error, EVO_INVALID,
                         "%s \"%s\": a name is 1 to 63 small letters, digits and underscores", what,
                         name);
    bool built_in = strcmp(name, "natural") == 0 || evoi_name_index(evoi_rule_names, name) >= 0;
    if ((built_in && !extension.model)
        || evoi_registry_find_extension(registry, extension.model, name))
        return EVOI_FAIL(error, EVO_INVALID, "there is already a %s \"%s\"", what, name);
    entry *added = add_entry(registry, extension.size);
    if (!added)
        return EVOI_NO_MEMORY(error);
    added->extension = extension;
    added->extension.name = memcpy(added->name, name, strlen(name));
    added->extension.definition = memcpy(added->definition, extension.definition, extension.size);
    return EVO_OK;
}

evo_status evo_registry_add_selector(evo_registry *registry, const char *name, uint32_t version,
                                     const evo_selector *selector, evo_error *error)
{
    if (!registry || !name || !selector)
        return EVOI_NULL_ARGUMENT(error);
    return add_extension(registry,
                         (evoi_extension){NULL, name, version, selector, sizeof *selector}, error);
}

evo_status evo_registry_add_controller(evo_registry *registry, const char *model, const char *name,
                                       uint32_t version, const void *definition, size_t size,
                                       evo_error *error)
{
    if (!registry || !model || !name || !definition)
        return EVOI_NULL_ARGUMENT(error);
    const evo_model *found = evoi_registry_find_model(registry, model);
    if (!found)
        return evoi_registry_no_model(registry, "unknown world", model, error);
    return add_extension(registry,
                         (evoi_extension){found->def.name, name, version, definition, size}, error);
}

// With a second copy of the library, the plug-in would hand this copy's structs to that one's code.
// Symbols are looked for in the program first, and then in what the plug-in was linked with.
static bool binds_to_this_copy(void *library)
{
    void (*found)(void) = evoi_library_function(NULL, "evo_version");
    if (!found)
        found = evoi_library_function(library, "evo_version");
    return !found || ((const char *(*)(void))found)() == evo_version();
}

evo_status evo_registry_load_plugin(evo_registry *registry, const char *path, evo_error *error)
{
    if (!registry || !path)
        return EVOI_NULL_ARGUMENT(error);
    const entry *before = registry->newest;
    entry *added = add_entry(registry, 0);
    evo_status status =
        added ? evoi_library_open(path, &added->library, error) : EVOI_NO_MEMORY(error);
    for (const entry *older = before; older && !status; older = older->older) {
        if (older->library == added->library) {
            drop_entries_after(registry, before);
            return EVO_OK;
        }
    }
    void (*start)(void) = status ? NULL : evoi_library_function(added->library, "evo_plugin_v1");
    evo_error reported = {0};
    if (!status && !start)
        status = EVOI_FAIL(error, EVO_BAD_FILE, "%s: not a plug-in: it has no evo_plugin_v1", path);
    else if (!status && !binds_to_this_copy(added->library))
        status = EVOI_FAIL(error, EVO_BAD_FILE,
                           "%s would use another copy of libevosim than this program does; link "
                           "both to the shared library",
                           path);
    else if (!status
             && (status = ((evo_status(*)(evo_registry *, evo_error *))start)(registry, &reported)))
        status = evoi_callback_failed(error, status, &reported, path);
    if (status)
        drop_entries_after(registry, before);
    return status;
}

static bool is_listed(const evo_registry *registry, const evo_model *model)
{
    return model && evoi_registry_find_model(registry, model->def.name) == model;
}

const evo_model *evo_registry_model(const evo_registry *registry, size_t index)
{
    size_t count = 0;
    for (const entry *entry = registry->newest; entry; entry = entry->older)
        count += is_listed(registry, entry->model);
    for (const entry *entry = registry->newest; entry; entry = entry->older)
        if (is_listed(registry, entry->model) && --count == index)
            return entry->model;
    return NULL;
}

const evo_model *evoi_registry_find_model(const evo_registry *registry, const char *name)
{
    for (const entry *entry = registry->newest; entry; entry = entry->older)
        if (entry->model && strcmp(entry->model->def.name, name) == 0)
            return entry->model;
    return NULL;
}

const evoi_extension *evoi_registry_find_extension(const evo_registry *registry, const char *model,
                                                   const char *name)
{
    for (const entry *entry = registry->newest; entry; entry = entry->older) {
        const evoi_extension *found = &entry->extension;
        if (found->name && strcmp(found->name, name) == 0
            && strcmp(found->model ? found->model : "", model ? model : "") == 0)
            return found;
    }
    return NULL;
}

evo_status evoi_registry_no_model(const evo_registry *registry, const char *what, const char *name,
                                  evo_error *error)
{
    evoi_hint hint = {.wanted = name};
    const evo_model *model;
    for (size_t i = 0; (model = evo_registry_model(registry, i)); i++)
        evoi_hint_offer(&hint, model->def.name);
    return EVOI_FAIL(error, EVO_INVALID, "%s \"%s\"%s", what, name, evoi_hint_text(&hint));
}

evo_status evoi_registry_selector(const evo_registry *registry, const char *text,
                                  evo_selector *selector, bool *natural, evo_error *error)
{
    *natural = strcmp(text, "natural") == 0;
    if (*natural)
        return EVO_OK;
    const evoi_extension *found = evoi_registry_find_extension(registry, NULL, text);
    if (!found)
        return evoi_selector_parse(text, selector, error);
    *selector = *(const evo_selector *)found->definition;
    return EVO_OK;
}
