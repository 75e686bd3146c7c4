// What a picture of 1280 by 720 costs beside a step, with about 100,000 agents in each world.
// Both are CPU time on one thread, taken in turns, and the best of several.
// usage: draw [WORLD]
#include <evosim/evosim.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WIDTH = 1280, HEIGHT = 720, AGENTS = 100000, REPEATS = 9 };

// Each is about as crowded as at its defaults. Blobs start small and peaceful, as a settled pond
// is.
static const struct workload {
    const char *world, *settings;
    uint64_t warm_up;
} workloads[] = {
    {"critters",
     "width=1600 height=1600 founders=93750 start_food=125000 start_walls=93750 food_per_step=625",
     100},
    {"blobs",
     "width=17500 height=8800 founders=100000 max_population=100000 start_size=15 "
     "start_aggression=0 start_attack=0",
     40},
    {"ecosystem", "preset=large", 10},
    {"arena", "arena_size=10000 max_fleas=100000 lives=100", 2},
    {"lifelets",
     "preset=large world_radius=26500 spawn_spread=18500 founders=7000 evolver_founders=72000 "
     "food_initial=420000 food_rate=1400 food_max=1400000",
     20},
};

static evo_error error;

static void require(evo_status status)
{
    if (status) {
        fprintf(stderr, "draw: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static evo_world *create(const struct workload *workload)
{
    evo_config *config;
    evo_world *world;
    require(evo_config_create(workload->world, &config, &error));
    require(evo_config_set(config, "threads", "1", &error));
    char key[64], value[256];
    const char *rest = workload->settings;
    for (int used; sscanf(rest, " %63[^=]=%255s%n", key, value, &used) == 2; rest += used)
        require(evo_config_set(config, key, value, &error));
    require(evo_world_create(config, 1, &world, &error));
    evo_config_destroy(config);
    require(evo_world_step(world, workload->warm_up, &error));
    if (evo_world_population(world) < AGENTS)
        require(evo_world_spawn(world, NULL, NULL, AGENTS - evo_world_population(world), &error));
    return world;
}

int main(int argc, char **argv)
{
    evo_renderer *image;
    require(evo_renderer_create_image(WIDTH, HEIGHT, &image, &error));
    printf("%-10s %8s %8s %8s %16s\n", "world", "agents", "step ms", "draw ms", "steps a picture");
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
        if (argc > 1 && strcmp(argv[1], workloads[i].world) != 0)
            continue;
        evo_world *world = create(&workloads[i]);
        double step = INFINITY, draw = INFINITY;
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            double start = cpu_ms();
            require(evo_world_step(world, 1, &error));
            double middle = cpu_ms();
            require(evo_world_draw(world, image, &error));
            draw = fmin(draw, cpu_ms() - middle);
            step = fmin(step, middle - start);
        }
        printf("%-10s %8zu %8.2f %8.2f %16.2f\n", workloads[i].world, evo_world_population(world),
               step, draw, draw / step);
        evo_world_destroy(world);
    }
    evo_renderer_destroy(image);
    return EXIT_SUCCESS;
}
