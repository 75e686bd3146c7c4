#include "base/mix.h"

#include <math.h>
#include <string.h>

// Mixing the word apart from the running hash keeps the chain between words short.
static inline uint64_t absorb(uint64_t hash, uint64_t word)
{
    return ((hash << 23 | hash >> 41) ^ evoi_mix(word + EVOI_GOLDEN)) * EVOI_GOLDEN;
}

uint64_t evoi_hash_word(uint64_t hash, uint64_t word)
{
    return evoi_mix(absorb(hash, word));
}

uint64_t evoi_hash_begin(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t at = 0; size - at >= sizeof hash; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const char *)bytes + at, sizeof word);
        hash = absorb(hash, word);
    }
    return hash;
}

uint64_t evoi_hash_end(uint64_t hash, const void *bytes, size_t size, uint64_t earlier)
{
    uint64_t word = 0;
    size_t rest = size % sizeof word;
    if (rest)
        memcpy(&word, (const char *)bytes + size - rest, rest);
    return evoi_hash_word(absorb(evoi_hash_begin(hash, bytes, size), word), earlier + size);
}

uint64_t evoi_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    return evoi_hash_end(hash, bytes, size, 0);
}

uint64_t evoi_hash_text(uint64_t hash, const char *text)
{
    return evoi_hash_bytes(hash, text, text ? strlen(text) : 0);
}

static uint64_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? UINT32_MAX : bits;
}

uint64_t evoi_hash_floats(uint64_t hash, const float *values, size_t count)
{
    for (size_t i = 0; i + 1 < count; i += 2)
        hash = absorb(hash, float_bits(values[i]) | float_bits(values[i + 1]) << 32);
    if (count % 2)
        hash = absorb(hash, float_bits(values[count - 1]));
    return evoi_hash_word(hash, count);
}

uint64_t evoi_hash_doubles(uint64_t hash, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        hash = absorb(hash, isnan(values[i]) ? UINT64_MAX : bits);
    }
    return evoi_hash_word(hash, count);
}
