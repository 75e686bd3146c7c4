// One year: bodies grow, eaters hunt, some die, values drift and the survivors breed.
#define EVO_ENTRY evoi_ecosystem
#include "ecosystem.h"

#include <evosim/rules.h>

// The risk of death grows 199-fold over one life span.
#define LOG_OF_AGEING 5.293304824724492

static stage stage_at(uint32_t years, uint32_t lifespan)
{
    double age = years, span = lifespan, root = sqrt(span);
    double youth = evo_exp(-LOG_OF_AGEING * age / span);
    stage s = {years, lifespan, evo_log(age), .log_next_age = evo_log(age + 1)};
    s.stoop = age * age / (span * span);
    s.wasting = 0.5 / span;
    s.swell = 0.5 * root;
    s.off_prime = (age - span / 2) * (age - span / 2) / span;
    s.off_sprint = (age - 0.4 * span) * (age - 0.4 * span) / (span * root);
    s.freshness = evo_exp(-s.log_age / 32);
    s.hunger = 1 + evo_exp(-(age - span / 3) * (age - span / 3) / (2 * span * sqrt(root)));
    s.senility = (1 - youth) / (1 + youth);
    s.risk = 1 / (199 * evo_max(youth, 1e-300)); // finite, so that a share of 0 cancels it
    return s;
}

// The board holds the stages that are in use, unless two want one place.
#define PLACE_OF(age, span) (((age) + 37 * (span)) % STAGES)

static stage stage_of(const agent *me, stage posted)
{
    bool fits = posted.age == me->age && posted.span == me->lifespan;
    return fits ? posted : stage_at(me->age, me->lifespan);
}

// The cap wins over the floor.
static double bounded(double growth, double floor, double cap)
{
    double size = floor + evo_max(growth, 0);
    return evo_min(size, cap);
}

// Vitality and stamina rise from their base to a peak in the middle of life.
static double with_prime(stage s, double base, double multiplier)
{
    return base * (1 + multiplier * s.swell * evo_exp(-s.off_prime / base));
}

static void grow(agent *me, nature n, stage s)
{
    double power = s.age > 1 ? evo_exp((2 * me->weight_multiplier + 1.5) * s.log_age) : 1;
    me->height = bounded(0.5 * (1 + me->height_multiplier) * s.log_next_age - s.stoop,
                         me->base_height, me->max_height);
    me->weight = bounded(me->weight_multiplier * s.span * s.log_next_age - power * s.wasting,
                         me->base_weight, me->max_weight);
    double tall = me->height / me->max_height, heavy = me->weight / me->max_weight;
    me->vitality = with_prime(s, me->base_vitality, me->vitality_multiplier)
                   * (1 + n.vitality[0] * tall + n.vitality[1] * heavy);
    double vigour = 0.01 * me->vitality;
    if (n.animal) {
        double sprint = me->speed_multiplier * evo_exp(-s.off_sprint / me->speed_multiplier);
        me->stamina = with_prime(s, me->base_stamina, me->stamina_multiplier)
                      * (1 + n.stamina[0] * tall + n.stamina[1] * heavy);
        me->speed = (me->base_speed + 100 * sprint) * (1 + n.speed[0] * tall + n.speed[1] * heavy);
        me->appetite = me->base_appetite * s.hunger;
        vigour = (vigour + 0.01 * me->stamina + me->speed) * (1.0 / 3);
    }
    me->fitness = me->immunity * s.freshness * vigour;
    me->death_factor = me->fitness > 2 / LARGEST_TRAIT
                           ? n.share_of_age * s.senility + n.share_of_fitness / me->fitness
                           : LARGEST_TRAIT;
}

static void grow_older(evo_ctx *c, agent *me)
{
    me->age += me->age < LONGEST_LIFE;
    me->fed = 1;
    me->doom = SPARED;
    grow(me, evo_board(c)->natures[me->species],
         stage_of(me, evo_board(c)->stages[PLACE_OF(me->age, me->lifespan)]));
}

static double hazard(evo_ctx *c, const agent *me)
{
    nature n = evo_board(c)->natures[me->species];
    stage s = stage_of(me, evo_board(c)->stages[PLACE_OF(me->age, me->lifespan)]);
    return n.share_of_age * s.risk
           + n.share_of_fitness * c->params.frailty * n.mean_fitness / me->fitness;
}

static void die(evo_ctx *c, agent *me)
{
    if (evo_board(c)->deathless)
        return;
    double risk = c->params.death_rule == BY_RANK ? me->doom == OUTRANKED : hazard(c, me);
    if (me->doom == CAUGHT)
        evo_die(c, eaten);
    if (evo_chance(c, c->params.starvation * (1 - me->fed) * (1 - me->fed)))
        evo_die(c, starved);
    if (evo_chance(c, me->fitness > 0 ? risk : 1))
        evo_die(c, natural);
}

#if EVO_ON_HOST
#include <inttypes.h>

static nature nature_of(const world *w, size_t species)
{
    const double *v = w->current[species];
    return (nature){w->kingdom[species] == ANIMAL,
                    {v[HEIGHT_ON_VITALITY], v[WEIGHT_ON_VITALITY]},
                    {v[HEIGHT_ON_STAMINA], v[WEIGHT_ON_STAMINA]},
                    {v[HEIGHT_ON_SPEED], v[WEIGHT_ON_SPEED]},
                    v[DEATH_RATIO] / (v[DEATH_RATIO] + 1),
                    .share_of_fitness = 1 / (v[DEATH_RATIO] + 1)};
}

void evoi_ecosystem_grow(const world *w, agent *me)
{
    grow(me, nature_of(w, me->species),
         stage_of(me, w->board.stages[PLACE_OF(me->age, me->lifespan)]));
}

// The engine does not say whom a user has killed, so those are the ones who are missing.
void evoi_ecosystem_open_accounts(const world *w)
{
    for (size_t s = 0; s < w->stock.count; s++) {
        uint32_t expected = w->counted[s] + w->arrivals[s];
        w->births[s] = w->arrivals[s];
        w->deaths[REMOVED][s] = expected - evo_min(w->population[s], expected);
        for (size_t fate = EVO_CAUSE(eaten); fate < REMOVED; fate++)
            w->deaths[fate][s] = 0;
    }
}

void evoi_ecosystem_close_accounts(const world *w)
{
    for (size_t s = 0; s < w->stock.count; s++) {
        w->counted[s] = w->population[s];
        w->arrivals[s] = 0;
    }
}

static void post_stage(world *w, uint32_t age, uint32_t span)
{
    stage *posted = &w->board.stages[PLACE_OF(age, span)];
    if (posted->age != age || posted->span != span)
        *posted = stage_at(age, span);
}

static void open_year(evo_step *step)
{
    world *w = evo_step_state(step);
    if (!evoi_ecosystem_count(step))
        return;
    evoi_ecosystem_open_accounts(w);
    w->board.deathless = w->deaths_suspended;
    for (size_t s = 0; s < w->stock.count; s++) {
        w->board.natures[s] = nature_of(w, s);
        post_stage(w, 1, (uint32_t)round(fmax(w->current[s][MAX_AGE], 1)));
    }
    for (size_t row = 0; row < w->agents.count; row++)
        post_stage(w, w->age[row] + 1, w->lifespan[row]);
}

// Numbers the prey of a species, from `before[prey]` on for each that it eats.
static size_t count_prey(const world *w, size_t species, size_t *before)
{
    bool choosy = has_diet(w, species);
    double rank = w->current[species][FOOD_CHAIN_RANK];
    for (size_t prey = 0; prey < w->stock.count; prey++) {
        bool eats = choosy ? w->diet[species][prey] : w->current[prey][FOOD_CHAIN_RANK] == rank - 1;
        before[prey + 1] = before[prey] + (eats ? w->population[prey] : 0);
    }
    return before[w->stock.count];
}

// The lottery for one target: each catcher in turn has a fair chance to take it from the last.
typedef struct quarry {
    uint32_t catchers, winner;
} quarry;

static bool escapes(double fleer, double chaser, evo_random *random)
{
    return evo_random_uniform(random, 0, evo_max(chaser, 0) + fleer) > 2 * evo_max(chaser, 0);
}

// The world is well mixed, so an eater may meet any of its prey. `quarries` go by the roster.
static void hunt(evo_step *step, roster members, size_t species, quarry *quarries)
{
    const world *w = evo_step_state(step);
    size_t before[MAX_SPECIES + 1] = {0}, plenty = count_prey(w, species, before);
    double scarcity = w->current[species][HALF_SATURATION] * w->params.abundance / (double)plenty;
    evo_random random = evo_step_random(step, DRAW_HUNT, species);
    for (size_t i = members.starts[species]; i < members.starts[species + 1]; i++) {
        size_t eater = members.rows[i];
        w->fed[eater] = 0;
        for (int meal = 0; meal < w->current[species][MEALS]; meal++) {
            if (!evo_random_chance(&random, 1 / (1 + scarcity * scarcity)))
                continue;
            size_t index = evo_random_below(&random, plenty), prey = 0;
            for (size_t span = w->stock.count; span > 1; span -= span / 2)
                prey += before[prey + span / 2] <= index ? span / 2 : 0;
            size_t target = members.starts[prey] + index - before[prey];
            bool chased = w->kingdom[species] == ANIMAL && w->kingdom[prey] == ANIMAL;
            if (chased && escapes(w->speed[members.rows[target]], w->speed[eater], &random))
                continue;
            quarry *q = &quarries[target];
            if (target != i && evo_random_below(&random, ++q->catchers) == 0)
                q->winner = (uint32_t)eater;
        }
    }
}

// The eaten die later, so they too get to eat.
static void feed(evo_step *step, roster members)
{
    const world *w = evo_step_state(step);
    quarry *quarries = evo_step_scratch(step, w->agents.count, sizeof *quarries);
    for (size_t s = 0; quarries && s < w->stock.count; s++)
        if (w->current[s][FOOD_CHAIN_RANK] > 0 || has_diet(w, s))
            hunt(step, members, s, quarries);
    for (size_t i = 0; quarries && i < w->agents.count; i++) {
        if (quarries[i].catchers == 0)
            continue;
        size_t eater = quarries[i].winner, target = members.rows[i];
        double meals = w->current[w->species[eater]][MEALS];
        w->fed[eater] = (double)(int)(w->fed[eater] * meals + 1.5) / meals;
        w->doom[target] = CAUGHT;
        evo_step_encounter(step, 0, eater, target, 1);
        if (!evo_step_reached(step, FIRST_MEAL))
            evo_step_milestone(step, FIRST_MEAL, eater, target, "%s %" PRIu64 " ate %s %" PRIu64,
                               w->name[w->species[eater]], w->agents.id[eater],
                               w->name[w->species[target]], w->agents.id[target]);
    }
}

// Dooms the share with the highest death factors, with a blurred edge.
static void outrank(evo_step *step, size_t species, const size_t *rows, size_t count)
{
    const world *w = evo_step_state(step);
    double *factors = evo_step_scratch(step, count, sizeof *factors);
    for (size_t i = 0; factors && i < count; i++)
        factors[i] = w->death_factor[rows[i]];
    const size_t *order = evo_step_rank(step, factors, count);
    double edge = w->params.cull_share * (double)count, blur = edge / sqrt((double)count);
    evo_random random = evo_step_random(step, DRAW_RANK, species);
    for (size_t place = 0; order && place < count; place++)
        if (evo_random_chance(&random, 1 / (1 + evo_exp(((double)place - edge) / blur)))
            && w->doom[rows[order[place]]] == SPARED)
            w->doom[rows[order[place]]] = OUTRANKED;
}

static size_t species_of(const world *w, size_t row)
{
    return w->species[row];
}

// All that sets an organism against the others, before each meets its own fate.
static void compete(evo_step *step)
{
    world *w = evo_step_state(step);
    if (!evoi_ecosystem_count(step))
        return;
    roster members = list_groups(step, w->stock.count, species_of);
    if (members.rows && w->params.food_web)
        feed(step, members);
    for (size_t s = 0; members.rows && s < w->stock.count; s++) {
        const size_t *rows = members.rows + members.starts[s];
        double sum = 0;
        for (size_t i = 0; i < w->population[s]; i++)
            sum += w->fitness[rows[i]];
        w->board.natures[s].mean_fitness = sum > 0 ? sum / w->population[s] : 0;
        if (w->params.death_rule == BY_RANK)
            outrank(step, s, rows, w->population[s]);
    }
}

static void bury(evo_step *step, size_t row, int fate)
{
    const world *w = evo_step_state(step);
    if (!evoi_ecosystem_is_known(step, row))
        return;
    size_t species = w->species[row];
    w->deaths[fate][species]++;
    if (--w->population[species] == 0)
        evo_step_milestone(step, FIRST_SPECIES_LOST, EVO_NO_ROW, EVO_NO_ROW, "The last %s died",
                           w->name[species]);
}

#define UNDERTAKER(cause)                                \
    static void bury_##cause(evo_step *step, size_t row) \
    {                                                    \
        bury(step, row, EVO_CAUSE(cause));               \
    }
CAUSES(UNDERTAKER)

static void drift(evo_step *step, size_t species, size_t key)
{
    const world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_DRIFT, species * KEYS + key);
    double size = w->drift[species][key], *value = &w->current[species][key];
    double near = w->base[species][key] / (1 + w->params.drift_limit);
    double far = w->base[species][key] * (1 + w->params.drift_limit);
    *value *= 1 + evo_random_uniform(&random, -size, size);
    *value = evo_clamp(*value, fmin(near, far), fmax(near, far));
    *value = evo_clamp(*value, evoi_ecosystem_facts[key].min, evoi_ecosystem_facts[key].max);
}

static void renew(evo_step *step)
{
    const world *w = evo_step_state(step);
    if (!evoi_ecosystem_count(step))
        return;
    for (size_t s = 0; w->params.drift_limit > 0 && s < w->stock.count; s++)
        for (size_t key = 0; w->population[s] > 0 && key < DRIFTING_KEYS; key++)
            if (w->drift[s][key] > 0)
                drift(step, s, key);
    evoi_ecosystem_breed(step);
    evoi_ecosystem_close_accounts(w);
}
#endif

EVO_WORLD(ecosystem, "Species of animals and plants grow, feed, die and breed, a year at a time")
{
    EVO_RULES_VERSION(3);
    EVO_TRUST_HOST();
    EVO_DEFINE(evoi_ecosystem_define);
    EVO_ON_DEATH(eaten, bury_eaten);
    EVO_ON_DEATH(starved, bury_starved);
    EVO_ON_DEATH(natural, bury_natural);

    EVO_HOST(open_year);
    EVO_EACH(grow_older);
    EVO_HOST(compete);
    EVO_EACH(die);
    EVO_HOST(renew);

    EVO_HEADLINES("plants", "rank_1", "rank_2", "immunity_mean", "fitness_mean");
    EVO_PACE(4);
    EVO_PRESET(large, "abundance=12.5", "The default food chain with about 100,000 organisms");
    EVO_PRESET(grove, "species=oak food_web=off", "One long-lived tree, whose values drift");
    EVO_PRESET(
        classic, "death_rule=rank capacity=0 selection=uniform founders=1000 founder_age=20",
        "For a folder of species, as Ecosystem runs: a tenth die each year, and mating is blind");
    EVO_PRESET(no_mutation, "mutation_rate=0", "Nothing mutates, as in a contest");
}
