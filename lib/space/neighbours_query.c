#include "space/neighbours_crowd.h"
#include "space/neighbours_sieve.h"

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
        return evoi_crowd_within(query, radius, found, capacity);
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
        return evoi_crowd_nearest(*query, radius, found, capacity);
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
            return evoi_crowd_nearest(*query, radius, found, 1);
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
