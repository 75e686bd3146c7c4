// `evosim watch`: the world live in the terminal.
#include "viewer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FRAME_SECONDS (1.0 / 30)

const char *single_world_option(const options *options)
{
    const evo_setting outputs[] = {
        {"stats", options->stats},
        {"events", options->events},
        {"life-histories", options->life_histories},
        {"save", options->save},
        {"agents", options->agents},
        {"genomes", options->genomes},
        {"phylogeny", options->phylogeny},
        {"scenario", options->scenario},
    };
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++)
        if (outputs[i].value)
            return outputs[i].key;
    return NULL;
}

static void hear(void *user, uint64_t time, const char *text)
{
    announce(user, "Step %" PRIu64 ": %s", time, text);
}

evo_status start_afresh(viewer *viewer, evo_error *error)
{
    const evo_world *old = viewer->session->world;
    viewer->news.count = 0;
    answer(&viewer->news, "A new world. Seed %" PRIu64 " %s step %" PRIu64, evo_world_seed(old),
           evo_world_population(old) ? "was left at" : "had died out by", evo_world_time(old));
    viewer->panel.samples = 0;
    return replace_world(viewer->session, error);
}

static bool is_over(const viewer *viewer)
{
    return viewer->done || interruption() || steps_left(viewer->session) == 0;
}

evo_status take_step(viewer *viewer, evo_error *error)
{
    session *session = viewer->session;
    uint64_t limit = session->options->restart_after;
    evo_status status = advance(session, 1, error);
    bool extinct = (session->options->restart || limit) && !evo_world_population(session->world);
    bool old = limit && evo_world_time(session->world) - session->start_time >= limit;
    viewer->stale = true;
    return !status && !is_over(viewer) && (extinct || old) ? start_afresh(viewer, error) : status;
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
    session *session = viewer->session;
    const options *options = session->options;
    viewer->panel.history = calloc(session->statistic_count, HISTORY * sizeof(double));
    if (!viewer->panel.history)
        return evo_error_set(error, EVO_NO_MEMORY, "out of memory");
    viewer->has_picture = !media_frame(session->world, &viewer->mosaic.frame, NULL);
    viewer->speed = options->speed == FULL_SPEED ? INFINITY
                    : options->speed             ? (double)options->speed
                                                 : evo_model_pace(session->model);
    viewer->paused = options->paused;
    session->steps = session->has_steps ? session->steps : UINT64_MAX;

    screen_open(&viewer->screen);
    evo_status status = play(viewer, error);
    screen_close(&viewer->screen);
    evo_buffer_free(&viewer->report.text);
    mosaic_free(&viewer->mosaic);
    free(viewer->panel.history);
    return status;
}

static evo_status check_restarts(const options *options, bool live, evo_error *error)
{
    const char *restart = options->restart_after ? "restart-after" : "restart";
    if (!options->restart && !options->restart_after)
        return EVO_OK;
    if (single_world_option(options))
        return evo_error_set(error, EVO_INVALID,
                             "--%s goes through many worlds, but --%s needs one", restart,
                             single_world_option(options));
    return live ? EVO_OK : evo_error_set(error, EVO_INVALID, "--%s needs a terminal", restart);
}

static evo_status print_last_line(const session *session, evo_error *error)
{
    evo_buffer text = {0};
    evo_buffer_print(&text, "%s, seed %" PRIu64 ", step %" PRIu64 ", hash %016" PRIx64 "\n",
                     evo_model_name(session->model), evo_world_seed(session->world),
                     evo_world_time(session->world), evo_world_hash(session->world));
    return print_buffer(&text, error);
}

evo_status watch(session *session, evo_error *error)
{
    static viewer viewer; // it outlives the session that points to its news
    const options *options = session->options;
    const char *terminal = getenv("TERM");
    bool live = isatty(STDOUT_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    bool summary = options->json || options->reports.count;
    viewer.session = session;
    session->listener = (listener){live ? hear : NULL, &viewer.news};
    evo_status status;
    if ((status = check_restarts(options, live, error)) || (status = begin_run(session, error)))
        return status;
    status = live      ? watch_live(&viewer, error)
             : summary ? advance(session, session->steps, error)
                       : print_table(session, error);
    if ((status = end_run(session, status, error)))
        return status;
    return summary ? print_summary(session, error) : print_last_line(session, error);
}
