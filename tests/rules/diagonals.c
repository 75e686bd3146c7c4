// A grid with eight headings, patches of cells, a derived layer, and the end of a generation.
#define GRID 6, 5, EVO_WALLED
#define DIAGONALS
#define KINDS(KIND) KIND(ant, 64, 0, 0xffffff)
#define FIELDS(FIELD)                                                   \
    FIELD(int, merit, 0, 0, 1e6, "The first field is the merit")        \
    FIELD(int, faults, 0, 0, 1e6, "Cells of its patch that were wrong") \
    FIELD(int, front, 0, -1, 99, "The cell in front")                   \
    FIELD(float, far, 0, -9, 9, "How far ahead the origin lies")        \
    FIELD(float, urge, 0, -99, 99, "Its brain's output")                \
    FIELD(int64_t, last_gene, 0, 0, 0x1p32, "Of its brain")
#define LAYERS(LAYER)                                   \
    LAYER(int, number, 0, 99, 0x808080, "Counts cells") \
    LAYER(int, twice, 0, 198, EVO_DERIVED_LAYER, "Follows from the number")
#define SENSES(SENSE, ARRAY) SENSE(one)
#define ACTIONS(ACTION) ACTION(urge)
#define CAUSES(CAUSE) CAUSE(odd)
#include <evosim/rules.h>

static void lay(evo_ctx *c, cell *here)
{
    here->number = 1 + here->y * 6 + here->x;
}

static void develop(evo_ctx *c, agent *me)
{
    me->last_gene = evo_link_gene(c, me, evo_link_count(c) - 1) + evo_link_gene(c, me, 3);
}

static void sense(evo_ctx *c, const agent *me, senses *in)
{
    in->one = 1;
}

static void act(evo_ctx *c, agent *me, const actions *out)
{
    int patch[3][4];
    evo_patch(c, number, patch);
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 4; i++)
            me->faults +=
                patch[j][i] != evo_layer(c, number, evo_cell_at(c, me->x + i - 2, me->y + j - 1));
    evo_turn(c, 1);
    me->front = evo_cell_toward(c, 1, 0);
    me->far = evo_spot(c, 0, 0).ahead;
    me->urge = out->urge;
    me->merit = (int)me->id;
}

static void retire(evo_ctx *c, agent *me)
{
    if (me->id % 2)
        evo_die(c, odd);
}

static void bear(evo_ctx *c, agent *child, agent *parent)
{
}

static void rebuild(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (int i = 0; i < 30; i++)
        w->twice[i] = 2 * w->number[i];
}

static void define(evo_model_def *def)
{
    def->rebuild = rebuild;
    evo_define_column(def, "brain", EVO_HERITABLE, NULL)->name = "wiring";
}

EVO_WORLD(stage, "Ants")
{
    EVO_DEFINE(define);
    EVO_SPARSE(0, 3);
    EVO_LINEAR_OUTPUTS();
    EVO_SELECTION("truncation:0");
    EVO_LAY(lay);
    EVO_DEVELOP(develop);
    EVO_RETIRE(retire);
    EVO_THINK(sense, act);
    EVO_GENERATION(bear, 2);
}

#include "stage.h"

START_TEST(body_turns_by_eighths_and_its_frame_keeps_lengths)
{
    const double *before = column_of(stage("", 0), NULL, "heading");
    evo_world *made = stage("", 1);
    const double *x = column_of(made, NULL, "x"), *y = column_of(made, NULL, "y");
    const double *ahead = column_of(made, NULL, "front"), *far = column_of(made, NULL, "far");
    unsigned seen = 0;
    for (size_t row = 0; row < 64; row++) {
        double angle = (before[row] - 1) * EVO_PI / 4;
        double to_x = x[row] + round(cos(angle)), to_y = y[row] + round(sin(angle));
        ck_assert_double_eq(ahead[row],
                            to_x < 0 || to_x > 5 || to_y < 0 || to_y > 4 ? -1 : to_y * 6 + to_x);
        ck_assert_double_eq_tol(far[row], -x[row] * cos(angle) - y[row] * sin(angle), 1e-5);
        seen |= 1u << (int)before[row];
    }
    ck_assert_uint_eq(seen, 255);
}
END_TEST

START_TEST(patch_holds_the_cells_around_and_0_beyond_a_wall)
{
    ck_assert_double_eq(sum_of(stage("", 1), "agents", "faults"), 0);
}
END_TEST

START_TEST(rules_read_links_whose_outputs_are_plain_sums)
{
    evo_world *made = stage("", 1);
    const double *genes = column_of(made, NULL, "wiring"), *urge = column_of(made, NULL, "urge");
    const double *last = column_of(made, NULL, "last_gene");
    for (size_t row = 0; row < 64; row++, genes += 3) {
        double sum = 0;
        for (size_t i = 0; i < 3; i++)
            sum += (int16_t)((uint32_t)genes[i] >> 16) / 8192.0;
        ck_assert_double_eq(urge[row], sum);
        ck_assert_double_eq(last[row], genes[2]);
    }
    assert_ok(check_stage("", 5));
}
END_TEST

START_TEST(derived_layer_follows_paint_and_cannot_be_painted)
{
    evo_world *made = stage("", 0);
    ck_assert_double_eq(sum_of(made, "cells", "twice"), 30 * 31);
    assert_ok(try_command(made, "paint", "x=0 y=0 radius=9 number=2"));
    ck_assert_double_eq(sum_of(made, "cells", "twice"), 30 * 4);
    assert_fails(try_command(made, "paint", "x=0 y=0 twice=2"), EVO_INVALID, "twice");
}
END_TEST

START_TEST(generation_has_its_own_selection_and_causes_of_death)
{
    evo_world *made = stage("", 2);
    ck_assert_double_eq(mean_of(made, "parent"), 64);
    ck_assert_double_eq(statistic_of(made, "deaths_odd"), 32);
    ck_assert_double_eq(statistic_of(made, "deaths_removed"), 32);
}
END_TEST

TESTS(body_turns_by_eighths_and_its_frame_keeps_lengths,
      patch_holds_the_cells_around_and_0_beyond_a_wall,
      rules_read_links_whose_outputs_are_plain_sums,
      derived_layer_follows_paint_and_cannot_be_painted,
      generation_has_its_own_selection_and_causes_of_death)
