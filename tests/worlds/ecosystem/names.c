// Species go by name wherever a user meets them.
#include "fixtures.h"

static const evo_column *species_column(const evo_world *world)
{
    const evo_column *column;
    for (size_t i = 0; (column = evo_world_column(world, NULL, i)); i++)
        if (strcmp(column->name, "species") == 0)
            break;
    return column;
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static size_t genomes_of(evo_world *world, const char *column, const char *value)
{
    evo_genome **genomes;
    size_t count;
    assert_ok(evo_world_genomes(world, column, value, &genomes, &count, NULL, &error));
    evo_genomes_destroy(genomes, count);
    return count;
}

START_TEST(tables_summaries_and_genomes_name_the_species)
{
    evo_world *world = make_world("ecosystem", "abundance=0.1", 1);
    const evo_column *species = species_column(world);
    ck_assert_str_eq(evo_world_label(world, species, 2), "fox");
    static const double nameless[] = {3, -1, 0.5, NAN, INFINITY};
    for (size_t i = 0; i < COUNT(nameless); i++)
        ck_assert_ptr_null(evo_world_label(world, species, nameless[i]));

    evo_buffer csv = {0};
    assert_ok(evo_world_write_csv(world, NULL, true, &csv, &error));
    ck_assert_uint_eq(occurrences(csv.data, ",fox,"), 6);
    evo_buffer_free(&csv);

    evo_summary ages[3];
    assert_ok(evo_world_summary(world, NULL, "age", "species", ages, 3, NULL, &error));
    ck_assert_str_eq(ages[1].label, "hare");
    ck_assert_uint_eq(ages[1].count, 60);

    ck_assert_uint_eq(genomes_of(world, "species", "fox"), 6);
    ck_assert_uint_eq(genomes_of(world, "species", "2"), 6);
    evo_genome **genomes;
    size_t count;
    assert_fails(evo_world_genomes(world, "species", "hares", &genomes, &count, NULL, &error),
                 EVO_INVALID, "did you mean \"hare\"");
    assert_fails(evo_world_genomes(world, "species", "3", &genomes, &count, NULL, &error),
                 EVO_INVALID, "has no value \"3\"");
    evo_world_destroy(world);
}
END_TEST

static evo_status keep_lives(evo_world *world, const evo_event *events, size_t count, void *user,
                             evo_error *problem)
{
    (void)events, (void)count;
    return evo_world_write_csv(world, "dead", false, user, problem);
}

START_TEST(the_dead_and_the_tree_name_the_species)
{
    evo_world *world =
        make_world("ecosystem", "abundance=0.1 lineage=full lineage_traits=species,sex,age", 1);
    evo_buffer lives = {0}, csv = {0};
    assert_ok(evo_world_observe(world, EVO_EVENT_LIFE_HISTORY, keep_lives, &lives, &error));
    command(world, "cull", "species=fox");
    ck_assert_uint_eq(occurrences(lives.data, ",fox,"), 6);

    evo_tree *tree;
    assert_ok(evo_world_tree(world, &tree, &error));
    evo_world_destroy(world);
    assert_ok(evo_tree_write_csv(tree, false, &csv, &error));
    ck_assert_uint_eq(occurrences(csv.data, ",hare,male,") + occurrences(csv.data, ",hare,female,"),
                      60);
    evo_tree_destroy(tree);
    evo_buffer_free(&lives);
    evo_buffer_free(&csv);
}
END_TEST

START_TEST(namesakes_in_two_kingdoms_stay_apart)
{
    evo_world *first = newt_world("", "");
    spawn(first, "newt", 3, 2, NULL);
    ck_assert_str_eq(evo_world_label(first, species_column(first), 0), "newt");
    add_species(first, "newt", "plant", "");
    spawn(first, "plant/newt", 2, 2, NULL);
    evo_world *worlds[] = {first, saved_and_loaded(first), NULL};
    assert_ok(evo_world_clone(first, &worlds[2], &error));
    for (size_t i = 0; i < COUNT(worlds); i++) {
        ck_assert_uint_eq(genomes_of(worlds[i], "species", "animal/newt"), 3);
        ck_assert_uint_eq(genomes_of(worlds[i], "group", "plant/newt"), 2);
        const char *group;
        assert_ok(evo_world_group(worlds[i], 1, &group, &error));
        assert_ok(evo_world_spawn(worlds[i], group, NULL, 1, &error));
        ck_assert_double_eq(census_of(worlds[i], "animal,newt", "population"), 4);
        evo_world_destroy(worlds[i]);
    }
}
END_TEST

TESTS(tables_summaries_and_genomes_name_the_species, the_dead_and_the_tree_name_the_species,
      namesakes_in_two_kingdoms_stay_apart)
