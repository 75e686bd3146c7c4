// Running a world from beginning to end.
#include "console.h"

#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { USUAL_STEPS = 1000, BAR_WIDTH = 24 };
#define PROGRESS_SECONDS 0.1

static volatile sig_atomic_t caught;
static _Atomic(evo_world *) running;

static void on_signal(int signal)
{
    caught = signal;
    evo_world *world = atomic_load(&running);
    if (world)
        evo_world_stop(world);
}

// A signal that the parent had us ignore, as nohup does, stays ignored.
static void catch_signals(evo_world *world)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    atomic_store(&running, world);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, before;
        if (sigaction(signals[i], NULL, &before) == 0
            && (signals[i] != SIGHUP || before.sa_handler != SIG_IGN))
            sigaction(signals[i], &action, NULL);
    }
}

int interruption(void)
{
    return caught;
}

static evo_status prepare_world(session *session, evo_error *error)
{
    const texts *commands = &session->options->commands;
    evo_status status = EVO_OK;
    for (size_t i = 0; i < commands->count && !status; i++)
        status = perform(session, commands->items[i], NULL, error);
    session->start_time = evo_world_time(session->world);
    session->start_agent_steps = evo_world_agent_steps(session->world);
    return status;
}

evo_status begin_run(session *session, evo_error *error)
{
    const options *options = session->options;
    session->has_steps = evo_config_steps(session->config, &session->steps) || options->has_steps;
    session->steps = options->has_steps   ? options->steps
                     : session->has_steps ? session->steps
                                          : USUAL_STEPS;
    evo_status status;
    if ((status = check_results(session, error)) || (status = check_paths(session, error))
        || (status = create_world(session, error)) || (status = aim_camera(session, error)))
        return status;
    // Commands run before any file is opened, so that a mistaken one costs no file its contents.
    if ((status = check_scenario_path(session, error)) || (status = plan_records(session, error))
        || (status = prepare_world(session, error)) || (status = open_records(session, error)))
        return status;
    // Not sooner, since opening a pipe that nobody reads can wait for ever.
    catch_signals(session->world);
    if ((status = record_statistics(session, error)) || (status = start_video(session, error)))
        atomic_store(&running, NULL);
    return status;
}

uint64_t steps_left(const session *session)
{
    return session->steps - (evo_world_time(session->world) - session->start_time);
}

evo_status replace_world(session *session, evo_error *error)
{
    evo_world *next;
    evo_status status =
        evo_world_create(session->config, evo_world_seed(session->world) + 1, &next, error);
    if (status)
        return status;
    session->steps = steps_left(session);
    session->seconds = 0;
    atomic_store(&running, next);
    evo_world_destroy(session->world);
    session->world = next;
    status = prepare_world(session, error);
    return status ? status : observe_world(session, error);
}

// `steps`, or fewer if a multiple of `period` comes first.
static uint64_t until_multiple(uint64_t time, uint64_t period, uint64_t steps)
{
    return period && period - time % period < steps ? period - time % period : steps;
}

evo_status advance(session *session, uint64_t steps, evo_error *error)
{
    const options *options = session->options;
    uint64_t every = !options->stats ? 0 : options->every ? options->every : 1;
    uint64_t frame_every = !options->video ? 0 : options->frame_every ? options->frame_every : 1;
    uint64_t time = evo_world_time(session->world), end = time + steps;
    evo_status status = EVO_OK;
    while (time < end && !status && !caught) {
        steps = until_multiple(time, options->checkpoint_every,
                               until_multiple(time, every, end - time));
        steps =
            until_multiple(time, options->report_every, until_multiple(time, frame_every, steps));
        double start = clock_seconds();
        status = evo_world_step(session->world, steps, error);
        session->seconds += clock_seconds() - start;
        time = evo_world_time(session->world);
        if (!status)
            status = record_step(session, steps_left(session) == 0, error);
    }
    return status == EVO_STOPPED ? EVO_OK : status;
}

// After a failure the world is often still whole, and then what it has reached is kept.
evo_status end_run(session *session, evo_status status, evo_error *error)
{
    uint64_t time = evo_world_time(session->world);
    if (caught)
        tell("interrupted after step %" PRIu64, time);
    atomic_store(&running, NULL);
    if (!status)
        return write_results(session, error);
    evo_error problem;
    if (!evo_world_step(session->world, 0, NULL) && write_results(session, &problem))
        tell("%s", problem.message);
    return evo_error_set(error, status, "%s (seed %" PRIu64 ", after step %" PRIu64 ")",
                         error->message, evo_world_seed(session->world), time);
}

static void show_progress(const session *session, double elapsed)
{
    double done = 1 - (double)steps_left(session) / (double)session->steps;
    int filled = (int)(done * BAR_WIDTH);
    fprintf(stderr, "\r[%.*s%*s] %3.0f%%  step %" PRIu64 ", %zu alive, %.0f s left\033[K", filled,
            "########################", BAR_WIDTH - filled, "", 100 * done,
            evo_world_time(session->world), evo_world_population(session->world),
            done > 0 ? elapsed / done - elapsed : 0);
}

static evo_status advance_with_progress(session *session, evo_error *error)
{
    evo_status status = EVO_OK;
    double start = clock_seconds(), shown = start;
    for (uint64_t stride = 1; steps_left(session) > 0 && !status && !caught;) {
        double before = clock_seconds();
        status =
            advance(session, stride < steps_left(session) ? stride : steps_left(session), error);
        double now = clock_seconds();
        stride = now - before < PROGRESS_SECONDS / 2 ? 2 * stride : (stride + 1) / 2;
        if (now - shown >= PROGRESS_SECONDS) {
            show_progress(session, now - start);
            shown = now;
        }
    }
    if (shown > start)
        fputs("\r\033[K", stderr);
    return status;
}

evo_status run(session *session, evo_error *error)
{
    evo_status status = begin_run(session, error);
    if (status)
        return status;
    uint64_t seed;
    if (session->options->reports.count && !evo_config_seed(session->config, &seed))
        tell("seed %" PRIu64, evo_world_seed(session->world));
    // A bar would get between the lines of reports on the same terminal.
    bool has_bar =
        isatty(STDERR_FILENO) && !(session->options->report_every && isatty(STDOUT_FILENO));
    if (!(status = print_due_reports(session, error)))
        status = has_bar ? advance_with_progress(session, error)
                         : advance(session, session->steps, error);
    status = end_run(session, status, error);
    return status ? status : print_summary(session, error);
}
