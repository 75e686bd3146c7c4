// The ways into the world: as a founder, a newcomer or an evolver's child, or by a user's command.
#include "lifelets.h"

#include <inttypes.h>

#define FOUNDER_DEVIATION 0.5

static void give_life(const evo_step *step, size_t row, size_t race, point place, double energy)
{
    const world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_LIFESPAN, w->lifelets.id[row]);
    if (w->rules.max_age > 0)
        w->lifespan[row] = jittered(&random, w->rules.max_age, w->rules.max_age_jitter);
    w->race[row] = (uint8_t)race;
    w->x[row] = place.x;
    w->y[row] = place.y;
    w->energy[row] = energy;
    w->health[row] = w->rules.initial_health;
    w->sight[row] = sight_of(w, row);
    w->races.members[race]++;
}

static void draw_brain(const evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_GENOME, w->lifelets.id[row]);
    float weights[WEIGHTS];
    for (size_t i = 0; i < WEIGHTS; i++)
        weights[i] = (float)(FOUNDER_DEVIATION * evo_random_normal(&random));
    evo_networks_write(w->brains, row, weights);
}

static void inherit_brain(const evo_step *step, size_t parent, size_t child)
{
    const world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_GENOME, w->lifelets.id[child]);
    double rate = w->rules.mutation_rate;
    float weights[WEIGHTS];
    evo_networks_read(w->brains, parent, weights);
    for (uint64_t i = evo_random_gap(&random, rate); i < WEIGHTS;
         i += 1 + evo_random_gap(&random, rate)) {
        double changed = weights[i] + w->rules.mutation_size * evo_random_normal(&random);
        weights[i] = (float)clamp(changed, -MAX_WEIGHT, MAX_WEIGHT);
    }
    evo_networks_write(w->brains, child, weights);
}

// Makes a founder of a new row. Unless the user gives genomes, an evolver gets a random one.
static void found(evo_step *step, size_t row, size_t race, point place)
{
    world *w = evo_step_state(step);
    give_life(step, row, race, place, w->rules.initial_energy);
    w->ledger.income_founders += w->rules.initial_energy;
    if (is_evolver(w, row) && evo_step_founder_genome_count(step) == 0)
        draw_brain(step, row);
}

static void give_genome(evo_step *step, size_t row, size_t index)
{
    if (evo_step_founder_genome_count(step) > 0)
        evo_step_set_genome(step, row, evo_step_founder_genome(step, index));
}

static size_t founders_of(const world *w, size_t race)
{
    bool evolves = w->lineup[race].breed == EVOLVER;
    return (size_t)(evolves ? w->rules.evolver_founders : w->rules.founders);
}

static point near_home(const evo_step *step, size_t row, size_t race)
{
    const world *w = evo_step_state(step);
    const rules *r = &w->rules;
    evo_random random = evo_step_random(step, DRAW_PLACE, w->lifelets.id[row]);
    point way = direction_of(2 * EVO_PI * (double)race / (double)r->races.count);
    double dx = evo_random_uniform(&random, -r->spawn_spread, r->spawn_spread);
    double dy = evo_random_uniform(&random, -r->spawn_spread, r->spawn_spread);
    return evoi_lifelets_confine(
        w, (point){r->spawn_radius * way.x + dx, r->spawn_radius * way.y + dy});
}

void evoi_lifelets_settle(evo_step *step)
{
    const world *w = evo_step_state(step);
    size_t total = 0, row = 0, evolvers = 0;
    for (size_t race = 0; race < w->races.rows.count; race++)
        total += founders_of(w, race);
    if (evo_step_add(step, LIFELETS, total) == EVO_NO_ROW)
        return;
    for (size_t race = 0; race < w->races.rows.count; race++) {
        for (size_t end = row + founders_of(w, race); row < end; row++) {
            found(step, row, race, near_home(step, row, race));
            if (is_evolver(w, row))
                give_genome(step, row, evolvers++);
        }
    }
    if (evolvers == 0 && evo_step_founder_genome_count(step) > 0)
        evo_step_fail(
            step, EVO_INVALID,
            "only evolvers take founders' genomes, but races and evolver_founders give none");
}

// Anywhere, because at a fixed home enemies would wait for them.
static void land(evo_step *step, size_t first, size_t race)
{
    const world *w = evo_step_state(step);
    for (size_t row = first; row < w->lifelets.count; row++) {
        evo_random random = evo_step_random(step, DRAW_PLACE, w->lifelets.id[row]);
        point place = evoi_lifelets_scatter(w, (point){0, 0}, w->rules.world_radius, &random);
        found(step, row, race, place);
    }
}

void evoi_lifelets_spawn(evo_step *step, size_t count, const char *group)
{
    world *w = evo_step_state(step);
    size_t race = evoi_lifelets_find_race(step, group);
    if (race == EVO_NO_ROW)
        return;
    if (w->lineup[race].breed != EVOLVER && evo_step_founder_genome(step, 0)) {
        evo_step_fail(step, EVO_INVALID, "race \"%s\" takes no genomes; only evolvers have them",
                      w->races.name[race]);
        return;
    }
    size_t first = evo_step_add(step, LIFELETS, count);
    for (size_t row = first; row < w->lifelets.count; row++)
        give_genome(step, row, row - first);
    if (evo_step_failed(step))
        return;
    evoi_lifelets_open_books(w);
    land(step, first, race);
    evoi_lifelets_close_books(w);
}

static bool is_due(const evo_step *step, int64_t interval)
{
    return interval > 0 && (evo_step_time(step) + 1) % (uint64_t)interval == 0;
}

void evoi_lifelets_admit_newcomers(evo_step *step)
{
    const world *w = evo_step_state(step);
    if (!is_due(step, w->rules.newcomer_interval))
        return;
    for (size_t race = 0; race < w->races.rows.count; race++) {
        if (w->races.members[race] < (uint64_t)w->rules.founders) {
            land(step, evo_step_add(step, LIFELETS, 1), race);
            w->races.newcomers[race]++;
        }
    }
}

static double merit_of(const evo_step *step, size_t row, const void *race)
{
    const world *w = evo_step_state(step);
    return w->race[row] == *(const size_t *)race ? w->energy[row] : NAN;
}

static void choose_parents(evo_step *step, size_t race, bool *chosen)
{
    const world *w = evo_step_state(step);
    size_t *rows = evo_step_scratch(step, (size_t)w->races.members[race], sizeof *rows);
    double *scores = evo_step_scratch(step, (size_t)w->races.members[race], sizeof *scores);
    size_t count = 0, most = (size_t)w->rules.births_per_interval, picked;
    for (size_t row = 0; rows && scores && row < w->lifelets.count; row++) {
        if (w->race[row] == race && w->energy[row] >= w->rules.birth_threshold) {
            rows[count] = row;
            scores[count++] = w->energy[row];
        }
    }
    if (count == 0)
        return;
    evo_candidates candidates = {
        .size = sizeof candidates,
        .table = LIFELETS,
        .rows = rows,
        .scores = scores,
        .count = count,
        .wanted = count < most ? count : most,
        .at_most = true,
        .rule = "tournament:3",
        .group = w->races.name[race],
        .random = evo_step_random(step, DRAW_SELECTION, race),
        .merit = merit_of,
        .context = &race,
    };
    const size_t *parents = evo_step_select(step, &candidates, &picked);
    for (size_t i = 0; i < picked; i++)
        chosen[parents[i]] = true;
}

static void bear_child(evo_step *step, size_t parent)
{
    const world *w = evo_step_state(step);
    size_t child = evo_step_add_child(step, parent, EVO_NO_ROW);
    if (child == EVO_NO_ROW)
        return;
    w->energy[parent] -= w->rules.birth_energy;
    give_life(step, child, w->race[parent], (point){w->x[parent], w->y[parent]},
              w->rules.birth_energy);
    if (w->rules.heredity)
        inherit_brain(step, parent, child);
    else
        draw_brain(step, child);
    w->races.children[w->race[child]]++;
    evo_step_milestone(step, FIRST_BIRTH, child, parent, "Evolver %" PRIu64 " had a child",
                       w->lifelets.id[parent]);
    if (w->lifelets.generation[child] == 10)
        evo_step_milestone(step, TENTH_GENERATION, child, parent,
                           "Evolver %" PRIu64 " is the first of the tenth generation",
                           w->lifelets.id[child]);
}

void evoi_lifelets_breed(evo_step *step)
{
    const world *w = evo_step_state(step);
    if (!is_due(step, w->rules.birth_interval))
        return;
    size_t count = w->lifelets.count;
    bool *chosen = evo_step_scratch(step, count, sizeof *chosen);
    if (!chosen)
        return;
    for (size_t race = 0; race < w->races.rows.count; race++)
        if (w->lineup[race].breed == EVOLVER)
            choose_parents(step, race, chosen);
    for (size_t row = 0; row < count; row++)
        if (chosen[row])
            bear_child(step, row);
}

typedef struct arguments {
    double x, y, radius, energy, health;
    int64_t pieces;
    const char *race;
} arguments;

#define AT(field) offsetof(arguments, field)
#define COORDINATE(name, words)                                                         \
#name, EVO_REAL, AT(name), .min = -MAX_RADIUS, .max = MAX_RADIUS, .required = true, \
                               .help = words

static const evo_param feed_arguments[] = {
    {COORDINATE(x, "Distance to the right of the centre")},
    {COORDINATE(y, "Distance below the centre")},
    {"pieces", EVO_INTEGER, AT(pieces), 1, 1, 1e6, .help = "How many"},
    {"radius", EVO_REAL, AT(radius), .max = MAX_RADIUS, .help = "How widely they are spread"},
};

static const evo_param place_arguments[] = {
    {COORDINATE(x, "Distance to the right of the centre")},
    {COORDINATE(y, "Distance below the centre")},
    {"race", EVO_TEXT, AT(race), .help = "By default evolver, or else the first race"},
    {"energy", EVO_REAL, AT(energy), NAN, 0, 1e9, .help = "By default initial_energy"},
    {"health", EVO_REAL, AT(health), NAN, 0, 1e6, .help = "By default initial_health"},
};

static void feed(evo_step *step, const void *fields)
{
    const arguments *given = fields;
    evoi_lifelets_drop_patch(step, (point){given->x, given->y}, given->radius,
                             (size_t)given->pieces);
}

static void place(evo_step *step, const void *fields)
{
    world *w = evo_step_state(step);
    const arguments *given = fields;
    size_t race = evoi_lifelets_find_race(step, given->race);
    if (race == EVO_NO_ROW)
        return;
    size_t row = evo_step_add(step, LIFELETS, 1);
    if (row == EVO_NO_ROW)
        return;
    evoi_lifelets_open_books(w);
    found(step, row, race, evoi_lifelets_confine(w, (point){given->x, given->y}));
    if (!isnan(given->energy)) {
        w->ledger.income_founders += given->energy - w->energy[row];
        w->energy[row] = given->energy;
    }
    if (!isnan(given->health)) {
        w->health[row] = given->health;
        w->sight[row] = sight_of(w, row);
    }
    evoi_lifelets_close_books(w);
}

const evo_command evoi_lifelets_commands[] = {
    {"feed", feed, EVO_ARRAY(feed_arguments), sizeof(arguments), "Drops a patch of food"},
    {"spawn", place, EVO_ARRAY(place_arguments), sizeof(arguments), "Adds one founder at a place"},
};
