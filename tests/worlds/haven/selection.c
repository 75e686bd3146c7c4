// What evolves in haven.
#include "estimate.h"
#include "worlds.h"

#include <math.h>
#include <stdio.h>

// How much the safe share grows in 15 generations, over several seeds.
static sample gain_under(const char *selection)
{
    const char *settings =
        formatted("width=48 height=48 founders=420 lifespan=110 threads=1 %s", selection);
    sample gain = {0};
    for (uint64_t seed = 1; seed <= (full_size() ? 40 : 8); seed++) {
        evo_world *world = run_world("haven", settings, seed, 110);
        double first = statistic_of(world, "survival");
        assert_ok(evo_world_step(world, UINT64_C(15) * 110, &error));
        sample_add(&gain, statistic_of(world, "survival") - first);
        evo_world_destroy(world);
    }
    return gain;
}

// Student's t with 7 degrees of freedom passes 4.8 one time in a thousand.
START_TEST(selection_raises_survival_and_drift_does_not)
{
    sample selected = gain_under(""), drifting = gain_under("selection=uniform");
    ck_assert_double_gt(selected.mean, 4.8 * sample_error(&selected));
    ck_assert_double_gt(selected.mean - drifting.mean,
                        4.8 * hypot(sample_error(&selected), sample_error(&drifting)));
    estimate by_drift = estimate_mean(&drifting), by_selection = estimate_mean(&selected);
    printf("# the safe share gains %.3f to %.3f by selection, and %.3f to %.3f by drift\n",
           by_selection.low, by_selection.high, by_drift.low, by_drift.high);
    assert_negligible(by_drift, 0.05, by_selection);
}
END_TEST

// The working links that a population loses in 15 generations, over several seeds.
static sample shrinkage_at(double cost)
{
    const char *settings =
        formatted("width=48 height=48 founders=420 lifespan=10 threads=1 brain_cost=%g", cost);
    sample loss = {0};
    for (uint64_t seed = 1; seed <= (full_size() ? 40 : 8); seed++) {
        evo_world *world = make_world("haven", settings, seed);
        double first = mean_of(world, "brain_size");
        assert_ok(evo_world_step(world, 150, &error));
        sample_add(&loss, first - mean_of(world, "brain_size"));
        evo_world_destroy(world);
    }
    return loss;
}

START_TEST(costly_brains_shrink_more_than_free_ones)
{
    sample costly = shrinkage_at(0.04), free = shrinkage_at(0);
    printf("# brains lose %.2f links at a cost, and %.2f without\n", costly.mean, free.mean);
    ck_assert_double_gt(costly.mean - free.mean,
                        4.8 * hypot(sample_error(&costly), sample_error(&free)));
}
END_TEST

TESTS(costly_brains_shrink_more_than_free_ones, selection_raises_survival_and_drift_does_not)
