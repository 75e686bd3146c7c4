// For a test that defines a world of rules, and includes this after it.
#ifndef STAGE_H
#define STAGE_H

#include "worlds.h"

static inline evo_status try_stage(const char *source, const char *settings, evo_world **made)
{
    evo_registry *registry;
    assert_ok(evo_registry_create(&registry, &error));
    evo_status status = evo_plugin_v1(registry, &error);
    if (!status)
        status = try_world(registry, source, settings, 1, made);
    evo_registry_destroy(registry);
    return status;
}

// It lasts until the next is made.
static inline evo_world *stage(const char *settings, uint64_t steps)
{
    static evo_world *made;
    evo_world_destroy(made);
    assert_ok(try_stage("stage", settings, &made));
    assert_ok(evo_world_step(made, steps, &error));
    return made;
}

static inline evo_config *configure_stage(const char *settings)
{
    evo_registry *registry;
    evo_config *config;
    assert_ok(evo_registry_create(&registry, &error));
    assert_ok(evo_plugin_v1(registry, &error));
    assert_ok(evo_config_open(registry, "stage", NULL, &config, &error));
    evo_registry_destroy(registry);
    char *rest, *text = (char *)formatted("%s", settings);
    for (char *key = strtok_r(text, "= ", &rest); key; key = strtok_r(NULL, "= ", &rest))
        assert_ok(evo_config_set(config, key, strtok_r(NULL, " ", &rest), &error));
    return config;
}

static inline evo_status check_stage(const char *settings, uint64_t steps)
{
    evo_config *config = configure_stage(settings);
    evo_status status = evo_config_check(config, 1, steps, &error);
    evo_config_destroy(config);
    return status;
}

static inline double sum_of(const evo_world *made, const char *table, const char *column)
{
    const double *values = column_of(made, table, column);
    double sum = 0;
    for (size_t row = evo_world_rows(made, table); row-- > 0;)
        sum += values[row];
    return sum;
}

#endif
