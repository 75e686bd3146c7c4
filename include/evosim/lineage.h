/// @file
/// Family trees. A world records one if its configuration's `lineage` is not `off`.
///
/// It holds the living, the agents that gave a gene pool its entries, and these of their ancestors:
///
/// - `collapsed`: along first parents, the founders, the forks and the parents of the living.
///   Memory follows the population.
/// - `full`: all, through both parents. Memory grows with the generations.
#ifndef EVOSIM_LINEAGE_H
#define EVOSIM_LINEAGE_H

#include <evosim/world.h>

/// A copy of a world's family tree. It never changes, and does not need the world.
typedef struct evo_tree evo_tree;

/// When an agent died, if it has not.
#define EVO_ALIVE UINT64_MAX

/// One agent in a tree.
typedef struct evo_tree_node {
    uint64_t id;         ///< As in the world.
    uint64_t parent;     ///< The nearest ancestor in the tree along first parents. 0 for a root.
    uint64_t mate;       ///< The second parent, in a full tree. Otherwise 0.
    uint64_t founder;    ///< Where its line of first parents began.
    uint64_t generation; ///< As in evo_agents.
    uint64_t born;       ///< The first step after which it was alive.
    uint64_t died;       ///< The first step after which it was not, or #EVO_ALIVE.
} evo_tree_node;

/// Copies the family tree, for the caller to destroy. Fails with EVO_INVALID if `lineage` is `off`.
EVO_API evo_status evo_world_tree(const evo_world *world, evo_tree **tree, evo_error *error);

/// Frees the tree and its nodes.
EVO_API void evo_tree_destroy(evo_tree *tree);

/// All nodes by ascending id, so parents come before their children. The tree owns them.
EVO_API const evo_tree_node *evo_tree_nodes(const evo_tree *tree, size_t *count);

/// The node with an id, or NULL if the tree does not hold it.
EVO_API const evo_tree_node *evo_tree_find(const evo_tree *tree, uint64_t id);

/// A node's value, now or at its death, of a column named in `lineage_traits`. Otherwise NaN.
EVO_API double evo_tree_trait(const evo_tree *tree, uint64_t id, const char *trait);

/// Lists the ancestors of `id` that the tree holds, the youngest first. `*count` is their number,
/// even if that is more than `capacity`.
EVO_API evo_status evo_tree_ancestors(const evo_tree *tree, uint64_t id, uint64_t *ancestors,
                                      size_t capacity, size_t *count, evo_error *error);

/// The latest node from which all of `ids` descend along first parents, which may be one of them.
/// 0 if there is none.
EVO_API uint64_t evo_tree_common_ancestor(const evo_tree *tree, const uint64_t *ids, size_t count);

/// Appends the tree in the ALife standard: `id`, `ancestor_list`, `origin_time` and
/// `destruction_time`, then `generation` and the traits, by label where they have one.
/// `first_parents` is for readers that take one parent and 31-bit ids: mates are left out, and
/// larger ids are renumbered, with the true ones in a column `agent`.
EVO_API evo_status evo_tree_write_csv(const evo_tree *tree, bool first_parents, evo_buffer *output,
                                      evo_error *error);

/// Appends the tree of first parents as Newick, with labels such as `n123` and lengths in steps.
/// Its tips are the living, which reach the present, and the pools' entries, which end at their
/// deaths. With no tips it is the single node `extinct`.
EVO_API evo_status evo_tree_write_newick(const evo_tree *tree, evo_buffer *output,
                                         evo_error *error);

#endif
