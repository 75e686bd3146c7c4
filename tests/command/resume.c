#include "shell.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// Every file that a run can continue, and the tree, with names that start with `prefix`.
static const char *outputs(const char *prefix)
{
    return formatted(
        "--stats %s.csv --every 3 --events %s.jsonl --event-types birth,death,milestone "
        "--life-histories %s-lives.csv --phylogeny %s-tree.csv",
        prefix, prefix, prefix, prefix);
}

static void assert_same_outputs(void)
{
    const char *const endings[] = {".csv", ".jsonl", "-lives.csv", "-tree.csv"};
    for (size_t i = 0; i < COUNT(endings); i++)
        assert_same_file(formatted("whole%s", endings[i]), formatted("part%s", endings[i]));
}

START_TEST(new_process_on_other_threads_goes_on_exactly_in_every_world)
{
    static const struct {
        const char *world;
        int first, second;
    } runs[] = {{"critters", 90, 110},
                {"blobs", 500, 301},
                {"ecosystem --set abundance=0.2", 4, 5},
                {"arena", 2000, 2500},
                {"lifelets", 200, 99}};
    for (size_t i = 0; i < COUNT(runs); i++) {
        const char *whole =
            hash_after(formatted("%s --seed 2 --threads 1 --steps %d %s", runs[i].world,
                                 runs[i].first + runs[i].second, outputs("whole")));
        evosim(0,
               formatted("run %s --seed 2 --threads 2 --steps %d --save s.evo --set replay=full %s",
                         runs[i].world, runs[i].first, outputs("part")));
        ck_assert_str_eq(
            hash_after(formatted("s.evo --threads 7 --steps %d --scenario replay.json %s",
                                 runs[i].second, outputs("part"))),
            whole);
        assert_same_outputs();
        ck_assert_str_eq(hash_after("replay.json"), whole);
        ck_assert_str_ne(hash_after(formatted("s.evo --seed 3 --steps %d", runs[i].second)), whole);
    }
}
END_TEST

START_TEST(interrupt_ends_at_a_step_and_saves_everything)
{
    const int signals[] = {SIGINT, SIGTERM};
    evosim(0, formatted("run critters --seed 1 --steps 0 --save s.evo %s", outputs("part")));
    for (size_t i = 0; i < COUNT(signals); i++) {
        struct stat saved;
        stat("s.evo", &saved);
        pid_t run = start_shell(formatted(
            "exec \"$evosim\" run s.evo --steps 1e15 --save s.evo --checkpoint-every 100 %s",
            outputs("part")));
        await_a_save("s.evo", &saved, run);
        kill(run, signals[i]);
        ck_assert_int_eq(await_exit(run), 128 + signals[i]);
        assert_contains(read_file("err"),
                        formatted("interrupted after step %" PRIu64 "\n", time_in("s.evo")));
    }
    evosim(0, formatted("run critters --seed 1 --steps %" PRIu64 " %s", time_in("s.evo"),
                        outputs("whole")));
    assert_same_outputs();
}
END_TEST

// With a checkpoint after every step, nearly every moment is inside one.
START_TEST(kill_at_any_moment_leaves_a_snapshot_and_loses_no_row)
{
    evo_random random = evo_random_seed(1);
    evosim(0, formatted("run critters --seed 1 --steps 0 --save s.evo %s", outputs("part")));
    int kills = full_size() ? 200 : 20;
    for (int i = 0; i < kills; i++) {
        uint64_t before = time_in("s.evo");
        struct stat saved;
        stat("s.evo", &saved);
        pid_t run = start_shell(formatted(
            "exec \"$evosim\" run s.evo --steps 1e15 --save s.evo --checkpoint-every 1 %s",
            outputs("part")));
        await_a_save("s.evo", &saved, run);
        usleep((useconds_t)evo_random_below(&random, 20000));
        kill(run, SIGKILL);
        ck_assert_int_eq(await_exit(run), 1000 + SIGKILL);
        ck_assert_uint_ge(time_in("s.evo"), before + (i > 0));
    }
    uint64_t end = time_in("s.evo") + 10;
    const char *hash = hash_after(formatted("s.evo --steps 10 %s", outputs("part")));
    ck_assert_str_eq(
        hash_after(formatted("critters --seed 1 --steps %" PRIu64 " %s", end, outputs("whole"))),
        hash);
    assert_same_outputs();
    printf("# %d kills in %" PRIu64 " steps\n", kills, end);
    fflush(stdout);
}
END_TEST

START_TEST(opening_commands_are_recorded_as_their_replay_counts_them)
{
    evosim(
        0,
        "run blobs --seed 1 --steps 2 --command 'disaster x=0 y=0 radius=9999' --stats whole.csv "
        "--life-histories lives.csv --events e.jsonl --scenario replay.json");
    evosim(0, "run replay.json --stats part.csv");
    assert_same_file("whole.csv", "part.csv");
    assert_contains(read_file("whole.csv"), "\n0,0,30,30,");
    assert_contains(read_file("lives.csv"), "\n30,");
    assert_contains(read_file("e.jsonl"), "{\"step\": 0, \"type\": \"extinction\"}");
}
END_TEST

START_TEST(failed_step_that_leaves_the_world_sound_costs_no_output)
{
    write_file("plan.json",
               "{\"world\": \"critters\", \"schedule\": [{\"step\": 5, \"kill\": [999999]}]}");
    const char *const run = "run plan.json --stats s.csv --save s.evo --agents a.csv";
    assert_contains(evosim(2, run), "after step 5");
    assert_contains(evosim(2, formatted("%s --checkpoint-every 9", run)), "a run that failed");
    ck_assert_uint_eq(time_in("s.evo"), 5);
    assert_contains(read_file("s.csv"), "\n5,");
    assert_contains(read_file("a.csv"), "id,x,y");
    evosim(0, "run s.evo --steps 1 --stats s.csv");
}
END_TEST

START_TEST(full_disk_is_an_error_that_costs_no_other_output)
{
    assert_contains(evosim(1, "run critters --steps 1e15 --stats /dev/full"), "No space left");
    await_exit(start_shell(
        "\"$evosim\" run critters --steps 1e15 --stats /dev/stdout --save s.evo | head -n 2"));
    assert_contains(read_file("err"), "/dev/stdout: cannot write: Broken pipe");
    ck_assert_uint_gt(time_in("s.evo"), 0);
    assert_contains(evosim(1, "run critters --steps 1 --save /dev/full --agents a.csv"),
                    "/dev/full: cannot write");
    assert_contains(read_file("a.csv"), "id,x,y");
}
END_TEST

TESTS(new_process_on_other_threads_goes_on_exactly_in_every_world,
      interrupt_ends_at_a_step_and_saves_everything,
      kill_at_any_moment_leaves_a_snapshot_and_loses_no_row,
      opening_commands_are_recorded_as_their_replay_counts_them,
      failed_step_that_leaves_the_world_sound_costs_no_output,
      full_disk_is_an_error_that_costs_no_other_output)
