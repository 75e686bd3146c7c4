// Arithmetic on EVOI_WIDTH floats at once, and the activation functions in terms of it.
// Every width does the same operations in the same order, so all give the same bits.
// Without EVOI_WIDTH, `evoi_lanes` is a plain float.
#ifndef EVOI_LANES_H
#define EVOI_LANES_H

#include <evosim/dense.h>

#include <string.h>

#ifndef EVOI_WIDTH
#define EVOI_WIDTH 1
#endif

#if EVOI_WIDTH == 1
typedef float evoi_lanes;
typedef uint32_t evoi_lane_bits;
#define EVOI_ABOVE(a, b) (-(evoi_lane_bits)((a) > (b)))
#else
typedef float evoi_lanes __attribute__((vector_size(EVOI_WIDTH * sizeof(float)), may_alias));
typedef uint32_t evoi_lane_bits __attribute__((vector_size(EVOI_WIDTH * sizeof(float))));
#define EVOI_ABOVE(a, b) ((evoi_lane_bits)((a) > (b)))
#endif

static inline evoi_lanes evoi_lanes_of(float value)
{
    return (evoi_lanes){0} + value;
}

static inline evoi_lane_bits evoi_lanes_to_bits(evoi_lanes lanes)
{
    evoi_lane_bits bits;
    memcpy(&bits, &lanes, sizeof bits);
    return bits;
}

static inline evoi_lanes evoi_lanes_from_bits(evoi_lane_bits bits)
{
    evoi_lanes lanes;
    memcpy(&lanes, &bits, sizeof lanes);
    return lanes;
}

// `value` in the lanes where `mask` is set, and 0 in the others.
static inline evoi_lanes evoi_lanes_where(evoi_lane_bits mask, evoi_lanes value)
{
    return evoi_lanes_from_bits(mask & evoi_lanes_to_bits(value));
}

// exp(x) for x up to 0, within 2^-22 of its value. Below -80, and for NaN, it is 0: stopping short
// of the subnormals, which some processors take a hundred times longer over.
static inline evoi_lanes evoi_lanes_decay(evoi_lanes x)
{
    evoi_lane_bits in_range = EVOI_ABOVE(x, evoi_lanes_of(-80));
    x = evoi_lanes_where(in_range, x);
    // At 1.5 * 2^23 a float has no fraction: the sum is rounded, and its low bits are the integer.
    evoi_lanes shifted = x * 1.44269504f + 0x1.8p23f, halvings = shifted - 0x1.8p23f;
    evoi_lanes rest = x - halvings * 0x1.62e4p-1f - halvings * 0x1.7f7d1cp-20f;
    evoi_lanes rest2 = rest * rest;
    evoi_lanes high =
        (1.0f / 24 + rest * (1.0f / 120)) + rest2 * (1.0f / 720 + rest * (1.0f / 5040));
    evoi_lanes power = 1.0f + (rest + rest2 * ((0.5f + rest * (1.0f / 6)) + rest2 * high));
    evoi_lanes scale = evoi_lanes_from_bits((evoi_lanes_to_bits(shifted) + 127) << 23);
    return evoi_lanes_where(in_range, power * scale);
}

static inline evoi_lanes evoi_lanes_magnitude(evoi_lanes x)
{
    return evoi_lanes_from_bits(evoi_lanes_to_bits(x) & 0x7fffffffu);
}

// Only EVO_ACTIVATION_LINEAR lets NaN through. No result depends on a NaN's sign, in which
// processors differ.
static inline evoi_lanes evoi_activate(evo_activation activation, evoi_lanes x)
{
    const evoi_lanes zero = {0}, one = evoi_lanes_of(1);
    switch (activation) {
    case EVO_ACTIVATION_SIGMOID: {
        evoi_lanes decay = evoi_lanes_decay(-evoi_lanes_magnitude(x));
        evoi_lane_bits positive = EVOI_ABOVE(x, zero);
        return (evoi_lanes_where(positive, one) + evoi_lanes_where(~positive, decay))
               / (one + decay);
    }
    case EVO_ACTIVATION_STEP:
        return evoi_lanes_where(EVOI_ABOVE(x, zero), one);
    case EVO_ACTIVATION_RELU:
        return evoi_lanes_where(EVOI_ABOVE(x, zero), x);
    case EVO_ACTIVATION_GAUSSIAN:
        return evoi_lanes_decay(-(x * x));
    case EVO_ACTIVATION_TANH: {
        evoi_lanes decay = evoi_lanes_decay(-2.0f * evoi_lanes_magnitude(x));
        evoi_lane_bits sign = EVOI_ABOVE(zero, x) & 0x80000000u;
        return evoi_lanes_from_bits(evoi_lanes_to_bits((one - decay) / (one + decay)) | sign);
    }
    default:
        return x;
    }
}

#endif
