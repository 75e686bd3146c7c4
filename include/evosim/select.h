/// @file
/// Selectors choose parents. Worlds and pools call them; so can any program.
#ifndef EVOSIM_SELECT_H
#define EVOSIM_SELECT_H

#include <evosim/random.h>

/// A rule for choosing parents. It never changes, so threads and worlds may share it.
typedef struct evo_selector evo_selector;

/// One group of candidates, and how many of them to pick. Higher scores are better.
typedef struct evo_selection {
    size_t size;          ///< `sizeof(evo_selection)`. Later versions add fields at the end.
    size_t count;         ///< The number of candidates.
    const double *scores; ///< One finite number a candidate.
    size_t wanted;        ///< How many to pick.
    bool at_most;         ///< Fewer than `wanted` will do.
    bool repeats;         ///< A candidate may be picked more than once.
    evo_random *random;   ///< The only source of chance that keeps a run reproducible.
    const uint64_t *ids;  ///< The candidates' ids, ascending. NULL if they have none.
    const char *group;    ///< What they have in common, such as a species. May be NULL.
    /// Copies a numeric column into `values`, one number a candidate. NULL if there are no columns.
    evo_status (*read)(const struct evo_selection *selection, const char *column, double *values,
                       evo_error *error);
    void *context; ///< For `read`.
} evo_selection;

/// A selector of one's own. It writes candidates' indices to `picks`, which has room for `wanted`,
/// and their number to `*picked`, which starts as `wanted`. Its answer is checked.
typedef evo_status evo_select_fn(const evo_selection *selection, size_t *picks, size_t *picked,
                                 void *user, evo_error *error);

/// Creates a built-in selector from a rule: a name, and perhaps a colon and a strength.
///
/// | rule | chance of being picked | default |
/// |---|---|---|
/// | `uniform` | the same for all | |
/// | `roulette:P` | in proportion to score^P | P = 1 |
/// | `rank:S` | linear in rank; the best has S times the mean, S from 1 to 2 | S = 2 |
/// | `tournament:K` | that of being the best of K drawn with replacement | K = 3 |
/// | `truncation:F` | the same for the best share F, and none for the rest | F = 0.5 |
/// | `assortative:P` | as `roulette`, but picks come best first, so neighbours are alike | P = 1 |
///
/// If any score is negative, `roulette` and `assortative` count all scores from the lowest, so that
/// -5, -4 and -2 weigh as 0, 1 and 3.
///
/// Equal scores have equal chances. Without repeats, picks are made one by one from those that are
/// left. Where fewer than `wanted` will do, every rule but `uniform` draws `wanted` times and drops
/// repeated picks, so that it still selects when there is room for all. A world whose members
/// breed a few at a time has them judged against all the living instead: see evo_candidates::merit.
EVO_API evo_status evo_selector_create(const char *rule, evo_selector **selector, evo_error *error);

/// Wraps a callback, which runs on the caller's thread. `user` must outlive every world and pool
/// that is given the selector.
EVO_API evo_status evo_selector_create_custom(evo_select_fn *select, void *user,
                                              evo_selector **selector, evo_error *error);

/// Worlds, pools and registries keep their own copy, so this is safe at any time.
EVO_API void evo_selector_destroy(evo_selector *selector);

/// Runs a selector. `picks` has room for `wanted` indices. `picked` may be NULL.
EVO_API evo_status evo_selector_pick(const evo_selector *selector, const evo_selection *selection,
                                     size_t *picks, size_t *picked, evo_error *error);

#endif
