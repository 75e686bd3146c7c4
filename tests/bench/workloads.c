// Each world keeps one density at all its sizes.
#include "workloads.h"

#include "timing.h"

#define CRITTERS_1K \
    "width=160 height=160 founders=937 start_food=1250 start_walls=937 food_per_step=6.25"

// Blobs that bounce, and breed and die five times as often as usual.
#define BLOBS                                                                               \
    "preset=calm light=0.003 lifespan=400 spawn_base=1000 spawn_per_size=0 start_attack=1 " \
    "max_population=10000000 "

// Evolvers alone, with the default area and food for every 200 of them.
#define LIFELETS "races=evolver spawn_radius=0 "
#define LIFELETS_1K                                                                         \
    LIFELETS "evolver_founders=1000 world_radius=2236 spawn_spread=1581 food_initial=3000 " \
             "food_rate=10 food_max=10000 births_per_interval=5"
#define LIFELETS_100K                                                                             \
    LIFELETS "evolver_founders=100000 world_radius=22360 spawn_spread=15810 food_initial=300000 " \
             "food_rate=1000 food_max=1000000 births_per_interval=500"
#define LIFELETS_1M                                                            \
    LIFELETS "evolver_founders=1000000 world_radius=70710 spawn_spread=50000 " \
             "food_initial=3000000 food_rate=10000 food_max=10000000 births_per_interval=5000"

const workload workloads[] = {
    {"critters", "default", "", 1000, 10000},
    {"critters", "1,000", CRITTERS_1K, 1000, 2000},
    {"critters", "10,000", "preset=large", 1000, 200},
    {"critters", "10,000, family tree", "preset=large lineage=collapsed", 1000, 200},
    {"critters", "100,000", CRITTERS_100K, 250, 12},
    {"critters", "1,000,000", CRITTERS_1M, 250, 2},
    {"blobs", "default", "", 10000, 2000},
    {"blobs", "1,000", BLOBS "founders=1000 width=2100 height=1050", 600, 100},
    {"blobs", "100,000", BLOBS "founders=100000 width=21000 height=10500", 330, 12},
    {"blobs", "1,000,000", BLOBS "founders=1000000 width=66400 height=33200", 330, 2},
    {"ecosystem", "default", "", 30, 60},
    {"ecosystem", "1,000", "abundance=0.125", 30, 100},
    {"ecosystem", "100,000", "abundance=12.5", 20, 6},
    {"ecosystem", "1,000,000", "abundance=125", 20, 1},
    {"arena", "default", "", 300000, 200000},
    {"lifelets", "default", "", 5000, 1000},
    {"lifelets", "1,000", LIFELETS_1K, 60, 10},
    {"lifelets", "100,000", LIFELETS_100K, 60, 4},
    {"lifelets", "1,000,000", LIFELETS_1M, 60, 1},
    {"savanna", "default", "", 2500, 200},
    {"savanna", "100,000", SAVANNA_100K, 60, 4},
    {"savanna", "1,000,000", "width=5280 height=3017 founders=1000000 max_animals=4000000", 60, 1},
    // A stretch is one generation, or in the large worlds a part of the second.
    {"haven", "default", "", 3000, 300},
    {"haven", "1,000", "founders=1000 width=74 height=74", 3000, 300},
    {"haven", "100,000", "founders=100000 width=739 height=739", 310, 8},
    {"haven", "1,000,000", "founders=1000000 width=2337 height=2337", 310, 2},
    {"meadow", "default", "", 1000, 300},
    {"meadow", "100,000", "founders=100000 width=1600 height=1536", 60, 6},
    {"meadow", "1,000,000", "founders=1000000 width=5060 height=4857", 60, 1},
    {0},
};
