// A stable counting sort in two rounds, as several people would sort a pack of cards. Each deals a
// hand into piles by the high bits of the keys; then each collects one pile from every hand, and
// sorts that. Both rounds run on any number of threads, and each hand or pile fits in the cache.
#ifndef EVOI_PILES_H
#define EVOI_PILES_H

#include "base/heap.h"

#include <math.h>
#include <string.h>

typedef struct evoi_piles {
    size_t card_count, key_count;
    size_t hand_count, hand_size;
    size_t pile_count;
    unsigned shift;   // turns a key into its pile
    uint32_t *bounds; // for each hand, where each of its piles begins, and where the last ends
    uint32_t *starts; // for each key, where its cards begin once sorted; then `card_count`
} evoi_piles;

typedef struct evoi_span {
    size_t begin, end;
} evoi_span;

// Both rounds are inline, so that these become part of their loops.
typedef uint32_t evoi_key_fn(const void *pack, size_t card);
typedef void evoi_move_fn(const void *pack, size_t from, size_t to);

// `starts` has room for `key_count` + 1, and there is at least one key. False on failure.
static inline bool evoi_piles_plan(evoi_piles *piles, size_t card_count, size_t key_count,
                                   uint32_t *starts, evoi_scratch *scratch, evo_error *error)
{
    enum {
        FITS_IN_CACHE = 32768, // up to this many cards make one hand and one pile
        USUAL_RUN = 64,        // the cards that a hand gives to a pile
        MOST_PILES = 256,
    };
    size_t parts = card_count > FITS_IN_CACHE ? (size_t)sqrt((double)card_count / USUAL_RUN) : 1;
    parts = parts < MOST_PILES ? parts : MOST_PILES;
    *piles = (evoi_piles){card_count, key_count, .hand_size = card_count / parts + 1};
    piles->hand_count = (card_count + piles->hand_size - 1) / piles->hand_size;
    while ((key_count - 1) >> piles->shift > parts - 1 + parts / 2)
        piles->shift++;
    piles->pile_count = ((key_count - 1) >> piles->shift) + 1;
    piles->starts = starts;
    starts[0] = 0;
    piles->bounds = evoi_scratch_take(scratch, piles->hand_count * (piles->pile_count + 1),
                                      sizeof *piles->bounds, error);
    return piles->bounds;
}

static inline evoi_span evoi_span_of(size_t part, size_t size, size_t total)
{
    size_t begin = part * size;
    return (evoi_span){begin, total - begin < size ? total : begin + size};
}

static inline evoi_span evoi_piles_cards(const evoi_piles *piles, size_t hand)
{
    return evoi_span_of(hand, piles->hand_size, piles->card_count);
}

static inline evoi_span evoi_piles_keys(const evoi_piles *piles, size_t pile)
{
    return evoi_span_of(pile, (size_t)1 << piles->shift, piles->key_count);
}

static inline uint32_t *evoi_piles_bounds(const evoi_piles *piles, size_t hand)
{
    return piles->bounds + hand * (piles->pile_count + 1);
}

// What one hand has dealt to one pile.
static inline evoi_span evoi_piles_run(const evoi_piles *piles, size_t hand, size_t pile)
{
    const uint32_t *bounds = evoi_piles_bounds(piles, hand);
    return (evoi_span){bounds[pile], bounds[pile + 1]};
}

// Where a pile's cards will lie once sorted.
static inline evoi_span evoi_piles_places(const evoi_piles *piles, size_t pile)
{
    evoi_span places = {0, 0};
    for (size_t hand = 0; hand < piles->hand_count; hand++) {
        const uint32_t *bounds = evoi_piles_bounds(piles, hand);
        places.begin += bounds[pile] - bounds[0];
        places.end += bounds[pile + 1] - bounds[0];
    }
    return places;
}

static inline void evoi_counts_to_starts(uint32_t *counts, size_t length, size_t first)
{
    uint32_t total = (uint32_t)first;
    for (size_t i = 0; i < length; i++) {
        uint32_t count = counts[i];
        counts[i] = total;
        total += count;
    }
}

// The first round: moves a hand's cards to the same stretch of a spare array, in piles.
static inline void evoi_piles_deal(const evoi_piles *piles, size_t hand, evoi_key_fn *key_of,
                                   evoi_move_fn *move, const void *pack)
{
    evoi_span cards = evoi_piles_cards(piles, hand);
    uint32_t *bounds = evoi_piles_bounds(piles, hand);
    bounds[0] = (uint32_t)cards.begin;
    if (piles->pile_count == 1) {
        bounds[1] = (uint32_t)cards.end;
        for (size_t card = cards.begin; card < cards.end; card++)
            move(pack, card, card);
        return;
    }
    // Filling a pile takes its entry from its own start to that of the next.
    uint32_t *next = memset(bounds + 1, 0, piles->pile_count * sizeof *bounds);
    unsigned shift = piles->shift;
    for (size_t card = cards.begin; card < cards.end; card++)
        next[key_of(pack, card) >> shift]++;
    evoi_counts_to_starts(next, piles->pile_count, cards.begin);
    for (size_t card = cards.begin; card < cards.end; card++)
        move(pack, card, next[key_of(pack, card) >> shift]++);
}

// The second round: moves a pile's cards from the spare array to their places, and returns those.
// Of `starts` it writes the entry after each of the pile's keys.
static inline evoi_span evoi_piles_sort(const evoi_piles *piles, size_t pile, evoi_key_fn *key_of,
                                        evoi_move_fn *move, const void *pack)
{
    evoi_span keys = evoi_piles_keys(piles, pile);
    uint32_t *next = piles->starts + 1;
    memset(next + keys.begin, 0, (keys.end - keys.begin) * sizeof *next);
    evoi_span places = evoi_piles_places(piles, pile);
    for (size_t hand = 0; hand < piles->hand_count; hand++)
        for (evoi_span run = evoi_piles_run(piles, hand, pile); run.begin < run.end; run.begin++)
            next[key_of(pack, run.begin)]++;
    evoi_counts_to_starts(next + keys.begin, keys.end - keys.begin, places.begin);
    for (size_t hand = 0; hand < piles->hand_count; hand++)
        for (evoi_span run = evoi_piles_run(piles, hand, pile); run.begin < run.end; run.begin++)
            move(pack, run.begin, next[key_of(pack, run.begin)]++);
    return places;
}

#endif
