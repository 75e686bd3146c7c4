// Changing a running world's parameters, seed and selector.
#include "base/error.h"
#include "base/system.h"
#include "rules/rules.h"
#include "run/world.h"

#include <string.h>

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

static evo_status change_values(evoi_values *values, const evo_setting *settings, size_t count,
                                evo_error *error)
{
    evo_status status = EVO_OK;
    for (const evo_setting *setting = settings; setting < settings + count && !status; setting++) {
        size_t index;
        evoi_value value;
        status = evoi_values_parse_change(values, *setting, &index, &value, error);
        evoi_value_free(status ? &value : &values->items[index]);
        if (!status)
            values->items[index] = value;
    }
    return status;
}

static evo_status set_parameters(evo_world *world, const evo_setting *settings, size_t count,
                                 evo_error *error)
{
    evoi_values old = world->step.values, changed;
    evo_status status = evoi_values_copy(&changed, &old, old.heap, error);
    if (!status && !(status = change_values(&changed, settings, count, error))) {
        world->step.values = changed;
        if ((status = evoi_world_bind(world, error))
            || (status = evoi_world_rebuild(world, error))) {
            world->step.values = old;
            evoi_world_bind(world, NULL);
        }
        if (world->failed)
            evoi_world_rebuild(world, NULL);
    }
    for (size_t i = 0; i < count && !status; i++)
        if (strcmp(settings[i].key, "selection") == 0)
            status = evo_world_set_selector(world, NULL, error);
    // Last, since a setting's value may be the old text itself.
    evoi_values_free(world->step.values.items == old.items ? &changed : &old);
    return status;
}

evo_status evo_world_set_together(evo_world *world, const evo_setting *settings, size_t count,
                                  evo_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!settings || !settings[i].key || !settings[i].value)
            return EVOI_NULL_ARGUMENT(error);
    evo_status status = evoi_world_ready(world, true, error);
    if (status || (status = evoi_script_note_set(world, settings, count, error)))
        return status;
    return evoi_script_settle(world, set_parameters(world, settings, count, error));
}

evo_status evo_world_set(evo_world *world, const char *key, const char *value, evo_error *error)
{
    if (!key || !value)
        return EVOI_NULL_ARGUMENT(error);
    if (strcmp(key, "threads") != 0)
        return evo_world_set_together(world, &(evo_setting){key, value}, 1, error);
    uint64_t threads;
    evo_status status = evoi_world_ready(world, true, error);
    if (!status && !(status = evoi_parse_count(key, value, EVOI_MAX_THREADS, &threads, error)))
        evoi_world_use_threads(world, (unsigned)threads);
    return status;
}

const char *evo_world_get(const evo_world *world, const char *key)
{
    return evoi_options_get(&world->options, &world->step.values, key);
}

evo_status evo_world_reseed(evo_world *world, uint64_t seed, evo_error *error)
{
    evo_status status = evoi_world_ready(world, true, error);
    if (status || (status = evoi_script_note_seed(world, seed, error)))
        return status;
    world->step.counters.seed = seed;
    return evoi_script_settle(world, EVO_OK);
}

evo_status evo_world_set_selector(evo_world *world, const evo_selector *selector, evo_error *error)
{
    evo_status status = evoi_world_ready(world, true, error);
    if (status)
        return status;
    world->awaits_selector = false;
    world->selector_given = selector != NULL;
    if (!selector)
        return evoi_world_bind(world, error);
    evoi_script_drop_record(world, EVOI_UNNAMED_SELECTOR);
    world->step.selector = *selector;
    world->step.natural = false;
    return EVO_OK;
}
