// A renderer of the user's own, in every built-in world.
#include "worlds.h"

#include <math.h>
#include <stdlib.h>

// NULL past the last.
static evo_world *built_in(size_t index)
{
    evo_registry *registry;
    assert_ok(evo_registry_create(&registry, &error));
    const evo_model *model = evo_registry_model(registry, index);
    evo_world *world = model ? run_world(evo_model_name(model), "", 1, 10) : NULL;
    evo_registry_destroy(registry);
    return world;
}

typedef struct census {
    evo_world *world;
    evo_shape *bodies;
    size_t count, batches;
} census;

static evo_status collect(evo_shape_type type, const evo_shape *shapes, size_t count, void *user,
                          evo_error *problem)
{
    (void)type, (void)problem;
    census *seen = user;
    for (const evo_shape *shape = shapes; shape < shapes + count; shape++) {
        assert_quietly(evo_model_legend(evo_world_model(seen->world), shape->legend),
                       "the legend has no entry %u", shape->legend);
        assert_quietly(!shape->id || seen->count < evo_world_population(seen->world),
                       "there are more bodies than agents");
        if (shape->id)
            seen->bodies[seen->count++] = *shape;
    }
    return EVO_OK;
}

static int by_id(const void *a, const void *b)
{
    uint64_t first = ((const evo_shape *)a)->id, second = ((const evo_shape *)b)->id;
    return (first > second) - (first < second);
}

START_TEST(renderer_sees_every_agent_once_and_in_its_place)
{
    evo_world *world;
    for (size_t i = 0; (world = built_in(i)); i++) {
        assert_ok(evo_world_spawn(world, NULL, NULL, 3, &error));
        size_t population = evo_world_population(world);
        census seen = {world, calloc(population, sizeof(evo_shape)), .count = 0};
        evo_renderer *renderer;
        assert_ok(evo_renderer_create(NULL, collect, &seen, &renderer, &error));
        assert_ok(evo_world_draw(world, renderer, &error));
        ck_assert_uint_eq(seen.count, population);

        qsort(seen.bodies, seen.count, sizeof *seen.bodies, by_id);
        const double *id = column_of(world, NULL, "id"), *x = column_of(world, NULL, "x"),
                     *y = column_of(world, NULL, "y");
        double down = evo_model_y_up(evo_world_model(world)) ? -1 : 1;
        for (size_t row = 0; row < population; row++)
            assert_quietly((double)seen.bodies[row].id == id[row]
                               && fabs(seen.bodies[row].x - x[row]) <= 0.5
                               && fabs(seen.bodies[row].y - down * y[row]) <= 0.5,
                           "world %zu draws agent %.0f elsewhere", i, id[row]);
        free(seen.bodies);
        evo_renderer_destroy(renderer);
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(drawing_changes_neither_the_present_nor_the_future)
{
    evo_renderer *image;
    assert_ok(evo_renderer_create_image(400, 400, &image, &error));
    evo_world *world, *unwatched;
    for (size_t i = 0; (world = built_in(i)); i++) {
        assert_ok(evo_world_clone(world, &unwatched, &error));
        for (int step = 0; step < 4; step++) {
            const evo_view close = {20, 20, 10};
            assert_ok(evo_renderer_set_view(image, step % 2 ? &close : NULL, &error));
            assert_ok(evo_world_draw(world, image, &error));
            ck_assert_uint_eq(evo_world_hash(world), evo_world_hash(unwatched));
            assert_ok(evo_world_step(world, 1, &error));
            assert_ok(evo_world_step(unwatched, 1, &error));
        }
        ck_assert_uint_eq(evo_world_hash(world), evo_world_hash(unwatched));
        evo_world_destroy(unwatched);
        evo_world_destroy(world);
    }
    evo_renderer_destroy(image);
}
END_TEST

static evo_status refuse_frame(const evo_frame *frame, double *scale, void *user,
                               evo_error *problem)
{
    (void)frame, (void)scale, (void)user;
    return evo_error_set(problem, EVO_IO, "no paper");
}

static evo_status refuse_shapes(evo_shape_type type, const evo_shape *shapes, size_t count,
                                void *user, evo_error *problem)
{
    (void)type, (void)shapes, (void)count, (void)problem;
    ((census *)user)->batches++;
    return EVO_IO;
}

static evo_status meddle(evo_shape_type type, const evo_shape *shapes, size_t count, void *user,
                         evo_error *problem)
{
    (void)type, (void)shapes, (void)count;
    return evo_world_step(((census *)user)->world, 1, problem);
}

static void draw_in_vain(census *seen, evo_begin_fn *begin, evo_paint_fn *paint, const char *words)
{
    evo_renderer *renderer;
    assert_ok(evo_renderer_create(begin, paint, seen, &renderer, &error));
    assert_fails(evo_world_draw(seen->world, renderer, &error), EVO_CALLBACK, words);
    evo_renderer_destroy(renderer);
}

START_TEST(failing_callback_ends_the_picture_and_spares_the_world)
{
    evo_world *world;
    for (size_t i = 0; (world = built_in(i)); i++) {
        uint64_t hash = evo_world_hash(world);
        census seen = {.world = world};
        draw_in_vain(&seen, refuse_frame, refuse_shapes, "the renderer failed: no paper");
        ck_assert_uint_eq(seen.batches, 0);
        draw_in_vain(&seen, NULL, refuse_shapes, "without saying why");
        ck_assert_uint_eq(seen.batches, 1);
        draw_in_vain(&seen, NULL, meddle, "its own callback");
        ck_assert_uint_eq(evo_world_hash(world), hash);
        assert_ok(evo_world_step(world, 1, &error));
        evo_world_destroy(world);
    }
}
END_TEST

static evo_status pass_frame(const evo_frame *frame, double *scale, void *user, evo_error *problem)
{
    return evo_renderer_begin(user, frame, scale, problem);
}

static evo_status pass_shapes(evo_shape_type type, const evo_shape *shapes, size_t count,
                              void *user, evo_error *problem)
{
    return evo_renderer_paint(user, type, shapes, count, problem);
}

START_TEST(shapes_passed_on_make_the_same_picture)
{
    enum { SIDE = 64 };
    evo_renderer *direct, *second, *first;
    assert_ok(evo_renderer_create_image(SIDE, SIDE, &direct, &error));
    assert_ok(evo_renderer_create_image(SIDE, SIDE, &second, &error));
    assert_ok(evo_renderer_create(pass_frame, pass_shapes, second, &first, &error));
    assert_fails(evo_renderer_set_view(first, NULL, &error), EVO_INVALID, "only an image");
    evo_world *world = built_in(0);
    assert_ok(evo_world_draw(world, direct, &error));
    ck_assert_mem_ne(evo_renderer_pixels(direct), evo_renderer_pixels(second), 3 * SIDE * SIDE);
    assert_ok(evo_world_draw(world, first, &error));
    ck_assert_mem_eq(evo_renderer_pixels(direct), evo_renderer_pixels(second), 3 * SIDE * SIDE);
    evo_world_destroy(world);
    evo_renderer_destroy(first);
    evo_renderer_destroy(second);
    evo_renderer_destroy(direct);
}
END_TEST

TESTS(renderer_sees_every_agent_once_and_in_its_place,
      drawing_changes_neither_the_present_nor_the_future,
      failing_callback_ends_the_picture_and_spares_the_world,
      shapes_passed_on_make_the_same_picture)
