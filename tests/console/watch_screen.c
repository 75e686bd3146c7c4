// What `evosim watch` shows.
#include "mosaic.h"
#include "watch_terminal.h"
#include "worlds.h"

#include <stdlib.h>

#define EMPTY_GRID \
    "critters --paused --seed 1 --set founders=0 --set start_food=0 --set start_walls=0 "
#define ONE_WALL EMPTY_GRID "--set width=20 --set height=20 --command 'paint x=3 y=5 with=wall'"

static uint32_t colour_called(const char *name)
{
    evo_world *world = make_world("critters", "", 1);
    const evo_legend *legend;
    for (size_t i = 0;
         strcmp((legend = evo_model_legend(evo_world_model(world), i))->name, name) != 0;)
        i++;
    uint32_t colour = legend->colour;
    evo_world_destroy(world);
    return colour;
}

static void quit(void)
{
    type("q");
    ck_assert_int_eq(wait_for_end(), 0);
}

START_TEST(each_cell_of_a_small_grid_is_a_square_of_its_colour)
{
    start_watching(ONE_WALL);
    wait_for("seed 1");
    uint32_t wall = colour_called("wall"), empty = colour_called("empty");
    for (int y = 0; y < 40; y++)
        for (int x = 0; x < 40; x++)
            assert_quietly(pixel_at(x, y) == (x / 2 == 3 && y / 2 == 5 ? wall : empty), "%d %d", x,
                           y);
    assert_contains(row_text(21), "■ wall");
    ck_assert_ptr_null(strstr(row_text(21), "food"));
    quit();
}

START_TEST(a_terminal_of_256_colours_gets_the_nearest)
{
    setenv("COLORTERM", "", true);
    start_watching(ONE_WALL);
    wait_for("seed 1");
    uint32_t shown = pixel_at(6, 10), wall = colour_called("wall");
    ck_assert_uint_ne(shown, wall);
    for (int shift = 0; shift < 24; shift += 8)
        ck_assert_int_lt(abs((int)(shown >> shift & 255) - (int)(wall >> shift & 255)), 48);
    quit();
}

START_TEST(no_color_gives_glyphs_in_a_border)
{
    setenv("NO_COLOR", "1", true);
    start_watching(ONE_WALL);
    wait_for("seed 1");
    assert_contains(row_text(0), "┌────────────────────┐");
    assert_contains(row_text(3), "│   #                │");
    assert_contains(row_text(21), "# wall");
    ck_assert(!has_seen_colour());
    quit();

    setenv("NO_COLOR", "", true);
    start_watching(ONE_WALL);
    wait_for("seed 1");
    ck_assert(has_seen_colour());
    type("g");
    wait_for_row(3, "│   #                │");
    quit();
}

START_TEST(every_statistic_of_every_world_is_named_in_full)
{
    evo_registry *registry;
    assert_ok(evo_registry_create(&registry, &error));
    const evo_model *model;
    for (size_t i = 0; (model = evo_registry_model(registry, i)); i++) {
        start_watching(formatted("%s --paused --seed 1", evo_model_name(model)));
        wait_for("seed 1");
        evo_buffer seen = {0};
        for (int page = 1;; page++) {
            evo_buffer_print(&seen, "%s", screen_text());
            if (!strstr(screen_text(), " of ") || strstr(screen_text(), formatted("of %d;", page)))
                break;
            type("\t");
            wait_for(formatted("(%d of", page + 1));
        }
        for (size_t j = 1; j < evo_model_statistic_count(model); j++)
            assert_contains(seen.data, formatted("%s ", evo_model_statistic(model, j)));
        evo_buffer_free(&seen);
        quit();
    }
    evo_registry_destroy(registry);
}

START_TEST(only_what_changed_is_sent)
{
    start_watching("critters --paused --seed 1");
    wait_for("seed 1");
    size_t whole = bytes_received();
    type("s");
    wait_for("Saved critters-1-0.evo");
    ck_assert_uint_gt(whole, 5000);
    ck_assert_uint_lt(bytes_received() - whole, 400);
    quit();
}

START_TEST(many_small_updates_add_up_to_the_right_picture)
{
    start_watching("critters --paused --seed 1");
    for (int step = 0; step < 10; step++) {
        wait_for(formatted("step %d ", step));
        type("n");
    }
    wait_for("step 10 ");
    evo_world *world = run_world("critters", "", 1, 10);
    mosaic mosaic = {0};
    assert_ok(mosaic_draw(&mosaic, world, 42, 42, &error));
    for (int i = 0; i < 42 * 42; i++)
        assert_quietly(pixel_at(i % 42, i / 42) == mosaic.tiles[i].colour, "tile %d", i);
    mosaic_free(&mosaic);
    evo_world_destroy(world);
    quit();
}

START_TEST(the_screen_follows_resizes_down_to_one_character)
{
    start_watching(ONE_WALL);
    wait_for_row(23, "seed 1");
    resize(160, 43);
    wait_for_row(42, "seed 1");
    ck_assert_uint_eq(pixel_at(4 * 3, 4 * 5), colour_called("wall"));
    static const int sizes[][2] = {{30, 8}, {1, 1}, {200, 2}, {3, 50}, {9, 4}, {58, 14}};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        resize(sizes[i][0], sizes[i][1]);
        wait_for_row(sizes[i][1] - 1, formatted("%.*s", sizes[i][0], "critters"));
    }
    quit();
}

START_TEST(zoom_and_arrows_move_the_view)
{
    start_watching(ONE_WALL);
    wait_for("seed 1");
    type("i");
    wait_for("zoom 2x");
    ck_assert_uint_eq(pixel_at(4 * 3, 4 * 5), colour_called("empty"));
    // Both forms of arrow, past the corner. The "q" is a function key's last letter.
    type("\033[A\033[A\033OA\033[D\033[D\033OD\033[15qn");
    wait_for("step 1 ");
    ck_assert_uint_eq(pixel_at(4 * 3, 4 * 5), colour_called("wall"));
    type("o");
    wait_until_gone("zoom 2x");
    quit();
}

START_TEST(milestones_and_extinction_are_announced)
{
    start_watching("critters --seed 1 --events deaths.jsonl --event-types death");
    wait_for("first child was born");
    quit();
    ck_assert_ptr_null(strstr(read_file("deaths.jsonl"), "milestone"));

    start_watching("critters --seed 1 --set founders=1 --set max_age=2 --set breed_age=9");
    wait_for("The last one died");
    wait_for("nobody alive");
    quit();
}

START_TEST(keys_show_the_help_and_a_larger_picture_or_panel)
{
    start_watching("blobs --paused --seed 1");
    wait_for("population");
    type("?");
    wait_for("save a snapshot");
    type("?f");
    wait_for("space pause   n step");
    type("n");
    wait_for("step 1 ");
    ck_assert_ptr_null(strstr(screen_text(), "population"));
    type("f");
    wait_for_row(0, "population");
    quit();
}

START_TEST(a_report_that_is_a_table_is_set_in_columns)
{
    start_watching("lifelets --paused --seed 1");
    wait_for("seed 1");
    resize(50, 24);
    type("r");
    wait_for_row(2, "  grazer  raider");
    assert_contains(row_text(2), "race  ");
    wait_for("energy_mean");
    type("\033[C");
    wait_until_gone("energy_mean");
    type("\033");
    wait_for("space pause");
    quit();
}

TESTS(each_cell_of_a_small_grid_is_a_square_of_its_colour,
      a_terminal_of_256_colours_gets_the_nearest, no_color_gives_glyphs_in_a_border,
      every_statistic_of_every_world_is_named_in_full, only_what_changed_is_sent,
      many_small_updates_add_up_to_the_right_picture,
      the_screen_follows_resizes_down_to_one_character, zoom_and_arrows_move_the_view,
      milestones_and_extinction_are_announced, keys_show_the_help_and_a_larger_picture_or_panel,
      a_report_that_is_a_table_is_set_in_columns)
