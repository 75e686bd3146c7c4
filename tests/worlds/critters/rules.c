#include "scene.h"

#include <math.h>
#include <stdlib.h>

#define ACTORS(...) ((const actor[]){__VA_ARGS__})
#define DOES(name)     \
    {                  \
        name, .age = 0 \
    }

static evo_world *world;

static const char *after_a_step(const char *map, const actor *actors, const char *settings,
                                uint64_t seed)
{
    evo_world_destroy(world);
    world = scene(map, actors, settings, seed);
    assert_ok(evo_world_step(world, 1, &error));
    return map_of(world);
}

START_TEST(steps_are_relative_to_the_heading_and_wrap)
{
    const actor actors[] = {{"MoveForwards", "Up", .age = 0},
                            {"MoveBackwards", "Left", .age = 0},
                            {"MoveLeft", "Up", .age = 0},
                            {"MoveRight", "Right", .age = 0}};
    ck_assert_str_eq(after_a_step("1..../....2/..3../...4.", actors, "move_cost=3", 1),
                     "...4./2..../.3.../1....");
    ck_assert(value_of(world, 3, "heading") == 0 && value_of(world, 3, "energy") == 17
              && value_of(world, 3, "age") == 1);
}
END_TEST

START_TEST(turns_are_quarters_and_each_action_has_its_cost)
{
    after_a_step("1.2./..../3.4./....",
                 ACTORS(DOES("RotateCW"), DOES("RotateCCW"), DOES("Stay"), DOES(NULL)),
                 "turn_cost=2 stay_cost=3 kill_cost=4", 1);
    ck_assert_mem_eq(column_of(world, NULL, "heading"), ((double[]){2, 0, 1, 1}),
                     4 * sizeof(double));
    ck_assert_mem_eq(column_of(world, NULL, "energy"), ((double[]){18, 18, 17, 16}),
                     4 * sizeof(double));
    assert_contains(report_of(world, "cell", "x=2 y=2"), "last_action kill"); // nine equal outputs
}
END_TEST

START_TEST(nobody_enters_a_wall_or_a_cell_that_was_taken)
{
    const actor forward = DOES("MoveForwards"), back = DOES("MoveBackwards");
    ck_assert_str_eq(after_a_step("1#../23../45../....",
                                  ACTORS(forward, forward, forward, forward, back), "", 1),
                     "1#../2.3./45../....");
    ck_assert(value_of(world, 1, "energy") == 19);
}
END_TEST

// Over 200 seeds a fair contest is within 4.5 standard errors, 32, of 100 wins.
START_TEST(one_of_two_movers_gets_the_cell_and_its_food_by_lot)
{
    int first_wins = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        const char *map = after_a_step(
            "1*2./..../..../....", ACTORS(DOES("MoveForwards"), DOES("MoveBackwards")), "", seed);
        bool first = strcmp(map, ".12./..../..../....") == 0;
        ck_assert(first || strcmp(map, "12../..../..../....") == 0);
        ck_assert(value_of(world, first ? 1 : 2, "energy") == 34
                  && value_of(world, first ? 2 : 1, "energy") == 19);
        first_wins += first;
    }
    ck_assert_int_le(abs(first_wins - 100), 32);
}
END_TEST

START_TEST(gains_stop_at_max_energy)
{
    after_a_step("1*../..../..../....", ACTORS({"MoveForwards", .energy = 39}), "max_energy=45", 1);
    ck_assert(value_of(world, 1, "energy") == 45 && statistic_of(world, "food") == 0);
}
END_TEST

START_TEST(victim_leaves_a_mark_and_loses_its_move_and_litter)
{
    const actor kill = DOES("Kill");
    ck_assert_str_eq(after_a_step("12../34../..../....",
                                  ACTORS(kill, DOES("MoveForwards"), kill, {"Stay", .energy = 90}),
                                  "mark_steps=2 corpse_energy=10", 1),
                     "1x../3x../..../....");
    ck_assert(value_of(world, 1, "energy") == 26 && statistic_of(world, "deaths_killed") == 2);
    assert_ok(evo_world_step(world, 1, &error));
    ck_assert_str_eq(map_of(world), "1x../3x../..../....");
    assert_ok(evo_world_step(world, 1, &error));
    ck_assert_str_eq(map_of(world), "1.../3.../..../....");
}
END_TEST

START_TEST(strikes_land_at_once_pay_once_and_stop_at_the_edge)
{
    const actor right = DOES("Kill"), left = {"Kill", "Left", .age = 0}, stay = DOES("Stay");
    ck_assert_str_eq(after_a_step("12../345./6..7/....",
                                  ACTORS(right, left, right, stay, left, stay, right), "", 1),
                     "xx../3x5./6..7/....");
    ck_assert(value_of(world, 3, "energy") + value_of(world, 5, "energy") == 19 + 19 + 7);
    ck_assert(statistic_of(world, "deaths_killed") == 3);
}
END_TEST

START_TEST(natural_death_comes_first_and_leaves_food)
{
    const actor actors[] = {{"Kill", .energy = 1},
                            DOES("Stay"),
                            DOES("Kill"),
                            {"MoveForwards", .age = 199},
                            {"Reproduce", .energy = 40},
                            {"MoveBackwards", .age = 0}};
    ck_assert_str_eq(after_a_step("12../34../56../....", actors, "corpse_energy=10", 1),
                     "%2../3%../%6../....");
    ck_assert(value_of(world, 3, "energy") == 19 && statistic_of(world, "deaths_natural") == 3);
    assert_ok(evo_world_step(world, 1, &error));
    ck_assert(value_of(world, 6, "energy") == 18 + 10);
    ck_assert_str_eq(after_a_step("12../34../56../....", actors, "", 1), ".2../3.../.6../....");
}
END_TEST

START_TEST(sight_finds_the_first_thing_within_reach_and_within_the_edge)
{
    const actor right = DOES("Stay");
    world = scene("1x.*#../2....#./3.....#/....54./6.....7",
                  ACTORS(right, right, right, {"Stay", "Left", 33, 9}, {"Stay", "Down", .age = 0},
                         {"Stay", "Up", .age = 0}, right),
                  "", 1);
    ck_assert_str_eq(strchr(report_of(world, "decisions", ""), '\n') + 1,
                     "50,1,0,20,3,40,255,40,3,0,stay\n"
                     "50,2,0,20,5,200,200,200,3,0,stay\n"
                     "50,3,0,20,-1000000,-1000000,-1000000,-1000000,3,0,stay\n"
                     "50,4,9,33,1,5,20,250,1,0,stay\n"
                     "50,5,0,20,-1000000,-1000000,-1000000,-1000000,2,0,stay\n"
                     "50,6,0,20,2,3,20,250,0,0,stay\n"
                     "50,7,0,20,-1000000,-1000000,-1000000,-1000000,3,0,stay\n");
    assert_contains(report_of(world, "cell", "x=0 y=0"), "senses distance 3\nsenses red 40\n");
}
END_TEST

START_TEST(enough_energy_forces_a_child_that_takes_after_its_parent)
{
    const char *map =
        "........./........./........./........./....1..../........./........./........./.........";
    sample across = {0}, down = {0};
    for (uint64_t seed = 0; seed < 300; seed++) {
        after_a_step(map, ACTORS({"MoveForwards", "Down", 42, 7}), "", seed);
        assert_quietly(value_of(world, 1, "energy") == 2 && value_of(world, 10, "energy") == 40,
                       "energy");
        double x = value_of(world, 10, "x") - 4, y = value_of(world, 10, "y") - 4;
        assert_quietly(fmax(fabs(x), fabs(y)) <= 3, "too far");
        sample_add(&across, x);
        sample_add(&down, y);
    }
    // Offsets from -3 to 2 would have a mean of -0.5, which is outside.
    ck_assert(fabs(across.mean) < 4 * sample_error(&across)
              && fabs(down.mean) < 4 * sample_error(&down));
    ck_assert(4 * sample_error(&across) < 0.5);
    ck_assert(value_of(world, 10, "heading") == 2 && value_of(world, 10, "age") == 0
              && value_of(world, 10, "parent") == 1);
    assert_contains(report_of(world, "decisions", ""), ",2,0,step_forward\n");
}
END_TEST

START_TEST(young_and_walled_in_critters_have_no_children)
{
    const actor actors[] = {{"RotateCW", .energy = 90, .age = 4},
                            {"Reproduce", .energy = 41, .age = 4}};
    ck_assert_str_eq(after_a_step("1.2./..../..../....", actors, "breed_age=5", 1),
                     "1.2./..../..../....");
    ck_assert(value_of(world, 1, "energy") == 89 && value_of(world, 2, "energy") == 41);
    ck_assert_str_eq(after_a_step("1*2#/####/####/####", actors, "breed_age=4", 1),
                     "1*2#/####/####/####");
    ck_assert(value_of(world, 1, "energy") == 50 && value_of(world, 2, "energy") == 1);
}
END_TEST

// Only the richer of the two passes this selector.
START_TEST(litter_costs_its_price_once_and_a_refused_parent_pays_for_a_rest)
{
    const actor actors[] = {{"Stay", .energy = 60}, {"Stay", .energy = 90}};
    after_a_step("1.../..../..2./....", actors,
                 "selection=truncation:0.5 stay_cost=3 max_litter=16", 1);
    ck_assert(value_of(world, 1, "energy") == 57 && value_of(world, 1, "last_action") == 0);
    ck_assert(value_of(world, 2, "energy") == 50 && value_of(world, 2, "last_action") == 7);
    ck_assert(value_of(world, 1, "children") == 0 && value_of(world, 2, "children") > 0);
    after_a_step("1.../..../..2./....", actors, "stay_cost=70", 1);
    ck_assert(value_of(world, 1, "energy") == 20 && value_of(world, 2, "energy") == 50);
}
END_TEST

START_TEST(weights_mutate_at_their_rate_and_dark_colours_are_lifted)
{
    enum { SEEDS = 100, LOCI = 302 };
    double changed = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        after_a_step("1.../..../..../....", ACTORS({NULL, .energy = 50}),
                     "mutation_rate=0.3 weight_limit=2 colour_step=255", seed);
        evo_genome *genome;
        double loci[LOCI];
        assert_ok(evo_world_genome(world, 10, &genome, &error));
        ck_assert_uint_eq(evo_genome_loci(genome, loci, LOCI), LOCI);
        evo_genome_destroy(genome);
        assert_quietly(loci[0] + loci[1] + loci[2] >= 253, "too dark");
        for (int i = 3; i < LOCI; i++) {
            assert_quietly(fabs(loci[i]) <= 2, "beyond the limit");
            changed += loci[i] != 0;
        }
    }
    double trials = SEEDS * 299;
    ck_assert_double_eq_tol(changed / trials, 0.3, 4.5 * sqrt(0.3 * 0.7 / trials));
}
END_TEST

START_TEST(food_grows_at_its_mean_and_stops_when_the_grid_is_full)
{
    // The variances are those of a coin, and of a rounded uniform draw from 0 to 5.
    const double means[] = {0.25, 2.5}, variances[] = {0.1875, 2.25};
    for (size_t i = 0; i < COUNT(means); i++) {
        evo_world *grown = run_world(
            "critters", formatted("width=99 founders=0 start_food=0 food_per_step=%g", means[i]), 1,
            2000);
        ck_assert_double_eq_tol(statistic_of(grown, "food") / 2000, means[i],
                                4.5 * sqrt(variances[i] / 2000));
        assert_ok(evo_world_set(grown, "food_per_step", "6000", &error));
        assert_ok(evo_world_step(grown, 20, &error));
        ck_assert(statistic_of(grown, "food") == 99 * 64 - 150);
        evo_world_destroy(grown);
    }
}
END_TEST

START_TEST(start_has_exactly_its_counts_even_with_no_cell_to_spare)
{
    for (int walls = 0; walls <= 900; walls += 150) {
        evo_world_destroy(world);
        world = make_world("critters",
                           formatted("width=30 height=30 start_walls=%d start_food=%d founders=%d",
                                     walls, (900 - walls) / 3, (900 - walls) / 3 * 2),
                           1);
        double counts[5] = {0};
        const double *contents = column_of(world, "cells", "contents");
        for (size_t cell = 0; cell < 900; cell++)
            counts[(int)contents[cell]]++;
        ck_assert(counts[0] == 0 && counts[3] == walls
                  && counts[4] == (double)evo_world_population(world));
        ck_assert(3 * counts[1] == 900 - walls);
    }
    evo_world *none;
    assert_fails(try_world(NULL, "critters", "founders=3747", 1, &none), EVO_INVALID,
                 "do not fit in the 4096 cells");
}
END_TEST

START_TEST(paint_spares_critters_and_keeps_the_counts)
{
    world = scene("1*../..../...#/....", ACTORS(DOES("Stay")), "", 1);
    assert_ok(try_command(world, "paint", "x=1 y=0 with=wall radius=1"));
    assert_ok(try_command(world, "paint", "x=3 y=2"));
    assert_fails(try_command(world, "paint", "x=4 y=0"), EVO_INVALID, "outside the 4 by 4 cells");
    assert_fails(try_command(world, "paint", "x=1"), EVO_INVALID, "paint needs a value for y");
    ck_assert_str_eq(map_of(world), "1##./.#../...*/....");
    ck_assert(statistic_of(world, "walls") == 3 && statistic_of(world, "food") == 1);
    assert_ok(evo_world_kill(world, (uint64_t[]){1}, 1, &error));
    ck_assert_str_eq(report_of(world, "cell", "x=0 y=0"), "empty\n");
}
END_TEST

TESTS(steps_are_relative_to_the_heading_and_wrap, turns_are_quarters_and_each_action_has_its_cost,
      nobody_enters_a_wall_or_a_cell_that_was_taken,
      one_of_two_movers_gets_the_cell_and_its_food_by_lot, gains_stop_at_max_energy,
      victim_leaves_a_mark_and_loses_its_move_and_litter,
      strikes_land_at_once_pay_once_and_stop_at_the_edge, natural_death_comes_first_and_leaves_food,
      sight_finds_the_first_thing_within_reach_and_within_the_edge,
      enough_energy_forces_a_child_that_takes_after_its_parent,
      young_and_walled_in_critters_have_no_children,
      litter_costs_its_price_once_and_a_refused_parent_pays_for_a_rest,
      weights_mutate_at_their_rate_and_dark_colours_are_lifted,
      food_grows_at_its_mean_and_stops_when_the_grid_is_full,
      start_has_exactly_its_counts_even_with_no_cell_to_spare,
      paint_spares_critters_and_keeps_the_counts)
