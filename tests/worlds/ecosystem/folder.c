// Reading folders of species.
#include "fixtures.h"

#include <sys/stat.h>
#include <unistd.h>

// Writes zoo/SPECIES/FILE.json, where `species` is such as "animal/newt".
static void put(const char *species, const char *file, const char *text)
{
    mkdir("zoo", 0777);
    mkdir(formatted("zoo/%.*s", (int)strcspn(species, "/"), species), 0777);
    mkdir(formatted("zoo/%s", species), 0777);
    write_file(formatted("zoo/%s/%s.json", species, file), text);
}

static const char *newt_with(const char *old, const char *new)
{
    const char *place = strstr(NEWT, old);
    ck_assert_ptr_nonnull(place);
    return formatted("%.*s%s%s", (int)(place - NEWT), NEWT, new, place + strlen(old));
}

static const char *species_in(const char *source)
{
    evo_world *world = make_world(source, "founders=2", 1);
    const char *names = "";
    for (size_t row = 0; row < evo_world_rows(world, "species"); row++)
        names = formatted("%s%s %s; ", names,
                          column_of(world, "species", "kingdom")[row] != 0 ? "animal" : "plant",
                          evo_world_read_text(world, "species", "name", row));
    ck_assert_uint_eq(evo_world_population(world), 2 * evo_world_rows(world, "species"));
    evo_world_destroy(world);
    return names;
}

static const char *warnings_of(const char *source, const char *parts)
{
    evo_config *config;
    assert_ok(evo_config_open(NULL, source, parts, &config, &error));
    const char *warnings = "", *warning;
    for (size_t i = 0; (warning = evo_config_warning(config, i)); i++)
        warnings = formatted("%s%s\n", warnings, warning);
    evo_config_destroy(config);
    return warnings;
}

static evo_status try_to_open(const char *source, const char *parts)
{
    evo_config *config;
    evo_status status = evo_config_open(NULL, source, parts, &config, &error);
    evo_config_destroy(config);
    return status;
}

static evo_world *resumed(const char *source)
{
    evo_config *config;
    evo_world *world;
    assert_ok(evo_config_open(NULL, source, "current", &config, &error));
    assert_ok(evo_world_create(config, 1, &world, &error));
    evo_config_destroy(config);
    return world;
}

START_TEST(root_kingdom_and_species_folders_all_run)
{
    put("animal/newt", "base", NEWT);
    put("animal/great newt", "base", NEWT);
    put("plant/moss", "base", NEWT);
    write_file("zoo/plant/notes.txt", "not a species");
    ck_assert_str_eq(species_in("zoo"), "animal great newt; animal newt; plant moss; ");
    ck_assert_str_eq(species_in("zoo/animal/"), "animal great newt; animal newt; ");
    ck_assert_str_eq(species_in("zoo/animal/../plant/moss"), "plant moss; ");
    ck_assert_str_eq(warnings_of("zoo", NULL), "");
    ck_assert_int_eq(chdir("zoo/animal/newt"), 0);
    ck_assert_str_eq(species_in("."), "animal newt; ");
    ck_assert_str_eq(species_in(".."), "animal great newt; animal newt; ");
}
END_TEST

START_TEST(folder_has_no_food_web_and_no_built_in_species)
{
    put("animal/newt", "base", newt_with("{", "{\"founders\": 7.0, \"food_chain_rank\": 1,"));
    evo_world *world = make_world("zoo", "founders=2", 1);
    ck_assert_uint_eq(evo_world_population(world), 7);
    pass_years(world, 1);
    ck_assert_double_eq(statistic_of(world, "deaths_starved"), 0);
    evo_world_destroy(world);
    world = run_world("zoo", "food_web=on starvation=1", 1, 1);
    ck_assert_double_eq(statistic_of(world, "deaths_starved"), 7);
    evo_world_destroy(world);
    assert_fails(try_world(NULL, "zoo", "species=fox", 1, &world), EVO_INVALID, "species");
}
END_TEST

START_TEST(broken_base_is_refused_with_its_file_key_and_value)
{
    static const char *const cases[][3] = {
        {"20", "-3", "base.json:1: species_max_age is -3; expected a number from 0 to"},
        {"20", "\"old\"", "species_max_age is \"old\""},
        {"57", "57.5", "base.json:2: species_chromosome_number is 57.5"},
        {"57", "65536", "species_chromosome_number is 65536"},
        {"\"species_chromosome_number\": 57,", "", "species_chromosome_number is missing"},
        {"57", "56", "chromosome_structure.gn.length is 1; from bit 56 that passes the end"},
        {"\"length\": 4", "\"length\": 33", "chromosome_structure.bv.length is 33"},
        {"\"start\": 4", "\"start\": -4", "chromosome_structure.vm.start is -4"},
        {"{\"start\": 0, \"length\": 4}", "null", "chromosome_structure.bv is null"},
        {"probability\": 1", "probability\": 1.5", "conceiving_probability is 1.5"},
        {"factor\": 4", "factor\": 1001", "offsprings_factor is 1001"},
        {"{", "{\"sexuality\": 2,", "sexuality is 2"},
        {"{", "{\"sexuality\": 0, \"is_asexual\": 1,", "is_asexual is 1; that is the old name"},
        {"{", "{\"half_saturation\": 0,", "half_saturation is 0"},
        {"{", "{\"founders\": -1,", "founders is -1"},
        {"{", "{\"species_max_age\": 1,", "duplicate"},
        {"}}}", "}}", "cut off"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        put("animal/newt", "base", newt_with(cases[i][0], cases[i][1]));
        assert_fails(try_to_open("zoo", NULL), EVO_BAD_FILE, cases[i][2]);
        assert_fails(try_to_open("zoo", NULL), EVO_BAD_FILE, "zoo/animal/newt/base.json:");
    }
    put("animal/newt", "base", "[1]");
    assert_fails(try_to_open("zoo", NULL), EVO_BAD_FILE, "expected an object");
}
END_TEST

START_TEST(broken_modify_and_current_are_refused_likewise)
{
    static const char *const cases[][3] = {
        {"modify", "{\"species_max_age\": 1.5}", "modify.json:1: species_max_age is 1.5"},
        {"modify", "{\"sexuality\": 0.1}", "sexuality is 0.1; that key cannot drift"},
        {"modify", "{\"food_chain_rank\": 0}", "food_chain_rank is 0; that key cannot drift"},
        {"modify", "{\"chromosome_structure\": 1}", "chromosome_structure is 1; that key cannot"},
        {"modify", "", "modify.json: the file is empty"},
        {"current", "{\"mating_probability\": 1.01}", "current.json:1: mating_probability is 1.01"},
        {"current", "{\"species_chromosome_number\": 58}", "is 58; base.json has 57"},
        {"current", "{\"chromosome_structure\": {\"im\": {}}}", "it has start 32 and length 4"},
    };
    put("animal/newt", "base", NEWT);
    for (size_t i = 0; i < COUNT(cases); i++) {
        put("animal/newt", cases[i][0], cases[i][1]);
        assert_fails(try_to_open("zoo", "current"), EVO_BAD_FILE, cases[i][2]);
        put("animal/newt", cases[i][0], "{}");
    }
}
END_TEST

START_TEST(misplaced_files_are_explained)
{
    put("fungus/morel", "base", NEWT);
    assert_fails(try_to_open("zoo", NULL), EVO_BAD_FILE, "zoo: a species is a folder animal/NAME");
    assert_fails(try_to_open("zoo/fungus/morel/base.json", NULL), EVO_BAD_FILE, "give the folder");
    put("plant/moss", "modify", "{}");
    assert_fails(try_to_open("zoo", NULL), EVO_BAD_FILE, "moss/modify.json has no base.json");
    put("plant/moss", "base", NEWT);
    assert_contains(warnings_of("zoo", NULL), "zoo/fungus/morel/base.json is ignored");
    ck_assert_str_eq(species_in("zoo"), "plant moss; ");
}
END_TEST

START_TEST(oddities_give_warnings_and_still_run)
{
    put("animal/a", "base", newt_with("\"mating_probability\": 0", "\"colour\\u001b\": [1]"));
    put("animal/a", "modify", "{\"size\": 0.1}");
    put("animal/b", "base", newt_with("\"gn\"", "\"zz\""));
    ck_assert_str_eq(warnings_of("zoo", NULL),
                     "zoo/animal/a/base.json: unknown key \"colour\\x1b\" is ignored\n"
                     "zoo/animal/a/base.json: without mating_probability the species never breeds\n"
                     "zoo/animal/a/modify.json: unknown key \"size\" is ignored\n"
                     "zoo/animal/b/base.json: unknown gene \"zz\" is ignored\n"
                     "zoo/animal/b/base.json: the species is sexual, but has no bit for gene gn, "
                     "so all are male\n");
    evo_world *world = make_world("zoo/animal/b", "founders=40", 1);
    ck_assert_double_eq(mean_of(world, "sex"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(old_keys_and_overlapping_genes_are_taken)
{
    put("plant/moss", "base",
        newt_with("\"gn\": {\"start\": 56, \"length\": 1}}",
                  "\"gn\": {\"start\": 3, \"length\": 32}}, \"is_asexual\": 1.0, "
                  "\"species_age_on_death\": -0.0, \"species_fitness_on_death\": 2.5"));
    ck_assert_str_eq(warnings_of("zoo", NULL), "");
    evo_world *world = make_world("zoo", "founders=0", 1);
    ck_assert_double_eq(current_value(world, "plant,moss", "sexuality"), 1);
    ck_assert_double_eq(current_value(world, "plant,moss", "species_fitness_on_death"), 2.5);
    spawn(world, "moss", 1, 1, "18888888888888m");
    ck_assert_double_eq(mean_of(world, "sex"), 1);
    evo_world_destroy(world);
}
END_TEST

START_TEST(blank_species_loads_but_cannot_be_founded)
{
    put("animal/blank", "base",
        "{\"species_chromosome_number\": 1, \"chromosome_structure\": {\"bv\": {\"length\": 1}}}");
    evo_world *world = run_world("zoo", "founders=0", 1, 2);
    const char *cause =
        "no blank is viable, because species_theoretical_maximum_base_vitality is 0";
    assert_fails(try_command(world, "spawn", "species=blank"), EVO_INVALID, cause);
    change(world, "blank",
           "species_theoretical_maximum_base_vitality=1 "
           "species_theoretical_maximum_vitality_multiplier=1");
    assert_fails(try_command(world, "spawn", "species=blank"), EVO_INVALID, "gene vm has no bits");
    evo_world_destroy(world);
    assert_fails(try_world(NULL, "zoo", "", 1, &world), EVO_INVALID, cause);
}
END_TEST

static const char *files_of_oak(evo_world *world)
{
    return formatted("%s%s%s", report_of(world, "species_file", "species=oak file=base"),
                     report_of(world, "species_file", "species=oak file=modify"),
                     report_of(world, "species_file", "species=oak"));
}

START_TEST(written_files_resume_only_on_request)
{
    evo_world *world = run_world("ecosystem", "preset=grove founders=50", 1, 5);
    double span = current_value(world, "plant,oak", "species_max_age");
    ck_assert_double_ne(span, 60);
    put("plant/oak", "base", report_of(world, "species_file", "species=oak file=base"));
    put("plant/oak", "modify", report_of(world, "species_file", "species=oak file=modify"));
    assert_contains(warnings_of("zoo", "current"), "has no current.json");
    put("plant/oak", "current", report_of(world, "species_file", "species=oak"));
    ck_assert_str_eq(warnings_of("zoo", "current"), "");

    evo_world *again = resumed("zoo");
    ck_assert_double_eq(current_value(again, "plant,oak", "species_max_age"), span);
    ck_assert_str_eq(files_of_oak(again), files_of_oak(world));
    evo_world_destroy(again);
    again = run_world("zoo", "founders=50", 1, 5);
    ck_assert_str_eq(report_of(again, "census", ""), report_of(world, "census", ""));
    evo_world_destroy(again);
    evo_world_destroy(world);
}
END_TEST

START_TEST(folder_raises_max_bits_to_its_longest_chromosome)
{
    put("animal/newt", "base", newt_with("57", "65535"));
    put("plant/moss", "base", NEWT);
    evo_world *world = run_world("zoo", "founders=2", 1, 1);
    ck_assert_str_eq(evo_world_get(world, "max_bits"), "65535");
    evo_world_destroy(world);
}
END_TEST

TESTS(folder_raises_max_bits_to_its_longest_chromosome, root_kingdom_and_species_folders_all_run,
      folder_has_no_food_web_and_no_built_in_species,
      broken_base_is_refused_with_its_file_key_and_value,
      broken_modify_and_current_are_refused_likewise, misplaced_files_are_explained,
      oddities_give_warnings_and_still_run, old_keys_and_overlapping_genes_are_taken,
      blank_species_loads_but_cannot_be_founded, written_files_resume_only_on_request)
