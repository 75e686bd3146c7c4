// How genes and an age give a body.
#ifndef BODY_H
#define BODY_H

#include "species.h"

// No body value passes this, given that no species value passes LARGEST_VALUE.
#define LARGEST_TRAIT 1e100

// The risk of death grows 199-fold over one life span.
#define LOG_OF_AGEING 5.293304824724492

// The terms that depend only on age and life span.
typedef struct stage {
    double age, life_span;
    double root_span, log_age, log_next_age, stoop, freshness, hunger, senility;
} stage;

typedef struct body {
    kingdom kingdom;
    const double *values; // of its species
    const stage *stage;
    double traits[TRAITS];
} body;

stage evoi_ecosystem_stage(double age, double life_span);

// Fills in the traits that follow the genes.
void evoi_ecosystem_grow(body *bodies, size_t count);

// Whether every body of a species is above 0, if its genes are not vanishingly small.
bool evoi_ecosystem_is_sturdy(const double *values);

#endif
