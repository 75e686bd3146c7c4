// The bit mixer under random streams and hashes, inline for the loops that need it.
#ifndef EVOI_MIX_H
#define EVOI_MIX_H

#include <evosim/random.h>

// 2^64 over the golden ratio: an odd step that visits every 64-bit value.
#define EVOI_GOLDEN UINT64_C(0x9e3779b97f4a7c15)

// SplitMix64's finaliser: a bijection in which every input bit reaches every output bit.
static inline uint64_t evoi_mix(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

// The label is spread by another constant than the draws are, or a branch's key would equal one of
// its parent's draws.
static inline uint64_t evoi_key_branch(uint64_t key, uint64_t label)
{
    return evoi_mix(key ^ (label + 1) * UINT64_C(0xd1342543de82ef95));
}

static inline uint64_t evoi_draw(evo_random *random)
{
    return evoi_mix(random->key + ++random->draws * EVOI_GOLDEN);
}

// Uniform on [0, 1).
static inline double evoi_draw_unit(evo_random *random)
{
    return (double)(int64_t)(evoi_draw(random) >> 11) * 0x1p-53;
}

#endif
