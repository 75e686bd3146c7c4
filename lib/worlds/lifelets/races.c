// The races: the scripted ones, finding one by name, and trying them against each other.
#include "lifelets.h"

#include <stdlib.h>
#include <string.h>

// The scripted races. They know only what a user's race would, and follow the first rule that fits.

#define CHANCE_TO_VEER 0.01

typedef struct mind {
    point heading;
    point goal;
    uint64_t has_goal;
} mind;

typedef void script(const evo_lifelet *self, mind *mind, const rules *r, evo_lifelet_request *ask);

static void go_to(double dx, double dy, double distance, double speed, evo_lifelet_request *ask)
{
    double share = distance > speed ? speed / distance : 1;
    ask->vx = share * dx;
    ask->vy = share * dy;
}

static void roam(const mind *mind, double speed, evo_lifelet_request *ask)
{
    ask->vx = speed * mind->heading.x;
    ask->vy = speed * mind->heading.y;
}

static void forage(const evo_lifelet *self, const mind *mind, double speed, double roaming_speed,
                   evo_lifelet_request *ask)
{
    if (self->food_count > 0)
        go_to(self->food->dx, self->food->dy, self->food->distance, speed, ask);
    else
        roam(mind, roaming_speed, ask);
}

static const evo_seen_lifelet *stranger_richer_than(const evo_lifelet *self, double energy)
{
    for (size_t i = 0; i < self->other_count; i++)
        if (self->others[i].race != self->race && self->others[i].energy > energy)
            return &self->others[i];
    return NULL;
}

static void strike(const evo_seen_lifelet *target, const rules *r, evo_lifelet_request *ask)
{
    if (target->distance < r->attack_range && r->attack_max > 0) {
        ask->attack_target = target->id;
        ask->attack = r->attack_max;
    }
}

static void graze(const evo_lifelet *self, mind *mind, const rules *r, evo_lifelet_request *ask)
{
    (void)r;
    const evo_seen_lifelet *threat = stranger_richer_than(self, -1);
    if (!threat || threat->distance >= 25) {
        forage(self, mind, 2, 1, ask);
    } else if (threat->distance > 0) {
        ask->vx = -3 * threat->dx / threat->distance;
        ask->vy = -3 * threat->dy / threat->distance;
    } else {
        roam(mind, 3, ask);
    }
}

static void raid(const evo_lifelet *self, mind *mind, const rules *r, evo_lifelet_request *ask)
{
    const evo_seen_lifelet *prey = stranger_richer_than(self, 40);
    if (prey && self->energy > 30 && self->energy < 200) {
        go_to(prey->dx, prey->dy, prey->distance, 3, ask);
        strike(prey, r, ask);
    } else {
        forage(self, mind, 2, 1.5, ask);
    }
}

static void bristle(const evo_lifelet *self, mind *mind, const rules *r, evo_lifelet_request *ask)
{
    const evo_seen_lifelet *intruder = stranger_richer_than(self, -1);
    if (intruder && intruder->distance < r->attack_range) {
        ask->vx = ask->vy = 0;
        strike(intruder, r, ask);
    } else {
        forage(self, mind, 1, 0, ask);
    }
}

static bool kin_is_nearer(const evo_lifelet *self, const evo_seen_food *piece)
{
    double own = piece->dx * piece->dx + piece->dy * piece->dy;
    for (size_t i = 0; i < self->other_count; i++) {
        const evo_seen_lifelet *other = &self->others[i];
        double dx = piece->dx - other->dx, dy = piece->dy - other->dy, theirs = dx * dx + dy * dy;
        if (other->race == self->race && (theirs < own || (theirs == own && other->id < self->id)))
            return true;
    }
    return false;
}

static void answer_calls(const evo_lifelet *self, mind *mind, evo_lifelet_request *ask)
{
    const double near_enough = 40;
    for (size_t i = 0; i < self->call_count && !mind->has_goal; i++) {
        const evo_heard_call *call = &self->calls[i];
        if (call->race == self->race && call->symbol == 'F' && call->distance > near_enough) {
            mind->goal = (point){self->x + call->dx, self->y + call->dy};
            mind->has_goal = true;
        }
    }
    double dx = mind->goal.x - self->x, dy = mind->goal.y - self->y;
    double distance = sqrt(dx * dx + dy * dy);
    mind->has_goal = mind->has_goal && distance > near_enough && !self->blocked;
    if (mind->has_goal)
        go_to(dx, dy, distance, 3, ask);
    else
        roam(mind, 1, ask);
}

static void cry(const evo_lifelet *self, mind *mind, const rules *r, evo_lifelet_request *ask)
{
    (void)r;
    const evo_seen_food *piece = self->food, *end = self->food + self->food_count;
    while (piece < end && kin_is_nearer(self, piece))
        piece++;
    if (piece < end) {
        go_to(piece->dx, piece->dy, piece->distance, 2, ask);
        mind->has_goal = false;
    } else {
        answer_calls(self, mind, ask);
    }

    if (self->food_count >= 4)
        ask->call = 'F';
    for (size_t i = 0; i < self->other_count && self->energy > 100 && !ask->gift_target; i++) {
        if (self->others[i].race == self->race && self->others[i].energy < 40) {
            ask->gift_target = self->others[i].id;
            ask->gift = 20;
        }
    }
}

static evo_status follow_script(const evo_race_batch *batch, void *user, evo_error *error)
{
    (void)error;
    script *const follow = *(script **)user;
    for (size_t i = 0; i < batch->count; i++) {
        const evo_lifelet *self = &batch->lifelets[i];
        mind *own = (mind *)batch->memories + i;
        if (self->age == 0 || self->blocked
            || evo_random_chance(&batch->randoms[i], CHANCE_TO_VEER))
            own->heading = random_direction(&batch->randoms[i]);
        follow(self, own, batch->rules, &batch->requests[i]);
    }
    return EVO_OK;
}

static script *const scripts[] = {graze, raid, cry, bristle};

#define SCRIPTED(name, breed) \
    {sizeof(evo_race), name, follow_script, sizeof(mind), .user = (void *)&scripts[breed]}, breed

static const race breeds[] = {
    {SCRIPTED("grazer", GRAZER), .pieces_heeded = 1},
    {SCRIPTED("raider", RAIDER), .pieces_heeded = 1},
    {SCRIPTED("crier", CRIER), EVO_LIFELET_SEES, EVO_LIFELET_HEARS},
    {SCRIPTED("thorn", THORN), .pieces_heeded = 1},
    {{sizeof(evo_race), "evolver", .memory_size = sizeof(point)}, .breed = EVOLVER},
};

static const race *built_in(const char *name)
{
    for (size_t i = 0; i < USERS_OWN; i++)
        if (strcmp(breeds[i].definition.name, name) == 0)
            return &breeds[i];
    return NULL;
}

static evo_status check_definition(const evo_race *race, const char *name, evo_error *error)
{
    if (!race->decide)
        return evo_error_set(error, EVO_INVALID, "race \"%s\" has no `decide`", name);
    if (race->memory_size > EVO_RACE_MAX_MEMORY)
        return evo_error_set(error, EVO_INVALID,
                             "race \"%s\" has a memory_size of %zu; the limit is %d", name,
                             race->memory_size, EVO_RACE_MAX_MEMORY);
    return EVO_OK;
}

evo_status evo_registry_add_race(evo_registry *registry, const evo_race *race, evo_error *error)
{
    if (!race || race->size < sizeof(evo_race) || !race->name)
        return evo_error_set(error, EVO_INVALID, "a race needs its `size` and `name`");
    if (built_in(race->name))
        return evo_error_set(error, EVO_INVALID, "there is already a race \"%s\"", race->name);
    if (check_definition(race, race->name, error))
        return EVO_INVALID;
    return evo_registry_add_controller(registry, evoi_lifelets.name, race->name, race->version,
                                       race, sizeof *race, error);
}

// A controller may have reached the registry without evo_registry_add_race(), and so unchecked.
static race registered(evo_step *step, const char *name)
{
    race found = {.breed = USERS_OWN, EVO_LIFELET_SEES, EVO_LIFELET_HEARS};
    size_t size = 0;
    const evo_race *definition = evo_step_controller(step, name, &size);
    if (!definition)
        evo_step_fail(step, EVO_INVALID,
                      "races names \"%s\", which is not grazer, raider, crier, thorn, evolver or "
                      "a race in the registry",
                      name);
    else if (size < sizeof(evo_race))
        evo_step_fail(step, EVO_INVALID, "the controller \"%s\" is not an evo_race", name);
    else
        found.definition = *definition;
    if (!evo_step_failed(step))
        check_definition(&found.definition, name, evo_step_error(step));
    found.definition.name = name;
    return found;
}

void evoi_lifelets_line_up(evo_step *step)
{
    world *w = evo_step_state(step);
    size_t most = sizeof(double);
    for (size_t i = 0; i < w->rules.races.count; i++) {
        const char *name = w->rules.races.items[i];
        const race *known = built_in(name);
        w->lineup[i] = known ? *known : registered(step, name);
        if (w->lineup[i].definition.memory_size > most)
            most = w->lineup[i].definition.memory_size;
    }
    // Built-in races use their memories in place, so those must be aligned.
    w->memory_stride = (most + sizeof(double) - 1) / sizeof(double) * sizeof(double);
}

void evoi_lifelets_name_races(evo_step *step)
{
    const world *w = evo_step_state(step);
    evo_list names = w->rules.races;
    if (evo_step_add(step, RACES, names.count) == EVO_NO_ROW)
        return;
    for (size_t i = 0; i < names.count; i++) {
        int appearances = 0;
        for (size_t earlier = 0; earlier <= i; earlier++)
            appearances += strcmp(names.items[earlier], names.items[i]) == 0;
        evo_buffer name = {0};
        evo_buffer_print(&name, "%s", names.items[i]);
        if (appearances > 1)
            evo_buffer_print(&name, "#%d", appearances);
        if (name.incomplete)
            evo_step_fail(step, EVO_NO_MEMORY, "out of memory");
        evo_step_set_text(step, &w->races.name[i], name.data);
        evo_buffer_free(&name);
    }
}

// With no name, the first race that evolves, or else the first of all. EVO_NO_ROW on failure.
size_t evoi_lifelets_find_race(evo_step *step, const char *name)
{
    const world *w = evo_step_state(step);
    bool named = name && name[0];
    for (size_t race = 0; race < w->races.rows.count; race++)
        if (named ? strcmp(w->races.name[race], name) == 0 : w->lineup[race].breed == EVOLVER)
            return race;
    if (!named)
        return 0;
    evo_step_fail(step, EVO_INVALID, "\"%s\" is not among this world's races", name);
    return EVO_NO_ROW;
}

// The tournament and the race check. Both drive worlds from outside, as a user's program would.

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
    bool evolves = strcmp(entrant->race, breeds[EVOLVER].definition.name) == 0;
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
    if (!tournament || tournament->size < sizeof *tournament || !table)
        return evo_error_set(error, EVO_INVALID, "a tournament needs its `size`, and a table");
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
