// The calls that work on every kind of genome.
#include "genetics/genome.h"

#include "base/cpu.h"
#include "base/error.h"
#include "base/hash.h"
#include "genetics/graph.h"

#include <math.h>
#include <stdlib.h>

const evoi_genome_methods *evoi_methods_of(const evo_genome *genome)
{
    return genome->kind == EVO_GENOME_BITS    ? &evoi_bits_methods
           : genome->kind == EVO_GENOME_REALS ? &evoi_reals_methods
                                              : &evoi_graph_methods;
}

evo_genome *evoi_genome_copy(const evo_genome *genome, evoi_heap *heap, evo_error *error)
{
    return genome->kind == EVO_GENOME_GRAPH
               ? evoi_graph_copy((const evoi_graph *)genome, heap, error)
               : evoi_object_copy(heap, genome, evoi_object_size(genome), error);
}

evo_status evo_genome_clone(const evo_genome *genome, evo_genome **copy, evo_error *error)
{
    if (copy)
        *copy = NULL;
    if (!genome || !copy)
        return EVOI_NULL_ARGUMENT(error);
    *copy = evoi_genome_copy(genome, evoi_object_heap(genome), error);
    return *copy ? EVO_OK : EVO_NO_MEMORY;
}

void evo_genome_destroy(evo_genome *genome)
{
    if (genome && genome->kind == EVO_GENOME_GRAPH)
        evoi_object_give(((evoi_graph *)genome)->neurons);
    evoi_object_give(genome);
}

void evo_genomes_destroy(evo_genome **genomes, size_t count)
{
    for (size_t i = 0; genomes && i < count; i++)
        evo_genome_destroy(genomes[i]);
    free(genomes);
}

evo_genome_kind evo_genome_kind_of(const evo_genome *genome)
{
    return genome ? genome->kind : 0;
}

size_t evo_genome_length(const evo_genome *genome)
{
    return genome ? genome->length : 0;
}

size_t evo_genome_loci(const evo_genome *genome, double *loci, size_t capacity)
{
    size_t length = evo_genome_length(genome);
    evoi_float_mode mode = evoi_float_enter();
    for (size_t i = 0; loci && i < capacity && i < length; i++)
        loci[i] = evoi_methods_of(genome)->locus(genome, i);
    evoi_float_leave(mode);
    return length;
}

uint64_t evoi_genome_hash(uint64_t hash, const evo_genome *genome)
{
    if (!genome)
        return evoi_hash_word(hash, 0);
    hash = evoi_hash_word(hash, (uint64_t)genome->kind << 32 | genome->length);
    return evoi_methods_of(genome)->hash(hash, genome);
}

static bool alike(const evo_genome *first, const evo_genome *second)
{
    return first && second && first->kind == second->kind
           && evoi_methods_of(first)->alike(first, second);
}

bool evo_genome_equal(const evo_genome *first, const evo_genome *second)
{
    return alike(first, second) && evoi_methods_of(first)->equal(first, second);
}

evo_status evoi_genome_check_alike(const evo_genome *first, const evo_genome *second,
                                   evo_error *error)
{
    if (alike(first, second))
        return EVO_OK;
    if (first->kind != second->kind)
        return EVOI_FAIL(error, EVO_INVALID, "the genomes differ in kind: %s and %s",
                         evoi_methods_of(first)->name, evoi_methods_of(second)->name);
    if (first->kind == EVO_GENOME_GRAPH)
        return EVOI_FAIL(error, EVO_INVALID,
                         "the graphs differ in inputs and outputs: %zu to %zu, and %zu to %zu",
                         evo_genome_inputs(first), evo_genome_outputs(first),
                         evo_genome_inputs(second), evo_genome_outputs(second));
    if (first->length != second->length)
        return EVOI_FAIL(error, EVO_INVALID, "the genomes differ in length: %u and %u",
                         first->length, second->length);
    return EVOI_FAIL(error, EVO_INVALID, "the genomes differ in their bounds");
}

double evo_genome_distance(const evo_genome *first, const evo_genome *second)
{
    if (!alike(first, second))
        return INFINITY;
    evoi_float_mode mode = evoi_float_enter();
    double distance = evoi_methods_of(first)->distance(first, second);
    evoi_float_leave(mode);
    return distance;
}

evo_status evo_genome_randomize(evo_genome *genome, evo_random *random, evo_error *error)
{
    if (!genome || !random)
        return EVOI_NULL_ARGUMENT(error);
    evoi_float_mode mode = evoi_float_enter();
    evoi_methods_of(genome)->randomize(genome, random);
    evoi_float_leave(mode);
    return EVO_OK;
}

evo_status evo_genome_cross(const evo_genome *first, const evo_genome *second, evo_random *random,
                            evo_genome **child, evo_error *error)
{
    if (child)
        *child = NULL;
    if (!first || !second || !random || !child)
        return EVOI_NULL_ARGUMENT(error);
    evo_status status = evoi_genome_check_alike(first, second, error);
    if (!status)
        status = evo_genome_clone(first, child, error);
    if (!status)
        evoi_methods_of(first)->cross(*child, second, random);
    return status;
}
