// Writes genomes as JSON, with a line for each neuron and link.
#include "base/buffer.h"
#include "base/cpu.h"
#include "base/error.h"
#include "base/text.h"
#include "genetics/graph.h"

#include <float.h>
#include <math.h>

// Readers of JSON go through a double, and rounding twice changes a few floats' shortest decimals.
static void write_float(evo_buffer *text, float value)
{
    char digits[EVOI_NUMBER_MAX];
    double read;
    bool exact = evoi_parse_double(evoi_format_float(digits, value), &read) && fabs(read) <= FLT_MAX
                 && (float)read == value;
    evoi_buffer_text(text, exact ? digits : evoi_format_double(digits, value));
}

static void write_numbers(evo_buffer *text, const char *key, const double *numbers, size_t count,
                          size_t stride, bool listed)
{
    evo_buffer_print(text, ", \"%s\": %s", key, listed ? "[" : "");
    for (size_t i = 0; i < count; i++) {
        evoi_buffer_text(text, i ? ", " : "");
        evo_buffer_number(text, numbers[i * stride]);
    }
    evoi_buffer_text(text, listed ? "]" : "");
}

static void write_reals(const evoi_reals *reals, evo_buffer *text)
{
    size_t length = reals->genome.length, pairs = reals->bounds_count;
    write_numbers(text, "values", reals->values, length, 1, true);
    write_numbers(text, "low", reals->values + length, pairs, 2, pairs > 1);
    write_numbers(text, "high", reals->values + length + 1, pairs, 2, pairs > 1);
    if (reals->rate > 0)
        write_numbers(text, "rate", &reals->rate, 1, 1, false);
    if (reals->spread > 0)
        write_numbers(text, "spread", &reals->spread, 1, 1, false);
}

static void write_graph(const evoi_graph *graph, evo_buffer *text)
{
    evo_buffer_print(text, ", \"inputs\": %u, \"outputs\": %u,\n \"neurons\": [", graph->inputs,
                     graph->outputs);
    for (size_t i = graph->inputs; i < graph->neuron_count; i++) {
        const evo_neuron *neuron = &graph->neurons[i];
        evo_buffer_print(text, "%s\n  {\"id\": %u, \"activation\": \"%s\", \"bias\": ",
                         i > graph->inputs ? "," : "", neuron->id,
                         evoi_activation_names[neuron->activation]);
        write_float(text, neuron->bias);
        evoi_buffer_text(text, "}");
    }
    evoi_buffer_text(text, "],\n \"links\": [");
    for (size_t i = 0; i < graph->link_count; i++) {
        const evo_link *link = &graph->links[i];
        evo_buffer_print(text, "%s\n  {\"from\": %u, \"to\": %u, \"weight\": ", i ? "," : "",
                         link->from, link->to);
        write_float(text, link->weight);
        evoi_buffer_text(text, link->recurrent ? ", \"recurrent\": true}" : "}");
    }
    evoi_buffer_text(text, "]");
}

static void write_genome(const evo_genome *genome, evo_buffer *text)
{
    evoi_float_mode mode = evoi_float_enter();
    evo_buffer_print(text, "{\"kind\": \"%s\"", evoi_methods_of(genome)->name);
    if (genome->kind == EVO_GENOME_BITS) {
        evoi_buffer_text(text, ", \"bits\": \"");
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

evo_status evo_genome_write_json(const evo_genome *genome, evo_buffer *text, evo_error *error)
{
    if (!genome || !text)
        return EVOI_NULL_ARGUMENT(error);
    write_genome(genome, text);
    evoi_buffer_text(text, "\n");
    return evoi_buffer_status(text, error);
}

evo_status evo_genomes_write_json(const evo_genome *const *genomes, size_t count, evo_buffer *text,
                                  evo_error *error)
{
    if ((!genomes && count > 0) || !text)
        return EVOI_NULL_ARGUMENT(error);
    for (size_t i = 0; i < count; i++)
        if (!genomes[i])
            return EVOI_FAIL(error, EVO_INVALID, "genome %zu of the set is NULL", i);
    evoi_buffer_text(text, "{\"genomes\": [");
    for (size_t i = 0; i < count; i++) {
        evoi_buffer_text(text, i ? ",\n" : "\n");
        write_genome(genomes[i], text);
    }
    evoi_buffer_text(text, "\n]}\n");
    return evoi_buffer_status(text, error);
}
