// One of the model's reports as a page that scrolls.
#include "viewer.h"

#include <math.h>
#include <string.h>

#define REFRESH_SECONDS 0.5

// A report that fails shows why, and harms nothing.
static void refresh(report_view *view, evo_world *world, const char *name)
{
    evo_error problem;
    evo_buffer request = {0};
    add_word(&request, name);
    evo_buffer_free(&view->text);
    if (write_page(world, &request, &view->text, &problem))
        evo_buffer_print(&view->text, "%s", problem.message);
    evo_buffer_free(&request);
    view->written = clock_seconds();
}

static void limit_scrolling(report_view *view, area area)
{
    double lines = 0, widest = 0;
    for (const char *line = view->text.data; line && *line; lines++) {
        size_t length = strcspn(line, "\n");
        widest = fmax(widest, (double)length);
        line += length + (line[length] == '\n');
    }
    view->top = (int)fmax(0, fmin(view->top, lines - area.height));
    view->left = (int)fmax(0, fmin(view->left, widest - area.width));
}

void draw_report(screen *screen, area area, report_view *view, evo_world *world, bool paused)
{
    const evo_command *report = evo_model_report(evo_world_model(world), view->index);
    if (paused || clock_seconds() - view->written >= REFRESH_SECONDS)
        refresh(view, world, report->name);
    screen_print(screen, area.x, area.y++, ACCENT, "%s: %s", report->name,
                 report->help ? report->help : "");
    area.height--;
    limit_scrolling(view, area);
    const char *line = view->text.data;
    for (int y = -view->top; line && *line && y < area.height; y++) {
        int length = (int)strcspn(line, "\n");
        if (y >= 0 && length > view->left)
            screen_print(screen, area.x, area.y + y, PLAIN, "%.*s", length - view->left,
                         line + view->left);
        line += length + (line[length] == '\n');
    }
}
