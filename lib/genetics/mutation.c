// The settings of mutation: their defaults and their limits.
#include "base/cpu.h"
#include "base/error.h"
#include "base/mix.h"
#include "base/sized.h"
#include "base/text.h"
#include "genetics/genome.h"

#include <math.h>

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
