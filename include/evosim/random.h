/// @file
/// Keyed random numbers. A draw depends on its stream's key and on how many draws came before it
/// in that stream, never on a thread, a machine or another stream.
#ifndef EVOSIM_RANDOM_H
#define EVOSIM_RANDOM_H

#include <evosim/status.h>

/// A stream of random numbers. It is a plain value: a copy repeats the same draws.
/// Not for cryptography.
typedef struct evo_random {
    uint64_t key;   ///< Which stream it is.
    uint64_t draws; ///< How far along it stands.
} evo_random;

/// The stream that belongs to a seed.
EVO_API evo_random evo_random_seed(uint64_t seed);

/// A stream keyed by `random`'s key and by `label`, independent of `random` and of other labels.
EVO_API evo_random evo_random_branch(const evo_random *random, uint64_t label);

/// 64 random bits.
EVO_API uint64_t evo_random_bits(evo_random *random);

/// A whole number from 0 to `bound` - 1, each exactly as likely. A bound of 0 gives 0.
EVO_API uint64_t evo_random_below(evo_random *random, uint64_t bound);

/// Uniform from `low` up to `high`. From 0 to 1 it is a multiple of 2^-53, and never 1.
EVO_API double evo_random_uniform(evo_random *random, double low, double high);

/// True with probability `chance`.
EVO_API bool evo_random_chance(evo_random *random, double chance);

/// Normal with mean 0 and deviation 1.
EVO_API double evo_random_normal(evo_random *random);

/// Exponential with mean 1. Never 0.
EVO_API double evo_random_exponential(evo_random *random);

/// Gamma with scale 1, so its mean is `shape`. A shape that is not above 0 gives 0.
EVO_API double evo_random_gamma(evo_random *random, double shape);

/// Poisson. A mean that is not above 0 gives 0, and one above 2^53 counts as 2^53.
EVO_API uint64_t evo_random_poisson(evo_random *random, double mean);

/// How many of `trials` succeed, each with probability `chance`.
EVO_API uint64_t evo_random_binomial(evo_random *random, uint64_t trials, double chance);

/// How many trials fail before one succeeds, at most 2^62. Skipping that many genes costs one draw
/// a mutation, not one a gene.
EVO_API uint64_t evo_random_gap(evo_random *random, double chance);

#endif
