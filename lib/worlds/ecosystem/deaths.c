// Who dies this year, and of what.
#include "ecosystem.h"

#include <math.h>

// Beyond this the power would overflow, and a ratio of 0 times infinity is not 0.
#define LARGEST_EXPONENT 700

typedef struct reaping {
    uint8_t *fates;
    const double *mean_fitness; // of each species, under `hazard`
    const double *risks;        // of each organism, under `rank`
} reaping;

static const double *mean_fitness(evo_step *step)
{
    const world *w = evo_step_state(step);
    double *means = evoi_ecosystem_sums(step, w->traits[FITNESS]);
    for (size_t species = 0; means && species < w->species.count; species++)
        means[species] = means[species] > 0 ? means[species] / w->population[species] : 0;
    return means;
}

// The risk that comes with age, which is 1 at the end of the life span.
typedef struct ageing {
    uint32_t age, life_span;
    double risk;
} ageing;

// `latest` spares most of the powers, since neighbouring rows were born together.
static double hazard(const world *w, size_t row, const double *mean_fitness, ageing *latest)
{
    if (latest->age != w->age[row] || latest->life_span != w->life_span[row]) {
        double exponent = LOG_OF_AGEING * ((double)w->age[row] / w->life_span[row] - 1);
        *latest =
            (ageing){w->age[row], w->life_span[row], evo_exp(fmin(exponent, LARGEST_EXPONENT))};
    }
    size_t species = w->species_of[row];
    double ratio = w->current[species][AGE_ON_DEATH_RATIO];
    double of_weakness = w->rules.frailty * mean_fitness[species] / w->traits[FITNESS][row];
    return (ratio * latest->risk + of_weakness) / (ratio + 1);
}

static void rank_risks(evo_step *step, const size_t *rows, size_t count, double *risks)
{
    const world *w = evo_step_state(step);
    double *factors = evo_step_scratch(step, count, sizeof *factors);
    for (size_t i = 0; factors && i < count; i++)
        factors[i] = w->traits[DEATH_FACTOR][rows[i]];
    const size_t *order = evo_step_rank(step, factors, count);
    double doomed = w->rules.cull_share * (double)count;
    double blur = w->rules.cull_share * sqrt((double)count);
    for (size_t place = 0; order && place < count; place++)
        risks[rows[order[place]]] = 1 / (1 + evo_exp(((double)place - doomed) / blur));
}

static void by_species(const world *w, size_t begin, size_t end, const void *context,
                       uint16_t *group_of)
{
    (void)context;
    for (size_t row = begin; row < end; row++)
        group_of[row] = w->species_of[row];
}

static const double *risks_by_rank(evo_step *step)
{
    const world *w = evo_step_state(step);
    double *risks = evo_step_scratch(step, w->organisms.count, sizeof *risks);
    roster members = evoi_ecosystem_roster(step, w->species.count, by_species, NULL);
    for (size_t species = 0; members.rows && species < w->species.count; species++)
        rank_risks(step, members.rows + members.starts[species], group_size(members, species),
                   risks);
    return risks;
}

// Everyone draws, and the causes are weighed afterwards, which spares branches on chance.
static void draw_fates(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const reaping *r = context;
    ageing latest = {0};
    for (size_t row = begin; row < end; row++) {
        evo_random random = evo_step_random(step, DRAW_DEATH, w->organisms.id[row]);
        double want = 1 - w->fed[row], risk = 1;
        if (w->traits[FITNESS][row] > 0)
            risk = r->risks ? r->risks[row] : hazard(w, row, r->mean_fitness, &latest);
        bool succumbs = evo_random_chance(&random, risk);
        bool starves = evo_random_chance(&random, w->rules.starvation * want * want);
        static const uint8_t first_cause[2][2][2] = {
            {{LIVES, DIES_NATURALLY}, {STARVED, STARVED}},
            {{EATEN, EATEN}, {EATEN, EATEN}},
        };
        r->fates[row] = first_cause[r->fates[row] == EATEN][starves][succumbs];
    }
}

static void by_species_and_fate(const world *w, size_t begin, size_t end, const void *context,
                                uint16_t *group_of)
{
    const uint8_t *fates = context;
    for (size_t row = begin; row < end; row++)
        group_of[row] = (uint16_t)(w->species_of[row] * FATES + fates[row]);
}

static void bury(evo_step *step, const uint8_t *fates)
{
    const world *w = evo_step_state(step);
    roster tally = evoi_ecosystem_count(step, w->species.count * FATES, by_species_and_fate, fates);
    for (size_t species = 0; tally.starts && species < w->species.count; species++) {
        uint32_t survivors = (uint32_t)group_size(tally, species * FATES + LIVES);
        if (survivors == 0 && w->population[species] > 0)
            evo_step_milestone(step, FIRST_SPECIES_LOST, EVO_NO_ROW, EVO_NO_ROW, "The last %s died",
                               w->name[species]);
        w->population[species] = survivors;
        for (size_t fate = EATEN; fate <= DIES_NATURALLY; fate++)
            w->deaths[fate][species] = (uint32_t)group_size(tally, species * FATES + fate);
    }
    evo_step_remove(step, ORGANISMS, fates);
}

// `fates` comes with the eaten marked.
void evoi_ecosystem_die(evo_step *step, uint8_t *fates)
{
    const world *w = evo_step_state(step);
    reaping r = {.fates = fates};
    if (w->rules.death_rule == BY_RANK)
        r.risks = risks_by_rank(step);
    else
        r.mean_fitness = mean_fitness(step);
    evo_step_parallel(step, w->organisms.count, draw_fates, &r);
    bury(step, fates);
}
