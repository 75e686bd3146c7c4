// The calls that work on every kind of genome, and the settings of mutation.
#include "genetics/genome.h"

#include "base/mix.h"
#include "base/sized.h"
#include "base/system.h"
#include "base/text.h"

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

enum { EVERY_ACTIVATION = (1 << (EVO_ACTIVATION_TANH + 1)) - 1 };

static evo_mutation defaults_for(const evo_genome *genome)
{
    double length = genome ? genome->length : 1;
    if (evo_genome_kind_of(genome) == EVO_GENOME_REALS)
        return (evo_mutation){.rate = fmin(1, 2 / length), .spread = 0.1, .adaptation = 0.3};
    if (evo_genome_kind_of(genome) != EVO_GENOME_GRAPH)
        return (evo_mutation){.rate = 1 / length};
    return (evo_mutation){
        .rate = 0.3,
        .spread = 1,
        .add_link = 0.3,
        .remove_link = 0.05,
        .add_neuron = 0.1,
        .remove_neuron = 0.02,
        .change_activation = 0.1,
        .activations = EVERY_ACTIVATION,
    };
}

void evo_mutation_init(evo_mutation *mutation, size_t size, const evo_genome *genome)
{
    if (!mutation)
        return;
    evoi_float_mode mode = evoi_float_enter();
    evo_mutation defaults = defaults_for(genome);
    evoi_float_leave(mode);
    defaults.size = size;
    memset(mutation, 0, size);
    memcpy(mutation, &defaults, size < sizeof defaults ? size : sizeof defaults);
}

static evo_status check(const evo_mutation *mutation, evo_error *error)
{
    static const struct {
        const char *name;
        size_t offset;
        double max;
    } limits[] = {
        {"rate", offsetof(evo_mutation, rate), 1},
        {"spread", offsetof(evo_mutation, spread), 1e6},
        {"adaptation", offsetof(evo_mutation, adaptation), 10},
        {"add_link", offsetof(evo_mutation, add_link), 1},
        {"remove_link", offsetof(evo_mutation, remove_link), 1},
        {"add_neuron", offsetof(evo_mutation, add_neuron), 1},
        {"remove_neuron", offsetof(evo_mutation, remove_neuron), 1},
        {"change_activation", offsetof(evo_mutation, change_activation), 1},
    };
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        double value;
        memcpy(&value, (const char *)mutation + limits[i].offset, sizeof value);
        if (!(value >= 0 && value <= limits[i].max))
            return EVOI_FAIL(error, EVO_INVALID, "mutation.%s is %g; it must be from 0 to %g",
                             limits[i].name, value, limits[i].max);
    }
    bool drawn = mutation->add_neuron > 0 || mutation->change_activation > 0;
    if (mutation->activations > EVERY_ACTIVATION || (drawn && !mutation->activations))
        return EVOI_FAIL(
            error, EVO_INVALID,
            "mutation.activations is %#x; it must be a set such as 1 << EVO_ACTIVATION_TANH",
            mutation->activations);
    return EVO_OK;
}

evo_status evoi_mutation_adopt(evo_mutation *own, const evo_mutation *given, const evo_genome *like,
                               evo_error *error)
{
    if (!given) {
        evo_mutation_init(own, sizeof *own, like);
        return EVO_OK;
    }
    if (!EVOI_ADOPT(evo_mutation, one_way, own, given))
        return EVOI_FAIL(error, EVO_INVALID, "mutation.size is %zu; set it to sizeof(evo_mutation)",
                         given->size);
    return check(own, error);
}

evo_status evo_genome_mutate(evo_genome *genome, const evo_mutation *mutation, evo_random *random,
                             evo_error *error)
{
    if (!genome || !random)
        return EVOI_NULL_ARGUMENT(error);
    evo_mutation own;
    evoi_float_mode mode = evoi_float_enter();
    evo_status status = evoi_mutation_adopt(&own, mutation, genome, error);
    if (!status)
        status = evoi_methods_of(genome)->mutate(genome, &own, random, error);
    evoi_float_leave(mode);
    return status;
}

size_t evoi_next_mutation(evo_random *random, double rate, size_t locus, size_t length)
{
    enum { TRIES_PER_GAP = 12 };
    if (length - locus <= TRIES_PER_GAP || rate * TRIES_PER_GAP >= 1) {
        while (locus < length && evoi_draw_unit(random) >= rate)
            locus++;
        return locus;
    }
    uint64_t gap = evo_random_gap(random, rate);
    return gap < length - locus ? locus + (size_t)gap : length;
}
