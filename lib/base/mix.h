// Mixes bits: draws from a random stream, inline for the loops that need it, and digests.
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

// A 64-bit digest of state. It tells histories apart; it does not resist an attacker.

// Each takes the digest so far, starting from any constant, and returns the next.
uint64_t evoi_hash_word(uint64_t hash, uint64_t word);
uint64_t evoi_hash_bytes(uint64_t hash, const void *bytes, size_t size);
// The same in pieces, of which all but the last are whole words. `earlier` is their total size.
uint64_t evoi_hash_begin(uint64_t hash, const void *bytes, size_t size);
uint64_t evoi_hash_end(uint64_t hash, const void *bytes, size_t size, uint64_t earlier);
uint64_t evoi_hash_text(uint64_t hash, const char *text);

// Processors differ in the NaN that they make, so these count every NaN as the same.
uint64_t evoi_hash_floats(uint64_t hash, const float *values, size_t count);
uint64_t evoi_hash_doubles(uint64_t hash, const double *values, size_t count);

#endif
