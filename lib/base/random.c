#include <evosim/maths.h>
#include <evosim/random.h>

#include "base/mix.h"

#include <math.h>

// Below this mean, counting events one by one is faster than splitting the problem.
enum { FEW_EVENTS = 16 };

evo_random evo_random_seed(uint64_t seed)
{
    return (evo_random){.key = evoi_key_branch(EVOI_GOLDEN, seed)};
}

evo_random evo_random_branch(const evo_random *random, uint64_t label)
{
    return (evo_random){.key = evoi_key_branch(random->key, label)};
}

uint64_t evo_random_bits(evo_random *random)
{
    return evoi_draw(random);
}

// The upper half of a 128-bit product.
static uint64_t multiply_high(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    return (uint64_t)(__extension__(unsigned __int128) a * b >> 64);
#else
    uint64_t first = (a >> 32) * (uint32_t)b + ((uint64_t)(uint32_t)a * (uint32_t)b >> 32);
    uint64_t second = (b >> 32) * (uint32_t)a + (uint32_t)first;
    return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
#endif
}

uint64_t evo_random_below(evo_random *random, uint64_t bound)
{
    // Lemire's method. The few draws that would make some results likelier are drawn again.
    uint64_t bits = evoi_draw(random);
    while (bits * bound < bound && bits * bound < -bound % bound)
        bits = evoi_draw(random);
    return multiply_high(bits, bound);
}

double evo_random_uniform(evo_random *random, double low, double high)
{
    return low + (high - low) * evoi_draw_unit(random);
}

bool evo_random_chance(evo_random *random, double chance)
{
    return evoi_draw_unit(random) < chance;
}

// Uniform on (0, 1), so that its logarithm is finite and not 0.
static double open_unit(evo_random *random)
{
    return ((double)(int64_t)(evoi_draw(random) >> 12) + 0.5) * 0x1p-52;
}

double evo_random_normal(evo_random *random)
{
    // Marsaglia's polar method.
    for (;;) {
        double x = 2 * open_unit(random) - 1;
        double y = 2 * open_unit(random) - 1;
        double square = x * x + y * y;
        if (square < 1)
            return x * sqrt(-2 * evo_log(square) / square);
    }
}

double evo_random_exponential(evo_random *random)
{
    return -evo_log(open_unit(random));
}

double evo_random_gamma(evo_random *random, double shape)
{
    if (!(shape > 0) || isinf(shape))
        return shape > 0 ? shape : 0;
    // Marsaglia and Tsang's method holds from shape 1. A smaller one is scaled down from shape + 1.
    double scale = shape < 1 ? evo_exp(-evo_random_exponential(random) / shape) : 1;
    double centre = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
    double spread = 1 / sqrt(9 * centre);
    for (;;) {
        double normal = evo_random_normal(random);
        double root = 1 + spread * normal, cube = root * root * root, square = normal * normal;
        double unit = open_unit(random);
        if (root > 0
            && (unit < 1 - 0.0331 * square * square
                || evo_log(unit) < square / 2 + centre * (1 - cube + evo_log(cube))))
            return scale * centre * cube;
    }
}

// For a small chance, 1 - chance has lost the digits that matter; the series keeps them.
double evoi_gap_rate(double chance)
{
    if (!(chance > 0) || chance >= 1)
        return chance >= 1 ? INFINITY : 0;
    return chance < 1e-4 ? chance * (1 + chance * (0.5 + chance / 3)) : -evo_log(1 - chance);
}

uint64_t evoi_draw_gap(evo_random *random, double rate)
{
    double gap = rate == 0          ? INFINITY
                 : rate == INFINITY ? 0
                                    : evo_random_exponential(random) / rate;
    return gap < 0x1p62 ? (uint64_t)gap : UINT64_C(1) << 62;
}

uint64_t evo_random_gap(evo_random *random, double chance)
{
    return evoi_draw_gap(random, evoi_gap_rate(chance));
}

uint64_t evo_random_binomial(evo_random *random, uint64_t trials, double chance)
{
    // The median of the trials' uniform draws has a beta distribution. It settles half of them.
    uint64_t successes = 0;
    while (chance < 1 && (double)trials * chance > FEW_EVENTS) {
        uint64_t lower = trials / 2 + 1, upper = trials - lower + 1;
        double below = evo_random_gamma(random, (double)lower);
        double median = below / (below + evo_random_gamma(random, (double)upper));
        if (median < chance) {
            successes += lower;
            trials -= lower;
            chance = (chance - median) / (1 - median);
        } else {
            trials = lower - 1;
            chance /= median;
        }
    }
    if (!(chance > 0) || chance >= 1)
        return successes + (chance >= 1 ? trials : 0);
    for (uint64_t gap; (gap = evo_random_gap(random, chance)) < trials; trials -= gap + 1)
        successes++;
    return successes;
}

uint64_t evo_random_poisson(evo_random *random, double mean)
{
    // The time of the n-th event has a gamma distribution, which skips n events at once.
    uint64_t events = 0;
    mean = mean > 0x1p53 ? 0x1p53 : mean;
    while (mean > FEW_EVENTS) {
        uint64_t skipped = (uint64_t)(mean * 0.875);
        double time = evo_random_gamma(random, (double)skipped);
        if (time > mean)
            return events + evo_random_binomial(random, skipped - 1, mean / time);
        events += skipped;
        mean -= time;
    }
    double product = open_unit(random);
    if (!(product > 1 - mean)) // since exp(-mean) is never less, a small mean mostly ends here
        return events;
    for (double least = evo_exp(-mean); product > least; events++)
        product *= open_unit(random);
    return events;
}
