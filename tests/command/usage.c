#include "shell.h"

#include <inttypes.h>
#include <unistd.h>

static evo_json *json;

static evo_node parsed(const char *text)
{
    evo_json_destroy(json);
    assert_ok(evo_json_parse(text, strlen(text), "output", &json, &error));
    return evo_json_root(json, &error);
}

static double number(evo_node object, const char *key)
{
    double value = evo_node_real(evo_node_get(object, key), -1e300, 1e300);
    assert_ok(error.status);
    return value;
}

START_TEST(run_prints_what_the_library_gives)
{
    evo_world *world = run_world("critters", "preset=classic width=50", 7, 30);
    evo_node summary = parsed(evosim(
        0, "run critters --set width=50 --preset classic --seed 7 --steps 3e1 --threads 3 --json"));
    ck_assert_str_eq(evo_node_text(evo_node_get(summary, "hash")),
                     formatted("%016" PRIx64, evo_world_hash(world)));
    ck_assert_str_eq(evo_node_text(evo_node_get(summary, "simd")), evo_world_simd(world));
    ck_assert(number(summary, "seed") == 7 && number(summary, "step") == 30
              && number(summary, "steps") == 30);
    ck_assert(number(summary, "threads") == 3 && number(summary, "seconds") > 0);
    ck_assert(number(summary, "agent_steps") == (double)evo_world_agent_steps(world));
    ck_assert(number(evo_node_get(summary, "stats"), "energy_mean")
              == statistic_of(world, "energy_mean"));
    evo_world_destroy(world);

    summary = parsed(evosim(0, "run critters --steps 5 --json"));
    ck_assert_str_eq(
        hash_after(formatted("critters --steps 5 --seed %.0f", number(summary, "seed"))),
        evo_node_text(evo_node_get(summary, "hash")));
    assert_contains(evosim(0, "run critters --set max_age=1 --steps 9 --json --events e"),
                    "\"energy_mean\": null");
    ck_assert_str_eq(read_file("e"), "{\"step\": 1, \"type\": \"extinction\"}\n");
}
END_TEST

START_TEST(every_world_lists_its_parameters_and_can_be_inspected)
{
    const char *name;
    for (size_t i = 0; (name = world_name(i)); i++) {
        assert_contains(evosim(0, "list"), name);
        assert_contains(evosim(0, formatted("params %s", name)), "selection");
        evo_node first = evo_node_at(parsed(evosim(0, formatted("params %s --json", name))), 0);
        ck_assert(number(first, "min") <= number(first, "default")
                  && number(first, "default") <= number(first, "max"));
        const char *hash =
            hash_after(formatted("%s --steps 0 --save s.evo --genomes g.json", name));
        ck_assert_str_eq(
            evo_node_text(evo_node_get(parsed(evosim(0, "inspect s.evo --json")), "hash")), hash);
        ck_assert(number(parsed(evosim(0, "inspect s.evo --agent 1 --json")), "founder") == 1);
        evosim(0, formatted("run %s --steps 1 --founder-genomes g.json", name));
    }
    assert_contains(evosim(2, "inspect s.evo --agent 999999"),
                    "no living agent in s.evo has id 999999");
    assert_contains(evosim(0, "inspect critters --agent 5"), "\nHidden\n");
    assert_contains(evosim(0, "inspect blobs --agent 3 --json"), ", \"name\": \"A2\", ");
    assert_contains(evosim(0, "inspect ecosystem --agent 3"), " clover\n");
}
END_TEST

START_TEST(a_report_that_is_repeated_makes_one_table)
{
    const char *run = "run ecosystem --seed 1 --set abundance=0.1 --report";
    evo_buffer joined = {0};
    evo_buffer_print(&joined, "%s", evosim(0, formatted("%s census --steps 0", run)));
    for (int steps = 3; steps <= 6; steps += 3)
        evo_buffer_print(&joined, "%s",
                         evosim(0, formatted("%s 'census header=false' --steps %d", run, steps)));
    ck_assert_str_eq(evosim(0, formatted("%s census --steps 7 --report-every 3", run)),
                     joined.data);
    evo_buffer_free(&joined);
}
END_TEST

START_TEST(every_csv_report_gives_its_step_and_one_header)
{
    evo_registry *registry;
    assert_ok(evo_registry_create(&registry, &error));
    const evo_model *model;
    const evo_command *report;
    size_t tables = 0;
    for (size_t i = 0; (model = evo_registry_model(registry, i)); i++) {
        for (size_t j = 0; (report = evo_model_report(model, j)); j++) {
            if (strncmp(report->help, "CSV", 3) != 0)
                continue;
            const char *line = evosim(0, formatted("run %s --seed 1 --steps 2 --report %s "
                                                   "--report-every 2",
                                                   evo_model_name(model), report->name));
            ck_assert(strstr(line, "\n0,") && strstr(line, "\n2,"));
            while (*(line = strchr(line, '\n') + 1))
                ck_assert_msg(strchr("02", line[0]) && line[1] == ',', "%.80s", line);
            tables++;
        }
    }
    ck_assert_uint_ge(tables, 7);
    evo_registry_destroy(registry);
}
END_TEST

START_TEST(tables_have_their_promised_columns_and_rows)
{
    evosim(0, "run critters --seed 1 --steps 25 --every 10 --stats s.csv --agents a.csv");
    const char *stats = read_file("s.csv");
    assert_contains(stats, "step,population,births,deaths,");
    assert_contains(stats, ",food,walls\n0,150,150,0,");
    ck_assert(strstr(stats, "\n10,") && strstr(stats, "\n20,") && !strstr(stats, "\n25,"));
    ck_assert_ptr_eq(strstr(stats = read_file("a.csv"), "id,x,y,heading,energy,"), stats);
    ck_assert_str_eq(evosim(0, "run critters --seed 1 --set founders=0 --steps 0 --command 'paint "
                               "x=1 y=2 with=wall' --report 'cell x=1 y=2'"),
                     "wall\n");
    assert_contains(evosim(0, "watch critters --seed 1 --steps 20"), "\n         20 ");
    assert_contains(evosim(0, formatted("run drift --steps 1 --plugin '%s'",
                                        build_path("tests/model/libdrift.so"))),
                    "allele_mean");
}
END_TEST

START_TEST(bad_usage_is_2_and_a_bad_file_or_run_is_1)
{
    static const struct {
        int status;
        const char *arguments, *words;
    } cases[] = {
        {2, "", "usage: evosim"},
        {2, "walk critters", "unknown command \"walk\""},
        {2, "run", "run needs a world or a file"},
        {2, "run criters", "did you mean \"critters\"?"},
        {2, "run critters width=9", "put --set before it"},
        {2, "run critters --step 5", "did you mean --steps?"},
        {2, "run critters --bogus", "unknown option --bogus"},
        {2, "run critters --steps", "--steps needs a value"},
        {2, "run critters --steps -1", "--steps is \"-1\""},
        {2, "run critters --every 0", "--every is \"0\""},
        {2, "run critters --seed x", "seed is \"x\""},
        {2, "run critters --set width", "expected KEY=VALUE"},
        {2, "run critters --set mutaton_rate=1", "did you mean \"mutation_rate\"?"},
        {2, "run critters --set mutation_rate=2", "expected a number from 0 to 1"},
        {2, "run critters --set food_per_step=NaN", "food_per_step is \"NaN\""},
        {2, "run critters --set founders=5000", "do not fit in the 4096 cells"},
        {2, "run critters --checkpoint-every 5", "needs --save"},
        {2, "run critters --phylogeny tree.txt", "ends in .csv or .nwk"},
        {2, "run critters --events e --event-types birth,meal", "choose from milestone"},
        {2, "run critters --report none", "there is no report \"none\""},
        {2, "run critters --report-every 5", "needs --report"},
        {2, "run critters --every 5", "--every needs --stats FILE"},
        {2, "run critters --stats a.csv --stats b.csv", "--stats is given twice"},
        {2, "run critters --preset large --preset classic", "--preset is given twice"},
        {2, "run critters --seed 1 --set seed=2", "--seed is given twice"},
        {2, "run critters --set width=8 --set width=9", "--set gives width twice"},
        {2, "run critters --stats -", "--stats is \"-\""},
        {2, "run critters --stats x.parquet", "x.parquet promises another format; end it in .csv"},
        {2, "run critters --agents x.CSV.GZ", "promises another format"},
        {2, "run critters --events x.csv", "--events writes JSON Lines"},
        {2, "run critters --save x.json", "--save writes a snapshot"},
        {2, "run critters --first-parents --phylogeny t.nwk", "needs --phylogeny FILE.csv"},
        {2, "run critters --lineage full", "--lineage needs --phylogeny FILE or --save"},
        {2, "run critters --lineage-traits red", "--lineage-traits needs --phylogeny"},
        {2, "run critters --lineage-traits red --lineage off --save s.evo", "that is not off"},
        {2, "run critters --scenario r.json --set replay=short", "--scenario needs replay=full"},
        {2, "inspect critters --agent 1 --report cell", "--agent and --report both want"},
        {2, "watch critters --paused", "--paused needs a terminal"},
        {2, "list --steps 1", "list does not take --steps"},
        {2, "run \"$(printf 'a\\033[2J')\"", "\"a\\x1b[2J\""},
        {1, "run absent.json", "absent.json: cannot read"},
        {1, "run cut.json", "cut.json:1: not valid JSON"},
        {1, "run critters --plugin absent.so", "absent.so"},
        {1,
         "run critters --set width=10000 --set height=10000 --set founders=9e7 --memory-limit 8e9",
         "GB of memory"},
        {1, "run critters --steps 1e15 --save no/folder.evo", "no/folder.evo: cannot write"},
        {1, "run critters --steps 1e15 --agents .", ".: cannot write: Is a directory"},
        {1, "run critters --steps 1 >/dev/full", "standard output: cannot write"},
    };
    // A reader that has left is no error. The loop waits until it has.
    await_exit(start_shell("(trap '' PIPE; while echo 2>/dev/null; do :; done; \"$evosim\" params "
                           "blobs; echo $? >status) | true"));
    ck_assert_str_eq(formatted("%s%s", read_file("err"), read_file("status")), "0\n");
    write_file("cut.json", "{\"world\": \"critt");
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_contains(evosim(cases[i].status, cases[i].arguments), cases[i].words);
}
END_TEST

START_TEST(schedule_entry_that_the_run_would_miss_is_refused)
{
    const char *const scenario = "{\"world\": \"critters\", \"steps\": %d, \"schedule\": "
                                 "[{\"step\": 20, \"set\": {\"food_per_step\": 0}}]}";
    write_file("short.json", formatted(scenario, 19));
    assert_contains(evosim(2, "run short.json"), "entry for step 20, but the run ends at step 19");
    evosim(2, "run short.json --steps 5");
    evosim(0, "run short.json --steps 20");
    evosim(0, "run short.json --save s.evo");
    evosim(0, "run s.evo --steps 1 --save s.evo");
    assert_contains(evosim(0, "inspect s.evo --json"), "\"food_per_step\": 0,");
    write_file("whole.json", formatted(scenario, 20));
    evosim(0, "run whole.json");
    ck_assert_str_eq(read_file("err"), "");
    evosim(0, "run whole.json --steps 5");
    assert_contains(read_file("err"), "warning: whole.json: the schedule has an entry for step 20");
}
END_TEST

START_TEST(preset_comes_first_however_it_is_given)
{
    const char *hash = hash_after("critters --seed 1 --steps 0 --preset large --set width=500");
    ck_assert_str_eq(hash_after("critters --seed 1 --steps 0 --set width=500 --set preset=large"),
                     hash);
}
END_TEST

START_TEST(no_output_overwrites_an_input_or_another_output)
{
    evosim(0, "run critters --set founders=9 --steps 0 --save s.evo --genomes g.json");
    write_file("s.json", "{\"source\": \"s.evo\"}");
    ck_assert(symlink("s.json", "link") == 0);
    assert_contains(evosim(2, "run s.json --save link"), "--save would overwrite link");
    assert_contains(evosim(2, "run s.json --stats ./s.evo"), "--stats would overwrite ./s.evo");
    assert_contains(evosim(2, "run critters --founder-genomes g.json --genomes g.json"),
                    "would overwrite");
    assert_contains(evosim(2, "run critters --stats new --agents ./new"),
                    "--stats and --agents both name");
    assert_contains(evosim(2, "run critters --agents /dev/stdout"),
                    "the file that this command prints to");
    evosim(0, "run critters --seed 2 --steps 9 --stats other.csv");
    assert_contains(evosim(1, "run s.evo --stats other.csv"), "lines of another run");
    write_file("old.csv", "precious\n");
    evosim(1, "run critters --stats old.csv --save no/folder");
    assert_contains(evosim(1, "run s.evo --stats old.csv"), "cannot be continued");
    ck_assert_str_eq(read_file("old.csv"), "precious\n");
    assert_contains(
        evosim(0, "run s.json --steps 2 --save s.evo --stats /dev/null --agents /dev/null"),
        "seed");
}
END_TEST

START_TEST(past_a_limit_refusal_needs_little_memory)
{
#ifdef __SANITIZE_ADDRESS__
    skip_test("AddressSanitizer needs more address space than the limit");
#endif
    static const char *const cases[][2] = {
        {"huge.json", "larger than the limit of 1 GiB"},
        {"deep.json", "maximum parsing depth"},
        {"critters --set width=10000 --set height=10000 --set founders=1e7", "memory"},
        {"ecosystem --set abundance=1000 --set species=oak --set founders=1e7 --memory-limit 5e8",
         "memory"},
        {"lifelets --set food_initial=1e8", "memory"},
    };
    ck_assert(truncate(write_file("huge.json", "{"), (off_t)5 << 30) == 0);
    ck_assert_int_eq(await_exit(start_shell("yes [ | head -n 1000000 >deep.json")), 0);
    for (size_t i = 0; i < COUNT(cases); i++) {
        ck_assert_int_eq(await_exit(start_shell(
                             formatted("ulimit -v 1000000; \"$evosim\" run %s", cases[i][0]))),
                         1);
        assert_contains(read_file("err"), cases[i][1]);
    }
}
END_TEST

TESTS(run_prints_what_the_library_gives, every_world_lists_its_parameters_and_can_be_inspected,
      a_report_that_is_repeated_makes_one_table, every_csv_report_gives_its_step_and_one_header,
      tables_have_their_promised_columns_and_rows, bad_usage_is_2_and_a_bad_file_or_run_is_1,
      schedule_entry_that_the_run_would_miss_is_refused, preset_comes_first_however_it_is_given,
      no_output_overwrites_an_input_or_another_output, past_a_limit_refusal_needs_little_memory)
