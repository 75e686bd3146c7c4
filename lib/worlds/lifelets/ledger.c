// Totals over the world.
//
// A model is not told whom a user removes. So the energy of the living is noted after every step
// and command, and whatever of it is missing at the next has been removed.
#include "lifelets.h"

static double sum_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

static double energy_removed(const world *w)
{
    return w->removed_booked + (w->energy_booked - sum_of(w->energy, w->lifelets.count));
}

void evoi_lifelets_open_books(world *w)
{
    w->removed_booked = energy_removed(w);
}

void evoi_lifelets_close_books(world *w)
{
    w->energy_booked = sum_of(w->energy, w->lifelets.count);
}

static double mean(double sum, uint64_t count)
{
    return count > 0 ? sum / (double)count : NAN;
}

void evoi_lifelets_measure(evo_step *step)
{
    world *w = evo_step_state(step);
    uint64_t members[MAX_RACES] = {0};
    double energy[MAX_RACES] = {0}, generations[MAX_RACES] = {0}, all_generations = 0;
    for (size_t row = 0; row < w->lifelets.count; row++) {
        members[w->race[row]]++;
        energy[w->race[row]] += w->energy[row];
        generations[w->race[row]] += w->lifelets.generation[row];
    }
    totals totals = {
        .food = w->food.rows.count,
        .messages = w->messages.rows.count,
        .in_lifelets = sum_of(w->energy, w->lifelets.count),
        .in_food = sum_of(w->food.energy, w->food.rows.count),
    };
    for (size_t race = 0; race < w->races.rows.count; race++) {
        w->races.members[race] = members[race];
        w->races.energy_mean[race] = mean(energy[race], members[race]);
        w->races.generation_mean[race] = mean(generations[race], members[race]);
        all_generations += generations[race];
        totals.evolvers += w->lineup[race].breed == EVOLVER ? members[race] : 0;
        totals.children += w->races.children[race];
        totals.food_eaten += w->races.food_eaten[race];
        totals.calls += w->races.calls[race];
        totals.gifts += w->races.gifts[race];
        totals.blows += w->races.blows[race];
        totals.fouls += w->races.fouls[race];
    }
    totals.generation_mean = mean(all_generations, totals.evolvers);
    w->totals = totals;
    w->ledger.loss_removed = energy_removed(w);
}
