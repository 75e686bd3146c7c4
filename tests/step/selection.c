// A rule judges a lone candidate against its whole group.
#include "drift.h"
#include "worlds.h"

#include <math.h>

enum { MEMBERS = 2000, BANDS = 4 };

typedef struct queue {
    evo_agents agents;
    uint8_t *passed;
} queue;

static const evo_column columns[] = {{"passed", EVO_U8, offsetof(queue, passed), .max = 255}};
static const evo_table tables[] = {
    {"agents", EVO_AGENTS, offsetof(queue, agents), EVO_ARRAY(columns), "The living"}};

static double base, slope = 1;

// The rows after the members belong to another group.
static double merit_of(const evo_step *step, size_t row, const void *context)
{
    (void)step, (void)context;
    return row < MEMBERS ? base + slope * (double)row : NAN;
}

static void start(evo_step *step)
{
    evo_step_add(step, 0, MEMBERS + 500);
}

static void ask_singly(evo_step *step)
{
    for (size_t row = 0; row < MEMBERS; row++) {
        evo_candidates one = {sizeof one,
                              0,
                              &row,
                              &base,
                              1,
                              1,
                              .at_most = true,
                              .rule = "rank",
                              .random = evo_step_random(step, 0, row),
                              .merit = merit_of};
        size_t picked;
        evo_step_select(step, &one, &picked);
        ((queue *)evo_step_state(step))->passed[row] += (uint8_t)picked;
    }
}

static evo_world *queue_under(const char *rule)
{
    evo_registry *registry = registry_with(&(evo_model_def){
        .size = sizeof(evo_model_def),
        .name = "queue",
        .rules_version = 1,
        .state_size = sizeof(queue),
        .tables = EVO_ARRAY(tables),
        .start = start,
        .step = ask_singly,
    });
    evo_world *world;
    assert_ok(try_world(registry, "queue", formatted("threads=1 selection=%s", rule), 1, &world));
    evo_registry_destroy(registry);
    return world;
}

// Whether each quarter, from the worst, passes as expected, within 4.5 binomial standard errors.
static bool quarters_pass(const char *rule, const double expected[BANDS])
{
    evo_world *world = queue_under(rule);
    assert_ok(evo_world_step(world, 1, &error));
    const double *passed = column_of(world, NULL, "passed"), size = (double)MEMBERS / BANDS;
    double counts[BANDS] = {0};
    for (size_t row = 0; row < MEMBERS; row++)
        counts[row * BANDS / MEMBERS] += passed[row];
    evo_world_destroy(world);
    for (int i = 0; i < BANDS; i++)
        if (fabs(counts[i] / size - expected[i])
            > 4.5 * sqrt(expected[i] * (1 - expected[i]) / size))
            return false;
    return true;
}

START_TEST(lone_candidate_has_its_chance_in_the_group_over_that_of_the_best)
{
    const double all[] = {1, 1, 1, 1}, linear[] = {1 / 8.0, 3 / 8.0, 5 / 8.0, 7 / 8.0};
    const double square[] = {1 / 48.0, 7 / 48.0, 19 / 48.0, 37 / 48.0};
    ck_assert(quarters_pass("natural", all));
    ck_assert(quarters_pass("uniform", all));
    ck_assert(quarters_pass("truncation:0.25", (double[]){0, 0, 0, 1}));
    ck_assert(quarters_pass("rank", linear));
    ck_assert(!quarters_pass("rank:1.5", linear));
    ck_assert(quarters_pass("tournament:3", square));
    ck_assert(quarters_pass("assortative:2", square));
    base = -1e6;
    ck_assert(quarters_pass("roulette", linear));
    slope = 0;
    ck_assert(quarters_pass("truncation:0.1", (double[]){0.1, 0.1, 0.1, 0.1}));
}
END_TEST

START_TEST(asking_again_is_no_help)
{
    evo_world *world = queue_under("roulette");
    assert_ok(evo_world_step(world, 3, &error));
    const double *passed = column_of(world, NULL, "passed");
    size_t times[4] = {0};
    for (size_t row = 0; row < MEMBERS; row++)
        times[(size_t)passed[row]]++;
    ck_assert(times[0] > 0 && times[1] == 0 && times[2] == 0 && times[3] > 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(merit_that_is_not_finite_is_refused)
{
    for (int i = 0; i < 2; i++) {
        base = i ? NAN : INFINITY;
        evo_world *world = queue_under("rank");
        assert_fails(evo_world_step(world, 1, &error), EVO_CALLBACK, "row 0 of agents a merit");
        evo_world_destroy(world);
    }
}
END_TEST

TESTS(lone_candidate_has_its_chance_in_the_group_over_that_of_the_best, asking_again_is_no_help,
      merit_that_is_not_finite_is_refused)
