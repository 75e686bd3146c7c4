// Genomes as points, so that the distance between two is the one that divides species. Its square
// is the sum of three terms:
//
// - for each gene, its squared difference as a share of its range;
// - a tenth of the mean squared difference of the weights of networks;
// - the share of the bits that differ.
#ifndef EVOI_POINTS_H
#define EVOI_POINTS_H

#include "step/step.h"

enum { EVOI_POINT_LANES = 8 };

typedef struct evoi_space {
    size_t size;                    // of a point: a multiple of EVOI_POINT_LANES
    double weight_scale, bit_scale; // what makes a sum of squares their term
    float *weights;                 // room for any one network
} evoi_space;

// A space for genomes like that of the agent in `row`. Both report a failure through the step.
evoi_space evoi_space_for(evo_step *step, size_t row);
void evoi_space_place(evo_step *step, const evoi_space *space, size_t row, float *point);

#endif
