// What a user can ask about the species and their members.
#include "ecosystem.h"

#include <inttypes.h>

typedef struct arguments {
    const char *species;
    int64_t id;
    int file;
    bool header;
} arguments;

#define AT(field) offsetof(arguments, field)

typedef struct census {
    uint32_t of_sex[2][2]; // then by whether they are of mating age
    double age, generation, traits[TRAITS];
} census;

// The first fields of a line of CSV.
static void begin_line(evo_step *step, size_t species)
{
    const world *w = evo_step_state(step);
    evo_buffer *output = evo_step_output(step);
    evo_buffer_print(output, "%" PRIu64 ",%s,", evo_step_time(step),
                     evoi_ecosystem_kingdoms[w->kingdom[species]]);
    evo_buffer_quote(output, w->name[species], EVO_SYNTAX_CSV);
}

static void write_field(evo_buffer *output, double number)
{
    evo_buffer_print(output, ",");
    evo_buffer_number(output, number);
}

static const census *take_census(evo_step *step)
{
    const world *w = evo_step_state(step);
    census *sums = evo_step_scratch(step, w->species.count, sizeof *sums);
    for (size_t row = 0; sums && row < w->organisms.count; row++) {
        census *sum = &sums[w->species_of[row]];
        sum->of_sex[w->sex[row]][is_of_mating_age(w, row)]++;
        sum->age += w->age[row];
        sum->generation += w->organisms.generation[row];
        for (size_t trait = 0; trait < TRAITS; trait++)
            sum->traits[trait] += w->traits[trait][row];
    }
    return sums;
}

static void write_census_header(evo_buffer *output)
{
    evo_buffer_print(output, "year,kingdom,species,population,births,deaths_eaten,deaths_starved,"
                             "deaths_natural,deaths_removed,males_mating,males_other,"
                             "females_mating,females_other,age_mean,generation_mean");
    for (trait trait = 0; trait < TRAITS; trait++)
        evo_buffer_print(output, ",%s_mean", evoi_ecosystem_trait_name(trait));
    evo_buffer_print(output, "\n");
}

static void write_census(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    evo_buffer *output = evo_step_output(step);
    const census *sums = take_census(step);
    if (((const arguments *)fields)->header)
        write_census_header(output);
    for (size_t species = 0; sums && species < w->species.count; species++) {
        const census *sum = &sums[species];
        begin_line(step, species);
        evo_buffer_print(output, ",%u,%u", w->population[species], w->births[species]);
        for (size_t fate = EATEN; fate < FATES; fate++)
            evo_buffer_print(output, ",%u", w->deaths[fate][species]);
        for (size_t sex = MALE; sex <= FEMALE; sex++)
            evo_buffer_print(output, ",%u,%u", sum->of_sex[sex][true], sum->of_sex[sex][false]);
        double members = w->population[species] ? w->population[species] : 1;
        write_field(output, sum->age / members);
        write_field(output, sum->generation / members);
        for (size_t trait = 0; trait < TRAITS; trait++)
            write_field(output, sum->traits[trait] / members);
        evo_buffer_print(output, "\n");
    }
}

static void write_values(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    evo_buffer *output = evo_step_output(step);
    if (((const arguments *)fields)->header)
        evo_buffer_print(output, "year,kingdom,species,key,base,current,drift\n");
    for (size_t species = 0; species < w->species.count; species++) {
        for (size_t key = 0; key < KEYS; key++) {
            if (!evoi_ecosystem_is_worth_writing(w->kingdom[species], key, w->base[species][key])
                && w->current[species][key] == w->base[species][key])
                continue;
            begin_line(step, species);
            evo_buffer_print(output, ",%s", evoi_ecosystem_keys[key]);
            write_field(output, w->base[species][key]);
            write_field(output, w->current[species][key]);
            write_field(output, w->drift[species][key]);
            evo_buffer_print(output, "\n");
        }
    }
}

// By sorting, since an age may be too large to index an array.
static void write_counts(evo_step *step, const arguments *given, const char *name,
                         const uint32_t *values)
{
    const world *w = evo_step_state(step);
    evo_buffer *output = evo_step_output(step);
    size_t count = w->organisms.count;
    double *keys = evo_step_scratch(step, count, sizeof *keys);
    for (size_t row = 0; keys && row < count; row++)
        keys[row] = -(w->species_of[row] * 0x1p32 + values[row]);
    const size_t *order = evo_step_rank(step, keys, count);
    if (given->header)
        evo_buffer_print(output, "year,kingdom,species,%s,count\n", name);
    for (size_t first = 0, end = 0; keys && order && first < count; first = end) {
        size_t row = order[first];
        while (end < count && keys[order[end]] == keys[row])
            end++;
        begin_line(step, w->species_of[row]);
        evo_buffer_print(output, ",%u,%zu\n", values[row], end - first);
    }
}

static void write_ages(evo_step *step, const void *fields)
{
    write_counts(step, fields, "age", ((const world *)evo_step_state(step))->age);
}

static void write_generations(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    write_counts(step, fields, "generation", w->organisms.generation);
}

static void write_fact(evo_buffer *output, const char *name, double number)
{
    evo_buffer_print(output, "%s ", name);
    evo_buffer_number(output, number);
    evo_buffer_print(output, "\n");
}

static void describe_organism(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const evo_agents *all = &w->organisms;
    uint64_t id = (uint64_t)((const arguments *)fields)->id;
    size_t row = evo_step_find(step, ORGANISMS, id);
    if (row == EVO_NO_ROW) {
        evo_step_fail(step, EVO_INVALID, "no living organism has id %" PRIu64, id);
        return;
    }
    evo_buffer *output = evo_step_output(step);
    kingdom kingdom = w->kingdom[w->species_of[row]];
    evo_buffer_print(output, "id %" PRIu64 "\nspecies %s/", id, evoi_ecosystem_kingdoms[kingdom]);
    evo_buffer_quote(output, w->name[w->species_of[row]], EVO_SYNTAX_TERMINAL);
    evo_buffer_print(output,
                     "\nsex %s\nage %u\nlifespan %u\ngeneration %u\nparent %" PRIu64
                     "\nmate %" PRIu64 "\nchildren %u\nchromosome ",
                     evoi_ecosystem_sexes[w->sex[row]], w->age[row], w->life_span[row],
                     all->generation[row], all->parent[row], all->mate[row], all->children[row]);
    evoi_ecosystem_spell(w, row, output);
    evo_buffer_print(output, "\n");
    write_fact(output, "x", w->x[row]);
    write_fact(output, "y", w->y[row]);
    write_fact(output, "fed", w->fed[row]);
    for (trait trait = 0; trait < TRAITS; trait++)
        if (has_trait(kingdom, trait))
            write_fact(output, evoi_ecosystem_trait_name(trait), w->traits[trait][row]);
}

static void write_layout(evo_buffer *output, const locus *layout, bool sexual)
{
    const char *comma = "";
    evo_buffer_print(output, ",\n  \"chromosome_structure\": {");
    for (size_t i = 0; i < LOCI; i++) {
        if (layout[i].start == 0 && layout[i].length == 0 && !(i == SEX_LOCUS && sexual))
            continue;
        evo_buffer_print(output, "%s\n    \"%s\": {\"start\": %d, \"length\": %d}", comma,
                         evoi_ecosystem_gene_codes[i], layout[i].start, layout[i].length);
        comma = ",";
    }
    evo_buffer_print(output, "\n  }");
}

static bool belongs_in(const world *w, size_t species, species_file file, size_t key)
{
    double base = w->base[species][key];
    if (file == MODIFY_FILE)
        return w->drift[species][key] > 0;
    return evoi_ecosystem_is_worth_writing(w->kingdom[species], key, base)
           || (file == CURRENT_FILE && w->current[species][key] != base);
}

static void write_species_file(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    size_t species = evoi_ecosystem_find(step, given->species);
    if (species == EVO_NO_ROW)
        return;
    const double *values[SPECIES_FILES] = {w->base[species], w->drift[species],
                                           w->current[species]};
    evo_buffer *output = evo_step_output(step);
    const char *comma = "";
    evo_buffer_print(output, "{");
    for (size_t key = 0; key < KEYS; key++) {
        if (!belongs_in(w, species, (species_file)given->file, key))
            continue;
        evo_buffer_print(output, "%s\n  \"%s\": ", comma, evoi_ecosystem_keys[key]);
        evo_buffer_number(output, values[given->file][key]);
        comma = ",";
    }
    if (given->file != MODIFY_FILE)
        write_layout(output, w->layout[species], w->base[species][ASEXUAL] == 0);
    evo_buffer_print(output, "\n}\n");
}

static const evo_param table_arguments[] = {
    {"header", EVO_FLAG, AT(header), true, .help = "False suits appending to earlier years"},
};

static const evo_param organism_arguments[] = {
    {"id", EVO_INTEGER, AT(id), 1, 1, 0x1p53, .required = true, .help = "Whom to describe"},
};

static const evo_param file_arguments[] = {
    {"species", EVO_TEXT, AT(species), .required = true, .help = "A name, or KINGDOM/NAME"},
    {"file", EVO_CHOICE, AT(file), CURRENT_FILE, .choices = evoi_ecosystem_files,
     .help = "Which of its files"},
};

const evo_command evoi_ecosystem_reports[] = {
    {"census", write_census, EVO_ARRAY(table_arguments), sizeof(arguments),
     "CSV of each species' numbers, births, deaths, sexes and mean traits"},
    {"values", write_values, EVO_ARRAY(table_arguments), sizeof(arguments),
     "CSV of each species' base and current values, and their drift"},
    {"ages", write_ages, EVO_ARRAY(table_arguments), sizeof(arguments),
     "CSV of each species' members by age"},
    {"generations", write_generations, EVO_ARRAY(table_arguments), sizeof(arguments),
     "CSV of each species' members by generation"},
    {"agent", describe_organism, EVO_ARRAY(organism_arguments), sizeof(arguments),
     "One organism in full"},
    {"species_file", write_species_file, EVO_ARRAY(file_arguments), sizeof(arguments),
     "A species' current.json, base.json or modify.json"},
};
