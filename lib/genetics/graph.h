// What the files on graph genomes share, and what a brain needs of one.
#ifndef EVOI_GRAPH_H
#define EVOI_GRAPH_H

#include "genetics/genome.h"

// In the order of evo_activation. Ends with NULL.
extern const char *const evoi_activation_names[];

typedef struct evoi_graph_lists {
    size_t inputs, outputs;
    const evo_neuron *neurons;
    size_t neuron_count;
    const evo_link *links;
    size_t link_count;
} evoi_graph_lists;

// What is wrong with the lists, in terms that a file's reader can turn into a place.
typedef struct evoi_graph_fault {
    const char *list; // "neurons" or "links"; NULL if the fault is in neither
    size_t index;
    const char *key; // NULL if the fault is in the list as a whole
    const char *reason;
} evoi_graph_fault;

// evo_genome_create_graph(), which also fills `fault`.
evo_status evoi_graph_create(const evoi_graph_lists *lists, evo_genome **genome,
                             evoi_graph_fault *fault, evo_error *error);

evo_genome *evoi_graph_copy(const evoi_graph *graph, evoi_heap *heap, evo_error *error);

// The index of the first neuron whose id is `id` or more.
static inline size_t evoi_neuron_place(const evoi_graph *graph, uint32_t id)
{
    size_t low = (size_t)graph->inputs + graph->outputs, high = graph->neuron_count;
    if (id < low)
        return id;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (graph->neurons[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static inline bool evoi_graph_has(const evoi_graph *graph, uint32_t id)
{
    size_t place = evoi_neuron_place(graph, id);
    return place < graph->neuron_count && graph->neurons[place].id == id;
}

// Below, at or above 0 as `first` comes before, is, or comes after `second` in a genome.
static inline int evoi_link_order(const void *first_link, const void *second_link)
{
    const evo_link *first = first_link, *second = second_link;
    uint64_t one = (uint64_t)first->to << 32 | first->from;
    uint64_t other = (uint64_t)second->to << 32 | second->from;
    return one == other ? first->recurrent - second->recurrent : one < other ? -1 : 1;
}

#endif
