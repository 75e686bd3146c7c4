// Draws from a random stream, inline for the loops that need it.
#ifndef EVOI_MIX_H
#define EVOI_MIX_H

#include <evosim/random.h>
#include <evosim/rules/portable.h>

static inline uint64_t evoi_draw(evo_random *random)
{
    return evoi_mix(random->key + ++random->draws * EVOI_GOLDEN);
}

// Uniform on [0, 1).
static inline double evoi_draw_unit(evo_random *random)
{
    return (double)(int64_t)(evoi_draw(random) >> 11) * 0x1p-53;
}

// evo_random_gap() in two parts, for many gaps with one chance.
double evoi_gap_rate(double chance);
uint64_t evoi_draw_gap(evo_random *random, double rate);

#endif
