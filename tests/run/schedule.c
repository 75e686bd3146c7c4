#include "worlds.h"

static const char scenario[] =
    "{\"world\": \"critters\", \"seed\": 5, \"schedule\": [\n"
    "  {\"step\": 20, \"set\": {\"food_per_step\": 3, \"selection\": \"rank\"}},\n"
    "  {\"step\": 0, \"command\": \"paint\", \"arguments\": {\"x\": 9, \"y\": 9, \"radius\": 4}},\n"
    "  {\"step\": 20, \"spawn\": 7},\n"
    "  {\"step\": 30, \"seed\": 6}]}";

static evo_world *by_hand(void)
{
    evo_world *world = make_world("critters", "", 5);
    assert_ok(try_command(world, "paint", "x=9 y=9 radius=3 radius=4"));
    assert_ok(evo_world_step(world, 20, &error));
    assert_ok(evo_world_set(world, "food_per_step", "3", &error));
    assert_ok(evo_world_set(world, "selection", "rank", &error));
    assert_fails(try_command(world, "paint", "x=99 y=9"), EVO_INVALID, "outside");
    assert_ok(evo_world_spawn(world, NULL, NULL, 7, &error));
    assert_ok(evo_world_step(world, 10, &error));
    assert_ok(evo_world_reseed(world, 6, &error));
    assert_ok(evo_world_step(world, 10, &error));
    return world;
}

static const char *save_scenario(const evo_world *world, const char *path)
{
    evo_buffer text = {0};
    assert_ok(evo_world_write_scenario(world, &text, &error));
    assert_ok(evo_buffer_save(&text, path, &error));
    evo_buffer_free(&text);
    return path;
}

START_TEST(schedule_does_what_a_user_would_and_survives_a_resume_at_any_step)
{
    evo_world *expected = by_hand();
    for (uint64_t pause = 0; pause <= 40; pause += 10) {
        evo_world *world = run_world(write_file("s.json", scenario), "", 5, pause), *resumed;
        assert_ok(evo_world_save(world, "s.evo", &error));
        assert_ok(evo_world_load(NULL, "s.evo", &resumed, &error));
        assert_ok(evo_world_step(resumed, 40 - pause, &error));
        ck_assert_uint_eq(evo_world_hash(resumed), evo_world_hash(expected));
        evo_world_destroy(resumed);
        evo_world_destroy(world);
    }
    evo_world_destroy(expected);
}
END_TEST

START_TEST(written_scenario_replays_every_change_from_the_start)
{
    evo_world *world = by_hand();
    evo_genome *genome;
    uint64_t id = (uint64_t)column_of(world, NULL, "id")[3];
    assert_ok(evo_world_genome(world, id, &genome, &error));
    assert_ok(evo_world_kill(world, &id, 1, &error));
    assert_ok(evo_world_spawn(world, NULL, (const evo_genome *[]){genome, genome}, 2, &error));
    assert_ok(evo_world_save(world, "s.evo", &error));
    evo_world_destroy(world);
    evo_genome_destroy(genome);
    world = run_world("s.evo", "start_energy=300 max_energy=400", 77, 15);

    evo_world *replay = run_world(save_scenario(world, "replay.json"), "", 5, 55);
    ck_assert_uint_eq(evo_world_hash(replay), evo_world_hash(world));
    assert_contains(read_file("replay.json"),
                    "{\"step\": 40, \"set\": {\"start_energy\": \"300\", \"max_energy\": "
                    "\"400\"}},\n    {\"step\": 40, \"seed\": \"77\"}");
    assert_contains(read_file("replay.json"), "\"rules_version\": 2");
    ck_assert_str_eq(read_file(save_scenario(replay, "again.json")), read_file("replay.json"));
    evo_world_destroy(replay);
    evo_world_destroy(world);
}
END_TEST

START_TEST(replay_checks_its_hash_unless_the_user_changes_something)
{
    evo_world *world = make_world(
        write_file(
            "s.json",
            "{\"world\": \"critters\", \"seed\": 1, \"steps\": 3, \"hash\": \"0123456789abcdef\"}"),
        "", 1);
    assert_fails(evo_world_step(world, 9, &error), EVO_BAD_FILE,
                 "the replay differs: the hash at step 3");
    evo_world_destroy(world);
    evo_world_destroy(run_world("s.json", "", 2, 9));
    evo_world_destroy(run_world("s.json", "width=50", 1, 9));

    evo_world_destroy(run_world("s.json", "seed=2", 2, 9));
    world = run_world("s.json", "", 1, 2);
    assert_ok(evo_world_save(world, "s.evo", &error));
    evo_world_destroy(world);
    world = make_world("s.evo", "", 1);
    assert_fails(evo_world_step(world, 9, &error), EVO_BAD_FILE, "the replay differs");
    evo_world_destroy(world);

    evo_selector *selector;
    evo_buffer text = {0};
    world = make_world("critters", "", 1);
    assert_ok(evo_selector_create("rank", &selector, &error));
    assert_ok(evo_world_set_selector(world, selector, &error));
    assert_fails(evo_world_write_scenario(world, &text, &error), EVO_INVALID,
                 "no scenario can replay it");
    evo_selector_destroy(selector);
    evo_world_destroy(world);
}
END_TEST

START_TEST(mistaken_entry_is_refused_with_its_line_before_the_run)
{
    static const struct {
        const char *entry, *words;
        evo_status status;
    } cases[] = {
        {"\"set\": {\"width\": 9}", "s.json:2: width cannot change to \"9\" in mid-run",
         EVO_INVALID},
        {"\"set\": {\"max_age\": 0}", "s.json:2: max_age is \"0\"", EVO_INVALID},
        {"\"set\": {\"selection\": \"best\"}", "s.json:2: unknown selector", EVO_INVALID},
        {"\"command\": \"pain\"", "s.json:2: critters has no command \"pain\"; did you mean",
         EVO_INVALID},
        {"\"command\": \"paint\", \"arguments\": {\"x\": 1}", "paint needs a value for y",
         EVO_INVALID},
        {"\"command\": \"paint\", \"x\": 1", "s.json:2: unknown key \"x\"", EVO_BAD_FILE},
        {"\"kill\": [0]", "schedule[0].kill[0] is 0", EVO_BAD_FILE},
        {"\"column\": \"id\", \"values\": [1]", "no such column", EVO_BAD_FILE},
        {"\"spawn\": [{}]", "schedule[0].spawn[0]", EVO_BAD_FILE},
        {"\"what\": 1", "it needs one of", EVO_BAD_FILE},
    };
    evo_world *world;
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_file("s.json",
                   formatted("{\"world\": \"critters\", \"schedule\": [\n{\"step\": 5, %s}]}",
                             cases[i].entry));
        assert_fails(try_world(NULL, "s.json", "", 1, &world), cases[i].status, cases[i].words);
    }
    world = make_world(
        write_file("s.json",
                   "{\"world\": \"critters\", \"schedule\": [{\"step\": 2, \"kill\": [999]}]}"),
        "", 1);
    assert_fails(evo_world_step(world, 5, &error), EVO_INVALID,
                 "the schedule, at step 2: no living agent has id 999");
    assert_ok(evo_world_step(world, 5, &error));
    evo_world_destroy(world);
}
END_TEST

TESTS(schedule_does_what_a_user_would_and_survives_a_resume_at_any_step,
      written_scenario_replays_every_change_from_the_start,
      replay_checks_its_hash_unless_the_user_changes_something,
      mistaken_entry_is_refused_with_its_line_before_the_run)
