// Compiled once for each instruction set, with EVOI_KERNEL as its name and EVOI_WIDTH as the number
// of floats in a vector.
#include "brain/kernel.h"

#include "brain/lanes.h"

enum {
    PARTS = EVOI_BLOCK / EVOI_WIDTH,
    CACHE_LINE = 64,
    READ_AHEAD = 2048, // bytes; the processor's own prefetching stops at each page
};

// The analyser loses count of the signals that each layer has written for the next.
// NOLINTBEGIN(clang-analyzer-core.*)

// A sum is one long chain of additions, so several units are summed side by side.
static inline __attribute__((always_inline)) void sum_units(const evoi_lanes *weights,
                                                            const evoi_lanes *in, size_t inputs,
                                                            evoi_lanes *sums, size_t units)
{
    size_t stride = (inputs + 1) * PARTS;
    evoi_lanes sum[5] = {0};
    for (size_t i = 0; i < inputs; i++) {
#pragma GCC unroll 5
        for (size_t unit = 0; unit < units; unit++)
            sum[unit] += weights[unit * stride + i * PARTS] * in[i];
    }
#pragma GCC unroll 5
    for (size_t unit = 0; unit < units; unit++)
        sums[unit] = sum[unit] + weights[unit * stride + inputs * PARTS];
}

static void run_layer(const evoi_lanes *weights, const evoi_lanes *in, size_t inputs,
                      evoi_lanes *out, size_t units, evo_activation activation)
{
    for (size_t unit = 0, group; unit < units; unit += group) {
        const evoi_lanes *first = weights + unit * (inputs + 1) * PARTS;
        size_t left = units - unit;
        group = left >= 5 && left % 4 ? 5 : left >= 4 ? 4 : 1;
        for (size_t ahead = 0; ahead < group * (inputs + 1) * EVOI_BLOCK * sizeof(float);
             ahead += CACHE_LINE)
            __builtin_prefetch((const char *)first + READ_AHEAD + ahead);
        if (group == 5)
            sum_units(first, in, inputs, out + unit, 5);
        else if (group == 4)
            sum_units(first, in, inputs, out + unit, 4);
        else
            sum_units(first, in, inputs, out + unit, 1);
    }
    if (activation == EVO_ACTIVATION_RELU) { // the commonest, with its choice taken out of the loop
        for (size_t unit = 0; unit < units; unit++)
            out[unit] = evoi_activate(EVO_ACTIVATION_RELU, out[unit]);
    } else {
        for (size_t unit = 0; unit < units; unit++)
            out[unit] = evoi_activate(activation, out[unit]);
    }
}

static inline evoi_lanes gather(const float *const *rows, size_t i)
{
#if EVOI_WIDTH == 8
    return (evoi_lanes){rows[0][i], rows[1][i], rows[2][i], rows[3][i],
                        rows[4][i], rows[5][i], rows[6][i], rows[7][i]};
#elif EVOI_WIDTH == 4
    return (evoi_lanes){rows[0][i], rows[1][i], rows[2][i], rows[3][i]};
#else
    return rows[0][i];
#endif
}

static void choose(const evoi_lanes *outputs, size_t count, uint8_t *choices)
{
    evoi_lanes best = outputs[0];
    evoi_lane_bits choice = {0};
    for (uint32_t unit = 1; unit < count; unit++) {
        evoi_lane_bits stays = EVOI_ABOVE(best, outputs[unit]);
        choice = (choice & stays) | (unit & ~stays);
        best = evoi_lanes_from_bits((evoi_lanes_to_bits(best) & stays)
                                    | (evoi_lanes_to_bits(outputs[unit]) & ~stays));
    }
    uint32_t chosen[EVOI_WIDTH];
    memcpy(chosen, &choice, sizeof chosen);
    for (size_t lane = 0; lane < EVOI_WIDTH; lane++)
        choices[lane] = (uint8_t)chosen[lane];
}

void EVOI_KERNEL(const evo_dense *shape, evoi_block *block)
{
    const uint32_t *units = shape->units;
    for (size_t part = 0; part < PARTS; part++) {
        evoi_lanes signals[2][EVO_DENSE_MAX_UNITS];
        for (size_t i = 0; i < units[0]; i++)
            signals[0][i] = gather(block->inputs + part * EVOI_WIDTH, i);

        const evoi_lanes *weights = (const evoi_lanes *)block->weights + part;
        size_t layer = 0;
        for (bool last = false; !last; layer++) {
            last = layer + 2 == EVO_DENSE_MAX_LAYERS || units[layer + 2] == 0;
            run_layer(weights, signals[layer % 2], units[layer], signals[(layer + 1) % 2],
                      units[layer + 1], last ? shape->output : shape->hidden);
            weights += (size_t)(units[layer] + 1) * units[layer + 1] * PARTS;
        }

        const evoi_lanes *outputs = signals[layer % 2];
        for (size_t unit = 0; unit < units[layer]; unit++)
            memcpy(&block->outputs[unit][part * EVOI_WIDTH], &outputs[unit], sizeof *outputs);
        choose(outputs, units[layer], block->choices + part * EVOI_WIDTH);
    }
}
// NOLINTEND(clang-analyzer-core.*)
