// The command's contests and knock-outs.
#include "shell.h"

#define QUICK " --steps 20 --replicates 3"

START_TEST(contest_prints_what_the_library_finds)
{
    evo_world *world = run_world("critters", "fossils=on", 1, 200);
    evo_trial trial = {sizeof trial, .steps = 20, .replicates = 3, .seed = 5};
    evo_evidence *evidence;
    assert_ok(evo_world_contest(world, NULL, 3, &trial, &evidence, &error));
    const evo_finding *last = evo_evidence_finding(evidence, 2);
    const char *line = "contest critters --seed 1 --after 200 --dates 3 --trial-seed 5" QUICK;
    assert_contains(evosim(0, line), "critters, seed 1, step 200\n");
    assert_contains(read_file("out"),
                    formatted("all: 100 against 0                %.2f (%.2f to %.2f)\n",
                              last->value, last->low, last->high));

    evo_json *json;
    evosim(0, formatted("%s --json", line));
    assert_ok(evo_json_load("out", &json, &error));
    evo_node found = evo_node_at(evo_node_get(evo_json_root(json, &error), "findings"), 2);
    ck_assert_double_eq(evo_node_real(evo_node_get(found, "share"), 0, 1), last->value);
    evo_json_destroy(json);
    evo_evidence_destroy(evidence);
    evo_world_destroy(world);
}
END_TEST

static const char *result_of(const char *arguments)
{
    return formatted("%s", strrchr(evosim(0, arguments), '(') - 5);
}

START_TEST(sample_is_a_step_a_snapshot_or_genomes)
{
    evosim(0, "run critters --seed 1 --steps 0 --save early.evo --genomes early.json");
    evosim(0, "run critters --seed 1 --steps 200 --save late.evo");
    const char *expected = result_of("contest late.evo" QUICK);
    ck_assert_str_eq(result_of("contest late.evo --sample 200 --sample 0" QUICK), expected);
    ck_assert_str_eq(result_of("contest late.evo --sample early.evo" QUICK), expected);
    ck_assert_str_eq(result_of("contest late.evo --sample early.json" QUICK), expected);
    assert_contains(read_file("out"), "all: 200 against early.json");
    ck_assert_str_ne(result_of("contest late.evo --stock all=50" QUICK), expected);
    ck_assert_str_ne(result_of("contest late.evo --keep-ground" QUICK), expected);
    assert_contains(evosim(2, "contest late.evo --seed 2"), "--trial-seed");
}
END_TEST

START_TEST(extinction_is_said_in_words)
{
    assert_contains(evosim(0, "contest critters --after 0 --set max_age=2" QUICK),
                    "no result; 3 of 3 replicates left nobody to compare");
    assert_contains(evosim(0, "contest critters --after 0 --set max_age=2 --json" QUICK),
                    "\"share\": null");
}
END_TEST

START_TEST(knock_out_prints_each_measure)
{
    const char *sham = formatted("%s", evosim(0, "knock-out critters --seed 1" QUICK));
    assert_contains(sham, "all: share");
    assert_contains(sham, "all: deaths_natural");
    ck_assert_str_ne(evosim(0, "knock-out critters --seed 1 --blind colour" QUICK), sham);
    ck_assert_str_ne(evosim(0, "knock-out critters --seed 1 --scramble colour" QUICK), sham);
}
END_TEST

START_TEST(wrong_requests_are_refused_by_name)
{
    const char *const wrong[][2] = {
        {"contest critters --blind colour", "contest does not take --blind"},
        {"knock-out critters --dates 3", "knock-out does not take --dates"},
        {"run critters --replicates 3", "run does not take --replicates"},
        {"contest critters --dates 3 --sample 0", "give one of them"},
        {"contest critters --steps 0", "at least 1"},
        {"contest critters --after 0 --stock all=x", "expected GROUP, or GROUP=AMOUNT"},
        {"contest critters --after 0 --sample 5", "stands at step 0"},
        {"contest arena --after 0", "cannot stop mutation"},
        {"knock-out critters --after 0 --group fox", "no kind \"fox\""},
    };
    for (size_t i = 0; i < COUNT(wrong); i++)
        assert_contains(evosim(2, wrong[i][0]), wrong[i][1]);
    write_file("bad.json", "[1,");
    assert_contains(evosim(1, "contest critters --after 0 --sample bad.json"), "bad.json");
}
END_TEST

TESTS(contest_prints_what_the_library_finds, sample_is_a_step_a_snapshot_or_genomes,
      extinction_is_said_in_words, knock_out_prints_each_measure,
      wrong_requests_are_refused_by_name)
