// Light, upkeep and digestion.
#include "blobs.h"

#include <float.h>

// Accounts are kept for fixed blocks of rows, so that their sums round alike on any threads.
enum { BLOCK = 64 };

typedef struct account {
    double light, upkeep, overflow;
} account;

typedef struct claim {
    uint32_t patch;
    float light, supply, upkeep;
} claim;

typedef struct budget {
    claim *claims;
    account *accounts;
} budget;

static inline float upkeep_of(const world *w, size_t row, float speed)
{
    const rules *r = &w->rules;
    double attack = w->trait[ATTACK][row], defence = w->trait[DEFENCE][row];
    int abilities =
        w->has[REPAIR][row] + w->has[SHOOT][row] + w->has[STALK][row] + w->has[BEARD][row];
    return (float)(r->base_cost + r->move_cost * w->radius[row] * speed + r->attack_cost * attack
                   + r->defence_cost * defence
                   + r->arms_clash * most(0, attack * defence - r->arms_free)
                   + r->ability_cost * abilities);
}

static void claim_light(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const rules *r = &w->rules;
    claim *claims = ((const budget *)context)->claims;
    double columns = (double)w->patches.width, rows = (double)w->patches.height;
    double across = columns / r->width, down = rows / r->height;
    double mean_supply = r->light / (across * down);
    double top = mean_supply * (1 + r->light_gradient * (1 - 1 / rows));
    double dimming = mean_supply * r->light_gradient * 2 / rows;
    const float diets[] = {1, (float)r->carnivore_light};
    float drag = (float)(1 / (r->half_speed * r->half_speed));
    for (size_t row = begin; row < end; row++) {
        uint32_t column = (uint32_t)least(w->x[row] * across, columns - 1);
        uint32_t depth = (uint32_t)least(w->y[row] * down, rows - 1);
        float speed = wanted_speed(w, row);
        claims[row] = (claim){
            .patch = depth * (uint32_t)w->patches.width + column,
            .light = w->trait[GROWTH][row] * diets[w->has[CARNIVORE][row]]
                     * sqrtf((float)w->radius[row] * 0.05f) / (1 + speed * speed * drag),
            .supply = (float)(top - dimming * depth),
            .upkeep = upkeep_of(w, row, speed),
        };
    }
}

// Only occupied patches are touched, so an empty stretch of pond costs no time.
static void sum_claims(const world *w, const claim *claims)
{
    for (size_t row = 0; row < w->blobs.count; row++)
        w->claimed[claims[row].patch] = 0;
    for (size_t row = 0; row < w->blobs.count; row++)
        w->claimed[claims[row].patch] += claims[row].light;
}

static inline void settle(const world *w, size_t row, const claim *claim, account *account)
{
    // Never quite 0, since a dark patch that nobody claims would give 0 / 0.
    double wanted = most(w->claimed[claim->patch], DBL_MIN);
    double light = claim->light * least(1, claim->supply / wanted);
    double threshold = threshold_of(w, row), gained = w->power[row] + light - claim->upkeep;
    double power = least(gained, threshold), reserve = least(w->reserve[row], threshold);
    account->light += light;
    account->upkeep += claim->upkeep;
    account->overflow += (gained - power) + (w->reserve[row] - reserve);

    double digestible = least(reserve, w->rules.digest_rate);
    w->reserve[row] = reserve - least(digestible, threshold - power);
    w->power[row] = least(power + digestible, threshold);
}

// Takes each block that starts among its rows.
static void settle_blocks(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const budget *budget = context;
    for (size_t block = (begin + BLOCK - 1) / BLOCK; block * BLOCK < end; block++) {
        size_t first = block * BLOCK, left = w->blobs.count - first;
        account account = {0};
        for (size_t row = first; row < first + (left < BLOCK ? left : BLOCK); row++)
            settle(w, row, &budget->claims[row], &account);
        budget->accounts[block] = account;
    }
}

void evoi_blobs_feed(evo_step *step)
{
    world *w = evo_step_state(step);
    size_t count = w->blobs.count, blocks = (count + BLOCK - 1) / BLOCK;
    budget budget;
    budget.claims = evo_step_scratch(step, count, sizeof(claim));
    budget.accounts = evo_step_scratch(step, blocks, sizeof(account));
    if (!budget.accounts)
        return;
    evo_step_parallel(step, count, claim_light, &budget);
    sum_claims(w, budget.claims);
    evo_step_parallel(step, count, settle_blocks, &budget);
    for (size_t block = 0; block < blocks; block++) {
        w->totals.income_light += budget.accounts[block].light;
        w->totals.cost_upkeep += budget.accounts[block].upkeep;
        w->totals.loss_overflow += budget.accounts[block].overflow;
    }
}
