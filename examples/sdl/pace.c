// When the world steps: running, pausing, and hurrying to a step.
#include "window.h"

// The longest that stepping keeps input waiting, apart from the step under way.
#define SLICE_SECONDS 0.03
#define REWIND_SECONDS 5

bool is_moving(const app *app)
{
    return !app->choosing && (app->session.running || app->session.target != NO_TARGET);
}

static void halt(app *app)
{
    app->session.running = false;
    app->session.target = NO_TARGET;
}

static void step(app *app)
{
    session *s = &app->session;
    evo_error error;
    bool was_alive = evo_world_population(world_of(app)) > 0;
    double start = clock_seconds();
    uint64_t before = time_now(app);
    s->is_news = before == s->timeline.end;
    evo_status status = timeline_step(&s->timeline, &error);
    if (s->is_news && time_now(app) > before)
        output_step(app, clock_seconds() - start);
    s->is_news = false;
    s->version++;
    s->rate_steps++;
    s->stale = true;
    take_sample(app);
    bool died_out = was_alive && evo_world_population(world_of(app)) == 0;
    uint64_t limit = app->options.restart_after;
    bool is_over = (died_out && (app->options.restart || limit))
                   || (limit && time_now(app) - s->timeline.start == limit);
    if (status) {
        warn(app, error.message);
        halt(app);
    } else if (s->target == NO_TARGET && is_over) {
        halt(app);
        restart(app);
        if (app->session.timeline.end == app->session.timeline.start)
            inform(app, "A new world begins, with another seed");
    } else if (s->target == NO_TARGET && (died_out || time_now(app) == s->pause_at)) {
        halt(app);
        if (!died_out)
            inform(app, "The planned steps are done. Press Space to go on.");
    }
}

static void measure_rate(session *s, double now)
{
    if (now - s->rate_since < 1)
        return;
    s->rate = s->rate_steps / (now - s->rate_since);
    s->rate_since = now;
    s->rate_steps = 0;
}

void keep_pace(app *app, double seconds)
{
    session *s = &app->session;
    double start = clock_seconds();
    measure_rate(s, start);
    listen_to_world(app);
    // A world that cannot keep up runs slower. It does not save up steps for later.
    s->owed = s->running ? fmod(s->owed, 1) + (isinf(s->speed) ? 1e9 : seconds * s->speed) : 0;
    for (;;) {
        if (s->target <= time_now(app))
            s->target = NO_TARGET;
        bool is_owed = s->running && s->owed >= 1 && ui.held != &s->timeline;
        if ((s->target == NO_TARGET && !is_owed) || clock_seconds() - start >= SLICE_SECONDS)
            return;
        s->owed -= s->target == NO_TARGET;
        step(app);
    }
}

void go_to(app *app, uint64_t time)
{
    session *s = &app->session;
    evo_error error;
    set_playing(app, false);
    s->target = SDL_max(time, s->timeline.start);
    s->effect_count = 0;
    if (timeline_approach(&s->timeline, s->target, &error)) {
        warn(app, error.message);
        halt(app);
    }
    s->version++;
    s->stale = true;
}

void go_by(app *app, double steps)
{
    const session *s = &app->session;
    double from = (double)(s->target == NO_TARGET ? time_now(app) : s->target);
    go_to(app, (uint64_t)fmax(from + steps, 0));
}

void rewind_a_little(app *app)
{
    const session *s = &app->session;
    double speed = isinf(s->speed) ? fmax(s->rate, evo_model_pace(s->model)) : s->speed;
    go_by(app, -ceil(REWIND_SECONDS * speed));
}

void toggle_running(app *app)
{
    bool was_moving = is_moving(app);
    halt(app);
    app->session.running = !was_moving;
}

void change_speed(app *app, int direction)
{
    static const double speeds[] = {1, 2, 4, 10, 20, 30, 60, 120, 250, 1000, 4000, INFINITY};
    double *speed = &app->session.speed;
    size_t i = direction > 0 ? 0 : COUNT(speeds) - 1;
    while (direction > 0 && i + 1 < COUNT(speeds) && speeds[i] <= 1.15 * *speed)
        i++;
    while (direction < 0 && i > 0 && speeds[i] >= *speed / 1.15)
        i--;
    *speed = speeds[i];
}
