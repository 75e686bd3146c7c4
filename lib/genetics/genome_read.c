// Reads a genome from JSON.
#include "base/cpu.h"
#include "base/error.h"
#include "base/json.h"
#include "genetics/graph.h"

#include <float.h>
#include <stdlib.h>

// In the order of evo_genome_kind.
static const char *const kind_names[] = {"bits", "reals", "graph", NULL};

// Zeroed room, or NULL if this or an earlier step has failed.
static void *take(evo_node node, size_t count, size_t size)
{
    if (node.error->status)
        return NULL;
    void *items = calloc(count + 1, size);
    if (!items)
        evo_error_set(node.error, EVO_NO_MEMORY, "out of memory");
    return items;
}

// Reports what a constructor has refused as a fault of `node`.
static void blame(evo_node node, const evo_error *refusal)
{
    if (refusal->status == EVO_INVALID)
        evo_node_fail(node, "%s", refusal->message);
    else if (refusal->status)
        *node.error = *refusal;
}

static bool present(evo_node node)
{
    return evo_node_type_of(node) != EVO_NODE_ABSENT;
}

static evo_genome *read_bits(evo_node node)
{
    evoi_node_refuse_unknown(node, (const char *const[]){"kind", "bits", NULL});
    evo_node bits = evo_node_get(node, "bits");
    const char *text = evo_node_text(bits);
    evo_genome *genome = NULL;
    evo_error refusal;
    if (!node.error->status && evo_genome_parse_bits(text, &genome, &refusal))
        blame(bits, &refusal);
    return genome;
}

// A bound is one number for all loci, or a list with one for each.
static double read_bound(evo_node bound, size_t locus, size_t length, double least)
{
    if (evo_node_type_of(bound) == EVO_NODE_ARRAY && evo_node_length(bound, length, length))
        bound = evo_node_at(bound, locus);
    return evo_node_real(bound, least, EVOI_LARGEST_BOUND);
}

static double read_share(evo_node node)
{
    return present(node) ? evo_node_real(node, 0, 1) : 0;
}

static evo_genome *read_reals(evo_node node)
{
    evoi_node_refuse_unknown(
        node, (const char *const[]){"kind", "values", "low", "high", "rate", "spread", NULL});
    evo_node list = evo_node_get(node, "values");
    evo_node low = evo_node_get(node, "low"), high = evo_node_get(node, "high");
    double rate = read_share(evo_node_get(node, "rate"));
    double spread = read_share(evo_node_get(node, "spread"));
    size_t length = evo_node_length(list, 1, EVO_GENOME_MAX_LENGTH);
    double *values = take(node, length, sizeof *values);
    evo_bounds *bounds = take(node, length, sizeof *bounds);
    for (size_t i = 0; values && bounds && i < length; i++) {
        bounds[i].low = read_bound(low, i, length, -EVOI_LARGEST_BOUND);
        bounds[i].high = read_bound(high, i, length, bounds[i].low);
        values[i] = evo_node_real(evo_node_at(list, i), bounds[i].low, bounds[i].high);
    }
    evo_genome *genome = NULL;
    if (!node.error->status
        && !evo_genome_create_reals(values, length, bounds, length, &genome, node.error)) {
        ((evoi_reals *)genome)->rate = rate;
        ((evoi_reals *)genome)->spread = spread;
    }
    free(values);
    free(bounds);
    return genome;
}

static uint32_t read_id(evo_node node, const char *key)
{
    return (uint32_t)evo_node_integer(evo_node_get(node, key), 0, UINT32_MAX);
}

static float read_float(evo_node node, const char *key)
{
    return (float)evo_node_real(evo_node_get(node, key), -FLT_MAX, FLT_MAX);
}

static void read_neuron(evo_node node, evo_neuron *neuron)
{
    evoi_node_refuse_unknown(node, (const char *const[]){"id", "activation", "bias", NULL});
    neuron->id = read_id(node, "id");
    neuron->activation =
        (evo_activation)evo_node_choice(evo_node_get(node, "activation"), evoi_activation_names);
    neuron->bias = read_float(node, "bias");
}

static void read_link(evo_node node, evo_link *link)
{
    evoi_node_refuse_unknown(node,
                             (const char *const[]){"from", "to", "weight", "recurrent", NULL});
    link->from = read_id(node, "from");
    link->to = read_id(node, "to");
    link->weight = read_float(node, "weight");
    evo_node recurrent = evo_node_get(node, "recurrent");
    link->recurrent = present(recurrent) && evo_node_flag(recurrent);
}

static evo_genome *create_graph(evo_node node, const evoi_graph_lists *lists)
{
    evo_genome *genome;
    evoi_graph_fault fault;
    evo_error refusal;
    if (!evoi_graph_create(lists, &genome, &fault, &refusal))
        return genome;
    if (fault.key)
        evo_node_fail(
            evo_node_get(evo_node_at(evo_node_get(node, fault.list), fault.index), fault.key), "%s",
            fault.reason);
    else
        blame(fault.list ? evo_node_get(node, fault.list) : node, &refusal);
    return NULL;
}

static evo_genome *read_graph(evo_node node)
{
    enum { MOST = EVO_GENOME_MAX_NEURONS };
    evoi_node_refuse_unknown(
        node, (const char *const[]){"kind", "inputs", "outputs", "neurons", "links", NULL});
    int64_t inputs = evo_node_integer(evo_node_get(node, "inputs"), 1, MOST - 1);
    int64_t outputs = evo_node_integer(evo_node_get(node, "outputs"), 1, MOST - inputs);
    evo_node neuron_list = evo_node_get(node, "neurons"), link_list = evo_node_get(node, "links");
    size_t neuron_count = evo_node_length(neuron_list, 1, MOST);
    size_t link_count = evo_node_length(link_list, 0, EVO_GENOME_MAX_LENGTH);
    evo_neuron *neurons = take(node, neuron_count, sizeof *neurons);
    evo_link *links = take(node, link_count, sizeof *links);
    for (size_t i = 0; neurons && i < neuron_count; i++)
        read_neuron(evo_node_at(neuron_list, i), &neurons[i]);
    for (size_t i = 0; links && i < link_count; i++)
        read_link(evo_node_at(link_list, i), &links[i]);
    evoi_graph_lists lists = {(size_t)inputs, (size_t)outputs, neurons,
                              neuron_count,   links,           link_count};
    evo_genome *genome = node.error->status ? NULL : create_graph(node, &lists);
    free(neurons);
    free(links);
    return genome;
}

evo_genome *evoi_node_genome(evo_node node)
{
    int kind = EVO_GENOME_BITS + evo_node_choice(evo_node_get(node, "kind"), kind_names);
    evoi_float_mode mode = evoi_float_enter();
    evo_genome *genome = kind == EVO_GENOME_BITS    ? read_bits(node)
                         : kind == EVO_GENOME_REALS ? read_reals(node)
                                                    : read_graph(node);
    evoi_float_leave(mode);
    return genome;
}

evo_genome **evoi_node_genomes(evo_node list, size_t *count)
{
    *count = evo_node_length(list, 0, SIZE_MAX);
    evo_genome **genomes = take(list, *count, sizeof *genomes);
    for (size_t i = 0; genomes && i < *count && !list.error->status; i++)
        genomes[i] = evoi_node_genome(evo_node_at(list, i));
    if (!list.error->status)
        return genomes;
    evo_genomes_destroy(genomes, *count);
    return NULL;
}

evo_status evoi_genome_from_json(const evo_json *json, evo_genome_kind kind, evo_genome **genome,
                                 evo_error *error)
{
    evo_error outcome = {0};
    evo_node root = evo_json_root(json, &outcome);
    if (kind)
        evo_node_choice(evo_node_get(root, "kind"),
                        (const char *const[]){kind_names[kind - EVO_GENOME_BITS], NULL});
    *genome = evoi_node_genome(root);
    return evoi_error_pass(&outcome, error);
}

evo_status evo_genome_parse(const void *bytes, size_t size, const char *name, evo_genome **genome,
                            evo_error *error)
{
    if (!genome)
        return EVOI_NULL_ARGUMENT(error);
    *genome = NULL;
    evo_json *json = NULL;
    evo_status status = evo_json_parse(bytes, size, name, &json, error);
    if (!status)
        status = evoi_genome_from_json(json, 0, genome, error);
    evo_json_destroy(json);
    return status;
}

evo_status evo_genome_load(const char *path, evo_genome **genome, evo_error *error)
{
    if (!genome)
        return EVOI_NULL_ARGUMENT(error);
    *genome = NULL;
    evo_buffer text = {0};
    evo_status status = evo_buffer_load(&text, path, error);
    if (!status)
        status = evo_genome_parse(text.data, text.size, path, genome, error);
    evo_buffer_free(&text);
    return status;
}
