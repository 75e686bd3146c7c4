// One step. Whatever several lifelets add to is summed in the order of their ids.
#include "lifelets.h"

#include <inttypes.h>

typedef struct turn {
    evo_step *step;
    world *w;
    uint64_t now;
    intent *intents;
} turn;

static bool afford(double *energy, double price)
{
    bool can = price <= *energy;
    *energy -= can ? price : 0;
    return can;
}

static void strike(const turn *t, size_t row, size_t target, double spent)
{
    world *w = t->w;
    double force = spent * (1 - w->rules.attack_tax), damage = force * w->rules.attack_power;
    w->damage[target] += damage;
    w->struck_at[row] = t->now;
    w->attack_target[row] = w->lifelets.id[target];
    w->ledger.cost_blows += force;
    w->ledger.tax_blows += spent - force;
    w->races.blows[w->race[row]]++;
    evo_step_encounter(t->step, ENCOUNTER_BLOW, row, target, damage);
}

static void give(const turn *t, size_t row, size_t target, double spent)
{
    world *w = t->w;
    double gift = spent * (1 - w->rules.give_tax);
    w->received[target] += gift;
    w->gave_at[row] = t->now;
    w->gift_target[row] = w->lifelets.id[target];
    w->ledger.tax_gifts += spent - gift;
    w->races.gifts[w->race[row]]++;
    evo_step_encounter(t->step, ENCOUNTER_GIFT, row, target, gift);
    evo_step_milestone(t->step, FIRST_GIFT, row, target, "Lifelet %" PRIu64 " (%s) made a gift",
                       w->lifelets.id[row], w->races.name[w->race[row]]);
}

// The caller has not yet moved, and its column still holds the energy that it began the step with.
static void call(const turn *t, size_t row, uint8_t symbol)
{
    world *w = t->w;
    const rules *r = &w->rules;
    size_t message = evo_step_add(t->step, MESSAGES, 1);
    if (message == EVO_NO_ROW)
        return;
    evo_random random = evo_step_random(t->step, DRAW_MESSAGE, w->lifelets.id[row]);
    double voice = clamp(w->energy[row] / r->initial_energy, 0.25, 1);
    double life = evo_random_uniform(&random, (double)(r->message_life - r->message_life_jitter),
                                     (double)(r->message_life + r->message_life_jitter));
    w->messages.lifetime[message] = (uint16_t)clamp(round(voice * life), 1, UINT16_MAX);
    w->messages.key[message] = evo_random_bits(&random);
    w->messages.x[message] = w->x[row];
    w->messages.y[message] = w->y[row];
    w->messages.sender[message] = w->lifelets.id[row];
    w->messages.race[message] = w->race[row];
    w->messages.symbol[message] = w->symbol[row] = symbol;
    w->called_at[row] = t->now;
    w->ledger.cost_calls += r->talk_cost;
    w->races.calls[w->race[row]]++;
    evo_step_encounter(t->step, ENCOUNTER_CALL, row, EVO_NO_ROW, r->talk_cost);
    evo_step_milestone(t->step, FIRST_CALL, row, EVO_NO_ROW, "Lifelet %" PRIu64 " (%s) called %c",
                       w->lifelets.id[row], w->races.name[w->race[row]], symbol);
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

// Targets were judged from the old places, and blows and gifts wait in their own columns. So it
// makes no difference who goes first.
static void pay_and_act(const turn *t)
{
    world *w = t->w;
    size_t count = w->lifelets.count;
    for (size_t row = 0; row < count; row++)
        w->damage[row] = w->received[row] = w->eaten[row] = 0;
    double decayed = 0, travelled = 0;
    for (size_t row = 0; row < count; row++) {
        const intent *intent = &t->intents[row];
        double decay = clamp(w->rules.energy_decay, 0, w->energy[row]);
        double energy = w->energy[row] - decay;
        decayed += decay;
        if (intent->attack > 0 && afford(&energy, intent->attack))
            strike(t, row, intent->attack_row, intent->attack);
        if (intent->gift > 0 && afford(&energy, intent->gift))
            give(t, row, intent->gift_row, intent->gift);
        if (intent->call && afford(&energy, w->rules.talk_cost))
            call(t, row, intent->call);
        travelled += move(w, row, intent->speed, &energy);
        w->energy[row] = energy;
        if (intent->fouls)
            w->races.fouls[w->race[row]] += intent->fouls;
    }
    w->ledger.cost_decay += decayed;
    w->ledger.cost_moves += travelled;
}

static void take_in(world *w)
{
    double most = w->rules.energy_max > 0 ? w->rules.energy_max : INFINITY, lost = 0;
    for (size_t row = 0; row < w->lifelets.count; row++) {
        double energy = w->energy[row] + w->received[row] + w->eaten[row];
        w->energy[row] = energy < most ? energy : most;
        lost += energy - w->energy[row];
    }
    w->ledger.loss_overflow += lost;
}

static void wear_down(const world *w, uint8_t *fates)
{
    const rules *r = &w->rules;
    double hunger = r->hunger_level * r->initial_energy;
    for (size_t row = 0; row < w->lifelets.count; row++) {
        bool hungry = w->energy[row] < hunger;
        w->health[row] -= w->damage[row] + r->health_decay + r->hunger_damage * hungry;
        w->sight[row] = sight_of(w, row);
        w->age[row]++;
        if (w->health[row] < 0)
            fates[row] = w->damage[row] > 0 ? IS_KILLED : hungry ? STARVES : WASTES_AWAY;
        else if (w->lifespan[row] > 0 && w->age[row] >= w->lifespan[row])
            fates[row] = GROWS_OLD;
    }
}

static void note_first_kill(const turn *t, size_t victim)
{
    const world *w = t->w;
    uint64_t id = w->lifelets.id[victim];
    for (size_t row = 0; row < w->lifelets.count && !evo_step_reached(t->step, FIRST_KILL); row++)
        if (w->struck_at[row] == t->now && w->attack_target[row] == id)
            evo_step_milestone(t->step, FIRST_KILL, row, victim,
                               "Lifelet %" PRIu64 " (%s) killed lifelet %" PRIu64 " (%s)",
                               w->lifelets.id[row], w->races.name[w->race[row]], id,
                               w->races.name[w->race[victim]]);
}

static void bury_the_dead(const turn *t, const uint8_t *fates)
{
    const world *w = t->w;
    for (size_t row = 0; row < w->lifelets.count; row++) {
        if (fates[row] == LIVES)
            continue;
        size_t race = w->race[row];
        w->races.deaths[fates[row]][race]++;
        if (fates[row] == IS_KILLED)
            note_first_kill(t, row);
        if (--w->races.members[race] == 0)
            evo_step_milestone(t->step, RACE_DIED_OUT, row, EVO_NO_ROW, "The last %s died",
                               w->races.name[race]);
        evoi_lifelets_leave_remains(t->step, row);
    }
    evo_step_remove(t->step, LIFELETS, fates);
}

// This step's calls come to age 1.
static void spread_messages(evo_step *step)
{
    const world *w = evo_step_state(step);
    uint8_t *gone = evo_step_scratch(step, w->messages.rows.count, sizeof *gone);
    for (size_t i = 0; gone && i < w->messages.rows.count; i++)
        gone[i] = ++w->messages.age[i] > w->messages.lifetime[i];
    evo_step_remove(step, MESSAGES, gone);
}

void evoi_lifelets_step(evo_step *step)
{
    world *w = evo_step_state(step);
    uint8_t *fates = evo_step_scratch(step, w->lifelets.count, sizeof *fates);
    scene scene;
    if (!evoi_lifelets_survey(step, &scene))
        return;
    turn t = {step, w, scene.now, evoi_lifelets_decide(step, &scene)};
    if (!t.intents)
        return;
    for (size_t race = 0; race < w->races.rows.count; race++)
        w->races.lifelet_steps[race] += w->races.members[race];

    evoi_lifelets_open_books(w);
    pay_and_act(&t);
    evoi_lifelets_eat(step, &scene, t.intents);
    take_in(w);
    wear_down(w, fates);
    bury_the_dead(&t, fates);
    spread_messages(step);
    evoi_lifelets_grow_food(step);
    evoi_lifelets_breed(step);
    evoi_lifelets_admit_newcomers(step);
    evoi_lifelets_close_books(w);
}
