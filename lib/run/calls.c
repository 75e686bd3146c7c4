// Calling the model: the way in, the way out, the step itself, and taking one back.
#include "base/mix.h"
#include "base/text.h"
#include "observe/observe.h"
#include "run/world.h"

#include <inttypes.h>
#include <math.h>

evo_status evoi_world_ready(const evo_world *world, bool to_change, evo_error *error)
{
    if (!world)
        return EVOI_FAIL(error, EVO_INVALID, "the world is NULL");
    if (world->step.call != EVOI_IDLE || (to_change && world->observing))
        return EVOI_FAIL(error, EVO_BUSY, "a world cannot do that from inside its own callback");
    if (world->failed)
        return EVOI_FAIL(error, EVO_FAILED,
                         "an earlier error left the world half changed after step %" PRIu64,
                         world->step.counters.time);
    return EVO_OK;
}

evo_step *evoi_world_enter(evo_world *world, evoi_call call)
{
    evo_step *step = &world->step;
    const evoi_counters *counters = &world->step.counters;
    uint64_t occasion = call == EVOI_STEP ? 0 : call == EVOI_COMMAND ? 2 + counters->commands : 1;
    uint64_t key = evoi_key_branch(evo_random_seed(counters->seed).key, counters->time);
    step->key = evoi_key_branch(key, occasion);
    step->call = call;
    step->float_mode = evoi_float_enter();
    step->changed = step->removed = false;
    for (size_t i = 0; i < world->step.table_count; i++)
        world->step.tables[i].first_new_id = world->step.tables[i].first_unconfined_id =
            world->step.tables[i].next_id;
    step->had_agents = world->step.tables[0].count > 0;
    step->error.status = EVO_OK;
    step->doomed_room = 0;
    step->output = NULL;
    step->founders = NULL;
    step->founder_count = 0;
    atomic_store_explicit(&step->founders_used, false, memory_order_relaxed);
    step->drawing = NULL;
    return step;
}

// Unless `all_rows`, it looks only at single values and at rows that the present call has added.
static evo_status adopt(evo_world *world, bool all_rows, evo_error *error)
{
    evo_status status = EVO_OK;
    for (size_t i = 0; i < world->step.table_count && !status; i++) {
        const evoi_table *table = &world->step.tables[i];
        if (table->has_objects)
            status = evoi_table_adopt(table, all_rows ? 0 : evoi_table_first_new(table), error);
    }
    return status;
}

evo_status evoi_world_leave(evo_world *world, evo_error *error)
{
    evo_step *step = &world->step;
    evoi_call call = step->call;
    if (step->changed && !step->error.status)
        adopt(world, false, &step->error);
    if (call >= EVOI_START && !step->error.status)
        evoi_observe_end(step);
    evo_status status = evoi_error_pass(&step->error, error);
    step->call = EVOI_IDLE;
    evoi_scratch_reset(&world->step.scratch);
    evoi_float_leave(step->float_mode);
    if (call < EVOI_START)
        return status;
    if (status) {
        world->failed = call != EVOI_COMMAND || status != EVO_INVALID || step->changed;
        return status;
    }
    world->step.counters.commands += call == EVOI_COMMAND;
    return EVO_OK;
}

evo_status evoi_world_call(evo_world *world, evoi_call call, void (*callback)(evo_step *),
                           evo_error *error)
{
    if (!callback)
        return EVO_OK;
    callback(evoi_world_enter(world, call));
    return evoi_world_leave(world, error);
}

evo_status evoi_world_rebuild(evo_world *world, evo_error *error)
{
    evo_status status = evoi_world_call(world, EVOI_OBSERVE, world->step.model->def.rebuild, error);
    world->step.retuned = false;
    if (!status)
        status = adopt(world, true, error);
    world->failed = status != EVO_OK;
    return status;
}

evo_status evo_world_observe(evo_world *world, uint32_t types, evo_observe_fn *observe, void *user,
                             evo_error *error)
{
    evo_status status = evoi_world_ready(world, true, error);
    if (status || (status = evoi_observer_want(&world->step, types, error)))
        return status;
    world->step.observer.types = observe ? types : 0;
    world->observe = observe;
    world->observe_user = user;
    return EVO_OK;
}

evo_status evoi_world_record(evo_world *world, evoi_moment moment, evo_error *error)
{
    if (!world->step.records.fossils.columns && !world->step.records.species.columns)
        return EVO_OK;
    evo_step *step = evoi_world_enter(world, EVOI_OBSERVE);
    evoi_species_update(step, moment);
    if (!step->error.status)
        evoi_fossils_update(step, moment);
    return evoi_world_leave(world, error);
}

evo_status evoi_world_tell(evo_world *world, evo_error *error)
{
    evoi_observer *observer = &world->step.observer;
    // What a schedule does is told together with the step that it follows.
    if (world->script.playing || (observer->count == 0 && observer->dead.count == 0))
        return EVO_OK;
    evo_error reported = {0};
    world->observing = true;
    evo_status status =
        world->observe(world, observer->events, observer->count, world->observe_user, &reported);
    world->observing = false;
    observer->count = observer->dead.count = 0;
    evoi_scratch_reset(&observer->memory);
    return status ? evoi_callback_failed(error, status, &reported, "the observer") : EVO_OK;
}

// Takes back a step or command that failed, so that the world keeps all that it had finished.
//
// New rows and counters can always be taken back. Anything else needs a copy of the state. That
// costs a good part of a step, so it is made only where a user's callback might fail.

static bool undo_copies(const evo_world *world)
{
    if (world->options.rollback != EVOI_ROLLBACK_AUTO)
        return world->options.rollback == EVOI_ROLLBACK_ON;
    return world->step.model->def.rollback || world->step.controller_count > 0
           || (!world->step.natural && world->step.selector.custom);
}

void evoi_undo_free(evo_world *world)
{
    evoi_undo *undo = &world->undo;
    for (size_t i = 0; undo->tables && i < world->step.table_count; i++)
        if (undo->tables[i].heap)
            evoi_table_free(&undo->tables[i]);
    evoi_heap_give(world->step.heap, undo->tables);
    evoi_heap_give(world->step.heap, undo->state);
    undo->tables = undo->state = NULL;
    undo->copied = false;
}

static evo_status lay_out_copy(evo_world *world, evo_error *error)
{
    evoi_undo *undo = &world->undo;
    if (!(undo->state =
              evoi_heap_take(world->step.heap, 1, world->step.model->def.state_size, error))
        || !(undo->tables = evoi_heap_take(world->step.heap, world->step.table_count,
                                           sizeof *undo->tables, error)))
        return EVO_NO_MEMORY;
    for (size_t i = 0; i < world->step.table_count; i++) {
        evoi_table *table = &undo->tables[i];
        if (evoi_table_init(table, evo_model_table(world->step.model, i), world->step.heap,
                            undo->state, error))
            return EVO_NO_MEMORY;
        for (size_t j = 0; j < world->step.tables[i].column_count; j++) {
            const evo_column *column = &world->step.tables[i].columns[j].def;
            if (j == table->column_count && evoi_table_add_column(table, column, error))
                return EVO_NO_MEMORY;
            if (column->type == EVO_NETWORKS)
                evoi_column_set_shape(&table->columns[j], &column->network);
            else if (evoi_type_is_number(column->type))
                evoi_column_set_length(&table->columns[j],
                                       evoi_column_is_copied(column) ? column->length : 0);
        }
    }
    return EVO_OK;
}

evo_status evoi_undo_prepare(evo_world *world, evo_error *error)
{
    evoi_undo *undo = &world->undo;
    undo->counters = world->step.counters;
    undo->events = world->step.observer.count;
    undo->life_histories = world->step.observer.dead.count;
    undo->ancestors = world->step.lineage.count;
    undo->copied = undo_copies(world);
    evo_status status = undo->copied && !undo->tables ? lay_out_copy(world, error) : EVO_OK;
    for (size_t i = 0; undo->copied && i < world->step.table_count && !status; i++)
        status = evoi_table_copy(&undo->tables[i], &world->step.tables[i], error);
    if (status || !undo->copied)
        evoi_undo_free(world);
    return status;
}

void evoi_undo_apply(evo_world *world)
{
    const evoi_undo *undo = &world->undo;
    world->step.counters = undo->counters;
    world->step.observer.count = undo->events;
    world->step.observer.dead.count = undo->life_histories;
    world->step.lineage.count = undo->ancestors;
    evoi_scratch_free(&world->step.scratch);
    world->failed = false;
    for (size_t i = 0; i < world->step.table_count; i++) {
        evoi_table *table = &world->step.tables[i];
        if (evoi_table_has_ids(table)) {
            evoi_table_truncate(table, undo->copied ? 0 : evoi_table_first_new(table));
            table->next_id = table->first_new_id;
        }
        if (undo->copied && evoi_table_copy(table, &undo->tables[i], NULL))
            world->failed = true;
    }
    world->step.observer.next_birth = world->step.tables[0].next_id;
    if (world->failed)
        return;
    evoi_species_count(&world->step);
    evoi_world_rebuild(world, NULL);
}

// Sets memory aside for a world's steps.

// Room for a step's working memory, and for other tables to fill.
enum { ALLOWANCE = 8 << 20, ALLOWANCE_PER_AGENT = 1024 };

// The record of the dead grows to some five nodes an agent, and pruning makes a tree of them all.
enum { NODES_PER_AGENT = 24, EVENTS_PER_AGENT = 12 };

// Every date of the fossils, for four groups.
enum { FOSSIL_SAMPLES = 4 * 26 };

// A table keeps its room until it is this many times too large, so that one which swings does not
// keep moving.
enum { SPARSENESS = 4, LEAST_WORTH_SHRINKING = 256 };

double evoi_world_state_bytes(const evo_world *world)
{
    double bytes = 0;
    for (size_t i = 0; i < world->step.table_count; i++)
        bytes += (double)world->step.tables[i].count * evoi_table_row_bytes(&world->step.tables[i]);
    return bytes;
}

// Before a step: gives back the room that tables have long ceased to need, and takes what they soon
// will. If this fails, the world is as it was.
// Memory that runs out inside a step costs the run, and before one costs nothing. So a table gets
// ahead of time as many more rows as the last step needed, and some more.
static evo_status fit_tables(evo_world *world, evo_error *error)
{
    if (world->step.heap->reserve.regions)
        return EVO_OK;
    bool shrunk = false;
    evo_status status = EVO_OK;
    for (size_t i = 0; i < world->step.table_count && !status; i++) {
        evoi_table *table = &world->step.tables[i];
        if (!evoi_table_has_ids(table))
            continue;
        size_t rise = table->step_peak - table->step_start, rows = table->count;
        if (table->step_peak > 0)
            rows += rise + rise / 2 + rows / 32 + 16;
        if (table->capacity > SPARSENESS * rows + LEAST_WORTH_SHRINKING) {
            evoi_table_shrink(table, rows + rows / 4 + 16);
            shrunk = true;
        }
        if (rows > table->capacity || table->has_networks)
            status = evoi_table_reserve(table, rows, error);
    }
    // Working memory grows with the population.
    const evoi_table *agents = &world->step.tables[0];
    if (!status && agents->step_peak > agents->step_start)
        status =
            evoi_heap_afford(world->step.heap, evoi_scratch_appetite(&world->step.scratch), error);
    if (!shrunk)
        return status;
    evoi_scratch_free(&world->step.scratch);
    evoi_undo_free(world);
    evo_status rebuilt = evoi_world_rebuild(world, status ? NULL : error);
    return status ? status : rebuilt;
}

static double observing_bytes(const evo_world *world)
{
    double bytes = 0;
    if (world->options.lineage.mode != EVOI_OFF)
        bytes +=
            NODES_PER_AGENT
            * (double)(sizeof(evo_tree_node) + world->options.lineage.trait_count * sizeof(double));
    if (world->step.observer.types)
        bytes += EVENTS_PER_AGENT * sizeof(evo_event);
    return bytes + 3 * evoi_table_row_bytes(&world->step.observer.dead);
}

// What the world holds now is the best guide to what it will. Twice as much lets a generation
// stand beside its parents, or a table move as it grows.
static double allowance(const evo_world *world, size_t agents)
{
    double held = (double)world->step.heap->object_bytes;
    for (size_t i = 1; i < world->step.table_count; i++)
        if (world->step.tables[i].kind == EVO_ROWS)
            held +=
                (double)world->step.tables[i].count * evoi_table_row_bytes(&world->step.tables[i]);
    double sample = fmin(world->options.records.of[EVOI_FOSSILS], (double)agents);
    double fossils = FOSSIL_SAMPLES * sample * evoi_table_row_bytes(&world->step.records.fossils);
    double population = (double)evo_world_population(world), growth = 1;
    if (world->step.tables[0].has_objects && population > 0 && (double)agents > population)
        growth = (double)agents / population;
    return ALLOWANCE + fossils + 2 * held * growth
           + (double)agents * (ALLOWANCE_PER_AGENT + observing_bytes(world));
}

evo_status evo_world_reserve(evo_world *world, size_t agents, size_t extra, evo_error *error)
{
    evo_status status = evoi_world_ready(world, true, error);
    if (status)
        return status;
    evoi_table *table = &world->step.tables[0];
    agents = agents > table->count ? agents : table->count;
    double spare = allowance(world, agents) + (double)extra;
    if (undo_copies(world))
        spare += 2 * (evoi_world_state_bytes(world) + (double)agents * evoi_table_row_bytes(table));
    double rows = agents > table->capacity ? (double)(agents - table->capacity) : 0;
    if ((status =
             evoi_heap_afford(world->step.heap, rows * evoi_table_row_bytes(table) + spare, error))
        || (status = evoi_table_reserve(table, agents, error))
        || (status = evoi_heap_reserve(world->step.heap, spare, error)))
        return status;
    evoi_threads_start(&world->step.threads);
    return EVO_OK;
}

static evo_status check_selector(const evo_world *world, evo_error *error)
{
    if (world->awaits_selector)
        return EVOI_FAIL(error, EVO_INVALID,
                         "this world was saved with a selector that has no name; give it one "
                         "again, or set selection");
    if (!world->step.natural && world->step.has_bred && !world->step.has_selected)
        return EVOI_FAIL(error, EVO_INVALID,
                         "selection can have no effect: %s chooses its parents without asking a "
                         "selector; set selection to natural, or have the model select",
                         world->step.model->def.name);
    return EVO_OK;
}

static evo_status step_once(evo_world *world, evo_error *error)
{
    evo_status status;
    // A record or an entry of the schedule is still due here if it failed for want of memory.
    if ((status = check_selector(world, error))
        || (status = evoi_world_record(world, EVOI_BEFORE_A_STEP, error))
        || (status = evoi_script_play(world, NULL, error)) || (status = fit_tables(world, error))
        || (status = evoi_undo_prepare(world, error)))
        return status;
    size_t population = evo_world_population(world);
    world->step.counters.births_before = world->step.counters.births;
    world->step.counters.deaths_before = evoi_step_deaths(&world->step);
    for (evoi_table *table = world->step.tables;
         table < world->step.tables + world->step.table_count; table++)
        table->step_start = table->step_peak = table->count;
    evo_step *step = evoi_world_enter(world, EVOI_STEP);
    world->step.model->def.step(step);
    evoi_step_confine_genes(step);
    if ((status = evoi_world_leave(world, error))) {
        if (world->undo.copied)
            evoi_undo_apply(world);
        return status;
    }
    world->step.counters.time++;
    world->step.counters.agent_steps += population;

    // The step is whole, so whatever fails from here on leaves a sound world.
    if (!(status = evoi_world_record(world, EVOI_AFTER_A_STEP, error)))
        status = evoi_script_play(world, NULL, error);
    evo_status told = world->failed ? EVO_OK : evoi_world_tell(world, status ? NULL : error);
    if (status || (status = told) || (status = evoi_lineage_prune(&world->step, error)))
        return status;
    return check_selector(world, error);
}

evo_status evo_world_step(evo_world *world, uint64_t steps, evo_error *error)
{
    evo_status status = evoi_world_ready(world, true, error);
    for (; steps > 0 && !status; steps--) {
        if (atomic_load(&world->stop) && atomic_exchange(&world->stop, false))
            return EVOI_FAIL(error, EVO_STOPPED, "stopped on request after step %" PRIu64,
                             world->step.counters.time);
        status = step_once(world, error);
    }
    return status;
}

void evo_world_stop(evo_world *world)
{
    atomic_store(&world->stop, true);
}
