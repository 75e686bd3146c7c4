// Gives organisms their genes at birth, and their bodies every year.
#include "ecosystem.h"

enum { BATCH = 32 };

static size_t gene_count(kingdom kingdom)
{
    return kingdom == ANIMAL ? GENES : IMMUNITY + 1;
}

static size_t trait_count(kingdom kingdom)
{
    return kingdom == ANIMAL ? TRAITS : DEATH_FACTOR + 1;
}

// A locus's bits at the top of a word, so that they read as a fraction.
static inline uint64_t read_locus(const uint64_t *chromosome, locus locus)
{
    if (locus.length == 0)
        return 0;
    size_t word = locus.start / 64, offset = locus.start % 64;
    uint64_t window = chromosome[word] << offset;
    if (offset + locus.length > 64)
        window |= chromosome[word + 1] >> (64 - offset);
    return window & ~(UINT64_MAX >> locus.length);
}

static inline double decode(const world *w, size_t species, const uint64_t *chromosome, size_t gene)
{
    double share =
        (double)(int64_t)(read_locus(chromosome, w->layout[species][gene]) >> 32) * 0x1p-32;
    return gene == IMMUNITY ? share : share * w->current[species][scale_of(gene)];
}

// Neighbouring rows were born together, so they mostly share a stage. `latest` is the one before.
static void grow_batch(const world *w, size_t first, size_t count, stage *latest)
{
    body bodies[BATCH];
    stage stages[BATCH + 1], *stage = stages;
    *stage = *latest;
    for (size_t row = first; row < first + count; row++) {
        if (stage->age != w->age[row] || stage->life_span != w->life_span[row])
            *++stage = evoi_ecosystem_stage(w->age[row], w->life_span[row]);
        body *b = &bodies[row - first];
        b->kingdom = w->kingdom[w->species_of[row]];
        b->values = w->current[w->species_of[row]];
        b->stage = stage;
        for (size_t gene = 0; gene <= IMMUNITY; gene++)
            b->traits[gene] = w->traits[gene][row];
        for (size_t gene = IMMUNITY + 1; b->kingdom == ANIMAL && gene < GENES; gene++)
            b->traits[gene] = w->traits[gene][row];
    }
    *latest = *stage;
    evoi_ecosystem_grow(bodies, count);
    for (size_t i = 0; i < count; i++)
        for (size_t trait = GENES; trait < trait_count(bodies[i].kingdom); trait++)
            w->traits[trait][first + i] = bodies[i].traits[trait];
}

static void grow_rows(const world *w, size_t begin, size_t end)
{
    stage latest = {0};
    for (size_t first = begin; first < end; first += BATCH)
        grow_batch(w, first, end - first < BATCH ? end - first : BATCH, &latest);
}

static void age_rows(evo_step *step, size_t begin, size_t end, void *context)
{
    (void)context;
    const world *w = evo_step_state(step);
    for (size_t row = begin; row < end; row++) {
        w->age[row] += w->age[row] < LONGEST_LIFE;
        w->fed[row] = 1;
    }
    grow_rows(w, begin, end);
}

void evoi_ecosystem_age(evo_step *step)
{
    const world *w = evo_step_state(step);
    evo_step_parallel(step, w->organisms.count, age_rows, NULL);
}

static uint8_t first_flaw(const body *b, size_t begin, size_t end)
{
    for (size_t trait = begin; trait < end; trait++)
        if (b->traits[trait] <= 0)
            return (uint8_t)trait;
    return NO_FLAW;
}

// Whether any genes but 0 give a viable body, which spares growing each child twice.
bool evoi_ecosystem_is_plainly_viable(const world *w, size_t species)
{
    const double *values = w->current[species];
    for (size_t gene = 0; gene < gene_count(w->kingdom[species]); gene++)
        if (gene != IMMUNITY && values[scale_of(gene)] * 0x1p-32 <= 1 / LARGEST_TRAIT)
            return false;
    return evoi_ecosystem_is_sturdy(values);
}

bool evoi_ecosystem_has_every_gene(const world *w, size_t species, const uint64_t *chromosome)
{
    bool all = true;
    for (size_t gene = 0, count = gene_count(w->kingdom[species]); gene < count; gene++)
        all &= read_locus(chromosome, w->layout[species][gene]) != 0;
    return all;
}

// The first flaw of the body that a chromosome would give, or NO_FLAW.
uint8_t evoi_ecosystem_flaw_of(const world *w, size_t species, uint32_t age,
                               const uint64_t *chromosome)
{
    if (evoi_ecosystem_has_every_gene(w, species, chromosome)
        && evoi_ecosystem_is_plainly_viable(w, species))
        return NO_FLAW;
    stage stage = evoi_ecosystem_stage(age, life_span_of(w->current[species]));
    body body = {w->kingdom[species], w->current[species], &stage, {0}};
    for (size_t gene = 0; gene < gene_count(body.kingdom); gene++)
        body.traits[gene] = decode(w, species, chromosome, gene);
    uint8_t flaw = first_flaw(&body, 0, gene_count(body.kingdom));
    if (flaw != NO_FLAW)
        return flaw;
    evoi_ecosystem_grow(&body, 1);
    return first_flaw(&body, GENES, trait_count(body.kingdom));
}

// Works out all that follows from the species, chromosome and age of these rows.
void evoi_ecosystem_develop(const world *w, size_t begin, size_t end)
{
    for (size_t row = begin; row < end; row++) {
        size_t species = w->species_of[row];
        const uint64_t *chromosome = chromosome_of(w, row);
        w->sex[row] = (uint8_t)(read_locus(chromosome, w->layout[species][SEX_LOCUS]) >> 63);
        w->life_span[row] = life_span_of(w->current[species]);
        w->fed[row] = 1;
        for (size_t gene = 0, count = gene_count(w->kingdom[species]); gene < count; gene++)
            w->traits[gene][row] = decode(w, species, chromosome, gene);
    }
    grow_rows(w, begin, end);
}
