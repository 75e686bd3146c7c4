// What comes of each meeting. Pairs are taken in the order of their ids, and each changes only the
// tallies, so that every pair sees the state that the step began with.
#include "blobs.h"

typedef struct gift {
    uint32_t giver, receiver;
    double cost; // at first, as a share of the giver's power
} gift;

typedef struct gifts {
    gift *items;
    size_t count;
} gifts;

static void show(const world *w, size_t row, mark mark)
{
    w->mark[row] = (uint8_t)mark;
    w->mark_steps[row] = MARK_STEPS;
}

static void push(tally *tally, double x, double y)
{
    tally->push_x += (float)x;
    tally->push_y += (float)y;
    tally->pushes++;
}

// An elastic collision, with radius as mass. False unless the two are closing.
static bool bounce(const world *w, tally *tallies, size_t a, size_t b)
{
    double dx = w->x[b] - w->x[a], dy = w->y[b] - w->y[a], squared = dx * dx + dy * dy;
    double closing = (w->vx[a] - w->vx[b]) * dx + (w->vy[a] - w->vy[b]) * dy;
    if (closing <= 0 || squared == 0)
        return false;
    double impulse = 2 * closing / (squared * (w->radius[a] + w->radius[b]));
    push(&tallies[a], -impulse * w->radius[b] * dx, -impulse * w->radius[b] * dy);
    push(&tallies[b], impulse * w->radius[a] * dx, impulse * w->radius[a] * dy);
    return true;
}

static void avoid(evo_step *step, tally *tallies, const uint32_t rows[2], const meeting *meeting)
{
    world *w = evo_step_state(step);
    if (!bounce(w, tallies, rows[0], rows[1]))
        return;
    int wary = meeting->attitude[0] != WARY;
    w->totals.bounces++;
    evo_step_encounter(step, ENCOUNTER_BOUNCE, rows[wary], rows[!wary], 0);
    evoi_blobs_announce(step, FIRST_BOUNCE, rows[wary], rows[!wary]);
}

static int attacker_of(const evo_step *step, const uint32_t rows[2], const meeting *meeting)
{
    const world *w = evo_step_state(step);
    if (meeting->attitude[0] != meeting->attitude[1])
        return meeting->attitude[1] == HOSTILE;
    evo_random first = evo_step_random(step, DRAW_ATTACKER, w->blobs.id[rows[0]]);
    evo_random both = evo_random_branch(&first, w->blobs.id[rows[1]]);
    return evo_random_chance(&both, 0.5);
}

static void fight(evo_step *step, tally *tallies, const uint32_t rows[2], const meeting *meeting)
{
    world *w = evo_step_state(step);
    bool clinging = false;
    for (int side = 0; side < 2; side++) {
        size_t row = rows[side];
        bool hostile = meeting->attitude[side] == HOSTILE, stalks = hostile & w->has[STALK][row];
        tallies[row].blows += meeting->blow[!side];
        tallies[row].is_stalking |= stalks;
        clinging |= stalks;
        w->blooded[row] |= hostile;
        show(w, row, FOUGHT);
    }
    if (!clinging)
        bounce(w, tallies, rows[0], rows[1]);
    int attacker = attacker_of(step, rows, meeting);
    w->totals.battles++;
    evo_step_encounter(step, ENCOUNTER_ATTACK, rows[attacker], rows[!attacker],
                       meeting->blow[attacker]);
    evoi_blobs_announce(step, FIRST_ATTACK, rows[attacker], rows[!attacker]);
}

static void greet(const world *w, tally *tallies, const uint32_t rows[2], const meeting *meeting,
                  gifts *gifts)
{
    for (int side = 0; side < 2; side++) {
        uint32_t row = rows[side], other = rows[!side];
        tallies[row].customs += w->trait[CULTURE][other];
        tallies[row].teachers++;
        double generosity =
            meeting->by_beard[side] ? w->rules.beard_gift : w->trait[GENEROSITY][row];
        double share = generosity * w->rules.gift_share;
        if (meeting->attitude[side] == FRIENDLY && share > 0) {
            tallies[row].giving += (float)share;
            gifts->items[gifts->count++] = (gift){row, other, share};
        }
    }
}

static void pay_gifts(evo_step *step, const tally *tallies, const gifts *gifts)
{
    world *w = evo_step_state(step);
    for (gift *gift = gifts->items; gift < gifts->items + gifts->count; gift++)
        gift->cost *= w->power[gift->giver] / most(1, 2 * tallies[gift->giver].giving);
    for (const gift *gift = gifts->items; gift < gifts->items + gifts->count; gift++) {
        double worth = gift->cost * w->rules.gift_gain;
        w->power[gift->giver] -= gift->cost;
        w->reserve[gift->receiver] += worth;
        w->totals.cost_gifts += gift->cost;
        w->totals.income_gifts += worth;
        w->totals.gifts++;
        show(w, gift->giver, GAVE);
        evo_step_encounter(step, ENCOUNTER_GIFT, gift->giver, gift->receiver, gift->cost);
        evoi_blobs_announce(step, FIRST_GIFT, gift->giver, gift->receiver);
    }
}

void evoi_blobs_resolve(evo_step *step, const turn *turn)
{
    const world *w = evo_step_state(step);
    size_t new_contacts = 0;
    for (size_t i = 0; i < turn->pair_count; i++)
        new_contacts += turn->meetings[i].is_new;
    gifts gifts = {evo_step_scratch(step, 2 * new_contacts, sizeof(gift)), 0};
    if (!gifts.items)
        return;

    for (size_t i = 0; i < turn->pair_count; i++) {
        const meeting *meeting = &turn->meetings[i];
        const uint32_t rows[] = {turn->pairs[i].first, turn->pairs[i].second};
        turn->tallies[rows[0]].contacts += !meeting->is_walled_off;
        turn->tallies[rows[1]].contacts += !meeting->is_walled_off;
        if (is_battle(meeting))
            fight(step, turn->tallies, rows, meeting);
        else if ((meeting->attitude[0] == WARY) | (meeting->attitude[1] == WARY))
            avoid(step, turn->tallies, rows, meeting);
        else if (meeting->is_new)
            greet(w, turn->tallies, rows, meeting, &gifts);
    }
    pay_gifts(step, turn->tallies, &gifts);
}
