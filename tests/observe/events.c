#include "drift.h"
#include "worlds.h"

#include <inttypes.h>

static evo_buffer told;

static evo_status take_notes(evo_world *world, const evo_event *events, size_t count, void *fails,
                             evo_error *problem)
{
    for (const evo_event *event = events; event < events + count; event++)
        evo_buffer_print(&told, "%" PRIu64 " %d %s %" PRIu64 " %" PRIu64 " %g %s%s|", event->step,
                         event->type, event->name, event->id, event->other, event->amount,
                         event->x >= 0 ? "placed " : "", event->text);
    if (evo_world_rows(world, "dead") > 0)
        assert_ok(evo_world_write_csv(world, "dead", true, &told, &error));
    ck_assert(statistic_of(world, "step") == (double)evo_world_time(world));
    assert_fails(evo_world_step(world, 1, &error), EVO_BUSY, "");
    return fails ? evo_error_set(problem, EVO_IO, "disk full") : EVO_OK;
}

static evo_world *observed(uint32_t types, void *fails)
{
    evo_world *world;
    evo_registry *registry = registry_with(&drift_model);
    assert_ok(try_world(registry, "drift", "size=1", 1, &world));
    evo_registry_destroy(registry);
    assert_ok(evo_world_observe(world, types, take_notes, fails, &error));
    return world;
}

START_TEST(events_come_in_order_with_ids_place_and_cause)
{
    evo_world *world = observed(31, NULL);
    assert_ok(evo_world_step(world, 2, &error));
    assert_ok(evo_world_kill(world, (uint64_t[]){3}, 1, &error));
    assert_ok(evo_world_spawn(world, NULL, NULL, 1, &error));
    ck_assert_str_eq(
        told.data,
        "1 16 bore 1 2 2.5 placed |1 1 first_child 2 1 0 placed After 1 generations, drift|"
        "1 4  2 1 0 placed |1 8 age 1 0 0 placed |"
        "2 16 bore 2 3 2.5 placed |2 4  3 2 0 placed |2 8 age 2 0 0 placed |"
        "2 8 removed 3 0 0 placed |2 2  0 0 0 |2 4  4 0 0 placed |");
    evo_world_destroy(world);
}
END_TEST

START_TEST(life_history_has_the_traits_children_and_cause)
{
    evo_world *world = observed(EVO_EVENT_LIFE_HISTORY, NULL);
    assert_ok(evo_world_step(world, 2, &error));
    assert_contains(told.data, "id,allele,x,marks_0,marks_1,parent,mate,founder,born,generation,"
                               "children,died,cause\n2,A,0.");
    assert_contains(told.data, ",0,0.5,1,0,1,1,1,1,2,age\n");
    ck_assert_uint_eq(evo_world_rows(world, "dead"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(failing_observer_ends_the_call_and_leaves_a_sound_world)
{
    evo_world *world = observed(EVO_EVENT_BIRTH, &told);
    assert_fails(evo_world_step(world, 5, &error), EVO_CALLBACK, "the observer failed: disk full");
    assert_fails(evo_world_observe(world, 64, take_notes, NULL, &error), EVO_INVALID, "64");
    assert_ok(evo_world_observe(world, 0, NULL, NULL, &error));
    assert_ok(evo_world_step(world, 5, &error));
    ck_assert_uint_eq(evo_world_time(world), 6);
    evo_world_destroy(world);
}
END_TEST

TESTS(events_come_in_order_with_ids_place_and_cause, life_history_has_the_traits_children_and_cause,
      failing_observer_ends_the_call_and_leaves_a_sound_world)
