// Fossils and species in a snapshot whose checksums are sound, and when memory runs out.
#include "flock.h"

#include "io/container.h"

#include <stdlib.h>

#define RECORDS "fossils=2 species_gap=0.5 species_interval=10"
enum { COMMON = 25, ODD = 20 };

static char contents[1 << 16];
static size_t size;

// It has two species after its tenth step.
static evo_world *planted(evo_world *world)
{
    plant(world, NULL, COMMON, 1, 0, 0);
    plant(world, NULL, ODD, 9, 0, 0);
    return world;
}

// Returns where the fossils begin: a world without them has the same bytes before.
static size_t unpack_snapshot(void)
{
    size_t lengths[2];
    for (int kept = 0; kept < 2; kept++) {
        evo_world *world = planted(make_flock(kept ? RECORDS : "", 1));
        evo_buffer bytes = {0};
        assert_ok(evo_world_step(world, 12, &error));
        assert_ok(evo_world_write_snapshot(world, &bytes, &error));
        size = ZSTD_decompress(contents, sizeof contents, bytes.data + 16, bytes.size - 24);
        ck_assert(!ZSTD_isError(size));
        uint64_t description;
        memcpy(&description, contents, sizeof description);
        lengths[kept] = size - description;
        evo_buffer_free(&bytes);
        evo_world_destroy(world);
    }
    return size - (lengths[1] - lengths[0]);
}

// What opens must be fit for every use.
static evo_status try_contents(size_t length, const char *settings)
{
    evo_buffer bytes = {0};
    evoi_packer packer = evoi_packer_start(EVOI_HOLDS_WORLD, &bytes);
    evoi_packer_put(&packer, contents, length);
    assert_quietly(!evoi_packer_finish(&packer, &error), "%s", error.message);
    evo_config *config;
    evo_world *world = NULL;
    evo_status status = evo_config_parse(flock_registry(), bytes.data, bytes.size, "damaged.evo",
                                         NULL, &config, &error);
    if (!status && !(settings && (status = evo_config_set(config, settings, "off", &error))))
        status = evo_world_create(config, 1, &world, &error);
    evo_sample sample;
    evo_genome **genomes = NULL;
    size_t count = 0;
    assert_quietly(status || settings
                       || (evo_world_samples(world, &sample, 1)
                           && !evo_world_fossils(world, sample.step, NULL, &genomes, &count, &error)
                           && !evo_world_write_species_newick(world, &bytes, &error)
                           && !evo_world_step(world, 10, &error)),
                   "%s", error.message);
    evo_genomes_destroy(genomes, count);
    evo_world_destroy(world);
    evo_config_destroy(config);
    evo_buffer_free(&bytes);
    return status;
}

START_TEST(damaged_or_cut_records_are_refused_or_safe_to_use)
{
    size_t begin = unpack_snapshot(), refused = 0;
    assert_ok(try_contents(size, NULL));
    for (size_t at = begin; at < size; at++) {
        assert_quietly(try_contents(at, NULL) == EVO_BAD_FILE, "a cut at %zu", at);
        contents[at] ^= 0x41;
        evo_status status = try_contents(size, NULL);
        assert_quietly(!status || (status == EVO_BAD_FILE && strstr(error.message, "damaged.evo"))
                           || status == EVO_NO_MEMORY,
                       "byte %zu: %s", at, error.message);
        refused += status != EVO_OK;
        contents[at] ^= 0x41;
    }
    ck_assert_uint_ge(refused, 4 * (size_t)(COMMON + ODD));
}
END_TEST

START_TEST(fault_is_named_even_if_its_record_is_to_be_dropped)
{
    size_t begin = unpack_snapshot();
    contents[size - 4] = 3;
    assert_fails(try_contents(size, "species_gap"), EVO_BAD_FILE,
                 "damaged.evo: the agent in row 44 is of species 3, but there are 2");
    contents[size - 4] = 2;
    contents[begin + 4 * sizeof(uint64_t)] = 11;
    assert_fails(try_contents(size, "fossils"), EVO_BAD_FILE,
                 "damaged.evo: fossil 1 is of step 0, which is out of order");
}
END_TEST

static long countdown;

static void *allocate(size_t bytes, void *user)
{
    (void)user;
    return countdown-- == 0 ? NULL : malloc(bytes);
}

static void release(void *block, size_t bytes, void *user)
{
    (void)bytes, (void)user;
    free(block);
}

// The snapshot after 20 steps, in which the world's allocator refuses once.
static evo_buffer run_refusing(long call, size_t *failures)
{
    evo_config *config;
    evo_world *world;
    countdown = -1;
    assert_ok(evo_config_open(flock_registry(), "flock", NULL, &config, &error));
    assert_ok(evo_config_set(config, "fossils", "40", &error));
    assert_ok(evo_config_set(config, "species_gap", "0.5", &error));
    assert_ok(evo_config_set(config, "species_interval", "10", &error));
    assert_ok(evo_config_set_allocator(
        config, &(evo_allocator){sizeof(evo_allocator), allocate, release, NULL}, &error));
    assert_ok(evo_world_create(config, 1, &world, &error));
    planted(world);
    countdown = call;
    while (evo_world_time(world) <= 20) {
        evo_status status = evo_world_step(world, 1, &error);
        assert_quietly(!status || status == EVO_NO_MEMORY, "%s", error.message);
        *failures += status != EVO_OK;
    }
    long left = countdown;
    countdown = -1;
    evo_buffer bytes = {0};
    assert_ok(evo_world_write_snapshot(world, &bytes, &error));
    evo_world_destroy(world);
    evo_config_destroy(config);
    countdown = left;
    return bytes;
}

START_TEST(record_that_finds_no_memory_is_made_good_before_the_next_step)
{
    size_t failures = 0;
    evo_buffer expected = run_refusing(-1, &failures);
    for (long call = 0; countdown < 0; call++) {
        evo_buffer found = run_refusing(call, &failures);
        assert_quietly(found.size == expected.size
                           && memcmp(found.data, expected.data, found.size) == 0,
                       "refusing call %ld", call);
        evo_buffer_free(&found);
    }
    ck_assert_uint_ge(failures, 20);
    evo_buffer_free(&expected);
}
END_TEST

TESTS(damaged_or_cut_records_are_refused_or_safe_to_use,
      fault_is_named_even_if_its_record_is_to_be_dropped,
      record_that_finds_no_memory_is_made_good_before_the_next_step)
