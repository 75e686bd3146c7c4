#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

evo_error error;

void require(evo_status status)
{
    if (status) {
        fprintf(stderr, "bench: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static double ns_by(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double cpu_ns(void)
{
    return ns_by(CLOCK_PROCESS_CPUTIME_ID);
}

double wall_ns(void)
{
    return ns_by(CLOCK_MONOTONIC);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

evo_world *create_world(const char *name, const char *settings, uint64_t warm_up)
{
    evo_registry *registry;
    evo_config *config;
    evo_world *world;
    require(evo_registry_create(&registry, &error));
    require(evo_registry_load_plugin(registry, MEADOW, &error));
    require(evo_config_open(registry, name, NULL, &config, &error));
    char key[64], value[256];
    const char *rest = settings;
    for (int used; sscanf(rest, " %63[^=]=%255s%n", key, value, &used) == 2; rest += used)
        require(evo_config_set(config, key, value, &error));
    require(evo_world_create(config, 1, &world, &error));
    require(evo_world_step(world, warm_up, &error));
    require(evo_world_set(world, "threads", "1", &error));
    evo_config_destroy(config);
    evo_registry_destroy(registry);
    return world;
}
