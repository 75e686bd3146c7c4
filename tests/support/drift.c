#include "drift.h"

#define AT(field) offsetof(drift, field)

static const evo_param params[] = {
    {"size", EVO_INTEGER, AT(size), 20, 1, 1e9, .help = "Agents"},
    {"advantage", EVO_REAL, AT(advantage), 0, -1, 10, true, .help = "Of allele B"},
    {"sexual", EVO_FLAG, AT(sexual), .live = true, .help = "Each child has two parents"},
    {"motto", EVO_TEXT, AT(motto), .live = true, .text = "drift", .help = "Each child's name"},
};

static const evo_column columns[] = {
    {"allele", EVO_U8, AT(allele), EVO_STATISTIC | EVO_SPREAD,
     .labels = (const char *const[]){"A", "B", NULL}},
    {"x", EVO_F64, AT(x), .max = 1},
    {"marks", EVO_F64, AT(marks), .length = 2},
    {"name", EVO_STRING, AT(name), .help = "The motto at its birth"},
    {"chromosome", EVO_GENOME, AT(chromosome), .flags = EVO_HERITABLE},
};
static const evo_column notes[] = {{"title", EVO_STRING, AT(title), .help = "Set by a command"}};
static const evo_table tables[] = {
    {"agents", EVO_AGENTS, AT(agents), EVO_ARRAY(columns), "The living"},
    {"notes", EVO_SINGLE, 0, EVO_ARRAY(notes), "About the run"},
};

static void fill(evo_step *step, size_t row, uint8_t allele, const evo_genome *genome)
{
    drift *d = evo_step_state(step);
    evo_random random = evo_step_random(step, 1, d->agents.id[row]);
    d->allele[row] = allele;
    d->x[row] = evo_random_uniform(&random, 0, 1);
    d->marks[2 * row + 1] = 0.5;
    evo_step_set_text(step, &d->name[row], d->motto);
    if (genome)
        evo_step_set_genome(step, row, genome);
    else if (!evo_step_failed(step))
        evo_genome_create_bits(12, &random, &d->chromosome[row], evo_step_error(step));
}

static void spawn(evo_step *step, size_t count, const char *group)
{
    (void)group;
    size_t first = evo_step_add(step, 0, count);
    for (size_t i = 0; first != EVO_NO_ROW && i < count; i++)
        fill(step, first + i, i % 2, evo_step_founder_genome(step, i));
}

static void start(evo_step *step)
{
    spawn(step, (size_t)((const drift *)evo_step_state(step))->size, NULL);
}

static void replace_generation(evo_step *step)
{
    drift *d = evo_step_state(step);
    size_t count = d->agents.count, stride = d->sexual ? 2 : 1, picked;
    size_t *rows = evo_step_scratch(step, count, sizeof *rows);
    double *scores = evo_step_scratch(step, count, sizeof *scores);
    uint8_t *fates = evo_step_scratch(step, 2 * count, sizeof *fates);
    for (size_t row = 0; fates && row < count; row++) {
        rows[row] = row;
        scores[row] = 1 + d->advantage * d->allele[row];
        fates[row] = 1;
    }
    evo_candidates candidates = {sizeof candidates,
                                 0,
                                 rows,
                                 scores,
                                 count,
                                 stride * count,
                                 .repeats = true,
                                 .rule = "roulette",
                                 .random = evo_step_random(step, 0, 0)};
    const size_t *parents = evo_step_select(step, &candidates, &picked);
    for (size_t i = 0; i < picked; i += stride) {
        size_t child =
            evo_step_add_child(step, parents[i], d->sexual ? parents[i + 1] : EVO_NO_ROW);
        if (child == EVO_NO_ROW)
            return;
        fill(step, child, d->allele[parents[i]], d->chromosome[parents[i]]);
        evo_step_encounter(step, 0, parents[i], child, 2.5);
        evo_step_milestone(step, 0, child, parents[i], "After %g generations, %s", 1.0, d->motto);
    }
    evo_step_remove(step, 0, fates);
}

static void entitle(evo_step *step, const void *arguments)
{
    evo_step_set_text(step, &((drift *)evo_step_state(step))->title,
                      *(const char *const *)arguments);
}

static const evo_param title[] = {{"as", EVO_TEXT, 0, .required = true}};
static const evo_command commands[] = {
    {"entitle", entitle, EVO_ARRAY(title), sizeof(char *), "Names the run"}};
static const evo_preset presets[] = {{"sweep", "size=50 advantage=1", "B is twice as fit"}};

const evo_model_def drift_model = {
    .size = sizeof(evo_model_def),
    .name = "drift",
    .rules_version = 1,
    .state_size = sizeof(drift),
    .params = EVO_ARRAY(params),
    .presets = EVO_ARRAY(presets),
    .tables = EVO_ARRAY(tables),
    .commands = EVO_ARRAY(commands),
    .causes = (const char *const[]){"age", NULL},
    .encounters = (const char *const[]){"bore", NULL},
    .milestones = (const char *const[]){"first_child", NULL},
    .start = start,
    .step = replace_generation,
    .spawn = spawn,
};

evo_registry *registry_with(const evo_model_def *model)
{
    evo_registry *registry;
    if (!evo_registry_create(&registry, NULL) && !evo_registry_add_model(registry, model, NULL))
        return registry;
    evo_registry_destroy(registry);
    return NULL;
}

static evo_status pick_the_first(const evo_selection *selection, size_t *picks, size_t *picked,
                                 void *user, evo_error *error)
{
    (void)user, (void)error;
    for (size_t i = 0; i < *picked; i++)
        picks[i] = selection->repeats ? 0 : i;
    return EVO_OK;
}

evo_status evo_plugin_v1(evo_registry *registry, evo_error *error)
{
    evo_selector *selector = NULL;
    evo_status status = evo_selector_create_custom(pick_the_first, NULL, &selector, error);
    if (!status)
        status = evo_registry_add_selector(registry, "eldest", 3, selector, error);
    evo_selector_destroy(selector);
    return status ? status : evo_registry_add_model(registry, &drift_model, error);
}
