// A 64-bit digest of state. It tells histories apart; it does not resist an attacker.
#ifndef EVOI_HASH_H
#define EVOI_HASH_H

#include <evosim/status.h>

// Each takes the digest so far, starting from any constant, and returns the next.
uint64_t evoi_hash_word(uint64_t hash, uint64_t word);
uint64_t evoi_hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t evoi_hash_text(uint64_t hash, const char *text);

// Processors differ in the NaN that they make, so these count every NaN as the same.
uint64_t evoi_hash_floats(uint64_t hash, const float *values, size_t count);
uint64_t evoi_hash_doubles(uint64_t hash, const double *values, size_t count);

#endif
