// The layout of the neighbour index. Places are rounded to whole ticks, and ticks to cells. The
// cell at (column, row) belongs to the bucket row * stride + column, and points are sorted by
// bucket, so a run of cells in a row is a run of slots. A world with too many cells folds over
// itself: that costs a few more distance tests, where larger cells would put a whole cluster into
// one.
#ifndef EVOI_NEIGHBOURS_GRID_H
#define EVOI_NEIGHBOURS_GRID_H

#include "space/neighbours.h"
#include "space/piles.h"

#include <evosim/rules/portable.h>

#include <math.h>

enum {
    EVOI_ROW_SHIFT = 8, // turns ticks into rows
    EVOI_SIEVE = 16,    // slots that are sifted at once
    EVOI_PADDING = 32,  // spare entries in each array, for the sieve to read or fetch
    EVOI_CROWD = 128,   // a bucket with more points is arranged as a tree
};

typedef struct evoi_place {
    double x, y;
} evoi_place;

// The low bits of a place's ticks.
typedef struct evoi_mark {
    uint16_t x, y;
} evoi_mark;

typedef struct evoi_box {
    double left, top, right, bottom;
} evoi_box;

// In ticks. Whatever lies beyond counts as lying on the edge.
typedef struct evoi_axis {
    double low, high;
    int64_t last;
} evoi_axis;

struct evo_neighbours {
    double scale; // ticks in a unit of length
    evoi_axis across, down;
    double row_height;
    unsigned column_shift;
    uint64_t stride, buckets;
    uint64_t mask; // folds a cell's number into a bucket's
    bool folded;
    uint32_t *starts; // each bucket's first slot; points that are not finite follow the last
    evoi_place *places;
    evoi_mark *marks;
    uint32_t *index;
    struct evoi_branch *branches; // of crowded buckets; see below
};

// Never falls as `position` rises, and never stretches a distance by more than a tick and a bit.
static inline int64_t evoi_tick(const evoi_axis *axis, double scale, double position)
{
    double tick = position * scale;
    tick = tick > axis->low ? tick : axis->low;
    tick = tick < axis->high ? tick : axis->high;
    // From 2^52 on, a double's low bits count whole numbers. Unlike a cast, this can be vectorised.
    tick = tick - axis->low + 0x1p52;
    int64_t bits;
    memcpy(&bits, &tick, sizeof bits);
    return bits & ((INT64_C(1) << 52) - 1);
}

// A disc in ticks.
typedef struct evoi_disc {
    int64_t x, y, radius;
} evoi_disc;

// Widened by more than rounding can move two places apart, so it misses nothing.
static inline evoi_disc evoi_disc_around(const evo_neighbours *grid, evoi_place place,
                                         double radius)
{
    double ticks = radius * grid->scale;
    return (evoi_disc){evoi_tick(&grid->across, grid->scale, place.x),
                       evoi_tick(&grid->down, grid->scale, place.y),
                       (int64_t)(ticks < 0x1p52 ? ticks : 0x1p52) + 3};
}

// The runs of buckets that cover a box. No bucket is in two of them.
typedef struct evoi_window {
    uint64_t bucket, width, rows;
    uint64_t wrapped; // buckets at the start of the table that the last run still owes
} evoi_window;

static inline uint64_t evoi_cell_from(int64_t tick, unsigned shift)
{
    return (uint64_t)(tick > 0 ? tick : 0) >> shift;
}

static inline uint64_t evoi_cell_to(const evoi_axis *axis, int64_t tick, unsigned shift)
{
    return (uint64_t)(tick < axis->last ? tick : axis->last) >> shift;
}

// Covers a disc from the tick `top` down.
static inline evoi_window evoi_window_below(const evo_neighbours *grid, evoi_disc disc, int64_t top)
{
    uint64_t column = evoi_cell_from(disc.x - disc.radius, grid->column_shift);
    uint64_t row = evoi_cell_from(top, EVOI_ROW_SHIFT);
    evoi_window window = {
        .bucket = row * grid->stride + column,
        .width = evoi_cell_to(&grid->across, disc.x + disc.radius, grid->column_shift) - column + 1,
        .rows = evoi_cell_to(&grid->down, disc.y + disc.radius, EVOI_ROW_SHIFT) - row + 1,
    };
    if (!grid->folded)
        return window;
    uint64_t length = (window.rows - 1) * grid->stride + window.width;
    if (window.rows > grid->buckets || length > grid->buckets)
        return (evoi_window){.width = grid->buckets, .rows = 1};
    if (window.width >= grid->stride)
        return (evoi_window){.bucket = window.bucket, .width = length, .rows = 1};
    return window;
}

static inline evoi_window evoi_window_over(const evo_neighbours *grid, evoi_disc disc)
{
    return evoi_window_below(grid, disc, disc.y - disc.radius);
}

static inline bool evoi_window_is_done(const evoi_window *window)
{
    return !(window->rows | window->wrapped);
}

// The next run of buckets. After the last it is empty, without a branch to guess at.
static inline evoi_span evoi_window_next(const evo_neighbours *grid, evoi_window *window)
{
    if (__builtin_expect(window->wrapped != 0, false)) {
        evoi_span rest = {0, window->wrapped};
        window->wrapped = 0;
        return rest;
    }
    uint64_t is_open = window->rows > 0;
    uint64_t first = window->bucket & grid->mask & -is_open;
    uint64_t end = first + (window->width & -is_open);
    window->bucket += grid->stride;
    window->rows -= is_open;
    if (__builtin_expect(end > grid->buckets, false)) {
        window->wrapped = end - grid->buckets;
        end = grid->buckets;
    }
    return (evoi_span){first, end};
}

static inline evoi_span evoi_slots_of(const evo_neighbours *grid, evoi_span buckets)
{
    return (evoi_span){grid->starts[buckets.begin], grid->starts[buckets.end]};
}

static inline evo_neighbour evoi_neighbour_at(const evo_neighbours *grid, size_t slot,
                                              evoi_place from)
{
    double dx = grid->places[slot].x - from.x, dy = grid->places[slot].y - from.y;
    return (evo_neighbour){dx, dy, dx * dx + dy * dy, grid->index[slot]};
}

// The i-th of a sample of `count` items. Steps of the golden ratio fall in with no period that the
// items may have.
static inline size_t evoi_sample(uint32_t i, size_t count)
{
    return (size_t)((uint64_t)(uint32_t)(i * 0x9e3779b9U) * count >> 32);
}

// Searches among more points than a short list holds.
//
// No size of cell suits points that stand on one spot, or nearly so. So the slots of a crowded
// bucket are arranged as a k-d tree: a branch's slots are halved across the longer side of their
// bounds, and points that tie there are halved by index.

// A tree has fewer branches than one for this many slots, so its first slot says where they are.
enum { EVOI_SLOTS_PER_BRANCH = 8 };

typedef struct evoi_branch {
    evoi_box bounds;
    uint32_t lowest_index;
} evoi_branch;

typedef struct evoi_query {
    const evo_neighbours *grid;
    evoi_place place;
    uint32_t skip;
    evo_filter_fn *filter;
    void *context;
} evoi_query;

void evoi_crowd_arrange(const evo_neighbours *grid, evoi_span slots);

static inline bool evoi_query_accepts(const evoi_query *query, const evo_neighbour *point)
{
    return (point->index != query->skip) & (!query->filter || query->filter(point, query->context));
}

static inline bool evoi_is_nearer(const evo_neighbour *a, const evo_neighbour *b)
{
    return a->squared_distance < b->squared_distance
           || (a->squared_distance == b->squared_distance && a->index < b->index);
}

static inline evoi_box evoi_no_box(void)
{
    return (evoi_box){INFINITY, INFINITY, -INFINITY, -INFINITY};
}

static inline void evoi_box_take_in(evoi_box *box, evoi_place place)
{
    box->left = place.x < box->left ? place.x : box->left;
    box->top = place.y < box->top ? place.y : box->top;
    box->right = place.x > box->right ? place.x : box->right;
    box->bottom = place.y > box->bottom ? place.y : box->bottom;
}

static inline bool evoi_is_leaf(evoi_span slots)
{
    return slots.end - slots.begin <= 4 * EVOI_SLOTS_PER_BRANCH;
}

// The two halves of branch n are the branches 2n + 1 and 2n + 2.
static inline evoi_span evoi_half_of(evoi_span slots, size_t side)
{
    size_t middle = (slots.begin + slots.end) / 2;
    return side ? (evoi_span){middle, slots.end} : (evoi_span){slots.begin, middle};
}

static inline double evoi_gap_between(double position, double low, double high)
{
    return position < low ? low - position : position > high ? high - position : 0;
}

// No point of the branch is nearer than this.
static inline evo_neighbour evoi_best_hope(const evoi_branch *branch, evoi_place from)
{
    double dx = evoi_gap_between(from.x, branch->bounds.left, branch->bounds.right);
    double dy = evoi_gap_between(from.y, branch->bounds.top, branch->bounds.bottom);
    return (evo_neighbour){dx, dy, dx * dx + dy * dy, branch->lowest_index};
}

// A quick first test of which slots lie in a disc. Most searches cross two rows with a few points
// in each, and would spend their time on loops whose length a processor cannot guess. So the sieve
// tests a fixed number of marks from two rows at once, and answers with a bit for each.
//
// Marks wrap around, which can only make a distance seem shorter. So it passes every point in the
// disc and a few more, and the exact test that follows gives the same answer on any machine.

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef struct evoi_sieve {
    const evo_neighbours *grid;
    evoi_window window;
    size_t first_slot; // earlier ones are left out
    uint32_t centre;   // a mark, with x in the low half
    int32_t limit;     // the square of the radius
    evoi_span runs[2]; // the slots still to be sifted
    size_t begins[2];  // of those that were sifted last
} evoi_sieve;

// Covers a disc from the tick `top` down.
static inline void evoi_sieve_open(evoi_sieve *sieve, const evo_neighbours *grid, evoi_disc disc,
                                   int64_t top, size_t first_slot)
{
    sieve->grid = grid;
    sieve->window = evoi_window_below(grid, disc, top);
    sieve->first_slot = first_slot;
    sieve->centre = (uint16_t)disc.x | (uint32_t)(uint16_t)disc.y << 16;
    sieve->limit = disc.radius <= INT16_MAX ? (int32_t)(disc.radius * disc.radius) : INT32_MAX;
    sieve->runs[0] = sieve->runs[1] = (evoi_span){0, 0};
}

#ifdef __SSE2__

static inline __m128i evoi_sift_four(const evoi_sieve *sieve, const evoi_mark *marks)
{
    __m128i gaps =
        _mm_sub_epi16(_mm_loadu_si128((const void *)marks), _mm_set1_epi32((int32_t)sieve->centre));
    return _mm_cmplt_epi32(_mm_madd_epi16(gaps, gaps), _mm_set1_epi32(sieve->limit));
}

static inline uint32_t evoi_sift_marks(const evoi_sieve *sieve, const evoi_mark *marks,
                                       size_t count)
{
    __m128i low = _mm_packs_epi32(evoi_sift_four(sieve, marks), evoi_sift_four(sieve, marks + 4));
    __m128i high =
        _mm_packs_epi32(evoi_sift_four(sieve, marks + 8), evoi_sift_four(sieve, marks + 12));
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(low, high)) & ((1U << count) - 1);
}

#else

static inline uint32_t evoi_sift_marks(const evoi_sieve *sieve, const evoi_mark *marks,
                                       size_t count)
{
    uint32_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t dx = (int16_t)(marks[i].x - sieve->centre);
        int64_t dy = (int16_t)(marks[i].y - (sieve->centre >> 16));
        hits |= (uint32_t)((int32_t)(dx * dx + dy * dy) < sieve->limit) << i;
    }
    return hits;
}

#endif

static inline evoi_span evoi_sieve_next_run(evoi_sieve *sieve)
{
    const evo_neighbours *grid = sieve->grid;
    evoi_span buckets = evoi_window_next(grid, &sieve->window), run = evoi_slots_of(grid, buckets);
    // Searches made in the index's order move along its rows, so the next will want what follows.
    __builtin_prefetch(grid->starts + buckets.end + EVOI_PADDING);
    __builtin_prefetch(grid->marks + run.end + EVOI_PADDING);
    __builtin_prefetch(grid->index + run.end + EVOI_PADDING / 2);
    __builtin_prefetch(grid->places + run.end + EVOI_PADDING / 4);
    __builtin_prefetch(grid->places + run.end + EVOI_PADDING / 8);
    return (evoi_span){run.begin > sieve->first_slot ? run.begin : sieve->first_slot,
                       run.end > sieve->first_slot ? run.end : sieve->first_slot};
}

static inline uint32_t evoi_sift_run(evoi_sieve *sieve, int side)
{
    size_t begin = sieve->runs[side].begin, count = sieve->runs[side].end - begin;
    count = count < EVOI_SIEVE ? count : EVOI_SIEVE;
    sieve->begins[side] = begin;
    sieve->runs[side].begin += count;
    return evoi_sift_marks(sieve, sieve->grid->marks + begin, count) << side * EVOI_SIEVE;
}

// How many slots are left in the two rows at hand.
static inline size_t evoi_sieve_backlog(const evoi_sieve *sieve)
{
    return sieve->runs[0].end - sieve->runs[0].begin + sieve->runs[1].end - sieve->runs[1].begin;
}

static inline bool evoi_sieve_is_done(const evoi_sieve *sieve)
{
    return !(evoi_sieve_backlog(sieve) | sieve->window.rows | sieve->window.wrapped);
}

// Sifts the next slots, and returns a bit for each that passes.
EVOI_INLINE uint32_t evoi_sieve_shake(evoi_sieve *sieve)
{
    if (!evoi_sieve_backlog(sieve)) {
        sieve->runs[0] = evoi_sieve_next_run(sieve);
        sieve->runs[1] = evoi_sieve_next_run(sieve);
    }
    uint32_t hits = evoi_sift_run(sieve, 0);
    return hits | evoi_sift_run(sieve, 1);
}

// The slot that the lowest bit of `hits` stands for.
static inline size_t evoi_sieve_slot(const evoi_sieve *sieve, uint32_t hits)
{
    size_t bit = (size_t)__builtin_ctz(hits), upper = sieve->begins[0];
    size_t jump = sieve->begins[1] - EVOI_SIEVE - upper;
    return upper + bit + (jump & -(bit / EVOI_SIEVE));
}

#endif
