/// @file
/// The shape of a dense network, and the functions that neurons apply.
#ifndef EVOSIM_DENSE_H
#define EVOSIM_DENSE_H

#include <evosim/status.h>

/// What a neuron makes of its sum x, in 32-bit floats.
typedef enum evo_activation {
    EVO_ACTIVATION_LINEAR = 0,   ///< x
    EVO_ACTIVATION_SIGMOID = 1,  ///< 1 / (1 + exp(-x))
    EVO_ACTIVATION_STEP = 2,     ///< 1 if x > 0, else 0
    EVO_ACTIVATION_RELU = 3,     ///< x if x > 0, else 0
    EVO_ACTIVATION_GAUSSIAN = 4, ///< exp(-x * x)
    EVO_ACTIVATION_TANH = 5,     ///< tanh(x)
} evo_activation;

/// The limits of a dense network.
enum {
    EVO_DENSE_MAX_LAYERS = 8, ///< The most layers, inputs and outputs included.
    EVO_DENSE_MAX_UNITS = 256 ///< The most units in one layer.
};

/// Layers in which every unit feeds every unit of the next.
///
/// Weights are listed layer by layer and unit by unit: one for each unit of the layer before, then
/// the bias. A sum starts at 0 and adds its terms in that order, without fused multiply-adds.
typedef struct evo_dense {
    /// The size of each layer, inputs first. 0 ends the list.
    uint32_t units[EVO_DENSE_MAX_LAYERS];
    evo_activation hidden; ///< Of the layers between the first and the last.
    evo_activation output; ///< Of the last layer.
} evo_dense;

/// The number of weights, biases included. 0 if the shape is not valid.
EVO_API size_t evo_dense_weight_count(const evo_dense *shape);

#endif
