// The calls that a model makes from inside its callbacks, each against an answer worked by hand.
#include "drift.h"
#include "worlds.h"

enum { AGENTS, CELLS };

typedef struct yard {
    evo_agents agents;
    evo_networks *network;
    evo_grid grid;
    uint8_t *cell;
} yard;

static const evo_column agent_columns[] = {
    {"network", EVO_NETWORKS, offsetof(yard, network), .network = {.units = {5, 5}}}};
static const evo_column cell_columns[] = {{"cell", EVO_U8, offsetof(yard, cell), .max = 1}};
static const evo_table tables[] = {
    {"agents", EVO_AGENTS, offsetof(yard, agents), EVO_ARRAY(agent_columns), "The living"},
    {"cells", EVO_GRID, offsetof(yard, grid), EVO_ARRAY(cell_columns), "The ground"},
};

static void lay_out(evo_step *step)
{
    evo_step_size_grid(step, CELLS, 4, 3);
    evo_step_size_networks(step, AGENTS, "network", &(evo_dense){.units = {1, 2}});
}

static void add_two(evo_step *step)
{
    evo_step_add(step, AGENTS, 2);
}

static void greet(evo_step *step, const void *arguments)
{
    (void)arguments;
    size_t size = 0;
    const char *words = evo_step_controller(step, "greeter", &size);
    ck_assert_ptr_null(evo_step_controller(step, "stranger", &(size_t){0}));
    evo_buffer_print(evo_step_output(step), "%s in %zu bytes", words, size);
}

static const evo_command reports[] = {{"greeting", greet, .help = "What the controller holds"}};
static const char *const milestones[] = {"first", "second", NULL};

static evo_world *yard_that_steps_by(void (*body)(evo_step *step))
{
    evo_registry *registry = registry_with(&(evo_model_def){
        .size = sizeof(evo_model_def),
        .name = "yard",
        .rules_version = 1,
        .state_size = sizeof(yard),
        .tables = EVO_ARRAY(tables),
        .reports = EVO_ARRAY(reports),
        .milestones = milestones,
        .layout = lay_out,
        .start = add_two,
        .step = body,
    });
    static evo_world *world;
    assert_ok(evo_registry_add_controller(registry, "yard", "greeter", 1, "hello", 6, &error));
    assert_ok(try_world(registry, "yard", "memory_limit=10000000", 1, &world));
    evo_registry_destroy(registry);
    return world;
}

static void step_once(void (*body)(evo_step *step))
{
    assert_ok(evo_world_step(yard_that_steps_by(body), 1, &error));
}

static void think(evo_step *step)
{
    evo_networks *networks = ((yard *)evo_step_state(step))->network;
    const float weights[] = {2, 1, 3, -0.5f}, inputs[] = {7, 4};
    float copy[4], outputs[4];
    uint8_t choices[2];
    evo_networks_write(networks, 1, weights);
    evo_networks_read(networks, 1, copy);
    ck_assert_mem_eq(copy, weights, sizeof weights);
    evo_step_think(step, networks, NULL, inputs, outputs, choices);
    ck_assert(outputs[0] == 0 && outputs[1] == 0 && choices[0] == 0);
    ck_assert(outputs[2] == 9 && outputs[3] == 11.5f && choices[1] == 1);

    ck_assert_ptr_null(evo_step_brain(step, networks, 0, inputs));
    evo_brain *brain = evo_step_brain(step, networks, 1, &inputs[1]);
    ck_assert_uint_eq(evo_brain_inputs(brain), 1);
    evo_brain_evaluate(brain, inputs, outputs);
    ck_assert(outputs[0] == 15 && outputs[1] == 20.5f);
    evo_brain_destroy(brain);
}

START_TEST(networks_take_the_shape_of_the_layout_and_only_those_written_think)
{
    step_once(think);
}
END_TEST

static void look_around(evo_step *step)
{
    const double x[] = {0, 3, 10, 3}, y[] = {0, 0, 0, 4}, radius[] = {2, 2, 5.5, 1};
    uint32_t found[4];
    const evo_neighbours *neighbours = evo_step_neighbours(step, x, y, 4, 5);
    ck_assert_uint_eq(evo_neighbours_within(neighbours, 3, 1, 3.1, found, 4), 2);
    ck_assert(found[0] == 1 && found[1] == 3);
    size_t count;
    const evo_pair *pairs = evo_step_contacts(step, x, y, radius, 4, &count);
    ck_assert_uint_eq(count, 2);
    ck_assert(pairs[0].first == 0 && pairs[0].second == 1);
    ck_assert(pairs[1].first == 1 && pairs[1].second == 2);
    // On one spot, each chooses the first of the others.
    const double spot[4] = {0};
    pairs = evo_step_nearest_contacts(step, spot, spot, radius, 4, 1, &count);
    ck_assert(count == 3 && pairs[2].first == 0 && pairs[2].second == 3);
    const evo_points points = {x, y, 4};
    const double *sums = evo_step_sum_within(step, &points, radius, &points, 4.5);
    ck_assert(sums[0] == 4 && sums[1] == 5 && sums[2] == 5.5 && sums[3] == 3);
}

START_TEST(near_points_and_overlapping_discs_are_found)
{
    step_once(look_around);
}
END_TEST

static void rank(evo_step *step)
{
    const size_t *order = evo_step_rank(step, (const double[]){1, 5, -2, 5}, 4);
    ck_assert(order[0] == 1 && order[1] == 3 && order[2] == 0 && order[3] == 2);
}

START_TEST(ranks_run_from_the_highest_and_keep_ties_in_order)
{
    step_once(rank);
}
END_TEST

static void sample_cells(evo_step *step)
{
    yard *state = evo_step_state(step);
    ck_assert(state->grid.width == 4 && state->grid.height == 3);
    state->cell[2] = state->cell[7] = state->cell[11] = 1;
    evo_random random = evo_step_random(step, 0, 0);
    size_t drawn;
    const size_t *cells = evo_step_sample_cells(step, CELLS, state->cell, 1, 3, 9, &random, &drawn);
    ck_assert_uint_eq(drawn, 3);
    ck_assert_uint_eq(1u << cells[0] | 1u << cells[1] | 1u << cells[2], 1 << 2 | 1 << 7 | 1 << 11);
}

START_TEST(sample_of_more_cells_than_there_are_has_each_once)
{
    step_once(sample_cells);
}
END_TEST

static void pass_a_milestone(evo_step *step)
{
    ck_assert(evo_step_reached(step, 1) == (evo_step_time(step) > 0));
    evo_step_milestone(step, 1, EVO_NO_ROW, EVO_NO_ROW, "Passed");
    ck_assert(evo_step_reached(step, 1) && !evo_step_reached(step, 0));
}

START_TEST(milestone_stays_reached)
{
    assert_ok(evo_world_step(yard_that_steps_by(pass_a_milestone), 2, &error));
}
END_TEST

static void reserve(evo_step *step)
{
    const yard *state = evo_step_state(step);
    ck_assert(evo_step_reserve(step, AGENTS, 1000));
    const uint64_t *ids = state->agents.id;
    evo_step_add(step, AGENTS, 998);
    ck_assert_ptr_eq(state->agents.id, ids);
    ck_assert(!evo_step_reserve(step, AGENTS, 10000000));
}

START_TEST(reserved_rows_do_not_move_and_too_many_are_refused)
{
    assert_fails(evo_world_step(yard_that_steps_by(reserve), 1, &error), EVO_NO_MEMORY, "limit");
}
END_TEST

START_TEST(report_writes_what_a_controller_holds)
{
    ck_assert_str_eq(report_of(yard_that_steps_by(rank), "greeting", ""), "hello in 6 bytes");
}
END_TEST

TESTS(networks_take_the_shape_of_the_layout_and_only_those_written_think,
      near_points_and_overlapping_discs_are_found,
      ranks_run_from_the_highest_and_keep_ties_in_order,
      sample_of_more_cells_than_there_are_has_each_once, milestone_stays_reached,
      reserved_rows_do_not_move_and_too_many_are_refused, report_writes_what_a_controller_holds)
