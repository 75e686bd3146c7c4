// From the options to a world, and to how far it is to run.
#include "runner.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

evo_status open_config(runner *runner, evo_error *error)
{
    const options *options = runner->options;
    evo_status status = evo_registry_create(&runner->registry, error);
    for (size_t i = 0; i < options->plugins.count && !status; i++)
        status = evo_registry_load_plugin(runner->registry, options->plugins.items[i], error);
    if (status || !options->source
        || (status = evo_config_open(runner->registry, options->source, options->parts,
                                     &runner->config, error)))
        return status;
    runner->model = evo_config_model(runner->config);
    runner->note = read_note(runner->config);
    runner->statistic_count = evo_model_statistic_count(runner->model);
    if (!(runner->statistics = calloc(runner->statistic_count, sizeof *runner->statistics)))
        return lack_memory(error);
    // The window shows these itself.
    for (size_t i = 0; options->verb != WINDOW && evo_config_warning(runner->config, i); i++)
        tell("warning: %s", evo_config_warning(runner->config, i));
    return apply_options(options, runner->config, error);
}

static evo_status create_with(runner *runner, uint64_t seed, evo_error *error)
{
    evo_config_seed(runner->config, &seed);
    evo_world_destroy(runner->world);
    runner->world = NULL;
    return evo_world_create(runner->config, seed, &runner->world, error);
}

evo_status create_world(runner *runner, evo_error *error)
{
    return create_with(runner, fresh_seed(), error);
}

uint64_t seed_for(const evo_config *config)
{
    uint64_t seed;
    return evo_config_seed(config, &seed) ? seed : fresh_seed();
}

uint64_t steps_for(const options *options, const evo_config *config, uint64_t usual)
{
    evo_config_steps(config, &usual);
    return is_given(options, "steps") ? options->steps : usual;
}

// What the run starts from: the world, if it has been made, and the text of a scenario, whose
// schedule is no part of that.
static uint64_t digest_of_start(const runner *runner)
{
    uint64_t hash = runner->world ? evo_world_hash(runner->world) : 0;
    const char *path = evo_config_input(runner->config, 0);
    bool is_snapshot = evo_config_resumes(runner->config) && !evo_config_input(runner->config, 1);
    evo_buffer text = {0};
    if (!is_snapshot && has_contents(path))
        evo_buffer_load(&text, path, NULL);
    hash = digest_bytes(hash, text.data, text.size);
    evo_buffer_free(&text);
    return hash;
}

static bool has_same_start(const runner *runner, const evo_json *note)
{
    uint64_t start;
    return noted(note, "start", &start) && start == runner->start;
}

static evo_status refuse_checkpoint(const char *path, const char *cause, const char *flag,
                                    evo_error *error)
{
    return evo_error_set(error, EVO_INVALID,
                         "%s holds %s%s. To go on from it with these options, give it as the "
                         "source; to start afresh, remove it or name another file",
                         path, cause, flag);
}

// Refuses unless `saved` is from this very command. To tell, it makes the command's first world.
static evo_status check_checkpoint(runner *runner, const evo_config *saved, const evo_json *note,
                                   evo_error *error)
{
    const char *path = runner->options->save;
    if (!note)
        return refuse_checkpoint(path, "no record of the run that wrote it", "", error);
    const char *flag = differing_flag(note, runner->options);
    if (flag)
        return refuse_checkpoint(path, "a run that differs from this one in --", flag, error);
    if (is_noted(note, "failed"))
        return refuse_checkpoint(path, "a run that failed at the step that it saved", "", error);
    uint64_t seed = 0;
    evo_config_seed(saved, &seed);
    evo_status status = create_with(runner, seed, error);
    runner->start = digest_of_start(runner);
    return status || has_same_start(runner, note)
               ? status
               : refuse_checkpoint(path, "a run that began from another world or file", "", error);
}

// What --save names, if it is there. That matters only to a run with checkpoints, or if it is one.
static evo_status open_saved(const runner *runner, evo_config **saved, evo_error *error)
{
    const options *options = runner->options;
    if (!has_contents(options->save) || (!options->checkpoint_every && saves_in_place(runner)))
        return EVO_OK;
    // A world's name would come before a file of that name.
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", strchr(options->save, '/') ? "" : "./", options->save);
    evo_error problem;
    if (!evo_config_open(runner->registry, path, NULL, saved, &problem)
        || !options->checkpoint_every)
        return EVO_OK;
    return evo_error_set(error, problem.status,
                         "%s; to start afresh, remove %s or name another file", problem.message,
                         options->save);
}

// The world is that of the source, or of the checkpoint if the command is being repeated.
static evo_status find_world(runner *runner, evo_error *error)
{
    const options *options = runner->options;
    evo_config *saved = NULL;
    evo_status status = open_saved(runner, &saved, error);
    evo_json *note = saved ? read_note(saved) : NULL;
    bool in_place = saves_in_place(runner);
    if (in_place) {
        // Its world is another at each start. Once a leg is finished, the command adds the next.
        runner->start = digest_of_start(runner);
        runner->repeats = is_noted(note, "checkpoint") && is_noted(note, "unfinished")
                          && has_same_start(runner, note) && !differing_flag(note, options);
    } else if (saved && (options->checkpoint_every || is_noted(note, "checkpoint"))) {
        runner->repeats = !(status = check_checkpoint(runner, saved, note, error));
    }
    evo_json_destroy(runner->repeats ? runner->note : note);
    evo_config_destroy(runner->repeats ? runner->config : saved);
    if (runner->repeats) {
        runner->config = saved;
        runner->model = evo_config_model(saved);
        runner->note = note;
        status = apply_resources(options, saved, error);
    }
    if (!status && !(status = create_world(runner, error)) && !in_place && !runner->repeats)
        runner->start = digest_of_start(runner);
    return status;
}

// A run that was cut short goes on to where it was going.
static void plan_steps(runner *runner)
{
    const options *options = runner->options;
    uint64_t time = evo_world_time(runner->world), own, last = 0;
    bool has_own = evo_config_steps(runner->config, &own);
    bool has_last = noted(runner->note, "last step", &last);
    noted(runner->note, "scenario end", &runner->scenario_end);
    runner->scenario_end = has_own ? time + own : runner->scenario_end;
    if (runner->repeats && has_last)
        runner->steps = last > time ? last - time : 0;
    else if (is_given(options, "steps"))
        runner->steps = options->steps;
    else if (has_own)
        runner->steps = own;
    else if (is_noted(runner->note, "checkpoint") && last > time && !runner->is_attended)
        runner->steps = last - time;
    else if (runner->scenario_end > time)
        runner->steps = runner->scenario_end - time;
    else
        runner->steps = runner->is_attended ? ENDLESS : USUAL_STEPS;
    runner->was_done = runner->repeats && runner->steps == 0 && options->verb != WINDOW;
    if (runner->repeats)
        tell(runner->was_done ? "%s has reached its last step, %" PRIu64
                              : "going on from %s, at step %" PRIu64,
             options->save, time);
}

// An entry that the run does not reach stays due in a snapshot. Otherwise it would be lost.
static evo_status check_schedule(const runner *runner, evo_error *error)
{
    const options *options = runner->options;
    uint64_t time = evo_world_time(runner->world), entry, steps = runner->steps;
    steps =
        options->restart_after && options->restart_after < steps ? options->restart_after : steps;
    if (options->save || !evo_config_schedule_end(runner->config, &entry) || entry <= time
        || entry - time <= steps)
        return EVO_OK;
    evo_error problem;
    evo_error_set(&problem, EVO_INVALID,
                  "%s: the schedule has an entry for step %" PRIu64
                  ", but the run ends at step %" PRIu64,
                  options->source, entry, time + steps);
    bool is_cut_short = (is_given(options, "steps") || options->restart_after)
                        && (!runner->scenario_end || entry <= runner->scenario_end);
    if (!is_cut_short)
        return evo_error_set(error, EVO_INVALID,
                             "%s; run further, or --save the world to go on later",
                             problem.message);
    tell("warning: %s", problem.message);
    return EVO_OK;
}

evo_status prepare_world(runner *runner, evo_error *error)
{
    const texts *commands = &runner->options->commands;
    evo_status status = EVO_OK;
    for (size_t i = 0; i < commands->count && !status && !runner->repeats; i++)
        status = perform(runner, commands->items[i], NULL, error);
    runner->start_time = evo_world_time(runner->world);
    runner->start_agent_steps = evo_world_agent_steps(runner->world);
    return status;
}

// The locks come first, or another run could replace the checkpoint after it has been read.
evo_status plan_run(runner *runner, evo_error *error)
{
    const options *options = runner->options;
    evo_status status;
    if ((status = claim_outputs(options, error)) || (status = open_config(runner, error))
        || (status = check_output_names(runner, error)) || !runner->config
        || (status = check_reports(runner, error)) || (status = find_world(runner, error))
        || (status = check_records(options, runner->config, error)))
        return status;
    runner->branches = evo_config_resumes(runner->config) && !runner->repeats
                       && (options->seed || options->preset || options->settings.count
                           || options->commands.count || evo_config_input(runner->config, 1));
    plan_steps(runner);
    if ((status = check_schedule(runner, error)) || (status = check_scenario_path(runner, error))
        || (status = plan_records(runner, error)) || (status = plan_pictures(runner, error)))
        return status;
    return prepare_world(runner, error);
}

// The first checkpoint ties the files to this command, should it be killed before the next.
evo_status open_outputs(runner *runner, evo_error *error)
{
    const options *options = runner->options;
    evo_status status = runner->world ? open_records(runner, error) : EVO_OK;
    // Not sooner, since opening a pipe that nobody reads can wait for ever. The window takes one
    // step at a time, and its worlds come and go.
    defer_signals(options->verb == WINDOW ? NULL : runner->world);
    if (status || !runner->world || runner->was_done || (status = start_video(runner, error)))
        return status;
    bool is_due = options->checkpoint_every && !runner->repeats && steps_left(runner) > 0;
    return is_due && !is_in_doubt(runner) ? save_snapshot(runner, options->save, error) : EVO_OK;
}

uint64_t steps_left(const runner *runner)
{
    uint64_t done = evo_world_time(runner->world) - runner->start_time;
    return runner->steps == ENDLESS ? ENDLESS : runner->steps > done ? runner->steps - done : 0;
}

evo_status measure(runner *runner, evo_error *error)
{
    return evo_world_statistics(runner->world, runner->statistics, runner->statistic_count, error);
}

double *copy_column(const evo_world *world, const char *table, const char *name, size_t length,
                    evo_error *error)
{
    size_t count = evo_world_rows(world, table) * length;
    double *values = calloc(count + 1, sizeof *values);
    if (!values)
        lack_memory(error);
    else if (!evo_world_read(world, table, name, EVO_F64, values, count, error))
        return values;
    free(values);
    return NULL;
}

evo_status perform(runner *runner, const char *text, evo_buffer *output, evo_error *error)
{
    evo_buffer words = {0};
    text += strspn(text, " ");
    size_t length = strcspn(text, " ");
    evo_buffer_append(&words, text, length);
    add_word(&words, "");
    add_settings(&words, text + length);
    evo_status status =
        perform_words(runner->world, &words, output ? evo_world_report : NULL, output, error);
    evo_buffer_free(&words);
    return status;
}

// The video ends after the results are written, so an encoder that hangs cannot hold them up.
evo_status close_outputs(runner *runner, evo_error *error)
{
    for (size_t i = 0; i < STREAMS; i++)
        close_stream(&runner->streams[i], false);
    stop_video(&runner->camera);
    if (runner->camera.failure.status && error)
        *error = runner->camera.failure;
    return runner->camera.failure.status;
}

void close_runner(runner *runner)
{
    close_outputs(runner, NULL);
    defer_signals(NULL);
    unlock_outputs();
    evo_renderer_destroy(runner->camera.renderer);
    free(runner->statistics);
    evo_json_destroy(runner->note);
    evo_world_destroy(runner->world);
    evo_config_destroy(runner->config);
    evo_registry_destroy(runner->registry);
}
