// `evosim watch`: the world live in the terminal, or without one a short table.
#include "console.h"
#include "screen.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PANEL_WIDTH = 35,
    NAME_WIDTH = 16,
    SPARK_WIDTH = 10,
    LOWEST_BAR = 0x2581,
    FRAMES_PER_SAMPLE = 15,
    TABLE_ROWS = 10,
    TABLE_COLUMNS = 6,
    FAINT = 0x8a8f98,
    SPARK = 0x56b4e9,
};
#define FRAME_SECONDS (1.0 / 30)

static const double speeds[] = {1, 3, 10, 30, 100, 300, 1000, 3000, INFINITY}; // steps a second
enum { SPEEDS = sizeof speeds / sizeof *speeds, USUAL_SPEED = 3 };

typedef struct viewer {
    session *session;
    screen screen;
    size_t speed;
    bool paused, done;
    double owed;     // steps, at the chosen speed
    double *history; // for each statistic, its latest SPARK_WIDTH samples
    size_t samples, frames;
} viewer;

// Where room is short: the population, and the model's own statistics before the engine's counters.
static size_t statistic_in_place(const session *session, size_t place)
{
    size_t own = 0, count = session->statistic_count;
    while (strcmp(evo_model_statistic(session->model, own++), "deaths_removed") != 0)
        continue;
    return place == 0 ? 1 : place <= count - own ? own + place - 1 : place - (count - own) + 1;
}

static void draw_sparkline(viewer *viewer, int x, int y, const double *history)
{
    size_t count = viewer->samples < SPARK_WIDTH ? viewer->samples : SPARK_WIDTH;
    const double *recent = history + SPARK_WIDTH - count;
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        low = fmin(low, recent[i]);
        high = fmax(high, recent[i]);
    }
    for (size_t i = 0; i < count; i++) {
        double height = high > low ? (recent[i] - low) / (high - low) : 0;
        if (isfinite(recent[i] + height))
            screen_put(&viewer->screen, x + (int)i, y,
                       (character){LOWEST_BAR + (uint32_t)(7 * height), SPARK, PLAIN});
    }
}

static void draw_panel(viewer *viewer, int x)
{
    const session *session = viewer->session;
    screen *screen = &viewer->screen;
    screen_print(screen, x, 0, PLAIN, "%s, step %" PRIu64, evo_model_name(session->model),
                 evo_world_time(session->world));
    screen_print(screen, x, 1, FAINT, "seed %" PRIu64, evo_world_seed(session->world));
    for (size_t place = 0; place + 1 < session->statistic_count && (int)place + 5 < screen->height;
         place++) {
        size_t index = statistic_in_place(session, place);
        double value = session->statistics[index];
        int y = 3 + (int)place, digits = fabs(value) < 1e7 && value == floor(value) ? 7
                                         : fabs(value) < 1e3                        ? 3
                                                                                    : 2;
        screen_print(screen, x, y, FAINT, "%.*s", NAME_WIDTH,
                     evo_model_statistic(session->model, index));
        if (fabs(value) >= 1e3 && fabs(value) < 1e7)
            screen_print(screen, x + NAME_WIDTH, y, PLAIN, "%8.0f", value);
        else if (!isnan(value))
            screen_print(screen, x + NAME_WIDTH, y, PLAIN, "%8.*g", digits, value);
        draw_sparkline(viewer, x + PANEL_WIDTH - SPARK_WIDTH, y,
                       viewer->history + index * SPARK_WIDTH);
    }
}

static void draw_footer(viewer *viewer)
{
    screen *screen = &viewer->screen;
    const evo_legend *legend;
    int x = 0, y = screen->height - 1;
    for (size_t i = 0; (legend = evo_model_legend(viewer->session->model, i)); i++) {
        if (!legend->glyph || x + 2 + (int)strlen(legend->name) > screen->width)
            continue;
        screen_print(screen, x, y - 1, PLAIN, "%c %s", legend->glyph, legend->name);
        if (screen->palette != NO_COLOURS)
            screen_put(screen, x, y - 1, (character){' ', PLAIN, legend->colour});
        x += 4 + (int)strlen(legend->name);
    }
    if (viewer->paused || viewer->speed == SPEEDS - 1)
        screen_print(screen, 0, y, PLAIN, viewer->paused ? "paused" : "full speed");
    else
        screen_print(screen, 0, y, PLAIN, "%g steps/s", speeds[viewer->speed]);
    screen_print(screen, 14, y, FAINT, "space pause   n one step   + - speed   q quit%s",
                 evo_world_population(viewer->session->world) ? "" : "   (nobody alive)");
}

static evo_status draw(viewer *viewer, evo_error *error)
{
    session *session = viewer->session;
    screen *screen = &viewer->screen;
    if (!screen_clear(screen))
        return evo_error_set(error, EVO_NO_MEMORY, "out of memory");
    int room = screen->width - (screen->width > 2 * PANEL_WIDTH - 10 ? PANEL_WIDTH + 1 : 0),
        columns;
    evo_status status = draw_picture(screen, session->world, room,
                                     screen->height > 2 ? screen->height - 2 : 1, &columns, error);
    if (status || (status = measure(session, error)))
        return status;
    bool samples = !viewer->paused && viewer->frames++ % FRAMES_PER_SAMPLE == 0;
    for (size_t i = 0; samples && i < session->statistic_count; i++) {
        double *history = viewer->history + i * SPARK_WIDTH;
        memmove(history, history + 1, (SPARK_WIDTH - 1) * sizeof *history);
        history[SPARK_WIDTH - 1] = session->statistics[i];
    }
    viewer->samples += samples;
    draw_panel(viewer, columns + 1);
    draw_footer(viewer);
    screen_show(screen);
    return EVO_OK;
}

static void press(viewer *viewer, int key)
{
    viewer->done |= key == 'q';
    viewer->paused = key == 'n' || viewer->paused != (key == ' ');
    viewer->owed += key == 'n';
    viewer->speed += (key == '+' || key == '=') && viewer->speed + 1 < SPEEDS;
    viewer->speed -= key == '-' && viewer->speed > 0;
}

// A world too slow for the chosen speed is not made to catch up, or keys would go unanswered.
static evo_status play_frame(viewer *viewer, evo_error *error)
{
    double end = clock_seconds() + FRAME_SECONDS;
    evo_status status = draw(viewer, error);
    viewer->owed += viewer->paused ? 0 : speeds[viewer->speed] * FRAME_SECONDS;
    for (bool first = true; !status && viewer->owed >= 1 && steps_left(viewer->session) > 0
                            && !interruption() && (first || clock_seconds() < end);
         first = false, viewer->owed--)
        status = advance(viewer->session, 1, error);
    viewer->owed = viewer->owed < 1 ? viewer->owed : 0;
    for (int key; !viewer->done && (key = screen_key(end - clock_seconds()));)
        press(viewer, key);
    return status;
}

static evo_status watch_live(session *session, evo_error *error)
{
    viewer viewer = {session, .speed = USUAL_SPEED};
    if (!(viewer.history = calloc(session->statistic_count, SPARK_WIDTH * sizeof *viewer.history)))
        return evo_error_set(error, EVO_NO_MEMORY, "out of memory");
    session->steps = session->has_steps ? session->steps : UINT64_MAX;
    evo_status status = EVO_OK;
    screen_open(&viewer.screen);
    while (!status && !viewer.done && !interruption() && steps_left(session) > 0)
        status = play_frame(&viewer, error);
    screen_close(&viewer.screen);
    free(viewer.history);
    return status;
}

static evo_status print_row(session *session, bool header, evo_error *error)
{
    evo_buffer text = {0};
    for (size_t column = 0; column < TABLE_COLUMNS && column < session->statistic_count; column++) {
        size_t index = column ? statistic_in_place(session, column - 1) : 0;
        const char *name = evo_model_statistic(session->model, index);
        double value = session->statistics[index];
        int width = strlen(name) > 9 ? (int)strlen(name) + 2 : 11;
        if (header || isnan(value))
            evo_buffer_print(&text, "%*s", width, header ? name : "-");
        else
            evo_buffer_print(&text, "%*.*g", width, value == floor(value) ? 10 : 4, value);
    }
    evo_buffer_print(&text, "\n");
    return print_buffer(&text, error);
}

static evo_status print_table(session *session, evo_error *error)
{
    uint64_t stride = (session->steps + TABLE_ROWS - 1) / TABLE_ROWS;
    evo_status status = print_row(session, true, error);
    while (!status && !(status = measure(session, error))
           && !(status = print_row(session, false, error)) && steps_left(session) > 0
           && !interruption())
        status =
            advance(session, stride < steps_left(session) ? stride : steps_left(session), error);
    return status;
}

evo_status watch(session *session, evo_error *error)
{
    const options *options = session->options;
    const char *terminal = getenv("TERM");
    bool live = isatty(STDOUT_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    bool summary = options->json || options->reports.count;
    evo_status status = begin_run(session, error);
    if (status)
        return status;
    status = live      ? watch_live(session, error)
             : summary ? advance(session, session->steps, error)
                       : print_table(session, error);
    if ((status = end_run(session, status, error)) || summary)
        return status ? status : print_summary(session, error);
    evo_buffer text = {0};
    evo_buffer_print(&text, "%s, seed %" PRIu64 ", step %" PRIu64 ", hash %016" PRIx64 "\n",
                     evo_model_name(session->model), evo_world_seed(session->world),
                     evo_world_time(session->world), evo_world_hash(session->world));
    return print_buffer(&text, error);
}
