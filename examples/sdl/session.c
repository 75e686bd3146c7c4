// Starting a world, changing it, and reading its agents.
#include "window.h"

// Work that follows the world takes at most this share of the time.
#define THROTTLED_SHARE 0.1

void end_session(session *session)
{
    timeline_close(&session->timeline);
    free(session->samples.rows);
    free_selection(&session->selection);
    evo_buffer_free(&session->bodies);
    free(session->ids);
    free(session->colouring.colours);
    evo_config_destroy(session->config);
    memset(session, 0, sizeof *session);
}

// Takes `world`, even on failure.
static evo_status begin_session(app *app, evo_config *config, evo_world *world, uint64_t steps,
                                evo_error *error)
{
    timeline timeline = {0};
    samples samples = {0};
    evo_status status = timeline_open(&timeline, world, (size_t)app->options.rewind_memory, error);
    if (!status && !open_samples(&samples, evo_config_model(config)))
        status = lack_memory(error);
    if (status) {
        timeline_close(&timeline);
        return status;
    }
    finish_outputs(app);
    stop_recording(app);
    open_dialog(app, NO_DIALOG);
    ui.focus = ui.menu = ui.held = NULL;
    session *s = &app->session;
    s->config = s->config == config ? NULL : s->config;
    end_session(s);
    s->timeline = timeline;
    s->samples = samples;
    s->config = config;
    s->model = evo_config_model(config);
    s->version = 1;
    s->speed = app->options.speed > 0 ? app->options.speed : evo_model_pace(s->model);
    s->target = NO_TARGET;
    s->pause_at = steps == ENDLESS ? NO_TARGET : timeline.start + steps;
    s->running = !app->options.paused && s->pause_at > timeline.start;
    s->stale = true;
    app->choosing = false;
    app->tab = app->tab == AGENT_TAB ? CHARTS_TAB : app->tab;
    take_sample(app);
    const char *warning;
    for (size_t i = 0; (warning = evo_config_warning(config, i)); i++)
        warn(app, warning);
    return EVO_OK;
}

evo_status start_first_session(app *app, evo_error *error)
{
    runner *runner = &app->runner;
    // The window passes events on itself, since copies of the world repeat them.
    evo_world_observe(runner->world, 0, NULL, NULL, NULL);
    evo_status status = begin_session(app, runner->config, runner->world, runner->steps, error);
    // The session destroys these.
    runner->config = status ? runner->config : NULL;
    runner->world = NULL;
    app->recorded = runner->start_time;
    remember_source(app, app->options.source, app->options.parts);
    return status;
}

evo_status start_session(app *app, evo_config *config, uint64_t seed, evo_error *error)
{
    evo_world *world;
    uint64_t steps = steps_for(&app->options, config, ENDLESS);
    evo_status status = evo_world_create(config, seed, &world, error);
    return status ? status : begin_session(app, config, world, steps, error);
}

void remember_source(app *app, const char *source, const char *parts)
{
    SDL_strlcpy(app->source, source, sizeof app->source);
    SDL_strlcpy(app->parts, parts ? parts : "", sizeof app->parts);
}

evo_status complete_config(app *app, evo_config *config, evo_error *error)
{
    bool has_tree = strcmp(evo_config_get(config, "lineage"), "off") != 0;
    evo_status status = has_tree ? EVO_OK : evo_config_set(config, "lineage", "collapsed", error);
    return status ? status : apply_resources(&app->options, config, error);
}

evo_status open_source(app *app, const char *source, const char *parts, evo_error *error)
{
    evo_config *config = NULL;
    evo_status status = evo_config_open(app->runner.registry, source, parts, &config, error);
    if (!status && !(status = complete_config(app, config, error)))
        status = start_session(app, config, seed_for(config), error);
    if (status)
        evo_config_destroy(config);
    else
        remember_source(app, source, parts);
    return status;
}

void restart(app *app)
{
    evo_error error;
    double speed = app->session.speed;
    if (start_session(app, app->session.config, fresh_seed(), &error)) {
        warn(app, error.message);
        app->session.running = false;
    }
    app->session.speed = speed;
}

bool change_world(app *app, change change, bool quiet)
{
    session *s = &app->session;
    evo_error error;
    listen_to_world(app);
    bool in_the_past = time_now(app) < s->timeline.end;
    s->is_news = true;
    evo_status status = timeline_change(&s->timeline, change, &error);
    s->is_news = false;
    if (status) {
        if (!quiet || error.status != EVO_INVALID)
            warn(app, error.message);
        return false;
    }
    output_change(app, in_the_past);
    if (in_the_past) {
        forget_samples_after(&s->samples, time_now(app));
        forget_news_after(app, time_now(app));
        inform(app, format("A new future begins at step %s", number_text((double)time_now(app))));
    }
    s->version++;
    s->stale = true;
    return true;
}

const uint64_t *living_ids(app *app)
{
    session *s = &app->session;
    size_t count = evo_world_population(world_of(app)), size = (count + 1) * sizeof(uint64_t);
    if (s->ids_version != s->version || !s->ids) {
        free(s->ids);
        if ((s->ids = malloc(size)))
            evo_world_read(world_of(app), NULL, "id", EVO_U64, s->ids, count, NULL);
        s->ids_version = s->version;
    }
    return s->ids;
}

static int compare_ids(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

size_t row_of(app *app, uint64_t id)
{
    const uint64_t *ids = living_ids(app);
    const uint64_t *found =
        ids ? bsearch(&id, ids, evo_world_population(world_of(app)), sizeof id, compare_ids) : NULL;
    return found ? (size_t)(found - ids) : NO_ROW;
}

// Whole numbers count cells, whose middles lie half a unit further on.
void to_picture(const app *app, double *x, double *y)
{
    const evo_column *column;
    double offset = 0;
    for (size_t i = 0; (column = evo_world_column(world_of(app), NULL, i)); i++)
        if (strcmp(column->name, "x") == 0 && column->type < EVO_F32)
            offset = 0.5;
    *x += offset;
    *y = (*y + offset) * (evo_model_y_up(app->session.model) ? -1 : 1);
}

bool is_due(const app *app, const throttle *throttle)
{
    return throttle->version != app->session.version
           && (!is_moving(app) || clock_seconds() >= throttle->rested);
}

void rest(const app *app, throttle *throttle, double started)
{
    throttle->version = app->session.version;
    throttle->rested = started + (clock_seconds() - started) / THROTTLED_SHARE;
}
