// What a world keeps of its past, for a replay: little by default, and never the user's paths.
#include "worlds.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t snapshot_size(const evo_world *world)
{
    evo_buffer bytes = {0};
    assert_ok(evo_world_write_snapshot(world, &bytes, &error));
    size_t size = bytes.size;
    evo_buffer_free(&bytes);
    return size;
}

// Writes the scenario into a folder of its own, and runs it to the hash that it holds.
static void assert_replays(const evo_world *world, uint64_t steps)
{
    evo_buffer text = {0};
    mkdir("elsewhere", 0777);
    assert_ok(evo_world_write_scenario(world, &text, &error));
    assert_ok(evo_buffer_save(&text, "elsewhere/replay.json", &error));
    evo_buffer_free(&text);
    evo_world *replay = run_world("elsewhere/replay.json", "replay=full", 1, steps);
    ck_assert_uint_eq(evo_world_hash(replay), evo_world_hash(world));
    assert_ok(evo_world_can_replay(replay, &error));
    evo_world_destroy(replay);
}

static evo_world *resumed(evo_world *world)
{
    assert_ok(evo_world_save(world, "pause.evo", &error));
    evo_world_destroy(world);
    return make_world("pause.evo", "", 1);
}

static void spawn_and_kill(evo_world *world, int rounds)
{
    evo_genome *genome;
    assert_ok(evo_world_genome(world, 1, &genome, &error));
    for (int round = 0; round < rounds; round++) {
        assert_ok(evo_world_spawn(world, NULL, (const evo_genome *[]){genome, genome}, 2, &error));
        const double *ids = column_of(world, NULL, "id") + evo_world_population(world) - 2;
        assert_ok(
            evo_world_kill(world, (uint64_t[]){(uint64_t)ids[0], (uint64_t)ids[1]}, 2, &error));
    }
    evo_genome_destroy(genome);
}

START_TEST(memory_and_snapshot_do_not_grow_with_what_was_spawned)
{
    for (int full = 0; full < 2; full++) {
        evo_world *world = make_world("critters", full ? "replay=full" : "", 1);
        spawn_and_kill(world, 10);
        world = resumed(world);
        spawn_and_kill(world, 1);
        size_t memory = evo_world_memory(world), size = snapshot_size(world);
        spawn_and_kill(world, 99);
        ck_assert((evo_world_memory(world) < memory + memory / 2) == !full);
        if (full) {
            assert_replays(world, 0);
        } else {
            ck_assert_uint_lt(snapshot_size(world), size + size / 100);
            world = resumed(world);
            assert_fails(evo_world_can_replay(world, &error), EVO_INVALID, "set replay=full");
        }
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(hours_of_play_leave_no_more_than_minutes)
{
    evo_world *world = make_world("arena", "", 1);
    size_t memory = evo_world_memory(world), size = snapshot_size(world);
    for (int frame = 1; frame <= 3000; frame++) {
        assert_quietly(!try_command(world, "aim", formatted("x=%d y=%d", frame % 97, frame % 89)),
                       "%s", error.message);
        if (frame == 100)
            assert_replays(world, 0);
    }
    ck_assert_uint_lt(evo_world_memory(world), memory + memory / 2);
    ck_assert_uint_lt(snapshot_size(world), size + size / 2);
    evo_world_destroy(world);
}
END_TEST

START_TEST(refused_change_does_not_cost_the_record)
{
    evo_world *world = make_world("critters", "", 1);
    static uint64_t ids[50000];
    assert_fails(evo_world_kill(world, ids, COUNT(ids), &error), EVO_INVALID, "id 0");
    assert_ok(evo_world_set(world, "food_per_step", "3", &error));
    assert_replays(world, 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(founders_genomes_are_kept_only_for_a_full_replay)
{
    evo_world *plain = make_world("critters", "", 1), *world;
    evo_genome **genomes;
    evo_config *config;
    size_t count;
    assert_ok(evo_world_genomes(plain, NULL, NULL, &genomes, &count, NULL, &error));
    assert_ok(evo_config_create("critters", &config, &error));
    assert_ok(
        evo_config_set_founder_genomes(config, (const evo_genome *const *)genomes, count, &error));
    assert_ok(evo_world_create(config, 1, &world, &error));
    ck_assert_uint_eq(evo_world_memory(world) / 10000, evo_world_memory(plain) / 10000);
    ck_assert_uint_lt(snapshot_size(world), snapshot_size(plain) / 100 * 101);
    evo_world_destroy(world);
    assert_ok(evo_config_set(config, "replay", "full", &error));
    assert_ok(evo_world_create(config, 1, &world, &error));
    assert_replays(world, 0);
    evo_world_destroy(world);
    evo_world_destroy(plain);
    evo_config_destroy(config);
    evo_genomes_destroy(genomes, count);
}
END_TEST

START_TEST(replay_of_a_folder_needs_neither_the_folder_nor_its_path)
{
    evo_world *donor = make_world("ecosystem", "abundance=0.01", 1);
    const char *const sources[] = {"secret/zoo", "secret/zoo/animal/", "secret/zoo/animal/vole"};
    for (size_t i = 0; i < COUNT(sources); i++) {
        ck_assert(system("mkdir -p secret/zoo/animal/vole") == 0);
        write_file("secret/zoo/animal/vole/base.json",
                   report_of(donor, "species_file", "species=hare file=base"));
        write_file("secret/zoo/animal/vole/modify.json",
                   report_of(donor, "species_file", "species=hare file=modify"));
        evo_world *world = resumed(run_world(sources[i], "", 1, 2));
        ck_assert(system("rm -r secret") == 0);
        assert_replays(world, 2);
        const char *text = read_file("elsewhere/replay.json");
        ck_assert(!strstr(text, "secret") && !strstr(text, "zoo") && strstr(text, "vole"));
        evo_world_destroy(world);
    }
    evo_world_destroy(donor);
}
END_TEST

START_TEST(mistaken_copy_of_a_source_is_refused_with_its_line)
{
    static const char *const cases[][2] = {
        {"{\"name\": \"a\"}", "s.json:2: source.files is missing"},
        {"{\"files\": {}}", "s.json:2: source.name is missing"},
        {"{\"name\": \"\", \"files\": {}}", "s.json:2: source is an object; no world can import"},
        {"{\"name\": \"a\", \"contents\": {}}",
         "s.json:2: source is an object; no world can import"},
        {"{\"name\": \"a\", \"contents\": {}, \"files\": {}}", "s.json:2: unknown key \"files\""},
        {"{\"name\": \".\", \"files\": {\"plant/oak/base.json\": {}}}",
         "s.json:2: ./plant/oak/base.json:1"},
    };
    evo_world *world;
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_file("s.json", formatted("{\n\"source\": %s}", cases[i][0]));
        assert_fails(try_world(NULL, "s.json", "", 1, &world), EVO_BAD_FILE, cases[i][1]);
    }
}
END_TEST

START_TEST(snapshot_after_a_resume_has_the_bytes_of_an_unbroken_runs)
{
    static const char settings[] = "lineage=collapsed food_per_step=20";
    evo_world *unbroken = run_world("critters", settings, 1, 1500);
    evo_world *world = make_world("critters", settings, 1);
    for (int leg = 0; leg < 15; leg++) {
        world = resumed(world);
        assert_ok(evo_world_step(world, 100, &error));
    }
    assert_ok(evo_world_save(unbroken, "a.evo", &error));
    assert_ok(evo_world_save(world, "b.evo", &error));
    ck_assert_int_eq(system("cmp -s a.evo b.evo"), 0);
    evo_world_destroy(world);
    evo_world_destroy(unbroken);
}
END_TEST

START_TEST(note_belongs_to_one_file)
{
    evo_world *world = make_world("critters", "", 1);
    evo_config *config;
    assert_ok(evo_world_save_with_note(world, "a.evo", "{\"at\": 7}\n", &error));
    evo_world_destroy(world);
    assert_ok(evo_config_open(NULL, "a.evo", NULL, &config, &error));
    ck_assert_str_eq(evo_config_note(config), "{\"at\": 7}\n");
    evo_config_destroy(config);
    evo_world_destroy(resumed(make_world("a.evo", "", 1)));
    assert_ok(evo_config_open(NULL, "pause.evo", NULL, &config, &error));
    ck_assert_ptr_null(evo_config_note(config));
    evo_config_destroy(config);
}
END_TEST

TESTS(memory_and_snapshot_do_not_grow_with_what_was_spawned,
      hours_of_play_leave_no_more_than_minutes, refused_change_does_not_cost_the_record,
      founders_genomes_are_kept_only_for_a_full_replay,
      replay_of_a_folder_needs_neither_the_folder_nor_its_path,
      mistaken_copy_of_a_source_is_refused_with_its_line,
      snapshot_after_a_resume_has_the_bytes_of_an_unbroken_runs, note_belongs_to_one_file)
