// The tournament and the race check. Both drive worlds from outside, as a user's program would.
#include "lifelets.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 20, USUAL_SEEDS = 10, USUAL_STEPS = 3000, MOST_ENTRANTS = 1000 };

typedef struct result {
    double score, survivors, fouls;
} result;

// A match among `races`, which this frees. Evolvers take `genomes` in turn, race after race.
static evo_status set_up(evo_registry *registry, evo_buffer *races,
                         const evo_genome *const *genomes, size_t genome_count, uint64_t seed,
                         evo_world **match, evo_error *error)
{
    static const struct {
        const char *key;
        double value;
    } settings[] = {
        {"founders", SIDE}, {"evolver_founders", SIDE}, {"max_age", 0},           {"threads", 1},
        {"energy_max", 0},  {"birth_interval", 0},      {"newcomer_interval", 0},
    };
    evo_config *config = NULL;
    evo_status status = races->incomplete
                            ? evo_error_set(error, EVO_NO_MEMORY, "out of memory")
                            : evo_config_open(registry, evoi_lifelets.name, NULL, &config, error);
    for (size_t i = 0; i < sizeof settings / sizeof *settings && !status; i++)
        status = evo_config_set_number(config, settings[i].key, settings[i].value, error);
    if (!status)
        status = evo_config_set(config, "races", races->data, error);
    if (!status)
        status = evo_config_set_founder_genomes(config, genomes, genome_count, error);
    if (!status)
        status = evo_world_create(config, seed, match, error);
    evo_config_destroy(config);
    evo_buffer_free(races);
    return status;
}

static evo_status read_results(evo_world *match, double founder_energy, result results[2],
                               evo_error *error)
{
    double races[2 * SIDE], energies[2 * SIDE], fouls[2];
    evo_status status = evo_world_read(match, NULL, "race", EVO_F64, races, 2 * SIDE, error);
    if (status
        || (status = evo_world_read(match, NULL, "energy", EVO_F64, energies, 2 * SIDE, error))
        || (status = evo_world_read(match, "races", "fouls", EVO_F64, fouls, 2, error)))
        return status;
    results[0] = (result){.fouls = fouls[0]};
    results[1] = (result){.fouls = fouls[1]};
    for (size_t row = 0; row < evo_world_population(match); row++) {
        results[(size_t)races[row]].score += energies[row] / founder_energy;
        results[(size_t)races[row]].survivors++;
    }
    return EVO_OK;
}

static evo_status play(const evo_tournament *tournament, const size_t seats[2], uint64_t seed,
                       uint64_t steps, result results[2], evo_error *error)
{
    const evo_genome *genomes[2 * SIDE];
    size_t genome_count = 0;
    evo_buffer races = {0};
    for (size_t seat = 0; seat < 2; seat++) {
        const evo_entrant *entrant = &tournament->entrants[seats[seat]];
        evo_buffer_print(&races, "%s%s", seat ? "," : "", entrant->race);
        for (size_t i = 0; entrant->genome_count > 0 && i < SIDE; i++)
            genomes[genome_count++] = entrant->genomes[i % entrant->genome_count];
    }
    evo_world *match = NULL;
    double both_sides = 0;
    evo_status status =
        set_up(tournament->registry, &races, genomes, genome_count, seed, &match, error);
    if (!status)
        status = evo_world_read(match, "totals", "income_founders", EVO_F64, &both_sides, 1, error);
    if (!status)
        status = evo_world_step(match, steps, error);
    if (!status)
        status = read_results(match, both_sides / 2, results, error);
    evo_world_destroy(match);
    return status;
}

// Until the table is finished, `margin` holds the sum of squared deviations from the mean score.
static void record(evo_standing *line, result own, result other)
{
    double matches = (double)++line->matches, surprise = own.score - line->score;
    line->score += surprise / matches;
    line->margin += surprise * (own.score - line->score);
    line->survivors += (own.survivors - line->survivors) / matches;
    line->points += own.score > other.score ? 1 : own.score == other.score ? 0.5 : 0;
    line->fouls += (uint64_t)own.fouls;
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

static evo_status check_entrant(const evo_entrant *entrant, size_t index, evo_error *error)
{
    if (!entrant->race || strchr(entrant->race, ','))
        return evo_error_set(error, EVO_INVALID, "entrant %zu must name one race", index);
    bool evolves = strcmp(entrant->race, evoi_lifelets_breeds[EVOLVER].definition.name) == 0;
    if (evolves && (!entrant->genomes || entrant->genome_count == 0))
        return evo_error_set(error, EVO_INVALID, "entrant %zu is an evolver, so it needs genomes",
                             index);
    if (!evolves && entrant->genome_count > 0)
        return evo_error_set(error, EVO_INVALID,
                             "entrant %zu has genomes, but its race \"%s\" takes none", index,
                             entrant->race);
    return EVO_OK;
}

// Each entrant first meets itself for no steps, so that a mistake shows before any match is played.
static evo_status check_entries(const evo_tournament *tournament, evo_error *error)
{
    if (!tournament->entrants || tournament->count < 2 || tournament->count > MOST_ENTRANTS)
        return evo_error_set(error, EVO_INVALID, "a tournament needs 2 to %d entrants, not %zu",
                             MOST_ENTRANTS, tournament->entrants ? tournament->count : 0);
    evo_status status = EVO_OK;
    for (size_t i = 0; i < tournament->count && !status; i++) {
        result results[2];
        if (!(status = check_entrant(&tournament->entrants[i], i, error)))
            status = play(tournament, (size_t[]){i, i}, 0, 0, results, error);
    }
    return status;
}

static evo_status play_seeds(const evo_tournament *tournament, const size_t seats[2],
                             evo_standing *table, evo_error *error)
{
    uint64_t seeds = tournament->seeds ? tournament->seeds : USUAL_SEEDS;
    uint64_t steps = tournament->steps ? tournament->steps : USUAL_STEPS;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        result results[2];
        evo_status status = play(tournament, seats, seed, steps, results, error);
        if (status)
            return status;
        record(&table[seats[0]], results[0], results[1]);
        record(&table[seats[1]], results[1], results[0]);
    }
    return EVO_OK;
}

evo_status evo_tournament_play(const evo_tournament *tournament, evo_standing *table,
                               evo_error *error)
{
    // `steps` was the last field in 1.0, and a caller may have been built against that.
    if (!tournament || tournament->size < offsetof(evo_tournament, steps) + sizeof(uint32_t)
        || !table)
        return evo_error_set(error, EVO_INVALID, "a tournament needs its `size`, and a table");
    evo_tournament own = {0};
    memcpy(&own, tournament, tournament->size < sizeof own ? tournament->size : sizeof own);
    tournament = &own;
    evo_status status = check_entries(tournament, error);
    if (status)
        return status;
    size_t count = tournament->count;
    for (size_t i = 0; i < count; i++)
        table[i] = (evo_standing){.entrant = i};
    for (size_t first = 0; first < count; first++)
        for (size_t second = 0; second < count; second++)
            if (first != second
                && (status = play_seeds(tournament, (size_t[]){first, second}, table, error)))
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
    if (!status && !(status = evo_registry_add_race(registry, race, error))) {
        evo_buffer races = {0};
        evo_buffer_print(&races, "%s,grazer,raider,crier,thorn", race->name);
        status = set_up(registry, &races, NULL, 0, 1, &match, error);
    }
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
    evo_race reversed = evoi_lifelets_adopt_race(race, race->size);
    reversed.decide = decide_in_reverse;
    reversed.user = (void *)race;
    if ((status = replay(&reversed, &other, NULL, error)) || other == hash)
        return status;
    return evo_error_set(error, EVO_CALLBACK,
                         "race \"%s\" plays differently when its members are asked one by one in "
                         "reverse order; they must share nothing but calls",
                         race->name);
}
