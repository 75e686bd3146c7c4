#include "observe/points.h"

#include "base/mix.h"
#include "genetics/genome.h"

#include <math.h>
#include <string.h>

enum { MOST_AXES = 1024, GRAPH_AXES = 256 };

// Such a number is 32 bits side by side, as the link of a sparse brain is.
static bool holds_bits(const evo_column *column)
{
    return column->type == EVO_U32 && column->min == 0 && column->max == UINT32_MAX;
}

evoi_space evoi_space_for(evo_step *step, size_t row)
{
    size_t genes = 0, weights = 0, bits = 0;
    bool whole = evoi_step_has_whole_genomes(step);
    evo_genome *genome = whole ? evoi_step_genome(step, row) : NULL;
    evo_genome_kind kind = evo_genome_kind_of(genome);
    *(kind == EVO_GENOME_BITS    ? &bits
      : kind == EVO_GENOME_GRAPH ? &weights
                                 : &genes) = evo_genome_length(genome);
    evo_genome_destroy(genome);
    for (const evoi_column *column = NULL;
         !whole && (column = evoi_next_heritable(step->tables, column));) {
        if (holds_bits(&column->def))
            bits += 32 * column->def.length;
        else
            *(column->def.type == EVO_NETWORKS ? &weights : &genes) += column->def.length;
    }
    size_t axes = genes + weights + bits + (kind == EVO_GENOME_GRAPH ? GRAPH_AXES : 0);
    axes = axes < MOST_AXES ? axes + (axes == 0) : MOST_AXES;
    return (evoi_space){(axes + EVOI_POINT_LANES - 1) / EVOI_POINT_LANES * EVOI_POINT_LANES,
                        sqrt(0.1 / fmax((double)weights, 1)), sqrt(1 / fmax((double)bits, 1)),
                        evoi_step_take(step, whole ? 0 : weights, sizeof(float))};
}

// A locus that has no axis of its own shares one, with a random sign. That keeps squared distances
// on average, and bounds the work however long a genome is.
static void add(const evoi_space *space, float *point, uint64_t locus, double value)
{
    if (locus < space->size) {
        point[locus] += (float)value;
        return;
    }
    uint64_t lot = evoi_mix(locus);
    point[lot % space->size] += (float)(lot >> 63 ? value : -value);
}

static double share_of(double value, double low, double high)
{
    return high > low ? (value - low) / (high - low) : 0;
}

// A link that a graph lacks has a weight of 0.
static void place_graph(const evoi_space *space, const evoi_graph *graph, float *point)
{
    for (const evo_link *link = graph->links; link < graph->links + graph->link_count; link++)
        add(space, point, evoi_mix((uint64_t)link->from << 32 | link->to) + link->recurrent,
            space->weight_scale * link->weight);
    for (size_t i = graph->inputs; i < graph->neuron_count; i++)
        add(space, point, ~(uint64_t)graph->neurons[i].id,
            space->weight_scale * graph->neurons[i].bias);
}

static void place_genome(const evoi_space *space, const evo_genome *genome, float *point)
{
    if (genome->kind == EVO_GENOME_GRAPH) {
        place_graph(space, (const evoi_graph *)genome, point);
        return;
    }
    for (size_t i = 0; i < genome->length; i++) {
        double value = evoi_methods_of(genome)->locus(genome, i);
        evo_bounds bounds = evo_genome_bounds(genome, i);
        add(space, point, i,
            genome->kind == EVO_GENOME_BITS ? space->bit_scale * value
                                            : share_of(value, bounds.low, bounds.high));
    }
}

// Returns the locus that follows the column's.
static size_t place_column(const evoi_space *space, const evoi_column *column, size_t row,
                           size_t locus, float *point)
{
    size_t length = column->def.length;
    if (column->def.type == EVO_NETWORKS) {
        evo_networks_read(&column->networks, row, space->weights);
        for (size_t i = 0; i < length; i++)
            add(space, point, locus++, space->weight_scale * space->weights[i]);
    } else if (holds_bits(&column->def)) {
        const uint32_t *words = (const uint32_t *)column->data + row * length;
        for (size_t i = 0; i < 32 * length; i++)
            add(space, point, locus++, space->bit_scale * (words[i / 32] >> i % 32 & 1));
    } else {
        double low, high;
        evoi_column_range(&column->def, &low, &high);
        for (size_t i = row * length; i < (row + 1) * length; i++)
            add(space, point, locus++, share_of(evoi_column_number(column, i), low, high));
    }
    return locus;
}

void evoi_space_place(evo_step *step, const evoi_space *space, size_t row, float *point)
{
    memset(point, 0, space->size * sizeof *point);
    if (evoi_step_has_whole_genomes(step)) {
        evoi_scratch mark = step->scratch;
        evo_genome *genome = evoi_step_genome(step, row);
        if (genome)
            place_genome(space, genome, point);
        evo_genome_destroy(genome);
        evoi_scratch_rewind(&step->scratch, &mark);
        return;
    }
    size_t locus = 0;
    for (const evoi_column *column = NULL; (column = evoi_next_heritable(step->tables, column));)
        locus = place_column(space, column, row, locus, point);
}
