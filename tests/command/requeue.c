// A command with --checkpoint-every that is typed again, as a scheduler would.
#include "shell.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define OUTPUTS                                                                            \
    "--stats s.csv --every 3 --events e.jsonl --event-types birth,milestone --save s.evo " \
    "--life-histories l.csv --agents a.csv --phylogeny t.csv --scenario r.json --threads 1"
#define FILES "s.csv e.jsonl l.csv a.csv t.csv r.json s.evo"

#define SCENARIO                                                                            \
    "{\"world\": \"critters\", \"seed\": 4, \"steps\": 300, \"schedule\": [{\"step\": 40, " \
    "\"set\": {\"food_per_step\": 3}}, {\"step\": 250, \"set\": {\"food_per_step\": 9}}]}"

// Ends each start a moment after its first save, in turns by a kill and by Ctrl-C.
static void type_until_done(const char *arguments, evo_random *random)
{
    int starts = 0;
    for (int status = -1; status != 0; starts++) {
        struct stat before = {0};
        stat("s.evo", &before);
        pid_t run = start_shell(formatted("exec \"$evosim\" run %s", arguments));
        // The first is ended wherever it may be. After a few, it is left to finish.
        if (starts > 0)
            await_a_save("s.evo", &before, run);
        usleep((useconds_t)evo_random_below(random, 4000));
        int signal = starts % 3 == 2 ? SIGINT : SIGKILL;
        if (starts < (full_size() ? 100 : 5))
            kill(run, signal);
        status = await_exit(run);
        assert_quietly(status == 0 || status == 1000 + signal || status == 128 + signal,
                       "%s: status %d: %s", arguments, status, read_file("err"));
    }
}

START_TEST(run_that_is_killed_and_typed_again_gives_the_files_of_an_unbroken_one)
{
    static const char *const runs[] = {
        "critters --seed 1 --steps 300 --checkpoint-every 20 --set mutation_rate=0.1",
        "blobs --seed 1 --steps 900 --checkpoint-every 70",
        "ecosystem --seed 1 --set abundance=0.2 --steps 12 --checkpoint-every 1",
        "arena --seed 1 --steps 4000 --checkpoint-every 300",
        "lifelets --seed 1 --steps 300 --checkpoint-every 20",
        "plan.json --checkpoint-every 20 --set food_per_step=5",
        "early.evo --seed 2 --steps 200 --checkpoint-every 20 --command 'paint x=9 y=9 with=wall'",
    };
    evo_random random = evo_random_seed(1);
    write_file("plan.json", SCENARIO);
    evosim(0, "run critters --seed 1 --steps 31 --set replay=full --save early.evo");
    for (size_t i = 0; i < COUNT(runs); i++) {
        evosim(0, formatted("run %s " OUTPUTS, runs[i]));
        must("mkdir -p whole && mv " FILES " whole");
        type_until_done(formatted("%s " OUTPUTS, runs[i]), &random);
        must("for file in " FILES "; do cmp $file whole/$file && rm $file || exit; done");
    }
    must("! ls -A | grep lock");
}
END_TEST

START_TEST(run_without_a_seed_keeps_the_one_that_it_drew)
{
    const char *const run = "critters --steps 400 --checkpoint-every 20 " OUTPUTS;
    pid_t first = start_shell(formatted("exec \"$evosim\" run %s", run));
    await_a_save("s.evo", &(struct stat){0}, first);
    kill(first, SIGKILL);
    await_exit(first);
    const char *hash = hash_after(formatted("s.evo --steps %d", 400 - (int)time_in("s.evo")));
    ck_assert_str_eq(hash_after(run), hash);
    must("mv s.csv part.csv");
    evosim(0, "run r.json --stats whole.csv --every 3");
    assert_same_file("whole.csv", "part.csv");
}
END_TEST

START_TEST(finished_run_changes_nothing_and_another_is_refused)
{
    const char *const run = "run critters --seed 1 --steps 50 --checkpoint-every 20 " OUTPUTS;
    static const char *const others[][2] = {
        {"critters --seed 2 --steps 50 --checkpoint-every 20 " OUTPUTS, "in --seed"},
        {"critters --seed 1 --steps 60 --checkpoint-every 20 " OUTPUTS, "in --steps"},
        {"critters --seed 1 --steps 50 --set width=9 " OUTPUTS, "in --set"},
        {"critters --seed 1 --steps 50 --checkpoint-every 20 --save s.evo", "in --stats"},
        {"blobs --seed 1 --steps 50 --checkpoint-every 20 " OUTPUTS, "another world or file"},
    };
    evosim(0, run);
    must("stat -c '%i %y %s' " FILES " >before");
    evosim(0, run);
    for (size_t i = 0; i < COUNT(others); i++) {
        assert_contains(evosim(2, formatted("run %s", others[i][0])), others[i][1]);
        assert_contains(read_file("err"), "give it as the source");
    }
    must("stat -c '%i %y %s' " FILES " | cmp - before");
    must("rm a.csv");
    evosim(0, run);
    must("test -s a.csv && rm s.csv");
    assert_contains(evosim(1, run), "s.csv is missing or empty");

    write_file("plan.json", SCENARIO);
    evosim(0, "run plan.json --steps 9 --save p.evo --checkpoint-every 5");
    must("sed -i s/250/251/ plan.json");
    assert_contains(evosim(2, "run plan.json --steps 9 --save p.evo --checkpoint-every 5"),
                    "another world or file");
    write_file("notes.evo", "precious");
    assert_contains(evosim(1, "run critters --save notes.evo --checkpoint-every 5"),
                    "to start afresh, remove notes.evo");
}
END_TEST

START_TEST(leg_that_saves_in_place_is_finished_before_another_is_added)
{
    const char *const leg = "s.evo --steps 300 --stats part.csv --save s.evo --checkpoint-every 10 "
                            "--command 'paint x=9 y=9 radius=4 with=food'";
    evosim(0, "run critters --seed 1 --steps 300 --stats part.csv --save s.evo");
    must("cp s.evo whole.evo && cp part.csv whole.csv");
    evosim(0, "run whole.evo --steps 300 --stats whole.csv --command 'paint x=9 y=9 radius=4 "
              "with=food'");
    // The reader leaves, which ends the run at a step that the speed of the machine cannot put off.
    ck_assert_int_eq(await_exit(start_shell(
                         formatted("mkfifo pipe; head -c 2000 pipe >/dev/null & \"$evosim\" run %s "
                                   "--events pipe --event-types birth,death,encounter",
                                   leg))),
                     1);
    ck_assert(time_in("s.evo") > 300 && time_in("s.evo") < 600);
    evosim(0, formatted("run %s --events /dev/null --event-types birth,death,encounter", leg));
    ck_assert_uint_eq(time_in("s.evo"), 600);
    assert_same_file("whole.csv", "part.csv");
    evosim(0, formatted("run %s --events /dev/null --event-types birth,death,encounter", leg));
    ck_assert_uint_eq(time_in("s.evo"), 900);
}
END_TEST

START_TEST(scenario_that_saves_over_its_source_goes_on_past_its_schedule)
{
    const char *const run = "run plan.json --save s.evo --checkpoint-every 100 --stats s.csv";
    evosim(0, "run critters --seed 1 --set founders=0 --steps 0 --save s.evo");
    write_file("plan.json", "{\"source\": \"s.evo\", \"steps\": 2000, \"schedule\": [{\"step\": 5, "
                            "\"set\": {\"food_per_step\": 3}}]}");
    ck_assert_int_eq(await_exit(start_shell(formatted("ulimit -f 80; \"$evosim\" %s", run))), 1);
    ck_assert_uint_ge(time_in("s.evo"), 100);
    evosim(0, run);
    ck_assert_uint_eq(time_in("s.evo"), 2000);
}
END_TEST

START_TEST(full_disk_leaves_a_checkpoint_that_the_files_reach)
{
    const char *const run = "run critters --seed 1 --set founders=0 --steps 2000 --save s.evo "
                            "--checkpoint-every 100 --stats";
    ck_assert_int_eq(
        await_exit(start_shell(formatted("ulimit -f 80; \"$evosim\" %s part.csv", run))), 1);
    assert_contains(read_file("err"), "s.evo stays at its last checkpoint");
    evosim(0, formatted("%s part.csv", run));
    must("rm s.evo");
    evosim(0, formatted("%s whole.csv", run));
    assert_same_file("whole.csv", "part.csv");
}
END_TEST

START_TEST(resumed_scenario_remembers_its_length)
{
    write_file("plan.json", SCENARIO);
    const char *hash = hash_after("plan.json");
    evosim(0, "run plan.json --steps 20 --save s.evo");
    evosim(0, "run s.evo --steps 30 --save s.evo");
    ck_assert_str_eq(hash_after("s.evo"), hash);
}
END_TEST

START_TEST(file_has_one_writer_at_a_time)
{
    struct stat none = {0};
    pid_t run = start_shell("exec \"$evosim\" run critters --steps 1e15 --threads 1 --stats s.csv "
                            "--every 100 --save s.evo --checkpoint-every 1e9 >first");
    await_a_save("s.evo", &none, run);
    must("ln -s s.csv link");
    static const char *const others[] = {"critters --stats s.csv", "critters --agents ./link",
                                         "s.evo --save s.evo", "blobs --save s.evo"};
    for (size_t i = 0; i < COUNT(others); i++)
        assert_contains(evosim(1, formatted("run %s", others[i])), "another run is writing it");
    kill(run, SIGKILL);
    await_exit(run);
    evosim(0, "run critters --steps 1 --stats s.csv");
}
END_TEST

// Its save waits for ever on a pipe that nobody reads.
START_TEST(second_ctrl_c_ends_the_process_at_once)
{
    must("mkfifo pipe");
    pid_t run = start_shell("exec \"$evosim\" run critters --steps 1e15 --stats s.csv --save pipe");
    struct stat about;
    while (stat("s.csv", &about) != 0 || about.st_size < 9000)
        usleep(1000);
    kill(run, SIGINT);
    while (!strstr(read_file("err"), "interrupted"))
        usleep(1000);
    usleep(100000);
    kill(run, SIGINT);
    ck_assert_int_eq(await_exit(run), 1000 + SIGINT);
    ck_assert_int_eq(strrchr(read_file("s.csv"), '\n')[1], '\0');
    must("! ls -A | grep lock");
}
END_TEST

TESTS(run_that_is_killed_and_typed_again_gives_the_files_of_an_unbroken_one,
      run_without_a_seed_keeps_the_one_that_it_drew,
      finished_run_changes_nothing_and_another_is_refused,
      leg_that_saves_in_place_is_finished_before_another_is_added,
      scenario_that_saves_over_its_source_goes_on_past_its_schedule,
      full_disk_leaves_a_checkpoint_that_the_files_reach, resumed_scenario_remembers_its_length,
      file_has_one_writer_at_a_time, second_ctrl_c_ends_the_process_at_once)
