// A host's allocator, and reserved capacity. malloc itself is replaced, not wrapped by the linker,
// so that calls from inside the C library are counted too.
#include "drift.h"
#include "worlds.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_long malloc_calls, malloc_blocks;
static _Thread_local volatile bool inside_host; // compilers assume that malloc reads no variable

static void note_malloc(const volatile void *block, size_t size)
{
    (void)size;
    malloc_calls += !inside_host;
    malloc_blocks += block && !inside_host;
}

static void note_free(const volatile void *block)
{
    malloc_blocks -= block && !inside_host;
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                              void (*)(const volatile void *));

// A sanitizer allocates inside each new thread, at a time of its own, so only this one is watched.
static _Thread_local bool watched;

static void note_own_malloc(const volatile void *block, size_t size)
{
    if (watched)
        note_malloc(block, size);
}

static void watch_malloc(void)
{
    watched = true;
    __sanitizer_install_malloc_and_free_hooks(note_own_malloc, note_free);
}
#elif defined(__GLIBC__)
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void __libc_free(void *);

static void *noted(void *block)
{
    note_malloc(block, 0);
    return block;
}

EVO_API void *malloc(size_t size)
{
    return noted(__libc_malloc(size));
}

EVO_API void *calloc(size_t count, size_t size)
{
    return noted(__libc_calloc(count, size));
}

EVO_API void *realloc(void *block, size_t size)
{
    note_free(block);
    return noted(__libc_realloc(block, size));
}

EVO_API void free(void *block)
{
    note_free(block);
    __libc_free(block);
}

static void watch_malloc(void)
{
}
#else
static void watch_malloc(void)
{
    skip_test("malloc cannot be counted with this C library");
}
#endif
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)

static struct {
    long calls, refused_call;
    size_t bytes;
} host;

// As awkward as the contract allows: misaligned, and not zeroed.
static void *allocate(size_t bytes, void *user)
{
    (void)user;
    if (++host.calls == host.refused_call)
        return NULL;
    inside_host = true;
    char *block = malloc(bytes + 1);
    inside_host = false;
    host.bytes += bytes;
    return (char *)memset(block, 0xa5, bytes < 100000 ? bytes + 1 : 100000) + 1;
}

static void release(void *block, size_t bytes, void *user)
{
    (void)user;
    host.bytes -= bytes;
    inside_host = true;
    free((char *)block - 1);
    inside_host = false;
}

// A user's model of growing networks, which breeds on every thread.
typedef struct nets {
    evo_agents agents;
    evo_genome **genome;
    evo_brain **brain;
    uint64_t spawned;
} nets;

enum { NETS = 400 };
static evo_genome *champion; // a copy that the model keeps for its user
static bool wants_champion;

static void spawn_nets(evo_step *step, size_t count, const char *group)
{
    (void)group;
    nets *n = evo_step_state(step);
    for (size_t row = evo_step_add(step, 0, count); row < n->agents.count; row++, n->spawned++)
        evo_genome_create_minimal(3, 2, EVO_ACTIVATION_TANH, &n->genome[row], evo_step_error(step));
}

static void start_nets(evo_step *step)
{
    spawn_nets(step, NETS, NULL);
}

static void breed_nets(evo_step *step, size_t begin, size_t end, void *context)
{
    (void)context;
    const nets *n = evo_step_state(step);
    for (size_t row = begin; row < end; row++) {
        evo_random random = evo_step_random(step, 0, row);
        evo_genome **child = &n->genome[NETS + row];
        evo_error problem;
        if (evo_genome_cross(n->genome[row], n->genome[NETS - 1 - row], &random, child, &problem)
            || evo_genome_mutate(*child, NULL, &random, &problem)
            || evo_brain_create(*child, &n->brain[NETS + row], &problem))
            evo_step_fail(step, problem.status, "%s", problem.message);
    }
}

static void step_nets(evo_step *step)
{
    uint8_t fates[2 * NETS] = {0};
    for (size_t row = 0; row < NETS; row++)
        fates[row] = evo_step_add_child(step, row, NETS - 1 - row) != EVO_NO_ROW;
    evo_step_parallel(step, NETS, breed_nets, NULL);
    evo_step_remove(step, 0, fates);
    if (wants_champion)
        evo_genome_clone(((const nets *)evo_step_state(step))->genome[0], &champion, NULL);
}

static evo_registry *registry(void)
{
    static const evo_column columns[] = {
        {"genome", EVO_GENOME, offsetof(nets, genome), .flags = EVO_HERITABLE},
        {"brain", EVO_BRAIN, offsetof(nets, brain), .flags = EVO_DERIVED},
    };
    static const evo_column totals[] = {{"spawned", EVO_U64, offsetof(nets, spawned), .flags = 0}};
    static const evo_table tables[] = {
        {"nets", EVO_AGENTS, offsetof(nets, agents), EVO_ARRAY(columns), "The living"},
        {"totals", EVO_SINGLE, 0, EVO_ARRAY(totals), "So far"}};
    static evo_registry *made;
    evo_model_def model = {sizeof model,
                           "nets",
                           .rules_version = 1,
                           .state_size = sizeof(nets),
                           .tables = EVO_ARRAY(tables),
                           .start = start_nets,
                           .step = step_nets,
                           .spawn = spawn_nets};
    if (!made) {
        made = registry_with(&drift_model);
        assert_ok(evo_registry_add_model(made, &model, &error));
    }
    return made;
}

typedef struct subject {
    const char *name, *settings;
    size_t agents;
    uint64_t steps;
    const char *group;
} subject;

enum { ARENA = 3, DRIFT = 7, NET }; // places below

// Each has births and deaths, and at most `agents` rows.
static const subject subjects[] = {
    {"critters", "", 2000, .steps = 600},
    {"blobs", "spawn_base=100 spawn_per_size=0 lifespan=60", 2000, .steps = 150},
    {"ecosystem", "abundance=0.2", 4000, .steps = 15},
    {"arena", "max_attempt_time=1 steps_per_second=10 spawn_rate=9", 50, .steps = 1500},
    {"lifelets", "world_radius=400 founders=2 max_age=40 max_age_jitter=20 birth_threshold=60", 500,
     100, "evolver"},
    {"savanna", "width=32 height=32 founders=100 gene_sd=0.3", 600, .steps = 220},
    {"haven", "width=32 height=32 founders=200 lifespan=10", 800, .steps = 50},
    {"drift", "size=500", 1000, .steps = 15},
    {"nets", "", 2 * NETS, .steps = 15},
    {"arena", "max_attempt_time=1 steps_per_second=10 spawn_rate=9 flea_hidden_neurons=2", 50,
     .steps = 1500},
};

static evo_config *configure(const char *source, const char *settings)
{
    evo_config *config;
    assert_ok(evo_config_open(registry(), source, NULL, &config, &error));
    char *rest, *text = strdup(settings);
    for (char *key = strtok_r(text, "= ", &rest); key; key = strtok_r(NULL, "= ", &rest))
        assert_ok(evo_config_set(config, key, strtok_r(NULL, " ", &rest), &error));
    free(text);
    evo_allocator allocator = {sizeof allocator, allocate, release, NULL};
    assert_ok(evo_config_set_allocator(config, &allocator, &error));
    return config;
}

static evo_world *hosted(const subject *subject, const char *more)
{
    evo_config *config = configure(subject->name, formatted("%s %s", subject->settings, more));
    evo_world *world;
    assert_ok(evo_world_create(config, 1, &world, &error));
    evo_config_destroy(config);
    return world;
}

static evo_status count_events(evo_world *world, const evo_event *events, size_t count, void *user,
                               evo_error *problem)
{
    (void)world, (void)events, (void)problem;
    *(size_t *)user += count;
    return EVO_OK;
}

// Check's own assertions allocate, so none stands between the two counts.
static long allocations_in_steps(evo_world *world, uint64_t steps)
{
    long before = malloc_calls + host.calls;
    evo_status status = evo_world_step(world, steps, &error);
    long calls = malloc_calls + host.calls - before;
    assert_ok(status);
    return calls;
}

static void assert_steps_allocate_only_without_a_reserve(const subject *subject,
                                                         const char *settings, uint32_t types)
{
    evo_world *control = hosted(subject, settings), *world = hosted(subject, settings);
    size_t events = 0;
    assert_ok(evo_world_observe(world, types, count_events, &events, &error));
    assert_ok(evo_world_reserve(world, subject->agents, 0, &error));
    uint64_t steps = subject->steps * (full_size() ? 20 : 1);
    long calls = allocations_in_steps(world, steps);
    ck_assert_msg(calls == 0, "%s %s: %ld allocations", subject->name, settings, calls);
    ck_assert_int_gt(allocations_in_steps(control, steps), 0);
    ck_assert_uint_eq(evo_world_hash(world), evo_world_hash(control));
    ck_assert_msg(statistic_of(world, "deaths_total") > 0, "none died in %s", subject->name);
    ck_assert((events > 0) == (types > 0));
    evo_world_destroy(world);
    evo_world_destroy(control);
    ck_assert_uint_eq(host.bytes, 0);
}

START_TEST(a_world_with_a_reserve_allocates_nothing_as_it_steps)
{
    watch_malloc();
    for (const subject *subject = subjects; subject < subjects + COUNT(subjects); subject++) {
        assert_steps_allocate_only_without_a_reserve(subject, "threads=1", 0);
        assert_steps_allocate_only_without_a_reserve(subject, "threads=3 lineage=collapsed", 63);
    }
}
END_TEST

START_TEST(threads_breed_genomes_in_one_heap)
{
    watch_malloc();
    assert_steps_allocate_only_without_a_reserve(&subjects[NET], "threads=7", 0);
}
END_TEST

START_TEST(the_count_sees_the_library_call_malloc)
{
    watch_malloc();
    evo_world *world = make_world("ecosystem", "abundance=0.1", 1);
    ck_assert_int_gt(allocations_in_steps(world, 1), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(a_world_that_outgrows_its_reserve_runs_on_unchanged)
{
    const subject large = {"drift", .settings = "size=100"};
    evo_world *control = hosted(&large, ""), *world = hosted(&large, "");
    assert_ok(evo_world_reserve(world, 200, 0, &error));
    size_t memory = evo_world_memory(world);
    assert_ok(evo_world_reserve(world, 100, 0, &error));
    ck_assert_uint_eq(evo_world_memory(world), memory);
    assert_ok(evo_world_spawn(world, NULL, NULL, 30000, &error));
    assert_ok(evo_world_spawn(control, NULL, NULL, 30000, &error));
    ck_assert_int_gt(allocations_in_steps(world, 1), 0);
    assert_ok(evo_world_step(control, 1, &error));
    ck_assert_uint_eq(evo_world_hash(world), evo_world_hash(control));
    evo_world_destroy(world);
    evo_world_destroy(control);
}
END_TEST

START_TEST(all_that_a_world_holds_is_the_hosts_and_is_counted)
{
    watch_malloc();
    for (const subject *subject = subjects; subject < subjects + COUNT(subjects); subject++) {
        evo_world *first = hosted(subject, "lineage=full"), *world = NULL, *clone = NULL;
        assert_ok(evo_world_save(first, "saved.evo", &error));
        evo_world_destroy(first);
        evo_config *configs[] = {
            configure("saved.evo", "threads=1"),
            configure(subject->name, formatted("%s threads=1 lineage=full", subject->settings))};
        for (size_t i = 0; i < COUNT(configs); i++) {
            const char *rule = subject == &subjects[NET] ? "natural" : "rank"; // nets never select
            long before = malloc_blocks;
            size_t events = 0;
            bool failed = evo_world_create(configs[i], 1, &world, &error)
                          || evo_world_observe(world, 63, count_events, &events, &error)
                          || evo_world_set(world, "selection", rule, &error)
                          || evo_world_step(world, subject->steps / 5, &error)
                          || evo_world_clone(world, &clone, &error);
            long kept = malloc_blocks - before;
            ck_assert_msg(!failed && kept == 0, "%s keeps %ld blocks", subject->name, kept);
            ck_assert_uint_eq(host.bytes, evo_world_memory(world) + evo_world_memory(clone));
            evo_world_destroy(world);
            evo_world_destroy(clone);
            evo_config_destroy(configs[i]);
            ck_assert_uint_eq(host.bytes, 0);
        }
    }
}
END_TEST

START_TEST(what_a_caller_is_handed_outlives_the_allocator)
{
    evo_world *world = hosted(&subjects[ARENA], "lineage=full");
    evo_genome *genome;
    evo_brain *brain;
    evo_tree *tree;
    assert_ok(evo_world_genome(world, 1, &genome, &error));
    assert_ok(evo_world_brain(world, 1, &brain, &error));
    assert_ok(evo_world_tree(world, &tree, &error));
    evo_world_destroy(world);
    ck_assert_uint_eq(host.bytes, 0);
    ck_assert_uint_eq(evo_genome_inputs(genome), evo_brain_inputs(brain));
    evo_genome_destroy(genome);
    evo_brain_destroy(brain);
    evo_tree_destroy(tree);
}
END_TEST

START_TEST(a_genome_that_a_model_keeps_outlives_its_world)
{
    evo_world *world = hosted(&subjects[NET], "");
    wants_champion = true;
    assert_ok(evo_world_step(world, 1, &error));
    evo_world_destroy(world);
    evo_random random = evo_random_seed(1);
    for (int i = 0; i < 100; i++)
        assert_ok(evo_genome_mutate(champion, NULL, &random, &error));
    evo_genome_destroy(champion);
    ck_assert_uint_eq(host.bytes, 0);
}
END_TEST

START_TEST(each_refusal_by_the_host_is_an_error_with_no_leak)
{
    for (const subject *subject = subjects + DRIFT; subject < subjects + COUNT(subjects);
         subject++) {
        evo_config *config = configure(subject->name, "threads=1 lineage=full");
        for (host.refused_call = 1;; host.refused_call++) {
            evo_world *world;
            host.calls = 0;
            bool failed = evo_world_create(config, 1, &world, &error)
                          || evo_world_step(world, 1, &error)
                          || evo_world_reserve(world, 2000, 0, &error);
            evo_world_destroy(world);
            assert_quietly(host.bytes == 0, "refusal %ld leaks", host.refused_call);
            if (host.calls < host.refused_call)
                break;
            assert_quietly(failed && strstr(error.message, "the allocator refused"), "%s",
                           error.message);
        }
        ck_assert_int_gt(host.refused_call, 10);
        evo_config_destroy(config);
    }
}
END_TEST

START_TEST(the_limit_counts_genomes_and_the_reserve)
{
    evo_world *world = hosted(&subjects[NET], "memory_limit=600000");
    assert_fails(evo_world_reserve(world, NETS, 0, &error), EVO_NO_MEMORY, "limit is 600.0 kB");
    assert_fails(evo_world_reserve(world, SIZE_MAX, SIZE_MAX, &error), EVO_NO_MEMORY, "limit");
    assert_ok(evo_world_step(world, 1, &error));
    assert_fails(evo_world_step(world, 1000, &error), EVO_NO_MEMORY, "limit is 600.0 kB");
    ck_assert_uint_le(host.bytes, 600000);
    evo_world_destroy(world);
}
END_TEST

// The host refuses each allocation in turn, which reaches every place where a limit could.
static void assert_refused_spawns_change_nothing(const subject *subject, size_t count)
{
    evo_world *control = hosted(subject, "");
    uint64_t hash = evo_world_hash(control);
    assert_ok(evo_world_spawn(control, subject->group, NULL, count, &error));
    for (long refusal = 1, refused = true; refused; refusal++) {
        evo_world *world = hosted(subject, "");
        size_t births = 0;
        assert_ok(evo_world_observe(world, EVO_EVENT_BIRTH, count_events, &births, &error));
        host.refused_call = host.calls + refusal;
        refused = evo_world_spawn(world, subject->group, NULL, count, &error) == EVO_NO_MEMORY;
        host.refused_call = 0;
        ck_assert(refused || refusal > 1);
        if (refused) {
            ck_assert_msg(evo_world_hash(world) == hash, "%s has changed", subject->name);
            assert_ok(evo_world_spawn(world, subject->group, NULL, count, &error));
        }
        ck_assert_uint_eq(evo_world_hash(world), evo_world_hash(control));
        ck_assert_uint_eq(births, count);
        evo_world_destroy(world);
    }
    evo_world_destroy(control);
}

START_TEST(a_spawn_without_memory_leaves_the_world_sound)
{
    for (const subject *subject = subjects; subject < subjects + NET; subject++)
        assert_refused_spawns_change_nothing(subject, subject->agents / 2);

    evo_world *world = make_world("ecosystem", "abundance=0.1 memory_limit=5000000", 1);
    assert_fails(evo_world_spawn(world, "hare", NULL, 1000000, &error), EVO_NO_MEMORY, "5.0 MB");
    assert_ok(evo_world_step(world, 3, &error));
    evo_world *control = run_world("ecosystem", "abundance=0.1", 1, 3);
    ck_assert_uint_eq(evo_world_hash(world), evo_world_hash(control));
    evo_world_destroy(world);
    evo_world_destroy(control);
}
END_TEST

START_TEST(a_spawn_that_cannot_be_taken_back_fails_the_world)
{
    evo_world *world = hosted(&subjects[NET], "memory_limit=600000");
    assert_fails(evo_world_spawn(world, NULL, NULL, 100000, &error), EVO_NO_MEMORY, "limit");
    // These rows fit, and are counted in another table, but their genomes do not.
    assert_fails(evo_world_spawn(world, NULL, NULL, 3000, &error), EVO_NO_MEMORY, "limit");
    assert_fails(evo_world_step(world, 1, &error), EVO_FAILED, "half changed");
    evo_world_destroy(world);
    ck_assert_uint_eq(host.bytes, 0);
}
END_TEST

START_TEST(an_incomplete_allocator_is_refused)
{
    evo_config *config = configure("critters", "");
    evo_allocator allocator = {0, allocate, NULL, NULL};
    assert_fails(evo_config_set_allocator(config, &allocator, &error), EVO_INVALID, "size is 0");
    allocator.size = sizeof allocator;
    assert_fails(evo_config_set_allocator(config, &allocator, &error), EVO_INVALID,
                 "release is NULL");
    assert_ok(evo_config_set_allocator(config, NULL, &error));
    evo_world *world;
    assert_ok(evo_world_create(config, 1, &world, &error));
    ck_assert_int_eq(host.calls, 0);
    evo_world_destroy(world);
    evo_config_destroy(config);
}
END_TEST

START_TEST(the_example_allocates_nothing_as_it_steps)
{
    setenv("EXAMPLE", build_path("examples/c/embed"), 1);
    ck_assert_int_eq(system("\"$EXAMPLE\" >output"), 0);
    assert_contains(read_file("output"), "; 0 allocations");
}
END_TEST

// ThreadSanitizer is slow, and only the first test has anything for it, so there the list ends.
#ifdef __SANITIZE_THREAD__
enum { FIRST_ONLY = true };
#else
enum { FIRST_ONLY = false };
#endif

TESTS(threads_breed_genomes_in_one_heap,
      FIRST_ONLY ? NULL : a_world_with_a_reserve_allocates_nothing_as_it_steps,
      the_count_sees_the_library_call_malloc, a_world_that_outgrows_its_reserve_runs_on_unchanged,
      all_that_a_world_holds_is_the_hosts_and_is_counted,
      what_a_caller_is_handed_outlives_the_allocator,
      a_genome_that_a_model_keeps_outlives_its_world,
      each_refusal_by_the_host_is_an_error_with_no_leak, the_limit_counts_genomes_and_the_reserve,
      a_spawn_without_memory_leaves_the_world_sound,
      a_spawn_that_cannot_be_taken_back_fails_the_world, an_incomplete_allocator_is_refused,
      the_example_allocates_nothing_as_it_steps)
