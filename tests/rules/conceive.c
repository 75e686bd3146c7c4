// Host code that breeds with the engine's heredity; and what hears of each phase.
#define PLANE 16, 16, EVO_WRAPPED
#define PARAMS(PARAM, FIXED)                               \
    PARAM(int, mate, -1, -1, 99, "The mate's row, if any") \
    FIXED(bool, listed, true, 0, 1, "It lists EVO_CONCEIVE")
#define KINDS(KIND) KIND(plant, 2, 0, 0x123456)
#define FIELDS(FIELD) FIELD(int, seen, 0, 0, 99, "Neighbours") FIELD(int, mark, 0, 0, 9, "Is young")
#define GENES(GENE) GENE(double, size, -1e6, 1e6, 1, 1, "Always mutates")
#include <evosim/rules.h>

static int attempts, standing;

static void sow(evo_step *step)
{
    const world *w = evo_step_state(step);
    const size_t parents[] = {0, 0}, mates[] = {(size_t)w->params.mate, 1};
    for (int call = 0; call < 2; call++)
        evo_step_breed(step, parents, w->params.mate < 0 ? NULL : mates, 2);
}

static void sprout(evo_ctx *c, agent *child, agent *parent)
{
    child->mark = parent->mark = 1;
}

static void look(evo_ctx *c, agent *me)
{
    me->seen = evo_count(c, plant, 1);
}

static void audit(evo_step *step, const char *phase, bool stands)
{
    attempts += strcmp(phase, "look") == 0;
    standing += strcmp(phase, "look") == 0 && stands;
}

EVO_WORLD(stage, "Plants that a gardener sows")
{
    EVOI_PLAN(evoi_p->audit = audit);
    EVO_HOST(sow);
    EVO_EACH(look);
    if (c->params.listed)
        EVO_CONCEIVE(sprout);
}

#include "stage.h"

START_TEST(each_child_of_host_code_has_mutations_of_its_own)
{
    evo_world *made = stage("", 1);
    ck_assert_uint_eq(evo_world_population(made), 6);
    ck_assert(sum_of(made, NULL, "mark") == 4 && sum_of(made, NULL, "parent") == 4);
    const double *sizes = column_of(made, NULL, "size");
    for (size_t row = 2; row < 6; row++) {
        ck_assert(fabs(sizes[row] - sizes[0]) < 6);
        for (size_t other = 0; other < row; other++)
            ck_assert(sizes[row] != sizes[other]);
    }
    ck_assert(sum_of(stage("mate=1", 1), NULL, "mate") == 4 * 2);
}
END_TEST

START_TEST(host_code_is_refused_a_row_or_a_rule_that_is_not_there)
{
    ck_assert_int_eq(evo_world_step(stage("mate=2", 0), 1, &error), EVO_CALLBACK);
    ck_assert(strstr(error.message, "a row that no agent has"));
    ck_assert_int_eq(evo_world_step(stage("listed=false", 0), 1, &error), EVO_CALLBACK);
    ck_assert(strstr(error.message, "lists no EVO_CONCEIVE"));
}
END_TEST

START_TEST(only_the_last_attempt_at_a_phase_stands)
{
    attempts = standing = 0;
    stage("", 3);
    ck_assert_int_gt(attempts, 3);
    ck_assert_int_eq(standing, 3);
}
END_TEST

START_TEST(trace_shows_an_agent_after_each_phase_and_changes_nothing)
{
    evo_world *made = stage("", 0);
    uint64_t hash = evo_world_hash(made);
    evo_buffer text = {0};
    assert_ok(evo_world_trace(made, 1, &text, &error));
    const char *before = strstr(text.data, "\n(before),"), *sown = strstr(text.data, "\nsow,");
    ck_assert(strstr(text.data, "phase,death,x,y,") == text.data && before && sown);
    ck_assert(strstr(before, ",0\nsow,") && strstr(sown, ",4\nlook,")); // its children
    ck_assert(evo_world_hash(made) == hash);
    ck_assert_int_eq(evo_world_trace(made, 3, &text, &error), EVO_INVALID);
    evo_buffer_free(&text);
}
END_TEST

TESTS(trace_shows_an_agent_after_each_phase_and_changes_nothing,
      each_child_of_host_code_has_mutations_of_its_own,
      host_code_is_refused_a_row_or_a_rule_that_is_not_there,
      only_the_last_attempt_at_a_phase_stands)
