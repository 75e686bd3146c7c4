// Fails each allocation in turn. The linker sends the library's calls here; Jansson's come through
// its own hook. Those inside zstd and the C library are not reached.
#include "drift.h"
#include "worlds.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

static long countdown = -1, held;
static bool fired;

static bool must_fail(void)
{
    fired |= countdown == 0;
    errno = countdown == 0 ? ENOMEM : errno;
    return countdown-- == 0;
}

static void *counted(void *block)
{
    held += block != NULL;
    return block;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
void *__wrap_malloc(size_t size), *__wrap_calloc(size_t count, size_t size),
    *__wrap_realloc(void *block, size_t size);
char *__real_strdup(const char *), *__wrap_strdup(const char *text);
void __real_free(void *), __wrap_free(void *block);

void *__wrap_malloc(size_t size)
{
    return must_fail() ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    return must_fail() ? NULL
           : block     ? __real_realloc(block, size)
                       : counted(__real_realloc(block, size));
}

char *__wrap_strdup(const char *text)
{
    return must_fail() ? NULL : counted(__real_strdup(text));
}

void __wrap_free(void *block)
{
    held -= block != NULL;
    __real_free(block);
}
// NOLINTEND(bugprone-reserved-identifier)

typedef struct subject {
    const char *name, *settings;
    uint64_t steps;
    evo_registry *registry;
    evo_world *world; // after `steps`
    evo_buffer snapshot;
} subject;

// Each returns a status, and on success something that depends on all that it made.
typedef evo_status attempt_fn(const subject *subject, uint64_t *result);

static evo_status finish(evo_status status, evo_world *world, uint64_t *result)
{
    *result = status ? 0 : evo_world_hash(world);
    evo_world_destroy(world);
    return status;
}

static evo_status create(const subject *subject, uint64_t *result)
{
    evo_world *world;
    evo_status status = try_world(subject->registry, subject->name, subject->settings, 1, &world);
    return finish(status, world, result);
}

static evo_status ignore_events(evo_world *world, const evo_event *events, size_t count, void *user,
                                evo_error *problem)
{
    (void)world, (void)events, (void)count, (void)user, (void)problem;
    return EVO_OK;
}

static evo_status clone_and_step(const subject *subject, uint64_t *result)
{
    evo_world *world;
    evo_status status = evo_world_clone(subject->world, &world, &error);
    if (!status && !(status = evo_world_observe(world, 63, ignore_events, NULL, &error))
        && !(status = evo_world_set(world, "selection", "rank", &error)))
        status = evo_world_step(world, subject->steps, &error);
    return finish(status, world, result);
}

static evo_status save(const subject *subject, uint64_t *result)
{
    evo_buffer bytes = {0};
    evo_tree *tree = NULL;
    evo_status status = evo_world_write_snapshot(subject->world, &bytes, &error);
    if (!status && !(status = evo_world_write_scenario(subject->world, &bytes, &error))
        && !(status = evo_world_tree(subject->world, &tree, &error))
        && !(status = evo_tree_write_newick(tree, &bytes, &error)))
        status = evo_buffer_save(&bytes, "/dev/null", &error);
    *result = bytes.size;
    evo_tree_destroy(tree);
    evo_buffer_free(&bytes);
    return status;
}

static evo_status load(const subject *subject, uint64_t *result)
{
    evo_config *config;
    evo_world *world = NULL;
    evo_status status = evo_config_parse(subject->registry, subject->snapshot.data,
                                         subject->snapshot.size, "bytes", NULL, &config, &error);
    if (!status)
        status = evo_world_create(config, 1, &world, &error);
    evo_config_destroy(config);
    return finish(status, world, result);
}

// Of a clone, since a world keeps the working memory that a report took.
static evo_status tabulate(const subject *subject, uint64_t *result)
{
    evo_world *world;
    evo_buffer text = {0};
    evo_status status = evo_world_clone(subject->world, &world, &error);
    const evo_command *report;
    for (size_t i = 0; !status && (report = evo_model_report(evo_world_model(world), i)); i++)
        if (strncmp(report->help, "CSV", 3) == 0)
            status = evo_world_report(world, report->name, NULL, 0, &text, &error);
    *result = text.size;
    evo_buffer_free(&text);
    evo_world_destroy(world);
    return status;
}

static evo_status dig(const subject *subject, uint64_t *result)
{
    *result = 0;
    if (evo_world_samples(subject->world, NULL, 0) == 0)
        return EVO_OK;
    evo_genome **genomes;
    size_t count;
    evo_buffer text = {0};
    evo_status status = evo_world_fossils(subject->world, 0, NULL, &genomes, &count, &error);
    if (!status)
        status = evo_world_write_species_newick(subject->world, &text, &error);
    *result = count + text.size;
    evo_genomes_destroy(genomes, count);
    evo_buffer_free(&text);
    return status;
}

static evo_status compare(const subject *subject, uint64_t *result)
{
    *result = 0;
    const char *sense = evo_model_sense(evo_world_model(subject->world), 0);
    if (!sense || strcmp(subject->name, "lifelets") == 0) // whose scripts rule out a knock-out
        return EVO_OK;
    evo_world *world;
    evo_evidence *shares = NULL, *halves = NULL;
    evo_trial trial = {sizeof trial, .steps = 2, .replicates = 1};
    evo_status status = evo_world_clone(subject->world, &world, &error);
    if (!status && !(status = evo_world_contest(world, NULL, 0, &trial, &shares, &error))
        && !(status = evo_world_knock_out(world, NULL, NULL, sense, &trial, &halves, &error)))
        *result = (uint64_t)(1e6 * evo_evidence_finding(shares, 0)->own
                             + 1e3 * evo_evidence_finding(halves, 0)->own);
    evo_evidence_destroy(shares);
    evo_evidence_destroy(halves);
    evo_world_destroy(world);
    return status;
}

static evo_status make_registry(const subject *subject, uint64_t *result)
{
    (void)subject;
    evo_registry *registry;
    evo_status status = evo_registry_create(&registry, &error);
    if (!status)
        status = evo_plugin_v1(registry, &error);
    evo_registry_destroy(registry);
    *result = 0;
    return status;
}

// At the quick size, every one of the first allocations fails, and then ever fewer of them.
static long fail_each(attempt_fn *attempt, const subject *subject)
{
    uint64_t expected, result;
    assert_ok(attempt(subject, &expected));
    for (long index = 0, failures = 0;; index += 1 + (full_size() ? 0 : index / 16), failures++) {
        long held_before = held;
        countdown = index;
        fired = false;
        evo_status status = attempt(subject, &result);
        countdown = -1;
        assert_quietly(held == held_before, "%s: failing allocation %ld leaks", subject->name,
                       index);
        assert_quietly(status ? fired && status == EVO_NO_MEMORY : result == expected,
                       "%s: failing allocation %ld gives %d: %s", subject->name, index, status,
                       status ? error.message : "");
        if (!fired)
            return failures;
    }
}

START_TEST(each_failed_allocation_is_an_error_with_no_leak)
{
    json_set_alloc_funcs(__wrap_malloc, __wrap_free);
    subject subjects[] = {
        {"drift", "size=4 lineage=full lineage_traits=x fossils=2 fossil_interval=2 species_gap=on",
         .steps = 3},
        {"critters",
         "width=16 height=16 founders=20 start_food=60 start_walls=9 lineage=full fossils=2 "
         "species_gap=on",
         .steps = 40},
        {"blobs",
         "width=200 height=200 founders=9 spawn_base=100 spawn_per_size=0 lifespan=30 lineage=full",
         .steps = 40},
        {"ecosystem",
         "abundance=0.01 lineage=collapsed fossils=2 species_gap=0.01 species_interval=2",
         .steps = 2},
        {"arena", "max_attempt_time=1 steps_per_second=10 spawn_rate=9 lineage=full", .steps = 25},
        {"arena",
         "max_attempt_time=1 steps_per_second=10 spawn_rate=9 flea_hidden_neurons=2 "
         "flea_mutation_strength=1 flea_radius=50 arena_size=100 lineage=full",
         .steps = 8},
        {"lifelets",
         "world_radius=400 founders=2 evolver_founders=9 food_initial=50 birth_threshold=60 "
         "lineage=full",
         .steps = 25},
        {"savanna", "width=8 height=8 founders=9 birth=0.3 body=0 lifespan=9 lineage=full",
         .steps = 12},
        {"haven", "width=8 height=8 founders=9 lifespan=3 lineage=full", .steps = 7},
    };
    evo_registry *registry = registry_with(&drift_model);
    long failures = fail_each(make_registry, subjects);
    for (subject *subject = subjects; subject < subjects + COUNT(subjects); subject++) {
        subject->registry = registry;
        assert_ok(try_world(registry, subject->name, subject->settings, 1, &subject->world));
        assert_ok(evo_world_step(subject->world, subject->steps, &error));
        assert_ok(evo_world_write_snapshot(subject->world, &subject->snapshot, &error));
        attempt_fn *const attempts[] = {create, clone_and_step, save, load, tabulate, dig, compare};
        for (size_t i = 0; i < COUNT(attempts); i++)
            failures += fail_each(attempts[i], subject);
        evo_world_destroy(subject->world);
        evo_buffer_free(&subject->snapshot);
    }
    evo_registry_destroy(registry);
    printf("# %ld allocations failed in turn\n", failures);
    fflush(stdout);
    ck_assert_int_gt(failures, 500);
}
END_TEST

TESTS(each_failed_allocation_is_an_error_with_no_leak)
