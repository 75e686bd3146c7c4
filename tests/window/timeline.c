// The window's way back in time, without the window.
#include "timeline.h"
#include "worlds.h"

enum { STEPS = 300 };

static const char *const small = "width=16 height=16 founders=30 start_food=40 start_walls=5";

static uint64_t now(const timeline *timeline)
{
    return evo_world_time(timeline->world);
}

// Keyframes follow the clock. This asks for one at every step, however quick the machine.
static void step(timeline *timeline)
{
    timeline->interval = 0;
    assert_quietly(!timeline_step(timeline, &error), "%s", error.message);
}

static uint64_t hash_at(timeline *timeline, uint64_t time)
{
    assert_quietly(!timeline_approach(timeline, time, &error), "%s", error.message);
    while (now(timeline) < time)
        step(timeline);
    return evo_world_hash(timeline->world);
}

static change command(const char *name, const char *settings)
{
    change change = {.kind = COMMAND};
    add_word(&change.words, name);
    add_settings(&change.words, settings);
    return change;
}

static change any_change(evo_world *world, evo_random *random)
{
    change change = {(change_kind)evo_random_below(random, 4), .count = 2};
    unsigned number = (unsigned)evo_random_below(random, 16);
    uint64_t id = evo_world_population(world) ? (uint64_t)column_of(world, NULL, "id")[0] : 0;
    if (change.kind == COMMAND)
        return command("paint", formatted("x=%u y=4 radius=2", number));
    if (change.kind == SET)
        add_settings(&change.words, formatted("food_per_step=%u", number / 4));
    if (change.kind == SPAWN && id)
        assert_ok(evo_world_genome(world, id, &change.genome, &error));
    if (change.kind == KILL && id)
        evo_buffer_append(&change.words, &id, sizeof id);
    return change;
}

// A full grid refuses founders, and a refusal too must leave the way back exact.
static void make_any_change(timeline *timeline, evo_random *random)
{
    evo_status status = timeline_change(timeline, any_change(timeline->world, random), &error);
    assert_quietly(!status || strstr(error.message, "do not fit"), "%s", error.message);
}

static void live_until(timeline *timeline, uint64_t end, evo_random *random, uint64_t *hashes)
{
    for (;; step(timeline)) {
        while (evo_random_chance(random, 0.2))
            make_any_change(timeline, random);
        hashes[now(timeline)] = evo_world_hash(timeline->world);
        if (now(timeline) == end)
            return;
    }
}

static void wander(size_t budget)
{
    uint64_t hashes[STEPS + 1];
    evo_random random = evo_random_seed(budget);
    timeline timeline;
    assert_ok(timeline_open(&timeline, make_world("critters", small, 1), budget, &error));
    for (int branch = 0; branch < 3; branch++) {
        live_until(&timeline, STEPS, &random, hashes);
        size_t bytes = 0;
        for (size_t i = 1; i < timeline.keyframe_count; i++)
            bytes += evo_world_memory(timeline.keyframes[i].world);
        ck_assert_uint_le(bytes, budget);
        ck_assert_uint_le(timeline.keyframe_count, MOST_KEYFRAMES);
        ck_assert(budget == 0 || timeline.keyframe_count > 2);
        for (int jump = 0; jump < 15; jump++) {
            uint64_t time = evo_random_below(&random, STEPS + 1);
            ck_assert_uint_eq(hash_at(&timeline, time), hashes[time]);
        }
        assert_ok(timeline_change(&timeline, command("paint", "x=8 y=8 with=wall"), &error));
        ck_assert_uint_eq(timeline.end, now(&timeline));
    }
    timeline_close(&timeline);
}

START_TEST(every_step_comes_back_exactly_whatever_the_budget)
{
    evo_world *world = run_world("critters", small, 1, 50);
    wander(0);
    wander(8 * evo_world_memory(world));
    wander(1000 * evo_world_memory(world));
    evo_world_destroy(world);
}
END_TEST

START_TEST(change_in_the_past_replaces_the_future_unless_it_is_refused)
{
    timeline timeline;
    assert_ok(timeline_open(&timeline, make_world("critters", small, 1), 1 << 30, &error));
    hash_at(&timeline, 20);
    assert_ok(timeline_change(&timeline, command("paint", "x=1 y=1 radius=5"), &error));
    uint64_t end = hash_at(&timeline, 40);
    hash_at(&timeline, 10);
    assert_fails(timeline_change(&timeline, command("paint", "x=99 y=1"), &error), EVO_INVALID,
                 "outside");
    ck_assert_uint_eq(timeline.end, 40);
    ck_assert_uint_eq(hash_at(&timeline, 40), end);

    hash_at(&timeline, 10);
    assert_ok(timeline_change(&timeline, command("paint", "x=9 y=9 with=wall"), &error));
    evo_world *plain = run_world("critters", small, 1, 10);
    assert_ok(try_command(plain, "paint", "x=9 y=9 with=wall"));
    assert_ok(evo_world_step(plain, 30, &error));
    ck_assert_uint_eq(hash_at(&timeline, 40), evo_world_hash(plain));
    evo_world_destroy(plain);
    timeline_close(&timeline);
}
END_TEST

TESTS(every_step_comes_back_exactly_whatever_the_budget,
      change_in_the_past_replaces_the_future_unless_it_is_refused)
