// What a user can do between years.
#include "fixtures.h"

static void assert_refused(evo_world *world, const char *name, const char *arguments,
                           const char *words)
{
    uint64_t hash = evo_world_hash(world);
    assert_fails(try_command(world, name, arguments), EVO_INVALID, words);
    ck_assert_uint_eq(evo_world_hash(world), hash);
    pass_years(world, 0);
}

START_TEST(bad_arguments_are_refused_and_change_nothing)
{
    evo_world *world = newt_world("width=50", "");
    spawn(world, "newt", 3, 1, NULL);
    static const char *const cases[][3] = {
        {"spawn", "species=toad", "no species \"toad\"; there are: newt"},
        {"spawn", "species=plant/newt", "no species \"plant/newt\""},
        {"spawn", "species=newt x=50.5", "x is 50.5, but width is 50"},
        {"spawn", "species=newt y=1001", "y is 1001, but height is 1000"},
        {"spawn", "species=newt chromosome=0101", "not the 57 bits that newt has"},
        {"spawn", "species=newt chromosome=012", "bit 2 is neither"},
        {"cull", "species=toad", "no species"},
        {"cull", "species=newt count=1 share=0.5", "not both"},
        {"change", "species=toad key=meals value=2", "no species"},
        {"change", "species=newt key=meals", "give a value"},
        {"change", "species=newt key=meals value=1.5", "meals is 1.5; expected a whole number"},
        {"change", "species=newt key=mating_probability value=2 drift=0.1", "from 0 to 1"},
        {"change", "species=newt key=sexuality value=1 drift=0.1", "sexuality cannot drift"},
        {"change", "species=newt key=mating_probabilty value=1", "mating_probability"},
        {"change", "species=newt key=species_chromosome_number value=60", "while newt has members"},
        {"diet", "species=newt prey=newt", "food_web is off"},
        {"reset", "species=toad", "no species"},
        {"add_species", "name=a kingdom=plant base={", "base:1: not valid JSON"},
        {"add_species", "name=a kingdom=plant base={\"mels\":2}",
         "mels is 2; there is no such key"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(world, cases[i][0], cases[i][1], cases[i][2]);
    assert_fails(try_to_add(world, "newt", "animal", NEWT), EVO_INVALID, "while it has members");
    assert_fails(try_to_add(world, "", "animal", NEWT), EVO_INVALID, "name has 1 to 255 bytes");
    assert_fails(try_to_add(world, "a/b", "animal", NEWT), EVO_INVALID, "no slash");
    assert_ok(evo_world_set(world, "food_web", "on", &error));
    assert_refused(world, "diet", "species=newt prey=newt,toad", "no species \"toad\"");
    pass_years(world, 1);
    evo_world_destroy(world);
}
END_TEST

START_TEST(parameter_that_does_not_apply_is_accepted_and_changes_nobody)
{
    static const char *const cases[][2] = {
        {"", "cull_share"},  {"death_rule=rank", "frailty"}, {"preset=grove", "starvation"},
        {"", "drift_limit"}, {"species=oak", "speed_cost"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *plain = formatted("%s abundance=0.05", cases[i][0]), *name = cases[i][1];
        evo_world *control = run_world("ecosystem", plain, 1, 4);
        evo_world *world = run_world("ecosystem", formatted("%s %s=0.2", plain, name), 1, 2);
        assert_ok(evo_world_set(world, name, "0.5", &error));
        pass_years(world, 2);
        ck_assert_str_eq(report_of(world, "census", ""), report_of(control, "census", ""));
        evo_world_destroy(control);
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(spawning_the_unviable_fails_and_names_the_cause)
{
    evo_world *world = newt_world("", "");
    assert_refused(world, "spawn",
                   formatted("species=newt chromosome=%s", bits_of(PLAIN("0", "m"))),
                   "its immunity is not above 0");
    change(world, "newt", "species_height_on_speed=-1e6");
    assert_refused(world, "spawn", "species=newt count=5000", "1000 draws gave no viable newt");
    change(world, "newt", "species_theoretical_maximum_weight=0");
    assert_refused(world, "spawn", "species=newt", "species_theoretical_maximum_weight is 0");
    evo_world_destroy(world);
}
END_TEST

START_TEST(cull_takes_a_count_a_share_or_all_of_one_species)
{
    evo_world *world = newt_world("", "");
    add_species(world, "moss", "plant", "");
    spawn(world, "newt", 500, 1, PLAIN("8", "f"));
    spawn(world, "moss", 7, 1, PLAIN("8", "m"));
    spawn(world, "newt", 500, 1, PLAIN("8", "m"));
    command(world, "cull", "species=newt count=200");
    ck_assert_double_eq(statistic_of(world, "animals"), 800);
    command(world, "cull", "species=newt share=0.5");
    ck_assert_double_eq(statistic_of(world, "animals"), 400);
    assert_binomial(census_of(world, "animal,newt", "females_other"), 400, 0.5);
    command(world, "cull", "species=moss count=0");
    command(world, "cull", "species=newt");
    ck_assert_uint_eq(evo_world_population(world), 7);
    command(world, "cull", "species=moss count=99");
    ck_assert_double_eq(statistic_of(world, "deaths_removed"), 1007);
    evo_world_destroy(world);
}
END_TEST

// So many deaths at once make the engine free their genomes in another order.
START_TEST(survivors_of_a_mass_death_keep_their_chromosomes)
{
    evo_world *world = empty_world("");
    add_species(world, "moss", "plant", "");
    spawn(world, "moss", 51000, 1, NULL);
    command(world, "cull", "species=moss count=50900");
    ck_assert_uint_eq(evo_world_population(world), 100);
    const double *ids = column_of(world, NULL, "id"),
                 *immunity = column_of(world, NULL, "immunity");
    for (size_t row = 0; row < 100; row++) {
        evo_genome *genome;
        assert_ok(evo_world_genome(world, (uint64_t)ids[row], &genome, &error));
        assert_quietly(evo_genome_field(genome, 32, 4) == 16 * immunity[row], "row %zu", row);
        evo_genome_destroy(genome);
    }
    evo_world_destroy(world);
}
END_TEST

START_TEST(change_sets_the_base_and_reset_returns_to_it)
{
    evo_world *world = newt_world("", "");
    add_species(world, "moss", "plant", "");
    command(world, "change", "species=newt key=vision_radius value=40 drift=0.1");
    command(world, "change", "species=moss key=mating_age_end drift=0.1");
    assert_contains(report_of(world, "values", ""), "newt,vision_radius,40,40,0.1\n");
    spawn(world, "newt", 20, 1, NULL);
    spawn(world, "moss", 20, 1, NULL);
    pass_years(world, 1);
    ck_assert_double_ne(current_value(world, "animal,newt", "vision_radius"), 40);
    command(world, "reset", "species=newt");
    ck_assert_double_eq(current_value(world, "animal,newt", "vision_radius"), 40);
    ck_assert_double_ne(current_value(world, "plant,moss", "mating_age_end"), 10);
    command(world, "reset", "");
    ck_assert_double_eq(current_value(world, "plant,moss", "mating_age_end"), 10);
    evo_world_destroy(world);
}
END_TEST

START_TEST(chromosome_of_any_length_up_to_max_bits_comes_back_whole)
{
    evo_world *world = newt_world("max_bits=200", "species_chromosome_number=193");
    assert_refused(world, "change", "species=newt key=species_chromosome_number value=201",
                   "201 bits, but max_bits is 200");
    evo_random random = evo_random_seed(1);
    evo_genome *given, *taken;
    const char *tail = "";
    for (int bit = 57; bit < 193; bit++)
        tail = formatted("%s%d", tail, bit == 192 || evo_random_chance(&random, 0.5));
    assert_ok(
        evo_genome_parse_bits(formatted("%s%s", bits_of(PLAIN("8", "f")), tail), &given, &error));
    assert_ok(evo_world_spawn(world, "newt", &(const evo_genome *){given}, 1, &error));
    evo_world *loaded = saved_and_loaded(world);
    assert_ok(evo_world_genome(loaded, 1, &taken, &error));
    ck_assert(evo_genome_equal(given, taken));
    evo_genome_destroy(given);
    evo_genome_destroy(taken);
    evo_world_destroy(loaded);
    evo_world_destroy(world);
    assert_fails(try_world(NULL, "ecosystem", "max_bits=100", 1, &world), EVO_INVALID,
                 "hare would have a chromosome of 113 bits");
}
END_TEST

START_TEST(layout_changes_only_while_a_species_is_extinct)
{
    evo_world *world = newt_world("", "species_chromosome_number=60");
    assert_refused(world, "change", "species=newt key=species_chromosome_number value=56",
                   "no room for gene gn");
    spawn(world, "newt", 1, 1, NULL);
    command(world, "cull", "species=newt");
    assert_ok(try_to_add(world, "newt", "animal", NEWT));
    spawn(world, "newt", 1, 1, PLAIN("8", "m"));
    ck_assert_uint_eq(evo_world_rows(world, "species"), 1);
    evo_world_destroy(world);
}
END_TEST

START_TEST(name_in_both_kingdoms_needs_its_kingdom)
{
    evo_world *world = newt_world("", "");
    assert_ok(try_to_add(world, "newt", "plant", NEWT));
    assert_refused(world, "spawn", "species=newt", "write plant/newt or animal/newt");
    spawn(world, "plant/newt", 2, 1, NULL);
    ck_assert_double_eq(statistic_of(world, "plants"), 2);
    evo_world_destroy(world);
}
END_TEST

START_TEST(suspension_holds_until_it_is_lifted)
{
    evo_world *world = newt_world("food_web=on", "food_chain_rank=1");
    spawn(world, "newt", 10, 30, NULL);
    command(world, "suspend", "");
    pass_years(world, 3);
    ck_assert_uint_eq(evo_world_population(world), 10);
    command(world, "suspend", "deaths=false");
    pass_years(world, 1);
    ck_assert_uint_eq(evo_world_population(world), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(every_power_survives_a_snapshot)
{
    evo_world *world = make_world("ecosystem", "abundance=0.05", 1);
    add_species(world, "newt", "animal", "mating_probability=0.5 food_chain_rank=1 capacity=900");
    command(world, "change", "species=hare key=species_max_age value=11 drift=0.2");
    spawn(world, "newt", 30, 0, NULL);
    pass_years(world, 2);
    command(world, "cull", "species=clover share=0.3");
    command(world, "suspend", "");
    evo_world *loaded = saved_and_loaded(world);
    pass_years(world, 3);
    pass_years(loaded, 3);
    ck_assert_uint_eq(evo_world_hash(loaded), evo_world_hash(world));
    ck_assert_str_eq(report_of(loaded, "census", ""), report_of(world, "census", ""));
    ck_assert_double_eq(statistic_of(loaded, "deaths"), 0);
    evo_world_destroy(loaded);
    evo_world_destroy(world);
}
END_TEST

START_TEST(scenario_defines_a_species_with_an_object_and_the_run_replays)
{
    evo_world *world =
        run_world(source_path("scenarios/ecosystem/eagles.json"), "abundance=0.02", 1, 41);
    assert_contains(report_of(world, "values", ""), "eagle,mutation_probability,0.005,0.005,0\n");
    add_species(world, "newt", "animal", "mating_probability=1");
    spawn(world, "newt", 9, 0, NULL);
    pass_years(world, 2);
    evo_buffer scenario = {0};
    assert_ok(evo_world_write_scenario(world, &scenario, &error));
    evo_world *replay = run_world(write_file("replay.json", scenario.data), "", 1, 43);
    ck_assert_uint_eq(evo_world_hash(replay), evo_world_hash(world));
    evo_buffer_free(&scenario);
    evo_world_destroy(replay);
    evo_world_destroy(world);
}
END_TEST

START_TEST(genomes_travel_to_the_species_that_they_fit)
{
    evo_world *world = make_world("ecosystem", "abundance=0.01", 1), *garden;
    evo_genome *genomes[2];
    assert_ok(evo_world_genome(world, 41, &genomes[0], &error)); // the first hare
    assert_ok(evo_genome_create_bits(9, NULL, &genomes[1], &error));
    const evo_genome *const *given = (const evo_genome *const *)genomes;
    double immunity = column_of(world, NULL, "immunity")[40];

    assert_fails(evo_world_spawn(world, NULL, given, 1, &error), EVO_INVALID, "both hare and fox");
    assert_ok(evo_world_spawn(world, "hare", given, 1, &error));
    assert_ok(evo_world_spawn(world, "fox", given, 1, &error));
    assert_contains(report_of(world, "agent", "id=48"), "animal/hare");
    assert_contains(report_of(world, "agent", "id=49"), "animal/fox");
    ck_assert_double_eq(column_of(world, NULL, "immunity")[48], immunity);
    evo_genome **foxes;
    size_t fox_count;
    assert_ok(evo_world_genomes(world, "group", "fox", &foxes, &fox_count, NULL, &error));
    ck_assert_double_eq((double)fox_count, column_of(world, "species", "population")[2]);
    ck_assert(evo_genome_equal(foxes[fox_count - 1], genomes[0]));
    evo_genomes_destroy(foxes, fox_count);
    assert_fails(evo_world_spawn(world, "clover", given, 1, &error), EVO_INVALID, "72 bits");
    assert_fails(evo_world_spawn(world, "hare", given, 2, &error), EVO_INVALID, "genome 1 is not");

    evo_config *config;
    assert_ok(evo_config_create("ecosystem", &config, &error));
    assert_ok(evo_config_set(config, "abundance", "0.02", &error));
    assert_ok(evo_config_set_founder_genomes(config, given, 2, &error));
    assert_fails(evo_world_create(config, 2, &garden, &error), EVO_INVALID, "of no species");
    assert_ok(evo_config_set_founder_genomes(config, given, 1, &error));
    assert_ok(evo_world_create(config, 2, &garden, &error));
    ck_assert_double_eq(census_of(garden, "animal,hare", "immunity_mean"), immunity);
    ck_assert_double_eq(census_of(garden, "plant,clover", "population"), 80);

    evo_config_destroy(config);
    evo_genome_destroy(genomes[0]);
    evo_genome_destroy(genomes[1]);
    evo_world_destroy(garden);
    evo_world_destroy(world);
}
END_TEST

START_TEST(spawn_beyond_the_memory_limit_is_refused_and_the_run_goes_on)
{
    evo_world *world = make_world("ecosystem", "memory_limit=1e8", 1);
    assert_fails(try_command(world, "spawn", "species=hare count=1000000"), EVO_NO_MEMORY, "");
    evo_world *saved = saved_and_loaded(world), *untouched = run_world("ecosystem", "", 1, 2);
    pass_years(world, 2);
    pass_years(saved, 2);
    ck_assert_uint_eq(evo_world_hash(world), evo_world_hash(untouched));
    ck_assert_uint_eq(evo_world_hash(saved), evo_world_hash(untouched));
    evo_world_destroy(world);
    evo_world_destroy(saved);
    evo_world_destroy(untouched);
}
END_TEST

START_TEST(founders_and_capacity_scale_the_built_in_species)
{
    evo_world *world = make_world("ecosystem", "founders=50 food_web=off", 1);
    ck_assert_double_eq(census_of(world, "plant,clover", "population"), 400);
    ck_assert_double_eq(census_of(world, "animal,hare", "population"), 60);
    ck_assert_double_eq(census_of(world, "animal,fox", "population"), 6);
    assert_fails(try_command(world, "change", "species=fox key=founders value=9"), EVO_INVALID,
                 "founders counts only as a world starts");

    // With nobody dying, clover is at 4 times the capacity, and hares are well below theirs.
    command(world, "suspend", "");
    assert_ok(evo_world_set(world, "capacity", "100", &error));
    pass_years(world, 1);
    ck_assert_double_eq(census_of(world, "plant,clover", "births"), 0);
    ck_assert_double_gt(census_of(world, "animal,hare", "births"), 0);
    assert_ok(evo_world_set(world, "capacity", "0", &error));
    pass_years(world, 1);
    ck_assert_double_gt(census_of(world, "plant,clover", "births"), 0);
    evo_world_destroy(world);
}
END_TEST

TESTS(parameter_that_does_not_apply_is_accepted_and_changes_nobody,
      spawn_beyond_the_memory_limit_is_refused_and_the_run_goes_on,
      founders_and_capacity_scale_the_built_in_species,
      bad_arguments_are_refused_and_change_nothing, spawning_the_unviable_fails_and_names_the_cause,
      cull_takes_a_count_a_share_or_all_of_one_species,
      survivors_of_a_mass_death_keep_their_chromosomes,
      change_sets_the_base_and_reset_returns_to_it, layout_changes_only_while_a_species_is_extinct,
      chromosome_of_any_length_up_to_max_bits_comes_back_whole,
      name_in_both_kingdoms_needs_its_kingdom, suspension_holds_until_it_is_lifted,
      every_power_survives_a_snapshot,
      scenario_defines_a_species_with_an_object_and_the_run_replays,
      genomes_travel_to_the_species_that_they_fit)
