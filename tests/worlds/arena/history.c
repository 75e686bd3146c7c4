#include "worlds.h"

#include <inttypes.h>

static const char *history_of(const char *settings, uint64_t steps)
{
    return formatted("%016" PRIx64, one_hash("arena", settings, 1, steps));
}

START_TEST(swarm_has_one_history)
{
    ck_assert_str_eq(history_of("preset=swarm spawn_doubling_time=1 steps_per_second=20", 200),
                     "8fe941e93f06a58b");
}
END_TEST

START_TEST(many_short_attempts_have_one_history)
{
    ck_assert_str_eq(
        history_of("arena_size=200 spawn_rate=3 steps_per_second=20 crossover_chance=0.5", 5000),
        "0ebcf1068b978697");
}
END_TEST

TESTS(swarm_has_one_history, many_short_attempts_have_one_history)
