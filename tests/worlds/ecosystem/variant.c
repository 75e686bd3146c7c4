// A variant whose rules kill organisms and change their species, of which the world is not told.
#include "worlds.h"

#define EVO_VARIANT_ENTRY add_meddled
#include <evosim/rules/variant.h>

#define MORE_PARAMS(PARAM, FIXED)                                             \
    PARAM(int, when, 0, 0, 3, "Never, as they grow, as they die, or at last") \
    PARAM(int, into, -1, -1, 999, "The species that they become; -1 kills them")
#define MORE_CAUSES(CAUSE) CAUSE(struck)

static void grow_and_meddle(evo_ctx *c, agent *me);
static void meddle_and_die(evo_ctx *c, agent *me);
#define INSTEAD_OF_grow_older EVO_USE(grow_and_meddle)
#define INSTEAD_OF_die EVO_USE(meddle_and_die)

// NOLINTBEGIN(bugprone-suspicious-include)
#include "ecosystem/rules.c"

#include "ecosystem/births.c"
#include "ecosystem/look.c"
#include "ecosystem/model.c"
#include "ecosystem/species.c"
// NOLINTEND(bugprone-suspicious-include)

static void meddle(evo_ctx *c, agent *me, int when)
{
    if (c->params.when != when || me->id % 2)
        return;
    if (c->params.into < 0)
        evo_die(c, struck);
    else
        me->species = (uint16_t)c->params.into;
}

static void grow_and_meddle(evo_ctx *c, agent *me)
{
    grow_older(c, me);
    meddle(c, me, 1);
}

static void meddle_and_die(evo_ctx *c, agent *me)
{
    meddle(c, me, 2);
    die(c, me);
}

static void meddle_at_last(evo_ctx *c, agent *me)
{
    meddle(c, me, 3);
}

EVO_VARIANT(meddled, "An ecosystem in which half are struck down or transformed")
{
    EVO_EACH(meddle_at_last);
}

static evo_world *make_meddled(int when, int into)
{
    static evo_registry *registry;
    if (!registry) {
        assert_ok(evo_registry_create(&registry, &error));
        assert_ok(add_meddled(registry, &error));
    }
    evo_world *made;
    const char *settings =
        formatted("species=hare,fox abundance=0.5 death_rule=rank when=%d into=%d", when, into);
    assert_ok(try_world(registry, "meddled", settings, 1, &made));
    return made;
}

static double members_of(const evo_world *made, int species)
{
    const double *column = column_of(made, NULL, "species");
    double count = 0;
    for (size_t row = 0; row < evo_world_population(made); row++)
        count += column[row] == species;
    return count;
}

// A clone counts afresh, so it parts from a world that has counted wrongly.
START_TEST(populations_follow_a_variants_deaths_and_changes_of_species)
{
    for (int i = 0; i < 6; i++) {
        evo_world *made = make_meddled(1 + i / 2, i % 2 ? 0 : -1), *copy;
        assert_ok(evo_world_step(made, 1, &error));
        assert_ok(evo_world_clone(made, &copy, &error));
        assert_ok(evo_world_step(made, 1, &error));
        assert_ok(evo_world_step(copy, 1, &error));
        ck_assert_uint_eq(evo_world_hash(made), evo_world_hash(copy));
        ck_assert_double_eq(statistic_of(made, "rank_1"), members_of(made, 0));
        ck_assert_double_eq(statistic_of(made, "rank_2"), members_of(made, 1));
        evo_world_destroy(copy);
        evo_world_destroy(made);
    }
}
END_TEST

START_TEST(cull_takes_those_that_a_variant_has_left)
{
    evo_world *made = make_meddled(3, -1);
    assert_ok(evo_world_step(made, 1, &error));
    double hares = members_of(made, 0);
    ck_assert_double_gt(hares, 0);
    assert_ok(try_command(made, "cull", "species=hare"));
    ck_assert_double_eq(members_of(made, 0), 0);
    ck_assert_double_eq(statistic_of(made, "deaths_removed"), hares);
    evo_world_destroy(made);
}
END_TEST

START_TEST(populations_follow_a_column_that_is_set)
{
    evo_world *made = make_meddled(0, 0);
    assert_ok(evo_world_set_column(made, NULL, "species", &(double){1}, 1, NULL, &error));
    ck_assert_double_eq(statistic_of(made, "rank_2"), 330);
    assert_fails(evo_world_set_column(made, NULL, "species", &(double){2}, 1, NULL, &error),
                 EVO_INVALID, "from 0 to 1");
    assert_ok(evo_world_step(made, 1, &error));
    evo_world_destroy(made);
}
END_TEST

START_TEST(unknown_species_fails_the_step)
{
    for (int when = 1; when <= 3; when++) {
        evo_world *made = make_meddled(when, 999);
        assert_fails(evo_world_step(made, when == 3 ? 2 : 1, &error), EVO_CALLBACK,
                     "the species 999; expected one below 2");
        evo_world_destroy(made);
    }
}
END_TEST

START_TEST(unknown_species_from_a_last_phase_fails_a_command)
{
    evo_world *made = make_meddled(3, 999);
    assert_ok(evo_world_step(made, 1, &error));
    assert_fails(try_command(made, "cull", "species=hare"), EVO_CALLBACK, "the species 999");
    evo_world_destroy(made);
}
END_TEST

TESTS(populations_follow_a_variants_deaths_and_changes_of_species,
      cull_takes_those_that_a_variant_has_left, populations_follow_a_column_that_is_set,
      unknown_species_fails_the_step, unknown_species_from_a_last_phase_fails_a_command)
