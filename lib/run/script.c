// Writes down how a world starts, and reads and plays what is due.
#include <evosim/snapshot.h>

#include "base/json.h"
#include "base/sort.h"
#include "base/text.h"
#include "genetics/genome.h"
#include "run/world.h"

#include <float.h>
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

size_t evoi_script_limit(const evo_world *world)
{
    double limit = SHORT_RECORD + evoi_world_state_bytes(world) / SHARE_OF_STATE;
    return world->options.full_replay || limit > FULL_RECORD ? FULL_RECORD : (size_t)limit;
}

static void script_empty(evo_world *world, evoi_text *text)
{
    evoi_heap_give(world->step.heap, text->data);
    *text = (evoi_text){0};
}

void evoi_script_drop_record(evo_world *world, evoi_loss loss)
{
    evoi_script *script = &world->script;
    script_empty(world, &script->opening);
    script_empty(world, &script->done);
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

bool evoi_write_genomes(evo_buffer *output, const char *key, const evo_genome *const *genomes,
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
    size_t most = evoi_script_limit(world);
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
    return evoi_write_genomes(opening, "founder_genomes",
                              (const evo_genome *const *)config->founders, config->founder_count,
                              most)
               ? EVOI_NO_LOSS
               : EVOI_TOO_LONG;
}

static evo_status write_opening(evo_world *world, const evo_config *config, evo_error *error)
{
    evo_buffer opening = {0};
    world->script.start_time = world->step.counters.time;
    world->script.first_seed = world->step.counters.seed;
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
    script_empty(world, &world->script.due);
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

// Reads and plays a schedule. The same code does both: with no world, it only checks, so that a
// mistake is reported with its line when the file is read and not a week into the run.

typedef struct stage {
    evo_world *world; // NULL to check alone
    const evo_registry *registry;
    const evoi_values *values;
    const evo_model *model;
    const evo_config *start; // at the world's first step, what the user chose
    bool keeps_seed;         // the user chose that too
} stage;

static evo_status check_setting(const stage *stage, const char *key, const char *text,
                                evo_error *error)
{
    size_t index;
    evoi_value value;
    evo_selector selector;
    bool natural;
    evo_status status =
        evoi_values_parse_change(stage->values, (evo_setting){key, text}, &index, &value, error);
    if (!status && strcmp(key, "selection") == 0)
        status = evoi_registry_selector(stage->registry, text, &selector, &natural, error);
    evoi_value_free(&value);
    return status;
}

// An object stands for its own text, so that an argument that is JSON needs no escapes.
static const char *spell_argument(evo_node node, evo_buffer *text)
{
    if (evo_node_type_of(node) != EVO_NODE_OBJECT)
        return evoi_node_spell(node, text);
    evoi_node_write(node, text);
    return evoi_buffer_status(text, node.error) ? NULL : text->data;
}

// An object's members as text. An absent object has none.
typedef struct members {
    evo_setting *items;
    evo_buffer *texts;
    size_t count;
} members;

static bool is_chosen(const evo_config *start, const char *key)
{
    size_t index = start ? evoi_values_find(&start->values, key, NULL) : SIZE_MAX;
    return index != SIZE_MAX && start->values.items[index].chosen;
}

// Leaves out the parameters that the user chose in `start`, which may be NULL.
static members read_members(evo_node object, const evo_config *start)
{
    size_t most = json_object_size(object.value) + 1;
    members members = {calloc(most, sizeof *members.items), calloc(most, sizeof *members.texts), 0};
    if ((!members.items || !members.texts) && !object.error->status)
        evo_error_set(object.error, EVO_NO_MEMORY, "out of memory");
    for (evo_node node = evo_node_type_of(object) ? evo_node_first(object) : object;
         members.items && members.texts && evo_node_type_of(node); node = evo_node_next(node)) {
        if (is_chosen(start, node.key))
            continue;
        members.items[members.count] =
            (evo_setting){node.key, spell_argument(node, &members.texts[members.count])};
        members.count++;
    }
    return members;
}

static void free_members(members *members)
{
    for (size_t i = 0; i < members->count; i++)
        evo_buffer_free(&members->texts[i]);
    free(members->texts);
    free(members->items);
}

static void play_set(const stage *stage, evo_node entry, evo_node object)
{
    members settings = read_members(object, stage->start);
    if (stage->world && !entry.error->status)
        evo_world_set_together(stage->world, settings.items, settings.count, entry.error);
    for (size_t i = 0; !stage->world && i < settings.count && !entry.error->status; i++) {
        evo_node node = evo_node_get(object, settings.items[i].key);
        if (check_setting(stage, node.key, settings.items[i].value, entry.error))
            evoi_node_blame(node);
    }
    free_members(&settings);
}

static void run_command(const stage *stage, evo_node name, const evo_setting *arguments,
                        size_t count)
{
    if (stage->world) {
        evo_world_command(stage->world, evo_node_text(name), arguments, count, name.error);
        return;
    }
    evo_array commands = stage->model->def.commands;
    size_t index =
        evoi_model_find(stage->model, commands, "command", evo_node_text(name), name.error);
    evoi_values values = {0};
    if (index == SIZE_MAX
        || evoi_values_of_arguments(&values, evo_model_command(stage->model, index), arguments,
                                    count, name.error))
        evoi_node_blame(name);
    evoi_values_free(&values);
}

static void play_command(const stage *stage, evo_node entry, evo_node name)
{
    evo_node_text(name);
    members arguments = read_members(evo_node_get(entry, "arguments"), NULL);
    if (!entry.error->status)
        run_command(stage, name, arguments.items, arguments.count);
    free_members(&arguments);
}

static void play_spawn(const stage *stage, evo_node entry, evo_node what)
{
    evo_node group = evo_node_get(entry, "group");
    const char *name = evo_node_type_of(group) ? evo_node_text(group) : NULL;
    size_t count;
    evo_genome **genomes = NULL;
    if (evo_node_type_of(what) == EVO_NODE_ARRAY)
        genomes = evoi_node_genomes(what, &count);
    else
        count = (size_t)evo_node_integer(what, 0, (int64_t)EVOI_MAX_ROWS);
    if (stage->world && !entry.error->status)
        evo_world_spawn(stage->world, name, (const evo_genome *const *)genomes, count, entry.error);
    evo_genomes_destroy(genomes, count);
}

static void play_kill(const stage *stage, evo_node entry, evo_node list)
{
    size_t count = evo_node_length(list, 0, SIZE_MAX);
    uint64_t *ids = calloc(count + 1, sizeof *ids);
    for (size_t i = 0; ids && i < count; i++)
        ids[i] = (uint64_t)evo_node_integer(evo_node_at(list, i), 1, EVOI_MAX_COUNT);
    if (!ids)
        evo_error_set(entry.error, EVO_NO_MEMORY, "out of memory");
    else if (stage->world && !entry.error->status)
        evo_world_kill(stage->world, ids, count, entry.error);
    free(ids);
}

static void play_column(const stage *stage, evo_node entry, evo_node name)
{
    evo_node table = evo_node_get(entry, "table"), list = evo_node_get(entry, "values");
    const char *column = evo_node_text(name);
    const char *owner = evo_node_type_of(table) ? evo_node_text(table) : NULL;
    size_t count = evo_node_length(list, 0, SIZE_MAX), skipped = 0;
    double *values = calloc(count + 1, sizeof *values);
    bool *where = calloc(count + 1, sizeof *where);
    for (size_t i = 0; values && where && i < count; i++) {
        where[i] = evo_node_type_of(evo_node_at(list, i)) != EVO_NODE_NULL;
        values[i] = where[i] ? evo_node_real(evo_node_at(list, i), -DBL_MAX, DBL_MAX) : 0;
        skipped += !where[i];
    }
    if (!values || !where)
        evo_error_set(entry.error, EVO_NO_MEMORY, "out of memory");
    else if (stage->world && !entry.error->status)
        evo_world_set_column(stage->world, owner, column, values, count, skipped ? where : NULL,
                             entry.error);
    else if (!entry.error->status && !evoi_declares_column(stage->model, owner, column))
        evo_node_fail(name, "%s has no such column that can be set", stage->model->def.name);
    free(where);
    free(values);
}

static void play_seed(const stage *stage, evo_node entry, evo_node node)
{
    evo_buffer text = {0};
    uint64_t seed;
    if (evoi_node_spell(node, &text)) {
        if (evoi_parse_count("seed", text.data, UINT64_MAX, &seed, entry.error))
            evoi_node_blame(node);
        else if (stage->world && !stage->keeps_seed)
            evo_world_reseed(stage->world, seed, entry.error);
    }
    evo_buffer_free(&text);
}

static void play_entry(const stage *stage, evo_node entry)
{
    static const struct {
        const char *keys[5]; // all that it may have; the second tells its kind
        void (*play)(const struct stage *, evo_node, evo_node);
    } kinds[] = {
        {{"step", "set"}, play_set},
        {{"step", "command", "arguments"}, play_command},
        {{"step", "spawn", "group"}, play_spawn},
        {{"step", "kill"}, play_kill},
        {{"step", "column", "table", "values"}, play_column},
        {{"step", "seed"}, play_seed},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        evo_node what = evo_node_get(entry, kinds[i].keys[1]);
        if (!evo_node_type_of(what))
            continue;
        evoi_node_refuse_unknown(entry, kinds[i].keys);
        kinds[i].play(stage, entry, what);
        return;
    }
    evo_node_fail(
        entry, "it needs one of \"set\", \"command\", \"spawn\", \"kill\", \"column\" or \"seed\"");
}

void evoi_schedule_read(evo_node schedule, evo_config *config)
{
    const stage stage = {NULL, config->registry, &config->values, .model = config->model};
    evoi_heap heap = {.budget = SIZE_MAX / 2};
    evoi_scratch scratch = {.heap = &heap};
    size_t count = evo_node_length(schedule, 0, SIZE_MAX);
    double *earliness = evoi_scratch_take(&scratch, count, sizeof *earliness, schedule.error);
    for (size_t i = 0; earliness && i < count; i++) {
        evo_node entry = evo_node_at(schedule, i);
        earliness[i] = -(double)evo_node_integer(evo_node_get(entry, "step"), 0, EVOI_MAX_COUNT);
        play_entry(&stage, entry);
    }
    const size_t *order =
        schedule.error->status ? NULL : evoi_rank(NULL, earliness, count, &scratch, schedule.error);

    evo_buffer *lines = &config->schedule;
    evo_buffer_free(lines);
    config->schedule_end = order && earliness && count ? (uint64_t)-earliness[order[count - 1]] : 0;
    config->has_schedule_seed = config->has_seed;
    config->schedule_seed = config->seed;
    for (size_t i = 0; i < config->values.count; i++)
        config->values.items[i].chosen = false;
    for (size_t i = 0; order && earliness && i < count; i++) {
        evo_buffer_print(lines, "%.0f ", fabs(earliness[order[i]]));
        evoi_node_write(evo_node_at(schedule, order[i]), lines);
        evoi_buffer_text(lines, "\n");
    }
    if (order)
        evoi_buffer_status(lines, schedule.error);
    evoi_scratch_free(&scratch);
}

// The entry of the line at `*at`, which moves on to the next line.
static const char *take_line(const evoi_text *lines, size_t *at, size_t *size)
{
    const char *entry = strchr(lines->data + *at, ' ') + 1;
    *size = strcspn(entry, "\n");
    *at = (size_t)(entry - lines->data) + *size + 1;
    return entry;
}

void evoi_schedule_write(const evoi_script *script, evo_buffer *output)
{
    for (size_t at = script->next, size; at < script->due.size;) {
        evoi_json_line(output, 4);
        const char *entry = take_line(&script->due, &at, &size);
        evo_buffer_append(output, entry, size);
    }
}

// An entry that is wrong is passed over, so that the world can go on. One that fails for any other
// reason stays due, since it might yet succeed.
static evo_status play_next(const stage *stage, evo_error *error)
{
    evo_world *world = stage->world;
    evoi_script *script = &world->script;
    size_t size, after = script->next;
    const char *text = take_line(&script->due, &after, &size);
    evo_error problem = {0};
    evo_json *json;
    if (!evo_json_parse(text, size, "the schedule", &json, &problem)) {
        script->playing = true;
        play_entry(stage, evo_json_root(json, &problem));
        script->playing = false;
    }
    evo_json_destroy(json);
    if (problem.status == EVO_OK || problem.status == EVO_INVALID)
        script->next = after;
    if (!problem.status)
        return EVO_OK;
    return EVOI_FAIL(error, problem.status, "the schedule, at step %" PRIu64 ": %s",
                     world->step.counters.time, problem.message);
}

evo_status evoi_script_play(evo_world *world, const evo_config *config, evo_error *error)
{
    const stage stage = {world, .model = world->step.model, .start = config,
                         .keeps_seed = config && config->has_schedule_seed
                                       && world->step.counters.seed != config->schedule_seed};
    evoi_script *script = &world->script;
    evo_status status = EVO_OK;
    while (script->next < script->due.size && !world->failed
           && strtoull(script->due.data + script->next, NULL, 10) <= world->step.counters.time) {
        evo_status played = play_next(&stage, status ? NULL : error);
        status = status ? status : played;
        if (played && played != EVO_INVALID)
            break;
    }
    if (script->next > 0 && script->next == script->due.size) {
        script_empty(world, &script->due);
        script->next = 0;
    }
    if (status || !script->has_hash || world->step.counters.time != script->hash_time)
        return status;
    script->has_hash = false;
    uint64_t hash = evo_world_hash(world);
    if (hash == script->hash)
        return EVO_OK;
    return EVOI_FAIL(error, EVO_BAD_FILE,
                     "the replay differs: the hash at step %" PRIu64 " is %016" PRIx64
                     ", and the scenario has %016" PRIx64 "; if you edited it, remove its \"hash\"",
                     world->step.counters.time, hash, script->hash);
}
