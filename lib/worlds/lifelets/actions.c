// Paying for moves, blows, gifts and calls, and then delivering them. Targets were judged from the
// old places, and blows and gifts wait in their own columns, so it makes no difference who goes
// first.
#include "lifelets.h"

#include <inttypes.h>

// What the ledger needs to know of one lifelet.
typedef struct receipt {
    double old_energy, fare;
} receipt;

typedef struct till {
    const turn *turn;
    receipt *receipts;
    uint8_t *is_busy; // it has a blow, gift, call or foul to its name
} till;

static bool afford(double *energy, double price)
{
    bool can = price <= *energy;
    *energy -= can ? price : 0;
    return can;
}

// Returns the price paid.
static double move(const world *w, size_t row, double speed, double *energy)
{
    double vx = w->wanted_vx[row], vy = w->wanted_vy[row], price = w->rules.move_cost * speed;
    bool inside = is_inside(w, w->x[row] + vx, w->y[row] + vy);
    bool moves = inside && afford(energy, price);
    w->blocked[row] = !inside;
    w->x[row] += w->vx[row] = moves ? vx : 0;
    w->y[row] += w->vy[row] = moves ? vy : 0;
    return moves ? price : 0;
}

static double decay_of(const world *w, double energy)
{
    return clamp(w->rules.energy_decay, 0, energy);
}

// Strikes out of each intent what its lifelet cannot afford.
static void pay(evo_step *step, size_t begin, size_t end, void *context)
{
    const till *till = context;
    const world *w = evo_step_state(step);
    for (size_t row = begin; row < end; row++) {
        intent *intent = &till->turn->intents[row];
        double old = w->energy[row], energy = old - decay_of(w, old);
        if (!afford(&energy, intent->attack))
            intent->attack = 0;
        if (!afford(&energy, intent->gift))
            intent->gift = 0;
        if (!afford(&energy, w->rules.talk_cost * (intent->call != 0)))
            intent->call = 0;
        till->receipts[row] = (receipt){old, move(w, row, intent->speed, &energy)};
        till->is_busy[row] =
            (intent->attack > 0) | (intent->gift > 0) | (intent->call > 0) | (intent->fouls > 0);
        w->energy[row] = energy;
        w->damage[row] = w->received[row] = w->eaten[row] = 0;
    }
}

static void book(world *w, const receipt *receipts)
{
    double decayed = 0, travelled = 0;
    for (size_t row = 0; row < w->lifelets.count; row++) {
        decayed += decay_of(w, receipts[row].old_energy);
        travelled += receipts[row].fare;
    }
    w->ledger.cost_decay += decayed;
    w->ledger.cost_moves += travelled;
}

static void strike(evo_step *step, uint64_t now, size_t row, size_t target, double spent)
{
    world *w = evo_step_state(step);
    double force = spent * (1 - w->rules.attack_tax), damage = force * w->rules.attack_power;
    w->damage[target] += damage;
    w->struck_at[row] = now;
    w->attack_target[row] = w->lifelets.id[target];
    w->ledger.cost_blows += force;
    w->ledger.tax_blows += spent - force;
    w->races.blows[w->race[row]]++;
    evo_step_encounter(step, ENCOUNTER_BLOW, row, target, damage);
}

static void give(evo_step *step, uint64_t now, size_t row, size_t target, double spent)
{
    world *w = evo_step_state(step);
    double gift = spent * (1 - w->rules.give_tax);
    w->received[target] += gift;
    w->gave_at[row] = now;
    w->gift_target[row] = w->lifelets.id[target];
    w->ledger.tax_gifts += spent - gift;
    w->races.gifts[w->race[row]]++;
    evo_step_encounter(step, ENCOUNTER_GIFT, row, target, gift);
    evo_step_milestone(step, FIRST_GIFT, row, target, "Lifelet %" PRIu64 " (%s) made a gift",
                       w->lifelets.id[row], w->races.name[w->race[row]]);
}

// `place` and `energy` are those that the caller began the step with.
static void call(evo_step *step, uint64_t now, size_t row, uint8_t symbol, point place,
                 double energy)
{
    world *w = evo_step_state(step);
    const rules *r = &w->rules;
    size_t message = evo_step_add(step, MESSAGES, 1);
    if (message == EVO_NO_ROW)
        return;
    evo_random random = evo_step_random(step, DRAW_MESSAGE, w->lifelets.id[row]);
    double voice = clamp(energy / r->initial_energy, 0.25, 1);
    double life = evo_random_uniform(&random, (double)(r->message_life - r->message_life_jitter),
                                     (double)(r->message_life + r->message_life_jitter));
    w->messages.lifetime[message] = (uint16_t)clamp(round(voice * life), 1, UINT16_MAX);
    w->messages.key[message] = evo_random_bits(&random);
    w->messages.x[message] = place.x;
    w->messages.y[message] = place.y;
    w->messages.sender[message] = w->lifelets.id[row];
    w->messages.race[message] = w->race[row];
    w->messages.symbol[message] = w->symbol[row] = symbol;
    w->called_at[row] = now;
    w->ledger.cost_calls += r->talk_cost;
    w->races.calls[w->race[row]]++;
    evo_step_encounter(step, ENCOUNTER_CALL, row, EVO_NO_ROW, r->talk_cost);
    evo_step_milestone(step, FIRST_CALL, row, EVO_NO_ROW, "Lifelet %" PRIu64 " (%s) called %c",
                       w->lifelets.id[row], w->races.name[w->race[row]], symbol);
}

static void deliver(evo_step *step, const till *till, size_t row)
{
    const world *w = evo_step_state(step);
    const turn *turn = till->turn;
    const intent *intent = &turn->intents[row];
    uint64_t now = turn->scene.now;
    if (intent->attack > 0)
        strike(step, now, row, intent->attack_row, intent->attack);
    if (intent->gift > 0)
        give(step, now, row, intent->gift_row, intent->gift);
    if (intent->call)
        call(step, now, row, intent->call, turn->outlooks[row].place,
             till->receipts[row].old_energy);
    w->races.fouls[w->race[row]] += intent->fouls;
}

// Lists the busy a batch at a time, so that their targets are in the cache when their turn comes.
static void deliver_all(evo_step *step, const till *till)
{
    enum { BATCH = 32 };
    const world *w = evo_step_state(step);
    for (size_t row = 0, count = w->lifelets.count; row < count;) {
        size_t busy[BATCH] = {0}, listed = 0;
        for (; row < count && listed < BATCH; row++) {
            busy[listed] = row;
            listed += till->is_busy[row];
        }
        for (size_t i = 0; i < listed; i++) {
            const intent *intent = &till->turn->intents[busy[i]];
            size_t target = intent->gift_row < count ? intent->gift_row : 0;
            __builtin_prefetch(&w->received[target]);
            __builtin_prefetch(&w->lifelets.id[target]);
        }
        for (size_t i = 0; i < listed; i++)
            deliver(step, till, busy[i]);
    }
}

void evoi_lifelets_carry_out(evo_step *step, const turn *turn)
{
    world *w = evo_step_state(step);
    till till = {.turn = turn};
    till.receipts = evo_step_scratch(step, w->lifelets.count, sizeof *till.receipts);
    till.is_busy = evo_step_scratch(step, w->lifelets.count, sizeof *till.is_busy);
    evo_step_parallel(step, w->lifelets.count, pay, &till);
    if (evo_step_failed(step))
        return;
    book(w, till.receipts);
    deliver_all(step, &till);
}
