// The calls of step.h that shape tables and add and remove their rows, and the checks of tables
// that came from a file.
#include "base/sized.h"
#include "base/text.h"
#include "step/step.h"

#include <inttypes.h>
#include <string.h>

evoi_table *evoi_step_table(evo_step *step, size_t index, bool grid, const char *function)
{
    evoi_table *table = index < step->table_count ? &step->tables[index] : NULL;
    if (!table || (grid ? table->kind != EVO_GRID : !evoi_table_has_ids(table)))
        evo_step_fail(step, EVO_CALLBACK, "%s called %s on table %zu, which is no %s",
                      step->model->def.name, function, index, grid ? "grid" : "table of rows");
    return evoi_step_serial(step, function) ? table : NULL;
}

static bool in_layout(evo_step *step, const char *function)
{
    if (step->call != EVOI_LAYOUT)
        evo_step_fail(step, EVO_CALLBACK, "%s called %s outside `layout`", step->model->def.name,
                      function);
    return !evo_step_failed(step);
}

void evo_step_size_grid(evo_step *step, size_t table, size_t width, size_t height)
{
    evoi_table *grid = evoi_step_table(step, table, true, __func__);
    if (!grid || !in_layout(step, __func__))
        return;
    if ((double)width * (double)height > (double)EVOI_MAX_ROWS)
        evo_step_fail(step, EVO_INVALID, "%s would be %zu by %zu; the limit is %zu cells",
                      grid->name, width, height, EVOI_MAX_ROWS);
    else
        grid->grid = (evo_grid){width, height};
}

static evoi_column *column_to_lay_out(evo_step *step, size_t table, const char *name, bool networks,
                                      const char *function)
{
    evoi_column *column = table < step->table_count && step->tables[table].kind != EVO_SINGLE
                              ? evoi_table_column(&step->tables[table], name)
                              : NULL;
    if (!column || column->def.flags & EVOI_ENGINE_COLUMN
        || (networks ? column->def.type != EVO_NETWORKS : !evoi_type_is_number(column->def.type)))
        evo_step_fail(step, EVO_CALLBACK, "%s called %s on \"%s\", which is no such column",
                      step->model->def.name, function, name);
    return in_layout(step, function) ? column : NULL;
}

void evo_step_size_column(evo_step *step, size_t table, const char *column, size_t length)
{
    evoi_column *found = column_to_lay_out(step, table, column, false, __func__);
    if (found && (length > INT32_MAX || found->def.flags & (EVO_STATISTIC | EVO_SPREAD)))
        evo_step_fail(step, EVO_INVALID, "%s cannot hold %zu numbers a row", column, length);
    else if (found)
        evoi_column_set_length(found, length);
}

void evo_step_size_networks(evo_step *step, size_t table, const char *column,
                            const evo_dense *shape)
{
    evoi_column *found = column_to_lay_out(step, table, column, true, __func__);
    if (found && !evo_dense_weight_count(shape))
        evo_step_fail(step, EVO_INVALID, "%s needs 2 to %d layers of at most %d units", column,
                      EVO_DENSE_MAX_LAYERS, EVO_DENSE_MAX_UNITS);
    else if (found)
        evoi_column_set_shape(found, shape);
}

static evoi_table *table_to_change(evo_step *step, size_t table, const char *function)
{
    return evoi_step_may_change(step, function) ? evoi_step_table(step, table, false, function)
                                                : NULL;
}

bool evo_step_reserve(evo_step *step, size_t table, size_t rows)
{
    evoi_table *found = table_to_change(step, table, __func__);
    return found && !evoi_table_reserve(found, rows, &step->error);
}

const evo_agents *evoi_step_agents(const evo_step *step)
{
    return (const evo_agents *)((const char *)step->state + step->tables[0].at);
}

uint64_t evoi_step_deaths(const evo_step *step)
{
    uint64_t deaths = 0;
    for (size_t cause = 0; cause < step->model->cause_count; cause++)
        deaths += step->counters.deaths[cause];
    return deaths;
}

// Births are observed once the model has returned, when a command could no longer be taken back.
static bool reserve_births(evo_step *step, const evoi_table *table, size_t count)
{
    if (step->call != EVOI_COMMAND || table->kind != EVO_AGENTS || count > EVOI_MAX_ROWS)
        return true;
    size_t unobserved = table->count - evoi_table_first_from(table, step->observer.next_birth);
    return !evoi_observer_reserve(step, EVO_EVENT_BIRTH, unobserved + count, &step->error);
}

size_t evo_step_add(evo_step *step, size_t table, size_t count)
{
    evoi_table *found = table_to_change(step, table, __func__);
    if (!found || !reserve_births(step, found, count) || evoi_table_add(found, count, &step->error))
        return EVO_NO_ROW;
    step->changed = true;
    if (step->call == EVOI_STEP && found->count > found->step_peak)
        found->step_peak = found->count;
    size_t first = found->count - count;
    if (found->kind == EVO_AGENTS) {
        const evo_agents *agents = evoi_step_agents(step);
        for (size_t row = first; row < found->count; row++) {
            agents->founder[row] = agents->id[row];
            agents->born[row] = evoi_step_now(step);
        }
        step->counters.births += count;
    }
    return first;
}

size_t evo_step_add_child(evo_step *step, size_t parent, size_t mate)
{
    const evo_agents *agents = evoi_step_agents(step);
    if (parent >= agents->count || (mate >= agents->count && mate != EVO_NO_ROW))
        evo_step_fail(step, EVO_CALLBACK, "%s named a parent that is not among the %zu rows",
                      step->model->def.name, agents->count);
    size_t child = evo_step_add(step, 0, 1);
    if (child != EVO_NO_ROW)
        evoi_step_set_parents(step, child, parent, mate);
    return child;
}

void evoi_step_set_parents(evo_step *step, size_t child, size_t parent, size_t mate)
{
    const evo_agents *agents = evoi_step_agents(step);
    step->has_bred |= step->call == EVOI_STEP;
    uint32_t generation = agents->generation[parent];
    agents->parent[child] = agents->id[parent];
    agents->founder[child] = agents->founder[parent];
    agents->children[parent]++;
    if (step->records.species.columns)
        evoi_species_join(step, child, evoi_species_of(step)[parent]);
    if (mate != EVO_NO_ROW) {
        agents->mate[child] = agents->id[mate];
        agents->children[mate] += mate != parent;
        generation = agents->generation[mate] > generation ? agents->generation[mate] : generation;
    }
    agents->generation[child] = generation + 1;
}

// Few rows go at a time, so fates are passed over a word at a time.
static size_t list_doomed(const uint8_t *fates, size_t count, size_t *rows)
{
    size_t doomed = 0;
    for (size_t row = 0; row < count; row += 8) {
        uint64_t word = 0;
        if (row + 8 <= count)
            memcpy(&word, fates + row, 8);
        else
            memcpy(&word, fates + row, count - row);
        while (word) {
            int byte = __builtin_ctzll(word) / 8;
            rows[doomed++] = row + (size_t)byte;
            word &= ~(UINT64_C(0xff) << 8 * byte);
        }
    }
    return doomed;
}

// A command's first removal takes a list that will do for any table, so that no later one is
// refused.
static size_t *list_for_command(evo_step *step)
{
    size_t room = 1;
    for (const evoi_table *table = step->tables; table < step->tables + step->table_count; table++)
        room = evoi_table_has_ids(table) && table->count > room ? table->count : room;
    if (room > step->doomed_room)
        step->doomed = evoi_step_take(step, step->doomed_room = room, sizeof *step->doomed);
    return step->doomed;
}

void evo_step_remove(evo_step *step, size_t table, const uint8_t *fates)
{
    evoi_table *found = table_to_change(step, table, __func__);
    size_t *rows = found && step->call == EVOI_COMMAND ? list_for_command(step) : NULL;
    evoi_scratch mark = step->scratch;
    if (found && step->call != EVOI_COMMAND)
        rows = evoi_step_take(step, found->count, sizeof *rows);
    if (!rows)
        return;
    size_t count = list_doomed(fates, found->count, rows);
    if (found->kind == EVO_AGENTS) {
        for (size_t i = 0; i < count; i++) {
            if (fates[rows[i]] > step->model->cause_count) {
                evo_step_fail(step, EVO_CALLBACK, "%s gave fate %d, but declares only %zu causes",
                              step->model->def.name, fates[rows[i]], step->model->cause_count - 1);
                return;
            }
            step->counters.deaths[fates[rows[i]] - 1]++;
        }
        evoi_observe_deaths(step, rows, count, fates);
        evoi_lineage_record(step, rows, count);
    }
    if (step->error.status)
        return;
    if (found->kind == EVO_AGENTS)
        evoi_species_leave(step, rows, count);
    step->changed |= count > 0;
    step->removed |= count > 0;
    evoi_table_remove(found, rows, count, &step->threads);
    evoi_scratch_rewind(&step->scratch, &mark);
}

size_t evo_step_find(const evo_step *step, size_t table, uint64_t id)
{
    return table < step->table_count ? evoi_table_find(&step->tables[table], id) : EVO_NO_ROW;
}

void evo_step_set_text(evo_step *step, const char **place, const char *text)
{
    if (!evoi_step_serial(step, __func__))
        return;
    evoi_heap *heap = step->heap;
    char *copy = text ? evoi_object_copy(heap, text, strlen(text) + 1, &step->error) : NULL;
    if (text && !copy)
        return;
    evoi_object_give((char *)*place);
    *place = copy;
}

bool evo_step_restore(evo_step *step, const evo_past *past)
{
    evoi_table *table = &step->tables[0];
    evo_past own;
    if (!EVOI_ADOPT(evo_past, deaths, &own, past) || step->call != EVOI_START
        || table->next_id != 1)
        evo_step_fail(step, EVO_CALLBACK,
                      "%s must call %s before it adds any agent, with `size` set",
                      step->model->def.name, __func__);
    past = &own;
    uint64_t last = 0;
    for (size_t i = 0; i < past->count && !evo_step_failed(step); last = past->ids[i++])
        if (past->ids[i] <= last || past->ids[i] > INT64_MAX)
            evo_step_fail(step, EVO_BAD_FILE, "id %" PRIu64 " is repeated or out of order",
                          past->ids[i]);
    step->counters.time = past->step;
    if (evo_step_add(step, 0, past->count) == EVO_NO_ROW)
        return false;

    for (size_t row = 0; row < past->count; row++)
        ((uint64_t *)table->columns[0].data)[row] = evoi_step_agents(step)->founder[row] =
            past->ids[row];
    table->next_id = past->next_id > last ? past->next_id : last + 1;
    for (size_t cause = 0; past->deaths && cause + 1 < step->model->cause_count; cause++)
        step->counters.deaths[cause] = past->deaths[cause];
    step->counters.births += evoi_step_deaths(step);
    step->counters.births_before = step->counters.deaths_before = evoi_step_deaths(step);
    return true;
}

static void refuse(evo_step *step, const evoi_table *table, const evoi_column *column, size_t row,
                   double value, double min, double max)
{
    char texts[3][EVOI_NUMBER_MAX];
    evo_step_fail(step, EVO_BAD_FILE, "%s.%s in row %zu is %s; expected %s to %s", table->name,
                  column->def.name, row, evoi_format_double(texts[0], value),
                  evoi_format_double(texts[1], min), evoi_format_double(texts[2], max));
}

static void check_range(evo_step *step, const evoi_table *table, const evoi_column *column)
{
    double min, max;
    size_t length = column->def.length;
    bool networks = column->def.type == EVO_NETWORKS;
    if (!evoi_column_is_state(&column->def) || !evoi_column_range(&column->def, &min, &max)
        || !(networks || evoi_type_is_number(column->def.type)))
        return;
    float *weights = evoi_step_take(step, networks ? length : 0, sizeof *weights);
    for (size_t row = 0; row < table->count && !step->error.status; row++) {
        if (networks && evoi_networks_within(&column->networks, row, min, max))
            continue;
        if (networks)
            evo_networks_read(&column->networks, row, weights);
        for (size_t i = 0; i < length; i++) {
            double value = networks ? weights[i] : evoi_column_number(column, row * length + i);
            if (!(value >= min && value <= max))
                refuse(step, table, column, row, value, min, max);
        }
    }
}

static void check_ids(evo_step *step, const evoi_table *table)
{
    const uint64_t *ids = table->columns[0].data;
    if (table->next_id == 0 || table->next_id > EVOI_MAX_COUNT)
        evo_step_fail(step, EVO_BAD_FILE, "the next id of %s is %" PRIu64, table->name,
                      table->next_id);
    for (size_t row = 0; row < table->count; row++)
        if (ids[row] <= (row ? ids[row - 1] : 0) || ids[row] >= table->next_id)
            evo_step_fail(step, EVO_BAD_FILE,
                          "%s.id in row %zu is %" PRIu64 ", which is out of order", table->name,
                          row, ids[row]);
}

void evoi_step_check_ranges(evo_step *step, const evoi_table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        check_range(step, table, &table->columns[i]);
}

void evoi_step_verify(evo_step *step)
{
    for (const evoi_table *table = step->tables; table < step->tables + step->table_count;
         table++) {
        if (evoi_table_has_ids(table))
            check_ids(step, table);
        evoi_step_check_ranges(step, table);
    }
    if (!step->error.status && step->model->def.verify)
        step->model->def.verify(step);
}
