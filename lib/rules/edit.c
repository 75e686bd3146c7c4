// The commands that every world of rules has. Each value is optional, and is then NaN.
#include "rules/rules.h"

#include <inttypes.h>

// Refuses a command that would do nothing, or that would have to round.
static bool accept(evo_step *step, evoi_items items, const double *values)
{
    bool any = false;
    for (size_t i = 0; i < items.count; i++) {
        any |= !isnan(values[i]);
        if (evoi_is_whole(&items.items[i]) && values[i] > floor(values[i]))
            evo_step_fail(step, EVO_INVALID, "%s is %g; expected a whole number",
                          items.items[i].name, values[i]);
    }
    if (!any)
        evo_step_fail(step, EVO_INVALID, "no value is given, such as one for %s",
                      items.items[0].name);
    return !evo_step_failed(step);
}

static bool require_inside(const evoi_run *run, double x, double y)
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
    if (!accept(step, numbers, given->values)
        || (run.rules->of[EVOI_A_BODY].count
            && !require_inside(&run, given->values[0], given->values[1])))
        return;
    for (size_t i = 0; i < numbers.count; i++)
        if (!isnan(given->values[i]))
            evoi_column_set_number(evoi_rules_column(&run, &numbers.items[i]), home,
                                   given->values[i]);
    evoi_run_develop(&run, home);
}

void evoi_rules_paint(evo_step *step, const void *arguments)
{
    const evoi_arguments *given = arguments;
    evoi_run run;
    evoi_run_begin(&run, step);
    evoi_items layers = run.rules->of[EVOI_A_LAYER];
    if (!accept(step, layers, given->values) || !require_inside(&run, given->x, given->y))
        return;
    evo_grid cells = run.state->cells;
    double middle_x = floor(given->x), middle_y = floor(given->y), radius = given->radius;
    size_t left = (size_t)fmax(middle_x - radius, 0), top = (size_t)fmax(middle_y - radius, 0);
    for (size_t i = 0; i < layers.count; i++) {
        evoi_column *layer = evoi_rules_column(&run, &layers.items[i]);
        for (size_t y = top;
             !isnan(given->values[i]) && y < cells.height && (double)y <= middle_y + radius; y++) {
            for (size_t x = left; x < cells.width && (double)x <= middle_x + radius; x++) {
                double dx = (double)x - middle_x, dy = (double)y - middle_y;
                if (dx * dx + dy * dy <= radius * radius)
                    evoi_column_set_number(layer, y * cells.width + x, given->values[i]);
            }
        }
    }
}

void evoi_rules_input(evo_step *step, const void *arguments)
{
    const evoi_arguments *given = arguments;
    evoi_items inputs = step->model->rules->of[EVOI_AN_INPUT];
    if (!accept(step, inputs, given->values))
        return;
    for (size_t i = 0; i < inputs.count; i++)
        if (!isnan(given->values[i]))
            evoi_set_input(evo_step_state(step), &inputs.items[i], given->values[i]);
}
