// Writes down how a world starts and what is done to it.
#include <evosim/snapshot.h>

#include "base/buffer.h"
#include "base/error.h"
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

static void write_member(evo_buffer *output, const char *before, const char *key, const char *text)
{
    evoi_buffer_text(output, before);
    evo_buffer_quote(output, key, EVO_SYNTAX_JSON);
    evoi_buffer_text(output, ": ");
    evo_buffer_quote(output, text, EVO_SYNTAX_JSON);
}

void evoi_write_params(const evo_world *world, evo_buffer *output)
{
    evoi_buffer_text(output, "{");
    for (size_t i = 0; i < world->step.values.count; i++) {
        const evo_param *param = &world->step.values.params[i];
        const evoi_value *value = &world->step.values.items[i];
        const char *before = i ? ",\n    " : "\n    ";
        if (param->type <= EVO_FLAG)
            evo_buffer_print(output, "%s\"%s\": %s", before, param->name,
                             isnan(value->number) ? "null" : value->text);
        else
            write_member(output, before, param->name, value->text);
    }
    evoi_buffer_text(output, "\n  }");
}

// Gives up once they take more than `most` bytes, and says whether they all fitted.
static bool write_genomes(evo_buffer *output, const evo_genome *const *genomes, size_t count,
                          size_t most)
{
    size_t start = output->size;
    evoi_buffer_text(output, "[");
    for (size_t i = 0; i < count && output->size - start <= most; i++) {
        evoi_buffer_text(output, i ? ", " : "");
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

// A seed is quoted, since many readers of JSON would round it.
static evoi_loss draft_opening(const evo_world *world, const evo_config *config,
                               evo_buffer *opening)
{
    const evoi_origin *origin = config->origin;
    size_t most = record_limit(world);
    if (origin && (origin->copy_size == 0 || origin->copy_size > most + SHORT_SOURCE))
        return origin->copy_size ? EVOI_TOO_LONG : EVOI_UNCOPIED_SOURCE;
    evo_buffer_print(opening, "  \"world\": \"%s\",\n  \"seed\": \"%" PRIu64 "\"",
                     world->step.model->def.name, world->step.counters.seed);
    evoi_buffer_text(opening, ",\n  \"params\": ");
    evoi_write_params(world, opening);
    if (origin && origin->parts[0])
        write_member(opening, ",\n  ", "parts", origin->parts);
    if (origin) {
        evoi_buffer_text(opening, ",\n  \"source\": ");
        origin->write_copy(origin, opening);
        most -= origin->copy_size < most ? origin->copy_size : most;
    }
    if (config->founder_count == 0)
        return EVOI_NO_LOSS;
    evoi_buffer_text(opening, ",\n  \"founder_genomes\": ");
    return write_genomes(opening, (const evo_genome *const *)config->founders,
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

static evo_buffer begin_note(const evo_world *world, const char *key)
{
    evo_buffer note = {0};
    evo_buffer_print(&note, "    {\"step\": %" PRIu64 ", \"%s\": ", world->step.counters.time, key);
    return note;
}

evo_status evoi_script_note(evo_world *world, const char *entry, evo_error *error)
{
    evoi_script *script = &world->script;
    script->overflowing = script->loss || script->done.size + strlen(entry) > record_limit(world);
    return script->overflowing ? EVO_OK : evoi_script_append(world, &script->done, entry, error);
}

static evo_status end_note(evo_world *world, evo_buffer *note, evo_error *error)
{
    evoi_buffer_text(note, "},\n");
    evo_status status =
        note->incomplete ? EVOI_NO_MEMORY(error) : evoi_script_note(world, note->data, error);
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

static void write_settings(evo_buffer *note, const evo_setting *settings, size_t count)
{
    evoi_buffer_text(note, "{");
    for (size_t i = 0, written = 0; i < count; i++) {
        // Of two values for one key the last counts, and JSON may hold only one.
        size_t later = i + 1;
        while (later < count && strcmp(settings[later].key, settings[i].key) != 0)
            later++;
        if (later == count)
            write_member(note, written++ ? ", " : "", settings[i].key, settings[i].value);
    }
    evoi_buffer_text(note, "}");
}

evo_status evoi_script_note_set(evo_world *world, const evo_setting *settings, size_t count,
                                evo_error *error)
{
    evo_buffer note = begin_note(world, "set");
    write_settings(&note, settings, count);
    return end_note(world, &note, error);
}

evo_status evoi_script_note_seed(evo_world *world, uint64_t seed, evo_error *error)
{
    evo_buffer note = begin_note(world, "seed");
    evo_buffer_print(&note, "\"%" PRIu64 "\"", seed);
    return end_note(world, &note, error);
}

evo_status evoi_script_note_command(evo_world *world, const char *name,
                                    const evo_setting *arguments, size_t count, evo_error *error)
{
    evo_buffer note = begin_note(world, "command");
    evo_buffer_print(&note, "\"%s\", \"arguments\": ", name);
    write_settings(&note, arguments, count);
    return end_note(world, &note, error);
}

evo_status evoi_script_note_spawn(evo_world *world, const char *group,
                                  const evo_genome *const *genomes, size_t count, evo_error *error)
{
    evo_buffer note = begin_note(world, "spawn");
    if (genomes)
        write_genomes(&note, genomes, count, world->script.loss ? 0 : record_limit(world));
    else
        evo_buffer_print(&note, "%zu", count);
    if (group)
        write_member(&note, ", ", "group", group);
    return end_note(world, &note, error);
}

evo_status evoi_script_note_kill(evo_world *world, const uint64_t *ids, size_t count,
                                 evo_error *error)
{
    evo_buffer note = begin_note(world, "kill");
    evoi_buffer_text(&note, "[");
    for (size_t i = 0, most = record_limit(world); i < count && note.size <= most; i++)
        evo_buffer_print(&note, "%s%" PRIu64, i ? ", " : "", ids[i]);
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
    evo_buffer_print(output, "{\n  \"library\": \"%s\",\n  \"rules_version\": %u,\n", evo_version(),
                     world->step.model->def.rules_version);
    evo_buffer_append(output, script->opening.data, script->opening.size);
    evoi_buffer_text(output, ",\n  \"schedule\": [\n");
    bool more = script->next < script->due.size;
    size_t last_comma = !more && script->done.size >= 2 ? 2 : 0;
    evo_buffer_append(output, script->done.data, script->done.size - last_comma);
    evoi_schedule_write(script, output);
    evo_buffer_print(output,
                     "%s  ],\n  \"steps\": %" PRIu64 ",\n  \"hash\": \"%016" PRIx64 "\"\n}\n",
                     more || last_comma ? "\n" : "", world->step.counters.time - script->start_time,
                     evo_world_hash(world));
    return evoi_buffer_status(output, error);
}
