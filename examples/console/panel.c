#include "viewer.h"

#include <math.h>
#include <string.h>

// The two tallest bars are not used, or one row's would touch the next's.
enum { LOWEST_BAR = 0x2581, BARS = 6, ELLIPSIS = 0x2026 };
enum { VALUE_WIDTH = 7, LONGEST_SPARKLINE = HISTORY / 2, COLUMN_GAP = 3 };

static size_t index_of(const runner *runner, const char *name)
{
    size_t index = 0;
    while (strcmp(evo_model_statistic(runner->model, index), name) != 0)
        index++;
    return index;
}

static bool is_headline(const runner *runner, size_t index)
{
    const char *name;
    for (size_t i = 0; (name = evo_model_headline(runner->model, i)); i++)
        if (strcmp(name, evo_model_statistic(runner->model, index)) == 0)
            return true;
    return false;
}

size_t statistic_in_place(const runner *runner, size_t place)
{
    enum { POPULATION = 1, BIRTHS };
    const char *name;
    for (size_t i = 0; place > 0 && (name = evo_model_headline(runner->model, i)); i++)
        if (index_of(runner, name) != POPULATION && --place == 0)
            return index_of(runner, name);
    size_t index = place > 0 ? index_of(runner, "deaths_removed") : POPULATION;
    while (place > 0) {
        index = index + 1 < runner->statistic_count ? index + 1 : BIRTHS;
        place -= !is_headline(runner, index);
    }
    return index;
}

// When the history is full, every other sample goes.
void sample_statistics(panel *panel, const runner *runner)
{
    uint64_t steps = evo_world_time(runner->world) - runner->start_time;
    panel->stride = panel->samples ? panel->stride : 1;
    while (panel->samples * panel->stride <= steps) {
        for (size_t i = 0; i < runner->statistic_count; i++)
            panel->history[i * HISTORY + panel->samples] = runner->statistics[i];
        if (++panel->samples < HISTORY)
            continue;
        for (size_t i = 0; i < runner->statistic_count; i++)
            for (size_t j = 0; j < HISTORY / 2; j++)
                panel->history[i * HISTORY + j] = panel->history[i * HISTORY + 2 * j];
        panel->samples = HISTORY / 2;
        panel->stride *= 2;
    }
}

static void draw_sparkline(screen *screen, area area, const double *history, size_t samples)
{
    size_t count = (size_t)fmin(fmin(fmax(area.width, 0), LONGEST_SPARKLINE), (double)samples);
    double means[LONGEST_SPARKLINE], low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        size_t first = i * samples / count, end = (i + 1) * samples / count;
        means[i] = 0;
        for (size_t j = first; j < end; j++)
            means[i] += history[j] / (double)(end - first);
        low = fmin(low, means[i]);
        high = fmax(high, means[i]);
    }
    // Rounding alone must not make a steady figure look lively.
    bool steady = high - low <= 1e-9 * fabs(high);
    for (size_t i = 0; i < count; i++) {
        double height = steady ? 0 : (means[i] - low) / (high - low);
        if (isfinite(means[i] + height))
            screen_put(screen, area.x + (int)i, area.y,
                       (character){LOWEST_BAR + (uint32_t)lround((BARS - 1) * height),
                                   steady ? FAINT : ACCENT, PLAIN});
    }
}

static void draw_value(screen *screen, int x, int y, double value)
{
    char text[32] = "-";
    if (fabs(value) >= 1e6 && fabs(value) < 1e12)
        snprintf(text, sizeof text, "%.*f%c", fabs(value) < 1e8 ? 2 : 1,
                 value / (fabs(value) < 1e9 ? 1e6 : 1e9), fabs(value) < 1e9 ? 'M' : 'G');
    else if (fabs(value) >= 100 && fabs(value) < 1e6)
        snprintf(text, sizeof text, "%.0f", value);
    else
        for (int digits = 3; digits > 0 && !isnan(value); digits--)
            if (snprintf(text, sizeof text, "%.*g", digits, value) <= VALUE_WIDTH)
                break;
    screen_print(screen, x, y, PLAIN, "%*s", VALUE_WIDTH, text);
}

static void draw_row(screen *screen, area row, int name_width, const panel *panel,
                     const runner *runner, size_t index)
{
    const char *name = evo_model_statistic(runner->model, index);
    screen_print(screen, row.x, row.y, FAINT, "%.*s", name_width, name);
    if ((int)strlen(name) > name_width)
        screen_put(screen, row.x + name_width - 1, row.y, (character){ELLIPSIS, FAINT, PLAIN});
    draw_value(screen, row.x + name_width + 1, row.y, runner->statistics[index]);
    int used = name_width + VALUE_WIDTH + 2;
    draw_sparkline(screen, (area){row.x + used, row.y, row.width - used, 1},
                   panel->history + index * HISTORY, panel->samples);
}

// The sparklines give way to the names.
static int width_of_names(const runner *runner, int row_width)
{
    double longest = 0;
    for (size_t i = 0; i < runner->statistic_count; i++)
        longest = fmax(longest, (double)strlen(evo_model_statistic(runner->model, i)));
    return (int)fmax(1, fmin(longest, row_width - VALUE_WIDTH - 1));
}

void draw_panel(screen *screen, area area, panel *panel, const runner *runner)
{
    if (area.height < 2)
        return;
    size_t count = runner->statistic_count - 1, rows = (size_t)area.height;
    size_t columns = (size_t)fmax(1, (area.width + COLUMN_GAP) / (PANEL_WIDTH + COLUMN_GAP + 0.0));
    columns = (size_t)fmin((double)columns, ceil((double)count / area.height));
    // Where they do not all fit, the last place says so.
    size_t room = count <= rows * columns ? count : rows * columns - 1;
    size_t pages = 1 + (count - 1) / room;
    int pitch = (area.width + COLUMN_GAP) / (int)columns;
    int name_width = width_of_names(runner, pitch - COLUMN_GAP);
    panel->page = panel->page < pages ? panel->page : 0;
    for (size_t i = 0, place = panel->page * room; i < room && place < count; i++, place++) {
        struct area row = {area.x + (int)(i / rows) * pitch, area.y + (int)(i % rows),
                           pitch - COLUMN_GAP, 1};
        draw_row(screen, row, name_width, panel, runner, statistic_in_place(runner, place));
    }
    if (pages > 1)
        screen_print(screen, area.x + (int)(columns - 1) * pitch, area.y + area.height - 1, FAINT,
                     "(%zu of %zu; tab for more)", panel->page + 1, pages);
}
