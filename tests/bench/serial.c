// The serial share: the part of a one-thread step that more threads could not take. The linker
// sends the engine's calls for threads through here, where they are timed. usage: serial [WORDS]
// runs the cases whose names contain WORDS
#include "timing.h"
#include "workloads.h"

#include "base/system.h"

#include <stdio.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
typedef void sharing(evoi_threads *, size_t, size_t, evoi_loop_fn *, void *);
sharing __real_evoi_threads_run, __wrap_evoi_threads_run, __wrap_evoi_threads_share;

static double shared_ns;

void __wrap_evoi_threads_share(evoi_threads *threads, size_t count, size_t words,
                               evoi_loop_fn *loop, void *context)
{
    (void)threads, (void)words;
    double start = cpu_ns();
    loop(context, 0, count);
    shared_ns += cpu_ns() - start;
}

// The engine never shares out fewer than four ranges.
void __wrap_evoi_threads_run(evoi_threads *threads, size_t count, size_t grain, evoi_loop_fn *loop,
                             void *context)
{
    (count < 4 * grain ? __real_evoi_threads_run : __wrap_evoi_threads_share)(threads, count, grain,
                                                                              loop, context);
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

int main(int argc, char **argv)
{
    printf("| one thread | agents | serial share |\n|---|--:|--:|\n");
    for (const workload *load = workloads; load->world; load++) {
        char name[64];
        snprintf(name, sizeof name, "%s, %s", load->world, load->size);
        if (!strstr(name, argc > 1 ? argv[1] : "100,000"))
            continue;
        evo_world *world = create_world(load->world, load->settings, 0);
        require(evo_world_step(world, load->warm_up, &error));
        shared_ns = 0;
        double start = cpu_ns();
        require(evo_world_step(world, 3 * load->steps, &error));
        printf("| %s | %zu | %.0f%% |\n", name, evo_world_population(world),
               100 * (1 - shared_ns / (cpu_ns() - start)));
        evo_world_destroy(world);
    }
    return 0;
}
