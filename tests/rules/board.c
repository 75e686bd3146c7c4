// Rules read what host code has written to the board.
#define KINDS(KIND) KIND(runner, 300, 0, 0x123456)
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

EVO_WORLD(stage, "Runners")
{
    EVO_HOST(add_up);
    EVO_EACH(compare);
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

TESTS(rule_reads_what_the_host_wrote_in_that_step)
