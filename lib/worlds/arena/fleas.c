// Where fleas come from, and the pool that their bites feed.
#include "arena.h"

// Past this many doublings any spawn rate worth the name fills the arena in one step.
enum { MOST_DOUBLINGS = 1000 };

#define LN_2 0.6931471805599453

// Refuses a genome that is not a flea's.
bool evoi_arena_read_genes(evo_step *step, const evo_genome *genome, double genes[GENES])
{
    if (evo_genome_kind_of(genome) != EVO_GENOME_REALS
        || evo_genome_loci(genome, genes, GENES) != GENES) {
        evo_step_fail(step, EVO_INVALID, "a flea's genome has %zu %s; expected %d reals",
                      evo_genome_length(genome),
                      evo_genome_kind_of(genome) == EVO_GENOME_REALS ? "reals"
                                                                     : "loci of another kind",
                      GENES);
        return false;
    }
    for (size_t gene = 0; gene < GENES; gene++)
        if (fabs(genes[gene]) > MAX_GENE)
            evo_step_fail(step, EVO_INVALID, "a flea's locus %zu is %g; expected %d to %d", gene,
                          genes[gene], -MAX_GENE, MAX_GENE);
    return !evo_step_failed(step);
}

static size_t find_entry(const world *w, const double genes[GENES])
{
    for (size_t entry = 0; entry < w->flea_pool.rows.count; entry++) {
        size_t same = 0;
        while (same < GENES && w->flea_pool.genes[same][entry] == genes[same])
            same++;
        if (same == GENES)
            return entry;
    }
    return EVO_NO_ROW;
}

// Marks the lightest entries, and of equal ones the oldest. That is more than one, and so worth a
// sort, only after `flea_pool_size` has been lowered.
static void mark_lightest(evo_step *step, size_t leaving, uint8_t *fates)
{
    const world *w = evo_step_state(step);
    size_t count = w->flea_pool.rows.count, lightest = 0;
    const double *weights = w->flea_pool.weight;
    if (leaving == 1) {
        for (size_t entry = 1; entry < count; entry++)
            lightest = weights[entry] < weights[lightest] ? entry : lightest;
        fates[lightest] = true;
        return;
    }
    const size_t *order = evoi_arena_lowest_first(step, weights, count);
    for (size_t i = 0; order && i < leaving; i++)
        fates[order[i]] = true;
}

static void make_room(evo_step *step)
{
    const world *w = evo_step_state(step);
    size_t count = w->flea_pool.rows.count, kept = (size_t)w->rules.flea_pool_size - 1;
    uint8_t *fates = count > kept ? evo_step_scratch(step, count, sizeof *fates) : NULL;
    if (!fates)
        return;
    mark_lightest(step, count - kept, fates);
    evo_step_remove(step, FLEA_POOL, fates);
}

// Adds 1 to the weight of a genome. Returns its entry if that is new, or else EVO_NO_ROW.
size_t evoi_arena_pool_flea(evo_step *step, const double genes[GENES])
{
    const world *w = evo_step_state(step);
    size_t entry = find_entry(w, genes);
    if (entry != EVO_NO_ROW) {
        w->flea_pool.weight[entry]++;
        return EVO_NO_ROW;
    }
    make_room(step);
    entry = evo_step_add(step, FLEA_POOL, 1);
    if (entry == EVO_NO_ROW)
        return entry;
    for (size_t gene = 0; gene < GENES; gene++)
        w->flea_pool.genes[gene][entry] = genes[gene];
    w->flea_pool.weight[entry] = 1;
    return entry;
}

void evoi_arena_credit_flea(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    double genes[GENES];
    for (size_t gene = 0; gene < GENES; gene++)
        genes[gene] = w->genes[gene][row];
    size_t entry = evoi_arena_pool_flea(step, genes);
    if (entry != EVO_NO_ROW)
        evoi_arena_note_donor(w, &w->flea_pool.donors, entry, row);
}

// A founder, with random genes if it is given none. Returns its row, or EVO_NO_ROW.
size_t evoi_arena_add_flea(evo_step *step, point place, const double *genes)
{
    const world *w = evo_step_state(step);
    size_t row = evo_step_add(step, BODIES, 1);
    if (row == EVO_NO_ROW)
        return row;
    w->kind[row] = FLEA;
    w->x[row] = place.x;
    w->y[row] = place.y;
    evo_random random = evo_step_random(step, DRAW_FLEA, w->bodies.id[row]);
    for (size_t gene = 0; gene < GENES; gene++)
        w->genes[gene][row] = genes ? genes[gene] : evo_random_uniform(&random, -1, 1);
    return row;
}

static void breed_flea(evo_step *step, point place, const size_t *entries, evo_random random)
{
    const world *w = evo_step_state(step);
    evo_candidates candidates = {
        .size = sizeof candidates,
        .table = FLEA_POOL,
        .rows = entries,
        .scores = w->flea_pool.weight,
        .count = w->flea_pool.rows.count,
        .wanted = 1,
        .rule = "roulette",
        .repeats = true,
        .group = "fleas",
        .random = evo_random_branch(&random, 0),
    };
    size_t picked;
    const size_t *picks = evo_step_select(step, &candidates, &picked);
    if (!picked)
        return;
    size_t parent = picks[0];
    w->flea_pool.weight[parent] = fmax(w->flea_pool.weight[parent] / 2, LEAST_WEIGHT);
    double genes[GENES];
    for (size_t gene = 0; gene < GENES; gene++) {
        double change = w->rules.flea_mutation_sd * evo_random_normal(&random);
        genes[gene] = clamp(w->flea_pool.genes[gene][parent] + change, -MAX_GENE, MAX_GENE);
    }
    size_t row = evoi_arena_add_flea(step, place, genes);
    if (row != EVO_NO_ROW)
        evoi_arena_descend(w, row, &w->flea_pool.donors, parent, EVO_NO_ROW);
}

// Whether a try at a place succeeds. The middle quarter of the arena is spared.
static bool try_place(const rules *r, evo_random *random, point *place)
{
    double edge = r->arena_size / 2;
    place->x = evo_random_uniform(random, -edge, edge);
    place->y = evo_random_uniform(random, -edge, edge);
    return fabs(place->x) > edge / 2 || fabs(place->y) > edge / 2;
}

point evoi_arena_flea_place(const rules *r, evo_random *random)
{
    point place;
    while (!try_place(r, random, &place))
        continue;
    return place;
}

void evoi_arena_spawn_fleas(evo_step *step)
{
    const world *w = evo_step_state(step);
    const rules *r = &w->rules;
    double doublings = seconds_of(w, w->attempt.steps) / r->spawn_doubling_time;
    double growth = evo_exp(LN_2 * clamp(doublings, 0, MOST_DOUBLINGS));
    evo_random random = evo_step_random(step, DRAW_PLACES, 0);
    uint64_t tries = evo_random_poisson(&random, seconds_of(w, 1) * r->spawn_rate * growth);
    const size_t *entries = tries ? evoi_arena_every_row(step, w->flea_pool.rows.count) : NULL;
    for (; tries > 0 && count_fleas(w) < (size_t)r->max_fleas && !evo_step_failed(step); tries--) {
        point place;
        if (!try_place(r, &random, &place))
            continue;
        if (evo_random_chance(&random, r->flea_random_chance))
            evoi_arena_add_flea(step, place, NULL);
        else
            breed_flea(step, place, entries, evo_step_random(step, DRAW_FLEA_PARENT, tries));
    }
}
