// The user's powers over the world, and the tables that it has beside its organisms.
#include "ecosystem.h"

typedef struct arguments {
    const char *species, *chromosome, *files[SPECIES_FILES];
    evo_list prey;
    int64_t count, age;
    double x, y, share, value, drift;
    int key, kingdom;
    bool deaths;
} arguments;

#define GIVEN(field) offsetof(arguments, field)
#define SPECIES_ARGUMENT \
    "species", EVO_TEXT, GIVEN(species), .required = true, .help = "A name, or KINGDOM/NAME"

static size_t find(evo_step *step, const char *name)
{
    return evoi_ecosystem_find(evo_step_state(step), name, evo_step_error(step));
}

static const evo_param spawn_arguments[] = {
    {SPECIES_ARGUMENT},
    {"count", EVO_INTEGER, GIVEN(count), 1, 0, MAX_FOUNDERS, .help = "How many"},
    {"age", EVO_INTEGER, GIVEN(age), 0, 0, LONGEST_LIFE, .help = "0 leaves it to founder_age"},
    {"chromosome", EVO_TEXT, GIVEN(chromosome), .help = "Such as 0110; empty for random"},
    {"x", EVO_REAL, GIVEN(x), NAN, 0, MAX_SIDE, .help = "From the left; unset for random"},
    {"y", EVO_REAL, GIVEN(y), NAN, 0, MAX_SIDE, .help = "From the top; unset for random"},
};

static void spawn(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    size_t species = find(step, given->species);
    if (given->x > w->params.width)
        evo_step_fail(step, EVO_INVALID, "x is %g, but width is %d", given->x, w->params.width);
    if (given->y > w->params.height)
        evo_step_fail(step, EVO_INVALID, "y is %g, but height is %d", given->y, w->params.height);
    evo_genome *genome = NULL;
    if (given->chromosome[0])
        evo_genome_parse_bits(given->chromosome, &genome, evo_step_error(step));
    int64_t age = given->age ? given->age : w->params.founder_age;
    evoi_ecosystem_found(step, &(founding){species, (size_t)given->count, age, given->x, given->y,
                                           &(const evo_genome *){genome}, genome != NULL});
    evo_genome_destroy(genome);
}

static const evo_param cull_arguments[] = {
    {SPECIES_ARGUMENT},
    {"count", EVO_INTEGER, GIVEN(count), -1, -1, 0x1p53,
     .help = "How many at most; -1 goes by share"},
    {"share", EVO_REAL, GIVEN(share), NAN, 0, 1, .help = "What share; with neither, all"},
};

// The engine's own cause follows those that a variant adds.
#define PASS_OVER(cause) passed_##cause,
enum { LAST_OWN_CAUSE = EVO_CAUSE(natural), MORE_CAUSES(PASS_OVER) CULLED };

static void cull(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    size_t species = find(step, given->species);
    if (given->count >= 0 && !isnan(given->share))
        evo_step_fail(step, EVO_INVALID, "give a count or a share, but not both");
    uint8_t *fates = evo_step_scratch(step, w->agents.count, sizeof *fates);
    if (!fates || !evoi_ecosystem_count(step))
        return;
    uint32_t left = w->population[species];
    double wanted = given->count >= 0 ? (double)given->count : round(given->share * left);
    uint32_t doomed = wanted < left ? (uint32_t)wanted : left, survivors = left - doomed;
    // Each in turn has the chance `doomed` in `left`, which makes every subset as likely.
    evo_random random = evo_step_random(step, DRAW_CULL, species);
    for (size_t row = 0; doomed > 0; row++)
        if (w->species[row] == species && evo_random_below(&random, left--) < doomed)
            fates[row] = CULLED, doomed--;
    evo_step_remove(step, ORGANISMS, fates);
    if (!evo_step_failed(step))
        w->population[species] = survivors;
}

static const evo_param change_arguments[] = {
    {SPECIES_ARGUMENT},
    {"key", EVO_CHOICE, GIVEN(key), .required = true, .choices = evoi_ecosystem_keys,
     .help = "As in base.json"},
    {"value", EVO_REAL, GIVEN(value), NAN, -VAST, VAST, .help = "The new base and current value"},
    {"drift", EVO_REAL, GIVEN(drift), NAN, 0, 1, .help = "The new size of its yearly drift"},
};

static void change(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    size_t species = find(step, given->species), key = (size_t)given->key;
    if (species == EVO_NO_ROW || !evoi_ecosystem_count(step))
        return;
    const char *name = evoi_ecosystem_keys[key];
    definition d = evoi_ecosystem_definition(w, species);
    if (!isnan(given->value))
        d.base[key] = d.current[key] = given->value;
    else if (isnan(given->drift))
        evo_step_fail(step, EVO_INVALID, "give a value, a drift or both");
    if (given->drift > 0 && key >= DRIFTING_KEYS)
        evo_step_fail(step, EVO_INVALID, "%s cannot drift", name);
    if (key == FOUNDERS && given->value >= 0)
        evo_step_fail(
            step, EVO_INVALID,
            "founders counts only as a world starts; use spawn or cull for more or fewer");
    if (key == CHROMOSOME_BITS && d.base[key] != w->base[species][key] && w->population[species])
        evo_step_fail(step, EVO_INVALID, "%s cannot change while %s has members", name,
                      w->name[species]);
    evoi_ecosystem_check(step, EVO_INVALID, w->name[species], &d);
    if (evo_step_failed(step))
        return;
    w->base[species][key] = d.base[key];
    w->current[species][key] = d.current[key];
    if (!isnan(given->drift))
        w->drift[species][key] = given->drift;
}

static const evo_param diet_arguments[] = {
    {SPECIES_ARGUMENT},
    {"prey", EVO_LIST, GIVEN(prey), 0, 0, MAX_SPECIES, .required = true,
     .help = "Species, with commas between; empty for the rank below"},
};

static void set_diet(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    uint8_t diet[MAX_SPECIES] = {0};
    size_t species = find(step, given->species);
    if (!w->params.food_web)
        evo_step_fail(step, EVO_INVALID, "nobody eats while food_web is off; turn it on first");
    for (size_t i = 0, prey; i < given->prey.count && !evo_step_failed(step); i++)
        if ((prey = find(step, given->prey.items[i])) != EVO_NO_ROW)
            diet[prey] = 1;
    if (!evo_step_failed(step))
        memcpy(w->diet[species], diet, sizeof diet);
}

static const evo_param reset_arguments[] = {
    {"species", EVO_TEXT, GIVEN(species), .help = "A name, or empty for all"},
};

static void reset(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const char *name = ((const arguments *)fields)->species;
    size_t only = name[0] ? find(step, name) : EVO_NO_ROW;
    for (size_t species = 0; species < w->stock.count; species++)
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

static const evo_param add_arguments[] = {
    {"base", EVO_TEXT, GIVEN(files[BASE_FILE]), .required = true, .help = "The text of base.json"},
    {"modify", EVO_TEXT, GIVEN(files[MODIFY_FILE]), .text = "{}", .help = "That of modify.json"},
    {"current", EVO_TEXT, GIVEN(files[CURRENT_FILE]), .text = "{}", .help = "That of current.json"},
    {"name", EVO_TEXT, GIVEN(species), .required = true, .help = "What to call it"},
    {"kingdom", EVO_CHOICE, GIVEN(kingdom), .required = true, .choices = evoi_ecosystem_kingdoms,
     .help = "Plant or animal"},
};

static void add_species(evo_step *step, const void *fields)
{
    const arguments *given = fields;
    definition d = {.kingdom = given->kingdom};
    evo_error error = {0};
    for (int file = BASE_FILE; file < SPECIES_FILES && !error.status; file++) {
        const char *text = given->files[file], *name = evoi_ecosystem_files[file];
        evo_json *json;
        if (!evo_json_parse(text, strlen(text), name, &json, &error))
            evoi_ecosystem_read(
                &(reader){evo_json_root(json, &error), &d, name, .world = evo_step_state(step)},
                file);
        evo_json_destroy(json);
    }
    if (error.status)
        evo_step_fail(step, error.status == EVO_BAD_FILE ? EVO_INVALID : error.status, "%s",
                      error.message);
    evoi_ecosystem_add(step, given->species, &d);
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
    {"add_species", add_species, EVO_ARRAY(add_arguments), sizeof(arguments),
     "Defines a species that `spawn` can then found, or defines an extinct one anew"},
    {"diet", set_diet, EVO_ARRAY(diet_arguments), sizeof(arguments), "Sets what a species eats"},
};

#define AT(field) offsetof(world, field)

static const evo_column species_columns[] = {
    {"name", EVO_STRING, AT(name), .help = "Unique within its kingdom"},
    {"kingdom", EVO_U8, AT(kingdom), .labels = evoi_ecosystem_kingdoms, .help = "Plant or animal"},
    {"population", EVO_U32, AT(population), EVO_DERIVED, .help = "Living members"},
    {"births", EVO_U32, AT(births), .help = "In the latest year, founders included"},
    {"deaths_eaten", EVO_U32, AT(deaths[EVO_CAUSE(eaten)]), .help = "In the latest year"},
    {"deaths_starved", EVO_U32, AT(deaths[EVO_CAUSE(starved)]), .help = "In the latest year"},
    {"deaths_natural", EVO_U32, AT(deaths[EVO_CAUSE(natural)]), .help = "In the latest year"},
    {"deaths_removed", EVO_U32, AT(deaths[REMOVED]), .help = "By the user, just before that year"},
    {"counted", EVO_U32, AT(counted), EVO_HIDDEN, .help = "Members when the latest year ended"},
    {"arrivals", EVO_U32, AT(arrivals), EVO_HIDDEN, .help = "Founders since then"},
    {"label", EVO_STRING, AT(label), EVO_DERIVED | EVO_HIDDEN,
     .help = "Its name, as KINGDOM/NAME if both kingdoms have the name"},
    {"layout", EVO_U16, AT(layout), EVO_HIDDEN, 2 * LOCI, .help = "Each gene's start and length"},
    {"base", EVO_F64, AT(base), EVO_HIDDEN, KEYS, .help = "The values of base.json"},
    {"current", EVO_F64, AT(current), EVO_HIDDEN, KEYS, .help = "Where they have drifted to"},
    {"drift", EVO_F64, AT(drift), EVO_HIDDEN, KEYS, .max = 1, .help = "The values of modify.json"},
    {"diet", EVO_U8, AT(diet), EVO_HIDDEN, MAX_SPECIES, .max = 1, .help = "1 for each of its prey"},
};

enum { MEASURED = EVO_DERIVED | EVO_STATISTIC };

static const evo_column total_columns[] = {
    {"deaths_suspended", EVO_U8, AT(deaths_suspended), .max = 1, .help = "1 while nobody dies"},
    {"species_alive", EVO_I64, AT(species_alive), MEASURED, .help = "Species that have members"},
    {"plants", EVO_I64, AT(of_kingdom[PLANT]), MEASURED, .help = "Living plants"},
    {"animals", EVO_I64, AT(of_kingdom[ANIMAL]), MEASURED, .help = "Living animals"},
    {"rank_0", EVO_I64, AT(of_rank[0]), MEASURED, .help = "Those that need no food, as clover"},
    {"rank_1", EVO_I64, AT(of_rank[1]), MEASURED, .help = "Those that eat rank 0, as hares"},
    {"rank_2", EVO_I64, AT(of_rank[2]), MEASURED, .help = "Those that eat rank 1, as foxes"},
    {"rank_3_up", EVO_I64, AT(of_rank[3]), MEASURED, .help = "Those higher in the food chain"},
    {"generation_mean", EVO_F64, AT(generation_mean), MEASURED, .help = "Over the living"},
};

static void measure(evo_step *step)
{
    world *w = evo_step_state(step);
    if (!evoi_ecosystem_count(step))
        return;
    w->species_alive = w->of_kingdom[PLANT] = w->of_kingdom[ANIMAL] = 0;
    memset(w->of_rank, 0, sizeof w->of_rank);
    for (size_t s = 0; s < w->stock.count; s++) {
        w->species_alive += w->population[s] > 0;
        w->of_kingdom[w->kingdom[s]] += w->population[s];
        w->of_rank[(size_t)fmin(w->current[s][FOOD_CHAIN_RANK], 3)] += w->population[s];
    }
    uint64_t generations = 0;
    for (size_t row = 0; row < w->agents.count; row++)
        generations += w->agents.generation[row];
    w->generation_mean = w->agents.count ? (double)generations / (double)w->agents.count : NAN;
}

static void layout(evo_step *step)
{
    evo_step_size_column(step, ORGANISMS, "chromosome", row_words(evo_step_state(step)));
}

static const char *group_of(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    return evoi_ecosystem_is_known(step, row) ? w->label[w->species[row]] : "";
}

// A mean over all species says little, so few fields are statistics.
static void define_tables(evo_model_def *def)
{
    evo_table *tables = (evo_table *)def->tables.items;
    evo_column *columns = (evo_column *)tables->columns.items;
    for (size_t i = 0; i < tables->columns.count; i++)
        columns[i].flags = i == trait_immunity || i == trait_fitness ? EVO_STATISTIC : 0;
    evo_define_column(def, "age", EVO_STATISTIC, NULL);
    evo_define_column(def, "doom", EVO_SCRATCH, NULL);
    evo_define_column(def, "sex", 0, evoi_ecosystem_sexes);
    evo_define_column(def, "species", 0, NULL)->labels_from = "species.label";
    columns[tables->columns.count++] = (evo_column){"chromosome", EVO_U64, AT(chromosomes),
                                                    EVO_HIDDEN, .help = "Its bits, highest first"};
    tables->name = "organisms";
    tables[def->tables.count++] =
        (evo_table){"species", EVO_ROWS, AT(stock), EVO_ARRAY(species_columns),
                    "Every species, extinct or not"};
    tables[def->tables.count++] =
        (evo_table){"totals", EVO_SINGLE, 0, EVO_ARRAY(total_columns), "The world as a whole"};
}

void evoi_ecosystem_define(evo_model_def *def)
{
    static const char *const death_rules[] = {"hazard", "rank", NULL};
    static const char *const milestones[] = {"first_birth", "first_meal", "first_species_lost",
                                             NULL};
    evo_param *params = (evo_param *)def->params.items;
    for (evo_param *p = params; p < params + def->params.count; p++) {
        if (strcmp(p->name, "death_rule") == 0)
            p->type = EVO_CHOICE, p->choices = death_rules;
        if (strcmp(p->name, "species") == 0)
            *p = (evo_param){p->name,
                             EVO_LIST,
                             AT(built_in),
                             .max = p->max,
                             .help = p->help,
                             .choices = evoi_ecosystem_built_in,
                             .text = "clover,hare,fox"};
    }
    define_tables(def);
    evoi_ecosystem_define_look(def);
    def->commands = (evo_array)EVO_ARRAY(commands);
    def->importers = (evo_array)EVO_ARRAY(evoi_ecosystem_importers);
    def->milestones = milestones;
    def->layout = layout;
    def->start = evoi_ecosystem_start;
    def->verify = evoi_ecosystem_verify;
    def->rebuild = evoi_ecosystem_rebuild;
    def->measure = measure;
    def->spawn = evoi_ecosystem_spawn;
    def->group = group_of;
}
