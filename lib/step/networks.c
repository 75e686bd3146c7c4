// The calls of step.h that concern columns of dense networks.
#include "step/step.h"

void evo_networks_read(const evo_networks *networks, size_t row, float *weights)
{
    evoi_networks_read(networks, row, weights);
}

void evo_networks_write(evo_networks *networks, size_t row, const float *weights)
{
    evoi_networks_write(networks, row, weights);
}

void evo_step_think(evo_step *step, evo_networks *networks, const bool *resting,
                    const float *inputs, float *outputs, uint8_t *choices)
{
    evoi_thinking thinking = {
        resting,        inputs,        outputs, choices, evoi_kernel_for(step->simd),
        &step->threads, &step->scratch};
    if (evoi_step_serial(step, __func__))
        evoi_networks_think(networks, &thinking, &step->error);
}

evo_brain *evo_step_brain(evo_step *step, const evo_networks *networks, size_t row,
                          const float *inputs)
{
    float *weights = evo_step_scratch(step, networks->weight_count, sizeof *weights);
    if (!weights || !evoi_networks_has(networks, row))
        return NULL;
    evoi_networks_read(networks, row, weights);
    evo_brain *brain;
    float outputs[EVO_DENSE_MAX_UNITS];
    if (!evo_brain_create_dense(&networks->shape, weights, networks->weight_count, &brain,
                                &step->error))
        evo_brain_evaluate(brain, inputs, outputs);
    return brain;
}
