// What users do to any world of rules, and see of it: commands, statistics, its picture and
// reports.
#include "base/text.h"
#include "rules/rules.h"

#include <inttypes.h>
#include <string.h>

// The commands that every world of rules has. Each value is optional, and is then NaN.

// Refuses a command that would have to round, or that would do nothing: `any` says that it has more
// to do than set these values.
static bool accept(evo_step *step, evoi_items items, const double *values, bool any)
{
    const char *example = "with";
    for (size_t i = items.count; i-- > 0;) {
        if (&items.items[i] == step->model->rules->labelled)
            continue;
        example = items.items[i].name;
        any |= !isnan(values[i]);
        if (evoi_is_whole(&items.items[i]) && values[i] > floor(values[i]))
            evo_step_fail(step, EVO_INVALID, "%s is %g; expected a whole number",
                          items.items[i].name, values[i]);
    }
    if (!any)
        evo_step_fail(step, EVO_INVALID, "no value is given, such as one for %s", example);
    return !evo_step_failed(step);
}

static bool require_inside(const evoi_run *run, double x, double y)
{
    double width = evoi_side(run, 0), height = evoi_side(run, 1);
    bool by_cell = !run->rules->declared.on_continuum;
    if (x < 0 || y < 0 || x > width || y > height || (by_cell && (x == width || y == height)))
        evo_step_fail(run->step, EVO_INVALID, "(%g, %g) is outside the %g by %g %s", x, y, width,
                      height, by_cell ? "cells" : "space");
    return !evo_step_failed(run->step);
}

static double cell_size(const evoi_run *run, size_t axis)
{
    return evoi_side(run, axis) / (axis ? run->frame.down : run->frame.across);
}

// Along one axis, of a place that is inside.
static double cell_at(const evoi_run *run, size_t axis, double place)
{
    return fmin(floor(place / cell_size(run, axis)),
                (axis ? run->frame.down : run->frame.across) - 1);
}

void evoi_rules_edit(evo_step *step, const void *arguments)
{
    const evoi_arguments *given = arguments;
    evoi_run run;
    evoi_run_begin(&run, step);
    evoi_items numbers = run.rules->numbers;
    size_t home = evoi_find_agent(step, (uint64_t)given->id, evo_step_error(step));
    if (!accept(step, numbers, given->values, false)
        || (run.rules->of[EVOI_A_BODY].count
            && !require_inside(&run, given->values[0], given->values[1])))
        return;
    for (size_t i = 0; i < numbers.count; i++)
        if (!isnan(given->values[i]))
            evoi_column_set_number(evoi_rules_column(&run, &numbers.items[i]), home,
                                   given->values[i]);
    evoi_run_develop(&run, home, 1);
}

// Cells that hold `spared` or more are left alone.
static void paint_layer(const evoi_run *run, const evoi_item *item, const evoi_arguments *given,
                        double value, double spared)
{
    evoi_column *layer = evoi_rules_column(run, item);
    evo_grid cells = run->state->cells;
    double middle_x = cell_at(run, 0, given->x), middle_y = cell_at(run, 1, given->y);
    double radius = given->radius / cell_size(run, 0);
    size_t left = (size_t)fmax(middle_x - radius, 0), top = (size_t)fmax(middle_y - radius, 0);
    for (size_t y = top; y < cells.height && (double)y <= middle_y + radius; y++) {
        for (size_t x = left; x < cells.width && (double)x <= middle_x + radius; x++) {
            double dx = (double)x - middle_x, dy = (double)y - middle_y;
            if (dx * dx + dy * dy <= radius * radius
                && evoi_column_number(layer, y * cells.width + x) < spared)
                evoi_column_set_number(layer, y * cells.width + x, value);
        }
    }
}

void evoi_rules_paint(evo_step *step, const void *arguments)
{
    const evoi_arguments *given = arguments;
    evoi_run run;
    evoi_run_begin(&run, step);
    const evoi_rules *rules = run.rules;
    evoi_items layers = rules->shown;
    bool has_label = (size_t)given->with < rules->painted;
    if (!accept(step, layers, given->values, has_label)
        || !require_inside(&run, given->x, given->y))
        return;
    if (has_label)
        paint_layer(&run, rules->labelled, given, given->with, (double)rules->painted);
    for (size_t i = 0; i < layers.count; i++)
        if (&layers.items[i] != rules->labelled && !isnan(given->values[i]))
            paint_layer(&run, &layers.items[i], given, given->values[i], INFINITY);
    if (rules->rebuild && layers.count < rules->of[EVOI_A_LAYER].count)
        rules->rebuild(step);
}

void evoi_rules_input(evo_step *step, const void *arguments)
{
    const evoi_arguments *given = arguments;
    evoi_items inputs = step->model->rules->of[EVOI_AN_INPUT];
    if (!accept(step, inputs, given->values, false))
        return;
    for (size_t i = 0; i < inputs.count; i++)
        if (!isnan(given->values[i]))
            evoi_set_input(evo_step_state(step), &inputs.items[i], given->values[i]);
}

static double count_cells(const evoi_run *run, const evoi_extra *wanted)
{
    const uint8_t *cells = run->frame.layers[wanted->layer];
    uint32_t count = 0;
    for (size_t i = 0, end = run->state->cells.width * run->state->cells.height; i < end; i++)
        count += (cells[i] >= wanted->least) & (cells[i] <= wanted->most);
    return count;
}

// In the order of the columns that define.c lists: each ledger's total; for each kind its count,
// its genes' means and its ledgers; and each count of cells.
void evoi_rules_measure(evo_step *step)
{
    evoi_run run;
    evoi_run_begin(&run, step);
    if (run.rules->measure)
        run.rules->measure(step);
    size_t kinds = run.rules->of[EVOI_A_KIND].count, ledgers = run.rules->of[EVOI_A_LEDGER].count;
    evoi_items genes = run.rules->of[EVOI_A_GENE];
    double *totals = run.tail->totals;
    if (kinds > 1)
        memset(totals, 0, run.rules->total_count * sizeof *totals);
    for (size_t i = 0; kinds > 1 && i < ledgers * kinds; i++)
        totals[i / kinds] += evoi_unfixed(evoi_ledgers(run.rules, run.tail)[i]);
    evo_array counts = run.rules->counts;
    for (size_t i = 0; i < counts.count; i++)
        totals[run.rules->total_count - counts.count + i] =
            count_cells(&run, (const evoi_extra *)counts.items + i);
    size_t stride = 1 + genes.count + ledgers, population = run.state->agents.count;
    double *own = totals + ledgers;
    if (kinds < 2)
        return;
    for (size_t home = 0; home < population; home++)
        own[run.state->kind[home] * stride]++;
    for (size_t gene = 0; gene < genes.count; gene++) {
        const evoi_column *column = evoi_rules_column(&run, &genes.items[gene]);
        for (size_t home = 0; home < population; home++)
            own[run.state->kind[home] * stride + 1 + gene] += evoi_column_number(column, home);
    }
    for (size_t kind = 0; kind < kinds; kind++, own += stride) {
        for (size_t gene = 1; gene <= genes.count; gene++)
            own[gene] = own[0] > 0 ? own[gene] / own[0] : NAN;
        for (size_t ledger = 0; ledger < ledgers; ledger++)
            own[1 + genes.count + ledger] =
                evoi_unfixed(evoi_ledgers(run.rules, run.tail)[ledger * kinds + kind]);
    }
}

const char *evoi_rules_group(evo_step *step, size_t row)
{
    const uint8_t *kinds = ((const evoi_state *)evo_step_state(step))->kind;
    return step->model->rules->kind_names[kinds ? kinds[row] : 0];
}

// ---- The picture

enum { BACKGROUND = 0x10141a, SHADES = 16, CHART_SIDE = 100 };
#define TAIL_PIXELS 1.5 // in a body's radius, and
#define TICK_PIXELS 6   // across a cell. In fewer, a heading would only smudge the colour

// Layers lie one over another, in a few shades, so that a run of like cells is one shape.
static void draw_layers(const evoi_run *run)
{
    const evoi_rules *rules = run->rules;
    const evo_legend *key = rules->legend.items;
    evoi_items layers = rules->shown;
    uint32_t first_label = (uint32_t)rules->of[EVOI_A_KIND].count;
    const evoi_column *columns[EVOI_MOST_LAYERS];
    for (size_t i = 0; i < layers.count; i++)
        columns[i] = evoi_rules_column(run, &layers.items[i]);
    const uint8_t *all_labels =
        rules->labelled ? columns[rules->labelled - layers.items]->data : NULL;
    size_t width = run->state->cells.width;
    float wide = layers.count ? (float)cell_size(run, 0) : 0,
          tall = layers.count ? (float)cell_size(run, 1) : 0;
    for (size_t y = 0; layers.count && y < run->state->cells.height; y++) {
        const uint8_t *labels = all_labels ? all_labels + y * width : NULL;
        evo_shape stretch = {0, (float)y * tall, 0, (float)(y + 1) * tall, .colour = BACKGROUND};
        for (size_t x = 0; x <= width; x++) {
            while (labels && layers.count == 1 && x > 0 && x < width && labels[x] == labels[x - 1])
                x++;
            uint32_t colour = BACKGROUND, legend = 0,
                     entry = first_label + (uint32_t)rules->painted;
            for (size_t i = 0; x < width && i < layers.count; i++) {
                if (labels && &layers.items[i] == rules->labelled) {
                    if (labels[x] < rules->painted)
                        colour = key[legend = first_label + labels[x]].colour;
                    continue;
                }
                double share = evoi_column_number(columns[i], y * width + x) / layers.items[i].max;
                share = round(EVOI_CLAMP(share, 0, 1) * SHADES) / SHADES;
                colour = share > 0 ? evoi_blend(colour, layers.items[i].colour, share) : colour;
                legend = share > 0 ? entry : legend;
                entry++;
            }
            if (colour == stretch.colour && legend == stretch.legend)
                continue;
            stretch.x2 = (float)x * wide;
            if (stretch.colour != BACKGROUND)
                evo_step_shape(run->step, EVO_SHAPE_CELL, &stretch);
            stretch = (evo_shape){stretch.x2, stretch.y,        0,
                                  stretch.y2, .colour = colour, .legend = legend};
        }
    }
}

// With no space, agents stand in a chart of their first two genes or fields.
static float charted(const evoi_run *run, size_t axis, size_t home)
{
    evoi_items genes = run->rules->of[EVOI_A_GENE], fields = run->rules->of[EVOI_A_FIELD];
    const evoi_item *item = axis < genes.count                  ? &genes.items[axis]
                            : axis - genes.count < fields.count ? &fields.items[axis - genes.count]
                                                                : NULL;
    double share = item ? (evoi_column_number(evoi_rules_column(run, item), home) - item->min)
                              / (item->max - item->min)
                        : (double)(evoi_mix(run->state->agents.id[home] + axis) >> 40) * 0x1p-24;
    return (float)(CHART_SIDE * (0.02 + 0.96 * (axis ? 1 - share : share)));
}

// On a grid, `parts` are x, y and the heading. On a plane, x, y, the heading's two, speed and
// radius. On a continuum, x, y and radius.
static evo_shape body_of(const evoi_run *run, const evoi_column *const *parts, size_t home)
{
    static const float across[] = {1, 0.7f, 0, -0.7f, -1, -0.7f, 0, 0.7f};
    if (!parts[0])
        return (evo_shape){charted(run, 0, home), charted(run, 1, home), .radius = 0.7f};
    float x = (float)evoi_column_number(parts[0], home),
          y = (float)evoi_column_number(parts[1], home);
    if (run->rules->declared.on_continuum)
        return (evo_shape){x, y, .radius = (float)evoi_column_number(parts[2], home)};
    if (run->rules->declared.on_grid) {
        size_t heading = (size_t)evoi_column_number(parts[2], home);
        heading = parts[2]->def.max > 3 ? heading : 2 * heading + 6;
        return (evo_shape){x + 0.5f, y + 0.5f, across[heading % 8], across[(heading + 6) % 8],
                           .radius = 0.5f};
    }
    return (evo_shape){x, y, (float)evoi_column_number(parts[2], home),
                       (float)evoi_column_number(parts[3], home),
                       .radius = (float)evoi_column_number(parts[5], home)};
}

// Discs would leave a mesh between agents that fill a grid, so those are tiles.
static void draw_body(evo_step *step, evo_shape body, uint64_t id, bool as_tile)
{
    evo_shape tile = {body.x - 0.5f,         body.y - 0.5f,         body.x + 0.5f, body.y + 0.5f,
                      .colour = body.colour, .legend = body.legend, .id = id};
    body.id = id;
    evo_step_shape(step, as_tile ? EVO_SHAPE_CELL : EVO_SHAPE_DISC, as_tile ? &tile : &body);
}

static void draw_heading(evo_step *step, evo_shape body, float length, float width)
{
    body.x2 = body.x + length * body.x2;
    body.y2 = body.y + length * body.y2;
    body.width = width;
    evo_step_shape(step, EVO_SHAPE_LINE, &body);
}

static bool is_pale(uint32_t colour)
{
    return (colour >> 16) + 2 * (colour >> 8 & 0xff) > 540;
}

void evoi_rules_draw(evo_step *step)
{
    evoi_run run;
    evoi_run_begin(&run, step);
    const evoi_state *state = run.state;
    evoi_items body = run.rules->of[EVOI_A_BODY], kinds = run.rules->of[EVOI_A_KIND];
    const double *colours = evoi_run_ask(&run, EVOI_COLOUR);
    double scale = evo_step_frame(
        step, &(evo_frame){0, 0, body.count ? evoi_side(&run, 0) : CHART_SIDE,
                           body.count ? evoi_side(&run, 1) : CHART_SIDE, BACKGROUND});
    draw_layers(&run);
    evo_array decorations = run.rules->decorations;
    for (size_t i = 0; i < decorations.count; i++) {
        const evoi_extra *decoration = (const evoi_extra *)decorations.items + i;
        uint32_t legend = (uint32_t)(run.rules->legend.count - decorations.count + i);
        decoration->draw(step, (evo_shape){.colour = decoration->colour, .legend = legend});
    }
    const evoi_column *parts[6] = {0};
    for (size_t i = 0; i < body.count; i++)
        parts[i] = evoi_rules_column(&run, &body.items[i]);

    // On a plane, tails lie under all the bodies. On a grid, those that think have a tick.
    bool thinks = run.rules->sense_count > 0, on_grid = run.rules->declared.on_grid;
    for (int tails = run.rules->declared.on_plane; tails >= 0; tails--) {
        for (size_t home = 0; home < state->agents.count; home++) {
            evo_shape shape = body_of(&run, parts, home);
            shape.legend = evoi_kind_at(&run, home);
            shape.colour = colours
                               ? (uint32_t)EVOI_CLAMP(colours[evoi_row_of(&run, home)], 0, 0xffffff)
                               : kinds.items[shape.legend].colour;
            if (!tails)
                draw_body(step, shape, state->agents.id[home], on_grid && !thinks);
            if (tails && shape.radius * scale >= TAIL_PIXELS
                && evoi_column_number(parts[4], home) != 0)
                draw_heading(step, shape, -2.4f * shape.radius, 0.7f * shape.radius);
            shape.colour = is_pale(shape.colour) ? BACKGROUND : 0xffffff;
            if (on_grid && thinks && scale >= TICK_PIXELS)
                draw_heading(step, shape, 0.4f, 0.18f);
        }
    }
}

// ---- Reports

static void print_value(const evoi_run *run, const evoi_item *item, size_t index)
{
    const evoi_column *column = evoi_rules_column(run, item);
    double value = evoi_column_number(column, index), least, most;
    evo_buffer *output = evo_step_output(run->step);
    const char *const *labels = column->def.labels;
    if (item == run->rules->labelled) {
        if (value < (double)run->rules->painted)
            evo_buffer_print(output, "%s\n", labels[(size_t)value]);
    } else if (labels && evoi_column_range(&column->def, &least, &most) && value <= most) {
        evo_buffer_print(output, "%s %s\n", item->name, labels[(size_t)value]);
    } else if (!(column->def.flags & EVO_HIDDEN)) {
        evo_buffer_print(output, "%s %.*g\n", item->name, evoi_is_whole(item) ? 17 : 4, value);
    }
}

void evoi_rules_cell(evo_step *step, const void *arguments)
{
    const evoi_arguments *given = arguments;
    evoi_run run;
    evoi_run_begin(&run, step);
    if (!require_inside(&run, given->x, given->y))
        return;
    evoi_items layers = run.rules->shown, numbers = run.rules->numbers;
    size_t x = (size_t)cell_at(&run, 0, given->x), y = (size_t)cell_at(&run, 1, given->y);
    for (size_t i = 0; i < layers.count; i++)
        print_value(&run, &layers.items[i], y * run.state->cells.width + x);
    if (!run.rules->declared.on_grid)
        return;
    const int32_t *xs = evoi_rules_column(&run, &numbers.items[0])->data;
    const int32_t *ys = evoi_rules_column(&run, &numbers.items[1])->data;
    const float *senses = NULL;
    for (size_t home = 0; home < run.state->agents.count; home++) {
        if ((size_t)xs[home] != x || (size_t)ys[home] != y)
            continue;
        evo_buffer_print(evo_step_output(step), "%s %" PRIu64 "\n", evoi_rules_group(step, home),
                         run.state->agents.id[home]);
        for (size_t i = 2; i < numbers.count; i++)
            print_value(&run, &numbers.items[i], home);
        senses = senses ? senses : evo_step_senses(step);
        for (size_t i = 0; senses && i < run.rules->sense_count; i++)
            evo_buffer_print(evo_step_output(step), "senses %s %.7g\n", step->model->def.senses[i],
                             senses[home * run.rules->sense_count + i]);
    }
}

// Thinking changes what brains carry into the next step, so that is put back.
static void think_aside(evoi_run *run, uint32_t phase, bool chooses)
{
    size_t bytes = run->tail->signals
                       ? run->state->agents.count
                             * evoi_tail_column(run, offsetof(evoi_tail, signals))->row_size
                       : 0;
    void *kept = bytes ? evoi_step_take(run->step, bytes, 1) : NULL;
    if (kept)
        memcpy(kept, run->tail->signals, bytes);
    evoi_run_sense(run, phase);
    evoi_run_think(run, chooses);
    if (kept)
        memcpy(run->tail->signals, kept, bytes);
}

void evoi_rules_decisions(evo_step *step, const void *arguments)
{
    (void)arguments;
    evoi_run run;
    evoi_run_begin(&run, step);
    const evo_model_def *def = &step->model->def;
    uint32_t phase = evoi_run_sensing(&run);
    bool chooses = evoi_run_hook(&run, EVOI_CHOOSE) != EVOI_NOBODY;
    size_t senses = run.rules->sense_count;
    size_t outputs = chooses ? 0 : run.rules->of[EVOI_AN_ACTION].count;
    evo_step_report_columns(step, EVO_I64, "step id");
    static const char *const taken[] = {"step", "id", "choice", NULL};
    char name[128];
    for (size_t i = 0; i < senses; i++) {
        evoi_format(name, sizeof name, "%s%s",
                    evoi_name_index(taken, def->senses[i]) < 0 ? "" : "in_", def->senses[i]);
        evo_step_report_columns(step, EVO_F64, name);
    }
    for (size_t i = 0; i < outputs; i++) {
        evoi_format(name, sizeof name, "out_%s", def->actions[i]);
        evo_step_report_columns(step, EVO_F64, name);
    }
    evo_step_report_columns(step, EVO_STRING, chooses ? "choice" : "");
    if (phase == EVOI_NOBODY)
        return;
    think_aside(&run, phase, chooses);
    const evoi_frame *frame = &run.frame;
    for (size_t home = 0; !evo_step_failed(step) && home < run.count; home++) {
        size_t row = evoi_row_of(&run, home);
        if (run.plan.mindless >> evoi_kind_at(&run, home) & 1)
            continue;
        evo_step_report_number(step, (double)evo_step_time(step));
        evo_step_report_number(step, (double)run.state->agents.id[home]);
        for (size_t i = 0; i < senses; i++)
            evo_step_report_number(step, frame->senses[row * frame->sense_stride + i]);
        for (size_t i = 0; i < outputs; i++)
            evo_step_report_number(step, frame->actions[row * frame->action_stride + i]);
        if (chooses)
            evo_step_report_text(step, def->actions[frame->choices[row]]);
    }
}
