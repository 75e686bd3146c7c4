#include "scene.h"

#include <math.h>

static const char map[] = "1*../#x../..2#/...*";
static const actor actors[] = {{"Stay", .energy = 30}, {"Stay", "Up", .age = 12}};

// The scene's save, with the first `old` replaced.
static const char *edited(const char *old, const char *replacement)
{
    const char *json = scene_json(map, actors), *place = strstr(json, old);
    ck_assert_msg(place, "no %s", old);
    evo_buffer text = {0};
    evo_buffer_print(&text, "%.*s%s%s", (int)(place - json), json, replacement,
                     place + strlen(old));
    write_file("save.json", text.data);
    evo_buffer_free(&text);
    return "save.json";
}

START_TEST(save_keeps_its_step_ids_marks_and_the_creatures_own_costs)
{
    evo_world *world = scene(map, actors, "", 1);
    ck_assert_str_eq(map_of(world), map);
    ck_assert_uint_eq(evo_world_time(world), 50);
    ck_assert(value_of(world, 2, "age") == 12 && column_of(world, "marks", "steps_left")[0] == 2);
    ck_assert_str_eq(evo_world_get(world, "breed_cost"), "40");
    ck_assert_str_eq(evo_world_get(world, "food_energy"), "15");
    ck_assert_str_eq(evo_world_get(world, "corpse_energy"), "0");
    evo_world_destroy(world);
    assert_fails(try_world(NULL, "scene.json", "width=5", 1, &world), EVO_INVALID, "fixes it at 4");
    assert_fails(try_world(NULL, "scene.json", "founders=5", 1, &world), EVO_INVALID,
                 "fixes it at 1");
}
END_TEST

START_TEST(creature_numbered_zero_takes_the_next_free_id)
{
    evo_buffer json = {0};
    evo_buffer_print(&json, "%s", read_file(edited("\"id\":1", "\"id\":0")));
    strstr(json.data, "\"CreatureSpace\":1")[16] = '0';
    evo_world *world = make_world(write_file("zero.json", json.data), "", 1);
    ck_assert(value_of(world, 10, "energy") == 30 && value_of(world, 2, "age") == 12);
    assert_ok(evo_world_spawn(world, NULL, NULL, 1, &error));
    ck_assert(value_of(world, 11, "energy") == 40);
    evo_world_destroy(world);
    evo_buffer_free(&json);
}
END_TEST

START_TEST(any_parts_can_be_taken_and_the_rest_is_laid_afresh)
{
    write_file("save.json", scene_json(map, actors));
    write_file("walls.json", "{\"source\": \"save.json\", \"parts\": [\"walls\", \"food\"], "
                             "\"params\": {\"founders\": 12}}");
    evo_world *world = make_world("walls.json", "", 1);
    ck_assert(evo_world_time(world) == 0 && evo_world_population(world) == 12);
    ck_assert(statistic_of(world, "walls") == 2 && statistic_of(world, "food") == 2);
    ck_assert_str_eq(evo_world_get(world, "food_energy"), "40");
    evo_world_destroy(world);

    world = make_world(
        write_file("rules.json", "{\"source\": \"save.json\", \"parts\": \"parameters\"}"),
        "width=9", 1);
    ck_assert(evo_world_population(world) == 1 && statistic_of(world, "walls") == 3);
    evo_world_destroy(world);
    evo_config *config;
    assert_fails(evo_config_open(NULL, "save.json", "wall", &config, &error), EVO_INVALID,
                 "did you mean \"walls\"?");
}
END_TEST

START_TEST(layout_gives_its_walls_to_a_living_world)
{
    evo_world *world = scene("#.../.#../..../....", NULL, "founders=0 start_food=0", 1);
    ck_assert_str_eq(map_of(world), "#.../.#../..../....");
    evo_world_destroy(world);
    world = make_world("scene.json", "", 1);
    ck_assert(evo_world_population(world) == 14 / 4 && statistic_of(world, "food") == 3);
    evo_world_destroy(world);
    evo_config *config;
    assert_ok(evo_config_open(NULL, "scene.json", NULL, &config, &error));
    assert_contains(evo_config_warning(config, 0), "scene.json is a layout, so only its walls");
    evo_config_destroy(config);
    world = make_world("scene.json", "founders=10 start_food=4", 1);
    ck_assert(evo_world_population(world) == 10 && statistic_of(world, "food") == 4
              && statistic_of(world, "walls") == 2);
    ck_assert_str_eq(evo_world_get(world, "food_energy"), "40");
    evo_world_destroy(world);
    assert_fails(try_world(NULL, "scene.json", "founders=15 start_food=0", 1, &world), EVO_INVALID,
                 "do not fit in the 14 empty cells");
}
END_TEST

START_TEST(inconsistent_save_is_refused_by_line_key_and_value)
{
    static const char *const cases[][3] = {
        {"\"energy\":30", "\"energy\":-3",
         "save.json:4: creatures[0].energy is -3; expected a whole number"},
        {"\"id\":2", "\"id\":1", "creatures[1].id is 1; another creature has that id"},
        {"\"x\":0", "\"x\":4", "creatures[0].position.x is 4; expected a whole number from 0 to 3"},
        {"\"x\":0", "\"x\":3",
         "positions[3][0] is \"BlankSpace\"; creature 1 says that it stands there"},
        {"\"FoodSpace\"", "{\"CreatureSpace\":2}",
         "positions[1][0].CreatureSpace is 2; no such creature"},
        {"\"FoodSpace\",", "", "positions[1] is an array of 3; expected 4"},
        {"\"FoodSpace\"", "\"Food\"", "did you mean \"FoodSpace\"?"},
        {"\"env_x_size\":4", "\"env_x_size\":5", "positions is an array of 4; expected 5"},
        {"\"env_x_size\":4", "\"env_x_size\":50000", "params.env_x_size is 50000; width is"},
        {"\"mutation_prob\":0.0", "\"mutation_prob\":1.5", "params.mutation_prob is 1.5"},
        {"\"move_energy_cost\":1", "\"move_energy_cost\":2",
         "move_energy_cost is 1; all creatures must agree"},
        {"\"Age\",\"Energy\"", "\"Energy\",\"Age\"",
         "input_neuron_types[0] is \"Energy\"; expected \"Age\""},
        {"\"nrows\":10", "\"nrows\":11", "weights[0].nrows is 11; expected 10"},
        {"[0.0,", "[1e30,", "weights[0].data[0] is 1e30; expected a number from -1000 to 1000"},
        {"\"is_alive\":true", "\"is_alive\":false", "a save holds only the living"},
        {"\"num_blank\":0,", "", "num_blank is missing"},
        {"]}\n", "", "the file is cut off"},
    };
    evo_world *world;
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(try_world(NULL, edited(cases[i][0], cases[i][1]), "", 1, &world), EVO_BAD_FILE,
                     cases[i][2]);
    assert_fails(try_world(NULL, edited("_food\":2", "_food\":99"), "", 1, &world), EVO_INVALID,
                 "save.json: founders (1), start_food (99)");
}
END_TEST

static void compare_decisions(evo_world *world, evo_node decisions)
{
    static const char *const theirs[] = {
        "Stay",      "MoveForwards", "MoveBackwards", "MoveLeft", "MoveRight",
        "RotateCCW", "RotateCW",     "Reproduce",     "Kill",     NULL};
    static const char *const ours[] = {"stay",       "step_forward", "step_back",
                                       "step_left",  "step_right",   "turn_left",
                                       "turn_right", "breed",        "kill"};
    for (size_t i = 0; i < evo_node_length(decisions, 0, 20); i++) {
        evo_node decision = evo_node_at(decisions, i);
        evo_buffer line = {0};
        evo_buffer_print(&line, "\n400,%.0f,", evo_node_real(evo_node_get(decision, "id"), 0, 1e9));
        for (size_t input = 0; input < 8; input++)
            evo_buffer_print(
                &line, "%.0f,",
                evo_node_real(evo_node_at(evo_node_get(decision, "inputs"), input), -1e9, 1e9));
        evo_buffer_print(&line, "%s\n",
                         ours[evo_node_choice(evo_node_get(decision, "action"), theirs)]);
        assert_contains(report_of(world, "decisions", ""), line.data);
        evo_buffer_free(&line);
    }
}

START_TEST(real_saves_have_their_recorded_counts_and_decisions)
{
    const char *const names[] = {"save_40x32_step400", "default_env1"};
    for (size_t i = 0; i < COUNT(names); i++) {
        evo_json *json;
        evo_error problem = {0};
        assert_ok(evo_json_load(outside_data(formatted("evolution-sim/%s.expected.json", names[i])),
                                &json, &error));
        evo_node expected = evo_json_root(json, &problem);
        evo_world *world = make_world(outside_data(formatted("evolution-sim/%s.json", names[i])),
                                      i ? "founders=0 start_food=0" : "", 1);
        double population = (double)evo_world_population(world);
        const struct {
            const char *key;
            double value;
        } found[] = {
            {"creatures", population},
            {"time_step", statistic_of(world, "step")},
            {"food", statistic_of(world, "food")},
            {"walls", statistic_of(world, "walls")},
            {"energy_sum", round(mean_of(world, "energy") * population)},
        };
        for (size_t k = 0; k < COUNT(found); k++)
            ck_assert_double_eq(evo_node_real(evo_node_get(expected, found[k].key), 0, 1e9),
                                found[k].value);
        ck_assert_uint_eq(evo_node_length(evo_node_get(expected, "decisions"), 0, 20), i ? 0 : 20);
        compare_decisions(world, evo_node_get(expected, "decisions"));
        ck_assert_msg(!problem.status, "%s", problem.message);
        assert_ok(evo_world_step(world, 200, &error));
        evo_world_destroy(world);
        evo_json_destroy(json);
    }
}
END_TEST

START_TEST(real_layout_opens_with_the_usual_founders_and_food)
{
    evo_world *world = make_world(outside_data("evolution-sim/default_env1.json"), "", 1);
    ck_assert(evo_world_population(world) == 150 && statistic_of(world, "food") == 200);
    evo_world_destroy(world);
}
END_TEST

TESTS(save_keeps_its_step_ids_marks_and_the_creatures_own_costs,
      creature_numbered_zero_takes_the_next_free_id,
      any_parts_can_be_taken_and_the_rest_is_laid_afresh, layout_gives_its_walls_to_a_living_world,
      inconsistent_save_is_refused_by_line_key_and_value,
      real_saves_have_their_recorded_counts_and_decisions,
      real_layout_opens_with_the_usual_founders_and_food)
