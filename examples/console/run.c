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
