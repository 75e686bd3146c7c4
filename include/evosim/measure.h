/// @file
/// Measuring a population, in any world. No call here changes the run.
///
/// A *set* is an array of genomes that are alike, as evo_genome_cross() needs them to be; others
/// are refused. Graphs need not share their structure: the set has a locus for every link and bias
/// that any of them has, and one that lacks it holds 0 there.
///
/// Variances are those of the population, so they divide by the count. What is not defined, such as
/// the mean of nothing, is NaN.
#ifndef EVOSIM_MEASURE_H
#define EVOSIM_MEASURE_H

#include <evosim/world.h>

/// @name Genomes
/// @{

/// Copies the genomes of the living in id order, leaving out agents that have none. If `column` is
/// not NULL, it takes only agents that have `value` there: a label such as "fox", a number or a
/// column's text. In a column with labels, a value that is none of them is refused.
/// Unless the agents have a column of that name, "group" stands for what evo_world_group() gives.
/// `ids` receives whose they are; it is NULL or has room for the whole population.
/// The caller gives the array to evo_genomes_destroy(). On failure it is NULL, and `*count` is 0.
EVO_API evo_status evo_world_genomes(evo_world *world, const char *column, const char *value,
                                     evo_genome ***genomes, size_t *count, uint64_t *ids,
                                     evo_error *error);

/// The number of loci in a set.
EVO_API evo_status evo_genomes_length(const evo_genome *const *genomes, size_t count,
                                      size_t *length, evo_error *error);

/// Writes a set as an array with a row for each genome and a column for each locus, row after row.
/// `capacity` counts numbers, and must be enough.
EVO_API evo_status evo_genomes_loci(const evo_genome *const *genomes, size_t count, double *values,
                                    size_t capacity, evo_error *error);

/// How one locus varies in a set. Each different value is an allele.
typedef struct evo_locus {
    double mean;           ///< For bits, the frequency of 1.
    double variance;       ///< Of its values.
    double heterozygosity; ///< 1 minus the sum of the alleles' squared frequencies.
    size_t alleles;        ///< How many different values it has.
    uint32_t from;         ///< Graphs: the neuron that its link leaves. For a bias, its own.
    uint32_t to;           ///< Graphs: the neuron that its link leads to. For a bias, its own.
    bool recurrent;        ///< Graphs: the link is recurrent.
    bool bias;             ///< Graphs: it is a bias, not a link's weight.
} evo_locus;

/// Describes each locus of a set, in the order of evo_genomes_loci(). `capacity` must be enough.
EVO_API evo_status evo_genomes_frequencies(const evo_genome *const *genomes, size_t count,
                                           evo_locus *loci, size_t capacity, evo_error *error);

/// How much a set varies.
typedef struct evo_diversity {
    size_t distinct;       ///< Different genomes, as evo_genome_equal() tells them apart.
    size_t loci;           ///< All of them.
    size_t polymorphic;    ///< Those with more than one allele.
    double heterozygosity; ///< The mean over the loci.
    double difference;     ///< At how many loci two genomes differ, as a mean over all pairs.
} evo_diversity;

/// Measures a set, in a time that grows with genomes times loci, not with the number of pairs.
EVO_API evo_status evo_genomes_diversity(const evo_genome *const *genomes, size_t count,
                                         evo_diversity *diversity, evo_error *error);

/// @}
/// @name Columns
///
/// `column` holds one number a row. A NULL `table` is the agents'. Rows that have the same value in
/// the column `by`, a number or text, are a group. Groups come in ascending order, NaN last, and
/// text by its bytes. If `by` is NULL there is always one group, of all the rows.
/// @{

/// One group's values, leaving out any NaN.
typedef struct evo_summary {
    double group;      ///< Its number in the column `by`, or NaN.
    const char *label; ///< That number's label or its text, until the world changes. Or NULL.
    size_t count;      ///< How many values there are.
    double mean;       ///< Their mean.
    double variance;   ///< Their variance.
    double min;        ///< The least.
    double max;        ///< The greatest.
} evo_summary;

/// Writes a summary for each group, and their number to `*groups`, which may be NULL. `capacity`
/// must be enough, unless `summaries` is NULL to ask only for that number.
EVO_API evo_status evo_world_summary(evo_world *world, const char *table, const char *column,
                                     const char *by, evo_summary *summaries, size_t capacity,
                                     size_t *groups, evo_error *error);

/// Counts each group's values in `bins` equal bins from `low` to `high`. A bin includes its lower
/// end, and the last also `high`; values outside are not counted. `counts` takes one group's bins
/// after another's, and `capacity` must be enough for all.
EVO_API evo_status evo_world_histogram(evo_world *world, const char *table, const char *column,
                                       const char *by, double low, double high, size_t bins,
                                       size_t *counts, size_t capacity, evo_error *error);

/// @}

#endif
