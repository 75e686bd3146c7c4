// A selector is a small value, so those who are given one copy it.
#ifndef EVOI_SELECTOR_H
#define EVOI_SELECTOR_H

#include <evosim/select.h>

#include "base/heap.h"
#include "base/system.h"

typedef enum evoi_rule {
    EVOI_UNIFORM,
    EVOI_ROULETTE,
    EVOI_RANK,
    EVOI_TOURNAMENT,
    EVOI_TRUNCATION,
    EVOI_ASSORTATIVE,
} evoi_rule;

struct evo_selector {
    evoi_rule rule;
    double strength;
    evo_select_fn *custom; // if set, the rule is unused
    void *user;
    evoi_threads *threads; // that a world lends its copy for one selection; else NULL
};

// In the order of evoi_rule. Ends with NULL.
extern const char *const evoi_rule_names[];

// Reads a rule as evo_selector_create() does.
evo_status evoi_selector_parse(const char *text, evo_selector *selector, evo_error *error);

// evo_selector_pick(), with working memory from the caller, who also sets the floating-point mode.
evo_status evoi_selector_pick(const evo_selector *selector, const evo_selection *selection,
                              evoi_scratch *scratch, size_t *picks, size_t *picked,
                              evo_error *error);

// The chance that a built-in rule other than `uniform` gives each of some finite scores, as a share
// of the chance that it gives a clear best. Scratch memory, and NULL only on failure.
const double *evoi_rule_chances(const evo_selector *selector, const double *scores, size_t count,
                                evoi_scratch *scratch, evo_error *error);

#endif
