/// @file
/// Chance and arithmetic for rules. Each agent has a stream of its own in each phase, keyed by the
/// seed, the step and its id. Put no two draws in one expression: compilers order them differently.
#ifndef EVOSIM_RULES_CHANCE_H
#define EVOSIM_RULES_CHANCE_H

#include <evosim/rules/maths.h>
#include <evosim/rules/types.h>

// Those of maths.h, inline. sqrt, sqrtf, fabs, fabsf, floor and floorf are exact everywhere too.
/// @cond
#define evo_exp evoi_exp
#define evo_log evoi_log
#define evo_pow evoi_pow
#define evo_sin evoi_sin
#define evo_cos evoi_cos
#define evo_atan2 evoi_atan2
#define evo_tanh evoi_tanh
/// @endcond

/// The lesser of two numbers, of any type. An argument may be worked out twice.
#define evo_min(a, b) ((a) < (b) ? (a) : (b))
/// The greater.
#define evo_max(a, b) ((a) > (b) ? (a) : (b))
/// The nearest number from `min` to `max`. NaN gives `min`.
#define evo_clamp(value, min, max) EVOI_CLAMP(value, min, max)

/// The colour that lies a `share` of the way from one 0xRRGGBB to another.
#define evo_blend(from, to, share) evoi_blend(from, to, share)

/// 64 random bits.
EVOI_INLINE uint64_t evo_bits(evo_ctx *c)
{
    return evoi_mix(c->key + ++c->draws * EVOI_GOLDEN);
}

/// 64 random bits that this agent and `other` share: both get the same all through a phase, as for
/// settling which of the two goes first. It may be called inside a loop over neighbours.
EVOI_INLINE uint64_t evo_shared_bits(const evo_ctx *c, const agent *other)
{
    uint64_t older = evo_min(c->me->id, other->id), younger = evo_max(c->me->id, other->id);
    return evoi_key_branch(evoi_key_branch(c->frame.key, older), younger);
}

/// Uniform from `low` up to `high`.
EVOI_INLINE float evo_uniform(evo_ctx *c, float low, float high)
{
    return low + (high - low) * ((float)(int32_t)(evo_bits(c) >> 40) * 0x1p-24f);
}

/// A uniform direction, in radians.
EVOI_INLINE float evo_any_angle(evo_ctx *c)
{
    return evo_uniform(c, 0, (float)(2 * EVO_PI));
}

/// True with probability `chance`.
EVOI_INLINE bool evo_chance(evo_ctx *c, double chance)
{
    return (double)(int64_t)(evo_bits(c) >> 11) * 0x1p-53 < chance;
}

/// A whole number from `low` to `high`, both included.
EVOI_INLINE int evo_between(evo_ctx *c, int low, int high)
{
    uint64_t count = high > low ? (uint64_t)((int64_t)high - low) + 1 : 1, bits = evo_bits(c);
    uint64_t scaled = (bits >> 32) * count + ((bits & 0xffffffffu) * count >> 32);
    return (int)(low + (int64_t)(scaled >> 32));
}

/// Normal, with mean 0 and deviation 1.
EVOI_INLINE float evo_normal(evo_ctx *c)
{
    for (;;) {
        double x = evo_uniform(c, -1, 1);
        double y = evo_uniform(c, -1, 1);
        double square = x * x + y * y;
        if (square > 0 && square < 1)
            return (float)(x * sqrt(-2 * evoi_log(square) / square));
    }
}

/// A sum that is the same in any order, as one over neighbours must be. Start it from `{0}`.
typedef struct evo_sum {
    double total; ///< Private.
} evo_sum;

/// Adds a term, rounded to a whole number of 2^-24. That is exact while the sum is within 5e8.
EVOI_INLINE void evo_sum_add(evo_sum *sum, double term)
{
    sum->total += (term + 0x1.8p28) - 0x1.8p28;
}

/// What has been added.
EVOI_INLINE float evo_total(evo_sum sum)
{
    return (float)sum.total;
}

#endif
