// Each pair is found once. Of two ordinary discs, the one in the earlier slot finds the other. A
// large disc finds all that are smaller, so that the rest need not search as far as its radius.
#include "space/neighbours_grid.h"

#include <math.h>
#include <stdatomic.h>

enum {
    SAMPLE = 32,
    LARGE_IN_SAMPLE = 2,
    PAIRS_PER_DISC = 4, // where there are more, the first search only counts them
    DISCS_PER_RANGE = 256,
    LOOK_AHEAD = 16,
    BATCH = 256,
    FEW_PARTNERS = 24,
};

typedef struct search {
    const evo_neighbours *grid;
    const double *radius;
    double cutoff;   // the largest ordinary radius
    evo_pair *pairs; // in whatever order the threads deliver them
    size_t capacity;
    atomic_size_t count; // which may pass the capacity
    size_t limit;        // once the count has passed this, the search is given up
    size_t most;         // of its nearest that each disc chooses then
    double widest;       // of all the radii
} search;

// Pairs of slots that have passed the sieve. Testing many at once spares a branch for each disc.
typedef struct batch {
    size_t count;
    evo_pair pairs[BATCH + 2 * EVOI_SIEVE];
} batch;

typedef struct sorting {
    evo_pair *pairs, *spare;
    evoi_piles piles;
} sorting;

// A radius that few discs pass. It affects speed alone, so a sample will do.
static double choose_cutoff(const double *radius, size_t count)
{
    double largest[LARGE_IN_SAMPLE + 1] = {0};
    for (uint32_t i = 0; count && i < SAMPLE; i++) {
        double value = radius[evoi_sample(i, count)];
        for (size_t place = 0; place <= LARGE_IN_SAMPLE; place++) {
            if (value > largest[place]) {
                double displaced = largest[place];
                largest[place] = value;
                value = displaced;
            }
        }
    }
    return largest[LARGE_IN_SAMPLE];
}

// Returns whether the search is to go on.
static bool hand_in(search *search, const evo_pair *pairs, size_t count)
{
    size_t first = atomic_fetch_add(&search->count, count);
    if (first + count <= search->capacity)
        memcpy(search->pairs + first, pairs, count * sizeof *pairs);
    return first + count <= search->limit;
}

static bool deliver(search *search, batch *batch)
{
    const evo_neighbours *grid = search->grid;
    size_t count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        evo_pair slots = batch->pairs[i];
        evo_neighbour other = evoi_neighbour_at(grid, slots.second, grid->places[slots.first]);
        uint32_t own = grid->index[slots.first];
        double radius = search->radius[own], others = search->radius[other.index];
        double own_rank = radius > search->cutoff ? radius : search->cutoff;
        double other_rank = others > search->cutoff ? others : search->cutoff;
        bool finds =
            (other_rank < own_rank) | ((other_rank <= own_rank) & (slots.first < slots.second));
        uint32_t lower = own < other.index ? own : other.index;
        batch->pairs[count] = (evo_pair){lower, own ^ other.index ^ lower};
        count += finds & (others >= 0)
                 & (other.squared_distance < (radius + others) * (radius + others));
    }
    batch->count = 0;
    return hand_in(search, batch->pairs, count);
}

static inline void open_sieve(evoi_sieve *sieve, const evo_neighbours *grid, size_t own,
                              double radius, double cutoff)
{
    bool is_large = radius > cutoff;
    evoi_disc disc =
        evoi_disc_around(grid, grid->places[own], radius + (is_large ? radius : cutoff));
    // Unless the grid is folded, the rows above hold only earlier slots.
    int64_t top = is_large || grid->folded ? disc.y - disc.radius : disc.y;
    evoi_sieve_open(sieve, grid, disc, top, is_large ? 0 : own + 1);
}

static inline void note_hits(const evoi_sieve *sieve, size_t own, uint32_t hits, batch *batch)
{
    // Most discs have at most this many, and writing them whether or not they exist costs less than
    // a branch that goes either way.
    enum { USUAL_HITS = 3 };
    size_t count = batch->count;
    do {
        for (int i = 0; i < USUAL_HITS; i++, hits &= hits - 1) {
            size_t slot = evoi_sieve_slot(sieve, hits | 1U << 31);
            batch->pairs[count] = (evo_pair){(uint32_t)own, (uint32_t)slot};
            count += hits != 0;
        }
    } while (hits);
    batch->count = count;
}

static void search_slots(void *context, size_t begin, size_t end)
{
    search *search = context;
    const evo_neighbours grid = *search->grid;
    const double *radii = search->radius, cutoff = search->cutoff;
    batch batch;
    batch.count = 0;
    for (size_t own = begin; own < end; own++) {
        __builtin_prefetch(&radii[grid.index[own + LOOK_AHEAD < end ? own + LOOK_AHEAD : own]]);
        double radius = radii[grid.index[own]];
        if (!(radius >= 0))
            continue;
        evoi_sieve sieve;
        open_sieve(&sieve, &grid, own, radius, cutoff);
        do {
            note_hits(&sieve, own, evoi_sieve_shake(&sieve), &batch);
            if (batch.count >= BATCH && !deliver(search, &batch))
                return;
        } while (!evoi_sieve_is_done(&sieve));
    }
    deliver(search, &batch);
}

typedef struct chooser {
    const double *radius;
    uint32_t index;
} chooser;

static bool overlaps(const evo_neighbour *other, void *context)
{
    const chooser *own = context;
    double others = own->radius[other->index], reach = own->radius[own->index] + others;
    return other->index != own->index && others >= 0 && other->squared_distance < reach * reach;
}

// A pair is found twice if each of its discs chooses the other.
static void choose_nearest(void *context, size_t begin, size_t end)
{
    search *search = context;
    const evo_neighbours *grid = search->grid;
    evo_neighbour found[EVO_MAX_CONTACTS];
    evo_pair pairs[EVO_MAX_CONTACTS];
    for (size_t slot = begin; slot < end; slot++) {
        uint32_t own = grid->index[slot];
        double radius = search->radius[own];
        size_t count =
            evo_neighbours_nearest_if(grid, grid->places[slot].x, grid->places[slot].y,
                                      radius >= 0 ? radius + search->widest : 0, overlaps,
                                      &(chooser){search->radius, own}, found, search->most);
        for (size_t i = 0; i < count; i++) {
            uint32_t other = found[i].index;
            pairs[i] = own < other ? (evo_pair){own, other} : (evo_pair){other, own};
        }
        hand_in(search, pairs, count);
    }
}

static inline uint32_t first_of_pair(const void *pack, size_t pair)
{
    return ((const sorting *)pack)->pairs[pair].first;
}

static inline uint32_t first_of_spare(const void *pack, size_t pair)
{
    return ((const sorting *)pack)->spare[pair].first;
}

static inline void move_to_spare(const void *pack, size_t from, size_t to)
{
    const sorting *s = pack;
    s->spare[to] = s->pairs[from];
}

static inline void move_back(const void *pack, size_t from, size_t to)
{
    const sorting *s = pack;
    s->pairs[to] = s->spare[from];
}

static void deal_pairs(void *context, size_t begin, size_t end)
{
    const sorting *s = context;
    for (size_t hand = begin; hand < end; hand++)
        evoi_piles_deal(&s->piles, hand, first_of_pair, move_to_spare, s);
}

static inline uint64_t key_of(evo_pair pair)
{
    return (uint64_t)pair.first << 32 | pair.second;
}

// Insertion among every `gap`-th pair.
static inline void insert_pairs(evo_pair *pairs, size_t count, size_t gap)
{
    for (size_t i = gap; i < count; i++) {
        evo_pair pair = pairs[i];
        size_t place = i;
        for (; place >= gap && key_of(pairs[place - gap]) > key_of(pair); place -= gap)
            pairs[place] = pairs[place - gap];
        pairs[place] = pair;
    }
}

// They are in the order of `first`. Insertion finishes that at once where each disc has few
// partners, and a disc with many is prepared for it by the wider gaps of a Shell sort.
static void sort_partners(const evoi_piles *piles, evo_pair *pairs, evoi_span span)
{
    for (size_t at = span.begin; at + FEW_PARTNERS < span.end; at++) {
        if (pairs[at].first != pairs[at + FEW_PARTNERS].first)
            continue;
        size_t count = piles->starts[pairs[at].first + 1] - at;
        for (size_t gap = count / 3; gap > 1; gap = gap * 5 / 11)
            insert_pairs(pairs + at, count, gap | 1);
        at += count - 1;
    }
    insert_pairs(pairs + span.begin, span.end - span.begin, 1);
}

static void sort_piles(void *context, size_t begin, size_t end)
{
    const sorting *s = context;
    for (size_t pile = begin; pile < end; pile++)
        sort_partners(&s->piles, s->pairs,
                      evoi_piles_sort(&s->piles, pile, first_of_spare, move_back, s));
}

static bool sort_pairs(evo_pair *pairs, size_t count, size_t discs, evoi_threads *threads,
                       evoi_scratch *scratch, evo_error *error)
{
    if (count < 2)
        return true;
    sorting s = {pairs, .spare = evoi_scratch_take(scratch, count, sizeof *pairs, error)};
    uint32_t *starts =
        s.spare ? evoi_scratch_take(scratch, discs + 1, sizeof *starts, error) : NULL;
    if (!starts || !evoi_piles_plan(&s.piles, count, discs, starts, scratch, error))
        return false;
    evoi_threads_run(threads, s.piles.hand_count, 1, deal_pairs, &s);
    evoi_threads_run(threads, s.piles.pile_count, 1, sort_piles, &s);
    return true;
}

static size_t drop_repeats(evo_pair *pairs, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || key_of(pairs[i]) != key_of(pairs[kept - 1]))
            pairs[kept++] = pairs[i];
    return kept;
}

evo_pair *evoi_neighbours_pairs(const double *x, const double *y, const double *radius,
                                size_t count, size_t most, size_t *pair_count,
                                evoi_threads *threads, evoi_scratch *scratch, evo_error *error)
{
    *pair_count = 0;
    search search = {.radius = radius, .cutoff = choose_cutoff(radius, count), .most = most};
    search.limit = (size_t)fmin((double)count * (double)most / 2, UINT32_MAX);
    evoi_scratch start = *scratch, kept;
    size_t found = count * PAIRS_PER_DISC;
    bool crowded = false;
    for (;;) {
        if (found > UINT32_MAX) {
            evo_error_set(error, EVO_INVALID, "%zu discs touch in more than the limit of %lu pairs",
                          count, (unsigned long)UINT32_MAX);
            return NULL;
        }
        evoi_scratch_rewind(scratch, &start);
        search.capacity = found;
        search.pairs = evoi_scratch_take(scratch, found, sizeof *search.pairs, error);
        kept = *scratch;
        // A disc searches only downwards, so rows need be half as tall as for a whole circle.
        if (!search.pairs
            || !(search.grid =
                     evoi_neighbours_build(x, y, count, search.cutoff, threads, scratch, error)))
            return NULL;
        atomic_store(&search.count, 0);
        evoi_threads_run(threads, search.grid->starts[search.grid->buckets], DISCS_PER_RANGE,
                         crowded ? choose_nearest : search_slots, &search);
        found = atomic_load(&search.count);
        if (!crowded && found > search.limit && most <= EVO_MAX_CONTACTS) {
            crowded = true;
            found = count * most;
            for (size_t i = 0; i < count; i++)
                search.widest = fmax(search.widest, radius[i]);
        } else if (found <= search.capacity) {
            break;
        }
    }

    evoi_scratch_rewind(scratch, &kept);
    if (!sort_pairs(search.pairs, found, count, threads, scratch, error))
        return NULL;
    evoi_scratch_rewind(scratch, &kept);
    *pair_count = crowded ? drop_repeats(search.pairs, found) : found;
    return search.pairs;
}
