// Haven has one history, however it is run or watched.
#include "worlds.h"

#include <stdlib.h>

START_TEST(threads_kernels_and_clones_give_one_hash)
{
    ck_assert_uint_eq(one_hash("haven", "lifespan=10 wall=64", 1, 25),
                      UINT64_C(0x22c69565d6d81cb7));
}
END_TEST

START_TEST(a_snapshot_resumes_the_history_that_watching_left_alone)
{
    const char *settings = "width=32 height=32 founders=200 lifespan=50 wall=8";
    evo_world *whole = run_world("haven", settings, 1, 160);
    evo_world *part = run_world("haven", settings, 1, 80), *resumed;
    evo_renderer *renderer;
    evo_brain *brain;
    assert_ok(evo_renderer_create_image(64, 64, &renderer, &error));
    assert_ok(evo_world_draw(part, renderer, &error));
    assert_ok(evo_world_brain(part, 201, &brain, &error));
    assert_ok(evo_world_save(part, "part.evo", &error));
    assert_ok(evo_world_load(built_ins(), "part.evo", &resumed, &error));
    assert_ok(evo_world_step(resumed, 80, &error));
    ck_assert_uint_eq(evo_world_hash(resumed), evo_world_hash(whole));
    ck_assert_double_eq(mean_of(resumed, "generation"), 3);
    evo_brain_destroy(brain);
    evo_renderer_destroy(renderer);
    evo_world_destroy(whole);
    evo_world_destroy(part);
    evo_world_destroy(resumed);
}
END_TEST

static void *allocate(size_t bytes, void *calls)
{
    ++*(size_t *)calls;
    return malloc(bytes);
}

static void release(void *block, size_t bytes, void *calls)
{
    (void)bytes, (void)calls;
    free(block);
}

static size_t allocations_in_three_generations(size_t reserve)
{
    size_t calls = 0;
    evo_allocator allocator = {sizeof allocator, allocate, release, &calls};
    evo_config *config;
    evo_world *world;
    assert_ok(evo_config_open(built_ins(), "haven", NULL, &config, &error));
    assert_ok(evo_config_set(config, "lifespan", "2", &error));
    assert_ok(evo_config_set_allocator(config, &allocator, &error));
    assert_ok(evo_world_create(config, 1, &world, &error));
    if (reserve > 0)
        assert_ok(evo_world_reserve(world, reserve, 0, &error));
    calls = 0;
    assert_ok(evo_world_step(world, 6, &error));
    evo_world_destroy(world);
    evo_config_destroy(config);
    return calls;
}

START_TEST(with_a_reserve_neither_steps_nor_births_allocate)
{
    ck_assert_uint_eq(allocations_in_three_generations(6000), 0);
    ck_assert_uint_gt(allocations_in_three_generations(0), 0);
}
END_TEST

// Release 1.0.0 wrote the file, and gave these sums of each value times its place, counting from 1.
// In those of cells, its border is left out.
START_TEST(snapshot_of_the_first_rules_opens_whole)
{
    static const struct {
        const char *table, *column;
        double sum;
    } stored[] = {
        {"agents", "id", 183610},
        {"agents", "parent", 57747},
        {"agents", "mate", 61386},
        {"agents", "x", 21041},
        {"agents", "y", 19833},
        {"agents", "heading", 6235},
        {"agents", "tempo", 83944},
        {"agents", "sight", 32235},
        {"agents", "genes", 2219579416834380},
        {"agents", "memory", 6007.821295582806},
        {"cells", "scent", 14373},
        {"cells", "contents", 16872},
        {"cells", "to_wall", 209409552},
        {"totals", "survival", 0.36666666666666664},
    };
    evo_world *world;
    assert_ok(
        evo_world_load(NULL, source_path("tests/worlds/haven/version-1.evo"), &world, &error));
    for (size_t i = 0; i < COUNT(stored); i++) {
        const double *values = column_of(world, stored[i].table, stored[i].column);
        const evo_column *column;
        for (size_t c = 0;
             strcmp((column = evo_world_column(world, stored[i].table, c))->name, stored[i].column)
             != 0;)
            c++;
        double sum = 0;
        for (size_t at = 0; at < evo_world_rows(world, stored[i].table) * column->length; at++)
            sum += values[at] * (double)(at + 1);
        ck_assert_msg(sum == stored[i].sum, "%s gives %.17g", stored[i].column, sum);
    }
    ck_assert_double_eq(statistic_of(world, "deaths_safe"), 22);
    ck_assert_str_eq(evo_world_get(world, "safe_radius"), "0.3");
    assert_ok(evo_world_step(world, 20, &error));
    ck_assert_double_eq(mean_of(world, "generation"), 2);
    evo_world_destroy(world);
}
END_TEST

START_TEST(no_order_of_rows_or_neighbours_matters)
{
    evo_config *config;
    assert_ok(evo_config_create("haven", &config, &error));
    assert_ok(evo_config_set(config, "lifespan", "4", &error));
    assert_ok(evo_config_set(config, "wall", "64", &error));
    assert_ok(evo_config_check(config, 1, 10, &error));
    evo_config_destroy(config);
}
END_TEST

TESTS(snapshot_of_the_first_rules_opens_whole, no_order_of_rows_or_neighbours_matters,
      with_a_reserve_neither_steps_nor_births_allocate, threads_kernels_and_clones_give_one_hash,
      a_snapshot_resumes_the_history_that_watching_left_alone)
