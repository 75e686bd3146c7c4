// Compiled once for each instruction set, with EVOI_KERNEL as its name and EVOI_WIDTH as the number
// of floats in a vector.
#include "brain/kernel.h"

#include "brain/lanes.h"

#define SPECIALISED static inline __attribute__((always_inline))

typedef struct layer {
    const float *const *weights;
    size_t start; // of this layer within them
    size_t sources, units;
    const evoi_signals *in;
    evoi_signals *out;
} layer;

static inline evoi_lanes load(const float *floats)
{
    evoi_lanes lanes;
    memcpy(&lanes, floats, sizeof lanes);
    return lanes;
}

static inline void store(float *floats, evoi_lanes lanes)
{
    memcpy(floats, &lanes, sizeof lanes);
}

// Asks for the same weights of a later batch. Spread through the arithmetic like this, the wait for
// memory hides behind it.
SPECIALISED void read_ahead(const float *const *weights, size_t at)
{
#pragma GCC unroll 4
    for (size_t n = 0; n < EVOI_BATCH; n++)
        __builtin_prefetch(weights[EVOI_AHEAD + n] + at);
}

// The analyser loses count of the signals that each layer has written for the next.
// NOLINTBEGIN(clang-analyzer-core.*)

// Works out one or two vectors of units in every network. Lanes past the layer's last unit take the
// weights that happen to follow, and nothing reads what they make of them.
SPECIALISED void run_units(const layer *layer, size_t first, size_t vectors,
                           evo_activation activation)
{
    const float *const *weights = layer->weights;
    size_t at = layer->start + first;
    evoi_lanes sums[EVOI_BATCH][2] = {0};
    for (size_t source = 0; source < layer->sources; source++, at += layer->units) {
        read_ahead(weights, at);
#pragma GCC unroll 8
        for (size_t i = 0; i < EVOI_BATCH * vectors; i++) {
            size_t n = i / vectors, v = i % vectors;
            sums[n][v] += load(weights[n] + at + v * EVOI_WIDTH) * layer->in[n][source];
        }
    }
    read_ahead(weights, at);
    evoi_signals *restrict out = layer->out;
#pragma GCC unroll 8
    for (size_t i = 0; i < EVOI_BATCH * vectors; i++)
        sums[i / vectors][i % vectors] +=
            load(weights[i / vectors] + at + i % vectors * EVOI_WIDTH);
#pragma GCC unroll 8
    for (size_t i = 0; i < EVOI_BATCH * vectors; i++)
        store(out[i / vectors] + first + i % vectors * EVOI_WIDTH,
              evoi_activate(activation, sums[i / vectors][i % vectors]));
}

SPECIALISED void run_layer(const layer *layer, evo_activation activation)
{
    size_t first = 0;
    for (; first + EVOI_WIDTH < layer->units; first += (size_t)2 * EVOI_WIDTH)
        run_units(layer, first, 2, activation);
    if (first < layer->units)
        run_units(layer, first, 1, activation);
}

static void activate(evoi_signals *signals, size_t units, evo_activation activation)
{
    for (size_t first = 0; first < units; first += EVOI_WIDTH)
        for (size_t n = 0; n < EVOI_BATCH; n++)
            store(signals[n] + first, evoi_activate(activation, load(signals[n] + first)));
}

// The last vector overlaps the one before it, since nothing past the inputs may be read.
static void take_inputs(const float *const *inputs, size_t count, evoi_signals *signals)
{
    if (count < EVOI_WIDTH) {
        for (size_t i = 0; i < count * EVOI_BATCH; i++)
            signals[i % EVOI_BATCH][i / EVOI_BATCH] = inputs[i % EVOI_BATCH][i / EVOI_BATCH];
        return;
    }
    for (size_t next = 0; next < count; next += EVOI_WIDTH) {
        size_t i = next < count - EVOI_WIDTH ? next : count - EVOI_WIDTH;
        for (size_t n = 0; n < EVOI_BATCH; n++)
            store(signals[n] + i, load(inputs[n] + i));
    }
}

typedef float one_each __attribute__((vector_size(EVOI_BATCH * sizeof(float))));
typedef int32_t mask_each __attribute__((vector_size(EVOI_BATCH * sizeof(float))));

static void choose(const evoi_signals *outputs, size_t count, uint8_t *choices)
{
    one_each best = {outputs[0][0], outputs[1][0], outputs[2][0], outputs[3][0]};
    mask_each choice = {0}, index = {0};
    for (size_t unit = 1; unit < count; unit++) {
        one_each rival = {outputs[0][unit], outputs[1][unit], outputs[2][unit], outputs[3][unit]};
        mask_each stays = best > rival;
        index += 1;
        choice = (choice & stays) | (index & ~stays);
        best = (one_each)(((mask_each)best & stays) | ((mask_each)rival & ~stays));
    }
    for (size_t n = 0; n < EVOI_BATCH; n++)
        choices[n] = (uint8_t)choice[n];
}

void EVOI_KERNEL(const evo_dense *shape, evoi_batch *batch)
{
    layer layer = {batch->weights, .units = shape->units[0], .out = batch->signals[0]};
    take_inputs(batch->inputs, layer.units, layer.out);
    for (size_t index = 1, last = false; !last; index++) {
        last = index + 1 == EVO_DENSE_MAX_LAYERS || shape->units[index + 1] == 0;
        evo_activation activation = last ? shape->output : shape->hidden;
        layer.sources = layer.units;
        layer.units = shape->units[index];
        layer.in = (const evoi_signals *)layer.out;
        layer.out = batch->signals[index % 2];
        if (activation
            == EVO_ACTIVATION_RELU) { // cheap enough to apply while the sums are in registers
            run_layer(&layer, EVO_ACTIVATION_RELU);
        } else {
            run_layer(&layer, EVO_ACTIVATION_LINEAR);
            activate(layer.out, layer.units, activation);
        }
        layer.start += (layer.sources + 1) * layer.units;
    }
    batch->outputs = (const evoi_signals *)layer.out;
    choose(batch->outputs, layer.units, batch->choices);
}
// NOLINTEND(clang-analyzer-core.*)
