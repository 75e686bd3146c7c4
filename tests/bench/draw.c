// What a picture of 1280 by 720 costs beside a step, with about 100,000 agents in each world.
// Both are CPU time on one thread, taken in turns, and the best of several.
// usage: draw [WORLD]
#include "timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 1280, HEIGHT = 720, AGENTS = 100000, REPEATS = 9 };

// Each is about as crowded as at its defaults. Blobs start small and peaceful, as a settled pond
// is.
static const struct workload {
    const char *world, *settings;
    uint64_t warm_up;
} workloads[] = {
    {"critters", CRITTERS_100K, 100},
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
    {"savanna", SAVANNA_100K, 20},
};

static evo_world *create(const struct workload *workload)
{
    evo_world *world = create_world(workload->world, workload->settings, workload->warm_up);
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
            double start = cpu_ns() / 1e6;
            require(evo_world_step(world, 1, &error));
            double middle = cpu_ns() / 1e6;
            require(evo_world_draw(world, image, &error));
            draw = fmin(draw, cpu_ns() / 1e6 - middle);
            step = fmin(step, middle - start);
        }
        printf("%-10s %8zu %8.2f %8.2f %16.2f\n", workloads[i].world, evo_world_population(world),
               step, draw, draw / step);
        evo_world_destroy(world);
    }
    evo_renderer_destroy(image);
    return EXIT_SUCCESS;
}
