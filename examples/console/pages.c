// What goes where on the screen.
#include "viewer.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// From the bottom: the state of the run, the news, and the key to the picture.
enum { FOOTER_ROWS = 3, PANEL_ROWS = 4, NARROWEST_PICTURE = 20 };

static double scale_in(const viewer *viewer, area area)
{
    bool fits = area.width >= NARROWEST_PICTURE && area.height >= NARROWEST_PICTURE / 2;
    return fits ? mosaic_scale(&viewer->mosaic.frame, area.width, 2 * area.height, 0) : 0;
}

// The panel goes beside the picture or below it, whichever leaves the picture larger.
static evo_status draw_world_page(viewer *viewer, area all, evo_error *error)
{
    runner *runner = viewer->runner;
    screen *screen = &viewer->screen;
    area panel = all;
    if (viewer->has_picture && viewer->layout != PANEL_ALONE) {
        area left = {0, 0, all.width - PANEL_WIDTH - 1, all.height};
        area above = {0, 0, all.width, all.height - PANEL_ROWS};
        bool beside = scale_in(viewer, left) >= scale_in(viewer, above);
        bool alone =
            viewer->layout == PICTURE_ALONE || scale_in(viewer, beside ? left : above) == 0;
        area picture = alone ? all : beside ? left : above;
        bool glyphs = viewer->wants_glyphs || screen->palette == NO_COLOURS;
        evo_status status =
            draw_picture(screen, &picture, glyphs, &viewer->mosaic, runner->world, error);
        if (status)
            return status;
        draw_key(screen, all.height, glyphs, &viewer->mosaic, runner->model);
        panel = alone    ? (area){0}
                : beside ? (area){picture.width + 1, 0, all.width - picture.width - 1, all.height}
                         : (area){0, picture.height, all.width, all.height - picture.height};
    }
    draw_panel(screen, panel, &viewer->panel, runner);
    return EVO_OK;
}

static void draw_keys_page(screen *screen, area all)
{
    for (int y = 0; key_helps[y].keys && y <= all.height; y++) {
        screen_print(screen, 2, y, ACCENT, "%s", key_helps[y].keys);
        screen_print(screen, 12, y, PLAIN, "%s", key_helps[y].help);
    }
}

static void draw_footer(viewer *viewer)
{
    static const char *const hints[] = {
        [WORLD_PAGE] = "space pause   n step   + - speed   i o zoom   s save   ? all keys   q quit",
        [KEYS_PAGE] = "esc back   q quit",
        [REPORT_PAGE] = "arrows scroll   r next report   esc back   q quit",
    };
    screen *screen = &viewer->screen;
    const runner *runner = viewer->runner;
    const char *news = viewer->page == WORLD_PAGE ? viewer->news.shown : "";
    screen_print(screen, 0, screen->height - 2, news[0] ? NOTICE : FAINT, "%s",
                 news[0] ? news : hints[viewer->page]);

    char speed[48], zoom[24] = "";
    snprintf(speed, sizeof speed, "%.10g step%s/s", viewer->speed, viewer->speed != 1 ? "s" : "");
    if (viewer->mosaic.zoom)
        snprintf(zoom, sizeof zoom, "  zoom %dx", 1 << viewer->mosaic.zoom);
    int used = screen_print(screen, 0, screen->height - 1, PLAIN,
                            "%s  step %" PRIu64 "  %s%s%s  seed %" PRIu64,
                            evo_model_name(runner->model), evo_world_time(runner->world),
                            viewer->paused         ? "paused"
                            : isinf(viewer->speed) ? "full speed"
                                                   : speed,
                            zoom, evo_world_population(runner->world) ? "" : "  nobody alive",
                            evo_world_seed(runner->world));
    static const char reminder[] = "? keys   q quit";
    int x = screen->width - (int)strlen(reminder);
    if (news[0] && x >= used + 2)
        screen_print(screen, x, screen->height - 1, FAINT, reminder);
}

evo_status draw_viewer(viewer *viewer, evo_error *error)
{
    screen *screen = &viewer->screen;
    if (!screen_clear(screen))
        return lack_memory(error);
    evo_status status = measure(viewer->runner, error);
    if (status)
        return status;
    sample_statistics(&viewer->panel, viewer->runner);
    viewer->stale = false;
    area all = {0, 0, screen->width, screen->height - FOOTER_ROWS};
    if (viewer->page == KEYS_PAGE)
        draw_keys_page(screen, all);
    else if (viewer->page == REPORT_PAGE)
        draw_report(screen, (area){0, 0, all.width, all.height + 1}, &viewer->report,
                    viewer->runner->world, viewer->paused);
    else if (all.height > 0)
        status = draw_world_page(viewer, all, error);
    draw_footer(viewer);
    screen_show(screen);
    return status;
}
