// A variant that walks into whatever is ahead, or picks an action that critters does not know.
#include "worlds.h"

#define EVO_VARIANT_ENTRY add_reckless
#include <evosim/rules/variant.h>

#define MORE_PARAMS(PARAM, FIXED) PARAM(bool, dances, false, 0, 1, "It picks the new action")
#define MORE_ACTIONS(ACTION) ACTION(dance)

static void barge(evo_ctx *c, agent *me, int choice);
#define INSTEAD_OF_act EVO_USE(barge)

// NOLINTBEGIN(bugprone-suspicious-include)
#include "critters/rules.c"

#include "critters/import.c"
// NOLINTEND(bugprone-suspicious-include)

static void barge(evo_ctx *c, agent *me, int choice)
{
    if (c->params.dances)
        act(c, me, EVO_ACTION(dance));
    else
        evo_claim_cell(c, evo_cell_toward(c, 1, 0));
}

EVO_VARIANT(reckless, "Critters that stop at nothing")
{
}

// Every cell holds a wall or a critter.
static void assert_step_leaves(const char *settings, double energy, bool all_walls)
{
    evo_registry *registry;
    evo_world *made;
    assert_ok(evo_registry_create(&registry, &error));
    assert_ok(add_reckless(registry, &error));
    settings = formatted("width=8 height=8 founders=32 start_walls=32 start_food=0 %s", settings);
    assert_ok(try_world(registry, "reckless", settings, 1, &made));
    assert_ok(evo_world_step(made, 1, &error));
    ck_assert_double_eq(mean_of(made, "energy"), energy);
    ck_assert((statistic_of(made, "walls") == 32) == all_walls);
    evo_world_destroy(made);
    evo_registry_destroy(registry);
}

START_TEST(wall_or_critter_in_a_cell_that_is_won_is_no_meal)
{
    assert_step_leaves("", 40, false);
}
END_TEST

START_TEST(unknown_action_is_a_rest)
{
    assert_step_leaves("dances=on stay_cost=7", 33, true);
}
END_TEST

TESTS(wall_or_critter_in_a_cell_that_is_won_is_no_meal, unknown_action_is_a_rest)
