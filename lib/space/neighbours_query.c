// Searches of the neighbour index: first those among crowds, and then the usual ones.
#include "base/mix.h"
#include "base/sort.h"
#include "space/neighbours_grid.h"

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

// As evo_neighbours_nearest_if() and evo_neighbours_within().
static size_t crowd_nearest(evoi_query query, double radius, evo_neighbour *found, size_t capacity)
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

static size_t crowd_within(evoi_query query, double radius, uint32_t *found, size_t capacity)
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

// Up to this many candidates, comparing each with all beats a sort that branches.
enum { SHORTLIST = 64, LANES = 4 };

// Where two rows hold more slots than this, a search is better off pruning than sifting.
enum { MOST_TO_SIFT = 4 * EVOI_CROWD };

typedef int32_t lanes __attribute__((vector_size(LANES * sizeof(int32_t))));

// The points that one search met. When it is `full` there may be more.
typedef struct shortlist {
    size_t count;
    bool full;
    evo_neighbour points[SHORTLIST + 2 * EVOI_SIEVE];
} shortlist;

static bool can_find(evoi_place place, double radius)
{
    return radius > 0 && isfinite(place.x) && isfinite(place.y);
}

EVOI_INLINE void open_sieve(evoi_sieve *sieve, const evoi_query *query, double radius)
{
    evoi_disc disc = evoi_disc_around(query->grid, query->place, radius);
    evoi_sieve_open(sieve, query->grid, disc, disc.y - disc.radius, 0);
}

// Squared distances are in the same order as their bits.
static inline uint64_t bits_of(double squared)
{
    uint64_t bits;
    memcpy(&bits, &squared, sizeof bits);
    return bits;
}

EVOI_INLINE void gather(const evoi_query *query, double radius, shortlist *list)
{
    evoi_sieve sieve;
    open_sieve(&sieve, query, radius);
    size_t count = 0;
    do {
        for (uint32_t hits = evoi_sieve_shake(&sieve); hits; hits &= hits - 1) {
            evo_neighbour point =
                evoi_neighbour_at(query->grid, evoi_sieve_slot(&sieve, hits), query->place);
            list->points[count] = point;
            count += (point.squared_distance < radius * radius) & evoi_query_accepts(query, &point);
        }
        list->full = (count > SHORTLIST) | (evoi_sieve_backlog(&sieve) > MOST_TO_SIFT);
    } while (!list->full & !evoi_sieve_is_done(&sieve));
    list->count = count;
}

size_t evo_neighbours_within(const evo_neighbours *neighbours, double x, double y, double radius,
                             uint32_t *found, size_t capacity)
{
    evoi_query query = {neighbours, {x, y}, .skip = EVO_NO_POINT};
    if (!can_find(query.place, radius))
        return 0;
    shortlist list;
    gather(&query, radius, &list);
    if (list.full)
        return crowd_within(query, radius, found, capacity);
    for (size_t i = 0; i < list.count; i++) {
        size_t rank = 0;
        for (size_t other = 0; other < list.count; other++)
            rank += list.points[other].index < list.points[i].index;
        if (rank < capacity)
            found[rank] = list.points[i].index;
    }
    return list.count;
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

// Ranks by the leading bits of each distance, made distinct by the place in the list. That leaves
// only ties and near ties out of order, and an exact insertion sort finds little to move.
static size_t sort_shortlist(const shortlist *list, evo_neighbour *found, size_t capacity)
{
    size_t count = list->count;
    int32_t keys[SHORTLIST + 2 * LANES], ranks[SHORTLIST];
    for (size_t i = 0; i < count; i++)
        keys[i] =
            (int32_t)((bits_of(list->points[i].squared_distance) >> 32) / SHORTLIST * SHORTLIST
                      + i);
    memset(keys + count, 0, 2 * sizeof(lanes));
    rank_keys(keys, count, ranks);
    uint8_t order[SHORTLIST] = {0};
    for (size_t i = 0; i < count; i++)
        order[ranks[i]] = (uint8_t)i;

    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        const evo_neighbour *point = &list->points[order[i]];
        if (listed < capacity)
            listed++;
        else if (!evoi_is_nearer(point, &found[listed - 1]))
            continue;
        size_t place = listed - 1;
        for (; place > 0 && evoi_is_nearer(point, &found[place - 1]); place--)
            found[place] = found[place - 1];
        found[place] = *point;
    }
    return listed;
}

// Returns 0 if there are fewer than `needed`, rather than sort them in vain.
EVOI_INLINE size_t nearest_few(const evoi_query *query, double radius, size_t needed,
                               evo_neighbour *found, size_t capacity)
{
    shortlist list;
    gather(query, radius, &list);
    if (list.full)
        return crowd_nearest(*query, radius, found, capacity);
    if (list.count < needed || list.count == 0)
        return 0;
    if (list.count > 1)
        return sort_shortlist(&list, found, capacity);
    *found = list.points[0];
    return 1;
}

// Needs no list, and no branch but the loop's own: a tie is rare enough to be left to the long way.
EVOI_INLINE size_t nearest_one(const evoi_query *query, double radius, evo_neighbour *found)
{
    evoi_sieve sieve;
    open_sieve(&sieve, query, radius);
    uint64_t limit = bits_of(radius * radius), least = limit;
    size_t best = 0;
    bool has_tie = false;
    do {
        for (uint32_t hits = evoi_sieve_shake(&sieve); hits; hits &= hits - 1) {
            size_t slot = evoi_sieve_slot(&sieve, hits);
            evo_neighbour point = evoi_neighbour_at(query->grid, slot, query->place);
            uint64_t refused = (uint64_t)evoi_query_accepts(query, &point) - 1;
            uint64_t bits = bits_of(point.squared_distance) | refused;
            has_tie |= bits == least;
            best = bits < least ? slot : best;
            least = bits < least ? bits : least;
        }
        if (has_tie | (evoi_sieve_backlog(&sieve) > MOST_TO_SIFT))
            return crowd_nearest(*query, radius, found, 1);
    } while (!evoi_sieve_is_done(&sieve));
    if (least == limit)
        return 0;
    *found = evoi_neighbour_at(query->grid, best, query->place);
    return 1;
}

// Among evenly spread points, this holds about twice as many as are wanted.
static inline double first_radius(const evo_neighbours *grid, size_t wanted)
{
    return grid->row_height * 0.2 * (wanted == 1 ? sqrt(3) : sqrt((double)wanted + 2));
}

// A search looks close by first, and widens until it has enough. This is how far it looks when it
// would like to try `wanted`: all the way, if that costs little more.
static inline double next_radius(const evoi_query *query, double wanted, double radius)
{
    if (radius <= 1.5 * wanted)
        return radius;
    evoi_window window =
        evoi_window_over(query->grid, evoi_disc_around(query->grid, query->place, wanted));
    return window.width * window.rows >= query->grid->buckets ? radius : wanted;
}

EVOI_INLINE size_t nearest(const evoi_query *query, double radius, evo_neighbour *found,
                           size_t capacity)
{
    if (!capacity || !can_find(query->place, radius))
        return 0;
    double wanted = first_radius(query->grid, capacity);
    for (;; wanted *= 2) {
        double tried = next_radius(query, wanted, radius);
        size_t needed = tried == radius ? 0 : capacity;
        size_t count = capacity == 1 ? nearest_one(query, tried, found)
                                     : nearest_few(query, tried, needed, found, capacity);
        if (count >= needed)
            return count;
    }
}

size_t evo_neighbours_nearest(const evo_neighbours *neighbours, double x, double y, double radius,
                              uint32_t skip, evo_neighbour *found, size_t capacity)
{
    return nearest(&(evoi_query){neighbours, {x, y}, .skip = skip}, radius, found, capacity);
}

size_t evo_neighbours_nearest_if(const evo_neighbours *neighbours, double x, double y,
                                 double radius, evo_filter_fn *filter, void *context,
                                 evo_neighbour *found, size_t capacity)
{
    return nearest(&(evoi_query){neighbours, {x, y}, EVO_NO_POINT, filter, context}, radius, found,
                   capacity);
}

uint32_t evo_neighbours_find(const evo_neighbours *neighbours, double x, double y, double radius,
                             evo_filter_fn *filter, void *context)
{
    evo_neighbour found;
    return evo_neighbours_nearest_if(neighbours, x, y, radius, filter, context, &found, 1)
               ? found.index
               : EVO_NO_POINT;
}
