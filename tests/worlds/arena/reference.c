// What the arena's shooters learn, beside controls. The expected figures are calculated, or are
// those of this test at full size, which doc/arena-results.md gives. A mean must lie within four
// standard errors of their difference.
#include "scenes.h"

#include <stdio.h>
#include <stdlib.h>

enum { GOOD_KILLS = 30, MOST_SEEDS = 60, SIGMAS = 4 };

typedef struct figure {
    double mean, deviation, count;
} figure;

static bool agrees(const sample *measured, figure expected)
{
    double spread = expected.deviation * sqrt(1 / expected.count + 1 / measured->count);
    return fabs(measured->mean - expected.mean) < SIGMAS * spread;
}

static void compare(const char *name, const sample *measured, figure expected)
{
    printf("# %s: %.3g (sd %.2g, n %g); expected %.3g (sd %.2g)\n", name, measured->mean,
           sample_deviation(measured), measured->count, expected.mean, expected.deviation);
    fflush(stdout);
    ck_assert_msg(agrees(measured, expected), "%s is %g", name, measured->mean);
}

// A share of runs that do or do not have some quality.
static figure share_of(double successes)
{
    double share = successes / MOST_SEEDS;
    return (figure){share, sqrt(share * (1 - share)), MOST_SEEDS};
}

static void live_once(evo_genome *genome, sample *kills, sample *seconds)
{
    for (uint64_t seed = 1; seed <= (full_size() ? 200 : 50); seed++) {
        evo_world *world;
        assert_ok(try_founders("mutation_strength=0", &genome, genome != NULL, seed, &world));
        run_attempts(world, 1);
        sample_add(kills, first_of(world, "log", "kills"));
        sample_add(seconds, first_of(world, "log", "seconds"));
        evo_world_destroy(world);
    }
    evo_genome_destroy(genome);
}

START_TEST(founder_dies_soon_and_perfect_aim_lasts)
{
    sample kills[2] = {0}, seconds[2] = {0};
    live_once(NULL, &kills[0], &seconds[0]);
    live_once(make_shooter(1, 0, 0, 0), &kills[1], &seconds[1]);
    compare("founder, kills", &kills[0], (figure){0.81, 0.97, 200});
    compare("founder, seconds", &seconds[0], (figure){18.7, 4.5, 200});
    compare("perfect aim, kills", &kills[1], (figure){103, 15, 200});
    compare("perfect aim, seconds", &seconds[1], (figure){99.8, 7, 200});
    // A gun that never misses keeps up until fleas come faster than its two shots a second.
    double outnumbered = 30 * log2(2 / (0.75 * 0.5));
    ck_assert(seconds[0].mean < outnumbered && outnumbered < seconds[1].mean);
}
END_TEST

// Some attempts of many runs.
typedef struct period {
    double means[MOST_SEEDS]; // of each run's kills
    sample kills, good, regular;
} period;

static void add_run(period *period, const double *kills, size_t attempts)
{
    double sum = 0, good = 0;
    for (size_t i = 0; i < attempts; i++) {
        sum += kills[i];
        good += kills[i] >= GOOD_KILLS;
    }
    period->means[(size_t)period->kills.count] = sum / (double)attempts;
    sample_add(&period->kills, sum / (double)attempts);
    sample_add(&period->good, good / (double)attempts);
    sample_add(&period->regular, 4 * good >= (double)attempts);
}

static int compare_numbers(const void *first, const void *second)
{
    double one = *(const double *)first, other = *(const double *)second;
    return (one > other) - (one < other);
}

static void describe(const char *name, period *period)
{
    size_t count = (size_t)period->kills.count;
    qsort(period->means, count, sizeof *period->means, compare_numbers);
    printf("# %s: median %.3g, 10th to 90th percentile %.3g to %.3g, %.1f%% good, %.0f of %zu runs "
           "regularly good\n",
           name, (period->means[count / 2 - 1] + period->means[count / 2]) / 2,
           period->means[count / 10], period->means[count - 1 - count / 10],
           100 * period->good.mean, period->regular.mean * (double)count, count);
    fflush(stdout);
}

// Attempts 101 to 150, and attempts 1 to 10 if `early` is given.
static period evolve(const char *settings, evo_select_fn *select, size_t seeds, period *early)
{
    period late = {0};
    evo_selector *selector = NULL;
    if (select)
        assert_ok(evo_selector_create_custom(select, NULL, &selector, &error));
    for (uint64_t seed = 1; seed <= (full_size() ? MOST_SEEDS : seeds); seed++) {
        evo_world *world = make_world("arena", settings, seed);
        assert_ok(evo_world_set_selector(world, selector, &error));
        run_attempts(world, 150);
        const double *kills = column_of(world, "log", "kills");
        if (early)
            add_run(early, kills, 10);
        add_run(&late, kills + 100, 50);
        evo_world_destroy(world);
    }
    evo_selector_destroy(selector);
    describe("attempts 101 to 150", &late);
    return late;
}

static const figure evolved = {45.3, 23, MOST_SEEDS};

static sample runs_below(const period *period, double kills)
{
    sample below = {0};
    for (size_t i = 0; i < (size_t)period->kills.count; i++)
        sample_add(&below, period->means[i] < kills);
    return below;
}

START_TEST(shooters_start_clumsy_and_become_good)
{
    period early = {0}, late = evolve("", NULL, 20, &early);
    describe("attempts 1 to 10", &early);
    sample below_median = runs_below(&early, 2.35), below_ninetieth = runs_below(&early, 9.7);
    compare("early, runs below 2.35 kills", &below_median, share_of(30));
    compare("early, runs below 9.7 kills", &below_ninetieth, share_of(54));
    // A share between 0 and 1 varies at most as much as a coin with that chance.
    compare("early, good attempts", &early.good, share_of(0.032 * MOST_SEEDS));
    compare("late, kills", &late.kills, evolved);
    compare("late, good attempts", &late.good, share_of(0.526 * MOST_SEEDS));
    compare("late, regularly good runs", &late.regular, share_of(50));
    ck_assert(!agrees(&early.kills, evolved));
}
END_TEST

START_TEST(without_selection_they_do_not)
{
    period late = evolve("preset=drift", NULL, 20, NULL);
    compare("drift, kills", &late.kills, (figure){1.94, 1.8, MOST_SEEDS});
    ck_assert(!agrees(&late.kills, evolved) && !agrees(&late.regular, share_of(50)));
}
END_TEST

START_TEST(with_the_classic_values_few_runs_get_there)
{
    period late = evolve("preset=classic", NULL, 20, NULL);
    compare("classic, kills", &late.kills, (figure){11.9, 14, MOST_SEEDS});
    compare("classic, regularly good runs", &late.regular, share_of(12));
    ck_assert(!agrees(&late.kills, evolved));
}
END_TEST

// The lowest score among shooters. Among fleas it takes the highest, so that they stay dangerous.
static evo_status favour_misses(const evo_selection *selection, size_t *picks, size_t *picked,
                                void *user, evo_error *problem)
{
    (void)picked, (void)user, (void)problem;
    double sign = strcmp(selection->group, "shooters") == 0 ? -1 : 1;
    picks[0] = 0;
    for (size_t i = 0; i < selection->count; i++)
        picks[0] = sign * selection->scores[i] >= sign * selection->scores[picks[0]] ? i : picks[0];
    return EVO_OK;
}

START_TEST(custom_selector_breeds_shooters_that_miss)
{
    // Culling by age leaves the selector as the only judge.
    const char *settings = "cull=oldest steps_per_second=10";
    period chosen = evolve(settings, favour_misses, 16, NULL);
    period natural = evolve(settings, NULL, 16, NULL);
    printf("# bred to miss, kills: %.3g; with the natural rule: %.3g\n", chosen.kills.mean,
           natural.kills.mean);
    fflush(stdout);
    ck_assert_double_gt(natural.kills.mean - chosen.kills.mean,
                        SIGMAS * hypot(sample_error(&natural.kills), sample_error(&chosen.kills)));
}
END_TEST

START_TEST(spawning_doubles_every_30_seconds)
{
    sample fleas = {0};
    for (uint64_t seed = 1; seed <= (full_size() ? 400 : 60); seed++) {
        evo_world *world = run_world("arena", "flea_speed=0 shooter_speed=0", seed, 60 * 60);
        sample_add(&fleas, statistic_of(world, "births_total") - 1);
        evo_world_destroy(world);
    }
    // A Poisson count, whose mean is the integral of three quarters of the rate.
    double expected = 0.75 * 0.5 * 30 / M_LN2 * 3, undoubled = 0.75 * 0.5 * 60;
    compare("fleas in 60 s", &fleas, (figure){expected, sqrt(expected), INFINITY});
    ck_assert(!agrees(&fleas, (figure){undoubled, sqrt(undoubled), INFINITY}));
}
END_TEST

// The share of fleas that bite rather than are shot, in the last third of the scenario.
static sample share_that_bite(const char *name, const char *settings)
{
    sample shares = {0};
    for (uint64_t seed = 1; seed <= (full_size() ? 40 : 12); seed++) {
        evo_world *world =
            run_world(source_path("scenarios/arena/flea_brains.json"), settings, seed, 20000);
        double fed = statistic_of(world, "deaths_fed"), shot = statistic_of(world, "deaths_shot");
        run_steps(world, 10000);
        fed = statistic_of(world, "deaths_fed") - fed;
        sample_add(&shares, fed / (fed + statistic_of(world, "deaths_shot") - shot));
        evo_world_destroy(world);
    }
    printf("# fleas that bite, %s: %.2f%% (sd %.2f, n %g)\n", name, 100 * shares.mean,
           100 * sample_deviation(&shares), shares.count);
    fflush(stdout);
    return shares;
}

static bool exceeds(sample more, sample less)
{
    return more.mean - less.mean > SIGMAS * hypot(sample_error(&more), sample_error(&less));
}

START_TEST(fleas_whose_links_evolve_learn_to_dodge)
{
    sample evolving = share_that_bite("links and activations evolve", "");
    ck_assert(exceeds(evolving,
                      share_that_bite("only weights do", "connect_rate=0 "
                                                         "disconnect_rate=0 activation_rate=0")));
    ck_assert(exceeds(evolving, share_that_bite("nothing does", "flea_mutation_strength=0")));
    if (full_size()) {
        share_that_bite("links but no activations", "activation_rate=0");
        share_that_bite("three genes", "flea_hidden_neurons=0");
    }
}
END_TEST

TESTS(fleas_whose_links_evolve_learn_to_dodge, founder_dies_soon_and_perfect_aim_lasts,
      shooters_start_clumsy_and_become_good, without_selection_they_do_not,
      with_the_classic_values_few_runs_get_there, custom_selector_breeds_shooters_that_miss,
      spawning_doubles_every_30_seconds)
