// Sparse networks, run from inside a model that does nothing else.
#include "worlds.h"

#include <math.h>
#include <stdlib.h>

static void (*task)(evo_step *step);

static void run_task(evo_step *step)
{
    task(step);
}

static evo_status in_a_model(void (*to_run)(evo_step *))
{
    static const evo_table tables[] = {{"agents", EVO_AGENTS, .help = "None"}};
    const evo_model_def def = {sizeof def,         "bench",
                               "Runs a task",      1,
                               sizeof(evo_agents), .tables = EVO_ARRAY(tables),
                               .start = run_task,  .step = run_task};
    task = to_run;
    evo_registry *registry;
    evo_world *world;
    assert_ok(evo_registry_create(&registry, &error));
    assert_ok(evo_registry_add_model(registry, &def, &error));
    evo_status status = try_world(registry, "bench", "", 1, &world);
    evo_world_destroy(world);
    evo_registry_destroy(registry);
    return status;
}

static uint32_t gene_of(uint8_t from, uint8_t to, int weight)
{
    return (uint32_t)weight << 16 | (uint32_t)to << 8 | from;
}

static void assert_link(evo_link link, uint32_t from, uint32_t to, float weight, bool recurrent)
{
    ck_assert_uint_eq(link.from, from);
    ck_assert_uint_eq(link.to, to);
    ck_assert_float_eq(link.weight, weight);
    ck_assert_int_eq(link.recurrent, recurrent);
}

START_TEST(a_gene_is_read_as_the_header_says)
{
    evo_sparse shape = {.inputs = 21, .neurons = 5, .outputs = 16};
    assert_link(evo_sparse_link(&shape, 0), 0, 21, 0, false);
    assert_link(evo_sparse_link(&shape, gene_of(127, 127, 8192)), 20, 36, 1, false);
    assert_link(evo_sparse_link(&shape, gene_of(128, 255, -32768)), 37, 41, -4, true);
    assert_link(evo_sparse_link(&shape, gene_of(64, 192, 32767)), 10, 39, 4 - 0x1p-13f, false);
    shape.neurons = 0;
    assert_link(evo_sparse_link(&shape, gene_of(255, 128, -1)), 20, 21, -0x1p-13f, false);
    shape.inputs = EVO_SPARSE_MAX_UNITS + 1;
    assert_link(evo_sparse_link(&shape, UINT32_MAX), 0, 0, 0, false);
    assert_link(evo_sparse_link(NULL, UINT32_MAX), 0, 0, 0, false);
}
END_TEST

// Each array is exactly as long as it must be, so that a sanitizer sees any reach past it.
typedef struct networks {
    evo_sparse shape;
    size_t count;
    uint32_t *genes;
    float *memory, *inputs, *outputs;
} networks;

static float *random_signals(size_t count, evo_random *random)
{
    float *signals = count ? calloc(count, sizeof *signals) : NULL;
    for (size_t i = 0; i < count; i++)
        signals[i] = (float)evo_random_uniform(random, -1, 1);
    return signals;
}

static networks random_networks(size_t trial, evo_activation hidden, evo_activation output)
{
    static const uint32_t sizes[][4] = {{21, 5, 16, 24}, {1, 0, 1, 1},  {128, 128, 128, 100},
                                        {3, 1, 2, 33},   {7, 0, 9, 64}, {2, 3, 1, 7}};
    static const size_t counts[] = {1, 15, 16, 17, 50};
    const uint32_t *size = sizes[trial % COUNT(sizes)];
    evo_random random = evo_random_seed(trial);
    networks n = {{size[0], size[1], size[2], size[3], hidden, output},
                  .count = counts[trial % COUNT(counts)]};
    n.genes = calloc(n.count * n.shape.links, sizeof *n.genes);
    for (size_t i = 0; i < n.count * n.shape.links; i++)
        n.genes[i] = (uint32_t)evo_random_bits(&random);
    n.memory = random_signals(n.count * n.shape.neurons, &random);
    n.inputs = random_signals(n.count * n.shape.inputs, &random);
    n.outputs = random_signals(n.count * n.shape.outputs, &random);
    return n;
}

static void think(evo_step *step, const networks *n)
{
    evo_step_think_sparse(step, &n->shape, n->genes, n->memory, n->inputs, n->outputs, n->count);
}

static void free_networks(networks *n)
{
    free(n->genes);
    free(n->memory);
    free(n->inputs);
    free(n->outputs);
}

// One unit's sum, straight from the definition.
static float sum_into(const networks *n, size_t row, uint32_t unit)
{
    const evo_sparse *shape = &n->shape;
    float sum = 0;
    for (size_t i = 0; i < shape->links; i++) {
        evo_link link = evo_sparse_link(shape, n->genes[row * shape->links + i]);
        size_t hidden = link.from - shape->inputs - shape->outputs;
        if (link.to == unit)
            sum += link.weight
                   * (link.recurrent ? n->memory[row * shape->neurons + hidden]
                                     : n->inputs[row * shape->inputs + link.from]);
    }
    return sum;
}

static void compare_with_sums(evo_step *step)
{
    for (size_t trial = 0; trial < 30; trial++) {
        networks before = random_networks(trial, EVO_ACTIVATION_LINEAR, EVO_ACTIVATION_RELU);
        networks after = random_networks(trial, EVO_ACTIVATION_LINEAR, EVO_ACTIVATION_RELU);
        think(step, &after);
        evo_sparse shape = before.shape;
        for (size_t row = 0; row < before.count; row++) {
            for (uint32_t i = 0; i < shape.outputs; i++)
                assert_quietly(after.outputs[row * shape.outputs + i]
                                   == fmaxf(0, sum_into(&before, row, shape.inputs + i)),
                               "output %u of network %zu in trial %zu", i, row, trial);
            for (uint32_t i = 0; i < shape.neurons; i++)
                assert_quietly(after.memory[row * shape.neurons + i]
                                   == sum_into(&before, row, shape.inputs + shape.outputs + i),
                               "neuron %u of network %zu in trial %zu", i, row, trial);
        }
        free_networks(&before);
        free_networks(&after);
    }
}

START_TEST(every_kernel_adds_the_links_in_the_order_of_the_genes)
{
    static const char *const kernels[] = {"scalar", "", "sse2"};
    for (size_t i = 0; i < COUNT(kernels); i++) {
        setenv("EVOSIM_SIMD", kernels[i], 1);
        if (in_a_model(compare_with_sums))
            ck_assert_msg(i == 2 && strstr(error.message, "EVOSIM_SIMD"), "%s", error.message);
    }
}
END_TEST

static void compare_with_brains(evo_step *step)
{
    for (size_t trial = 0; trial < 30; trial++) {
        networks n = random_networks(trial, EVO_ACTIVATION_TANH, EVO_ACTIVATION_SIGMOID);
        evo_brain *brain = evo_step_sparse_brain(step, &n.shape, n.genes, n.memory, n.inputs);
        ck_assert_ptr_nonnull(brain);
        const float *signals = evo_brain_signals(brain, NULL) + n.shape.inputs;
        float outputs[EVO_SPARSE_MAX_UNITS];
        for (int round = 0; round < 2; round++) { // the second shows that it remembers
            think(step, &n);
            for (size_t i = 0; i < n.shape.outputs + n.shape.neurons; i++) {
                float own = i < n.shape.outputs ? n.outputs[i] : n.memory[i - n.shape.outputs];
                assert_quietly(fabsf(signals[i] - own) < 1e-4f, "unit %zu in trial %zu", i, trial);
            }
            evo_brain_evaluate(brain, n.inputs, outputs);
        }
        evo_brain_destroy(brain);
        free_networks(&n);
    }
}

START_TEST(a_brain_carries_on_from_the_networks_memory)
{
    assert_ok(in_a_model(compare_with_brains));
}
END_TEST

static evo_sparse misshapen;

static void think_misshapen(evo_step *step)
{
    evo_step_think_sparse(step, &misshapen, NULL, NULL, NULL, NULL, 1);
}

static void inspect_misshapen(evo_step *step)
{
    ck_assert_ptr_null(evo_step_sparse_brain(step, &misshapen, NULL, NULL, NULL));
}

START_TEST(a_shape_past_the_limits_fails_the_callback)
{
    const evo_sparse shapes[] = {
        {0, 1, 1, .links = 1},     {129, 1, 1, .links = 1},   {1, 129, 1, .links = 1},
        {1, 1, 0, .links = 1},     {1, 1, 129, .links = 1},   {1, 1, 1, .links = UINT32_MAX},
        {1, 1, 1, 1, .hidden = 6}, {1, 1, 1, 1, .output = 6},
    };
    for (size_t i = 0; i < COUNT(shapes); i++) {
        misshapen = shapes[i];
        assert_fails(in_a_model(think_misshapen), EVO_CALLBACK,
                     "bench called evo_step_think_sparse with a shape");
        assert_fails(in_a_model(inspect_misshapen), EVO_CALLBACK, "evo_step_sparse_brain");
    }
}
END_TEST

TESTS(a_gene_is_read_as_the_header_says, every_kernel_adds_the_links_in_the_order_of_the_genes,
      a_brain_carries_on_from_the_networks_memory, a_shape_past_the_limits_fails_the_callback)
