// The binary form of a genome: a byte for its kind, then
//   bits   u32 length; the bits, eight to a byte, bit 0 highest in the first
//   reals  u32 length, pairs of bounds; f64 rate, spread, the values, the bounds
//   graph  u32 inputs, outputs, neurons other than inputs, links;
//          each neuron: u32 id, u8 activation, f32 bias
//          each link: u32 from, u32 to, u8 recurrent, f32 weight
#include "base/text.h"
#include "genetics/genome.h"

#include <stdlib.h>

enum { NEURON_BYTES = 9, LINK_BYTES = 13 };

static unsigned shift_of_byte(size_t byte)
{
    return 56 - 8 * (unsigned)(byte % 8);
}

static void encode_bits(const evoi_bits *bits, evo_buffer *to)
{
    size_t size = ((size_t)bits->genome.length + 7) / 8;
    evoi_pack_whole(to, bits->genome.length, 4);
    uint8_t *bytes = (uint8_t *)evoi_buffer_reserve(to, size);
    if (!bytes)
        return;
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(bits->words[i / 8] >> shift_of_byte(i));
    evoi_buffer_commit(to, size);
}

static void encode_reals(const evoi_reals *reals, evo_buffer *to)
{
    evoi_pack_whole(to, reals->genome.length, 4);
    evoi_pack_whole(to, reals->bounds_count, 4);
    evo_buffer_append(to, &reals->rate, sizeof(double));
    evo_buffer_append(to, &reals->spread, sizeof(double));
    evo_buffer_append(to, reals->values,
                      (reals->genome.length + 2 * reals->bounds_count) * sizeof(double));
}

static void encode_graph(const evoi_graph *graph, evo_buffer *to)
{
    evoi_pack_whole(to, graph->inputs, 4);
    evoi_pack_whole(to, graph->outputs, 4);
    evoi_pack_whole(to, graph->neuron_count - graph->inputs, 4);
    evoi_pack_whole(to, graph->link_count, 4);
    for (size_t i = graph->inputs; i < graph->neuron_count; i++) {
        evoi_pack_whole(to, graph->neurons[i].id, 4);
        evoi_pack_whole(to, graph->neurons[i].activation, 1);
        evo_buffer_append(to, &graph->neurons[i].bias, sizeof(float));
    }
    for (size_t i = 0; i < graph->link_count; i++) {
        evoi_pack_whole(to, graph->links[i].from, 4);
        evoi_pack_whole(to, graph->links[i].to, 4);
        evoi_pack_whole(to, graph->links[i].recurrent, 1);
        evo_buffer_append(to, &graph->links[i].weight, sizeof(float));
    }
}

void evoi_genome_encode(const evo_genome *genome, evo_buffer *bytes)
{
    evo_genome_kind kind = evo_genome_kind_of(genome);
    evoi_pack_whole(bytes, kind, 1);
    if (kind == EVO_GENOME_BITS)
        encode_bits((const evoi_bits *)genome, bytes);
    else if (kind == EVO_GENOME_REALS)
        encode_reals((const evoi_reals *)genome, bytes);
    else if (kind == EVO_GENOME_GRAPH)
        encode_graph((const evoi_graph *)genome, bytes);
}

static evo_status cut_off(evo_error *error)
{
    return EVOI_FAIL(error, EVO_BAD_FILE, "a genome is cut off");
}

static evo_status decode_bits(evoi_unpacker *from, evo_genome **genome, evo_error *error)
{
    uint64_t length = evoi_unpack_whole(from, 4), size = (length + 7) / 8, byte = 0;
    if (!evoi_unpacker_has(from, size, 1))
        return cut_off(error);
    evo_status status = evo_genome_create_bits((size_t)length, NULL, genome, error);
    for (size_t i = 0; !status && i < size; i++) {
        byte = evoi_unpack_whole(from, 1);
        ((evoi_bits *)*genome)->words[i / 8] |= byte << shift_of_byte(i);
    }
    if (length % 8 && byte & 0xffu >> length % 8)
        return EVOI_FAIL(error, EVO_BAD_FILE, "a genome has bits beyond its length");
    return status;
}

static evo_status decode_reals(evoi_unpacker *from, evo_genome **genome, evo_error *error)
{
    uint64_t length = evoi_unpack_whole(from, 4);
    uint64_t bounds_count = evoi_unpack_whole(from, 4);
    uint64_t count = 2 + length + 2 * bounds_count;
    if (!evoi_unpacker_has(from, count, sizeof(double)))
        return cut_off(error);
    double *numbers = malloc((size_t)count * sizeof *numbers);
    if (!numbers)
        return EVOI_NO_MEMORY(error);
    evoi_unpack(from, numbers, (size_t)count * sizeof *numbers);
    double rate = numbers[0], spread = numbers[1];
    evo_status status =
        evo_genome_create_reals(numbers + 2, (size_t)length, (evo_bounds *)(numbers + 2 + length),
                                (size_t)bounds_count, genome, error);
    free(numbers);
    if (status)
        return status;
    if (!(rate >= 0 && rate <= 1 && spread >= 0 && spread <= 1))
        return EVOI_FAIL(error, EVO_BAD_FILE,
                         "a genome has mutation rate %g and spread %g; both must be from 0 to 1",
                         rate, spread);
    ((evoi_reals *)*genome)->rate = rate;
    ((evoi_reals *)*genome)->spread = spread;
    return EVO_OK;
}

static evo_status decode_graph(evoi_unpacker *from, evo_genome **genome, evo_error *error)
{
    uint32_t counts[4];
    evoi_unpack(from, counts, sizeof counts);
    size_t neuron_count = counts[2], link_count = counts[3];
    if (!evoi_unpacker_has(
            from, (uint64_t)neuron_count * NEURON_BYTES + (uint64_t)link_count * LINK_BYTES, 1))
        return cut_off(error);
    evo_neuron *neurons = calloc(neuron_count + 1, sizeof *neurons);
    evo_link *links = calloc(link_count + 1, sizeof *links);
    evo_status status = neurons && links ? EVO_OK : EVOI_NO_MEMORY(error);
    for (size_t i = 0; !status && i < neuron_count; i++) {
        neurons[i].id = (uint32_t)evoi_unpack_whole(from, 4);
        neurons[i].activation = (evo_activation)evoi_unpack_whole(from, 1);
        evoi_unpack(from, &neurons[i].bias, sizeof(float));
    }
    for (size_t i = 0; !status && i < link_count; i++) {
        links[i].from = (uint32_t)evoi_unpack_whole(from, 4);
        links[i].to = (uint32_t)evoi_unpack_whole(from, 4);
        uint64_t recurrent = evoi_unpack_whole(from, 1);
        links[i].recurrent = recurrent;
        evoi_unpack(from, &links[i].weight, sizeof(float));
        if (recurrent > 1)
            status = EVOI_FAIL(error, EVO_BAD_FILE, "link %zu of a genome has an unknown flag", i);
    }
    if (!status)
        status = evo_genome_create_graph(counts[0], counts[1], neurons, neuron_count, links,
                                         link_count, genome, error);
    free(neurons);
    free(links);
    return status;
}

evo_status evoi_genome_decode(evoi_unpacker *from, evo_genome **genome, evo_error *error)
{
    *genome = NULL;
    unsigned kind = (unsigned)evoi_unpack_whole(from, 1);
    if (kind == 0)
        return from->cut_off ? cut_off(error) : EVO_OK;
    if (kind > EVO_GENOME_GRAPH)
        return EVOI_FAIL(error, EVO_BAD_FILE, "a genome is of unknown kind %u", kind);
    evo_status status = kind == EVO_GENOME_BITS    ? decode_bits(from, genome, error)
                        : kind == EVO_GENOME_REALS ? decode_reals(from, genome, error)
                                                   : decode_graph(from, genome, error);
    if (!status)
        return EVO_OK;
    evo_genome_destroy(*genome);
    *genome = NULL;
    if (status != EVO_INVALID)
        return status;
    return EVOI_FAIL(error, EVO_BAD_FILE, "a genome is damaged: %s", error ? error->message : "");
}
