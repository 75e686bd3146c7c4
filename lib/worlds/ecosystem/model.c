// What the world is made of, and the user's powers over it.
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

#define GIVEN(field) offsetof(arguments, field)
#define SPECIES_ARGUMENT \
    "species", EVO_TEXT, GIVEN(species), .required = true, .help = "A name, or KINGDOM/NAME"

static const evo_param spawn_arguments[] = {
    {SPECIES_ARGUMENT},
    {"count", EVO_INTEGER, GIVEN(count), 1, 0, MAX_FOUNDERS, .help = "How many"},
    {"age", EVO_INTEGER, GIVEN(age), 0, 0, LONGEST_LIFE, .help = "0 leaves it to founder_age"},
    {"chromosome", EVO_TEXT, GIVEN(chromosome), .text = "",
     .help = "Such as 0110; empty for random"},
    {"x", EVO_REAL, GIVEN(x), NAN, 0, MAX_SIDE, .help = "From the left; unset for random"},
    {"y", EVO_REAL, GIVEN(y), NAN, 0, MAX_SIDE, .help = "From the top; unset for random"},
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
    {"count", EVO_INTEGER, GIVEN(count), -1, -1, 0x1p53,
     .help = "How many at most; -1 goes by share"},
    {"share", EVO_REAL, GIVEN(share), NAN, 0, 1, .help = "What share; with neither, all"},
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
    {"key", EVO_CHOICE, GIVEN(key), .required = true, .choices = evoi_ecosystem_keys,
     .help = "As in base.json"},
    {"value", EVO_REAL, GIVEN(value), NAN, -LARGEST_VALUE, LARGEST_VALUE,
     .help = "The new base and current value"},
    {"drift", EVO_REAL, GIVEN(drift), NAN, 0, 1, .help = "The new size of its yearly drift"},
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
    {"species", EVO_TEXT, GIVEN(species), .text = "", .help = "A name, or empty for all"},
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
    {"deaths", EVO_FLAG, GIVEN(deaths), true, .help = "False lets them die again"},
};

static void suspend(evo_step *step, const void *fields)
{
    ((world *)evo_step_state(step))->deaths_suspended = ((const arguments *)fields)->deaths;
}

// The files are in the order of species_file.
static const evo_param define_arguments[] = {
    {"base", EVO_TEXT, GIVEN(files[BASE_FILE]), .required = true, .help = "The text of base.json"},
    {"modify", EVO_TEXT, GIVEN(files[MODIFY_FILE]), .text = "{}",
     .help = "The text of modify.json"},
    {"current", EVO_TEXT, GIVEN(files[CURRENT_FILE]), .text = "{}", .help = "That of current.json"},
    {"name", EVO_TEXT, GIVEN(species), .required = true, .help = "What to call it"},
    {"kingdom", EVO_CHOICE, GIVEN(kingdom), .required = true, .choices = evoi_ecosystem_kingdoms,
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

static const evo_command commands[] = {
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

#define RULE(name, type) #name, type, offsetof(world, rules.name)
#define AT(field) offsetof(world, field)
#define GENE(trait, name, flags, text) \
    {name, EVO_F64, AT(traits[trait]), flags, .max = LARGEST_VALUE, .help = (text)},
#define BODY(trait, name, flags, text) \
    {name, EVO_F64, AT(traits[trait]), flags, 0, -LARGEST_TRAIT, LARGEST_TRAIT, .help = (text)},

enum { USUAL_FOUNDERS = 500, USUAL_CAPACITY = 2000 };

// clang-format off
static const evo_param params[] = {
    // name and type                  default, min, max, live
    {RULE(width, EVO_INTEGER),        1000, 1, MAX_SIDE, .help = "Width of the map"},
    {RULE(height, EVO_INTEGER),       1000, 1, MAX_SIDE, .help = "Height of the map"},
    {RULE(species, EVO_LIST),         0, 0, 4, .choices = evoi_ecosystem_built_in_names,
     .text = "clover,hare,fox", .help = "The built-in species to start with"},
    {RULE(founders, EVO_INTEGER),     USUAL_FOUNDERS, 0, MAX_FOUNDERS,
     .help = "Starting count of a species; clover has 8 times this, hare 1.2 and fox 0.12"},
    {RULE(founder_age, EVO_INTEGER),  0, 0, 10000,
     .help = "Age of founders; 0 draws it from the first half of the life span"},
    {RULE(capacity, EVO_INTEGER),     USUAL_CAPACITY, 0, MAX_CAPACITY, true,
     .help = "Population that stops breeding, or 0; clover has 4 times this, hare 2 and fox 0.5"},
    {RULE(abundance, EVO_REAL),       1, 0.01, 1000, true,
     .help = "Multiplies the founders, capacity and half_saturation of every species"},
    {RULE(max_bits, EVO_INTEGER),     USUAL_BITS, 1, MAX_BITS,
     .help = "Longest chromosome that a species may have; a folder of species raises it to fit"},
    {RULE(death_rule, EVO_CHOICE),    BY_HAZARD, .live = true,
     .choices = (const char *const[]){"hazard", "rank", NULL},
     .help = "Each dies by its own risk, or those with the highest death factors do"},
    {RULE(frailty, EVO_REAL),         0.1, 0, 1, true,
     .help = "Under hazard, the risk that comes with average fitness"},
    {RULE(cull_share, EVO_REAL),      0.1, 0.001, 1, true,
     .help = "Under rank, the share of a species that dies in a year"},
    {RULE(drift_limit, EVO_REAL),     0.25, 0, 1000, true,
     .help = "Values drift within a factor of 1 plus this of their base; 0 stops drift"},
    {RULE(food_web, EVO_FLAG),        true, .live = true,
     .help = "Each rank eats the rank below; off at first for a folder of species"},
    {RULE(starvation, EVO_REAL),      0.5, 0, 1, true,
     .help = "Chance that an eater dies in a year without a meal"},
    {RULE(mutation_rate, EVO_REAL),   NAN, 0, 1, true,
     .help = "Chance that each bit of a child flips; unset, each species' mutation_probability"},
};

const char *const evoi_ecosystem_sexes[] = {[MALE] = "male", [FEMALE] = "female", NULL};

// The traits come first, so that a trait is an index here.
static const evo_column organism_columns[] = {
    EACH_TRAIT(GENE, BODY)
    {"species", EVO_U16, AT(species_of), .labels_from = "species.label",
     .help = "Its row in the table of species"},
    {"sex", EVO_U8, AT(sex), .labels = evoi_ecosystem_sexes, .help = "The first bit of gene gn"},
    {"age", EVO_U32, AT(age), EVO_STATISTIC, .min = 1, .max = LONGEST_LIFE, .help = "1 at birth"},
    {"lifespan", EVO_U32, AT(life_span), .min = 1, .max = LONGEST_LIFE,
     .help = "Its species' when it was born"},
    {"x", EVO_F64, AT(x), .max = MAX_SIDE, .help = "From the left"},
    {"y", EVO_F64, AT(y), .max = MAX_SIDE, .help = "From the top"},
    {"fed", EVO_F64, AT(fed), .max = 1, .help = "The share of its meals that it won this year"},
    {"chromosome", EVO_U64, AT(chromosomes), EVO_HIDDEN, .help = "Its bits, from the highest"},
};
// clang-format on

static const evo_column species_columns[] = {
    {"name", EVO_STRING, AT(name), .help = "Unique within its kingdom"},
    {"kingdom", EVO_U8, AT(kingdom), .labels = evoi_ecosystem_kingdoms, .help = "Plant or animal"},
    {"population", EVO_U32, AT(population), EVO_DERIVED, .help = "Living members"},
    {"births", EVO_U32, AT(births), .help = "In the latest year, founders included"},
    {"deaths_eaten", EVO_U32, AT(deaths[EATEN]), .help = "In the latest year"},
    {"deaths_starved", EVO_U32, AT(deaths[STARVED]), .help = "In the latest year"},
    {"deaths_natural", EVO_U32, AT(deaths[DIES_NATURALLY]), .help = "In the latest year"},
    {"deaths_removed", EVO_U32, AT(deaths[REMOVED]), .help = "By the user, just before that year"},
    {"counted", EVO_U32, AT(counted), EVO_HIDDEN, .help = "Members when the latest year ended"},
    {"arrivals", EVO_U32, AT(arrivals), EVO_HIDDEN, .help = "Founders since then"},
    {"label", EVO_STRING, AT(label), EVO_DERIVED | EVO_HIDDEN,
     .help = "Its name, as KINGDOM/NAME if both kingdoms have the name"},
    {"layout", EVO_U16, AT(layout), EVO_HIDDEN, 2 * LOCI, .help = "Each gene's start and length"},
    {"base", EVO_F64, AT(base), EVO_HIDDEN, KEYS, .help = "The values of base.json"},
    {"current", EVO_F64, AT(current), EVO_HIDDEN, KEYS, .help = "Where they have drifted to"},
    {"drift", EVO_F64, AT(drift), EVO_HIDDEN, KEYS, .max = 1, .help = "The values of modify.json"},
};

enum { MEASURED = EVO_DERIVED | EVO_STATISTIC };

static const evo_column total_columns[] = {
    {"deaths_suspended", EVO_U8, AT(deaths_suspended), .max = 1, .help = "1 while nobody dies"},
    {"species_alive", EVO_I64, AT(species_alive), MEASURED, .help = "Species that have members"},
    {"plants", EVO_I64, AT(plants), MEASURED, .help = "Living plants"},
    {"animals", EVO_I64, AT(animals), MEASURED, .help = "Living animals"},
    {"rank_0", EVO_I64, AT(of_rank[0]), MEASURED, .help = "Those that need no food, as clover"},
    {"rank_1", EVO_I64, AT(of_rank[1]), MEASURED, .help = "Those that eat rank 0, as hares"},
    {"rank_2", EVO_I64, AT(of_rank[2]), MEASURED, .help = "Those that eat rank 1, as foxes"},
    {"rank_3_up", EVO_I64, AT(of_rank[3]), MEASURED, .help = "Those higher in the food chain"},
    {"generation_mean", EVO_F64, AT(generation_mean), MEASURED, .help = "Over the living"},
};

static const evo_table tables[] = {
    [ORGANISMS] = {"organisms", EVO_AGENTS, AT(organisms), EVO_ARRAY(organism_columns),
                   "The living"},
    [SPECIES] = {"species", EVO_ROWS, AT(species), EVO_ARRAY(species_columns),
                 "Every species, extinct or not"},
    [TOTALS] = {"totals", EVO_SINGLE, 0, EVO_ARRAY(total_columns), "The world as a whole"},
};

static const evo_preset presets[] = {
    {"large", "abundance=12.5", "The default food chain with about 100,000 organisms"},
    {"grove", "species=oak food_web=off", "One long-lived tree, whose values drift"},
    {"classic", "death_rule=rank capacity=0 selection=uniform founders=1000 founder_age=20",
     "For a folder of species, as Ecosystem runs: a tenth die each year, and mating is blind"},
    {"no_mutation", "mutation_rate=0", "Nothing mutates, as in a contest"},
};

const char *evoi_ecosystem_trait_name(trait trait)
{
    return organism_columns[trait].name;
}

static bool is_listed(evo_list list, const char *name)
{
    for (size_t i = 0; i < list.count; i++)
        if (strcmp(list.items[i], name) == 0)
            return true;
    return false;
}

static double given_quota(const world *w, key key)
{
    return (double)(key == FOUNDERS ? w->rules.founders : w->rules.capacity);
}

static double usual_quota(key key)
{
    return key == FOUNDERS ? USUAL_FOUNDERS : USUAL_CAPACITY;
}

// A species' `founders` or `capacity`. A number that the user gave it stands in place of the
// world's. The built-in ones keep their proportions, since a food chain needs more prey than
// eaters.
double evoi_ecosystem_quota(const world *w, size_t species, key key)
{
    double own = w->current[species][key];
    if (own == NOT_SET)
        own = given_quota(w, key);
    else if (species < w->rules.species.count && is_listed(w->rules.species, w->name[species]))
        own = own * given_quota(w, key) / usual_quota(key);
    return own * w->rules.abundance;
}

// Refuses a parameter that none of a folder's species would heed.
void evoi_ecosystem_check_quotas(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (key key = FOUNDERS; key <= CAPACITY; key++) {
        bool heeded = given_quota(w, key) == usual_quota(key);
        for (size_t species = 0; species < w->species.count; species++)
            heeded |= w->current[species][key] == NOT_SET;
        if (!heeded)
            evo_step_fail(
                step, EVO_INVALID,
                "%s is %.0f, but every species has its own in base.json; remove it there, "
                "or scale them all with abundance",
                evoi_ecosystem_keys[key], given_quota(w, key));
    }
}

static void layout(evo_step *step)
{
    evo_step_size_column(step, ORGANISMS, "chromosome", row_words(evo_step_state(step)));
}

static void start(evo_step *step)
{
    const world *w = evo_step_state(step);
    const char *name;
    for (size_t i = 0; (name = evoi_ecosystem_built_in_names[i]); i++) {
        if (is_listed(w->rules.species, name)) {
            definition definition = evoi_ecosystem_built_in(i);
            evoi_ecosystem_define(step, name, &definition);
        }
    }
    evoi_ecosystem_populate(step);
}

static const evo_control controls[] = {
    {"organisms", EVO_GESTURE_CLICK, "spawn", "count=20"},
    {"portrait", EVO_GESTURE_INSPECT, "agent", NULL},
};

static const char *group_of(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    return w->label[w->species_of[row]];
}

const evo_model_def evoi_ecosystem = {
    .size = sizeof(evo_model_def),
    .name = "ecosystem",
    .help = "Species of animals and plants grow, feed, die and breed, a year at a time",
    .rules_version = 2,
    .state_size = sizeof(world),
    .params = EVO_ARRAY(params),
    .presets = EVO_ARRAY(presets),
    .tables = EVO_ARRAY(tables),
    .commands = EVO_ARRAY(commands),
    .reports = EVO_ARRAY(evoi_ecosystem_reports),
    .importers = EVO_ARRAY(evoi_ecosystem_importers),
    .legend = EVO_ARRAY(evoi_ecosystem_legend),
    .causes = (const char *const[]){"eaten", "starved", "natural", NULL},
    .encounters = (const char *const[]){"meal", NULL},
    .milestones = (const char *const[]){"first_birth", "first_meal", "first_species_lost", NULL},
    .layout = layout,
    .start = start,
    .step = evoi_ecosystem_step,
    .verify = evoi_ecosystem_verify,
    .rebuild = evoi_ecosystem_rebuild,
    .measure = evoi_ecosystem_measure,
    .draw = evoi_ecosystem_draw,
    .spawn = evoi_ecosystem_spawn,
    .genome = evoi_ecosystem_genome,
    .controls = EVO_ARRAY(controls),
    .headlines =
        (const char *const[]){"plants", "rank_1", "rank_2", "immunity_mean", "fitness_mean", NULL},
    .pace = 4,
    .group = group_of,
};
