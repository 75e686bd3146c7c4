// Evaluates sparse networks straight from their genes.
#ifndef EVOI_SPARSE_H
#define EVOI_SPARSE_H

#include <evosim/sparse.h>

#include "brain/lanes.h"

// Where the inputs or outputs, and the hidden neurons, stand in some list of units.
typedef struct evoi_sparse_side {
    evoi_lane_bits outer, first_outer, hidden, first_hidden;
} evoi_sparse_side;

// Where there are no hidden neurons, the outer units stand in for them.
static inline evoi_sparse_side evoi_sparse_side_of(uint32_t outer, uint32_t first_outer,
                                                   uint32_t hidden, uint32_t first_hidden)
{
    const evoi_lane_bits zero = {0};
    return (evoi_sparse_side){zero + outer, zero + first_outer, zero + (hidden ? hidden : outer),
                              zero + (hidden ? first_hidden : first_outer)};
}

// The place in that list of the unit that each lane's lowest byte picks.
static inline evoi_lane_bits evoi_sparse_unit(evoi_lane_bits byte, evoi_sparse_side side)
{
    evoi_lane_bits is_hidden = -(byte >> 7 & 1);
    evoi_lane_bits units = side.outer ^ (is_hidden & (side.outer ^ side.hidden));
    evoi_lane_bits first = side.first_outer ^ (is_hidden & (side.first_outer ^ side.first_hidden));
    return first + ((byte & 127) * units >> 7);
}

// In a float from 1,024 to 2,048, the last bit is worth 1/8,192.
static inline evoi_lanes evoi_sparse_weight(evoi_lane_bits gene)
{
    return evoi_lanes_from_bits(gene >> 16 ^ 0x44808000u) - 1028.0f;
}

// See evo_step_think_sparse(). The shape must be valid.
typedef void evoi_sparse_kernel(const evo_sparse *shape, const uint32_t *genes, float *memory,
                                const float *inputs, float *outputs, size_t count);

// sparse_kernel.c, compiled once for each.
evoi_sparse_kernel evoi_sparse_scalar, evoi_sparse_sse2, evoi_sparse_avx2, evoi_sparse_neon;

#endif
