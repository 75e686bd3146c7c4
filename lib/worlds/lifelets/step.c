// One step. Whatever several lifelets add to is summed in the order of their ids.
#include "lifelets.h"

#include <inttypes.h>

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

static void wear_down(evo_step *step, size_t begin, size_t end, void *context)
{
    uint8_t *fates = context;
    const world *w = evo_step_state(step);
    const rules *r = &w->rules;
    double hunger = r->hunger_level * r->initial_energy;
    for (size_t row = begin; row < end; row++) {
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

static void note_first_kill(evo_step *step, uint64_t now, size_t victim)
{
    const world *w = evo_step_state(step);
    uint64_t id = w->lifelets.id[victim];
    for (size_t row = 0; row < w->lifelets.count && !evo_step_reached(step, FIRST_KILL); row++)
        if (w->struck_at[row] == now && w->attack_target[row] == id)
            evo_step_milestone(step, FIRST_KILL, row, victim,
                               "Lifelet %" PRIu64 " (%s) killed lifelet %" PRIu64 " (%s)",
                               w->lifelets.id[row], w->races.name[w->race[row]], id,
                               w->races.name[w->race[victim]]);
}

static void bury_the_dead(evo_step *step, const turn *turn)
{
    const uint8_t *fates = turn->fates;
    const world *w = evo_step_state(step);
    for (size_t row = 0; row < w->lifelets.count; row++) {
        if (fates[row] == LIVES)
            continue;
        size_t race = w->race[row];
        w->races.deaths[fates[row]][race]++;
        if (fates[row] == IS_KILLED)
            note_first_kill(step, turn->scene.now, row);
        if (--w->races.members[race] == 0)
            evo_step_milestone(step, RACE_DIED_OUT, row, EVO_NO_ROW, "The last %s died",
                               w->races.name[race]);
        evoi_lifelets_leave_remains(step, row);
    }
    evo_step_remove(step, LIFELETS, fates);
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

static bool begin_turn(evo_step *step, turn *turn)
{
    const world *w = evo_step_state(step);
    evoi_lifelets_survey(step, &turn->scene);
    turn->outlooks = evo_step_scratch(step, w->lifelets.count, sizeof *turn->outlooks);
    turn->intents = evo_step_scratch(step, w->lifelets.count, sizeof *turn->intents);
    turn->fates = evo_step_scratch(step, w->lifelets.count, sizeof *turn->fates);
    return !evo_step_failed(step);
}

void evoi_lifelets_step(evo_step *step)
{
    world *w = evo_step_state(step);
    turn turn;
    if (!begin_turn(step, &turn))
        return;
    evoi_lifelets_decide(step, &turn);
    for (size_t race = 0; race < w->races.rows.count; race++)
        w->races.lifelet_steps[race] += w->races.members[race];

    evoi_lifelets_open_books(w);
    evoi_lifelets_carry_out(step, &turn);
    evoi_lifelets_eat(step, &turn);
    take_in(w);
    evo_step_parallel(step, w->lifelets.count, wear_down, turn.fates);
    bury_the_dead(step, &turn);
    spread_messages(step);
    evoi_lifelets_grow_food(step);
    evoi_lifelets_breed(step);
    evoi_lifelets_admit_newcomers(step);
    evoi_lifelets_close_books(w);
}
