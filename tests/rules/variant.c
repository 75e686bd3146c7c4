// A variant of the savanna that adds to its lists, and replaces and adds rules.
#include "worlds.h"

#define EVO_VARIANT_ENTRY add_shy
#include <evosim/rules/variant.h>

#define HIDDEN 3
#define MORE_PARAMS(PARAM, FIXED) PARAM(float, glare, 0.25, 0, 1, "What it senses")
#define MORE_FIELDS(FIELD) \
    FIELD(float, hiding, 0, -1, 1, "Its action") FIELD(float, late, 1, -1, 1, "The same, too late")
#define MORE_LAYERS(LAYER) LAYER(int, tracks, 2, 1000000, 0x808080, "Footsteps")
#define MORE_SENSES(SENSE, ARRAY) SENSE(glare)
#define MORE_ACTIONS(ACTION) ACTION(hide)
#define MORE_CAUSES(CAUSE) CAUSE(shame)

static void look_up(evo_ctx *c, agent *me, senses *in);
static void act_shyly(evo_ctx *c, agent *me, const senses *in);
#define INSTEAD_OF_look EVO_USE(look_up)
#define INSTEAD_OF_act EVO_USE(act_shyly)

// NOLINTBEGIN(bugprone-suspicious-include)
#include "savanna/rules.c"

#include "savanna/look.c"
// NOLINTEND(bugprone-suspicious-include)

static void look_up(evo_ctx *c, agent *me, senses *in)
{
    look(c, me, in);
    in->glare = c->params.glare;
}

static void act_shyly(evo_ctx *c, agent *me, const senses *in)
{
    act(c, me, in);
    me->hiding = evo_actions(c).hide;
}

static void tread(evo_ctx *c, agent *me)
{
    me->late = evo_actions(c).hide;
    evo_deposit(c, tracks, evo_here(c), 1);
    if (me->id == 1)
        evo_die(c, shame);
}

static bool founds_twice, steps_itself;

static void stand_still(evo_step *step)
{
}

static void replace_step(evo_model_def *def)
{
    def->step = stand_still;
}

EVO_VARIANT(shy, "A savanna whose animals hide")
{
    EVO_EACH(tread);
    EVO_LINEAR_OUTPUTS();
    if (founds_twice)
        EVO_FOUND(tread);
    if (steps_itself)
        EVO_DEFINE(replace_step);
}

static evo_world *make_shy(evo_registry **registry)
{
    evo_world *made;
    assert_ok(evo_registry_create(registry, &error));
    assert_ok(add_shy(*registry, &error));
    assert_ok(try_world(*registry, "shy", "width=16 height=16 founders=8", 1, &made));
    return made;
}

static size_t length_of(const evo_world *made, const char *name)
{
    size_t i = 0;
    while (strcmp(evo_world_column(made, NULL, i)->name, name) != 0)
        i++;
    return evo_world_column(made, NULL, i)->length;
}

START_TEST(variant_has_its_parents_declarations_and_its_own)
{
    evo_registry *registry;
    evo_world *made = make_shy(&registry);
    ck_assert_str_eq(evo_model_rules(evo_world_model(made))->name, "shy");
    ck_assert_str_eq(evo_model_sense(evo_world_model(made), 19), "glare");
    ck_assert_uint_eq(length_of(made, "reflexes"), 20);
    ck_assert_uint_eq(length_of(made, "neurons"), (size_t)23 * 3);
    assert_ok(evo_world_step(made, 1, &error));
    ck_assert_double_eq(statistic_of(made, "deaths_shame"), 1);
    ck_assert_double_eq(statistic_of(made, "tracks_mean"), 2 + 8 / 256.0);
    evo_world_destroy(made);
    evo_registry_destroy(registry);
}
END_TEST

START_TEST(new_action_follows_from_new_sense_in_the_rule_that_acts)
{
    evo_registry *registry;
    evo_world *made = make_shy(&registry);
    double weights[8][21] = {{0}};
    for (size_t row = 0; row < 8; row++)
        weights[row][19] = 2;
    assert_ok(evo_world_set_column(made, NULL, "brain", (double *)weights,
                                   sizeof weights / sizeof(double), NULL, &error));
    assert_ok(evo_world_step(made, 1, &error));
    ck_assert_double_eq(mean_of(made, "hiding"), 0.5);
    ck_assert_double_eq(mean_of(made, "late"), 0);
    ck_assert(strstr(report_of(made, "decisions", ""), ",0.25,0.5\n"));
    evo_world_destroy(made);
    evo_registry_destroy(registry);
}
END_TEST

START_TEST(rule_that_would_never_run_is_refused)
{
    evo_registry *registry;
    assert_ok(evo_registry_create(&registry, &error));
    founds_twice = true;
    evo_status status = add_shy(registry, &error);
    founds_twice = false;
    assert_fails(status, EVO_INVALID, "tread would never run");
    steps_itself = true;
    status = add_shy(registry, &error);
    steps_itself = false;
    assert_fails(status, EVO_INVALID, "a step of its own");
    evo_registry_destroy(registry);
}
END_TEST

TESTS(variant_has_its_parents_declarations_and_its_own,
      new_action_follows_from_new_sense_in_the_rule_that_acts, rule_that_would_never_run_is_refused)
