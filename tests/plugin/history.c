// The example plug-in has one history, however it is run or watched.
#include "haven.h"

START_TEST(threads_kernels_and_clones_give_one_hash)
{
    load_haven();
    ck_assert_uint_eq(one_hash("haven", "lifespan=10 wall=64", 1, 25),
                      UINT64_C(0xe43037021330e97d));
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

TESTS(threads_kernels_and_clones_give_one_hash,
      a_snapshot_resumes_the_history_that_watching_left_alone)
