// What users see of the species and their members: the picture and the reports.
#include "ecosystem.h"

#include <inttypes.h>

// An organism's place in the food chain is its index here. Higher ones are drawn on top.
static const evo_legend legend[] = {{"plant", '"', 0x1f7a5e},
                                    {"grazer", 'o', 0xeadfc0},
                                    {"hunter", 'X', 0xff8c1a},
                                    {"top hunter", '@', 0xb678f0}};

// The species of one level take these in turn, after the legend's colour.
static const uint32_t other_shades[][3] = {{0x9ab83a, 0x2a9d8f, 0x2c6b34},
                                           {0x8fc3f0, 0xf0cd4e, 0xa89f94},
                                           {0xe02f4f, 0xf29a3e, 0xa8462a},
                                           {0xf07ad0, 0x7d7df5, 0x8a46b8}};

// Bodies take up no room in the rules, so their size is chosen to suit the map and the crowd.
static void draw(evo_step *step)
{
    const world *w = evo_step_state(step);
    if (!evoi_ecosystem_count(step))
        return;
    evo_step_frame(step, &(evo_frame){0, 0, w->params.width, w->params.height, 0x14170f});
    double side = sqrt((double)w->params.width * w->params.height / w->params.abundance);
    evo_shape looks[MAX_SPECIES];
    for (size_t s = 0, seen[4] = {0}; s < w->stock.count; s++) {
        double rank = w->current[s][FOOD_CHAIN_RANK];
        uint32_t level = w->kingdom[s] == PLANT ? 0 : (uint32_t)evo_clamp(rank, 1, 3);
        size_t shade = seen[level]++ % 4;
        looks[s] = (evo_shape){.radius = (float)(side * (0.003 + 0.0012 * level)), .legend = level};
        looks[s].colour = shade ? other_shades[level][shade - 1] : legend[level].colour;
    }
    for (uint32_t level = 0; level < 4; level++) {
        for (size_t row = 0; row < w->agents.count; row++) {
            evo_shape body = looks[w->species[row]];
            if (body.legend != level)
                continue;
            body.x = (float)w->x[row];
            body.y = (float)w->y[row];
            body.radius *= (float)fmin(0.6 + 0.8 * w->age[row] / w->lifespan[row], 1);
            body.id = w->agents.id[row];
            evo_step_shape(step, EVO_SHAPE_DISC, &body);
        }
    }
}

typedef struct question {
    const char *species;
    int64_t id;
    int file;
    bool header;
} question;

#define ASKED(field) offsetof(question, field)
#define VALUE_OF(type, name, ...) w->name[row],
#define MEAN_OF(type, name, ...) " " #name "_mean"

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

static void write_census(evo_step *step, const void *fields)
{
    (void)fields;
    enum { COUNTS = 4, SUMS = COUNTS + 2 + TRAITS };
    const world *w = begin_table(step);
    evo_step_report_columns(step, EVO_I64,
                            "population births deaths_eaten deaths_starved deaths_natural "
                            "deaths_removed males_mating males_other females_mating females_other");
    evo_step_report_columns(step, EVO_F64, "age_mean generation_mean" EACH_TRAIT(MEAN_OF));
    if (!evoi_ecosystem_count(step))
        return;
    double(*sums)[SUMS] = evo_step_scratch(step, w->stock.count, sizeof *sums);
    for (size_t row = 0; sums && row < w->agents.count; row++) {
        const double terms[] = {w->age[row], w->agents.generation[row], EACH_TRAIT(VALUE_OF)};
        sums[w->species[row]][2 * w->sex[row] + !is_of_mating_age(w, row)]++;
        for (size_t i = COUNTS; i < SUMS; i++)
            sums[w->species[row]][i] += terms[i - COUNTS];
    }
    for (size_t s = 0; sums && s < w->stock.count; s++) {
        begin_row(step, w, s);
        evo_step_report_number(step, w->population[s]);
        evo_step_report_number(step, w->births[s]);
        for (size_t fate = EVO_CAUSE(eaten); fate < FATES; fate++)
            evo_step_report_number(step, w->deaths[fate][s]);
        for (size_t i = 0; i < SUMS; i++)
            evo_step_report_number(step, sums[s][i] / (i < COUNTS ? 1 : fmax(w->population[s], 1)));
    }
}

static bool belongs_in(const world *w, size_t species, int file, size_t key)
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
    for (size_t species = 0; species < w->stock.count; species++) {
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
    if (!evoi_ecosystem_count(step))
        return;
    size_t count = w->agents.count;
    double *keys = evo_step_scratch(step, count, sizeof *keys);
    for (size_t row = 0; keys && row < count; row++)
        keys[row] = -(w->species[row] * 0x1p32 + values[row]);
    const size_t *order = evo_step_rank(step, keys, count);
    for (size_t first = 0, end = 0; keys && order && first < count; first = end) {
        while (end < count && keys[order[end]] == keys[order[first]])
            end++;
        begin_row(step, w, w->species[order[first]]);
        evo_step_report_number(step, values[order[first]]);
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
    write_counts(step, "generation count", w->agents.generation);
}

static void spell(const world *w, size_t row, evo_buffer *text)
{
    const uint64_t *chromosome = w->chromosomes + row * row_words(w);
    for (int bit = 0; bit < w->current[w->species[row]][CHROMOSOME_BITS]; bit++)
        evo_buffer_append(text, &"01"[chromosome[bit / 64] >> (63 - bit % 64) & 1], 1);
}

static evo_genome *genome_of(evo_step *step, size_t row)
{
    if (!evoi_ecosystem_is_known(step, row))
        return NULL;
    evo_buffer text = {0};
    evo_genome *genome = NULL;
    spell(evo_step_state(step), row, &text);
    if (text.incomplete)
        evo_step_fail(step, EVO_NO_MEMORY, "out of memory");
    else
        evo_genome_parse_bits(text.data, &genome, evo_step_error(step));
    evo_buffer_free(&text);
    return genome;
}

static void describe_organism(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    uint64_t id = (uint64_t)((const question *)fields)->id;
    size_t row = evo_step_find(step, ORGANISMS, id);
    if (row == EVO_NO_ROW) {
        evo_step_fail(step, EVO_INVALID, "no living organism has id %" PRIu64, id);
        return;
    }
    if (!evoi_ecosystem_is_known(step, row))
        return;
    evo_buffer *output = evo_step_output(step);
    int kingdom = w->kingdom[w->species[row]];
    evo_buffer_print(output, "id %" PRIu64 "\nspecies %s/", id, evoi_ecosystem_kingdoms[kingdom]);
    evo_buffer_quote(output, w->name[w->species[row]], EVO_SYNTAX_TERMINAL);
    evo_buffer_print(output,
                     "\nsex %s\nage %u\nlifespan %u\ngeneration %u\nparent %" PRIu64
                     "\nmate %" PRIu64 "\nchildren %u\nchromosome ",
                     evoi_ecosystem_sexes[w->sex[row]], w->age[row], w->lifespan[row],
                     w->agents.generation[row], w->agents.parent[row], w->agents.mate[row],
                     w->agents.children[row]);
    spell(w, row, output);
    static const char *const names[] = {"x", "y", "fed", EACH_TRAIT(NAME_OF_TRAIT)};
    const double values[] = {w->x[row], w->y[row], w->fed[row], EACH_TRAIT(VALUE_OF)};
    for (size_t i = 0; i < 3 + TRAITS; i++) {
        if (i < 3 || has_trait(kingdom, i - 3)) {
            evo_buffer_print(output, "\n%s ", names[i]);
            evo_buffer_number(output, values[i]);
        }
    }
    evo_buffer_print(output, "\n");
}

static void write_diet_and_layout(evo_buffer *output, const world *w, size_t species)
{
    const char *opening = ",\n  \"diet\": [";
    for (size_t prey = 0; prey < w->stock.count; prey++) {
        if (!w->diet[species][prey])
            continue;
        evo_buffer_print(output, "%s", opening);
        evo_buffer_quote(output, w->label[prey], EVO_SYNTAX_JSON);
        opening = ", ";
    }
    evo_buffer_print(output, "%s,\n  \"chromosome_structure\": {", has_diet(w, species) ? "]" : "");
    const locus *layout = w->layout[species];
    for (size_t i = 0, listed = 0; i < LOCI; i++)
        if (layout[i].start || layout[i].length
            || (i == SEX_LOCUS && w->base[species][ASEXUAL] == 0))
            evo_buffer_print(output, "%s\n    \"%s\": {\"start\": %d, \"length\": %d}",
                             listed++ ? "," : "", evoi_ecosystem_gene_codes[i], layout[i].start,
                             layout[i].length);
    evo_buffer_print(output, "\n  }");
}

static void write_species_file(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const question *given = fields;
    size_t s = evoi_ecosystem_find(w, given->species, evo_step_error(step));
    if (s == EVO_NO_ROW)
        return;
    const double *values[SPECIES_FILES] = {w->base[s], w->drift[s], w->current[s]};
    evo_buffer *output = evo_step_output(step);
    evo_buffer_print(output, "{");
    for (size_t key = 0, listed = 0; key < KEYS; key++) {
        if (!belongs_in(w, s, given->file, key))
            continue;
        evo_buffer_print(output, "%s\n  \"%s\": ", listed++ ? "," : "", evoi_ecosystem_keys[key]);
        evo_buffer_number(output, values[given->file][key]);
    }
    if (given->file != MODIFY_FILE)
        write_diet_and_layout(output, w, s);
    evo_buffer_print(output, "\n}\n");
}

static const evo_param table_arguments[] = {
    {"header", EVO_FLAG, ASKED(header), true, .help = "False suits appending to earlier years"},
};

static const evo_param organism_arguments[] = {
    {"id", EVO_INTEGER, ASKED(id), 1, 1, 0x1p53, .required = true, .help = "Whom to describe"},
};

static const evo_param file_arguments[] = {
    {"species", EVO_TEXT, ASKED(species), .required = true, .help = "A name, or KINGDOM/NAME"},
    {"file", EVO_CHOICE, ASKED(file), CURRENT_FILE, .choices = evoi_ecosystem_files,
     .help = "Which of its files"},
};

static const evo_command reports[] = {
    {"census", write_census, EVO_ARRAY(table_arguments), sizeof(question),
     "CSV of each species' numbers, births, deaths, sexes and mean traits"},
    {"values", write_values, EVO_ARRAY(table_arguments), sizeof(question),
     "CSV of each species' base and current values, and their drift"},
    {"ages", write_ages, EVO_ARRAY(table_arguments), sizeof(question),
     "CSV of each species' members by age"},
    {"generations", write_generations, EVO_ARRAY(table_arguments), sizeof(question),
     "CSV of each species' members by generation"},
    {"agent", describe_organism, EVO_ARRAY(organism_arguments), sizeof(question),
     "One organism in full"},
    {"species_file", write_species_file, EVO_ARRAY(file_arguments), sizeof(question),
     "A species' current.json, base.json or modify.json"},
};

static const evo_control controls[] = {
    {"organisms", EVO_GESTURE_CLICK, "spawn", "count=20"},
    {"portrait", EVO_GESTURE_INSPECT, "agent", NULL},
};

void evoi_ecosystem_define_look(evo_model_def *def)
{
    def->reports = (evo_array)EVO_ARRAY(reports);
    def->controls = (evo_array)EVO_ARRAY(controls);
    def->legend = (evo_array)EVO_ARRAY(legend);
    def->draw = draw;
    def->genome = genome_of;
}
