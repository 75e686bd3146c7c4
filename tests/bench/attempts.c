// What arena's first 100 attempts cost on one thread, over 20 seeds.
#include "timing.h"
#include "yardsticks.h"

#include <stdio.h>
#include <stdlib.h>

enum { ATTEMPTS = 100, SEEDS = 20, STEPS_AT_A_TIME = 200 };

static double time_attempts(const evo_config *config, uint64_t seed)
{
    evo_world *world;
    double start = cpu_ns();
    require(evo_world_create(config, seed, &world, &error));
    for (double attempt = 1; attempt <= ATTEMPTS;) {
        require(evo_world_step(world, STEPS_AT_A_TIME, &error));
        require(evo_world_read(world, "attempt", "attempt", EVO_F64, &attempt, 1, &error));
    }
    evo_world_destroy(world);
    return cpu_ns() - start;
}

int main(void)
{
    evo_config *config;
    require(evo_config_create("arena", &config, &error));
    require(evo_config_set(config, "threads", "1", &error));
    double baseline = baseline_ns() / 2, mean = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        mean += time_attempts(config, seed) / SEEDS;
    baseline += baseline_ns() / 2;
    printf("%d attempts of arena took %.2f s, or %.2f million baselines.\n", ATTEMPTS, mean / 1e9,
           mean / baseline / 1e6);
    evo_config_destroy(config);
    return EXIT_SUCCESS;
}
