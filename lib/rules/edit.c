// The commands that every world of rules has. Each value is optional, and is then NaN.
#include "rules/rules.h"

#include <inttypes.h>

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

bool evoi_run_require_inside(const evoi_run *run, double x, double y)
{
    evo_grid cells = run->state->cells;
    if (x < 0 || y < 0 || x >= (double)cells.width || y >= (double)cells.height)
        evo_step_fail(run->step, EVO_INVALID, "(%g, %g) is outside the %zu by %zu cells", x, y,
                      cells.width, cells.height);
    return !evo_step_failed(run->step);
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
            && !evoi_run_require_inside(&run, given->values[0], given->values[1])))
        return;
    for (size_t i = 0; i < numbers.count; i++)
        if (!isnan(given->values[i]))
            evoi_column_set_number(evoi_rules_column(&run, &numbers.items[i]), home,
                                   given->values[i]);
    evoi_run_develop(&run, home);
}

// Cells that hold `spared` or more are left alone.
static void paint_layer(const evoi_run *run, const evoi_item *item, const evoi_arguments *given,
                        double value, double spared)
{
    evoi_column *layer = evoi_rules_column(run, item);
    evo_grid cells = run->state->cells;
    double middle_x = floor(given->x), middle_y = floor(given->y), radius = given->radius;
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
    evoi_items layers = rules->of[EVOI_A_LAYER];
    bool has_label = (size_t)given->with < rules->painted;
    if (!accept(step, layers, given->values, has_label)
        || !evoi_run_require_inside(&run, given->x, given->y))
        return;
    if (has_label)
        paint_layer(&run, rules->labelled, given, given->with, (double)rules->painted);
    for (size_t i = 0; i < layers.count; i++)
        if (&layers.items[i] != rules->labelled && !isnan(given->values[i]))
            paint_layer(&run, &layers.items[i], given, given->values[i], INFINITY);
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
