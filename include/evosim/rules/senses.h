/// @file
/// Finding other agents, in a world with a GRID or a PLANE. They appear as they stood when the
/// phase began, without those that had died by then. A radius includes its edge.
#ifndef EVOSIM_RULES_SENSES_H
#define EVOSIM_RULES_SENSES_H

#include <evosim/rules/body.h>

// The bins along one axis that may hold a place within `reach`. Returns how many.
EVOI_INLINE int evoi_bins_around(float place, float reach, int side, int bins, int *first)
{
    float scale = (float)bins / (float)side, most = (float)bins;
    reach += (float)side * 0x1p-20f; // for rounding
    float low = EVOI_CLAMP((place - reach) * scale, EVOI_WRAPS ? -most : 0, most - 1);
    float high = EVOI_CLAMP((place + reach) * scale, 0, EVOI_WRAPS ? 2 * most : most - 1);
    int from = (int)low - (low < 0), count = (int)high - from + 1;
    *first = count >= bins ? 0 : from < 0 ? from + bins : from;
    return evo_min(count, bins);
}

EVOI_INLINE agent evoi_search_around(evo_ctx *c, evoi_length x, evoi_length y, float radius)
{
    agent other = evo_nobody();
    evoi_search *s = &other.evoi_cursor;
    c->flags |= c->frame.starts ? 0 : EVOI_LACKS_INDEX;
    if (!c->frame.starts || !(radius >= 0))
        return other;
    s->x = (float)evoi_confine(x, c->params.width);
    s->y = (float)evoi_confine(y, c->params.height);
    s->squared_radius = radius * radius;
    s->bins =
        evoi_bins_around(s->x, radius, c->params.width, (int)c->frame.bins.across, &s->first_bin);
    s->lines_left =
        evoi_bins_around(s->y, radius, c->params.height, (int)c->frame.bins.down, &s->line);
    s->line--;
    return other;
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
EVOI_INLINE float evoi_gap(float from, float to, int whole_side)
{
    float gap = to - from, side = (float)whole_side;
    return EVOI_WRAPS && 2 * fabsf(gap) > side ? gap > 0 ? gap - side : gap + side : gap;
}

// Says where `other` is, as the agent of this rule sees it.
EVOI_INLINE void evoi_relate(const evo_ctx *c, agent *other)
{
    float hx = (float)EVOI_HEADING_X(c->me), hy = (float)EVOI_HEADING_Y(c->me);
    other->dx = evoi_gap((float)c->me->x, (float)other->x, c->params.width);
    other->dy = evoi_gap((float)c->me->y, (float)other->y, c->params.height);
    other->distance = sqrtf(other->dx * other->dx + other->dy * other->dy);
    other->ahead = other->dx * hx + other->dy * hy;
    other->left = other->dx * hy - other->dy * hx;
}

// False for the dead, and for the seeker itself.
EVOI_INLINE bool evoi_meet(const evo_ctx *c, uint32_t row, agent *other)
{
    if (row == c->me->evoi_row || evoi_row_at(c, row)->head.fate != EVOI_ALIVE)
        return false;
    evoi_load(c, row, other);
    evoi_relate(c, other);
    return true;
}

EVOI_INLINE bool evoi_next_near(const evo_ctx *c, agent *other)
{
    evoi_search *s = &other->evoi_cursor;
    for (;;) {
        while (s->at == s->end)
            if (!evoi_next_run(c, s))
                return false;
        evoi_entry entry = c->frame.entries[s->at++];
        float dx = evoi_gap(s->x, entry.x, c->params.width);
        float dy = evoi_gap(s->y, entry.y, c->params.height);
        if (dx * dx + dy * dy <= s->squared_radius && evoi_meet(c, entry.row, other))
            return true;
    }
}

/// A loop over the others within `radius`, which declares `agent other`. Their order is not
/// promised, so add with an evo_sum, choose with evo_nearer(), and draw nothing inside it.
#define EVO_NEAR(c, other, radius)                                                     \
    for (agent other = evoi_search_around(c, (c)->me->x, (c)->me->y, (float)(radius)); \
         evoi_next_near(c, &(other));)

EVOI_INLINE agent evoi_search_cell(evo_ctx *c, evo_cell place)
{
    int x = place % c->params.width, y = place / c->params.width;
#ifdef GRID
    agent other = evoi_search_around(c, x, y, -1);
    if (c->frame.starts && evoi_is_cell(c, place)) {
        uint32_t bin = evoi_bin_of(c->frame.bins, (float)x, (float)y);
        evoi_search within = {
            (float)x, (float)y, 0, c->frame.starts[bin], c->frame.starts[bin + 1], 0, 0, 0, 0, 0};
        other.evoi_cursor = within;
    }
    return other;
#else
    return evoi_search_around(c, (float)x + 0.5f, (float)y + 0.5f, evoi_is_cell(c, place) ? 1 : -1);
#endif
}

EVOI_INLINE bool evoi_next_in_cell(const evo_ctx *c, agent *other)
{
    evoi_search *s = &other->evoi_cursor;
#ifdef GRID // where a cell lies within one bin
    while (s->at < s->end) {
        evoi_entry entry = c->frame.entries[s->at++];
        if (fabsf(entry.x - s->x) + fabsf(entry.y - s->y) <= 0 && evoi_meet(c, entry.row, other))
            return true;
    }
#else
    while (evoi_next_near(c, other))
        if ((int)other->x == (int)s->x && (int)other->y == (int)s->y)
            return true;
#endif
    return false;
}

/// The same loop, over the others in a cell.
#define EVO_IN_CELL(c, other, place) \
    for (agent other = evoi_search_cell(c, place); evoi_next_in_cell(c, &(other));)

/// Whether `other` is nearer than `best`, or `best` is nobody. Of two at one distance the older is.
EVOI_INLINE bool evo_nearer(const agent *other, const agent *best)
{
    return !best->id || other->distance < best->distance
           || (other->distance == best->distance && other->id < best->id);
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
        if (!evoi_is_of(&other, kind) || (at == most && (!at || !evo_nearer(&other, &found[--at]))))
            continue;
        for (; at > 0 && evo_nearer(&other, &found[at - 1]); at--)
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
        if (evoi_is_of(&other, kind) && evo_nearer(&other, &best))
            best = other;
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
    float ahead;         ///< Where their centre is.
    float left;          ///< Likewise.
    float heading_ahead; ///< Which way they face.
    float heading_left;  ///< Likewise.
} evo_crowd;

/// Sums up those of a kind within `radius`.
EVOI_INLINE evo_crowd evo_crowd_around(evo_ctx *c, int kind, float radius)
{
    evo_sum ahead = {0}, left = {0}, x = {0}, y = {0};
    int count = 0;
    EVO_NEAR (c, other, radius) {
        if (!evoi_is_of(&other, kind))
            continue;
        count++;
        evo_sum_add(&ahead, other.ahead);
        evo_sum_add(&left, other.left);
        evo_sum_add(&x, EVOI_HEADING_X(&other));
        evo_sum_add(&y, EVOI_HEADING_Y(&other));
    }
    float hx = (float)EVOI_HEADING_X(c->me), hy = (float)EVOI_HEADING_Y(c->me);
    float share = 1 / (float)evo_max(count, 1);
    evo_crowd crowd = {count, share * evo_total(ahead), share * evo_total(left),
                       share * (evo_total(x) * hx + evo_total(y) * hy),
                       share * (evo_total(x) * hy - evo_total(y) * hx)};
    return crowd;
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
