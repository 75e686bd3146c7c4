// A world's life: creating, cloning and destroying it.
#include "run/world.h"

#include "base/error.h"
#include "base/system.h"

static evo_status lay_out(evo_world *world, evo_error *error)
{
    const evo_model_def *def = &world->model->def;
    world->state = evoi_heap_take(world->heap, 1, def->state_size, error);
    if (world->state)
        world->tables = evoi_heap_take(world->heap, def->tables.count, sizeof(evoi_table), error);
    if (!world->tables)
        return EVO_NO_MEMORY;
    evo_status status = evoi_world_bind(world, error);
    for (size_t i = 0; i < def->tables.count && !status; i++)
        status =
            evoi_table_init(&world->tables[world->table_count++], evo_model_table(world->model, i),
                            world->heap, world->state, error);
    if (!status)
        status = evoi_world_call(world, EVOI_LAYOUT, def->layout, error);
    for (size_t i = 0; i < world->table_count && !status; i++) {
        evoi_table *table = &world->tables[i];
        if (table->kind == EVO_GRID)
            status = evoi_table_add(table, table->grid.width * table->grid.height, error);
    }
    return status;
}

// A world with its parameters and layout, and nothing in it. Destroy `*world` even after a failure.
static evo_status construct(evo_registry *registry, const evo_model *model,
                            const evoi_values *values, evoi_options options, evo_world **world,
                            evo_error *error)
{
    size_t budget = options.memory_limit ? options.memory_limit : evoi_memory_size();
    evoi_heap *heap = evoi_heap_create(&options.allocator, budget, error);
    evo_world *made = *world = heap ? evoi_heap_take(heap, 1, sizeof *made, error) : NULL;
    if (!made) {
        evoi_heap_destroy(heap);
        return EVO_NO_MEMORY;
    }
    made->registry = evoi_registry_share(registry);
    made->model = model;
    made->options = options;
    made->heap = made->scratch.heap = made->observer.memory.heap = heap;
    made->step.world = made;
    evoi_world_use_threads(made, options.threads);

    evo_status status = evoi_simd_choose(&made->simd, error);
    if (!status)
        status = evoi_values_copy(&made->values, values, error);
    if (!status)
        status = evoi_values_move(&made->values, heap, error);
    return status ? status : lay_out(made, error);
}

static evo_status finish(evo_world **world, evo_status status)
{
    if (status) {
        evo_world_destroy(*world);
        *world = NULL;
    }
    return status;
}

static evo_status fill(evo_world *world, const evo_config *config, evo_error *error)
{
    const evo_genome *const *founders = (const evo_genome *const *)config->founders;
    evo_status status = evoi_world_check_genomes(world, founders, config->founder_count, error);
    if (status)
        return status;
    evo_step *step = evoi_world_enter(world, EVOI_START);
    step->founders = founders;
    step->founder_count = config->founder_count;
    if (config->origin) {
        config->origin->start(step, config->origin);
    } else {
        world->model->def.start(step);
        evoi_step_confine_genes(step);
    }
    evoi_step_require_founders_used(step);
    status = evoi_world_leave(world, error);

    evo_error problem;
    if (!status && config->origin && (status = evoi_world_verify(world, &problem)))
        evo_error_set(error, status, "%s: %s", config->origin->name, problem.message);
    return status ? status : evoi_world_rebuild(world, error);
}

evo_status evo_world_create(const evo_config *config, uint64_t seed, evo_world **world,
                            evo_error *error)
{
    if (!config || !world)
        return EVOI_NULL_ARGUMENT(error);
    evo_status status =
        construct(config->registry, config->model, &config->values, config->options, world, error);
    if (status == EVO_INVALID && error && evo_config_input(config, 0))
        evo_error_set(error, status, "%s: %s", evo_config_input(config, 0), error->message);
    if (status)
        return finish(world, status);
    (*world)->counters.seed = seed;
    if ((status = fill(*world, config, error))
        || (status = evoi_script_start(*world, config, seed, error)))
        return finish(world, status);
    return EVO_OK;
}

static evo_status copy_contents(evo_world *copy, const evo_world *world, evo_error *error)
{
    copy->counters = world->counters;
    copy->selector = world->selector;
    copy->natural = world->natural;
    copy->has_bred = world->has_bred;
    copy->has_selected = world->has_selected;
    copy->selector_given = world->selector_given;
    copy->awaits_selector = world->awaits_selector;
    const evoi_observer *observer = &world->observer;
    evo_status status = EVO_OK;
    for (size_t i = 0; i < world->table_count && !status; i++)
        status = evoi_table_copy(&copy->tables[i], &world->tables[i], error);
    if (status || (status = evoi_lineage_copy(copy, world, error))
        || (status = evoi_script_copy(copy, &world->script, error))
        || (status = evo_world_observe(copy, observer->types, observer->callback, observer->user,
                                       error)))
        return status;
    return evoi_world_rebuild(copy, error);
}

evo_status evo_world_clone(const evo_world *world, evo_world **copy, evo_error *error)
{
    if (!copy)
        return EVOI_NULL_ARGUMENT(error);
    *copy = NULL;
    evo_status status = evoi_world_ready(world, true, error);
    if (status)
        return status;
    status = construct(world->registry, world->model, &world->values, world->options, copy, error);
    return finish(copy, status ? status : copy_contents(*copy, world, error));
}

void evo_world_destroy(evo_world *world)
{
    if (!world || world->step.call != EVOI_IDLE || world->observer.running)
        return;
    evoi_threads_stop(&world->threads);
    evoi_observer_free(&world->observer);
    evoi_lineage_free(world);
    evoi_script_free(world);
    evoi_undo_free(world);
    for (size_t i = 0; i < world->table_count; i++)
        evoi_table_free(&world->tables[i]);
    evoi_scratch_free(&world->scratch);
    evoi_heap_give(world->heap, world->tables);
    evoi_heap_give(world->heap, world->state);
    evoi_values_free(&world->values);
    evo_registry_destroy(world->registry);
    evoi_heap *heap = world->heap;
    evoi_heap_give(heap, world);
    evoi_heap_destroy(heap);
}

const evo_model *evo_world_model(const evo_world *world)
{
    return world->model;
}

uint64_t evo_world_seed(const evo_world *world)
{
    return world->counters.seed;
}

uint64_t evo_world_time(const evo_world *world)
{
    return world->counters.time;
}

size_t evo_world_population(const evo_world *world)
{
    return world->tables[0].count;
}

uint64_t evo_world_agent_steps(const evo_world *world)
{
    return world->counters.agent_steps;
}

size_t evo_world_memory(const evo_world *world)
{
    return world->heap->used;
}

unsigned evo_world_threads(const evo_world *world)
{
    return world->threads.count;
}

const char *evo_world_simd(const evo_world *world)
{
    return evoi_simd_name(world->simd);
}
