#include "worlds.h"

#include <math.h>
#include <string.h>

static evo_status set_all(evo_world *world, const char *table, const char *column, double value)
{
    return evo_world_set_column(world, table, column, &value, 1, NULL, &error);
}

static evo_world *small_savanna(void)
{
    return run_world("savanna", "width=32 height=32 founders=40", 1, 5);
}

START_TEST(column_is_set_as_by_editing_each_agent)
{
    evo_world *world = small_savanna(), *edited = small_savanna();
    size_t count = evo_world_population(world);
    double sizes[256];
    bool where[256];
    ck_assert(count > 2 && count <= COUNT(sizes));
    for (size_t row = 0; row < count; row++) {
        where[row] = row % 2;
        sizes[row] = where[row] ? 1 : NAN;
        double id = column_of(edited, NULL, "id")[row];
        if (where[row])
            assert_ok(try_command(edited, "edit", formatted("id=%.0f size=1", id)));
    }
    assert_ok(evo_world_set_column(world, NULL, "size", sizes, count, where, &error));
    ck_assert_double_eq_tol(column_of(world, NULL, "length")[1], 2.4, 1e-6);
    for (size_t row = 0; row < count; row++)
        ck_assert(column_of(world, NULL, "mass")[row] == column_of(edited, NULL, "mass")[row]);
    evo_world_destroy(edited);
    evo_world_destroy(world);
}
END_TEST

START_TEST(refused_column_changes_nothing)
{
    static const struct {
        const char *table, *column;
        double value;
        const char *words;
    } cases[] = {
        {NULL, "diet", 1.5, "agents.diet in row 0 would be 1.5; expected a number from 0 to 1"},
        {NULL, "diet", NAN, "expected a number from 0 to 1"},
        {NULL, "wait", 0.5, "expected a whole number"},
        {NULL, "x", 32, "expected a number from 0 to 31.9"},
        {NULL, "reflexes", 9, "from -8 to 8"},
        {NULL, "mass", 2, "follows from the genes"},
        {NULL, "born", 0, "the engine keeps it"},
        {NULL, "diets", 0, "did you mean \"diet\""},
        {"scores", "alignment", 0, "worked out from other columns"},
    };
    evo_world *world = small_savanna();
    uint64_t hash = evo_world_hash(world);
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_fails(set_all(world, cases[i].table, cases[i].column, cases[i].value), EVO_INVALID,
                     cases[i].words);
        ck_assert_uint_eq(evo_world_hash(world), hash);
    }
    assert_fails(evo_world_set_column(world, NULL, "diet", (double[]){0, 0}, 2, NULL, &error),
                 EVO_INVALID, "but 2 are given");
    evo_buffer scenario = {0};
    assert_ok(evo_world_write_scenario(world, &scenario, &error));
    ck_assert(!strstr(scenario.data, "\"column\""));
    evo_buffer_free(&scenario);
    evo_world_destroy(world);
}
END_TEST

START_TEST(model_refuses_what_it_would_in_a_snapshot)
{
    evo_world *world = run_world("critters", "", 1, 3);
    uint64_t hash = evo_world_hash(world);
    assert_fails(set_all(world, NULL, "x", 0), EVO_INVALID,
                 "critters.x cannot be set so: critter 1 is not alone");
    ck_assert_uint_eq(evo_world_hash(world), hash);
    assert_ok(evo_world_step(world, 1, &error));
    evo_world_destroy(world);
}
END_TEST

START_TEST(replay_and_snapshot_hold_what_was_set)
{
    evo_world *world = small_savanna(), *resumed;
    double plants[32 * 32];
    bool where[COUNT(plants)];
    for (size_t i = 0; i < COUNT(plants); i++) {
        plants[i] = i == 0 ? -0.0 : 1 / (double)i;
        where[i] = i % 3 == 0;
    }
    assert_ok(evo_world_set_column(world, "cells", "plants", plants, COUNT(plants), where, &error));
    assert_ok(set_all(world, NULL, "reflexes", 0.1));
    assert_ok(evo_world_save(world, "s.evo", &error));
    assert_ok(evo_world_load(NULL, "s.evo", &resumed, &error));
    assert_ok(evo_world_step(world, 5, &error));
    assert_ok(evo_world_step(resumed, 5, &error));
    evo_buffer scenario = {0};
    assert_ok(evo_world_write_scenario(resumed, &scenario, &error));
    evo_world *replayed = run_world(write_file("s.json", scenario.data), "", 1, 10);
    ck_assert_uint_eq(evo_world_hash(resumed), evo_world_hash(world));
    ck_assert_uint_eq(evo_world_hash(replayed), evo_world_hash(world));
    evo_buffer_free(&scenario);
    evo_world_destroy(replayed);
    evo_world_destroy(resumed);
    evo_world_destroy(world);
}
END_TEST

// Whatever is accepted must step.
START_TEST(no_column_of_any_world_can_be_set_to_harm)
{
    for (size_t w = 0; world_name(w); w++) {
        evo_world *world = run_world(world_name(w), modest(world_name(w)), 1, 2), *copy;
        const evo_table *table;
        const evo_column *column;
        size_t accepted = 0;
        for (size_t t = 0; (table = evo_model_table(evo_world_model(world), t)); t++) {
            for (size_t i = 0; (column = evo_world_column(world, table->name, i)); i++) {
                assert_ok(evo_world_clone(world, &copy, &error));
                if (set_all(copy, table->name, column->name, i % 2 ? column->max : column->min)) {
                    ck_assert_uint_eq(evo_world_hash(copy), evo_world_hash(world));
                } else {
                    accepted++;
                    assert_ok(evo_world_step(copy, 1, &error));
                }
                evo_world_destroy(copy);
            }
        }
        ck_assert_uint_gt(accepted, 0);
        evo_world_destroy(world);
    }
}
END_TEST

TESTS(column_is_set_as_by_editing_each_agent, refused_column_changes_nothing,
      model_refuses_what_it_would_in_a_snapshot, replay_and_snapshot_hold_what_was_set,
      no_column_of_any_world_can_be_set_to_harm)
