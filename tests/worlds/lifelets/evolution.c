// What evolves in the default world, and what does not without heredity.
#include "stage.h"
#include "trials.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ASSAYED = 50 };

// The grown food that one eats, when evolvers drawn from `world` have a new world to themselves.
static double assay(evo_world *world, uint64_t seed)
{
    const double *ids = column_of(world, NULL, "id"), *races = column_of(world, NULL, "race");
    ck_assert_double_gt(statistic_of(world, "evolvers"), 0);
    evo_random random = evo_random_seed(seed);
    evo_genome *genomes[ASSAYED];
    for (size_t drawn = 0; drawn < ASSAYED;) {
        size_t row = evo_random_below(&random, evo_world_population(world));
        if (strcmp(evo_world_read_text(world, "races", "name", (size_t)races[row]), "evolver") == 0)
            assert_ok(evo_world_genome(world, (uint64_t)ids[row], &genomes[drawn++], &error));
    }
    evo_config *config;
    evo_world *trial;
    assert_ok(
        evo_config_open(NULL, source_path("scenarios/lifelets/assay.json"), NULL, &config, &error));
    assert_ok(evo_config_set_founder_genomes(config, (const evo_genome *const *)genomes, ASSAYED,
                                             &error));
    assert_ok(evo_world_create(config, 1000 + seed, &trial, &error));
    advance(trial, 1000);
    double eaten = statistic_of(trial, "food_eaten") / ASSAYED;
    evo_world_destroy(trial);
    evo_config_destroy(config);
    for (size_t i = 0; i < ASSAYED; i++)
        evo_genome_destroy(genomes[i]);
    return eaten;
}

typedef struct history {
    double evolvers; // the mean over the second half
    bool thrives;
} history;

// To thrive is to outnumber any refill throughout the second half, to stay within twice what the
// birth rate and lifespan allow on average, and still to be gaining generations.
static history live_through(evo_world *world, uint64_t steps)
{
    advance(world, steps / 2);
    double generation = statistic_of(world, "generation_mean");
    sample evolvers = {0};
    bool thrives = true;
    while (evo_world_time(world) < steps) {
        advance(world, 100);
        sample_add(&evolvers, statistic_of(world, "evolvers"));
        thrives &= statistic_of(world, "evolvers") > 20 && evo_world_population(world) < 600;
    }
    ck_assert_double_eq(statistic_of(world, "fouls"), 0);
    return (history){evolvers.mean,
                     thrives && statistic_of(world, "generation_mean") > generation + 1};
}

START_TEST(evolvers_persist_and_outdo_their_founders_only_with_heredity)
{
    size_t seeds = full_size() ? FULL_SEEDS : 2, thriving = 0, thriving_controls = 0;
    uint64_t steps = full_size() ? FULL_STEPS : 8000;
    double founders[FULL_SEEDS], evolved[FULL_SEEDS], unevolved[FULL_SEEDS];
    double numbers[FULL_SEEDS], control_numbers[FULL_SEEDS];
    sample generations = {0}, kills = {0};
    for (size_t i = 0; i < seeds; i++) {
        evo_world *world = open_scenario("evolution", i + 1);
        evo_world *control = open_scenario("evolution_control", i + 1);
        founders[i] = assay(world, i + 1);
        history with = live_through(world, steps), without = live_through(control, steps);
        thriving += with.thrives;
        thriving_controls += without.thrives;
        numbers[i] = with.evolvers;
        control_numbers[i] = without.evolvers;
        evolved[i] = assay(world, i + 1);
        unevolved[i] = assay(control, i + 1);
        sample_add(&generations, statistic_of(world, "generation_mean"));
        sample_add(&kills, statistic_of(world, "deaths_killed"));
        evo_world_destroy(world);
        evo_world_destroy(control);
    }
    printf("# evolvers thrive in %zu of %zu, and without heredity in %zu\n", thriving, seeds,
           thriving_controls);
    print_mean("final generation", &generations);
    print_mean("kills", &kills);
    estimate more = compare("evolvers, with heredity and without", numbers, control_numbers, seeds);
    estimate gain = compare("assay, evolved and founders", evolved, founders, seeds);
    estimate lead = compare("assay, with heredity and without", evolved, unevolved, seeds);
    estimate drift = compare("assay, without heredity and founders", unevolved, founders, seeds);
    ck_assert_uint_ge(thriving, full_size() ? 18 : 1);
    ck_assert_uint_lt(thriving_controls, thriving);
    // Two seeds give no useful interval, so the quick form judges the means.
    ck_assert(more.size > 0 && gain.size > 0 && lead.size > 0 && drift.size < gain.size / 2);
    if (full_size()) {
        ck_assert(more.low > 0 && gain.low > 0 && lead.low > 0);
        assert_negligible(drift, 40, gain); // as much as a founder eats
    }
}
END_TEST

// Breeds the candidate that has just moved the most, or with a `sign` of -1 the least.
static evo_status pick_by_pace(const evo_selection *selection, size_t *picks, size_t *picked,
                               void *sign, evo_error *problem)
{
    double *vx = calloc(2 * selection->count, sizeof *vx), *vy = vx + selection->count;
    evo_status status = selection->read(selection, "vx", vx, problem);
    if (!status)
        status = selection->read(selection, "vy", vy, problem);
    double best = -INFINITY;
    for (size_t i = 0; i < selection->count; i++) {
        double pace = *(double *)sign * (vx[i] * vx[i] + vy[i] * vy[i]);
        picks[0] = pace > best ? i : picks[0];
        best = pace > best ? pace : best;
    }
    *picked = 1;
    free(vx);
    return status;
}

static double pace_bred(double sign, uint64_t seed)
{
    evo_selector *selector;
    evo_world *world = make_world("lifelets",
                                  "races=evolver evolver_founders=40 food_initial=0 food_rate=0 "
                                  "move_cost=0 birth_threshold=0 birth_energy=0 hunger_damage=0 "
                                  "birth_interval=2 max_age=80 max_age_jitter=40",
                                  seed);
    assert_ok(evo_selector_create_custom(pick_by_pace, &sign, &selector, &error));
    assert_ok(evo_world_set_selector(world, selector, &error));
    advance(world, 400);
    const double *vx = column_of(world, NULL, "wanted_vx"),
                 *vy = column_of(world, NULL, "wanted_vy");
    sample pace = {0};
    for (size_t row = 0; row < evo_world_population(world); row++)
        sample_add(&pace, hypot(vx[row], vy[row]));
    evo_world_destroy(world);
    evo_selector_destroy(selector);
    return pace.mean;
}

// Founders average half the top speed of 3. Nothing else selects here.
START_TEST(custom_selector_breeds_fast_or_slow_evolvers)
{
    sample fast = {0}, slow = {0};
    for (uint64_t seed = 1; seed <= 16; seed++) {
        sample_add(&fast, pace_bred(1, seed));
        sample_add(&slow, pace_bred(-1, seed));
    }
    ck_assert(fast.mean > 2.25 && estimate_mean(&fast).low > 1.5);
    ck_assert(slow.mean < 0.75 && estimate_mean(&slow).high < 1.5);
}
END_TEST

START_TEST(all_life_ends_in_the_classic_world)
{
    sample ends = {0};
    for (uint64_t seed = 1; seed <= (full_size() ? FULL_SEEDS : 3); seed++) {
        evo_world *world = make_world("lifelets", "preset=classic", seed);
        while (evo_world_population(world) > 0 && evo_world_time(world) < 1001000)
            advance(world, 100);
        ck_assert_uint_eq(evo_world_population(world), 0);
        sample_add(&ends, (double)evo_world_time(world));
        evo_world_destroy(world);
    }
    print_mean("last step of the classic world", &ends);
}
END_TEST

TESTS(evolvers_persist_and_outdo_their_founders_only_with_heredity,
      custom_selector_breeds_fast_or_slow_evolvers, all_life_ends_in_the_classic_world)
