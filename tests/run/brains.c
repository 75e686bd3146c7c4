// A world's brain is labelled with its model's senses and actions.
#include "drift.h"
#include "worlds.h"

#include <stdlib.h>

// Three inputs and two outputs, of which the last of each has no name.
static evo_brain *make_brain(evo_step *step, size_t row)
{
    (void)row;
    static const float weights[] = {1, 2, 3, 0.5f, 4, 0, 5, 0};
    evo_brain *brain = NULL;
    evo_brain_create_dense(&(evo_dense){.units = {3, 1, 2}}, weights, COUNT(weights), &brain,
                           evo_step_error(step));
    return brain;
}

// It is a clone, and its world and its names are gone.
static evo_brain *labelled_brain(void)
{
    char odd[] = "\"]; x [label=\\N\033";
    evo_model_def def = drift_model;
    def.senses = (const char *const[]){"food", odd, NULL};
    def.actions = (const char *const[]){"turn", NULL};
    def.brain = make_brain;
    evo_registry *registry = registry_with(&def);
    evo_world *world;
    evo_brain *brain, *clone;
    assert_ok(try_world(registry, def.name, "", 1, &world));
    const evo_model *model = evo_world_model(world);
    ck_assert(evo_model_sense(model, 1) == odd && !evo_model_sense(model, 2));
    ck_assert(strcmp(evo_model_action(model, 0), "turn") == 0 && !evo_model_action(model, 9));
    assert_ok(evo_world_brain(world, 1, &brain, &error));
    evo_world_destroy(world);
    evo_registry_destroy(registry);
    odd[0] = '\0';
    assert_ok(evo_brain_clone(brain, &clone, &error));
    evo_brain_destroy(brain);
    return clone;
}

START_TEST(names_outlive_the_world_and_further_neurons_have_none)
{
    evo_brain *brain = labelled_brain();
    ck_assert_str_eq(evo_brain_name(brain, 0), "food");
    ck_assert_str_eq(evo_brain_name(brain, 3), "turn");
    ck_assert(!evo_brain_name(brain, 2) && !evo_brain_name(brain, 4) && !evo_brain_name(brain, 5));
    evo_buffer text = {0};
    assert_ok(evo_brain_write_table(brain, &text, &error));
    ck_assert_str_eq(text.data, "In\n    food \"]; x [label=\\N\\x1b I2\n"
                                "Hidden\n    Linear: 1.000 2.000 3.000 0.500\n"
                                "Out\n    turn Linear: 4.000 0.000\n    O1 Linear: 5.000 0.000\n");
    evo_buffer_free(&text);
    evo_brain_destroy(brain);
}

START_TEST(graphviz_takes_names_for_text)
{
    if (system("dot -V 2>version") != 0)
        skip_test("Graphviz is not installed");
    evo_brain *brain = labelled_brain();
    evo_buffer text = {0};
    assert_ok(evo_brain_write_dot(brain, &text, &error));
    write_file("brain.dot", text.data);
    ck_assert_int_eq(system("dot -Tsvg brain.dot >picture 2>&1"), 0);
    static const char *const labels[] = {">food</text>", ">&quot;]; x [label=\\N\\x1b</text>",
                                         ">I2</text>", ">turn</text>", ">O1</text>"};
    for (size_t i = 0; i < COUNT(labels); i++)
        assert_contains(read_file("picture"), labels[i]);
    evo_buffer_free(&text);
    evo_brain_destroy(brain);
}

TESTS(names_outlive_the_world_and_further_neurons_have_none, graphviz_takes_names_for_text)
