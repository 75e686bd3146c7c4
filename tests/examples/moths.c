// The moths of examples/worlds.
#include "examples.h"

#include <math.h>
#include <stdio.h>

static double contrast_after(const char *settings)
{
    evo_world *world = run_world("moths", settings, 1, 300);
    ck_assert_uint_eq(evo_world_population(world), 500);
    double contrast = statistic_of(world, "contrast_mean");
    evo_world_destroy(world);
    return contrast;
}

// Two uniform numbers differ by 1/3 on average, with a deviation of the root of 1/18.
START_TEST(moths_come_to_match_their_bark_only_where_birds_hunt)
{
    load_example("moths");
    double tolerance = 4 * sqrt(1.0 / 18 / 500);
    double control = contrast_after("predation=0"), hunted = contrast_after("");
    printf("# contrast: %.3f with birds, %.3f without\n", hunted, control);
    ck_assert_double_eq_tol(control, 1.0 / 3, tolerance);
    ck_assert_double_lt(hunted, 1.0 / 3 - tolerance);
}
END_TEST

START_TEST(only_the_best_hidden_tenth_breed_under_truncation)
{
    load_example("moths");
    // Contrast is below c for a share of about 2c of the founders, and a child is like its parent.
    for (int truncated = 0; truncated < 2; truncated++) {
        const char *rule = truncated ? "truncation:0.1" : "uniform";
        evo_world *world =
            run_world("moths", formatted("predation=1 mutation_size=0 selection=%s", rule), 1, 1);
        const double *contrast = column_of(world, NULL, "contrast");
        const double *parent = column_of(world, NULL, "parent");
        double worst = 0;
        for (size_t row = 0; row < evo_world_population(world); row++)
            worst = parent[row] > 0 ? fmax(worst, contrast[row]) : worst;
        ck_assert(worst > 0 && (worst < 0.1) == truncated);
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(founders_take_the_genomes_that_are_given)
{
    load_example("moths");
    evo_world *donor = make_world("moths", "founders=1", 1), *world;
    evo_genome *genome;
    evo_config *config;
    assert_ok(evo_world_genome(donor, 1, &genome, &error));
    assert_ok(evo_config_open(built_ins(), "moths", NULL, &config, &error));
    assert_ok(evo_config_set_founder_genomes(config, (const evo_genome *[]){genome}, 1, &error));
    assert_ok(evo_world_create(config, 2, &world, &error));
    ck_assert_double_eq_tol(mean_of(world, "shade"), mean_of(donor, "shade"), 1e-12);
    ck_assert_double_gt(statistic_of(world, "contrast_mean"), 0);
    evo_config_destroy(config);
    evo_genome_destroy(genome);
    evo_world_destroy(world);
    evo_world_destroy(donor);
}
END_TEST

TESTS(moths_come_to_match_their_bark_only_where_birds_hunt,
      only_the_best_hidden_tenth_breed_under_truncation, founders_take_the_genomes_that_are_given)
