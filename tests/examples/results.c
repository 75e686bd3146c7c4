// The examples show what their first lines say to look for.
#include "estimate.h"
#include "examples.h"

#include <math.h>
#include <stdio.h>

// For each seed, the mean of a statistic over the second half of a run.
static sample settled(const char *name, const char *settings, const char *statistic, int steps)
{
    sample seeds = {0};
    for (uint64_t seed = 1; seed <= (full_size() ? 20 : 4); seed++) {
        evo_world *world = run_world(name, settings, seed, (uint64_t)steps / 2);
        sample run = {0};
        for (int step = steps / 2; step < steps; step += 5) {
            assert_ok(evo_world_step(world, 5, &error));
            sample_add(&run, statistic_of(world, statistic));
        }
        sample_add(&seeds, run.mean);
        evo_world_destroy(world);
    }
    estimate mean = estimate_mean(&seeds);
    printf("# %s %s: %s %.4g (%.4g to %.4g)\n", name, settings, statistic, mean.size, mean.low,
           mean.high);
    return seeds;
}

// Nowak and May's 12 ln 2 - 8 is itself an approximation, so the margin is a twentieth of it.
// Below b = 1.8 a cluster of defectors cannot grow, and cooperators keep most of the grid.
START_TEST(cooperators_hold_the_share_that_nowak_and_may_found)
{
    load_example("dilemma");
    double expected = 10000 * (12 * log(2) - 8);
    sample chaotic = settled("dilemma", "b=1.85", "cooperator_count", 200);
    sample control = settled("dilemma", "b=1.7", "cooperator_count", 40);
    chaotic.mean -= expected;
    control.mean -= expected;
    assert_negligible(estimate_mean(&chaotic), expected / 20, estimate_mean(&control));
}
END_TEST

// Agreement is a mean cosine: 1 for birds in step, and 0 for independent headings.
START_TEST(boids_fly_one_way_only_if_they_heed_each_others_headings)
{
    load_example("boids");
    sample flocking = settled("boids", "alignment=1", "agreement_mean", 400);
    sample control = settled("boids", "alignment=0", "agreement_mean", 400);
    ck_assert_double_gt(estimate_mean(&flocking).low, 0.5);
    ck_assert_double_lt(estimate_mean(&control).high, 0.5);
}
END_TEST

START_TEST(sheep_stay_vigilant_only_among_wolves)
{
    load_example("wolf_sheep");
    sample hunted = settled("wolf_sheep", "wolves=60", "sheep_vigilance_mean", 2000);
    sample control = settled("wolf_sheep", "wolves=0", "sheep_vigilance_mean", 2000);
    ck_assert_double_gt(estimate_difference(&hunted, &control).low, 0);
}
END_TEST

static void assert_both_last(const char *name, const char *prey, const char *predator)
{
    load_example(name);
    uint64_t seeds = full_size() ? 20 : 3, steps = full_size() ? 10000 : 2000, lasted = 0;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        evo_world *world = run_world(name, "", seed, steps);
        lasted += statistic_of(world, prey) > 0 && statistic_of(world, predator) > 0;
        evo_world_destroy(world);
    }
    printf("# %s: both kinds last in %d of %d seeds\n", name, (int)lasted, (int)seeds);
    ck_assert_uint_gt(2 * lasted, seeds);
}

START_TEST(predators_and_prey_both_last_in_most_seeds)
{
    assert_both_last("meadow", "grazer_count", "hunter_count");
    assert_both_last("wolf_sheep", "sheep_count", "wolf_count");
}
END_TEST

TESTS(cooperators_hold_the_share_that_nowak_and_may_found,
      boids_fly_one_way_only_if_they_heed_each_others_headings,
      sheep_stay_vigilant_only_among_wolves, predators_and_prey_both_last_in_most_seeds)
