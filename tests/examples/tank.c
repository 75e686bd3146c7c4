// A common garden for the tank: fish from different pasts meet the same sharks, and do not mutate.
#include "estimate.h"
#include "examples.h"

#include <stdio.h>

enum { FISH = 200, PAST = 1500, TRIAL = 300 };

// Three sharks do in a second what one does in several.
static const char sharks[] = "3";

// How many are eaten in a fresh tank that is stocked with the fish of `source`.
static double eaten_in_trial(evo_world *source, const char *sight, uint64_t seed)
{
    evo_genome *genomes[FISH];
    size_t count = 0;
    const double *ids = column_of(source, NULL, "id"), *kinds = column_of(source, NULL, "kind");
    for (size_t row = 0; row < evo_world_population(source); row++)
        if (kinds[row] == 0)
            assert_ok(evo_world_genome(source, (uint64_t)ids[row], &genomes[count++], &error));

    evo_config *config;
    evo_world *world;
    assert_ok(evo_config_open(built_ins(), "tank", NULL, &config, &error));
    assert_ok(evo_config_set(config, "sharks", sharks, &error));
    assert_ok(evo_config_set(config, "sight", sight, &error));
    assert_ok(evo_config_set(config, "mutation", "0", &error));
    assert_ok(evo_config_set_founder_genomes(config, (const evo_genome **)genomes, count, &error));
    assert_ok(evo_world_create(config, 1000 + seed, &world, &error));
    assert_ok(evo_world_step(world, TRIAL, &error));
    double eaten = statistic_of(world, "deaths_eaten");
    evo_world_destroy(world);
    evo_config_destroy(config);
    while (count > 0)
        evo_genome_destroy(genomes[--count]);
    return eaten;
}

// A tank with no shark, in which as many fish die by lot.
static evo_world *drift(uint64_t seed, double deaths)
{
    evo_world *world = make_world("tank", "sharks=0", seed);
    evo_random random = {seed, 0};
    for (int step = 1, killed = 0; step <= PAST; step++) {
        for (; killed < deaths * step / PAST; killed++) {
            size_t row = (size_t)evo_random_below(&random, evo_world_population(world));
            uint64_t id = (uint64_t)column_of(world, NULL, "id")[row];
            assert_ok(evo_world_kill(world, &id, 1, &error));
        }
        assert_ok(evo_world_step(world, 1, &error));
    }
    return world;
}

static void report(const char *who, const sample *eaten)
{
    estimate mean = estimate_mean(eaten);
    printf("# %s fish: %.0f eaten (%.0f to %.0f)\n", who, mean.size, mean.low, mean.high);
}

START_TEST(late_fish_beat_early_ones_because_they_were_hunted_and_can_see)
{
    load_example("tank");
    sample early = {0}, late = {0}, blinded = {0}, unhunted = {0};
    for (uint64_t seed = 1; seed <= (full_size() ? 20 : 6); seed++) {
        evo_world *world = make_world("tank", formatted("sharks=%s", sharks), seed);
        sample_add(&early, eaten_in_trial(world, "16", seed));
        assert_ok(evo_world_step(world, PAST, &error));
        sample_add(&late, eaten_in_trial(world, "16", seed));
        sample_add(&blinded, eaten_in_trial(world, "0", seed));
        evo_world *control = drift(seed, statistic_of(world, "deaths_eaten"));
        sample_add(&unhunted, eaten_in_trial(control, "16", seed));
        evo_world_destroy(control);
        evo_world_destroy(world);
    }
    report("early", &early);
    report("late", &late);
    report("late but blinded", &blinded);
    report("late but never hunted", &unhunted);
    ck_assert_double_gt(estimate_difference(&early, &late).low, 0);
    ck_assert_double_gt(estimate_difference(&blinded, &late).low, 0);
    ck_assert_double_gt(estimate_difference(&unhunted, &late).low, 0);
}
END_TEST

START_TEST(fish_keep_more_company_if_they_school)
{
    load_example("tank");
    sample company[2] = {0};
    for (uint64_t run = 0; run < 12; run++) {
        const char *settings = run % 2 ? "sharks=0" : "sharks=0 schooling=0";
        evo_world *world = run_world("tank", settings, run / 2 + 1, 300);
        sample_add(&company[run % 2], statistic_of(world, "company_mean"));
        evo_world_destroy(world);
    }
    printf("# company: %.1f, and %.1f with no schooling\n", company[1].mean, company[0].mean);
    ck_assert_double_gt(estimate_difference(&company[1], &company[0]).low, 0);
}
END_TEST

TESTS(late_fish_beat_early_ones_because_they_were_hunted_and_can_see,
      fish_keep_more_company_if_they_school)
