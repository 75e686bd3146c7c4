// A world's lists, joined with those of a variant, and the rules that a variant has chosen. The
// other headers use only these.
#ifndef EVOSIM_RULES_LISTS_H
#define EVOSIM_RULES_LISTS_H

#if (defined LAYERS || defined MORE_LAYERS) && !defined GRID && !defined PLANE && !defined CONTINUUM
#error "LAYERS need a GRID, a PLANE or a CONTINUUM"
#endif
#if defined MORE_ACTIONS && !defined ACTIONS
#define ACTIONS(ACTION)
#endif
#if defined MORE_SENSES && !defined SENSES
#define SENSES(SENSE, ARRAY)
#endif

#ifndef PARAMS
#define PARAMS(PARAM, FIXED)
#endif
#ifndef MORE_PARAMS
#define MORE_PARAMS(PARAM, FIXED)
#endif
#ifndef INPUTS
#define INPUTS(INPUT)
#endif
#ifndef MORE_INPUTS
#define MORE_INPUTS(INPUT)
#endif
#ifndef FIELDS
#define FIELDS(FIELD)
#endif
#ifndef MORE_FIELDS
#define MORE_FIELDS(FIELD)
#endif
#ifndef GENES
#define GENES(GENE)
#endif
#ifndef MORE_GENES
#define MORE_GENES(GENE)
#endif
#ifndef WEIGHTS
#define WEIGHTS(BLOCK)
#endif
#ifndef MORE_WEIGHTS
#define MORE_WEIGHTS(BLOCK)
#endif
#ifndef LAYERS
#define LAYERS(LAYER)
#endif
#ifndef MORE_LAYERS
#define MORE_LAYERS(LAYER)
#endif
#ifndef MORE_SENSES
#define MORE_SENSES(SENSE, ARRAY)
#endif
#ifndef MORE_ACTIONS
#define MORE_ACTIONS(ACTION)
#endif
#ifndef CAUSES
#define CAUSES(CAUSE)
#endif
#ifndef MORE_CAUSES
#define MORE_CAUSES(CAUSE)
#endif
#ifndef ENCOUNTERS
#define ENCOUNTERS(ENCOUNTER)
#endif
#ifndef MORE_ENCOUNTERS
#define MORE_ENCOUNTERS(ENCOUNTER)
#endif
#ifndef LEDGERS
#define LEDGERS(LEDGER)
#endif
#ifndef MORE_LEDGERS
#define MORE_LEDGERS(LEDGER)
#endif
#ifndef MORE_STATE
#define MORE_STATE
#endif

#define EVOI_OWN_PARAMS(PARAM, FIXED) PARAMS(PARAM, FIXED) MORE_PARAMS(PARAM, FIXED)
#define EVOI_INPUTS(INPUT) INPUTS(INPUT) MORE_INPUTS(INPUT)
#define EVOI_FIELDS(FIELD) FIELDS(FIELD) MORE_FIELDS(FIELD)
#define EVOI_GENES(GENE) GENES(GENE) MORE_GENES(GENE)
#define EVOI_WEIGHTS(BLOCK) WEIGHTS(BLOCK) MORE_WEIGHTS(BLOCK)
#define EVOI_LAYERS(LAYER) MORE_LAYERS(LAYER) LAYERS(LAYER) // derived ones must come last
#define EVOI_SENSES(SENSE, ARRAY) SENSES(SENSE, ARRAY) MORE_SENSES(SENSE, ARRAY)
#define EVOI_ACTIONS(ACTION) ACTIONS(ACTION) MORE_ACTIONS(ACTION)
#define EVOI_CAUSES(CAUSE) CAUSES(CAUSE) MORE_CAUSES(CAUSE)
#define EVOI_ENCOUNTERS(ENCOUNTER) ENCOUNTERS(ENCOUNTER) MORE_ENCOUNTERS(ENCOUNTER)
#define EVOI_LEDGERS(LEDGER) LEDGERS(LEDGER) MORE_LEDGERS(LEDGER)

// EVO_USE() holds a comma, which makes its function the second argument.
#define EVOI_SECOND_OF(first, second, ...) second
#define EVOI_PICK(...) EVOI_SECOND_OF(__VA_ARGS__)
#define EVOI_CHOSEN(name) EVOI_PICK(INSTEAD_OF_##name, name, ~)

#endif
