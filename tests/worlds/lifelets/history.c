#include "worlds.h"

#include <inttypes.h>

START_TEST(large_world_has_one_history)
{
    const char *settings = "world_radius=2000 spawn_spread=1000 founders=60 evolver_founders=600 "
                           "food_initial=2400 food_rate=8 food_max=8000 births_per_interval=8 "
                           "newcomer_interval=5 max_age=60 max_age_jitter=40";
    ck_assert_str_eq(formatted("%016" PRIx64, one_hash("lifelets", settings, 1, 50)),
                     "36285c4779f4f191");
}
END_TEST

TESTS(large_world_has_one_history)
