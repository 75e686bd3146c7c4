#include "model/model.h"

#include "base/error.h"
#include "base/sized.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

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
    if (problem.status || evoi_model_check(made, &problem)) {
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
