// Evaluates sparse networks straight from their genes.
#ifndef EVOI_SPARSE_H
#define EVOI_SPARSE_H

#include <evosim/sparse.h>

#include "brain/lanes.h"

// A number for a link's source and one for its target, side by side in each lane.
typedef uint16_t evoi_ends __attribute__((vector_size(sizeof(evoi_lane_bits))));

static inline evoi_ends evoi_ends_of(uint32_t source, uint32_t target)
{
    return (evoi_ends)((evoi_lane_bits){0} + (source | target << 16));
}

// How many inputs and outputs there are and how many hidden neurons, and where each kind starts in
// the lists of sources and of targets.
typedef struct evoi_units {
    evoi_ends outer, first_outer, hidden, first_hidden;
} evoi_units;

// Where there are no hidden neurons, the outer units stand in for them.
static inline evoi_units evoi_units_of(const evo_sparse *shape, evoi_ends first_outer,
                                       evoi_ends first_hidden)
{
    evoi_ends outer = evoi_ends_of(shape->inputs, shape->outputs);
    evoi_ends hidden = evoi_ends_of(shape->neurons, shape->neurons);
    return shape->neurons ? (evoi_units){outer, first_outer, hidden, first_hidden}
                          : (evoi_units){outer, first_outer, outer, first_outer};
}

// The places in those lists of the two units that each gene joins.
static inline evoi_ends evoi_sparse_ends(evoi_lane_bits gene, const evoi_units *units)
{
    evoi_ends byte = (evoi_ends)((gene & 0xff) | (gene & 0xff00) << 8), is_hidden = -(byte >> 7);
    evoi_ends count = units->outer ^ (is_hidden & (units->outer ^ units->hidden));
    evoi_ends first = units->first_outer ^ (is_hidden & (units->first_outer ^ units->first_hidden));
    return first + ((byte & 127) * count >> 7);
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
