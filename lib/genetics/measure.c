// Measures of a set of genomes: its loci, their alleles, and how much it varies.
#include <evosim/measure.h>

#include "base/mix.h"
#include "base/system.h"
#include "base/text.h"
#include "genetics/genome.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Loci that are read together, so that a genome is fetched from memory once for all of them.
enum { STRIPE = 8 };

// What a locus of a graph stands for. A bias has its neuron at both ends of the link.
typedef struct site {
    evo_link link;
    bool bias;
} site;

// Genomes that are alike, lined up.
typedef struct alignment {
    const evo_genome *const *genomes;
    size_t count, length;
    site *sites; // NULL unless they are graphs
} alignment;

// One place in a hash table that counts equal things. It is free while `count` is 0.
typedef struct tally {
    uint64_t key;
    size_t count;
} tally;

// The order of one graph's own loci.
static int compare_sites(const void *first, const void *second)
{
    const site *one = first, *other = second;
    return one->bias != other->bias ? one->bias - other->bias
                                    : evoi_link_order(&one->link, &other->link);
}

static site *list_sites(const evoi_graph *graph, site *next)
{
    for (size_t i = 0; i < graph->link_count; i++)
        *next++ = (site){graph->links[i], false};
    for (size_t i = graph->inputs; i < graph->neuron_count; i++)
        *next++ = (site){{.from = graph->neurons[i].id, .to = graph->neurons[i].id}, true};
    return next;
}

// Sites that tie are the same site, so their order does not matter.
static evo_status unite_sites(alignment *set, evo_error *error)
{
    size_t total = 0;
    for (size_t i = 0; i < set->count; i++)
        total += set->genomes[i]->length;
    site *next = set->sites = calloc(total + 1, sizeof *set->sites);
    if (!next)
        return EVOI_NO_MEMORY(error);
    for (size_t i = 0; i < set->count; i++)
        next = list_sites((const evoi_graph *)set->genomes[i], next);
    qsort(set->sites, total, sizeof *set->sites, compare_sites);
    set->length = 0;
    for (size_t i = 0; i < total; i++)
        if (i == 0 || compare_sites(&set->sites[set->length - 1], &set->sites[i]) != 0)
            set->sites[set->length++] = set->sites[i];
    return EVO_OK;
}

// The caller frees `set->sites`, even after a failure.
static evo_status align(const evo_genome *const *genomes, size_t count, alignment *set,
                        evo_error *error)
{
    *set = (alignment){genomes, count, 0, NULL};
    for (size_t i = 0; i < count; i++) {
        evo_error unlike;
        if (!genomes || !genomes[i])
            return EVOI_FAIL(error, EVO_INVALID, "genome %zu is NULL", i);
        if (evoi_genome_check_alike(genomes[0], genomes[i], &unlike))
            return EVOI_FAIL(error, EVO_INVALID,
                             "cannot compare genomes 0 and %zu, since %s; measure one group at a "
                             "time",
                             i, unlike.message);
    }
    if (count == 0)
        return EVO_OK;
    set->length = genomes[0]->length;
    return genomes[0]->kind == EVO_GENOME_GRAPH ? unite_sites(set, error) : EVO_OK;
}

static double value_at(const alignment *set, size_t row, size_t locus)
{
    const evo_genome *genome = set->genomes[row];
    if (!set->sites)
        return evoi_methods_of(genome)->locus(genome, locus);
    const evoi_graph *graph = (const evoi_graph *)genome;
    const evo_link *wanted = &set->sites[locus].link;
    if (set->sites[locus].bias)
        return evoi_graph_has(graph, wanted->to)
                   ? graph->neurons[evoi_neuron_place(graph, wanted->to)].bias
                   : 0;
    const evo_link *link =
        bsearch(wanted, graph->links, graph->link_count, sizeof *link, evoi_link_order);
    return link ? link->weight : 0;
}

evo_status evo_genomes_length(const evo_genome *const *genomes, size_t count, size_t *length,
                              evo_error *error)
{
    if (!length)
        return EVOI_NULL_ARGUMENT(error);
    alignment set;
    evo_status status = align(genomes, count, &set, error);
    *length = status ? 0 : set.length;
    free(set.sites);
    return status;
}

evo_status evo_genomes_loci(const evo_genome *const *genomes, size_t count, double *values,
                            size_t capacity, evo_error *error)
{
    alignment set;
    evo_status status = align(genomes, count, &set, error);
    capacity = values ? capacity : 0;
    if (!status && count > 0 && capacity / count < set.length)
        status = EVOI_FAIL(error, EVO_INVALID,
                           "there are %zu genomes of %zu loci, but room for %zu numbers", count,
                           set.length, capacity);
    evoi_float_mode mode = evoi_float_enter();
    for (size_t row = 0; !status && values && row < count; row++)
        for (size_t locus = 0; locus < set.length; locus++)
            *values++ = value_at(&set, row, locus);
    evoi_float_leave(mode);
    free(set.sites);
    return status;
}

// A power of two that leaves half of a hash table free.
static size_t table_size(size_t count)
{
    size_t size = 2;
    while (size < 2 * count)
        size *= 2;
    return size;
}

// Counts the ordered pairs of `values` that are equal, each with itself included.
static double count_matches(const double *values, size_t count, tally *table, size_t *alleles)
{
    size_t mask = table_size(count) - 1;
    memset(table, 0, (mask + 1) * sizeof *table);
    uint64_t matches = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i] + 0.0; // makes -0 equal to 0
        uint64_t key;
        memcpy(&key, &value, sizeof key);
        size_t place = (size_t)evoi_mix(key) & mask;
        while (table[place].count && table[place].key != key)
            place = (place + 1) & mask;
        table[place].key = key;
        *alleles += table[place].count == 0;
        matches += 2 * (uint64_t)table[place].count++ + 1;
    }
    return (double)matches;
}

static evo_locus describe(const double *values, size_t count, tally *table)
{
    evo_locus locus = {0};
    double size = (double)count, sum = 0, squares = 0;
    double matches = count_matches(values, count, table, &locus.alleles);
    locus.heterozygosity = (size * size - matches) / (size * size);
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    locus.mean = locus.alleles == 1 ? values[0] : sum / size;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - locus.mean) * (values[i] - locus.mean);
    locus.variance = squares / size;
    return locus;
}

static void describe_stripe(const alignment *set, size_t first, double *values, tally *table,
                            evo_locus *loci)
{
    size_t width = set->length - first < STRIPE ? set->length - first : STRIPE;
    for (size_t row = 0; row < set->count; row++)
        for (size_t i = 0; i < width; i++)
            values[i * set->count + row] = value_at(set, row, first + i);
    for (size_t i = 0; i < width; i++) {
        evo_locus *locus = &loci[first + i];
        *locus = describe(values + i * set->count, set->count, table);
        if (!set->sites)
            continue;
        const site *site = &set->sites[first + i];
        locus->from = site->link.from;
        locus->to = site->link.to;
        locus->recurrent = site->link.recurrent;
        locus->bias = site->bias;
    }
}

static evo_status describe_loci(const alignment *set, evo_locus *loci, evo_error *error)
{
    double *values = calloc(set->count + 1, STRIPE * sizeof *values);
    tally *table = calloc(table_size(set->count), sizeof *table);
    evo_status status = values && table ? EVO_OK : EVOI_NO_MEMORY(error);
    evoi_float_mode mode = evoi_float_enter();
    for (size_t first = 0; !status && first < set->length; first += STRIPE)
        describe_stripe(set, first, values, table, loci);
    evoi_float_leave(mode);
    free(values);
    free(table);
    return status;
}

evo_status evo_genomes_frequencies(const evo_genome *const *genomes, size_t count, evo_locus *loci,
                                   size_t capacity, evo_error *error)
{
    alignment set;
    evo_status status = align(genomes, count, &set, error);
    if (!status && set.length > (loci ? capacity : 0))
        status = EVOI_FAIL(error, EVO_INVALID, "there are %zu loci, but room for %zu", set.length,
                           loci ? capacity : 0);
    if (!status && loci)
        status = describe_loci(&set, loci, error);
    free(set.sites);
    return status;
}

static evo_status count_distinct(const alignment *set, size_t *distinct, evo_error *error)
{
    size_t mask = table_size(set->count) - 1;
    const evo_genome **table = calloc(mask + 1, sizeof *table);
    if (!table)
        return EVOI_NO_MEMORY(error);
    for (size_t i = 0; i < set->count; i++) {
        size_t place = (size_t)evoi_mix(evoi_genome_hash(0, set->genomes[i])) & mask;
        while (table[place] && !evo_genome_equal(table[place], set->genomes[i]))
            place = (place + 1) & mask;
        *distinct += !table[place];
        table[place] = set->genomes[i];
    }
    free(table);
    return EVO_OK;
}

// Heterozygosity is the chance that two draws differ. Drawing one genome twice is left out of the
// pairs, which scales it by n / (n - 1).
static void add_up(const alignment *set, const evo_locus *loci, evo_diversity *diversity)
{
    evoi_float_mode mode = evoi_float_enter();
    double sum = 0, size = (double)set->count;
    for (size_t i = 0; i < set->length; i++) {
        sum += loci[i].heterozygosity;
        diversity->polymorphic += loci[i].alleles > 1;
    }
    diversity->loci = set->length;
    diversity->heterozygosity = set->length > 0 ? sum / (double)set->length : NAN;
    diversity->difference = set->count > 1 ? sum * size / (size - 1) : NAN;
    evoi_float_leave(mode);
}

evo_status evo_genomes_diversity(const evo_genome *const *genomes, size_t count,
                                 evo_diversity *diversity, evo_error *error)
{
    if (!diversity)
        return EVOI_NULL_ARGUMENT(error);
    *diversity = (evo_diversity){0};
    alignment set;
    evo_locus *loci = NULL;
    evo_status status = align(genomes, count, &set, error);
    if (!status && !(loci = calloc(set.length + 1, sizeof *loci)))
        status = EVOI_NO_MEMORY(error);
    if (!status)
        status = describe_loci(&set, loci, error);
    if (!status)
        status = count_distinct(&set, &diversity->distinct, error);
    if (!status)
        add_up(&set, loci, diversity);
    free(loci);
    free(set.sites);
    return status;
}
