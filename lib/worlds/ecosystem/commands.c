// The user's powers.
#include "ecosystem.h"

#include <math.h>
#include <string.h>

typedef struct arguments {
    const char *species, *chromosome, *files[SPECIES_FILES];
    int64_t count, age;
    double x, y, share, value, drift;
    int key, kingdom;
    bool deaths;
} arguments;

#define AT(field) offsetof(arguments, field)
#define SPECIES_ARGUMENT \
    "species", EVO_TEXT, AT(species), .required = true, .help = "A name, or KINGDOM/NAME"

static const evo_param spawn_arguments[] = {
    {SPECIES_ARGUMENT},
    {"count", EVO_INTEGER, AT(count), 1, 0, MAX_FOUNDERS, .help = "How many"},
    {"age", EVO_INTEGER, AT(age), 0, 0, LONGEST_LIFE, .help = "0 leaves it to founder_age"},
    {"chromosome", EVO_TEXT, AT(chromosome), .text = "", .help = "Such as 0110; empty for random"},
    {"x", EVO_REAL, AT(x), NAN, 0, MAX_SIDE, .help = "From the left; unset for random"},
    {"y", EVO_REAL, AT(y), NAN, 0, MAX_SIDE, .help = "From the top; unset for random"},
};

static void spawn(evo_step *step, const void *fields)
{
    const rules *r = &((const world *)evo_step_state(step))->rules;
    const arguments *given = fields;
    size_t species = evoi_ecosystem_find(step, given->species);
    if (given->x > (double)r->width)
        evo_step_fail(step, EVO_INVALID, "x is %g, but width is %d", given->x, (int)r->width);
    if (given->y > (double)r->height)
        evo_step_fail(step, EVO_INVALID, "y is %g, but height is %d", given->y, (int)r->height);
    evo_genome *chromosome = NULL;
    if (given->chromosome[0])
        evo_genome_parse_bits(given->chromosome, &chromosome, evo_step_error(step));
    evoi_ecosystem_found(step,
                         &(founding){species, (size_t)given->count,
                                     given->age ? given->age : r->founder_age, given->x, given->y,
                                     &(const evo_genome *){chromosome}, chromosome != NULL});
    evo_genome_destroy(chromosome);
}

static const evo_param cull_arguments[] = {
    {SPECIES_ARGUMENT},
    {"count", EVO_INTEGER, AT(count), -1, -1, 0x1p53, .help = "How many at most; -1 goes by share"},
    {"share", EVO_REAL, AT(share), NAN, 0, 1, .help = "What share; with neither, all"},
};

static void cull(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    size_t species = evoi_ecosystem_find(step, given->species);
    if (given->count >= 0 && !isnan(given->share))
        evo_step_fail(step, EVO_INVALID, "give a count or a share, but not both");
    uint8_t *fates = evo_step_scratch(step, w->organisms.count, sizeof *fates);
    if (!fates)
        return;
    uint32_t left = w->population[species];
    double wanted = given->count >= 0     ? (double)given->count
                    : isnan(given->share) ? left
                                          : whole(given->share * left);
    uint32_t doomed = (uint32_t)clamp(wanted, 0, left);
    uint32_t survivors = left - doomed;
    // Each in turn has the chance `doomed` in `left`, which makes every subset as likely.
    evo_random random = evo_step_random(step, DRAW_CULL, species);
    for (size_t row = 0; doomed > 0; row++) {
        if (w->species_of[row] == species && evo_random_below(&random, left--) < doomed) {
            fates[row] = REMOVED;
            doomed--;
        }
    }
    evo_step_remove(step, ORGANISMS, fates);
    if (!evo_step_failed(step))
        w->population[species] = survivors;
}

static const evo_param change_arguments[] = {
    {SPECIES_ARGUMENT},
    {"key", EVO_CHOICE, AT(key), .required = true, .choices = evoi_ecosystem_keys,
     .help = "As in base.json"},
    {"value", EVO_REAL, AT(value), NAN, -LARGEST_VALUE, LARGEST_VALUE,
     .help = "The new base and current value"},
    {"drift", EVO_REAL, AT(drift), NAN, 0, 1, .help = "The new size of its yearly drift"},
};

static void check_value(evo_step *step, size_t species, size_t key, double value)
{
    const world *w = evo_step_state(step);
    const char *name = evoi_ecosystem_keys[key];
    key_range range = evoi_ecosystem_range(key);
    if (!evoi_ecosystem_allows(key, value))
        evo_step_fail(step, EVO_INVALID, "%s is %.10g; expected a %snumber from %.10g to %.10g",
                      name, value, range.whole ? "whole " : "", range.min, range.max);
    if (key == FOUNDERS && value != NOT_SET)
        evo_step_fail(
            step, EVO_INVALID,
            "founders counts only as a world starts; use spawn or cull to change how many "
            "%s live",
            w->name[species]);
    if (key != CHROMOSOME_BITS || value == w->base[species][key])
        return;
    if (w->population[species] > 0)
        evo_step_fail(step, EVO_INVALID, "%s cannot change while %s has members", name,
                      w->name[species]);
    evoi_ecosystem_check_bits(step, w->name[species], value);
    size_t misfit = evoi_ecosystem_misfit(w->layout[species], value);
    if (misfit < LOCI)
        evo_step_fail(step, EVO_INVALID, "%s is %g, which leaves no room for gene %s", name, value,
                      evoi_ecosystem_gene_codes[misfit]);
}

static void change(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    size_t species = evoi_ecosystem_find(step, given->species), key = (size_t)given->key;
    if (isnan(given->value) && isnan(given->drift))
        evo_step_fail(step, EVO_INVALID, "give a value, a drift or both");
    if (given->drift > 0 && key >= DRIFTING_KEYS)
        evo_step_fail(step, EVO_INVALID, "%s cannot drift", evoi_ecosystem_keys[key]);
    if (species != EVO_NO_ROW && !isnan(given->value))
        check_value(step, species, key, given->value);
    if (evo_step_failed(step))
        return;
    if (!isnan(given->value))
        w->base[species][key] = w->current[species][key] = given->value;
    if (!isnan(given->drift))
        w->drift[species][key] = given->drift;
}

static const evo_param reset_arguments[] = {
    {"species", EVO_TEXT, AT(species), .text = "", .help = "A name, or empty for all"},
};

static void reset(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const char *name = ((const arguments *)fields)->species;
    size_t only = name[0] ? evoi_ecosystem_find(step, name) : EVO_NO_ROW;
    for (size_t species = 0; species < w->species.count; species++)
        if (!name[0] || species == only)
            memcpy(w->current[species], w->base[species], sizeof *w->base);
}

static const evo_param suspend_arguments[] = {
    {"deaths", EVO_FLAG, AT(deaths), true, .help = "False lets them die again"},
};

static void suspend(evo_step *step, const void *fields)
{
    ((world *)evo_step_state(step))->deaths_suspended = ((const arguments *)fields)->deaths;
}

// The files are in the order of species_file.
static const evo_param define_arguments[] = {
    {"base", EVO_TEXT, AT(files[BASE_FILE]), .required = true, .help = "The text of base.json"},
    {"modify", EVO_TEXT, AT(files[MODIFY_FILE]), .text = "{}", .help = "The text of modify.json"},
    {"current", EVO_TEXT, AT(files[CURRENT_FILE]), .text = "{}", .help = "That of current.json"},
    {"name", EVO_TEXT, AT(species), .required = true, .help = "What to call it"},
    {"kingdom", EVO_CHOICE, AT(kingdom), .required = true, .choices = evoi_ecosystem_kingdoms,
     .help = "Plant or animal"},
};

static void add_species(evo_step *step, const void *fields)
{
    const arguments *given = fields;
    definition definition = {.kingdom = (kingdom)given->kingdom};
    evo_error error = {0};
    for (species_file file = BASE_FILE; file < SPECIES_FILES && !error.status; file++) {
        const char *text = given->files[file], *name = define_arguments[file].name;
        evo_json *json;
        if (!evo_json_parse(text, strlen(text), name, &json, &error))
            evoi_ecosystem_read(&(reader){evo_json_root(json, &error), &definition, .name = name},
                                file);
        evo_json_destroy(json);
    }
    if (error.status)
        evo_step_fail(step, error.status == EVO_BAD_FILE ? EVO_INVALID : error.status, "%s",
                      error.message);
    evoi_ecosystem_define(step, given->species, &definition);
}

const evo_command evoi_ecosystem_commands[] = {
    {"spawn", spawn, EVO_ARRAY(spawn_arguments), sizeof(arguments), "Adds founders of a species"},
    {"cull", cull, EVO_ARRAY(cull_arguments), sizeof(arguments),
     "Kills random members of a species, or all of them"},
    {"change", change, EVO_ARRAY(change_arguments), sizeof(arguments),
     "Sets a species' value or its drift. The living keep their genes and life span"},
    {"reset", reset, EVO_ARRAY(reset_arguments), sizeof(arguments),
     "Puts drifted values back to their base"},
    {"suspend", suspend, EVO_ARRAY(suspend_arguments), sizeof(arguments),
     "Stops all deaths but those that the user deals out"},
    {"add_species", add_species, EVO_ARRAY(define_arguments), sizeof(arguments),
     "Defines a species that `spawn` can then found, or defines an extinct one anew"},
};
