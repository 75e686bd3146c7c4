// The rasteriser, in images whose units are pixels unless a test changes the view.
#include "worlds.h"

#include <float.h>
#include <math.h>

enum { SIDE = 100, WHITE = 0xffffff };

static evo_renderer *image;

static void clear(uint32_t background)
{
    if (!image)
        assert_ok(evo_renderer_create_image(SIDE, SIDE, &image, &error));
    assert_ok(evo_renderer_begin(image, &(evo_frame){0, 0, SIDE, SIDE, background}, NULL, &error));
}

static void paint(evo_shape_type type, evo_shape shape)
{
    assert_ok(evo_renderer_paint(image, type, &shape, 1, &error));
}

static uint32_t colour_at(int x, int y)
{
    const uint8_t *pixel = evo_renderer_pixels(image) + 3 * (y * SIDE + x);
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

static double light(void)
{
    double sum = 0;
    for (int i = 0; i < 3 * SIDE * SIDE; i++)
        sum += evo_renderer_pixels(image)[i];
    return sum / (3 * 255);
}

static double area_of(evo_shape_type type, evo_shape shape)
{
    clear(0);
    shape.colour = WHITE;
    paint(type, shape);
    return light();
}

START_TEST(disc_covers_its_area_wherever_it_lies_among_the_pixels)
{
    const float radii[] = {1, 1.7f, 3.9f, 4.1f, 12.3f, 45};
    evo_random random = evo_random_seed(1);
    for (size_t i = 0; i < 10 * COUNT(radii); i++) {
        evo_shape disc = {.x = 50 + (float)evo_random_below(&random, 100) / 100,
                          .radius = radii[i % COUNT(radii)]};
        disc.y = 50 + (float)evo_random_below(&random, 100) / 100;
        // Within a twentieth of a pixel, all round its edge.
        ck_assert_double_eq_tol(area_of(EVO_SHAPE_DISC, disc), EVO_PI * disc.radius * disc.radius,
                                2 * EVO_PI * disc.radius / 20);
    }
}
END_TEST

START_TEST(disc_is_solid_inside_and_soft_at_its_edge)
{
    area_of(EVO_SHAPE_DISC, (evo_shape){50, 50.5f, .radius = 20.5f});
    ck_assert_uint_eq(colour_at(69, 50), WHITE);
    ck_assert_uint_eq(colour_at(70, 50), 0x808080);
    ck_assert_uint_eq(colour_at(71, 50), 0);
}
END_TEST

START_TEST(disc_smaller_than_a_pixel_still_shows)
{
    ck_assert_double_ge(area_of(EVO_SHAPE_DISC, (evo_shape){7.9f, 3.1f, .radius = 1e-6f}), 0.5);
    ck_assert_uint_ne(colour_at(7, 3), 0);
}
END_TEST

START_TEST(ring_covers_its_area_and_spares_its_hole)
{
    ck_assert_double_eq_tol(
        area_of(EVO_SHAPE_RING, (evo_shape){50.3f, 49.6f, .radius = 30, .width = 4}),
        EVO_PI * (30 * 30 - 26 * 26), 2);
    ck_assert_uint_eq(colour_at(50, 50), 0);
    ck_assert_double_eq_tol(
        area_of(EVO_SHAPE_RING, (evo_shape){50, 50, .radius = 30, .width = 0.25f}),
        EVO_PI * (30 * 30 - 29.75 * 29.75), 2);
    ck_assert_double_eq_tol(area_of(EVO_SHAPE_RING, (evo_shape){50, 50, .radius = 10, .width = 99}),
                            EVO_PI * 100, 2);
    ck_assert_double_eq(area_of(EVO_SHAPE_RING, (evo_shape){50, 50, .radius = 10, .width = -1}), 0);
}
END_TEST

START_TEST(line_covers_its_area_at_any_angle)
{
    for (int turn = 0; turn < 24; turn++) {
        double angle = turn * EVO_PI / 12;
        evo_shape line = {50, 50, (float)(50 + 40 * cos(angle)), (float)(50 + 40 * sin(angle)),
                          .width = 4};
        ck_assert_double_eq_tol(area_of(EVO_SHAPE_LINE, line), 40 * 4 + EVO_PI * 2 * 2, 4);
    }
}
END_TEST

START_TEST(cells_tile_with_no_seam_and_no_overlap)
{
    clear(0);
    const float side = SIDE / 7.0f;
    for (int y = 0; y < 7; y++)
        for (int x = 0; x < 7; x++)
            paint(EVO_SHAPE_CELL,
                  (evo_shape){(float)x * side, (float)y * side, (float)(x + 1) * side,
                              (float)(y + 1) * side, .colour = 0x80000000 | WHITE});
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_quietly(colour_at(i % SIDE, i / SIDE) == 0x7f7f7f, "pixel %d differs", i);
}
END_TEST

START_TEST(cell_thinner_than_a_pixel_covers_its_area)
{
    ck_assert_double_eq_tol(
        area_of(EVO_SHAPE_CELL, (evo_shape){9.8f, 9.8f, .x2 = 10.3f, .y2 = 10.3f}), 0.25, 0.01);
    ck_assert_double_eq_tol(area_of(EVO_SHAPE_CELL, (evo_shape){9.8f, 10, .x2 = 10.3f, .y2 = 50}),
                            20, 0.2);
    ck_assert_double_eq(area_of(EVO_SHAPE_CELL, (evo_shape){50, 50, .x2 = 10, .y2 = 10}), 0);
}
END_TEST

START_TEST(transparency_mixes_each_channel_with_what_is_beneath)
{
    clear(0x2040ff);
    paint(EVO_SHAPE_CELL, (evo_shape){0, 0, SIDE, 1, .colour = 0xc0ff0000});
    for (int x = 0; x < SIDE; x++)
        assert_quietly(colour_at(x, 0) == 0x5730c0, "pixel %d is %06x", x, colour_at(x, 0));
    paint(EVO_SHAPE_DISC, (evo_shape){50, 50, .radius = 20, .colour = 0xffff0000});
    ck_assert_uint_eq(colour_at(50, 50), 0x2040ff);
    paint(EVO_SHAPE_DISC, (evo_shape){50, 50, .radius = 20, .colour = 0x123456});
    ck_assert_uint_eq(colour_at(50, 50), 0x123456);
}
END_TEST

START_TEST(huge_shape_has_its_edge_in_the_right_place)
{
    const double half = SIDE * SIDE / 2.0;
    ck_assert_double_eq_tol(area_of(EVO_SHAPE_DISC, (evo_shape){50 - 1e7f, 50, .radius = 1e7f}),
                            half, 1);
    ck_assert_double_eq(area_of(EVO_SHAPE_DISC, (evo_shape){0, 0, .radius = 1e30f}), 2 * half);
    ck_assert_double_eq(area_of(EVO_SHAPE_CELL, (evo_shape){-1e30f, -1e30f, .x2 = 50, .y2 = 1e30f}),
                        half);
    ck_assert_double_eq(area_of(EVO_SHAPE_RING, (evo_shape){0, 0, .radius = 1e7f, .width = 9}), 0);
    ck_assert_double_eq_tol(area_of(EVO_SHAPE_LINE, (evo_shape){-1e9f, 50, 1e9f, 50, .width = 4}),
                            400, 1);
}
END_TEST

START_TEST(shape_is_cut_off_at_the_image_and_never_wraps)
{
    for (int corner = 0; corner < 4; corner++) {
        evo_shape disc = {corner & 1 ? SIDE : 0, corner & 2 ? SIDE : 0, .radius = 20};
        ck_assert_double_eq_tol(area_of(EVO_SHAPE_DISC, disc), EVO_PI * 100, 1);
    }
    const float places[][2] = {{-30, 50}, {130, 50}, {50, -30}, {50, 130}, {-1e20f, 1e20f}};
    for (evo_shape_type type = EVO_SHAPE_CELL; type <= EVO_SHAPE_LABEL; type++) {
        for (size_t i = 0; i < COUNT(places); i++) {
            float x = places[i][0], y = places[i][1];
            evo_shape shape = {x, y, x + 9, y + 9, 5, 2, .text = "AB"};
            ck_assert_double_eq(area_of(type, shape), 0);
        }
    }
}
END_TEST

// The sanitizers watch this one too.
START_TEST(no_numbers_in_a_shape_reach_past_the_image)
{
    const float numbers[] = {0,     -0.4f, 0.3f,   1,       50,       99.9f, 100,
                             -1e9f, 1e9f,  1e-30f, FLT_MAX, -FLT_MAX, NAN,   INFINITY};
    evo_random random = evo_random_seed(2);
    clear(0);
    for (int i = 0; i < 3000; i++) {
        evo_shape shape = {.colour = 0xff0000};
        memset(shape.text, 'W', sizeof shape.text);
        float *fields[] = {&shape.x, &shape.y, &shape.x2, &shape.y2, &shape.radius, &shape.width};
        for (size_t field = 0; field < COUNT(fields); field++)
            *fields[field] = numbers[evo_random_below(&random, COUNT(numbers))];
        assert_quietly(!evo_renderer_paint(image, (evo_shape_type)(i % 5), &shape, 1, &error), "%s",
                       error.message);
    }
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_quietly((colour_at(i % SIDE, i / SIDE) & 0xffff) == 0, "pixel %d is not red", i);
}
END_TEST

START_TEST(label_is_centred_and_drawn_in_whole_dots)
{
    // A T has seven dots, here of 4 by 4 pixels.
    ck_assert_double_eq(area_of(EVO_SHAPE_LABEL, (evo_shape){50, 50, .radius = 10, .text = "T"}),
                        7 * 16);
    ck_assert_uint_eq(colour_at(44, 40), WHITE);
    ck_assert_uint_eq(colour_at(55, 40), WHITE);
    ck_assert_uint_eq(colour_at(50, 59), WHITE);
    ck_assert_uint_eq(colour_at(44, 59), 0);
    ck_assert_double_eq(area_of(EVO_SHAPE_LABEL, (evo_shape){50, 50, .radius = 10, .text = "t T"}),
                        224);
    ck_assert_double_eq(area_of(EVO_SHAPE_LABEL, (evo_shape){50, 50, .radius = 1, .text = "T"}), 0);
    double unknown = area_of(EVO_SHAPE_LABEL, (evo_shape){50, 50, .radius = 10, .text = "\xe9"});
    ck_assert_double_eq(area_of(EVO_SHAPE_LABEL, (evo_shape){50, 50, .radius = 10, .text = "?"}),
                        unknown);
}
END_TEST

START_TEST(frame_is_fitted_in_the_middle_with_black_around_it)
{
    clear(0);
    double scale;
    assert_ok(evo_renderer_begin(image, &(evo_frame){-10, 30, 20, 10, WHITE}, &scale, &error));
    ck_assert_double_eq(scale, 5);
    ck_assert_double_eq(light(), 100 * 50);
    ck_assert_uint_eq(colour_at(0, 24), 0);
    ck_assert_uint_eq(colour_at(0, 25), WHITE);
    evo_view view = evo_renderer_view(image);
    ck_assert(view.x == 0 && view.y == 35 && view.scale == 5);
}
END_TEST

START_TEST(view_pans_and_zooms_until_it_is_taken_away)
{
    clear(0);
    assert_ok(evo_renderer_set_view(image, &(evo_view){10, 20, 8}, &error));
    const evo_shape cell = {10, 20, .x2 = 11, .y2 = 22};
    ck_assert_double_eq(area_of(EVO_SHAPE_CELL, cell), 8 * 16);
    ck_assert(colour_at(50, 50) == WHITE && colour_at(49, 50) == 0 && colour_at(50, 49) == 0);
    ck_assert_double_eq(evo_renderer_view(image).y, 20);

    assert_ok(evo_renderer_set_view(image, &(evo_view){0, 0, 1}, &error));
    clear(WHITE);
    ck_assert_double_eq(light(), 50 * 50);
    assert_fails(evo_renderer_set_view(image, &(evo_view){0, 0, 0}, &error), EVO_INVALID, "scale");
    assert_fails(evo_renderer_set_view(image, &(evo_view){NAN, 0, 1}, &error), EVO_INVALID, "nan");
    assert_ok(evo_renderer_set_view(image, NULL, &error));
    ck_assert_double_eq(area_of(EVO_SHAPE_CELL, cell), 2);
}
END_TEST

START_TEST(image_and_frame_without_area_are_refused)
{
    evo_renderer *none;
    assert_fails(evo_renderer_create_image(0, 9, &none, &error), EVO_INVALID, "0 by 9");
    assert_fails(evo_renderer_create_image(9, 16385, &none, &error), EVO_INVALID, "16384");
    clear(0);
    assert_fails(evo_renderer_begin(image, &(evo_frame){.width = 1}, NULL, &error), EVO_INVALID,
                 "area");
    assert_fails(evo_renderer_paint(image, (evo_shape_type)5, NULL, 0, &error), EVO_INVALID, "5");
}
END_TEST

TESTS(disc_covers_its_area_wherever_it_lies_among_the_pixels,
      disc_is_solid_inside_and_soft_at_its_edge, disc_smaller_than_a_pixel_still_shows,
      ring_covers_its_area_and_spares_its_hole, line_covers_its_area_at_any_angle,
      cells_tile_with_no_seam_and_no_overlap, cell_thinner_than_a_pixel_covers_its_area,
      transparency_mixes_each_channel_with_what_is_beneath,
      huge_shape_has_its_edge_in_the_right_place, shape_is_cut_off_at_the_image_and_never_wraps,
      no_numbers_in_a_shape_reach_past_the_image, label_is_centred_and_drawn_in_whole_dots,
      frame_is_fitted_in_the_middle_with_black_around_it,
      view_pans_and_zooms_until_it_is_taken_away, image_and_frame_without_area_are_refused)
