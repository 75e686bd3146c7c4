#include "space/neighbours_grid.h"

#include <math.h>
#include <string.h>

enum { MOST_POINTS = 1 << 30, FEWEST_BUCKETS = 64, BUCKETS_PER_POINT = 2 };

// Further out a double could not tell neighbouring cells apart, so all beyond shares the last one.
static const double furthest_cell = 0x1p48;

typedef struct box {
    double left, top, right, bottom;
} box;

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

static double clamp(double value, double low, double high)
{
    return lesser(greater(value, low), high);
}

static bool is_place(double x, double y)
{
    return isfinite(x) && isfinite(y);
}

static box bounds_of(const double *x, const double *y, size_t count)
{
    box bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        if (!is_place(x[i], y[i]))
            continue;
        bounds.left = lesser(bounds.left, x[i]);
        bounds.right = greater(bounds.right, x[i]);
        bounds.top = lesser(bounds.top, y[i]);
        bounds.bottom = greater(bounds.bottom, y[i]);
    }
    return bounds.left <= bounds.right ? bounds : (box){0};
}

static evoi_axis make_axis(double low, double high, double cell_size)
{
    double scale = 1 / cell_size;
    return (evoi_axis){.scale = scale,
                       .low = clamp(low * scale, -furthest_cell, furthest_cell),
                       .high = clamp(high * scale, -furthest_cell, furthest_cell)};
}

static double cells_along(const evoi_axis *axis)
{
    return (double)evoi_axis_cell(axis, INFINITY) + 1;
}

// Each row that a query crosses costs a loop, and each column nothing. So rows are as tall as a
// typical query, unless the points are crowded, and columns as narrow as the buckets allow.
static void shape_cells(evo_neighbours *grid, box bounds, size_t count, double reach)
{
    double width = bounds.right - bounds.left;
    double height = bounds.bottom - bounds.top;
    double points = greater((double)count, 1);
    double spacing = greater(sqrt(width * height / points), greater(width, height) / points);
    double row_height = reach > 0 ? lesser(2 * reach, 4 * spacing) : 4 * spacing;
    grid->row_height = row_height = clamp(row_height, 1e-150, 1e150);
    grid->down = make_axis(bounds.top, bounds.bottom, row_height);

    double buckets = (double)grid->buckets;
    double rows = cells_along(&grid->down);
    double room = floor(buckets / rows);
    double column_width = clamp(width / greater(room - 1, 1), row_height / 8, row_height);
    grid->across = make_axis(bounds.left, bounds.right, column_width);

    double columns = cells_along(&grid->across);
    grid->folded = columns > room;
    grid->stride = (uint64_t)lesser(columns, greater(room, sqrt(buckets)));
    // With such a stride, points along an upright or diagonal line reach many buckets.
    if (grid->folded)
        grid->stride = grid->stride / 8 * 8 + 3;
    grid->used = (uint64_t)(grid->folded ? buckets : rows * columns);
}

static uint32_t bucket_of(const evo_neighbours *grid, double x, double y)
{
    if (!is_place(x, y))
        return (uint32_t)grid->buckets;
    uint64_t cell =
        evoi_axis_cell(&grid->down, y) * grid->stride + evoi_axis_cell(&grid->across, x);
    return (uint32_t)(cell & (grid->buckets - 1));
}

static void sort_points(evo_neighbours grid, const double *x, const double *y, size_t count,
                        uint32_t *bucket)
{
    memset(grid.starts, 0, (grid.buckets + 1) * sizeof *grid.starts);
    for (size_t i = 0; i < count; i++) {
        bucket[i] = bucket_of(&grid, x[i], y[i]);
        grid.starts[bucket[i]]++;
    }
    uint32_t total = 0;
    for (size_t i = 0; i <= grid.buckets; i++) {
        total += grid.starts[i];
        grid.starts[i] = total;
    }
    for (size_t i = count; i-- > 0;)
        grid.index[--grid.starts[bucket[i]]] = (uint32_t)i;
    for (size_t slot = 0; slot < count; slot++) {
        grid.x[slot] = x[grid.index[slot]];
        grid.y[slot] = y[grid.index[slot]];
    }
    for (size_t slot = count; slot < count + EVOI_SLOT_BLOCK; slot++) {
        grid.x[slot] = grid.y[slot] = NAN;
        grid.index[slot] = EVO_NO_POINT;
    }
}

evo_neighbours *evoi_neighbours_build(const double *x, const double *y, size_t count, double reach,
                                      evoi_scratch *scratch, evo_error *error)
{
    if (count > MOST_POINTS) {
        evo_error_set(error, EVO_INVALID, "a neighbour index holds at most %d points, not %zu",
                      MOST_POINTS, count);
        return NULL;
    }
    size_t buckets = FEWEST_BUCKETS;
    while (buckets < count * BUCKETS_PER_POINT)
        buckets *= 2;
    size_t slots = count + EVOI_SLOT_BLOCK;

    evo_neighbours *grid = evoi_scratch_take(scratch, 1, sizeof *grid, error);
    if (!grid)
        return NULL;
    double *coordinates = evoi_scratch_take(scratch, slots, 2 * sizeof *coordinates, error);
    if (!coordinates)
        return NULL;
    uint32_t *numbers =
        evoi_scratch_take(scratch, slots + count + buckets + 1, sizeof *numbers, error);
    if (!numbers)
        return NULL;
    *grid = (evo_neighbours){.buckets = buckets,
                             .x = coordinates,
                             .y = coordinates + slots,
                             .index = numbers,
                             .starts = numbers + slots + count};
    shape_cells(grid, bounds_of(x, y, count), count, reach);
    sort_points(*grid, x, y, count, numbers + slots);
    return grid;
}

const uint32_t *evo_neighbours_order(const evo_neighbours *neighbours)
{
    return neighbours->index;
}
