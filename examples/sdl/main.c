#include "window.h"

#include <signal.h>

enum { EXIT_USAGE = 2, FRAME_MS = 16, IDLE_MS = 250, SETTLING_FRAMES = 3 };

static void drop_file(app *app, char *path)
{
    evo_error error;
    if (open_source(app, path, NULL, NULL, 0, &error))
        warn(app, error.message);
    SDL_free(path);
}

// Returns whether a frame must be drawn before the next event, or a click or a key could be lost
// or go to the wrong widget.
static bool take_event(app *app, const SDL_Event *event)
{
    if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP)
        app->keys[event->key.keysym.scancode] = event->type == SDL_KEYDOWN;
    bool was_typing = ui.focus != NULL;
    if (ui_take_event(event)) {
        // Enter and Escape in a dialog's field go on to the dialog.
        if (was_typing && !ui.focus && app->dialog.kind != NO_DIALOG)
            press_key(app, &event->key);
        return !ui.focus;
    }
    if (event->type == SDL_QUIT)
        app->quitting = true;
    else if (event->type == SDL_DROPFILE)
        drop_file(app, event->drop.file);
    else if (event->type == SDL_KEYDOWN)
        press_key(app, &event->key);
    else if (event->type == SDL_MOUSEMOTION && world_of(app) && !app->choosing
             && event->motion.state & (SDL_BUTTON_RMASK | SDL_BUTTON_MMASK))
        pan(app, ui.x - app->pointer.x, ui.y - app->pointer.y);
    // A key that opens a field must not also be typed into it.
    SDL_Event next;
    if (event->type == SDL_KEYDOWN && ui.focus
        && SDL_PeepEvents(&next, 1, SDL_PEEKEVENT, SDL_KEYDOWN, SDL_TEXTINPUT) == 1
        && next.type == SDL_TEXTINPUT)
        SDL_PeepEvents(&next, 1, SDL_GETEVENT, SDL_TEXTINPUT, SDL_TEXTINPUT);
    if (event->type == SDL_MOUSEMOTION && !ui.down)
        app->pointer = (SDL_FPoint){ui.x, ui.y};
    return event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP
           || (event->type == SDL_KEYDOWN && !event->key.repeat);
}

// Returns whether there were any.
static bool take_events(app *app, int wait_ms)
{
    SDL_Event event;
    if (!(wait_ms > 0 ? SDL_WaitEventTimeout(&event, wait_ms) : SDL_PollEvent(&event)))
        return false;
    while (!take_event(app, &event) && SDL_PollEvent(&event)) {
    }
    return true;
}

static evo_status write_transcript(const char *path, evo_error *error)
{
    static uint32_t written;
    uint32_t sum = SDL_crc32(0, ui.transcript.data, ui.transcript.size);
    if (!path || sum == written)
        return EVO_OK;
    written = sum;
    return evo_buffer_save(&ui.transcript, path, error);
}

static evo_status draw(app *app, double seconds, evo_error *error)
{
    if (ui_begin(error))
        return error->status;
    ui.covered |= app->dialog.kind != NO_DIALOG;
    if (app->choosing)
        show_start(app, seconds);
    else
        show_world(app);
    show_dialog(app);
    if (!app->choosing)
        close_start(app);
    ui_end();
    if (write_transcript(app->options.transcript, error)) {
        warn(app, error->message);
        app->options.transcript = NULL;
    }
    return EVO_OK;
}

static evo_status run(app *app, evo_error *error)
{
    double last = clock_seconds();
    for (int unsettled = SETTLING_FRAMES; !app->quitting;) {
        bool is_idle = !app->choosing && !is_moving(app) && unsettled == 0;
        if (take_events(app, is_idle ? IDLE_MS : 0) || is_moving(app))
            unsettled = SETTLING_FRAMES;
        unsettled -= unsettled > 0;

        double now = clock_seconds(), seconds = is_idle ? 0 : fmin(now - last, 0.25);
        last = now;
        if (!app->choosing)
            advance(app, seconds);
        const char *failure = take_output_failure(app->outputs);
        if (failure) {
            warn(app, failure);
            app->session.running = false;
        }
        if (draw(app, seconds, error))
            return error->status;
        double spare_ms = FRAME_MS - 1000 * (clock_seconds() - now);
        if (spare_ms >= 1)
            SDL_Delay((Uint32)spare_ms);
    }
    return EVO_OK;
}

static evo_status open_app(app *app, evo_error *error)
{
    const options *options = &app->options;
    evo_status status = evo_registry_create(&app->registry, error);
    for (size_t i = 0; i < options->plugin_count && !status; i++)
        status = evo_registry_load_plugin(app->registry, options->plugins[i], error);
    app->choosing = true;
    app->brush = 12;
    if (!status && options->source)
        status = open_source(app, options->source, options->parts, options->settings,
                             options->setting_count, error);
    if (!status && options->output)
        status = plan_outputs(options->flags, options->flag_count, app->session.config,
                              world_of(app), &app->outputs, error);
    ui.forced_scale = (float)options->scale;
    if (!status)
        status = ui_open(options->width, options->height, options->font, error);
    // Last, so that a window which cannot open costs no file its contents.
    return status ? status : open_outputs(app->outputs, error);
}

static void close_app(app *app)
{
    finish_outputs(app);
    stop_recording(app);
    open_dialog(app, NO_DIALOG);
    close_start(app);
    end_session(&app->session);
    canvas_free(&app->picture);
    evo_registry_destroy(app->registry);
    ui_close();
}

int main(int argc, char **argv)
{
    // A closed pipe or a full quota must come back as an error, or it would cost the user the
    // world.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    static app app;
    evo_error error = {0};
    evo_status status = read_command_line(argc, argv, &app.options, &error);
    if (!status && app.options.help) {
        print_help();
    } else if (!status && app.options.version) {
        printf("evosim-sdl %s\n", evo_version());
    } else if (!status) {
        if (!(status = open_app(&app, &error)))
            status = run(&app, &error);
        if (!status && world_of(&app) && !app.options.json)
            printf("%s, seed %" PRIu64 ", step %" PRIu64 ", hash %016" PRIx64 "\n",
                   evo_model_name(app.session.model), evo_world_seed(world_of(&app)),
                   time_now(&app), evo_world_hash(world_of(&app)));
        close_app(&app);
    }
    if (status)
        fprintf(stderr, "evosim-sdl: %s\n", error.message);
    else
        status = app.output_failure.status;
    return status == EVO_INVALID ? EXIT_USAGE : status ? EXIT_FAILURE : EXIT_SUCCESS;
}
