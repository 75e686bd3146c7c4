#include "flock.h"

#include <stdlib.h>

#define EVERY_STEP "species_gap=0.5 species_interval=1"

static size_t species_count(const evo_world *world)
{
    return evo_world_rows(world, EVO_SPECIES_TABLE);
}

static const char *written(const evo_world *world, bool newick)
{
    evo_buffer text = {0};
    assert_ok(newick ? evo_world_write_species_newick(world, &text, &error)
                     : evo_world_write_csv(world, EVO_SPECIES_TABLE, false, &text, &error));
    const char *kept = formatted("%s", text.data);
    evo_buffer_free(&text);
    return kept;
}

// A cloud of 100 at size 1 with weights of 0, and another as given. Returns the species then.
static size_t species_with(size_t count, double size, double weight, double spread)
{
    evo_world *world = make_flock(EVERY_STEP, 1);
    plant(world, NULL, 100, 1, 0, spread);
    plant(world, NULL, count, size, weight, spread);
    assert_ok(evo_world_step(world, 3, &error));
    size_t species = species_count(world);
    evo_world_destroy(world);
    return species;
}

static void kill_species(evo_world *world, double id)
{
    const double *ids = column_of(world, NULL, "id"), *species = column_of(world, NULL, "species");
    uint64_t doomed[300];
    size_t count = 0;
    for (size_t row = 0; row < evo_world_population(world); row++)
        if (species[row] == id)
            doomed[count++] = (uint64_t)ids[row];
    assert_ok(evo_world_kill(world, doomed, count, &error));
}

START_TEST(two_clouds_split_and_one_cloud_does_not)
{
    ck_assert_uint_eq(species_with(50, 8, 0, 0.4), 2);
    ck_assert_uint_eq(species_with(50, 1, 0, 0.4), 1);
}
END_TEST

START_TEST(new_species_needs_twenty_members)
{
    ck_assert_uint_eq(species_with(20, 8, 0, 0.1), 2);
    ck_assert_uint_eq(species_with(19, 8, 0, 0.1), 1);
}
END_TEST

// 0.5 is half the range of size; or sqrt(2.5) = 1.581 in every weight; or 0.3 and 0.4 together.
START_TEST(distance_is_of_genes_by_their_range_and_a_tenth_of_the_weights)
{
    ck_assert_uint_eq(species_with(30, 6.01, 0, 0), 2);
    ck_assert_uint_eq(species_with(30, 5.99, 0, 0), 1);
    ck_assert_uint_eq(species_with(30, 1, 1.59, 0), 2);
    ck_assert_uint_eq(species_with(30, 1, 1.57, 0), 1);
    ck_assert_uint_eq(species_with(30, 4, 1.27, 0), 2);
    ck_assert_uint_eq(species_with(30, 4, 1.26, 0), 1);
}
END_TEST

// Drift's founders take these in turn, and its children are clones.
static size_t species_among(evo_genome *first, evo_genome *second)
{
    evo_config *config;
    evo_world *world;
    assert_ok(evo_config_open(flock_registry(), "drift", NULL, &config, &error));
    assert_ok(evo_config_set(config, "size", "200", &error));
    assert_ok(evo_config_set(config, "species_gap", "on", &error));
    assert_ok(evo_config_set(config, "species_interval", "1", &error));
    assert_ok(
        evo_config_set_founder_genomes(config, (const evo_genome *[]){first, second}, 2, &error));
    assert_ok(evo_world_create(config, 1, &world, &error));
    assert_ok(evo_world_step(world, 1, &error));
    size_t count = species_count(world);
    evo_world_destroy(world);
    evo_config_destroy(config);
    evo_genome_destroy(first);
    evo_genome_destroy(second);
    return count;
}

static evo_genome *bits(size_t length, size_t ones)
{
    char *text = calloc(length + 1, 1);
    memset(memset(text, '0', length), '1', ones);
    evo_genome *genome;
    assert_ok(evo_genome_parse_bits(text, &genome, &error));
    free(text);
    return genome;
}

static evo_genome *real(double value)
{
    evo_genome *genome;
    assert_ok(evo_genome_create_reals(&value, 1, &(evo_bounds){100, 300}, 1, &genome, &error));
    return genome;
}

// Its loci are one link and one bias, so a link of w is sqrt(0.05) w from one of 0.
static evo_genome *graph(uint32_t input, float weight)
{
    evo_genome *genome;
    assert_ok(evo_genome_create_graph(2, 1, &(evo_neuron){.id = 2}, 1,
                                      &(evo_link){input, 2, .weight = weight}, 1, &genome, &error));
    return genome;
}

START_TEST(bits_reals_and_graphs_have_a_distance_too)
{
    ck_assert_uint_eq(species_among(bits(100, 0), bits(100, 26)), 2);
    ck_assert_uint_eq(species_among(bits(100, 0), bits(100, 24)), 1);
    // Folded into 1,024 axes, a squared distance is off by a deviation of sqrt(2 / 1024) = 4.4%.
    ck_assert_uint_eq(species_among(bits(9000, 0), bits(9000, 2800)), 2);
    ck_assert_uint_eq(species_among(bits(9000, 0), bits(9000, 1800)), 1);
    ck_assert_uint_eq(species_among(real(110), real(211)), 2);
    ck_assert_uint_eq(species_among(real(110), real(209)), 1);
    ck_assert_uint_eq(species_among(graph(0, 0), graph(0, 2.3f)), 2);
    ck_assert_uint_eq(species_among(graph(0, 0), graph(0, 2.2f)), 1);
    ck_assert_uint_eq(species_among(graph(0, 2), graph(1, 2)), 2);
}
END_TEST

START_TEST(known_history_is_written_exactly)
{
    evo_world *world = make_flock("stones=2 breeds=on species_gap=0.5 species_interval=10", 1);
    evo_buffer text = {0};
    assert_fails(evo_world_write_species_newick(world, &text, &error), EVO_INVALID, "no species");
    plant(world, NULL, 100, 0, 0, 0);
    plant(world, NULL, 40, 6, 6, 0);
    plant(world, NULL, 25, 6, 4, 0);
    ck_assert_str_eq(written(world, true), "Alara:0;\n");
    assert_ok(evo_world_step(world, 23, &error));
    plant(world, NULL, 30, 9, 0, 0);
    plant(world, "rare", 2, 0, 0, 0);
    assert_ok(evo_world_step(world, 11, &error));
    kill_species(world, 2);
    assert_ok(evo_world_step(world, 11, &error));
    ck_assert_str_eq(written(world, false), "1,Alara,0,common,0,,100\n"
                                            "2,Barinis,1,common,10,34,0\n"
                                            "3,Corodon,2,common,20,,25\n"
                                            "4,Delemia,0,rare,23,,2\n"
                                            "5,Elulex,1,common,30,,30\n");
    ck_assert_str_eq(written(world, true),
                     "(Delemia:45,((Alara:15,Elulex:15):20,(Barinis:14,Corodon:25):10):10);\n");

    evo_summary summaries[5];
    size_t count;
    assert_ok(evo_world_summary(world, NULL, "size", "species", summaries, 5, &count, &error));
    ck_assert(count == 5 && summaries[0].count == 2 && summaries[4].mean == 9);
    ck_assert_str_eq(summaries[0].label, "none");
    ck_assert_str_eq(summaries[4].label, "Elulex");
    assert_ok(evo_world_summary(world, NULL, "seen", "species", summaries, 5, &count, &error));
    for (size_t i = 0; i < count; i++)
        ck_assert(summaries[i].min == summaries[i].group && summaries[i].max == summaries[i].group);
    evo_genome **genomes;
    assert_ok(evo_world_genomes(world, "species", "Corodon", &genomes, &count, NULL, &error));
    ck_assert_uint_eq(count, 25);
    evo_genomes_destroy(genomes, count);
    evo_world_destroy(world);
}
END_TEST

START_TEST(large_species_is_split_by_a_sample_and_every_member_is_placed)
{
    evo_world *world = make_flock(EVERY_STEP, 1);
    plant(world, NULL, 9000, 1, 0, 0.2);
    plant(world, NULL, 1000, 8, 0, 0.2);
    assert_ok(evo_world_step(world, 2, &error));
    const double *species = column_of(world, NULL, "species");
    for (size_t row = 0; row < 10000; row++)
        assert_quietly(species[row] == 1 + (row >= 9000), "row %zu has %g", row, species[row]);
    evo_world_destroy(world);
}
END_TEST

START_TEST(child_of_a_dying_parent_takes_its_species_though_the_model_writes_the_pedigree)
{
    evo_world *world = make_flock(EVERY_STEP " breeds=on by_hand=on", 1);
    plant(world, NULL, 50, 1, 0, 0);
    plant(world, NULL, 30, 8, 0, 0);
    assert_ok(evo_world_step(world, 5, &error));
    ck_assert_str_eq(written(world, false), "1,Alara,0,common,0,,50\n2,Barinis,1,common,1,,30\n");
    evo_world_destroy(world);
}
END_TEST

START_TEST(step_that_is_taken_back_leaves_the_species_as_they_were)
{
    evo_world *world = make_flock(EVERY_STEP " rollback=on", 1);
    plant(world, NULL, 50, 1, 0, 0);
    plant(world, NULL, 30, 8, 0, 0);
    assert_ok(evo_world_step(world, 2, &error));
    const char *before = written(world, false);
    assert_ok(evo_world_set(world, "fails", "on", &error));
    assert_fails(evo_world_step(world, 1, &error), EVO_CALLBACK, "told to fail");
    ck_assert_str_eq(written(world, false), before);
    ck_assert(mean_of(world, "species") == 110 / 80.0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(names_never_repeat)
{
    evo_world *world = make_flock("species_gap=0.001 species_interval=1", 1);
    for (size_t round = 0; round < 1800; round++) {
        plant(world, NULL, round ? 20 : 21, round ? 9 : 1, 0, 0);
        assert_quietly(!evo_world_step(world, 1, &error), "%s", error.message);
        if (round > 0)
            kill_species(world, (double)round + 1);
    }
    ck_assert_uint_eq(species_count(world), 1800);
    static const char *names[1800];
    for (size_t i = 0; i < 1800; i++) {
        names[i] = evo_world_read_text(world, EVO_SPECIES_TABLE, "name", i);
        for (size_t j = 0; j < i; j++)
            assert_quietly(strcmp(names[i], names[j]) != 0, "%s repeats", names[i]);
    }
    ck_assert_str_eq(names[1771], "Alara2");
    evo_world_destroy(world);
}
END_TEST

START_TEST(resumed_run_may_begin_or_drop_them)
{
    evo_world *world = make_flock("common=4", 1);
    evo_buffer text = {0};
    assert_fails(evo_world_write_species_newick(world, &text, &error), EVO_INVALID,
                 "set species_gap");
    assert_ok(evo_world_step(world, 13, &error));
    evo_world *with = resumed(flock_registry(), world, "species_gap=on");
    ck_assert_str_eq(written(with, false), "1,Alara,0,common,13,,4\n");
    evo_world *without = resumed(flock_registry(), with, "species_gap=off");
    evo_world *again = resumed(flock_registry(), without, "species_gap=on");
    ck_assert(species_count(without) == 0 && evo_world_hash(without) == evo_world_hash(with));
    ck_assert_str_eq(written(again, false), written(with, false));
    evo_world_destroy(again);
    evo_world_destroy(without);
    evo_world_destroy(with);
    evo_world_destroy(world);
}
END_TEST

TESTS(two_clouds_split_and_one_cloud_does_not, new_species_needs_twenty_members,
      distance_is_of_genes_by_their_range_and_a_tenth_of_the_weights,
      bits_reals_and_graphs_have_a_distance_too, known_history_is_written_exactly,
      large_species_is_split_by_a_sample_and_every_member_is_placed,
      child_of_a_dying_parent_takes_its_species_though_the_model_writes_the_pedigree,
      step_that_is_taken_back_leaves_the_species_as_they_were, names_never_repeat,
      resumed_run_may_begin_or_drop_them)
