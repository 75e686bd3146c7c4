#include "window.h"

enum { FRAME_MS = 16, IDLE_MS = 250, SETTLING_FRAMES = 3 };

static void drop_file(app *app, char *path)
{
    evo_error error;
    if (open_source(app, path, NULL, &error))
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
    else if (event->type == SDL_TEXTINPUT)
        type_sign(app, event->text.text);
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
    for (int unsettled = SETTLING_FRAMES; !app->quitting && !interruption();) {
        bool is_idle = !app->choosing && !is_moving(app) && unsettled == 0;
        if (take_events(app, is_idle ? IDLE_MS : 0) || is_moving(app))
            unsettled = SETTLING_FRAMES;
        unsettled -= unsettled > 0;

        double now = clock_seconds(), seconds = is_idle ? 0 : fmin(now - last, 0.25);
        last = now;
        if (!app->choosing)
            keep_pace(app, seconds);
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
    runner *runner = &app->runner;
    extent size = options->window_size;
    if (size.width < LEAST_WIDTH || size.height < LEAST_HEIGHT)
        return evo_error_set(error, EVO_INVALID,
                             "--size is \"%" PRIu64 "x%" PRIu64 "\"; expected at least %dx%d",
                             size.width, size.height, LEAST_WIDTH, LEAST_HEIGHT);
    *runner = (struct runner){options, .is_attended = true};
    app->choosing = true;
    app->brush = 12;
    ui.forced_scale = (float)options->scale;
    evo_status status;
    // The files are opened after the window, so that one which cannot open costs none its contents.
    if ((status = plan_run(runner, error))
        || (status = ui_open((int)size.width, (int)size.height, options->font, error))
        || (status = open_outputs(runner, error)) || !runner->world)
        return status;
    status = start_first_session(app, error);
    app->is_recorded = !status;
    return status;
}

static app the_app;

// Xlib calls exit() when it loses the display.
static void keep_work(void)
{
    finish_outputs(&the_app);
    stop_recording(&the_app);
    unlock_outputs();
}

static void close_app(app *app)
{
    open_dialog(app, NO_DIALOG);
    close_start(app);
    end_session(&app->session);
    canvas_free(&app->picture);
    close_runner(&app->runner);
    ui_close();
}

static void print_help(const options *options)
{
    puts("usage: evosim-sdl [SOURCE] [options]\n\n"
         "SOURCE is a world's name, a scenario, a snapshot, or a file or folder that a world "
         "imports.\nWithout one, the window offers a choice. Press H in it for the keys.");
    print_flags(stdout, options);
    puts("\nExit status: 0 done, 1 bad file or no display, 2 bad usage or parameter.");
}

int main(int argc, char **argv)
{
    app *app = &the_app;
    app->options.verb = WINDOW;
    app->options.rewind_memory = 256000000;
    app->options.window_size = (extent){1280, 720};
    program_name = "evosim-sdl";
    catch_signals();
    evo_error error = {0};
    evo_status status = parse_options(argc, argv, &app->options, &error);
    if (!status && app->options.help) {
        print_help(&app->options);
    } else if (!status && app->options.version) {
        printf("evosim-sdl %s\n", evo_version());
    } else if (!status) {
        atexit(keep_work);
        if (!(status = open_app(app, &error)))
            status = run(app, &error);
        keep_work();
        if (!status && world_of(app) && !app->options.json)
            status = print_last_line(world_of(app), &error);
        close_app(app);
    }
    return status ? tell_failure(status, &error) : app->output_failure.status != EVO_OK;
}
