// Graph genomes: reading, copying, comparing and crossing them.
#include "genetics/graph.h"

#include "base/hash.h"
#include "base/mix.h"

#include <math.h>

// What a difference of weights counts for, beside one of structure.
#define WEIGHT_IMPORTANCE 0.4

const char *const evoi_activation_names[] = {"linear",   "sigmoid", "step", "relu",
                                             "gaussian", "tanh",    NULL};

static const evoi_graph *graph_of(const evo_genome *genome)
{
    return (const evoi_graph *)genome;
}

// Gives `graph` lists of its own, and leaves the old ones to the caller.
static evo_status copy_lists(evoi_graph *graph, size_t more_neurons, size_t more_links,
                             evo_error *error)
{
    size_t neuron_room = graph->neuron_count + more_neurons;
    size_t size =
        neuron_room * sizeof(evo_neuron) + (graph->link_count + more_links) * sizeof(evo_link);
    evo_neuron *neurons = evoi_object_take(evoi_object_heap(graph), size, error);
    if (!neurons)
        return EVO_NO_MEMORY;
    graph->links =
        memcpy(neurons + neuron_room, graph->links, graph->link_count * sizeof(evo_link));
    graph->neurons = memcpy(neurons, graph->neurons, graph->neuron_count * sizeof(evo_neuron));
    return EVO_OK;
}

evo_status evoi_graph_grow(evoi_graph *graph, size_t neurons, size_t links, evo_error *error)
{
    evo_neuron *old = graph->neurons;
    evo_status status = copy_lists(graph, neurons, links, error);
    if (!status)
        evoi_object_give(old);
    return status;
}

evo_genome *evoi_graph_copy(const evoi_graph *graph, evoi_heap *heap, evo_error *error)
{
    evoi_graph *copy = evoi_object_copy(heap, graph, sizeof *graph, error);
    if (copy && !copy_lists(copy, 0, 0, error))
        return &copy->genome;
    evoi_object_give(copy);
    return NULL;
}

static double locus(const evo_genome *genome, size_t index)
{
    const evoi_graph *graph = graph_of(genome);
    return index < graph->link_count
               ? graph->links[index].weight
               : graph->neurons[graph->inputs + index - graph->link_count].bias;
}

static uint64_t with_float(uint32_t number, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (uint64_t)number << 32 | bits;
}

static uint64_t hash(uint64_t digest, const evo_genome *genome)
{
    const evoi_graph *graph = graph_of(genome);
    digest = evoi_hash_word(digest, (uint64_t)graph->inputs << 32 | graph->outputs);
    for (size_t i = graph->inputs; i < graph->neuron_count; i++) {
        const evo_neuron *neuron = &graph->neurons[i];
        digest = evoi_hash_word(digest, neuron->id);
        digest = evoi_hash_word(digest, with_float(neuron->activation, neuron->bias));
    }
    for (size_t i = 0; i < graph->link_count; i++) {
        const evo_link *link = &graph->links[i];
        digest = evoi_hash_word(digest, (uint64_t)link->to << 32 | link->from);
        digest = evoi_hash_word(digest, with_float(link->recurrent, link->weight));
    }
    return digest;
}

static bool alike(const evo_genome *first, const evo_genome *second)
{
    return graph_of(first)->inputs == graph_of(second)->inputs
           && graph_of(first)->outputs == graph_of(second)->outputs;
}

// Both genomes' lists are sorted, so one walk finds what they share. These move `*place` up to
// where the neuron or link would stand in `graph`, and return it if it is there.
static const evo_neuron *match_neuron(const evoi_graph *graph, size_t *place, uint32_t id)
{
    while (*place < graph->neuron_count && graph->neurons[*place].id < id)
        ++*place;
    bool found = *place < graph->neuron_count && graph->neurons[*place].id == id;
    return found ? &graph->neurons[(*place)++] : NULL;
}

static const evo_link *match_link(const evoi_graph *graph, size_t *place, const evo_link *link)
{
    for (; *place < graph->link_count; ++*place) {
        int order = evoi_link_order(&graph->links[*place], link);
        if (order >= 0)
            return order == 0 ? &graph->links[(*place)++] : NULL;
    }
    return NULL;
}

static double distance(const evo_genome *first, const evo_genome *second)
{
    const evoi_graph *one = graph_of(first), *other = graph_of(second);
    size_t shared = 0, activations = 0;
    double differences = 0;
    for (size_t i = one->inputs, place = i; i < one->neuron_count; i++) {
        const evo_neuron *twin = match_neuron(other, &place, one->neurons[i].id);
        if (twin) {
            shared++;
            activations += twin->activation != one->neurons[i].activation;
            differences += fabs((double)twin->bias - one->neurons[i].bias);
        }
    }
    for (size_t i = 0, place = 0; i < one->link_count; i++) {
        const evo_link *twin = match_link(other, &place, &one->links[i]);
        if (twin) {
            shared++;
            differences += fabs((double)twin->weight - one->links[i].weight);
        }
    }
    size_t unshared = (size_t)first->length + second->length - 2 * shared;
    return (double)(unshared + activations) + WEIGHT_IMPORTANCE * differences / (double)shared;
}

static bool equal(const evo_genome *first, const evo_genome *second)
{
    return evo_genome_distance(first, second) == 0;
}

static void randomize(evo_genome *genome, evo_random *random)
{
    evoi_graph *graph = (evoi_graph *)genome;
    for (size_t i = 0; i < graph->link_count; i++)
        graph->links[i].weight = (float)evo_random_normal(random);
    for (size_t i = graph->inputs; i < graph->neuron_count; i++)
        graph->neurons[i].bias = (float)evo_random_normal(random);
}

static void cross(evo_genome *child, const evo_genome *second, evo_random *random)
{
    evoi_graph *graph = (evoi_graph *)child;
    for (size_t i = graph->inputs, place = i; i < graph->neuron_count; i++) {
        evo_neuron *neuron = &graph->neurons[i];
        const evo_neuron *twin = match_neuron(graph_of(second), &place, neuron->id);
        if (twin && evoi_draw(random) & 1) {
            neuron->activation = twin->activation;
            neuron->bias = twin->bias;
        }
    }
    for (size_t i = 0, place = 0; i < graph->link_count; i++) {
        const evo_link *twin = match_link(graph_of(second), &place, &graph->links[i]);
        if (twin && evoi_draw(random) & 1)
            graph->links[i].weight = twin->weight;
    }
}

const evoi_genome_methods evoi_graph_methods = {
    "graph", locus, hash, equal, alike, distance, randomize, cross, evoi_graph_mutate,
};

static const evoi_graph *graph_or_nothing(const evo_genome *genome)
{
    static const evoi_graph nothing;
    return genome && genome->kind == EVO_GENOME_GRAPH ? graph_of(genome) : &nothing;
}

size_t evo_genome_inputs(const evo_genome *genome)
{
    return graph_or_nothing(genome)->inputs;
}

size_t evo_genome_outputs(const evo_genome *genome)
{
    return graph_or_nothing(genome)->outputs;
}

const evo_neuron *evo_genome_neurons(const evo_genome *genome, size_t *count)
{
    if (count)
        *count = graph_or_nothing(genome)->neuron_count;
    return graph_or_nothing(genome)->neurons;
}

const evo_link *evo_genome_links(const evo_genome *genome, size_t *count)
{
    if (count)
        *count = graph_or_nothing(genome)->link_count;
    return graph_or_nothing(genome)->links;
}
