// Fossils and species in every built-in world.
#include "worlds.h"

#include <stdlib.h>

#define RECORDS "fossils=6 species_gap=0.01 species_interval=4"
enum { STEPS = 24 };

// Random founders form no clusters. So the last group becomes 80 copies each of two of its members.
static evo_world *two_clones(const char *name, const char *settings, uint64_t steps)
{
    evo_world *world = make_world(name, settings, 3);
    size_t population = evo_world_population(world), count = 0;
    uint64_t *ids = calloc(population, sizeof *ids);
    const char *group;
    evo_genome **genomes;
    assert_ok(evo_world_group(world, (uint64_t)column_of(world, NULL, "id")[population - 1], &group,
                              &error));
    group = group ? formatted("%s", group) : NULL;
    assert_ok(
        evo_world_genomes(world, group ? "group" : NULL, group, &genomes, &count, ids, &error));
    if (count >= 2) {
        const evo_genome *copies[160];
        for (size_t i = 0; i < COUNT(copies); i++)
            copies[i] = genomes[i % 2];
        assert_ok(evo_world_kill(world, ids, count, &error));
        assert_ok(evo_world_spawn(world, group, copies, COUNT(copies), &error));
    }
    evo_genomes_destroy(genomes, count);
    free(ids);
    assert_ok(evo_world_step(world, steps, &error));
    return world;
}

static void assert_same_snapshot(const evo_world *first, const evo_world *second, const char *name)
{
    evo_buffer one = {0}, other = {0};
    assert_ok(evo_world_write_snapshot(first, &one, &error));
    assert_ok(evo_world_write_snapshot(second, &other, &error));
    ck_assert_msg(one.size == other.size && memcmp(one.data, other.data, one.size) == 0, "%s",
                  name);
    evo_buffer_free(&one);
    evo_buffer_free(&other);
}

START_TEST(records_change_no_run_and_survive_threads_clones_and_resuming)
{
    size_t splitting = 0;
    const char *name;
    for (size_t i = 0; (name = world_name(i)); i++) {
        evo_world *plain = two_clones(name, "fossils=off species_gap=off threads=1", STEPS);
        evo_world *unbroken = two_clones(name, RECORDS " threads=1", STEPS), *copy;
        ck_assert_msg(evo_world_hash(unbroken) == evo_world_hash(plain), "%s", name);
        size_t known = evo_world_rows(unbroken, EVO_SPECIES_TABLE);
        splitting += column_of(unbroken, EVO_SPECIES_TABLE, "parent")[known - 1] > 0;

        // It is saved at the start, between two censuses and just after one.
        evo_world *world = two_clones(name, RECORDS, 0);
        for (int leg = 0; leg < 3; leg++) {
            assert_ok(evo_world_save(world, "leg.evo", &error));
            evo_world_destroy(world);
            world = run_world("leg.evo", "threads=3", 3, 6);
        }
        assert_ok(evo_world_clone(world, &copy, &error));
        assert_ok(evo_world_step(copy, STEPS - 18, &error));
        assert_same_snapshot(copy, unbroken, name);
        evo_world_destroy(copy);
        evo_world_destroy(world);
        evo_world_destroy(unbroken);
        evo_world_destroy(plain);
    }
    ck_assert_uint_ge(splitting, 4);
}
END_TEST

START_TEST(fossil_is_the_genome_that_its_agent_had)
{
    const char *name;
    for (size_t i = 0; (name = world_name(i)); i++) {
        evo_world *then = two_clones(name, RECORDS, 10), *now = two_clones(name, RECORDS, STEPS);
        evo_genome **fossils, *genome;
        size_t count, row = 0;
        assert_ok(evo_world_fossils(now, 10, NULL, &fossils, &count, &error));
        for (const double *dates = column_of(now, EVO_FOSSIL_TABLE, "step"); dates[row] < 10;)
            row++;
        const double *ids = column_of(now, EVO_FOSSIL_TABLE, "id");
        for (size_t f = 0; f < count; f++, row++) {
            const char *group;
            assert_ok(evo_world_genome(then, (uint64_t)ids[row], &genome, &error));
            assert_ok(evo_world_group(then, (uint64_t)ids[row], &group, &error));
            ck_assert_msg(evo_genome_equal(genome, fossils[f]), "%s", name);
            ck_assert_str_eq(evo_world_read_text(now, EVO_FOSSIL_TABLE, "group", row),
                             group ? group : "");
            evo_genome_destroy(genome);
        }
        evo_genomes_destroy(fossils, count);
        evo_world_destroy(now);
        evo_world_destroy(then);
    }
}
END_TEST

START_TEST(each_agent_with_a_genome_is_counted_in_one_species)
{
    const char *name;
    for (size_t i = 0; (name = world_name(i)); i++) {
        evo_world *world = two_clones(name, RECORDS, STEPS - 1);
        const evo_column *last = evo_world_column(world, NULL, 0), *next;
        for (size_t c = 1; (next = evo_world_column(world, NULL, c)); c++)
            last = next;
        size_t known = evo_world_rows(world, EVO_SPECIES_TABLE), count;
        size_t *members = calloc(known + 1, sizeof *members);
        const double *species = column_of(world, NULL, last->name);
        for (size_t row = 0; row < evo_world_population(world); row++)
            members[(size_t)species[row]]++;
        const double *counted = column_of(world, EVO_SPECIES_TABLE, "members");
        for (size_t id = 1; id <= known; id++)
            assert_quietly(counted[id - 1] == (double)members[id], "%s: species %zu", name, id);
        evo_genome **genomes;
        assert_ok(evo_world_genomes(world, NULL, NULL, &genomes, &count, NULL, &error));
        ck_assert_msg(members[0] + count == evo_world_population(world), "%s", name);
        evo_genomes_destroy(genomes, count);
        free(members);
        evo_world_destroy(world);
    }
}
END_TEST

TESTS(records_change_no_run_and_survive_threads_clones_and_resuming,
      fossil_is_the_genome_that_its_agent_had, each_agent_with_a_genome_is_counted_in_one_species)
