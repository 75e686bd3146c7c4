/// @file
/// A gene pool, for programs with their own fitness function or game loop: ask for genomes, try
/// them, and tell the pool their scores. Higher scores are better.
///
/// The same founders, options, seed and calls give the same genomes on every machine. A call that
/// fails changes nothing. One thread at a time may use a pool, but any may read the genomes it
/// lends.
#ifndef EVOSIM_POOL_H
#define EVOSIM_POOL_H

#include <evosim/genome.h>
#include <evosim/select.h>

/// A population that breeds by the scores that it is told.
typedef struct evo_pool evo_pool;

/// The limits of a pool.
enum {
    EVO_POOL_MAX_POPULATION = 1 << 24, ///< The most members.
    EVO_POOL_MAX_SPECIES = 1000        ///< The most species.
};

/// How a pool breeds. Start from evo_pool_options_init().
typedef struct evo_pool_options {
    size_t size;       ///< `sizeof(evo_pool_options)`. Later versions add fields at the end.
    size_t population; ///< How many members the pool keeps.
    /// So many of the best always survive, with their ids and scores. Unless this is 0, so does the
    /// best of each species that breeds. Without `steady`, it must be below the population.
    size_t elites;
    /// The most species. Unlike genomes then breed apart, which gives new structure time to be
    /// tuned. 0 and 1 both mean that all breed together.
    size_t species;
    /// A species that has not beaten its record for so many generations dies out, unless it holds
    /// the best member. 0 means never.
    size_t patience;
    double crossover;             ///< The chance that a child has two parents.
    const evo_selector *selector; ///< Picks parents within a species. NULL means `tournament:5`.
    const evo_mutation *mutation; ///< NULL means the settings of evo_mutation_init().
    /// False: a generation is bred once all of the last have been told, in whatever order.
    /// True: a child is bred whenever one is asked for, and each score that is told to a full pool
    /// pushes out the worst member of the largest species, the oldest on a tie.
    bool steady;
    /// True: the founders only give the shape, and the first members have random loci.
    /// False: the first members are the founders, and then mutated copies. Use this for champions.
    bool randomize;
    /// Scores involve luck, so none may last. Each generation then asks for its elites again. A
    /// steady pool has no elites, and pushes out the oldest member instead of the worst.
    bool noisy;
} evo_pool_options;

/// Fills `options` with settings that suit genomes like this one. `size` is `sizeof *options`.
EVO_API void evo_pool_options_init(evo_pool_options *options, size_t size,
                                   const evo_genome *genome);

/// A genome in a pool.
typedef struct evo_member {
    uint64_t id;         ///< From 1, in order of birth.
    uint64_t parent;     ///< The id of the fitter parent, or 0.
    uint64_t mate;       ///< The id of the other, or 0.
    uint64_t generation; ///< The pool's generation at its birth.
    uint64_t species;    ///< From 1. The number of a species that has died out is not used again.
    double score;        ///< NaN until it has been told.
    /// The pool's. It is valid while the member waits for its score, and after that until the next
    /// ask or tell. Clone it to keep it.
    const evo_genome *genome;
} evo_member;

/// Copies the founders, the options and what they point to. The founders must be such as can be
/// crossed, and no more than the population. NULL options are those of evo_pool_options_init().
EVO_API evo_status evo_pool_create(const evo_genome *const *founders, size_t count,
                                   const evo_pool_options *options, uint64_t seed, evo_pool **pool,
                                   evo_error *error);

/// Both pools then answer the same calls alike, and wait for the same scores.
EVO_API evo_status evo_pool_clone(const evo_pool *pool, evo_pool **copy, evo_error *error);

/// Frees the pool, and every genome that it has lent.
EVO_API void evo_pool_destroy(evo_pool *pool);

/// Hands out up to `wanted` members to be scored, and sets `*given` to their number. A steady pool
/// gives all that are wanted. Otherwise it gives what is left of the generation, which is none
/// while the last scores are awaited. If `given` is NULL, fewer than `wanted` is an error.
EVO_API evo_status evo_pool_ask(evo_pool *pool, evo_member *members, size_t wanted, size_t *given,
                                evo_error *error);

/// Takes one finite score for each of `count` members that were asked for and not yet told.
EVO_API evo_status evo_pool_tell(evo_pool *pool, const uint64_t *ids, const double *scores,
                                 size_t count, evo_error *error);

/// The member with the highest score ever told, the oldest on a tie, or NULL before the first. The
/// pool owns it, and it is valid until the next tell.
EVO_API const evo_member *evo_pool_best(const evo_pool *pool);

/// Copies up to `capacity` members by id, and returns how many there are. That is the population,
/// plus, in a steady pool, any that were bred and still wait for their scores.
EVO_API size_t evo_pool_members(const evo_pool *pool, evo_member *members, size_t capacity);

/// From 0. A steady pool counts one for each population's worth of scores.
EVO_API uint64_t evo_pool_generation(const evo_pool *pool);

/// How many scores have been told.
EVO_API uint64_t evo_pool_evaluations(const evo_pool *pool);

#endif
