// The example plug-in has one history, however it is run or watched.
#include "haven.h"

#include <stdlib.h>

START_TEST(threads_kernels_and_clones_give_one_hash)
{
    load_haven();
    ck_assert_uint_eq(one_hash("haven", "lifespan=10 wall=64", 1, 25),
                      UINT64_C(0x3a4f75cc19a60506));
}
END_TEST

START_TEST(a_snapshot_resumes_the_history_that_watching_left_alone)
{
    load_haven();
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
    load_haven();
    ck_assert_uint_eq(allocations_in_three_generations(6000), 0);
    ck_assert_uint_gt(allocations_in_three_generations(0), 0);
}
END_TEST

TESTS(with_a_reserve_neither_steps_nor_births_allocate, threads_kernels_and_clones_give_one_hash,
      a_snapshot_resumes_the_history_that_watching_left_alone)
