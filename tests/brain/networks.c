// A table of networks gives each row what that network gives alone.
#include "support.h"

#include <evosim/brain.h>

#include "brain/networks.h"

#include <stdlib.h>

enum { ROWS = 41, UNTOUCHED = 200 };

static float *random_floats(size_t count, uint64_t seed)
{
    evo_random random = evo_random_seed(seed);
    float *floats = malloc(count * sizeof *floats);
    for (size_t i = 0; i < count; i++)
        floats[i] = (float)evo_random_uniform(&random, -1, 1);
    return floats;
}

// Row `row` has the weights of seed `row`, unless it is a multiple of 5. Slots are left out of
// order, with `holes` between them.
static void fill(evo_networks *networks, size_t holes, evoi_heap *heap)
{
    assert_ok(evoi_networks_reserve(networks, ROWS + holes, heap, &error));
    for (size_t row = ROWS + holes; row-- > 0;)
        evoi_networks_add(networks, row);
    for (size_t row = ROWS; row < ROWS + holes; row++)
        evoi_networks_drop(networks, row);
    for (size_t row = 0; row < ROWS; row++) {
        float *weights = random_floats(networks->weight_count, row);
        if (row % 5)
            evo_networks_write(networks, row, weights);
        free(weights);
    }
}

static void check_row(const evo_networks *networks, size_t row, const evoi_thinking *thinking)
{
    float expected[EVO_DENSE_MAX_UNITS] = {0},
          *weights = random_floats(networks->weight_count, row);
    const float *outputs = thinking->outputs + row * networks->output_count;
    size_t choice = 0;
    if (thinking->resting[row]) {
        memset(expected, UNTOUCHED, sizeof expected);
        choice = UNTOUCHED;
    } else if (row % 5) {
        evo_brain *brain;
        assert_ok(evo_brain_create_dense(&networks->shape, weights, networks->weight_count, &brain,
                                         &error));
        evo_brain_evaluate(brain, thinking->inputs + row * networks->input_count, expected);
        evo_brain_destroy(brain);
        for (size_t i = 0; i < networks->output_count; i++)
            choice = expected[i] >= expected[choice] ? i : choice;
    }
    ck_assert_mem_eq(outputs, expected, networks->output_count * sizeof *outputs);
    ck_assert_uint_eq(thinking->choices[row], choice);
    free(weights);
}

static void check_table(const evo_dense *shape, size_t holes, evoi_simd simd)
{
    evoi_heap heap = {.budget = SIZE_MAX / 2};
    evoi_scratch scratch = {.heap = &heap};
    evoi_threads threads = {.count = 3};
    evo_networks networks = {.slots = calloc(ROWS + holes, sizeof(uint32_t))};
    evoi_networks_shape(&networks, shape);
    fill(&networks, holes, &heap);

    bool resting[ROWS];
    uint8_t choices[ROWS];
    float *inputs = random_floats(ROWS * networks.input_count, 99);
    static float outputs[ROWS * EVO_DENSE_MAX_UNITS];
    evoi_thinking thinking = {resting,  inputs,   outputs,    choices, evoi_kernel_for(simd),
                              &threads, &scratch, .low = NULL};
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t row = 0; row < ROWS; row++)
            resting[row] = row % 3 == pass;
        memset(outputs, UNTOUCHED, sizeof outputs);
        memset(choices, UNTOUCHED, sizeof choices);
        assert_ok(evoi_networks_think(&networks, &thinking, &error));
        for (size_t row = 0; row < ROWS; row++)
            check_row(&networks, row, &thinking);
    }
    free(inputs);
    free(networks.slots);
    evoi_threads_stop(&threads);
    evoi_scratch_free(&scratch);
    evoi_networks_free(&networks, &heap);
}

START_TEST(rows_that_think_match_a_brain_and_those_that_rest_are_left_alone)
{
    static const evo_dense shapes[] = {
        {{1, 1}, EVO_ACTIVATION_LINEAR, EVO_ACTIVATION_LINEAR},
        {{8, 10, 10, 9}, EVO_ACTIVATION_RELU, EVO_ACTIVATION_RELU},
        {{14, 8, 6}, EVO_ACTIVATION_TANH, EVO_ACTIVATION_SIGMOID},
        {{3, 33, 2, 17, 5, 4, 1, 25}, EVO_ACTIVATION_RELU, EVO_ACTIVATION_LINEAR},
        {{2, 256, 3}, EVO_ACTIVATION_GAUSSIAN, EVO_ACTIVATION_STEP},
    };
    evoi_simd widest;
    assert_ok(evoi_simd_choose(&widest, &error));
    for (size_t i = 0; i < COUNT(shapes); i++) {
        check_table(&shapes[i], 30, widest);
        check_table(&shapes[i], 2000, widest);
        check_table(&shapes[i], 0, EVOI_SCALAR);
    }
}
END_TEST

TESTS(rows_that_think_match_a_brain_and_those_that_rest_are_left_alone)
