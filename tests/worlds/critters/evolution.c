// The reference figures are evolution-sim's, or those of this test at full size on release 1.0.0,
// whose critters were written apart from these. Each tolerance is four standard errors of the
// difference.
#include "estimate.h"
#include "worlds.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct survey {
    double runs, alive_early, alive_late; // at steps 1,000 and 5,000
    sample population, kill_share; // of those alive late; population over steps 1,001 to 5,000
} survey;

static survey survey_of(const char *settings, uint64_t runs)
{
    survey survey = {.runs = (double)runs};
    for (uint64_t seed = 1; seed <= runs; seed++) {
        evo_world *world = run_world("critters", settings, seed, 1000);
        uint64_t work = evo_world_agent_steps(world);
        survey.alive_early += evo_world_population(world) > 0;
        for (int i = 0; i < 40 && evo_world_population(world) > 0; i++)
            assert_ok(evo_world_step(world, 100, &error));
        if (evo_world_population(world) > 0) {
            survey.alive_late++;
            sample_add(&survey.population, (double)(evo_world_agent_steps(world) - work) / 4000);
            sample_add(&survey.kill_share,
                       statistic_of(world, "deaths_killed") / statistic_of(world, "deaths_total"));
        }
        evo_world_destroy(world);
    }
    printf("# [%s] %.0f runs: %.0f%% alive at 1000, %.0f%% at 5000; population %.0f (sd %.0f); "
           "kills %.1f%% of deaths (sd %.1f)\n",
           settings, survey.runs, 100 * survey.alive_early / survey.runs,
           100 * survey.alive_late / survey.runs, survey.population.mean,
           sample_deviation(&survey.population), 100 * survey.kill_share.mean,
           100 * sample_deviation(&survey.kill_share));
    fflush(stdout);
    return survey;
}

static bool shares_agree(double count, double runs, double share, double their_runs)
{
    double pooled = (count + share * their_runs) / (runs + their_runs);
    return fabs(count / runs - share)
           <= 4 * sqrt(pooled * (1 - pooled) * (1 / runs + 1 / their_runs));
}

static bool means_agree(const sample *ours, double mean, double deviation, double their_runs)
{
    return fabs(ours->mean - mean) <= 4 * deviation * sqrt(1 / ours->count + 1 / their_runs);
}

START_TEST(default_world_lives_at_its_reference_size)
{
    survey found = survey_of("", full_size() ? 200 : 20);
    ck_assert(shares_agree(found.alive_late, found.runs, 1, 200));
    ck_assert(means_agree(&found.population, 169, 36, 200));
    ck_assert(means_agree(&found.kill_share, 0.179, 0.06, 200));
    ck_assert(!means_agree(&found.population, 73, 36, 200));
}
END_TEST

START_TEST(without_corpses_walls_lower_survival_as_in_the_original)
{
    uint64_t runs = full_size() ? 400 : 60;
    survey few = survey_of("corpse_energy=0", runs), many = survey_of("preset=classic", runs);
    ck_assert(shares_agree(few.alive_early, few.runs, 0.80, 400)
              && shares_agree(few.alive_late, few.runs, 0.41, 400));
    ck_assert(shares_agree(few.alive_early, few.runs, 0.81, 86)
              && shares_agree(few.alive_late, few.runs, 0.36, 86));
    ck_assert(means_agree(&few.population, 73, 7, 164));
    ck_assert(shares_agree(many.alive_early, many.runs, 0.48, 400)
              && shares_agree(many.alive_late, many.runs, 0.06, 400));
    ck_assert(shares_agree(many.alive_early, many.runs, 0.43, 131)
              && shares_agree(many.alive_late, many.runs, 0.05, 131));
    ck_assert(!shares_agree(few.alive_late, few.runs, 0.06, 400));
}
END_TEST

START_TEST(with_nothing_to_eat_all_are_dead_by_step_200)
{
    for (uint64_t seed = 1; seed <= 20; seed++) {
        evo_world *world = run_world(
            "critters", "start_food=0 food_per_step=0 corpse_energy=0 kill_energy=0", seed, 200);
        ck_assert(evo_world_population(world) == 0 && statistic_of(world, "births_total") == 150);
        assert_ok(evo_world_step(world, 1, &error));
        evo_world_destroy(world);
    }
}
END_TEST

// The control has random brains meet other random brains.
START_TEST(late_brains_beat_random_ones_in_a_fresh_world)
{
    sample gain = {0}, control = {0};
    double wins = 0;
    for (uint64_t seed = 1; seed <= 30; seed++) {
        evo_world *world = make_world("critters", "", seed);
        evo_world *other = make_world("critters", "", 100 + seed);
        sample_add(&control, share_against(world, other, 100, 4) - 0.5);
        assert_ok(evo_world_step(world, 3000, &error));
        double share = share_against(world, NULL, 100, 4);
        sample_add(&gain, share - 0.5);
        wins += share > 0.5;
        evo_world_destroy(other);
        evo_world_destroy(world);
    }
    printf("# share of the late %.2f +- %.2f (95%%), above half in %.0f of 30 seeds; control %.2f "
           "+- %.2f\n",
           0.5 + gain.mean, 2.05 * sample_error(&gain), wins, 0.5 + control.mean,
           2.05 * sample_error(&control));
    fflush(stdout);
    ck_assert_double_gt(gain.mean, 4 * sample_error(&gain));
    // The margin is the share of a side that leaves half as many descendants again.
    assert_negligible(estimate_mean(&control), 0.1, estimate_mean(&gain));
}
END_TEST

// Only those with much of one colour may breed.
static evo_status favour_colour(const evo_selection *selection, size_t *picks, size_t *picked,
                                void *channel, evo_error *error)
{
    double *values = calloc(selection->count, sizeof *values);
    evo_status status = values ? selection->read(selection, channel, values, error) : EVO_NO_MEMORY;
    *picked = 0;
    for (size_t i = 0; !status && i < selection->count; i++)
        if (values[i] >= 128)
            picks[(*picked)++] = i;
    free(values);
    return status;
}

// The founders have random brains. Half are yellow and half cyan, so all of them are green.
static double redness_under(char *channel, uint64_t seed)
{
    evo_world *world = make_world("critters", "founders=0", seed);
    evo_random random = evo_random_seed(seed);
    for (int i = 0; i < 150; i++) {
        double loci[302] = {255 * (i % 2), 255, 255 * !(i % 2)};
        for (size_t locus = 3; locus < COUNT(loci); locus++)
            loci[locus] = evo_random_uniform(&random, -50, 50);
        evo_genome *genome;
        assert_ok(evo_genome_create_reals(loci, COUNT(loci), &(evo_bounds){-255, 255}, 1, &genome,
                                          &error));
        assert_ok(evo_world_spawn(world, NULL, (const evo_genome *[]){genome}, 1, &error));
        evo_genome_destroy(genome);
    }
    evo_selector *selector;
    assert_ok(evo_selector_create_custom(favour_colour, channel, &selector, &error));
    assert_ok(evo_world_set_selector(world, selector, &error));
    evo_selector_destroy(selector);
    assert_ok(evo_world_step(world, 300, &error));
    double red = mean_of(world, "red");
    evo_world_destroy(world);
    return red;
}

// Selecting for green is the control: by symmetry it leaves the mean red where it began.
START_TEST(selector_of_ones_own_breeds_red_critters)
{
    sample red = {0}, blue = {0}, control = {0};
    for (uint64_t seed = 1; seed <= 20; seed++) {
        sample_add(&red, redness_under("red", seed) - 127.5);
        sample_add(&blue, redness_under("blue", seed) - 127.5);
        sample_add(&control, redness_under("green", seed) - 127.5);
    }
    printf("# change in mean red: selecting for red %+.0f, for blue %+.0f, for green %+.0f +- %.0f "
           "(95%%)\n",
           red.mean, blue.mean, control.mean, 2.09 * sample_error(&control));
    fflush(stdout);
    ck_assert(red.mean > 4 * sample_error(&red) && blue.mean < -4 * sample_error(&blue));
    // A run drifts to one colour or the other, so the margin is wide: two thirds of the way.
    assert_negligible(estimate_mean(&control), 85, estimate_mean(&red));
}
END_TEST

// The share that the critters of step 30,000 take against those of step 1,000, over several seeds.
static sample late_share(const char *settings)
{
    sample share = {0};
    for (uint64_t seed = 1; seed <= (full_size() ? 12 : 6); seed++) {
        evo_world *world = run_world("critters", settings, seed, 1000), *early;
        assert_ok(evo_world_clone(world, &early, &error));
        assert_ok(evo_world_step(world, 29000, &error));
        sample_add(&share, share_against(world, early, 100, 4));
        evo_world_destroy(early);
        evo_world_destroy(world);
    }
    printf("# with %s, the late take %.2f (sd %.2f)\n", settings, share.mean,
           sample_deviation(&share));
    return share;
}

// Student's t with 5 degrees of freedom passes 2.02 one time in twenty.
START_TEST(brains_go_on_improving_under_learning_but_not_by_default)
{
    sample learning = late_share("threads=1 preset=learning"), usual = late_share("threads=1");
    ck_assert_double_gt(learning.mean - 2.02 * sample_error(&learning), 0.75);
    ck_assert_double_lt(usual.mean + 2.02 * sample_error(&usual), 0.75);
}
END_TEST

TESTS(brains_go_on_improving_under_learning_but_not_by_default,
      default_world_lives_at_its_reference_size,
      without_corpses_walls_lower_survival_as_in_the_original,
      with_nothing_to_eat_all_are_dead_by_step_200, late_brains_beat_random_ones_in_a_fresh_world,
      selector_of_ones_own_breeds_red_critters)
