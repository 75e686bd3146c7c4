#include "base/mix.h"
#include "space/neighbours_grid.h"

#include <math.h>

enum { MOST_POINTS = 1 << 30, FEWEST_BUCKETS = 64, BUCKETS_PER_POINT = 2, NARROWEST_SHIFT = 5 };

// Further out a double could not tell neighbouring ticks apart, so all beyond shares the last one.
static const double furthest_tick = 0x1p48;

// A point on its way to its slot.
typedef struct card {
    evoi_place place;
    uint32_t index, bucket;
} card;

typedef struct building {
    evo_neighbours grid;
    const double *x, *y;
    uint32_t *buckets; // by index
    card *cards;
    evoi_piles piles;
} building;

// Anything else, less itself, is NaN.
static bool is_place(double x, double y)
{
    return x - x == y - y;
}

// Points outside the bounds share the cells at the edge, so a sample will do. This one leaves out
// so few that comparing them all with each other would still take linear time.
static evoi_box rough_bounds(const double *x, const double *y, size_t count)
{
    evoi_box bounds = evoi_no_box();
    for (uint32_t i = 0, size = (uint32_t)(4 * sqrt((double)count)); i < size; i++) {
        size_t point = evoi_sample(i, count);
        if (is_place(x[point], y[point]))
            evoi_box_take_in(&bounds, (evoi_place){x[point], y[point]});
    }
    return bounds.left <= bounds.right ? bounds : (evoi_box){0};
}

static evoi_axis make_axis(double low, double high, double scale)
{
    evoi_axis axis = {evoi_clamp(low * scale, -furthest_tick, furthest_tick),
                      evoi_clamp(high * scale, -furthest_tick, furthest_tick), 0};
    axis.last = evoi_tick(&axis, scale, INFINITY);
    return axis;
}

static double cells_along(const evoi_axis *axis, unsigned shift)
{
    return (double)(axis->last >> shift) + 1;
}

// Each pair of rows that a query crosses costs a turn of the sieve. So rows are a little taller
// than a typical query, unless the points are crowded, or so sparse that most cells would be empty.
static double choose_row_height(evoi_box bounds, size_t count, double reach)
{
    double width = bounds.right - bounds.left, height = bounds.bottom - bounds.top;
    double points = evoi_max((double)count, 1);
    double spacing = evoi_max(sqrt(width * height / points), evoi_max(width, height) / points);
    double wanted = reach > 0 ? evoi_clamp(spacing, 2.06 * reach, 4 * reach) : INFINITY;
    return evoi_clamp(evoi_min(wanted, 4 * spacing), 1e-150, 1e150);
}

static void shape_cells(evo_neighbours *grid, evoi_box bounds, size_t count, double reach)
{
    grid->row_height = choose_row_height(bounds, count, reach);
    grid->scale = (1 << EVOI_ROW_SHIFT) / grid->row_height;
    grid->across = make_axis(bounds.left, bounds.right, grid->scale);
    grid->down = make_axis(bounds.top, bounds.bottom, grid->scale);

    // Columns are as narrow as they can be with a point for each cell.
    double rows = cells_along(&grid->down, EVOI_ROW_SHIFT);
    grid->column_shift = NARROWEST_SHIFT;
    while (grid->column_shift < EVOI_ROW_SHIFT
           && rows * cells_along(&grid->across, grid->column_shift) > (double)count)
        grid->column_shift++;
    double columns = cells_along(&grid->across, grid->column_shift);

    uint64_t most = FEWEST_BUCKETS;
    while (most < count * BUCKETS_PER_POINT)
        most *= 2;
    double room = floor((double)most / rows);
    grid->folded = columns > room;
    grid->stride = (uint64_t)evoi_min(columns, evoi_max(room, sqrt((double)most)));
    // With such a stride, points along an upright or diagonal line reach many buckets.
    if (grid->folded)
        grid->stride = grid->stride / 8 * 8 + 3;
    grid->buckets = grid->folded ? most : (uint64_t)(rows * columns);
    grid->mask = most - 1;
}

static inline uint32_t bucket_of(const evo_neighbours *grid, double x, double y)
{
    uint64_t row = (uint64_t)evoi_tick(&grid->down, grid->scale, y) >> EVOI_ROW_SHIFT;
    uint64_t column = (uint64_t)evoi_tick(&grid->across, grid->scale, x) >> grid->column_shift;
    return (uint32_t)(is_place(x, y) ? (row * grid->stride + column) & grid->mask : grid->buckets);
}

static inline uint32_t bucket_of_point(const void *pack, size_t point)
{
    return ((const building *)pack)->buckets[point];
}

static inline void write_card(const void *pack, size_t point, size_t to)
{
    const building *b = pack;
    b->cards[to] = (card){{b->x[point], b->y[point]}, (uint32_t)point, b->buckets[point]};
}

// Scattered writes wait for each line of the cache in turn, where clearing fetches them all at
// once.
static void warm(void *items, size_t size, evoi_span span)
{
    memset((char *)items + span.begin * size, 0, (span.end - span.begin) * size);
}

// Both rounds work from a copy of the building, which the compiler can keep in registers.
static void deal_points(void *context, size_t begin, size_t end)
{
    const building b = *(const building *)context;
    for (size_t hand = begin; hand < end; hand++) {
        evoi_span points = evoi_piles_cards(&b.piles, hand);
        for (size_t point = points.begin; point < points.end; point++)
            b.buckets[point] = bucket_of(&b.grid, b.x[point], b.y[point]);
        if (b.piles.pile_count > 1)
            warm(b.cards, sizeof *b.cards, points);
        evoi_piles_deal(&b.piles, hand, bucket_of_point, write_card, &b);
    }
}

static inline uint32_t bucket_of_card(const void *pack, size_t card)
{
    return ((const building *)pack)->cards[card].bucket;
}

static inline void fill_slot(const void *pack, size_t card, size_t slot)
{
    const building *b = pack;
    b->grid.places[slot] = b->cards[card].place;
    b->grid.index[slot] = b->cards[card].index;
}

// Another thread may be writing the start of the first bucket, so that comes as `slot`.
static void arrange_crowds(const evo_neighbours *grid, evoi_span buckets, size_t slot)
{
    size_t end = buckets.end < grid->buckets ? buckets.end : grid->buckets;
    for (size_t bucket = buckets.begin; bucket < end; slot = grid->starts[++bucket])
        if (grid->starts[bucket + 1] - slot > EVOI_CROWD)
            evoi_crowd_arrange(grid, (evoi_span){slot, grid->starts[bucket + 1]});
}

static void warm_pile(const building *b, size_t pile)
{
    for (size_t hand = 0; hand < b->piles.hand_count; hand++)
        for (evoi_span run = evoi_piles_run(&b->piles, hand, pile); run.begin < run.end;
             run.begin += 2)
            __builtin_prefetch(&b->cards[run.begin]);
    evoi_span slots = evoi_piles_places(&b->piles, pile);
    warm(b->grid.places, sizeof *b->grid.places, slots);
    warm(b->grid.index, sizeof *b->grid.index, slots);
}

static void sort_points(void *context, size_t begin, size_t end)
{
    const building *shared = context, b = *shared;
    for (size_t pile = begin; pile < end; pile++) {
        if (b.piles.pile_count > 1)
            warm_pile(shared, pile);
        evoi_span slots = evoi_piles_sort(&b.piles, pile, bucket_of_card, fill_slot, &b);
        arrange_crowds(&shared->grid, evoi_piles_keys(&b.piles, pile), slots.begin);
        for (size_t slot = slots.begin; slot < slots.end; slot++) {
            evoi_disc ticks = evoi_disc_around(&b.grid, b.grid.places[slot], 0);
            b.grid.marks[slot] = (evoi_mark){(uint16_t)ticks.x, (uint16_t)ticks.y};
        }
    }
}

static bool take_arrays(evo_neighbours *grid, size_t count, evoi_scratch *scratch, evo_error *error)
{
    size_t starts = grid->buckets + EVOI_PADDING, slots = count + EVOI_PADDING;
    return (grid->starts = evoi_scratch_take(scratch, starts, sizeof(uint32_t), error))
           && (grid->places = evoi_scratch_take(scratch, slots, sizeof(evoi_place), error))
           && (grid->index = evoi_scratch_take(scratch, slots, sizeof(uint32_t), error))
           && (grid->marks = evoi_scratch_take(scratch, slots, sizeof(evoi_mark), error))
           && (grid->branches = evoi_scratch_take(scratch, count / EVOI_SLOTS_PER_BRANCH,
                                                  sizeof(evoi_branch), error));
}

evo_neighbours *evoi_neighbours_build(const double *x, const double *y, size_t count, double reach,
                                      evoi_threads *threads, evoi_scratch *scratch,
                                      evo_error *error)
{
    if (count > MOST_POINTS) {
        evo_error_set(error, EVO_INVALID, "a neighbour index holds at most %d points, not %zu",
                      MOST_POINTS, count);
        return NULL;
    }
    evo_neighbours *grid = evoi_scratch_take(scratch, 1, sizeof *grid, error);
    if (!grid)
        return NULL;
    shape_cells(grid, rough_bounds(x, y, count), count, reach);
    if (!take_arrays(grid, count, scratch, error))
        return NULL;
    memset(grid->marks + count, 0, EVOI_SIEVE * sizeof *grid->marks);

    evoi_scratch mark = *scratch;
    // The indices are not needed until the buckets have been read for the last time.
    building b = {*grid, x, y, .buckets = grid->index};
    b.cards = evoi_scratch_take(scratch, count, sizeof *b.cards, error);
    if (!b.cards
        || !evoi_piles_plan(&b.piles, count, grid->buckets + 1, grid->starts, scratch, error))
        return NULL;
    evoi_threads_run(threads, b.piles.hand_count, 1, deal_points, &b);
    evoi_threads_run(threads, b.piles.pile_count, 1, sort_points, &b);
    evoi_scratch_rewind(scratch, &mark);
    return grid;
}

const uint32_t *evo_neighbours_order(const evo_neighbours *neighbours)
{
    return neighbours->index;
}
