// Compiled once for each instruction set, with EVOI_KERNEL as its name and EVOI_WIDTH as the number
// of floats in a vector. Vectors decode the genes and apply the activations. The sums are scalar,
// since every link has a target of its own.
#include "brain/sparse.h"

enum { GROUP = 16, LINKS = 32, ROOM = 2 * GROUP * EVO_SPARSE_MAX_UNITS };

// Up to GROUP networks, laid out as one.
typedef struct group {
    size_t count;
    float signals[ROOM];            // every network's inputs, then every network's memory
    float sums[ROOM + EVOI_WIDTH];  // likewise their outputs, then their hidden neurons
    uint16_t ends[GROUP][LINKS][2]; // a signal and a sum
    float weight[GROUP][LINKS];
} group;

// Takes `links` genes from each network, rounded up to whole vectors. They start `stride` apart.
static void decode(group *group, evo_sparse shape, const uint32_t *genes, size_t stride,
                   size_t links)
{
    uint32_t count = (uint32_t)group->count;
    evoi_ends first_hidden = evoi_ends_of(count * shape.inputs, count * shape.outputs);
    for (size_t i = 0; i < links; i += EVOI_WIDTH) {
        evoi_units units = evoi_units_of(&shape, evoi_ends_of(0, 0), first_hidden);
        for (size_t n = 0; n < count; n++) {
            evoi_lane_bits gene;
            __builtin_prefetch(genes + (n + GROUP) * stride + i);
            memcpy(&gene, genes + n * stride + i, sizeof gene);
            evoi_ends ends = evoi_sparse_ends(gene, &units);
            evoi_lanes weight = evoi_sparse_weight(gene);
            memcpy(group->ends[n][i], &ends, sizeof ends);
            memcpy(&group->weight[n][i], &weight, sizeof weight);
            units.first_outer += units.outer;
            units.first_hidden += units.hidden;
        }
    }
}

// A vector must not reach past the last network's genes, so an odd number are copied first.
static void decode_any(group *group, evo_sparse shape, const uint32_t *genes, size_t links)
{
    if (links % EVOI_WIDTH == 0) {
        decode(group, shape, genes, shape.links, links);
        return;
    }
    uint32_t padded[GROUP * LINKS] = {0};
    for (size_t n = 0; n < group->count; n++)
        memcpy(padded + n * LINKS, genes + n * shape.links, links * sizeof *genes);
    decode(group, shape, padded, LINKS, links);
}

// The networks take turns, so that no addition waits for the one before it. `count` is a constant
// for a full group.
static inline __attribute__((always_inline)) void add_up(group *group, size_t count, size_t links)
{
    for (size_t i = 0; i < links; i++) {
#pragma GCC unroll 16
        for (size_t n = 0; n < count; n++)
            group->sums[group->ends[n][i][1]] +=
                group->weight[n][i] * group->signals[group->ends[n][i][0]];
    }
}

static inline __attribute__((always_inline)) void activate_as(evo_activation activation,
                                                              float *sums, size_t count)
{
    for (size_t i = 0; i < count; i += EVOI_WIDTH) {
        evoi_lanes lanes;
        memcpy(&lanes, sums + i, sizeof lanes);
        lanes = evoi_activate(activation, lanes);
        memcpy(sums + i, &lanes, sizeof lanes);
    }
}

// It spoils the rest of the last vector of sums.
static void activate(evo_activation activation, float *sums, float *signals, size_t count)
{
    if (activation == EVO_ACTIVATION_TANH) // the commonest, with its choice taken out of the loop
        activate_as(EVO_ACTIVATION_TANH, sums, count);
    else if (activation != EVO_ACTIVATION_LINEAR)
        activate_as(activation, sums, count);
    memcpy(signals, sums, count * sizeof *signals);
}

void EVOI_KERNEL(const evo_sparse *shape, const uint32_t *genes, float *memory, const float *inputs,
                 float *outputs, size_t count)
{
    group group;
    for (size_t first = 0; first < count; first += GROUP) {
        group.count = count - first < GROUP ? count - first : GROUP;
        size_t in = group.count * shape->inputs, out = group.count * shape->outputs;
        size_t hidden = group.count * shape->neurons;
        memcpy(group.signals, inputs + first * shape->inputs, in * sizeof(float));
        if (hidden > 0)
            memcpy(group.signals + in, memory + first * shape->neurons, hidden * sizeof(float));
        memset(group.sums, 0, (out + hidden + EVOI_WIDTH) * sizeof(float));

        for (size_t link = 0; link < shape->links; link += LINKS) {
            size_t links = shape->links - link < LINKS ? shape->links - link : LINKS;
            decode_any(&group, *shape, genes + first * shape->links + link, links);
            if (group.count == GROUP)
                add_up(&group, GROUP, links);
            else
                add_up(&group, group.count, links);
        }
        if (hidden > 0)
            activate(shape->hidden, group.sums + out, memory + first * shape->neurons, hidden);
        activate(shape->output, group.sums, outputs + first * shape->outputs, out);
    }
}
