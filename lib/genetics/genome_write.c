// Writes genomes as JSON, with a line for each neuron and link.
#include "base/buffer.h"
#include "base/cpu.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "genetics/graph.h"

#include <float.h>
#include <math.h>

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
