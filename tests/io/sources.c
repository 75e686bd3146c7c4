// Where worlds, genomes and pools come from: a user's own importer, files and memory.
#include "drift.h"
#include "worlds.h"

static bool is_census(const evo_source *source)
{
    evo_error ignored = {0};
    return source->json
           && evo_node_type_of(evo_node_get(evo_json_root(source->json, &ignored), "census"));
}

static evo_status configure(const evo_source *source, evo_config *config, evo_error *problem)
{
    evo_node year = evo_node_get(evo_json_root(source->json, problem), "census");
    if (evo_node_integer(year, 0, 3000) % 10)
        evo_node_fail(year, "a census is held every %d years", 10);
    evo_config_warn(config, "%d heads were not counted", 3);
    evo_status status =
        problem->status ? problem->status : evo_config_set(config, "size", "2", problem);
    evo_config_fix(config, "size");
    return status;
}

static void restore(evo_step *step, const evo_source *source)
{
    (void)source;
    const uint64_t ids[] = {4, 9}, deaths[] = {7, 0};
    evo_step_restore(step, &(evo_past){sizeof(evo_past), 1990, ids, 2, 12, deaths});
}

static const evo_importer importers[] = {
    {"census", is_census, configure, restore, .help = "Who was alive in a year"}};

static evo_config *config;
static evo_world *world;

static evo_status open_with(evo_model_def model, const char *source)
{
    model.importers = (evo_array)EVO_ARRAY(importers);
    evo_registry *registry = registry_with(&model);
    evo_config_destroy(config);
    evo_status status = evo_config_open(registry, source, NULL, &config, &error);
    evo_registry_destroy(registry);
    return status;
}

START_TEST(importer_may_refuse_warn_fix_a_parameter_and_restore_a_past)
{
    assert_fails(open_with(drift_model, write_file("odd.json", "{\n\"census\": 1991}")),
                 EVO_BAD_FILE, "odd.json:2: census is 1991; a census is held every 10 years");
    assert_ok(open_with(drift_model, write_file("even.json", "{\"census\": 1990}")));
    assert_contains(evo_config_warning(config, 0), "3 heads were not counted");
    assert_fails(evo_config_set(config, "size", "5", &error), EVO_INVALID, "fixes it at 2");
    assert_ok(evo_world_create(config, 1, &world, &error));
    ck_assert(statistic_of(world, "step") == 1990 && statistic_of(world, "deaths_age") == 7);
    assert_ok(evo_world_spawn(world, NULL, NULL, 1, &error));
    const double *ids = column_of(world, NULL, "id");
    ck_assert(ids[0] == 4 && ids[1] == 9 && ids[2] == 12);
}
END_TEST

START_TEST(replay_holds_a_copy_of_the_imported_file)
{
    evo_buffer replay = {0};
    assert_ok(open_with(drift_model, write_file("even.json", "\xef\xbb\xbf{\"census\": 1990}")));
    assert_ok(evo_world_create(config, 1, &world, &error));
    assert_ok(evo_world_write_scenario(world, &replay, &error));
    assert_contains(replay.data,
                    "\"source\": {\"name\": \"even.json\", \"contents\": {\"census\": 1990}}");
    evo_world_destroy(world);
    assert_ok(open_with(drift_model, write_file("even.json", replay.data)));
    assert_ok(evo_world_create(config, 1, &world, &error));
    ck_assert_uint_eq(evo_world_time(world), 1990);
    evo_buffer_free(&replay);
}
END_TEST

static bool is_folder(const evo_source *source)
{
    return !source->json;
}

static evo_status read_stranger(const evo_source *source, evo_config *unused, evo_error *problem)
{
    (void)unused, (void)problem;
    evo_json *json;
    assert_fails(evo_source_load(source, "else.json", &json, &error), EVO_INVALID,
                 "not among the files");
    return EVO_OK;
}

START_TEST(folder_that_was_not_read_through_the_library_has_no_replay)
{
    evo_model_def model = drift_model;
    const evo_importer blind[] = {
        {"blind", is_folder, read_stranger, restore, .help = "Reads nothing"}};
    model.importers = (evo_array)EVO_ARRAY(blind);
    evo_registry *registry = registry_with(&model);
    assert_ok(evo_world_load(registry, ".", &world, &error));
    assert_fails(evo_world_can_replay(world, &error), EVO_INVALID, "evo_source_load()");
    evo_registry_destroy(registry);
}
END_TEST

#define BITS "{\"kind\": \"bits\",\r\n\"bits\": \"01\"}"

START_TEST(mistake_deep_in_a_set_of_genomes_is_named_by_its_line_and_index)
{
    static const char *const cases[][2] = {
        {BITS "]}", NULL},
        {"{\"kind\": \"bits\", \"bits\": \"0}\"}," BITS "]}", "set:6: genomes[2].bits is \"0}\""},
        {"{\"kind\": \"bits\", \"bits\": \"01\"," BITS "]}", "set:6: not valid JSON"},
        {"7," BITS "]}", "set:6: genomes[2] is 7"},
        {BITS BITS "]}", "set:7: not valid JSON"},
        {BITS ",]}", "set:7: not valid JSON"},
        {BITS "], \"more\": 1}", "set:7: unknown key \"more\""},
        {BITS, "cut off"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *text =
            formatted("\xef\xbb\xbf{ \"genomes\" : [\n" BITS ",\n" BITS " ,\n%s", cases[i][0]);
        evo_genome **genomes;
        size_t count;
        evo_status status = evo_genomes_parse(text, strlen(text), "set", &genomes, &count, &error);
        assert_fails(status, cases[i][1] ? EVO_BAD_FILE : EVO_OK, cases[i][1] ? cases[i][1] : "");
        ck_assert_uint_eq(count, cases[i][1] ? 0 : 3);
        evo_genomes_destroy(genomes, count);
    }
}
END_TEST

START_TEST(file_of_founders_is_read_only_within_the_memory_limit)
{
    write_file("two.json", "{\"genomes\": [" BITS ", " BITS "]}");
    assert_ok(open_with(drift_model, "drift"));
    assert_fails(evo_config_load_founder_genomes(
                     config, write_file("none.json", "{\"genomes\": []}"), &error),
                 EVO_BAD_FILE, "none.json holds no genome");
    assert_ok(evo_config_load_founder_genomes(config, "two.json", &error));
    assert_ok(evo_world_create(config, 1, &world, &error));
    evo_genome *genome;
    assert_ok(evo_world_genome(world, 3, &genome, &error));
    ck_assert_uint_eq(evo_genome_length(genome), 2);
    evo_genome_destroy(genome);
    assert_ok(evo_config_set(config, "memory_limit", "100", &error));
    assert_fails(evo_config_load_founder_genomes(config, "two.json", &error), EVO_NO_MEMORY,
                 "two.json: reading these genomes takes");
}
END_TEST

START_TEST(genomes_that_could_not_be_read_back_are_not_written)
{
    const evo_genome *set[100];
    evo_genome *genome;
    evo_buffer text = {0};
    assert_ok(evo_genome_create_bits(EVO_GENOME_MAX_LENGTH, NULL, &genome, &error));
    for (size_t i = 0; i < COUNT(set); i++)
        set[i] = genome;
    assert_fails(evo_genomes_write_json(set, COUNT(set), &text, &error), EVO_INVALID,
                 "more than the 1 GiB that can be read back");
    ck_assert(text.size == 0 && text.capacity < 1 << 28);
    evo_buffer_free(&text);
    evo_genome_destroy(genome);
}
END_TEST

START_TEST(configuration_lists_what_its_model_declares)
{
    evo_model_def definition = drift_model;
    definition.help = "Two alleles";
    definition.rules_version = 3;
    definition.reports = definition.commands;
    definition.commands = (evo_array){0};
    assert_ok(open_with(definition, "drift"));
    const evo_model *model = evo_config_model(config);
    ck_assert_str_eq(evo_model_help(model), "Two alleles");
    ck_assert_uint_eq(evo_model_rules_version(model), 3);
    ck_assert_str_eq(evo_model_preset(model, 0)->settings, "size=50 advantage=1");
    ck_assert_str_eq(evo_model_report(model, 0)->name, "entitle");
    ck_assert_str_eq(evo_model_importer(model, 0)->name, "census");
    ck_assert(!evo_model_preset(model, 1) && !evo_model_report(model, 1)
              && !evo_model_importer(model, 1));
}
END_TEST

START_TEST(configuration_knows_its_files_and_whether_it_resumes)
{
    assert_ok(open_with(drift_model, "drift"));
    ck_assert(!evo_config_resumes(config) && !evo_config_input(config, 0));
    assert_ok(evo_world_create(config, 1, &world, &error));
    assert_ok(evo_world_save(world, "past.evo", &error));
    assert_ok(open_with(drift_model, write_file("next.json", "{\"source\": \"past.evo\"}")));
    ck_assert(evo_config_resumes(config));
    assert_contains(evo_config_input(config, 0), "next.json");
    assert_contains(evo_config_input(config, 1), "past.evo");
    ck_assert_ptr_null(evo_config_input(config, 2));
}
END_TEST

static evo_genome *parsed(const char *json)
{
    evo_genome *genome;
    assert_ok(evo_genome_parse(json, strlen(json), "text", &genome, &error));
    return genome;
}

static void add_one_for_each_genome(evo_step *step)
{
    evo_step_add(step, 0, evo_step_founder_genome_count(step));
}

START_TEST(model_is_told_how_many_genomes_the_user_gave)
{
    evo_model_def model = drift_model;
    model.start = add_one_for_each_genome;
    assert_ok(open_with(model, "drift"));
    evo_genome *genome = parsed("{\"kind\": \"bits\", \"bits\": \"0101\"}");
    const evo_genome *founders[] = {genome, genome, genome};
    assert_ok(evo_config_set_founder_genomes(config, founders, COUNT(founders), &error));
    assert_ok(evo_world_create(config, 1, &world, &error));
    ck_assert_uint_eq(evo_world_population(world), 3);
    evo_genome_destroy(genome);
}
END_TEST

START_TEST(genome_from_memory_has_the_shape_that_its_text_gives)
{
    evo_genome *genome =
        parsed("{\"kind\": \"reals\", \"values\": [0.5, 7], \"low\": -1, \"high\": [1, 10]}");
    ck_assert_int_eq(evo_genome_kind_of(genome), EVO_GENOME_REALS);
    evo_bounds bounds = evo_genome_bounds(genome, 1);
    ck_assert(bounds.low == -1 && bounds.high == 10);
    evo_genome_destroy(genome);
    genome = parsed("{\"kind\": \"graph\", \"inputs\": 2, \"outputs\": 1, \"links\": [],"
                    "\"neurons\": [{\"id\": 2, \"activation\": \"relu\", \"bias\": 0}]}");
    ck_assert_int_eq(evo_genome_kind_of(genome), EVO_GENOME_GRAPH);
    ck_assert(evo_genome_inputs(genome) == 2 && evo_genome_outputs(genome) == 1);
    evo_genome_destroy(genome);
    assert_fails(evo_genome_parse("{}", 2, "text", &genome, &error), EVO_BAD_FILE, "text:1");
}
END_TEST

START_TEST(graph_takes_new_parts_whole_or_not_at_all)
{
    evo_genome *genome;
    assert_ok(evo_genome_create_minimal(2, 1, EVO_ACTIVATION_LINEAR, &genome, &error));
    const evo_neuron output = {.id = 2};
    const evo_link links[] = {{.from = 1, .to = 2, .weight = 3}, {.from = 9, .to = 2}};
    size_t count;
    assert_fails(evo_genome_set_graph(genome, &output, 1, links, 2, &error), EVO_INVALID, "9");
    ck_assert(evo_genome_links(genome, &count)[1].weight == 0 && count == 2);
    assert_ok(evo_genome_set_graph(genome, &output, 1, links, 1, &error));
    ck_assert(evo_genome_links(genome, &count)[0].weight == 3 && count == 1);
    evo_genome_destroy(genome);
}
END_TEST

START_TEST(pool_from_memory_hands_out_what_the_original_does)
{
    evo_genome *genome = parsed("{\"kind\": \"bits\", \"bits\": \"01010101010101010101\"}");
    evo_pool *pool, *copy;
    evo_member first, second;
    evo_buffer snapshot = {0};
    assert_ok(evo_pool_create((const evo_genome *[]){genome}, 1, NULL, 1, &pool, &error));
    assert_ok(evo_pool_ask(pool, &first, 1, NULL, &error));
    assert_ok(evo_pool_tell(pool, &first.id, &(double){1}, 1, &error));
    assert_ok(evo_pool_write_snapshot(pool, &snapshot, &error));
    assert_fails(evo_pool_parse(snapshot.data, snapshot.size - 1, "bytes", NULL, &copy, &error),
                 EVO_BAD_FILE, "bytes: the snapshot is damaged");
    assert_ok(evo_pool_parse(snapshot.data, snapshot.size, "bytes", NULL, &copy, &error));
    assert_ok(evo_pool_ask(pool, &first, 1, NULL, &error));
    assert_ok(evo_pool_ask(copy, &second, 1, NULL, &error));
    ck_assert_uint_eq(first.id, second.id);
    ck_assert_uint_eq(evo_genome_field(first.genome, 0, 20),
                      evo_genome_field(second.genome, 0, 20));
    evo_buffer_free(&snapshot);
    evo_pool_destroy(copy);
    evo_pool_destroy(pool);
    evo_genome_destroy(genome);
}
END_TEST

START_TEST(replay_records_the_version_that_the_headers_have)
{
    const char *version =
        formatted("%d.%d.%d", EVO_VERSION_MAJOR, EVO_VERSION_MINOR, EVO_VERSION_PATCH);
    ck_assert_str_eq(evo_version(), version);
    evo_buffer replay = {0};
    world = make_world("critters", "", 1);
    assert_ok(evo_world_write_scenario(world, &replay, &error));
    assert_contains(replay.data, formatted("\"library\": \"%s\"", version));
    evo_buffer_free(&replay);
}
END_TEST

TESTS(importer_may_refuse_warn_fix_a_parameter_and_restore_a_past,
      replay_holds_a_copy_of_the_imported_file,
      folder_that_was_not_read_through_the_library_has_no_replay,
      genomes_that_could_not_be_read_back_are_not_written,
      mistake_deep_in_a_set_of_genomes_is_named_by_its_line_and_index,
      file_of_founders_is_read_only_within_the_memory_limit,
      configuration_lists_what_its_model_declares,
      configuration_knows_its_files_and_whether_it_resumes,
      model_is_told_how_many_genomes_the_user_gave,
      genome_from_memory_has_the_shape_that_its_text_gives,
      graph_takes_new_parts_whole_or_not_at_all, pool_from_memory_hands_out_what_the_original_does,
      replay_records_the_version_that_the_headers_have)
