// A race of one's own for the world `lifelets`. It is checked, then plays the built-in races.
// Usage: race [SEEDS]
#include <evosim/evosim.h>

#include <stdio.h>
#include <stdlib.h>

// Hares run straight until they see food, and bite any stranger in reach.
static evo_status decide(const evo_race_batch *batch, void *user, evo_error *error)
{
    (void)user, (void)error;
    double reach = evo_race_param(batch, "attack_range");
    for (size_t i = 0; i < batch->count; i++) {
        const evo_lifelet *self = &batch->lifelets[i];
        evo_lifelet_request *ask = &batch->requests[i];
        double *heading = (double *)batch->memories + i;
        if (self->age == 0 || self->blocked)
            *heading = evo_random_uniform(&batch->randoms[i], 0, 2 * EVO_PI);
        // The world cuts any move down to its top speed.
        ask->vx = self->food_count ? self->food[0].dx : 2 * evo_cos(*heading);
        ask->vy = self->food_count ? self->food[0].dy : 2 * evo_sin(*heading);
        const evo_seen_lifelet *nearest = &self->others[0];
        if (self->other_count && nearest->race != self->race && nearest->distance < reach) {
            ask->attack_target = nearest->id;
            ask->attack = 10;
        }
    }
    return EVO_OK;
}

int main(int argc, char **argv)
{
    evo_race hare = {sizeof hare, "hare", decide, .memory_size = sizeof(double)};
    evo_entrant entrants[] = {
        {.race = "hare"},  {.race = "grazer"}, {.race = "raider"},
        {.race = "crier"}, {.race = "thorn"},
    };
    evo_tournament tournament = {sizeof tournament, .entrants = entrants, .count = 5};
    tournament.seeds = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 10;
    evo_standing table[5];
    evo_error error;
    int failed = evo_race_check(&hare, &error) || evo_registry_create(&tournament.registry, &error)
                 || evo_registry_add_race(tournament.registry, &hare, &error)
                 || evo_tournament_play(&tournament, table, &error);
    evo_registry_destroy(tournament.registry);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("race    points  score         survivors  fouls\n");
    for (const evo_standing *line = table; line < table + 5; line++)
        printf("%-7s %6.1f  %5.1f +- %-4.1f %9.1f %6d\n", entrants[line->entrant].race,
               line->points, line->score, line->margin, line->survivors, (int)line->fouls);
    return 0;
}
