#include "support.h"

#include "genetics/genome.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

static evo_random stream;
static evo_buffer text;

static evo_genome *bits_of(const char *digits)
{
    evo_genome *genome;
    assert_ok(evo_genome_parse_bits(digits, &genome, &error));
    return genome;
}

// A genome of each kind that has been through some evolution.
static evo_genome *specimen(evo_genome_kind kind)
{
    evo_genome *genome;
    const evo_bounds bounds[] = {{-1, 1}, {5, 5}, {-1e300, 1e300}};
    assert_ok(kind == EVO_GENOME_BITS ? evo_genome_create_bits(77, NULL, &genome, &error)
              : kind == EVO_GENOME_REALS
                  ? evo_genome_create_reals(NULL, 3, bounds, 3, &genome, &error)
                  : evo_genome_create_minimal(2, 2, EVO_ACTIVATION_TANH, &genome, &error));
    evo_mutation mutation;
    evo_mutation_init(&mutation, sizeof mutation, genome);
    mutation.recurrent = true;
    assert_ok(evo_genome_randomize(genome, &stream, &error));
    for (int round = 0; round < 40; round++)
        assert_ok(evo_genome_mutate(genome, &mutation, &stream, &error));
    return genome;
}

static void assert_same(const evo_genome *first, evo_genome *second)
{
    assert_quietly(evo_genome_equal(first, second), "the genomes differ");
    assert_quietly(evoi_genome_hash(1, first) == evoi_genome_hash(1, second), "the hashes differ");
    evo_genome_destroy(second);
}

START_TEST(fields_read_leftmost_bit_highest_across_words)
{
    evo_genome *genome = specimen(EVO_GENOME_BITS);
    assert_ok(evo_genome_write_bits(genome, &text, &error));
    assert_same(genome, bits_of(text.data));
    for (size_t start = 0; start < 80; start++) {
        uint32_t expected = 0;
        for (size_t width = 1; width <= 32; width++) {
            size_t bit = start + width - 1;
            expected = expected << 1 | (bit < text.size && text.data[bit] == '1');
            assert_quietly(evo_genome_field(genome, start, width) == expected, "%zu bits from %zu",
                           width, start);
        }
    }
    evo_genome_destroy(genome);
}
END_TEST

// Both ways of finding the next mutation, and the change from one to the other near the end.
START_TEST(every_bit_flips_at_the_rate_and_crosses_at_one_half)
{
    enum { LENGTH = 70, ROUNDS = 5000 };
    const double rates[] = {0.03, 0.4, 0.5};
    evo_genome *zeros, *ones, *child;
    assert_ok(evo_genome_create_bits(LENGTH, NULL, &zeros, &error));
    assert_ok(evo_genome_clone(zeros, &ones, &error));
    assert_ok(
        evo_genome_mutate(ones, &(evo_mutation){sizeof(evo_mutation), .rate = 1}, &stream, &error));
    ck_assert_double_eq(evo_genome_distance(zeros, ones), LENGTH);
    for (size_t trial = 0; trial < COUNT(rates); trial++) {
        double rate = rates[trial], counts[LENGTH] = {0}, loci[LENGTH];
        bool crossed = rate == 0.5;
        evo_mutation mutation = {sizeof mutation, .rate = crossed ? 0 : rate};
        for (int round = 0; round < ROUNDS; round++) {
            assert_quietly(!evo_genome_cross(zeros, crossed ? ones : zeros, &stream, &child, &error)
                               && !evo_genome_mutate(child, &mutation, &stream, &error),
                           "%s", error.message);
            for (size_t i = evo_genome_loci(child, loci, LENGTH); i-- > 0;)
                counts[i] += loci[i];
            evo_genome_destroy(child);
        }
        for (size_t i = 0; i < LENGTH; i++)
            ck_assert_double_eq_tol(counts[i] / ROUNDS, rate,
                                    4.5 * sqrt(rate * (1 - rate) / ROUNDS));
    }
    evo_genome_destroy(zeros);
    evo_genome_destroy(ones);
}
END_TEST

START_TEST(reals_bounce_off_their_bounds_and_stay_uniform)
{
    enum { LENGTH = 4000 };
    static double loci[LENGTH];
    evo_genome *genome;
    assert_ok(evo_genome_create_reals(NULL, LENGTH, &(evo_bounds){2, 12}, 1, &genome, &error));
    assert_ok(evo_genome_randomize(genome, &stream, &error));
    for (int round = 0; round < 2; round++) {
        evo_mutation mutation = {sizeof mutation, .rate = 1, .spread = round ? 30 : 0.3};
        assert_ok(evo_genome_mutate(genome, &mutation, &stream, &error));
        double outer = 0;
        for (size_t i = evo_genome_loci(genome, loci, LENGTH); i-- > 0;) {
            assert_quietly(loci[i] > 2 && loci[i] < 12, "locus %zu is %g", i, loci[i]);
            outer += loci[i] < 3 || loci[i] > 11;
        }
        ck_assert_double_eq_tol(outer / LENGTH, 0.2, 4 * sqrt(0.2 * 0.8 / LENGTH));
    }
    evo_genome_destroy(genome);
}
END_TEST

START_TEST(same_split_gives_the_same_neuron_in_any_lineage)
{
    evo_genome *founder, *first, *second, *child;
    evo_mutation split = {sizeof split, .add_neuron = 1, .activations = 1 << EVO_ACTIVATION_RELU};
    assert_ok(evo_genome_create_minimal(1, 1, EVO_ACTIVATION_LINEAR, &founder, &error));
    assert_ok(evo_genome_clone(founder, &first, &error));
    assert_ok(evo_genome_clone(founder, &second, &error));
    assert_ok(evo_genome_mutate(first, &split, &stream, &error));
    split.activations = 1 << EVO_ACTIVATION_STEP;
    assert_ok(evo_genome_mutate(second, &split, &stream, &error));
    ck_assert_double_eq(evo_genome_distance(first, second), 1);  // the activation
    ck_assert_double_eq(evo_genome_distance(first, founder), 4); // a neuron and three links
    assert_ok(evo_genome_cross(first, founder, &stream, &child, &error));
    assert_same(first, child);
    evo_genome_destroy(founder);
    evo_genome_destroy(first);
    evo_genome_destroy(second);
}
END_TEST

START_TEST(mutated_graph_is_always_one_that_could_be_built)
{
    for (int recurrent = 0; recurrent < 2; recurrent++) {
        evo_genome *genome, *rebuilt;
        assert_ok(evo_genome_create_minimal(2, 2, EVO_ACTIVATION_TANH, &genome, &error));
        evo_mutation mutation = {sizeof mutation, 0.2,  1, 0, 0.9, 0.4, 0.3, 0.25, 0.5, 63,
                                 recurrent,       false};
        size_t neuron_count, link_count, loops = 0;
        for (int round = 0; round < 1500; round++) {
            evo_status status = evo_genome_mutate(genome, &mutation, &stream, &error);
            const evo_neuron *neurons = evo_genome_neurons(genome, &neuron_count);
            const evo_link *links = evo_genome_links(genome, &link_count);
            assert_quietly(!status
                               && !evo_genome_create_graph(2, 2, neurons, neuron_count, links,
                                                           link_count, &rebuilt, &error),
                           "%s", error.message);
            for (size_t i = 0; i < link_count; i++)
                loops += links[i].recurrent;
            assert_same(genome, rebuilt);
        }
        ck_assert_int_eq(loops > 0, recurrent);
        evo_genome_destroy(genome);
    }
}
END_TEST

START_TEST(json_and_bytes_read_back_as_equal_genomes)
{
    // The shortest decimals of these change if they are rounded to a double first, or overflow.
    const evo_link links[] = {{0, 1, 7.038531e-26f, false}, {1, 1, FLT_MAX, true}};
    evo_genome *set[] = {specimen(EVO_GENOME_BITS), specimen(EVO_GENOME_REALS),
                         specimen(EVO_GENOME_GRAPH), NULL};
    evo_genome **loaded, *copy;
    size_t count;
    assert_ok(evo_genome_create_graph(1, 1, &(evo_neuron){.id = 1, .bias = -0.0f}, 1, links, 2,
                                      &set[3], &error));
    assert_ok(evo_genomes_write_json((const evo_genome **)set, COUNT(set), &text, &error));
    assert_ok(evo_genomes_load(write_file("set.json", text.data), &loaded, &count, &error));
    ck_assert_uint_eq(count, COUNT(set));
    for (size_t i = 0; i < count; i++) {
        evo_buffer_free(&text);
        assert_ok(evo_genome_write_json(loaded[i], &text, &error));
        assert_ok(evo_genome_load(write_file("one.json", text.data), &copy, &error));
        assert_same(set[i], copy);
        evo_buffer_free(&text);
        evoi_genome_encode(set[i], &text);
        evoi_unpacker from = {text.data, text.size, false};
        assert_ok(evoi_genome_decode(&from, &copy, &error));
        ck_assert_uint_eq(from.left, 0);
        assert_same(set[i], copy);
        evo_genome_destroy(set[i]);
    }
    evo_genomes_destroy(loaded, count);
    assert_ok(evo_genomes_load("one.json", &loaded, &count, &error));
    ck_assert_uint_eq(count, 1);
    evo_genomes_destroy(loaded, count);
}
END_TEST

START_TEST(damaged_bytes_are_refused_or_read_as_another_genome)
{
    for (evo_genome_kind kind = EVO_GENOME_BITS; kind <= EVO_GENOME_GRAPH; kind++) {
        evo_genome *genome = specimen(kind), *read;
        evoi_genome_encode(genome, &text);
        for (size_t bit = 0; bit < 8 * text.size; bit++) {
            evo_status status =
                evoi_genome_decode(&(evoi_unpacker){text.data, bit / 8, false}, &read, &error);
            assert_quietly(status == EVO_BAD_FILE && !read, "%zu bytes were enough", bit / 8);
            ((uint8_t *)text.data)[bit / 8] ^= (uint8_t)(1 << bit % 8);
            status =
                evoi_genome_decode(&(evoi_unpacker){text.data, text.size, false}, &read, &error);
            assert_quietly(status == EVO_OK || (status == EVO_BAD_FILE && !read), "bit %zu", bit);
            assert_quietly(!read || !evo_genome_mutate(read, NULL, &stream, &error), "bit %zu",
                           bit);
            ((uint8_t *)text.data)[bit / 8] ^= (uint8_t)(1 << bit % 8);
            evo_genome_destroy(read);
        }
        evo_buffer_free(&text);
        evo_genome_destroy(genome);
    }
}
END_TEST

static void assert_refused(const char *json, const char *message)
{
    evo_genome **genomes;
    size_t count;
    assert_fails(evo_genomes_parse(json, strlen(json), "g.json", &genomes, &count, &error),
                 EVO_BAD_FILE, message);
    ck_assert(!genomes && count == 0);
}

START_TEST(broken_json_is_refused_with_its_key_and_value)
{
    assert_refused("{\"genomes\": [{\"kind\": \"bits\", \"bits\": \"1\"},\n"
                   "{\"kind\": \"bits\", \"bits\": \"012\"}]}",
                   "g.json:2: genomes[1].bits is \"012\"; bit 2");
    assert_refused("{\"kind\": \"reals\", \"values\": [0, 3], \"low\": 0, \"high\": 1}",
                   "values[1] is 3");
    assert_refused("{\"kind\": \"reals\", \"values\": [0, 1], \"low\": [0], \"high\": 1}",
                   "low is an array of 1");
    assert_refused("{\"kind\": \"reals\", \"values\": [0], \"low\": 0}", "high is missing");
    assert_refused("{\"kind\": \"tree\"}", "kind is \"tree\"");
    assert_refused("[]", "the document is an array");
}
END_TEST

START_TEST(misuse_is_refused_by_name)
{
    evo_genome *two = bits_of("01"), *three = bits_of("011"), *reals = specimen(EVO_GENOME_REALS),
               *made;
    assert_fails(evo_genome_cross(two, three, &stream, &made, &error), EVO_INVALID, "2 and 3");
    assert_fails(evo_genome_cross(two, reals, &stream, &made, &error), EVO_INVALID,
                 "bits and reals");
    ck_assert(isinf(evo_genome_distance(two, three)));
    assert_fails(evo_genome_mutate(two, &(evo_mutation){0}, &stream, &error), EVO_INVALID,
                 "size is 0");
    assert_fails(
        evo_genome_mutate(two, &(evo_mutation){sizeof(evo_mutation), .rate = NAN}, &stream, &error),
        EVO_INVALID, "mutation.rate");
    assert_fails(evo_genome_create_bits(0, NULL, &made, &error), EVO_INVALID, "not 0");
    assert_fails(evo_genome_create_reals((double[]){2}, 1, &(evo_bounds){0, 1}, 1, &made, &error),
                 EVO_INVALID, "locus 0 is 2");
    assert_fails(evo_genome_create_minimal(100000, 100000, EVO_ACTIVATION_TANH, &made, &error),
                 EVO_INVALID, "at most 16777216 links");
    evo_genome_destroy(two);
    evo_genome_destroy(three);
    evo_genome_destroy(reals);
}
END_TEST

START_TEST(hosts_rounding_mode_changes_nothing)
{
    for (evo_genome_kind kind = EVO_GENOME_BITS; kind <= EVO_GENOME_GRAPH; kind++) {
        evo_random start = stream;
        evo_genome *nearest = specimen(kind);
        stream = start;
        fesetround(FE_UPWARD);
        evo_genome *upward = specimen(kind);
        fesetround(FE_TONEAREST);
        assert_same(nearest, upward);
        evo_genome_destroy(nearest);
    }
}
END_TEST

START_TEST(graph_takes_new_lists_in_any_order_or_stays_as_it_was)
{
    enum { INPUTS = 200 };
    evo_genome *graph, *copy;
    assert_ok(evo_genome_create_minimal(INPUTS, 1, EVO_ACTIVATION_TANH, &graph, &error));
    evo_neuron output = {.id = INPUTS};
    evo_link links[INPUTS];
    for (uint32_t i = 0; i < INPUTS; i++)
        links[i] = (evo_link){i * 77 % INPUTS, INPUTS, (float)(i * 77 % INPUTS), false};
    assert_ok(evo_genome_set_graph(graph, &output, 1, links, INPUTS, &error));
    const evo_link *sorted = evo_genome_links(graph, NULL);
    for (uint32_t i = 0; i < INPUTS; i++)
        assert_quietly(sorted[i].from == i && sorted[i].weight == (float)i, "link %u", i);

    assert_ok(evo_genome_clone(graph, &copy, &error));
    links[1] = links[0];
    assert_fails(evo_genome_set_graph(graph, &output, 1, links, INPUTS, &error), EVO_INVALID,
                 "listed twice");
    ck_assert(evo_genome_equal(graph, copy));
    evo_genome_destroy(graph);
    evo_genome_destroy(copy);
}
END_TEST

TESTS(graph_takes_new_lists_in_any_order_or_stays_as_it_was,
      fields_read_leftmost_bit_highest_across_words,
      every_bit_flips_at_the_rate_and_crosses_at_one_half,
      reals_bounce_off_their_bounds_and_stay_uniform,
      same_split_gives_the_same_neuron_in_any_lineage,
      mutated_graph_is_always_one_that_could_be_built, json_and_bytes_read_back_as_equal_genomes,
      damaged_bytes_are_refused_or_read_as_another_genome,
      broken_json_is_refused_with_its_key_and_value, misuse_is_refused_by_name,
      hosts_rounding_mode_changes_nothing)
