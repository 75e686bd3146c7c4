// Organisms without parents. None is added until all are known to be viable.
#include "ecosystem.h"

#include <math.h>
#include <string.h>

enum { MOST_DRAWS = 1000 };

// An organism that has no row yet, because it may prove not to be viable.
typedef struct embryo {
    uint32_t age;
    uint8_t flaw;
} embryo;

typedef struct nursery {
    const founding *founding;
    embryo *embryos;
    uint64_t *chromosomes;
    size_t first_row;
} nursery;

static bool fits(const world *w, size_t species, const evo_genome *chromosome)
{
    return evo_genome_kind_of(chromosome) == EVO_GENOME_BITS
           && evo_genome_length(chromosome) == bits_of(w, species);
}

// Refuses at once what no number of draws could mend.
static void check_founding(evo_step *step, const founding *f)
{
    const world *w = evo_step_state(step);
    const char *name = w->name[f->species];
    for (size_t gene = 0; gene < GENES && has_trait(w->kingdom[f->species], gene); gene++) {
        if (gene != IMMUNITY && w->current[f->species][scale_of(gene)] == 0)
            evo_step_fail(step, EVO_INVALID, "no %s is viable, because %s is 0", name,
                          evoi_ecosystem_keys[scale_of(gene)]);
        if (w->layout[f->species][gene].length == 0)
            evo_step_fail(step, EVO_INVALID, "no %s is viable, because gene %s has no bits", name,
                          evoi_ecosystem_gene_codes[gene]);
    }
    for (size_t i = 0; i < f->chromosome_count; i++)
        if (!fits(w, f->species, f->chromosomes[i]))
            evo_step_fail(step, EVO_INVALID, "genome %zu is not the %zu bits that %s has", i,
                          bits_of(w, f->species), name);
}

// Gives up at the first that stays flawed, since that one fails them all.
static void draw_until_viable(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const nursery *n = context;
    const founding *f = n->founding;
    uint32_t young = life_span_of(w->current[f->species]) / 2;
    evo_random stream = evo_step_random(step, DRAW_FOUNDER, f->species);
    for (size_t i = begin; i < end; i++) {
        embryo *e = &n->embryos[i];
        uint64_t *chromosome = n->chromosomes + i * row_words(w);
        evo_random random = evo_random_branch(&stream, i);
        e->age = f->age ? (uint32_t)f->age : 1 + (uint32_t)evo_random_below(&random, young);
        for (int draws = f->chromosome_count ? 1 : MOST_DRAWS; draws > 0; draws--) {
            if (f->chromosome_count > 0)
                evoi_ecosystem_transcribe(chromosome, f->chromosomes[i % f->chromosome_count]);
            else
                evoi_ecosystem_randomize(chromosome, bits_of(w, f->species), &random);
            if ((e->flaw = evoi_ecosystem_flaw_of(w, f->species, e->age, chromosome)) == NO_FLAW)
                break;
        }
        if (e->flaw != NO_FLAW)
            return;
    }
}

static void refuse_the_flawed(evo_step *step, const nursery *n)
{
    const founding *f = n->founding;
    const char *name = ((const world *)evo_step_state(step))->name[f->species];
    for (size_t i = 0; i < f->count && !evo_step_failed(step); i++) {
        const embryo *e = &n->embryos[i];
        if (e->flaw != NO_FLAW && f->chromosome_count > 0)
            evo_step_fail(
                step, EVO_INVALID, "genome %zu gives no viable %s of age %u: its %s is not above 0",
                i % f->chromosome_count, name, e->age, evoi_ecosystem_trait_name(e->flaw));
        else if (e->flaw != NO_FLAW)
            evo_step_fail(step, EVO_INVALID,
                          "%d draws gave no viable %s of age %u: the last one's %s is not above 0",
                          MOST_DRAWS, name, e->age, evoi_ecosystem_trait_name(e->flaw));
    }
}

static void settle(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const nursery *n = context;
    const founding *f = n->founding;
    for (size_t i = begin, row = n->first_row + begin; i < end; i++, row++) {
        evo_random random = evo_step_random(step, DRAW_PLACE, w->organisms.id[row]);
        w->x[row] = isnan(f->x) ? evo_random_uniform(&random, 0, (double)w->rules.width) : f->x;
        w->y[row] = isnan(f->y) ? evo_random_uniform(&random, 0, (double)w->rules.height) : f->y;
        w->species_of[row] = (uint16_t)f->species;
        w->age[row] = n->embryos[i].age;
        memcpy(chromosome_of(w, row), n->chromosomes + i * row_words(w),
               row_words(w) * sizeof *n->chromosomes);
    }
    evoi_ecosystem_develop(w, n->first_row + begin, n->first_row + end);
}

void evoi_ecosystem_found(evo_step *step, const founding *founding)
{
    const world *w = evo_step_state(step);
    if (founding->count == 0 || evo_step_failed(step))
        return;
    check_founding(step, founding);
    nursery n = {founding, .embryos = evo_step_scratch(step, founding->count, sizeof *n.embryos)};
    n.chromosomes = evo_step_scratch(step, founding->count, row_words(w) * sizeof *n.chromosomes);
    // The rows come last, because unlike scratch memory they would stay reserved after a refusal.
    if (!evo_step_reserve(step, ORGANISMS, w->organisms.count + founding->count))
        return;
    evo_step_parallel(step, founding->count, draw_until_viable, &n);
    refuse_the_flawed(step, &n);
    if ((n.first_row = evo_step_add(step, ORGANISMS, founding->count)) == EVO_NO_ROW)
        return;
    evo_step_parallel(step, founding->count, settle, &n);
    w->population[founding->species] += (uint32_t)founding->count;
    w->arrivals[founding->species] += (uint32_t)founding->count;
}

// The first species whose chromosome a genome could be. Fails the callback if there is none.
static size_t species_for(evo_step *step, size_t index)
{
    const world *w = evo_step_state(step);
    const evo_genome *genome = evo_step_founder_genome(step, index);
    for (size_t species = 0; species < w->species.count; species++)
        if (!genome || fits(w, species, genome))
            return species;
    if (genome)
        evo_step_fail(step, EVO_INVALID, "genome %zu, of %zu loci, is the chromosome of no species",
                      index, evo_genome_length(genome));
    evo_step_fail(step, EVO_INVALID, "the world has no species yet");
    return EVO_NO_ROW;
}

// A chromosome does not say whose it is, and a guess could make a hare of a fox.
static size_t only_species_for(evo_step *step)
{
    const world *w = evo_step_state(step);
    const evo_genome *genome = evo_step_founder_genome(step, 0);
    size_t first = species_for(step, 0);
    for (size_t other = 0; genome && other < w->species.count; other++)
        if (other > first && fits(w, other, genome))
            evo_step_fail(step, EVO_INVALID,
                          "the genome fits both %s and %s; name one as the group", w->name[first],
                          w->name[other]);
    return first;
}

// Gives every species its founders, with those of the user's genomes that have its length.
void evoi_ecosystem_populate(evo_step *step)
{
    world *w = evo_step_state(step);
    size_t given = evo_step_founder_genome_count(step);
    for (size_t i = 0; i < given; i++)
        species_for(step, i);
    const evo_genome **fitting = evo_step_scratch(step, given, sizeof *fitting);
    if (!fitting)
        return;
    for (size_t species = 0; species < w->species.count; species++) {
        double count = whole(evoi_ecosystem_quota(w, species, FOUNDERS));
        founding f = {species, (size_t)count, w->rules.founder_age, NAN, NAN, fitting, 0};
        for (size_t i = 0; i < given; i++)
            if (fits(w, species, evo_step_founder_genome(step, i)))
                fitting[f.chromosome_count++] = evo_step_founder_genome(step, i);
        evoi_ecosystem_found(step, &f);
    }
    evoi_ecosystem_open_accounts(w);
    evoi_ecosystem_close_accounts(w);
}

void evoi_ecosystem_spawn(evo_step *step, size_t count, const char *group)
{
    const world *w = evo_step_state(step);
    size_t species = group ? evoi_ecosystem_find(step, group) : only_species_for(step);
    size_t given = evo_step_founder_genome_count(step);
    const evo_genome **genomes = evo_step_scratch(step, given, sizeof *genomes);
    for (size_t i = 0; genomes && i < given; i++)
        genomes[i] = evo_step_founder_genome(step, i);
    evoi_ecosystem_found(
        step, &(founding){species, count, w->rules.founder_age, NAN, NAN, genomes, given});
}
