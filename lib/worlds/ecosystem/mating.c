// Choosing parents, and pairing each with its like.
#include "ecosystem.h"

#include <stdio.h>

// A species has a group of candidates for each sex. If it is asexual, all are in the first.
enum { SEXES = 2 };

typedef struct matching {
    evo_step *step;
    const world *w;
    roster candidates;
    uint32_t *times_picked; // for each row
    pair *pairs;
    size_t pair_count;
} matching;

static bool is_asexual(const world *w, size_t species)
{
    return w->current[species][ASEXUAL] != 0;
}

// Those that are too young or too old go in a last group.
static void by_species_and_sex(const world *w, size_t begin, size_t end, const void *context,
                               uint16_t *group_of)
{
    (void)context;
    for (size_t row = begin; row < end; row++) {
        size_t species = w->species_of[row];
        size_t group = species * SEXES + (is_asexual(w, species) ? 0 : w->sex[row]);
        group_of[row] = (uint16_t)(is_of_mating_age(w, row) ? group : w->species.count * SEXES);
    }
}

// Rounds at random, so that a small species breeds at the right rate too.
static size_t count_pairs(const matching *m, size_t species)
{
    size_t possible = group_size(m->candidates, species * SEXES);
    size_t females = group_size(m->candidates, species * SEXES + FEMALE);
    if (!is_asexual(m->w, species) && females < possible)
        possible = females;
    evo_random random = evo_step_random(m->step, DRAW_PAIR_COUNT, species);
    double mean = (double)possible * m->w->current[species][MATING_PROBABILITY];
    return (size_t)clamp(mean + evo_random_uniform(&random, 0, 1), 0, (double)possible);
}

static const double *fitness_of(const matching *m, const size_t *rows, size_t count)
{
    double *scores = evo_step_scratch(m->step, count, sizeof *scores);
    for (size_t i = 0; scores && i < count; i++)
        scores[i] = m->w->traits[FITNESS][rows[i]];
    return scores;
}

// The rows that the selector picks, ascending, so that a later sort breaks ties by id.
static const size_t *pick(const matching *m, size_t species, sex sex, size_t wanted)
{
    char name[LONGEST_NAME + sizeof "/female"];
    bool sexual = !is_asexual(m->w, species);
    snprintf(name, sizeof name, "%s%s%s", m->w->name[species], sexual ? "/" : "",
             sexual ? evoi_ecosystem_sexes[sex] : "");
    size_t group = species * SEXES + sex, count = group_size(m->candidates, group), picked;
    const size_t *rows = m->candidates.rows + m->candidates.starts[group];
    evo_candidates candidates = {
        .size = sizeof candidates,
        .table = ORGANISMS,
        .rows = rows,
        .scores = fitness_of(m, rows, count),
        .count = count,
        .wanted = wanted,
        .repeats_unless_natural = true,
        .rule = "roulette",
        .group = name,
        .random = evo_step_random(m->step, DRAW_SELECTION, group),
    };
    const size_t *picks = evo_step_select(m->step, &candidates, &picked);
    size_t *sorted = evo_step_scratch(m->step, wanted + 1, sizeof *sorted);
    if (!sorted)
        return NULL;
    for (size_t i = 0; i < picked; i++)
        m->times_picked[picks[i]]++;
    for (size_t i = 0, listed = 0; i < count; i++) {
        uint32_t times = m->times_picked[rows[i]];
        // Written once even if it was not picked, which spares a branch that nothing can predict.
        sorted[listed] = rows[i];
        for (uint32_t repeat = 1; repeat < times; repeat++)
            sorted[listed + repeat] = rows[i];
        listed += times;
    }
    return sorted;
}

// `wanted` rows, the fittest first. NULL on failure.
static const uint32_t *choose(const matching *m, size_t species, sex sex, size_t wanted)
{
    const size_t *rows = pick(m, species, sex, wanted);
    if (!rows)
        return NULL;
    const size_t *order = evo_step_rank(m->step, fitness_of(m, rows, wanted), wanted);
    uint32_t *chosen = evo_step_scratch(m->step, wanted, sizeof *chosen);
    for (size_t place = 0; chosen && place < wanted; place++)
        chosen[place] = (uint32_t)rows[order[place]];
    return chosen;
}

static void pair_sexes(matching *m, size_t species, size_t count)
{
    const uint32_t *females = choose(m, species, FEMALE, count);
    const uint32_t *males = choose(m, species, MALE, count);
    for (uint32_t i = 0; males && i < count; i++)
        m->pairs[m->pair_count++] = (pair){females[i], males[i], i, (uint16_t)species};
}

static void pair_neighbours(matching *m, size_t species, size_t count)
{
    const uint32_t *chosen = choose(m, species, 0, count);
    for (uint32_t i = 0; chosen && i < count; i++) {
        uint32_t partner = i + 1 < count ? i + 1 : i > 0 ? i - 1 : i;
        m->pairs[m->pair_count++] = (pair){chosen[i], chosen[partner], i, (uint16_t)species};
    }
}

// The year's pairs, by species and then by fitness.
const pair *evoi_ecosystem_match(evo_step *step, size_t *count)
{
    const world *w = evo_step_state(step);
    matching m = {step, w, .pair_count = 0};
    m.candidates =
        evoi_ecosystem_roster(step, w->species.count * SEXES + 1, by_species_and_sex, NULL);
    *count = 0;
    if (!m.candidates.rows)
        return NULL;
    size_t total = 0;
    for (size_t species = 0; species < w->species.count; species++)
        total += count_pairs(&m, species);
    m.times_picked = evo_step_scratch(step, w->organisms.count, sizeof *m.times_picked);
    m.pairs = evo_step_scratch(step, total, sizeof *m.pairs);
    for (size_t species = 0; m.pairs && species < w->species.count; species++) {
        size_t pairs = count_pairs(&m, species);
        if (pairs > 0)
            (is_asexual(w, species) ? pair_neighbours : pair_sexes)(&m, species, pairs);
    }
    *count = m.pair_count;
    return m.pairs;
}
