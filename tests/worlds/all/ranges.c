// Parameters from all over their declared ranges, and from their ends.
#include "worlds.h"

#include <math.h>
#include <stdio.h>

enum { STEPS = 6 };

// Either end, or anywhere between them: evenly, or evenly in its number of digits.
static double draw_value(const evo_param *param, evo_random *random)
{
    double span = param->max - param->min, unit = evo_random_uniform(random, 0, 1);
    const double offsets[] = {0, span, span * unit, pow(span + 1, unit) - 1};
    double value = fmin(param->max, param->min + offsets[evo_random_below(random, COUNT(offsets))]);
    return param->type == EVO_REAL ? value : round(value);
}

static void append_setting(evo_buffer *settings, const evo_param *param, evo_random *random)
{
    size_t choices = 0;
    while (param->choices && param->choices[choices])
        choices++;
    if (choices)
        evo_buffer_print(settings, " %s=%s", param->name,
                         param->choices[evo_random_below(random, choices)]);
    else if (param->type == EVO_FLAG)
        evo_buffer_print(settings, " %s=%d", param->name, evo_random_chance(random, 0.5));
    else if (param->type <= EVO_REAL)
        evo_buffer_print(settings, " %s=%.17g", param->name, draw_value(param, random));
    else if (strcmp(param->name, "selection") == 0)
        evo_buffer_print(settings, " selection=%s",
                         (const char *[]){"uniform", "roulette", "rank", "tournament", "truncation",
                                          "assortative"}[evo_random_below(random, 6)]);
}

static bool names_a_parameter(const evo_model *model, const char *message)
{
    const evo_param *param;
    for (size_t i = 0; (param = evo_model_param(model, i)); i++)
        if (strstr(message, param->name))
            return true;
    return false;
}

static evo_status run_and_reload(evo_world *world, const char *settings)
{
    evo_status status = EVO_OK;
    for (int step = 0; step < STEPS && !status; step++) {
        double before = (double)evo_world_population(world), values[512];
        if (!(status = evo_world_step(world, 1, &error))
            && !(status = evo_world_statistics(world, values, COUNT(values), &error)))
            assert_quietly(values[1] - before == values[2] - values[3],
                           "births and deaths do not add up:%s", settings);
    }
    evo_buffer snapshot = {0};
    evo_config *config = NULL;
    evo_world *loaded = NULL;
    if (!status && !(status = evo_world_write_snapshot(world, &snapshot, &error))
        && !(status = evo_config_parse(built_ins(), snapshot.data, snapshot.size, "snapshot", NULL,
                                       &config, &error))
        && !(status = evo_world_create(config, 1, &loaded, &error)))
        assert_quietly(evo_world_hash(loaded) == evo_world_hash(world), "reloading changed it:%s",
                       settings);
    evo_world_destroy(loaded);
    evo_config_destroy(config);
    evo_buffer_free(&snapshot);
    return status;
}

// Whether it ran. If not, it must have been refused by name or for its size.
static bool runs(const evo_model *model, const char *settings)
{
    evo_world *world;
    const char *name = evo_model_name(model);
    evo_status status =
        try_world(built_ins(), name,
                  formatted("memory_limit=5e6 threads=1 %s%s", modest(name), settings), 1, &world);
    bool named = status == EVO_INVALID && names_a_parameter(model, error.message);
    if (!status)
        status = run_and_reload(world, settings);
    evo_world_destroy(world);
    assert_quietly(!status || named || status == EVO_NO_MEMORY, "%s%.900s: %s", name, settings,
                   error.message);
    return !status;
}

START_TEST(each_end_of_each_range_runs_or_is_refused_by_name)
{
    const evo_model *model;
    for (size_t m = 0; (model = evo_registry_model(built_ins(), m)); m++) {
        int tried = 0, ran = 0;
        const evo_param *param;
        for (size_t i = 0; (param = evo_model_param(model, i / 2)); i++) {
            tried += param->type <= EVO_REAL;
            ran += param->type <= EVO_REAL
                   && runs(model,
                           formatted(" %s=%.17g", param->name, i % 2 ? param->max : param->min));
        }
        ck_assert_msg(2 * ran > tried, "%s ran %d of %d", evo_model_name(model), ran, tried);
    }
}
END_TEST

START_TEST(random_combinations_run_or_are_refused_by_name)
{
    const evo_model *model;
    for (size_t m = 0; (model = evo_registry_model(built_ins(), m)); m++) {
        int trials = full_size() ? 2000 : 40, ran = 0;
        for (int trial = 0; trial < trials; trial++) {
            evo_random random = evo_random_seed((uint64_t)trial);
            double share = pow(evo_random_uniform(&random, 0.2, 1), 2);
            evo_buffer settings = {0};
            evo_buffer_print(&settings, " ");
            const evo_param *param;
            for (size_t i = 0; (param = evo_model_param(model, i)); i++)
                if (evo_random_chance(&random, share))
                    append_setting(&settings, param, &random);
            ran += runs(model, settings.data);
            evo_buffer_free(&settings);
        }
        printf("# %s: %d of %d combinations ran\n", evo_model_name(model), ran, trials);
        fflush(stdout);
        ck_assert_int_gt(ran, trials / 20);
    }
}
END_TEST

TESTS(each_end_of_each_range_runs_or_is_refused_by_name,
      random_combinations_run_or_are_refused_by_name)
