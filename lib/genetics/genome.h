// What genomes are made of, and what the engine needs of them beyond the public calls.
#ifndef EVOI_GENOME_H
#define EVOI_GENOME_H

#include <evosim/genome.h>

#include "base/heap.h"

#include <string.h>

// Numbers to and from little-endian bytes, which is the order of every processor that we build for.

// Bytes being read. A read past the end gives zeros and sets `cut_off`, so one check will do.
typedef struct evoi_unpacker {
    const char *next;
    size_t left;
    bool cut_off;
} evoi_unpacker;

// Whether `count` items of `size` bytes are left. Ask before allocating room for them.
static inline bool evoi_unpacker_has(evoi_unpacker *from, uint64_t count, size_t size)
{
    from->cut_off |= count > from->left / size;
    return !from->cut_off;
}

static inline void evoi_unpack(evoi_unpacker *from, void *bytes, size_t size)
{
    if (!evoi_unpacker_has(from, size, 1)) {
        memset(bytes, 0, size);
        return;
    }
    memcpy(bytes, from->next, size);
    from->next += size;
    from->left -= size;
}

// A whole number in `size` bytes, at most 8.
static inline void evoi_pack_whole(evo_buffer *to, uint64_t number, size_t size)
{
    evo_buffer_append(to, &number, size);
}

static inline uint64_t evoi_unpack_whole(evoi_unpacker *from, size_t size)
{
    uint64_t number = 0;
    evoi_unpack(from, &number, size);
    return number;
}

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

// What the files on graph genomes share, and what a brain needs of one.

// In the order of evo_activation. Ends with NULL.
extern const char *const evoi_activation_names[];

typedef struct evoi_graph_lists {
    size_t inputs, outputs;
    const evo_neuron *neurons;
    size_t neuron_count;
    const evo_link *links;
    size_t link_count;
} evoi_graph_lists;

// What is wrong with the lists, in terms that a file's reader can turn into a place.
typedef struct evoi_graph_fault {
    const char *list; // "neurons" or "links"; NULL if the fault is in neither
    size_t index;
    const char *key; // NULL if the fault is in the list as a whole
    const char *reason;
} evoi_graph_fault;

// evo_genome_create_graph(), which also fills `fault`.
evo_status evoi_graph_create(const evoi_graph_lists *lists, evo_genome **genome,
                             evoi_graph_fault *fault, evo_error *error);

evo_genome *evoi_graph_copy(const evoi_graph *graph, evoi_heap *heap, evo_error *error);

// The index of the first neuron whose id is `id` or more.
static inline size_t evoi_neuron_place(const evoi_graph *graph, uint32_t id)
{
    size_t low = (size_t)graph->inputs + graph->outputs, high = graph->neuron_count;
    if (id < low)
        return id;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (graph->neurons[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static inline bool evoi_graph_has(const evoi_graph *graph, uint32_t id)
{
    size_t place = evoi_neuron_place(graph, id);
    return place < graph->neuron_count && graph->neurons[place].id == id;
}

// Below, at or above 0 as `first` comes before, is, or comes after `second` in a genome.
static inline int evoi_link_order(const void *first_link, const void *second_link)
{
    const evo_link *first = first_link, *second = second_link;
    uint64_t one = (uint64_t)first->to << 32 | first->from;
    uint64_t other = (uint64_t)second->to << 32 | second->from;
    return one == other ? first->recurrent - second->recurrent : one < other ? -1 : 1;
}

#endif
