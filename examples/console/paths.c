// Finds out before the run that an output cannot be written, or would destroy something.
#include "console.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct named_path {
    const char *option, *path;
    bool replaced; // through a new file beside it, so its folder must be writable too
} named_path;

static const char *folder_of(const char *path, char copy[PATH_MAX])
{
    snprintf(copy, PATH_MAX, "%s", path);
    return dirname(copy);
}

static bool same_inode(const char *first, const char *second, bool plain)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev
           && a.st_ino == b.st_ino && (!plain || S_ISREG(a.st_mode));
}

static const char *name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// By any spelling or link, and whether or not it exists yet.
static bool same_file(const char *first, const char *second)
{
    char a[PATH_MAX], b[PATH_MAX];
    if (!first || !second)
        return false;
    if (access(first, F_OK) == 0)
        return same_inode(first, second, true);
    return strcmp(name_of(first), name_of(second)) == 0
           && same_inode(folder_of(first, a), folder_of(second, b), false);
}

// Permissions do not tell all, least of all to root, so a file is made and removed.
static bool can_create_beside(const char *path)
{
    char copy[PATH_MAX], probe[PATH_MAX + 32];
    snprintf(probe, sizeof probe, "%s/.evosim-XXXXXX", folder_of(path, copy));
    int file = mkstemp(probe);
    return file >= 0 && close(file) == 0 && unlink(probe) == 0;
}

static evo_status check_writable(const named_path *output, evo_error *error)
{
    const char *path = output->path;
    struct stat about;
    bool exists = stat(path, &about) == 0, writable;
    if (exists ? S_ISDIR(about.st_mode) : !name_of(path)[0]) {
        errno = path[0] ? EISDIR : ENOENT;
        writable = false;
    } else if (exists) {
        char real[PATH_MAX];
        writable = access(path, W_OK) == 0
                   && (!output->replaced || !S_ISREG(about.st_mode)
                       || (realpath(path, real) && can_create_beside(real)));
    } else {
        writable = errno == ENOENT && can_create_beside(path);
    }
    return writable ? EVO_OK
                    : evo_error_set(error, EVO_IO, "%s: cannot write: %s", path, strerror(errno));
}

static evo_status check_not_input(const session *session, const named_path *output,
                                  evo_error *error)
{
    const options *options = session->options;
    const char *input;
    bool clash = same_file(options->founder_genomes, output->path);
    for (size_t i = 0; i < options->plugins.count; i++)
        clash |= same_file(options->plugins.items[i], output->path);
    for (size_t i = 0; (input = evo_config_input(session->config, i)); i++) {
        // The snapshot that is resumed is the last file read, after any scenario that names it.
        bool resumed =
            evo_config_resumes(session->config) && !evo_config_input(session->config, i + 1);
        clash |= same_file(input, output->path) && !(resumed && output->path == options->save);
    }
    return clash
               ? evo_error_set(error, EVO_INVALID, "--%s would overwrite %s, which this run reads",
                               output->option, output->path)
               : EVO_OK;
}

evo_status check_paths(const session *session, evo_error *error)
{
    const options *options = session->options;
    const named_path outputs[] = {
        {"stats", options->stats, false},
        {"events", options->events, false},
        {"life-histories", options->life_histories, false},
        {"agents", options->agents, true},
        {"genomes", options->genomes, true},
        {"save", options->save, true},
        {"phylogeny", options->phylogeny, true},
        {"scenario", options->scenario, true},
        {"image", options->image, true},
        {"video", options->video, false},
    };
    for (const named_path *output = outputs; output < outputs + sizeof outputs / sizeof *outputs;
         output++) {
        if (!output->path)
            continue;
        for (const named_path *other = outputs; other < output; other++)
            if (same_file(other->path, output->path))
                return evo_error_set(error, EVO_INVALID, "--%s and --%s both name %s",
                                     other->option, output->option, output->path);
        if (same_file(output->path, "/dev/stdout") || same_file(output->path, "/dev/stderr"))
            return evo_error_set(
                error, EVO_INVALID,
                "--%s names the file that this command prints to; name another, or use a pipe",
                output->option);
        evo_status status = check_not_input(session, output, error);
        if (status || (status = check_writable(output, error)))
            return status;
    }
    return EVO_OK;
}

// After a resume, the file that the run first came from is no input, but a replay needs it.
evo_status check_scenario_path(const session *session, evo_error *error)
{
    const char *path = session->options->scenario;
    evo_buffer text = {0};
    evo_json *json = NULL;
    evo_status status = path ? evo_world_write_scenario(session->world, &text, error) : EVO_OK;
    if (path && !status && !(status = evo_json_parse(text.data, text.size, path, &json, error))) {
        evo_error ignored = {0};
        if (same_file(evo_node_text(evo_node_get(evo_json_root(json, &ignored), "source")), path))
            status =
                evo_error_set(error, EVO_INVALID,
                              "--scenario would overwrite %s, which this run began from", path);
    }
    evo_json_destroy(json);
    evo_buffer_free(&text);
    return status;
}
