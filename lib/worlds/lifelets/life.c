// What lies beyond one lifelet: blows, gifts and calls, food, and the ways into the world.
#include "lifelets.h"

#include <inttypes.h>
#include <stdio.h>

// The nearest place inside the world.
static point confine(const world *w, double x, double y)
{
    double radius = w->params.world_radius, scale = fmin(radius / sqrt(x * x + y * y), 1);
    while (!is_inside(radius, x * scale, y * scale))
        scale *= 1 - 0x1p-52;
    return (point){x * scale, y * scale};
}

static point scatter(const world *w, point centre, double radius, evo_random *random)
{
    double distance = radius * sqrt(evo_random_uniform(random, 0, 1));
    point way = random_direction(random);
    return confine(w, centre.x + distance * way.x, centre.y + distance * way.y);
}

static uint64_t jittered(evo_random *random, int mean, int jitter)
{
    return (uint64_t)(mean - jitter) + evo_random_below(random, 2 * (uint64_t)jitter + 1);
}

// ---- Food

// Returns the energy that it has laid.
static double lay(evo_step *step, size_t first, size_t count, point centre, double radius)
{
    const world *w = evo_step_state(step);
    double mean = w->params.food_energy, jitter = w->params.food_energy_jitter, energy = 0;
    for (size_t i = first; i < first + count && i < w->food.rows.count; i++) {
        evo_random random = evo_step_random(step, DRAW_PIECE, w->food.rows.id[i]);
        point place = scatter(w, centre, radius, &random);
        w->food.x[i] = place.x;
        w->food.y[i] = place.y;
        w->food.steps_left[i] =
            (uint32_t)jittered(&random, w->params.food_life, w->params.food_life_jitter);
        energy += w->food.energy[i] = evo_random_uniform(&random, mean - jitter, mean + jitter);
    }
    return energy;
}

static void drop_patches(evo_step *step, double count)
{
    const world *w = evo_step_state(step);
    size_t size = (size_t)w->params.patch_pieces;
    double grown = 0;
    for (size_t i = evo_step_add(step, FOOD, (size_t)count * size); i < w->food.rows.count;
         i += size) {
        evo_random random = evo_step_random(step, DRAW_PATCH, w->food.rows.id[i]);
        point centre = scatter(w, (point){0, 0}, w->params.world_radius, &random);
        grown += lay(step, i, size, centre, w->params.patch_radius);
    }
    evo_step_tally(step, lifelet, EVO_LEDGER(income_food), grown);
}

// Some rows of a table, and their places.
typedef struct subset {
    evo_points places;
    uint32_t *rows;
} subset;

static subset gather(evo_step *step, const uint8_t *marks, evo_points all)
{
    size_t count = 0;
    for (size_t row = 0; row < all.count; row++)
        count += marks[row];
    double *x = evo_step_scratch(step, count, sizeof *x),
           *y = evo_step_scratch(step, count, sizeof *y);
    uint32_t *rows = evo_step_scratch(step, count, sizeof *rows);
    const uint8_t *mark = marks;
    for (size_t i = 0; rows && i < count; i++, mark++) {
        mark = memchr(mark, true, all.count - (size_t)(mark - marks));
        rows[i] = (uint32_t)(mark - marks);
        x[i] = all.x[rows[i]];
        y[i] = all.y[rows[i]];
    }
    return (subset){{x, y, rows ? count : 0}, rows};
}

// Marks the lifelets that reach food, and the pieces that they reach. Where there are many of those
// it is quicker to mark all.
static void lay_table(const world *w, uint8_t *dines, uint8_t *served)
{
    enum { MANY = 64 };
    double reach = w->params.eat_radius, furthest = reach + w->params.max_speed + 0.01;
    for (size_t row = 0; row < w->agents.count; row++) {
        if (w->outlooks[row].clearance > furthest * furthest)
            continue;
        uint32_t pieces[MANY];
        size_t count =
            evo_neighbours_within(w->food_index, w->x[row], w->y[row], reach, pieces, MANY);
        dines[row] = count > 0;
        if (count > MANY) {
            memset(dines + row, true, w->agents.count - row);
            memset(served, true, w->food.rows.count);
            return;
        }
        while (count-- > 0)
            served[pieces[count]] = true;
    }
}

// Splits each piece among all who reach it, and leaves only those pieces marked as `gone`.
static void eat(evo_step *step, uint8_t *gone)
{
    const world *w = evo_step_state(step);
    uint8_t *dines = evo_step_scratch(step, w->agents.count, sizeof *dines);
    if (!dines)
        return;
    lay_table(w, dines, gone);
    subset diners = gather(step, dines, (evo_points){w->x, w->y, w->agents.count});
    subset dishes = gather(step, gone, (evo_points){w->food.x, w->food.y, w->food.rows.count});
    double reach = w->params.eat_radius;
    const double *eaters = evo_step_sum_within(step, &diners.places, NULL, &dishes.places, reach);
    double *shares = evo_step_scratch(step, dishes.places.count, sizeof *shares);
    for (int remains = 0; shares && remains < 2; remains++) {
        for (size_t i = 0; i < dishes.places.count; i++) {
            size_t piece = dishes.rows[i];
            gone[piece] = eaters[i] > 0;
            shares[i] = gone[piece] && w->food.remains[piece] == remains
                            ? w->food.energy[piece] / eaters[i]
                            : 0;
        }
        const double *meals =
            evo_step_sum_within(step, &dishes.places, shares, &diners.places, reach);
        double *by_race = remains ? w->races.remains_eaten : w->races.food_eaten;
        for (size_t i = 0; meals && i < diners.places.count; i++) {
            w->eaten[diners.rows[i]] += meals[i];
            by_race[w->race[diners.rows[i]]] += meals[i];
        }
    }
}

static void eat_and_rot(evo_step *step)
{
    const pieces food = ((const world *)evo_step_state(step))->food;
    uint8_t *gone = evo_step_scratch(step, food.rows.count, sizeof *gone);
    eat(step, gone);
    double rotten = 0;
    for (size_t i = 0; gone && i < food.rows.count; i++) {
        if (--food.steps_left[i] == 0 && !gone[i]) {
            gone[i] = true;
            rotten += food.energy[i];
        }
    }
    evo_step_tally(step, lifelet, EVO_LEDGER(loss_rot), rotten);
    evo_step_remove(step, FOOD, gone);
}

// ---- Blows, gifts and calls

static void land_blow(evo_step *step, const world *w, size_t row, size_t victim)
{
    double force = w->blow[row] * (1 - w->params.attack_tax),
           damage = force * w->params.attack_power;
    w->damage[victim] += damage;
    w->struck_at[row] = evo_step_time(step) + 1;
    w->attack_target[row] = w->agents.id[victim];
    w->races.blows[w->race[row]]++;
    evo_step_tally(step, lifelet, EVO_LEDGER(cost_blows), force);
    evo_step_tally(step, lifelet, EVO_LEDGER(tax_blows), w->blow[row] - force);
    evo_step_encounter(step, ENCOUNTER_BLOW, row, victim, damage);
}

#define WHO(row) w->agents.id[row], w->races.name[w->race[row]]

static void give(evo_step *step, const world *w, size_t row, size_t giftee)
{
    double gift = w->gift[row] * (1 - w->params.give_tax);
    w->received[giftee] += gift;
    w->gave_at[row] = evo_step_time(step) + 1;
    w->gift_target[row] = w->agents.id[giftee];
    w->races.gifts[w->race[row]]++;
    evo_step_tally(step, lifelet, EVO_LEDGER(tax_gifts), w->gift[row] - gift);
    evo_step_encounter(step, ENCOUNTER_GIFT, row, giftee, gift);
    evo_step_milestone(step, FIRST_GIFT, row, giftee, "Lifelet %" PRIu64 " (%s) made a gift",
                       WHO(row));
}

static void call(evo_step *step, const world *w, size_t row)
{
    size_t i = evo_step_add(step, MESSAGES, 1);
    if (i == EVO_NO_ROW)
        return;
    w->messages.x[i] = w->outlooks[row].x;
    w->messages.y[i] = w->outlooks[row].y;
    w->messages.key[i] = evo_step_random(step, DRAW_MESSAGE, w->agents.id[row]).key;
    w->messages.lifetime[i] = w->call_life[row];
    w->messages.sender[i] = w->agents.id[row];
    w->messages.race[i] = w->race[row];
    w->messages.symbol[i] = w->symbol[row] = w->call[row];
    w->called_at[row] = evo_step_time(step) + 1;
    w->races.calls[w->race[row]]++;
    evo_step_encounter(step, ENCOUNTER_CALL, row, EVO_NO_ROW, w->params.talk_cost);
    evo_step_milestone(step, FIRST_CALL, row, EVO_NO_ROW, "Lifelet %" PRIu64 " (%s) called %c",
                       WHO(row), w->call[row]);
}

// Fills `damage`, `received` and `eaten`, for the rules to digest. New calls come to age 1.
void evoi_lifelets_deliver(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (size_t row = 0; row < w->agents.count; row++)
        w->damage[row] = w->received[row] = w->eaten[row] = 0;
    for (size_t row = 0; row < w->agents.count; row++) {
        if (w->blow[row] > 0 && w->victim[row] - 1 < w->agents.count)
            land_blow(step, w, row, w->victim[row] - 1);
        if (w->gift[row] > 0 && w->giftee[row] - 1 < w->agents.count)
            give(step, w, row, w->giftee[row] - 1);
        if (w->call_life[row] > 0)
            call(step, w, row);
    }
    uint8_t *faded = evo_step_scratch(step, w->messages.rows.count, sizeof *faded);
    for (size_t i = 0; faded && i < w->messages.rows.count; i++)
        faded[i] = ++w->messages.age[i] > w->messages.lifetime[i];
    evo_step_remove(step, MESSAGES, faded);
    eat_and_rot(step);
}

// ---- Deaths and births

void evoi_lifelets_bury(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    bool news = w->damage[row] > 0 && w->health[row] == 0 && !evo_step_reached(step, FIRST_KILL);
    for (size_t killer = 0; news && killer < w->agents.count; killer++)
        if (w->blow[killer] > 0 && w->victim[killer] == row + 1)
            evo_step_milestone(step, FIRST_KILL, killer, row,
                               "Lifelet %" PRIu64 " (%s) killed lifelet %" PRIu64 " (%s)",
                               WHO(killer), WHO(row));
    if (--w->races.population[w->race[row]] == 0)
        evo_step_milestone(step, FIRST_RACE_LOST, row, EVO_NO_ROW, "The last %s died",
                           w->races.name[w->race[row]]);
    size_t piece = w->energy[row] > 0 ? evo_step_add(step, FOOD, 1) : EVO_NO_ROW;
    if (piece == EVO_NO_ROW)
        return;
    lay(step, piece, 1, (point){w->x[row], w->y[row]}, 0);
    w->food.energy[piece] = w->energy[row];
    w->food.remains[piece] = true;
}

// Returns the rest of its stream.
static evo_random give_life(const evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_LIFE, w->agents.id[row]);
    if (w->params.max_age > 0)
        w->lifespan[row] = jittered(&random, w->params.max_age, w->params.max_age_jitter);
    w->health[row] = w->params.initial_health;
    w->sight[row] = sight_at(&w->params, w->health[row]);
    w->races.population[w->race[row]]++;
    if (w->breeds[w->race[row]] == EVOLVER) {
        evo_random own = evo_step_random(step, DRAW_HEADING, w->agents.id[row]);
        point heading = random_direction(&own);
        w->wanted_vx[row] = CRAWL * heading.x;
        w->wanted_vy[row] = CRAWL * heading.y;
    }
    return random;
}

// Founders land within `spread` of `home` on each axis, or with no home anywhere, since enemies
// would wait at a fixed place. Only evolvers get brains. Returns the first one's row.
static size_t found(evo_step *step, size_t race, size_t count, const point *home, double spread,
                    double energy)
{
    world *w = evo_step_state(step);
    size_t first = w->breeds[race] == EVOLVER ? evo_step_found(step, lifelet, count)
                                              : evo_step_add(step, LIFELETS, count);
    for (size_t row = first; row < w->agents.count; row++) {
        w->race[row] = (uint8_t)race;
        w->energy[row] = energy;
        evo_random random = give_life(step, row);
        double dx = evo_random_uniform(&random, -spread, spread);
        double dy = evo_random_uniform(&random, -spread, spread);
        point place = home ? confine(w, home->x + dx, home->y + dy)
                           : scatter(w, (point){0, 0}, w->params.world_radius, &random);
        w->x[row] = place.x;
        w->y[row] = place.y;
        w->totals.energy_booked += energy; // the same sum, in the same order, as sum_of() makes
    }
    evo_step_tally(step, lifelet, EVO_LEDGER(income_founders), (double)count * energy);
    return first;
}

static void name_races(evo_step *step)
{
    const world *w = evo_step_state(step);
    evo_list names = w->race_names;
    for (size_t i = evo_step_add(step, RACES, names.count); i < names.count; i++) {
        int nth = 0;
        for (size_t earlier = 0; earlier <= i; earlier++)
            nth += strcmp(names.items[earlier], names.items[i]) == 0;
        char name[80];
        snprintf(name, sizeof name, nth > 1 ? "%s#%d" : "%s", names.items[i], nth);
        evo_step_set_text(step, &w->races.name[i], name);
    }
}

void evoi_lifelets_settle(evo_step *step)
{
    const world *w = evo_step_state(step);
    const evoi_params *p = &w->params;
    name_races(step);
    size_t races = w->races.rows.count, given = 0, genomes = evo_step_founder_genome_count(step);
    for (size_t race = 0; race < races; race++) {
        bool evolves = w->breeds[race] == EVOLVER;
        double angle = 2 * EVO_PI * (double)race / (double)races;
        point home = {p->spawn_radius * evo_cos(angle), p->spawn_radius * evo_sin(angle)};
        size_t row = found(step, race, (size_t)(evolves ? p->evolver_founders : p->founders), &home,
                           p->spawn_spread, p->initial_energy);
        for (; evolves && genomes && row < w->agents.count; row++) // on from the last such race
            evo_step_set_genome(step, row, evo_step_founder_genome(step, given++));
    }
    if (genomes > 0 && given == 0)
        evo_step_fail(
            step, EVO_INVALID,
            "only evolvers take founders' genomes, but races and evolver_founders give none");
    drop_patches(step, ceil((double)p->food_initial / p->patch_pieces));
}

static double merit_in_race(const evo_step *step, size_t row, const void *race)
{
    const world *w = evo_step_state(step);
    return w->race[row] == *(const size_t *)race ? w->energy[row] : NAN;
}

static void breed_race(evo_step *step, size_t race)
{
    const world *w = evo_step_state(step);
    size_t *rows = evo_step_scratch(step, w->races.population[race], sizeof *rows), count = 0;
    double *scores = evo_step_scratch(step, w->races.population[race], sizeof *scores);
    for (size_t row = 0; scores && row < w->agents.count; row++)
        if (merit_in_race(step, row, &race) >= w->params.birth_threshold)
            rows[count] = row, scores[count++] = w->energy[row];
    if (count == 0)
        return;
    evo_candidates ready = {sizeof ready, LIFELETS, rows, scores, count, .at_most = true};
    ready.wanted = evo_min(count, (size_t)w->params.births_per_interval);
    ready.rule = "tournament:3";
    ready.group = w->races.name[race];
    ready.random = evo_step_random(step, DRAW_SELECTION, race);
    ready.merit = merit_in_race;
    ready.context = &race;
    const size_t *parents = evo_step_select(step, &ready, &count);
    size_t row = w->agents.count;
    for (evo_step_breed(step, parents, NULL, count); row < w->agents.count; row++) {
        w->energy[*parents++] -= w->energy[row];
        give_life(step, row);
        w->races.children[race]++;
        if (w->agents.generation[row] == 10)
            evo_step_milestone(step, TENTH_GENERATION, row, EVO_NO_ROW,
                               "Lifelet %" PRIu64 " (%s) is the first of the tenth generation",
                               WHO(row));
    }
}

static bool is_due(const evo_step *step, int interval)
{
    return interval > 0 && (evo_step_time(step) + 1) % (uint64_t)interval == 0;
}

// Food grows, children are born and newcomers arrive.
void evoi_lifelets_renew(evo_step *step)
{
    world *w = evo_step_state(step);
    const evoi_params *p = &w->params;
    double due, room = ceil((p->food_max - (double)w->food.rows.count) / p->patch_pieces);
    w->totals.patches_due = modf(w->totals.patches_due + p->food_rate / p->patch_pieces, &due);
    drop_patches(step, fmax(fmin(due, room), 0));
    for (size_t race = 0; race < w->races.rows.count; race++) {
        if (w->breeds[race] == EVOLVER && is_due(step, p->birth_interval))
            breed_race(step, race);
        if (w->races.population[race] < (uint64_t)p->founders
            && is_due(step, p->newcomer_interval)) {
            found(step, race, 1, NULL, 0, p->initial_energy);
            w->races.newcomers[race]++;
        }
    }
    w->totals.energy_booked = sum_of(w->energy, w->agents.count);
}

// ---- What users do

// With no name, the first race that evolves, or else the first of all.
static size_t race_named(evo_step *step, const char *name)
{
    const world *w = evo_step_state(step);
    bool named = name && name[0];
    for (size_t race = 0; race < w->races.rows.count; race++)
        if (named ? strcmp(w->races.name[race], name) == 0 : w->breeds[race] == EVOLVER)
            return race;
    if (named)
        evo_step_fail(step, EVO_INVALID, "\"%s\" is not among this world's races", name);
    return 0;
}

void evoi_lifelets_spawn(evo_step *step, size_t count, const char *group)
{
    const world *w = evo_step_state(step);
    size_t race = race_named(step, group);
    if (w->breeds[race] != EVOLVER && evo_step_founder_genome(step, 0))
        evo_step_fail(step, EVO_INVALID, "race \"%s\" takes no genomes; only evolvers have them",
                      w->races.name[race]);
    found(step, race, count, NULL, 0, w->params.initial_energy);
}

typedef struct arguments {
    double x, y, radius, energy, health;
    int64_t pieces;
    const char *race;
} arguments;

static void feed(evo_step *step, const void *fields)
{
    const arguments *given = fields;
    size_t count = (size_t)given->pieces, first = evo_step_add(step, FOOD, count);
    double energy = lay(step, first, count, (point){given->x, given->y}, given->radius);
    evo_step_tally(step, lifelet, EVO_LEDGER(income_food), energy);
}

static void place(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    size_t row = found(step, race_named(step, given->race), 1, &(point){given->x, given->y}, 0,
                       isnan(given->energy) ? w->params.initial_energy : given->energy);
    if (row != EVO_NO_ROW && !isnan(given->health)) {
        w->health[row] = given->health;
        w->sight[row] = sight_at(&w->params, given->health);
    }
}

#define AT(field) offsetof(arguments, field)
#define WHERE                                                                              \
    {"x", EVO_REAL, AT(x), 0, -FAR, FAR, .required = true, .help = "Right of the centre"}, \
    {                                                                                      \
        "y", EVO_REAL, AT(y), 0, -FAR, FAR, .required = true, .help = "Below the centre"   \
    }

static const evo_param feed_arguments[] = {
    WHERE,
    {"pieces", EVO_INTEGER, AT(pieces), 1, 1, 1e6, .help = "How many"},
    {"radius", EVO_REAL, AT(radius), .max = FAR, .help = "How widely they are spread"},
};

static const evo_param place_arguments[] = {
    WHERE,
    {"race", EVO_TEXT, AT(race), .help = "By default evolver, or else the first race"},
    {"energy", EVO_REAL, AT(energy), NAN, 0, 1e9, .help = "By default initial_energy"},
    {"health", EVO_REAL, AT(health), NAN, 0, 1e6, .help = "By default initial_health"},
};

const evo_command evoi_lifelets_commands[] = {
    {"feed", feed, EVO_ARRAY(feed_arguments), sizeof(arguments), "Drops a patch of food"},
    {"spawn", place, EVO_ARRAY(place_arguments), sizeof(arguments), "Adds one founder at a place"},
};
