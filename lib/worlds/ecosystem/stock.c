// The table of species: adding to it, finding in it, counting its members and checking it.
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
