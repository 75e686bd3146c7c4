// The table of species: adding to it, finding in it, checking it and giving each its founders.
#include "ecosystem.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static size_t find_in(const world *w, kingdom kingdom, const char *name)
{
    for (size_t species = 0; species < w->species.count; species++)
        if (w->kingdom[species] == kingdom && strcmp(w->name[species], name) == 0)
            return species;
    return EVO_NO_ROW;
}

// A name may start with its kingdom and a slash, and must if both kingdoms have it.
static size_t find_by_path(const world *w, kingdom kingdom, const char *name)
{
    size_t length = strlen(evoi_ecosystem_kingdoms[kingdom]);
    bool qualified =
        strncmp(name, evoi_ecosystem_kingdoms[kingdom], length) == 0 && name[length] == '/';
    return find_in(w, kingdom, qualified ? name + length + 1 : name);
}

static void refuse_unknown(evo_step *step, const char *name)
{
    const world *w = evo_step_state(step);
    evo_buffer known = {0};
    for (size_t species = 0; species < w->species.count; species++)
        evo_buffer_print(&known, "%s%s", species ? ", " : "; there are: ", w->name[species]);
    evo_step_fail(step, EVO_INVALID, "there is no species \"%s\"%s", name,
                  known.data ? known.data : "");
    evo_buffer_free(&known);
}

// Fails the callback and returns EVO_NO_ROW, unless just one species has the name.
size_t evoi_ecosystem_find(evo_step *step, const char *name)
{
    const world *w = evo_step_state(step);
    size_t plant = find_by_path(w, PLANT, name), animal = find_by_path(w, ANIMAL, name);
    if ((plant == EVO_NO_ROW) != (animal == EVO_NO_ROW))
        return plant == EVO_NO_ROW ? animal : plant;
    if (plant == EVO_NO_ROW)
        refuse_unknown(step, name);
    else
        evo_step_fail(step, EVO_INVALID,
                      "two species are called \"%s\"; write plant/%s or animal/%s", name, name,
                      name);
    return EVO_NO_ROW;
}

static bool is_sound_name(const char *name)
{
    return name && name[0] && strlen(name) <= LONGEST_NAME && !strchr(name, '/');
}

static size_t namesake_of(const world *w, size_t species)
{
    return find_in(w, w->kingdom[species] == PLANT ? ANIMAL : PLANT, w->name[species]);
}

// The label is the shortest text by which evoi_ecosystem_find() knows a species.
static void label(evo_step *step, size_t species)
{
    const world *w = evo_step_state(step);
    char path[sizeof "animal/" + LONGEST_NAME];
    snprintf(path, sizeof path, "%s/%s", evoi_ecosystem_kingdoms[w->kingdom[species]],
             w->name[species]);
    evo_step_set_text(step, &w->label[species],
                      namesake_of(w, species) == EVO_NO_ROW ? w->name[species] : path);
}

static size_t add_species(evo_step *step, kingdom kingdom, const char *name)
{
    const world *w = evo_step_state(step);
    if (!is_sound_name(name))
        evo_step_fail(step, EVO_INVALID,
                      "a species' name has 1 to %d bytes and no slash, unlike \"%s\"", LONGEST_NAME,
                      name);
    if (w->species.count == MAX_SPECIES)
        evo_step_fail(step, EVO_INVALID, "\"%s\" is one more than the limit of %d species", name,
                      MAX_SPECIES);
    size_t species = evo_step_add(step, SPECIES, 1);
    if (species != EVO_NO_ROW)
        evo_step_set_text(step, &w->name[species], name);
    if (evo_step_failed(step))
        return EVO_NO_ROW;
    w->kingdom[species] = (uint8_t)kingdom;
    label(step, species);
    // Last, since it is the one change to an older row, and nothing after it needs memory.
    if (namesake_of(w, species) != EVO_NO_ROW)
        label(step, namesake_of(w, species));
    return species;
}

void evoi_ecosystem_check_bits(evo_step *step, const char *name, double bits)
{
    int64_t most = ((const world *)evo_step_state(step))->rules.max_bits;
    if (bits > (double)most)
        evo_step_fail(step, EVO_INVALID,
                      "%s would have a chromosome of %.0f bits, but max_bits is %" PRId64
                      "; start the world with more",
                      name, bits, most);
}

// Adds a species, or replaces one that has no members.
void evoi_ecosystem_define(evo_step *step, const char *name, const definition *definition)
{
    const world *w = evo_step_state(step);
    evoi_ecosystem_check_bits(step, name, definition->base[CHROMOSOME_BITS]);
    if (evo_step_failed(step))
        return;
    size_t species = find_in(w, definition->kingdom, name);
    if (species == EVO_NO_ROW)
        species = add_species(step, definition->kingdom, name);
    else if (w->population[species] > 0)
        evo_step_fail(step, EVO_INVALID, "%s cannot be defined again while it has members", name);
    if (evo_step_failed(step))
        return;
    memcpy(w->layout[species], definition->layout, sizeof definition->layout);
    memcpy(w->base[species], definition->base, sizeof definition->base);
    memcpy(w->current[species], definition->current, sizeof definition->current);
    memcpy(w->drift[species], definition->drift, sizeof definition->drift);
}

void evoi_ecosystem_rebuild(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (size_t species = 0; species < w->species.count; species++) {
        w->population[species] = 0;
        if (!w->label[species])
            label(step, species);
    }
    for (size_t row = 0; row < w->organisms.count; row++)
        w->population[w->species_of[row]]++;
}

void evoi_ecosystem_measure(evo_step *step)
{
    world *w = evo_step_state(step);
    w->species_alive = w->plants = w->animals = 0;
    memset(w->of_rank, 0, sizeof w->of_rank);
    for (size_t species = 0; species < w->species.count; species++) {
        uint32_t members = w->population[species];
        w->species_alive += members > 0;
        *(w->kingdom[species] == PLANT ? &w->plants : &w->animals) += members;
        w->of_rank[(size_t)clamp(w->current[species][FOOD_CHAIN_RANK], 0, COUNTED_RANKS - 1)] +=
            members;
    }
    uint64_t generations = 0;
    for (size_t row = 0; row < w->organisms.count; row++)
        generations += w->organisms.generation[row];
    w->generation_mean =
        w->organisms.count ? (double)generations / (double)w->organisms.count : NAN;
}

static void verify_species(evo_step *step, size_t species)
{
    const world *w = evo_step_state(step);
    const char *name = w->name[species];
    const double *base = w->base[species], *current = w->current[species];
    if (!is_sound_name(name) || find_in(w, w->kingdom[species], name) != species) {
        evo_step_fail(step, EVO_BAD_FILE, "species %zu has no name of its own", species);
        return;
    }
    for (size_t key = 0; key < KEYS; key++)
        if (!evoi_ecosystem_allows(key, base[key]) || !evoi_ecosystem_allows(key, current[key]))
            evo_step_fail(step, EVO_BAD_FILE, "%s of %s is %g, from a base of %g: out of range",
                          evoi_ecosystem_keys[key], name, current[key], base[key]);
    if (base[CHROMOSOME_BITS] > (double)w->rules.max_bits)
        evo_step_fail(step, EVO_BAD_FILE, "the chromosome of %s is longer than max_bits", name);
    if (base[CHROMOSOME_BITS] != current[CHROMOSOME_BITS]
        || evoi_ecosystem_misfit(w->layout[species], base[CHROMOSOME_BITS]) < LOCI)
        evo_step_fail(step, EVO_BAD_FILE, "the genes of %s do not fit its chromosome", name);
}

// What is wrong with an organism, or NULL.
static const char *fault_of(const world *w, size_t row)
{
    size_t species = w->species_of[row];
    if (species >= w->species.count)
        return "is of no known species";
    if (evoi_ecosystem_has_stray_bits(w, row))
        return "has bits beyond the chromosome of its species";
    if (w->x[row] > (double)w->rules.width || w->y[row] > (double)w->rules.height)
        return "is off the map";
    for (size_t gene = 0; gene < GENES && has_trait(w->kingdom[species], gene); gene++)
        if (w->traits[gene][row] <= 0)
            return "has a gene that is worth 0";
    return NULL;
}

void evoi_ecosystem_verify(evo_step *step)
{
    const world *w = evo_step_state(step);
    if (w->species.count > MAX_SPECIES)
        evo_step_fail(step, EVO_BAD_FILE, "there are more than %d species", MAX_SPECIES);
    for (size_t species = 0; species < w->species.count && !evo_step_failed(step); species++)
        verify_species(step, species);
    for (size_t row = 0; row < w->organisms.count && !evo_step_failed(step); row++) {
        const char *fault = fault_of(w, row);
        if (fault)
            evo_step_fail(step, EVO_BAD_FILE, "organism %" PRIu64 " %s", w->organisms.id[row],
                          fault);
    }
}

// Organisms without parents. None is added until all are known to be viable.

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
