#include "base/error.h"
#include "base/text.h"
#include "run/world.h"

#include <math.h>
#include <string.h>

enum { ALL_TYPES = 2 * EVO_EVENT_LIFE_HISTORY - 1 };

static bool is_life_history(const evoi_column *column)
{
    return evoi_type_is_number(column->def.type)
           && !(column->def.flags & (EVO_SCRATCH | EVO_HIDDEN));
}

static evo_status create_dead_table(evo_world *world, evo_error *error)
{
    const evoi_table *agents = &world->tables[0];
    evo_column *columns =
        evoi_heap_take(world->heap, agents->column_count + 2, sizeof *columns, error);
    if (!columns)
        return EVO_NO_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < agents->column_count; i++)
        if (is_life_history(&agents->columns[i]) && agents->columns[i].def.length > 0)
            columns[count++] = agents->columns[i].def;
    columns[count++] = (evo_column){"died", EVO_U64, .help = "The step in which it died"};
    columns[count++] = (evo_column){"cause", EVO_U8, .labels = world->model->def.causes,
                                    .help = "What it died of"};
    evo_table dead = {"dead", EVO_ROWS, .columns = {columns, count, sizeof *columns}};
    evo_status status = evoi_table_init(&world->observer.dead, &dead, world->heap, NULL, error);
    evoi_heap_give(world->heap, columns);
    return status;
}

evo_status evo_world_observe(evo_world *world, uint32_t types, evo_observe_fn *observe, void *user,
                             evo_error *error)
{
    evo_status status = evoi_world_ready(world, true, error);
    if (status)
        return status;
    if (types & ~(uint32_t)ALL_TYPES)
        return EVOI_FAIL(error, EVO_INVALID, "%u is not a set of event types", types);
    evoi_observer *observer = &world->observer;
    if (types & EVO_EVENT_LIFE_HISTORY && !observer->dead.column_count
        && (status = create_dead_table(world, error)))
        return status;
    observer->types = observe ? types : 0;
    observer->callback = observe;
    observer->user = user;
    observer->x = evoi_table_coordinate(&world->tables[0], "x");
    observer->y = evoi_table_coordinate(&world->tables[0], "y");
    observer->next_birth = world->tables[0].next_id;
    return EVO_OK;
}

evo_status evoi_observer_reserve(evo_world *world, evo_event_type type, size_t more,
                                 evo_error *error)
{
    evoi_observer *observer = &world->observer;
    if (!(observer->types & type) || observer->count + more <= observer->capacity)
        return EVO_OK;
    size_t capacity = 2 * observer->capacity + 63 + more;
    evo_status status = evoi_heap_resize(world->heap, &observer->events, observer->count, capacity,
                                         sizeof(evo_event), error);
    observer->capacity = status ? observer->capacity : capacity;
    return status;
}

// NULL if such events are not wanted, or on failure.
static evo_event *record(evo_step *step, evo_event_type type, const char *name, size_t row,
                         size_t other)
{
    evo_world *world = step->world;
    evoi_observer *observer = &world->observer;
    if (!(observer->types & type) || step->error.status)
        return NULL;
    if (evoi_observer_reserve(world, type, 1, &step->error))
        return NULL;
    const evo_agents *agents = evoi_world_agents(world);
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
    evo_world *world = step->world;
    const evo_agents *agents = evoi_world_agents(world);
    size_t row = world->observer.types & EVO_EVENT_BIRTH
                     ? evoi_table_first_from(&world->tables[0], world->observer.next_birth)
                     : agents->count;
    for (; row < agents->count; row++) {
        evo_event *event = record(step, EVO_EVENT_BIRTH, "", row, EVO_NO_ROW);
        if (event)
            event->other = agents->parent[row];
    }
    world->observer.next_birth = world->tables[0].next_id;
}

static void keep_life_histories(evo_step *step, const size_t *rows, size_t count,
                                const uint8_t *fates)
{
    const evoi_table *agents = &step->world->tables[0];
    evoi_table *dead = &step->world->observer.dead;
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
    evo_world *world = step->world;
    observe_births(step);
    for (size_t i = 0; world->observer.types & EVO_EVENT_DEATH && i < count; i++)
        record(step, EVO_EVENT_DEATH, world->model->def.causes[fates[rows[i]] - 1], rows[i],
               EVO_NO_ROW);
    if (world->observer.types & EVO_EVENT_LIFE_HISTORY)
        keep_life_histories(step, rows, count, fates);
}

void evoi_observe_end(evo_step *step)
{
    observe_births(step);
    if (step->had_agents && step->world->tables[0].count == 0)
        record(step, EVO_EVENT_EXTINCTION, "", EVO_NO_ROW, EVO_NO_ROW);
}

static bool is_declared(evo_step *step, size_t index, size_t count, const char *function)
{
    if (index >= count)
        evo_step_fail(step, EVO_CALLBACK, "%s called %s with index %zu, but declares only %zu",
                      step->world->model->def.name, function, index, count);
    return evoi_step_may_change(step, function);
}

void evo_step_encounter(evo_step *step, size_t kind, size_t row, size_t other, double amount)
{
    const evo_model *model = step->world->model;
    if (!is_declared(step, kind, model->encounter_count, __func__))
        return;
    evo_event *event = record(step, EVO_EVENT_ENCOUNTER, model->def.encounters[kind], row, other);
    if (event)
        event->amount = amount;
}

bool evo_step_reached(const evo_step *step, size_t milestone)
{
    return milestone < EVOI_MAX_NAMES && step->world->counters.milestones >> milestone & 1;
}

void evo_step_milestone(evo_step *step, size_t milestone, size_t row, size_t other,
                        const char *format, ...)
{
    evo_world *world = step->world;
    if (evo_step_reached(step, milestone)
        || !is_declared(step, milestone, world->model->milestone_count, __func__))
        return;
    world->counters.milestones |= UINT64_C(1) << milestone;
    evo_event *event =
        record(step, EVO_EVENT_MILESTONE, world->model->def.milestones[milestone], row, other);
    // Spelled as an error's message is, since it may hold a name that a user chose.
    evo_error *sentence =
        event ? evoi_scratch_take(&world->observer.memory, 1, sizeof *sentence, &step->error)
              : NULL;
    if (!sentence)
        return;
    va_list args;
    va_start(args, format);
    evoi_error_setv(sentence, EVO_OK, format, args);
    va_end(args);
    event->text = sentence->message;
}

evo_status evoi_observer_tell(evo_world *world, evo_error *error)
{
    evoi_observer *observer = &world->observer;
    // What a schedule does is told together with the step that it follows.
    if (world->script.playing || (observer->count == 0 && observer->dead.count == 0))
        return EVO_OK;
    evo_error reported = {0};
    observer->running = true;
    evo_status status =
        observer->callback(world, observer->events, observer->count, observer->user, &reported);
    observer->running = false;
    observer->count = observer->dead.count = 0;
    evoi_scratch_reset(&observer->memory);
    return status ? evoi_callback_failed(error, status, &reported, "the observer") : EVO_OK;
}

void evoi_observer_free(evoi_observer *observer)
{
    evoi_table_free(&observer->dead);
    evoi_heap_give(observer->memory.heap, observer->events);
    evoi_scratch_free(&observer->memory);
}
