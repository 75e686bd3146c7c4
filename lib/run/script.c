// Writes down how a world starts and what is done to it.
#include <evosim/snapshot.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/json.h"
#include "genetics/genome.h"
#include "run/world.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// A short record stays small beside the world, so that memory and snapshots follow the present and
// not the past. A full one stays small enough for a snapshot or scenario to be read back.
enum {
    SHORT_RECORD = 16 << 10,
    SHARE_OF_STATE = 16,
    SHORT_SOURCE = 128 << 10,
    FULL_RECORD = 192 << 20
};

const char *const evoi_loss_names[] = {"none", "selector", "length", "source", NULL};

// The most bytes of changes that are kept, and of founders' genomes.
static size_t record_limit(const evo_world *world)
{
    double limit = SHORT_RECORD + evoi_world_state_bytes(world) / SHARE_OF_STATE;
    return world->options.full_replay || limit > FULL_RECORD ? FULL_RECORD : (size_t)limit;
}

void evoi_script_empty(evo_world *world, evoi_text *text)
{
    evoi_heap_give(world->step.heap, text->data);
    *text = (evoi_text){0};
}

void evoi_script_drop_record(evo_world *world, evoi_loss loss)
{
    evoi_script *script = &world->script;
    evoi_script_empty(world, &script->opening);
    evoi_script_empty(world, &script->done);
    script->settled = 0;
    script->loss = script->loss ? script->loss : loss;
}

void evoi_write_params(const evoi_values *values, evo_buffer *output)
{
    evoi_json_line(output, 2);
    evoi_json_raw(output, "params", "{");
    for (size_t i = 0; i < values->count; i++) {
        const evo_param *param = &values->params[i];
        const evoi_value *value = &values->items[i];
        evoi_json_line(output, 4);
        if (param->type <= EVO_FLAG)
            evoi_json_raw(output, param->name, isnan(value->number) ? "null" : value->text);
        else
            evoi_json_text(output, param->name, value->text);
    }
    evoi_buffer_text(output, "\n  }");
}

// Gives up once they take more than `most` bytes, and says whether they all fitted.
static bool write_genomes(evo_buffer *output, const char *key, const evo_genome *const *genomes,
                          size_t count, size_t most)
{
    evoi_json_raw(output, key, "[");
    size_t start = output->size - 1;
    for (size_t i = 0; i < count && output->size - start <= most; i++) {
        evoi_json_raw(output, NULL, "");
        evoi_genome_write(genomes[i], output);
    }
    evoi_buffer_text(output, "]");
    return output->size - start <= most;
}

evo_status evoi_script_append(evo_world *world, evoi_text *text, const char *more, evo_error *error)
{
    size_t length = more ? strlen(more) : 0, size = text->size + length + 1;
    if (length == 0)
        return EVO_OK;
    if (size > text->capacity) {
        if (evoi_heap_resize(world->step.heap, &text->data, text->size, size + text->size / 4, 1,
                             error))
            return EVO_NO_MEMORY;
        text->capacity = size + text->size / 4;
    }
    memcpy(text->data + text->size, more, length + 1);
    text->size += length;
    return EVO_OK;
}

// Appends a draft, and frees it.
static evo_status file(evo_world *world, evoi_text *text, evo_buffer *draft, evo_error *error)
{
    evo_status status = draft->incomplete ? EVOI_NO_MEMORY(error)
                                          : evoi_script_append(world, text, draft->data, error);
    evo_buffer_free(draft);
    return status;
}

static evoi_loss draft_opening(const evo_world *world, const evo_config *config,
                               evo_buffer *opening)
{
    const evoi_origin *origin = config->origin;
    size_t most = record_limit(world);
    if (origin && (origin->copy_size == 0 || origin->copy_size > most + SHORT_SOURCE))
        return origin->copy_size ? EVOI_TOO_LONG : EVOI_UNCOPIED_SOURCE;
    evoi_buffer_text(opening, "  ");
    evoi_json_text(opening, "world", world->step.model->def.name);
    evoi_json_line(opening, 2);
    evoi_json_wide(opening, "seed", world->step.counters.seed, false);
    evoi_write_params(&world->step.values, opening);
    if (origin && origin->parts[0]) {
        evoi_json_line(opening, 2);
        evoi_json_text(opening, "parts", origin->parts);
    }
    if (origin) {
        evoi_json_line(opening, 2);
        evoi_json_raw(opening, "source", "{");
        origin->write_copy(origin, opening);
        evoi_buffer_text(opening, "}");
        most -= origin->copy_size < most ? origin->copy_size : most;
    }
    if (config->founder_count == 0)
        return EVOI_NO_LOSS;
    evoi_json_line(opening, 2);
    return write_genomes(opening, "founder_genomes", (const evo_genome *const *)config->founders,
                         config->founder_count, most)
               ? EVOI_NO_LOSS
               : EVOI_TOO_LONG;
}

static evo_status write_opening(evo_world *world, const evo_config *config, evo_error *error)
{
    evo_buffer opening = {0};
    world->script.start_time = world->step.counters.time;
    if ((world->script.loss = draft_opening(world, config, &opening)))
        evo_buffer_free(&opening);
    return file(world, &world->script.opening, &opening, error);
}

evo_status evoi_script_start(evo_world *world, const evo_config *config, uint64_t seed,
                             evo_error *error)
{
    evoi_script *script = &world->script;
    uint64_t time = world->step.counters.time;
    if ((!evo_config_resumes(config) && write_opening(world, config, error))
        || evoi_script_append(world, &script->due, config->schedule.data, error))
        return EVO_NO_MEMORY;
    uint64_t first = script->due.size ? strtoull(script->due.data, NULL, 10) : time;
    if (first < time)
        return EVOI_FAIL(error, EVO_INVALID,
                         "the schedule has an entry for step %" PRIu64
                         ", but the world starts at %" PRIu64,
                         first, time);

    evo_status status =
        seed == world->step.counters.seed ? EVO_OK : evo_world_reseed(world, seed, error);
    if (config->has_hash && seed == config->seed) {
        script->has_hash = true;
        script->hash = config->hash;
        script->hash_time = time + config->steps;
    }
    return status ? status : evoi_script_play(world, config, error);
}

evo_status evoi_script_copy(evo_world *copy, const evoi_script *script, evo_error *error)
{
    evoi_script *own = &copy->script;
    *own = *script;
    own->opening = own->done = own->due = (evoi_text){0};
    bool failed = evoi_script_append(copy, &own->opening, script->opening.data, error)
                  || evoi_script_append(copy, &own->done, script->done.data, error)
                  || evoi_script_append(copy, &own->due, script->due.data, error);
    return failed ? EVO_NO_MEMORY : EVO_OK;
}

void evoi_script_free(evo_world *world)
{
    evoi_script_drop_record(world, EVOI_NO_LOSS);
    evoi_script_empty(world, &world->script.due);
}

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
    script->overflowing = script->loss || script->done.size + note->size > record_limit(world);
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

evo_status evoi_script_note_seed(evo_world *world, uint64_t seed, evo_error *error)
{
    evo_buffer note = begin_note(world, (evo_buffer){0});
    evoi_json_wide(&note, "seed", seed, false);
    return end_note(world, &note, error);
}

evo_status evoi_script_note_command(evo_world *world, const char *name,
                                    const evo_setting *arguments, size_t count, evo_error *error)
{
    evo_buffer note = begin_note(world, (evo_buffer){0});
    evoi_json_text(&note, "command", name);
    write_settings(&note, "arguments", arguments, count);
    return end_note(world, &note, error);
}

// Allocates nothing: a name has at most 63 letters, so the buffer never outgrows its room.
evo_status evoi_script_note_input(evo_world *world, const char *name, double value,
                                  evo_error *error)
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

evo_status evoi_script_note_spawn(evo_world *world, const char *group,
                                  const evo_genome *const *genomes, size_t count, evo_error *error)
{
    evo_buffer note = begin_note(world, (evo_buffer){0});
    if (genomes)
        write_genomes(&note, "spawn", genomes, count, world->script.loss ? 0 : record_limit(world));
    else
        evoi_json_whole(&note, "spawn", count);
    if (group)
        evoi_json_text(&note, "group", group);
    return end_note(world, &note, error);
}

evo_status evoi_script_note_kill(evo_world *world, const uint64_t *ids, size_t count,
                                 evo_error *error)
{
    evo_buffer note = begin_note(world, (evo_buffer){0});
    evoi_json_raw(&note, "kill", "[");
    for (size_t i = 0, most = record_limit(world); i < count && note.size <= most; i++)
        evoi_json_whole(&note, NULL, ids[i]);
    evoi_buffer_text(&note, "]");
    return end_note(world, &note, error);
}

evo_status evo_world_can_replay(const evo_world *world, evo_error *error)
{
    evo_status status = evoi_world_ready(world, true, error);
    if (status || !world->script.loss)
        return status;
    static const char *const reasons[] = {
        [EVOI_UNNAMED_SELECTOR] = "used a selector that has no name, so no scenario can replay it; "
                                  "add the selector to a registry and name it in selection",
        [EVOI_TOO_LONG] = "was given more changes, genomes or imported data than it keeps a record "
                          "of, so no scenario can replay it; save a snapshot, or set replay=full "
                          "from the start, which keeps up to 192 MiB",
        [EVOI_UNCOPIED_SOURCE] = "started from a folder that its importer did not read with "
                                 "evo_source_load(), so no scenario can replay it",
    };
    return EVOI_FAIL(error, EVO_INVALID, "this run %s", reasons[world->script.loss]);
}

evo_status evo_world_write_scenario(const evo_world *world, evo_buffer *output, evo_error *error)
{
    evo_status status = output ? evo_world_can_replay(world, error) : EVOI_NULL_ARGUMENT(error);
    if (status)
        return status;
    const evoi_script *script = &world->script;
    evoi_buffer_text(output, "{\n  ");
    evoi_json_text(output, "library", evo_version());
    evoi_json_line(output, 2);
    evoi_json_whole(output, "rules_version", world->step.model->def.rules_version);
    evoi_json_line(output, 0);
    evo_buffer_append(output, script->opening.data, script->opening.size);
    evoi_json_line(output, 2);
    evoi_json_raw(output, "schedule", script->done.size ? "[\n" : "[");
    evo_buffer_append(output, script->done.data, script->done.size < 2 ? 0 : script->done.size - 2);
    evoi_schedule_write(script, output);
    evoi_buffer_text(output, "\n  ]");
    evoi_json_line(output, 2);
    evoi_json_whole(output, "steps", world->step.counters.time - script->start_time);
    evoi_json_line(output, 2);
    evoi_json_wide(output, "hash", evo_world_hash(world), true);
    evoi_buffer_text(output, "\n}\n");
    return evoi_buffer_status(output, error);
}
