#include "worlds.h"

#include <inttypes.h>

static const char *history_of(const char *settings, uint64_t steps)
{
    return formatted("%016" PRIx64, one_hash("arena", settings, 1, steps));
}

START_TEST(swarm_has_one_history)
{
    ck_assert_str_eq(history_of("preset=swarm spawn_doubling_time=1 steps_per_second=10", 75),
                     "e244b5325f1a79e4");
}
END_TEST

START_TEST(many_short_attempts_have_one_history)
{
    ck_assert_str_eq(
        history_of("arena_size=200 spawn_rate=3 steps_per_second=20 crossover_chance=0.5", 5000),
        "6e072140f9e14b0c");
}
END_TEST

START_TEST(fleas_with_networks_have_one_history)
{
    ck_assert_str_eq(history_of("preset=swarm steps_per_second=10 lives=20 arena_size=600 "
                                "flea_hidden_neurons=3 flea_mutation_strength=0.5",
                                150),
                     "73f3e71d300f4fe6");
}
END_TEST

TESTS(fleas_with_networks_have_one_history, swarm_has_one_history,
      many_short_attempts_have_one_history)
