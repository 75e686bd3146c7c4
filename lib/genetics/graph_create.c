// Builds a graph genome from lists: sorts them, checks them and finds the layers.
#include "base/cpu.h"
#include "base/error.h"
#include "base/sort.h"
#include "genetics/graph.h"

#include <math.h>
#include <stdlib.h>

#define UNSEEN UINT32_MAX
#define ON_THE_PATH (UINT32_MAX - 1)

// One more than the highest layer that feeds a neuron whose links start at `first`.
static uint32_t layer_after_sources(const evoi_graph *graph, size_t first, uint32_t id)
{
    uint32_t highest = 0;
    for (size_t i = first; i < graph->link_count && graph->links[i].to == id; i++) {
        uint32_t layer = graph->neurons[evoi_neuron_place(graph, graph->links[i].from)].layer;
        if (!graph->links[i].recurrent && layer > highest)
            highest = layer;
    }
    return highest + 1;
}

// A depth-first walk against the links, on a stack of our own because chains can be long.
// `next` holds each neuron's first link that has not been followed.
static const evo_link *settle_from(evoi_graph *graph, uint32_t start, uint32_t *next,
                                   uint32_t *path)
{
    size_t depth = 0;
    path[depth++] = start;
    while (depth > 0) {
        uint32_t index = path[depth - 1];
        evo_neuron *neuron = &graph->neurons[index];
        neuron->layer = ON_THE_PATH;
        if (next[index] == graph->link_count || graph->links[next[index]].to != neuron->id) {
            while (next[index] > 0 && graph->links[next[index] - 1].to == neuron->id)
                next[index]--;
            neuron->layer = layer_after_sources(graph, next[index], neuron->id);
            depth--;
            continue;
        }
        const evo_link *link = &graph->links[next[index]++];
        size_t source = evoi_neuron_place(graph, link->from);
        if (!link->recurrent && graph->neurons[source].layer == ON_THE_PATH)
            return link;
        if (!link->recurrent && graph->neurons[source].layer == UNSEEN)
            path[depth++] = (uint32_t)source;
    }
    return NULL;
}

const evo_link *evoi_graph_settle(evoi_graph *graph, uint32_t *scratch)
{
    graph->genome.length = graph->link_count + graph->neuron_count - graph->inputs;
    for (uint32_t i = 0, link = 0; i < graph->neuron_count; i++) {
        graph->neurons[i].layer = i < graph->inputs ? 0 : UNSEEN;
        scratch[i] = link;
        while (link < graph->link_count && graph->links[link].to == graph->neurons[i].id)
            link++;
    }
    uint32_t first_hidden = graph->inputs + graph->outputs, deepest = 0;
    for (uint32_t i = first_hidden; i < graph->neuron_count; i++) {
        const evo_link *loop = graph->neurons[i].layer == UNSEEN
                                   ? settle_from(graph, i, scratch, scratch + graph->neuron_count)
                                   : NULL;
        if (loop)
            return loop;
        deepest = graph->neurons[i].layer > deepest ? graph->neurons[i].layer : deepest;
    }
    for (uint32_t i = graph->inputs; i < first_hidden; i++)
        graph->neurons[i].layer = deepest + 1;
    return NULL;
}

typedef struct building {
    const evoi_graph_lists *lists;
    evoi_graph *graph;
    evoi_graph_fault *fault;
    evo_error *error;
} building;

static evo_status refuse_neuron(const building *building, size_t index, const char *key,
                                const char *reason)
{
    *building->fault = (evoi_graph_fault){"neurons", index, key, reason};
    return EVOI_FAIL(building->error, EVO_INVALID, "neuron %u has a wrong \"%s\"; %s",
                     building->lists->neurons[index].id, key, reason);
}

static evo_status refuse_link(const building *building, const evo_link *link, const char *key,
                              const char *reason)
{
    size_t index = building->lists->link_count - 1;
    while (evoi_link_order(&building->lists->links[index], link) != 0)
        index--;
    *building->fault = (evoi_graph_fault){"links", index, key, reason};
    return EVOI_FAIL(building->error, EVO_INVALID, "the link from %u to %u has a wrong \"%s\"; %s",
                     link->from, link->to, key, reason);
}

// Ties are refused after sorting, so their order does not matter.
static int compare_neurons(const void *first, const void *second)
{
    uint32_t one = ((const evo_neuron *)first)->id, other = ((const evo_neuron *)second)->id;
    return (one > other) - (one < other);
}

static evo_status take_neurons(const building *building)
{
    const evoi_graph_lists *lists = building->lists;
    evoi_graph *graph = building->graph;
    for (uint32_t id = 0; id < graph->inputs; id++)
        graph->neurons[graph->neuron_count++] = (evo_neuron){.id = id};
    for (size_t i = 0; i < lists->neuron_count; i++) {
        evo_neuron neuron = lists->neurons[i];
        if ((unsigned)neuron.activation > EVO_ACTIVATION_TANH)
            return refuse_neuron(building, i, "activation", "there is no such function");
        if (!isfinite(neuron.bias))
            return refuse_neuron(building, i, "bias", "it must be finite");
        if (neuron.id < graph->inputs
            && (neuron.activation != EVO_ACTIVATION_LINEAR || neuron.bias != 0))
            return refuse_neuron(building, i, "id", "that is an input, so linear and without bias");
        neuron.bias += 0.0f; // turns -0, which JSON loses, into 0
        if (neuron.id >= graph->inputs)
            graph->neurons[graph->neuron_count++] = neuron;
    }
    evoi_sort(graph->neurons, graph->neuron_count, sizeof(evo_neuron), compare_neurons);
    for (size_t i = graph->inputs + 1; i < graph->neuron_count; i++) {
        if (graph->neurons[i].id != graph->neurons[i - 1].id)
            continue;
        size_t index = lists->neuron_count;
        while (--index > 0 && lists->neurons[index].id != graph->neurons[i].id)
            continue;
        return refuse_neuron(building, index, "id", "another neuron has the same");
    }
    for (uint32_t id = graph->inputs; id < graph->inputs + graph->outputs; id++) {
        if (id >= graph->neuron_count || graph->neurons[id].id != id) {
            *building->fault = (evoi_graph_fault){"neurons", .reason = "it must list every output"};
            return EVOI_FAIL(building->error, EVO_INVALID, "neuron %u, an output, is missing", id);
        }
    }
    if (graph->neuron_count > EVO_GENOME_MAX_NEURONS)
        return refuse_neuron(building, lists->neuron_count - 1, "id", "there are too many neurons");
    return EVO_OK;
}

static evo_status take_links(const building *building)
{
    evoi_graph *graph = building->graph;
    for (size_t i = 0; i < building->lists->link_count; i++) {
        evo_link link = building->lists->links[i];
        if (!evoi_graph_has(graph, link.from))
            return refuse_link(building, &link, "from", "no neuron has that id");
        if (!evoi_graph_has(graph, link.to))
            return refuse_link(building, &link, "to", "no neuron has that id");
        if (link.to < graph->inputs)
            return refuse_link(building, &link, "to", "no link may lead to an input");
        if (!link.recurrent && link.from - graph->inputs < graph->outputs)
            return refuse_link(building, &link, "from", "a link from an output must be recurrent");
        if (!isfinite(link.weight))
            return refuse_link(building, &link, "weight", "it must be finite");
        link.weight += 0.0f;
        graph->links[graph->link_count++] = link;
    }
    evoi_sort(graph->links, graph->link_count, sizeof(evo_link), evoi_compare_links);
    for (size_t i = 1; i < graph->link_count; i++)
        if (evoi_link_order(&graph->links[i - 1], &graph->links[i]) == 0)
            return refuse_link(building, &graph->links[i], "to", "the same link is listed twice");
    return EVO_OK;
}

static evo_status build(const building *building, uint32_t *scratch)
{
    evo_status status = take_neurons(building);
    if (!status)
        status = take_links(building);
    const evo_link *loop = status ? NULL : evoi_graph_settle(building->graph, scratch);
    if (loop)
        return refuse_link(building, loop, "to", "a link that closes a loop must be recurrent");
    return status;
}

static evo_status check_sizes(const evoi_graph_lists *lists, evo_error *error)
{
    enum { MOST = EVO_GENOME_MAX_NEURONS };
    if (lists->inputs < 1 || lists->outputs < 1 || lists->inputs > MOST
        || lists->outputs > MOST - lists->inputs || lists->neuron_count > MOST)
        return EVOI_FAIL(error, EVO_INVALID,
                         "a graph has at least 1 input and 1 output, and at most %d neurons; "
                         "this has %zu inputs, %zu outputs and %zu neurons listed",
                         MOST, lists->inputs, lists->outputs, lists->neuron_count);
    if (lists->link_count > EVO_GENOME_MAX_LENGTH)
        return EVOI_FAIL(error, EVO_INVALID, "a graph has at most %d links, not %zu",
                         EVO_GENOME_MAX_LENGTH, lists->link_count);
    return EVO_OK;
}

// Fills `graph`, with lists from its own heap. On failure it is as it was.
static evo_status fill(evoi_graph *graph, const evoi_graph_lists *lists, evoi_graph_fault *fault,
                       evo_error *error)
{
    evo_status status = check_sizes(lists, error);
    if (status)
        return status;
    evoi_heap *heap = evoi_object_heap(graph);
    size_t room = lists->inputs + lists->neuron_count;
    evo_neuron *neurons = evoi_object_take(
        heap, room * sizeof(evo_neuron) + lists->link_count * sizeof(evo_link), error);
    uint32_t *scratch = neurons ? evoi_object_take(heap, 2 * room * sizeof *scratch, error) : NULL;
    status = EVO_NO_MEMORY;
    if (scratch) {
        evoi_graph built = {.genome.kind = EVO_GENOME_GRAPH,
                            .inputs = (uint32_t)lists->inputs,
                            .outputs = (uint32_t)lists->outputs,
                            .neurons = neurons,
                            .links = (evo_link *)(neurons + room)};
        evoi_float_mode mode = evoi_float_enter();
        status = build(&(building){lists, &built, fault, error}, scratch);
        evoi_float_leave(mode);
        if (!status) {
            neurons = graph->neurons;
            *graph = built;
        }
    }
    evoi_object_give(scratch);
    evoi_object_give(neurons);
    return status;
}

evo_status evoi_graph_create(const evoi_graph_lists *lists, evo_genome **genome,
                             evoi_graph_fault *fault, evo_error *error)
{
    *genome = NULL;
    *fault = (evoi_graph_fault){0};
    evoi_graph *graph = evoi_object_copy(NULL, &(evoi_graph){0}, sizeof *graph, error);
    evo_status status = graph ? fill(graph, lists, fault, error) : EVO_NO_MEMORY;
    if (status)
        evoi_object_give(graph);
    else
        *genome = &graph->genome;
    return status;
}

evo_status evo_genome_set_graph(evo_genome *genome, const evo_neuron *neurons, size_t neuron_count,
                                const evo_link *links, size_t link_count, evo_error *error)
{
    if (!genome || !neurons || (!links && link_count > 0))
        return EVOI_NULL_ARGUMENT(error);
    if (genome->kind != EVO_GENOME_GRAPH)
        return EVOI_FAIL(error, EVO_INVALID, "the genome's kind is %s, not graph",
                         evoi_methods_of(genome)->name);
    evoi_graph *graph = (evoi_graph *)genome;
    evoi_graph_lists lists = {graph->inputs, graph->outputs, neurons,
                              neuron_count,  links,          link_count};
    return fill(graph, &lists, &(evoi_graph_fault){0}, error);
}

evo_status evo_genome_create_graph(size_t inputs, size_t outputs, const evo_neuron *neurons,
                                   size_t neuron_count, const evo_link *links, size_t link_count,
                                   evo_genome **genome, evo_error *error)
{
    if (genome)
        *genome = NULL;
    if (!genome || !neurons || (!links && link_count > 0))
        return EVOI_NULL_ARGUMENT(error);
    evoi_graph_lists lists = {inputs, outputs, neurons, neuron_count, links, link_count};
    return evoi_graph_create(&lists, genome, &(evoi_graph_fault){0}, error);
}

evo_status evo_genome_create_minimal(size_t inputs, size_t outputs, evo_activation activation,
                                     evo_genome **genome, evo_error *error)
{
    if (!genome)
        return EVOI_NULL_ARGUMENT(error);
    *genome = NULL;
    size_t link_count = outputs && inputs > SIZE_MAX / outputs ? SIZE_MAX : inputs * outputs;
    evo_status status =
        check_sizes(&(evoi_graph_lists){inputs, outputs, NULL, outputs, NULL, link_count}, error);
    if (status)
        return status;
    evo_neuron *neurons = malloc(outputs * sizeof(evo_neuron) + link_count * sizeof(evo_link));
    if (!neurons)
        return EVOI_NO_MEMORY(error);
    evo_link *links = (evo_link *)(neurons + outputs);
    for (size_t output = 0; output < outputs; output++) {
        uint32_t id = (uint32_t)(inputs + output);
        neurons[output] = (evo_neuron){.id = id, .activation = activation};
        for (uint32_t input = 0; input < inputs; input++)
            links[output * inputs + input] = (evo_link){.from = input, .to = id};
    }
    status = evo_genome_create_graph(inputs, outputs, neurons, outputs, links, link_count, genome,
                                     error);
    free(neurons);
    return status;
}
