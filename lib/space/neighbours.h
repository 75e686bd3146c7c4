// Building the neighbour index, listing the discs that overlap, and summing over circles. All take
// their memory from a scratch, and their results last until it is reset.
#ifndef EVOI_NEIGHBOURS_H
#define EVOI_NEIGHBOURS_H

#include "base/heap.h"
#include "base/system.h"

#include <evosim/space.h>

// `reach` is the typical radius of a query, and affects speed alone. If it is not a positive finite
// number, the points are taken to be evenly spread. NULL on failure.
evo_neighbours *evoi_neighbours_build(const double *x, const double *y, size_t count, double reach,
                                      evoi_threads *threads, evoi_scratch *scratch,
                                      evo_error *error);

// The pairs of discs whose centres are closer than the sum of their radii, sorted by `first` and
// then `second`. A disc whose radius is negative or NaN touches nothing. NULL only on failure.
// `most` is as for evo_step_nearest_contacts(), or SIZE_MAX for all pairs.
evo_pair *evoi_neighbours_pairs(const double *x, const double *y, const double *radius,
                                size_t count, size_t most, size_t *pair_count,
                                evoi_threads *threads, evoi_scratch *scratch, evo_error *error);

// As evo_step_sum_within().
double *evoi_neighbours_sums(const evo_points *points, const double *weights,
                             const evo_points *places, double radius, evoi_threads *threads,
                             evoi_scratch *scratch, evo_error *error);

#endif
