// Writes sound inputs for the fuzzers to start from, into a folder for each under the current one.
#include "scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

static void keep(const char *target, evo_buffer *bytes)
{
    static int count;
    if (evo_buffer_save(bytes, formatted("%s/seed-%d", target, count++), &error)) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
    evo_buffer_free(bytes);
}

static void keep_contents(evo_buffer *snapshot)
{
    static char plain[1 << 20];
    evo_buffer contents = {0};
    size_t size = ZSTD_decompress(plain, sizeof plain, snapshot->data + 16, snapshot->size - 24);
    evo_buffer_append(&contents, plain, ZSTD_isError(size) ? 0 : size);
    keep("contents", &contents);
    keep("source", snapshot);
}

static void keep_genome(evo_world *world, size_t row)
{
    evo_genome *genome;
    evo_pool *pool;
    evo_pool_options options;
    evo_buffer bytes = {0};
    if (evo_world_genome(world, (uint64_t)column_of(world, NULL, "id")[row], &genome, NULL))
        return;
    assert_ok(evo_genome_write_json(genome, &bytes, &error));
    keep("genomes", &bytes);
    evo_pool_options_init(&options, sizeof options, genome);
    options.population = 4;
    options.elites = 1;
    assert_ok(evo_pool_create((const evo_genome *[]){genome}, 1, &options, 1, &pool, &error));
    assert_ok(evo_pool_write_snapshot(pool, &bytes, &error));
    keep_contents(&bytes);
    evo_pool_destroy(pool);
    evo_genome_destroy(genome);
}

START_TEST(seeds_are_written)
{
    static const char *const worlds[][2] = {
        {"critters", "width=8 height=8 founders=3 start_food=20 start_walls=4"},
        {"blobs", "width=200 height=200 founders=4 start_sexual=1"},
        {"ecosystem", "abundance=0.01 species=oak,hare"},
        {"arena", "max_attempt_time=1 steps_per_second=10 spawn_rate=9"},
        {"lifelets", "world_radius=400 founders=1 evolver_founders=2 food_initial=20"},
        {"savanna", "width=6 height=6 founders=3"},
        {"haven", "width=6 height=6 founders=3 links=4 lifespan=3"},
    };
    ck_assert(chdir(build_path("corpus")) == 0);
    evo_buffer bytes = {0};
    for (size_t i = 0; i < COUNT(worlds); i++) {
        evo_world *world = make_world(
            worlds[i][0],
            formatted(
                "%s lineage=full lineage_traits=x fossils=2 species_gap=0.1 species_interval=2",
                worlds[i][1]),
            1);
        keep_genome(world, 0);
        keep_genome(world, evo_world_population(world) - 1);
        for (size_t file = 0; i == 2 && file < 3; file++) {
            const char *name = (const char *[]){"base", "modify", "current"}[file];
            evo_buffer_print(
                &bytes, "%s%c",
                report_of(world, "species_file", formatted("species=hare file=%s", name)), 0);
            if (file == 2)
                keep("species", &bytes);
        }
        assert_ok(evo_world_set(world, "selection", "rank", &error));
        assert_ok(evo_world_kill(world, (uint64_t[]){1}, i != 3, &error));
        assert_ok(evo_world_step(world, i == 2 ? 2 : 15, &error));
        assert_ok(evo_world_write_scenario(world, &bytes, &error));
        keep("source", &bytes);
        assert_ok(evo_world_write_snapshot(world, &bytes, &error));
        keep_contents(&bytes);
        evo_world_destroy(world);
    }
    evo_buffer_print(&bytes, "%s",
                     scene_json("1*../#x../...#/....", (const actor[]){{"Kill", .energy = 50}}));
    keep("source", &bytes);
}
END_TEST

TESTS(seeds_are_written)
