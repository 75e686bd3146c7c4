// The picture of a model that has no `draw`.
#include "worlds.h"

typedef struct state {
    evo_agents agents;
    evo_grid cells;
    int32_t *x;
    double *y;
    uint8_t *depth;
} state;

static void layout(evo_step *step)
{
    evo_step_size_grid(step, 1, 6, 4);
}

// Two founders, and a child of the second.
static void start(evo_step *step)
{
    const state *s = evo_step_state(step);
    evo_step_add(step, 0, 2);
    evo_step_add_child(step, 1, EVO_NO_ROW);
    for (int row = 0; row < 3; row++) {
        s->x[row] = 2 * row;
        s->y[row] = row + 0.25;
    }
}

static evo_world *make_pond(bool y_up, const char *second_axis, bool has_grid)
{
    const evo_column places[] = {
        {"x", EVO_I32, offsetof(state, x), .max = 9, .help = "Across"},
        {second_axis, EVO_F64, offsetof(state, y), .max = 7, .help = "Down"}};
    const evo_column water[] = {{"depth", EVO_U8, offsetof(state, depth), .help = "Of water"}};
    const evo_table tables[] = {
        {"fish", EVO_AGENTS, offsetof(state, agents), EVO_ARRAY(places), "The living"},
        {"cells", EVO_GRID, offsetof(state, cells), EVO_ARRAY(water), "The pond"},
    };
    evo_model_def def = {sizeof def, "pond", "Fish", 1, sizeof(state), .tables = EVO_ARRAY(tables)};
    def.tables.count -= !has_grid;
    def.layout = has_grid ? layout : NULL;
    def.start = def.step = start;
    def.y_up = y_up;
    assert_ok(evo_registry_add_model(built_ins(), &def, &error));
    return make_world("pond", "", 1);
}

typedef struct picture {
    evo_frame frame;
    evo_shape bodies[3];
} picture;

static evo_status begin(const evo_frame *frame, double *scale, void *user, evo_error *problem)
{
    (void)problem;
    *scale = 1;
    ((picture *)user)->frame = *frame;
    return EVO_OK;
}

static evo_status paint(evo_shape_type type, const evo_shape *shapes, size_t count, void *user,
                        evo_error *problem)
{
    (void)problem;
    ck_assert(type == EVO_SHAPE_DISC && count == 3);
    memcpy(((picture *)user)->bodies, shapes, count * sizeof *shapes);
    return EVO_OK;
}

static evo_status draw(evo_world *world, picture *picture)
{
    evo_renderer *renderer;
    assert_ok(evo_renderer_create(begin, paint, picture, &renderer, &error));
    evo_status status = evo_world_draw(world, renderer, &error);
    evo_renderer_destroy(renderer);
    evo_world_destroy(world);
    return status;
}

START_TEST(agents_stand_on_the_grid_in_their_founders_colours)
{
    picture seen = {0};
    assert_ok(draw(make_pond(false, "y", true), &seen));
    ck_assert(seen.frame.top == 0 && seen.frame.width == 6 && seen.frame.height == 4);
    ck_assert(seen.bodies[2].id == 3 && seen.bodies[2].x == 4.5f && seen.bodies[2].y == 2.25f);
    ck_assert_uint_eq(seen.bodies[2].colour, seen.bodies[1].colour);
    ck_assert_uint_ne(seen.bodies[2].colour, seen.bodies[0].colour);
}
END_TEST

START_TEST(with_no_grid_the_picture_covers_the_ranges_of_the_places)
{
    picture seen = {0};
    assert_ok(draw(make_pond(false, "y", false), &seen));
    ck_assert(seen.frame.left == 0 && seen.frame.width == 10 && seen.frame.height == 7);
}
END_TEST

START_TEST(a_y_that_points_up_turns_the_picture_over)
{
    picture seen = {0};
    assert_ok(draw(make_pond(true, "y", true), &seen));
    ck_assert(seen.frame.top == -4 && seen.bodies[2].y == -2.25f);
}
END_TEST

START_TEST(agents_without_a_place_have_no_picture)
{
    assert_fails(draw(make_pond(false, "z", true), &(picture){0}), EVO_INVALID,
                 "pond has no picture");
}
END_TEST

START_TEST(only_a_grid_has_a_size)
{
    evo_world *world = make_pond(false, "y", true);
    evo_grid cells = evo_world_grid(world, "cells");
    ck_assert(cells.width == 6 && cells.height == 4);
    ck_assert_uint_eq(evo_world_grid(world, "fish").width, 0);
    ck_assert_uint_eq(evo_world_grid(world, "nothing").height, 0);
    evo_world_destroy(world);
}
END_TEST

TESTS(agents_stand_on_the_grid_in_their_founders_colours,
      with_no_grid_the_picture_covers_the_ranges_of_the_places,
      a_y_that_points_up_turns_the_picture_over, agents_without_a_place_have_no_picture,
      only_a_grid_has_a_size)
