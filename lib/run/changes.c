// What a user does to a world between steps: commands and reports, spawning, killing, input, and
// new parameters, seeds and selectors.
#include "base/json.h"
#include "base/text.h"
#include "rules/rules.h"
#include "run/world.h"

#include <math.h>
#include <string.h>

static evo_buffer begin_note(const evo_world *world, evo_buffer note)
{
    evoi_buffer_text(&note, "    {");
    evoi_json_whole(&note, "step", world->step.counters.time);
    return note;
}

static evo_status keep_note(evo_world *world, evo_buffer *note, evo_error *error)
{
    evoi_script *script = &world->script;
    evoi_buffer_text(note, "},\n");
    if (note->incomplete)
        return EVOI_NO_MEMORY(error);
    script->overflowing = script->loss || script->done.size + note->size > evoi_script_limit(world);
    return script->overflowing ? EVO_OK
                               : evoi_script_append(world, &script->done, note->data, error);
}

static evo_status end_note(evo_world *world, evo_buffer *note, evo_error *error)
{
    evo_status status = keep_note(world, note, error);
    evo_buffer_free(note);
    return status;
}

evo_status evoi_script_settle(evo_world *world, evo_status status)
{
    evoi_script *script = &world->script;
    if (!status) {
        script->settled = script->done.size;
        script->has_hash &= script->playing;
        if (script->overflowing)
            evoi_script_drop_record(world, EVOI_TOO_LONG);
    } else if (script->done.data) {
        script->done.size = script->settled;
        script->done.data[script->settled] = '\0';
    }
    return status;
}

static void write_settings(evo_buffer *note, const char *key, const evo_setting *settings,
                           size_t count)
{
    evoi_json_raw(note, key, "{");
    for (size_t i = 0; i < count; i++) {
        // Of two values for one key the last counts, and JSON may hold only one.
        size_t later = i + 1;
        while (later < count && strcmp(settings[later].key, settings[i].key) != 0)
            later++;
        if (later == count)
            evoi_json_text(note, settings[i].key, settings[i].value);
    }
    evoi_buffer_text(note, "}");
}

evo_status evoi_script_note_set(evo_world *world, const evo_setting *settings, size_t count,
                                evo_error *error)
{
    evo_buffer note = begin_note(world, (evo_buffer){0});
    write_settings(&note, "set", settings, count);
    return end_note(world, &note, error);
}

static evo_status note_seed(evo_world *world, uint64_t seed, evo_error *error)
{
    evo_buffer note = begin_note(world, (evo_buffer){0});
    evoi_json_wide(&note, "seed", seed, false);
    return end_note(world, &note, error);
}

static evo_status note_command(evo_world *world, const char *name, const evo_setting *arguments,
                               size_t count, evo_error *error)
{
    evo_buffer note = begin_note(world, (evo_buffer){0});
    evoi_json_text(&note, "command", name);
    write_settings(&note, "arguments", arguments, count);
    return end_note(world, &note, error);
}

// Allocates nothing: a name has at most 63 letters, so the buffer never outgrows its room.
static evo_status note_input(evo_world *world, const char *name, double value, evo_error *error)
{
    if (world->script.loss)
        return EVO_OK;
    char room[512] = "";
    evo_buffer note = begin_note(world, (evo_buffer){.data = room, .capacity = sizeof room});
    evoi_json_text(&note, "command", "input");
    evoi_json_raw(&note, "arguments", "{");
    evoi_json_number(&note, name, value);
    evoi_buffer_text(&note, "}");
    return keep_note(world, &note, error);
}

static evo_status note_spawn(evo_world *world, const char *group, const evo_genome *const *genomes,
                             size_t count, evo_error *error)
{
    evo_buffer note = begin_note(world, (evo_buffer){0});
    if (genomes)
        evoi_write_genomes(&note, "spawn", genomes, count,
                           world->script.loss ? 0 : evoi_script_limit(world));
    else
        evoi_json_whole(&note, "spawn", count);
    if (group)
        evoi_json_text(&note, "group", group);
    return end_note(world, &note, error);
}

static evo_status note_kill(evo_world *world, const uint64_t *ids, size_t count, evo_error *error)
{
    evo_buffer note = begin_note(world, (evo_buffer){0});
    evoi_json_raw(&note, "kill", "[");
    for (size_t i = 0, most = evoi_script_limit(world); i < count && note.size <= most; i++)
        evoi_json_whole(&note, NULL, ids[i]);
    evoi_buffer_text(&note, "]");
    return end_note(world, &note, error);
}

evo_status evoi_script_note_column(evo_world *world, const char *table, const char *column,
                                   const double *values, size_t count, const bool *where,
                                   evo_error *error)
{
    evo_buffer note = begin_note(world, (evo_buffer){0});
    evoi_json_text(&note, "column", column);
    evoi_json_text(&note, "table", table);
    evoi_json_raw(&note, "values", "[");
    size_t most = world->script.loss ? 0 : evoi_script_limit(world);
    for (size_t i = 0; i < count && note.size <= most; i++) {
        if ((!where || where[i]) && isfinite(values[i]))
            evoi_json_number(&note, NULL, values[i]);
        else
            evoi_json_raw(&note, NULL, "null");
    }
    evoi_buffer_text(&note, "]");
    return end_note(world, &note, error);
}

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
        status = note_command(world, name, arguments, count, error);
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
        || (status = note_spawn(world, group, genomes, count, error)))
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
        || (status = note_kill(world, ids, count, error)))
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
    double least = evoi_settable(input, input->min), most = evoi_settable(input, input->max);
    if (!(value >= least && value <= most) || (whole && value != floor(value)))
        return EVOI_FAIL(error, EVO_INVALID, "%s is %s; expected a %snumber from %s to %s", name,
                         evoi_format_double(digits[0], value), whole ? "whole " : "",
                         evoi_format_double(digits[1], least), evoi_format_double(digits[2], most));

    // A replay gives it as the command of the same effect.
    if ((status = note_input(world, name, value, error)))
        return status;
    evoi_float_mode mode = evoi_float_enter();
    evoi_set_input(world->step.state, input, value);
    evoi_float_leave(mode);
    world->step.counters.commands++;
    return evoi_script_settle(world, EVO_OK);
}

static evo_status change_values(evoi_values *values, const evo_setting *settings, size_t count,
                                evo_error *error)
{
    evo_status status = EVO_OK;
    for (const evo_setting *setting = settings; setting < settings + count && !status; setting++) {
        size_t index;
        evoi_value value;
        status = evoi_values_parse_change(values, *setting, &index, &value, error);
        evoi_value_free(status ? &value : &values->items[index]);
        if (!status)
            values->items[index] = value;
    }
    return status;
}

static evo_status set_parameters(evo_world *world, const evo_setting *settings, size_t count,
                                 evo_error *error)
{
    evoi_values old = world->step.values, changed;
    evo_status status = evoi_values_copy(&changed, &old, old.heap, error);
    if (!status && !(status = change_values(&changed, settings, count, error))) {
        world->step.values = changed;
        world->step.retuned = !(status = evoi_world_bind(world, error));
        if (status || (status = evoi_world_rebuild(world, error))) {
            world->step.values = old;
            evoi_world_bind(world, NULL);
        }
        if (world->failed)
            evoi_world_rebuild(world, NULL);
    }
    for (size_t i = 0; i < count && !status; i++)
        if (strcmp(settings[i].key, "selection") == 0)
            status = evo_world_set_selector(world, NULL, error);
    // Last, since a setting's value may be the old text itself.
    evoi_values_free(world->step.values.items == old.items ? &changed : &old);
    return status;
}

evo_status evo_world_set_together(evo_world *world, const evo_setting *settings, size_t count,
                                  evo_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!settings || !settings[i].key || !settings[i].value)
            return EVOI_NULL_ARGUMENT(error);
    evo_status status = evoi_world_ready(world, true, error);
    if (status || (status = evoi_script_note_set(world, settings, count, error)))
        return status;
    return evoi_script_settle(world, set_parameters(world, settings, count, error));
}

evo_status evo_world_set(evo_world *world, const char *key, const char *value, evo_error *error)
{
    if (!key || !value)
        return EVOI_NULL_ARGUMENT(error);
    if (strcmp(key, "threads") != 0)
        return evo_world_set_together(world, &(evo_setting){key, value}, 1, error);
    uint64_t threads;
    evo_status status = evoi_world_ready(world, true, error);
    if (!status && !(status = evoi_parse_count(key, value, EVOI_MAX_THREADS, &threads, error)))
        evoi_world_use_threads(world, (unsigned)threads);
    return status;
}

const char *evo_world_get(const evo_world *world, const char *key)
{
    return evoi_options_get(&world->options, &world->step.values, key);
}

evo_status evo_world_reseed(evo_world *world, uint64_t seed, evo_error *error)
{
    evo_status status = evoi_world_ready(world, true, error);
    if (status || (status = note_seed(world, seed, error)))
        return status;
    world->step.counters.seed = seed;
    return evoi_script_settle(world, EVO_OK);
}

evo_status evo_world_set_selector(evo_world *world, const evo_selector *selector, evo_error *error)
{
    evo_status status = evoi_world_ready(world, true, error);
    if (status)
        return status;
    world->awaits_selector = false;
    world->selector_given = selector != NULL;
    if (!selector)
        return evoi_world_bind(world, error);
    evoi_script_drop_record(world, EVOI_UNNAMED_SELECTOR);
    world->step.selector = *selector;
    world->step.natural = false;
    return EVO_OK;
}
