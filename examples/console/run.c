// Running a world from beginning to end.
#include "console.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { BAR_WIDTH = 24 };
#define PROGRESS_SECONDS 0.1

evo_status begin_run(runner *runner, evo_error *error)
{
    evo_status status = plan_run(runner, error);
    return status ? status : open_outputs(runner, error);
}

evo_status replace_world(runner *runner, evo_error *error)
{
    evo_world *next;
    evo_status status =
        evo_world_create(runner->config, evo_world_seed(runner->world) + 1, &next, error);
    if (status)
        return status;
    runner->steps = steps_left(runner);
    runner->seconds = 0;
    defer_signals(next);
    evo_world_destroy(runner->world);
    runner->world = next;
    status = prepare_world(runner, error);
    return status ? status : observe_world(runner, error);
}

// `steps`, or fewer if a multiple of `period` comes first.
static uint64_t until_multiple(uint64_t time, uint64_t period, uint64_t steps)
{
    return period && period - time % period < steps ? period - time % period : steps;
}

evo_status advance(runner *runner, uint64_t steps, evo_error *error)
{
    const options *options = runner->options;
    uint64_t every = !options->stats ? 0 : options->every ? options->every : 1;
    uint64_t frame_every = !options->video ? 0 : options->frame_every ? options->frame_every : 1;
    uint64_t time = evo_world_time(runner->world), end = time + steps;
    evo_status status = EVO_OK;
    while (time < end && !status && !interruption()) {
        steps = until_multiple(time, options->checkpoint_every,
                               until_multiple(time, every, end - time));
        steps =
            until_multiple(time, options->report_every, until_multiple(time, frame_every, steps));
        double start = clock_seconds();
        status = evo_world_step(runner->world, steps, error);
        runner->seconds += clock_seconds() - start;
        uint64_t due = time + steps;
        time = evo_world_time(runner->world);
        // A step counts even if its entry in the schedule was refused.
        runner->has_skipped |= time == due && status && status != EVO_IO;
        evo_error later;
        evo_status recorded = time == due ? record_step(runner, status ? &later : error) : EVO_OK;
        status = status ? status : recorded;
    }
    return status == EVO_STOPPED ? EVO_OK : status;
}

// After a failure the world is often still whole, and then what it has reached is kept.
evo_status end_run(runner *runner, evo_status status, evo_error *error)
{
    uint64_t time = evo_world_time(runner->world);
    evo_error problem;
    if (interruption())
        tell("interrupted after step %" PRIu64, time);
    // A run that is refused leaves nothing behind.
    if (withdraw_from_streams(runner, true, &problem))
        return interruption() ? EVO_OK
                              : evo_error_set(error, problem.status, "%s", problem.message);
    if (!status)
        return write_results(runner, error);
    evo_status soundness = evo_world_step(runner->world, 0, NULL);
    if ((!soundness || soundness == EVO_STOPPED) && write_results(runner, &problem)
        && strcmp(problem.message, error->message) != 0)
        tell("%s", problem.message);
    return evo_error_set(error, status, "%s (seed %" PRIu64 ", after step %" PRIu64 ")",
                         error->message, evo_world_seed(runner->world), time);
}

static void show_progress(const runner *runner, double elapsed)
{
    double done = 1 - (double)steps_left(runner) / (double)runner->steps;
    int filled = (int)(done * BAR_WIDTH);
    fprintf(stderr, "\r[%.*s%*s] %3.0f%%  step %" PRIu64 ", %zu alive, %.0f s left\033[K", filled,
            "########################", BAR_WIDTH - filled, "", 100 * done,
            evo_world_time(runner->world), evo_world_population(runner->world),
            done > 0 ? elapsed / done - elapsed : 0);
}

static evo_status advance_with_progress(runner *runner, evo_error *error)
{
    evo_status status = EVO_OK;
    double start = clock_seconds(), shown = start;
    for (uint64_t stride = 1; steps_left(runner) > 0 && !status && !interruption();) {
        double before = clock_seconds();
        status = advance(runner, stride < steps_left(runner) ? stride : steps_left(runner), error);
        double now = clock_seconds();
        stride = now - before < PROGRESS_SECONDS / 2 ? 2 * stride : (stride + 1) / 2;
        if (now - shown >= PROGRESS_SECONDS) {
            show_progress(runner, now - start);
            shown = now;
        }
    }
    if (shown > start)
        fputs("\r\033[K", stderr);
    return status;
}

evo_status run(runner *runner, evo_error *error)
{
    evo_status status = begin_run(runner, error);
    if (status)
        return status;
    uint64_t seed;
    if (runner->options->reports.count && !evo_config_seed(runner->config, &seed))
        tell("seed %" PRIu64, evo_world_seed(runner->world));
    // A bar would get between the lines of reports on the same terminal.
    bool has_bar =
        isatty(STDERR_FILENO) && !(runner->options->report_every && isatty(STDOUT_FILENO));
    status = has_bar ? advance_with_progress(runner, error) : advance(runner, runner->steps, error);
    status = end_run(runner, status, error);
    return status ? status : print_summary(runner, error);
}
