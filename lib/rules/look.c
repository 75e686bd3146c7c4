// What users see of any world of rules: statistics by kind, and its picture.
#include <evosim/render.h>

#include "rules/rules.h"

#include <string.h>

// In the order of the columns that define.c lists: each ledger's total; then for each kind its
// count, its genes' means and its ledgers.
void evoi_rules_measure(evo_step *step)
{
    evoi_run run;
    evoi_run_begin(&run, step);
    if (run.rules->measure)
        run.rules->measure(step);
    size_t kinds = run.rules->of[EVOI_A_KIND].count, ledgers = run.rules->of[EVOI_A_LEDGER].count;
    evoi_items genes = run.rules->of[EVOI_A_GENE];
    double *totals = memset(run.tail->totals, 0, run.rules->total_count * sizeof *totals);
    for (size_t i = 0; i < ledgers * kinds; i++)
        totals[i / kinds] += evoi_unfixed(evoi_ledgers(&run)[i]);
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
            own[1 + genes.count + ledger] = evoi_unfixed(evoi_ledgers(&run)[ledger * kinds + kind]);
    }
}

const char *evoi_rules_group(evo_step *step, size_t row)
{
    return step->model->rules->kind_names[((const evoi_state *)evo_step_state(step))->kind[row]];
}

enum { BACKGROUND = 0x10141a, SHADES = 16, TICK_PIXELS = 3, CHART_SIDE = 100 };

// Layers lie one over another, in a few shades, so that a run of like cells is one shape.
static void draw_layers(const evoi_run *run)
{
    evoi_items layers = run->rules->of[EVOI_A_LAYER];
    const evoi_column *columns[EVOI_MOST_LAYERS];
    for (size_t i = 0; i < layers.count; i++)
        columns[i] = evoi_rules_column(run, &layers.items[i]);
    size_t width = run->state->cells.width;
    for (size_t y = 0; layers.count && y < run->state->cells.height; y++) {
        evo_shape stretch = {0, (float)y, 0, (float)y + 1, .colour = BACKGROUND};
        for (size_t x = 0; x <= width; x++) {
            uint32_t colour = BACKGROUND, legend = 0;
            for (size_t i = 0; x < width && i < layers.count; i++) {
                double share = evoi_column_number(columns[i], y * width + x) / layers.items[i].max;
                share = round(EVOI_CLAMP(share, 0, 1) * SHADES) / SHADES;
                colour = share > 0 ? evoi_blend(colour, layers.items[i].colour, share) : colour;
                legend = share > 0 ? (uint32_t)(run->rules->of[EVOI_A_KIND].count + i) : legend;
            }
            if (colour == stretch.colour && legend == stretch.legend)
                continue;
            stretch.x2 = (float)x;
            if (stretch.colour != BACKGROUND)
                evo_step_shape(run->step, EVO_SHAPE_CELL, &stretch);
            stretch =
                (evo_shape){(float)x, stretch.y, 0, stretch.y2, .colour = colour, .legend = legend};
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
// radius.
static evo_shape body_of(const evoi_run *run, const evoi_column *const *parts, size_t home)
{
    static const float across[] = {0, 1, 0, -1}, down[] = {-1, 0, 1, 0};
    if (!parts[0])
        return (evo_shape){charted(run, 0, home), charted(run, 1, home), .radius = 0.7f};
    float x = (float)evoi_column_number(parts[0], home),
          y = (float)evoi_column_number(parts[1], home);
    if (run->rules->declared.on_grid) {
        size_t heading = (size_t)evoi_column_number(parts[2], home) & 3;
        return (evo_shape){x + 0.5f, y + 0.5f, across[heading], down[heading], .radius = 0.5f};
    }
    return (evo_shape){x, y, (float)evoi_column_number(parts[2], home),
                       (float)evoi_column_number(parts[3], home),
                       .radius = (float)evoi_column_number(parts[5], home)};
}

void evoi_rules_draw(evo_step *step)
{
    evoi_run run;
    evoi_run_begin(&run, step);
    const evoi_state *state = run.state;
    evoi_items body = run.rules->of[EVOI_A_BODY], kinds = run.rules->of[EVOI_A_KIND];
    const double *colours = evoi_run_ask(&run, EVOI_COLOUR);
    double scale = evo_step_frame(
        step, &(evo_frame){0, 0, body.count ? (double)state->cells.width : CHART_SIDE,
                           body.count ? (double)state->cells.height : CHART_SIDE, BACKGROUND});
    draw_layers(&run);
    const evoi_column *parts[6] = {0};
    for (size_t i = 0; i < body.count; i++)
        parts[i] = evoi_rules_column(&run, &body.items[i]);

    // Tails first, under the bodies. Only those that think or move have a heading worth showing.
    bool steers = run.rules->sense_count > 0 || run.rules->declared.on_plane;
    bool tiles = run.rules->declared.on_grid && !steers; // discs would leave a mesh between them
    for (int tails = steers && body.count; tails >= 0; tails--) {
        for (size_t home = 0; home < state->agents.count; home++) {
            evo_shape shape = body_of(&run, parts, home);
            shape.legend = evoi_kind_at(&run, home);
            shape.colour = colours
                               ? (uint32_t)EVOI_CLAMP(colours[evoi_row_of(&run, home)], 0, 0xffffff)
                               : kinds.items[shape.legend].colour;
            float length = shape.radius * (run.rules->declared.on_grid ? 1.3f : 2.4f);
            bool moves = !parts[4] || evoi_column_number(parts[4], home) != 0;
            if (tails && (shape.radius * scale < TICK_PIXELS / 2.0 || !moves))
                continue;
            shape.x2 = tails ? shape.x - length * shape.x2 : shape.x + 0.5f;
            shape.y2 = tails ? shape.y - length * shape.y2 : shape.y + 0.5f;
            shape.x -= tiles ? 0.5f : 0;
            shape.y -= tiles ? 0.5f : 0;
            shape.width = tails ? 0.7f * shape.radius : 0;
            shape.id = tails ? 0 : state->agents.id[home];
            evo_step_shape(step,
                           tails   ? EVO_SHAPE_LINE
                           : tiles ? EVO_SHAPE_CELL
                                   : EVO_SHAPE_DISC,
                           &shape);
        }
    }
}
