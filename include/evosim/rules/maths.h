// The functions of <evosim/maths.h>, as source that rules can take to any device.
//
// Each function narrows its argument to a small interval and sums a Taylor series there. Series are
// grouped in pairs of terms, which a processor works out side by side.
#ifndef EVOSIM_RULES_MATHS_H
#define EVOSIM_RULES_MATHS_H

#include <evosim/rules/portable.h>

#if EVO_ON_HOST
#include <string.h>
#endif

// Constants in parts. A high part ends in zero bits, so its product with a small integer is exact.
#define EVOI_LN2_HIGH 0x1.62e42feep-1
#define EVOI_LN2_LOW 0x1.a39ef35793c76p-33
#define EVOI_HALF_PI_HIGH 0x1.921fb544p+0
#define EVOI_HALF_PI_MIDDLE 0x1.0b4611a6p-34
#define EVOI_HALF_PI_LOW 0x1.3198a2e037073p-69

#if EVO_ON_HOST
static inline uint64_t evoi_bits_of(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline double evoi_from_bits(uint64_t bits)
{
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}
#else
#define evoi_bits_of(x) as_ulong((double)(x))
#define evoi_from_bits(bits) as_double((ulong)(bits))
#endif

// At 1.5 * 2^52 a double has no fraction, so the addition rounds.
static inline double evoi_nearest_whole(double x)
{
    return x + 0x1.8p52 - 0x1.8p52;
}

static inline double evoi_power_of_two(int exponent)
{
    return evoi_from_bits((uint64_t)(exponent + 1023) << 52);
}

// c[0] + c[1] x + ... + c[7] x^7
static inline double evoi_series(EVOI_CONSTANT double *c, double x)
{
    double x2 = x * x;
    return ((c[0] + c[1] * x) + x2 * (c[2] + c[3] * x))
           + x2 * x2 * ((c[4] + c[5] * x) + x2 * (c[6] + c[7] * x));
}

EVO_TABLE double evoi_exp_terms[] = {1.0 / 720,       1.0 / 5040,      1.0 / 40320,
                                     1.0 / 362880,    1.0 / 3628800,   1.0 / 39916800,
                                     1.0 / 479001600, 1.0 / 6227020800};

// exp(x) - 1, for |x| up to ln(2) / 2.
static inline double evoi_small_expm1(double x)
{
    double x2 = x * x;
    return x
           + x2
                 * ((0.5 + x * (1.0 / 6))
                    + x2 * ((1.0 / 24 + x * (1.0 / 120)) + x2 * evoi_series(evoi_exp_terms, x)));
}

static inline double evoi_exp(double x)
{
    if (fabs(x) < 0.0625) // the same bits, sooner
        return 1 + evoi_small_expm1(x);
    if (!(fabs(x) < 750))
        return isnan(x) ? x : x > 0 ? INFINITY : 0;
    double doublings = evoi_nearest_whole(x * 0x1.71547652b82fep+0);
    double rest = x - doublings * EVOI_LN2_HIGH - doublings * EVOI_LN2_LOW;
    // In two factors, because 2^doublings alone may overflow or be subnormal.
    int lower = (int)doublings / 2;
    return (1 + evoi_small_expm1(rest)) * evoi_power_of_two(lower)
           * evoi_power_of_two((int)doublings - lower);
}

EVO_TABLE double evoi_log_terms[] = {2.0 / 7,  2.0 / 9,  2.0 / 11, 2.0 / 13,
                                     2.0 / 15, 2.0 / 17, 2.0 / 19, 2.0 / 21};

static inline double evoi_log(double x)
{
    int exponent = 0;
    if (!(x >= DBL_MIN && x <= DBL_MAX)) {
        if (!(x > 0) || isinf(x))
            return x == 0 ? -INFINITY : x > 0 ? x : NAN;
        x *= 0x1p54;
        exponent = -54;
    }
    // Measured from sqrt(1/2), the exponent leaves a mantissa that straddles 1.
    uint64_t root_half = evoi_bits_of(0x1.6a09e667f3bcdp-1);
    uint64_t shifted = evoi_bits_of(x) + (evoi_bits_of(1) - root_half);
    exponent += (int)(shifted >> 52) - 1023;
    double excess = evoi_from_bits((shifted & ((UINT64_C(1) << 52) - 1)) + root_half) - 1;

    // ln(1 + e) = 2 atanh(s) with s = e / (2 + e), and 2 s = e - e s.
    double s = excess / (2 + excess), s2 = s * s;
    double tail = s2 * (2.0 / 3 + s2 * (2.0 / 5)) + s2 * s2 * s2 * evoi_series(evoi_log_terms, s2);
    return exponent * EVOI_LN2_HIGH + (excess - (s * (excess - tail) - exponent * EVOI_LN2_LOW));
}

static inline double evoi_pow(double base, double exponent)
{
    if (exponent == 0 || base == 1)
        return 1;
    if (exponent == 1 || exponent == 2)
        return exponent == 1 ? base : base * base;
    return evoi_exp(exponent * evoi_log(base));
}

EVO_TABLE double evoi_sine_terms[] = {
    -1.0 / 6,        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,
    -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000,
};
EVO_TABLE double evoi_cosine_terms[] = {
    -1.0 / 2,       1.0 / 24,        -1.0 / 720,         1.0 / 40320,
    -1.0 / 3628800, 1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000,
};

// The sine of `angle` plus a number of quarter turns.
static inline double evoi_turned_sine(double angle, uint64_t quarters)
{
    if (!(fabs(angle) < 0x1p20)) {
        if (!isfinite(angle))
            return NAN;
        angle = fmod(angle, 2 * EVO_PI);
    }
    double turns = evoi_nearest_whole(angle * (2 / EVO_PI));
    double x =
        angle - turns * EVOI_HALF_PI_HIGH - turns * EVOI_HALF_PI_MIDDLE - turns * EVOI_HALF_PI_LOW;
    quarters += (uint64_t)(int64_t)turns;

    // Chosen by index, because the quadrant of a heading is a branch that nothing can predict.
    EVOI_CONSTANT double *coefficients[] = {evoi_sine_terms, evoi_cosine_terms};
    const double first_term[] = {x, 1};
    double lead = first_term[quarters & 1], x2 = x * x;
    double value = lead + lead * x2 * evoi_series(coefficients[quarters & 1], x2);
    return evoi_from_bits(evoi_bits_of(value) ^ (quarters & 2) << 62);
}

static inline double evoi_sin(double angle)
{
    return evoi_turned_sine(angle, 0);
}

static inline double evoi_cos(double angle)
{
    return evoi_turned_sine(angle, 1);
}

EVO_TABLE double evoi_atan_of_eighths[] = {
    0,
    0x1.fd5ba9aac2f6ep-4,
    0x1.f5b75f92c80ddp-3,
    0x1.6f61941e4def1p-2,
    0x1.dac670561bb4fp-2,
    0x1.1e00babdefeb4p-1,
    0x1.4978fa3269ee1p-1,
    0x1.700a7c5784634p-1,
    0x1.921fb54442d18p-1,
};
EVO_TABLE double evoi_atan_terms[] = {-1.0 / 3,  1.0 / 5,  -1.0 / 7,  1.0 / 9,
                                      -1.0 / 11, 1.0 / 13, -1.0 / 15, 1.0 / 17};
EVO_TABLE double evoi_octant_start[] = {0, EVO_PI / 2, EVO_PI, EVO_PI / 2},
                 evoi_octant_sense[] = {1, -1, -1, 1};

static inline double evoi_atan2(double y, double x)
{
    double across = fabs(x), up = fabs(y);
    double slope = (up < across ? up : across) / (up > across ? up : across);
    if (!(slope <= 1) || isnan(y))
        return x == 0 && y == 0 ? 0 : NAN;

    // atan(slope) = atan(near) + atan(rest), by the tangent's rule for differences.
    double eighths = evoi_nearest_whole(slope * 8), near = eighths / 8;
    double rest = (slope - near) / (1 + slope * near), rest2 = rest * rest;
    double angle = evoi_atan_of_eighths[(int)eighths]
                   + (rest + rest * rest2 * evoi_series(evoi_atan_terms, rest2));

    int octant = (up > across) + 2 * (x < 0);
    return copysign(evoi_octant_start[octant] + evoi_octant_sense[octant] * angle, y + 0.0);
}

static inline double evoi_tanh(double x)
{
    double twice = 2 * fabs(x);
    if (twice > 40)
        return copysign(1.0, x);
    double grown = twice < 0.34 ? evoi_small_expm1(twice) : evoi_exp(twice) - 1;
    return copysign(grown / (grown + 2), x);
}

#endif
