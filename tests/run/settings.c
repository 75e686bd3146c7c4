// What the user sets or declares either takes effect or is refused by name.
#include "drift.h"
#include "worlds.h"

static const char *save_scenario(evo_world *world)
{
    evo_buffer text = {0};
    assert_ok(evo_world_write_scenario(world, &text, &error));
    assert_ok(evo_buffer_save(&text, "replay.json", &error));
    evo_buffer_free(&text);
    evo_world_destroy(world);
    return "replay.json";
}

static void assert_same_run(evo_world *world, evo_world *control)
{
    ck_assert_uint_eq(evo_world_hash(world), evo_world_hash(control));
    evo_world_destroy(world);
    evo_world_destroy(control);
}

START_TEST(users_choice_wins_over_the_schedule_at_the_start_and_only_there)
{
    evo_world *world = make_world("critters", "", 1);
    const char *usual = formatted("mutation_rate=%s", evo_world_get(world, "mutation_rate"));
    const evo_setting both[] = {{"mutation_rate", "0.1"}, {"food_energy", "50"}};
    assert_ok(evo_world_set_together(world, both, 2, &error));
    assert_ok(evo_world_step(world, 50, &error));
    assert_ok(evo_world_set(world, "mutation_rate", "0.3", &error));
    const char *replay = save_scenario(world);

    const char *const choices[] = {"mutation_rate=0", "mutation_rate=0.5", usual};
    for (size_t i = 0; i < COUNT(choices); i++)
        assert_same_run(run_world(replay, choices[i], 1, 49),
                        run_world("critters", formatted("%s food_energy=50", choices[i]), 1, 49));
    world = run_world(replay, "mutation_rate=0", 1, 50);
    ck_assert_str_eq(evo_world_get(world, "mutation_rate"), "0.3");
    evo_world_destroy(world);
    evo_world_destroy(run_world(replay, "", 1, 50));
}
END_TEST

START_TEST(users_seed_wins_over_a_branch_at_the_start)
{
    evo_world *world = make_world("critters", "", 1);
    assert_ok(evo_world_reseed(world, 2, &error));
    const char *replay = save_scenario(world);
    assert_same_run(run_world(replay, "", 7, 9), run_world("critters", "", 7, 9));
    world = make_world(replay, "", 1);
    ck_assert_uint_eq(evo_world_seed(world), 2);
    evo_world_destroy(world);
}
END_TEST

START_TEST(settings_that_are_refused_together_change_nothing)
{
    evo_world *world = make_world("critters", "", 1);
    const evo_setting both[] = {{"food_per_step", "5"}, {"mutation_rate", "7"}};
    assert_fails(evo_world_set_together(world, both, 2, &error), EVO_INVALID, "mutation_rate");
    assert_same_run(world, make_world("critters", "", 1));
}
END_TEST

START_TEST(configuration_tells_where_its_schedule_ends)
{
    evo_config *config;
    uint64_t step;
    write_file("s.json", "{\"world\": \"critters\", \"schedule\": [{\"step\": 70, \"spawn\": 1},"
                         "{\"step\": 3, \"spawn\": 1}]}");
    assert_ok(evo_config_open(NULL, "s.json", NULL, &config, &error));
    ck_assert(evo_config_schedule_end(config, &step) && step == 70);
    evo_config_destroy(config);
    assert_ok(
        evo_config_open(NULL, save_scenario(run_world("s.json", "", 1, 9)), NULL, &config, &error));
    ck_assert(!evo_config_schedule_end(config, &step));
    evo_config_destroy(config);
}
END_TEST

// A careless model: it asks for no selector or genome, and its children outgrow their ranges.
typedef struct careless {
    evo_agents agents;
    float *size;
    double *debt;
    evo_networks *brains;
} careless;

static void add_one(evo_step *step)
{
    evo_networks_write(((careless *)evo_step_state(step))->brains, evo_step_add(step, 0, 1),
                       (const float[2]){0});
}

static void spawn_one(evo_step *step, size_t count, const char *group)
{
    (void)count, (void)group;
    add_one(step);
}

static void breed(evo_step *step)
{
    const careless *c = evo_step_state(step);
    size_t parent = c->agents.count - 1, child = evo_step_add_child(step, parent, EVO_NO_ROW);
    float weights[2];
    evo_networks_read(c->brains, parent, weights);
    evo_networks_write(c->brains, child, (const float[]){weights[0] + 1, weights[1] - 1});
    c->size[child] = c->size[parent] + 0.25f;
    c->debt[0]++;
}

static evo_registry *careless_registry(void)
{
    static const evo_column columns[] = {
        {"size", EVO_F32, offsetof(careless, size), EVO_HERITABLE, .max = 0.6},
        {"brain", EVO_NETWORKS, offsetof(careless, brains), EVO_HERITABLE, .min = -2.1, .max = 2.1,
         .network = {.units = {1, 1}}},
        {"debt", EVO_F64, offsetof(careless, debt), .max = 5},
    };
    static const evo_table tables[] = {{"agents", EVO_AGENTS, 0, EVO_ARRAY(columns), "All"}};
    return registry_with(&(evo_model_def){
        sizeof(evo_model_def), "careless", .rules_version = 1, .state_size = sizeof(careless),
        .tables = EVO_ARRAY(tables), .start = add_one, .step = breed, .spawn = spawn_one});
}

START_TEST(model_that_ignores_the_selector_is_stopped_whole)
{
    evo_registry *registry = careless_registry();
    evo_world *world;
    assert_ok(try_world(registry, "careless", "selection=rank", 1, &world));
    for (int attempt = 0; attempt < 2; attempt++)
        assert_fails(evo_world_step(world, 1, &error), EVO_INVALID, "selection can have no effect");
    assert_ok(evo_world_save(world, "c.evo", &error));
    evo_world_destroy(world);
    assert_ok(try_world(registry, "c.evo", "", 1, &world));
    assert_fails(evo_world_step(world, 1, &error), EVO_INVALID, "selection can have no effect");
    assert_ok(evo_world_set(world, "selection", "natural", &error));
    assert_ok(evo_world_step(world, 1, &error));
    evo_world_destroy(world);
    evo_registry_destroy(registry);
}
END_TEST

START_TEST(model_that_ignores_genomes_is_refused)
{
    evo_registry *registry = careless_registry();
    evo_world *world, *founded;
    evo_config *config;
    evo_genome *genome;
    assert_ok(try_world(registry, "careless", "", 1, &world));
    assert_ok(evo_world_genome(world, 1, &genome, &error));
    const evo_genome *genomes[] = {genome};
    uint64_t hash = evo_world_hash(world);
    assert_fails(evo_world_spawn(world, NULL, genomes, 1, &error), EVO_INVALID,
                 "gave them to no founder");
    ck_assert_uint_eq(evo_world_hash(world), hash);
    assert_ok(evo_world_step(world, 1, &error));

    assert_ok(evo_config_open(registry, "careless", NULL, &config, &error));
    assert_ok(evo_config_set_founder_genomes(config, genomes, 1, &error));
    assert_fails(evo_world_create(config, 1, &founded, &error), EVO_INVALID,
                 "gave them to no founder");
    evo_config_destroy(config);
    evo_genome_destroy(genome);
    evo_world_destroy(world);
    evo_registry_destroy(registry);
}
END_TEST

START_TEST(genes_stay_in_range_and_nothing_is_saved_that_would_not_load)
{
    evo_registry *registry = careless_registry();
    evo_world *world, *loaded;
    float weights[12];
    assert_ok(try_world(registry, "careless", "", 1, &world));
    assert_ok(evo_world_step(world, 5, &error));
    assert_ok(evo_world_read(world, NULL, "brain", EVO_F32, weights, 12, &error));
    ck_assert(weights[4] == 2 && weights[10] == 2.1f && weights[11] == -2.1f);
    ck_assert(column_of(world, NULL, "size")[5] == 0.6f);
    assert_fails(evo_world_read(world, NULL, "debt", EVO_F32, weights, 12, &error), EVO_INVALID,
                 "holds f64, and cannot be read as f32");
    assert_ok(evo_world_save(world, "c.evo", &error));

    assert_ok(evo_world_step(world, 1, &error));
    assert_fails(evo_world_save(world, "c.evo", &error), EVO_CALLBACK,
                 "could not be loaded again: agents.debt in row 0 is 6; expected 0 to 5");
    assert_ok(evo_world_load(registry, "c.evo", &loaded, &error));
    ck_assert_uint_eq(evo_world_time(loaded), 5);
    evo_world_destroy(loaded);
    evo_world_destroy(world);
    evo_registry_destroy(registry);
}
END_TEST

TESTS(users_choice_wins_over_the_schedule_at_the_start_and_only_there,
      users_seed_wins_over_a_branch_at_the_start, settings_that_are_refused_together_change_nothing,
      configuration_tells_where_its_schedule_ends, model_that_ignores_the_selector_is_stopped_whole,
      model_that_ignores_genomes_is_refused,
      genes_stay_in_range_and_nothing_is_saved_that_would_not_load)
