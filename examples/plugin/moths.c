// About the least that makes a world. Moths rest on bark that runs from dark to pale, and birds
// take those that stand out. The engine draws them, with a colour for each family.
#include <evosim/evosim.h>

#include <math.h>

enum { MOTHS };
enum { DRAW_START, DRAW_DAY, DRAW_PARENTS, DRAW_MUTATION };
enum { SIDE = 50 };

typedef struct world {
    int64_t founders;
    double predation, mutation_size;
    evo_agents moths;
    double *x, *y, *shade, *contrast;
} world;

#define AT(field) offsetof(world, field)

static const evo_param params[] = {
    // name, type, field, default, min, max, live
    {"founders", EVO_INTEGER, AT(founders), 500, 0, 1e6, .help = "Moths that the bark holds"},
    {"predation", EVO_REAL, AT(predation), 0.3, 0, 1, true, .help = "Risk at full contrast"},
    {"mutation_size", EVO_REAL, AT(mutation_size), 0.03, 0, 1, true, .help = "Of a child's shade"},
};

static const evo_column columns[] = {
    {"x", EVO_F64, AT(x), .max = SIDE, .help = "From the dark end"},
    {"y", EVO_F64, AT(y), .max = SIDE, .help = "From the top"},
    {"shade", EVO_F64, AT(shade), EVO_HERITABLE, .max = 1, .help = "From black to white"},
    {"contrast", EVO_F64, AT(contrast), EVO_STATISTIC, .max = 1, .help = "With the bark"},
};

static const evo_table tables[] = {{"moths", EVO_AGENTS, AT(moths), EVO_ARRAY(columns), "All"}};

static double nudge(double value, double size, double most, evo_random *random)
{
    return fmin(fmax(value + size * evo_random_normal(random), 0), most);
}

static void rest(const world *w, size_t row, double x, double y)
{
    w->x[row] = x;
    w->y[row] = y;
    w->contrast[row] = fabs(w->shade[row] - x / SIDE);
}

static void start(evo_step *step)
{
    const world *w = evo_step_state(step);
    evo_step_add(step, MOTHS, (size_t)w->founders);
    for (size_t row = 0; row < w->moths.count; row++) {
        evo_random random = evo_step_random(step, DRAW_START, w->moths.id[row]);
        double x = evo_random_uniform(&random, 0, SIDE);
        double y = evo_random_uniform(&random, 0, SIDE);
        w->shade[row] = evo_random_uniform(&random, 0, 1);
        const evo_genome *given = evo_step_founder_genome(step, row);
        if (given)
            evo_step_set_genome(step, row, given);
        rest(w, row, x, y);
    }
}

static void fly_and_be_seen(evo_step *step, const world *w)
{
    uint8_t *eaten = evo_step_scratch(step, w->moths.count, sizeof *eaten);
    for (size_t row = 0; eaten && row < w->moths.count; row++) {
        evo_random random = evo_step_random(step, DRAW_DAY, w->moths.id[row]);
        double x = nudge(w->x[row], 0.5, SIDE, &random);
        rest(w, row, x, nudge(w->y[row], 0.5, SIDE, &random));
        eaten[row] = evo_random_chance(&random, w->predation * w->contrast[row]);
    }
    evo_step_remove(step, MOTHS, eaten);
}

// Any survivor is as likely to breed as another, unless the user's `selection` goes by the scores.
static void breed(evo_step *step, const world *w)
{
    size_t count = w->moths.count, picked;
    size_t *rows = evo_step_scratch(step, count, sizeof *rows);
    double *scores = evo_step_scratch(step, count, sizeof *scores);
    for (size_t row = 0; scores && row < count; row++) {
        rows[row] = row;
        scores[row] = 1 - w->contrast[row];
    }
    evo_candidates all = {sizeof all, MOTHS, rows, scores, count, .rule = "uniform"};
    all.wanted = count > 0 && count < (size_t)w->founders ? (size_t)w->founders - count : 0;
    all.repeats = true;
    all.random = evo_step_random(step, DRAW_PARENTS, 0);
    const size_t *parents = evo_step_select(step, &all, &picked);
    for (size_t i = 0; i < picked; i++) {
        size_t parent = parents[i], child = evo_step_add_child(step, parent, EVO_NO_ROW);
        if (child == EVO_NO_ROW)
            return;
        evo_random random = evo_step_random(step, DRAW_MUTATION, w->moths.id[child]);
        w->shade[child] = nudge(w->shade[parent], w->mutation_size, 1, &random);
        rest(w, child, w->x[parent], w->y[parent]);
    }
}

static void step(evo_step *step)
{
    fly_and_be_seen(step, evo_step_state(step));
    breed(step, evo_step_state(step));
}

evo_status evo_plugin_v1(evo_registry *registry, evo_error *error)
{
    static const char *const causes[] = {"eaten", NULL};
    const evo_model_def moths = {
        .size = sizeof moths,
        .name = "moths",
        .help = "Moths come to match the bark that they rest on",
        .rules_version = 2,
        .state_size = sizeof(world),
        .params = EVO_ARRAY(params),
        .tables = EVO_ARRAY(tables),
        .causes = causes,
        .start = start,
        .step = step,
    };
    return evo_registry_add_model(registry, &moths, error);
}
