// Exports. Each goes to a new file in the current folder, so that none can cost the user an old
// one.
#include "window.h"

enum { FILM_RATE = 25 };

const char *fresh_name(const app *app, const char *ending)
{
    char name[NAME_LENGTH];
    const char *stem = format("%s-%" PRIu64, evo_model_name(app->session.model), time_now(app));
    return format("%s", unused_name(stem, ending, name));
}

static void announce(app *app, const char *path, const evo_error *error)
{
    if (error->status)
        warn(app, error->message);
    else
        inform(app, format("Saved %s", path));
}

// A copy of part of the picture, for the caller to free.
static uint8_t *crop(const app *app, SDL_Rect part, evo_error *error)
{
    if (app->session.why_blank[0] || SDL_RectEmpty(&part)) {
        evo_error_set(error, EVO_INVALID, "there is no picture to save");
        return NULL;
    }
    size_t row_size = 3 * (size_t)part.w, pitch = 3 * (size_t)app->picture.width;
    uint8_t *pixels = malloc(row_size * (size_t)part.h);
    if (!pixels)
        lack_memory(error);
    const uint8_t *whole = evo_renderer_pixels(app->picture.image);
    for (size_t y = 0; pixels && y < (size_t)part.h; y++)
        memcpy(pixels + y * row_size, whole + (y + (size_t)part.y) * pitch + 3 * (size_t)part.x,
               row_size);
    return pixels;
}

void save_picture(app *app)
{
    const char *path = fresh_name(app, "png");
    SDL_Rect part = visible_part(app);
    evo_error error = {0};
    uint8_t *pixels = crop(app, part, &error);
    if (pixels)
        media_write_png(path, pixels, (size_t)part.w, (size_t)part.h, &error);
    free(pixels);
    announce(app, path, &error);
}

static void save_text(app *app, evo_buffer *text, const char *ending, evo_error *error)
{
    const char *path = fresh_name(app, ending);
    if (!error->status)
        evo_buffer_save(text, path, error);
    evo_buffer_free(text);
    announce(app, path, error);
}

void save_charts(app *app)
{
    evo_buffer csv = {0};
    write_samples(app, &csv);
    save_text(app, &csv, "csv", &(evo_error){0});
}

void save_scenario(app *app)
{
    evo_buffer json = {0};
    evo_error error = {0};
    evo_world_write_scenario(world_of(app), &json, &error);
    save_text(app, &json, "json", &error);
}

// A slow world gets a frame for each step, and a quick one as many as a film needs.
void start_recording(app *app, const char *ending)
{
    recording *film = &app->recording;
    double rate = SDL_clamp(round(app->session.speed), 1, FILM_RATE);
    *film = (recording){.part = visible_part(app), .period = 1.0 / FILM_RATE};
    SDL_strlcpy(film->path, fresh_name(app, ending), sizeof film->path);
    evo_error error;
    if (media_video_open(film->path, (size_t)film->part.w, (size_t)film->part.h, (unsigned)rate,
                         &film->video, &error))
        warn(app, error.message);
    else
        inform(app, format("Recording %s", film->path));
}

void stop_recording(app *app)
{
    recording *film = &app->recording;
    if (!film->video)
        return;
    evo_error error = {0};
    media_video_close(film->video, &error);
    film->video = NULL;
    announce(app, film->path, &error);
}

void film_frame(app *app)
{
    recording *film = &app->recording;
    double now = clock_seconds();
    if (!film->video || film->version == app->session.version || now < film->due
        || app->session.stale)
        return;
    film->version = app->session.version;
    film->due = fmax(film->due + film->period, now);
    evo_error error;
    uint8_t *pixels = crop(app, film->part, &error);
    if (!pixels)
        warn(app, error.message);
    if (!pixels || media_video_add(film->video, pixels, NULL))
        stop_recording(app);
    free(pixels);
}
