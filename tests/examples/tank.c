// What the fish of the tank learn, and why.
#include "estimate.h"
#include "examples.h"

#include <stdio.h>

enum { PAST = 1500, TRIAL = 300 };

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

// How many times as often the blinded half is eaten.
static double risk_of_blindness(evo_world *world)
{
    evo_trial trial = {sizeof trial, TRIAL, .replicates = 1};
    evo_evidence *evidence;
    assert_ok(evo_world_knock_out(world, "fish", "danger", NULL, &trial, &evidence, &error));
    evo_finding risk = *evo_evidence_finding(evidence, 1);
    ck_assert_str_eq(risk.measure, "deaths_eaten");
    evo_evidence_destroy(evidence);
    return risk.value;
}

static estimate report(const char *what, const sample *values)
{
    estimate mean = estimate_mean(values);
    printf("# %s: %.2f (%.2f to %.2f)\n", what, mean.size, mean.low, mean.high);
    return mean;
}

// Three sharks do in a second what one does in several.
START_TEST(late_fish_beat_early_ones_because_they_were_hunted_and_can_see)
{
    load_example("tank");
    sample early = {0}, unhunted = {0}, blind_early = {0}, blind_late = {0};
    for (uint64_t seed = 1; seed <= (full_size() ? 20 : 6); seed++) {
        evo_world *world = make_world("tank", "sharks=3", seed);
        sample_add(&blind_early, risk_of_blindness(world));
        assert_ok(evo_world_step(world, PAST, &error));
        sample_add(&blind_late, risk_of_blindness(world));
        sample_add(&early, share_against(world, NULL, TRIAL, 1));
        evo_world *control = drift(seed, statistic_of(world, "deaths_eaten"));
        sample_add(&unhunted, share_against(world, control, TRIAL, 1));
        evo_world_destroy(control);
        evo_world_destroy(world);
    }
    ck_assert_double_gt(report("share against the founders", &early).low, 0.5);
    ck_assert_double_gt(report("share against the never hunted", &unhunted).low, 0.5);
    report("risk of blinded founders", &blind_early);
    ck_assert_double_gt(report("risk of blinded descendants", &blind_late).low, 1);
    ck_assert_double_gt(estimate_difference(&blind_late, &blind_early).low, 0);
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
