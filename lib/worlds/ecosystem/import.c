// Starts a world from a folder of species.
#include "ecosystem.h"

#include <stdlib.h>

// One pass over the folder. The first, with a configuration, checks it. Each world makes another.
typedef struct pass {
    const evo_source *source;
    evo_config *config;
    evo_step *step;
    double most_bits;
    evo_error error;
} pass;

static void read_file(pass *pass, species_file file, const char *path, definition *definition)
{
    evo_json *json;
    if (pass->error.status || evo_source_load(pass->source, path, &json, &pass->error))
        return;
    evo_node root = evo_json_root(json, &pass->error);
    evoi_ecosystem_read(&(reader){root, definition, path, pass->config, .in_folder = true}, file);
    evo_json_destroy(json);
}

static void read_species(pass *pass, const species_folder *species)
{
    bool resume = pass->source->parts & TAKE_CURRENT;
    definition definition = {.kingdom = species->kingdom};
    for (species_file file = BASE_FILE; file < SPECIES_FILES; file++)
        if (species->files[file] && (file != CURRENT_FILE || resume))
            read_file(pass, file, species->files[file], &definition);
    if (resume && !species->files[CURRENT_FILE] && pass->config)
        evo_config_warn(pass->config, "%s has no current.json beside it to resume from",
                        species->files[BASE_FILE]);
    pass->most_bits = clamp(definition.base[CHROMOSOME_BITS], pass->most_bits, MAX_BITS);
    if (pass->step && !pass->error.status)
        evoi_ecosystem_define(pass->step, species->name, &definition);
}

static void read_folder(pass *pass)
{
    const evo_source *source = pass->source;
    species_folder *species = calloc(MAX_SPECIES, sizeof *species);
    if (!species) {
        evo_error_set(&pass->error, EVO_NO_MEMORY, "out of memory");
        return;
    }
    size_t count = evoi_ecosystem_survey(source, pass->config, species, &pass->error);
    for (size_t i = 0; i < count && !pass->error.status; i++)
        read_species(pass, &species[i]);
    if (!pass->error.status && count == 0)
        evo_error_set(&pass->error, EVO_BAD_FILE,
                      "%s: %sa species is a folder animal/NAME or plant/NAME that holds base.json",
                      source->path, source->json ? "give the folder of this file; " : "");
    free(species);
}

// A lone file is recognised only to tell the user what to give in its place.
static bool detect(const evo_source *source)
{
    if (source->json) {
        evo_error error = {0};
        evo_node root = evo_json_root(source->json, &error);
        return evo_node_type_of(evo_node_get(root, "chromosome_structure")) != EVO_NODE_ABSENT;
    }
    return evoi_ecosystem_seems_meant(source);
}

static evo_status configure(const evo_source *source, evo_config *config, evo_error *error)
{
    pass pass = {source, .config = config};
    read_folder(&pass);
    *error = pass.error;
    if (error->status || evo_config_set(config, "food_web", "off", error)
        || evo_config_set(config, "species", "", error)
        || (pass.most_bits > USUAL_BITS
            && evo_config_set_number(config, "max_bits", pass.most_bits, error)))
        return error->status;
    evo_config_fix(config, "species");
    return EVO_OK;
}

static void start(evo_step *step, const evo_source *source)
{
    pass pass = {source, .step = step};
    read_folder(&pass);
    if (pass.error.status)
        evo_step_fail(step, pass.error.status, "%s", pass.error.message);
    evoi_ecosystem_check_quotas(step);
    evoi_ecosystem_populate(step);
}

const evo_importer evoi_ecosystem_importers[] = {
    {"species_folder", detect, configure, start, (const char *const[]){"current", NULL},
     .help = "A folder of Ecosystem's species. Take `current` to resume from each current.json"},
};
