// From a chromosome to genes at birth, and from genes and an age to a body every year.
#include "ecosystem.h"

#include <math.h>

// A chromosome is a row of words in a plain column, so that any thread can make one. Bit 0 is the
// highest of the first word, and bits past the species' length are 0.

static uint64_t mask_of(size_t bit)
{
    return UINT64_C(1) << (63 - bit % 64);
}

void evoi_ecosystem_randomize(uint64_t *chromosome, size_t bits, evo_random *random)
{
    for (size_t word = 0; word < words_for(bits); word++)
        chromosome[word] = evo_random_bits(random);
    chromosome[words_for(bits) - 1] &= -mask_of(bits - 1);
}

void evoi_ecosystem_cross(uint64_t *child, const uint64_t *first, const uint64_t *second,
                          size_t bits, evo_random *random)
{
    for (size_t word = 0; word < words_for(bits); word++)
        child[word] = first[word] ^ ((first[word] ^ second[word]) & evo_random_bits(random));
}

// Mutations strike along the chromosome as a Poisson process, with `hazard` strikes a bit.
void evoi_ecosystem_mutate(uint64_t *chromosome, size_t bits, double hazard, evo_random *random)
{
    for (size_t bit = 0; hazard > 0 && bit < bits; bit++) {
        double gap = evo_random_exponential(random) / hazard;
        if (gap >= (double)(bits - bit))
            return;
        bit += (size_t)(int64_t)gap;
        chromosome[bit / 64] ^= mask_of(bit);
    }
}

bool evoi_ecosystem_has_stray_bits(const world *w, size_t row)
{
    const uint64_t *chromosome = chromosome_of(w, row);
    size_t bits = bits_of(w, w->species_of[row]);
    uint64_t stray = chromosome[words_for(bits) - 1] & (mask_of(bits - 1) - 1);
    for (size_t word = words_for(bits); word < row_words(w); word++)
        stray |= chromosome[word];
    return stray != 0;
}

void evoi_ecosystem_transcribe(uint64_t *chromosome, const evo_genome *genome)
{
    for (size_t word = 0; word < words_for(evo_genome_length(genome)); word++)
        chromosome[word] = (uint64_t)evo_genome_field(genome, 64 * word, 32) << 32
                           | evo_genome_field(genome, 64 * word + 32, 32);
}

void evoi_ecosystem_spell(const world *w, size_t row, evo_buffer *text)
{
    const uint64_t *chromosome = chromosome_of(w, row);
    for (size_t bit = 0, bits = bits_of(w, w->species_of[row]); bit < bits; bit++)
        evo_buffer_append(text, chromosome[bit / 64] & mask_of(bit) ? "1" : "0", 1);
}

evo_genome *evoi_ecosystem_genome(evo_step *step, size_t row)
{
    evo_buffer text = {0};
    evo_genome *genome = NULL;
    evoi_ecosystem_spell(evo_step_state(step), row, &text);
    if (text.incomplete)
        evo_step_fail(step, EVO_NO_MEMORY, "out of memory");
    else
        evo_genome_parse_bits(text.data, &genome, evo_step_error(step));
    evo_buffer_free(&text);
    return genome;
}

// The terms that depend only on age and life span.
typedef struct stage {
    double age, life_span;
    double root_span, log_age, log_next_age, stoop, freshness, hunger, senility;
} stage;

typedef struct body {
    kingdom kingdom;
    const double *values; // of its species
    const stage *stage;
    double traits[TRAITS];
} body;

static stage stage_at(double age, double life_span)
{
    double root_span = sqrt(life_span), log_age = evo_log(age), spent = age / life_span;
    double youth = evo_exp(-LOG_OF_AGEING * spent), from_third = age - life_span / 3;
    return (stage){
        age,
        life_span,
        root_span,
        log_age,
        .log_next_age = evo_log(age + 1),
        .stoop = spent * spent,
        .freshness = evo_exp(-log_age / 32),
        .hunger = 1 + evo_exp(-from_third * from_third / (2 * life_span * sqrt(root_span))),
        .senility = (1 - youth) / (1 + youth),
    };
}

// The cap wins over the floor.
static double bounded(double growth, double floor, double cap)
{
    double size = floor + growth;
    size = size > floor ? size : floor;
    return size < cap ? size : cap;
}

static void grow_frame(const stage *s, double *t)
{
    double wasting = evo_exp((2 * t[WEIGHT_MULTIPLIER] + 1.5) * s->log_age) / (2 * s->life_span);
    t[HEIGHT] = bounded(0.5 * (1 + t[HEIGHT_MULTIPLIER]) * s->log_next_age - s->stoop,
                        t[BASE_HEIGHT], t[MAX_HEIGHT]);
    t[WEIGHT] = bounded(t[WEIGHT_MULTIPLIER] * s->life_span * s->log_next_age - wasting,
                        t[BASE_WEIGHT], t[MAX_WEIGHT]);
}

// Vitality and stamina rise from their base to a peak in the middle of life.
static double with_prime(const stage *s, double base, double multiplier)
{
    double from_middle = s->age - s->life_span / 2;
    double nearness = evo_exp(-from_middle * from_middle / (s->life_span * base));
    return base * (1 + 0.5 * multiplier * s->root_span * nearness);
}

static double with_sprint(const stage *s, double base, double multiplier)
{
    double from_peak = s->age - 0.4 * s->life_span;
    double nearness = evo_exp(-from_peak * from_peak / (multiplier * s->life_span * s->root_span));
    return base + 100 * multiplier * nearness;
}

static void grow_powers(const stage *s, kingdom kingdom, double *t)
{
    t[VITALITY] = with_prime(s, t[BASE_VITALITY], t[VITALITY_MULTIPLIER]);
    if (kingdom == PLANT)
        return;
    t[STAMINA] = with_prime(s, t[BASE_STAMINA], t[STAMINA_MULTIPLIER]);
    t[SPEED] = with_sprint(s, t[BASE_SPEED], t[SPEED_MULTIPLIER]);
    t[APPETITE] = t[BASE_APPETITE] * s->hunger;
}

// `factors` points to a species' factor for height, which that for weight follows.
static double build(const double *factors, double tallness, double heaviness)
{
    return 1 + factors[0] * tallness + factors[1] * heaviness;
}

// Whether every body of a species is above 0, if its genes are not vanishingly small.
// Height and weight are at most their caps, which bounds each build factor from below.
static bool is_sturdy(const double *values)
{
    bool sturdy = true;
    for (size_t key = HEIGHT_ON_VITALITY; key <= HEIGHT_ON_SPEED; key += 2)
        sturdy &= build(&values[key], values[key] < 0, values[key + 1] < 0) > 0;
    return sturdy;
}

static void apply_build(const body *b, double *t)
{
    double tallness = t[HEIGHT] / t[MAX_HEIGHT], heaviness = t[WEIGHT] / t[MAX_WEIGHT];
    t[VITALITY] *= build(&b->values[HEIGHT_ON_VITALITY], tallness, heaviness);
    double vigour = 0.01 * t[VITALITY];
    if (b->kingdom == ANIMAL) {
        t[STAMINA] *= build(&b->values[HEIGHT_ON_STAMINA], tallness, heaviness);
        t[SPEED] *= build(&b->values[HEIGHT_ON_SPEED], tallness, heaviness);
        vigour = (vigour + 0.01 * t[STAMINA] + t[SPEED]) / 3;
    }
    t[FITNESS] = t[IMMUNITY] * vigour * b->stage->freshness;
}

static double death_factor(const body *b)
{
    double ratio = b->values[AGE_ON_DEATH_RATIO], fitness = b->traits[FITNESS];
    return fitness > 2 / LARGEST_TRAIT ? (ratio * b->stage->senility + 1 / fitness) / (ratio + 1)
                                       : LARGEST_TRAIT;
}

// Fills in the traits that follow the genes.
// One body is a long chain of exponentials and divisions, each waiting for the last. In short
// loops the processor works on several bodies at once.
static void grow(body *bodies, size_t count)
{
    for (body *b = bodies; b < bodies + count; b++)
        grow_frame(b->stage, b->traits);
    for (body *b = bodies; b < bodies + count; b++)
        grow_powers(b->stage, b->kingdom, b->traits);
    for (body *b = bodies; b < bodies + count; b++)
        apply_build(b, b->traits);
    for (body *b = bodies; b < bodies + count; b++)
        b->traits[DEATH_FACTOR] = death_factor(b);
}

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
    for (size_t i = 0, row = first; i < count; i++, row++) {
        if (stage->age != w->age[row] || stage->life_span != w->life_span[row])
            *++stage = stage_at(w->age[row], w->life_span[row]);
        body *b = &bodies[i];
        b->kingdom = w->kingdom[w->species_of[row]];
        b->values = w->current[w->species_of[row]];
        b->stage = stage;
        for (size_t gene = 0; gene <= IMMUNITY; gene++)
            b->traits[gene] = w->traits[gene][row];
        for (size_t gene = IMMUNITY + 1; b->kingdom == ANIMAL && gene < GENES; gene++)
            b->traits[gene] = w->traits[gene][row];
    }
    *latest = *stage;
    grow(bodies, count);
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
    return is_sturdy(values);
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
    stage stage = stage_at(age, life_span_of(w->current[species]));
    body body = {w->kingdom[species], w->current[species], &stage, {0}};
    for (size_t gene = 0; gene < gene_count(body.kingdom); gene++)
        body.traits[gene] = decode(w, species, chromosome, gene);
    uint8_t flaw = first_flaw(&body, 0, gene_count(body.kingdom));
    if (flaw != NO_FLAW)
        return flaw;
    grow(&body, 1);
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
