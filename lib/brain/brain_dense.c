// A dense network as a brain. Ids ascend within a layer, so sums run in the kernels' order.
#include "base/system.h"
#include "base/text.h"
#include "brain/brain.h"
#include "brain/kernel.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static evo_status check_shape(const evo_dense *shape, size_t count, evo_error *error)
{
    size_t needed = evo_dense_weight_count(shape);
    if (needed == 0)
        return EVOI_FAIL(
            error, EVO_INVALID,
            "a dense shape has 2 or more layers of 1 to %d units, and known activations",
            EVO_DENSE_MAX_UNITS);
    if (count != needed)
        return EVOI_FAIL(error, EVO_INVALID, "the dense shape needs %zu weights, not %zu", needed,
                         count);
    return EVO_OK;
}

static evo_status unroll(const evo_dense *shape, const float *weights, evo_neuron *neurons,
                         evo_link *links, evo_genome **genome, evo_error *error)
{
    size_t last = evoi_dense_depth(shape) - 1, neuron_count = 0, link_count = 0;
    uint32_t inputs = shape->units[0], outputs = shape->units[last], first_source = 0;
    for (size_t layer = 1; layer <= last; layer++) {
        uint32_t first = layer == last ? inputs : inputs + outputs + (uint32_t)neuron_count;
        for (uint32_t id = first; id < first + shape->units[layer]; id++) {
            for (uint32_t source = 0; source < shape->units[layer - 1]; source++)
                links[link_count++] = (evo_link){first_source + source, id, *weights++, false};
            neurons[neuron_count++] =
                (evo_neuron){id, layer == last ? shape->output : shape->hidden, *weights++, 0};
        }
        first_source = first;
    }
    return evo_genome_create_graph(inputs, outputs, neurons, neuron_count, links, link_count,
                                   genome, error);
}

evo_status evo_brain_create_dense(const evo_dense *shape, const float *weights, size_t count,
                                  evo_brain **brain, evo_error *error)
{
    if (brain)
        *brain = NULL;
    if (!shape || !weights || !brain)
        return EVOI_NULL_ARGUMENT(error);
    evo_status status = check_shape(shape, count, error);
    if (status)
        return status;
    for (size_t i = 0; i < count; i++)
        if (!isfinite(weights[i]))
            return EVOI_FAIL(error, EVO_INVALID, "weight %zu is not a finite float", i);
    evo_neuron *neurons = malloc(count * sizeof *neurons);
    evo_link *links = malloc(count * sizeof *links);
    evo_genome *genome = NULL;
    if (neurons && links)
        status = unroll(shape, weights, neurons, links, &genome, error);
    else
        status = EVOI_NO_MEMORY(error);
    if (!status)
        status = evo_brain_create(genome, brain, error);
    evo_genome_destroy(genome);
    free(neurons);
    free(links);
    return status;
}

evo_status evo_brain_create_from_reals(const evo_dense *shape, const evo_genome *genome,
                                       evo_brain **brain, evo_error *error)
{
    if (brain)
        *brain = NULL;
    if (!shape || !genome || !brain)
        return EVOI_NULL_ARGUMENT(error);
    if (genome->kind != EVO_GENOME_REALS)
        return EVOI_FAIL(error, EVO_INVALID, "the genome's kind is %s, and weights must be reals",
                         evoi_methods_of(genome)->name);
    float *weights = malloc(genome->length * sizeof *weights);
    if (!weights)
        return EVOI_NO_MEMORY(error);
    evoi_float_mode mode = evoi_float_enter();
    for (size_t i = 0; i < genome->length; i++) {
        double value = ((const evoi_reals *)genome)->values[i];
        weights[i] = fabs(value) <= FLT_MAX ? (float)value : INFINITY;
    }
    evoi_float_leave(mode);
    evo_status status = evo_brain_create_dense(shape, weights, genome->length, brain, error);
    free(weights);
    return status;
}
