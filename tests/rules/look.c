// What the statements that are only for users give them: labels, brushes, counts and reports.
#define GRID 4, 2, EVO_WALLED
#define PARAMS(PARAM, FIXED)                   \
    PARAM(int, low, 1, 0, 9, "The lesser one") \
    PARAM(int, high, 2, 0, 9, "The greater one")
#define KINDS(KIND) KIND(walker, 1, 0, 0xffffff) KIND(stone, 1, 0, 0x808080)
#define FIELDS(FIELD)                                 \
    FIELD(float, load, 0.25, 0, 1, "What it carries") \
    FIELD(int64_t, tag, 0, -0x1p62, 0x1p62, "Wider than a double")
#define INPUTS(INPUT) INPUT(uint64_t, key, 0, 0, 0x1p62, "Likewise")
#define LAYERS(LAYER)                                   \
    LAYER(float, damp, 0, 1, 0x0000ff, "How wet it is") \
    LAYER(uint8_t, ground, 0, 3, 0, "What it is made of")
#define SENSES(SENSE, ARRAY) SENSE(load) ARRAY(noise, 2)
#define ACTIONS(ACTION) ACTION(load)
#include <evosim/rules.h>

enum { SAND, MUD, ROCK, TAKEN };
static enum {
    SOUND,
    TOO_FEW,
    TWO_LAYERS,
    HIDDEN_FIRST,
    COUNT_OF_REALS,
    NO_SUCH_LAYER,
    NO_SUCH_LABEL,
    TOO_DAMP,
    TOO_MANY
} fault;

static void found(evo_ctx *c, agent *me)
{
    me->x = 3, me->y = me->kind, me->heading = 3;
    evo_put(c, ground, evo_here(c), TAKEN);
}

static void sense(evo_ctx *c, const agent *me, senses *in)
{
    in->load = me->load;
    in->noise[1] = 7;
}

static void act(evo_ctx *c, agent *me, const actions *out)
{
    me->load = 0.5f + 0.5f * out->load;
}

static void draw_flag(evo_step *step, evo_shape flag)
{
    flag.x2 = flag.y2 = 1;
    evo_step_shape(step, EVO_SHAPE_CELL, &flag);
}

EVO_WORLD(stage, "Walkers")
{
    EVO_REQUIRE(c->params.low < c->params.high, "low is %d, which is too high", c->params.low);
    EVO_RECURRENT(3, 2);
    EVO_MINDLESS(stone);
    EVO_FOUND(found);
    EVO_THINK(sense, act);

    EVO_LABEL(ground, sand, 0, 0x202000);
    if (fault == HIDDEN_FIRST)
        EVO_LABEL(ground, mud, '~', 0);
    else if (fault == TWO_LAYERS)
        EVO_LABEL(damp, mud, '~', 0x402000);
    else if (fault != TOO_FEW)
        EVO_LABEL(ground, mud, '~', 0x402000);
    EVO_LABEL(ground, rock, '#', 0x606060);
    EVO_LABEL(ground, taken, 0, 0);
    EVO_COUNT(soft, ground, SAND, MUD, "Cells of sand or mud");
    if (fault == COUNT_OF_REALS)
        EVO_COUNT(dry, damp, 0, 0, "Cells that are dry");
    if (fault == NO_SUCH_LAYER)
        EVO_BRUSH(rain, "dam=1");
    if (fault == NO_SUCH_LABEL)
        EVO_BRUSH(dig, "with=hole");
    if (fault == TOO_DAMP)
        EVO_BRUSH(flood, "with=mud damp=2");
    EVO_DECORATE(draw_flag, flag, 'F', 0xff0000);
    for (int i = 0; i < (fault == TOO_MANY ? 100 : 1); i++)
        EVO_PRESET(tall, "high=9", "With room to spare");
    EVO_HEADLINES("soft", "walker_count");
    EVO_PACE(5);
}

#include "stage.h"

#include <stdlib.h>

START_TEST(paint_takes_a_label_or_a_number_and_spares_what_has_no_colour)
{
    evo_world *made = stage("", 0);
    assert_ok(try_command(made, "paint", "x=2 y=0 radius=1 with=rock"));
    assert_ok(try_command(made, "paint", "x=0 y=1 with=mud damp=0.5"));
    assert_ok(try_command(made, "paint", "x=3 y=1 radius=1 damp=1"));
    ck_assert_mem_eq(column_of(made, "cells", "ground"),
                     ((double[]){SAND, ROCK, ROCK, TAKEN, MUD, SAND, ROCK, TAKEN}),
                     8 * sizeof(double));
    ck_assert(sum_of(made, "cells", "damp") == 3.5 && statistic_of(made, "soft") == 3);
    assert_fails(try_command(made, "paint", "x=0 y=0"), EVO_INVALID, "such as one for damp");
    assert_fails(try_command(made, "paint", "x=0 y=0 with=taken"), EVO_INVALID, "taken");
    assert_fails(try_command(made, "paint", "x=0 y=0 ground=3"), EVO_INVALID, "ground");
}
END_TEST

START_TEST(cell_tells_of_the_layers_and_of_who_stands_there)
{
    evo_world *made = stage("", 0);
    ck_assert_str_eq(report_of(made, "cell", "x=0.9 y=1"), "damp 0\nsand\n");
    ck_assert_str_eq(report_of(made, "cell", "x=3 y=0"),
                     "damp 0\nwalker 1\nheading left\nload 0.25\ntag 0\n"
                     "senses load 0.25\nsenses noise_0 0\nsenses noise_1 7\n");
}
END_TEST

START_TEST(decisions_foretell_the_step_and_leave_memories_alone)
{
    evo_world *made = stage("", 2);
    uint64_t hash = evo_world_hash(made);
    const char *table = report_of(made, "decisions", "");
    assert_contains(table, "step,id,load,noise_0,noise_1,out_load\n2,1,");
    float output = strtof(strrchr(table, ',') + 1, NULL); // the stone has no line
    ck_assert(evo_world_hash(made) == hash);
    assert_ok(evo_world_step(made, 1, &error));
    ck_assert(output != 0 && column_of(made, NULL, "load")[0] == 0.5f + 0.5f * output);
}
END_TEST

START_TEST(model_lists_what_was_declared)
{
    const evo_model *model = evo_world_model(stage("preset=tall low=8", 0));
    ck_assert(evo_model_pace(model) == 5);
    ck_assert_str_eq(evo_model_headline(model, 0), "soft");
    evo_buffer names = {0};
    for (size_t i = 0; evo_model_legend(model, i); i++)
        evo_buffer_print(&names, "%s ", evo_model_legend(model, i)->name);
    for (size_t i = 0; evo_model_control(model, i); i++)
        evo_buffer_print(&names, "/%s", evo_model_control(model, i)->name);
    ck_assert_str_eq(names.data, "walker stone sand mud rock damp flag "
                                 "/sand/mud/rock/damp/no_damp/cell");
    evo_buffer_free(&names);
}
END_TEST

START_TEST(requirement_holds_at_the_start_and_in_mid_run)
{
    evo_world *made;
    assert_fails(try_stage("stage", "low=5", &made), EVO_INVALID, "low is 5, which is too high");
    made = stage("", 1);
    assert_fails(evo_world_set(made, "low", "2", &error), EVO_INVALID, "low is 2");
    ck_assert_str_eq(evo_world_get(made, "low"), "1");
    assert_ok(evo_world_step(made, 1, &error));
}
END_TEST

START_TEST(whole_number_is_set_exactly_or_refused)
{
    evo_world *made = stage("", 0);
    assert_ok(try_command(made, "edit", "id=1 tag=-9007199254740991"));
    assert_fails(try_command(made, "edit", "id=1 tag=9007199254740993"), EVO_INVALID,
                 "to 9007199254740991");
    assert_fails(try_command(made, "edit", "id=1 tag=-9007199254740993"), EVO_INVALID, "tag");
    ck_assert(column_of(made, NULL, "tag")[0] == 1 - 0x1p53);
    assert_fails(try_command(made, "input", "key=9007199254740993"), EVO_INVALID, "key");
    assert_fails(evo_world_input(made, "key", 0x1p53, &error), EVO_INVALID, "to 9007199254740991");
}
END_TEST

START_TEST(faulty_statements_are_refused)
{
    static const char *const complaints[] = {[TOO_FEW] = "one for each value",
                                             [TWO_LAYERS] = "only one layer",
                                             [HIDDEN_FIRST] = "must come last",
                                             [COUNT_OF_REALS] = "needs a layer of uint8_t",
                                             [NO_SUCH_LAYER] =
                                                 "control \"rain\": unknown parameter \"dam\"",
                                             [NO_SUCH_LABEL] = "with cannot be \"hole\"",
                                             [TOO_DAMP] = "damp is \"2\"",
                                             [TOO_MANY] = "more than 64"};
    evo_world *made;
    for (fault = TOO_FEW; fault <= TOO_MANY; fault++)
        assert_fails(try_stage("stage", "", &made), EVO_INVALID, complaints[fault]);
    fault = SOUND;
}
END_TEST

TESTS(whole_number_is_set_exactly_or_refused,
      paint_takes_a_label_or_a_number_and_spares_what_has_no_colour,
      cell_tells_of_the_layers_and_of_who_stands_there,
      decisions_foretell_the_step_and_leave_memories_alone, model_lists_what_was_declared,
      requirement_holds_at_the_start_and_in_mid_run, faulty_statements_are_refused)
