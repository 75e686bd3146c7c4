// The statistics of the run so far, in bounded memory, and their charts.
#include "window.h"

enum { LEAST_CHART_HEIGHT = 104, AXIS_WIDTH = 52 };

bool open_samples(samples *samples, const evo_model *model)
{
    size_t width = evo_model_statistic_count(model);
    *samples = (struct samples){.width = width, .stride = 1};
    if (!(samples->rows = calloc((MOST_SAMPLES + 1) * width, sizeof *samples->rows)))
        return false;
    samples->latest = samples->rows + MOST_SAMPLES * width;
    // Without headlines: the population, and then the model's own statistics, which come last.
    for (size_t chart = 0; chart < CHARTS; chart++) {
        const char *headline = evo_model_headline(model, chart);
        if (!headline && chart > 0 && evo_model_headline(model, 0))
            break;
        size_t *charted = &samples->charted[samples->chart_count++];
        *charted = chart == 0 ? 1 : width - chart;
        for (size_t i = 0; headline && i < width; i++)
            *charted = strcmp(evo_model_statistic(model, i), headline) == 0 ? i : *charted;
    }
    return true;
}

// Its first number is the step.
static double *sample_at(const samples *samples, size_t index)
{
    return samples->rows + index * samples->width;
}

static void thin_out(samples *samples)
{
    size_t kept = 0;
    samples->stride *= 2;
    for (size_t i = 0; i < samples->count; i++)
        if (i == 0 || (uint64_t)*sample_at(samples, i) % samples->stride == 0)
            memmove(sample_at(samples, kept++), sample_at(samples, i),
                    samples->width * sizeof(double));
    samples->count = kept;
}

void take_sample(app *app)
{
    samples *samples = &app->session.samples;
    if (samples->count == MOST_SAMPLES)
        thin_out(samples);
    uint64_t now = time_now(app);
    if (samples->count > 0
        && (now % samples->stride != 0 || (double)now <= *sample_at(samples, samples->count - 1)))
        return;
    samples->count += !evo_world_statistics(world_of(app), sample_at(samples, samples->count),
                                            samples->width, NULL);
}

void forget_samples_after(samples *samples, uint64_t time)
{
    while (samples->count > 0 && *sample_at(samples, samples->count - 1) > (double)time)
        samples->count--;
    // A stride that suited the longer run would leave the new one with hardly a point.
    while (samples->stride > 1 && samples->count < MOST_SAMPLES / 2
           && time / samples->stride < MOST_SAMPLES / 4)
        samples->stride /= 2;
}

void write_samples(const app *app, evo_buffer *csv)
{
    const samples *samples = &app->session.samples;
    for (size_t i = 0; i < samples->width; i++)
        evo_buffer_print(csv, "%s%c", evo_model_statistic(app->session.model, i),
                         i + 1 < samples->width ? ',' : '\n');
    for (size_t i = 0; i < samples->count * samples->width; i++) {
        evo_buffer_number(csv, samples->rows[i]);
        evo_buffer_print(csv, (i + 1) % samples->width ? "," : "\n");
    }
}

typedef struct plot {
    box area;
    double start, steps, low, high;
} plot;

static plot plot_of(const app *app, size_t statistic, box area)
{
    const session *s = &app->session;
    plot plot = {area, (double)s->timeline.start,
                 fmax((double)(s->timeline.end - s->timeline.start), 1), NAN, NAN};
    for (size_t i = 0; i < s->samples.count; i++) {
        plot.low = fmin(plot.low, sample_at(&s->samples, i)[statistic]);
        plot.high = fmax(plot.high, sample_at(&s->samples, i)[statistic]);
    }
    // An axis starts at zero unless that would flatten the line.
    if (plot.low > 0 && (plot.low < plot.high / 2 || plot.low == plot.high))
        plot.low = 0;
    if (plot.low == plot.high)
        plot.high += 1;
    return plot;
}

static float x_of(const plot *plot, double step)
{
    return plot->area.x + plot->area.width * (float)((step - plot->start) / plot->steps);
}

// What lies ahead of a world that was rewound is dim.
static void draw_curve(const app *app, const plot *plot, size_t statistic, uint32_t colour)
{
    const samples *samples = &app->session.samples;
    box area = plot->area;
    float floor = area.y + area.height, now = x_of(plot, (double)time_now(app));
    for (evo_shape_type type = EVO_SHAPE_CELL; type <= EVO_SHAPE_LINE;
         type += EVO_SHAPE_LINE - EVO_SHAPE_CELL) {
        SDL_FPoint last = {NAN, NAN};
        for (size_t i = 0; i < samples->count; i++) {
            const double *sample = sample_at(samples, i);
            double share = (sample[statistic] - plot->low) / (plot->high - plot->low);
            SDL_FPoint next = {x_of(plot, sample[0]), floor - 2 - (area.height - 4) * (float)share};
            uint32_t ink = next.x > now ? mix(PANEL, colour, 0.35) : colour;
            if (type == EVO_SHAPE_LINE)
                sketch(type,
                       (evo_shape){last.x, last.y, next.x, next.y, .width = 1.4f, .colour = ink});
            for (int x = (int)ceilf(fmaxf(last.x, area.x));
                 type == EVO_SHAPE_CELL && !isnan(last.x) && (float)x < next.x; x++) {
                float top = last.y + (next.y - last.y) * ((float)x - last.x) / (next.x - last.x);
                sketch(type,
                       (evo_shape){(float)x, top, (float)x + 1, floor, .colour = 0xdc000000 | ink});
            }
            last = next;
        }
    }
    if (time_now(app) < app->session.timeline.end)
        sketch(EVO_SHAPE_LINE, (evo_shape){now, area.y, now, floor, .width = 1, .colour = DIM});
}

static const char *statistic_name(const void *model, size_t index)
{
    return evo_model_statistic(model, index + 1);
}

static const double *sample_under_pointer(const samples *samples, const plot *plot)
{
    size_t i = 0;
    while (i + 1 < samples->count && x_of(plot, *sample_at(samples, i)) < ui.x)
        i++;
    return sample_at(samples, i);
}

static void show_chart(app *app, size_t chart, box area)
{
    samples *samples = &app->session.samples;
    size_t *charted = &samples->charted[chart];
    box title = cut_top(&area, 24, 2), axis = cut_right(&area, AXIS_WIDTH, 4);
    box figure = cut_right(&title, 96, 0);
    const char *name = spoken(evo_model_statistic(app->session.model, *charted));
    title.width = fminf(title.width, ui_width(PLAIN, name) + 16);
    ui_text(title, PLAIN, ui_over(title) ? ACCENT : BRIGHT, name);
    ui_text(title, PLAIN | RIGHT, FAINT, "▾");
    ui_clicked(title, "Chart another statistic");
    int picked = ui_menu(charted, title, statistic_name, app->session.model);
    *charted = picked < 0 ? *charted : (size_t)picked + 1;

    plot plot = plot_of(app, *charted, area);
    if (sketch_begin(area, mix(PANEL, BACKDROP, 0.6))) {
        draw_curve(app, &plot, *charted, palette[chart]);
        sketch_end(area);
    }
    ui_text(cut_top(&axis, 14, 0), SMALL | RIGHT, DIM, number_text(plot.high));
    ui_text(cut_bottom(&axis, 14, 0), SMALL | RIGHT, DIM, number_text(plot.low));
    const double *shown = samples->latest;
    if (ui_over(area)) {
        shown = sample_under_pointer(samples, &plot);
        ui_fill((box){x_of(&plot, *shown), area.y, 1, area.height}, DIM);
        if (ui_clicked(area, format("Step %s. Click to go there", number_text(*shown))))
            go_to(app, (uint64_t)*shown);
    }
    ui_text(figure, BOLD | RIGHT, palette[chart], number_text(shown[*charted]));
}

void show_charts(app *app, box area)
{
    samples *samples = &app->session.samples;
    double start = clock_seconds();
    if (is_due(app, &samples->throttle)) {
        evo_world_statistics(world_of(app), samples->latest, samples->width, NULL);
        rest(app, &samples->throttle, start);
    }
    float *scroll = &app->session.scrolls[CHARTS_TAB];
    box rows = ui_scroll_begin(area, *scroll);
    float height = fmaxf(floorf(area.height / (float)samples->chart_count), LEAST_CHART_HEIGHT);
    for (size_t chart = 0; chart < samples->chart_count; chart++)
        show_chart(app, chart, cut_top(&rows, height - 8, 8));
    cut_top(&rows, MARGIN, 0);
    ui_text(cut_top(&rows, ROW, 0), BOLD, BRIGHT, "All statistics");
    for (size_t i = 1; i < samples->width; i++) {
        box line = cut_top(&rows, LINE + 2, 0);
        if (ui_clicked(line, "Click to chart it"))
            samples->charted[samples->chart_count - 1] = i;
        ui_text(cut_right(&line, 96, 0), PLAIN | RIGHT, BRIGHT, number_text(samples->latest[i]));
        ui_text(line, PLAIN, DIM, spoken(evo_model_statistic(app->session.model, i)));
    }
    ui_scroll_end(area, rows, scroll);
}
