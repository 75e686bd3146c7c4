// Graph genomes: building one from lists, mutating it, and comparing and crossing two.
#include "genetics/genome.h"

#include "base/mix.h"
#include "base/sort.h"
#include "base/system.h"
#include "base/text.h"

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

// Sets each neuron's layer and the genome's length. `scratch` has room for two numbers a neuron.
// Returns a link that closes a loop without being recurrent, or NULL.
static const evo_link *settle(evoi_graph *graph, uint32_t *scratch)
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
    evoi_sort(graph->links, graph->link_count, sizeof(evo_link), evoi_link_order);
    for (size_t i = 1; i < graph->link_count; i++)
        if (evoi_link_order(&graph->links[i - 1], &graph->links[i]) == 0)
            return refuse_link(building, &graph->links[i], "to", "the same link is listed twice");
    return EVO_OK;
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
        const building job = {lists, &built, fault, error};
        if (!(status = take_neurons(&job)))
            status = take_links(&job);
        const evo_link *loop = status ? NULL : settle(&built, scratch);
        if (loop)
            status = refuse_link(&job, loop, "to", "a link that closes a loop must be recurrent");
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

// A graph that is nearly full may have no place for another link.
enum { LINK_TRIES = 20 };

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

// Moves the lists to an object with room for so many more.
static evo_status grow(evoi_graph *graph, size_t neurons, size_t links, evo_error *error)
{
    evo_neuron *old = graph->neurons;
    evo_status status = copy_lists(graph, neurons, links, error);
    if (!status)
        evoi_object_give(old);
    return status;
}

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
    if (!scratch || grow(graph, 1, 2, error)) {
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
    settle(graph, scratch);
    evoi_object_give(scratch);
    return EVO_OK;
}

static evo_status mutate(evo_genome *genome, const evo_mutation *mutation, evo_random *random,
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

// What a difference of weights counts for, beside one of structure.
#define WEIGHT_IMPORTANCE 0.4

const char *const evoi_activation_names[] = {"linear",   "sigmoid", "step", "relu",
                                             "gaussian", "tanh",    NULL};

static const evoi_graph *graph_of(const evo_genome *genome)
{
    return (const evoi_graph *)genome;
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
    "graph", locus, hash, equal, alike, distance, randomize, cross, mutate,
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
