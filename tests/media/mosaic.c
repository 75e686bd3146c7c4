#include "mosaic.h"

#include "media.h"
#include "support.h"
#include "worlds.h"

#include <float.h>

enum { GROUND, BODY, THING };

typedef struct drawn {
    evo_shape_type type;
    evo_shape shape;
} drawn;

// What the test's world draws, on a frame of 80 by 40. It ends with a shape that has no colour.
static const drawn *shapes;

static void do_nothing(evo_step *step)
{
    (void)step;
}

static void draw(evo_step *step)
{
    evo_step_frame(step, &(evo_frame){0, 0, 80, 40, 0});
    for (const drawn *next = shapes; next->shape.colour; next++)
        evo_step_shape(step, next->type, &next->shape);
}

static evo_world *make_easel(bool draws)
{
    static const evo_table tables[] = {{"agents", EVO_AGENTS, .at = 0}};
    static const evo_legend legend[] = {{"ground", 0, 0}, {"body", '@', 0}, {"thing", '#', 0}};
    const evo_model_def easel = {sizeof easel,
                                 "easel",
                                 "Draws what it is told",
                                 1,
                                 sizeof(evo_agents),
                                 .tables = EVO_ARRAY(tables),
                                 .legend = EVO_ARRAY(legend),
                                 .start = do_nothing,
                                 .step = do_nothing,
                                 .draw = draws ? draw : NULL};
    evo_registry *registry;
    evo_world *world;
    assert_ok(evo_registry_create(&registry, &error));
    assert_ok(evo_registry_add_model(registry, &easel, &error));
    assert_ok(try_world(registry, "easel", "", 1, &world));
    evo_registry_destroy(registry);
    return world;
}

// The glyphs in a room of 8 by 8 tiles, with "|" after each row.
static const char *glyphs_of(const drawn *list, mosaic mosaic)
{
    static char text[8 * 9 + 1];
    shapes = list;
    evo_world *world = make_easel(true);
    assert_ok(mosaic_draw(&mosaic, world, 8, 8, &error));
    char *next = text;
    for (int i = 0; i < mosaic.width * mosaic.height; i++) {
        *next++ = (char)(mosaic.tiles[i].glyph ? mosaic.tiles[i].glyph : '.');
        if ((i + 1) % mosaic.width == 0)
            *next++ = '|';
    }
    *next = '\0';
    mosaic_free(&mosaic);
    evo_world_destroy(world);
    return text;
}

START_TEST(the_smallest_agent_shows_even_on_the_edge_and_under_small_things)
{
    const drawn list[] = {
        {EVO_SHAPE_DISC, {11, 11, .radius = 0.01f, .colour = 1, .legend = BODY, .id = 1}},
        {EVO_SHAPE_DISC, {80, 40, .radius = 0.01f, .colour = 1, .legend = BODY, .id = 2}},
        {EVO_SHAPE_DISC, {11, 11, .radius = 2, .colour = 1, .legend = THING}},
        {EVO_SHAPE_LINE, {5, 15, 35, 15, .width = 1, .colour = 1, .legend = THING}},
        {0},
    };
    ck_assert_str_eq(glyphs_of(list, (mosaic){0}), "........|#@##....|........|.......@|");
}

START_TEST(large_shapes_take_the_tiles_whose_middles_they_cover)
{
    const drawn list[] = {
        {EVO_SHAPE_RING, {20, 20, .radius = 20, .width = 1, .colour = 1, .legend = THING}},
        {EVO_SHAPE_DISC, {60, 20, .radius = 20, .colour = 1, .legend = BODY, .id = 1}},
        {EVO_SHAPE_CELL, {58, 0, 80, 12, .colour = 1, .legend = THING}},
        {0},
    };
    ck_assert_str_eq(glyphs_of(list, (mosaic){0}), ".##..@##|#..#@@@@|#..#@@@@|.##..@@.|");
}

START_TEST(a_zoomed_view_stops_at_the_edge_of_the_frame)
{
    const drawn list[] = {{EVO_SHAPE_CELL, {75, 37.5f, 80, 40, .colour = 1, .legend = THING}}, {0}};
    ck_assert_ptr_null(strchr(glyphs_of(list, (mosaic){.zoom = 2}), '#'));
    ck_assert_str_eq(glyphs_of(list, (mosaic){.zoom = 2, .x = 9, .y = 9}) + 6 * 9,
                     "........|......##|");
}

START_TEST(shapes_far_outside_or_of_no_size_are_harmless)
{
    const float far = FLT_MAX / 8;
    const drawn list[] = {
        {EVO_SHAPE_DISC, {far, -far, .radius = 1, .colour = 1, .legend = THING}},
        {EVO_SHAPE_RING, {0, 0, .radius = far, .width = 1, .colour = 1, .legend = THING}},
        {EVO_SHAPE_LINE, {-far, far, far, far, .colour = 1, .legend = THING}},
        {EVO_SHAPE_LINE, {5, 5, 5, 5, .colour = 1, .legend = THING}},
        {EVO_SHAPE_DISC, {25, 5, .radius = -far, .colour = 1, .legend = THING}},
        {EVO_SHAPE_DISC, {15, 5, .colour = 1, .legend = UINT32_MAX, .id = 1}},
        {0},
    };
    ck_assert_str_eq(glyphs_of(list, (mosaic){0}), "#o......|........|........|........|");
}

START_TEST(a_world_without_a_picture_says_so)
{
    evo_world *world = make_easel(false);
    evo_frame frame;
    assert_fails(media_frame(world, &frame, &error), EVO_INVALID, "easel has no picture");
    evo_world_destroy(world);
}

TESTS(the_smallest_agent_shows_even_on_the_edge_and_under_small_things,
      large_shapes_take_the_tiles_whose_middles_they_cover,
      a_zoomed_view_stops_at_the_edge_of_the_frame, shapes_far_outside_or_of_no_size_are_harmless,
      a_world_without_a_picture_says_so)
