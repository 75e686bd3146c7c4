// Choosing parents, pairing each with its like, and bearing their children.
#include "ecosystem.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

// A species has a group of candidates for each sex. If it is asexual, all are in the first.
enum { SEXES = 2 };

typedef struct pair {
    uint32_t first, second; // rows
    uint32_t number;        // within its species
    uint16_t species;
} pair;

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
static const pair *match(evo_step *step, size_t *count)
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

#define LITTER_SHAPE 1.5

// The litter of a pair that conceived.
typedef struct litter {
    pair pair;
    uint32_t size;      // at first of embryos; then of the viable ones, which stand first
    size_t embryo, row; // of its first
} litter;

// What this year's breeding is like for one species.
typedef struct season {
    double room;   // crowding lowers the chance to conceive, to 0 when survivors reach the capacity
    double hazard; // of mutation
    bool plainly_viable;
} season;

typedef struct breeding {
    const pair *pairs;
    season *seasons;
    uint32_t *sizes; // one a pair
    litter *litters;
    size_t litter_count;
    uint64_t *embryos; // their chromosomes, litter after litter
} breeding;

static season *open_seasons(evo_step *step)
{
    const world *w = evo_step_state(step);
    season *seasons = evo_step_scratch(step, w->species.count, sizeof *seasons);
    for (size_t species = 0; seasons && species < w->species.count; species++) {
        double capacity = evoi_ecosystem_quota(w, species, CAPACITY);
        double rate = isnan(w->rules.mutation_rate) ? w->current[species][MUTATION_PROBABILITY]
                                                    : w->rules.mutation_rate;
        seasons[species] = (season){
            .room = capacity > 0 ? clamp(1 - w->population[species] / capacity, 0, 1) : 1,
            .hazard = fmax(rate, -evo_log(1 - rate)),
            .plainly_viable = evoi_ecosystem_is_plainly_viable(w, species),
        };
    }
    return seasons;
}

// A first parent may be in several pairs, so the pair's number is in the key too.
static evo_random stream_of(const evo_step *step, const world *w, uint32_t purpose, pair pair)
{
    evo_random random = evo_step_random(step, purpose, w->organisms.id[pair.first]);
    return evo_random_branch(&random, pair.number);
}

static void draw_sizes(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const breeding *b = context;
    for (size_t i = begin; i < end; i++) {
        if (i + AHEAD < end) {
            __builtin_prefetch(&w->organisms.id[b->pairs[i + AHEAD].first]);
            __builtin_prefetch(&w->fed[b->pairs[i + AHEAD].first]);
            __builtin_prefetch(&w->fed[b->pairs[i + AHEAD].second]);
        }
        pair pair = b->pairs[i];
        const double *values = w->current[pair.species];
        double fed = (w->fed[pair.first] + w->fed[pair.second]) / 2;
        double chance = values[CONCEIVING_PROBABILITY] * fed * b->seasons[pair.species].room;
        evo_random random = stream_of(step, w, DRAW_LITTER, pair);
        double urge = evo_random_gamma(&random, LITTER_SHAPE);
        uint32_t size = 0;
        for (uint32_t tries = (uint32_t)whole(urge * values[OFFSPRINGS_FACTOR]); tries > 0; tries--)
            size += evo_random_chance(&random, chance);
        b->sizes[i] = size;
    }
}

// Returns the number of embryos.
static size_t list_litters(breeding *b, size_t pair_count)
{
    size_t embryos = 0, count = 0;
    for (size_t i = 0; i < pair_count; i++) {
        // Written even if it is empty, which spares a branch that nothing can predict.
        b->litters[count] = (litter){b->pairs[i], b->sizes[i], .embryo = embryos};
        count += b->sizes[i] > 0;
        embryos += b->sizes[i];
    }
    b->litter_count = count;
    return embryos;
}

static void conceive(const evo_step *step, const breeding *b, litter *l)
{
    const world *w = evo_step_state(step);
    size_t species = l->pair.species, bits = bits_of(w, species);
    const season *season = &b->seasons[species];
    evo_random random = stream_of(step, w, DRAW_CHROMOSOMES, l->pair);
    uint32_t viable = 0;
    for (uint32_t i = 0; i < l->size; i++) {
        uint64_t *child = b->embryos + (l->embryo + viable) * row_words(w);
        evoi_ecosystem_cross(child, chromosome_of(w, l->pair.first),
                             chromosome_of(w, l->pair.second), bits, &random);
        evoi_ecosystem_mutate(child, bits, season->hazard, &random);
        viable += season->plainly_viable ? evoi_ecosystem_has_every_gene(w, species, child)
                                         : evoi_ecosystem_flaw_of(w, species, 1, child) == NO_FLAW;
    }
    l->size = viable;
}

static void conceive_litters(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const breeding *b = context;
    for (size_t i = begin; i < end; i++) {
        if (i + AHEAD < end) {
            pair later = b->litters[i + AHEAD].pair;
            __builtin_prefetch(&w->organisms.id[later.first]);
            __builtin_prefetch(chromosome_of(w, later.first));
            __builtin_prefetch(chromosome_of(w, later.second));
        }
        conceive(step, b, &b->litters[i]);
    }
}

// Gives each litter its rows, and returns the number of children. On one thread, since an organism
// may be a parent of several.
static size_t register_litters(const world *w, const breeding *b)
{
    size_t born = 0;
    for (litter *l = b->litters; l < b->litters + b->litter_count; l++) {
        l->row = w->organisms.count + born;
        born += l->size;
        w->organisms.children[l->pair.first] += l->size;
        w->organisms.children[l->pair.second] += l->pair.second != l->pair.first ? l->size : 0;
        w->births[l->pair.species] += l->size;
        w->population[l->pair.species] += l->size;
    }
    return born;
}

// Reflected at the edges as often as it takes.
static double scattered(double middle, double scatter, int64_t extent, evo_random *random)
{
    double edge = (double)extent;
    double place = fabs(middle + evo_random_uniform(random, -scatter, scatter));
    if (place > 2 * edge)
        place = fmod(place, 2 * edge);
    return place > edge ? 2 * edge - place : place;
}

static void deliver(const evo_step *step, const breeding *b, const litter *l)
{
    const world *w = evo_step_state(step);
    const evo_agents *all = &w->organisms;
    size_t parent = l->pair.first, mate = l->pair.second;
    size_t elder = all->generation[mate] > all->generation[parent] ? mate : parent;
    double x = (w->x[parent] + w->x[mate]) / 2, y = (w->y[parent] + w->y[mate]) / 2;
    double scatter = w->current[l->pair.species][SCATTER];
    for (size_t row = l->row; row < l->row + l->size; row++) {
        all->parent[row] = all->id[parent];
        all->mate[row] = all->id[mate];
        all->founder[row] = all->founder[parent];
        all->generation[row] = all->generation[elder] + 1;
        evo_random random = evo_step_random(step, DRAW_PLACE, all->id[row]);
        w->x[row] = scattered(x, scatter, w->rules.width, &random);
        w->y[row] = scattered(y, scatter, w->rules.height, &random);
        w->species_of[row] = l->pair.species;
        w->age[row] = 1;
    }
    memcpy(chromosome_of(w, l->row), b->embryos + l->embryo * row_words(w),
           l->size * row_words(w) * sizeof *b->embryos);
}

static void prefetch_parent(const world *w, size_t row)
{
    __builtin_prefetch(&w->organisms.id[row]);
    __builtin_prefetch(&w->organisms.generation[row]);
    __builtin_prefetch(&w->x[row]);
    __builtin_prefetch(&w->y[row]);
}

static void deliver_litters(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const breeding *b = context;
    for (size_t i = begin; i < end; i++) {
        if (i + AHEAD < end) {
            pair later = b->litters[i + AHEAD].pair;
            prefetch_parent(w, later.first);
            prefetch_parent(w, later.second);
            __builtin_prefetch(&w->organisms.founder[later.first]);
        }
        deliver(step, b, &b->litters[i]);
    }
    const litter *last = &b->litters[end - 1];
    evoi_ecosystem_develop(w, b->litters[begin].row, last->row + last->size);
}

void evoi_ecosystem_breed(evo_step *step)
{
    const world *w = evo_step_state(step);
    size_t count;
    breeding b = {.pairs = match(step, &count)};
    b.seasons = open_seasons(step);
    b.sizes = evo_step_scratch(step, count, sizeof *b.sizes);
    b.litters = evo_step_scratch(step, count, sizeof *b.litters);
    evo_step_parallel(step, count, draw_sizes, &b);
    if (!b.litters)
        return;
    size_t embryos = list_litters(&b, count);
    evo_step_reserve(step, ORGANISMS, w->organisms.count + embryos);
    b.embryos = evo_step_scratch(step, embryos, row_words(w) * sizeof *b.embryos);
    if (!b.embryos)
        return;
    evo_step_parallel(step, b.litter_count, conceive_litters, &b);

    // They are added all at once as founders, and get their parents on every thread.
    size_t first = evo_step_add(step, ORGANISMS, register_litters(w, &b));
    evo_step_parallel(step, b.litter_count, deliver_litters, &b);
    if (first < w->organisms.count)
        evo_step_milestone(step, FIRST_BIRTH, first, EVO_NO_ROW, "%s %" PRIu64 " was born",
                           w->name[w->species_of[first]], w->organisms.id[first]);
}
