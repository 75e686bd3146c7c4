/// @file
/// Species: named clusters of similar genomes. A world tells them apart if its configuration's
/// `species_gap` is above 0. They never change the run, and they go into snapshots and clones.
///
/// The founders of each group are one species, and a child belongs to that of its first parent.
/// Every `species_interval` steps a census divides each species into two clusters. If both have 20
/// members and their centres are `species_gap` apart, the smaller becomes a new species.
///
/// The agents gain a column `species`, which is called `subspecies` if the model has a column of
/// that name already. It holds an `id` of #EVO_SPECIES_TABLE, or 0 for an agent with no genome, and
/// its labels are the names. So it serves as the `by` of evo_world_summary(), and as the `column`
/// of evo_world_genomes().
#ifndef EVOSIM_SPECIES_H
#define EVOSIM_SPECIES_H

#include <evosim/world.h>

/// The table of all species that have lived, for evo_world_read() and its kin. Its columns are:
///
/// - `id`, which counts from 1, and `name`.
/// - `parent`: the id of the species that it split from, or 0.
/// - `group`: that of its oldest member when it arose.
/// - `arose` and `died`: steps. `died` is NaN while it has members.
/// - `members`: how many are alive.
#define EVO_SPECIES_TABLE "(species)"

/// Appends the tree of species as Newick. Each species is a tip with its name, which branches off
/// its parent's line when it arose, and ends when it died out or at the present. Lengths are in
/// steps. Fails with EVO_INVALID if the world has no species.
EVO_API evo_status evo_world_write_species_newick(const evo_world *world, evo_buffer *output,
                                                  evo_error *error);

#endif
