// Rules and host phases in turn: the board, what is checked between them, and their memory.
#include <evosim/random.h>

static uint64_t (*const library_bits)(evo_random *) = evo_random_bits;
static double (*const library_uniform)(evo_random *, double, double) = evo_random_uniform;
static bool (*const library_chance)(evo_random *, double) = evo_random_chance;

#define KINDS(KIND) KIND(runner, 300, 0, 0x123456)
#define PARAMS(PARAM, FIXED)                                     \
    PARAM(bool, trusted, false, 0, 1, "Its host is not checked") \
    PARAM(int, laps, 1, 1, 10, "Pairs of phases in a step")
#define FIELDS(FIELD) FIELD(int, lead, 0, -1000, 1000, "How far its pace is above the mean")
#define GENES(GENE) GENE(int, pace, 0, 100, 0, 0, "How fast it runs")
#define BOARD int total;
#include <evosim/rules.h>

static void add_up(evo_step *step)
{
    world *w = evo_step_state(step);
    w->board.total = 0;
    for (size_t row = 0; row < w->agents.count; row++)
        w->board.total += w->pace[row];
}

static void compare(evo_ctx *c, agent *me)
{
    me->lead = me->pace - evo_board(c)->total / 300;
    me->pace /= 2;
}

static void cheat(evo_step *step)
{
    ((const world *)evo_step_state(step))->lead[0] = 5000;
}

EVO_WORLD(stage, "Runners")
{
    if (c->params.trusted)
        EVO_TRUST_HOST();
    for (int lap = 0; lap < c->params.laps; lap++) {
        EVO_HOST(add_up);
        EVO_EACH(compare);
    }
    EVO_HOST(cheat);
}

#include "stage.h"

START_TEST(rule_reads_what_the_host_wrote_in_that_step)
{
    evo_world *made = stage("", 0);
    for (int step = 0; step < 3; step++) {
        double mean = floor(sum_of(made, NULL, "pace") / 300);
        double pace = column_of(made, NULL, "pace")[7];
        assert_ok(evo_world_step(made, 1, &error));
        ck_assert(mean > 0 && column_of(made, NULL, "lead")[7] == pace - mean);
    }
    assert_ok(check_stage("", 4));
}
END_TEST

START_TEST(only_a_trusted_host_goes_unchecked)
{
    ck_assert_double_eq(column_of(stage("", 1), NULL, "lead")[0], 1000);
    ck_assert_double_eq(column_of(stage("trusted=on", 1), NULL, "lead")[0], 5000);
}
END_TEST

START_TEST(phases_after_host_code_reuse_the_memory_of_those_before)
{
    size_t one = evo_world_memory(stage("", 3));
    ck_assert_uint_lt(evo_world_memory(stage("laps=10", 3)), one + one / 2);
}
END_TEST

START_TEST(inline_draws_are_those_of_the_library)
{
    evo_random own = evo_random_seed(1), other = own;
    ck_assert_uint_eq(evo_random_bits(&own), library_bits(&other));
    ck_assert(evo_random_uniform(&own, -2, 5) == library_uniform(&other, -2, 5));
    for (int i = 0; i < 50; i++)
        ck_assert(evo_random_chance(&own, 0.3) == library_chance(&other, 0.3));
}
END_TEST

TESTS(rule_reads_what_the_host_wrote_in_that_step, only_a_trusted_host_goes_unchecked,
      phases_after_host_code_reuse_the_memory_of_those_before,
      inline_draws_are_those_of_the_library)
