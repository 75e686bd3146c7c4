// Mutates a graph's weights, links, neurons and activations.
#include "base/mix.h"
#include "genetics/graph.h"

// A graph that is nearly full may have no place for another link.
enum { LINK_TRIES = 20 };

static size_t first_hidden(const evoi_graph *graph)
{
    return (size_t)graph->inputs + graph->outputs;
}

static size_t draw_from(evo_random *random, size_t first, size_t end)
{
    return first + (size_t)evo_random_below(random, end - first);
}

static evo_activation draw_activation(uint32_t allowed, evo_random *random)
{
    for (size_t skip = draw_from(random, 0, (size_t)__builtin_popcount(allowed)); skip > 0; skip--)
        allowed &= allowed - 1;
    return (evo_activation)__builtin_ctz(allowed);
}

// False if the graph has that link already.
static bool insert_link(evoi_graph *graph, evo_link link)
{
    size_t place = 0;
    while (place < graph->link_count && evoi_link_order(&graph->links[place], &link) < 0)
        place++;
    if (place < graph->link_count && evoi_link_order(&graph->links[place], &link) == 0)
        return false;
    memmove(&graph->links[place + 1], &graph->links[place],
            (graph->link_count++ - place) * sizeof link);
    graph->links[place] = link;
    return true;
}

static evo_link take_link(evoi_graph *graph, evo_random *random)
{
    size_t place = draw_from(random, 0, graph->link_count);
    evo_link link = graph->links[place];
    memmove(&graph->links[place], &graph->links[place + 1],
            (--graph->link_count - place) * sizeof link);
    return link;
}

// Layers rise along every path, so a link that leads to no lower layer closes no loop.
static void add_link(evoi_graph *graph, const evo_mutation *mutation, evo_random *random)
{
    for (int attempt = 0; attempt < LINK_TRIES; attempt++) {
        const evo_neuron *from = &graph->neurons[draw_from(random, 0, graph->neuron_count)];
        const evo_neuron *to =
            &graph->neurons[draw_from(random, graph->inputs, graph->neuron_count)];
        bool from_output = from->id - graph->inputs < graph->outputs;
        bool recurrent = from == to || from_output || from->layer > to->layer;
        if (recurrent && !mutation->recurrent)
            continue;
        float weight = (float)(mutation->spread * evo_random_normal(random));
        if (insert_link(graph, (evo_link){from->id, to->id, weight + 0.0f, recurrent}))
            return;
    }
}

// Splitting the same link gives the same id in any lineage, pool or process. So crossover can line
// up what arose twice, without a shared record of innovations.
static uint32_t id_for_split(const evoi_graph *graph, evo_link link)
{
    evo_random ids = {.key = evoi_key_branch((uint64_t)link.to << 32 | link.from, link.recurrent)};
    for (;;) {
        uint32_t id = (uint32_t)(evoi_draw(&ids) >> 33);
        if (!evoi_graph_has(graph, id))
            return id;
    }
}

static void add_neuron(evoi_graph *graph, const evo_mutation *mutation, evo_random *random)
{
    evo_link old = take_link(graph, random);
    evo_neuron neuron = {.id = id_for_split(graph, old),
                         .activation = draw_activation(mutation->activations, random)};
    size_t place = evoi_neuron_place(graph, neuron.id);
    memmove(&graph->neurons[place + 1], &graph->neurons[place],
            (graph->neuron_count++ - place) * sizeof neuron);
    graph->neurons[place] = neuron;
    insert_link(graph, (evo_link){old.from, neuron.id, 1, old.recurrent});
    insert_link(graph, (evo_link){neuron.id, old.to, old.weight, false});
}

static void remove_neuron(evoi_graph *graph, evo_random *random)
{
    size_t place = draw_from(random, first_hidden(graph), graph->neuron_count);
    uint32_t id = graph->neurons[place].id, kept = 0;
    memmove(&graph->neurons[place], &graph->neurons[place + 1],
            (--graph->neuron_count - place) * sizeof(evo_neuron));
    for (size_t i = 0; i < graph->link_count; i++)
        if (graph->links[i].from != id && graph->links[i].to != id)
            graph->links[kept++] = graph->links[i];
    graph->link_count = kept;
}

static evo_status mutate_structure(evoi_graph *graph, const evo_mutation *mutation,
                                   evo_random *random, evo_error *error)
{
    bool link_added = evoi_draw_unit(random) < mutation->add_link;
    bool link_removed = evoi_draw_unit(random) < mutation->remove_link;
    bool neuron_added = evoi_draw_unit(random) < mutation->add_neuron;
    bool neuron_removed = evoi_draw_unit(random) < mutation->remove_neuron;
    if (!link_added && !link_removed && !neuron_added && !neuron_removed)
        return EVO_OK;
    size_t size = 2 * ((size_t)graph->neuron_count + 1) * sizeof(uint32_t);
    uint32_t *scratch = evoi_object_take(evoi_object_heap(graph), size, error);
    if (!scratch || evoi_graph_grow(graph, 1, 2, error)) {
        evoi_object_give(scratch);
        return EVO_NO_MEMORY;
    }
    // First, while the layers are still right.
    if (link_added && graph->link_count < EVO_GENOME_MAX_LENGTH)
        add_link(graph, mutation, random);
    if (link_removed && graph->link_count > 0)
        take_link(graph, random);
    if (neuron_removed && graph->neuron_count > first_hidden(graph))
        remove_neuron(graph, random);
    if (neuron_added && graph->link_count > 0 && graph->link_count < EVO_GENOME_MAX_LENGTH
        && graph->neuron_count < EVO_GENOME_MAX_NEURONS)
        add_neuron(graph, mutation, random);
    evoi_graph_settle(graph, scratch);
    evoi_object_give(scratch);
    return EVO_OK;
}

evo_status evoi_graph_mutate(evo_genome *genome, const evo_mutation *mutation, evo_random *random,
                             evo_error *error)
{
    evoi_graph *graph = (evoi_graph *)genome;
    if (mutate_structure(graph, mutation, random, error))
        return EVO_NO_MEMORY;
    if (graph->neuron_count > first_hidden(graph)
        && evoi_draw_unit(random) < mutation->change_activation) {
        size_t place = draw_from(random, first_hidden(graph), graph->neuron_count);
        graph->neurons[place].activation = draw_activation(mutation->activations, random);
    }
    size_t length = genome->length;
    for (size_t i = 0; (i = evoi_next_mutation(random, mutation->rate, i, length)) < length; i++) {
        float *locus = i < graph->link_count
                           ? &graph->links[i].weight
                           : &graph->neurons[graph->inputs + i - graph->link_count].bias;
        *locus += (float)(mutation->spread * evo_random_normal(random));
    }
    return EVO_OK;
}
