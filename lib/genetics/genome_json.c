// Genomes as JSON, one or a set. A graph is written with a line for each neuron and link.
#include "base/json.h"
#include "base/system.h"
#include "base/text.h"
#include "genetics/genome.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    return evo_node_type_of(node) ? evo_node_real(node, 0, 1) : 0;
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
    link->recurrent = evo_node_type_of(recurrent) && evo_node_flag(recurrent);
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

// Reads a genome that is part of a larger document. On failure: NULL, and the node's error is set.
static evo_genome *node_genome(evo_node node)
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
        genomes[i] = node_genome(evo_node_at(list, i));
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
    *genome = node_genome(root);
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

// Reads a set of genomes from JSON. A parsed document takes six times the memory of its text, so
// the genomes are parsed one at a time. What is left then, such as a genome with a mistake in it,
// is parsed as one document in which lines and indices are still those of the file.

typedef struct reader {
    const char *next, *end;
    evo_buffer rest; // with a 0 and its line ends in place of each genome that has been read
    evo_genome **set;
    size_t count;
    evo_error error;
} reader;

// Moves past blanks, and past `token` if that comes next.
static bool skip(reader *r, const char *token)
{
    const char *start = r->next;
    while (r->next < r->end && *r->next && strchr(" \t\r\n", *r->next))
        r->next++;
    size_t length = strlen(token);
    bool found = (size_t)(r->end - r->next) >= length && memcmp(r->next, token, length) == 0;
    r->next += found ? length : 0;
    evo_buffer_append(&r->rest, start, (size_t)(r->next - start));
    return found;
}

// The list's room is the power of two above its count.
static bool add(reader *r, evo_genome *genome)
{
    evo_genome **set = r->set;
    if (genome && (r->count & (r->count + 1)) == 0
        && !(set = realloc(set, 2 * (r->count + 1) * sizeof *set))) {
        evo_genome_destroy(genome);
        (void)EVOI_NO_MEMORY(&r->error);
        return false;
    }
    r->set = set;
    if (genome)
        r->set[r->count++] = genome;
    return genome;
}

// No sound genome has a brace inside a string.
static bool read_alone(reader *r)
{
    skip(r, "");
    const char *after = r->next;
    for (size_t depth = 0; after < r->end && (depth > 0 || (after == r->next && *after == '{'));
         after++)
        depth += (size_t)(*after == '{') - (*after == '}');
    evo_json *json;
    evo_error ignored = {0};
    if (evo_json_parse(r->next, (size_t)(after - r->next), "", &json, NULL))
        return false;
    evo_genome *genome = node_genome(evo_json_root(json, &ignored));
    evo_json_destroy(json);
    if (!add(r, genome))
        return false;
    evoi_buffer_text(&r->rest, "0 ");
    for (; r->next < after; r->next++)
        if (*r->next == '\n')
            evoi_buffer_text(&r->rest, "\n");
    return true;
}

static void read_rest(reader *r, const char *name)
{
    evo_json *json;
    evo_buffer_append(&r->rest, r->next, (size_t)(r->end - r->next));
    if (r->error.status || evoi_buffer_status(&r->rest, &r->error)
        || evo_json_parse(r->rest.data, r->rest.size, name, &json, &r->error))
        return;
    evo_node root = evo_json_root(json, &r->error), list = evo_node_get(root, "genomes");
    if (evo_node_type_of(evo_node_get(root, "kind"))) {
        add(r, node_genome(root));
    } else {
        evoi_node_refuse_unknown(root, (const char *const[]){"genomes", NULL});
        size_t length = evo_node_length(list, 0, INT32_MAX);
        while (r->count < length && add(r, node_genome(evo_node_at(list, r->count))))
            continue;
    }
    evo_json_destroy(json);
}

evo_status evo_genomes_parse(const void *bytes, size_t size, const char *name,
                             evo_genome ***genomes, size_t *count, evo_error *error)
{
    if (!genomes || !count || !name || (!bytes && size > 0))
        return EVOI_NULL_ARGUMENT(error);
    reader r = {.next = bytes ? bytes : "", .set = calloc(1, sizeof *r.set)};
    r.end = r.next + size;
    if (!r.set)
        (void)EVOI_NO_MEMORY(&r.error);
    skip(&r, "\xef\xbb\xbf");
    if (skip(&r, "{") && skip(&r, "\"genomes\"") && skip(&r, ":") && skip(&r, "["))
        while (read_alone(&r) && skip(&r, ","))
            continue;
    read_rest(&r, name);
    evo_buffer_free(&r.rest);
    *genomes = r.error.status ? NULL : r.set;
    *count = r.error.status ? 0 : r.count;
    if (!r.error.status)
        return EVO_OK;
    evo_genomes_destroy(r.set, r.count);
    return EVOI_FAIL(error, r.error.status, "%s", r.error.message);
}

evo_status evo_genomes_load(const char *path, evo_genome ***genomes, size_t *count,
                            evo_error *error)
{
    if (!genomes || !count)
        return EVOI_NULL_ARGUMENT(error);
    *genomes = NULL;
    *count = 0;
    evo_buffer text = {0};
    evo_status status = evo_buffer_load(&text, path, error);
    if (!status)
        status = evo_genomes_parse(text.data, text.size, path, genomes, count, error);
    evo_buffer_free(&text);
    return status;
}

// Readers of JSON go through a double, and rounding twice changes a few floats' shortest decimals.
static void write_float(evo_buffer *text, const char *key, float value)
{
    char digits[EVOI_NUMBER_MAX];
    double read;
    bool exact = evoi_parse_double(evoi_format_float(digits, value), &read) && fabs(read) <= FLT_MAX
                 && (float)read == value;
    evoi_json_raw(text, key, exact ? digits : evoi_format_double(digits, value));
}

static void write_numbers(evo_buffer *text, const char *key, const double *numbers, size_t count,
                          size_t stride, bool listed)
{
    if (listed)
        evoi_json_raw(text, key, "[");
    for (size_t i = 0; i < count; i++)
        evoi_json_number(text, listed ? NULL : key, numbers[i * stride]);
    evoi_buffer_text(text, listed ? "]" : "");
}

static void write_reals(const evoi_reals *reals, evo_buffer *text)
{
    size_t length = reals->genome.length, pairs = reals->bounds_count;
    write_numbers(text, "values", reals->values, length, 1, true);
    write_numbers(text, "low", reals->values + length, pairs, 2, pairs > 1);
    write_numbers(text, "high", reals->values + length + 1, pairs, 2, pairs > 1);
    if (reals->rate > 0)
        evoi_json_number(text, "rate", reals->rate);
    if (reals->spread > 0)
        evoi_json_number(text, "spread", reals->spread);
}

static void write_graph(const evoi_graph *graph, evo_buffer *text)
{
    evoi_json_whole(text, "inputs", graph->inputs);
    evoi_json_whole(text, "outputs", graph->outputs);
    evoi_json_line(text, 1);
    evoi_json_raw(text, "neurons", "[");
    for (size_t i = graph->inputs; i < graph->neuron_count; i++) {
        evoi_json_line(text, 2);
        evoi_json_raw(text, NULL, "{");
        evoi_json_whole(text, "id", graph->neurons[i].id);
        evoi_json_text(text, "activation", evoi_activation_names[graph->neurons[i].activation]);
        write_float(text, "bias", graph->neurons[i].bias);
        evoi_buffer_text(text, "}");
    }
    evoi_buffer_text(text, "]");
    evoi_json_line(text, 1);
    evoi_json_raw(text, "links", "[");
    for (const evo_link *link = graph->links; link < graph->links + graph->link_count; link++) {
        evoi_json_line(text, 2);
        evoi_json_raw(text, NULL, "{");
        evoi_json_whole(text, "from", link->from);
        evoi_json_whole(text, "to", link->to);
        write_float(text, "weight", link->weight);
        if (link->recurrent)
            evoi_json_flag(text, "recurrent", true);
        evoi_buffer_text(text, "}");
    }
    evoi_buffer_text(text, "]");
}

void evoi_genome_write(const evo_genome *genome, evo_buffer *text)
{
    evoi_float_mode mode = evoi_float_enter();
    evoi_buffer_text(text, "{");
    evoi_json_text(text, "kind", evoi_methods_of(genome)->name);
    if (genome->kind == EVO_GENOME_BITS) {
        evoi_json_raw(text, "bits", "\"");
        evo_genome_write_bits(genome, text, NULL);
        evoi_buffer_text(text, "\"");
    } else if (genome->kind == EVO_GENOME_REALS) {
        write_reals((const evoi_reals *)genome, text);
    } else {
        write_graph((const evoi_graph *)genome, text);
    }
    evoi_buffer_text(text, "}");
    evoi_float_leave(mode);
}

// Takes back text that no reader here would accept.
static evo_status finish(evo_buffer *text, size_t start, bool too_large, evo_error *error)
{
    if (!too_large && text->size - start <= EVOI_LARGEST_TEXT)
        return evoi_buffer_status(text, error);
    text->size = start;
    evoi_buffer_commit(text, 0);
    return EVOI_FAIL(error, EVO_INVALID,
                     "as JSON, the genomes would take more than the 1 GiB that can be read back; "
                     "write fewer, or save a snapshot");
}

evo_status evo_genome_write_json(const evo_genome *genome, evo_buffer *text, evo_error *error)
{
    if (!genome || !text)
        return EVOI_NULL_ARGUMENT(error);
    size_t start = text->size;
    evoi_genome_write(genome, text);
    evoi_buffer_text(text, "\n");
    return finish(text, start, false, error);
}

evo_status evo_genomes_write_json(const evo_genome *const *genomes, size_t count, evo_buffer *text,
                                  evo_error *error)
{
    if ((!genomes && count > 0) || !text)
        return EVOI_NULL_ARGUMENT(error);
    for (size_t i = 0; i < count; i++)
        if (!genomes[i])
            return EVOI_FAIL(error, EVO_INVALID, "genome %zu of the set is NULL", i);
    size_t start = text->size;
    bool too_large = false;
    evoi_buffer_text(text, "{");
    evoi_json_raw(text, "genomes", "[");
    for (size_t i = 0; i < count && !too_large; i++) {
        evoi_json_line(text, 0);
        evoi_genome_write(genomes[i], text);
        // The first sixteenth tells of a set that is far too large, without the wait.
        double size = (double)(text->size - start), whole = size * (double)count / (double)(i + 1);
        too_large = size > EVOI_LARGEST_TEXT
                    || (16 * size > EVOI_LARGEST_TEXT && whole > 1.25 * EVOI_LARGEST_TEXT);
    }
    evoi_buffer_text(text, "\n]}\n");
    return finish(text, start, too_large, error);
}
