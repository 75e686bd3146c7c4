// From the options to a world.
#include "console.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 64 };

void tell(const char *format, ...)
{
    char text[2048];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    evo_error safe;
    evo_error_set(&safe, EVO_OK, "%s", text);
    fprintf(stderr, "evosim: %s\n", safe.message);
}

evo_status print_buffer(evo_buffer *buffer, evo_error *error)
{
    stream output = {"standard output", stdout, .has_last = false};
    evo_status status = write_stream(&output, buffer, error);
    status = status ? status : sync_stream(&output, error);
    // A reader such as `head` has seen all that it wants.
    return status == EVO_IO && errno == EPIPE ? EVO_OK : status;
}

static evo_status apply_setting(evo_config *config, const char *setting, evo_error *error)
{
    const char *equals = strchr(setting, '=');
    if (!equals)
        return evo_error_set(error, EVO_INVALID, "--set is \"%s\"; expected KEY=VALUE", setting);
    char key[256];
    snprintf(key, sizeof key, "%.*s", (int)(equals - setting), setting);
    return evo_config_set(config, key, equals + 1, error);
}

static evo_status apply_founders(evo_config *config, const char *path, evo_error *error)
{
    evo_genome **genomes = NULL;
    size_t count = 0;
    evo_status status = evo_genomes_load(path, &genomes, &count, error);
    if (!status && count == 0)
        status = evo_error_set(error, EVO_BAD_FILE, "%s holds no genome", path);
    if (!status)
        status = evo_config_set_founder_genomes(config, (const evo_genome *const *)genomes, count,
                                                error);
    evo_genomes_destroy(genomes, count);
    return status;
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
    return options->phylogeny || (options->save && !resumes) ? "collapsed" : NULL;
}

evo_status check_lineage(const options *options, const evo_config *config, evo_error *error)
{
    if (options->phylogeny && strcmp(evo_config_get(config, "lineage"), "off") == 0)
        return evo_error_set(error, EVO_INVALID, "--phylogeny needs a lineage that is not off");
    return EVO_OK;
}

static evo_status apply_options(const options *options, evo_config *config, evo_error *error)
{
    const evo_setting settings[] = {
        {"preset", options->preset},
        {"seed", options->seed},
        {"threads", options->threads},
        {"memory_limit", options->memory_limit},
        {"lineage", lineage_to_set(options, config)},
        {"lineage_traits", options->lineage_traits},
    };
    evo_status status = EVO_OK;
    for (size_t i = 0; i < sizeof settings / sizeof *settings && !status; i++)
        if (settings[i].value)
            status = evo_config_set(config, settings[i].key, settings[i].value, error);
    for (size_t i = 0; i < options->settings.count && !status; i++)
        status = apply_setting(config, options->settings.items[i], error);
    if (!status)
        status = check_lineage(options, config, error);
    return !status && options->founder_genomes
               ? apply_founders(config, options->founder_genomes, error)
               : status;
}

evo_status open_config(session *session, evo_error *error)
{
    const options *options = session->options;
    evo_status status = evo_registry_create(&session->registry, error);
    for (size_t i = 0; i < options->plugins.count && !status; i++)
        status = evo_registry_load_plugin(session->registry, options->plugins.items[i], error);
    if (status || !options->source
        || (status = evo_config_open(session->registry, options->source, options->parts,
                                     &session->config, error)))
        return status;
    session->model = evo_config_model(session->config);
    const char *warning;
    for (size_t i = 0; (warning = evo_config_warning(session->config, i)); i++)
        tell("warning: %s", warning);
    return apply_options(options, session->config, error);
}

evo_status reserve_statistics(session *session, evo_error *error)
{
    session->statistic_count = evo_model_statistic_count(session->model);
    session->statistics = calloc(session->statistic_count, sizeof *session->statistics);
    return session->statistics ? EVO_OK : evo_error_set(error, EVO_NO_MEMORY, "out of memory");
}

evo_status create_world(session *session, evo_error *error)
{
    uint64_t seed = fresh_seed();
    evo_config_seed(session->config, &seed);
    evo_status status = reserve_statistics(session, error);
    return status ? status : evo_world_create(session->config, seed, &session->world, error);
}

void close_session(session *session)
{
    stream *streams[] = {&session->stats, &session->events, &session->life_histories};
    for (size_t i = 0; i < sizeof streams / sizeof *streams; i++) {
        if (streams[i]->file)
            fclose(streams[i]->file);
        evo_buffer_free(&streams[i]->header);
        evo_buffer_free(&streams[i]->held);
    }
    close_camera(&session->camera);
    free(session->statistics);
    evo_world_destroy(session->world);
    evo_config_destroy(session->config);
    evo_registry_destroy(session->registry);
}

evo_status measure(session *session, evo_error *error)
{
    return evo_world_statistics(session->world, session->statistics, session->statistic_count,
                                error);
}

// A word without "=" continues the value before it, so that a value may hold spaces.
evo_status perform(session *session, const char *text, evo_buffer *output, evo_error *error)
{
    char *name = strdup(text + strspn(text, " "));
    if (!name)
        return evo_error_set(error, EVO_NO_MEMORY, "out of memory");
    evo_setting arguments[MOST_ARGUMENTS];
    size_t count = 0;
    for (char *space = name; count < MOST_ARGUMENTS && (space = strchr(space, ' '));) {
        char *key = space + strspn(space, " ");
        size_t length = strspn(key, "abcdefghijklmnopqrstuvwxyz0123456789_");
        if (length > 0 && key[length] == '=') {
            *space = key[length] = '\0';
            arguments[count++] = (evo_setting){key, key + length + 1};
            key += length + 1;
        }
        space = key;
    }
    evo_status status =
        output ? evo_world_report(session->world, name, arguments, count, output, error)
               : evo_world_command(session->world, name, arguments, count, error);
    free(name);
    return status;
}
