#include "support.h"

#include <evosim/brain.h>

#include "brain/kernel.h"

#include <math.h>
#include <stdlib.h>

static evo_buffer text;

static evo_brain *brain_of(size_t inputs, size_t outputs, const evo_neuron *neurons,
                           size_t neuron_count, const evo_link *links, size_t link_count)
{
    evo_genome *genome;
    evo_brain *brain;
    assert_ok(evo_genome_create_graph(inputs, outputs, neurons, neuron_count, links, link_count,
                                      &genome, &error));
    assert_ok(evo_brain_create(genome, &brain, &error));
    evo_genome_destroy(genome);
    return brain;
}

// Its ids run against its layers, and its output is fed back.
static evo_brain *tangled_brain(void)
{
    const evo_neuron neurons[] = {{900, EVO_ACTIVATION_RELU, 1, 0},
                                  {70, EVO_ACTIVATION_LINEAR, 0, 0},
                                  {2, EVO_ACTIVATION_LINEAR, 0.5f, 0}};
    const evo_link links[] = {{70, 2, 3, false},
                              {0, 900, 2, false},
                              {900, 70, -1, false},
                              {1, 2, 10, false},
                              {2, 70, 0.5f, true}};
    return brain_of(2, 1, neurons, COUNT(neurons), links, COUNT(links));
}

static evo_brain *layered_brain(void)
{
    const evo_neuron neurons[] = {{2, EVO_ACTIVATION_SIGMOID, -1, 0},
                                  {3, EVO_ACTIVATION_GAUSSIAN, 0, 0},
                                  {4, EVO_ACTIVATION_STEP, 0.25f, 0}};
    const evo_link links[] = {{1, 4, 1.5f, false}, {4, 2, -2, false}, {3, 2, 0, false}};
    return brain_of(2, 1, neurons, COUNT(neurons), links, COUNT(links));
}

static float answer(evo_brain *brain, float first, float second)
{
    float output;
    evo_brain_evaluate(brain, (float[]){first, second}, &output);
    return output;
}

START_TEST(neurons_run_by_layer_and_show_their_signals)
{
    evo_brain *brain = tangled_brain();
    ck_assert_float_eq(answer(brain, 1, 2), 11.5f);
    size_t count;
    const float *signals = evo_brain_signals(brain, &count);
    const evo_neuron *neurons = evo_genome_neurons(evo_brain_graph(brain), NULL);
    ck_assert_uint_eq(count, 5);
    for (size_t i = 0; i < count; i++) {
        ck_assert_float_eq(signals[i], ((float[]){1, 2, 11.5f, -3, 3})[i]);
        ck_assert_uint_eq(neurons[i].id, i);
        ck_assert_uint_eq(neurons[i].layer, ((unsigned[]){0, 0, 3, 2, 1})[i]);
    }
    evo_brain_destroy(brain);
}
END_TEST

START_TEST(recurrent_link_carries_the_evaluation_before_until_a_reset)
{
    evo_brain *brain = tangled_brain(), *copy;
    answer(brain, 1, 2);
    assert_ok(evo_brain_clone(brain, &copy, &error));
    ck_assert_float_eq(answer(brain, 1, 2), 11.5f + 1.5f * 11.5f);
    ck_assert_float_eq(answer(copy, 1, 2), 11.5f + 1.5f * 11.5f);
    evo_brain_reset(brain);
    float outputs[2];
    evo_brain_evaluate_batch(brain, (float[]){1, 2, 1, 3}, outputs, 2);
    ck_assert_float_eq(outputs[0], 11.5f);
    ck_assert_float_eq(outputs[1], 21.5f + 1.5f * 11.5f);
    evo_brain_destroy(brain);
    evo_brain_destroy(copy);
}
END_TEST

static void compare_with_kernel(const evo_dense *shape, evoi_kernel *kernel, evo_random *random)
{
    enum { MOST = 400, INPUTS = 8, OUTPUTS = 9 };
    static float stored[MOST + EVOI_OVERRUN], nothing[MOST + EVOI_OVERRUN];
    double weights[MOST];
    float listed[MOST] = {0}, again[MOST] = {0}, inputs[INPUTS], outputs[OUTPUTS];
    size_t count = evo_dense_weight_count(shape), place = evo_random_below(random, EVOI_BATCH);
    for (size_t i = 0; i < count; i++)
        listed[i] = (float)(weights[i] = evo_random_uniform(random, -1, 1));
    evoi_dense_store(shape, listed, stored);
    evoi_dense_list(shape, stored, again);
    ck_assert_mem_eq(again, listed, count * sizeof *listed);
    for (size_t i = 0; i < count; i++)
        ck_assert_float_eq(stored[evoi_dense_stored_at(shape, i)], listed[i]);
    for (size_t i = 0; i < INPUTS; i++)
        inputs[i] = (float)evo_random_normal(random);
    const float *networks[EVOI_BATCH + EVOI_AHEAD];
    for (size_t i = 0; i < EVOI_BATCH + EVOI_AHEAD; i++)
        networks[i] = i == place ? stored : nothing;
    evoi_batch batch = {networks, .inputs = {inputs, inputs, inputs, inputs}};
    kernel(shape, &batch);

    evo_genome *genome;
    evo_brain *brain, *loaded;
    assert_ok(evo_genome_create_reals(weights, count, &(evo_bounds){-1, 1}, 1, &genome, &error));
    assert_ok(evo_brain_create_from_reals(shape, genome, &brain, &error));
    assert_ok(evo_brain_write_json(brain, &text, &error));
    assert_ok(evo_brain_parse(text.data, text.size, "dense", &loaded, &error));
    for (int round = 0; round < 2; round++) {
        evo_brain_evaluate(round ? loaded : brain, inputs, outputs);
        for (size_t i = 0; i < OUTPUTS; i++)
            ck_assert_mem_eq(&outputs[i], &batch.outputs[place][i], sizeof(float));
    }
    evo_buffer_free(&text);
    evo_genome_destroy(genome);
    evo_brain_destroy(brain);
    evo_brain_destroy(loaded);
}

START_TEST(dense_brain_has_the_kernels_bits_before_and_after_saving)
{
    evo_random random = evo_random_seed(1);
    evoi_simd widest;
    assert_ok(evoi_simd_choose(&widest, &error));
    for (evo_activation hidden = EVO_ACTIVATION_LINEAR; hidden <= EVO_ACTIVATION_TANH; hidden++) {
        for (evo_activation output = EVO_ACTIVATION_LINEAR; output <= EVO_ACTIVATION_TANH;
             output++) {
            compare_with_kernel(&(evo_dense){{8, 17, 3, 7, 9}, hidden, output},
                                evoi_kernel_for(widest), &random);
            compare_with_kernel(&(evo_dense){{8, 9}, hidden, output}, evoi_kernel_scalar, &random);
        }
    }
}
END_TEST

START_TEST(wrong_weights_and_genomes_are_refused)
{
    evo_brain *brain;
    evo_genome *bits;
    evo_dense shape = {.units = {1, 1}};
    const float weights[] = {1, NAN};
    assert_fails(evo_brain_create_dense(&shape, weights, 1, &brain, &error), EVO_INVALID,
                 "needs 2 weights, not 1");
    assert_fails(evo_brain_create_dense(&shape, weights, 2, &brain, &error), EVO_INVALID,
                 "weight 1 is not");
    assert_fails(evo_brain_create_dense(&(evo_dense){.units = {1}}, weights, 0, &brain, &error),
                 EVO_INVALID, "2 or more layers");
    assert_ok(evo_genome_parse_bits("01", &bits, &error));
    assert_fails(evo_brain_create(bits, &brain, &error), EVO_INVALID, "needs a graph");
    assert_fails(evo_brain_create_from_reals(&shape, bits, &brain, &error), EVO_INVALID, "reals");
    evo_genome_destroy(bits);
}
END_TEST

START_TEST(table_has_columns_if_layered_and_names_if_not)
{
    evo_brain *layered = layered_brain(), *tangled = tangled_brain();
    assert_ok(evo_brain_write_table(layered, &text, &error));
    ck_assert_str_eq(text.data, "Hidden\n"
                                "    Gaussian: 0.000 0.000 0.000\n"
                                "    Step01: 0.000 1.500 0.250\n"
                                "Out\n"
                                "    Logistic: 0.000 -2.000 -1.000\n");
    evo_buffer_free(&text);
    assert_ok(evo_brain_write_table(tangled, &text, &error));
    ck_assert_str_eq(text.data, "Hidden\n"
                                "    H1 ReLU: I0=2.000 bias=1.000\n"
                                "Hidden\n"
                                "    H0 Linear: O0'=0.500 H1=-1.000 bias=0.000\n"
                                "Out\n"
                                "    O0 Linear: I1=10.000 H0=3.000 bias=0.500\n");
    evo_brain_destroy(layered);
    evo_brain_destroy(tangled);
}
END_TEST

START_TEST(dot_draws_only_what_exists)
{
    evo_brain *brain = layered_brain();
    assert_ok(evo_brain_write_dot(brain, &text, &error));
    assert_contains(text.data, "I1 -> H1 [label=\" 1.500\"]");
    assert_contains(text.data, "I2 -> H1 [label=\" 0.250\"");
    assert_contains(text.data, "H2 -> O0 [label=\" -1.000\"");
    assert_contains(text.data, "Gaussian");
    ck_assert(!strstr(text.data, "H0 ->") && !strstr(text.data, "-> H0"));
    ck_assert(!strstr(text.data, "O1"));
    evo_brain_destroy(brain);
}
END_TEST

START_TEST(graphviz_accepts_evolved_brains)
{
    if (system("dot -V 2>version") != 0)
        skip_test("Graphviz is not installed");
    evo_random random = evo_random_seed(1);
    evo_genome *genome;
    evo_mutation mutation;
    assert_ok(evo_genome_create_minimal(3, 2, EVO_ACTIVATION_TANH, &genome, &error));
    evo_mutation_init(&mutation, sizeof mutation, genome);
    mutation.recurrent = true;
    for (int round = 0; round < 60; round++) {
        evo_brain *brain;
        assert_ok(evo_brain_create(genome, &brain, &error));
        assert_ok(evo_brain_write_dot(brain, &text, &error));
        assert_ok(evo_genome_mutate(genome, &mutation, &random, &error));
        evo_brain_destroy(brain);
    }
    evo_genome_destroy(genome);
    write_file("brains.dot", text.data);
    ck_assert_int_eq(system("dot -Tplain brains.dot >layout 2>complaints"), 0);
    ck_assert_str_eq(read_file("complaints"), "");
}
END_TEST

// Loads a sound brain's file with one piece of it replaced.
static void assert_refused(const char *piece, const char *replacement, const char *message)
{
    evo_brain *brain = tangled_brain();
    evo_buffer broken = {0};
    assert_ok(evo_brain_write_json(brain, &text, &error));
    evo_brain_destroy(brain);
    const char *place = strstr(text.data, piece);
    ck_assert_ptr_nonnull(place);
    evo_buffer_print(&broken, "%.*s%s%s", (int)(place - text.data), text.data, replacement,
                     place + strlen(piece));
    assert_fails(evo_brain_load(write_file("b.json", broken.data), &brain, &error), EVO_BAD_FILE,
                 message);
    ck_assert_ptr_null(brain);
    evo_buffer_free(&text);
    evo_buffer_free(&broken);
}

START_TEST(broken_file_is_refused_with_its_name_key_and_value)
{
    assert_refused("relu", "rellu", "b.json:5: neurons[2].activation is \"rellu\"");
    assert_refused("\"graph\"", "\"bits\"", "b.json:1: kind is \"bits\"");
    assert_refused("\"inputs\": 2", "\"inputs\": 0", "b.json:1: inputs is 0");
    assert_refused("\"weight\": 10", "\"weight\": 1e39", "b.json:7: links[0].weight is 1e39");
    assert_refused("\"weight\": 10", "\"wieght\": 10", "wieght");
    assert_refused("\"from\": 1", "\"from\": 8", "b.json:7: links[0].from is 8; no neuron");
    assert_refused("\"to\": 2", "\"to\": 1", "links[0].to is 1; no link may lead to an input");
    assert_refused("\"from\": 1", "\"from\": 3", "links[1].to is 2; the same link");
    assert_refused("\"from\": 0", "\"from\": 3", "closes a loop");
    assert_refused("true", "false", "links[2].from is 2; a link from an output");
    assert_refused("\"id\": 4", "\"id\": 3", "b.json:5: neurons[2].id is 3; another neuron");
    assert_refused("\"id\": 2", "\"id\": 9", "neurons is an array of 3; neuron 2, an output");
    assert_refused("}]}", "}", "b.json:");
}
END_TEST

TESTS(neurons_run_by_layer_and_show_their_signals,
      recurrent_link_carries_the_evaluation_before_until_a_reset,
      dense_brain_has_the_kernels_bits_before_and_after_saving,
      wrong_weights_and_genomes_are_refused, table_has_columns_if_layered_and_names_if_not,
      dot_draws_only_what_exists, graphviz_accepts_evolved_brains,
      broken_file_is_refused_with_its_name_key_and_value)
