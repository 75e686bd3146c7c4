// The calls of step.h that search space.
#include "space/neighbours.h"
#include "step/step.h"

// Throws darts, which costs nothing in proportion to the grid while most of them hit.
static size_t draw_by_trial(uint8_t *cells, size_t count, uint8_t value, size_t wanted,
                            evo_random *random, size_t *drawn)
{
    size_t found = 0;
    for (size_t tries = 0; found < wanted && tries < count; tries++) {
        size_t cell = (size_t)evo_random_below(random, count);
        if (cells[cell] == value) {
            cells[cell] = (uint8_t)~value;
            drawn[found++] = cell;
        }
    }
    for (size_t i = 0; i < found; i++)
        cells[drawn[i]] = value;
    return found;
}

// Keeps a uniform sample, in uniform order, of the cells seen so far.
static size_t draw_by_scan(const uint8_t *cells, size_t count, uint8_t value, size_t wanted,
                           evo_random *random, size_t *drawn)
{
    size_t seen = 0;
    for (size_t cell = 0; cell < count; cell++) {
        if (cells[cell] != value)
            continue;
        size_t place = (size_t)evo_random_below(random, seen + 1);
        if (place < seen && seen < wanted)
            drawn[seen] = drawn[place];
        if (place < wanted)
            drawn[place] = cell;
        seen++;
    }
    return seen < wanted ? seen : wanted;
}

const size_t *evo_step_sample_cells(evo_step *step, size_t table, const uint8_t *column,
                                    uint8_t value, size_t available, size_t wanted,
                                    evo_random *random, size_t *drawn)
{
    *drawn = 0;
    wanted = wanted < available ? wanted : available;
    const evoi_table *grid = evoi_step_table(step, table, true, __func__);
    size_t *cells = grid ? evoi_step_take(step, wanted, sizeof *cells) : NULL;
    if (cells && wanted <= available / 4)
        *drawn = draw_by_trial((uint8_t *)column, grid->count, value, wanted, random, cells);
    if (cells && *drawn < wanted)
        *drawn = draw_by_scan(column, grid->count, value, wanted, random, cells);
    return cells;
}

const evo_neighbours *evo_step_neighbours(evo_step *step, const double *x, const double *y,
                                          size_t count, double reach)
{
    if (!evoi_step_serial(step, __func__))
        return NULL;
    return evoi_neighbours_build(x, y, count, reach, &step->threads, &step->scratch, &step->error);
}

const evo_pair *evo_step_contacts(evo_step *step, const double *x, const double *y,
                                  const double *radius, size_t count, size_t *pair_count)
{
    *pair_count = 0;
    if (!evoi_step_serial(step, __func__))
        return NULL;
    return evoi_neighbours_pairs(x, y, radius, count, SIZE_MAX, pair_count, &step->threads,
                                 &step->scratch, &step->error);
}

const evo_pair *evo_step_nearest_contacts(evo_step *step, const double *x, const double *y,
                                          const double *radius, size_t count, size_t most,
                                          size_t *pair_count)
{
    *pair_count = 0;
    if (most < 1 || most > EVO_MAX_CONTACTS)
        evo_step_fail(step, EVO_CALLBACK, "%s asked for %zu contacts a disc; expected 1 to %d",
                      step->model->def.name, most, EVO_MAX_CONTACTS);
    if (!evoi_step_serial(step, __func__))
        return NULL;
    return evoi_neighbours_pairs(x, y, radius, count, most, pair_count, &step->threads,
                                 &step->scratch, &step->error);
}

const double *evo_step_sum_within(evo_step *step, const evo_points *points, const double *weights,
                                  const evo_points *places, double radius)
{
    if (!evoi_step_serial(step, __func__))
        return NULL;
    return evoi_neighbours_sums(points, weights, places, radius, &step->threads, &step->scratch,
                                &step->error);
}
