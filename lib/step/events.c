#include "base/text.h"
#include "step/step.h"

#include <math.h>
#include <string.h>

enum { ALL_TYPES = 2 * EVO_EVENT_LIFE_HISTORY - 1 };

static bool is_life_history(const evoi_column *column)
{
    return evoi_type_is_number(column->def.type)
           && !(column->def.flags & (EVO_SCRATCH | EVO_HIDDEN));
}

static evo_status create_dead_table(evo_step *step, evo_error *error)
{
    const evoi_table *agents = &step->tables[0];
    evo_column *columns =
        evoi_heap_take(step->heap, agents->column_count + 2, sizeof *columns, error);
    if (!columns)
        return EVO_NO_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < agents->column_count; i++)
        if (is_life_history(&agents->columns[i]) && agents->columns[i].def.length > 0)
            columns[count++] = agents->columns[i].def;
    columns[count++] = (evo_column){"died", EVO_U64, .help = "The step in which it died"};
    columns[count++] =
        (evo_column){"cause", EVO_U8, .labels = step->model->def.causes, .help = "What it died of"};
    evo_table dead = {"dead", EVO_ROWS, .columns = {columns, count, sizeof *columns}};
    evo_status status = evoi_table_init(&step->observer.dead, &dead, step->heap, NULL, error);
    evoi_heap_give(step->heap, columns);
    return status;
}

evo_status evoi_observer_want(evo_step *step, uint32_t types, evo_error *error)
{
    if (types & ~(uint32_t)ALL_TYPES)
        return EVOI_FAIL(error, EVO_INVALID, "%u is not a set of event types", types);
    evoi_observer *observer = &step->observer;
    if (types & EVO_EVENT_LIFE_HISTORY && !observer->dead.column_count
        && create_dead_table(step, error))
        return EVO_NO_MEMORY;
    observer->types = types;
    observer->x = evoi_table_coordinate(&step->tables[0], "x");
    observer->y = evoi_table_coordinate(&step->tables[0], "y");
    observer->next_birth = step->tables[0].next_id;
    return EVO_OK;
}

evo_status evoi_observer_reserve(evo_step *step, evo_event_type type, size_t more, evo_error *error)
{
    evoi_observer *observer = &step->observer;
    if (!(observer->types & type) || observer->count + more <= observer->capacity)
        return EVO_OK;
    size_t capacity = 2 * observer->capacity + 63 + more;
    evo_status status = evoi_heap_resize(step->heap, &observer->events, observer->count, capacity,
                                         sizeof(evo_event), error);
    observer->capacity = status ? observer->capacity : capacity;
    return status;
}

// NULL if such events are not wanted, or on failure.
static evo_event *record(evo_step *step, evo_event_type type, const char *name, size_t row,
                         size_t other)
{
    evoi_observer *observer = &step->observer;
    if (!(observer->types & type) || step->error.status)
        return NULL;
    if (evoi_observer_reserve(step, type, 1, &step->error))
        return NULL;
    const evo_agents *agents = evoi_step_agents(step);
    bool alive = row < agents->count;
    evo_event *event = &observer->events[observer->count++];
    *event = (evo_event){
        .type = type,
        .step = evoi_step_now(step),
        .name = name,
        .text = "",
        .id = alive ? agents->id[row] : 0,
        .other = other < agents->count ? agents->id[other] : 0,
        .x = alive && observer->x ? evoi_column_number(observer->x, row) : NAN,
        .y = alive && observer->y ? evoi_column_number(observer->y, row) : NAN,
    };
    return event;
}

// Births are observed late, when the model has had time to fill in the newborn.
static void observe_births(evo_step *step)
{
    const evo_agents *agents = evoi_step_agents(step);
    size_t row = step->observer.types & EVO_EVENT_BIRTH
                     ? evoi_table_first_from(&step->tables[0], step->observer.next_birth)
                     : agents->count;
    for (; row < agents->count; row++) {
        evo_event *event = record(step, EVO_EVENT_BIRTH, "", row, EVO_NO_ROW);
        if (event)
            event->other = agents->parent[row];
    }
    step->observer.next_birth = step->tables[0].next_id;
}

static void keep_life_histories(evo_step *step, const size_t *rows, size_t count,
                                const uint8_t *fates)
{
    const evoi_table *agents = &step->tables[0];
    evoi_table *dead = &step->observer.dead;
    size_t first = dead->count;
    if (count == 0 || step->error.status || evoi_table_add(dead, count, &step->error))
        return;
    const evoi_column *kept = dead->columns;
    for (const evoi_column *from = agents->columns; from < agents->columns + agents->column_count;
         from++) {
        if (from->def.name != kept->def.name)
            continue;
        for (size_t i = 0; i < count; i++)
            memcpy((char *)kept->data + (first + i) * kept->row_size,
                   (const char *)from->data + rows[i] * from->row_size, from->row_size);
        kept++;
    }
    for (size_t i = 0; i < count; i++) {
        ((uint64_t *)kept[0].data)[first + i] = evoi_step_now(step);
        ((uint8_t *)kept[1].data)[first + i] = (uint8_t)(fates[rows[i]] - 1);
    }
}

void evoi_observe_deaths(evo_step *step, const size_t *rows, size_t count, const uint8_t *fates)
{
    observe_births(step);
    for (size_t i = 0; step->observer.types & EVO_EVENT_DEATH && i < count; i++)
        record(step, EVO_EVENT_DEATH, step->model->def.causes[fates[rows[i]] - 1], rows[i],
               EVO_NO_ROW);
    if (step->observer.types & EVO_EVENT_LIFE_HISTORY)
        keep_life_histories(step, rows, count, fates);
}

void evoi_observe_end(evo_step *step)
{
    observe_births(step);
    if (step->had_agents && step->tables[0].count == 0)
        record(step, EVO_EVENT_EXTINCTION, "", EVO_NO_ROW, EVO_NO_ROW);
}

static bool is_declared(evo_step *step, size_t index, size_t count, const char *function)
{
    if (index >= count)
        evo_step_fail(step, EVO_CALLBACK, "%s called %s with index %zu, but declares only %zu",
                      step->model->def.name, function, index, count);
    return evoi_step_may_change(step, function);
}

void evo_step_encounter(evo_step *step, size_t kind, size_t row, size_t other, double amount)
{
    const evo_model *model = step->model;
    if (!is_declared(step, kind, model->encounter_count, __func__))
        return;
    evo_event *event = record(step, EVO_EVENT_ENCOUNTER, model->def.encounters[kind], row, other);
    if (event)
        event->amount = amount;
}

bool evo_step_reached(const evo_step *step, size_t milestone)
{
    return milestone < EVOI_MAX_NAMES && step->counters.milestones >> milestone & 1;
}

void evo_step_milestone(evo_step *step, size_t milestone, size_t row, size_t other,
                        const char *format, ...)
{
    if (evo_step_reached(step, milestone)
        || !is_declared(step, milestone, step->model->milestone_count, __func__))
        return;
    step->counters.milestones |= UINT64_C(1) << milestone;
    evo_event *event =
        record(step, EVO_EVENT_MILESTONE, step->model->def.milestones[milestone], row, other);
    // Spelled as an error's message is, since it may hold a name that a user chose.
    evo_error *sentence =
        event ? evoi_scratch_take(&step->observer.memory, 1, sizeof *sentence, &step->error) : NULL;
    if (!sentence)
        return;
    va_list args;
    va_start(args, format);
    evoi_error_setv(sentence, EVO_OK, format, args);
    va_end(args);
    event->text = sentence->message;
}

void evoi_observer_free(evoi_observer *observer)
{
    evoi_table_free(&observer->dead);
    evoi_heap_give(observer->memory.heap, observer->events);
    evoi_scratch_free(&observer->memory);
}
