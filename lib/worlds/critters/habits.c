// Most critters see nothing most of the time. Four of their inputs are then so large that the other
// four seldom matter. Carrying intervals through a brain, once, proves whether they can. If not,
// the brain need not be run, nor its weights fetched, until its critter sees something.
#include "critters.h"

#include <math.h>
#include <string.h>

// A unit's terms, with its bias, in whole groups that the compiler can treat as vectors.
enum { GROUP = 4, TERMS = 12 };

// A sum of 11 products rounds by at most 2^-20 of their sizes, here and in the brain. This is
// ample for both. The least radius covers products that are too small for a float.
#define ROUNDING 0x1p-17f
#define LEAST_RADIUS 0x1p-100f

typedef struct intervals {
    float low[TERMS], high[TERMS];
} intervals;

static float rectified(float x)
{
    return x > 0 ? x : 0;
}

// Reads up to TERMS weights past the layer's, which count for nothing.
static intervals through_layer(const float *weights, intervals in, size_t sources, size_t units)
{
    in.low[sources] = in.high[sources] = 1; // for the bias
    float centre[TERMS], radius[TERMS];
    for (size_t i = 0; i < TERMS; i++) {
        centre[i] = (in.high[i] + in.low[i]) / 2;
        radius[i] =
            (in.high[i] - in.low[i]) / 2 + (fabsf(in.high[i]) + fabsf(in.low[i])) * ROUNDING;
    }
    float sums[TERMS][GROUP] = {0}, doubts[TERMS][GROUP] = {0};
    for (size_t unit = 0; unit < units; unit++, weights += sources + 1) {
#pragma GCC unroll 1
        for (size_t i = 0; i < GROUP; i++) {
            float a = weights[i], b = weights[i + GROUP], c = weights[i + 2 * GROUP];
            sums[unit][i] = a * centre[i] + b * centre[i + GROUP] + c * centre[i + 2 * GROUP];
            doubts[unit][i] = fabsf(a) * radius[i] + fabsf(b) * radius[i + GROUP]
                              + fabsf(c) * radius[i + 2 * GROUP];
        }
    }
    intervals out;
    for (size_t unit = 0; unit < TERMS; unit++) {
        const float *s = sums[unit], *d = doubts[unit];
        float sum = (s[0] + s[1]) + (s[2] + s[3]), doubt = (d[0] + d[1]) + (d[2] + d[3]);
        out.low[unit] = rectified(sum - doubt - LEAST_RADIUS);
        out.high[unit] = rectified(sum + doubt + LEAST_RADIUS);
    }
    for (size_t unit = units; unit < TERMS; unit++)
        out.high[unit] = 0;
    return out;
}

uint8_t evoi_critters_habit(const float *weights)
{
    float padded[WEIGHTS + TERMS] = {0};
    memcpy(padded, weights, WEIGHTS * sizeof *weights);
    intervals signals = {
        .low = {0, 0, UNSEEN, UNSEEN, UNSEEN, UNSEEN, 0, 0},
        .high = {HABIT_RANGE, HABIT_RANGE, UNSEEN, UNSEEN, UNSEEN, UNSEEN, 3, 20},
    };
    const float *second = padded + (size_t)(INPUTS + 1) * HIDDEN;
    signals = through_layer(padded, signals, INPUTS, HIDDEN);
    signals = through_layer(second, signals, HIDDEN, HIDDEN);
    signals = through_layer(second + (size_t)(HIDDEN + 1) * HIDDEN, signals, HIDDEN, ACTIONS);

    // The highest output wins, and of equal ones the last.
    size_t best = 0, rivals = 0;
    for (size_t i = 1; i < ACTIONS; i++)
        best = signals.low[i] >= signals.low[best] ? i : best;
    for (size_t i = 0; i < ACTIONS; i++)
        rivals +=
            i < best ? signals.high[i] > signals.low[best] : signals.high[i] >= signals.low[best];
    return rivals == 1 ? (uint8_t)(ALWAYS + best) : IT_DEPENDS; // the best counts as its own rival
}

// For those that were not born here: founders, and the critters of a clone or a loaded world.
void evoi_critters_learn_habits(const world *w, size_t begin, size_t end)
{
    for (uint8_t *habit = w->habit + begin;
         (habit = memchr(habit, NOT_YET_KNOWN, end - (size_t)(habit - w->habit)));) {
        float weights[WEIGHTS];
        evo_networks_read(w->brains, (size_t)(habit - w->habit), weights);
        *habit = evoi_critters_habit(weights);
    }
}
