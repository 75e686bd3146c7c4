/// @file
/// Fossils: samples of genomes from earlier in a run. A world keeps them if its configuration's
/// `fossils` is not 0. They never change the run, and they go into snapshots and clones.
///
/// On each date the world takes a random sample of each group that evo_world_group() names, or of
/// all agents if it has no groups. The first date holds the founders and is always kept. Later
/// dates are multiples of an interval that grows with the run, through 10, 20, 50, 100 and so on,
/// so there are at most 26. `fossil_interval` fixes it until there would be over 1,000.
#ifndef EVOSIM_FOSSILS_H
#define EVOSIM_FOSSILS_H

#include <evosim/world.h>

/// The table with a row for each fossil, for evo_world_read() and its kin. Its columns are the
/// agent's `id`, the `step`, `group` and `living` of its sample, and the heritable columns.
#define EVO_FOSSIL_TABLE "(fossils)"

/// The fossils of one group on one date.
typedef struct evo_sample {
    uint64_t step;     ///< The date.
    const char *group; ///< "" in a world without groups. Valid until the world changes.
    size_t living;     ///< How many members the group had then.
    size_t count;      ///< How many of their genomes are kept.
} evo_sample;

/// Lists up to `capacity` samples, by date and then by the name of the group, and returns how many
/// there are. A group that had no member with a genome has no sample on that date.
EVO_API size_t evo_world_samples(const evo_world *world, evo_sample *samples, size_t capacity);

/// Copies the genomes of one sample, or of all the samples of a date if `group` is NULL. If there
/// is none, it fails with EVO_INVALID and says what there is. The caller gives the array to
/// evo_genomes_destroy(). On failure it is NULL, and `*count` is 0.
EVO_API evo_status evo_world_fossils(evo_world *world, uint64_t step, const char *group,
                                     evo_genome ***genomes, size_t *count, evo_error *error);

#endif
