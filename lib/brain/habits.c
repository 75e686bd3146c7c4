// Proves that a dense network makes one choice for all inputs within some ranges, by carrying the
// ranges through it. Rounding never reverses an order, so bounds that are summed as a kernel sums
// are bounds on what the kernel gets, with no allowance for error.
#include "brain/kernel.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { GROUP = 4 }; // units that the compiler can treat as one vector

typedef struct ranges {
    evoi_signals low, high;
} ranges;

// Like a kernel, it works out units past the last from the weights that follow.
static void through_layer(const float *weights, const ranges *in, size_t sources, size_t units,
                          ranges *restrict out)
{
    for (size_t first = 0; first < units; first += GROUP) {
        float low[GROUP] = {0}, high[GROUP] = {0};
        for (size_t source = 0; source < sources; source++) {
#pragma GCC unroll 1
            for (size_t i = 0; i < GROUP; i++) {
                float weight = weights[source * units + first + i];
                float a = weight * in->low[source], b = weight * in->high[source];
                low[i] += a < b ? a : b;
                high[i] += a > b ? a : b;
            }
        }
        for (size_t i = 0; i < GROUP; i++) {
            out->low[first + i] = low[i] + weights[sources * units + first + i];
            out->high[first + i] = high[i] + weights[sources * units + first + i];
        }
    }
}

// False if a bound has overflowed, or the function is not one that is known to keep order exactly.
static bool activate(ranges *signals, size_t units, evo_activation activation)
{
    float least = activation == EVO_ACTIVATION_RELU ? 0 : -FLT_MAX;
    int finite = 1;
    for (size_t i = 0; i < units; i++) {
        finite &= (fabsf(signals->low[i]) <= FLT_MAX) & (fabsf(signals->high[i]) <= FLT_MAX);
        signals->low[i] = signals->low[i] > least ? signals->low[i] : least;
        signals->high[i] = signals->high[i] > least ? signals->high[i] : least;
    }
    return finite && (activation == EVO_ACTIVATION_RELU || activation == EVO_ACTIVATION_LINEAR);
}

int evoi_dense_habit(const evo_dense *shape, const float *stored, const float *low,
                     const float *high)
{
    ranges signals[2];
    size_t depth = evoi_dense_depth(shape), units = shape->units[0];
    memcpy(signals[0].low, low, units * sizeof *low);
    memcpy(signals[0].high, high, units * sizeof *high);
    if (!activate(signals, units, EVO_ACTIVATION_LINEAR))
        return -1;
    for (size_t layer = 1; layer < depth; layer++) {
        size_t sources = units;
        units = shape->units[layer];
        through_layer(stored, &signals[(layer - 1) % 2], sources, units, &signals[layer % 2]);
        if (!activate(&signals[layer % 2], units,
                      layer + 1 < depth ? shape->hidden : shape->output))
            return -1;
        stored += (sources + 1) * units;
    }

    // The highest output wins, and of equal ones the last.
    const ranges *out = &signals[(depth - 1) % 2];
    size_t best = 0, rivals = 0;
    for (size_t i = 1; i < units; i++)
        best = out->low[i] >= out->low[best] ? i : best;
    for (size_t i = 0; i < units; i++)
        rivals += i < best ? out->high[i] > out->low[best] : out->high[i] >= out->low[best];
    return rivals == 1 ? (int)best : -1; // the best counts as its own rival
}
