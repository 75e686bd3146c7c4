#include "worlds.h"

#include <inttypes.h>

START_TEST(food_chain_has_one_history)
{
    const char *settings = "species=clover,hare,fox,oak abundance=2";
    ck_assert_str_eq(formatted("%016" PRIx64, one_hash("ecosystem", settings, 1, 8)),
                     "0addc470355cc2c9");
}
END_TEST

START_TEST(death_by_rank_has_one_history)
{
    const char *settings = "preset=grove death_rule=rank founders=6000 capacity=9000";
    ck_assert_str_eq(formatted("%016" PRIx64, one_hash("ecosystem", settings, 2, 6)),
                     "d03221a09cb17c8f");
}
END_TEST

START_TEST(no_order_of_rows_changes_the_history)
{
    evo_config *config;
    assert_ok(evo_config_create("ecosystem", &config, &error));
    assert_ok(evo_config_set(config, "abundance", "0.2", &error));
    assert_ok(evo_config_set(config, "speed_cost", "0.3", &error));
    assert_ok(evo_config_check(config, 1, 6, &error));
    evo_config_destroy(config);
}
END_TEST

TESTS(no_order_of_rows_changes_the_history, food_chain_has_one_history,
      death_by_rank_has_one_history)
