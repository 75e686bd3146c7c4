#include "loops.h"

#include <time.h>

static double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

evo_status evopy_advance(evo_world *world, evopy_run *run, double seconds, evo_error *error)
{
    size_t width = evo_model_statistic_count(evo_world_model(world));
    double deadline = clock_seconds() + seconds;
    run->count = 0;
    while (run->steps > 0 && !__atomic_load_n(&run->stop, __ATOMIC_RELAXED)) {
        evo_status status = evo_world_step(world, 1, error);
        if (status)
            return status;
        run->steps--;
        if (run->every && evo_world_time(world) % run->every == 0) {
            status = evo_world_statistics(world, run->rows + run->count * width, width, error);
            if (status || ++run->count == run->capacity)
                return status;
        }
        if (clock_seconds() > deadline)
            break;
    }
    return EVO_OK;
}

void evopy_add_children(evo_step *step, const size_t *parents, const size_t *mates, size_t count)
{
    for (size_t i = 0; i < count; i++)
        evo_step_add_child(step, parents[i], mates ? mates[i] : EVO_NO_ROW);
}

void evopy_add_shapes(evo_step *step, evo_shape_type type, const evo_shape *shapes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        evo_step_shape(step, type, &shapes[i]);
}

void evopy_draw_uniform(evo_random *streams, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = evo_random_uniform(&streams[i], 0, 1);
}

void evopy_draw_normal(evo_random *streams, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = evo_random_normal(&streams[i]);
}
