// What each key does.
#include "viewer.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_ZOOM = 10 };

const key_help key_helps[] = {
    {"space", "pause, or go on"},
    {"n", "one step"},
    {"+ -", "faster, slower"},
    {"i o", "zoom in, out"},
    {"arrows", "move the view, or scroll a report"},
    {"tab", "more statistics"},
    {"f", "only the picture, only the statistics, or both"},
    {"g", "glyphs in place of colours, or colours again"},
    {"r", "the world's reports, one after another"},
    {"s", "save a snapshot"},
    {"p", "save a picture"},
    {"w", "a new world, with the next seed"},
    {"?", "these keys"},
    {"esc", "back to the world"},
    {"q", "quit"},
    {NULL, NULL},
};

static double next_speed(double speed, bool faster)
{
    static const double speeds[] = {1, 3, 10, 30, 100, 300, 1000, 3000, INFINITY};
    size_t i = 0, last = sizeof speeds / sizeof *speeds - 1;
    while (i < last && (faster ? speeds[i] <= speed : speeds[i + 1] < speed))
        i++;
    return speeds[i];
}

static void save(viewer *viewer, bool picture)
{
    runner *runner = viewer->runner;
    char stem[NAME_LENGTH], name[NAME_LENGTH];
    snprintf(stem, sizeof stem, "%s-%" PRIu64 "-%" PRIu64, evo_model_name(runner->model),
             evo_world_seed(runner->world), evo_world_time(runner->world));
    const char *given = picture ? runner->options->image : runner->options->save;
    const char *path = given ? given : unused_name(stem, picture ? "png" : "evo", name);
    evo_error problem;
    evo_status status =
        picture ? write_image(runner, path, &problem) : save_snapshot(runner, path, &problem);
    if (status)
        answer(&viewer->news, "%s", problem.message);
    else
        answer(&viewer->news, "Saved %s", path);
}

static bool needs_arguments(const evo_command *report)
{
    const evo_param *argument;
    for (size_t i = 0; (argument = evo_command_argument(report, i)); i++)
        if (argument->required)
            return true;
    return false;
}

static void next_report(viewer *viewer)
{
    const evo_model *model = viewer->runner->model;
    const evo_command *report;
    size_t index = viewer->page == REPORT_PAGE ? viewer->report.index + 1 : 0;
    while ((report = evo_model_report(model, index)) && needs_arguments(report))
        index++;
    if (!report && viewer->page != REPORT_PAGE)
        answer(&viewer->news, "There is no report to show here; see evosim params %s",
               evo_model_name(model));
    viewer->page = report ? REPORT_PAGE : WORLD_PAGE;
    evo_buffer_free(&viewer->report.text);
    viewer->report = (report_view){index, .written = -INFINITY};
}

// By a quarter of what is in view.
static void move(viewer *viewer, int across, int down)
{
    if (viewer->page == REPORT_PAGE) {
        viewer->report.left += across * viewer->screen.width / 4;
        viewer->report.top += down * viewer->screen.height / 4;
    } else {
        viewer->mosaic.x += ldexp(across, -2 - viewer->mosaic.zoom);
        viewer->mosaic.y += ldexp(down, -2 - viewer->mosaic.zoom);
    }
}

static void change_view(viewer *viewer, int key)
{
    viewer->mosaic.zoom += key == 'i' && viewer->mosaic.zoom < MOST_ZOOM;
    viewer->mosaic.zoom -= key == 'o' && viewer->mosaic.zoom > 0;
    viewer->wants_glyphs ^= key == 'g';
    viewer->panel.page += key == '\t';
    viewer->layout = (viewer->layout + (key == 'f')) % LAYOUTS;
    if (key >= KEY_UP && key <= KEY_LEFT)
        move(viewer, (key == KEY_RIGHT) - (key == KEY_LEFT), (key == KEY_DOWN) - (key == KEY_UP));
    else if (key == 'r')
        next_report(viewer);
    else if (key == '?' || key == KEY_ESCAPE)
        viewer->page = key == '?' && viewer->page != KEYS_PAGE ? KEYS_PAGE : WORLD_PAGE;
}

evo_status press(viewer *viewer, int key, evo_error *error)
{
    const char *option = single_world_flag(viewer->runner->options);
    viewer->stale = true;
    switch (key) {
    case 'q':
        viewer->done = true;
        break;
    case ' ':
        viewer->paused = !viewer->paused;
        break;
    case 'n':
        viewer->paused = true;
        return take_step(viewer, error);
    case '+':
    case '=':
    case '-':
        viewer->speed = next_speed(viewer->speed, key != '-');
        break;
    case 's':
    case 'p':
        viewer->page = WORLD_PAGE;
        save(viewer, key == 'p');
        break;
    case 'w':
        viewer->page = WORLD_PAGE;
        if (!option)
            return start_afresh(viewer, error);
        answer(&viewer->news, "No new world: --%s is about this one", option);
        break;
    default:
        change_view(viewer, key);
    }
    return EVO_OK;
}
