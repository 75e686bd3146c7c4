#include "worlds.h"

#include <inttypes.h>

// Larger mutations bring hunters within these few steps.
START_TEST(small_land_has_one_history)
{
    ck_assert_str_eq(
        formatted("%016" PRIx64,
                  one_hash("savanna", "width=96 height=64 founders=600 gene_sd=0.3", 1, 90)),
        "26882428edd3d9a0");
}
END_TEST

START_TEST(order_of_rows_and_neighbours_makes_no_difference)
{
    static const char *const settings[][2] = {
        {"width", "48"}, {"height", "36"}, {"founders", "150"}, {"gene_sd", "0.3"}};
    evo_config *config;
    assert_ok(evo_config_open(NULL, "savanna", NULL, &config, &error));
    for (size_t i = 0; i < COUNT(settings); i++)
        assert_ok(evo_config_set(config, settings[i][0], settings[i][1], &error));
    assert_ok(evo_config_check(config, 1, 120, &error));
    evo_config_destroy(config);
}
END_TEST

TESTS(small_land_has_one_history, order_of_rows_and_neighbours_makes_no_difference)
