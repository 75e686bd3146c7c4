// Finds out before the run that an output cannot be written, or would destroy something.
#include "runner.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OUTPUTS = 13 };

typedef struct named_path {
    const char *option, *path;
    bool replaced;                // through a new file beside it
    const char *format, *endings; // NULL where its writer checks the name
} named_path;

typedef struct outputs {
    named_path items[OUTPUTS];
} outputs;

static outputs outputs_of(const options *options)
{
    return (outputs){{
        {"stats", options->stats, false, "CSV", ".csv "},
        {"events", options->events, false, "JSON Lines", ".jsonl .ndjson "},
        {"life-histories", options->life_histories, false, "CSV", ".csv "},
        {"agents", options->agents, true, "CSV", ".csv "},
        {"genomes", options->genomes, true, "JSON", ".json "},
        {"save", options->save, true, "a snapshot", ".evo "},
        {"scenario", options->scenario, true, "JSON", ".json "},
        {"transcript", options->transcript, true, "plain text", ".txt "},
        {"phylogeny", options->phylogeny, true, NULL, NULL},
        {"species", options->species, true, NULL, NULL},
        {"fossils", options->fossils, true, "CSV", ".csv "},
        {"image", options->image, true, NULL, NULL},
        {"video", options->video, false, NULL, NULL},
    }};
}

// Programs take a file with one of these for that format. Any other ending promises nothing.
static const char promising[] =
    ".arrow .avro .bz2 .csv .db .dta .evo .feather .gif .gz .h5 .hdf .hdf5 .html .jpeg .jpg .json "
    ".jsonl .lz4 .mat .mp4 .nc .ndjson .newick .npy .npz .nwk .ods .orc .parquet .pdf .pickle .pkl "
    ".png .pq .rdata .rds .sav .sqlite .svg .tab .tar .tgz .toml .tsv .xls .xlsx .xml .xz .yaml "
    ".yml .zip .zst ";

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
bool same_file(const char *first, const char *second)
{
    char a[PATH_MAX], b[PATH_MAX];
    if (!first || !second)
        return false;
    if (access(first, F_OK) == 0)
        return same_inode(first, second, true);
    return strcmp(name_of(first), name_of(second)) == 0
           && same_inode(folder_of(first, a), folder_of(second, b), false);
}

bool has_contents(const char *path)
{
    struct stat about;
    return path && stat(path, &about) == 0 && S_ISREG(about.st_mode) && about.st_size > 0;
}

bool is_device(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && !S_ISREG(about.st_mode);
}

// Each of `endings` is followed by a space.
static bool ends_in(const char *path, const char *endings)
{
    const char *dot = strrchr(name_of(path), '.');
    char word[16];
    return dot && snprintf(word, sizeof word, "%s ", dot) < (int)sizeof word
           && strcasestr(endings, word);
}

bool is_newick(const char *path)
{
    return ends_in(path, ".nwk .newick ");
}

// Permissions do not tell all, least of all to root, but making the lock's file does.
static evo_status claim(const named_path *output, evo_error *error)
{
    const char *path = output->path;
    struct stat about;
    bool exists = stat(path, &about) == 0;
    int problem = 0;
    if (exists ? S_ISDIR(about.st_mode) : !name_of(path)[0])
        problem = path[0] ? EISDIR : ENOENT;
    else if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        problem = errno;
    else if (!exists || S_ISREG(about.st_mode))
        problem = lock_output(path, output->replaced);
    return problem ? evo_error_set(error, EVO_IO, "%s: cannot write: %s", path,
                                   problem == EWOULDBLOCK
                                       ? "another run is writing it; wait, or name another file"
                                       : strerror(problem))
                   : EVO_OK;
}

evo_status claim_outputs(const options *options, evo_error *error)
{
    const outputs all = outputs_of(options);
    for (const named_path *output = all.items; output < all.items + OUTPUTS; output++) {
        if (!output->path)
            continue;
        for (const named_path *other = all.items; other < output; other++)
            if (same_file(other->path, output->path))
                return evo_error_set(error, EVO_INVALID, "--%s and --%s both name %s",
                                     other->option, output->option, output->path);
        if (strcmp(output->path, "-") == 0)
            return evo_error_set(error, EVO_INVALID,
                                 "--%s is \"-\", but standard output carries the summary; name a "
                                 "file or a pipe",
                                 output->option);
        if (same_file(output->path, "/dev/stdout") || same_file(output->path, "/dev/stderr"))
            return evo_error_set(
                error, EVO_INVALID,
                "--%s names the file that this command prints to; name another, or use a pipe",
                output->option);
        if (claim(output, error))
            return EVO_IO;
    }
    return EVO_OK;
}

// The snapshot that is resumed is the last file read, after any scenario that names it.
bool saves_in_place(const runner *runner)
{
    size_t last = 0;
    while (evo_config_input(runner->config, last + 1))
        last++;
    return evo_config_resumes(runner->config)
           && same_file(evo_config_input(runner->config, last), runner->options->save);
}

static bool is_input(const runner *runner, const char *path)
{
    const options *options = runner->options;
    const char *input;
    bool clash = same_file(options->founder_genomes, path) || same_file(options->font, path);
    for (size_t i = 0; i < options->plugins.count; i++)
        clash |= same_file(options->plugins.items[i], path);
    for (size_t i = 0; runner->config && (input = evo_config_input(runner->config, i)); i++)
        clash |= same_file(input, path);
    return clash;
}

evo_status check_output_names(const runner *runner, evo_error *error)
{
    const options *options = runner->options;
    const outputs all = outputs_of(options);
    for (const named_path *output = all.items; output < all.items + OUTPUTS; output++) {
        const char *path = output->path;
        if (!path || (path == options->save && saves_in_place(runner)))
            continue;
        if (is_input(runner, path))
            return evo_error_set(error, EVO_INVALID,
                                 "--%s would overwrite %s, which this run reads", output->option,
                                 path);
        if (output->format && ends_in(path, promising) && !ends_in(path, output->endings))
            return evo_error_set(error, EVO_INVALID,
                                 "--%s writes %s, but the name %s promises another format; end it "
                                 "in %.*s",
                                 output->option, output->format, path,
                                 (int)strcspn(output->endings, " "), output->endings);
    }
    const char *const trees[][2] = {{"phylogeny", options->phylogeny},
                                    {"species", options->species}};
    for (size_t i = 0; i < 2; i++)
        if (trees[i][1] && !ends_in(trees[i][1], ".csv .nwk .newick "))
            return evo_error_set(error, EVO_INVALID,
                                 "--%s is \"%s\"; expected a name that ends in .csv or .nwk",
                                 trees[i][0], trees[i][1]);
    return EVO_OK;
}

// A snapshot may name the file that its run first came from. That is no input, but a replay needs
// it.
evo_status check_scenario_path(const runner *runner, evo_error *error)
{
    const char *path = runner->options->scenario;
    evo_buffer text = {0};
    evo_json *json = NULL;
    evo_status status = path ? evo_world_can_replay(runner->world, error) : EVO_OK;
    if (!status && has_contents(path)
        && !(status = evo_world_write_scenario(runner->world, &text, error))
        && !(status = evo_json_parse(text.data, text.size, path, &json, error))) {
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

const char *unused_name(const char *stem, const char *ending, char name[NAME_LENGTH])
{
    snprintf(name, NAME_LENGTH, "%s.%s", stem, ending);
    struct stat about;
    for (unsigned copy = 2; lstat(name, &about) == 0; copy++)
        snprintf(name, NAME_LENGTH, "%s-%u.%s", stem, copy, ending);
    return name;
}
