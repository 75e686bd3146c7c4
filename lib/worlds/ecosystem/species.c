// The table of species: the built-in ones, and adding, finding and checking any.
#include "ecosystem.h"

#include <inttypes.h>
#include <stdio.h>

enum { CLOVER, HARE, FOX, OAK };

#define FACTS_OF_KEY(index, name, min, max, ...) {min, max, {__VA_ARGS__}},

const char *const evoi_ecosystem_kingdoms[] = {"plant", "animal", NULL};
const char *const evoi_ecosystem_sexes[] = {"male", "female", NULL};
const char *const evoi_ecosystem_built_in[] = {"clover", "hare", "fox", "oak", NULL};
const char *const evoi_ecosystem_gene_codes[] = {"bv", "vm", "bh", "bw", "mh", "mw", "hm", "wm",
                                                 "im", "bs", "sm", "bp", "pm", "ba", "gn", NULL};
const char *const evoi_ecosystem_traits[] = {EACH_TRAIT(NAME_OF_TRAIT)};
const char *const evoi_ecosystem_keys[] = {EACH_KEY(NAME_OF_KEY) NULL};
const key_facts evoi_ecosystem_facts[] = {EACH_KEY(FACTS_OF_KEY)};

// For a file that leaves the key out.
double evoi_ecosystem_usual(size_t key)
{
    static const double usual[KEYS] = {
        [FOUNDERS] = NOT_SET, [CAPACITY] = NOT_SET, [MEALS] = 1, [HALF_SATURATION] = 1000};
    return usual[key];
}

// The keys that the original's files have for the kingdom always are. Others are if they are set.
bool evoi_ecosystem_is_worth_writing(int kingdom, size_t key, double value)
{
    bool of_animals = (key >= BASE_STAMINA_SCALE && key <= BASE_APPETITE_SCALE)
                      || (key >= HEIGHT_ON_STAMINA && key <= VISION_RADIUS);
    bool optional = key == AGE_ON_DEATH || key == FITNESS_ON_DEATH || key >= FOUNDERS
                    || (of_animals && kingdom == PLANT);
    return !optional || value != evoi_ecosystem_usual(key);
}

// Fails the callback, with that status, unless the rules can run such a species in this world.
void evoi_ecosystem_check(evo_step *step, evo_status status, const char *name, const definition *d)
{
    int most = ((const world *)evo_step_state(step))->params.max_bits;
    double bits = d->base[CHROMOSOME_BITS];
    if (!name[0] || strlen(name) > LONGEST_NAME || strchr(name, '/'))
        evo_step_fail(step, status, "a species' name has 1 to %d bytes and no slash, unlike \"%s\"",
                      LONGEST_NAME, name);
    for (size_t i = 0, key = 0; i < 2 * KEYS; key = ++i / 2) {
        key_facts facts = evoi_ecosystem_facts[key];
        double value = (i % 2 ? d->current : d->base)[key];
        bool whole = key >= CHROMOSOME_BITS && key <= MEALS;
        if (!(value >= facts.min && value <= facts.max && (!whole || value == floor(value)))
            && !(value == NOT_SET && evoi_ecosystem_usual(key) == NOT_SET))
            evo_step_fail(
                step, status, "in %s, %s is %.10g; expected a %snumber from %.10g to %.10g", name,
                evoi_ecosystem_keys[key], value, whole ? "whole " : "", facts.min, facts.max);
    }
    if (bits > most || bits != d->current[CHROMOSOME_BITS])
        evo_step_fail(step, status,
                      "%s would have a chromosome of %.0f bits, but max_bits is %d; start the "
                      "world with more",
                      name, bits, most);
    for (size_t i = 0; i < LOCI; i++)
        if (d->layout[i].length > MAX_GENE_BITS || d->layout[i].start + d->layout[i].length > bits)
            evo_step_fail(step, status, "the %g bits of %s leave no room for gene %s", bits, name,
                          evoi_ecosystem_gene_codes[i]);
}

// What evoi_ecosystem_check() looks at.
definition evoi_ecosystem_definition(const world *w, size_t species)
{
    definition d = {.kingdom = w->kingdom[species]};
    memcpy(d.layout, w->layout[species], sizeof d.layout);
    memcpy(d.base, w->base[species], sizeof d.base);
    memcpy(d.current, w->current[species], sizeof d.current);
    return d;
}

static size_t find_in(const world *w, int kingdom, const char *name)
{
    for (size_t species = 0; species < w->stock.count; species++)
        if (w->kingdom[species] == kingdom && w->name[species] && !strcmp(w->name[species], name))
            return species;
    return EVO_NO_ROW;
}

// A name may start with its kingdom and a slash, and must if both kingdoms have it. Returns
// EVO_NO_ROW on failure.
size_t evoi_ecosystem_find(const world *w, const char *name, evo_error *error)
{
    size_t plant = find_in(w, PLANT, strncmp(name, "plant/", 6) == 0 ? name + 6 : name);
    size_t animal = find_in(w, ANIMAL, strncmp(name, "animal/", 7) == 0 ? name + 7 : name);
    if ((plant == EVO_NO_ROW) != (animal == EVO_NO_ROW))
        return evo_min(plant, animal);
    evo_buffer known = {0};
    for (size_t species = 0; species < w->stock.count; species++)
        evo_buffer_print(&known, "%s%s", species ? ", " : "; there are: ", w->name[species]);
    if (plant == EVO_NO_ROW)
        evo_error_set(error, EVO_INVALID, "there is no species \"%s\"%s", name,
                      known.data ? known.data : "");
    else
        evo_error_set(error, EVO_INVALID,
                      "two species are called \"%s\"; write plant/%s or animal/%s", name, name,
                      name);
    evo_buffer_free(&known);
    return EVO_NO_ROW;
}

// The label is the shortest text by which evoi_ecosystem_find() knows a species.
static void label(evo_step *step, size_t species)
{
    const world *w = evo_step_state(step);
    char path[sizeof "animal/" + LONGEST_NAME];
    snprintf(path, sizeof path, "%s/%s", evoi_ecosystem_kingdoms[w->kingdom[species]],
             w->name[species]);
    bool unique = find_in(w, !w->kingdom[species], w->name[species]) == EVO_NO_ROW;
    evo_step_set_text(step, &w->label[species], unique ? w->name[species] : path);
}

static size_t add_row(evo_step *step, int kingdom, const char *name)
{
    const world *w = evo_step_state(step);
    if (w->stock.count == MAX_SPECIES)
        evo_step_fail(step, EVO_INVALID, "\"%s\" is one more than the limit of %d species", name,
                      MAX_SPECIES);
    size_t namesake = find_in(w, !kingdom, name), species = evo_step_add(step, SPECIES, 1);
    if (species != EVO_NO_ROW)
        evo_step_set_text(step, &w->name[species], name);
    if (evo_step_failed(step))
        return EVO_NO_ROW;
    w->kingdom[species] = (uint8_t)kingdom;
    label(step, species);
    // Last, since it is the one change to an older row, and nothing after it needs memory.
    if (namesake != EVO_NO_ROW)
        label(step, namesake);
    return species;
}

// A variant's rule may put any number in the column `species`. This fails the callback if it has.
bool evoi_ecosystem_is_known(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    if (w->species[row] >= w->stock.count)
        evo_step_fail(step, EVO_CALLBACK,
                      "a rule gave organism %" PRIu64 " the species %d; expected one below %zu",
                      w->agents.id[row], w->species[row], w->stock.count);
    return w->species[row] < w->stock.count;
}

// A variant's rules may kill organisms or change their species unseen, so whatever relies on
// `population`, or indexes by `species`, counts first. False if the callback has failed.
bool evoi_ecosystem_count(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (size_t species = 0; species < w->stock.count; species++)
        w->population[species] = 0;
    for (size_t row = 0; row < w->agents.count; row++) {
        if (w->species[row] >= w->stock.count)
            return evoi_ecosystem_is_known(step, row);
        w->population[w->species[row]]++;
    }
    return !evo_step_failed(step);
}

// Adds a species, or replaces one that has no members.
void evoi_ecosystem_add(evo_step *step, const char *name, const definition *d)
{
    const world *w = evo_step_state(step);
    evoi_ecosystem_check(step, EVO_INVALID, name, d);
    if (!evoi_ecosystem_count(step))
        return;
    size_t species = find_in(w, d->kingdom, name);
    if (species == EVO_NO_ROW)
        species = add_row(step, d->kingdom, name);
    else if (w->population[species] > 0)
        evo_step_fail(step, EVO_INVALID, "%s cannot be defined again while it has members", name);
    if (evo_step_failed(step))
        return;
    memcpy(w->layout[species], d->layout, sizeof d->layout);
    memcpy(w->base[species], d->base, sizeof d->base);
    memcpy(w->current[species], d->current, sizeof d->current);
    memcpy(w->drift[species], d->drift, sizeof d->drift);
    memcpy(w->diet[species], d->diet, sizeof d->diet);
}

static bool is_listed(const world *w, const char *name)
{
    for (size_t i = 0; i < w->built_in.count; i++)
        if (strcmp(w->built_in.items[i], name) == 0)
            return true;
    return false;
}

// The built-in species are a food chain of three, and a tree that lives on its own.
void evoi_ecosystem_start(evo_step *step)
{
    static const double drifts[KEYS] = {
        [BASE_VITALITY_SCALE] = 0.02, [MAX_AGE] = 0.04, [CONCEIVING_PROBABILITY] = 0.08};
    for (size_t i = CLOVER; i <= OAK; i++) {
        definition d = {.kingdom = i == HARE || i == FOX ? ANIMAL : PLANT};
        for (size_t key = 0; key < KEYS; key++) {
            d.base[key] = d.current[key] = evoi_ecosystem_facts[key].built_in[i];
            d.drift[key] = i == OAK ? drifts[key] : 0;
        }
        for (size_t gene = 0; gene < LOCI && has_trait(d.kingdom, gene); gene++)
            d.layout[gene] = (locus){(uint16_t)(8 * gene), gene == SEX_LOCUS ? 1 : 8};
        if (is_listed(evo_step_state(step), evoi_ecosystem_built_in[i]))
            evoi_ecosystem_add(step, evoi_ecosystem_built_in[i], &d);
    }
    evoi_ecosystem_populate(step);
}

static bool is_built_in(const world *w, size_t species)
{
    return species < w->built_in.count && is_listed(w, w->name[species]);
}

// A species' `founders` or `capacity`. A number that the user gave it stands in place of the
// world's. The built-in ones keep their proportions, since a food chain needs more prey than
// eaters.
double evoi_ecosystem_quota(const world *w, size_t species, size_t key)
{
    double own = w->current[species][key];
    double given = key == FOUNDERS ? w->params.founders : w->params.capacity;
    if (own != NOT_SET && is_built_in(w, species))
        own = own * given / (key == FOUNDERS ? USUAL_FOUNDERS : USUAL_CAPACITY);
    return (own == NOT_SET ? given : own) * w->params.abundance;
}

void evoi_ecosystem_rebuild(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (size_t species = 0; species < w->stock.count; species++)
        if (!w->label[species])
            label(step, species);
    evoi_ecosystem_count(step);
}

#define IS_WORTHLESS(type, name, ...) \
    || (has_trait(w->kingdom[species], trait_##name) && w->name[row] <= 0)

// What is wrong with an organism, or NULL.
static const char *fault_of(const world *w, size_t row)
{
    size_t species = w->species[row];
    if (species >= w->stock.count)
        return "is of no known species";
    size_t bits = (size_t)w->current[species][CHROMOSOME_BITS];
    for (size_t word = bits / 64; word < row_words(w); word++)
        if (w->chromosomes[row * row_words(w) + word] << (word == bits / 64 ? bits % 64 : 0))
            return "has bits beyond the chromosome of its species";
    if (w->x[row] > w->params.width || w->y[row] > w->params.height)
        return "is off the map";
    return false EACH_GENE(IS_WORTHLESS) ? "has a gene that is worth 0" : NULL;
}

void evoi_ecosystem_verify(evo_step *step)
{
    const world *w = evo_step_state(step);
    if (w->stock.count > MAX_SPECIES)
        evo_step_fail(step, EVO_BAD_FILE, "there are more than %d species", MAX_SPECIES);
    for (size_t s = 0; s < w->stock.count && !evo_step_failed(step); s++) {
        definition d = evoi_ecosystem_definition(w, s);
        if (!w->name[s] || find_in(w, d.kingdom, w->name[s]) != s)
            evo_step_fail(step, EVO_BAD_FILE, "species %zu has no name of its own", s);
        else
            evoi_ecosystem_check(step, EVO_BAD_FILE, w->name[s], &d);
    }
    for (size_t row = 0; row < w->agents.count && !evo_step_failed(step); row++)
        if (fault_of(w, row))
            evo_step_fail(step, EVO_BAD_FILE, "organism %" PRIu64 " %s", w->agents.id[row],
                          fault_of(w, row));
}
