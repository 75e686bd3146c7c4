// Searches among more points than a short list holds.
//
// No size of cell suits points that stand on one spot, or nearly so. So the slots of a crowded
// bucket are arranged as a k-d tree: a branch's slots are halved across the longer side of their
// bounds, and points that tie there are halved by index.
#ifndef EVOI_NEIGHBOURS_CROWD_H
#define EVOI_NEIGHBOURS_CROWD_H

#include "space/neighbours_grid.h"

#include <math.h>

// A tree has fewer branches than one for this many slots, so its first slot says where they are.
enum { EVOI_SLOTS_PER_BRANCH = 8 };

typedef struct evoi_branch {
    evoi_box bounds;
    uint32_t lowest_index;
} evoi_branch;

typedef struct evoi_query {
    const evo_neighbours *grid;
    evoi_place place;
    uint32_t skip;
    evo_filter_fn *filter;
    void *context;
} evoi_query;

void evoi_crowd_arrange(const evo_neighbours *grid, evoi_span slots);

// As evo_neighbours_nearest_if() and evo_neighbours_within().
size_t evoi_crowd_nearest(evoi_query query, double radius, evo_neighbour *found, size_t capacity);
size_t evoi_crowd_within(evoi_query query, double radius, uint32_t *found, size_t capacity);

static inline bool evoi_query_accepts(const evoi_query *query, const evo_neighbour *point)
{
    return (point->index != query->skip) & (!query->filter || query->filter(point, query->context));
}

static inline bool evoi_is_nearer(const evo_neighbour *a, const evo_neighbour *b)
{
    return a->squared_distance < b->squared_distance
           || (a->squared_distance == b->squared_distance && a->index < b->index);
}

static inline evoi_box evoi_no_box(void)
{
    return (evoi_box){INFINITY, INFINITY, -INFINITY, -INFINITY};
}

static inline void evoi_box_take_in(evoi_box *box, evoi_place place)
{
    box->left = place.x < box->left ? place.x : box->left;
    box->top = place.y < box->top ? place.y : box->top;
    box->right = place.x > box->right ? place.x : box->right;
    box->bottom = place.y > box->bottom ? place.y : box->bottom;
}

static inline bool evoi_is_leaf(evoi_span slots)
{
    return slots.end - slots.begin <= 4 * EVOI_SLOTS_PER_BRANCH;
}

// The two halves of branch n are the branches 2n + 1 and 2n + 2.
static inline evoi_span evoi_half_of(evoi_span slots, size_t side)
{
    size_t middle = (slots.begin + slots.end) / 2;
    return side ? (evoi_span){middle, slots.end} : (evoi_span){slots.begin, middle};
}

static inline double evoi_gap_between(double position, double low, double high)
{
    return position < low ? low - position : position > high ? high - position : 0;
}

// No point of the branch is nearer than this.
static inline evo_neighbour evoi_best_hope(const evoi_branch *branch, evoi_place from)
{
    double dx = evoi_gap_between(from.x, branch->bounds.left, branch->bounds.right);
    double dy = evoi_gap_between(from.y, branch->bounds.top, branch->bounds.bottom);
    return (evo_neighbour){dx, dy, dx * dx + dy * dy, branch->lowest_index};
}

#endif
