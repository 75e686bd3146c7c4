#include "worlds.h"

#include <inttypes.h>

START_TEST(food_chain_has_one_history)
{
    const char *settings = "species=clover,hare,fox,oak abundance=2";
    ck_assert_str_eq(formatted("%016" PRIx64, one_hash("ecosystem", settings, 1, 8)),
                     "843d0bf1663dd987");
}
END_TEST

START_TEST(death_by_rank_has_one_history)
{
    const char *settings = "preset=grove death_rule=rank founders=6000 capacity=9000";
    ck_assert_str_eq(formatted("%016" PRIx64, one_hash("ecosystem", settings, 2, 6)),
                     "03b2e5c37dc80822");
}
END_TEST

TESTS(food_chain_has_one_history, death_by_rank_has_one_history)
