// What host code learns of senses and deaths; and that usual senses never change a choice.
#define KINDS(KIND) KIND(chooser, 400, 0, 0x123456)
#define FIELDS(FIELD)                                      \
    FIELD(int, choice, 0, 0, 2, "What its rule was given") \
    FIELD(int, expected, 0, 0, 2, "What its brain says")
#define SENSES(SENSE, ARRAY) SENSE(mood) ARRAY(dark, 2) SENSE(added_later)
#define USUAL(RANGE) RANGE(mood, 0, 1) RANGE(dark, -1000, -1000)
#define ACTIONS(ACTION) ACTION(first) ACTION(second) ACTION(third)
#define CAUSES(CAUSE) CAUSE(mourned) CAUSE(forgotten)
#include <evosim/rules.h>

static evo_buffer obituary;

// In turn: all as usual, one sense outside its range, and one that has no range.
static void sense(evo_ctx *c, const agent *me, senses *in)
{
    uint64_t turn = (me->id + c->time) % 3;
    in->mood = (float)(me->id % 2);
    in->dark[0] = -1000;
    in->dark[1] = turn == 1 ? 5000 : -1000;
    in->added_later = turn == 2 ? 5000 : 0;
}

static void act(evo_ctx *c, agent *me, int choice)
{
    me->choice = choice;
    if (me->id % 50 == c->time && me->id < 200)
        evo_die(c, mourned);
    if (me->id % 50 == c->time)
        evo_die(c, forgotten);
}

static void ask_the_brains(evo_step *step)
{
    const world *w = evo_step_state(step);
    uint8_t choices[400];
    evo_step_think(step, w->networks, NULL, evo_step_senses(step), NULL, choices);
    for (size_t row = 0; row < w->agents.count; row++)
        w->expected[row] = choices[row];
}

static void mourn(evo_step *step, size_t row)
{
    evo_buffer_print(&obituary, "%d ", (int)((const world *)evo_step_state(step))->agents.id[row]);
}

static void define(evo_model_def *definition)
{
    static const char *const names[] = {"one", "two", "three", NULL};
    evo_define_column(definition, "choice", EVO_STATISTIC, names);
}

EVO_WORLD(stage, "Choosers")
{
    EVO_DEFINE(define);
    EVO_NEURONS(EVO_ACTIVATION_LINEAR);
    EVO_ON_DEATH(mourned, mourn);
    EVO_HOST(ask_the_brains);
    EVO_CHOOSE(sense, act);
}

#include "stage.h"

// Blindness makes a usual sense unusual.
START_TEST(choice_is_the_brains_whichever_sense_is_unusual)
{
    evo_world *made = stage("", 0);
    for (size_t step = 0; step < 12; step++) {
        assert_ok(evo_world_set(made, "blind", step < 6 ? "" : "dark_0", &error));
        assert_ok(evo_world_step(made, 1, &error));
        ck_assert_mem_eq(column_of(made, NULL, "choice"), column_of(made, NULL, "expected"),
                         evo_world_population(made) * sizeof(double));
        ck_assert(sum_of(made, NULL, "choice") > 0);
    }
}
END_TEST

START_TEST(host_sees_the_dead_of_one_cause_in_id_order)
{
    evo_buffer_free(&obituary);
    evo_world *made = stage("", 2);
    ck_assert_str_eq(obituary.data, "50 100 150 1 51 101 151 ");
    ck_assert(statistic_of(made, "deaths_forgotten") == 9);
}
END_TEST

START_TEST(definition_may_name_a_fields_values)
{
    const evo_column *column;
    evo_world *made = stage("", 0);
    for (size_t i = 0; strcmp((column = evo_world_column(made, NULL, i))->name, "choice") != 0;)
        i++;
    ck_assert_str_eq(column->labels[2], "three");
}
END_TEST

TESTS(choice_is_the_brains_whichever_sense_is_unusual, host_sees_the_dead_of_one_cause_in_id_order,
      definition_may_name_a_fields_values)
