// Peak: a whole model on the low-level interface, as a plug-in. Each agent is a point, and those
// near the peak at the middle have the most children.
#include <evosim/evosim.h>

enum table { AGENTS };
enum draw { DRAW_GENES, DRAW_PARENTS };

typedef struct world {
    int64_t founders;
    double breadth, mutation_size;
    evo_agents agents;
    double *x, *y, *fitness;
} world;

#define AT(field) offsetof(world, field)

static const evo_param params[] = {
    // name, type, field, default, min, max, live
    {"founders", EVO_INTEGER, AT(founders), 500, 0, 1e8, .help = "Agents in a generation"},
    {"breadth", EVO_REAL, AT(breadth), 50, 1, 1000, true, .help = "Of the peak"},
    {"mutation_size", EVO_REAL, AT(mutation_size), 1, 0, 100, true, .help = "Along each axis"},
};

static const evo_column columns[] = {
    {"x", EVO_F64, AT(x), EVO_HERITABLE, .max = 100, .help = "One trait"},
    {"y", EVO_F64, AT(y), EVO_HERITABLE, .max = 100, .help = "Another"},
    {"fitness", EVO_F64, AT(fitness), EVO_DERIVED | EVO_STATISTIC, .help = "1 at the peak"},
};

static const evo_table tables[] = {
    [AGENTS] = {"agents", EVO_AGENTS, AT(agents), EVO_ARRAY(columns), "The living"},
};

static void score(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    (void)context;
    for (size_t row = begin; row < end; row++) {
        double dx = (w->x[row] - 50) / w->breadth, dy = (w->y[row] - 50) / w->breadth;
        w->fitness[row] = evo_exp(-dx * dx - dy * dy);
    }
}

static void score_all(evo_step *step)
{
    const world *w = evo_step_state(step);
    evo_step_parallel(step, w->agents.count, score, NULL);
}

static void start(evo_step *step)
{
    const world *w = evo_step_state(step);
    evo_step_add(step, AGENTS, (size_t)w->founders);
    for (size_t row = 0; row < w->agents.count; row++) {
        evo_random random = evo_step_random(step, DRAW_GENES, w->agents.id[row]);
        w->x[row] = evo_random_uniform(&random, 0, 100);
        w->y[row] = evo_random_uniform(&random, 0, 100);
    }
}

static void breed(evo_step *step, const world *w, size_t parent)
{
    size_t child = evo_step_add_child(step, parent, EVO_NO_ROW);
    if (child == EVO_NO_ROW)
        return;
    evo_random random = evo_step_random(step, DRAW_GENES, w->agents.id[child]);
    w->x[child] = w->x[parent] + w->mutation_size * evo_random_normal(&random);
    w->y[child] = w->y[parent] + w->mutation_size * evo_random_normal(&random);
}

static void step(evo_step *step)
{
    const world *w = evo_step_state(step);
    size_t count = w->agents.count, picked;
    size_t *rows = evo_step_scratch(step, count, sizeof *rows);
    uint8_t *fates = evo_step_scratch(step, 2 * count, sizeof *fates);
    if (!fates || count == 0)
        return;
    for (size_t row = 0; row < count; row++) {
        rows[row] = row;
        fates[row] = 1; // 1 plus the index of the cause
    }
    score_all(step);
    evo_candidates all = {sizeof all, AGENTS, rows, w->fitness, count, .rule = "roulette"};
    all.wanted = count;
    all.repeats = true;
    all.random = evo_step_random(step, DRAW_PARENTS, 0);
    const size_t *parents = evo_step_select(step, &all, &picked);
    for (size_t i = 0; i < picked; i++)
        breed(step, w, parents[i]);
    evo_step_remove(step, AGENTS, fates);
}

evo_status evo_plugin_v1(evo_registry *registry, evo_error *error)
{
    static const char *const causes[] = {"old_age", NULL};
    const evo_model_def peak = {
        .size = sizeof peak,
        .name = "peak",
        .help = "A population climbs a peak of fitness",
        .rules_version = 1,
        .state_size = sizeof(world),
        .params = EVO_ARRAY(params),
        .tables = EVO_ARRAY(tables),
        .causes = causes,
        .start = start,
        .step = step,
        .measure = score_all,
    };
    return evo_registry_add_model(registry, &peak, error);
}
