// A habit stands in for a network, so it must never choose otherwise than the network would.
#include "support.h"

#include "brain/networks.h"

#include <math.h>

enum { INPUTS = 8, WEIGHTS = 299, BRAINS = 1800 };

static const evo_dense shape = {{INPUTS, 10, 10, 9}, EVO_ACTIVATION_RELU, EVO_ACTIVATION_RELU};
static const float low[INPUTS] = {0, 0, -1e6f, -1e6f, -1e6f, -1e6f, 0, 0};
static const float high[INPUTS] = {255, 255, -1e6f, -1e6f, -1e6f, -1e6f, 3, 20};
static size_t runs;

static void counting_kernel(const evo_dense *dense, evoi_batch *batch)
{
    runs += EVOI_BATCH;
    evoi_kernel_scalar(dense, batch);
}

// Weakening the weights of the large inputs, by up to 100,000 times, makes the others matter.
static void write_brains(evo_networks *networks, evo_random *random)
{
    for (size_t row = 0; row < BRAINS; row++) {
        float weights[WEIGHTS];
        for (int k = 0; k < WEIGHTS; k++) {
            bool large = k < (INPUTS + 1) * 10 && k % (INPUTS + 1) >= 2 && k % (INPUTS + 1) < 6;
            weights[k] =
                (float)(evo_random_uniform(random, -50, 50) / pow(10, large * (double)(row % 6)));
        }
        evo_networks_write(networks, row, weights);
    }
}

// Trials go to the corners of the ranges and then inside them, and all of it twice, with new
// weights.
START_TEST(networks_choose_alike_with_and_without_their_habits)
{
    static uint32_t slots[BRAINS];
    static float inputs[BRAINS][INPUTS];
    static uint8_t first[BRAINS], wavers[BRAINS], choices[2][BRAINS];
    evoi_heap heap = {.budget = SIZE_MAX / 2};
    evoi_scratch scratch = {.heap = &heap};
    evoi_threads threads = {.count = 1};
    evo_networks networks = {.slots = slots};
    evo_random random = evo_random_seed(1);
    evoi_networks_shape(&networks, &shape);
    assert_ok(evoi_networks_reserve(&networks, BRAINS, &heap, &error));
    for (size_t row = 0; row < BRAINS; row++)
        evoi_networks_add(&networks, row);
    for (size_t trial = 0; trial < 48; trial++) {
        if (trial % 24 == 0)
            write_brains(&networks, &random);
        for (size_t row = 0; row < BRAINS; row++)
            for (size_t i = 0; i < INPUTS; i++)
                inputs[row][i] = trial % 24 >= 16
                                     ? (float)evo_random_uniform(&random, low[i], high[i])
                                 : trial % 24 >> i % 4 & 1 ? high[i]
                                                           : low[i];
        for (size_t with = 0; with < 2; with++) {
            runs = 0;
            evoi_thinking thinking = {NULL,          *inputs,           NULL,
                                      choices[with], counting_kernel,   &threads,
                                      &scratch,      with ? low : NULL, high};
            assert_ok(evoi_networks_think(&networks, &thinking, &error));
        }
        ck_assert_mem_eq(choices[0], choices[1], BRAINS);
        // Nearly all of the sixth that are not weakened have a habit, once they have been run.
        ck_assert(trial % 24 ? runs < BRAINS - 270 : runs >= BRAINS);
        for (size_t row = 0; trial < 24 && row < BRAINS; row++) {
            first[row] = trial ? first[row] : choices[0][row];
            wavers[row] |= first[row] != choices[0][row];
        }
    }
    size_t waverers = 0;
    for (size_t row = 0; row < BRAINS; row++)
        waverers += wavers[row];
    ck_assert_uint_gt(waverers, 270);
    evoi_scratch_free(&scratch);
    evoi_networks_free(&networks, &heap);
}
END_TEST

// One input and two outputs: the two weights, then the two biases.
static int habit_of(evo_activation activation, float first, float second, float most)
{
    const float stored[4 + EVOI_OVERRUN] = {first, second}, least = 1;
    return evoi_dense_habit(&(evo_dense){{1, 2}, activation, activation}, stored, &least, &most);
}

START_TEST(ties_go_to_the_last_and_nothing_is_proved_of_overflows_or_curves)
{
    ck_assert_int_eq(habit_of(EVO_ACTIVATION_LINEAR, -1, -3, 2), 0);
    ck_assert_int_eq(habit_of(EVO_ACTIVATION_RELU, -1, -3, 2), 1);
    ck_assert_int_eq(habit_of(EVO_ACTIVATION_LINEAR, 2, 1, 2), -1);
    ck_assert_int_eq(habit_of(EVO_ACTIVATION_RELU, 1e30f, -1, 1e8f), 0);
    ck_assert_int_eq(habit_of(EVO_ACTIVATION_RELU, 1e30f, -1, 1e9f), -1);
    ck_assert_int_eq(habit_of(EVO_ACTIVATION_GAUSSIAN, 3, 0, 2), -1);
}
END_TEST

TESTS(networks_choose_alike_with_and_without_their_habits,
      ties_go_to_the_last_and_nothing_is_proved_of_overflows_or_curves)
