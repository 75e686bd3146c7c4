/// @file
/// Places, cells and movement, in a world with a GRID, a PLANE or a CONTINUUM.
///
/// x grows to the right and y downward, and a cell is one unit a side. Lengths are `int` on a grid
/// and `float` on a plane. An agent's own frame has one axis `ahead` and the other to its `left`.
/// On a continuum lengths are `double`, cells have any size, and every agent faces right.
#ifndef EVOSIM_RULES_BODY_H
#define EVOSIM_RULES_BODY_H

#include <evosim/rules/chance.h>

/// The number of a cell, or EVO_OUTSIDE.
typedef int evo_cell;

/// What lies beyond a wall. Its layers are 0, and requests for it come to nothing.
enum { EVO_OUTSIDE = -1 };

// A direction at an angle, to about 1e-6. The series is for half the angle, where it converges
// fast.
EVOI_INLINE void evoi_direction(float angle, float *ahead, float *left)
{
    float x =
        0.5f * (fabsf(angle) <= 3.2f ? angle : (float)evoi_atan2(evoi_sin(angle), evoi_cos(angle)));
    float x2 = x * x, x4 = x2 * x2;
    float sine = x
                 * ((1 - x2 * (1.0f / 6))
                    + x4
                          * ((1.0f / 120 - x2 * (1.0f / 5040))
                             + x4 * (1.0f / 362880 - x2 * (1.0f / 39916800.0f))));
    float cosine =
        (1 - x2 * 0.5f)
        + x4 * ((1.0f / 24 - x2 * (1.0f / 720)) + x4 * (1.0f / 40320 - x2 * (1.0f / 3628800)));
    *ahead = cosine * cosine - sine * sine;
    *left = 2 * sine * cosine;
}

#ifdef GRID

#ifdef DIAGONALS
enum { EVO_RIGHT = 0, EVO_DOWN = 2, EVO_LEFT = 4, EVO_UP = 6 };
EVO_TABLE int evoi_ways[] = {1, 1, 0, -1, -1, -1, 0, 1, 0, 1, 1, 1, 0, -1, -1, -1};
#else
/// The values of `heading` on a grid. With DIAGONALS it runs clockwise from 0, which is right,
/// to 7.
enum { EVO_UP, EVO_RIGHT, EVO_DOWN, EVO_LEFT };

EVO_TABLE int evoi_ways[] = {0, 1, 0, -1, -1, 0, 1, 0};
#endif
#define EVOI_HEADING_X(body) evoi_ways[(body)->heading & EVOI_LAST_HEADING]
#define EVOI_HEADING_Y(body) \
    evoi_ways[EVOI_LAST_HEADING + 1 + ((body)->heading & EVOI_LAST_HEADING)]

EVOI_INLINE int evoi_confine(int place, int side)
{
    if (!EVOI_SELDOM((unsigned)place >= (unsigned)side))
        return place;
    return EVOI_WRAPS ? (place % side + side) % side : place < 0 ? 0 : side - 1;
}

/// Turns left by some quarter turns, or with DIAGONALS by eighths.
EVOI_INLINE void evo_turn(evo_ctx *c, int turns)
{
    c->me->heading = (uint8_t)((c->me->heading - (unsigned)turns) & EVOI_LAST_HEADING);
}

#elif defined CONTINUUM

#define EVOI_HEADING_X(body) 1
#define EVOI_HEADING_Y(body) 0

EVOI_INLINE double evoi_confine(double place, double side)
{
    return EVOI_CLAMP(place, 0, side);
}

#else

#define EVOI_HEADING_X(body) ((body)->heading_x)
#define EVOI_HEADING_Y(body) ((body)->heading_y)

EVOI_INLINE float evoi_confine(float place, int whole_side)
{
    float side = (float)whole_side;
    if (!EVOI_SELDOM(!(place >= 0 && place < side)))
        return place;
    place -= EVOI_WRAPS ? side * floorf(place / side) : 0;
    return EVOI_CLAMP(place, 0, side * (1 - 0x1p-24f));
}

/// Turns to face the direction that is so far `ahead` and to the `left`, unless both are 0.
EVOI_INLINE void evo_face(evo_ctx *c, float ahead, float left)
{
    agent *me = c->me;
    float x = me->heading_x * ahead + me->heading_y * left;
    float y = me->heading_y * ahead - me->heading_x * left;
    float length = sqrtf(x * x + y * y);
    if (length > 0x1p-60f && length < 0x1p60f) {
        me->heading_x = x / length;
        me->heading_y = y / length;
    }
}

/// Turns left by an angle in radians.
EVOI_INLINE void evo_turn(evo_ctx *c, float angle)
{
    float ahead, left;
    evoi_direction(angle, &ahead, &left);
    evo_face(c, ahead, left);
}

#endif

// Along one axis: the cell that holds a place, and the place that stands for a cell.
#ifdef CONTINUUM
#define EVOI_CELL_OF(place, side, cells) evo_min((int)((place) * ((cells) / (side))), (cells)-1)
#define EVOI_PLACE_OF(cell, within, side, cells) (((cell) + 0.5) * (side) / (cells))
#else
#define EVOI_CELL_OF(place, side, cells) (int)(place)
#define EVOI_PLACE_OF(cell, within, side, cells) (evoi_length)((float)(cell) + (within))
#endif

/// Moves by so much to the right and down. A wall stops it, and a wrapped edge does not.
EVOI_INLINE void evo_move(evo_ctx *c, evoi_length dx, evoi_length dy)
{
    c->me->x = evoi_confine(c->me->x + dx, c->params.width);
    c->me->y = evoi_confine(c->me->y + dy, c->params.height);
}

/// Moves along the heading. On a plane, `speed` becomes that distance.
EVOI_INLINE void evo_forward(evo_ctx *c, evoi_length distance)
{
    evo_move(c, distance * EVOI_HEADING_X(c->me), distance * EVOI_HEADING_Y(c->me));
#ifdef PLANE
    c->me->speed = distance;
#endif
}

EVOI_INLINE bool evoi_is_cell(const evo_ctx *c, evo_cell place)
{
    return (unsigned)place < (unsigned)(EVOI_ACROSS * EVOI_DOWN);
}

/// The cell that holds a place.
EVOI_INLINE evo_cell evo_cell_at(const evo_ctx *c, evoi_length x, evoi_length y)
{
#ifdef CONTINUUM // where a bare comparison is quicker than confining a double
    if (EVOI_SELDOM(!(x >= 0 && x <= c->params.width && y >= 0 && y <= c->params.height)))
        return EVO_OUTSIDE;
    evoi_length within_x = x, within_y = y;
    bool inside = true;
#else
    evoi_length within_x = evoi_confine(x, c->params.width);
    evoi_length within_y = evoi_confine(y, c->params.height);
    bool inside = EVOI_WRAPS || (within_x == x && within_y == y);
#endif
    evo_cell place = EVOI_CELL_OF(within_y, c->params.height, EVOI_DOWN) * EVOI_ACROSS
                     + EVOI_CELL_OF(within_x, c->params.width, EVOI_ACROSS);
    EVOI_ASSUME(evoi_is_cell(c, place));
    return inside ? place : EVO_OUTSIDE;
}

/// The cell that is so far `ahead` of the agent and to its `left`.
EVOI_INLINE evo_cell evo_cell_toward(const evo_ctx *c, evoi_length ahead, evoi_length left)
{
    const agent *me = c->me;
    return evo_cell_at(c, me->x + (EVOI_HEADING_X(me) * ahead + EVOI_HEADING_Y(me) * left),
                       me->y + (EVOI_HEADING_Y(me) * ahead - EVOI_HEADING_X(me) * left));
}

/// The agent's own cell.
EVOI_INLINE evo_cell evo_here(const evo_ctx *c)
{
    return evo_cell_at(c, c->me->x, c->me->y);
}

/// Moves to a cell, or on a plane to its middle.
EVOI_INLINE void evo_go(evo_ctx *c, evo_cell place)
{
    if (!evoi_is_cell(c, place))
        return;
    int x = place % EVOI_ACROSS, y = place / EVOI_ACROSS;
    c->me->x = EVOI_PLACE_OF(x, 0.5f, c->params.width, EVOI_ACROSS);
    c->me->y = EVOI_PLACE_OF(y, 0.5f, c->params.height, EVOI_DOWN);
}

#define EVOI_LAYER_READER(type, name, ...)                                                      \
    EVOI_INLINE type evo_read_layer_named_##name(const evo_ctx *c, evo_cell place)              \
    {                                                                                           \
        ((evo_ctx *)c)->flags |= c->alone ? EVOI_TOO_MANY_NOTES : EVOI_READS_LAYERS;            \
        return evoi_is_cell(c, place)                                                           \
                   ? ((EVOI_GLOBAL const type *)c->frame.layers[evo_layer_named_##name])[place] \
                   : (type)0;                                                                   \
    }
EVOI_LAYERS(EVOI_LAYER_READER)

/// A layer's value in a cell, as it was when the phase began.
#define evo_layer(c, layer, place) evo_read_layer_named_##layer(c, place)

#endif
