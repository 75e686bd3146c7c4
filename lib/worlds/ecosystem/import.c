// Reads a folder of species, laid out as KINGDOM/NAME/base.json.
#include "ecosystem.h"

#include <string.h>

enum { TAKE_CURRENT = 1 };

static const char *const file_names[SPECIES_FILES] = {"base.json", "modify.json", "current.json"};

// One pass over the folder. The first, with a configuration, checks it. Each world makes another.
typedef struct import {
    const evo_source *source;
    evo_config *config;
    evo_step *step;
    size_t species;
    double most_bits;
    evo_error error;
} import;

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// Cuts the last part off a path, and returns it.
static const char *cut_last_part(char *path)
{
    char *slash = strrchr(path, '/');
    if (!slash)
        return "";
    *slash = '\0';
    return slash + 1;
}

static bool is_named(const char *path, species_file file)
{
    return strcmp(last_part(path), file_names[file]) == 0;
}

static const char *file_beside(const evo_source *source, const char *path, species_file file)
{
    size_t folder = (size_t)(last_part(path) - path);
    for (size_t i = 0; i < source->files.count; i++) {
        const char *other = source->files.items[i];
        if (strncmp(other, path, folder) == 0 && strcmp(other + folder, file_names[file]) == 0)
            return other;
    }
    return NULL;
}

static void read_file(import *import, species_file file, const char *path, definition *definition)
{
    evo_json *json;
    if (import->error.status || evo_json_load(path, &json, &import->error))
        return;
    evo_node root = evo_json_root(json, &import->error);
    evoi_ecosystem_read(&(reader){root, definition, path, .warnings = import->config}, file);
    evo_json_destroy(json);
}

static void read_species(import *import, const char *base, kingdom kingdom, const char *name)
{
    const evo_source *source = import->source;
    if (++import->species > MAX_SPECIES)
        evo_error_set(&import->error, EVO_BAD_FILE, "%s: there are more than %d species",
                      source->path, MAX_SPECIES);
    definition definition = {.kingdom = kingdom};
    read_file(import, BASE_FILE, base, &definition);
    const char *modify = file_beside(source, base, MODIFY_FILE);
    if (modify)
        read_file(import, MODIFY_FILE, modify, &definition);
    if (source->parts & TAKE_CURRENT) {
        const char *current = file_beside(source, base, CURRENT_FILE);
        if (current)
            read_file(import, CURRENT_FILE, current, &definition);
        else if (import->config)
            evo_config_warn(import->config, "%s has no current.json beside it to resume from",
                            base);
    }
    import->most_bits = clamp(definition.base[CHROMOSOME_BITS], import->most_bits, MAX_BITS);
    if (import->step && !import->error.status)
        evoi_ecosystem_define(import->step, name, &definition);
}

static void visit_species_file(import *import, const char *path, kingdom kingdom, const char *name)
{
    if (is_named(path, BASE_FILE))
        read_species(import, path, kingdom, name);
    else if (!file_beside(import->source, path, BASE_FILE))
        evo_error_set(&import->error, EVO_BAD_FILE, "%s has no base.json beside it", path);
}

// The kingdom and the name may lie above the folder that the user named, even if that is ".".
static void visit(import *import, const char *path)
{
    const char *inside = path + strlen(import->source->path);
    evo_buffer real = {0};
    evo_buffer_print(&real, "%s/%s", import->source->real_path, inside + strspn(inside, "/"));
    if (real.incomplete) {
        evo_error_set(&import->error, EVO_NO_MEMORY, "out of memory");
    } else {
        cut_last_part(real.data);
        const char *name = cut_last_part(real.data);
        const char *above = cut_last_part(real.data);
        kingdom kingdom = strcmp(above, evoi_ecosystem_kingdoms[PLANT]) == 0 ? PLANT : ANIMAL;
        if (strcmp(above, evoi_ecosystem_kingdoms[kingdom]) == 0)
            visit_species_file(import, path, kingdom, name);
        else if (import->config && is_named(path, BASE_FILE))
            evo_config_warn(import->config, "%s is ignored: it is not in animal/NAME or plant/NAME",
                            path);
    }
    evo_buffer_free(&real);
}

static bool is_species_file(const char *path)
{
    return is_named(path, BASE_FILE) || is_named(path, MODIFY_FILE) || is_named(path, CURRENT_FILE);
}

static void read_folder(import *import)
{
    const evo_source *source = import->source;
    for (size_t i = 0; i < source->files.count && !import->error.status; i++)
        if (is_species_file(source->files.items[i]))
            visit(import, source->files.items[i]);
    if (!import->error.status && import->species == 0)
        evo_error_set(&import->error, EVO_BAD_FILE,
                      "%s: %sa species is a folder animal/NAME or plant/NAME that holds base.json",
                      source->path, source->json ? "give the folder of this file; " : "");
}

// A lone file is recognised only to tell the user what to give in its place.
static bool detect(const evo_source *source)
{
    if (source->json) {
        evo_error error = {0};
        evo_node root = evo_json_root(source->json, &error);
        return evo_node_type_of(evo_node_get(root, "chromosome_structure")) != EVO_NODE_ABSENT;
    }
    for (size_t i = 0; i < source->files.count; i++)
        if (is_species_file(source->files.items[i]))
            return true;
    return false;
}

static evo_status configure(const evo_source *source, evo_config *config, evo_error *error)
{
import import = {source, .config = config };
    read_folder(&import);
    *error = import.error;
    if (error->status || evo_config_set(config, "food_web", "off", error)
        || evo_config_set(config, "species", "", error)
        || (import.most_bits > USUAL_BITS
            && evo_config_set_number(config, "max_bits", import.most_bits, error)))
        return error->status;
    evo_config_fix(config, "species");
    return EVO_OK;
}

static void start(evo_step *step, const evo_source *source)
{
import import = {source, .step = step };
    read_folder(&import);
    if (import.error.status)
        evo_step_fail(step, import.error.status, "%s", import.error.message);
    evoi_ecosystem_populate(step);
}

const evo_importer evoi_ecosystem_importers[] = {
    {"species_folder", detect, configure, start, (const char *const[]){"current", NULL},
     .help = "A folder of Ecosystem's species. Take `current` to resume from each current.json"},
};
