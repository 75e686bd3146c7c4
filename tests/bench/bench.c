// Speed and memory. Times are CPU time on one thread, and are also given in baselines: the time
// that baseline.c takes over one network, measured just before and after each case.
// usage: bench BASELINE_PROGRAM [WORDS]   runs the cases whose names contain WORDS
#include "timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REPEATS = 5 };

typedef struct workload {
    const char *name, *world, *settings;
    uint64_t warm_up, steps; // the warm-up lets the population settle; `steps` is one repeat
} workload;

// Critters keep the default densities at each size.
#define CRITTERS_1M                                                                 \
    "width=5120 height=5120 founders=960000 start_food=1280000 start_walls=960000 " \
    "food_per_step=6400"

// Blobs that bounce, and breed and die five times as often as usual, at one density.
#define BLOBS \
    "preset=calm light=0.003 lifespan=400 spawn_base=1000 spawn_per_size=0 start_attack=1 "
#define BLOBS_1K BLOBS "founders=1000 width=2100 height=1050"
#define BLOBS_100K BLOBS "founders=100000 width=21000 height=10500 max_population=1000000"

// Evolvers alone, with the default area and food for every 200 of them.
#define LIFELETS "races=evolver spawn_radius=0 "
#define LIFELETS_1K                                                                         \
    LIFELETS "evolver_founders=1000 world_radius=2236 spawn_spread=1581 food_initial=3000 " \
             "food_rate=10 food_max=10000 births_per_interval=5"
#define LIFELETS_100K                                                                             \
    LIFELETS "evolver_founders=100000 world_radius=22360 spawn_spread=15810 food_initial=300000 " \
             "food_rate=1000 food_max=1000000 births_per_interval=500"

static const workload workloads[] = {
    {"critters, default", "critters", "", 1000, 20000},
    {"critters, default, lineage", "critters", "lineage=collapsed", 1000, 20000},
    {"critters, 512 by 512", "critters", "preset=large", 1000, 400},
    {"critters, 512 by 512, lineage", "critters", "preset=large lineage=collapsed", 1000, 400},
    {"critters, 1600 by 1600", "critters", CRITTERS_100K, 300, 30},
    {"critters, 5120 by 5120", "critters", CRITTERS_1M, 100, 5},
    {"blobs, default", "blobs", "", 10000, 4000},
    {"blobs, 1,000", "blobs", BLOBS_1K, 600, 100},
    {"blobs, 100,000", "blobs", BLOBS_100K, 600, 100},
    {"ecosystem, 10,000", "ecosystem", "abundance=1.25", 30, 150},
    {"ecosystem, 100,000", "ecosystem", "abundance=12.5", 30, 15},
    {"ecosystem, 1,000,000", "ecosystem", "abundance=125", 15, 3},
    {"ecosystem, oaks, 10,000", "ecosystem", "preset=grove abundance=5.5", 60, 150},
    {"ecosystem, oaks, 1,000,000", "ecosystem", "preset=grove abundance=550", 20, 3},
    {"arena, default", "arena", "", 300000, 200000},
    {"lifelets, default", "lifelets", "", 5000, 2000},
    {"lifelets, 1,000 evolvers", "lifelets", LIFELETS_1K, 60, 30},
    {"lifelets, 100,000 evolvers", "lifelets", LIFELETS_100K, 60, 30},
};

static double peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024;
}

static double baseline_ns(const char *program)
{
    double time = NAN;
    FILE *output = popen(program, "r");
    if (!output || fscanf(output, "%lf", &time) != 1 || pclose(output) != 0)
        require(evo_error_set(&error, EVO_IO, "cannot run %s", program));
    return time;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Memory is the rise in the process's peak, over the largest population.
static void measure(const workload *workload, const char *baseline_program)
{
    double bytes_before = peak_bytes(), times[REPEATS], baseline = 0, work = 0;
    evo_world *world = create_world(workload->world, workload->settings);
    double most = (double)evo_world_population(world);
    for (int repeat = -1; repeat < REPEATS; repeat++) {
        double before = (double)evo_world_agent_steps(world), start = cpu_ns();
        for (uint64_t i = repeat < 0 ? workload->warm_up : workload->steps; i > 0; i--) {
            require(evo_world_step(world, 1, &error));
            most = fmax(most, (double)evo_world_population(world));
        }
        double done = (double)evo_world_agent_steps(world) - before;
        if (repeat >= 0) {
            times[repeat] = (cpu_ns() - start) / done;
            work += done;
        }
        if (repeat < 0 || repeat == REPEATS - 1)
            baseline += baseline_ns(baseline_program) / 2;
    }
    qsort(times, REPEATS, sizeof *times, ascending);
    printf("%-32s %9.0f %8.1f %6.0f to %-5.0f %9.1f %9.2f %8.0f  %s\n", workload->name,
           work / REPEATS / (double)workload->steps, times[REPEATS / 2], times[0],
           times[REPEATS - 1], baseline, times[REPEATS / 2] / baseline,
           (peak_bytes() - bytes_before) / most, evo_world_simd(world));
    evo_world_destroy(world);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        require(evo_error_set(&error, EVO_INVALID, "run this through ./dev bench"));
    printf("%-32s %9s %8s %15s %9s %9s %8s\n", "", "agents", "ns each", "range", "baseline",
           "baselines", "bytes");
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
        if (argc > 2 && !strstr(workloads[i].name, argv[2]))
            continue;
        // In a process of its own, since a peak never falls.
        fflush(stdout);
        pid_t child = fork();
        if (child == 0) {
            measure(&workloads[i], argv[1]);
            return EXIT_SUCCESS;
        }
        int status;
        if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
