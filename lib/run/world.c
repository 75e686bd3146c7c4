// A world's life: creating, cloning and destroying it.
#include "run/world.h"

#include "base/mix.h"
#include "base/system.h"
#include "base/text.h"
#include "rules/rules.h"

void evoi_world_use_threads(evo_world *world, unsigned threads)
{
    evoi_threads_stop(&world->step.threads);
    world->options.threads = threads;
    threads = !EVOI_THREADS ? 1 : threads ? threads : evoi_core_count();
    world->step.threads.count = threads < EVOI_MAX_THREADS ? threads : EVOI_MAX_THREADS;
    if (world->step.heap->reserve.regions)
        evoi_threads_start(&world->step.threads);
}

evo_status evoi_world_bind(evo_world *world, evo_error *error)
{
    const evo_model_def *def = &world->step.model->def;
    size_t declared = world->step.values.count - 1;
    evoi_values_bind(&world->step.values, declared, world->step.state);

    evo_error reported = {0};
    evoi_float_mode mode = evoi_float_enter();
    const evoi_rules *rules = world->step.model->rules;
    evo_status status = rules ? evoi_rules_bind(rules, world->step.state, &reported) : EVO_OK;
    if (!status && def->check)
        status = def->check(world->step.state, &reported);
    evoi_float_leave(mode);
    if (status)
        return EVOI_FAIL(error, status, "%s",
                         reported.message[0] ? reported.message
                                             : "the parameters do not go together");

    evo_selector named = {0};
    bool natural;
    status = evoi_registry_selector(world->step.registry, world->step.values.items[declared].text,
                                    &named, &natural, error);
    if (!status && !world->selector_given) {
        world->step.selector = named;
        world->step.natural = natural;
    }
    return status;
}

static evo_status lay_out(evo_world *world, evo_error *error)
{
    const evo_model_def *def = &world->step.model->def;
    world->step.state = evoi_heap_take(world->step.heap, 1, def->state_size, error);
    if (world->step.state)
        world->step.tables =
            evoi_heap_take(world->step.heap, def->tables.count, sizeof(evoi_table), error);
    if (!world->step.tables)
        return EVO_NO_MEMORY;
    evo_status status = evoi_world_bind(world, error);
    for (size_t i = 0; i < def->tables.count && !status; i++)
        status = evoi_table_init(&world->step.tables[world->step.table_count++],
                                 evo_model_table(world->step.model, i), world->step.heap,
                                 world->step.state, error);
    if (!status)
        status = evoi_world_call(world, EVOI_LAYOUT, def->layout, error);
    if (!status)
        status = evoi_records_lay_out(&world->step, error);
    for (size_t i = 0; i < world->step.table_count && !status; i++) {
        evoi_table *table = &world->step.tables[i];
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
    made->step.registry = evoi_registry_share(registry);
    made->step.model = model;
    made->options = options;
    made->step.heap = made->step.scratch.heap = made->step.observer.memory.heap = heap;
    made->step.lineage.options = options.lineage;
    made->step.records.options = options.records;
    evoi_world_use_threads(made, options.threads);

    evo_status status = evoi_simd_choose(&made->step.simd, error);
    if (!status)
        status = evoi_values_copy(&made->step.values, values, heap, error);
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
    evo_status status =
        evoi_step_check_genomes(&world->step, founders, config->founder_count, error);
    if (status)
        return status;
    evo_step *step = evoi_world_enter(world, EVOI_START);
    step->founders = founders;
    step->founder_count = config->founder_count;
    if (config->origin) {
        step->retuned = !config->origin->resumes;
        config->origin->start(step, config->origin);
    } else {
        world->step.model->def.start(step);
        evoi_step_confine_genes(step);
    }
    evoi_step_require_founders_used(step);
    status = evoi_world_leave(world, error);

    evo_error problem;
    if (!status && config->origin
        && (status = evoi_world_call(world, EVOI_OBSERVE, evoi_step_verify, &problem)))
        evo_error_set(error, status, "%s: %s", config->origin->name, problem.message);
    return status ? status : evoi_world_rebuild(world, error);
}

evo_status evo_world_create(const evo_config *config, uint64_t seed, evo_world **world,
                            evo_error *error)
{
    if (!config || !world)
        return EVOI_NULL_ARGUMENT(error);
    *world = NULL;
    if (evoi_config_check_records(config, error))
        return EVO_INVALID;
    evo_status status =
        construct(config->registry, config->model, &config->values, config->options, world, error);
    if (status == EVO_INVALID && error && evo_config_input(config, 0))
        evo_error_set(error, status, "%s: %s", evo_config_input(config, 0), error->message);
    if (status)
        return finish(world, status);
    (*world)->step.counters.seed = seed;
    if ((status = fill(*world, config, error))
        || (status = evoi_world_record(*world, EVOI_AT_THE_START, error))
        || (status = evoi_script_start(*world, config, seed, error)))
        return finish(world, status);
    return EVO_OK;
}

static evo_status copy_contents(evo_world *copy, const evo_world *world, evo_error *error)
{
    copy->step.counters = world->step.counters;
    copy->step.selector = world->step.selector;
    copy->step.natural = world->step.natural;
    copy->step.has_bred = world->step.has_bred;
    copy->step.has_selected = world->step.has_selected;
    copy->selector_given = world->selector_given;
    copy->awaits_selector = world->awaits_selector;
    evo_status status = EVO_OK;
    for (size_t i = 0; i < world->step.table_count && !status; i++)
        status = evoi_table_copy(&copy->step.tables[i], &world->step.tables[i], error);
    if (status || (status = evoi_lineage_copy(&copy->step, &world->step, error))
        || (status = evoi_records_copy(&copy->step, &world->step, error))
        || (status = evoi_script_copy(copy, &world->script, error))
        || (status = evo_world_observe(copy, world->step.observer.types, world->observe,
                                       world->observe_user, error)))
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
    status = construct(world->step.registry, world->step.model, &world->step.values, world->options,
                       copy, error);
    return finish(copy, status ? status : copy_contents(*copy, world, error));
}

void evo_world_destroy(evo_world *world)
{
    if (!world || world->step.call != EVOI_IDLE || world->observing)
        return;
    evoi_threads_stop(&world->step.threads);
    evoi_observer_free(&world->step.observer);
    evoi_lineage_free(&world->step);
    evoi_table_free(&world->step.records.fossils);
    evoi_table_free(&world->step.records.species);
    evoi_script_free(world);
    evoi_undo_free(world);
    evoi_report_free(&world->step.report);
    for (size_t i = 0; i < world->step.table_count; i++)
        evoi_table_free(&world->step.tables[i]);
    evoi_scratch_free(&world->step.scratch);
    evoi_heap_give(world->step.heap, world->step.tables);
    evoi_heap_give(world->step.heap, world->step.state);
    evoi_values_free(&world->step.values);
    evo_registry_destroy(world->step.registry);
    evoi_heap *heap = world->step.heap;
    evoi_heap_give(heap, world);
    evoi_heap_destroy(heap);
}

uint64_t evo_world_hash(const evo_world *world)
{
    uint64_t hash = evoi_hash_text(0, world->step.model->def.name);
    // Defaults are left out, so that a model which gains a parameter keeps its old runs' hashes.
    const evoi_values *values = &world->step.values;
    for (size_t i = 0; i < values->count; i++)
        if (!evoi_values_is_default(values, i))
            hash =
                evoi_hash_text(evoi_hash_text(hash, values->params[i].name), values->items[i].text);
    const evoi_counters *counters = &world->step.counters;
    hash = evoi_hash_bytes(hash, counters, offsetof(evoi_counters, deaths));
    hash = evoi_hash_bytes(hash, counters->deaths,
                           world->step.model->cause_count * sizeof *counters->deaths);
    return evoi_hash_tables(hash, world->step.tables, world->step.table_count);
}

const evo_model *evo_world_model(const evo_world *world)
{
    return world->step.model;
}

uint64_t evo_world_seed(const evo_world *world)
{
    return world->step.counters.seed;
}

uint64_t evo_world_time(const evo_world *world)
{
    return world->step.counters.time;
}

size_t evo_world_population(const evo_world *world)
{
    return world->step.tables[0].count;
}

uint64_t evo_world_agent_steps(const evo_world *world)
{
    return world->step.counters.agent_steps;
}

size_t evo_world_memory(const evo_world *world)
{
    return world->step.heap->used;
}

unsigned evo_world_threads(const evo_world *world)
{
    return world->step.threads.count;
}

const char *evo_world_simd(const evo_world *world)
{
    return evoi_simd_name(world->step.simd);
}
