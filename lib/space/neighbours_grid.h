// The layout of the neighbour index. The cell at (column, row) belongs to the bucket
// (row * stride + column) modulo the number of buckets, and points are sorted by bucket, so a run
// of cells in a row is a run of slots. A world with more cells than buckets folds over itself: that
// costs a few more distance tests, where larger cells would put a whole cluster into one.
#ifndef EVOI_NEIGHBOURS_GRID_H
#define EVOI_NEIGHBOURS_GRID_H

#include "space/neighbours.h"

// Slots are tested this many at a time, since most runs are short and the end of a loop of
// unforeseeable length costs more than a few wasted tests. The arrays are padded to allow it.
enum { EVOI_SLOT_BLOCK = 4 };

typedef struct evoi_axis {
    double scale;     // cells per unit of length
    double low, high; // the extent of the points, in cells
} evoi_axis;

struct evo_neighbours {
    evoi_axis across, down;
    double row_height;
    uint64_t stride;
    uint64_t buckets; // a power of two
    uint64_t used;    // no point is in a later bucket
    bool folded;
    uint32_t *starts; // each bucket's first slot; points that are not finite follow the last
    double *x, *y;    // by slot
    uint32_t *index;  // by slot
};

// Never falls as `position` rises. A point that passes the distance test lies between the rounded
// values of centre - radius and centre + radius, so a search needs no margin for rounding.
static inline uint64_t evoi_axis_cell(const evoi_axis *axis, double position)
{
    double cell = position * axis->scale;
    cell = cell > axis->low ? cell : axis->low;
    cell = cell < axis->high ? cell : axis->high;
    return (uint64_t)(int64_t)(cell - axis->low);
}

// The runs of buckets that cover a box. No bucket is in two of them.
typedef struct evoi_window {
    uint64_t bucket, width, rows;
    uint64_t wrapped; // buckets at the start of the table that the last run still owes
} evoi_window;

typedef struct evoi_span {
    size_t begin, end;
} evoi_span;

static inline evoi_window evoi_window_over(const evo_neighbours *grid, double left, double top,
                                           double right, double bottom)
{
    uint64_t column = evoi_axis_cell(&grid->across, left);
    uint64_t row = evoi_axis_cell(&grid->down, top);
    uint64_t width = evoi_axis_cell(&grid->across, right) - column + 1;
    uint64_t rows = evoi_axis_cell(&grid->down, bottom) - row + 1;
    evoi_window window = {.bucket = row * grid->stride + column, .width = width, .rows = rows};
    uint64_t length = (rows - 1) * grid->stride + width;
    if (rows > grid->buckets || length > grid->buckets)
        return (evoi_window){.width = grid->buckets, .rows = 1};
    if (width >= grid->stride)
        return (evoi_window){.bucket = window.bucket, .width = length, .rows = 1};
    return window;
}

static inline evoi_window evoi_window_around(const evo_neighbours *grid, double x, double y,
                                             double radius)
{
    return evoi_window_over(grid, x - radius, y - radius, x + radius, y + radius);
}

static inline bool evoi_window_next(const evo_neighbours *grid, evoi_window *window,
                                    evoi_span *span)
{
    if (window->wrapped) {
        *span = (evoi_span){0, grid->starts[window->wrapped]};
        window->wrapped = 0;
        return true;
    }
    if (!window->rows)
        return false;
    uint64_t first = window->bucket & (grid->buckets - 1);
    uint64_t last = first + window->width;
    if (last > grid->buckets) {
        window->wrapped = last - grid->buckets;
        last = grid->buckets;
    }
    *span = (evoi_span){grid->starts[first], grid->starts[last]};
    window->bucket += grid->stride;
    window->rows--;
    return true;
}

static inline double evoi_squared_distance(const evo_neighbours *grid, size_t slot, double x,
                                           double y)
{
    double dx = grid->x[slot] - x;
    double dy = grid->y[slot] - y;
    return dx * dx + dy * dy;
}

#endif
