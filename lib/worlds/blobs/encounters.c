// What comes of each meeting. Pairs are taken in the order of their ids, and each changes only the
// tallies, so that every pair sees the state that the step began with.
#include "blobs.h"

// How many eventful meetings ahead their tallies are fetched into the cache.
enum { LOOK_AHEAD = 8 };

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

static void bounce(tally *tallies, const uint32_t rows[2], const meeting *meeting)
{
    for (int side = 0; side < 2; side++) {
        tally *tally = &tallies[rows[side]];
        tally->push_x += meeting->push[side].x;
        tally->push_y += meeting->push[side].y;
        tally->pushes++;
    }
}

static void avoid(evo_step *step, tally *tallies, const uint32_t rows[2], const meeting *meeting)
{
    world *w = evo_step_state(step);
    bounce(tallies, rows, meeting);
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
    if (meeting->is_closing && !clinging)
        bounce(tallies, rows, meeting);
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

static void count_contacts(const turn *turn)
{
    for (size_t i = 0; i < turn->pair_count; i++) {
        uint32_t touch = turn->outcomes[i] != WALLED_OFF;
        turn->contacts[turn->pairs[i].first] += touch;
        turn->contacts[turn->pairs[i].second] += touch;
    }
}

static size_t count_from(const turn *turn, outcome least_outcome)
{
    size_t count = 0;
    for (size_t i = 0; i < turn->pair_count; i++)
        count += turn->outcomes[i] >= least_outcome;
    return count;
}

// The meetings that are more than a passing, and then LOOK_AHEAD entries that are harmless to read.
static const uint32_t *list_eventful(evo_step *step, const turn *turn, size_t count)
{
    uint32_t *eventful = evo_step_scratch(step, count + LOOK_AHEAD, sizeof *eventful);
    for (size_t i = 0, listed = 0; eventful && listed < count; i++) {
        eventful[listed] = (uint32_t)i;
        listed += turn->outcomes[i] > PASSING;
    }
    return eventful;
}

void evoi_blobs_resolve(evo_step *step, const turn *turn)
{
    const world *w = evo_step_state(step);
    count_contacts(turn);
    size_t count = count_from(turn, GREETING), greetings = count - count_from(turn, BOUNCE);
    const uint32_t *eventful = list_eventful(step, turn, count);
    gifts gifts = {evo_step_scratch(step, 2 * greetings, sizeof(gift)), 0};
    if (!gifts.items)
        return;

    for (const uint32_t *next = eventful; next < eventful + count; next++) {
        evo_pair soon = turn->pairs[next[LOOK_AHEAD]];
        __builtin_prefetch(&turn->meetings[next[LOOK_AHEAD]]);
        __builtin_prefetch(&turn->tallies[soon.first]);
        __builtin_prefetch(&turn->tallies[soon.second]);
        const meeting *meeting = &turn->meetings[*next];
        const uint32_t rows[] = {turn->pairs[*next].first, turn->pairs[*next].second};
        if (turn->outcomes[*next] == FIGHT)
            fight(step, turn->tallies, rows, meeting);
        else if (turn->outcomes[*next] == BOUNCE)
            avoid(step, turn->tallies, rows, meeting);
        else
            greet(w, turn->tallies, rows, meeting, &gifts);
    }
    pay_gifts(step, turn->tallies, &gifts);
}
