// Smooth random maps, from which a world shapes its land.
#include "rules/rules.h"

// Where a cell's middle lies on a wrapped lattice: between two points, and how far to the second.
typedef struct between {
    size_t first, second;
    double share;
} between;

static between locate(size_t cell, size_t side, size_t points)
{
    double place = ((double)cell + 0.5) * (double)points / (double)side, t = place - floor(place);
    return (between){(size_t)place, ((size_t)place + 1) % points, t * t * (3 - 2 * t)};
}

static double along(const double *line, between x)
{
    return line[x.first] + x.share * (line[x.second] - line[x.first]);
}

const float *evo_step_patches(evo_step *step, uint32_t purpose, double scale)
{
    const evoi_table *grid = evoi_step_table(step, EVOI_CELLS_TABLE, true, __func__);
    if (!(scale >= 1))
        evo_step_fail(step, EVO_CALLBACK, "%s asked for patches %g cells across; the least is 1",
                      step->model->def.name, scale);
    if (evo_step_failed(step))
        return NULL;
    size_t width = grid->grid.width, height = grid->grid.height, count = width * height;
    size_t across = (size_t)fmax(round((double)width / scale), 2);
    size_t down = (size_t)fmax(round((double)height / scale), 2);
    float *map = evoi_step_take(step, count, sizeof *map);
    evoi_scratch mark = step->scratch;
    double *lattice = evoi_step_take(step, across * down, sizeof *lattice);
    double *heights = evoi_step_take(step, count, sizeof *heights);
    if (!heights)
        return NULL;
    evo_random random = evo_step_random(step, purpose, 0);
    for (size_t i = 0; i < across * down; i++)
        lattice[i] = evo_random_uniform(&random, 0, 1);
    for (size_t i = 0; i < count; i++) {
        between x = locate(i % width, width, across), y = locate(i / width, height, down);
        double upper = along(lattice + y.first * across, x);
        heights[i] = upper + y.share * (along(lattice + y.second * across, x) - upper);
    }
    const size_t *order = evo_step_rank(step, heights, count);
    for (size_t i = 0; order && i < count; i++)
        map[order[i]] = (float)((double)(count - 1 - i) / (double)count);
    evoi_scratch_rewind(&step->scratch, &mark);
    return order ? map : NULL;
}
