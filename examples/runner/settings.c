// What the command line changes in a configuration.
#include "runner.h"

#include <string.h>

static evo_status set_if_given(evo_config *config, const char *key, const char *value,
                               evo_error *error)
{
    return value ? evo_config_set(config, key, value, error) : EVO_OK;
}

static evo_status apply_setting(evo_config *config, const char *setting, evo_error *error)
{
    const char *equals = strchr(setting, '=');
    char key[256];
    snprintf(key, sizeof key, "%.*s", (int)(equals - setting), setting);
    return evo_config_set(config, key, equals + 1, error);
}

// A new run that is saved keeps a tree too, or none could be had after a resume.
static const char *lineage_to_set(const options *options, const evo_config *config)
{
    const char *kept = evo_config_get(config, "lineage");
    bool resumes = evo_config_resumes(config);
    if (resumes && options->lineage && strcmp(options->lineage, "full") == 0
        && strcmp(kept, "full") != 0)
        tell("warning: %s was saved with lineage %s, so the tree is full only from here on",
             options->source, kept);
    if (options->lineage || strcmp(kept, "off") != 0)
        return options->lineage;
    if (resumes && options->phylogeny)
        tell("warning: %s has no family tree, so the tree starts from those who are alive in it",
             options->source);
    bool is_wanted = options->phylogeny || options->verb == WINDOW || (options->save && !resumes);
    return is_wanted ? "collapsed" : NULL;
}

static bool is_off(const evo_config *config, const char *key)
{
    return strcmp(evo_config_get(config, key), "0") == 0;
}

// A flag that writes fossils or species turns them on, unless a later --set says otherwise.
static evo_status turn_on(const options *options, evo_config *config, const char *key,
                          const char *what, evo_error *error)
{
    if (!is_off(config, key))
        return EVO_OK;
    if (evo_config_resumes(config))
        tell("warning: %s has no %s, so they begin with those who are alive in it", options->source,
             what);
    return evo_config_set(config, key, "on", error);
}

evo_status check_records(const options *options, const evo_config *config, evo_error *error)
{
    if ((options->phylogeny || options->lineage_traits)
        && strcmp(evo_config_get(config, "lineage"), "off") == 0)
        return evo_error_set(error, EVO_INVALID, "--%s needs a lineage that is not off",
                             options->phylogeny ? "phylogeny" : "lineage-traits");
    if (options->species && is_off(config, "species_gap"))
        return evo_error_set(error, EVO_INVALID, "--species needs a species_gap above 0");
    if (options->fossils && is_off(config, "fossils"))
        return evo_error_set(error, EVO_INVALID, "--fossils needs fossils that are not off");
    return EVO_OK;
}

// The window can export a scenario at any time.
evo_status apply_resources(const options *options, evo_config *config, evo_error *error)
{
    const char *replay = options->scenario || options->verb == WINDOW ? "full" : NULL;
    for (size_t i = 0; i < options->settings.count; i++)
        if (strncmp(options->settings.items[i], "replay=", strlen("replay=")) == 0)
            replay = options->settings.items[i] + strlen("replay=");
    if (options->scenario && strcmp(replay, "full") != 0)
        return evo_error_set(error, EVO_INVALID, "--scenario needs replay=full, not %s", replay);
    evo_status status;
    if ((status = set_if_given(config, "threads", options->threads, error))
        || (status = set_if_given(config, "memory_limit", options->memory_limit, error)))
        return status;
    return set_if_given(config, "replay", replay, error);
}

evo_status apply_options(const options *options, evo_config *config, evo_error *error)
{
    evo_status status;
    if ((status = apply_resources(options, config, error))
        || (status = set_if_given(config, "preset", options->preset, error))
        || (status = set_if_given(config, "seed", options->seed, error))
        || (status = set_if_given(config, "lineage", lineage_to_set(options, config), error))
        || (options->species
            && (status = turn_on(options, config, "species_gap", "species", error)))
        || (options->fossils && (status = turn_on(options, config, "fossils", "fossils", error))))
        return status;
    status = set_if_given(config, "lineage_traits", options->lineage_traits, error);
    for (size_t i = 0; i < options->settings.count && !status; i++)
        status = apply_setting(config, options->settings.items[i], error);
    return !status && options->founder_genomes
               ? evo_config_load_founder_genomes(config, options->founder_genomes, error)
               : status;
}
