// The tournament of lifelets' races, and the check of one race. They are no part of that world:
// both drive it from outside, as a user's program would.
#include <evosim/evosim.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 20, USUAL_SEEDS = 10, USUAL_STEPS = 3000, MOST_ENTRANTS = 1000 };

// A match between two lists of races. Evolvers take `genomes` in turn, race after race.
static evo_status set_up(evo_registry *registry, const char *first, const char *second,
                         const evo_genome *const *genomes, size_t genome_count, uint64_t seed,
                         evo_world **match, evo_error *error)
{
    evo_buffer races = {0};
    evo_buffer_print(&races, "%s,%s", first, second);
    const char *const settings[][2] = {
        {"races", races.data}, {"founders", "20"},      {"evolver_founders", "20"},
        {"max_age", "0"},      {"energy_max", "0"},     {"newcomer_interval", "0"},
        {"threads", "1"},      {"birth_interval", "0"},
    };
    evo_config *config = NULL;
    evo_status status = races.incomplete
                            ? evo_error_set(error, EVO_NO_MEMORY, "out of memory")
                            : evo_config_open(registry, "lifelets", NULL, &config, error);
    for (size_t i = 0; i < sizeof settings / sizeof *settings && !status; i++)
        status = evo_config_set(config, settings[i][0], settings[i][1], error);
    if (!status && !(status = evo_config_set_founder_genomes(config, genomes, genome_count, error)))
        status = evo_world_create(config, seed, match, error);
    evo_config_destroy(config);
    evo_buffer_free(&races);
    return status;
}

// Plays one match and enters it. Until the table is finished, a `margin` is the sum of the squared
// deviations from the mean score.
static evo_status play(const evo_tournament *tournament, evo_standing *const seats[2],
                       uint64_t seed, uint64_t steps, evo_error *error)
{
    const evo_entrant *sides[] = {&tournament->entrants[seats[0]->entrant],
                                  &tournament->entrants[seats[1]->entrant]};
    const evo_genome *genomes[2 * SIDE];
    size_t count = 0;
    for (size_t i = 0; i < 2 * SIDE; i++)
        if (sides[i / SIDE]->genome_count > 0)
            genomes[count++] = sides[i / SIDE]->genomes[i % SIDE % sides[i / SIDE]->genome_count];
    evo_world *match = NULL;
    double race[2 * SIDE], energy[2 * SIDE], fouls[2], stakes, scores[2] = {0}, survivors[2] = {0};
    evo_status status;
    bool played =
        !(status = set_up(tournament->registry, sides[0]->race, sides[1]->race, genomes, count,
                          seed, &match, error))
        && !(status = evo_world_step(match, steps, error))
        && !(status =
                 evo_world_read(match, "totals", "income_founders", EVO_F64, &stakes, 1, error))
        && !(status = evo_world_read(match, "races", "fouls", EVO_F64, fouls, 2, error))
        && !(status = evo_world_read(match, NULL, "race", EVO_F64, race, 2 * SIDE, error))
        && !(status = evo_world_read(match, NULL, "energy", EVO_F64, energy, 2 * SIDE, error));
    for (size_t row = 0; played && row < evo_world_population(match); row++) {
        scores[(size_t)race[row]] += energy[row] / (stakes / 2);
        survivors[(size_t)race[row]]++;
    }
    for (size_t seat = 0; played && seat < 2; seat++) {
        evo_standing *line = seats[seat];
        double matches = (double)++line->matches, surprise = scores[seat] - line->score;
        line->score += surprise / matches;
        line->margin += surprise * (scores[seat] - line->score);
        line->survivors += (survivors[seat] - line->survivors) / matches;
        line->points += scores[seat] > scores[!seat] ? 1 : scores[seat] == scores[!seat] ? 0.5 : 0;
        line->fouls += (uint64_t)fouls[seat];
    }
    evo_world_destroy(match);
    return status;
}

// It meets itself for no steps, so that a mistake shows before any match is played.
static evo_status admit(const evo_tournament *tournament, size_t index, evo_error *error)
{
    const evo_entrant *entrant = &tournament->entrants[index];
    if (!entrant->race || strchr(entrant->race, ','))
        return evo_error_set(error, EVO_INVALID, "entrant %zu must name one race", index);
    bool evolves = strcmp(entrant->race, "evolver") == 0;
    if (evolves && (!entrant->genomes || entrant->genome_count == 0))
        return evo_error_set(error, EVO_INVALID, "entrant %zu is an evolver, so it needs genomes",
                             index);
    if (!evolves && entrant->genome_count > 0)
        return evo_error_set(error, EVO_INVALID,
                             "entrant %zu has genomes, but its race \"%s\" takes none", index,
                             entrant->race);
    evo_standing line = {.entrant = index};
    return play(tournament, (evo_standing *[]){&line, &line}, 0, 0, error);
}

// The 97.5th percentile of Student's t. From 3 degrees of freedom on it is Fisher's series in their
// reciprocal, which is then within 0.2%.
static double student(uint64_t freedom)
{
    if (freedom < 3)
        return freedom == 1 ? 12.706 : 4.303;
    double x = 1 / (double)freedom;
    return 1.95996 + x * (2.37227 + x * (2.8225 + x * (2.55585 + x * 1.58953)));
}

static int by_rank(const void *first, const void *second)
{
    const evo_standing *a = first, *b = second;
    if (a->points != b->points)
        return a->points > b->points ? -1 : 1;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return (a->entrant > b->entrant) - (a->entrant < b->entrant);
}

evo_status evo_tournament_play(const evo_tournament *tournament, evo_standing *table,
                               evo_error *error)
{
    if (!tournament || tournament->size < sizeof *tournament || !table)
        return evo_error_set(error, EVO_INVALID, "a tournament needs its `size`, and a table");
    size_t count = tournament->entrants ? tournament->count : 0;
    if (count < 2 || count > MOST_ENTRANTS)
        return evo_error_set(error, EVO_INVALID, "a tournament needs 2 to %d entrants, not %zu",
                             MOST_ENTRANTS, count);
    evo_status status = EVO_OK;
    for (size_t i = 0; i < count && !status; i++) {
        table[i] = (evo_standing){.entrant = i};
        status = admit(tournament, i, error);
    }
    uint64_t seeds = tournament->seeds ? tournament->seeds : USUAL_SEEDS;
    uint64_t steps = tournament->steps ? tournament->steps : USUAL_STEPS;
    for (size_t pair = 0; pair < count * count; pair++) {
        evo_standing *seats[] = {&table[pair / count], &table[pair % count]};
        for (uint64_t seed = 1; seed <= seeds && seats[0] != seats[1] && !status; seed++)
            status = play(tournament, seats, seed, steps, error);
    }
    if (status)
        return status;
    for (evo_standing *line = table; line < table + count; line++) {
        double matches = (double)line->matches;
        line->margin = student(line->matches - 1) * sqrt(line->margin / (matches - 1) / matches);
    }
    qsort(table, count, sizeof *table, by_rank);
    return EVO_OK;
}

// One at a time, so that a member cannot read what another perceives either.
static evo_status decide_in_reverse(const evo_race_batch *batch, void *user, evo_error *error)
{
    const evo_race *race = user;
    evo_status status = EVO_OK;
    for (size_t i = batch->count; i-- > 0 && !status;) {
        evo_race_batch one = *batch;
        one.count = 1;
        one.lifelets += i;
        one.requests += i;
        one.randoms += i;
        one.memories = (char *)batch->memories + i * race->memory_size;
        status = race->decide(&one, race->user, error);
    }
    return status;
}

// The hash at the end of a match, and of a copy that is made on the way and played after it.
static evo_status replay(const evo_race *race, uint64_t *hash, uint64_t *copy_hash,
                         evo_error *error)
{
    evo_registry *registry = NULL;
    evo_world *match = NULL, *copy = NULL;
    evo_status status = evo_registry_create(&registry, error);
    if (!status && !(status = evo_registry_add_race(registry, race, error)))
        status =
            set_up(registry, race->name, "grazer,raider,crier,thorn", NULL, 0, 1, &match, error);
    // Early, while even a poor race is still alive.
    const uint64_t first_part = 100;
    if (!status && !(status = evo_world_step(match, first_part, error)))
        status = evo_world_clone(match, &copy, error);
    if (!status && !(status = evo_world_step(match, USUAL_STEPS - first_part, error)))
        *hash = evo_world_hash(match);
    if (!status && copy_hash && !(status = evo_world_step(copy, USUAL_STEPS - first_part, error)))
        *copy_hash = evo_world_hash(copy);
    evo_world_destroy(copy);
    evo_world_destroy(match);
    evo_registry_destroy(registry);
    return status;
}

evo_status evo_race_check(const evo_race *race, evo_error *error)
{
    uint64_t hash = 0, other = 0;
    evo_status status = replay(race, &hash, &other, error);
    if (status)
        return status;
    if (other != hash)
        return evo_error_set(error, EVO_CALLBACK,
                             "race \"%s\" plays differently from a copy made in mid-match; it must "
                             "keep all its state in its members' memories",
                             race->name);
    evo_race reversed = *race;
    reversed.decide = decide_in_reverse;
    reversed.user = (void *)race;
    if ((status = replay(&reversed, &other, NULL, error)) || other == hash)
        return status;
    return evo_error_set(error, EVO_CALLBACK,
                         "race \"%s\" plays differently when its members are asked one by one in "
                         "reverse order; they must share nothing but calls",
                         race->name);
}
