// From a chromosome to genes, and from genes and an age to a body.
#include "ecosystem.h"

#include <math.h>

// The terms that depend only on age and life span. Neighbouring rows were born together, so they
// mostly share these.
typedef struct stage {
    uint32_t age, life_span;
    double root_span, log_age, log_next_age, wear, hunger, senility;
} stage;

static void reach_stage(stage *s, uint32_t age, uint32_t life_span)
{
    if (s->age == age && s->life_span == life_span)
        return;
    double a = age, span = life_span, root_span = sqrt(span), log_age = evo_log(a);
    double youth = evo_exp(-LOG_OF_AGEING * a / span), from_third = a - span / 3;
    *s = (stage){
        age,
        life_span,
        root_span,
        log_age,
        .log_next_age = evo_log(a + 1),
        .wear = evo_exp(log_age / 32),
        .hunger = 1 + evo_exp(-from_third * from_third / (2 * span * sqrt(root_span))),
        .senility = (1 - youth) / (1 + youth),
    };
}

// The cap wins over the floor.
static double bounded(double growth, double floor, double cap)
{
    double size = growth > 0 ? floor + growth : floor;
    return size < cap ? size : cap;
}

// Vitality and stamina rise from their base to a peak in the middle of life.
static double with_prime(const stage *s, double base, double multiplier)
{
    double span = s->life_span, from_middle = s->age - span / 2;
    double nearness = evo_exp(-from_middle * from_middle / (span * base));
    return base * (1 + 0.5 * multiplier * s->root_span * nearness);
}

static double top_speed(const stage *s, double base, double multiplier)
{
    double span = s->life_span, from_peak = s->age - 0.4 * span;
    double nearness = evo_exp(-from_peak * from_peak / (multiplier * span * s->root_span));
    return base + 100 * multiplier * nearness;
}

// `factors` points to a species' factor for height, which that for weight follows.
static double build(const double *factors, double tallness, double heaviness)
{
    return 1 + factors[0] * tallness + factors[1] * heaviness;
}

// Fills in the body of `t` from its genes.
static void grow(const stage *s, kingdom kingdom, const double *values, double t[TRAITS])
{
    double span = s->life_span, spent = s->age / span;
    double wasting = evo_exp((2 * t[WEIGHT_MULTIPLIER] + 1.5) * s->log_age) / (2 * span);
    t[HEIGHT] = bounded(0.5 * (1 + t[HEIGHT_MULTIPLIER]) * s->log_next_age - spent * spent,
                        t[BASE_HEIGHT], t[MAX_HEIGHT]);
    t[WEIGHT] = bounded(t[WEIGHT_MULTIPLIER] * span * s->log_next_age - wasting, t[BASE_WEIGHT],
                        t[MAX_WEIGHT]);
    double tallness = t[HEIGHT] / t[MAX_HEIGHT], heaviness = t[WEIGHT] / t[MAX_WEIGHT];
    t[VITALITY] = with_prime(s, t[BASE_VITALITY], t[VITALITY_MULTIPLIER])
                  * build(&values[HEIGHT_ON_VITALITY], tallness, heaviness);
    double vigour = 0.01 * t[VITALITY];
    if (kingdom == ANIMAL) {
        t[STAMINA] = with_prime(s, t[BASE_STAMINA], t[STAMINA_MULTIPLIER])
                     * build(&values[HEIGHT_ON_STAMINA], tallness, heaviness);
        t[SPEED] = top_speed(s, t[BASE_SPEED], t[SPEED_MULTIPLIER])
                   * build(&values[HEIGHT_ON_SPEED], tallness, heaviness);
        t[APPETITE] = t[BASE_APPETITE] * s->hunger;
        vigour = (vigour + 0.01 * t[STAMINA] + t[SPEED]) / 3;
    }
    t[FITNESS] = clamp(t[IMMUNITY] * vigour / s->wear, -LARGEST_TRAIT, LARGEST_TRAIT);
    double ratio = values[AGE_ON_DEATH_RATIO];
    t[DEATH_FACTOR] = t[FITNESS] > 1 / LARGEST_TRAIT
                          ? (ratio * s->senility + 1 / t[FITNESS]) / (ratio + 1)
                          : LARGEST_TRAIT;
}

static size_t gene_count(kingdom kingdom)
{
    return kingdom == ANIMAL ? GENES : IMMUNITY + 1;
}

static size_t trait_count(kingdom kingdom)
{
    return kingdom == ANIMAL ? TRAITS : DEATH_FACTOR + 1;
}

static void decode(const world *w, size_t species, const evo_genome *chromosome, double t[TRAITS])
{
    for (size_t gene = 0, genes = gene_count(w->kingdom[species]); gene < genes; gene++) {
        locus locus = w->layout[species][gene];
        uint64_t number = evo_genome_field(chromosome, locus.start, locus.length);
        double share = (double)(int64_t)(number << (32 - locus.length)) * 0x1p-32;
        t[gene] = gene == IMMUNITY ? share : share * w->current[species][scale_of(gene)];
    }
}

static void grow_in_row(const world *w, size_t row, stage *s, double t[TRAITS])
{
    size_t species = w->species_of[row];
    kingdom kingdom = w->kingdom[species];
    reach_stage(s, w->age[row], w->life_span[row]);
    grow(s, kingdom, w->current[species], t);
    for (size_t trait = GENES, traits = trait_count(kingdom); trait < traits; trait++)
        w->traits[trait][row] = t[trait];
}

static void age_rows(evo_step *step, size_t begin, size_t end, void *context)
{
    (void)context;
    const world *w = evo_step_state(step);
    stage stage = {0};
    double t[TRAITS] = {0};
    for (size_t row = begin; row < end; row++) {
        w->age[row] += w->age[row] < LONGEST_LIFE;
        w->fed[row] = 1;
        for (size_t gene = 0, genes = gene_count(w->kingdom[w->species_of[row]]); gene < genes;
             gene++)
            t[gene] = w->traits[gene][row];
        grow_in_row(w, row, &stage, t);
    }
}

void evoi_ecosystem_age(evo_step *step)
{
    const world *w = evo_step_state(step);
    evo_step_parallel(step, w->organisms.count, age_rows, NULL);
}

static uint8_t first_flaw(const double t[TRAITS], size_t begin, size_t end)
{
    for (size_t trait = begin; trait < end; trait++)
        if (!(t[trait] > 0))
            return (uint8_t)trait;
    return NO_FLAW;
}

// Sets the `flaw` of each.
void evoi_ecosystem_examine(const world *w, embryo *embryos, size_t count)
{
    stage stage = {0};
    double t[TRAITS] = {0};
    for (embryo *e = embryos; e < embryos + count; e++) {
        kingdom kingdom = w->kingdom[e->species];
        const double *values = w->current[e->species];
        decode(w, e->species, e->chromosome, t);
        if ((e->flaw = first_flaw(t, 0, gene_count(kingdom))) != NO_FLAW)
            continue;
        reach_stage(&stage, e->age, life_span_of(values));
        grow(&stage, kingdom, values, t);
        e->flaw = first_flaw(t, GENES, trait_count(kingdom));
    }
}

static void develop_rows(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    size_t first = *(const size_t *)context;
    stage stage = {0};
    double t[TRAITS] = {0};
    for (size_t row = first + begin; row < first + end; row++) {
        size_t species = w->species_of[row];
        locus sex = w->layout[species][SEX_LOCUS];
        w->sex[row] = (uint8_t)evo_genome_field(w->chromosome[row], sex.start, sex.length > 0);
        w->life_span[row] = life_span_of(w->current[species]);
        w->fed[row] = 1;
        decode(w, species, w->chromosome[row], t);
        for (size_t gene = 0, genes = gene_count(w->kingdom[species]); gene < genes; gene++)
            w->traits[gene][row] = t[gene];
        grow_in_row(w, row, &stage, t);
    }
}

// Works out all that follows from the species, chromosome and age of each row from `first` on.
void evoi_ecosystem_develop(evo_step *step, size_t first)
{
    const world *w = evo_step_state(step);
    evo_step_parallel(step, w->organisms.count - first, develop_rows, &first);
}
