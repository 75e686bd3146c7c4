// Whole matches: the race check, the tournament of the built-in races, and the example.
#include "worlds.h"

#include <stdio.h>
#include <stdlib.h>

static evo_status wander(const evo_race_batch *batch, void *user, evo_error *problem)
{
    (void)user, (void)problem;
    for (size_t i = 0; i < batch->count; i++)
        batch->requests[i].vx = ((double *)batch->memories)[i] +=
            evo_random_normal(batch->randoms + i);
    return EVO_OK;
}

static evo_status follow_the_first(const evo_race_batch *batch, void *user, evo_error *problem)
{
    (void)user, (void)problem;
    for (size_t i = 0; i < batch->count; i++)
        batch->requests[i].vx = batch->lifelets[0].x - batch->lifelets[i].x;
    return EVO_OK;
}

// Its members share nothing, but what they remember is not in the world.
static evo_status keep_a_diary(const evo_race_batch *batch, void *diary, evo_error *problem)
{
    (void)problem;
    for (size_t i = 0; i < batch->count; i++) {
        double *pace = (double *)diary + batch->lifelets[i].id;
        batch->requests[i].vx = *pace = batch->lifelets[i].age ? *pace + 0.001 : 0;
    }
    return EVO_OK;
}

START_TEST(check_passes_an_honest_race_and_catches_shared_or_hidden_state)
{
    double diary[21];
    evo_race race = {sizeof race, "suspect", wander, sizeof(double), .user = diary};
    assert_ok(evo_race_check(&race, &error));
    race.decide = follow_the_first;
    assert_fails(evo_race_check(&race, &error), EVO_CALLBACK, "reverse order");
    race.decide = keep_a_diary;
    assert_fails(evo_race_check(&race, &error), EVO_CALLBACK, "from a copy");
}
END_TEST

START_TEST(raiders_lead_the_tournament_and_thorns_come_last)
{
    const evo_entrant entrants[] = {
        {.race = "grazer"}, {.race = "raider"}, {.race = "crier"}, {.race = "thorn"}};
    evo_tournament tournament = {sizeof tournament, NULL, entrants, 4,
                                 .seeds = full_size() ? 20 : 1};
    evo_standing table[4];
    assert_ok(evo_tournament_play(&tournament, table, &error));
    for (const evo_standing *line = table; line < table + 4; line++) {
        printf("# %s: %g points of %d, score %.1f +- %.1f, %.1f survivors\n",
               entrants[line->entrant].race, line->points, (int)line->matches, line->score,
               line->margin, line->survivors);
        ck_assert_uint_eq(line->fouls, 0);
    }
    // One seed cannot part the first two.
    ck_assert(table[0].entrant == 1 || (!full_size() && table[1].entrant == 1));
    ck_assert(table[2].entrant == 2 && table[3].entrant == 3);
}
END_TEST

START_TEST(example_race_passes_the_check_and_takes_its_place_in_the_table)
{
    setenv("EXAMPLE", build_path("examples/c/race"), 1);
    ck_assert_int_eq(system("\"$EXAMPLE\" 1 >output"), 0);
    const char *table = read_file("output");
    assert_contains(table, "\nhare ");
    assert_contains(strstr(table, "\nhare "), "\nthorn ");
}
END_TEST

TESTS(check_passes_an_honest_race_and_catches_shared_or_hidden_state,
      raiders_lead_the_tournament_and_thorns_come_last,
      example_race_passes_the_check_and_takes_its_place_in_the_table)
