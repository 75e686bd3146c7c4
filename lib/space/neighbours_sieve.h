// A quick first test of which slots lie in a disc. Most searches cross two rows with a few points
// in each, and would spend their time on loops whose length a processor cannot guess. So the sieve
// tests a fixed number of marks from two rows at once, and answers with a bit for each.
//
// Marks wrap around, which can only make a distance seem shorter. So it passes every point in the
// disc and a few more, and the exact test that follows gives the same answer on any machine.
#ifndef EVOI_NEIGHBOURS_SIEVE_H
#define EVOI_NEIGHBOURS_SIEVE_H

#include "space/neighbours_grid.h"

#include <evosim/rules/portable.h>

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
