// The speed and memory of stepping, as tables in Markdown. doc/performance.md explains the columns.
// usage: steps [WORDS]   runs the cases whose names contain WORDS
#include "timing.h"
#include "workloads.h"
#include "yardsticks.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REPEATS = 7, MOST_WORKLOADS = 64 };

// Some steps of one world. Times are in nanoseconds.
typedef struct stretch {
    evo_world *world;
    uint64_t steps;
    double agent_steps, cpu, wall, slowest;
} stretch;

// Times are those of one agent's step, unless they are of the slowest whole step.
typedef struct result {
    char name[64];
    double agents, bytes, baseline, limit;
    double cpu, least_cpu, most_cpu, slowest;                 // on one thread
    double shared_cpu, shared_wall, shared_slowest, speed_up; // on all
    double share_of_separate;
} result;

static void *run(void *argument)
{
    stretch *s = argument;
    evo_error own_error;
    double work = (double)evo_world_agent_steps(s->world), cpu = cpu_ns();
    double start = wall_ns(), last = start;
    for (uint64_t i = 0; i < s->steps; i++) {
        if (evo_world_step(s->world, 1, &own_error))
            require((error = own_error).status);
        double now = wall_ns();
        s->slowest = fmax(s->slowest, now - last);
        last = now;
    }
    s->agent_steps = (double)evo_world_agent_steps(s->world) - work;
    s->cpu = (cpu_ns() - cpu) / s->agent_steps;
    s->wall = (last - start) / s->agent_steps;
    return NULL;
}

static stretch run_on(const char *threads, evo_world *world, uint64_t steps)
{
    require(evo_world_set(world, "threads", threads, &error));
    stretch s = {world, .steps = steps};
    run(&s);
    return s;
}

// Two threads on one world, as a share of what two worlds on a thread each get done side by side.
static double share_of_separate(evo_world *first, evo_world *second, uint64_t steps)
{
    double shared = run_on("2", first, steps).wall + run_on("2", second, steps).wall;
    require(evo_world_set(first, "threads", "1", &error));
    require(evo_world_set(second, "threads", "1", &error));
    stretch here = {first, .steps = steps}, there = {second, .steps = steps};
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, &there))
        return NAN;
    run(&here);
    pthread_join(thread, NULL);
    return 2 / shared / (1 / here.wall + 1 / there.wall);
}

static double peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024;
}

static evo_world *warm_up(const workload *load, result *r)
{
    double before = peak_bytes();
    evo_world *world = create_world(load->world, load->settings, 0);
    require(evo_world_set(world, "threads", "0", &error));
    double most = (double)evo_world_population(world);
    for (uint64_t i = 0; i < load->warm_up; i++) {
        require(evo_world_step(world, 1, &error));
        most = fmax(most, (double)evo_world_population(world));
    }
    r->bytes = (peak_bytes() - before) / most;
    return world;
}

// A clone takes the same steps on all threads, so the two are compared on the same work.
static void measure(const workload *load, result *r)
{
    evo_world *world = warm_up(load, r), *twin;
    require(evo_world_clone(world, &twin, &error));
    run_on("0", world, load->steps);
    run_on("0", twin, load->steps);

    double cpu[REPEATS], shared_cpu[REPEATS], shared_wall[REPEATS], speed_ups[REPEATS];
    double shares[REPEATS], yardsticks[2][3];
    for (size_t i = 0; i < REPEATS; i++) {
        // The two change places, since the clone's storage starts out tidier.
        stretch one = run_on("1", i % 2 ? twin : world, load->steps);
        stretch all = run_on("0", i % 2 ? world : twin, load->steps);
        cpu[i] = one.cpu;
        shared_cpu[i] = all.cpu;
        shared_wall[i] = all.wall;
        speed_ups[i] = one.wall / all.wall;
        r->slowest = fmax(r->slowest, one.slowest);
        r->shared_slowest = fmax(r->shared_slowest, all.slowest);
        r->agents += one.agent_steps / (double)load->steps / REPEATS;
        if (i % 3 == 0) {
            yardsticks[0][i / 3] = baseline_ns();
            yardsticks[1][i / 3] = limit_ns(world) / (double)evo_world_population(world);
        }
    }
    for (size_t i = 0; i < REPEATS; i++)
        shares[i] =
            strcmp(load->size, "100,000") ? NAN : share_of_separate(world, twin, load->steps);
    if (evo_world_hash(world) != evo_world_hash(twin))
        require(evo_error_set(&error, EVO_FAILED, "%s: threads changed the run", r->name));

    r->cpu = median(cpu, REPEATS);
    r->least_cpu = cpu[0];
    r->most_cpu = cpu[REPEATS - 1];
    r->shared_cpu = median(shared_cpu, REPEATS);
    r->shared_wall = median(shared_wall, REPEATS);
    r->speed_up = median(speed_ups, REPEATS);
    r->share_of_separate = median(shares, REPEATS);
    r->baseline = median(yardsticks[0], 3);
    r->limit = median(yardsticks[1], 3);
}

// In a process of its own, since a peak of memory never falls.
static bool measure_apart(const workload *load, result *shared)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        measure(load, shared);
        _exit(EXIT_SUCCESS);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static void print_one_thread(const result *r)
{
    printf("| %s | %.0f | %.1f | %.0f (%.0f to %.0f) | %.2f | %.1f | %.3g | %.0f |\n", r->name,
           r->agents, 1e3 / r->cpu, r->cpu, r->least_cpu, r->most_cpu, r->cpu / r->baseline,
           r->cpu / r->limit, r->slowest / 1e6, r->bytes);
}

static void print_all_threads(const result *results, size_t count)
{
    printf("\n| all threads | million steps a second | speed-up | CPU ns | slowest step, ms |\n"
           "|---|--:|--:|--:|--:|\n");
    for (const result *r = results; r < results + count; r++)
        printf("| %s | %.1f | %.2f | %.0f | %.3g |\n", r->name, 1e3 / r->shared_wall, r->speed_up,
               r->shared_cpu, r->shared_slowest / 1e6);
}

// Tenfold costs are for exactly ten times the agents, whatever the two populations were.
static void print_scaling(const result *results, size_t count)
{
    printf(
        "\n| from 100,000 | two threads against two runs | time at tenfold | memory at tenfold |\n"
        "|---|--:|--:|--:|\n");
    for (const result *r = results; r < results + count; r++) {
        bool paired = r + 1 < results + count && strstr(r[1].name, "1,000,000");
        if (!isnan(r->share_of_separate))
            printf("| %.*s | %.0f%% | %.1f | %.1f |\n", (int)strcspn(r->name, ","), r->name,
                   100 * r->share_of_separate, paired ? 10 * r[1].cpu / r->cpu : NAN,
                   paired ? 10 * r[1].bytes / r->bytes : NAN);
    }
}

int main(int argc, char **argv)
{
    result *results = mmap(NULL, MOST_WORKLOADS * sizeof *results, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    size_t count = 0;
    double least_baseline = INFINITY, most_baseline = 0;
    printf("| one thread | agents | million steps a second | CPU ns (spread) | baselines | limits "
           "| slowest step, ms | bytes |\n|---|--:|--:|--:|--:|--:|--:|--:|\n");
    for (const workload *load = workloads; load->world && count < MOST_WORKLOADS; load++) {
        result *r = &results[count];
        snprintf(r->name, sizeof r->name, "%s, %s", load->world, load->size);
        if (argc > 1 && !strstr(r->name, argv[1]))
            continue;
        if (!measure_apart(load, r))
            return EXIT_FAILURE;
        print_one_thread(r);
        least_baseline = fmin(least_baseline, r->baseline);
        most_baseline = fmax(most_baseline, r->baseline);
        count++;
    }
    print_all_threads(results, count);
    print_scaling(results, count);
    printf("\nA baseline took %.0f to %.0f ns.\n", least_baseline, most_baseline);
    return EXIT_SUCCESS;
}
