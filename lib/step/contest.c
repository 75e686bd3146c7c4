// Settles claims on one prize by tickets that depend on neither row nor thread.
#include "base/mix.h"
#include "step/step.h"

#include <string.h>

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

static uint64_t ticket(evo_step *step, uint32_t purpose, const evo_claim *claim)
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

const bool *evoi_step_losers(evo_step *step, uint32_t purpose, const evo_claim *claims,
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
        bool wins =
            ticket(step, purpose, &claims[entrant]) < ticket(step, purpose, &claims[leader]);
        leaders[slot] = (wins ? entrant : leader) + 1;
        lost[wins ? leader : entrant] = true;
    }
    return evo_step_failed(step) ? NULL : lost;
}

size_t evo_step_contest(evo_step *step, uint32_t purpose, evo_claim *claims, size_t count)
{
    if (!evoi_step_serial(step, __func__) || count < 2)
        return evo_step_failed(step) ? 0 : count;
    const bool *lost = evoi_step_losers(step, purpose, claims, count);
    size_t kept = 0;
    for (size_t i = 0; lost && i < count; i++) {
        claims[kept] = claims[i];
        kept += !lost[i];
    }
    return kept;
}
