// Genomes of bounded real numbers.
#include <evosim/maths.h>

#include "base/mix.h"
#include "base/system.h"
#include "base/text.h"
#include "genetics/genome.h"

#include <math.h>

// Below this a step is lost in the rounding of the value that it is added to.
#define SMALLEST_SPREAD 1e-15

static const evoi_reals *reals_of(const evo_genome *genome)
{
    return (const evoi_reals *)genome;
}

static evo_bounds bounds_at(const evo_genome *genome, size_t locus)
{
    const evoi_reals *reals = reals_of(genome);
    return (
        (const evo_bounds *)(reals->values + genome->length))[reals->bounds_count == 1 ? 0 : locus];
}

static size_t number_count(const evo_genome *genome)
{
    return genome->length + 2 * reals_of(genome)->bounds_count;
}

static double locus(const evo_genome *genome, size_t index)
{
    return reals_of(genome)->values[index];
}

static uint64_t hash(uint64_t digest, const evo_genome *genome)
{
    const evoi_reals *reals = reals_of(genome);
    digest = evoi_hash_doubles(digest, (double[]){reals->rate, reals->spread}, 2);
    return evoi_hash_doubles(digest, reals->values, number_count(genome));
}

static bool equal(const evo_genome *first, const evo_genome *second)
{
    const evoi_reals *one = reals_of(first), *other = reals_of(second);
    return one->rate == other->rate && one->spread == other->spread
           && memcmp(one->values, other->values, first->length * sizeof(double)) == 0;
}

static bool alike(const evo_genome *first, const evo_genome *second)
{
    const evoi_reals *one = reals_of(first), *other = reals_of(second);
    return first->length == second->length && one->bounds_count == other->bounds_count
           && memcmp(one->values + first->length, other->values + first->length,
                     one->bounds_count * sizeof(evo_bounds))
                  == 0;
}

static double distance(const evo_genome *first, const evo_genome *second)
{
    double squares = 0;
    for (size_t i = 0; i < first->length; i++) {
        evo_bounds bounds = bounds_at(first, i);
        double gap = locus(first, i) - locus(second, i);
        double share = gap == 0 ? 0 : gap / (bounds.high - bounds.low);
        squares += share * share;
    }
    return sqrt(squares);
}

static void randomize(evo_genome *genome, evo_random *random)
{
    for (size_t i = 0; i < genome->length; i++) {
        evo_bounds bounds = bounds_at(genome, i);
        double value = evo_random_uniform(random, bounds.low, bounds.high);
        ((evoi_reals *)genome)->values[i] = evoi_clamp(value, bounds.low, bounds.high);
    }
}

static void cross(evo_genome *child, const evo_genome *second, evo_random *random)
{
    evoi_reals *reals = (evoi_reals *)child;
    uint64_t coins = 0;
    for (size_t i = 0; i < child->length; i++, coins >>= 1) {
        if (i % 64 == 0)
            coins = evoi_draw(random);
        reals->values[i] = coins & 1 ? locus(second, i) : reals->values[i];
    }
    if (evoi_draw(random) & 1) {
        reals->rate = reals_of(second)->rate;
        reals->spread = reals_of(second)->spread;
    }
}

// Bouncing keeps a uniform population uniform, where clamping would heap it on the bounds.
static double step_within(evo_bounds bounds, double value, double share)
{
    double range = bounds.high - bounds.low;
    value += fmod(share, 2) * range;
    for (int bounce = 0; bounce < 2; bounce++) {
        if (value > bounds.high)
            value = bounds.high - (value - bounds.high);
        else if (value < bounds.low)
            value = bounds.low + (bounds.low - value);
    }
    return evoi_clamp(value, bounds.low, bounds.high);
}

static double adapt(double own, double initial, double least, double adaptation, evo_random *random)
{
    double factor = evo_exp(adaptation * evo_random_normal(random));
    return evoi_clamp((own > 0 ? own : initial) * factor, fmin(initial, least), 1);
}

static evo_status mutate(evo_genome *genome, const evo_mutation *mutation, evo_random *random,
                         evo_error *error)
{
    (void)error;
    evoi_reals *reals = (evoi_reals *)genome;
    size_t length = genome->length;
    double rate = mutation->rate, spread = mutation->spread, adaptation = mutation->adaptation;
    if (adaptation > 0 && rate > 0 && spread > 0) {
        // Most mutations harm, so without a floor the rate would evolve to 0 and all else stop.
        rate = reals->rate = adapt(reals->rate, rate, 1 / (double)length, adaptation, random);
        spread = reals->spread = adapt(reals->spread, spread, SMALLEST_SPREAD, adaptation, random);
    }
    for (size_t i = 0; (i = evoi_next_mutation(random, rate, i, length)) < length; i++) {
        double share = spread * evo_random_normal(random);
        reals->values[i] = step_within(bounds_at(genome, i), reals->values[i], share);
    }
    return EVO_OK;
}

const evoi_genome_methods evoi_reals_methods = {
    "reals", locus, hash, equal, alike, distance, randomize, cross, mutate,
};

static evo_status check(const double *values, size_t length, const evo_bounds *bounds,
                        size_t bounds_count, evo_error *error)
{
    if (length < 1 || length > EVO_GENOME_MAX_LENGTH)
        return EVOI_FAIL(error, EVO_INVALID, "a genome has from 1 to %d reals, not %zu",
                         EVO_GENOME_MAX_LENGTH, length);
    if (bounds_count != 1 && bounds_count != length)
        return EVOI_FAIL(error, EVO_INVALID, "%zu reals need 1 pair of bounds or %zu, not %zu",
                         length, length, bounds_count);
    for (size_t i = 0; i < length; i++) {
        double low = bounds[bounds_count == 1 ? 0 : i].low;
        double high = bounds[bounds_count == 1 ? 0 : i].high;
        if (!(low >= -EVOI_LARGEST_BOUND && low <= high && high <= EVOI_LARGEST_BOUND))
            return EVOI_FAIL(error, EVO_INVALID,
                             "locus %zu has bounds %g and %g; they must ascend, from %g to %g", i,
                             low, high, -EVOI_LARGEST_BOUND, EVOI_LARGEST_BOUND);
        if (values && !(values[i] >= low && values[i] <= high))
            return EVOI_FAIL(error, EVO_INVALID, "locus %zu is %g; it must be from %g to %g", i,
                             values[i], low, high);
    }
    return EVO_OK;
}

// Equal genomes get equal bytes: adding 0 turns -0 into 0, and bounds that agree are kept once.
static evo_genome *assemble(const double *values, size_t length, const evo_bounds *bounds,
                            size_t bounds_count)
{
    bool shared = true;
    for (size_t i = 1; i < bounds_count; i++)
        shared &= bounds[i].low == bounds->low && bounds[i].high == bounds->high;
    evoi_reals start = {{EVO_GENOME_REALS, (uint32_t)length}, .bounds_count = shared ? 1 : length};
    evoi_reals *reals =
        evoi_object_take(NULL, sizeof start + number_count(&start.genome) * sizeof(double), NULL);
    if (!reals)
        return NULL;
    *reals = start;
    for (size_t i = 0; i < length; i++) {
        evo_bounds own = bounds[shared ? 0 : i];
        reals->values[i] = (values ? values[i] : (own.low + own.high) / 2) + 0.0;
        if (i < start.bounds_count) {
            reals->values[length + 2 * i] = own.low + 0.0;
            reals->values[length + 2 * i + 1] = own.high + 0.0;
        }
    }
    return &reals->genome;
}

evo_status evo_genome_create_reals(const double *values, size_t length, const evo_bounds *bounds,
                                   size_t bounds_count, evo_genome **genome, evo_error *error)
{
    if (genome)
        *genome = NULL;
    if (!bounds || !genome)
        return EVOI_NULL_ARGUMENT(error);
    evoi_float_mode mode = evoi_float_enter();
    evo_status status = check(values, length, bounds, bounds_count, error);
    if (!status) {
        *genome = assemble(values, length, bounds, bounds_count);
        status = *genome ? EVO_OK : EVOI_NO_MEMORY(error);
    }
    evoi_float_leave(mode);
    return status;
}

evo_bounds evo_genome_bounds(const evo_genome *genome, size_t index)
{
    bool valid = genome && genome->kind == EVO_GENOME_REALS && index < genome->length;
    return valid ? bounds_at(genome, index) : (evo_bounds){0, 0};
}

void evo_genome_mutability(const evo_genome *genome, double *rate, double *spread)
{
    bool valid = genome && genome->kind == EVO_GENOME_REALS;
    if (rate)
        *rate = valid ? reals_of(genome)->rate : 0;
    if (spread)
        *spread = valid ? reals_of(genome)->spread : 0;
}
