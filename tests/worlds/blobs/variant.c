// A variant of giants, which have an encounter of their own.
#include "worlds.h"

#define EVO_VARIANT_ENTRY add_giants
#include <evosim/rules/variant.h>

#define MORE_ENCOUNTERS(ENCOUNTER) ENCOUNTER(quarrel)

static void swell(evo_ctx *c, agent *me);
#define INSTEAD_OF_develop EVO_USE(swell)

// NOLINTBEGIN(bugprone-suspicious-include)
#include "blobs/rules.c"

#include "blobs/host.c"
#include "blobs/look.c"
// NOLINTEND(bugprone-suspicious-include)

static void swell(evo_ctx *c, agent *me)
{
    develop(c, me);
    me->radius = 70;
}

static void grumble(evo_ctx *c, agent *me)
{
    agent nobody = evo_nobody();
    evo_tell(c, quarrel, &nobody, 0);
}

EVO_VARIANT(giants, "Blobs that are all larger than any should be")
{
    EVO_EACH(grumble);
}

static evo_world *make_giant(void)
{
    static evo_registry *registry;
    if (!registry) {
        assert_ok(evo_registry_create(&registry, &error));
        assert_ok(add_giants(registry, &error));
    }
    evo_world *made;
    assert_ok(try_world(registry, "giants", "founders=1 start_size=20", 1, &made));
    return made;
}

static evo_status keep_words(evo_world *made, const evo_event *events, size_t count, void *words,
                             evo_error *problem)
{
    snprintf(words, 80, "%s", events[count - 1].text);
    return EVO_OK;
}

START_TEST(variants_encounter_with_nobody_is_announced)
{
    char words[80] = "";
    evo_world *made = make_giant();
    assert_ok(evo_world_observe(made, EVO_EVENT_MILESTONE, keep_words, words, &error));
    assert_ok(evo_world_step(made, 1, &error));
    ck_assert_str_eq(words, "A0 had the first quarrel with nobody");
    evo_world_destroy(made);
}
END_TEST

START_TEST(variants_develop_reaches_an_edited_blob_once_a_parameter_is_set)
{
    evo_world *made = make_giant();
    ck_assert_double_eq(mean_of(made, "radius"), 70);
    assert_ok(try_command(made, "edit", "id=1 size=30"));
    ck_assert_double_eq(mean_of(made, "radius"), 30);
    assert_ok(evo_world_set(made, "light", "0.006", &error));
    ck_assert_double_eq(mean_of(made, "radius"), 70);
    evo_world_destroy(made);
}
END_TEST

START_TEST(splatter_of_a_giant_keeps_to_the_range_of_its_column)
{
    evo_world *made = make_giant();
    assert_ok(try_command(made, "disaster", "x=0 y=0 radius=10000"));
    ck_assert_double_eq(column_of(made, "splatters", "radius")[0], MAX_RADIUS);
    evo_world_destroy(made);
}
END_TEST

START_TEST(power_is_entered_by_edit_and_not_by_setting_its_column)
{
    evo_world *made = make_world("blobs", "founders=1 start_size=20", 1);
    assert_ok(try_command(made, "edit", "id=1 power=100"));
    ck_assert_double_eq(statistic_of(made, "income_added"), 100);
    assert_ok(evo_world_set_column(made, NULL, "power", &(double){500}, 1, NULL, &error));
    ck_assert_double_eq(statistic_of(made, "stock"), 500);
    ck_assert_double_eq(statistic_of(made, "income_added"), 100);
    evo_world_destroy(made);
}
END_TEST

TESTS(variants_encounter_with_nobody_is_announced,
      variants_develop_reaches_an_edited_blob_once_a_parameter_is_set,
      splatter_of_a_giant_keeps_to_the_range_of_its_column,
      power_is_entered_by_edit_and_not_by_setting_its_column)
