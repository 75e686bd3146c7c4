// Land, food, kills, costs, deaths and births; and the energy that passes through them all.
#include "scene.h"

#include <stdio.h>

static double count_of(const evo_world *world, const char *table, const char *column, double value)
{
    const double *values = column_of(world, table, column);
    double count = 0;
    for (size_t row = evo_world_rows(world, table); row-- > 0;)
        count += values[row] == value;
    return count;
}

// Four standard errors of a binomial share.
static bool is_share(double count, double trials, double share)
{
    return fabs(count / trials - share) <= 4 * sqrt(share * (1 - share) / trials);
}

START_TEST(land_has_its_shares_and_founders_differ_only_in_their_brains)
{
    evo_world *world = make_world("savanna", "", 1);
    double cells = 224 * 128, bare = count_of(world, "cells", "fertility", 0);
    ck_assert_double_eq_tol(bare / cells, 0.2, 1e-3);
    ck_assert_double_eq_tol(count_of(world, "cells", "fertility", 1) / cells, 0.6, 1e-3);
    ck_assert_double_eq_tol(count_of(world, "cells", "woodland", 0) / cells, 0.4, 1e-3);
    ck_assert_double_eq_tol(count_of(world, "cells", "woodland", 1) / cells, 0.2, 1e-3);
    ck_assert(count_of(world, "cells", "plants", 0.5) == cells - bare);
    ck_assert(count_of(world, "cells", "carrion", 0) == cells);

    static const char *const genes[] = {"size", "diet", "legs", "sight", "view"};
    static const float values[] = {0.35f, 0, 0.35f, 0.4f, 0.5f};
    for (size_t i = 0; i < COUNT(genes); i++)
        ck_assert(count_of(world, NULL, genes[i], values[i]) == 1800);
    assert_near(mean_of(world, "energy"), 0.3 * pow(0.6 * pow(4, 0.35), 2));
    sample weights[2] = {0};
    for (uint64_t id = 1; id <= 200; id++) {
        evo_genome *genome;
        double loci[GENES + WEIGHTS];
        assert_ok(evo_world_genome(world, id, &genome, &error));
        evo_genome_loci(genome, loci, COUNT(loci));
        for (int i = 0; i < WEIGHTS; i++)
            sample_add(&weights[i >= SENSES], loci[GENES + i]);
        evo_genome_destroy(genome);
    }
    ck_assert_double_eq_tol(sample_deviation(&weights[0]), 0.5,
                            4 * 0.5 / sqrt(2 * weights[0].count));
    ck_assert_double_eq_tol(sample_deviation(&weights[1]), 0.2,
                            4 * 0.2 / sqrt(2 * weights[1].count));
    evo_world_destroy(world);
}
END_TEST

START_TEST(plants_grow_from_the_root_and_carrion_rots)
{
    evo_world *world = scene("growth=0.0035 rot=0.03");
    paint(world, "x=1 y=1 fertility=0.5 plants=0.2 carrion=2");
    paint(world, "x=2 y=1 fertility=1 carrion=1e-7");
    advance(world, 1);
    assert_near(layer(world, "plants", 1, 1), 0.2 + 0.0035 * 0.5 * 0.7 * 0.8);
    assert_near(layer(world, "plants", 2, 1), 0.0035 * 0.5);
    assert_near(layer(world, "carrion", 1, 1), 2 * 0.97);
    ck_assert(layer(world, "plants", 3, 1) == 0 && layer(world, "carrion", 2, 1) == 0);
}
END_TEST

START_TEST(bite_depends_on_the_crop_the_body_and_its_haste)
{
    double grass = 1 / (1 + 0.5 * (LENGTH / 0.8 - 1)), woods = pow(LENGTH / 2, 3);
    const struct {
        double plants, woodland, speed, bite;
    } meals[] = {{0.2, 0, 0, 0.1 * 0.2 * grass},
                 {1, 0, 0, 0.045 * grass},
                 {1, 1, 0, 0.045 * woods},
                 {1, 0, 0.4, 0.045 * grass * (1 - 0.85 * 0.4)}};
    for (size_t i = 0; i < COUNT(meals); i++) {
        evo_world *world = scene("");
        paint(world,
              formatted("x=32 y=32 plants=%g woodland=%g", meals[i].plants, meals[i].woodland));
        put(world, formatted("diet=0.25 speed=%g", meals[i].speed), NULL);
        advance(world, 1);
        assert_near(layer(world, "plants", 32, 32), meals[i].plants - METABOLISM * meals[i].bite);
        assert_near(field(world, 1, "energy"), 1 + 0.75 * METABOLISM * meals[i].bite);
        assert_near(statistic_of(world, "intake"), 0.75 * meals[i].bite);
    }
}
END_TEST

START_TEST(climate_raises_the_grass_and_lowers_it_again_but_not_the_woods)
{
    evo_world *world = scene("climate=2 climate_cycle=4 low=1.5 tall=3");
    put(world, "energy=0.5", NULL);
    put(world, "energy=0.5 x=9.5", NULL);
    static const double heights[] = {1.5, 2.5, 3.5, 2.5, 1.5, 2.5};
    for (size_t step = 0; step < COUNT(heights); step++) {
        paint(world, "x=32 y=32 plants=1");
        paint(world, "x=9 y=32 plants=1 woodland=1");
        advance(world, 1);
        assert_near(layer(world, "plants", 32, 32),
                    1 - 0.045 * METABOLISM * pow(LENGTH / heights[step], 3));
        assert_near(layer(world, "plants", 9, 32), 1 - 0.045 * METABOLISM * pow(LENGTH / 3, 3));
    }
}
END_TEST

START_TEST(scavengers_share_what_is_too_little_and_take_no_more_than_fits)
{
    evo_world *world = scene("scavenge=1 digest=0");
    paint(world, "x=32 y=32 carrion=0.9");
    put(world, "diet=1", NULL);
    put(world, "diet=0.8", NULL);
    paint(world, "x=9 y=32 carrion=5");
    put(world, "x=9.5 diet=1 meal=2", NULL);
    advance(world, 1);
    assert_near(field(world, 1, "meal"), 0.5);
    assert_near(field(world, 2, "meal"), 0.4);
    assert_near(layer(world, "carrion", 32, 32), 0);
    assert_near(field(world, 3, "meal"), 2 * MASS);
    assert_near(layer(world, "carrion", 9, 32), 5 - (2 * MASS - 2));
}
END_TEST

START_TEST(meat_is_digested_slowly_and_yields_by_the_diet)
{
    evo_world *world = scene("");
    put(world, "diet=0.5 meal=1", NULL);
    advance(world, 1);
    assert_near(field(world, 1, "meal"), 1 - 0.045 * METABOLISM);
    assert_near(field(world, 1, "energy"), 1 + 0.045 * METABOLISM * 0.9 * pow(0.5, 0.65));
}
END_TEST

START_TEST(each_cost_is_paid_from_the_step_after_it_is_set)
{
    const struct {
        const char *name;
        double factor;
    } costs[] = {{"upkeep", METABOLISM},
                 {"move_cost", METABOLISM * 0.4 * 0.4},
                 {"leg_cost", METABOLISM * 0.6 * 0.6},
                 {"quarrel", METABOLISM * 0.9 * 2},
                 {"eye_cost", 3.5 / 6 * 49 / 36},
                 {"brain_cost", 5}};
    for (size_t i = 0; i < COUNT(costs); i++) {
        evo_world *world = scene("");
        put(world, "diet=0.9 speed=0.4", (const double[WEIGHTS]){[0] = -2, [WEIGHTS - 1] = 3});
        put(world, "x=30 diet=1", NULL);
        put(world, "x=31 diet=1", NULL);
        assert_ok(evo_world_set(world, costs[i].name, "0.01", &error));
        advance(world, 1);
        assert_near(field(world, 1, "energy"), 1 - 0.01 * costs[i].factor);
    }
}
END_TEST

START_TEST(killer_takes_what_fits_and_the_rest_is_carrion)
{
    evo_world *world = scene("strike=100 digest=0 scavenge=0");
    put(world, "diet=1 meal=1.4", NULL);
    put(world, "x=33.4 meal=0.25 speed=1", NULL);
    paint(world, "x=33 y=32 plants=1");
    advance(world, 1);
    ck_assert(statistic_of(world, "deaths_killed") == 1 && layer(world, "plants", 33, 32) == 1);
    assert_near(field(world, 1, "meal"), 2 * MASS);
    assert_near(layer(world, "carrion", 33, 32), 0.8 * MASS + 1.25 - (2 * MASS - 1.4));
}
END_TEST

START_TEST(one_of_two_killers_eats_and_a_killed_one_does_not)
{
    evo_world *world = scene("strike=100 digest=0 scavenge=0");
    put(world, "diet=1", NULL);
    put(world, "diet=1", NULL);
    put(world, "x=33.4 diet=0.5", NULL);
    put(world, "x=34.3", NULL);
    advance(world, 1);
    ck_assert(evo_world_population(world) == 2
              && field(world, 1, "meal") * field(world, 2, "meal") == 0);
    assert_near(total(world, NULL, "meal"), 0.8 * MASS + 1);
    assert_near(layer(world, "carrion", 33, 32), 0);
    assert_near(layer(world, "carrion", 34, 32), 0.8 * MASS + 1);
}
END_TEST

START_TEST(strike_needs_reach_aim_an_appetite_and_rest)
{
    static const struct {
        const char *settings, *hunter, *prey;
        double kills;
    } tries[] = {
        {"", "", "x=33.45", 1},          {"", "", "x=33.47", 0},
        {"lunge=0.2", "", "x=33.65", 1}, {"", "", "x=32.8 y=33", 1},
        {"", "", "x=32.8 y=33.04", 0},   {"", "meal=1.43", "x=33", 1},
        {"", "meal=1.45", "x=33", 0},    {"", "wait=1", "x=33", 0},
    };
    for (size_t i = 0; i < COUNT(tries); i++) {
        evo_world *world = scene(formatted("strike=100 %s", tries[i].settings));
        put(world, formatted("diet=1 %s", tries[i].hunter), NULL);
        put(world, tries[i].prey, NULL);
        advance(world, 1);
        ck_assert_msg(statistic_of(world, "deaths_killed") == tries[i].kills, "try %zu", i);
    }
}
END_TEST

START_TEST(hunter_that_misses_stands_still_while_it_recovers)
{
    evo_world *world = scene("strike=0 accel=1 recover=3");
    put(world, "diet=1", NULL);
    put(world, "x=33", NULL);
    static const double speeds[] = {0.3, 0, 0, 0, 0.3};
    for (size_t step = 0; step < COUNT(speeds); step++) {
        advance(world, 1);
        assert_near(field(world, 1, "speed"), speeds[step]);
    }
    ck_assert(field(world, 1, "wait") == 0);
}
END_TEST

// Each of 49 pairs is far from the others. The victims' crowd is the one that they have stored.
static double kills_in(const char *hunter, const char *prey, const char *land, int rivals,
                       int rounds)
{
    evo_world *world = scene("strike=0.9"), *copy;
    paint(world, formatted("x=0 y=0 radius=99 %s", land));
    for (int place = 0; place < 49; place++) {
        int x = 1 + place % 7 * 9, y = 1 + place / 7 * 9;
        put(world, formatted("x=%d y=%d diet=1 %s", x, y, hunter), NULL);
        put(world, formatted("x=%d.5 y=%d %s", x, y, prey), NULL);
        for (int rival = 0; rival < rivals; rival++)
            put(world, formatted("x=%d y=%d diet=1 wait=9", x, y + 1), NULL);
    }
    double kills = 0;
    for (int round = 0; round < rounds; round++) {
        assert_ok(evo_world_clone(world, &copy, &error));
        assert_ok(evo_world_reseed(copy, (uint64_t)round, &error));
        advance(copy, 1);
        kills += statistic_of(copy, "deaths_killed");
        evo_world_destroy(copy);
    }
    return kills;
}

START_TEST(size_cover_companions_and_rivals_each_lower_the_chance_of_a_kill)
{
    enum { ROUNDS = 60, TRIALS = 49 * ROUNDS };
    const double even = 0.9 / 1.25;
    const struct {
        const char *hunter, *prey, *land;
        int rivals;
        double chance;
    } hunts[] = {{"", "", "woodland=0", 0, even},
                 {"size=1", "", "woodland=0", 0, 0.9 * 1.25 / 2},
                 {"", "", "woodland=0.8", 0, even * (1 - 0.5 * 0.8)},
                 {"", "crowd=2", "woodland=0", 0, even / 3},
                 {"", "", "woodland=0", 2, even / 1.2}};
    for (size_t i = 0; i < COUNT(hunts); i++) {
        double kills =
            kills_in(hunts[i].hunter, hunts[i].prey, hunts[i].land, hunts[i].rivals, ROUNDS);
        ck_assert_msg(is_share(kills, TRIALS, hunts[i].chance), "hunt %zu: %g kills", i, kills);
        ck_assert(is_share(kills, TRIALS, even) == (i == 0));
    }
}
END_TEST

START_TEST(starved_and_old_leave_their_bodies_as_carrion)
{
    evo_world *world = scene("upkeep=0.01 lifespan=4 digest=0");
    put(world, "x=9.5 energy=0.02", NULL);
    put(world, "meal=0.5", NULL);
    advance(world, 1);
    ck_assert(evo_world_population(world) == 2);
    advance(world, 1);
    ck_assert(statistic_of(world, "deaths_starved") == 1);
    assert_near(layer(world, "carrion", 9, 32), 0.8 * MASS + 0.02 - 0.02 * METABOLISM);
    advance(world, 2);
    ck_assert(evo_world_population(world) == 1);
    advance(world, 1);
    ck_assert(statistic_of(world, "deaths_old_age") == 1);
    assert_near(layer(world, "carrion", 32, 32), 0.8 * MASS + 1.5 - 0.05 * METABOLISM);
}
END_TEST

START_TEST(child_is_born_behind_a_parent_that_pays_for_its_body)
{
    evo_world *world = scene("");
    put(world, "energy=2.02 heading_x=0 heading_y=1 speed=0.1 wait=5", NULL);
    put(world, "x=34 energy=2.01", NULL);
    advance(world, 1);
    ck_assert(evo_world_population(world) == 3 && field(world, 3, "parent") == 1);
    assert_near(field(world, 1, "energy"), 2.02 - 1.1 * MASS);
    assert_near(field(world, 3, "energy"), 0.3 * MASS);
    assert_near(field(world, 3, "y"), 32.6 - 0.8 * LENGTH);
    ck_assert(field(world, 3, "heading_y") == 1 && field(world, 3, "crowd") == 1);
    ck_assert(field(world, 3, "speed") == 0 && field(world, 3, "wait") == 0);
}
END_TEST

START_TEST(no_child_is_born_that_costs_too_much_or_passes_the_cap)
{
    static const char *const settings[] = {"dowry=1.3", "max_animals=1"};
    for (size_t i = 0; i < COUNT(settings); i++) {
        evo_world *world = scene(settings[i]);
        put(world, "energy=3", NULL);
        advance(world, 3);
        ck_assert(evo_world_population(world) == 1 && field(world, 1, "energy") == 3);
    }
}
END_TEST

enum { BROOD = 1500 };

// One parent's children, of which each is removed before the next is born.
static void breed(const char *settings, double children[BROOD][GENES + WEIGHTS])
{
    evo_world *world = scene(formatted("lifespan=1e6 %s", settings));
    put(world, "diet=0.5 energy=1e5", NULL);
    for (uint64_t i = 0, id = 2; i < BROOD; i++, id++) {
        evo_genome *genome;
        advance(world, 1);
        assert_ok(evo_world_genome(world, id, &genome, &error));
        evo_genome_loci(genome, children[i], GENES + WEIGHTS);
        evo_genome_destroy(genome);
        assert_ok(evo_world_kill(world, &id, 1, &error));
    }
}

START_TEST(genes_reflexes_and_neurons_each_mutate_at_their_own_rate)
{
    static double children[BROOD][GENES + WEIGHTS];
    breed("mutation=2 gene_sd=0.01 leap_chance=0.2 leap_sd=0.1", children);
    static const double loci[] = {GENES, SENSES, WEIGHTS - SENSES}, chances[] = {0.8, 0.3, 0.03};
    sample changes[3] = {0};
    double leaps = 0;
    for (size_t child = 0; child < BROOD; child++) {
        for (int i = 0; i < GENES + WEIGHTS; i++) {
            double change = children[child][i] - (i < GENES ? 0.5 : 0);
            if (change != 0)
                sample_add(&changes[(i >= GENES) + (i >= GENES + SENSES)], change);
            leaps += i < GENES && fabs(change) > 0.05;
        }
    }
    for (size_t i = 0; i < COUNT(changes); i++) {
        ck_assert(is_share(changes[i].count, BROOD * loci[i], chances[i]));
        ck_assert(!is_share(changes[i].count, BROOD * loci[i], chances[i] / 2));
    }
    for (size_t i = 1; i < COUNT(changes); i++)
        ck_assert_double_eq_tol(sample_deviation(&changes[i]), 0.5,
                                4 * 0.5 / sqrt(2 * changes[i].count));
    ck_assert(is_share(leaps, changes[0].count, 0.2 * erfc(0.5 / sqrt(2))));
}
END_TEST

START_TEST(no_child_is_born_above_max_diet)
{
    static double children[BROOD][GENES + WEIGHTS];
    breed("mutation=1 max_diet=0.53125", children);
    double highest = 0;
    for (size_t child = 0; child < BROOD; child++)
        highest = fmax(highest, children[child][1]);
    ck_assert(highest == 0.53125);
}
END_TEST

static double stock_of(const evo_world *world)
{
    return total(world, "cells", "plants") + total(world, "cells", "carrion")
           + total(world, NULL, "energy") + total(world, NULL, "meal")
           + 0.8 * total(world, NULL, "mass");
}

// Growth and rot end a step, so each cell's share of them follows from what it then holds.
static double growth_into(double plants, double fertility)
{
    double rate = 0.0035 * fertility, before = plants;
    for (int round = 0; round < 5; round++)
        before = plants - rate * (before + 0.5) * (1 - before);
    return plants - before;
}

START_TEST(energy_enters_by_growth_and_leaves_by_costs_and_rot)
{
    evo_world *world = make_world("savanna", "width=48 height=48 founders=150 gene_sd=0.2", 1);
    double start = stock_of(world), grown = 0, rotted = 0;
    for (int step = 0; step < 1000; step++) {
        advance(world, 1);
        const double *plants = column_of(world, "cells", "plants");
        const double *fertility = column_of(world, "cells", "fertility");
        for (size_t cell = 0; cell < 48 * 48; cell++)
            grown += growth_into(plants[cell], fertility[cell]);
        rotted += total(world, "cells", "carrion") * 0.03 / 0.97;
    }
    double gap = stock_of(world) + statistic_of(world, "spent") + rotted - start - grown;
    printf("# %.1f grown and %.1f rotted; the balance is out by %.4f\n", grown, rotted, gap);
    fflush(stdout);
    ck_assert(statistic_of(world, "deaths_killed") > 20
              && statistic_of(world, "deaths_starved") > 20
              && statistic_of(world, "deaths_old_age") > 20);
    // The smallest body holds 0.29, so not one can have been lost or counted twice.
    ck_assert_double_lt(fabs(gap), 0.1);
    evo_world_destroy(world);
}
END_TEST

TESTS(land_has_its_shares_and_founders_differ_only_in_their_brains,
      plants_grow_from_the_root_and_carrion_rots, bite_depends_on_the_crop_the_body_and_its_haste,
      climate_raises_the_grass_and_lowers_it_again_but_not_the_woods,
      scavengers_share_what_is_too_little_and_take_no_more_than_fits,
      meat_is_digested_slowly_and_yields_by_the_diet,
      each_cost_is_paid_from_the_step_after_it_is_set,
      killer_takes_what_fits_and_the_rest_is_carrion,
      one_of_two_killers_eats_and_a_killed_one_does_not,
      strike_needs_reach_aim_an_appetite_and_rest,
      hunter_that_misses_stands_still_while_it_recovers,
      size_cover_companions_and_rivals_each_lower_the_chance_of_a_kill,
      starved_and_old_leave_their_bodies_as_carrion,
      child_is_born_behind_a_parent_that_pays_for_its_body,
      no_child_is_born_that_costs_too_much_or_passes_the_cap,
      genes_reflexes_and_neurons_each_mutate_at_their_own_rate, no_child_is_born_above_max_diet,
      energy_enters_by_growth_and_leaves_by_costs_and_rot)
