/// @file
/// Sparse, recurrent networks whose wiring evolves, for a model's agents.
///
/// A network is a fixed number of 32-bit genes, one a link. Any bits make a valid gene, so a random
/// network is random bits, a mutation flips one, and a file needs no check. A model keeps the genes
/// in a column of EVO_U32, and the hidden neurons' signals, its *memory*, in one of EVO_F32.
#ifndef EVOSIM_SPARSE_H
#define EVOSIM_SPARSE_H

#include <evosim/model.h>

/// The limits of a sparse network.
enum {
    EVO_SPARSE_MAX_UNITS = 128 ///< The most inputs, hidden neurons or outputs.
};

/// What all the networks of a column share.
///
/// A link leads from an input or a hidden neuron to a hidden neuron or an output. All neurons fire
/// together, so a link from a hidden neuron carries its signal of the evaluation before. A sum
/// starts at 0 and adds its terms in the order of the genes.
typedef struct evo_sparse {
    uint32_t inputs;       ///< From 1 to EVO_SPARSE_MAX_UNITS.
    uint32_t neurons;      ///< Hidden ones: from 0 to EVO_SPARSE_MAX_UNITS.
    uint32_t outputs;      ///< From 1 to EVO_SPARSE_MAX_UNITS.
    uint32_t links;        ///< At most EVO_GENOME_MAX_LENGTH.
    evo_activation hidden; ///< Of the hidden neurons.
    evo_activation output; ///< Of the outputs.
} evo_sparse;

/// The link that a gene stands for, with neurons numbered as in evo_neuron. Zeros if the shape is
/// not valid.
///
/// The lowest byte gives the source, and the next the target. A byte of 128 or more means a hidden
/// neuron, if there are any. Its lower 7 bits `b` pick unit `b * n / 128` among the `n` of that
/// kind. The upper 16 bits, in two's complement, are 8,192 times the weight.
EVO_API evo_link evo_sparse_link(const evo_sparse *shape, uint32_t gene);

/// Runs `count` networks and updates their memory. Each array holds one network's values after
/// another's. A few dozen at a time run fastest. It allocates nothing. *Parallel.*
EVO_API void evo_step_think_sparse(evo_step *step, const evo_sparse *shape, const uint32_t *genes,
                                   float *memory, const float *inputs, float *outputs,
                                   size_t count);

/// For a model's `brain`: one network, run on `inputs` from a copy of its memory. Genes that join
/// the same two neurons become one link, so its sums agree with the world's only within rounding.
/// NULL on failure.
EVO_API evo_brain *evo_step_sparse_brain(evo_step *step, const evo_sparse *shape,
                                         const uint32_t *genes, const float *memory,
                                         const float *inputs);

#endif
