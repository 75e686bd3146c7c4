// What genomes are made of, and what the engine needs of them beyond the public calls.
#ifndef EVOI_GENOME_H
#define EVOI_GENOME_H

#include <evosim/genome.h>

#include "base/heap.h"
#include "genetics/packing.h"

// The first member of each kind's struct, which is an object in the sense of heap.h.
struct evo_genome {
    evo_genome_kind kind;
    uint32_t length;
};

// Bit 0 is the highest of the first word. Bits past the length are 0.
typedef struct evoi_bits {
    evo_genome genome;
    uint64_t words[];
} evoi_bits;

typedef struct evoi_reals {
    evo_genome genome;
    double rate, spread; // its own, or 0
    size_t bounds_count;
    double values[]; // followed by the bounds
} evoi_reals;

typedef struct evoi_graph {
    evo_genome genome;
    uint32_t inputs, outputs, neuron_count, link_count;
    evo_neuron *neurons; // the start of one object, which also holds the links
    evo_link *links;
} evoi_graph;

// Takes the digest so far and returns the next. A NULL genome has a digest too.
uint64_t evoi_genome_hash(uint64_t hash, const evo_genome *genome);

// A clone in another heap, which may be NULL. On failure returns NULL with EVO_NO_MEMORY.
evo_genome *evoi_genome_copy(const evo_genome *genome, evoi_heap *heap, evo_error *error);

// Appends a genome as JSON, whatever its size.
void evoi_genome_write(const evo_genome *genome, evo_buffer *text);

// Appends a compact binary form that knows its own end. NULL is written, and read back, as one
// byte.
void evoi_genome_encode(const evo_genome *genome, evo_buffer *bytes);

// Reads one genome, checks all of it and moves past it. Fails with EVO_BAD_FILE or EVO_NO_MEMORY.
evo_status evoi_genome_decode(evoi_unpacker *from, evo_genome **genome, evo_error *error);

// Reads a document's top, which must be a genome of this kind, or of any if `kind` is 0.
evo_status evoi_genome_from_json(const evo_json *json, evo_genome_kind kind, evo_genome **genome,
                                 evo_error *error);

// Refuses two genomes that cannot be crossed.
evo_status evoi_genome_check_alike(const evo_genome *first, const evo_genome *second,
                                   evo_error *error);

// Checks and copies a caller's settings. NULL stands for those that suit `like`.
evo_status evoi_mutation_adopt(evo_mutation *own, const evo_mutation *given, const evo_genome *like,
                               evo_error *error);

// What differs between the kinds. Arguments have been checked, and the floating-point mode is set.
typedef struct evoi_genome_methods {
    const char *name;
    double (*locus)(const evo_genome *genome, size_t locus);
    uint64_t (*hash)(uint64_t hash, const evo_genome *genome);
    bool (*equal)(const evo_genome *first, const evo_genome *second);
    bool (*alike)(const evo_genome *first, const evo_genome *second);
    double (*distance)(const evo_genome *first, const evo_genome *second);
    void (*randomize)(evo_genome *genome, evo_random *random);
    void (*cross)(evo_genome *child, const evo_genome *second, evo_random *random);
    // Fails only without memory, and the genome is then as it was.
    evo_status (*mutate)(evo_genome *genome, const evo_mutation *mutation, evo_random *random,
                         evo_error *error);
} evoi_genome_methods;

extern const evoi_genome_methods evoi_bits_methods, evoi_reals_methods, evoi_graph_methods;

// The genome must not be NULL.
const evoi_genome_methods *evoi_methods_of(const evo_genome *genome);

// An array of genomes, for evo_genomes_destroy(). NULL on failure.
evo_genome **evoi_node_genomes(evo_node list, size_t *count);

// The largest size of a real's bound, which leaves room for sums and differences.
#define EVOI_LARGEST_BOUND 1e300

// Steps through the loci that mutate. The gap to the next is geometric, and at high rates cheaper
// to find by trying each locus than by taking logarithms.
size_t evoi_next_mutation(evo_random *random, double rate, size_t locus, size_t length);

#endif
