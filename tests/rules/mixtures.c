// Lists of phases that change with time and parameters, and rules that ask for what they may not.
#define GRID 60, 60, EVO_WRAPPED
#define PARAMS(PARAM, FIXED)                       \
    FIXED(int, founders, 50, 0, 1e6, "Ants")       \
    FIXED(int, scene, 0, 0, 99, "Which rules run") \
    PARAM(int, links, 8, 1, 4000, "Of a brain")
#define KINDS(KIND) KIND(ant, c->params.founders, 0, 0xffffff)
#define FIELDS(FIELD) FIELD(float, said, 1, -1e6, 1e6, "Its action, or its neighbours")
#define GENES(GENE) GENE(int64_t, wide, 0, 1e12, 0, 0, "Too wide for an int")
#define SENSES(SENSE, ARRAY) SENSE(step)
#define ACTIONS(ACTION) ACTION(say)
#define CAUSES(CAUSE) CAUSE(fright)
#include <evosim/rules.h>

enum {
    SEASONS,
    GENERATIONS,
    REFORM,
    DULL,
    WIND,
    STRAY,
    MEDDLE,
    FAINT,
    SNATCH,
    BRIBE,
    DOWRY,
    STILLBORN
};

static void give(evo_ctx *c, agent *me)
{
    evo_add(c, me, said, 1);
}

static void hatch(evo_ctx *c, agent *me)
{
    if (c->params.scene == DOWRY)
        give(c, me);
    if (c->params.scene == STILLBORN)
        evo_die(c, fright);
}

static void sense(evo_ctx *c, const agent *me, senses *in)
{
    in->step = 1;
    if (c->params.scene == MEDDLE)
        evo_add(c, me, said, 1);
    if (c->params.scene == FAINT)
        evo_die(c, fright);
    if (c->params.scene == SNATCH)
        evo_claim_cell(c, evo_here(c));
}

static void act(evo_ctx *c, agent *me, const actions *out)
{
    me->said = c->params.scene == WIND ? (float)evo_count(c, ant, 2) : out->say;
    evo_breed(c, c->params.scene == STRAY);
}

static void bear(evo_ctx *c, agent *child, agent *parent)
{
    if (c->params.scene == STRAY)
        evo_claim_cell(c, EVO_OUTSIDE);
}

static uint32_t colour(evo_ctx *c, const agent *me)
{
    evo_breed(c, c->params.scene == BRIBE);
    return 0;
}

static void blow(evo_step *step)
{
    world *w = evo_step_state(step);
    for (size_t row = 0; row < w->agents.count; row++)
        w->x[row] += 7;
}

EVO_WORLD(stage, "One mixture")
{
    int scene = c->params.scene;
    if (scene == REFORM)
        EVO_DENSE(2, 0);
    else
        EVO_SPARSE(2, c->params.links);
    EVO_NEURONS(EVO_ACTIVATION_SIGMOID);
    if (scene == DULL)
        EVO_MINDLESS(ant);
    if (scene == SEASONS && c->time % 2 == 0)
        EVO_EACH(give);
    if (scene == WIND)
        EVO_HOST(blow);
    EVO_THINK(sense, act);
    EVO_BIRTHS(bear);
    if (scene == GENERATIONS)
        EVO_GENERATION(bear, 1);
    EVO_COLOUR(colour);
    EVO_FOUND(hatch);
}

#include "stage.h"

static evo_world *scene(int which, uint64_t steps)
{
    return stage(formatted("scene=%d", which), steps);
}

START_TEST(phase_may_come_and_go_before_one_that_senses)
{
    assert_ok(check_stage("", 4));
}
END_TEST

START_TEST(generation_that_a_parameter_turns_on_replaces_its_parents)
{
    evo_world *made = scene(GENERATIONS, 3);
    ck_assert(evo_world_population(made) == 50 && mean_of(made, "generation") == 3);
}
END_TEST

START_TEST(brains_cannot_change_their_form_or_size)
{
    evo_world *made = scene(SEASONS, 1);
    assert_fails(evo_world_set(made, "links", "4000", &error), EVO_INVALID, "only on FIXED");
    assert_ok(evo_world_step(made, 1, &error));
    assert_fails(try_stage("stage", formatted("scene=%d", REFORM), &made), EVO_INVALID,
                 "their form may depend on no parameter");
}
END_TEST

START_TEST(mindless_do_nothing_whatever_the_neurons)
{
    ck_assert(mean_of(scene(DULL, 1), "said") == 0);
}
END_TEST

START_TEST(agents_that_host_code_moves_over_an_edge_are_found)
{
    assert_ok(check_stage(formatted("scene=%d founders=500", WIND), 1));
}
END_TEST

START_TEST(child_that_claims_no_cell_of_the_world_is_not_born)
{
    ck_assert_uint_eq(evo_world_population(scene(STRAY, 1)), 50);
}
END_TEST

// The mean of 2,000 has a deviation of 0.0065e12.
START_TEST(founders_fill_the_range_of_a_wide_gene)
{
    ck_assert_double_eq_tol(mean_of(stage("founders=2000", 0), "wide"), 0.5e12, 4 * 0.0065e12);
}
END_TEST

static evo_status ignore(evo_shape_type type, const evo_shape *shapes, size_t count, void *user,
                         evo_error *problem)
{
    return EVO_OK;
}

START_TEST(rule_that_only_looks_may_not_act)
{
    for (int which = MEDDLE; which <= SNATCH; which++)
        assert_fails(evo_world_step(scene(which, 0), 1, &error), EVO_CALLBACK, "the rule sense");
    evo_world *made;
    for (int which = DOWRY; which <= STILLBORN; which++)
        assert_fails(try_stage("stage", formatted("scene=%d", which), &made), EVO_CALLBACK,
                     "the rule hatch");
    evo_renderer *renderer;
    assert_ok(evo_renderer_create(NULL, ignore, NULL, &renderer, &error));
    assert_fails(evo_world_draw(scene(BRIBE, 0), renderer, &error), EVO_CALLBACK,
                 "the rule colour");
    evo_renderer_destroy(renderer);
}
END_TEST

START_TEST(sense_does_not_take_the_name_of_a_column_of_decisions)
{
    assert_contains(report_of(scene(SEASONS, 0), "decisions", ""), "step,id,in_step,out_say\n");
}
END_TEST

START_TEST(range_must_fit_its_type)
{
    const evoi_item wrong[] = {{"fat", EVOI_A_FIELD, EVO_U8, .max = 1000},
                               {"fat", EVOI_A_LAYER, EVO_I32, .max = 1e10},
                               {"fat", EVOI_A_GENE, EVO_U16, .min = -1},
                               {"fat", EVOI_AN_INPUT, EVO_F32, .min = 9, .max = 1}};
    for (size_t i = 0; i < COUNT(wrong); i++) {
        evoi_declarations declared = {EVOI_LAYOUT_VERSION, "stage", "", &wrong[i], .item_count = 1};
        assert_fails(evo_registry_add_rules(built_ins(), &declared, &error), EVO_INVALID,
                     "the range of fat");
    }
}
END_TEST

TESTS(phase_may_come_and_go_before_one_that_senses,
      generation_that_a_parameter_turns_on_replaces_its_parents,
      brains_cannot_change_their_form_or_size, mindless_do_nothing_whatever_the_neurons,
      agents_that_host_code_moves_over_an_edge_are_found,
      child_that_claims_no_cell_of_the_world_is_not_born, founders_fill_the_range_of_a_wide_gene,
      rule_that_only_looks_may_not_act, sense_does_not_take_the_name_of_a_column_of_decisions,
      range_must_fit_its_type)
