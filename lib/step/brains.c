// The calls of sparse.h, and those of step.h that concern columns of dense networks.
#include "brain/brain.h"
#include "brain/sparse.h"
#include "step/step.h"

static bool is_valid(const evo_sparse *shape)
{
    return shape && shape->inputs >= 1 && shape->inputs <= EVO_SPARSE_MAX_UNITS
           && shape->outputs >= 1 && shape->outputs <= EVO_SPARSE_MAX_UNITS
           && shape->neurons <= EVO_SPARSE_MAX_UNITS && shape->links <= EVO_GENOME_MAX_LENGTH
           && (unsigned)shape->hidden <= EVO_ACTIVATION_TANH
           && (unsigned)shape->output <= EVO_ACTIVATION_TANH;
}

static bool may_run(evo_step *step, const evo_sparse *shape, const char *function)
{
    if (!is_valid(shape))
        evo_step_fail(step, EVO_CALLBACK,
                      "%s called %s with a shape that is not valid; it needs 1 to %d inputs and "
                      "outputs, at most as many neurons, at most %d links and known activations",
                      step->model->def.name, function, EVO_SPARSE_MAX_UNITS, EVO_GENOME_MAX_LENGTH);
    return !evo_step_failed(step);
}

evo_link evo_sparse_link(const evo_sparse *shape, uint32_t gene)
{
    if (!is_valid(shape))
        return (evo_link){0};
    uint32_t first_hidden = shape->inputs + shape->outputs;
    evoi_units units = evoi_units_of(shape, evoi_ends_of(0, shape->inputs),
                                     evoi_ends_of(first_hidden, first_hidden));
    evoi_ends ends = evoi_sparse_ends(gene, &units);
    return (evo_link){ends[0], ends[1], evoi_sparse_weight(gene), ends[0] >= first_hidden};
}

static evoi_sparse_kernel *kernel_for(evoi_simd simd)
{
    switch (simd) {
#if defined(__x86_64__)
    case EVOI_SSE2:
        return evoi_sparse_sse2;
    case EVOI_AVX2:
        return evoi_sparse_avx2;
#elif defined(__aarch64__)
    case EVOI_NEON:
        return evoi_sparse_neon;
#endif
    default:
        return evoi_sparse_scalar;
    }
}

void evo_step_think_sparse(evo_step *step, const evo_sparse *shape, const uint32_t *genes,
                           float *memory, const float *inputs, float *outputs, size_t count)
{
    if (may_run(step, shape, __func__))
        kernel_for(step->simd)(shape, genes, memory, inputs, outputs, count);
}

static evo_genome *make_graph(evo_step *step, const evo_sparse *shape, const uint32_t *genes)
{
    size_t firing = shape->outputs + shape->neurons, total = shape->inputs + firing, count = 0;
    evo_neuron *neurons = evo_step_scratch(step, firing, sizeof *neurons);
    evo_link *links = evo_step_scratch(step, total * firing, sizeof *links); // by target and source
    if (!links)
        return NULL;
    for (uint32_t i = 0; i < firing; i++)
        neurons[i] = (evo_neuron){.id = shape->inputs + i,
                                  .activation = i < shape->outputs ? shape->output : shape->hidden};
    for (size_t i = 0; i < shape->links; i++) {
        evo_link link = evo_sparse_link(shape, genes[i]);
        evo_link *merged = &links[(link.to - shape->inputs) * total + link.from];
        link.weight += merged->weight;
        *merged = link;
    }
    for (size_t i = 0; i < total * firing; i++)
        if (links[i].to != 0)
            links[count++] = links[i];
    evo_genome *graph;
    evo_genome_create_graph(shape->inputs, shape->outputs, neurons, firing, links, count, &graph,
                            &step->error);
    return graph;
}

evo_brain *evo_step_sparse_brain(evo_step *step, const evo_sparse *shape, const uint32_t *genes,
                                 const float *memory, const float *inputs)
{
    evo_genome *graph = may_run(step, shape, __func__) ? make_graph(step, shape, genes) : NULL;
    evo_brain *brain = NULL;
    if (graph && !evo_brain_create(graph, &brain, &step->error)) {
        float outputs[EVO_SPARSE_MAX_UNITS];
        for (size_t i = 0; i < shape->neurons; i++)
            brain->signals[shape->inputs + shape->outputs + i] = memory[i];
        evo_brain_evaluate(brain, inputs, outputs);
    }
    evo_genome_destroy(graph);
    return brain;
}

void evo_step_think(evo_step *step, evo_networks *networks, const bool *resting,
                    const float *inputs, float *outputs, uint8_t *choices)
{
    evoi_thinking thinking = {
        resting,        inputs,         outputs,    choices, evoi_kernel_for(step->simd),
        &step->threads, &step->scratch, .low = NULL};
    if (evoi_step_serial(step, __func__))
        evoi_networks_think(networks, &thinking, &step->error);
}

evo_brain *evo_step_brain(evo_step *step, const evo_networks *networks, size_t row,
                          const float *inputs)
{
    float *weights = evo_step_scratch(step, networks->weight_count, sizeof *weights);
    if (!weights || !evoi_networks_has(networks, row))
        return NULL;
    evo_networks_read(networks, row, weights);
    evo_brain *brain;
    float outputs[EVO_DENSE_MAX_UNITS];
    if (!evo_brain_create_dense(&networks->shape, weights, networks->weight_count, &brain,
                                &step->error))
        evo_brain_evaluate(brain, inputs, outputs);
    return brain;
}
