#include "worlds.h"

#include <inttypes.h>

START_TEST(large_world_has_one_history)
{
    // Short lives and cheap children, so that every rule acts within a few steps.
    const char *settings =
        "width=3000 height=2000 founders=2500 barriers=2 barrier_gap=0.3 lifespan=60 light=0.05 "
        "spawn_base=200 spawn_per_size=5 spawn_max_overlaps=3 start_size=16 start_carnivore=0.1 "
        "start_sexual=0.5 start_beard=0.3 start_shoot=0.3 start_stalk=0.3 start_wander=0.3 "
        "start_larva=0.3 plague_rate=0.2 disaster_rate=0.1";
    ck_assert_str_eq(formatted("%016" PRIx64, one_hash("blobs", settings, 1, 40)),
                     "b8fba92c8fe988a5");
}
END_TEST

TESTS(large_world_has_one_history)
