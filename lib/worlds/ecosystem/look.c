// What users see of the species and their members: the picture and the reports.
#include "ecosystem.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { BACKGROUND = 0x14170f };

// An organism's place in the food chain, and the legend's index. Higher ones are drawn on top.
typedef enum level { PLANTS, GRAZERS, HUNTERS, TOP_HUNTERS, LEVELS } level;

const evo_legend evoi_ecosystem_legend[] = {
    [PLANTS] = {"plant", '"', 0x1f7a5e},
    [GRAZERS] = {"grazer", 'o', 0xeadfc0},
    [HUNTERS] = {"hunter", 'X', 0xff8c1a},
    [TOP_HUNTERS] = {"top hunter", '@', 0xb678f0},
};

// The species of one level take these in turn, after the legend's colour.
enum { SHADES = 4 };
static const uint32_t other_shades[LEVELS][SHADES - 1] = {
    [PLANTS] = {0x9ab83a, 0x2a9d8f, 0x2c6b34},
    [GRAZERS] = {0x8fc3f0, 0xf0cd4e, 0xa89f94},
    [HUNTERS] = {0xe02f4f, 0xf29a3e, 0xa8462a},
    [TOP_HUNTERS] = {0xf07ad0, 0x7d7df5, 0x8a46b8},
};

static level level_of(const world *w, size_t species)
{
    return w->kingdom[species] == PLANT
               ? PLANTS
               : (level)clamp(w->current[species][FOOD_CHAIN_RANK], GRAZERS, TOP_HUNTERS);
}

static const uint32_t *choose_colours(evo_step *step)
{
    const world *w = evo_step_state(step);
    uint32_t *colours = evo_step_scratch(step, w->species.count, sizeof *colours);
    size_t seen[LEVELS] = {0};
    for (size_t species = 0; colours && species < w->species.count; species++) {
        level level = level_of(w, species);
        size_t shade = seen[level]++ % SHADES;
        colours[species] =
            shade ? other_shades[level][shade - 1] : evoi_ecosystem_legend[level].colour;
    }
    return colours;
}

// Bodies take up no room in the rules, so their size is chosen to suit the map and the crowd.
static double radius_of(const world *w, size_t row, level level)
{
    double area = (double)w->rules.width * (double)w->rules.height;
    double grown = clamp(2.0 * w->age[row] / w->life_span[row], 0, 1);
    static const double share_of_side[LEVELS] = {0.003, 0.0042, 0.0054, 0.0066};
    return sqrt(area / w->rules.abundance) * share_of_side[level] * (0.6 + 0.4 * grown);
}

void evoi_ecosystem_draw(evo_step *step)
{
    const world *w = evo_step_state(step);
    evo_step_frame(step,
                   &(evo_frame){0, 0, (double)w->rules.width, (double)w->rules.height, BACKGROUND});
    const uint32_t *colours = choose_colours(step);
    for (level level = PLANTS; colours && level < LEVELS; level++) {
        for (size_t row = 0; row < w->organisms.count; row++) {
            if (level_of(w, w->species_of[row]) != level)
                continue;
            evo_shape body = {(float)w->x[row],
                              (float)w->y[row],
                              .radius = (float)radius_of(w, row, level),
                              .colour = colours[w->species_of[row]],
                              .legend = level,
                              .id = w->organisms.id[row]};
            evo_step_shape(step, EVO_SHAPE_DISC, &body);
        }
    }
}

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

// Every table starts with the year and the species.
static const world *begin_table(evo_step *step)
{
    evo_step_report_columns(step, EVO_I64, "year");
    evo_step_report_columns(step, EVO_STRING, "kingdom species");
    return evo_step_state(step);
}

static void begin_row(evo_step *step, const world *w, size_t species)
{
    evo_step_report_number(step, (double)evo_step_time(step));
    evo_step_report_text(step, evoi_ecosystem_kingdoms[w->kingdom[species]]);
    evo_step_report_text(step, w->name[species]);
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

static void write_census(evo_step *step, const void *fields)
{
    (void)fields;
    const world *w = begin_table(step);
    evo_step_report_columns(step, EVO_I64,
                            "population births deaths_eaten deaths_starved deaths_natural "
                            "deaths_removed males_mating males_other females_mating females_other");
    evo_step_report_columns(step, EVO_F64, "age_mean generation_mean");
    for (trait trait = 0; trait < TRAITS; trait++) {
        char name[64];
        snprintf(name, sizeof name, "%s_mean", evoi_ecosystem_trait_name(trait));
        evo_step_report_columns(step, EVO_F64, name);
    }
    const census *sums = take_census(step);
    for (size_t species = 0; sums && species < w->species.count; species++) {
        const census *sum = &sums[species];
        begin_row(step, w, species);
        evo_step_report_number(step, w->population[species]);
        evo_step_report_number(step, w->births[species]);
        for (size_t fate = EATEN; fate < FATES; fate++)
            evo_step_report_number(step, w->deaths[fate][species]);
        for (size_t sex = MALE; sex <= FEMALE; sex++) {
            evo_step_report_number(step, sum->of_sex[sex][true]);
            evo_step_report_number(step, sum->of_sex[sex][false]);
        }
        double members = w->population[species] ? w->population[species] : 1;
        evo_step_report_number(step, sum->age / members);
        evo_step_report_number(step, sum->generation / members);
        for (size_t trait = 0; trait < TRAITS; trait++)
            evo_step_report_number(step, sum->traits[trait] / members);
    }
}

static bool belongs_in(const world *w, size_t species, species_file file, size_t key)
{
    double base = w->base[species][key];
    if (file == MODIFY_FILE)
        return w->drift[species][key] > 0;
    return evoi_ecosystem_is_worth_writing(w->kingdom[species], key, base)
           || (file == CURRENT_FILE && w->current[species][key] != base);
}

static void write_values(evo_step *step, const void *fields)
{
    (void)fields;
    const world *w = begin_table(step);
    evo_step_report_columns(step, EVO_STRING, "key");
    evo_step_report_columns(step, EVO_F64, "base current drift");
    for (size_t species = 0; species < w->species.count; species++) {
        for (size_t key = 0; key < KEYS; key++) {
            if (!belongs_in(w, species, CURRENT_FILE, key))
                continue;
            begin_row(step, w, species);
            evo_step_report_text(step, evoi_ecosystem_keys[key]);
            evo_step_report_number(step, w->base[species][key]);
            evo_step_report_number(step, w->current[species][key]);
            evo_step_report_number(step, w->drift[species][key]);
        }
    }
}

// By sorting, since an age may be too large to index an array.
static void write_counts(evo_step *step, const char *columns, const uint32_t *values)
{
    const world *w = begin_table(step);
    evo_step_report_columns(step, EVO_I64, columns);
    size_t count = w->organisms.count;
    double *keys = evo_step_scratch(step, count, sizeof *keys);
    for (size_t row = 0; keys && row < count; row++)
        keys[row] = -(w->species_of[row] * 0x1p32 + values[row]);
    const size_t *order = evo_step_rank(step, keys, count);
    for (size_t first = 0, end = 0; keys && order && first < count; first = end) {
        size_t row = order[first];
        while (end < count && keys[order[end]] == keys[row])
            end++;
        begin_row(step, w, w->species_of[row]);
        evo_step_report_number(step, values[row]);
        evo_step_report_number(step, (double)(end - first));
    }
}

static void write_ages(evo_step *step, const void *fields)
{
    (void)fields;
    write_counts(step, "age count", ((const world *)evo_step_state(step))->age);
}

static void write_generations(evo_step *step, const void *fields)
{
    (void)fields;
    const world *w = evo_step_state(step);
    write_counts(step, "generation count", w->organisms.generation);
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
