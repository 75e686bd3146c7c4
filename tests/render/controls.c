// What models declare for front ends.
#include "worlds.h"

static const char *arguments_for(evo_world *world, const evo_control *control)
{
    const char *settings = control->settings ? control->settings : "";
    if (control->gesture == EVO_GESTURE_INSPECT)
        return formatted("id=%.0f %s", column_of(world, NULL, "id")[0], settings);
    const char *species = evo_world_read_text(world, "species", "name", 0);
    if (species)
        settings = formatted("species=%s %s", species, settings);
    bool placed = control->gesture <= EVO_GESTURE_HOVER || control->gesture == EVO_GESTURE_AIM;
    return placed ? formatted("x=10 y=10 %s", settings) : settings;
}

static void check_controls(evo_world *world)
{
    const evo_control *control;
    for (size_t i = 0; (control = evo_model_control(evo_world_model(world), i)); i++) {
        const char *arguments = arguments_for(world, control);
        if (control->gesture == EVO_GESTURE_HOVER || control->gesture == EVO_GESTURE_INSPECT)
            ck_assert_str_ne(report_of(world, control->command, arguments), "");
        else
            assert_ok(try_command(world, control->command, arguments));
    }
}

static void check_twin_joins_the_group(evo_world *world)
{
    size_t population = evo_world_population(world);
    uint64_t id = (uint64_t)column_of(world, NULL, "id")[population - 1];
    const char *group, *twins_group;
    evo_genome *genome;
    assert_ok(evo_world_genome(world, id, &genome, &error));
    assert_ok(evo_world_group(world, id, &group, &error));
    group = group ? formatted("%s", group) : NULL;
    assert_ok(evo_world_spawn(world, group, &(const evo_genome *){genome}, 1, &error));
    ck_assert_uint_eq(evo_world_population(world), population + 1);
    id = (uint64_t)column_of(world, NULL, "id")[population];
    assert_ok(evo_world_group(world, id, &twins_group, &error));
    ck_assert_pstr_eq(twins_group, group);
    assert_fails(evo_world_group(world, id + 1, &group, &error), EVO_INVALID, "no living agent");
    evo_genome_destroy(genome);
}

START_TEST(controls_and_groups_work_in_every_built_in_world)
{
    evo_registry *registry;
    assert_ok(evo_registry_create(&registry, &error));
    const evo_model *model;
    for (size_t i = 0; (model = evo_registry_model(registry, i)); i++) {
        ck_assert(evo_model_control(model, 0) && evo_model_headline(model, 0));
        evo_world *world = make_world(evo_model_name(model), "", 1);
        check_controls(world);
        check_twin_joins_the_group(world);
        evo_world_destroy(world);
    }
    evo_registry_destroy(registry);
}
END_TEST

static void idle(evo_step *step)
{
    (void)step;
}

START_TEST(declaration_that_names_nothing_is_refused)
{
    const evo_table tables[] = {{"agents", .kind = EVO_AGENTS}};
    const evo_control controls[] = {{"brush", EVO_GESTURE_DRAG, "paint", NULL}};
    evo_model_def bare = {sizeof bare,
                          "bare",
                          .rules_version = 1,
                          .state_size = sizeof(evo_agents),
                          .tables = EVO_ARRAY(tables),
                          .start = idle,
                          .step = idle};
    evo_model_def wrong[] = {bare, bare, bare};
    wrong[0].controls = (evo_array)EVO_ARRAY(controls);
    wrong[1].headlines = (const char *const[]){"populaton", NULL};
    wrong[2].pace = -1;
    const char *const words[] = {"no command \"paint\"", "did you mean \"population\"", "pace"};
    evo_registry *registry;
    assert_ok(evo_registry_create(&registry, &error));
    for (size_t i = 0; i < COUNT(wrong); i++)
        assert_fails(evo_registry_add_model(registry, &wrong[i], &error), EVO_INVALID, words[i]);

    // A model from before these fields says nothing in them.
    wrong[2].size = offsetof(evo_model_def, controls);
    assert_ok(evo_registry_add_model(registry, &wrong[2], &error));
    evo_world *world;
    assert_ok(try_world(registry, "bare", "", 1, &world));
    ck_assert_double_eq(evo_model_pace(evo_world_model(world)), 30);
    evo_world_destroy(world);
    evo_registry_destroy(registry);
}
END_TEST

TESTS(controls_and_groups_work_in_every_built_in_world, declaration_that_names_nothing_is_refused)
