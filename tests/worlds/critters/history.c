#include "worlds.h"

#include <inttypes.h>

START_TEST(large_world_has_one_history)
{
    ck_assert_str_eq(formatted("%016" PRIx64, one_hash("critters", "preset=large", 1, 16)),
                     "321e62ae1c1cf411");
}
END_TEST

// The second is crowded, so that most moves, strikes and births have rivals.
START_TEST(order_of_rows_and_neighbours_makes_no_difference)
{
    static const char *const founders[] = {"150", "2500"};
    for (size_t i = 0; i < COUNT(founders); i++) {
        evo_config *config;
        assert_ok(evo_config_open(NULL, "critters", NULL, &config, &error));
        assert_ok(evo_config_set(config, "founders", founders[i], &error));
        assert_ok(evo_config_set(config, "start_food", "1000", &error));
        assert_ok(evo_config_set(config, "selection", i ? "truncation:0.5" : "natural", &error));
        assert_ok(evo_config_check(config, 1, i ? 12 : 60, &error));
        evo_config_destroy(config);
    }
}
END_TEST

TESTS(large_world_has_one_history, order_of_rows_and_neighbours_makes_no_difference)
