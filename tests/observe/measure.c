#include "worlds.h"

#include <math.h>
#include <stdlib.h>

#define assert_near(value, expected) ck_assert_double_eq_tol(value, expected, 1e-12)

typedef const evo_genome *const *set;

// A user's own world: six birds, of which the last has no genome.
typedef struct aviary {
    evo_agents birds;
    const char **island;
    uint8_t *sex;
    double *beak, *wings, *doubled;
    float *song;
    evo_genome **genome;
} aviary;

static const evo_column bird_columns[] = {
    {"island", EVO_STRING, .at = offsetof(aviary, island)},
    {"sex", EVO_U8, offsetof(aviary, sex), .labels = (const char *const[]){"hen", "cock", NULL}},
    {"beak", EVO_F64, .at = offsetof(aviary, beak)},
    {"wings", EVO_F64, offsetof(aviary, wings), .length = 2},
    {"doubled", EVO_F64, offsetof(aviary, doubled), .flags = EVO_DERIVED},
    {"song", EVO_F32, .at = offsetof(aviary, song)},
    {"genome", EVO_GENOME, offsetof(aviary, genome), .flags = EVO_HERITABLE},
};

static void hatch(evo_step *step)
{
    static const struct {
        const char *island, *bits;
        double beak;
        float song;
        uint8_t sex;
    } birds[] = {
        {"Pinta", "0011", 1, 0.1f, 1}, {"Daphne", "0011", 2, NAN, 0}, {"Pinta", "0101", 3, 0.1f, 1},
        {"Daphne", "0111", 6, -2, 0},  {NULL, "0000", 8, NAN, 1},     {"Pinta", NULL, NAN, 0.1f, 0},
    };
    const aviary *a = evo_step_state(step);
    ck_assert_uint_eq(evo_step_add(step, 0, COUNT(birds)), 0);
    for (size_t row = 0; row < COUNT(birds); row++) {
        evo_step_set_text(step, &a->island[row], birds[row].island);
        a->sex[row] = birds[row].sex;
        a->beak[row] = birds[row].beak;
        a->song[row] = birds[row].song;
        if (birds[row].bits)
            evo_genome_parse_bits(birds[row].bits, &a->genome[row], evo_step_error(step));
    }
}

static void grow_beaks(evo_step *step)
{
    const aviary *a = evo_step_state(step);
    for (size_t row = 0; row < a->birds.count; row++)
        a->beak[row] += 1e9;
}

static void double_beaks(evo_step *step)
{
    const aviary *a = evo_step_state(step);
    for (size_t row = 0; row < a->birds.count; row++)
        a->doubled[row] = 2 * a->beak[row];
}

static evo_world *make_aviary(void)
{
    static const evo_table tables[] = {
        {"birds", EVO_AGENTS, offsetof(aviary, birds), .columns = EVO_ARRAY(bird_columns)}};
    evo_model_def def = {sizeof def,
                         "aviary",
                         .rules_version = 1,
                         .state_size = sizeof(aviary),
                         .tables = EVO_ARRAY(tables),
                         .start = hatch,
                         .step = grow_beaks,
                         .measure = double_beaks};
    evo_registry *registry;
    evo_world *world;
    assert_ok(evo_registry_create(&registry, &error));
    assert_ok(evo_registry_add_model(registry, &def, &error));
    assert_ok(try_world(registry, "aviary", "", 1, &world));
    evo_registry_destroy(registry);
    return world;
}

// The ids of the agents whose genomes a group gives, as digits.
static uint64_t members(evo_world *world, const char *column, const char *value)
{
    evo_genome **genomes;
    uint64_t ids[6], digits = 0;
    size_t count;
    assert_ok(evo_world_genomes(world, column, value, &genomes, &count, ids, &error));
    for (size_t i = 0; i < count; i++) {
        evo_genome *own;
        assert_ok(evo_world_genome(world, ids[i], &own, &error));
        ck_assert(evo_genome_equal(own, genomes[i]));
        evo_genome_destroy(own);
        digits = 10 * digits + ids[i];
    }
    evo_genomes_destroy(genomes, count);
    return digits;
}

START_TEST(group_is_named_by_label_number_or_text)
{
    evo_world *world = make_aviary();
    ck_assert_uint_eq(members(world, NULL, NULL), 12345);
    ck_assert_uint_eq(members(world, "sex", "cock"), 135);
    ck_assert_uint_eq(members(world, "sex", "0"), 24);
    ck_assert_uint_eq(members(world, "island", "Pinta"), 13);
    ck_assert_uint_eq(members(world, "island", ""), 5);
    ck_assert_uint_eq(members(world, "island", "Wolf"), 0);
    ck_assert_uint_eq(members(world, "song", "0.1"), 13);
    ck_assert_uint_eq(members(world, "song", "-2"), 4);
    ck_assert_uint_eq(members(world, "doubled", "12"), 4);
    evo_world_destroy(world);
}
END_TEST

START_TEST(wrong_group_is_refused_with_a_hint)
{
    evo_world *world = make_aviary();
    evo_genome **genomes;
    size_t count;
    static const char *const cases[][3] = {
        {"sex", "cocks", "did you mean \"cock\""},
        {"beak", "long", "has no value \"long\"; expected a number"},
        {"islands", "Pinta", "did you mean \"island\""},
        {"wings", "1", "not one number or text"},
        {"sex", NULL, "NULL"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_fails(
            evo_world_genomes(world, cases[i][0], cases[i][1], &genomes, &count, NULL, &error),
            EVO_INVALID, cases[i][2]);
        ck_assert(!genomes && count == 0);
    }
    evo_world_destroy(world);
}
END_TEST

START_TEST(bits_have_the_frequencies_worked_out_by_hand)
{
    evo_world *world = make_aviary();
    evo_genome **genomes;
    size_t count, length;
    assert_ok(evo_world_genomes(world, NULL, NULL, &genomes, &count, NULL, &error));
    assert_ok(evo_genomes_length((set)genomes, count, &length, &error));
    ck_assert_uint_eq(length, 4);

    double values[20];
    const double rows[] = {0, 0, 1, 1, 0, 0, 1, 1, 0, 1, 0, 1, 0, 1, 1, 1, 0, 0, 0, 0};
    assert_fails(evo_genomes_loci((set)genomes, count, values, 19, &error), EVO_INVALID,
                 "5 genomes of 4 loci, but room for 19");
    assert_ok(evo_genomes_loci((set)genomes, count, values, 20, &error));
    ck_assert_mem_eq(values, rows, sizeof rows);

    evo_locus loci[4];
    assert_fails(evo_genomes_frequencies((set)genomes, count, loci, 3, &error), EVO_INVALID,
                 "4 loci, but room for 3");
    assert_ok(evo_genomes_frequencies((set)genomes, count, loci, 4, &error));
    const double ones[] = {0, 0.4, 0.6, 0.8};
    for (size_t i = 0; i < 4; i++) {
        assert_near(loci[i].mean, ones[i]);
        assert_near(loci[i].variance, ones[i] * (1 - ones[i]));
        assert_near(loci[i].heterozygosity, 2 * ones[i] * (1 - ones[i]));
        ck_assert_uint_eq(loci[i].alleles, i ? 2 : 1);
    }

    // Of the ten pairs, 0, 6, 6 and 4 differ at the four loci.
    evo_diversity diversity;
    assert_ok(evo_genomes_diversity((set)genomes, count, &diversity, &error));
    ck_assert(diversity.distinct == 4 && diversity.loci == 4 && diversity.polymorphic == 3);
    assert_near(diversity.heterozygosity, 0.32);
    assert_near(diversity.difference, 1.6);
    evo_genomes_destroy(genomes, count);
    evo_world_destroy(world);
}
END_TEST

static evo_genome *reals(double first, double second, double high)
{
    evo_genome *genome;
    assert_ok(evo_genome_create_reals((const double[]){first, second}, 2, &(evo_bounds){-1, high},
                                      1, &genome, &error));
    return genome;
}

static void destroy_all(evo_genome **genomes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        evo_genome_destroy(genomes[i]);
}

START_TEST(each_value_of_a_real_locus_is_an_allele)
{
    evo_genome *genomes[] = {reals(0.0, 0.1, 9), reals(-0.0, 0.1, 9), reals(6, 0.1, 9)};
    evo_locus loci[2];
    assert_ok(evo_genomes_frequencies((set)genomes, 3, loci, 2, &error));
    ck_assert(loci[0].alleles == 2 && loci[0].mean == 2 && loci[0].variance == 8);
    assert_near(loci[0].heterozygosity, 4.0 / 9);
    ck_assert(loci[1].alleles == 1 && loci[1].mean == 0.1 && loci[1].variance == 0);
    evo_diversity diversity;
    assert_ok(evo_genomes_diversity((set)genomes, 3, &diversity, &error));
    ck_assert_uint_eq(diversity.distinct, evo_genome_equal(genomes[0], genomes[1]) ? 2 : 3);
    destroy_all(genomes, 3);
}
END_TEST

START_TEST(graphs_are_lined_up_by_their_links_and_neurons)
{
    evo_genome *genomes[2];
    const evo_neuron neurons[] = {{.id = 1, .bias = 0.5f}, {.id = 7, .bias = 2}};
    const evo_link direct[] = {{0, 1, 3, false}, {1, 1, 4, true}};
    const evo_link split[] = {{0, 1, 1, false}, {0, 7, 5, false}, {7, 1, 6, false}};
    assert_ok(evo_genome_create_graph(1, 1, neurons, 1, direct, 2, &genomes[0], &error));
    assert_ok(evo_genome_create_graph(1, 1, neurons, 2, split, 3, &genomes[1], &error));

    double values[12];
    const double rows[] = {3, 4, 0, 0, 0.5, 0, 1, 0, 6, 5, 0.5, 2};
    assert_ok(evo_genomes_loci((set)genomes, 2, values, 12, &error));
    ck_assert_mem_eq(values, rows, sizeof rows);
    evo_locus loci[6];
    assert_ok(evo_genomes_frequencies((set)genomes, 2, loci, 6, &error));
    ck_assert(loci[1].from == 1 && loci[1].to == 1 && loci[1].recurrent && !loci[1].bias);
    ck_assert(loci[2].from == 7 && loci[2].to == 1 && !loci[2].recurrent && loci[2].mean == 3);
    ck_assert(loci[5].to == 7 && loci[5].bias && loci[5].variance == 1);
    evo_diversity diversity;
    assert_ok(evo_genomes_diversity((set)genomes, 2, &diversity, &error));
    ck_assert(diversity.distinct == 2 && diversity.loci == 6 && diversity.difference == 5);

    // Alone, a graph has its own loci in their own order.
    double own[5];
    ck_assert_uint_eq(evo_genome_loci(genomes[1], own, 5), 5);
    assert_ok(evo_genomes_loci((set)genomes + 1, 1, values, 5, &error));
    ck_assert_mem_eq(values, own, sizeof own);
    destroy_all(genomes, 2);
}
END_TEST

START_TEST(genomes_that_are_not_alike_are_refused)
{
    evo_genome *genomes[] = {reals(0, 0, 1), reals(0, 0, 2), NULL, NULL, NULL};
    assert_ok(evo_genome_parse_bits("01", &genomes[2], &error));
    assert_ok(evo_genome_parse_bits("011", &genomes[3], &error));
    static const char *const reasons[] = {"differ in their bounds", "kind: reals and bits",
                                          "length: 2 and 3", "genome 1 is NULL"};
    for (size_t i = 0; i < COUNT(reasons); i++) {
        set pair = (set)genomes + i;
        assert_fails(evo_genomes_length(pair, 2, &(size_t){0}, &error), EVO_INVALID, reasons[i]);
        assert_fails(evo_genomes_loci(pair, 2, (double[6]){0}, 6, &error), EVO_INVALID, reasons[i]);
        assert_fails(evo_genomes_frequencies(pair, 2, (evo_locus[3]){0}, 3, &error), EVO_INVALID,
                     reasons[i]);
        assert_fails(evo_genomes_diversity(pair, 2, &(evo_diversity){0}, &error), EVO_INVALID,
                     reasons[i]);
    }
    destroy_all(genomes, COUNT(genomes));
}
END_TEST

START_TEST(sets_of_none_and_one_have_no_pairs)
{
    evo_diversity diversity;
    assert_ok(evo_genomes_loci(NULL, 0, NULL, 0, &error));
    assert_ok(evo_genomes_frequencies(NULL, 0, NULL, 0, &error));
    assert_ok(evo_genomes_diversity(NULL, 0, &diversity, &error));
    ck_assert(diversity.distinct == 0 && isnan(diversity.heterozygosity));
    evo_genome *only = reals(0, 1, 1);
    assert_ok(evo_genomes_diversity((set)&only, 1, &diversity, &error));
    ck_assert(diversity.distinct == 1 && diversity.heterozygosity == 0);
    ck_assert(isnan(diversity.difference));
    evo_genome_destroy(only);
}
END_TEST

static const char *summaries_of(evo_world *world, const char *column, const char *by)
{
    evo_summary summaries[6];
    size_t groups, counted;
    assert_ok(evo_world_summary(world, NULL, column, by, NULL, 0, &counted, &error));
    assert_ok(evo_world_summary(world, NULL, column, by, summaries, counted, &groups, &error));
    ck_assert_uint_eq(groups, counted);
    const char *text = "";
    for (const evo_summary *s = summaries; s < summaries + groups; s++)
        text = formatted("%s[%g %s: %zu %g %g %g %g]", text, s->group, s->label ? s->label : "-",
                         s->count, s->mean, s->variance, s->min, s->max);
    return text;
}

START_TEST(column_is_summed_up_overall_and_by_group)
{
    evo_world *world = make_aviary();
    ck_assert_str_eq(summaries_of(world, "beak", NULL), "[nan -: 5 4 6.8 1 8]");
    ck_assert_str_eq(summaries_of(world, "doubled", NULL), "[nan -: 5 8 27.2 2 16]");
    ck_assert_str_eq(summaries_of(world, "beak", "sex"),
                     "[0 hen: 2 4 4 2 6][1 cock: 3 4 8.66667 1 8]");
    ck_assert_str_eq(summaries_of(world, "beak", "island"),
                     "[nan : 1 8 0 8 8][nan Daphne: 2 4 4 2 6][nan Pinta: 2 2 1 1 3]");
    ck_assert_str_eq(summaries_of(world, "beak", "song"),
                     "[-2 -: 1 6 0 6 6][0.1 -: 2 2 1 1 3][nan -: 2 5 9 2 8]");
    assert_ok(evo_world_step(world, 1, &error));
    ck_assert_str_eq(summaries_of(world, "beak", NULL), "[nan -: 5 1e+09 6.8 1e+09 1e+09]");
    assert_ok(evo_world_kill(world, (const uint64_t[]){1, 2, 3, 4, 5, 6}, 6, &error));
    ck_assert_str_eq(summaries_of(world, "beak", NULL), "[nan -: 0 nan nan nan nan]");
    ck_assert_str_eq(summaries_of(world, "beak", "island"), "");
    ck_assert_str_eq(summaries_of(world, "beak", "sex"), "");
    evo_world_destroy(world);
}
END_TEST

START_TEST(histogram_has_its_edges_where_it_says)
{
    evo_world *world = make_aviary();
    size_t counts[6];
    assert_ok(evo_world_histogram(world, NULL, "beak", NULL, 2, 8, 6, counts, 6, &error));
    ck_assert_mem_eq(counts, ((const size_t[]){1, 1, 0, 0, 1, 1}), sizeof counts);
    assert_ok(evo_world_histogram(world, "birds", "beak", "sex", 0, 6, 3, counts, 6, &error));
    ck_assert_mem_eq(counts, ((const size_t[]){0, 1, 1, 1, 1, 0}), sizeof counts);
    evo_world_destroy(world);
}
END_TEST

START_TEST(wrong_columns_ranges_and_room_are_refused)
{
    evo_world *world = make_aviary();
    evo_summary one;
    size_t counts[5];
    assert_fails(evo_world_summary(world, NULL, "beak", "sex", &one, 1, NULL, &error), EVO_INVALID,
                 "2 groups, but room for 1");
    assert_fails(evo_world_summary(world, NULL, "island", NULL, &one, 1, NULL, &error), EVO_INVALID,
                 "\"island\" is not one number a row");
    assert_fails(evo_world_summary(world, NULL, "beak", "genome", &one, 1, NULL, &error),
                 EVO_INVALID, "\"genome\" is not one number or text");
    assert_fails(evo_world_summary(world, "bird", "beak", NULL, &one, 1, NULL, &error), EVO_INVALID,
                 "did you mean \"birds\"");
    assert_fails(evo_world_histogram(world, NULL, "beak", "sex", 0, 6, 3, counts, 5, &error),
                 EVO_INVALID, "2 groups of 3 bins, but room for 5");
    const double highs[] = {0, -1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT(highs); i++)
        assert_fails(
            evo_world_histogram(world, NULL, "beak", NULL, 0, highs[i], 3, counts, 5, &error),
            EVO_INVALID, "rising range");
    assert_fails(evo_world_histogram(world, NULL, "beak", NULL, 0, 1, 0, counts, 5, &error),
                 EVO_INVALID, "this has 0 from 0 to 1");
    assert_ok(evo_world_step(world, 1, &error));
    evo_world_destroy(world);
}
END_TEST

START_TEST(measures_of_critters_agree_with_a_count_of_every_pair)
{
    evo_world *world = run_world("critters", "", 1, 300);
    uint64_t hash = evo_world_hash(world);
    evo_genome **genomes;
    size_t count, distinct = 0, differences = 0;
    assert_ok(evo_world_genomes(world, NULL, NULL, &genomes, &count, NULL, &error));
    ck_assert(count > 20 && count == evo_world_population(world));
    enum { LOCI = 302 };
    double(*rows)[LOCI] = calloc(count, sizeof *rows);
    assert_ok(evo_genomes_loci((set)genomes, count, (double *)rows, count * LOCI, &error));
    for (size_t row = 0; row < count; row++) {
        bool repeated = false;
        for (size_t other = 0; other < row; other++) {
            size_t before = differences;
            for (size_t locus = 0; locus < LOCI; locus++)
                differences += rows[row][locus] != rows[other][locus];
            repeated |= differences == before;
        }
        distinct += !repeated;
    }
    evo_diversity diversity;
    assert_ok(evo_genomes_diversity((set)genomes, count, &diversity, &error));
    ck_assert_uint_eq(diversity.distinct, distinct);
    ck_assert_double_eq_tol(diversity.difference,
                            2 * (double)differences / (double)(count * (count - 1)), 1e-9);

    evo_locus loci[LOCI];
    evo_summary red, cells[5];
    size_t groups;
    assert_ok(evo_genomes_frequencies((set)genomes, count, loci, LOCI, &error));
    assert_ok(evo_world_summary(world, NULL, "red", NULL, &red, 1, NULL, &error));
    ck_assert(red.mean == loci[0].mean && red.variance == loci[0].variance && red.variance > 0);
    assert_ok(evo_world_summary(world, "cells", "contents", "contents", cells, 5, &groups, &error));
    ck_assert_str_eq(cells[groups - 1].label, "critter");
    ck_assert_uint_eq(cells[groups - 1].count, count);
    ck_assert_uint_eq(evo_world_hash(world), hash);
    free(rows);
    evo_genomes_destroy(genomes, count);
    evo_world_destroy(world);
}
END_TEST

START_TEST(saved_set_founds_a_world_with_the_same_genomes)
{
    evo_world *world = run_world("critters", "", 1, 100), *garden;
    evo_genome **genomes, **loaded, **found;
    size_t count, loaded_count, found_count;
    evo_buffer text = {0};
    evo_config *config;
    assert_ok(evo_world_genomes(world, "heading", "up", &genomes, &count, NULL, &error));
    ck_assert(count > 0 && count < evo_world_population(world));
    assert_ok(evo_genomes_write_json((set)genomes, count, &text, &error));
    assert_ok(evo_genomes_parse(text.data, text.size, "set", &loaded, &loaded_count, &error));
    assert_ok(evo_config_create("critters", &config, &error));
    assert_ok(evo_config_set_number(config, "founders", (double)count, &error));
    assert_ok(evo_config_set_founder_genomes(config, (set)loaded, loaded_count, &error));
    assert_ok(evo_world_create(config, 2, &garden, &error));
    assert_ok(evo_world_spawn(garden, NULL, (set)genomes, count, &error));
    assert_ok(evo_world_genomes(garden, NULL, NULL, &found, &found_count, NULL, &error));
    ck_assert_uint_eq(found_count, 2 * count);
    for (size_t i = 0; i < found_count; i++)
        ck_assert(evo_genome_equal(found[i], genomes[i % count]));
    evo_genomes_destroy(genomes, count);
    evo_genomes_destroy(loaded, loaded_count);
    evo_genomes_destroy(found, found_count);
    evo_buffer_free(&text);
    evo_config_destroy(config);
    evo_world_destroy(garden);
    evo_world_destroy(world);
}
END_TEST

START_TEST(arena_is_measured_one_kind_at_a_time)
{
    evo_world *world = run_world("arena", "spawn_rate=20 flea_random_chance=0", 1, 200);
    evo_genome **genomes;
    size_t count;
    evo_diversity diversity;
    assert_ok(evo_world_genomes(world, NULL, NULL, &genomes, &count, NULL, &error));
    assert_fails(evo_genomes_diversity((set)genomes, count, &diversity, &error), EVO_INVALID,
                 "cannot compare genomes 0 and 1, since the genomes differ in kind: graph and "
                 "reals; measure one group at a time");
    evo_genomes_destroy(genomes, count);

    evo_locus loci[3];
    evo_summary kinds[2];
    assert_ok(evo_world_genomes(world, "kind", "flea", &genomes, &count, NULL, &error));
    assert_ok(evo_genomes_frequencies((set)genomes, count, loci, 3, &error));
    assert_ok(evo_world_summary(world, NULL, "bearing_gain", "kind", kinds, 2, NULL, &error));
    ck_assert(kinds[0].count == 1 && kinds[1].count == count && count > 20);
    ck_assert(kinds[1].mean == loci[0].mean && loci[0].alleles == count);
    ck_assert_double_eq_tol(loci[0].mean, 10, 4 * 0.05 / sqrt((double)count));
    evo_genomes_destroy(genomes, count);
    evo_world_destroy(world);
}
END_TEST

START_TEST(lifelets_are_measured_by_the_name_of_their_race)
{
    evo_world *world = make_world("lifelets", "races=thorn,thorn founders=4", 1);
    evo_summary races[2];
    assert_ok(evo_world_summary(world, NULL, "age", "race", races, 2, NULL, &error));
    ck_assert_str_eq(races[0].label, "thorn");
    ck_assert_str_eq(races[1].label, "thorn#2");
    evo_world_destroy(world);
}
END_TEST

START_TEST(labels_must_come_from_a_column_of_strings)
{
    static const char *const paths[] = {"birds",      "birds.",        "bird.island",
                                        "birds.beak", "birds.islands", "birds.island"};
    evo_registry *registry;
    assert_ok(evo_registry_create(&registry, &error));
    for (size_t i = 0; i < COUNT(paths); i++) {
        const evo_column columns[] = {
            bird_columns[0],
            bird_columns[2],
            {"sex", EVO_U8, offsetof(aviary, sex), .labels_from = paths[i]}};
        const evo_table tables[] = {
            {"birds", EVO_AGENTS, offsetof(aviary, birds), .columns = EVO_ARRAY(columns)}};
        evo_model_def def = {sizeof def,
                             "aviary",
                             .rules_version = 1,
                             .state_size = sizeof(aviary),
                             .tables = EVO_ARRAY(tables),
                             .start = hatch,
                             .step = grow_beaks};
        if (i + 1 < COUNT(paths))
            assert_fails(evo_registry_add_model(registry, &def, &error), EVO_INVALID,
                         "\"sex\" has a `labels_from` that is not");
        else
            assert_ok(evo_registry_add_model(registry, &def, &error));
    }
    evo_registry_destroy(registry);
}
END_TEST

TESTS(lifelets_are_measured_by_the_name_of_their_race, labels_must_come_from_a_column_of_strings,
      group_is_named_by_label_number_or_text, wrong_group_is_refused_with_a_hint,
      bits_have_the_frequencies_worked_out_by_hand, each_value_of_a_real_locus_is_an_allele,
      graphs_are_lined_up_by_their_links_and_neurons, genomes_that_are_not_alike_are_refused,
      sets_of_none_and_one_have_no_pairs, column_is_summed_up_overall_and_by_group,
      histogram_has_its_edges_where_it_says, wrong_columns_ranges_and_room_are_refused,
      measures_of_critters_agree_with_a_count_of_every_pair,
      saved_set_founds_a_world_with_the_same_genomes, arena_is_measured_one_kind_at_a_time)
