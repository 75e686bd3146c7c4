// A resumed run continues only the files of its own history, and drops no line of any other.
#include "shell.h"

#include <stdlib.h>

#define STREAMS \
    "--stats s.csv --every 10 --life-histories l.csv --events e.jsonl --event-types death"
#define FILES "s.csv l.csv e.jsonl"

static void keep_files(void)
{
    must("mkdir -p kept && cp " FILES " kept");
}

static void assert_files_are_as_kept(void)
{
    must("for file in " FILES "; do cmp $file kept/$file || exit; done");
}

// As a program saves it.
static void drop_note(const char *path)
{
    evo_world *world;
    assert_ok(evo_world_load(built_ins(), path, &world, &error));
    assert_ok(evo_world_save(world, path, &error));
    evo_world_destroy(world);
}

START_TEST(files_of_another_run_are_refused_untouched)
{
    static const char *const streams[] = {"--stats s.csv --every 10", "--life-histories l.csv",
                                          "--events e.jsonl --event-types death"};
    evosim(0, "run critters --seed 2 --steps 123 --save noted.evo " STREAMS);
    evosim(0, "run critters --seed 2 --steps 120 --save bare.evo");
    must("cp bare.evo plain.evo");
    drop_note("plain.evo");
    evosim(0, "run critters --seed 1 --steps 300 " STREAMS);
    keep_files();
    for (size_t i = 0; i < COUNT(streams); i++) {
        assert_contains(evosim(1, formatted("run noted.evo --steps 30 %s", streams[i])),
                        "it is another run's");
        assert_contains(evosim(1, formatted("run bare.evo --steps 30 %s", streams[i])),
                        "cannot be shown to be the snapshot's");
        evosim(1, formatted("run plain.evo --steps 30 %s", streams[i]));
    }
    assert_files_are_as_kept();
}
END_TEST

START_TEST(file_that_stops_short_of_the_snapshot_is_refused)
{
    await_exit(start_shell(
        "ulimit -f 100; \"$evosim\" run critters --seed 1 --steps 1e5 --stats s.csv --save s.evo "
        "--lineage off; cp s.csv kept.csv"));
    assert_contains(evosim(1, "run s.evo --steps 100 --stats s.csv"),
                    "lines, where the snapshot's run had written");
    assert_same_file("s.csv", "kept.csv");
}
END_TEST

START_TEST(early_snapshot_costs_the_trunk_no_line)
{
    static const char *const branches[] = {
        "--steps 300 --seed 2 " STREAMS,
        "--steps 300 --set food_per_step=9 " STREAMS,
        "--steps 0 --seed 2 " STREAMS,
        "--steps 300 --command 'paint x=9 y=9 radius=9 with=wall' " STREAMS,
        "--steps 300 --stats s.csv --every 20",
        "--steps 50 --stats s.csv --every 1000",
        "--steps 300 --events e.jsonl",
    };
    evosim(0, "run critters --seed 1 --steps 105 --save early.evo " STREAMS);
    evosim(0, "run early.evo --steps 100 " STREAMS);
    keep_files();
    must("cp early.evo kept");
    for (size_t i = 0; i < COUNT(branches); i++) {
        assert_contains(evosim(1, formatted("run early.evo --save early.evo %s", branches[i])),
                        "goes on past the snapshot with lines of another run");
        assert_files_are_as_kept();
        must("cmp early.evo kept/early.evo");
    }
    evosim(0, "run early.evo --steps 20 --save short.evo " STREAMS);
    assert_files_are_as_kept();
    evosim(0, "run short.evo --steps 175 " STREAMS);
    keep_files();
    evosim(0, "run critters --seed 1 --steps 300 " STREAMS);
    assert_files_are_as_kept();
}
END_TEST

// The trunk has no later deaths, so the branch's would be added before its statistics differ.
START_TEST(branch_that_is_refused_takes_back_what_it_added)
{
    evosim(0, "run critters --seed 1 --steps 100 --save early.evo " STREAMS);
    evosim(0, "run early.evo --steps 200 --stats s.csv --every 200");
    keep_files();
    evosim(1,
           "run early.evo --seed 2 --steps 200 --stats s.csv --every 200 --life-histories l.csv");
    assert_files_are_as_kept();
}
END_TEST

START_TEST(command_that_is_given_twice_is_logged_once)
{
    const char *const resume = "run s.evo --steps 1 --command 'cull species=fox count=5' " STREAMS;
    evosim(0, "run ecosystem --seed 1 --set abundance=0.2 --steps 1 --save s.evo " STREAMS);
    evosim(0, resume);
    keep_files();
    evosim(0, resume);
    assert_files_are_as_kept();
    must("test $(grep -c ,removed l.csv) = 5");
}
END_TEST

START_TEST(files_that_were_saved_again_are_continued_or_refused_with_the_cause)
{
    // What is done to each file; and then the refusal, or how to undo the change.
    static const char *const changes[][3] = {
        {"printf '\\357\\273\\277'; cat", NULL, "tail -c +4"},
        {"sed 's/$/\\r/'", NULL, "sed -n 's/\\r$//p'"},
        {"head -c -1", NULL, "cat"},
        {"sed 's/$/\\r/' | head -c -2", NULL, "sed -n 's/\\r$//p'"},
        {"cat; echo; echo", NULL, "cat"},
        {"cat; head -c 99 /dev/zero", NULL, "cat"},
        {"tr , ';'", "semicolons", NULL},
        {"iconv -t UTF-16", "UTF-16", NULL},
        {"tr '\\n' '\\r'", "returns alone", NULL},
        {"head -c -30", "s.csv", NULL},
        {"sed 3d", "s.csv", NULL},
    };
    evosim(0, "run critters --seed 1 --steps 90 " STREAMS);
    keep_files();
    evosim(0, "run critters --seed 1 --steps 60 --save s.evo " STREAMS);
    must("mkdir part && cp " FILES " part");
    for (size_t i = 0; i < COUNT(changes); i++) {
        must(formatted("for file in " FILES "; do { %s; } <part/$file >$file; done; cp s.csv saved",
                       changes[i][0]));
        const char *said = evosim(changes[i][1] != NULL, "run s.evo --steps 30 " STREAMS);
        if (changes[i][1]) {
            assert_contains(said, changes[i][1]);
            evosim(1, "run s.evo --steps 0 --events e.jsonl");
        }
        must(changes[i][1]
                 ? "cmp s.csv saved"
                 : formatted("for file in " FILES "; do %s <$file | cmp - kept/$file || exit; done",
                             changes[i][2]));
    }
}
END_TEST

START_TEST(torn_line_is_completed)
{
    evosim(0, "run critters --seed 1 --steps 60 --save s.evo " STREAMS);
    evosim(0, "run s.evo --steps 30 " STREAMS);
    keep_files();
    must("truncate -s -7 " FILES);
    evosim(0, "run s.evo --steps 30 " STREAMS);
    assert_files_are_as_kept();
}
END_TEST

START_TEST(snapshot_without_a_note_continues_files_that_have_its_figures)
{
    evosim(0, "run critters --seed 1 --steps 90 " STREAMS);
    keep_files();
    evosim(0, "run critters --seed 1 --steps 60 --save s.evo " STREAMS);
    drop_note("s.evo");
    must("truncate -s -1 l.csv");
    for (int again = 0; again < 2; again++) {
        evosim(0, "run s.evo --steps 30 " STREAMS);
        assert_files_are_as_kept();
    }
    must("sed -i 5d l.csv");
    evosim(1, "run s.evo --steps 30 --life-histories l.csv");
    assert_contains(evosim(2, "run critters --seed 1 --save s.evo --checkpoint-every 9"),
                    "no record of the run that wrote it");
}
END_TEST

START_TEST(repeated_report_goes_on_as_one_table)
{
    setenv("report", "--report census --report-every 2", true);
    must("set -e; start='ecosystem --seed 1 --set abundance=0.1';"
         "\"$evosim\" run $start --steps 8 $report >whole.csv;"
         "\"$evosim\" run $start --steps 4 $report --save s.evo >part.csv; cp part.csv piped.csv;"
         "\"$evosim\" run s.evo --steps 2 $report >>part.csv;"
         "\"$evosim\" run s.evo --steps 4 $report >>part.csv;"
         "\"$evosim\" run s.evo --steps 4 $report | cat >>piped.csv");
    assert_same_file("whole.csv", "part.csv");
    assert_same_file("whole.csv", "piped.csv");
    ck_assert_mem_eq(evosim(0, "run s.evo --steps 2 $report"), "year,", 5);
}
END_TEST

TESTS(files_of_another_run_are_refused_untouched, file_that_stops_short_of_the_snapshot_is_refused,
      early_snapshot_costs_the_trunk_no_line, branch_that_is_refused_takes_back_what_it_added,
      command_that_is_given_twice_is_logged_once,
      files_that_were_saved_again_are_continued_or_refused_with_the_cause, torn_line_is_completed,
      snapshot_without_a_note_continues_files_that_have_its_figures,
      repeated_report_goes_on_as_one_table)
