#include "worlds.h"

#include <locale.h>
#include <stdlib.h>
#include <sys/stat.h>

static evo_world *world;

static evo_status try_critters(const char *settings)
{
    evo_world_destroy(world);
    return try_world(NULL, "critters", settings, 1, &world);
}

static evo_status try_scenario(const char *text)
{
    evo_world_destroy(world);
    return try_world(NULL, write_file("s.json", text), "", 1, &world);
}

START_TEST(bad_values_are_refused_by_key_and_value)
{
    static const char *const cases[][2] = {
        {"mutaton_rate=0.1",
         "unknown parameter \"mutaton_rate\" for critters; did you mean \"mutation_rate\"?"},
        {"mutation_rate=1.5", "mutation_rate is \"1.5\"; expected a number from 0 to 1"},
        {"mutation_rate=nan", "mutation_rate is \"nan\""},
        {"mutation_rate=", "mutation_rate is \"\""},
        {"mutation_rate=0,5", "written without commas"},
        {"width=8.5", "expected a whole number from 4 to 10000"},
        {"width=0x10", "width is \"0x10\""},
        {"start_energy=201", "above max_energy (200)"},
        {"preset=larg", "did you mean \"large\"?"},
        {"selection=best", "unknown selector \"best\""},
        {"threads=-1", "threads is \"-1\""},
        {"seed=18446744073709551616", "seed is"},
        {"lineage=on", "choose from off, collapsed, full"},
        {"lineage_traits=brain", "brain is not one number"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(try_critters(cases[i][0]), EVO_INVALID, cases[i][1]);
    assert_fails(try_critters("mix_age=5"), EVO_INVALID, "did you mean \"max_age\"?");
    evo_world *other;
    assert_fails(try_world(NULL, "arena", "mutation_rate=0.1", 1, &other), EVO_INVALID,
                 "did you mean \"mutation_strength\"?");
    assert_fails(try_world(NULL, "blobs", "mutation_rate=0.1", 1, &other), EVO_INVALID,
                 "did you mean \"mutation_scale\"?");
    evo_config *config;
    assert_fails(evo_config_create("criters", &config, &error), EVO_INVALID,
                 "did you mean \"critters\"?");
    ck_assert_int_eq(evo_config_create(NULL, &config, NULL), EVO_INVALID);
    setenv("EVOSIM_SIMD", "mmx", 1);
    assert_fails(try_critters(""), EVO_INVALID, "EVOSIM_SIMD is \"mmx\"");
}
END_TEST

START_TEST(spellings_of_one_value_give_one_world)
{
    assert_ok(try_critters("width=100 mutation_rate=0.5"));
    uint64_t hash = evo_world_hash(world);
    assert_ok(try_critters("width=1e2 mutation_rate=.50 height=64.0 threads=3 lineage=full"));
    ck_assert_uint_eq(evo_world_hash(world), hash);
    assert_ok(try_critters("width=100 mutation_rate=0.51"));
    ck_assert_uint_ne(evo_world_hash(world), hash);
}
END_TEST

START_TEST(world_too_big_for_its_memory_is_refused)
{
    assert_fails(try_critters("width=10000 height=10000 founders=90000000 memory_limit=2e9"),
                 EVO_NO_MEMORY, "GB of memory, and the limit is 2.0 GB");
    assert_fails(try_critters("memory_limit=100000"), EVO_NO_MEMORY, "the limit is 100.0 kB");
    assert_ok(try_critters("memory_limit=2e6"));
    ck_assert_uint_gt(evo_world_memory(world), 150 * 299 * sizeof(float));
}
END_TEST

START_TEST(only_live_parameters_change_in_mid_run_and_a_refusal_changes_nothing)
{
    assert_ok(try_critters(""));
    uint64_t hash = evo_world_hash(world);
    assert_fails(evo_world_set(world, "width", "65", &error), EVO_INVALID, "fixed at 64");
    assert_fails(evo_world_set(world, "max_energy", "39", &error), EVO_INVALID,
                 "above max_energy (39)");
    assert_fails(evo_world_set(world, "selection", "none", &error), EVO_INVALID,
                 "unknown selector");
    assert_ok(evo_world_set(world, "width", "64", &error));
    assert_ok(evo_world_set(world, "threads", "5", &error));
    ck_assert(evo_world_hash(world) == hash && evo_world_threads(world) == 5);
    assert_ok(evo_world_set(world, "max_age", "1", &error));
    assert_ok(evo_world_step(world, 1, &error));
    ck_assert_uint_eq(evo_world_population(world), 0);
}
END_TEST

START_TEST(scenario_gives_world_seed_steps_and_parameters)
{
    static const char text[] =
        "{\"world\": \"critters\", \"seed\": \"18446744073709551615\", \"steps\": 1e3,"
        " \"params\": {\"start_walls\": 7.0, \"preset\": \"classic\"}}";
    evo_config *config;
    uint64_t seed, steps;
    assert_ok(evo_config_parse(NULL, text, sizeof text - 1, "text", NULL, &config, &error));
    ck_assert(evo_config_seed(config, &seed) && seed == UINT64_MAX);
    ck_assert(evo_config_steps(config, &steps) && steps == 1000);
    ck_assert_str_eq(evo_config_get(config, "start_walls"), "7");
    ck_assert_str_eq(evo_config_get(config, "corpse_energy"), "0");
    ck_assert_ptr_null(evo_config_get(config, "nothing"));
    evo_config_destroy(config);
}
END_TEST

START_TEST(bad_scenario_is_refused_with_its_line)
{
    assert_fails(
        try_scenario(
            "{\"world\": \"critters\",\n\"params\": {\n\"width\": 9,\n\"mutaton_rate\": 1}}"),
        EVO_INVALID, "s.json:4: unknown parameter \"mutaton_rate\" for critters; did you mean");
    assert_fails(try_scenario("{\"world\": \"critters\",\n\"parms\": {}}"), EVO_BAD_FILE,
                 "s.json:2: unknown key \"parms\"");
    assert_fails(try_scenario("{\"world\": \"critters\", \"params\": {\"width\": {}}}"),
                 EVO_BAD_FILE, "params.width is an object");
    assert_fails(try_scenario("{\"world\": \"critters\", \"params\": 3}"), EVO_BAD_FILE,
                 "params is 3");
    assert_fails(try_scenario("{\"world\": \"critters\", \"seed\": -1}"), EVO_INVALID,
                 "s.json:1: seed is \"-1\"");
    assert_fails(try_scenario("{\"world\": \"pond\"}"), EVO_INVALID,
                 "s.json:1: unknown world \"pond\"");
    assert_fails(try_scenario("{\"world\": 5, \"steps\": 1, \"schedule\": []}"), EVO_BAD_FILE,
                 "world is 5");
    assert_fails(try_scenario("{\"source\": \"s.json\"}"), EVO_BAD_FILE,
                 "cannot start from another");
    assert_fails(try_scenario("{\"source\": \"gone\"}"), EVO_IO, "s.json:1: gone: cannot read");
    assert_fails(try_scenario("[1]"), EVO_BAD_FILE, "a scenario needs a \"world\"");
    ck_assert(mkdir("empty", 0777) == 0);
    assert_fails(try_world(NULL, "empty", "", 1, &world), EVO_BAD_FILE,
                 "no world can import this folder");
}
END_TEST

// The locale is compiled for the test, so that it does not depend on which are installed.
START_TEST(decimal_commas_and_accents_change_nothing)
{
    write_file(
        "comma",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    ck_assert_int_ne(system("localedef -c -i ./comma ./de >/dev/null 2>&1"), -1);
    setenv("LOCPATH", ".", 1);
    evo_world *plain = run_world("critters", "mutation_rate=0.25", 1, 20), *loaded;
    if (!setlocale(LC_NUMERIC, "de"))
        skip_test("localedef cannot make a locale here");
    ck_assert_str_eq(formatted("%.1f", 0.5), "0,5");

    world =
        run_world(write_file("\xc3\xa9t\xc3\xa9 1.json",
                             "{\"world\": \"critters\", \"params\": {\"mutation_rate\": 0.25}}"),
                  "", 1, 20);
    assert_ok(evo_world_save(world, "\xc3\xa9t\xc3\xa9 1.evo", &error));
    assert_ok(evo_world_load(NULL, "\xc3\xa9t\xc3\xa9 1.evo", &loaded, &error));
    ck_assert_uint_eq(evo_world_hash(loaded), evo_world_hash(plain));
    ck_assert_str_eq(evo_world_get(loaded, "mutation_rate"), "0.25");
    evo_world_destroy(loaded);
    evo_world_destroy(plain);
}
END_TEST

TESTS(bad_values_are_refused_by_key_and_value, spellings_of_one_value_give_one_world,
      world_too_big_for_its_memory_is_refused,
      only_live_parameters_change_in_mid_run_and_a_refusal_changes_nothing,
      scenario_gives_world_seed_steps_and_parameters, bad_scenario_is_refused_with_its_line,
      decimal_commas_and_accents_change_nothing)
