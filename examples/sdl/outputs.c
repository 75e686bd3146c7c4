// The files that the command line asks for. They describe the world that SOURCE starts.
#include "window.h"

// The first failure pauses the world, and decides the exit status. A file that turns out to be
// another run's is left alone from then on.
static void check(app *app, evo_status status, evo_error *problem)
{
    if (!status)
        return;
    withdraw_from_streams(&app->runner, false, problem);
    if (app->output_failure.status)
        return;
    evo_error_set(&app->output_failure, EVO_IO, "%s", problem->message);
    warn(app, problem->message);
    app->session.running = false;
}

// Whether the files follow the running world. Going back replaces that with a copy.
static bool follow(app *app)
{
    if (!app->is_recorded)
        return false;
    runner *runner = &app->runner;
    evo_error problem;
    runner->world = world_of(app);
    if (time_now(app) < app->recorded) {
        app->must_refilm |= runner->camera.video != NULL;
        stop_video(&runner->camera);
        check(app, drop_later_records(runner, &problem), &problem);
    }
    app->recorded = time_now(app);
    return true;
}

void output_events(app *app, evo_world *world, const evo_event *events, size_t count)
{
    evo_error problem;
    if (follow(app))
        check(app, record_events(world, events, count, &app->runner, &problem), &problem);
}

void output_step(app *app, double seconds)
{
    evo_error problem;
    app->runner.seconds += seconds;
    if (!follow(app))
        return;
    check(app, record_step(&app->runner, &problem), &problem);
    problem = app->runner.camera.failure;
    check(app, problem.status, &problem);
}

// A checkpoint from the former future would no longer fit the files, so it is made anew.
void output_change(app *app, bool in_the_past)
{
    runner *runner = &app->runner;
    evo_error problem;
    runner->branches = true;
    if (follow(app) && in_the_past && app->options.checkpoint_every && !is_in_doubt(runner))
        check(app, save_snapshot(runner, app->options.save, &problem), &problem);
}

evo_status save_world(app *app, const char *path, evo_error *error)
{
    bool is_latest = time_now(app) == app->session.timeline.end;
    return is_latest && !app->output_failure.status && follow(app) && !is_in_doubt(&app->runner)
               ? save_snapshot(&app->runner, path, error)
               : evo_world_save(world_of(app), path, error);
}

// Runs to the latest step, starting no later than `from`. If it `films`, the video is made anew.
static evo_status travel(app *app, uint64_t from, bool films, evo_error *error)
{
    timeline *timeline = &app->session.timeline;
    evo_status status = timeline_approach(timeline, from, error);
    app->runner.world = world_of(app);
    if (!status && films)
        status = start_video(&app->runner, error);
    while (!status && time_now(app) < timeline->end) {
        uint64_t before = time_now(app);
        status = timeline_step(timeline, error);
        // A step whose schedule was refused counts, as it did the first time.
        if (time_now(app) > before)
            status = films ? record_frame(&app->runner, error) : EVO_OK;
    }
    return status;
}

void finish_outputs(app *app)
{
    if (!app->is_recorded)
        return;
    runner *runner = &app->runner;
    const timeline *timeline = &app->session.timeline;
    evo_error problem;
    evo_status status = EVO_OK;
    app->is_recorded = false;
    if (single_world_flag(&app->options)) {
        // A world that has failed cannot be saved, but an earlier copy can be run up to it.
        if (evo_world_step(world_of(app), 0, NULL))
            timeline_approach(&app->session.timeline, timeline->start, NULL);
        check(app, travel(app, timeline->end, false, &problem), &problem);
        check(app, withdraw_from_streams(runner, true, &problem) ? EVO_IO : EVO_OK, &problem);
        if ((status = write_results(runner, &problem)))
            app->output_failure.status = EVO_OK; // so that this one is told too
        else if (app->options.json)
            status = print_summary(runner, &problem);
        check(app, status, &problem);
    }
    if (app->must_refilm)
        check(app, travel(app, timeline->start, true, &problem), &problem);
    check(app, close_outputs(runner, &problem), &problem);
    unlock_outputs();
    runner->world = NULL;
    if (single_world_flag(&app->options) && !app->output_failure.status)
        inform(app, "The files of the command line are finished. This world is not recorded.");
}
