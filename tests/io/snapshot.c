#include "drift.h"
#include "worlds.h"

#include "base/mix.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static evo_buffer snapshot;
static evo_world *loaded;

static void save_drift(evo_registry *registry, const char *settings)
{
    evo_world *world;
    assert_ok(try_world(registry, "drift", settings, 1, &world));
    assert_ok(evo_world_step(world, 9, &error));
    assert_ok(try_command(world, "entitle", "as=\"caf\xc3\xa9\x1b"));
    assert_ok(evo_world_write_snapshot(world, &snapshot, &error));
    assert_ok(evo_world_save(world, "drift.evo", &error));
    evo_world_destroy(world);
}

static evo_status try_bytes(evo_registry *registry, size_t size)
{
    evo_config *config;
    evo_status status =
        evo_config_parse(registry, snapshot.data, size, "bytes", NULL, &config, &error);
    evo_config_destroy(config);
    return status;
}

static evo_status load_with(evo_model_def model)
{
    evo_registry *registry = registry_with(&model);
    evo_world_destroy(loaded);
    evo_status status = evo_world_load(registry, "drift.evo", &loaded, &error);
    evo_registry_destroy(registry);
    return status;
}

START_TEST(every_truncation_and_every_bit_flip_is_refused)
{
    evo_registry *registry = registry_with(&drift_model);
    save_drift(registry, "size=40 lineage=full");
    assert_ok(try_bytes(registry, snapshot.size));
    for (size_t size = 0; size < snapshot.size; size++)
        assert_fails(try_bytes(registry, size), EVO_BAD_FILE,
                     size ? "bytes: the snapshot is damaged or cut off" : "empty");
    ck_assert_uint_ge(8 * snapshot.size, 10000);
    unsigned char *bytes = (unsigned char *)snapshot.data;
    for (size_t bit = 0; bit < 8 * snapshot.size; bit++) {
        bytes[bit / 8] ^= (unsigned char)(1 << bit % 8);
        assert_fails(try_bytes(registry, snapshot.size), EVO_BAD_FILE,
                     "bytes: the snapshot is damaged");
        bytes[bit / 8] ^= (unsigned char)(1 << bit % 8);
    }
    snapshot.data[8]++;
    uint64_t digest = evoi_hash_bytes(0, snapshot.data, snapshot.size - 8);
    memcpy(snapshot.data + snapshot.size - 8, &digest, 8);
    assert_fails(try_bytes(registry, snapshot.size), EVO_BAD_FILE, "has format 2, but libevosim");
    evo_registry_destroy(registry);
}
END_TEST

START_TEST(snapshot_that_was_copied_as_text_is_told_so)
{
    static const char *const copies[] = {"sed 's/$/\\r/'", "tr -d '\\r'",
                                         "iconv -f latin1 -t utf-8", "iconv -f latin1 -t utf-16"};
    evo_registry *registry = registry_with(&drift_model);
    save_drift(registry, "");
    for (size_t i = 0; i < COUNT(copies); i++) {
        ck_assert(system(formatted("LC_ALL=C %s <drift.evo >copy.evo", copies[i])) == 0);
        assert_fails(evo_world_load(registry, "copy.evo", &loaded, &error), EVO_BAD_FILE,
                     "copy.evo: the snapshot is damaged, as by a copy in text mode");
    }
    evo_registry_destroy(registry);
}
END_TEST

START_TEST(later_model_may_add_columns_and_parameters_but_not_lose_them)
{
    evo_column columns[5];
    evo_table tables[2];
    memcpy(tables, drift_model.tables.items, sizeof tables);
    memcpy(columns, tables[0].columns.items, sizeof columns);
    evo_registry *registry = registry_with(&drift_model);
    save_drift(registry, "");
    evo_registry_destroy(registry);

    evo_column more[] = {{"luck", EVO_I32, .at = sizeof(drift)},
                         columns[4],
                         columns[3],
                         columns[2],
                         columns[1],
                         columns[0]};
    evo_param params[5] = {{"gain", EVO_REAL, sizeof(drift) + 8, 3, .max = 9}};
    memcpy(params + 1, drift_model.params.items, 4 * sizeof *params);
    evo_model_def later = drift_model;
    later.state_size += 16;
    later.rules_version = 2;
    later.params = (evo_array)EVO_ARRAY(params);
    later.tables = (evo_array)EVO_ARRAY(tables);
    tables[0].columns = (evo_array)EVO_ARRAY(more);
    assert_ok(load_with(later));
    ck_assert(mean_of(loaded, "luck") == 0 && column_of(loaded, NULL, "marks")[1] == 0.5);
    ck_assert_str_eq(evo_world_get(loaded, "gain"), "3");
    ck_assert_str_eq(evo_world_read_text(loaded, "notes", "title", 0), "\"caf\xc3\xa9\x1b");
    assert_ok(evo_world_step(loaded, 1, &error));

    evo_config *config;
    registry = registry_with(&later);
    assert_ok(evo_config_open(registry, "drift.evo", NULL, &config, &error));
    assert_contains(evo_config_warning(config, 0),
                    "version 1 of the rules of drift, and runs under version 2");
    assert_fails(evo_config_set(config, "size", "5", &error), EVO_INVALID, "fixes it at 20");
    evo_config_destroy(config);
    evo_registry_destroy(registry);

    more[4].max = 0.001;
    assert_fails(load_with(later), EVO_BAD_FILE, "drift.evo: agents.x in row 0 is 0.");
    more[4].type = EVO_F32;
    assert_fails(load_with(later), EVO_BAD_FILE,
                 "agents.x holds 1 of f64 a row, but the world has 1 of f32");
    more[4].name = "place";
    assert_fails(load_with(later), EVO_BAD_FILE, "has no column agents.x");
}
END_TEST

START_TEST(snapshot_needs_its_model_and_selector)
{
    evo_registry *registry;
    assert_ok(evo_registry_create(&registry, &error));
    assert_ok(evo_plugin_v1(registry, &error));
    save_drift(registry, "selection=eldest");
    assert_fails(evo_world_load(NULL, "drift.evo", &loaded, &error), EVO_BAD_FILE,
                 "needs the world \"drift\"; load the plug-in");
    assert_fails(load_with(drift_model), EVO_BAD_FILE, "needs the selector \"eldest\"");

    evo_selector *selector;
    assert_ok(evo_selector_create("rank", &selector, &error));
    assert_ok(evo_world_load(registry, "drift.evo", &loaded, &error));
    assert_ok(evo_world_set_selector(loaded, selector, &error));
    assert_ok(evo_world_save(loaded, "drift.evo", &error));
    evo_world_destroy(loaded);
    assert_ok(evo_world_load(registry, "drift.evo", &loaded, &error));
    assert_fails(evo_world_step(loaded, 1, &error), EVO_INVALID, "a selector that has no name");
    assert_ok(evo_world_set_selector(loaded, selector, &error));
    assert_ok(evo_world_step(loaded, 1, &error));
    evo_selector_destroy(selector);
    evo_registry_destroy(registry);
}
END_TEST

START_TEST(save_that_runs_out_of_room_keeps_the_old_file_and_leaves_no_other)
{
    loaded = make_world("critters", "", 1);
    write_file("old.evo", "precious");
    signal(SIGXFSZ, SIG_IGN);
    ck_assert(setrlimit(RLIMIT_FSIZE, &(struct rlimit){50000, 50000}) == 0);
    assert_fails(evo_world_save(loaded, "old.evo", &error), EVO_IO,
                 "old.evo: cannot write: File too large");
    ck_assert_str_eq(read_file("old.evo"), "precious");
    char folder[4096];
    ck_assert(unlink("old.evo") == 0 && getcwd(folder, sizeof folder) && rmdir(folder) == 0);
}
END_TEST

// Large enough to go out in many pieces, and for zstd to take the threads.
START_TEST(file_holds_the_bytes_of_a_snapshot_in_memory_on_any_threads)
{
    for (int threads = 1; threads <= 2; threads++) {
        evo_world *world = make_world(
            "critters", formatted("width=200 height=200 founders=14000 threads=%d", threads), 1);
        evo_buffer file = {0}, memory = {0};
        assert_ok(evo_world_save(world, "large.evo", &error));
        assert_ok(evo_buffer_load(&file, "large.evo", &error));
        assert_ok(evo_world_write_snapshot(world, &memory, &error));
        ck_assert_uint_gt(evo_world_memory(world), 1 << 24);
        ck_assert(file.size == memory.size && memcmp(file.data, memory.data, file.size) == 0);
        evo_world_destroy(loaded);
        assert_ok(evo_world_load(NULL, "large.evo", &loaded, &error));
        ck_assert_uint_eq(evo_world_hash(loaded), evo_world_hash(world));
        evo_buffer_free(&file);
        evo_buffer_free(&memory);
        evo_world_destroy(world);
    }
}
END_TEST

// Asks for one genome, scores it, and returns a number that depends on it.
static uint64_t take_a_turn(evo_pool *pool)
{
    evo_member member;
    assert_ok(evo_pool_ask(pool, &member, 1, NULL, &error));
    double score = count_ones(member.genome);
    uint64_t mark = member.id << 32 | evo_genome_field(member.genome, 0, 32);
    assert_ok(evo_pool_tell(pool, &member.id, &score, 1, &error));
    return mark;
}

START_TEST(pool_goes_on_from_its_snapshot)
{
    evo_genome *genome;
    evo_pool *pool, *resumed;
    assert_ok(evo_genome_create_bits(40, NULL, &genome, &error));
    assert_ok(evo_pool_create((const evo_genome *[]){genome}, 1, NULL, 1, &pool, &error));
    for (int i = 0; i < 333; i++)
        take_a_turn(pool);
    assert_ok(evo_pool_save(pool, "pool.evo", &error));
    assert_ok(evo_pool_load("pool.evo", NULL, &resumed, &error));
    for (int i = 0; i < 333; i++)
        assert_quietly(take_a_turn(pool) == take_a_turn(resumed), "they part at %d", i);
    assert_fails(evo_world_load(NULL, "pool.evo", &loaded, &error), EVO_BAD_FILE,
                 "holds a gene pool, not a world");
    evo_pool_destroy(resumed);
    assert_fails(evo_pool_load(write_file("text", "text"), NULL, &resumed, &error), EVO_BAD_FILE,
                 "text: not a snapshot");
    evo_pool_destroy(pool);
    evo_genome_destroy(genome);
}
END_TEST

TESTS(every_truncation_and_every_bit_flip_is_refused, snapshot_that_was_copied_as_text_is_told_so,
      later_model_may_add_columns_and_parameters_but_not_lose_them,
      snapshot_needs_its_model_and_selector,
      save_that_runs_out_of_room_keeps_the_old_file_and_leaves_no_other,
      file_holds_the_bytes_of_a_snapshot_in_memory_on_any_threads, pool_goes_on_from_its_snapshot)
