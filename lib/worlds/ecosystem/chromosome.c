// A chromosome is a row of words in a plain column, so that any thread can make one. Bit 0 is the
// highest of the first word, and bits past the species' length are 0.
#include "ecosystem.h"

static uint64_t mask_of(size_t bit)
{
    return UINT64_C(1) << (63 - bit % 64);
}

void evoi_ecosystem_randomize(uint64_t *chromosome, size_t bits, evo_random *random)
{
    for (size_t word = 0; word < words_for(bits); word++)
        chromosome[word] = evo_random_bits(random);
    chromosome[words_for(bits) - 1] &= -mask_of(bits - 1);
}

void evoi_ecosystem_cross(uint64_t *child, const uint64_t *first, const uint64_t *second,
                          size_t bits, evo_random *random)
{
    for (size_t word = 0; word < words_for(bits); word++)
        child[word] = first[word] ^ ((first[word] ^ second[word]) & evo_random_bits(random));
}

// Mutations strike along the chromosome as a Poisson process, with `hazard` strikes a bit.
void evoi_ecosystem_mutate(uint64_t *chromosome, size_t bits, double hazard, evo_random *random)
{
    for (size_t bit = 0; hazard > 0 && bit < bits; bit++) {
        double gap = evo_random_exponential(random) / hazard;
        if (gap >= (double)(bits - bit))
            return;
        bit += (size_t)(int64_t)gap;
        chromosome[bit / 64] ^= mask_of(bit);
    }
}

bool evoi_ecosystem_has_stray_bits(const world *w, size_t row)
{
    const uint64_t *chromosome = chromosome_of(w, row);
    size_t bits = bits_of(w, w->species_of[row]);
    uint64_t stray = chromosome[words_for(bits) - 1] & (mask_of(bits - 1) - 1);
    for (size_t word = words_for(bits); word < row_words(w); word++)
        stray |= chromosome[word];
    return stray != 0;
}

void evoi_ecosystem_transcribe(uint64_t *chromosome, const evo_genome *genome)
{
    for (size_t word = 0; word < words_for(evo_genome_length(genome)); word++)
        chromosome[word] = (uint64_t)evo_genome_field(genome, 64 * word, 32) << 32
                           | evo_genome_field(genome, 64 * word + 32, 32);
}

void evoi_ecosystem_spell(const world *w, size_t row, evo_buffer *text)
{
    const uint64_t *chromosome = chromosome_of(w, row);
    for (size_t bit = 0, bits = bits_of(w, w->species_of[row]); bit < bits; bit++)
        evo_buffer_append(text, chromosome[bit / 64] & mask_of(bit) ? "1" : "0", 1);
}

evo_genome *evoi_ecosystem_genome(evo_step *step, size_t row)
{
    evo_buffer text = {0};
    evo_genome *genome = NULL;
    evoi_ecosystem_spell(evo_step_state(step), row, &text);
    if (text.incomplete)
        evo_step_fail(step, EVO_NO_MEMORY, "out of memory");
    else
        evo_genome_parse_bits(text.data, &genome, evo_step_error(step));
    evo_buffer_free(&text);
    return genome;
}
