// Finds each two bodies that overlap, once. An entry of the index looks only at later entries, and
// the rule then runs on a whole batch of pairs, so that neither loop has a branch to guess.
#ifndef EVOSIM_RULES_PAIRS_H
#define EVOSIM_RULES_PAIRS_H

#include <evosim/rules/verbs.h>

#if defined PLANE || defined CONTINUUM

// An entry, and a bit for each of the EVOI_WIDE entries from `others` on that it may touch.
typedef struct evoi_hit {
    uint32_t entry, others, mask;
} evoi_hit;

typedef struct evoi_pairs {
    evoi_hit hits[EVOI_CHUNK];
    uint32_t older[EVOI_CHUNK * EVOI_WIDE], younger[EVOI_CHUNK * EVOI_WIDE]; // rows
} evoi_pairs;

// For each entry of a chunk, the bins in which those that it touches may lie.
typedef struct evoi_boxes {
    int left[EVOI_CHUNK], right[EVOI_CHUNK], top[EVOI_CHUNK], bottom[EVOI_CHUNK];
} evoi_boxes;

typedef struct evoi_pairing {
    uint32_t first, entries; // the chunk
    uint32_t nth, at;        // how far the search has come
} evoi_pairing;

EVOI_INLINE int evoi_bin_along(float place, float per_unit, uint32_t bins)
{
    float bin = place * per_unit > 0 ? place * per_unit : 0, last = (float)(int)(bins - 1);
    return (int)(bin < last ? bin : last);
}

// Earlier lines hold only earlier entries, except for those that a crush hides. Few boxes cross a
// wrapped edge, so they take the whole way along it. The dead, who are NaN, find nothing.
EVOI_INLINE evoi_pairing evoi_start_pairing(const evo_ctx *c, evoi_boxes *boxes)
{
    evoi_pairing p = {(uint32_t)c->next, (uint32_t)evo_min(c->end - c->next, (size_t)EVOI_CHUNK), 0,
                      0};
    const evoi_bins bins = c->frame.bins;
    const float width = (float)c->params.width;
    const int hidden = (int)(c->frame.starts[0] - p.first);
    EVOI_GLOBAL const float *x = c->frame.entry_x + p.first, *y = c->frame.entry_y + p.first;
    EVOI_GLOBAL const float *radius = c->frame.entry_radius + p.first;
    for (int i = 0; i < (int)p.entries; i++) {
        float reach = evoi_reach_of(c, radius[i]);
        bool round = EVOI_WRAPS & ((x[i] < reach) | (x[i] + reach > width));
        float top = EVOI_WRAPS && y[i] + reach > (float)c->params.height ? 0 : y[i] - reach;
        float bottom = EVOI_WRAPS && y[i] < reach ? (float)c->params.height : y[i] + reach;
        boxes->left[i] = evoi_bin_along(round ? 0 : x[i] - reach, bins.per_x, bins.across);
        boxes->right[i] = evoi_bin_along(round ? width : x[i] + reach, bins.per_x, bins.across);
        boxes->top[i] = evoi_bin_along(i < hidden ? top : y[i], bins.per_y, bins.down);
        boxes->bottom[i] = evoi_bin_along(bottom, bins.per_y, bins.down);
    }
    return p;
}

EVOI_INLINE uint32_t evoi_may_touch(const evo_ctx *c, float x, float y, float radius, size_t others)
{
    const uint32_t bits[EVOI_WIDE] = {1, 2, 4, 8, 16, 32, 64, 128};
    uint32_t mask = 0;
    EVOI_KEEP_LOOP
    for (size_t i = 0; i < EVOI_WIDE; i++) {
        float dx = evoi_gap(x, c->frame.entry_x[others + i], c->params.width);
        float dy = evoi_gap(y, c->frame.entry_y[others + i], c->params.height);
        float reach = radius + c->frame.entry_radius[others + i];
        mask |= bits[i] & (0 - (uint32_t)(dx * dx + dy * dy <= reach * reach));
    }
    return mask;
}

// Returns how many there are. If they fill the batch, the next call goes on from `p->at`.
EVOI_INLINE size_t evoi_find_hits(const evo_ctx *c, evoi_pairing *p, const evoi_boxes *boxes,
                                  evoi_hit *hits)
{
    EVOI_GLOBAL const uint32_t *starts = c->frame.starts;
    const size_t across = c->frame.bins.across;
    size_t count = 0;
    for (; p->nth < p->entries; p->nth++, p->at = 0) {
        const uint32_t entry = p->first + p->nth, least = evo_max(p->at, entry + 1);
        const float x = c->frame.entry_x[entry], y = c->frame.entry_y[entry];
        const float radius = c->frame.entry_radius[entry] + evoi_rounding(c);
        for (size_t line = (size_t)boxes->top[p->nth]; line <= (size_t)boxes->bottom[p->nth];
             line++) {
            const uint32_t end = starts[line * across + (size_t)boxes->right[p->nth] + 1];
            uint32_t at = evo_max(starts[line * across + (size_t)boxes->left[p->nth]], least);
            for (; at < end; at += EVOI_WIDE) {
                if (EVOI_SELDOM(count == EVOI_CHUNK))
                    return p->at = at, count;
                uint32_t within = (1u << evo_min(end - at, (uint32_t)EVOI_WIDE)) - 1;
                evoi_hit hit = {entry, at, evoi_may_touch(c, x, y, radius, at) & within};
                hits[count] = hit;
                count += hit.mask != 0;
            }
        }
    }
    return count;
}

// Lists the next batch, and returns its length.
EVOI_INLINE size_t evoi_find_pairs(const evo_ctx *c, evoi_pairing *p, const evoi_boxes *boxes,
                                   evoi_pairs *found)
{
    EVOI_GLOBAL const uint64_t *ids = EVOI_IN(EVOI_FROM, uint64_t, EVOI_ID);
    size_t count = 0, hits = evoi_find_hits(c, p, boxes, found->hits);
    for (uint32_t next = 0, taken = 0; next < hits; count++) {
        evoi_hit hit = found->hits[next];
        uint32_t mask = hit.mask & ~taken, bit = mask & (0 - mask), last = mask == bit;
        taken = (taken | bit) & (last - 1);
        next += last;
        uint32_t one = c->frame.entries[hit.entry];
        uint32_t other = c->frame.entries[hit.others + EVOI_BIT_INDEX(bit)];
        uint32_t swap = (one ^ other) & (0 - (uint32_t)(ids[other] < ids[one]));
        found->older[count] = one ^ swap;
        found->younger[count] = other ^ swap;
    }
    return count;
}

// Each pair has a stream of its own. False if the two turn out not to touch.
EVOI_INLINE bool evoi_start_pair(evo_ctx *c, const evoi_pairs *found, size_t nth, agent *older,
                                 agent *younger)
{
    evoi_start_agent(c, found->older[nth], older);
    evoi_load(c, found->younger[nth], younger);
    evoi_relate(c, younger);
    c->key = evo_shared_bits(c, younger);
    return evoi_touches(c, found->younger[nth], younger->dx, younger->dy);
}

#define EVOI_FOR_PAIRS(rule)                                                                       \
    c->flags |= (c->frame.starts ? 0 : EVOI_LACKS_INDEX)                                           \
                | (c->frame.entry_radius ? 0 : EVOI_LACKS_RADIUS);                                 \
    for (evoi_borrow_columns(c); c->frame.starts && c->frame.entry_radius && c->next < c->end;     \
         c->next += EVOI_CHUNK) {                                                                  \
        evoi_pairs evoi_found;                                                                     \
        evoi_boxes evoi_b;                                                                         \
        for (evoi_pairing evoi_p = evoi_start_pairing(c, &evoi_b); evoi_p.nth < evoi_p.entries;) { \
            const size_t evoi_count = evoi_find_pairs(c, &evoi_p, &evoi_b, &evoi_found);           \
            for (size_t evoi_i = 0; evoi_i < evoi_count; evoi_i++) {                               \
                agent evoi_me = evo_nobody(), evoi_other = evo_nobody();                           \
                if (EVOI_SELDOM(!evoi_start_pair(c, &evoi_found, evoi_i, &evoi_me, &evoi_other)))  \
                    continue;                                                                      \
                EVOI_CHOSEN(rule)(c, (const agent *)&evoi_me, (const agent *)&evoi_other);         \
                evoi_finish_onlooker(c, &evoi_me, &evoi_me);                                       \
            }                                                                                      \
        }                                                                                          \
    }

#endif
#endif
