#include "worlds.h"

#include <inttypes.h>

START_TEST(food_chain_has_one_history)
{
    const char *settings = "species=clover,hare,fox,oak abundance=2";
    ck_assert_str_eq(formatted("%016" PRIx64, one_hash("ecosystem", settings, 1, 8)),
                     "2648289930b74d20");
}
END_TEST

START_TEST(death_by_rank_has_one_history)
{
    const char *settings = "preset=grove death_rule=rank founders=6000 capacity=9000";
    ck_assert_str_eq(formatted("%016" PRIx64, one_hash("ecosystem", settings, 2, 6)),
                     "b96e16df88b4df17");
}
END_TEST

TESTS(food_chain_has_one_history, death_by_rank_has_one_history)
