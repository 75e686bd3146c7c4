// Calling the model: the way in, the way out, and the step itself.
#include "base/error.h"
#include "base/mix.h"
#include "observe/observe.h"
#include "run/world.h"

#include <inttypes.h>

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
        world->step.tables[i].first_new_id = world->step.tables[i].next_id;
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
        || (status = evoi_script_play(world, NULL, error))
        || (status = evoi_world_fit(world, error)) || (status = evoi_undo_prepare(world, error)))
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
