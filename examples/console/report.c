// One of the model's reports as a page that scrolls. CSV is set in columns.
#include "viewer.h"

#include <math.h>
#include <string.h>

enum { MOST_FIELDS = 128, WIDEST_FIELD = 40 };
#define REFRESH_SECONDS 0.5

static size_t field_length(const char *field)
{
    size_t length = 0;
    for (bool quoted = false; field[length] && (quoted || !strchr(",\n", field[length])); length++)
        quoted ^= field[length] == '"';
    return length;
}

// Widens `widths` to fit. With an `output`, it also writes the fields at those widths.
static void set_columns(const char *csv, int *widths, evo_buffer *output)
{
    for (size_t column = 0; *csv;) {
        size_t length = field_length(csv);
        widths[column] = (int)fmax(widths[column], fmin((double)length, WIDEST_FIELD));
        if (output)
            evo_buffer_print(output, "%*.*s%s", widths[column], (int)length, csv,
                             csv[length] == ',' ? "  " : "\n");
        column = csv[length] == ',' ? column + (column + 1 < MOST_FIELDS) : 0;
        csv += length + (csv[length] != '\0');
    }
}

// A report that fails shows why, and harms nothing.
static void refresh(report_view *view, evo_world *world, const char *name)
{
    evo_error problem;
    evo_buffer text = {0};
    int widths[MOST_FIELDS] = {0};
    evo_buffer_free(&view->text);
    if (evo_world_report(world, name, NULL, 0, &text, &problem)) {
        evo_buffer_print(&view->text, "%s", problem.message);
    } else if (text.data && is_csv(text.data)) {
        set_columns(text.data, widths, NULL);
        set_columns(text.data, widths, &view->text);
    } else {
        evo_buffer_append(&view->text, text.data, text.size);
    }
    evo_buffer_free(&text);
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
