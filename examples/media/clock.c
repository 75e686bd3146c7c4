#include "clock.h"

#include <evosim/random.h>

#include <time.h>
#include <unistd.h>

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

uint64_t fresh_seed(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    evo_random random = evo_random_seed((uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec);
    random = evo_random_branch(&random, (uint64_t)getpid());
    return evo_random_below(&random, 1000000000000);
}
