// What is written when the run ends.
#include "runner.h"

#include <string.h>
#include <unistd.h>

typedef evo_status writer(runner *runner, evo_buffer *text, evo_error *error);

static evo_status write_agents(runner *runner, evo_buffer *text, evo_error *error)
{
    return evo_world_write_csv(runner->world, NULL, true, text, error);
}

static evo_status write_genomes(runner *runner, evo_buffer *text, evo_error *error)
{
    evo_genome **genomes;
    size_t count;
    evo_world *world = runner->world;
    evo_status status =
        is_given(runner->options, "fossil-date")
            ? evo_world_fossils(world, runner->options->fossil_date, NULL, &genomes, &count, error)
            : evo_world_genomes(world, NULL, NULL, &genomes, &count, NULL, error);
    if (!status)
        status = evo_genomes_write_json((const evo_genome *const *)genomes, count, text, error);
    evo_genomes_destroy(genomes, count);
    return status;
}

static evo_status write_tree(runner *runner, evo_buffer *text, evo_error *error)
{
    const options *options = runner->options;
    evo_tree *tree;
    evo_status status = evo_world_tree(runner->world, &tree, error);
    if (!status)
        status = is_newick(options->phylogeny)
                     ? evo_tree_write_newick(tree, text, error)
                     : evo_tree_write_csv(tree, options->first_parents, text, error);
    evo_tree_destroy(tree);
    return status;
}

static evo_status write_species(runner *runner, evo_buffer *text, evo_error *error)
{
    return is_newick(runner->options->species)
               ? evo_world_write_species_newick(runner->world, text, error)
               : evo_world_write_csv(runner->world, EVO_SPECIES_TABLE, true, text, error);
}

static evo_status write_fossils(runner *runner, evo_buffer *text, evo_error *error)
{
    return evo_world_write_csv(runner->world, EVO_FOSSIL_TABLE, true, text, error);
}

static evo_status write_scenario(runner *runner, evo_buffer *text, evo_error *error)
{
    return evo_world_write_scenario(runner->world, text, error);
}

// Only the first failure is returned, so the later ones are told here.
static void keep_first(evo_status status, const evo_error *problem, evo_status *first,
                       evo_error *error)
{
    if (status && *first && strcmp(problem->message, error->message) != 0)
        tell("%s", problem->message);
    if (status && !*first) {
        *first = status;
        *error = *problem;
    }
}

evo_status save_snapshot(runner *runner, const char *path, evo_error *error)
{
    evo_status first = EVO_OK;
    bool lags = false;
    for (stream *stream = runner->streams; stream < runner->streams + STREAMS; stream++) {
        sync_stream(stream);
        keep_first(stream->failure.status, &stream->failure, &first, error);
        lags |= stream->failure.status && stream->is_plain;
    }
    // A checkpoint that its files do not reach would leave the command no way to go on.
    if (lags && path == runner->options->save && runner->options->checkpoint_every) {
        tell("%s stays at its last checkpoint, from which the same command goes on", path);
        return first;
    }
    evo_error problem;
    if (path)
        keep_first(save_with_note(runner, path, &problem), &problem, &first, error);
    return first;
}

// A run that was done before this start writes only what is missing.
static bool is_wanted(const runner *runner, const char *path)
{
    return path && !(runner->was_done && access(path, F_OK) == 0);
}

// The snapshot comes first, as it matters most. But the last checkpoint of a run says that all is
// done, so that one comes last.
evo_status write_results(runner *runner, evo_error *error)
{
    const options *options = runner->options;
    const struct {
        const char *path;
        writer *write;
    } results[] = {
        {options->agents, write_agents},   {options->genomes, write_genomes},
        {options->phylogeny, write_tree},  {options->species, write_species},
        {options->fossils, write_fossils}, {options->scenario, write_scenario},
    };
    const char *save = runner->was_done ? NULL : options->save;
    bool saves_last = options->checkpoint_every && steps_left(runner) == 0;
    evo_status first = saves_last ? EVO_OK : save_snapshot(runner, save, error);
    evo_error problem;
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) {
        if (!is_wanted(runner, results[i].path))
            continue;
        evo_buffer text = {0};
        evo_status status = results[i].write(runner, &text, &problem);
        if (!status)
            status = evo_buffer_save(&text, results[i].path, &problem);
        keep_first(status, &problem, &first, error);
        evo_buffer_free(&text);
    }
    if (is_wanted(runner, options->image))
        keep_first(write_image(runner, options->image, &problem), &problem, &first, error);
    if (saves_last)
        keep_first(save_snapshot(runner, save, &problem), &problem, &first, error);
    return first;
}
