// Puts a model's candidates before the world's selector.
#include "base/mix.h"
#include "base/sized.h"
#include "base/text.h"
#include "step/step.h"

#include <math.h>

typedef struct group {
    const evo_step *step;
    const evoi_table *table;
    const size_t *rows;
} group;

static evo_status read_column(const evo_selection *selection, const char *name, double *values,
                              evo_error *error)
{
    const group *group = selection->context;
    const evoi_column *column = evoi_find_column(group->step, group->table->name, name, error);
    if (!column)
        return EVO_INVALID;
    if (!evoi_type_is_number(column->def.type) || column->def.length != 1)
        return EVOI_FAIL(error, EVO_INVALID, "column \"%s\" is not one number a row", name);
    for (size_t i = 0; i < selection->count; i++)
        values[i] = evoi_column_number(column, group->rows[i]);
    return EVO_OK;
}

static const uint64_t *list_ids(evo_step *step, const evoi_table *table,
                                const evo_candidates *candidates)
{
    uint64_t *ids = evoi_step_take(step, candidates->count, sizeof *ids);
    const size_t *rows = candidates->rows;
    for (size_t i = 0; ids && i < candidates->count; i++) {
        if (rows[i] >= table->count || (i > 0 && rows[i] <= rows[i - 1])) {
            evo_step_fail(step, EVO_CALLBACK, "%s's candidates are not ascending rows of %s",
                          step->model->def.name, table->name);
            return NULL;
        }
        ids[i] = ((const uint64_t *)table->columns[0].data)[rows[i]];
    }
    return ids;
}

// Keyed by no time, unlike every other stream, so that it is the same at each asking.
static double lot_for_life(const evo_step *step, uint64_t id)
{
    uint64_t timeless = evoi_key_branch(evo_random_seed(step->counters.seed).key, UINT64_MAX);
    return evoi_draw_unit(&(evo_random){.key = evoi_key_branch(timeless, id)});
}

// The merits of the whole group. `places` gets each candidate's index among them.
static const double *list_merits(evo_step *step, const evoi_table *table,
                                 const evo_candidates *candidates, size_t *places, size_t *count)
{
    double *merits = evoi_step_take(step, table->count, sizeof *merits);
    *count = 0;
    for (size_t row = 0, next = 0; merits && row < table->count; row++) {
        double merit = candidates->merit(step, row, candidates->context);
        bool stands = next < candidates->count && candidates->rows[next] == row;
        if (isinf(merit) || (stands && isnan(merit))) {
            evo_step_fail(step, EVO_CALLBACK, "%s gave row %zu of %s a merit that is not finite",
                          step->model->def.name, row, table->name);
            return NULL;
        }
        if (stands)
            places[next++] = *count;
        if (!isnan(merit))
            merits[(*count)++] = merit;
    }
    return merits;
}

// Leaves only the candidates that a rule admits when it judges them against their whole group.
static void admit(evo_step *step, const evoi_table *table, const evo_selector *rule,
                  evo_candidates *candidates)
{
    size_t members, admitted = 0;
    size_t *places = evoi_step_take(step, candidates->count, sizeof *places);
    size_t *rows = evoi_step_take(step, candidates->count, sizeof *rows);
    const double *merits = rows ? list_merits(step, table, candidates, places, &members) : NULL;
    const double *chances =
        merits ? evoi_rule_chances(rule, merits, members, &step->scratch, &step->error) : NULL;
    const uint64_t *ids = table->columns[0].data;
    for (size_t i = 0; chances && i < candidates->count; i++)
        if (lot_for_life(step, ids[candidates->rows[i]]) < chances[places[i]])
            rows[admitted++] = candidates->rows[i];
    candidates->rows = rows;
    candidates->count = admitted;
}

const size_t *evo_step_select(evo_step *step, const evo_candidates *candidates, size_t *picked)
{
    *picked = 0;
    step->has_selected = true;
    if (evo_step_failed(step))
        return NULL;
    evo_candidates own;
    if (!EVOI_ADOPT(evo_candidates, random, &own, candidates) || !own.rule)
        evo_step_fail(step, EVO_CALLBACK, "%s's candidates lack their `size` or `rule`",
                      step->model->def.name);
    else if (own.merit && !own.at_most)
        evo_step_fail(step, EVO_CALLBACK, "%s's candidates have a `merit`, so they need `at_most`",
                      step->model->def.name);
    candidates = &own;
    const evoi_table *table = evoi_step_table(step, candidates->table, false, __func__);
    size_t *picks = table ? evoi_step_take(step, candidates->wanted, sizeof *picks) : NULL;
    // Only the picks are kept, since a model may select once for each birth.
    evoi_scratch mark = step->scratch;
    const uint64_t *ids = picks ? list_ids(step, table, candidates) : NULL;
    evo_selector selector = step->selector;
    if (!ids || (step->natural && evoi_selector_parse(candidates->rule, &selector, &step->error)))
        return NULL;

    selector.threads = &step->threads;
    if (own.merit && own.count > 0 && !step->natural && !selector.custom
        && selector.rule != EVOI_UNIFORM) {
        admit(step, table, &selector, &own);
        selector.rule = EVOI_UNIFORM; // which reads neither the scores nor the ids
    }
    evo_random random = candidates->random;
    evo_selection selection = {
        .size = sizeof selection,
        .count = candidates->count,
        .scores = candidates->scores,
        .wanted = candidates->wanted,
        .at_most = candidates->at_most,
        .repeats = candidates->repeats || (candidates->repeats_unless_natural && !step->natural),
        .random = &random,
        .ids = ids,
        .group = candidates->group,
        .read = read_column,
        .context = &(group){step, table, candidates->rows},
    };
    evoi_selector_pick(&selector, &selection, &step->scratch, picks, picked, &step->error);
    for (size_t i = 0; i < *picked; i++)
        picks[i] = candidates->rows[picks[i]];
    evoi_scratch_rewind(&step->scratch, &mark);
    return picks;
}

// Settles claims on one prize by tickets that depend on neither row nor thread.

// Most claims have no rival. With this many bits each, a filter clears all but a few of those.
enum { FILTER_BITS_PER_CLAIM = 16 };

typedef struct filter_word {
    uint64_t once, twice;
} filter_word;

// The least number of bits that can count to `count`, and at least 6.
static unsigned bits_for(size_t count)
{
    return count <= 64 ? 6 : 64 - (unsigned)__builtin_clzll(count - 1);
}

static size_t spread(uint64_t prize, unsigned bits)
{
    return (size_t)((prize ^ prize >> 29) * EVOI_GOLDEN >> (64 - bits));
}

// Lists the claims that may have a rival.
static size_t find_disputed(evo_step *step, const evo_claim *claims, size_t count,
                            uint32_t *disputed)
{
    unsigned bits = bits_for(count * FILTER_BITS_PER_CLAIM);
    filter_word *filter = evo_step_scratch(step, (size_t)1 << (bits - 6), sizeof *filter);
    if (!filter)
        return 0;
    for (size_t i = 0; i < count; i++) {
        size_t place = spread(claims[i].prize, bits);
        uint64_t bit = UINT64_C(1) << place % 64;
        filter[place / 64].twice |= filter[place / 64].once & bit;
        filter[place / 64].once |= bit;
    }
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        size_t place = spread(claims[i].prize, bits);
        disputed[found] = (uint32_t)i;
        found += filter[place / 64].twice >> place % 64 & 1;
    }
    return found;
}

uint64_t evoi_step_ticket(evo_step *step, uint32_t purpose, const evo_claim *claim)
{
    const evo_agents *agents = evoi_step_agents(step);
    if (claim->row >= agents->count) {
        evo_step_fail(step, EVO_CALLBACK, "%s made a claim for row %u of %zu",
                      step->model->def.name, claim->row, agents->count);
        return 0;
    }
    evo_random random = evo_step_random(step, purpose, agents->id[claim->row]);
    random = evo_random_branch(&random, claim->attempt);
    return evoi_draw(&random);
}

static const bool *find_losers(evo_step *step, uint32_t purpose, const evo_claim *claims,
                               size_t count)
{
    if (count > EVOI_MAX_ROWS)
        evo_step_fail(step, EVO_NO_MEMORY, "%zu claims are more than the limit", count);
    uint32_t *disputed = evoi_step_take(step, count, sizeof *disputed);
    size_t disputes = disputed ? find_disputed(step, claims, count, disputed) : 0;
    unsigned bits = bits_for(4 * disputes);
    size_t mask = ((size_t)1 << bits) - 1;
    uint32_t *leaders = evo_step_scratch(step, mask + 1, sizeof *leaders); // index + 1, by prize
    bool *lost = evo_step_scratch(step, count, sizeof *lost);
    for (size_t d = 0; lost && d < disputes; d++) {
        uint32_t entrant = disputed[d];
        size_t slot = (size_t)evoi_mix(claims[entrant].prize) & mask;
        while (leaders[slot] && claims[leaders[slot] - 1].prize != claims[entrant].prize)
            slot = (slot + 1) & mask;
        if (!leaders[slot]) {
            leaders[slot] = entrant + 1;
            continue;
        }
        uint32_t leader = leaders[slot] - 1;
        bool wins = evoi_step_ticket(step, purpose, &claims[entrant])
                    < evoi_step_ticket(step, purpose, &claims[leader]);
        leaders[slot] = (wins ? entrant : leader) + 1;
        lost[wins ? leader : entrant] = true;
    }
    return evo_step_failed(step) ? NULL : lost;
}

size_t evo_step_contest(evo_step *step, uint32_t purpose, evo_claim *claims, size_t count)
{
    if (!evoi_step_serial(step, __func__) || count < 2)
        return evo_step_failed(step) ? 0 : count;
    const bool *lost = find_losers(step, purpose, claims, count);
    size_t kept = 0;
    for (size_t i = 0; lost && i < count; i++) {
        claims[kept] = claims[i];
        kept += !lost[i];
    }
    return kept;
}
