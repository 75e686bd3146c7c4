/// @file
/// Finding other agents, in a world with a space. They appear as they stood when the
/// phase began, without those that had died by then. A radius includes its edge.
#ifndef EVOSIM_RULES_SENSES_H
#define EVOSIM_RULES_SENSES_H

#include <evosim/rules/body.h>

// A search goes through lines of bins, each of which holds one run of entries, or two across a
// wrap. It measures them a batch at a time, and lists those within reach, with no branch on any of
// them.
#define EVOI_BATCH_SIZE 128
typedef struct evoi_batch_found {
    uint8_t listed[EVOI_BATCH_SIZE];
    uint32_t rows[EVOI_BATCH_SIZE];
    float dx[EVOI_BATCH_SIZE], dy[EVOI_BATCH_SIZE];
} evoi_batch_found;

typedef struct evoi_search {
    float x, y, squared_radius;
    uint32_t at, end;
    int first_bin, bins, line, lines_left, wrapped_bins;
    size_t next, count; // among those within reach
    bool wraps;         // some may be nearer across an edge
} evoi_search;

// The bins along one axis that may hold a place within `reach`. Returns how many.
EVOI_INLINE int evoi_bins_around(float place, float reach, evoi_side side, int bins, int *first)
{
    float scale = (float)bins / (float)side, most = (float)bins;
    reach += (float)side * 0x1p-20f; // for rounding
    float low = EVOI_CLAMP((place - reach) * scale, EVOI_WRAPS ? -most : 0, most - 1);
    float high = EVOI_CLAMP((place + reach) * scale, 0, EVOI_WRAPS ? 2 * most : most - 1);
    int from = (int)low - (low < 0), count = (int)high - from + 1;
    *first = count >= bins ? 0 : from < 0 ? from + bins : from;
    return evo_min(count, bins);
}

EVOI_INLINE evoi_search evoi_search_around(evo_ctx *c, evoi_length x, evoi_length y, float radius)
{
    evoi_search search = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, false}, *s = &search;
    c->flags |= c->frame.starts ? 0 : EVOI_LACKS_INDEX;
    if (!c->frame.starts || !(radius >= 0))
        return search;
    s->x = (float)evoi_confine(x, c->params.width);
    s->y = (float)evoi_confine(y, c->params.height);
    s->squared_radius = radius * radius;
    s->bins =
        evoi_bins_around(s->x, radius, c->params.width, (int)c->frame.bins.across, &s->first_bin);
    s->lines_left =
        evoi_bins_around(s->y, radius, c->params.height, (int)c->frame.bins.down, &s->line);
    s->line--;
    float inland = evo_min(evo_min(s->x, (float)c->params.width - s->x),
                           evo_min(s->y, (float)c->params.height - s->y));
    s->wraps = inland <= radius + 1 && EVOI_WRAPS;
    return search;
}

EVOI_INLINE bool evoi_next_run(const evo_ctx *c, evoi_search *s)
{
    int across = (int)c->frame.bins.across, first = 0, end = s->wrapped_bins;
    if (end == 0) {
        if (s->lines_left-- <= 0)
            return false;
        s->line = s->line + 1 == (int)c->frame.bins.down ? 0 : s->line + 1;
        first = s->first_bin;
        end = evo_min(first + s->bins, across);
    }
    s->wrapped_bins = s->wrapped_bins ? 0 : first + s->bins - end;
    s->at = c->frame.starts[s->line * across + first];
    s->end = c->frame.starts[s->line * across + end];
    return true;
}

// The shorter way, across a wrap.
EVOI_INLINE float evoi_gap(float from, float to, evoi_side whole_side)
{
    float gap = to - from, side = (float)whole_side;
    return EVOI_WRAPS ? gap - (2 * gap > side ? side : 0) + (2 * gap < -side ? side : 0) : gap;
}

// Says where `other` is in the frame of this rule's agent, from the way to it.
EVOI_INLINE void evoi_orient(const evo_ctx *c, agent *other, float dx, float dy)
{
    (void)c;
    float hx = (float)EVOI_HEADING_X(c->me), hy = (float)EVOI_HEADING_Y(c->me);
#ifdef DIAGONALS
    hx *= c->me->heading & 1 ? 0.70710678f : 1;
    hy *= c->me->heading & 1 ? 0.70710678f : 1;
#endif
    other->dx = dx;
    other->dy = dy;
    other->distance = sqrtf(dx * dx + dy * dy);
    other->ahead = dx * hx + dy * hy;
    other->left = dx * hy - dy * hx;
}

EVOI_INLINE void evoi_relate(const evo_ctx *c, agent *other)
{
    evoi_orient(c, other, evoi_gap((float)c->me->x, (float)other->x, c->params.width),
                evoi_gap((float)c->me->y, (float)other->y, c->params.height));
}

// Measures the next EVOI_LANES entries, into the batch from `first` on. The seeker is never within
// reach, nor are the dead, whose entries are NaN.
#ifdef EVOI_VECTORS
EVOI_INLINE evoi_floats evoi_gaps(float from, const float *places, evoi_side whole_side, bool wraps)
{
    float side = (float)whole_side;
    evoi_floats gaps = *(const evoi_floats *)places - from, sides = {side, side, side, side};
    if (!wraps)
        return gaps;
    return gaps - (evoi_floats)((2 * gaps > sides) & (evoi_ints)sides)
           + (evoi_floats)((2 * gaps < -sides) & (evoi_ints)sides);
}

EVOI_INLINE void evoi_measure(const evo_ctx *c, evoi_search *s, evoi_batch_found *found,
                              size_t first, bool wraps)
{
    // For each set of lanes, their numbers as bytes, and how many they are.
    EVO_TABLE uint32_t lists[] = {0, 0,     1,     0x100,   2,     0x200,   0x201,   0x20100,
                                  3, 0x300, 0x301, 0x30100, 0x302, 0x30200, 0x30201, 0x3020100};
    EVO_TABLE uint8_t counts[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const evoi_ints lanes = {0, 1, 2, 3}, rows = *(const evoi_ints *)(c->frame.entries + s->at);
    evoi_floats dx = evoi_gaps(s->x, c->frame.entry_x + s->at, c->params.width, wraps);
    evoi_floats dy = evoi_gaps(s->y, c->frame.entry_y + s->at, c->params.height, wraps);
    size_t within =
        evoi_lanes_set((dx * dx + dy * dy <= s->squared_radius) & (rows != (int32_t)c->me->evoi_row)
                       & (lanes < (int32_t)(s->end - s->at)));
    *(evoi_floats *)(found->dx + first) = dx;
    *(evoi_floats *)(found->dy + first) = dy;
    *(evoi_ints *)(found->rows + first) = rows;
    uint32_t list = lists[within] + (uint32_t)first * 0x1010101;
    __builtin_memcpy(found->listed + s->count, &list, sizeof list);
    s->count += counts[within];
}
#else
EVOI_INLINE void evoi_measure(const evo_ctx *c, evoi_search *s, evoi_batch_found *found,
                              size_t first, bool wraps)
{
    (void)wraps;
    for (size_t i = first, at = s->at; i < first + EVOI_LANES && at < s->end; i++, at++) {
        float dx = found->dx[i] = evoi_gap(s->x, c->frame.entry_x[at], c->params.width);
        float dy = found->dy[i] = evoi_gap(s->y, c->frame.entry_y[at], c->params.height);
        found->rows[i] = c->frame.entries[at];
        found->listed[s->count] = (uint8_t)i;
        s->count += (found->rows[i] != c->me->evoi_row) & (dx * dx + dy * dy <= s->squared_radius);
    }
}
#endif

EVOI_INLINE void evoi_gather(const evo_ctx *c, evoi_search *s, evoi_batch_found *found, bool wraps)
{
    s->next = s->count = 0;
    for (size_t first = 0; first < EVOI_BATCH_SIZE && (s->at < s->end || evoi_next_run(c, s));
         first += EVOI_LANES, s->at += EVOI_LANES)
        evoi_measure(c, s, found, first, wraps);
}

// Lists the next batch, which may be empty. False if there is none.
EVOI_INLINE bool evoi_next_batch(const evo_ctx *c, evoi_search *s, evoi_batch_found *found)
{
    if (s->at >= s->end && s->lines_left <= 0 && !s->wrapped_bins)
        return false;
    if (s->wraps)
        evoi_gather(c, s, found, true);
    else
        evoi_gather(c, s, found, false);
    return true;
}

// With `centred`, the search is around the agent itself.
EVOI_INLINE bool evoi_next_near(const evo_ctx *c, evoi_search *s, evoi_batch_found *found,
                                agent *other, bool centred)
{
    while (EVOI_SELDOM(s->next == s->count))
        if (!evoi_next_batch(c, s, found))
            return false;
    size_t at = found->listed[s->next++];
    evoi_load(c, found->rows[at], other);
    if (centred)
        evoi_orient(c, other, found->dx[at], found->dy[at]);
    else
        evoi_relate(c, other);
    return true;
}

// The two outer loops only declare, and run once.
#define EVOI_SEARCH(c, other, start, next)                                                  \
    for (evoi_search evoi_at_##other = (start), *evoi_once_##other = &evoi_at_##other;      \
         evoi_once_##other;)                                                                \
        for (evoi_batch_found evoi_found_##other; evoi_once_##other; evoi_once_##other = 0) \
            for (agent other = evo_nobody();                                                \
                 next(c, &evoi_at_##other, &evoi_found_##other, &(other));)

#define evoi_next_around(c, search, found, other) evoi_next_near(c, search, found, other, true)

/// A loop over the others within `radius`, which declares `agent other`. Their order is not
/// promised, so add with an evo_sum, choose with evo_keep_nearer(), and draw nothing inside it.
#define EVO_NEAR(c, other, radius)                                                        \
    EVOI_SEARCH(c, other, evoi_search_around(c, (c)->me->x, (c)->me->y, (float)(radius)), \
                evoi_next_around)

#ifndef GRID
// More than the floats of the index can be out by.
EVOI_INLINE float evoi_rounding(const evo_ctx *c)
{
    return ((float)evo_max(c->params.width, c->params.height) + c->frame.largest_radius) * 0x1p-20f;
}

// How far away the centre of a body may be that touches one of this radius.
EVOI_INLINE float evoi_reach_of(const evo_ctx *c, float radius)
{
    return radius + (c->frame.largest_radius + evoi_rounding(c));
}

EVOI_INLINE evoi_search evoi_search_touching(evo_ctx *c)
{
    c->flags |= c->frame.entry_radius ? 0 : EVOI_LACKS_RADIUS;
    return evoi_search_around(c, c->me->x, c->me->y, evoi_reach_of(c, (float)c->me->radius));
}

EVOI_INLINE bool evoi_touches(const evo_ctx *c, uint32_t row, float dx, float dy)
{
    agent other = evo_nobody();
    evoi_load(c, row, &other);
    evoi_length reach = c->me->radius + other.radius;
#ifdef CONTINUUM // where a search's floats are coarser than the places
    double across = other.x - c->me->x, down = other.y - c->me->y;
    return (void)dx, (void)dy, across * across + down * down < reach * reach;
#else
    return sqrtf(dx * dx + dy * dy) < reach;
#endif
}

// Most of a batch are only near. They are sifted out first, so that no more of them is read.
EVOI_INLINE bool evoi_next_touching(evo_ctx *c, evoi_search *s, evoi_batch_found *found,
                                    agent *other)
{
    while (s->next == s->count) {
        if (!evoi_next_batch(c, s, found))
            return false;
        size_t near = s->count;
        s->count = 0;
        for (size_t i = 0; i < near; i++) {
            uint32_t at = found->listed[s->count] = found->listed[i];
            s->count += evoi_touches(c, found->rows[at], found->dx[at], found->dy[at]);
        }
    }
    uint32_t at = found->listed[s->next++];
    evoi_load(c, found->rows[at], other);
    evoi_orient(c, other, found->dx[at], found->dy[at]);
    return true;
}

/// The same loop, over the others whose bodies overlap this one's. It is not for a grid.
#define EVO_TOUCHING(c, other) EVOI_SEARCH(c, other, evoi_search_touching(c), evoi_next_touching)
#endif

#ifndef CONTINUUM
EVOI_INLINE evoi_search evoi_search_cell(evo_ctx *c, evo_cell place)
{
    int x = place % c->params.width, y = place / c->params.width;
#ifdef GRID
    evoi_search search = evoi_search_around(c, x, y, -1);
    if (c->frame.starts && evoi_is_cell(c, place)) {
        uint32_t bin = evoi_bin_of(c->frame.bins, (float)x, (float)y);
        search.x = (float)x;
        search.y = (float)y;
        search.at = c->frame.starts[bin];
        search.end = c->frame.starts[bin + 1];
    }
    return search;
#else
    return evoi_search_around(c, (float)x + 0.5f, (float)y + 0.5f, evoi_is_cell(c, place) ? 1 : -1);
#endif
}

EVOI_INLINE bool evoi_next_in_cell(const evo_ctx *c, evoi_search *s, evoi_batch_found *found,
                                   agent *other)
{
#ifdef GRID // where a cell lies within one bin, and the radius is 0
    return evoi_next_near(c, s, found, other, false);
#else
    while (evoi_next_near(c, s, found, other, false))
        if ((int)other->x == (int)s->x && (int)other->y == (int)s->y)
            return true;
    return false;
#endif
}

/// The same loop, over the others in a cell. It is not for a continuum.
#define EVO_IN_CELL(c, other, place) \
    EVOI_SEARCH(c, other, evoi_search_cell(c, place), evoi_next_in_cell)
#endif

EVOI_INLINE bool evoi_nearer(const agent *other, const agent *best)
{
    return !best->id || other->distance < best->distance
           || (other->distance == best->distance && other->id < best->id);
}

/// Makes `best` a fresh copy of `other`, if that is somebody, and nearer. Start from evo_nobody().
/// Of two at one distance, the older counts as nearer.
EVOI_INLINE void evo_keep_nearer(const evo_ctx *c, agent *best, const agent *other)
{
    if ((best->id && other->distance > best->distance) || !other->id)
        return;
    agent found = evo_nobody();
    uint32_t row = other->evoi_row;
    EVOI_FORGET(row); // or every field that is kept would be read for every neighbour
    evoi_load(c, row, &found);
    evoi_orient(c, &found, other->dx, other->dy);
    found.distance = other->distance; // which the rule may have weighted
    if (evoi_nearer(&found, best))
        *best = found;
}

EVOI_INLINE bool evoi_is_of(const agent *other, int kind)
{
    return kind == EVO_ANY || other->kind == kind;
}

/// Lists the `most` nearest of a kind within `radius`, the nearest first, and returns how many.
EVOI_INLINE int evo_nearest_few(evo_ctx *c, int kind, float radius, agent *found, int most)
{
    int count = 0;
    EVO_NEAR (c, other, radius) {
        int at = count;
        if (!evoi_is_of(&other, kind)
            || (at == most && (!at || !evoi_nearer(&other, &found[--at]))))
            continue;
        for (; at > 0 && evoi_nearer(&other, &found[at - 1]); at--)
            found[at] = found[at - 1];
        found[at] = other;
        count += count < most;
    }
    return count;
}

/// The nearest of a kind within `radius`, or nobody.
EVOI_INLINE agent evo_nearest(evo_ctx *c, int kind, float radius)
{
    agent best = evo_nobody();
    EVO_NEAR (c, other, radius)
        if (evoi_is_of(&other, kind))
            evo_keep_nearer(c, &best, &other);
    return best;
}

/// How many others of a kind are within `radius`.
EVOI_INLINE int evo_count(evo_ctx *c, int kind, float radius)
{
    int count = 0;
    EVO_NEAR (c, other, radius)
        count += evoi_is_of(&other, kind);
    return count;
}

/// A place as the agent sees it: nobody, with a `distance`, `ahead` and `left` that lead there.
EVOI_INLINE agent evo_spot(const evo_ctx *c, evoi_length x, evoi_length y)
{
    agent spot = evo_nobody();
    spot.x = evoi_confine(x, c->params.width);
    spot.y = evoi_confine(y, c->params.height);
    evoi_relate(c, &spot);
    return spot;
}

/// The others around an agent, on average and in its own frame. All 0 if there are none.
typedef struct evo_crowd {
    int count;           ///< How many.
    float weight;        ///< What they count for together.
    float ahead;         ///< Where their centre is.
    float left;          ///< Likewise.
    float heading_ahead; ///< Which way they face.
    float heading_left;  ///< Likewise.
} evo_crowd;

/// A crowd that is being summed up, exactly, so that order cannot matter. Start it from `{0}`.
typedef struct evo_crowd_sum {
    int64_t count; ///< Private, as are the rest.
    /// @cond
    int64_t weight, dx, dy, heading_x, heading_y;
    /// @endcond
} evo_crowd_sum;

/// Adds another agent, which counts for `weight`, from 0 to 256.
EVOI_INLINE void evo_crowd_add(evo_crowd_sum *sum, const agent *other, float weight)
{
    float units = EVOI_SELDOM(!(fabsf(weight) <= 256)) ? 0 : weight * 0x1p24f;
    sum->count++;
    sum->weight += (int64_t)units;
    sum->dx += (int64_t)(units * other->dx);
    sum->dy += (int64_t)(units * other->dy);
    sum->heading_x += (int64_t)(units * (float)EVOI_HEADING_X(other));
    sum->heading_y += (int64_t)(units * (float)EVOI_HEADING_Y(other));
}

/// The weighted means of those that were added.
EVOI_INLINE evo_crowd evo_crowd_total(const evo_ctx *c, evo_crowd_sum sum)
{
    (void)c;
    float weight = (float)sum.weight * 0x1p-24f, share = sum.weight ? 1 / (float)sum.weight : 0;
    float hx = share * (float)EVOI_HEADING_X(c->me), hy = share * (float)EVOI_HEADING_Y(c->me);
    float dx = (float)sum.dx, dy = (float)sum.dy, x = (float)sum.heading_x,
          y = (float)sum.heading_y;
    evo_crowd crowd = {(int)sum.count,    weight,          dx * hx + dy * hy,
                       dx * hy - dy * hx, x * hx + y * hy, x * hy - y * hx};
    return crowd;
}

/// Sums up those of a kind within `radius`.
EVOI_INLINE evo_crowd evo_crowd_around(evo_ctx *c, int kind, float radius)
{
    evo_crowd_sum sum = {0, 0, 0, 0, 0, 0};
    EVO_NEAR (c, other, radius)
        if (evoi_is_of(&other, kind))
            evo_crowd_add(&sum, &other, 1);
    return evo_crowd_total(c, sum);
}

/// The angle from the agent's heading to another, from -pi to pi and within 1e-4. Left is positive.
EVOI_INLINE float evo_bearing(const agent *other)
{
    float across = fabsf(other->left), along = fabsf(other->ahead);
    // atan(slope) is pi/4 plus the arctangent of this, which lies within 1 of 0.
    float x = (across - along) / evo_max(across + along, FLT_MIN);
    // Halving that angle brings it to where a short series will do.
    x /= 1 + sqrtf(1 + x * x);
    float x2 = x * x;
    float angle =
        (float)(EVO_PI / 4)
        + 2 * x * (1 - x2 * (1.0f / 3 - x2 * (1.0f / 5 - x2 * (1.0f / 7 - x2 * (1.0f / 9)))));
    angle = across == 0 ? 0 : angle;
    angle = other->ahead < 0 ? (float)EVO_PI - angle : angle;
    return other->left < 0 ? -angle : angle;
}

#ifdef PLANE
/// Turns towards the direction that is so far `ahead` and to the `left`, by at most `most` radians.
EVOI_INLINE void evo_steer(evo_ctx *c, float ahead, float left, float most)
{
    agent goal = evo_nobody();
    goal.ahead = ahead;
    goal.left = left;
    float angle = evo_bearing(&goal);
    evo_turn(c, EVOI_CLAMP(angle, -most, most));
}
#endif

/// Which of `count` equal sectors another lies in. Sector 0 is centred ahead, and 1 is to its left.
EVOI_INLINE int evo_sector(const agent *other, int count)
{
    float turns = evo_bearing(other) * (float)(0.5 / EVO_PI) + 1;
    int sector = (int)(EVOI_CLAMP(turns, 0, 2) * (float)count + 0.5f);
    sector -= sector >= count ? count : 0;
    return sector >= count ? 0 : sector;
}

EVOI_INLINE void evoi_sectors(evo_ctx *c, int kind, float radius, float *eyes, int count)
{
    for (int i = 0; i < count; i++)
        eyes[i] = 0;
    EVO_NEAR (c, other, radius) {
        if (evoi_is_of(&other, kind)) {
            float *eye = &eyes[evo_sector(&other, count)];
            *eye = evo_max(1 - other.distance / radius, *eye);
        }
    }
}

#define EVOI_LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

/// Fills the array `eyes`, one a sector, with how close the nearest of a kind is in each: 1 for
/// touching, and 0 for none within `radius`.
#define evo_sectors(c, kind, radius, eyes) evoi_sectors(c, kind, radius, eyes, EVOI_LENGTH(eyes))

// The cell at a distance in a direction of the agent's own frame.
EVOI_INLINE evo_cell evoi_on_ray(const evo_ctx *c, float ahead, float left, int distance)
{
#ifdef GRID
    return evo_cell_toward(c, (int)floorf(ahead * (float)distance + 0.5f),
                           (int)floorf(left * (float)distance + 0.5f));
#else
    return evo_cell_toward(c, ahead * (float)distance, left * (float)distance);
#endif
}

// Where the whole ray lies within the edges, its cells are a fixed stride apart.
#define EVOI_LAYER_SIGHT(type, name, ...)                                                    \
    EVOI_INLINE int evo_sight_layer_named_##name(const evo_ctx *c, int reach)                \
    {                                                                                        \
        ((evo_ctx *)c)->flags |= c->alone ? EVOI_TOO_MANY_NOTES : 0;                         \
        int distance = 0, stride = evoi_stride(c, reach);                                    \
        EVOI_GLOBAL const type *here =                                                       \
            (EVOI_GLOBAL const type *)c->frame.layers[evo_layer_named_##name] + evo_here(c); \
        if (stride)                                                                          \
            for (int far = reach; far > 0; far--)                                            \
                distance = here[(ptrdiff_t)far * stride] > 0 ? far : distance;               \
        else                                                                                 \
            for (int far = evoi_useful_reach(c, reach); far > 0; far--)                      \
                distance = evo_layer(c, name, evo_cell_toward(c, (evoi_length)far, 0)) > 0   \
                               ? far                                                         \
                               : distance;                                                   \
        return distance;                                                                     \
    }

// Farther than this a ray meets no new cell, unless it slants round a wrapped plane.
EVOI_INLINE int evoi_useful_reach(const evo_ctx *c, int reach)
{
#ifdef PLANE
    if (EVOI_WRAPS)
        return reach;
#endif
    return evo_min(reach, (int)(c->params.width + c->params.height));
}

EVOI_INLINE int evoi_stride(const evo_ctx *c, int reach)
{
#ifdef GRID
    int dx = EVOI_HEADING_X(c->me), dy = EVOI_HEADING_Y(c->me);
    bool inside =
        ((unsigned)c->me->x < (unsigned)c->params.width)
        & ((unsigned)c->me->y < (unsigned)c->params.height)
        & ((unsigned)c->me->x + (unsigned)reach * (unsigned)dx < (unsigned)c->params.width)
        & ((unsigned)c->me->y + (unsigned)reach * (unsigned)dy < (unsigned)c->params.height);
    return inside ? dy * c->params.width + dx : 0;
#else
    return (void)c, (void)reach, 0;
#endif
}
EVOI_LAYERS(EVOI_LAYER_SIGHT)

/// How far straight ahead the first cell lies in which a layer is above 0, from 1 to `reach`. It is
/// 0 if there is none.
#define evo_sight(c, layer, reach) evo_sight_layer_named_##layer(c, reach)

#define EVOI_LAYER_CELLS(type, name, ...)                                                          \
    EVOI_INLINE type evo_unchecked_layer_named_##name(const evo_ctx *c, int first, int nth,        \
                                                      uint8_t kept)                                \
    {                                                                                              \
        EVOI_GLOBAL const type *cells =                                                            \
            (EVOI_GLOBAL const type *)c->frame.layers[evo_layer_named_##name] + first;             \
        return (type)(sizeof(type) == 1 ? (type)((int)cells[nth] & kept) : kept ? cells[nth] : 0); \
    }
EVOI_LAYERS(EVOI_LAYER_CELLS)

// Whether each line of a patch can be read whole, if the agent's own stands in for any beyond a
// wall.
EVOI_INLINE bool evoi_patch_is_inland(const evo_ctx *c, int left, int top, int across, int down)
{
    int width = (int)c->params.width, height = (int)c->params.height;
    if (EVOI_WRAPS)
        return (left >= 0) & (top >= 0) & (left + across <= width) & (top + down <= height);
    return (top + down / 2 >= 0) & (top + down / 2 < height) & (evo_max(top, 0) * width + left >= 0)
           & (evo_min(top + down, height) * width + left + across - width <= width * height);
}

/// Fills an array `patch[lines][columns]` with a layer's cells around the agent, whose own is
/// `patch[lines / 2][columns / 2]`. The patch does not turn with the agent.
#define evo_patch(c, layer, patch)                                                                \
    do {                                                                                          \
        enum { evoi_across = EVOI_LENGTH((patch)[0]), evoi_down = EVOI_LENGTH(patch) };           \
        const int evoi_y = (int)(c)->me->y, evoi_top = evoi_y - evoi_down / 2;                    \
        const int evoi_left = (int)(c)->me->x - evoi_across / 2,                                  \
                  evoi_width = (int)(c)->params.width;                                            \
        (void)evo_layer(c, layer, 0); /* so that the phase knows of the look */                   \
        if (EVOI_SELDOM(!evoi_patch_is_inland(c, evoi_left, evoi_top, evoi_across, evoi_down))) { \
            EVOI_KEEP_LOOP                                                                        \
            for (int evoi_i = 0; evoi_i < evoi_across * evoi_down; evoi_i++)                      \
                (patch)[evoi_i / evoi_across][evoi_i % evoi_across] =                             \
                    evo_layer(c, layer,                                                           \
                              evo_cell_at(c, (evoi_length)(evoi_left + evoi_i % evoi_across),     \
                                          (evoi_length)(evoi_top + evoi_i / evoi_across)));       \
            break;                                                                                \
        }                                                                                         \
        uint8_t evoi_kept[2][evoi_across] = {                                                     \
            {0}}; /* with no branch, the rest is read and cleared */                              \
        EVOI_KEEP_LOOP                                                                            \
        for (int evoi_i = 0; evoi_i < evoi_across; evoi_i++)                                      \
            evoi_kept[1][evoi_i] =                                                                \
                (uint16_t)(evoi_left + evoi_i) < (uint16_t)evoi_width ? 255 : 0;                  \
        for (int evoi_line = 0; evoi_line < evoi_down; evoi_line++) {                             \
            const int evoi_in = (unsigned)(evoi_top + evoi_line) < (unsigned)(c)->params.height;  \
            const int evoi_first = evoi_y * evoi_width + evoi_left                                \
                                   + (-evoi_in & (evoi_line - evoi_down / 2) * evoi_width);       \
            EVOI_KEEP_LOOP                                                                        \
            for (int evoi_i = 0; evoi_i < evoi_across; evoi_i++)                                  \
                (patch)[evoi_line][evoi_i] = evo_unchecked_layer_named_##layer(                   \
                    c, evoi_first, evoi_i, evoi_kept[evoi_in][evoi_i]);                           \
        }                                                                                         \
    } while (0)

/// Fills the array `eyes` with the mean of a layer along each of as many rays, at the distances 1
/// to `reach`. The rays span the angle `fan`, from left to right.
#define evo_rays(c, layer, reach, fan, eyes)                                                     \
    do {                                                                                         \
        const int evoi_last = EVOI_LENGTH(eyes) - 1, evoi_reach = (int)(reach);                  \
        for (int evoi_ray = 0; evoi_ray <= evoi_last; evoi_ray++) {                              \
            float evoi_seen = 0, evoi_ahead, evoi_left;                                          \
            evoi_direction((float)(fan) * (float)(evoi_last - 2 * evoi_ray)                      \
                               / (float)evo_max(2 * evoi_last, 1),                               \
                           &evoi_ahead, &evoi_left);                                             \
            for (int evoi_far = 1; evoi_far <= evoi_reach; evoi_far++)                           \
                evoi_seen +=                                                                     \
                    (float)evo_layer(c, layer, evoi_on_ray(c, evoi_ahead, evoi_left, evoi_far)); \
            (eyes)[evoi_ray] = evoi_seen / (float)evo_max(evoi_reach, 1);                        \
        }                                                                                        \
    } while (0)

#endif
