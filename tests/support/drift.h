// A user's own world, for tests of the engine: a Wright-Fisher population with two alleles. It is
// also built as a plug-in.
#ifndef DRIFT_H
#define DRIFT_H

#include <evosim/evosim.h>

typedef struct drift {
    int64_t size;
    double advantage;
    bool sexual;
    const char *motto;

    evo_agents agents;
    uint8_t *allele;
    double *x, *marks; // two marks an agent
    const char **name;
    evo_genome **chromosome;
    const char *title;
} drift;

extern const evo_model_def drift_model;

// A new registry that holds `model` besides the built-in ones.
evo_registry *registry_with(const evo_model_def *model);

#endif
