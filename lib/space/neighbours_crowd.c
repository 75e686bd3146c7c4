// Trees over crowded points, and the searches and sums that use them.
#include "space/neighbours_crowd.h"

#include "base/mix.h"
#include "base/sort.h"

// The nearest so far. Once there are enough they are a heap, whose root is the furthest.
typedef struct search {
    const evoi_query *query;
    evo_neighbour *found;
    size_t count, capacity;
    evo_neighbour to_beat;
} search;

static evoi_branch *tree_of(const evo_neighbours *grid, evoi_span slots)
{
    return grid->branches + slots.begin / EVOI_SLOTS_PER_BRANCH;
}

static bool comes_before(const evo_neighbours *grid, size_t a, size_t b, bool by_x)
{
    double first = by_x ? grid->places[a].x : grid->places[a].y;
    double second = by_x ? grid->places[b].x : grid->places[b].y;
    return first < second || (first == second && grid->index[a] < grid->index[b]);
}

static void swap_slots(const evo_neighbours *grid, size_t a, size_t b)
{
    evoi_place place = grid->places[a];
    uint32_t index = grid->index[a];
    grid->places[a] = grid->places[b];
    grid->index[a] = grid->index[b];
    grid->places[b] = place;
    grid->index[b] = index;
}

// Quickselect, until the first half of the slots all come before the second.
static void halve(const evo_neighbours *grid, evoi_span slots, bool by_x)
{
    size_t middle = evoi_half_of(slots, 1).begin;
    while (slots.begin < middle && middle < slots.end) {
        size_t size = slots.end - slots.begin, pivot = slots.end - 1, split = slots.begin;
        swap_slots(grid, slots.begin + (size_t)(evoi_mix(size * slots.end) % size), pivot);
        for (size_t slot = slots.begin; slot < pivot; slot++)
            if (comes_before(grid, slot, pivot, by_x))
                swap_slots(grid, slot, split++);
        swap_slots(grid, split, pivot);
        if (split < middle)
            slots.begin = split + 1;
        else
            slots.end = split;
    }
}

static void grow_branch(const evo_neighbours *grid, evoi_branch *tree, size_t at, evoi_span slots)
{
    evoi_box bounds = evoi_no_box();
    uint32_t lowest = EVO_NO_POINT;
    for (size_t slot = slots.begin; slot < slots.end; slot++) {
        evoi_box_take_in(&bounds, grid->places[slot]);
        lowest = grid->index[slot] < lowest ? grid->index[slot] : lowest;
    }
    tree[at] = (evoi_branch){bounds, lowest};
    if (evoi_is_leaf(slots))
        return;
    halve(grid, slots, bounds.right - bounds.left > bounds.bottom - bounds.top);
    for (size_t side = 0; side < 2; side++)
        grow_branch(grid, tree, 2 * at + 1 + side, evoi_half_of(slots, side));
}

void evoi_crowd_arrange(const evo_neighbours *grid, evoi_span slots)
{
    grow_branch(grid, tree_of(grid, slots), 0, slots);
}

static inline int by_distance(const void *first, const void *second)
{
    return -evoi_is_nearer(first, second);
}

static void search_slots(search *s, evoi_span slots)
{
    for (size_t slot = slots.begin; slot < slots.end; slot++) {
        evo_neighbour point = evoi_neighbour_at(s->query->grid, slot, s->query->place);
        if (!evoi_is_nearer(&point, &s->to_beat) || !evoi_query_accepts(s->query, &point))
            continue;
        if (s->count == s->capacity) {
            evoi_sink(s->found, s->count, sizeof point, by_distance, 0, &point);
        } else {
            s->found[s->count++] = point;
            if (s->count < s->capacity)
                continue;
            evoi_heapify(s->found, s->count, sizeof point, by_distance);
        }
        s->to_beat = s->found[0];
    }
}

static void search_branch(search *s, const evoi_branch *tree, size_t at, evoi_span slots)
{
    if (evoi_is_leaf(slots)) {
        search_slots(s, slots);
        return;
    }
    evo_neighbour hopes[] = {evoi_best_hope(&tree[2 * at + 1], s->query->place),
                             evoi_best_hope(&tree[2 * at + 2], s->query->place)};
    size_t side = evoi_is_nearer(&hopes[1], &hopes[0]);
    for (int turn = 0; turn < 2; turn++, side = !side)
        if (evoi_is_nearer(&hopes[side], &s->to_beat))
            search_branch(s, tree, 2 * at + 1 + side, evoi_half_of(slots, side));
}

static void search_buckets(search *s, evoi_span buckets)
{
    const evo_neighbours *grid = s->query->grid;
    evoi_span slots = evoi_slots_of(grid, buckets);
    size_t count = slots.end - slots.begin;
    if (count <= EVOI_CROWD) {
        search_slots(s, slots);
    } else if (buckets.end - buckets.begin == 1) {
        search_branch(s, tree_of(grid, slots), 0, slots);
    } else {
        search_buckets(s, evoi_half_of(buckets, 0));
        search_buckets(s, evoi_half_of(buckets, 1));
    }
}

size_t evoi_crowd_nearest(evoi_query query, double radius, evo_neighbour *found, size_t capacity)
{
    const evo_neighbours *grid = query.grid;
    search s = {&query, found, 0, capacity, {.squared_distance = radius * radius}};
    evoi_window window = evoi_window_over(grid, evoi_disc_around(grid, query.place, radius));
    while (!evoi_window_is_done(&window))
        search_buckets(&s, evoi_window_next(grid, &window));
    evoi_heapsort(found, s.count, sizeof *found, by_distance);
    return s.count;
}

static inline int by_index(const void *first, const void *second)
{
    return -(*(const uint32_t *)first < *(const uint32_t *)second);
}

size_t evoi_crowd_within(evoi_query query, double radius, uint32_t *found, size_t capacity)
{
    const evo_neighbours *grid = query.grid;
    size_t count = 0;
    evoi_window window = evoi_window_over(grid, evoi_disc_around(grid, query.place, radius));
    while (!evoi_window_is_done(&window)) {
        evoi_span slots = evoi_slots_of(grid, evoi_window_next(grid, &window));
        for (size_t slot = slots.begin; slot < slots.end; slot++) {
            evo_neighbour point = evoi_neighbour_at(grid, slot, query.place);
            if (!(point.squared_distance < radius * radius))
                continue;
            if (count == capacity)
                evoi_heapify(found, capacity, sizeof *found, by_index);
            if (count < capacity)
                found[count] = point.index;
            else if (capacity && point.index < found[0])
                evoi_sink(found, capacity, sizeof *found, by_index, 0, &point.index);
            count++;
        }
    }
    evoi_heapsort(found, count < capacity ? count : capacity, sizeof *found, by_index);
    return count;
}

// Sums over all the points in a circle, without a visit to each. The points form one tree, as those
// of a crowded bucket do, and a branch that lies wholly in the circle adds its total at once.

enum { PLACES_PER_RANGE = 64 };

typedef struct summing {
    evo_neighbours points; // only its places, index and branches
    size_t count;
    const double *weights;
    double *totals; // for each branch
    const double *x, *y;
    double squared_radius, *sums;
} summing;

static double weight_at(const summing *s, size_t slot)
{
    return s->weights ? s->weights[s->points.index[slot]] : 1;
}

static double total_branch(const summing *s, size_t at, evoi_span slots)
{
    double total = 0;
    if (evoi_is_leaf(slots))
        for (size_t slot = slots.begin; slot < slots.end; slot++)
            total += weight_at(s, slot);
    else
        for (size_t side = 0; side < 2; side++)
            total += total_branch(s, 2 * at + 1 + side, evoi_half_of(slots, side));
    return s->totals[at] = total;
}

static double sum_branch(const summing *s, evoi_place from, size_t at, evoi_span slots)
{
    const evoi_branch *branch = &s->points.branches[at];
    if (!(evoi_best_hope(branch, from).squared_distance < s->squared_radius))
        return 0;
    double dx = fmax(from.x - branch->bounds.left, branch->bounds.right - from.x);
    double dy = fmax(from.y - branch->bounds.top, branch->bounds.bottom - from.y);
    if (dx * dx + dy * dy < s->squared_radius)
        return s->totals[at];
    double sum = 0;
    if (!evoi_is_leaf(slots)) {
        for (size_t side = 0; side < 2; side++)
            sum += sum_branch(s, from, 2 * at + 1 + side, evoi_half_of(slots, side));
        return sum;
    }
    for (size_t slot = slots.begin; slot < slots.end; slot++)
        if (evoi_neighbour_at(&s->points, slot, from).squared_distance < s->squared_radius)
            sum += weight_at(s, slot);
    return sum;
}

static void sum_places(void *context, size_t begin, size_t end)
{
    const summing *s = context;
    for (size_t i = begin; i < end; i++) {
        evoi_place place = {s->x[i], s->y[i]};
        bool finite = isfinite(place.x) && isfinite(place.y);
        s->sums[i] = finite ? sum_branch(s, place, 0, (evoi_span){0, s->count}) : 0;
    }
}

double *evoi_neighbours_sums(const evo_points *points, const double *weights,
                             const evo_points *places, double radius, evoi_threads *threads,
                             evoi_scratch *scratch, evo_error *error)
{
    summing s = {.weights = weights, .x = places->x, .y = places->y};
    s.squared_radius = radius > 0 ? radius * radius : 0;
    if (points->count > UINT32_MAX) {
        evo_error_set(error, EVO_INVALID, "a sum takes at most %lu points, not %zu",
                      (unsigned long)UINT32_MAX, points->count);
        return NULL;
    }
    if (!(s.sums = evoi_scratch_take(scratch, places->count, sizeof *s.sums, error)))
        return NULL;
    evoi_scratch mark = *scratch;
    evo_neighbours *tree = &s.points;
    size_t branches = points->count / EVOI_SLOTS_PER_BRANCH + 1;
    if (!(tree->places = evoi_scratch_take(scratch, points->count, sizeof *tree->places, error))
        || !(tree->index = evoi_scratch_take(scratch, points->count, sizeof *tree->index, error))
        || !(tree->branches = evoi_scratch_take(scratch, branches, sizeof *tree->branches, error))
        || !(s.totals = evoi_scratch_take(scratch, branches, sizeof *s.totals, error)))
        return NULL;
    for (size_t i = 0; i < points->count; i++) {
        tree->places[s.count] = (evoi_place){points->x[i], points->y[i]};
        tree->index[s.count] = (uint32_t)i;
        s.count += isfinite(points->x[i]) && isfinite(points->y[i]);
    }
    evoi_crowd_arrange(tree, (evoi_span){0, s.count});
    total_branch(&s, 0, (evoi_span){0, s.count});
    evoi_threads_run(threads, places->count, PLACES_PER_RANGE, sum_places, &s);
    evoi_scratch_rewind(scratch, &mark);
    return s.sums;
}
