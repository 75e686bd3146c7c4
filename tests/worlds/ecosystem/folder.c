// Reading folders of species.
#include "fixtures.h"

#include <sys/stat.h>
#include <unistd.h>

// Writes zoo/PATH, and the folders that it needs.
static void put_file(const char *path, const char *text)
{
    path = formatted("zoo/%s", path);
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        mkdir(formatted("%.*s", (int)(slash - path), path), 0777);
    write_file(path, text);
}

// `species` is such as "animal/newt".
static void put(const char *species, const char *file, const char *text)
{
    put_file(formatted("%s/%s.json", species, file), text);
}

static void start_afresh(void)
{
    ck_assert(mkdir("next", 0777) == 0 && chdir("next") == 0);
}

static const char *replaced(const char *text, const char *old, const char *new)
{
    const char *place = strstr(text, old);
    ck_assert_ptr_nonnull(place);
    return formatted("%.*s%s%s", (int)(place - text), text, new, place + strlen(old));
}

static const char *newt_with(const char *old, const char *new)
{
    return replaced(NEWT, old, new);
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
    put("animal/newt", "base", newt_with("rank\": 0", "rank\": 1, \"founders\": 7.0"));
    evo_world *world = make_world("zoo", "", 1);
    ck_assert_uint_eq(evo_world_population(world), 7);
    pass_years(world, 1);
    ck_assert_double_eq(statistic_of(world, "deaths_starved"), 0);
    evo_world_destroy(world);
    world = run_world("zoo", "food_web=on starvation=1", 1, 1);
    ck_assert_double_eq(statistic_of(world, "deaths_starved"), 7);
    evo_world_destroy(world);
    assert_fails(try_world(NULL, "zoo", "species=fox", 1, &world), EVO_INVALID, "species");
    world = make_world("zoo", "founders=2", 1);
    ck_assert_uint_eq(evo_world_population(world), 7);
    evo_world_destroy(world);
    put("plant/moss", "base", NEWT);
    world = make_world("zoo", "founders=2", 1);
    ck_assert_uint_eq(evo_world_population(world), 7 + 2);
    evo_world_destroy(world);
}
END_TEST

START_TEST(diet_may_name_a_later_species_and_turns_the_food_web_on)
{
    put("animal/newt", "base", newt_with("{", "{\"diet\": [\"moss\", \"plant/newt\"],"));
    put("plant/moss", "base", NEWT);
    evo_world *world;
    assert_fails(try_world(NULL, "zoo", "", 1, &world), EVO_BAD_FILE,
                 "newt/base.json:1: diet[1] is \"plant/newt\"; there is no species");
    put("plant/newt", "base", NEWT);
    world = run_world("zoo", "", 1, 1);
    ck_assert_double_gt(census_of(world, "plant,moss", "deaths_eaten"), 0);
    const char *written = report_of(world, "species_file", "species=animal/newt file=base");
    assert_contains(written, "\"diet\": [\"moss\", \"plant/newt\"],");
    put("animal/newt", "base", written);
    evo_world *again = run_world("zoo", "", 1, 1);
    ck_assert_uint_eq(evo_world_hash(again), evo_world_hash(world));
    evo_world_destroy(again);
    evo_world_destroy(world);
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
        {"sexuality\": 0", "sexuality\": 2", "sexuality is 2"},
        {"{", "{\"is_asexual\": 1,", "is_asexual is 1; that is the old name"},
        {"{", "{\"diet\": \"moss\",", "diet is \"moss\"; expected"},
        {"{", "{\"diet\": [],", "diet "},
        {"{", "{\"diet\": [3],", "diet[0] is 3"},
        {"{", "{\"half_saturation\": 0,", "half_saturation is 0"},
        {"{", "{\"founders\": -1,", "founders is -1"},
        {"{", "{\"species_max_age\": 1,", "duplicate"},
        {"}}}", "}}", "cut off"},
        {"\"mutation_probability\": 0,", "", "mutation_probability is missing; the rules need it"},
        {"\"mating_age_end\": 10,", "", "mating_age_end is missing"},
        {"\"start\": 4,", "", "chromosome_structure.vm.start is missing"},
        {"\"length\"", "\"lenght\"", "chromosome_structure.bv.length is missing"},
        {"\"gn\"", "\"ng\"", "chromosome_structure.gn is missing; a sexual species needs"},
        {"mutation_p", "mutaton_p", "did you mean \"mutation_probability\"?"},
        {"{", "{\"Capacity\": 9,",
         "Capacity is 9; there is no such key; did you mean \"capacity\""},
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
        {"modify", "{\"max_age\": 0.1}", "did you mean \"species_max_age\"?"},
        {"modify", "", "modify.json: the file is empty"},
        {"current", "{\"mating_probability\": 1.01}", "current.json:1: mating_probability is 1.01"},
        {"current", "{\"species_chromosome_number\": 58}", "is 58; base.json has 57"},
        {"current", "{\"chromosome_structure\": {\"im\": {\"start\": 1, \"length\": 4}}}",
         "it has start 32 and length 4"},
    };
    put("animal/newt", "base", NEWT);
    for (size_t i = 0; i < COUNT(cases); i++) {
        put("animal/newt", cases[i][0], cases[i][1]);
        assert_fails(try_to_open("zoo", "current"), EVO_BAD_FILE, cases[i][2]);
        put("animal/newt", cases[i][0], "{}");
    }
}
END_TEST

static uint64_t hash_of_zoo(void)
{
    evo_world *world = run_world("zoo", "founders=5", 1, 2);
    uint64_t hash = evo_world_hash(world);
    evo_world_destroy(world);
    return hash;
}

START_TEST(near_misses_run_as_the_plain_folder_does)
{
    static const char *const cases[][3] = {
        {"animal/vole/base.json", "animal/vole/modify.json", "plant/moss/base.json"},
        {"animal/vole/Base.json", "animal/vole/modify.json", "plant/moss/base.json"},
        {"animal/vole/base.json", "animal/vole/Modify.json", "plant/moss/BASE.JSON"},
        {"animal/vole/base.json.txt", "animal/vole/modify.json.json", "Plant/moss/base.json"},
        {"Animals/vole/base.json", "Animals/vole/modify.json", "PLANTS/moss/base.json"},
    };
    static const char *const litter[] = {".DS_Store", "__MACOSX/animal/._vole", "desktop.ini",
                                         "animal/vole/._base.json", "animal/vole/Thumbs.db"};
    uint64_t plain = 0;
    for (size_t i = 0; i < COUNT(cases); i++) {
        start_afresh();
        put_file(cases[i][0], NEWT);
        put_file(cases[i][2], NEWT);
        uint64_t without_drift = hash_of_zoo();
        put_file(cases[i][1], "{\"species_max_age\": 0.1}");
        plain = i == 0 ? hash_of_zoo() : plain;
        for (size_t j = 0; i < 3 && j < COUNT(litter); j++)
            put_file(litter[j], "\x01");
        ck_assert(hash_of_zoo() == plain && without_drift != plain);
        ck_assert_str_eq(warnings_of("zoo", NULL), "");
    }
}
END_TEST

START_TEST(files_that_were_meant_to_count_are_refused_by_name)
{
    static const char *const cases[][2] = {
        {"fungus/morel/base.json", "zoo/fungus/morel/base.json is out of place"},
        {"vole/base.json", "zoo/vole/base.json is out of place"},
        {"animal/base.json", "zoo/animal/base.json is out of place"},
        {"animal/vole.json", "zoo/animal/vole.json is out of place"},
        {"animal/vole/vole.json", "zoo/animal/vole/vole.json has no base.json"},
        {"animal/vole/bsae.txt", "zoo/animal/vole/bsae.txt has no base.json"},
        {"animal/vole/modify.json", "zoo/animal/vole/modify.json has no base.json"},
        {"plant/moss/modfy.json", "moss/modfy.json is not read; name it modify.json"},
        {"plant/moss/modify (1).json", "moss/modify (1).json is not read"},
        {"plant/moss/base.json.txt", "both zoo/plant/moss/Base.json and base.json.txt could be"},
        {"animal/vole/vole/base.json", "zoo/animal/vole/vole is one level too deep"},
        {"plants/moss/base.json", "define the same species"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        start_afresh();
        put("plant/moss", "Base", NEWT);
        put_file(cases[i][0], NEWT);
        assert_fails(try_to_open("zoo", NULL), EVO_BAD_FILE, cases[i][1]);
    }
    assert_fails(try_to_open("zoo/plant/moss/Base.json", NULL), EVO_BAD_FILE, "give the folder");
    put("animal/vole/vole", "base", NEWT);
    assert_fails(try_to_open("zoo/animal", NULL), EVO_BAD_FILE, "vole/base.json is out of place");
}
END_TEST

START_TEST(other_files_are_named_in_warnings)
{
    static const char *const others[] = {
        "moss/Base.json", "moss/base.json.bak", "moss/current.json", "moss/old/base.json",
        "moss/photo.png", "notes.txt",          "pictures/hare.png"};
    put("plant/moss", "base", NEWT);
    for (size_t i = 0; i < COUNT(others); i++)
        put_file(formatted("plant/%s", others[i]), "not JSON");
    for (size_t i = 0; i < COUNT(others); i++)
        assert_contains(warnings_of("zoo/plant", NULL), formatted("/%s is ignored: ", others[i]));
    ck_assert_str_eq(species_in("zoo/plant"), "plant moss; ");
    put_file("animal/vole/.DS_Store", "");
    assert_contains(warnings_of("zoo", NULL), "zoo/animal/vole is ignored: it is empty");
    for (int i = 0; i < 20; i++)
        put_file(formatted("plant/%d.png", i), "");
    assert_contains(warnings_of("zoo/plant", NULL), "zoo/plant: 7 more files are ignored");
}
END_TEST

START_TEST(oddities_give_warnings_and_still_run)
{
    put("animal/a", "base", newt_with("\"food_chain_rank\": 0", "\"colour\\u001b\": [1]"));
    put("animal/a", "modify", "{\"size\": 0.1}");
    put("animal/b", "base", newt_with("\"length\": 1}", "\"length\": 0}, \"zz\": 1"));
    ck_assert_str_eq(warnings_of("zoo", NULL),
                     "zoo/animal/a/base.json: unknown key \"colour\\x1b\" is ignored\n"
                     "zoo/animal/a/base.json: food_chain_rank is missing, and is taken as 0\n"
                     "zoo/animal/a/modify.json: unknown key \"size\" is ignored\n"
                     "zoo/animal/b/base.json: unknown gene \"zz\" is ignored\n"
                     "zoo/animal/b/base.json: gene gn has no bit, so all are male\n");
    evo_world *world = make_world("zoo/animal/b", "founders=40", 1);
    ck_assert_double_eq(mean_of(world, "sex"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(old_keys_and_overlapping_genes_are_taken)
{
    put("plant/moss", "base",
        replaced(newt_with("56, \"length\": 1", "3, \"length\": 32"), "\"sexuality\": 0",
                 "\"is_asexual\": 1.0, \"species_age_on_death\": -0.0, "
                 "\"species_fitness_on_death\": 2.5"));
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
    evo_world *world = empty_world("");
    assert_ok(try_to_add(
        world, "blank", "animal",
        "{\"species_chromosome_number\": 1, \"chromosome_structure\": {\"bv\": {\"length\": 1}}}"));
    put("animal/blank", "base", report_of(world, "species_file", "species=blank file=base"));
    evo_world_destroy(world);
    world = run_world("zoo", "founders=0", 1, 2);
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

TESTS(diet_may_name_a_later_species_and_turns_the_food_web_on,
      folder_raises_max_bits_to_its_longest_chromosome, root_kingdom_and_species_folders_all_run,
      folder_has_no_food_web_and_no_built_in_species,
      broken_base_is_refused_with_its_file_key_and_value,
      broken_modify_and_current_are_refused_likewise, near_misses_run_as_the_plain_folder_does,
      files_that_were_meant_to_count_are_refused_by_name, other_files_are_named_in_warnings,
      oddities_give_warnings_and_still_run, old_keys_and_overlapping_genes_are_taken,
      blank_species_loads_but_cannot_be_founded, written_files_resume_only_on_request)
