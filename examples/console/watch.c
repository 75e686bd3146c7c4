// `evosim watch`: the world live in the terminal.
#include "viewer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FRAME_SECONDS (1.0 / 30)

static void hear(void *user, uint64_t time, const char *text)
{
    announce(user, "Step %" PRIu64 ": %s", time, text);
}

evo_status start_afresh(viewer *viewer, evo_error *error)
{
    const evo_world *old = viewer->runner->world;
    viewer->news.count = 0;
    answer(&viewer->news, "A new world. Seed %" PRIu64 " %s step %" PRIu64, evo_world_seed(old),
           evo_world_population(old) ? "was left at" : "had died out by", evo_world_time(old));
    viewer->panel.samples = 0;
    return replace_world(viewer->runner, error);
}

static bool is_over(const viewer *viewer)
{
    return viewer->done || interruption() || steps_left(viewer->runner) == 0;
}

evo_status take_step(viewer *viewer, evo_error *error)
{
    evo_status status = advance(viewer->runner, 1, error);
    viewer->stale = true;
    return !status && !is_over(viewer) && is_spent(viewer->runner) ? start_afresh(viewer, error)
                                                                   : status;
}

// A world too slow for the chosen speed is not made to catch up, or keys would go unanswered.
static evo_status run_until(viewer *viewer, double end, evo_error *error)
{
    evo_status status = EVO_OK;
    while (!status && viewer->owed >= 1 && !is_over(viewer)) {
        status = take_step(viewer, error);
        viewer->owed--;
        if (clock_seconds() >= end)
            break;
    }
    viewer->owed = viewer->owed < 1 ? viewer->owed : 0;
    return status;
}

static evo_status answer_keys_until(viewer *viewer, double end, evo_error *error)
{
    evo_status status = EVO_OK;
    for (int key; !status && !is_over(viewer) && (key = screen_key(end - clock_seconds()));)
        status = press(viewer, key, error);
    return status;
}

// The world gets a whole frame's time even if drawing is slow.
static evo_status play(viewer *viewer, evo_error *error)
{
    evo_status status = EVO_OK;
    for (double last = clock_seconds(); !status && !is_over(viewer);) {
        viewer->stale |= viewer->page == WORLD_PAGE && turn_news(&viewer->news);
        viewer->stale |= screen_is_stale(&viewer->screen);
        if (viewer->stale && (status = draw_viewer(viewer, error)))
            break;
        double now = clock_seconds(), end = now + FRAME_SECONDS;
        viewer->owed += viewer->paused ? 0 : viewer->speed * fmax(now - last, 1e-9);
        last = now;
        if (!(status = run_until(viewer, end, error)))
            status = answer_keys_until(viewer, end, error);
    }
    return status;
}

static evo_status watch_live(viewer *viewer, evo_error *error)
{
    runner *runner = viewer->runner;
    const options *options = runner->options;
    viewer->panel.history = calloc(runner->statistic_count, HISTORY * sizeof(double));
    if (!viewer->panel.history)
        return lack_memory(error);
    viewer->has_picture = !media_frame(runner->world, &viewer->mosaic.frame, NULL);
    viewer->speed = options->speed > 0 ? options->speed : evo_model_pace(runner->model);
    viewer->paused = options->paused;

    screen_open(&viewer->screen);
    evo_status status = play(viewer, error);
    screen_close(&viewer->screen);
    evo_buffer_free(&viewer->report.text);
    mosaic_free(&viewer->mosaic);
    free(viewer->panel.history);
    return status;
}

static evo_status check_terminal(const options *options, bool live, evo_error *error)
{
    static const char *const flags[] = {"restart-after", "restart", "paused"};
    for (size_t i = 0; !live && i < sizeof flags / sizeof *flags; i++)
        if (is_given(options, flags[i]))
            return evo_error_set(error, EVO_INVALID, "--%s needs a terminal", flags[i]);
    return EVO_OK;
}

evo_status watch(runner *runner, evo_error *error)
{
    static viewer viewer; // it outlives the runner that points to its news
    const options *options = runner->options;
    const char *terminal = getenv("TERM");
    bool live = isatty(STDOUT_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    bool summary = options->json || options->reports.count;
    viewer.runner = runner;
    runner->is_attended = live;
    runner->listener = (listener){live ? hear : NULL, &viewer.news};
    evo_status status;
    if ((status = check_terminal(options, live, error)) || (status = begin_run(runner, error)))
        return status;
    status = live ? watch_live(&viewer, error) : print_table(runner, !summary, error);
    if ((status = end_run(runner, status, error)))
        return status;
    return summary ? print_summary(runner, error) : print_last_line(runner->world, error);
}
