// What holds for every world in examples/worlds, and the program that links one in.
#include "examples.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const char *const names[] = {"boids", "dilemma", "meadow", "moths", "tank", "wolf_sheep"};

START_TEST(each_has_one_history)
{
    for (size_t i = 0; i < COUNT(names); i++) {
        load_example(names[i]);
        evo_config *config;
        assert_ok(evo_config_open(built_ins(), names[i], NULL, &config, &error));
        assert_ok(evo_config_check(config, 1, strcmp(names[i], "dilemma") ? 60 : 5, &error));
        evo_config_destroy(config);
    }
}
END_TEST

START_TEST(each_fits_on_a_page_and_leaves_the_plumbing_to_the_engine)
{
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *text = read_file(source_path(formatted("examples/worlds/%s.c", names[i])));
        size_t lines = 0;
        for (const char *at = text; (at = strchr(at, '\n')); at++)
            lines++;
        ck_assert_msg(lines <= 100, "%s.c has %zu lines", names[i], lines);
        const char *plumbing[] = {"for (", "while (", "offsetof", "alloc", "evoi_", "EVOI_"};
        for (size_t word = 0; word < COUNT(plumbing); word++)
            ck_assert_msg(!strstr(text, plumbing[word]), "%s.c has %s", names[i], plumbing[word]);
    }
}
END_TEST

// How far the shark strays from a place once it has had time to arrive.
static double straying(evo_world *world, double x, double y)
{
    double farthest = 0;
    assert_ok(evo_world_step(world, 200, &error));
    for (int step = 0; step < 200; step++) {
        assert_ok(evo_world_step(world, 1, &error));
        size_t row = 0;
        for (const double *kind = column_of(world, NULL, "kind"); kind[row] == 0;)
            row++;
        double dx = column_of(world, NULL, "x")[row] - x, dy = column_of(world, NULL, "y")[row] - y;
        farthest = fmax(farthest, hypot(dx, dy));
    }
    return farthest;
}

// It swims 0.6 and turns 0.1 in a step, so its tightest circle is 12 across.
START_TEST(shark_circles_where_it_is_sent_until_it_is_let_go)
{
    load_example("tank");
    evo_world *world = make_world("tank", "founders=50", 1);
    assert_ok(evo_world_input(world, "x", 30, &error));
    assert_ok(evo_world_input(world, "y", 40, &error));
    ck_assert_double_lt(straying(world, 30, 40), 13);
    assert_ok(evo_world_input(world, "x", -1, &error));
    ck_assert_double_gt(straying(world, 30, 40), 13);
    evo_world_destroy(world);
}
END_TEST

START_TEST(tank_linked_into_a_program_has_the_history_of_the_plugin)
{
    load_example("tank");
    evo_world *world = make_world("tank", "", 1);
    for (int frame = 0; frame < 1000; frame++) {
        assert_ok(evo_world_input(world, "x", 48 + 20 * evo_cos(frame / 40.0), &error));
        assert_ok(evo_world_input(world, "y", 32 + 20 * evo_sin(frame / 40.0), &error));
        assert_ok(evo_world_step(world, 1, &error));
    }
    setenv("EXAMPLE", build_path("examples/c/shark"), 1);
    ck_assert_int_eq(system("\"$EXAMPLE\" >output"), 0);
    assert_contains(read_file("output"), formatted("state %016" PRIx64, evo_world_hash(world)));
    evo_world_destroy(world);
}
END_TEST

TESTS(each_has_one_history, each_fits_on_a_page_and_leaves_the_plumbing_to_the_engine,
      shark_circles_where_it_is_sent_until_it_is_let_go,
      tank_linked_into_a_program_has_the_history_of_the_plugin)
