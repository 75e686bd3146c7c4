#include "space/neighbours_grid.h"

#include <math.h>
#include <string.h>

// Up to this many candidates, comparing each with all beats a sort that branches.
enum { SHORTLIST = 64, LANES = 4 };

typedef int32_t lanes __attribute__((vector_size(LANES * sizeof(int32_t))));

typedef struct query {
    const evo_neighbours *grid;
    double x, y;
    uint32_t skip;
    evo_filter_fn *filter;
    void *context;
} query;

// The points that one search met. When it is `full` there may be more.
typedef struct shortlist {
    size_t count;
    bool full;
    double squared[SHORTLIST + EVOI_SLOT_BLOCK];
    uint32_t index[SHORTLIST + EVOI_SLOT_BLOCK];
} shortlist;

static bool can_find(double x, double y, double radius)
{
    return radius > 0 && isfinite(x) && isfinite(y);
}

static inline void gather(query query, double radius, shortlist *list)
{
    const evo_neighbours *grid = query.grid;
    double limit = radius * radius;
    size_t count = 0;
    evoi_window window = evoi_window_around(grid, query.x, query.y, radius);
    for (evoi_span span; count <= SHORTLIST && evoi_window_next(grid, &window, &span);) {
        size_t slot = span.begin;
        do {
#pragma GCC unroll 4
            for (int i = 0; i < EVOI_SLOT_BLOCK; i++, slot++) {
                double squared = evoi_squared_distance(grid, slot, query.x, query.y);
                uint32_t index = grid->index[slot];
                list->squared[count] = squared;
                list->index[count] = index;
                count += (size_t)((squared < limit) & (slot < span.end) & (index != query.skip));
            }
        } while (slot < span.end && count <= SHORTLIST);
    }
    list->count = count;
    list->full = count > SHORTLIST;
}

static bool accepts(query query, uint32_t index)
{
    return !query.filter || query.filter(index, query.context);
}

static void sift(query query, shortlist *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        list->squared[kept] = list->squared[i];
        list->index[kept] = list->index[i];
        kept += accepts(query, list->index[i]);
    }
    list->count = kept;
}

// For each key, how many are lower. Both arrays have room for a whole number of pairs of lanes.
static inline void rank_keys(const int32_t *keys, size_t count, int32_t *ranks)
{
    for (size_t first = 0; first < count; first += 2 * LANES) {
        lanes own[2], lower[2] = {{0}, {0}};
        memcpy(own, keys + first, sizeof own);
        for (size_t other = 0; other < count; other++) {
            lower[0] -= own[0] > keys[other];
            lower[1] -= own[1] > keys[other];
        }
        memcpy(ranks + first, lower, sizeof lower);
    }
}

// Puts `index` in place of the root of a heap whose root is its highest.
static void sink_index(uint32_t *heap, size_t count, size_t root, uint32_t index)
{
    for (size_t child; (child = 2 * root + 1) < count; root = child) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] < index)
            break;
        heap[root] = heap[child];
    }
    heap[root] = index;
}

static void heap_indices(uint32_t *heap, size_t count)
{
    for (size_t root = count / 2; root-- > 0;)
        sink_index(heap, count, root, heap[root]);
}

static size_t within_crowd(query query, double radius, uint32_t *found, size_t capacity)
{
    const evo_neighbours *grid = query.grid;
    size_t count = 0;
    evoi_window window = evoi_window_around(grid, query.x, query.y, radius);
    for (evoi_span span; evoi_window_next(grid, &window, &span);) {
        for (size_t slot = span.begin; slot < span.end; slot++) {
            if (!(evoi_squared_distance(grid, slot, query.x, query.y) < radius * radius))
                continue;
            if (count == capacity)
                heap_indices(found, capacity);
            if (count < capacity)
                found[count] = grid->index[slot];
            else if (capacity && grid->index[slot] < found[0])
                sink_index(found, capacity, 0, grid->index[slot]);
            count++;
        }
    }
    size_t listed = count < capacity ? count : capacity;
    heap_indices(found, listed);
    while (listed-- > 1) {
        uint32_t last = found[listed];
        found[listed] = found[0];
        sink_index(found, listed, 0, last);
    }
    return count;
}

size_t evo_neighbours_within(const evo_neighbours *neighbours, double x, double y, double radius,
                             uint32_t *found, size_t capacity)
{
    if (!can_find(x, y, radius))
        return 0;
    query query = {neighbours, x, y, .skip = EVO_NO_POINT};
    shortlist list;
    gather(query, radius, &list);
    if (list.full)
        return within_crowd(query, radius, found, capacity);
    for (size_t i = 0; i < list.count; i++) {
        size_t rank = 0;
        for (size_t other = 0; other < list.count; other++)
            rank += list.index[other] < list.index[i];
        if (rank < capacity)
            found[rank] = list.index[i];
    }
    return list.count;
}

static bool is_nearer(evo_neighbour a, evo_neighbour b)
{
    return a.squared_distance < b.squared_distance
           || (a.squared_distance == b.squared_distance && a.index < b.index);
}

// Puts `point` in place of the root of a heap whose root is its furthest.
static void sink_point(evo_neighbour *heap, size_t count, size_t root, evo_neighbour point)
{
    for (size_t child; (child = 2 * root + 1) < count; root = child) {
        child += child + 1 < count && is_nearer(heap[child], heap[child + 1]);
        if (is_nearer(heap[child], point))
            break;
        heap[root] = heap[child];
    }
    heap[root] = point;
}

static void heap_points(evo_neighbour *heap, size_t count)
{
    for (size_t root = count / 2; root-- > 0;)
        sink_point(heap, count, root, heap[root]);
}

static size_t nearest_in_crowd(query query, double radius, evo_neighbour *found, size_t capacity)
{
    const evo_neighbours *grid = query.grid;
    size_t count = 0;
    evo_neighbour worst = {radius * radius, 0};
    evoi_window window = evoi_window_around(grid, query.x, query.y, radius);
    for (evoi_span span; evoi_window_next(grid, &window, &span);) {
        for (size_t slot = span.begin; slot < span.end; slot++) {
            evo_neighbour point = {evoi_squared_distance(grid, slot, query.x, query.y),
                                   grid->index[slot]};
            if (!is_nearer(point, worst) || point.index == query.skip
                || !accepts(query, point.index))
                continue;
            if (count == capacity) {
                sink_point(found, count, 0, point);
            } else {
                found[count++] = point;
                if (count < capacity)
                    continue;
                heap_points(found, count);
            }
            worst = found[0];
        }
    }
    heap_points(found, count);
    for (size_t left = count; left-- > 1;) {
        evo_neighbour last = found[left];
        found[left] = found[0];
        sink_point(found, left, 0, last);
    }
    return count;
}

// Ranks by the leading bits of each distance, made distinct by the place in the list. That leaves
// only ties and near ties out of order, and an exact insertion sort finds little to move.
static size_t sort_shortlist(const shortlist *list, evo_neighbour *found, size_t capacity)
{
    size_t count = list->count;
    int32_t keys[SHORTLIST + 2 * LANES], ranks[SHORTLIST];
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &list->squared[i], sizeof bits);
        keys[i] = (int32_t)((bits >> 32) / SHORTLIST * SHORTLIST + i);
    }
    memset(keys + count, 0, 2 * sizeof(lanes));
    rank_keys(keys, count, ranks);
    uint8_t order[SHORTLIST] = {0};
    for (size_t i = 0; i < count; i++)
        order[ranks[i]] = (uint8_t)i;

    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        evo_neighbour point = {list->squared[order[i]], list->index[order[i]]};
        if (listed < capacity)
            listed++;
        else if (!is_nearer(point, found[listed - 1]))
            continue;
        size_t place = listed - 1;
        for (; place > 0 && is_nearer(point, found[place - 1]); place--)
            found[place] = found[place - 1];
        found[place] = point;
    }
    return listed;
}

// Where points are sparse, most searches end here.
static size_t pick_nearest(const shortlist *list, evo_neighbour *found)
{
    if (list->count == 0)
        return 0;
    evo_neighbour best = {list->squared[0], list->index[0]};
    for (size_t i = 1; i < list->count; i++) {
        evo_neighbour point = {list->squared[i], list->index[i]};
        best = is_nearer(point, best) ? point : best;
    }
    *found = best;
    return 1;
}

// A search looks close by first, and widens until it has enough. This is how far it looks when it
// would like to try `wanted`: all the way, if that costs little more.
static double next_radius(query query, double wanted, double radius)
{
    if (radius <= 1.5 * wanted)
        return radius;
    evoi_window window = evoi_window_around(query.grid, query.x, query.y, wanted);
    return window.width >= query.grid->used ? radius : wanted;
}

// Among evenly spread points, this holds about twice as many as are wanted.
static double first_radius(query query, size_t wanted, double radius)
{
    return next_radius(query, query.grid->row_height * 0.2 * sqrt((double)wanted + 2), radius);
}

static inline size_t nearest(query query, double radius, evo_neighbour *found, size_t capacity)
{
    if (!capacity || !can_find(query.x, query.y, radius))
        return 0;
    double tried = first_radius(query, capacity, radius);
    for (;;) {
        shortlist list;
        gather(query, tried, &list);
        if (query.filter && !list.full)
            sift(query, &list);
        if (list.full) {
            size_t count = nearest_in_crowd(query, tried, found, capacity);
            if (count == capacity || tried == radius)
                return count;
        } else if (tried == radius || list.count >= capacity) {
            return list.count < 2 || capacity == 1 ? pick_nearest(&list, found)
                                                   : sort_shortlist(&list, found, capacity);
        }
        tried = next_radius(query, 2 * tried, radius);
    }
}

size_t evo_neighbours_nearest(const evo_neighbours *neighbours, double x, double y, double radius,
                              uint32_t skip, evo_neighbour *found, size_t capacity)
{
    return nearest((query){neighbours, x, y, .skip = skip}, radius, found, capacity);
}

size_t evo_neighbours_nearest_if(const evo_neighbours *neighbours, double x, double y,
                                 double radius, evo_filter_fn *filter, void *context,
                                 evo_neighbour *found, size_t capacity)
{
    return nearest((query){neighbours, x, y, EVO_NO_POINT, filter, context}, radius, found,
                   capacity);
}

uint32_t evo_neighbours_find(const evo_neighbours *neighbours, double x, double y, double radius,
                             evo_filter_fn *filter, void *context)
{
    if (!can_find(x, y, radius))
        return EVO_NO_POINT;
    query query = {neighbours, x, y, .skip = EVO_NO_POINT};
    double refused = 0; // the filter has turned down everything nearer
    double tried = first_radius(query, 1, radius);
    for (;;) {
        evo_neighbour best = {tried * tried, 0};
        uint32_t found = EVO_NO_POINT;
        evoi_window window = evoi_window_around(neighbours, x, y, tried);
        for (evoi_span span; evoi_window_next(neighbours, &window, &span);) {
            for (size_t slot = span.begin; slot < span.end; slot++) {
                evo_neighbour point = {evoi_squared_distance(neighbours, slot, x, y),
                                       neighbours->index[slot]};
                if (is_nearer(point, best) && point.squared_distance >= refused
                    && (!filter || filter(point.index, context))) {
                    best = point;
                    found = point.index;
                }
            }
        }
        if (found != EVO_NO_POINT || tried == radius)
            return found;
        refused = tried * tried;
        tried = next_radius(query, 2 * tried, radius);
    }
}
