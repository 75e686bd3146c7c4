// What the costs of immunity and speed do to hares, and when mutation pays. At full size these give
// the figures of doc/ecosystem-results.md.
#include "estimate.h"
#include "fixtures.h"

#include <stdio.h>

typedef struct hares {
    sample early_immunity, early_speed; // in year 200
    sample immunity, fitness;           // in year 320
} hares;

// The scenario's one change, in year 200, ends the cost of immunity.
static hares breed(const char *settings, uint64_t quick_runs)
{
    hares h = {0};
    for (uint64_t seed = 1; seed <= (full_size() ? 20 : quick_runs); seed++) {
        evo_world *world =
            run_world(source_path("scenarios/ecosystem/mutation_pays.json"), settings, seed, 200);
        sample_add(&h.early_immunity, census_of(world, "animal,hare", "immunity_mean"));
        sample_add(&h.early_speed, census_of(world, "animal,hare", "speed_mean"));
        pass_years(world, 120);
        ck_assert_double_eq(statistic_of(world, "species_alive"), 2);
        sample_add(&h.immunity, census_of(world, "animal,hare", "immunity_mean"));
        sample_add(&h.fitness, census_of(world, "animal,hare", "fitness_mean"));
        evo_world_destroy(world);
    }
    return h;
}

static estimate compare(const char *name, const sample *treatment, const sample *control)
{
    estimate gain = estimate_difference(treatment, control);
    printf("# %s: %.3f +- %.3f against %.3f +- %.3f; a difference of %.3f (%.3f to %.3f)\n", name,
           treatment->mean, sample_deviation(treatment), control->mean, sample_deviation(control),
           gain.size, gain.low, gain.high);
    return gain;
}

START_TEST(costs_hold_traits_down_and_mutation_pays_only_when_one_ends)
{
    hares mutating = breed("", 5), fixed = breed("mutation=0", 5);
    ck_assert_double_gt(compare("fitness", &mutating.fitness, &fixed.fitness).low, 0);
    ck_assert_double_gt(compare("immunity", &mutating.immunity, &fixed.immunity).low, 0);
    compare("immunity in year 200", &mutating.early_immunity, &fixed.early_immunity);

    // The control: where nothing ever changes, the same comparison finds no gain.
    hares free = breed("immunity_cost=0", 3), free_fixed = breed("immunity_cost=0 mutation=0", 3);
    estimate load = compare("fitness without a cost", &free.fitness, &free_fixed.fitness);
    ck_assert_double_lt(full_size() ? load.high : load.low, 0);
    compare("immunity without a cost", &free.immunity, &free_fixed.immunity);

    hares slow = breed("immunity_cost=0 speed_cost=0.6", 3);
    ck_assert_double_lt(
        compare("immunity at a cost", &mutating.early_immunity, &free.early_immunity).high, 0);
    ck_assert_double_lt(compare("speed at a cost", &slow.early_speed, &free.early_speed).high, 0);
}
END_TEST

TESTS(costs_hold_traits_down_and_mutation_pays_only_when_one_ends)
