// Worlds in which everyone stands within reach of everyone.
#include "worlds.h"

#include <math.h>

START_TEST(overfull_pond_takes_memory_in_proportion_to_its_blobs)
{
    for (int founders = 5000; founders <= 20000; founders *= 2) {
        const char *settings = formatted("founders=%d memory_limit=%d", founders, 3000 * founders);
        evo_world *world = run_world("blobs", settings, 1, 1);
        ck_assert_double_gt(statistic_of(world, "battles"), founders);
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(crowds_have_one_history)
{
    one_hash("blobs", "founders=1500 width=400 height=400 start_sexual=1", 1, 4);
    one_hash("blobs", "founders=1500 width=200 height=200 start_size=10 start_sexual=1", 1, 4);
    one_hash("lifelets", "founders=300 eat_radius=300 food_rate=600", 1, 4);
}
END_TEST

// All 200 are ready to breed, and each touches the other 199.
START_TEST(mother_in_a_crowd_still_needs_her_space)
{
    for (int overlaps = 198; overlaps <= 199; overlaps++) {
        evo_world *world = make_world(
            "blobs", formatted("founders=0 start_aggression=0 spawn_max_overlaps=%d", overlaps), 1);
        for (int i = 0; i < 200; i++)
            assert_ok(try_command(world, "spawn", "x=99 y=99 attack=0 power=100000"));
        assert_ok(evo_world_step(world, 1, &error));
        ck_assert_double_eq(statistic_of(world, "births"), overlaps == 199 ? 200 : 0);
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(mother_with_hundreds_in_sight_looks_no_further)
{
    for (int between = 255; between <= 256; between++) {
        evo_world *world = make_world(
            "blobs", "founders=0 start_size=10 start_speed=0 start_attack=0 mate_range=500", 1);
        assert_ok(try_command(world, "spawn", "x=120 y=120 sexual=1 power=100000"));
        assert_ok(try_command(world, "spawn", "x=590 y=120 sexual=1"));
        for (int i = 0; i < between; i++)
            assert_ok(try_command(world, "spawn",
                                  formatted("x=%d y=%d", i % 2 ? 70 : 170, i / 2 % 2 ? 70 : 170)));
        assert_ok(evo_world_step(world, 1, &error));
        ck_assert_double_eq(statistic_of(world, "births"), 1);
        ck_assert_double_eq(statistic_of(world, "matings"), between == 255);
        evo_world_destroy(world);
    }
}
END_TEST

// Each meets the 128 or so that are shown, within four standard deviations, and not all 4,000.
START_TEST(heap_of_blobs_takes_time_in_proportion_to_its_blobs)
{
    enum { HEAP = 4000 };
    evo_world *world = make_world("blobs", "founders=0 start_aggression=1 start_tolerance=0", 1);
    for (int i = 0; i < HEAP; i++)
        assert_ok(try_command(world, "spawn", "x=99 y=99 power=100000 attack=0.001"));
    assert_ok(evo_world_step(world, 1, &error));
    ck_assert_double_eq_tol(statistic_of(world, "battles") / HEAP, 128, 4 * sqrt(128));
    ck_assert_double_eq(statistic_of(world, "births"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(lifelets_on_one_spot_share_a_heap_of_food_evenly)
{
    evo_world *world = make_world("lifelets",
                                  "races=thorn founders=4000 spawn_spread=0 spawn_radius=0 "
                                  "food_initial=0 food_rate=0 memory_limit=2e7",
                                  1);
    assert_ok(try_command(world, "feed", "x=0 y=0 pieces=4000"));
    double share = statistic_of(world, "stored_food") / 4000;
    assert_ok(evo_world_step(world, 1, &error));
    const double *eaten = column_of(world, NULL, "eaten");
    for (size_t row = 0; row < 4000; row++)
        assert_quietly(fabs(eaten[row] - share) < 1e-9, "%g in place of %g", eaten[row], share);
    ck_assert_double_eq(statistic_of(world, "food"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(wide_reach_splits_each_piece_among_all_who_reach_it)
{
    enum { DINERS = 400 };
    evo_world *world = make_world(
        "lifelets", "races=grazer,thorn founders=200 spawn_spread=300 food_rate=0 eat_radius=0", 1);
    assert_ok(try_command(world, "spawn", "race=thorn x=0 y=0 energy=77 health=0"));
    assert_ok(evo_world_step(world, 1, &error));
    assert_ok(evo_world_set(world, "eat_radius", "400", &error));
    size_t pieces = evo_world_rows(world, "food"), left = 0;
    const double *food_x = column_of(world, "food", "x"), *food_y = column_of(world, "food", "y");
    const double *energy = column_of(world, "food", "energy");
    const double *remains = column_of(world, "food", "remains");
    assert_ok(evo_world_step(world, 1, &error));
    ck_assert_uint_eq(evo_world_population(world), DINERS);

    const double *x = column_of(world, NULL, "x"), *y = column_of(world, NULL, "y");
    double expected[DINERS] = {0}, by_kind[2] = {0};
    for (size_t piece = 0; piece < pieces; piece++) {
        bool reaches[DINERS];
        double eaters = 0;
        for (size_t row = 0; row < DINERS; row++)
            eaters += reaches[row] = hypot(x[row] - food_x[piece], y[row] - food_y[piece]) < 400;
        for (size_t row = 0; row < DINERS; row++)
            expected[row] += reaches[row] ? energy[piece] / eaters : 0;
        by_kind[(size_t)remains[piece]] += eaters > 0 ? energy[piece] : 0;
        left += eaters == 0;
    }
    const double *eaten = column_of(world, NULL, "eaten");
    for (size_t row = 0; row < DINERS; row++)
        ck_assert_double_eq_tol(eaten[row], expected[row], 1e-9);
    const double *of_the_dead = column_of(world, "races", "remains_eaten");
    ck_assert_double_eq_tol(statistic_of(world, "food_eaten"), by_kind[0], 1e-6);
    ck_assert_double_eq_tol(of_the_dead[0] + of_the_dead[1], by_kind[1], 1e-6);
    ck_assert(by_kind[1] > 0 && left > 0 && evo_world_rows(world, "food") == left);
    evo_world_destroy(world);
}
END_TEST

START_TEST(large_world_of_lifelets_can_reach_all_its_food)
{
    evo_world *world = make_world("lifelets", "preset=large memory_limit=1e8", 1);
    double food = statistic_of(world, "stored_food");
    assert_ok(evo_world_set(world, "eat_radius", "10000", &error));
    assert_ok(evo_world_step(world, 1, &error));
    ck_assert_double_eq_tol(statistic_of(world, "food_eaten"), food, 1e-9 * food);
    evo_world_destroy(world);
}
END_TEST

TESTS(overfull_pond_takes_memory_in_proportion_to_its_blobs, crowds_have_one_history,
      mother_in_a_crowd_still_needs_her_space, mother_with_hundreds_in_sight_looks_no_further,
      heap_of_blobs_takes_time_in_proportion_to_its_blobs,
      lifelets_on_one_spot_share_a_heap_of_food_evenly,
      wide_reach_splits_each_piece_among_all_who_reach_it,
      large_world_of_lifelets_can_reach_all_its_food)
