// The savanna's statistics, picture and commands.
#include "scene.h"

START_TEST(guilds_are_counted_by_diet_and_the_large_by_length)
{
    evo_world *world = scene("");
    static const char *const animals[] = {"diet=0.33 size=0.56", "size=0.55", "diet=0.34 size=1",
                                          "diet=0.66",           "diet=0.67", "diet=1 size=0.56",
                                          "diet=1 size=1"};
    for (size_t i = 0; i < COUNT(animals); i++)
        put(world, animals[i], NULL);
    ck_assert(statistic_of(world, "grazer_count") == 2
              && statistic_of(world, "large_grazers") == 1);
    ck_assert(statistic_of(world, "omnivore_count") == 2);
    ck_assert(statistic_of(world, "hunter_count") == 3
              && statistic_of(world, "large_hunters") == 2);
}
END_TEST

START_TEST(alignment_is_the_weighted_cosine_between_grazers_that_see_each_other)
{
    evo_world *world = scene("");
    put(world, "x=10 view=1", NULL);
    put(world, "x=12 view=1 heading_x=0.6 heading_y=0.8", NULL);
    put(world, "x=30 view=1", NULL);
    put(world, "x=35 view=1 heading_x=-1", NULL);
    put(world, "x=50 diet=1", NULL);
    put(world, "x=51 diet=1", NULL);
    advance(world, 1);
    double near = 1 - 4 / 49.0, far = 1 - 25 / 49.0;
    ck_assert_double_eq_tol(statistic_of(world, "alignment"), (0.6 * near - far) / (near + far),
                            1 / 256.0);
    assert_near(statistic_of(world, "herd_size"), 0.5);
}
END_TEST

static double distance_from_corner(const evo_world *world, int id)
{
    return hypot(remainder(field(world, id, "x"), 64), remainder(field(world, id, "y"), 64));
}

START_TEST(added_animals_are_scattered_round_the_place_and_across_the_edge)
{
    evo_world *world = scene("max_animals=60");
    assert_ok(try_command(world, "add", "x=0 y=0 radius=5 kind=hunter count=50"));
    ck_assert(statistic_of(world, "hunter_count") == 50 && statistic_of(world, "diet_mean") == 1);
    int across = 0;
    for (int id = 1; id <= 50; id++) {
        ck_assert(distance_from_corner(world, id) <= 5);
        across += field(world, id, "x") > 32;
    }
    ck_assert(across > 0 && across < 50);
    assert_ok(evo_world_save(world, "added.evo", &error));

    uint64_t hash = evo_world_hash(world);
    assert_fails(try_command(world, "add", "x=0 y=0 count=11"), EVO_INVALID, "max_animals of 60");
    assert_fails(try_command(world, "add", "x=64 y=0"), EVO_INVALID, "(64, 0) is outside");
    assert_fails(try_command(world, "cull", "y=64"), EVO_INVALID, "(0, 64) is outside");
    ck_assert_uint_eq(evo_world_hash(world), hash);
}
END_TEST

START_TEST(cull_takes_a_kind_a_place_or_a_share)
{
    evo_world *world = scene("");
    put(world, "x=63 y=1 diet=1", NULL);
    put(world, "x=63 y=1", NULL);
    put(world, "x=3 y=1 diet=1", NULL);
    assert_ok(try_command(world, "cull", "x=0 y=0 radius=3 kind=hunter"));
    ck_assert(total(world, NULL, "id") == 2 + 3 && statistic_of(world, "deaths_removed") == 1);
    ck_assert(total(world, "cells", "carrion") == 0);

    assert_ok(try_command(world, "add", "x=9 y=9 count=998"));
    assert_ok(try_command(world, "cull", "share=0.25"));
    ck_assert_double_eq_tol((double)evo_world_population(world), 750, 4 * sqrt(1000 * 0.25 * 0.75));
    assert_ok(try_command(world, "cull", ""));
    ck_assert_uint_eq(evo_world_population(world), 0);
}
END_TEST

static evo_status keep_bodies(evo_shape_type type, const evo_shape *shapes, size_t count,
                              void *user, evo_error *problem)
{
    (void)type, (void)problem;
    for (size_t i = 0; i < count; i++)
        ((evo_shape *)user)[shapes[i].id] = shapes[i];
    return EVO_OK;
}

START_TEST(bodies_that_overlap_are_drawn_apart_and_a_lone_one_in_its_place)
{
    evo_world *world = scene("");
    put(world, "", NULL);
    put(world, "x=32.6", NULL);
    put(world, "x=9 diet=1", NULL);
    evo_shape bodies[4];
    evo_renderer *renderer;
    assert_ok(evo_renderer_create(NULL, keep_bodies, bodies, &renderer, &error));
    assert_ok(evo_world_draw(world, renderer, &error));
    evo_renderer_destroy(renderer);
    assert_near(bodies[1].radius, 0.4 * LENGTH);
    ck_assert(bodies[2].x - bodies[1].x >= 2 * bodies[1].radius);
    ck_assert(bodies[3].x == 9 && bodies[3].y == 32.5f && bodies[3].colour != bodies[1].colour);
}
END_TEST

START_TEST(ground_has_no_gaps_at_any_scale)
{
    evo_world *world = scene("");
    paint(world, "x=0 y=0 radius=99 fertility=1 plants=1");
    static const size_t sides[] = {1, 7, 45, 64, 150};
    for (size_t i = 0; i < COUNT(sides); i++) {
        evo_renderer *image;
        assert_ok(evo_renderer_create_image(sides[i], sides[i], &image, &error));
        assert_ok(evo_world_draw(world, image, &error));
        const uint8_t *pixel = evo_renderer_pixels(image);
        for (size_t left = sides[i] * sides[i]; left > 0; left--, pixel += 3)
            assert_quietly(pixel[1] == 0x72, "a pixel of %zu is not grass", sides[i]);
        evo_renderer_destroy(image);
    }
}
END_TEST

TESTS(guilds_are_counted_by_diet_and_the_large_by_length,
      alignment_is_the_weighted_cosine_between_grazers_that_see_each_other,
      added_animals_are_scattered_round_the_place_and_across_the_edge,
      cull_takes_a_kind_a_place_or_a_share,
      bodies_that_overlap_are_drawn_apart_and_a_lone_one_in_its_place,
      ground_has_no_gaps_at_any_scale)
