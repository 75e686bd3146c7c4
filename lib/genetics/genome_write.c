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

void evoi_genome_write(const evo_genome *genome, evo_buffer *text)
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
    evoi_buffer_text(text, "{\"genomes\": [");
    for (size_t i = 0; i < count && !too_large; i++) {
        evoi_buffer_text(text, i ? ",\n" : "\n");
        evoi_genome_write(genomes[i], text);
        // The first sixteenth tells of a set that is far too large, without the wait.
        double size = (double)(text->size - start), whole = size * (double)count / (double)(i + 1);
        too_large = size > EVOI_LARGEST_TEXT
                    || (16 * size > EVOI_LARGEST_TEXT && whole > 1.25 * EVOI_LARGEST_TEXT);
    }
    evoi_buffer_text(text, "\n]}\n");
    return finish(text, start, too_large, error);
}
