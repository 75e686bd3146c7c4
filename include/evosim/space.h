/// @file
/// Finding what is near in a continuous plane.
///
/// A point is *closer than* `radius` to a place when `dx * dx + dy * dy < radius * radius` in
/// doubles. Nothing is closer than a radius that is NaN or not above 0, and a point or a place with
/// a coordinate that is not finite is close to nothing. A radius may be `INFINITY`.
///
/// Queries allocate nothing and may run on any number of threads at once. Their answers, order
/// included, are the same on every machine.
#ifndef EVOSIM_SPACE_H
#define EVOSIM_SPACE_H

#include <evosim/status.h>

/// An index of points, each known by its place in the arrays that the index was built from. It
/// holds a copy of the coordinates, so the points may move meanwhile.
typedef struct evo_neighbours evo_neighbours;

/// The index that no point has.
#define EVO_NO_POINT UINT32_MAX

/// A point that a search found.
typedef struct evo_neighbour {
    double dx;               ///< From the place searched around to the point.
    double dy;               ///< Likewise.
    double squared_distance; ///< `dx * dx + dy * dy`
    uint32_t index;          ///< Its place in the arrays.
} evo_neighbour;

/// Two discs that overlap, with `first` < `second`.
typedef struct evo_pair {
    uint32_t first;  ///< The lower index.
    uint32_t second; ///< The higher.
} evo_pair;

/// The highest `most` that evo_step_nearest_contacts() takes.
#define EVO_MAX_CONTACTS 1024

/// Places in the plane.
typedef struct evo_points {
    const double *x; ///< One for each.
    const double *y; ///< Likewise.
    size_t count;    ///< How many there are.
} evo_points;

/// Whether a search may return `point`. Which points it is asked about, and in what
/// order, is not promised, so it must change nothing.
typedef bool evo_filter_fn(const evo_neighbour *point, void *context);

/// Counts the points closer than `radius` to (`x`, `y`), and lists them in `found` in ascending
/// order. If there are more than `capacity`, the lowest are listed. `found` may be NULL if
/// `capacity` is 0.
EVO_API size_t evo_neighbours_within(const evo_neighbours *neighbours, double x, double y,
                                     double radius, uint32_t *found, size_t capacity);

/// Lists the `capacity` nearest of the points closer than `radius`, by distance and then by index,
/// and returns how many it listed. The point `skip`, which may be `EVO_NO_POINT`, is left out.
EVO_API size_t evo_neighbours_nearest(const evo_neighbours *neighbours, double x, double y,
                                      double radius, uint32_t skip, evo_neighbour *found,
                                      size_t capacity);

/// The same, among the points that `filter` accepts. A NULL filter accepts every point.
EVO_API size_t evo_neighbours_nearest_if(const evo_neighbours *neighbours, double x, double y,
                                         double radius, evo_filter_fn *filter, void *context,
                                         evo_neighbour *found, size_t capacity);

/// The nearest point closer than `radius` that `filter` accepts, or `EVO_NO_POINT`. A tie goes to
/// the lower index. A NULL filter accepts every point.
EVO_API uint32_t evo_neighbours_find(const evo_neighbours *neighbours, double x, double y,
                                     double radius, evo_filter_fn *filter, void *context);

/// Every point's index once, with near points mostly together: queries made in this order find
/// their data in the cache. The array lasts as long as the index. Another release may order it
/// differently, so let no result depend on it.
EVO_API const uint32_t *evo_neighbours_order(const evo_neighbours *neighbours);

#endif
