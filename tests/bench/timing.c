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

double cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

evo_world *create_world(const char *name, const char *settings)
{
    evo_config *config;
    evo_world *world;
    require(evo_config_create(name, &config, &error));
    require(evo_config_set(config, "threads", "1", &error));
    char key[64], value[256];
    const char *rest = settings;
    for (int used; sscanf(rest, " %63[^=]=%255s%n", key, value, &used) == 2; rest += used)
        require(evo_config_set(config, key, value, &error));
    require(evo_world_create(config, 1, &world, &error));
    evo_config_destroy(config);
    return world;
}
