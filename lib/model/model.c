// Makes a model of a definition: copies it, adds what the engine gives, and finds the mistakes that
// would otherwise show as corrupt memory. The first error sticks, and nothing is done after it.
#include "model/model.h"

#include "base/sized.h"
#include "base/text.h"
#include "model/config.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_STRUCT = 1 << 24 };

// One of the model's structs, and who has claimed each of its bytes.
typedef struct fields {
    const char **owners;
    size_t size;
    evo_error *error;
} fields;

static void require(bool holds, const char *name, const char *complaint, evo_error *error)
{
    if (!holds && !error->status)
        evo_error_set(error, EVO_INVALID, "\"%s\" %s", name ? name : "", complaint);
}

static fields open_fields(size_t size, const char *name, evo_error *error)
{
    require(size <= LARGEST_STRUCT, name, "has a struct of more than 16 MiB", error);
    const char **owners = error->status ? NULL : calloc(size + 1, sizeof *owners);
    if (!owners && !error->status)
        evo_error_set(error, EVO_NO_MEMORY, "out of memory");
    return (fields){owners, owners ? size : 0, error};
}

static void claim(fields fields, const char *name, size_t at, size_t size, size_t count)
{
    size_t alignment = size < sizeof(void *) ? size : sizeof(void *);
    bool inside = size > 0 && at < fields.size && count <= (fields.size - at) / size;
    require(inside && at % alignment == 0, name,
            "has an unknown type, or an `at` that does not suit it and its struct", fields.error);
    for (size_t byte = at; inside && !fields.error->status && byte < at + size * count; byte++) {
        if (fields.owners[byte])
            evo_error_set(fields.error, EVO_INVALID,
                          "\"%s\" and \"%s\" share a field; check each `at`", fields.owners[byte],
                          name);
        fields.owners[byte] = name;
    }
}

// Every descriptor starts with its name.
static void check_names(evo_array array, evo_error *error)
{
    for (size_t i = 0; i < array.count && !error->status; i++) {
        const char *name = *(const char *const *)((const char *)array.items + i * array.item_size);
        require(evoi_is_name(name), name, "is not 1 to 63 small letters, digits and underscores",
                error);
        for (size_t j = 0; j < i && !error->status; j++) {
            const char *const *other =
                (const void *)((const char *)array.items + j * array.item_size);
            require(strcmp(*other, name) != 0, name, "is declared twice, or is one of the engine's",
                    error);
        }
    }
}

static void check_params(evo_array params, size_t bound, fields fields)
{
    check_names(params, fields.error);
    for (size_t i = 0; i < bound; i++) {
        const evo_param *param = (const evo_param *)params.items + i;
        claim(fields, param->name, param->at, evoi_param_size(param->type), 1);
        require(param->type != EVO_INTEGER || (param->min >= -0x1p53 && param->max <= 0x1p53),
                param->name, "has a range beyond 2^53", fields.error);
    }
    // Reading the defaults checks them.
    evoi_values defaults = {0};
    if (!fields.error->status)
        evoi_values_init(&defaults, params, "", fields.error);
    evoi_values_free(&defaults);
}

static void check_column(const evo_table *table, const evo_column *column, fields state)
{
    const char *name = column->name;
    evo_error *error = state.error;
    bool number = evoi_type_is_number(column->type), networks = column->type == EVO_NETWORKS;
    require(evoi_type_size(column->type) > 0, name, "has an unknown type", error);
    require(number || column->length <= 1, name, "cannot be an array of that type", error);
    require(number || table->kind != EVO_GRID, name, "is in a grid, so it must hold numbers",
            error);
    require(!networks || (table->kind != EVO_SINGLE && evo_dense_weight_count(&column->network)),
            name, "needs rows and a valid network shape", error);
    require(column->type != EVO_BRAIN || !evoi_column_is_state(column), name,
            "holds brains, so it must be derived", error);
    require(!(column->flags & (EVO_STATISTIC | EVO_SPREAD)) || (number && column->length <= 1),
            name, "is not one number, so it cannot be a statistic", error);
    require(!(column->flags & EVO_HERITABLE)
                || (table->kind == EVO_AGENTS
                    && (column->type == EVO_GENOME || column->labels
                        || ((number || networks) && column->min < column->max))),
            name, "is heritable, so it must be an agent's genome, or its number with a range",
            error);
    require(!(column->flags & EVO_ANCESTOR) || column->type == EVO_U64, name,
            "holds ids, so it must be EVO_U64", error);
    if (table->kind == EVO_SINGLE)
        claim(state, name, column->at, evoi_type_size(column->type),
              column->length ? column->length : 1);
    else
        claim(state, name, column->at, sizeof(void *), 1);
}

static void check_labels(const evo_model *model, const evo_column *column, evo_error *error)
{
    if (error->status || !column->labels_from)
        return;
    size_t table;
    const evo_column *names = evoi_model_label_column(model, column->labels_from, &table);
    require(names && names->type == EVO_STRING && !(names->flags & EVO_SCRATCH), column->name,
            "has a `labels_from` that is not a column of strings, written as TABLE.COLUMN", error);
    require(evoi_type_is_number(column->type) && !column->labels, column->name,
            "has a `labels_from`, so it must hold numbers and have no `labels`", error);
}

static void check_tables(const evo_model *model, fields state)
{
    check_names(model->def.tables, state.error);
    require(model->def.tables.count > 0, model->def.name, "has no table of agents", state.error);
    const evo_table *table;
    for (size_t t = 0; !state.error->status && (table = evo_model_table(model, t)); t++) {
        require((unsigned)table->kind <= EVO_SINGLE && (table->kind == EVO_AGENTS) == (t == 0),
                table->name, "is of the wrong kind: the first table is EVO_AGENTS, and no other",
                state.error);
        require(strcmp(table->name, "dead") != 0, table->name, "is one of the engine's",
                state.error);
        if (table->kind != EVO_SINGLE)
            claim(state, table->name, table->at, sizeof(size_t), table->kind == EVO_GRID ? 2 : 1);
        check_names(table->columns, state.error);
        for (size_t c = 0; c < table->columns.count; c++)
            check_column(table, (const evo_column *)table->columns.items + c, state);
    }
    // Only when every name is known to be sound.
    for (size_t t = 0; (table = evo_model_table(model, t)); t++)
        for (size_t c = 0; c < table->columns.count; c++)
            check_labels(model, (const evo_column *)table->columns.items + c, state.error);
}

static void check_commands(evo_array commands, evo_error *error)
{
    check_names(commands, error);
    for (size_t i = 0; i < commands.count; i++) {
        const evo_command *command = (const evo_command *)commands.items + i;
        require(command->run, command->name, "has no `run`", error);
        fields arguments = open_fields(command->arguments_size, command->name, error);
        check_params(command->arguments, command->arguments.count, arguments);
        free(arguments.owners);
    }
}

// Tries the settings of a preset or a control on the parameters or arguments that they are for.
static evo_status try_settings(const char *settings, evo_array params, const char *owner,
                               evo_error *error)
{
    evoi_values values;
    if (!evoi_values_init(&values, params, owner, error))
        evoi_preset_apply(&(evo_preset){.settings = settings}, &values, error);
    evoi_values_free(&values);
    return error->status;
}

static void check_presets(const evo_model *model, evo_error *error)
{
    check_names(model->def.presets, error);
    const evo_preset *preset;
    for (size_t i = 0; !error->status && (preset = evo_model_preset(model, i)); i++)
        if (try_settings(preset->settings, model->def.params, model->def.name, error))
            evo_error_set(error, error->status, "preset \"%s\": %s", preset->name, error->message);
}

static void check_control(const evo_model *model, const evo_control *control, bool asks,
                          evo_error *error)
{
    evo_array offered = asks ? model->def.reports : model->def.commands;
    size_t index =
        evoi_model_find(model, offered, asks ? "report" : "command", control->command, error);
    if (index == SIZE_MAX
        || try_settings(control->settings, ((const evo_command *)offered.items)[index].arguments,
                        control->command, error))
        evo_error_set(error, error->status, "control \"%s\": %s", control->name, error->message);
}

static void check_front_end(const evo_model *model, evo_error *error)
{
    const evo_model_def *def = &model->def;
    require(def->pace >= 0 && isfinite(def->pace), def->name, "has a pace that is no speed", error);
    check_names(def->controls, error);
    const evo_control *control;
    for (size_t i = 0; !error->status && (control = evo_model_control(model, i)); i++) {
        bool asks =
            control->gesture == EVO_GESTURE_HOVER || control->gesture == EVO_GESTURE_INSPECT;
        require((unsigned)control->gesture <= EVO_GESTURE_LEAVE && control->command, control->name,
                "needs a known gesture and a command", error);
        if (!error->status)
            check_control(model, control, asks, error);
    }
    evo_array statistics = {model->statistics, model->statistic_count, sizeof *model->statistics};
    for (size_t i = 0; !error->status && i < model->headline_count; i++)
        evoi_model_find(model, statistics, "statistic", def->headlines[i], error);
}

// Whether its declarations make sense. The message does not name the model.
static evo_status check_model(const evo_model *model, evo_error *error)
{
    const evo_model_def *def = &model->def;
    check_names((evo_array){&def->name, 1, sizeof def->name}, error);
    require(def->start && def->step && def->rules_version > 0, def->name,
            "needs a `start`, a `step` and a `rules_version`", error);

    require((double)def->fossils <= evoi_record_keys[EVOI_FOSSILS].max && def->species_gap >= 0
                && def->species_gap <= evoi_record_keys[EVOI_SPECIES_GAP].max,
            def->name, "needs `fossils` and `species_gap` from 0 to a million", error);

    fields state = open_fields(def->state_size, def->name, error);
    check_params(def->params, def->params.count - 1, state);
    check_tables(model, state);
    free(state.owners);

    const evo_param *param;
    for (size_t i = 0; !error->status && (param = evo_model_param(model, i)); i++)
        require(evoi_name_index(evoi_reserved_keys, param->name) < 0 && !param->required,
                param->name, "is one of the engine's keys, or has no default", error);
    check_presets(model, error);
    check_commands(def->commands, error);
    check_commands(def->reports, error);
    check_front_end(model, error);
    const evo_importer *importer;
    for (size_t i = 0; (importer = evo_model_importer(model, i)); i++)
        require(importer->name && importer->detect && importer->configure && importer->start,
                importer->name, "lacks its name or one of its three callbacks", error);
    for (size_t i = 0; i < model->statistic_count; i++)
        for (size_t j = 0; j < i; j++)
            require(strcmp(model->statistics[i].name, model->statistics[j].name) != 0,
                    model->statistics[i].name, "is the name of two statistics", error);
    return error->status;
}

enum { MAX_ITEMS = 4096 };

static const evo_param selection_param = {
    "selection", EVO_TEXT, .text = "natural", .live = true,
    .help = "How parents are chosen: natural, uniform, roulette, rank, tournament, truncation or "
            "assortative (with a strength as in tournament:5), or a registered selector"};

#define PEDIGREE(field) .at = offsetof(evo_agents, field), .flags = EVOI_ENGINE_COLUMN
static const evo_column id_column = {"id", EVO_U64, PEDIGREE(id), .help = "Never reused"};
static const evo_column pedigree_columns[EVOI_PEDIGREE_COLUMNS] = {
    {"parent", EVO_U64, PEDIGREE(parent), .help = "First parent's id; 0 for a founder"},
    {"mate", EVO_U64, PEDIGREE(mate), .help = "Second parent's id, or 0"},
    {"founder", EVO_U64, PEDIGREE(founder), .help = "Where the line of first parents began"},
    {"born", EVO_U64, PEDIGREE(born), .help = "First step after which it was alive"},
    {"generation", EVO_U32, PEDIGREE(generation), .help = "Births since the founder"},
    {"children", EVO_U32, PEDIGREE(children), .help = "Children so far"},
};

const char *const evoi_type_names[] = {"none",   "u8",    "u16",      "i32", "u32",
                                       "i64",    "u64",   "f32",      "f64", "string",
                                       "genome", "brain", "networks", NULL};

size_t evoi_type_size(evo_type type)
{
    static const size_t sizes[] = {
        [EVO_U8] = 1,
        [EVO_U16] = 2,
        [EVO_I32] = 4,
        [EVO_U32] = 4,
        [EVO_I64] = 8,
        [EVO_U64] = 8,
        [EVO_F32] = 4,
        [EVO_F64] = 8,
        [EVO_STRING] = sizeof(void *),
        [EVO_GENOME] = sizeof(void *),
        [EVO_BRAIN] = sizeof(void *),
        [EVO_NETWORKS] = sizeof(uint32_t), // a slot
    };
    return (unsigned)type <= EVO_NETWORKS ? sizes[type] : 0;
}

bool evoi_type_is_number(evo_type type)
{
    return type >= EVO_U8 && type <= EVO_F64;
}

bool evoi_column_is_state(const evo_column *column)
{
    return !(column->flags & (EVO_DERIVED | EVO_SCRATCH));
}

bool evoi_column_is_copied(const evo_column *column)
{
    return evoi_column_is_state(column) || column->flags & EVOI_SPECIES_COLUMN;
}

static void *take(evo_model *model, size_t count, size_t size, evo_error *error)
{
    return error->status ? NULL : evoi_scratch_take(&model->memory, count, size, error);
}

// Replaces `*array` by a copy with items of `size`, and with blank items before and after them.
// Returns the copy. Like all that follows, it does nothing once `error` is set.
static void *adopt(evo_model *model, evo_array *array, size_t least, size_t size, size_t before,
                   size_t after, evo_error *error)
{
    evo_array given = *array;
    *array = (evo_array){0};
    if (!error->status && given.count > 0
        && (!given.items || given.item_size < least || given.count > MAX_ITEMS))
        evo_error_set(error, EVO_INVALID,
                      "an array of declarations has %zu items of %zu bytes; make it with "
                      "EVO_ARRAY, from at most %d",
                      given.count, given.item_size, MAX_ITEMS);
    size_t count = before + given.count + after;
    char *items = take(model, count, size, error);
    if (!items)
        return NULL;
    memset(items, 0, count * size);
    for (size_t i = 0; i < given.count; i++)
        memcpy(items + (before + i) * size, (const char *)given.items + i * given.item_size,
               given.item_size < size ? given.item_size : size);
    *array = (evo_array){items, count, size};
    return items;
}

// `last_field` was the last in 1.0, and stays as it is when a descriptor grows.
#define ADOPT(array, type, last_field, before, after) \
    adopt(model, array, EVOI_SIZE_UP_TO(type, last_field), sizeof(type), before, after, error)

static void adopt_tables(evo_model *model, evo_error *error)
{
    evo_table *tables = ADOPT(&model->def.tables, evo_table, help, 0, 0);
    for (size_t i = 0; i < model->def.tables.count; i++) {
        evo_table *table = &tables[i];
        bool has_ids = table->kind == EVO_AGENTS || table->kind == EVO_ROWS;
        size_t added = table->kind == EVO_AGENTS ? EVOI_PEDIGREE_COLUMNS : 0;
        evo_column *columns = ADOPT(&table->columns, evo_column, help, has_ids, added);
        if (!columns || !has_ids)
            continue;
        columns[0] = id_column;
        memcpy(columns + table->columns.count - added, pedigree_columns, added * sizeof *columns);
        for (size_t c = 0; c < table->columns.count; c++)
            if (columns[c].flags & EVOI_ENGINE_COLUMN)
                columns[c].at += table->at;
    }
}

static void adopt_commands(evo_model *model, evo_array *array, evo_error *error)
{
    evo_command *commands = ADOPT(array, evo_command, help, 0, 0);
    for (size_t i = 0; i < array->count; i++)
        ADOPT(&commands[i].arguments, evo_param, help, 0, 0);
}

// Replaces `*names` by a copy, with `last` after them unless it is NULL. Returns their number.
static size_t adopt_names(evo_model *model, const char *const **names, const char *last,
                          evo_error *error)
{
    const char **copy = take(model, EVOI_MAX_NAMES + 2, sizeof *copy, error);
    if (!copy)
        return 0;
    size_t count = 0;
    for (; *names && (*names)[count]; count++) {
        if (count == EVOI_MAX_NAMES || !evoi_is_name((*names)[count])) {
            evo_error_set(error, EVO_INVALID, "\"%s\" is not a name, or is one more than %d",
                          (*names)[count], EVOI_MAX_NAMES);
            return 0;
        }
        copy[count] = (*names)[count];
    }
    copy[count] = last;
    copy[count + 1] = NULL;
    *names = copy;
    return count + (last != NULL);
}

static void add_statistic(evo_model *model, const char *start, const char *end,
                          evoi_statistic statistic, evo_error *error)
{
    size_t size = start ? strlen(start) + strlen(end) + 1 : 1;
    char *name = take(model, size, 1, error);
    if (!name)
        return;
    evoi_format(name, size, "%s%s", start ? start : "", end);
    statistic.name = name;
    model->statistics[model->statistic_count++] = statistic;
}

// The counters come in the order in which evo_world_statistics() writes them.
static void list_statistics(evo_model *model, evo_error *error)
{
    static const char *const counters[] = {"step",   "population",   "births",
                                           "deaths", "births_total", "deaths_total"};
    const evo_table *tables = model->def.tables.items;
    size_t most = sizeof counters / sizeof *counters + model->cause_count;
    for (size_t t = 0; t < model->def.tables.count; t++)
        most += 2 * tables[t].columns.count;
    model->statistics = take(model, most, sizeof *model->statistics, error);

    for (size_t i = 0; i < sizeof counters / sizeof *counters; i++)
        add_statistic(model, counters[i], "", (evoi_statistic){0}, error);
    for (size_t i = 0; i < model->cause_count; i++)
        add_statistic(model, "deaths_", model->def.causes[i], (evoi_statistic){0}, error);
    for (size_t t = 0; t < model->def.tables.count; t++) {
        bool single = tables[t].kind == EVO_SINGLE;
        for (size_t c = 0; c < tables[t].columns.count; c++) {
            const evo_column *column = (const evo_column *)tables[t].columns.items + c;
            if (column->flags & EVO_STATISTIC)
                add_statistic(model, column->name, single ? "" : "_mean",
                              (evoi_statistic){NULL, t, c, false}, error);
            if (column->flags & EVO_SPREAD)
                add_statistic(model, column->name, "_sd", (evoi_statistic){NULL, t, c, true},
                              error);
        }
    }
}

static void adopt_definition(evo_model *model, evo_error *error)
{
    evo_model_def *def = &model->def;
    evo_param *params = ADOPT(&def->params, evo_param, help, 0, 1);
    if (params)
        params[def->params.count - 1] = selection_param;
    ADOPT(&def->presets, evo_preset, help, 0, 0);
    ADOPT(&def->importers, evo_importer, help, 0, 0);
    ADOPT(&def->legend, evo_legend, colour, 0, 0);
    ADOPT(&def->controls, evo_control, settings, 0, 0);
    adopt_tables(model, error);
    adopt_commands(model, &def->commands, error);
    adopt_commands(model, &def->reports, error);
    model->cause_count = adopt_names(model, &def->causes, "removed", error);
    model->encounter_count = adopt_names(model, &def->encounters, NULL, error);
    model->milestone_count = adopt_names(model, &def->milestones, NULL, error);
    model->headline_count = adopt_names(model, &def->headlines, NULL, error);
    while (def->senses && def->senses[model->sense_count])
        model->sense_count++;
    while (def->actions && def->actions[model->action_count])
        model->action_count++;
    list_statistics(model, error);
}

evo_status evoi_model_create(const evo_model_def *definition, evo_model **model, evo_error *error)
{
    *model = NULL;
    evo_model_def def;
    if (!EVOI_ADOPT(evo_model_def, brain, &def, definition))
        return EVOI_FAIL(error, EVO_INVALID,
                         "a model's size is %zu; set it to sizeof(evo_model_def)",
                         definition->size);
    evo_model *made = calloc(1, sizeof *made);
    if (!made)
        return EVOI_NO_MEMORY(error);
    made->heap.budget = SIZE_MAX / 2;
    made->memory.heap = &made->heap;
    made->def = def;

    evo_error problem = {0};
    adopt_definition(made, &problem);
    if (problem.status || check_model(made, &problem)) {
        evoi_model_destroy(made);
        return EVOI_FAIL(error, problem.status, "model \"%s\": %s",
                         definition->name ? definition->name : "", problem.message);
    }
    *model = made;
    return EVO_OK;
}

void evoi_model_destroy(evo_model *model)
{
    if (model && model->rules)
        model->destroy_rules(model->rules);
    if (model)
        evoi_scratch_free(&model->memory);
    free(model);
}

// Answers questions about what a model declares.

enum { USUAL_PACE = 30 };

static const void *item(evo_array array, size_t index)
{
    return index < array.count ? (const char *)array.items + index * array.item_size : NULL;
}

size_t evoi_model_find(const evo_model *model, evo_array array, const char *what, const char *name,
                       evo_error *error)
{
    // Every descriptor starts with its name.
    for (size_t i = 0; i < array.count; i++)
        if (strcmp(*(const char *const *)item(array, i), name) == 0)
            return i;
    evoi_hint hint = {.wanted = name};
    for (size_t i = 0; error && i < array.count; i++)
        evoi_hint_offer(&hint, *(const char *const *)item(array, i));
    evo_error_set(error, EVO_INVALID, "%s has no %s \"%s\"%s", model->def.name, what, name,
                  evoi_hint_text(&hint));
    return SIZE_MAX;
}

const char *evo_model_name(const evo_model *model)
{
    return model->def.name;
}

const char *evo_model_help(const evo_model *model)
{
    return model->def.help ? model->def.help : "";
}

uint32_t evo_model_rules_version(const evo_model *model)
{
    return model->def.rules_version;
}

double evo_model_pace(const evo_model *model)
{
    return model->def.pace > 0 ? model->def.pace : USUAL_PACE;
}

bool evo_model_y_up(const evo_model *model)
{
    return model->def.y_up;
}

const evo_param *evo_model_param(const evo_model *model, size_t index)
{
    return item(model->def.params, index);
}

const evo_preset *evo_model_preset(const evo_model *model, size_t index)
{
    return item(model->def.presets, index);
}

const evo_table *evo_model_table(const evo_model *model, size_t index)
{
    return item(model->def.tables, index);
}

const evo_command *evo_model_command(const evo_model *model, size_t index)
{
    return item(model->def.commands, index);
}

const evo_command *evo_model_report(const evo_model *model, size_t index)
{
    return item(model->def.reports, index);
}

const evo_importer *evo_model_importer(const evo_model *model, size_t index)
{
    return item(model->def.importers, index);
}

const evo_legend *evo_model_legend(const evo_model *model, size_t index)
{
    return item(model->def.legend, index);
}

const evo_control *evo_model_control(const evo_model *model, size_t index)
{
    return item(model->def.controls, index);
}

const char *evo_model_headline(const evo_model *model, size_t index)
{
    return index < model->headline_count ? model->def.headlines[index] : NULL;
}

const char *evo_model_sense(const evo_model *model, size_t index)
{
    return index < model->sense_count ? model->def.senses[index] : NULL;
}

const char *evo_model_action(const evo_model *model, size_t index)
{
    return index < model->action_count ? model->def.actions[index] : NULL;
}

const evo_param *evo_command_argument(const evo_command *command, size_t index)
{
    return item(command->arguments, index);
}

const char *evo_model_statistic(const evo_model *model, size_t index)
{
    return index < model->statistic_count ? model->statistics[index].name : NULL;
}

size_t evo_model_statistic_count(const evo_model *model)
{
    return model->statistic_count;
}

const evo_column *evoi_model_label_column(const evo_model *model, const char *path, size_t *table)
{
    const evo_table *found;
    for (*table = 0; (found = evo_model_table(model, *table)); ++*table) {
        size_t length = strlen(found->name);
        if (strncmp(path, found->name, length) != 0 || path[length] != '.')
            continue;
        size_t index = evoi_model_find(model, found->columns, "column", path + length + 1, NULL);
        return index == SIZE_MAX ? NULL : (const evo_column *)found->columns.items + index;
    }
    return NULL;
}

const char *evoi_label_in(const char *const *labels, double value)
{
    for (size_t i = 0; labels && labels[i]; i++)
        if ((double)i == value)
            return labels[i];
    return NULL;
}
