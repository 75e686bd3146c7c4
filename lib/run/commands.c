// What a user does to a world between steps: commands and reports, spawning, killing and input.
#include "base/buffer.h"
#include "base/error.h"
#include "base/text.h"
#include "rules/rules.h"
#include "run/world.h"

#include <string.h>

// Ends a change that began with evoi_undo_prepare(), and takes it back if it failed. A model that
// is refused memory has changed nothing but new rows. One that has returned may have, unless the
// caller knows that it has `only_added`.
static evo_status finish_change(evo_world *world, bool only_added, evo_error *error)
{
    only_added |= world->step.error.status == EVO_NO_MEMORY;
    evoi_step_confine_genes(&world->step);
    evo_status status = evoi_world_leave(world, error);
    if (status && (world->undo.copied || (only_added && !world->step.removed)))
        evoi_undo_apply(world);
    // The change stands even if this finds no memory. The next step will try again, and report it.
    if (!status && world->step.records.next_agent < world->step.tables[0].next_id)
        evoi_world_record(world, EVOI_AFTER_A_CHANGE, NULL);
    return evoi_script_settle(world, status);
}

static evo_status finish_report(evo_world *world, const evoi_values *arguments, evo_error *error)
{
    evo_step *step = &world->step;
    if (step->report.count && step->cells % (step->report.column_count - 1))
        evo_step_fail(step, EVO_CALLBACK, "the last row of %s is not full", arguments->owner);
    const char *header = evoi_values_get(arguments, "header");
    step->wants_header = !header || strcmp(header, "false") != 0;
    if (step->error.status)
        evoi_report_free(&step->report);
    return evoi_world_leave(world, error);
}

// Runs a command, or a report if there is an `output`.
static evo_status perform(evo_world *world, const char *name, const evo_setting *arguments,
                          size_t count, evo_buffer *output, evo_error *error)
{
    evo_status status = name ? evoi_world_ready(world, !output, error) : EVOI_NULL_ARGUMENT(error);
    if (status)
        return status;
    evo_array known = output ? world->step.model->def.reports : world->step.model->def.commands;
    size_t index =
        evoi_model_find(world->step.model, known, output ? "report" : "command", name, error);
    if (index == SIZE_MAX)
        return EVO_INVALID;
    const evo_command *command = (const evo_command *)known.items + index;

    evoi_values values;
    void *fields = NULL;
    status = evoi_values_of_arguments(&values, command, arguments, count, error);
    if (!status && !(fields = evoi_heap_take(world->step.heap, 1, command->arguments_size, error)))
        status = EVO_NO_MEMORY;
    if (!status && !output && !(status = evoi_undo_prepare(world, error)))
        status = evoi_script_note_command(world, name, arguments, count, error);
    if (!status) {
        evoi_values_bind(&values, values.count, fields);
        evo_step *step = evoi_world_enter(world, output ? EVOI_OBSERVE : EVOI_COMMAND);
        evoi_report_free(&world->step.report);
        step->output = output;
        step->cells = 0;
        command->run(step, fields);
        status = output ? finish_report(world, &values, error) : finish_change(world, false, error);
    }
    evoi_heap_give(world->step.heap, fields);
    evoi_values_free(&values);
    return status;
}

evo_status evo_world_command(evo_world *world, const char *name, const evo_setting *arguments,
                             size_t count, evo_error *error)
{
    evo_status status = perform(world, name, arguments, count, NULL, error);
    return status ? status : evoi_world_tell(world, error);
}

evo_status evo_world_tabulate(evo_world *world, const char *name, const evo_setting *arguments,
                              size_t count, evo_buffer *output, evo_error *error)
{
    if (!output)
        return EVOI_NULL_ARGUMENT(error);
    evoi_buffer_text(output, "");
    evo_status status = perform(world, name, arguments, count, output, error);
    return status ? status : evoi_buffer_status(output, error);
}

static uint64_t hash_others(const evo_world *world)
{
    return evoi_hash_tables(0, world->step.tables + 1, world->step.table_count - 1);
}

evo_status evo_world_spawn(evo_world *world, const char *group, const evo_genome *const *genomes,
                           size_t count, evo_error *error)
{
    evo_status status = evoi_world_ready(world, true, error);
    if (status)
        return status;
    if (!world->step.model->def.spawn)
        return EVOI_FAIL(error, EVO_INVALID, "%s cannot spawn agents", world->step.model->def.name);
    if (count > EVOI_MAX_ROWS)
        return EVOI_FAIL(error, EVO_INVALID, "cannot spawn %zu agents; the limit is %zu", count,
                         EVOI_MAX_ROWS);
    if ((status = evoi_step_check_genomes(&world->step, genomes, genomes ? count : 0, error))
        || (status = evoi_observer_reserve(&world->step, EVO_EVENT_BIRTH, count, error))
        || (status = evoi_undo_prepare(world, error))
        || (status = evoi_script_note_spawn(world, group, genomes, count, error)))
        return status;
    // A spawn can be refused after the model has returned: if its genomes find no room in the
    // world's memory, or if it ignored the user's. It may by then have changed other tables in good
    // faith.
    bool in_doubt = world->step.tables[0].has_objects || (genomes && !world->spawn_takes_genomes);
    uint64_t before = in_doubt ? hash_others(world) : 0;
    evo_step *step = evoi_world_enter(world, EVOI_COMMAND);
    step->founders = genomes;
    step->founder_count = genomes ? count : 0;
    world->step.model->def.spawn(step, count, group);
    bool only_added = !step->error.status && in_doubt && hash_others(world) == before;
    world->spawn_takes_genomes |= step->founders_used;
    evoi_step_require_founders_used(step);
    status = finish_change(world, only_added, error);
    return status ? status : evoi_world_tell(world, error);
}

evo_status evo_world_kill(evo_world *world, const uint64_t *ids, size_t count, evo_error *error)
{
    if (!ids && count > 0)
        return EVOI_NULL_ARGUMENT(error);
    evo_status status = evoi_world_ready(world, true, error);
    if (status || (status = evoi_undo_prepare(world, error))
        || (status = evoi_script_note_kill(world, ids, count, error)))
        return status;
    evo_step *step = evoi_world_enter(world, EVOI_COMMAND);
    uint8_t *fates = evo_step_scratch(step, evo_world_population(world), sizeof *fates);
    for (size_t i = 0; i < count && !step->error.status; i++) {
        size_t row = evoi_find_agent(&world->step, ids[i], &step->error);
        if (row != SIZE_MAX)
            fates[row] = (uint8_t)world->step.model->cause_count;
    }
    evo_step_remove(step, 0, fates);
    if ((status = finish_change(world, false, error))
        || (status = evoi_world_rebuild(world, error)))
        return status;
    return evoi_world_tell(world, error);
}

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
