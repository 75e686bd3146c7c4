// What happens in a step. A scene's step is 0.1 s: a body moves 3 and a shot 20.
#include "scenes.h"

#include <float.h>

static evo_genome *idle(void)
{
    return make_shooter(0, 0, 0, 0);
}

static double attempt(const evo_world *world, const char *column)
{
    return first_of(world, "attempt", column);
}

// Whose ids are alive, counted from the shooter's, as digits.
static int fleas_left(const evo_world *world)
{
    const double *ids = column_of(world, NULL, "id");
    int digits = 0;
    for (size_t row = 1; row < evo_world_population(world); row++)
        digits = 10 * digits + (int)(ids[row] - ids[0]);
    return digits;
}

START_TEST(shooter_walks_along_its_old_heading_and_then_turns)
{
    evo_world *world = make_scene("", make_shooter(0, 0, 0.5f, 1));
    run_steps(world, 1);
    ck_assert(first_of(world, NULL, "x") == 0 && first_of(world, NULL, "y") == 3);
    assert_near(first_of(world, NULL, "heading"), M_PI / 10);
    run_steps(world, 1);
    assert_near(first_of(world, NULL, "x"), -3 * sin(M_PI / 10));
    assert_near(first_of(world, NULL, "y"), 3 + 3 * cos(M_PI / 10));
    run_steps(world, 9);
    assert_near(first_of(world, NULL, "heading"), -0.9 * M_PI);
    evo_world_destroy(world);
}
END_TEST

START_TEST(outputs_are_clamped_and_the_shooter_stays_in_the_square)
{
    evo_world *world = make_scene("arena_size=100", make_shooter(0, -7, 0, -5));
    run_steps(world, 2);
    assert_near(first_of(world, NULL, "y"), -6);
    assert_near(attempt(world, "gun_angle"), -M_PI);
    run_steps(world, 30);
    ck_assert(first_of(world, NULL, "y") == -50 && last_of(world, "shots", "y") < -50);
    evo_world_destroy(world);
}
END_TEST

START_TEST(output_that_is_not_a_number_counts_as_zero)
{
    // A hidden neuron overflows, and the absent links from it give 0 times infinity.
    const evo_neuron neurons[] = {{.id = 2}, {.id = 3}, {.id = 4, .bias = 1}, {.id = 5}};
    evo_genome *genome;
    assert_ok(evo_genome_create_graph(2, 3, neurons, 4, &(evo_link){1, 5, FLT_MAX, false}, 1,
                                      &genome, &error));
    evo_world *world = make_scene("time_input_scale=1000", genome);
    run_steps(world, 3);
    ck_assert(first_of(world, NULL, "y") == 3 && attempt(world, "gun_angle") == 0);
    evo_world_destroy(world);
}
END_TEST

static void assert_signals(evo_world *world, size_t row, const double *expected, size_t count)
{
    evo_brain *brain;
    assert_ok(evo_world_brain(world, (uint64_t)column_of(world, NULL, "id")[row], &brain, &error));
    for (size_t i = 0; i < count; i++)
        ck_assert_double_eq_tol(evo_brain_signals(brain, NULL)[i], expected[i], 1e-6);
    evo_brain_destroy(brain);
}

START_TEST(shooter_senses_the_nearest_flea_and_the_time)
{
    evo_world *world = make_scene("flea_speed=0 time_input_scale=2", make_shooter(1, 0, 0, 0));
    run_steps(world, 3);
    assert_signals(world, 0, (const double[]){0, 0.6}, 2);
    add_flea(world, 0, -300, "");
    assert_signals(world, 0, (const double[]){1, 0.6, 1}, 3);
    add_flea(world, -200, 0, "");
    add_flea(world, 200, 0, "");
    assert_signals(world, 0, (const double[]){0.5}, 1);
    add_flea(world, 100, 100, "");
    run_steps(world, 1);
    assert_near(attempt(world, "gun_angle"), -M_PI / 4);
    evo_world_destroy(world);
}
END_TEST

START_TEST(flea_turns_by_its_genes_up_to_its_limit)
{
    evo_world *world = make_scene("", make_shooter(0, 0, 0, 1));
    add_flea(world, 160, 0, "bearing_gain=1 distance_gain=2 turn_bias=-0.25");
    add_flea(world, -160, 0, "");
    add_flea(world, 0, 319, "bearing_gain=0");
    assert_signals(world, 1, (const double[]){0.5, 0.25, 0.75}, 3);
    run_steps(world, 1);
    const double *headings = column_of(world, NULL, "heading"), *y = column_of(world, NULL, "y");
    assert_near(headings[1], 0.075);
    assert_near(headings[2], -M_PI / 20);
    ck_assert(column_of(world, NULL, "x")[1] == 160 && y[1] == 3 && y[3] == 322);
    evo_world_destroy(world);
}
END_TEST

START_TEST(flea_with_a_network_turns_by_that)
{
    evo_world *world = make_scene("flea_hidden_neurons=2 reload_time=60", idle());
    add_flea(world, 160, 0, "bearing_gain=1 distance_gain=2 turn_bias=-0.25");
    for (int i = 0; i < 12; i++)
        assert_ok(try_spawn(world, NULL, make_left_turner(1.25f)));
    assert_signals(world, 1, (const double[]){0.5, 0.25, 0.75}, 3);
    const double *x = column_of(world, NULL, "x");
    run_steps(world, 1);
    const double *headings = column_of(world, NULL, "heading");
    assert_near(headings[1], 0.075);
    for (size_t row = 2; row < 14; row++)
        assert_near(headings[row], x[row] > 0 ? 0.125 : 0);
    ck_assert(mean_of(world, "heading") > 0.02 && mean_of(world, "bearing_gain") == 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(gun_fires_from_the_old_place_once_it_has_reloaded)
{
    evo_world *world = make_scene("shot_lifetime=0.7", make_shooter(0, 0.5f, 0, 1));
    const char *in_flight = "";
    for (int step = 0; step < 17; step++) {
        run_steps(world, 1);
        in_flight = formatted("%s%zu", in_flight, evo_world_rows(world, "shots"));
    }
    ck_assert_str_eq(in_flight, "00000111112111121");
    assert_near(first_of(world, "shots", "x"), -40);
    assert_near(first_of(world, "shots", "y"), 45);
    evo_world_destroy(world);
}
END_TEST

// One shot flies straight up, 100 in the step that ends here.
static evo_world *shoot_at(const double (*places)[2], size_t count)
{
    evo_world *world = make_scene("flea_speed=0 shot_speed=1000", idle());
    run_steps(world, 5);
    for (size_t i = 0; i < count; i++)
        add_flea(world, places[i][0], places[i][1], "");
    run_steps(world, 1);
    return world;
}

START_TEST(shot_touches_what_lies_within_reach_of_its_whole_path)
{
    const double places[][2] = {{6.25, 50}, {0, 106.25}, {6.26, 50}, {0, 106.26}, {5, 105}};
    for (size_t i = 0; i < COUNT(places); i++) {
        evo_world *world = shoot_at(places + i, 1);
        ck_assert_double_eq(attempt(world, "score"), i < 2 ? 40 : 0);
        ck_assert_uint_eq(evo_world_rows(world, "shots"), i >= 2);
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(shot_takes_the_flea_nearest_its_start_and_of_equals_the_older)
{
    evo_world *world = shoot_at((const double[][2]){{0, 80}, {3, 40}, {-3, 40}, {20, 0}}, 4);
    ck_assert_int_eq(fleas_left(world), 134);
    ck_assert(statistic_of(world, "deaths_shot") == 1 && first_of(world, "flashes", "x") == 3);
    run_steps(world, 2);
    ck_assert_uint_eq(evo_world_rows(world, "flashes"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(two_shots_on_one_flea_are_both_spent_and_score_once)
{
    evo_world *world = make_scene("flea_speed=0 reload_time=0.1 kill_score=7", idle());
    run_steps(world, 4);
    ck_assert_uint_eq(evo_world_rows(world, "shots"), 3);
    add_flea(world, 0, 60, "");
    run_steps(world, 1);
    ck_assert(attempt(world, "score") == 7 && attempt(world, "kills") == 1);
    ck_assert(evo_world_rows(world, "shots") == 2 && first_of(world, "shots", "y") == 40);
    evo_world_destroy(world);
}
END_TEST

START_TEST(flea_bites_within_reach_unless_it_is_shot_in_that_step)
{
    evo_world *world = shoot_at((const double[][2]){{0, 10}, {11, 0}, {-11.01, 0}}, 3);
    ck_assert(attempt(world, "lives") == 2 && attempt(world, "kills") == 1);
    ck_assert(fleas_left(world) == 3 && statistic_of(world, "deaths_fed") == 1);
    ck_assert_double_eq(first_of(world, "flea_pool", "weight"), 2);
    evo_world_destroy(world);
}
END_TEST

START_TEST(last_step_counts_in_full_and_the_next_attempt_starts_afresh)
{
    evo_world *world = make_scene("flea_speed=0", make_shooter(0, 0, 0, 0.25f));
    run_steps(world, 10);
    for (int i = 0; i < 5; i++)
        add_flea(world, 9, 8, "");
    add_flea(world, 0, 28, "");
    add_flea(world, 300, 300, "");
    run_steps(world, 1);
    ck_assert(last_of(world, "log", "score") == 40 && last_of(world, "log", "seconds") == 1.1);
    ck_assert(evo_world_rows(world, "shooter_pool") == 2
              && statistic_of(world, "last_score") == 40);
    ck_assert_double_eq(first_of(world, "flea_pool", "weight"), 6);
    ck_assert_double_eq(statistic_of(world, "deaths_bitten"), 1);
    ck_assert(evo_world_population(world) == 1 && evo_world_rows(world, "shots") == 0);
    ck_assert(attempt(world, "attempt") == 3 && attempt(world, "lives") == 3);
    ck_assert(attempt(world, "score") == 0 && attempt(world, "steps_since_shot") == 0);
    ck_assert(first_of(world, NULL, "y") == 0 && first_of(world, NULL, "kind") == 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(attempt_ends_at_the_time_limit)
{
    evo_world *world = make_scene("max_attempt_time=2.3", idle());
    run_attempts(world, 1);
    ck_assert(evo_world_time(world) == 23 && statistic_of(world, "deaths_timed_out") == 1);
    ck_assert_double_eq(last_of(world, "shooter_pool", "number"), 1);
    evo_world_destroy(world);
}
END_TEST

START_TEST(fleas_spawn_outside_the_middle_and_stop_at_the_limit)
{
    evo_world *world = make_scene(
        "spawn_rate=100 spawn_doubling_time=1 max_fleas=600 flea_speed=0 flea_turn_rate=0 "
        "reload_time=60",
        idle());
    run_steps(world, 60);
    ck_assert_double_eq(statistic_of(world, "fleas"), 600);
    const double *x = column_of(world, NULL, "x"), *y = column_of(world, NULL, "y");
    double corners = 0;
    for (size_t row = 1; row <= 600; row++) {
        double out = fmax(fabs(x[row]), fabs(y[row]));
        assert_quietly(out > 160 && out <= 320, "a flea is %g out", out);
        corners += fmin(fabs(x[row]), fabs(y[row])) > 160;
    }
    ck_assert_double_eq_tol(corners, 200, 4 * sqrt(600 * 2.0 / 9));
    ck_assert_double_eq(mean_of(world, "heading"), 0);
    evo_world_destroy(world);
}
END_TEST

// The row of the flea that a shot must hit, by a search of them all. 0 if there is none.
static size_t victim_of(const double shot[4], const double *x, const double *y, size_t count)
{
    size_t victim = 0;
    double least = INFINITY;
    for (size_t row = 1; row < count; row++) {
        double right = x[row] - shot[0], up = y[row] - shot[1];
        double ahead = right * shot[2] + up * shot[3], aside = right * shot[3] - up * shot[2];
        double beyond = ahead < 0 ? ahead : fmax(0, ahead - 20);
        if (beyond * beyond + aside * aside <= 6.25 * 6.25 && hypot(right, up) < least) {
            least = hypot(right, up);
            victim = row;
        }
    }
    return victim;
}

// The first scene is small enough for plain loops, and the second goes through the index.
START_TEST(hits_are_those_of_a_search_of_every_pair)
{
    static const char *const scenes[] = {"max_fleas=40 arena_size=400",
                                         "max_fleas=400 arena_size=1800"};
    for (size_t scene = 0; scene < COUNT(scenes); scene++) {
        evo_world *world = make_scene(formatted("%s flea_speed=0 spawn_rate=100 reload_time=0.1 "
                                                "spawn_doubling_time=1 shooter_turn_rate=24",
                                                scenes[scene]),
                                      make_shooter(0, 0, 1, 0));
        run_steps(world, 50);
        double kills = attempt(world, "kills");
        for (int step = 0; step < 120; step++) {
            size_t count = evo_world_population(world), shots = evo_world_rows(world, "shots");
            ck_assert(scene == 0 || (count > 300 && shots >= 24));
            const double *x = column_of(world, NULL, "x"), *y = column_of(world, NULL, "y");
            const double *ids = column_of(world, NULL, "id");
            const double *parts[] = {column_of(world, "shots", "x"), column_of(world, "shots", "y"),
                                     column_of(world, "shots", "along_x"),
                                     column_of(world, "shots", "along_y")};
            bool hit[401] = {0};
            for (size_t i = 0; i < shots; i++)
                hit[victim_of((const double[]){parts[0][i], parts[1][i], parts[2][i], parts[3][i]},
                              x, y, count)] = true;
            run_steps(world, 1);
            const double *survivor = column_of(world, NULL, "id") + 1;
            for (size_t row = 1; row < count; survivor += !hit[row++])
                assert_quietly(hit[row] == (*survivor != ids[row]), "flea %g differs", ids[row]);
        }
        ck_assert_double_gt(attempt(world, "kills"), kills + 30);
        evo_world_destroy(world);
    }
}
END_TEST

TESTS(shooter_walks_along_its_old_heading_and_then_turns,
      outputs_are_clamped_and_the_shooter_stays_in_the_square,
      output_that_is_not_a_number_counts_as_zero, shooter_senses_the_nearest_flea_and_the_time,
      flea_turns_by_its_genes_up_to_its_limit, flea_with_a_network_turns_by_that,
      gun_fires_from_the_old_place_once_it_has_reloaded,
      shot_touches_what_lies_within_reach_of_its_whole_path,
      shot_takes_the_flea_nearest_its_start_and_of_equals_the_older,
      two_shots_on_one_flea_are_both_spent_and_score_once,
      flea_bites_within_reach_unless_it_is_shot_in_that_step,
      last_step_counts_in_full_and_the_next_attempt_starts_afresh, attempt_ends_at_the_time_limit,
      fleas_spawn_outside_the_middle_and_stop_at_the_limit,
      hits_are_those_of_a_search_of_every_pair)
