// Genomes of bits. Each is one object of 8 bytes plus its bits.
#include "base/mix.h"
#include "base/text.h"
#include "genetics/genome.h"

static size_t word_count(const evo_genome *genome)
{
    return ((size_t)genome->length + 63) / 64;
}

static uint64_t *words_of(const evo_genome *genome)
{
    return ((evoi_bits *)genome)->words;
}

static uint64_t mask_of(size_t bit)
{
    return UINT64_C(1) << (63 - bit % 64);
}

static double locus(const evo_genome *genome, size_t bit)
{
    return (words_of(genome)[bit / 64] & mask_of(bit)) != 0;
}

static uint64_t hash(uint64_t digest, const evo_genome *genome)
{
    return evoi_hash_bytes(digest, words_of(genome), word_count(genome) * sizeof(uint64_t));
}

static bool equal(const evo_genome *first, const evo_genome *second)
{
    return memcmp(words_of(first), words_of(second), word_count(first) * sizeof(uint64_t)) == 0;
}

static bool alike(const evo_genome *first, const evo_genome *second)
{
    return first->length == second->length;
}

static double distance(const evo_genome *first, const evo_genome *second)
{
    int differing = 0;
    for (size_t i = 0; i < word_count(first); i++)
        differing += __builtin_popcountll(words_of(first)[i] ^ words_of(second)[i]);
    return differing;
}

static void randomize(evo_genome *genome, evo_random *random)
{
    uint64_t *words = words_of(genome);
    for (size_t i = 0; i < word_count(genome); i++)
        words[i] = evoi_draw(random);
    words[word_count(genome) - 1] &= -mask_of(genome->length - 1);
}

static void cross(evo_genome *child, const evo_genome *second, evo_random *random)
{
    uint64_t *words = words_of(child);
    for (size_t i = 0; i < word_count(child); i++)
        words[i] ^= (words[i] ^ words_of(second)[i]) & evoi_draw(random);
}

static evo_status mutate(evo_genome *genome, const evo_mutation *mutation, evo_random *random,
                         evo_error *error)
{
    (void)error;
    uint64_t *words = words_of(genome);
    size_t length = genome->length;
    for (size_t bit = 0; (bit = evoi_next_mutation(random, mutation->rate, bit, length)) < length;
         bit++) {
        uint64_t *word = &words[bit / 64];
        *word = mutation->one_way ? *word | mask_of(bit) : *word ^ mask_of(bit);
    }
    return EVO_OK;
}

const evoi_genome_methods evoi_bits_methods = {
    "bits", locus, hash, equal, alike, distance, randomize, cross, mutate,
};

evo_status evo_genome_create_bits(size_t length, evo_random *random, evo_genome **genome,
                                  evo_error *error)
{
    if (!genome)
        return EVOI_NULL_ARGUMENT(error);
    *genome = NULL;
    if (length < 1 || length > EVO_GENOME_MAX_LENGTH)
        return EVOI_FAIL(error, EVO_INVALID, "a genome has from 1 to %d bits, not %zu",
                         EVO_GENOME_MAX_LENGTH, length);
    evo_genome start = {EVO_GENOME_BITS, (uint32_t)length};
    size_t size = sizeof(evoi_bits) + word_count(&start) * sizeof(uint64_t);
    *genome = evoi_object_take(NULL, size, error);
    if (!*genome)
        return EVO_NO_MEMORY;
    memset(*genome, 0, size);
    **genome = start;
    if (random)
        randomize(*genome, random);
    return EVO_OK;
}

evo_status evo_genome_parse_bits(const char *text, evo_genome **genome, evo_error *error)
{
    if (genome)
        *genome = NULL;
    if (!text || !genome)
        return EVOI_NULL_ARGUMENT(error);
    size_t length = strspn(text, "01");
    if (text[length])
        return EVOI_FAIL(error, EVO_INVALID, "bit %zu is neither 0 nor 1", length);
    evo_status status = evo_genome_create_bits(length, NULL, genome, error);
    for (size_t bit = 0; !status && bit < length; bit++)
        words_of(*genome)[bit / 64] |= text[bit] == '1' ? mask_of(bit) : 0;
    return status;
}

evo_status evo_genome_write_bits(const evo_genome *genome, evo_buffer *text, evo_error *error)
{
    if (!genome || !text)
        return EVOI_NULL_ARGUMENT(error);
    if (genome->kind != EVO_GENOME_BITS)
        return EVOI_FAIL(error, EVO_INVALID, "the genome's kind is %s, not bits",
                         evoi_methods_of(genome)->name);
    char *digits = evoi_buffer_reserve(text, genome->length);
    if (digits) {
        for (size_t bit = 0; bit < genome->length; bit++)
            digits[bit] = words_of(genome)[bit / 64] & mask_of(bit) ? '1' : '0';
        evoi_buffer_commit(text, genome->length);
    }
    return evoi_buffer_status(text, error);
}

uint32_t evo_genome_field(const evo_genome *genome, size_t start, size_t width)
{
    if (!genome || genome->kind != EVO_GENOME_BITS || start >= genome->length || width < 1
        || width > 32)
        return 0;
    size_t word = start / 64, offset = start % 64;
    uint64_t window = words_of(genome)[word] << offset;
    if (offset + width > 64 && word + 1 < word_count(genome))
        window |= words_of(genome)[word + 1] >> (64 - offset);
    return (uint32_t)(window >> (64 - width));
}
