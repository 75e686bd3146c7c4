// Input from a host program, at every step, with no text to parse and nothing to allocate.
#include "base/error.h"
#include "base/text.h"
#include "rules/rules.h"
#include "run/world.h"

evo_status evo_world_input(evo_world *world, const char *name, double value, evo_error *error)
{
    evo_status status = name ? evoi_world_ready(world, true, error) : EVOI_NULL_ARGUMENT(error);
    if (status)
        return status;
    evoi_items inputs =
        world->step.model->rules ? world->step.model->rules->of[EVOI_AN_INPUT] : (evoi_items){0};
    evo_array names = {inputs.items, inputs.count, sizeof *inputs.items};
    size_t index = evoi_model_find(world->step.model, names, "input", name, error);
    if (index >= inputs.count)
        return EVO_INVALID;
    const evoi_item *input = &inputs.items[index];
    bool whole = evoi_is_whole(input);
    char digits[3][EVOI_NUMBER_MAX] = {""};
    if (!(value >= input->min && value <= input->max) || (whole && value != floor(value)))
        return EVOI_FAIL(error, EVO_INVALID, "%s is %s; expected a %snumber from %s to %s", name,
                         evoi_format_double(digits[0], value), whole ? "whole " : "",
                         evoi_format_double(digits[1], input->min),
                         evoi_format_double(digits[2], input->max));

    // A replay gives it as the command of the same effect.
    if ((status = evoi_script_note_input(world, name, value, error)))
        return status;
    evoi_float_mode mode = evoi_float_enter();
    evoi_set_input(world->step.state, input, value);
    evoi_float_leave(mode);
    world->step.counters.commands++;
    return evoi_script_settle(world, EVO_OK);
}
