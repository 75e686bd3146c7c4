// What it costs to lose nothing: a long record of changes, and the copy that rollback makes.
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>

enum { REPEATS = 15 };

static void aim(evo_world *world)
{
    char x[16], y[16];
    snprintf(x, sizeof x, "%d", (int)(evo_world_time(world) % 97));
    snprintf(y, sizeof y, "%d", (int)(evo_world_time(world) % 89));
    require(evo_world_command(world, "aim", (evo_setting[]){{"x", x}, {"y", y}}, 2, &error));
}

// The control: arena's own log of attempts grows for a while, whatever it is told.
static void leave_alone(evo_world *world)
{
    (void)world;
}

// A copy of the eldest comes and goes, so that the population is the world's own.
static void spawn(evo_world *world)
{
    static uint64_t ids[10000];
    evo_genome *genome;
    require(evo_world_read(world, NULL, "id", EVO_U64, ids, 10000, &error));
    require(evo_world_genome(world, ids[0], &genome, &error));
    require(evo_world_spawn(world, NULL, (const evo_genome *[]){genome}, 1, &error));
    require(evo_world_read(world, NULL, "id", EVO_U64, ids, 10000, &error));
    require(evo_world_kill(world, &ids[evo_world_population(world) - 1], 1, &error));
    evo_genome_destroy(genome);
}

static void time_record(const char *name, const char *settings, uint64_t steps, const char *what,
                        void (*change)(evo_world *))
{
    evo_world *world = create_world(name, settings, 0);
    for (uint64_t end = steps; end <= 10 * steps; end *= 10) {
        while (evo_world_time(world) < end) {
            change(world);
            require(evo_world_step(world, 1, &error));
        }
        double times[REPEATS], size = 0;
        for (size_t i = 0; i < REPEATS; i++) {
            evo_buffer snapshot = {0};
            double start = cpu_ns();
            require(evo_world_write_snapshot(world, &snapshot, &error));
            times[i] = cpu_ns() - start;
            size = (double)snapshot.size;
            evo_buffer_free(&snapshot);
        }
        printf("| %s, %s | %d | %zu | %.0f | %.1f | %.2f |\n", name, what, (int)end,
               evo_world_population(world), (double)evo_world_memory(world) / 1e3, size / 1e3,
               median(times, REPEATS) / 1e6);
    }
    evo_world_destroy(world);
}

static void time_rollback(const char *name, const char *settings, const char *size, uint64_t steps)
{
    char on[256];
    snprintf(on, sizeof on, "rollback=on %s", settings);
    evo_world *worlds[] = {create_world(name, settings, steps), create_world(name, on, steps)};
    double ratios[REPEATS], times[2];
    for (size_t i = 0; i < REPEATS; i++) {
        for (size_t w = 0; w < 2; w++) {
            double start = cpu_ns();
            require(evo_world_step(worlds[w], steps, &error));
            times[w] = cpu_ns() - start;
        }
        ratios[i] = times[1] / times[0];
    }
    printf("| %s, %s | %.2f | %.2f |\n", name, size, median(ratios, REPEATS),
           (double)evo_world_memory(worlds[1]) / (double)evo_world_memory(worlds[0]));
    evo_world_destroy(worlds[0]);
    evo_world_destroy(worlds[1]);
}

int main(void)
{
    printf("| at every step | steps | agents | memory, kB | snapshot, kB | save, ms |\n"
           "|---|--:|--:|--:|--:|--:|\n");
    time_record("arena", "", 65000, "a command", aim);
    time_record("arena", "", 65000, "nothing", leave_alone);
    time_record(
        "critters",
        "width=256 height=256 founders=2400 start_food=3200 start_walls=2400 food_per_step=16",
        1000, "a spawn and a kill", spawn);
    printf("\n| with rollback | times the time | times the memory |\n|---|--:|--:|\n");
    time_rollback("critters", "", "default", 300);
    time_rollback("critters", CRITTERS_100K, "100,000", 3);
    time_rollback("blobs", "", "default", 100);
    time_rollback("ecosystem", "", "default", 3);
    time_rollback("arena", "", "default", 20000);
    time_rollback("lifelets", "", "default", 100);
    return EXIT_SUCCESS;
}
