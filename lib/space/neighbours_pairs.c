// Each pair is found once. Of two ordinary discs, the one in the earlier slot finds the other. A
// large disc finds all that are smaller, so that the rest need not search as far as its radius.
#include "space/neighbours_grid.h"

#include <math.h>
#include <string.h>

enum { SAMPLE = 32, LARGE_IN_SAMPLE = 2 };

typedef struct search {
    const evo_neighbours *grid;
    const double *radius;   // by index
    const double *ordinary; // by slot: the radius, or NaN unless the disc is ordinary
    double cutoff;          // the largest ordinary radius
    evo_pair *pairs;        // of slots, until they are sorted
    size_t count, capacity;
    evoi_scratch *scratch;
    evo_error *error;
} search;

// A radius that few discs pass. It affects speed alone, so a sample will do.
static double choose_cutoff(const double *radius, size_t count)
{
    double largest[LARGE_IN_SAMPLE + 1] = {0};
    for (uint32_t i = 0; count && i < SAMPLE; i++) {
        // Steps of the golden ratio fall in with no period that the radii may have.
        uint64_t fraction = (uint32_t)(i * 0x9e3779b9U);
        double value = radius[fraction * count >> 32];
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

static bool grow(search *search, size_t more)
{
    size_t capacity = 2 * search->capacity + more;
    evo_pair *pairs = evoi_scratch_take(search->scratch, capacity, sizeof *pairs, search->error);
    if (!pairs)
        return false;
    if (search->count)
        memcpy(pairs, search->pairs, search->count * sizeof *pairs);
    search->pairs = pairs;
    search->capacity = capacity;
    return true;
}

static inline bool make_room(search *search, evoi_span span)
{
    size_t more = span.end - span.begin + EVOI_SLOT_BLOCK;
    return search->capacity - search->count >= more || grow(search, more);
}

static bool search_from_ordinary(search *search, size_t own)
{
    const evo_neighbours *grid = search->grid;
    const double *ordinary = search->ordinary;
    double x = grid->x[own], y = grid->y[own], radius = ordinary[own];
    double reach = radius + search->cutoff;
    // Unless the grid is folded, the rows above hold only earlier slots.
    double top = grid->folded ? y - reach : y;
    evoi_window window = evoi_window_over(grid, x - reach, top, x + reach, y + reach);
    for (evoi_span span; evoi_window_next(grid, &window, &span);) {
        if (!make_room(search, span))
            return false;
        evo_pair *next = search->pairs + search->count;
        size_t slot = span.begin > own ? span.begin : own + 1;
        do {
#pragma GCC unroll 4
            for (int i = 0; i < EVOI_SLOT_BLOCK; i++, slot++) {
                double sum = radius + ordinary[slot];
                *next = (evo_pair){(uint32_t)own, (uint32_t)slot};
                next += (evoi_squared_distance(grid, slot, x, y) < sum * sum) & (slot < span.end);
            }
        } while (slot < span.end);
        search->count = (size_t)(next - search->pairs);
    }
    return true;
}

static bool search_from_large(search *search, size_t own)
{
    const evo_neighbours *grid = search->grid;
    double x = grid->x[own], y = grid->y[own], radius = search->radius[grid->index[own]];
    evoi_window window = evoi_window_around(grid, x, y, 2 * radius);
    for (evoi_span span; evoi_window_next(grid, &window, &span);) {
        if (!make_room(search, span))
            return false;
        evo_pair *next = search->pairs + search->count;
        for (size_t slot = span.begin; slot < span.end; slot++) {
            double other = search->radius[grid->index[slot]];
            double sum = radius + other;
            int smaller = (other >= 0) & ((other < radius) | ((other == radius) & (slot > own)));
            *next = (evo_pair){(uint32_t)own, (uint32_t)slot};
            next += smaller & (evoi_squared_distance(grid, slot, x, y) < sum * sum);
        }
        search->count = (size_t)(next - search->pairs);
    }
    return true;
}

static void counts_to_starts(size_t *counts, size_t discs)
{
    size_t total = 0;
    for (size_t i = 0; i < discs; i++) {
        size_t count = counts[i];
        counts[i] = total;
        total += count;
    }
}

// Two counting sorts, which stay linear however many discs one disc touches.
static bool sort_pairs(search *search, size_t discs)
{
    evo_pair *pairs = search->pairs;
    size_t count = search->count;
    evo_pair *spare = evoi_scratch_take(search->scratch, count, sizeof *spare, search->error);
    if (!spare)
        return false;
    size_t *by_first = evoi_scratch_take(search->scratch, discs, 2 * sizeof(size_t), search->error);
    if (!by_first)
        return false;
    size_t *by_second = by_first + discs;
    memset(by_first, 0, discs * 2 * sizeof(size_t));
    for (size_t i = 0; i < count; i++) {
        uint32_t a = search->grid->index[pairs[i].first];
        uint32_t b = search->grid->index[pairs[i].second];
        pairs[i] = (evo_pair){a < b ? a : b, a < b ? b : a};
        by_first[pairs[i].first]++;
        by_second[pairs[i].second]++;
    }
    counts_to_starts(by_first, discs);
    counts_to_starts(by_second, discs);
    for (size_t i = 0; i < count; i++)
        spare[by_second[pairs[i].second]++] = pairs[i];
    for (size_t i = 0; i < count; i++)
        pairs[by_first[spare[i].first]++] = spare[i];
    return true;
}

evo_pair *evoi_neighbours_pairs(const double *x, const double *y, const double *radius,
                                size_t count, size_t *pair_count, evoi_scratch *scratch,
                                evo_error *error)
{
    *pair_count = 0;
    double cutoff = choose_cutoff(radius, count);
    // A disc searches only downwards, so rows need be half as tall as for a whole circle.
    const evo_neighbours *grid = evoi_neighbours_build(x, y, count, cutoff, scratch, error);
    if (!grid)
        return NULL;
    double *ordinary = evoi_scratch_take(scratch, count + EVOI_SLOT_BLOCK, sizeof *ordinary, error);
    if (!ordinary)
        return NULL;
    size_t placed = grid->starts[grid->buckets];
    for (size_t slot = 0; slot < placed + EVOI_SLOT_BLOCK; slot++) {
        double value = slot < placed ? radius[grid->index[slot]] : NAN;
        ordinary[slot] = value >= 0 && value <= cutoff ? value : NAN;
    }

    search search = {grid, radius, ordinary, cutoff, .scratch = scratch, .error = error};
    if (!grow(&search, count))
        return NULL;
    for (size_t slot = 0; slot < placed; slot++) {
        if (!isnan(ordinary[slot])) {
            if (!search_from_ordinary(&search, slot))
                return NULL;
        } else if (radius[grid->index[slot]] > cutoff && !search_from_large(&search, slot)) {
            return NULL;
        }
    }
    if (!sort_pairs(&search, count))
        return NULL;
    *pair_count = search.count;
    return search.pairs;
}
