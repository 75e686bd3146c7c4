// New organisms: the children of parents that pair with their like, and founders.
#include "ecosystem.h"

#include <inttypes.h>
#include <stdio.h>

enum { NO_FLAW = TRAITS, MOST_DRAWS = 1000 };

// An organism that has no row yet, because it may have a flaw: a trait that is not above 0.
typedef struct embryo {
    agent body;
    size_t parent, mate, row, flaw;
} embryo;

// The embryos of one species.
typedef struct nursery {
    size_t species, count;
    evo_random random;
    const founding *founding;
    const size_t *parents, *mates; // of each pair
    uint32_t *litters;             // likewise
    embryo *embryos;
    uint64_t *chromosomes;
} nursery;

static size_t bits_of(const world *w, size_t species)
{
    return (size_t)(int64_t)w->current[species][CHROMOSOME_BITS];
}

static bool make_room(evo_step *step, nursery *n)
{
    const world *w = evo_step_state(step);
    n->embryos = evo_step_scratch(step, n->count, sizeof *n->embryos);
    n->chromosomes = evo_step_scratch(step, n->count, row_words(w) * sizeof *n->chromosomes);
    // The rows come last, because unlike scratch memory they would stay reserved after a refusal.
    return evo_step_reserve(step, ORGANISMS, w->agents.count + n->count);
}

// A locus's bits, read as a fraction.
static inline double read_locus(const uint64_t *chromosome, locus locus)
{
    size_t word = locus.start / 64, offset = locus.start % 64;
    uint64_t window = locus.length ? chromosome[word] << offset : 0;
    if (offset + locus.length > 64)
        window |= chromosome[word + 1] >> (64 - offset);
    return (double)(int64_t)((window & ~(UINT64_MAX >> locus.length)) >> 32) * 0x1p-32;
}

// Every gene but immunity has a scale.
static size_t scale_of(size_t gene)
{
    return gene - (gene > trait_immunity);
}

#define DECODE(type, name, ...)                                 \
    if (has_trait(kingdom, trait_##name))                       \
        me->name = read_locus(chromosome, layout[trait_##name]) \
                   * (trait_##name == trait_immunity ? 1 : values[scale_of(trait_##name)]);
#define JUDGE(type, name, ...)                               \
    if (has_trait(kingdom, trait_##name) && !(me->name > 0)) \
        return trait_##name;

// Gives an organism all that follows from its chromosome, but for a body.
static void decode(const world *w, size_t species, const uint64_t *chromosome, agent *me)
{
    const double *values = w->current[species];
    const locus *layout = w->layout[species];
    int kingdom = w->kingdom[species];
    EACH_GENE(DECODE)
    me->species = (uint16_t)species;
    me->sex = read_locus(chromosome, layout[SEX_LOCUS]) >= 0.5;
    me->lifespan = (uint32_t)(evo_max(values[MAX_AGE], 1) + 0.5);
    me->fed = 1;
}

static size_t first_flaw(const world *w, const agent *me)
{
    int kingdom = w->kingdom[me->species];
    EACH_TRAIT(JUDGE)
    return NO_FLAW;
}

#define STORE(type, name, ...) w->name[e->row] = e->body.name;

static void settle(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const nursery *n = context;
    for (size_t i = begin, words = row_words(w); i < end; i++) {
        const embryo *e = &n->embryos[i];
        if (e->flaw != NO_FLAW)
            continue;
        FIELDS(STORE)
        memcpy(w->chromosomes + e->row * words, n->chromosomes + i * words, 8 * words);
    }
}

// Reflected at the edges as often as it takes.
static double scattered(double middle, double scatter, double edge, evo_random *random)
{
    double place = fabs(middle + evo_random_uniform(random, -scatter, scatter));
    place = place > 2 * edge ? fmod(place, 2 * edge) : place;
    return evo_min(place, 2 * edge - place);
}

// Parents lie all over memory, so a loop asks early for what it will need of a later embryo's.
#define FETCH(column, stride, e, end)                            \
    if ((end) - (e) > 8) {                                       \
        __builtin_prefetch((column) + (e)[8].parent * (stride)); \
        __builtin_prefetch((column) + (e)[8].mate * (stride));   \
    }

// An embryo's chromosome comes with the bits set that are to flip.
static void conceive(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const nursery *n = context;
    double scatter = w->current[n->species][SCATTER];
    for (size_t i = begin, words = row_words(w); i < end; i++) {
        embryo *e = &n->embryos[i];
        FETCH(w->chromosomes, words, e, n->embryos + end)
        FETCH(w->x, 1, e, n->embryos + end)
        FETCH(w->y, 1, e, n->embryos + end)
        evo_random random = evo_random_branch(&n->random, i);
        uint64_t *own = n->chromosomes + i * words;
        const uint64_t *first = w->chromosomes + e->parent * words;
        const uint64_t *second = w->chromosomes + e->mate * words;
        for (size_t word = 0; 64 * word < bits_of(w, n->species); word++)
            own[word] ^= first[word] ^ ((first[word] ^ second[word]) & evo_random_bits(&random));
        double x = (w->x[e->parent] + w->x[e->mate]) / 2, y = (w->y[e->parent] + w->y[e->mate]) / 2;
        e->body.x = scattered(x, scatter, w->params.width, &random);
        e->body.y = scattered(y, scatter, w->params.height, &random);
        e->body.age = 1;
        decode(w, n->species, own, &e->body);
    }
    // In a loop of its own, since the processor then works on several bodies at once.
    for (embryo *e = n->embryos + begin; e < n->embryos + end; e++) {
        evoi_ecosystem_grow(w, &e->body);
        e->flaw = first_flaw(w, &e->body);
    }
}

// Skips from one mutation to the next, through all the embryos.
static void mutate(const world *w, const nursery *n, evo_random *random)
{
    double rate = isnan(w->params.mutation_rate) ? w->current[n->species][MUTATION_PROBABILITY]
                                                 : w->params.mutation_rate;
    uint64_t bits = bits_of(w, n->species), end = n->count * bits;
    for (uint64_t at = 0; (at += evo_random_gap(random, rate * w->params.mutation)) < end; at++) {
        uint64_t *own = n->chromosomes + at / bits * row_words(w), bit = at % bits;
        own[bit / 64] |= UINT64_C(1) << (63 - bit % 64);
    }
}

// A cost grows with the square of its trait, so that a middling amount can be the best.
static inline double fertility(const world *w, const double *values, size_t row)
{
    double share = w->fed[row];
    if (w->params.immunity_cost > 0)
        share *= 1 - w->params.immunity_cost * w->immunity[row] * w->immunity[row];
    if (w->params.speed_cost > 0) {
        double top = values[BASE_SPEED_SCALE] + 100 * values[SPEED_MULTIPLIER_SCALE];
        double pace = w->base_speed[row] + 100 * w->speed_multiplier[row];
        share *= 1 - w->params.speed_cost * (pace < top ? pace * pace / (top * top) : pace > 0);
    }
    return share;
}

// A gamma draw of shape 1.5, with one logarithm: it is one of shape 2 times 1 - x^2, where x is
// that of an even point in the unit disc.
static double draw_urge(evo_random *random)
{
    for (;;) {
        double x = evo_random_uniform(random, 0, 1), y = evo_random_uniform(random, 0, 1);
        if (x * x + y * y < 1) {
            double first = evo_random_uniform(random, 1, 0);
            return (x * x - 1) * evo_log(first * evo_random_uniform(random, 1, 0));
        }
    }
}

// A pair's tries come first, in a loop of their own, so that no branch waits for a logarithm.
static void draw_litters(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const nursery *n = context;
    const double *values = w->current[n->species];
    double capacity = evoi_ecosystem_quota(w, n->species, CAPACITY);
    double room = capacity > 0 ? fmax(1 - w->population[n->species] / capacity, 0) : 1;
    for (size_t i = begin; i < end; i++) {
        evo_random random = evo_random_branch(&n->random, ~(2 * i));
        n->litters[i] = (uint32_t)(draw_urge(&random) * values[OFFSPRINGS_FACTOR] + 0.5);
    }
    for (size_t i = begin; i < end; i++) {
        evo_random random = evo_random_branch(&n->random, ~(2 * i + 1));
        double both = fertility(w, values, n->parents[i]) + fertility(w, values, n->mates[i]);
        double chance = values[CONCEIVING_PROBABILITY] * room * both / 2;
        uint32_t litter = 0;
        for (uint32_t tries = n->litters[i]; tries > 0; tries--)
            litter += evo_random_chance(&random, chance);
        n->litters[i] = litter;
    }
}

static void bear(evo_step *step, nursery *n, size_t pairs)
{
    const world *w = evo_step_state(step);
    n->litters = evo_step_scratch(step, pairs, sizeof *n->litters);
    evo_step_parallel(step, pairs, draw_litters, n);
    for (size_t i = 0; n->litters && i < pairs; i++)
        n->count += n->litters[i];
    if (!n->litters || !make_room(step, n))
        return;
    embryo *e = n->embryos;
    for (size_t i = 0; i < pairs; i++)
        for (uint32_t left = n->litters[i]; left > 0; left--, e++)
            e->parent = n->parents[i], e->mate = n->mates[i];
    mutate(w, n, &n->random);
    evo_step_parallel(step, n->count, conceive, n);
    size_t first = w->agents.count;
    for (e = n->embryos; e < n->embryos + n->count; e++) {
        FETCH(w->agents.id, 1, e, n->embryos + n->count)
        FETCH(w->agents.founder, 1, e, n->embryos + n->count)
        FETCH(w->agents.generation, 1, e, n->embryos + n->count)
        FETCH(w->agents.children, 1, e, n->embryos + n->count)
        if (e->flaw == NO_FLAW)
            e->row = evo_step_add_child(step, e->parent, e->mate);
    }
    evo_step_parallel(step, n->count, settle, n);
    w->births[n->species] += (uint32_t)(w->agents.count - first);
    w->population[n->species] += (uint32_t)(w->agents.count - first);
    if (first < w->agents.count)
        evo_step_milestone(step, FIRST_BIRTH, first, EVO_NO_ROW, "%s %" PRIu64 " was born",
                           w->name[n->species], w->agents.id[first]);
}

static const double *fitness_of(evo_step *step, const size_t *rows, size_t count)
{
    const world *w = evo_step_state(step);
    double *scores = evo_step_scratch(step, count, sizeof *scores);
    for (size_t i = 0; scores && i < count; i++)
        scores[i] = w->fitness[rows[i]];
    return scores;
}

// The rows that the selector picks from a group, the fittest first, and room for one more.
static size_t *choose(evo_step *step, roster suitors, size_t group, size_t wanted)
{
    const world *w = evo_step_state(step);
    char name[LONGEST_NAME + sizeof "/female"];
    snprintf(name, sizeof name, w->current[group / 2][ASEXUAL] != 0 ? "%s" : "%s/%s",
             w->name[group / 2], evoi_ecosystem_sexes[group % 2]);
    const size_t *rows = suitors.rows + suitors.starts[group];
    size_t count = suitors.starts[group + 1] - suitors.starts[group], picked;
    evo_candidates candidates = {sizeof candidates,
                                 ORGANISMS,
                                 rows,
                                 fitness_of(step, rows, count),
                                 count,
                                 wanted,
                                 .repeats_unless_natural = true,
                                 .rule = "roulette",
                                 .group = name,
                                 .random = evo_step_random(step, DRAW_SELECTION, group)};
    const size_t *picks = evo_step_select(step, &candidates, &picked);
    const size_t *order = evo_step_rank(step, fitness_of(step, picks, picked), picked);
    size_t *chosen = evo_step_scratch(step, wanted + 1, sizeof *chosen);
    for (size_t place = 0; chosen && place < wanted; place++)
        chosen[place] = picks[order[place]];
    return chosen;
}

// A species has a group for each sex, or uses the first if it is asexual. Those that are too young
// or too old go in a last group.
static size_t mating_group(const world *w, size_t row)
{
    size_t species = w->species[row], sex = w->current[species][ASEXUAL] != 0 ? 0 : w->sex[row];
    return is_of_mating_age(w, row) ? 2 * species + sex : 2 * w->stock.count;
}

void evoi_ecosystem_breed(evo_step *step)
{
    const world *w = evo_step_state(step);
    roster suitors = list_groups(step, 2 * w->stock.count + 1, mating_group);
    for (size_t s = 0; suitors.rows && s < w->stock.count; s++) {
        nursery n = {s, .random = evo_step_random(step, DRAW_MATING, s)};
        bool sexual = w->current[s][ASEXUAL] == 0;
        const size_t *starts = suitors.starts + 2 * s;
        size_t most = evo_min(starts[1] - starts[0], sexual ? starts[2] - starts[1] : SIZE_MAX);
        // Rounded at random, so that a small species breeds at the right rate too.
        double mean = (double)most * w->current[s][MATING_PROBABILITY];
        size_t pairs = (size_t)fmin(mean + evo_random_uniform(&n.random, 0, 1), (double)most);
        size_t *parents = pairs ? choose(step, suitors, 2 * s + sexual, pairs) : NULL;
        if (!parents)
            continue;
        // Without sexes each pairs with the next, and the last with the one before.
        parents[pairs] = parents[pairs > 1 ? pairs - 2 : 0];
        n.parents = parents;
        n.mates = sexual ? choose(step, suitors, 2 * s + MALE, pairs) : parents + 1;
        bear(step, &n, pairs);
    }
}

static bool fits(const world *w, size_t species, const evo_genome *genome)
{
    return evo_genome_kind_of(genome) == EVO_GENOME_BITS
           && evo_genome_length(genome) == bits_of(w, species);
}

// Gives up at the first that stays flawed, since that one fails them all.
static void draw_founders(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const nursery *n = context;
    const founding *f = n->founding;
    size_t bits = bits_of(w, n->species);
    uint64_t young = (uint64_t)(w->current[n->species][MAX_AGE] + 0.5) / 2;
    for (size_t i = begin; i < end && (i == begin || n->embryos[i - 1].flaw == NO_FLAW); i++) {
        embryo *e = &n->embryos[i];
        uint64_t *own = n->chromosomes + i * row_words(w);
        const evo_genome *given = f->genome_count ? f->genomes[i % f->genome_count] : NULL;
        evo_random random = evo_random_branch(&n->random, i);
        e->body.age = f->age ? (uint32_t)f->age : 1 + (uint32_t)evo_random_below(&random, young);
        e->body.x = isnan(f->x) ? evo_random_uniform(&random, 0, w->params.width) : f->x;
        e->body.y = isnan(f->y) ? evo_random_uniform(&random, 0, w->params.height) : f->y;
        for (int draws = given ? 1 : MOST_DRAWS; draws > 0 && e->flaw != NO_FLAW; draws--) {
            for (size_t bit = 0; bit < bits; bit += 64)
                own[bit / 64] = given ? (uint64_t)evo_genome_field(given, bit, 32) << 32
                                            | evo_genome_field(given, bit + 32, 32)
                                      : evo_random_bits(&random);
            own[(bits - 1) / 64] &= UINT64_MAX << (63 - (bits - 1) % 64);
            decode(w, n->species, own, &e->body);
            evoi_ecosystem_grow(w, &e->body);
            e->flaw = first_flaw(w, &e->body);
        }
    }
}

// None is added until all are known to be viable.
void evoi_ecosystem_found(evo_step *step, const founding *f)
{
    const world *w = evo_step_state(step);
    if (f->count == 0 || evo_step_failed(step))
        return;
    const char *name = w->name[f->species];
    for (size_t gene = 0; gene < SEX_LOCUS && has_trait(w->kingdom[f->species], gene); gene++) {
        if (gene != trait_immunity && w->current[f->species][scale_of(gene)] == 0)
            evo_step_fail(step, EVO_INVALID, "no %s is viable, because %s is 0", name,
                          evoi_ecosystem_keys[scale_of(gene)]);
        if (w->layout[f->species][gene].length == 0)
            evo_step_fail(step, EVO_INVALID, "no %s is viable, because gene %s has no bits", name,
                          evoi_ecosystem_gene_codes[gene]);
    }
    for (size_t i = 0; i < f->genome_count; i++)
        if (!fits(w, f->species, f->genomes[i]))
            evo_step_fail(step, EVO_INVALID, "genome %zu is not the %zu bits that %s has", i,
                          bits_of(w, f->species), name);
    nursery n = {f->species, f->count, evo_step_random(step, DRAW_FOUNDER, f->species),
                 .founding = f};
    make_room(step, &n);
    evo_step_parallel(step, n.count, draw_founders, &n);
    for (size_t i = 0; i < n.count && !evo_step_failed(step); i++) {
        embryo *e = &n.embryos[i];
        e->row = w->agents.count + i;
        if (e->flaw != NO_FLAW && f->genome_count > 0)
            evo_step_fail(step, EVO_INVALID,
                          "genome %zu gives no viable %s of age %u: its %s is not above 0",
                          i % f->genome_count, name, e->body.age, evoi_ecosystem_traits[e->flaw]);
        else if (e->flaw != NO_FLAW)
            evo_step_fail(step, EVO_INVALID,
                          "%d draws gave no viable %s of age %u: the last one's %s is not above 0",
                          MOST_DRAWS, name, e->body.age, evoi_ecosystem_traits[e->flaw]);
    }
    if (evo_step_add(step, ORGANISMS, n.count) == EVO_NO_ROW)
        return;
    evo_step_parallel(step, n.count, settle, &n);
    w->population[n.species] += (uint32_t)n.count;
    w->arrivals[n.species] += (uint32_t)n.count;
}

// Founds a species from the user's genomes: all of them, or only those that have its length.
static void found_from_genomes(evo_step *step, size_t species, size_t count, bool all)
{
    const world *w = evo_step_state(step);
    size_t given = evo_step_founder_genome_count(step);
    const evo_genome **genomes = evo_step_scratch(step, given, sizeof *genomes);
    founding f = {species, count, w->params.founder_age, NAN, NAN, genomes, 0};
    for (size_t i = 0; genomes && i < given; i++)
        if (all || fits(w, species, evo_step_founder_genome(step, i)))
            genomes[f.genome_count++] = evo_step_founder_genome(step, i);
    evoi_ecosystem_found(step, &f);
}

// The first species whose chromosome a user's genome could be. Fails the callback if there is none.
static size_t species_for(evo_step *step, size_t index)
{
    const world *w = evo_step_state(step);
    const evo_genome *genome = evo_step_founder_genome(step, index);
    for (size_t species = 0; species < w->stock.count; species++)
        if (!genome || fits(w, species, genome))
            return species;
    if (genome)
        evo_step_fail(step, EVO_INVALID, "genome %zu, of %zu loci, is the chromosome of no species",
                      index, evo_genome_length(genome));
    evo_step_fail(step, EVO_INVALID, "the world has no species yet");
    return EVO_NO_ROW;
}

void evoi_ecosystem_populate(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (size_t i = 0; i < evo_step_founder_genome_count(step); i++)
        species_for(step, i);
    for (size_t s = 0; s < w->stock.count; s++)
        found_from_genomes(step, s, (size_t)round(evoi_ecosystem_quota(w, s, FOUNDERS)), false);
    evoi_ecosystem_open_accounts(w);
    evoi_ecosystem_close_accounts(w);
}

// A chromosome does not say whose it is, and a guess could make a hare of a fox.
void evoi_ecosystem_spawn(evo_step *step, size_t count, const char *group)
{
    const world *w = evo_step_state(step);
    const evo_genome *genome = evo_step_founder_genome(step, 0);
    size_t species =
        group ? evoi_ecosystem_find(w, group, evo_step_error(step)) : species_for(step, 0);
    for (size_t other = 0; !group && genome && other < w->stock.count; other++)
        if (other > species && fits(w, other, genome))
            evo_step_fail(step, EVO_INVALID,
                          "the genome fits both %s and %s; name one as the group", w->name[species],
                          w->name[other]);
    found_from_genomes(step, species, count, true);
}
