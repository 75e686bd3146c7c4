/// @file
/// Evidence of adaptation: contests between samples of genomes, and knock-outs of senses.
///
/// Both run replicates in worlds of their own, and never change the world that they are given. It
/// lends them its threads and its selector, but not its schedule or its observer. The same call
/// gives the same bits on any machine, and evo_world_stop() ends it with EVO_STOPPED.
///
/// Mutation is stopped by the model's preset `no_mutation`, or else by setting its parameter
/// `mutation` to 0. A model with neither is refused.
#ifndef EVOSIM_EVIDENCE_H
#define EVOSIM_EVIDENCE_H

#include <evosim/world.h>

/// Hears after each step what share of the work is done. A failure ends the call.
typedef evo_status evo_progress_fn(double done, void *user, evo_error *error);

/// How much of a group a contest starts with.
typedef struct evo_stock {
    const char *group; ///< As evo_world_group() names it, or "all" in a model without groups.
    double amount;     ///< The weight of both sides together. 0 is as much as lives now.
} evo_stock;

/// How a contest or knock-out is run. Zero gives each default, and a NULL trial gives them all.
typedef struct evo_trial {
    size_t size;       ///< `sizeof(evo_trial)`
    uint64_t steps;    ///< Of a replicate: 1000 in a contest, and 600 in a knock-out.
    size_t replicates; ///< 8, and at most a million.
    uint64_t seed;     ///< Another gives other replicates.
    /// The column by which agents count in a share. It is `mass` if they have one. Otherwise, or
    /// if this is "", each counts as 1.
    const char *weight;
    const evo_stock *stock; ///< For a contest: the groups to sow, if not all of them.
    size_t stock_count;     ///< How many those are.
    /// For a contest: in place of a new world, use a copy of this one, with all that was imported,
    /// painted or eaten.
    bool keep_ground;
    evo_progress_fn *progress; ///< May be NULL.
    void *user;                ///< For `progress`.
} evo_trial;

/// One side of a contest: the genomes of a world at some step, or those that you give.
typedef struct evo_contestant {
    /// The world's own time gives the living, and an earlier step the fossils nearest to it.
    /// Without fossils, 0 gives the founders, if evo_world_can_replay() holds.
    uint64_t step;
    evo_world *world;                 ///< If not the one that holds the contest.
    const evo_genome *const *genomes; ///< Unless NULL, these stand in place of a world's.
    const char *const *groups;        ///< One for each. NULL will do if one group has genomes.
    size_t count;                     ///< How many genomes there are.
} evo_contestant;

/// One comparison of two sides, with its 95% interval over the replicates. What is not defined is
/// NaN, such as the share in a group that always died out.
typedef struct evo_finding {
    const char *group; ///< "all" in a model without groups.
    /// "share" is the first side's share of the group's weight at the end. A knock-out also has
    /// deaths_NAME for each cause, and each ledger. Those are ratios of the sides' rates.
    const char *measure;
    size_t sample;       ///< In a contest, the index of the first side's sample.
    size_t rival;        ///< That of the other's.
    uint64_t step;       ///< The date of the first sample, unless its genomes were given.
    uint64_t rival_step; ///< That of the other.
    double value;        ///< The share or the ratio.
    double low;          ///< The interval's lower end.
    double high;         ///< Its upper end.
    double own;          ///< The first side's mean weight, or its rate for each agent and step.
    double other;        ///< The other's.
    size_t replicates;   ///< Those that `value` rests on.
    size_t extinct;      ///< The rest, which left nobody to compare.
} evo_finding;

/// Some findings. It never changes, and does not need its world.
typedef struct evo_evidence evo_evidence;

/// Has each sample meet each later one in the list, and finds its share of each group that both
/// have. With NULL for `samples`, they are `count` dates that are spread from the living back to
/// the founders; 0 means just those two.
///
/// The ground is a new world with the parameters and the first seed of `world`. Those of its
/// founders that have genomes make way for equal weights of the two samples, drawn at random. A
/// group that only one sample has comes wholly from that one. A child of two parents counts half
/// for each.
EVO_API evo_status evo_world_contest(evo_world *world, const evo_contestant *samples, size_t count,
                                     const evo_trial *trial, evo_evidence **evidence,
                                     evo_error *error);

/// In copies of a world that is made with rules.h, impairs a random half of a group, with their
/// offspring, and compares them with the other half. A NULL group stands for each that has senses.
/// Rates cover the first half of the steps, before the numbers have moved far.
///
/// `blind` and `scramble` list senses, with commas between them. If both are NULL, this is the sham
/// control. A name such as `threat` stands for all that start with `threat_`. A blinded sense reads
/// 0. If a scrambled name covers a sense that ends in `left`, left and right swap at random in each
/// step, and the rest stay true. Otherwise they all read what a random member of the group senses.
EVO_API evo_status evo_world_knock_out(evo_world *world, const char *group, const char *blind,
                                       const char *scramble, const evo_trial *trial,
                                       evo_evidence **evidence, evo_error *error);

/// Lists the findings, which the evidence owns. NULL past the last.
EVO_API const evo_finding *evo_evidence_finding(const evo_evidence *evidence, size_t index);

/// Frees it, with its findings.
EVO_API void evo_evidence_destroy(evo_evidence *evidence);

#endif
