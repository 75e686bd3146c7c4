#include "worlds.h"

#include <inttypes.h>

static const char *history_of(const char *settings, uint64_t steps)
{
    return formatted("%016" PRIx64, one_hash("arena", settings, 1, steps));
}

START_TEST(swarm_has_one_history)
{
    ck_assert_str_eq(history_of("preset=swarm spawn_doubling_time=1 steps_per_second=10", 75),
                     "9f40015e5590e03a");
}
END_TEST

START_TEST(many_short_attempts_have_one_history)
{
    ck_assert_str_eq(
        history_of("arena_size=200 spawn_rate=3 steps_per_second=20 crossover_chance=0.5", 5000),
        "b0768b27c6e03d84");
}
END_TEST

TESTS(swarm_has_one_history, many_short_attempts_have_one_history)
