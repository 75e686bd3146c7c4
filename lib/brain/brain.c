// Compiles graphs and evaluates them.
#include "brain/brain.h"

#include "base/system.h"
#include "base/text.h"
#include "brain/lanes.h"

static evo_brain *allocate(const evoi_graph *graph, const char **names, evoi_heap *heap,
                           evo_error *error)
{
    size_t neurons = graph->neuron_count, named = names ? graph->inputs + graph->outputs : 0;
    size_t size = sizeof(evo_brain) + graph->link_count * sizeof(evo_link) + named * sizeof *names
                  + neurons * (sizeof(evo_neuron) + sizeof(evoi_instruction) + 2 * sizeof(float));
    size_t letters = 0;
    for (size_t i = 0; i < named; i++)
        letters += names[i] ? strlen(names[i]) + 1 : 0;
    evo_brain *brain = evoi_object_take(heap, size + letters, error);
    if (!brain)
        return NULL;
    const char **copies = (const char **)(brain + 1);
    for (size_t i = 0; i < named; size += names[i] ? strlen(names[i]) + 1 : 0, i++)
        copies[i] = names[i] ? memcpy((char *)brain + size, names[i], strlen(names[i]) + 1) : NULL;
    *brain = (evo_brain){.graph = *graph, .names = names ? copies : NULL};
    brain->graph.neurons = (evo_neuron *)(copies + named);
    brain->graph.links = (evo_link *)(brain->graph.neurons + neurons);
    brain->program = (evoi_instruction *)(brain->graph.links + graph->link_count);
    brain->signals = (float *)(brain->program + neurons);
    return brain;
}

// A counting sort by layer. `starts` has room for two numbers a neuron.
static void compile(evo_brain *brain, const evoi_graph *graph, uint32_t *starts)
{
    size_t layers = graph->neurons[graph->inputs].layer + 1;
    memset(starts, 0, (layers + 1) * sizeof *starts);
    for (size_t i = graph->inputs; i < graph->neuron_count; i++)
        starts[graph->neurons[i].layer + 1]++;
    for (size_t layer = 1; layer < layers; layer++)
        starts[layer] += starts[layer - 1];

    for (uint32_t i = 0, next = 0; i < graph->neuron_count; i++) {
        evo_neuron neuron = graph->neurons[i];
        uint32_t first = next;
        for (; next < graph->link_count && graph->links[next].to == neuron.id; next++) {
            evo_link *link = &brain->graph.links[next];
            *link = graph->links[next];
            link->from = (uint32_t)evoi_neuron_place(graph, link->from);
            link->to = i;
            brain->recurrent |= link->recurrent;
        }
        neuron.id = i;
        brain->graph.neurons[i] = neuron;
        if (i >= graph->inputs)
            brain->program[starts[neuron.layer]++] = (evoi_instruction){i, first, next};
    }
}

static evo_brain *build(const evoi_graph *graph, const char **names, evoi_heap *heap,
                        evo_error *error)
{
    evo_brain *brain = allocate(graph, names, heap, error);
    if (!brain)
        return NULL;
    // The signals' room is free until the reset.
    compile(brain, graph, (uint32_t *)brain->signals);
    evo_brain_reset(brain);
    return brain;
}

evo_brain *evoi_brain_copy(const evo_brain *brain, evoi_heap *heap, evo_error *error)
{
    evo_brain *copy = build(&brain->graph, brain->names, heap, error);
    if (copy)
        memcpy(copy->signals, brain->signals, brain->graph.neuron_count * sizeof(float));
    return copy;
}

evo_status evo_brain_create(const evo_genome *genome, evo_brain **brain, evo_error *error)
{
    if (brain)
        *brain = NULL;
    if (!genome || !brain)
        return EVOI_NULL_ARGUMENT(error);
    if (genome->kind != EVO_GENOME_GRAPH)
        return EVOI_FAIL(error, EVO_INVALID, "the genome's kind is %s, and a brain needs a graph",
                         evoi_methods_of(genome)->name);
    *brain = build((const evoi_graph *)genome, NULL, evoi_object_heap(genome), error);
    return *brain ? EVO_OK : EVO_NO_MEMORY;
}

evo_status evo_brain_clone(const evo_brain *brain, evo_brain **copy, evo_error *error)
{
    if (copy)
        *copy = NULL;
    if (!brain || !copy)
        return EVOI_NULL_ARGUMENT(error);
    *copy = evoi_brain_copy(brain, evoi_object_heap(brain), error);
    return *copy ? EVO_OK : EVO_NO_MEMORY;
}

void evo_brain_destroy(evo_brain *brain)
{
    evoi_object_give(brain);
}

size_t evo_brain_inputs(const evo_brain *brain)
{
    return brain ? brain->graph.inputs : 0;
}

size_t evo_brain_outputs(const evo_brain *brain)
{
    return brain ? brain->graph.outputs : 0;
}

const char *evo_brain_name(const evo_brain *brain, size_t id)
{
    bool is_named = brain && brain->names && id < brain->graph.inputs + brain->graph.outputs;
    return is_named ? brain->names[id] : NULL;
}

// `recurrent` is a constant at each call, so that a brain without memory pays nothing for it.
static inline __attribute__((always_inline)) void run(evo_brain *brain, const float *inputs,
                                                      float *outputs, bool recurrent)
{
    const evoi_graph *graph = &brain->graph;
    size_t count = graph->neuron_count, input_count = graph->inputs;
    float *signals = brain->signals;
    if (recurrent)
        memcpy(signals + count, signals, count * sizeof *signals);
    for (size_t i = 0; i < input_count; i++)
        signals[i] = inputs[i];
    for (size_t i = 0; i < count - input_count; i++) {
        evoi_instruction instruction = brain->program[i];
        float sum = 0;
        for (size_t next = instruction.first; next < instruction.end; next++) {
            const evo_link *link = &graph->links[next];
            sum += link->weight * signals[link->from + (recurrent && link->recurrent ? count : 0)];
        }
        const evo_neuron *neuron = &graph->neurons[instruction.neuron];
        signals[instruction.neuron] = evoi_activate(neuron->activation, sum + neuron->bias);
    }
    for (size_t i = 0; i < graph->outputs; i++)
        outputs[i] = signals[input_count + i];
}

void evo_brain_evaluate_batch(evo_brain *brain, const float *inputs, float *outputs, size_t count)
{
    if (!brain || !inputs || !outputs)
        return;
    evoi_float_mode mode = evoi_float_enter();
    for (size_t row = 0; row < count; row++) {
        if (brain->recurrent)
            run(brain, inputs, outputs, true);
        else
            run(brain, inputs, outputs, false);
        inputs += brain->graph.inputs;
        outputs += brain->graph.outputs;
    }
    evoi_float_leave(mode);
}

void evo_brain_evaluate(evo_brain *brain, const float *inputs, float *outputs)
{
    evo_brain_evaluate_batch(brain, inputs, outputs, 1);
}

void evo_brain_reset(evo_brain *brain)
{
    if (brain)
        memset(brain->signals, 0, brain->graph.neuron_count * sizeof(float));
}

const evo_genome *evo_brain_graph(const evo_brain *brain)
{
    return brain ? &brain->graph.genome : NULL;
}

const float *evo_brain_signals(const evo_brain *brain, size_t *count)
{
    if (count)
        *count = brain ? brain->graph.neuron_count : 0;
    return brain ? brain->signals : NULL;
}

evo_status evo_brain_write_json(const evo_brain *brain, evo_buffer *text, evo_error *error)
{
    if (!brain || !text)
        return EVOI_NULL_ARGUMENT(error);
    return evo_genome_write_json(&brain->graph.genome, text, error);
}

evo_status evo_brain_parse(const void *bytes, size_t size, const char *name, evo_brain **brain,
                           evo_error *error)
{
    if (!brain)
        return EVOI_NULL_ARGUMENT(error);
    *brain = NULL;
    evo_json *json = NULL;
    evo_genome *genome = NULL;
    evo_status status = evo_json_parse(bytes, size, name, &json, error);
    if (!status)
        status = evoi_genome_from_json(json, EVO_GENOME_GRAPH, &genome, error);
    if (!status)
        status = evo_brain_create(genome, brain, error);
    evo_genome_destroy(genome);
    evo_json_destroy(json);
    return status;
}

evo_status evo_brain_load(const char *path, evo_brain **brain, evo_error *error)
{
    if (!brain)
        return EVOI_NULL_ARGUMENT(error);
    *brain = NULL;
    evo_buffer text = {0};
    evo_status status = evo_buffer_load(&text, path, error);
    if (!status)
        status = evo_brain_parse(text.data, text.size, path, brain, error);
    evo_buffer_free(&text);
    return status;
}
