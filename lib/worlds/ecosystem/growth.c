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

// Fills in the genes, and returns the least.
static double decode(const world *w, size_t species, const evo_genome *chromosome, double *genes)
{
    const locus *layout = w->layout[species];
    const double *values = w->current[species];
    double least = LARGEST_VALUE;
    for (size_t gene = 0, count = gene_count(w->kingdom[species]); gene < count; gene++) {
        uint64_t number = evo_genome_field(chromosome, layout[gene].start, layout[gene].length);
        double share = (double)(int64_t)(number << (32 - layout[gene].length)) * 0x1p-32;
        genes[gene] = gene == IMMUNITY ? share : share * values[scale_of(gene)];
        least = genes[gene] < least ? genes[gene] : least;
    }
    return least;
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

// A trait that is not above 0, or NO_FLAW.
uint8_t evoi_ecosystem_flaw_of(const world *w, const embryo *embryo)
{
    const double *values = w->current[embryo->species];
    double genes[GENES], least = decode(w, embryo->species, embryo->chromosome, genes);
    // Most are settled here, which spares growing them twice.
    if (least > 1 / LARGEST_TRAIT && evoi_ecosystem_is_sturdy(values))
        return NO_FLAW;
    stage stage = evoi_ecosystem_stage(embryo->age, life_span_of(values));
    body body = {w->kingdom[embryo->species], values, &stage, {0}};
    decode(w, embryo->species, embryo->chromosome, body.traits);
    if (least == 0)
        return first_flaw(&body, 0, gene_count(body.kingdom));
    evoi_ecosystem_grow(&body, 1);
    return first_flaw(&body, GENES, trait_count(body.kingdom));
}

static void develop_rows(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    size_t first = *(const size_t *)context;
    for (size_t row = first + begin; row < first + end; row++) {
        if (row + AHEAD < first + end)
            __builtin_prefetch(w->chromosome[row + AHEAD]);
        size_t species = w->species_of[row];
        locus sex = w->layout[species][SEX_LOCUS];
        w->sex[row] = (uint8_t)evo_genome_field(w->chromosome[row], sex.start, sex.length > 0);
        w->life_span[row] = life_span_of(w->current[species]);
        w->fed[row] = 1;
        double genes[GENES];
        decode(w, species, w->chromosome[row], genes);
        for (size_t gene = 0, count = gene_count(w->kingdom[species]); gene < count; gene++)
            w->traits[gene][row] = genes[gene];
    }
    grow_rows(w, first + begin, first + end);
}

// Works out all that follows from the species, chromosome and age of each row from `first` on.
void evoi_ecosystem_develop(evo_step *step, size_t first)
{
    const world *w = evo_step_state(step);
    evo_step_parallel(step, w->organisms.count - first, develop_rows, &first);
}
