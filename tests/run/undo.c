// A failure or a refusal keeps all that was finished, and the world stays usable.
#include "drift.h"
#include "worlds.h"

static const struct subject {
    const char *name, *settings;
    uint64_t steps;
} subjects[] = {
    {"critters", "lineage=full", 150},
    {"blobs", "spawn_base=100 spawn_per_size=0 lifespan=60 lineage=full", 150},
    {"ecosystem", "abundance=0.1 lineage=full", 8},
    {"arena", "max_attempt_time=1 steps_per_second=10 spawn_rate=9 lineage=full", 400},
    {"lifelets",
     "world_radius=400 founders=2 birth_threshold=60 max_age=40 max_age_jitter=20 lineage=full",
     100},
};

typedef struct chooser {
    long calls, failures;
    bool flaky;
    uint64_t failed_at; // so that each step succeeds at its second try
    evo_world *world;
} chooser;

static evo_status choose(const evo_selection *selection, size_t *picks, size_t *picked, void *user,
                         evo_error *problem)
{
    chooser *c = user;
    if (c->flaky && ++c->calls % 2 == 0 && c->failed_at != evo_world_time(c->world) + 1) {
        c->failed_at = evo_world_time(c->world) + 1;
        c->failures++;
        return evo_error_set(problem, EVO_CALLBACK, "not now");
    }
    *picked = selection->repeats || *picked < selection->count ? *picked : selection->count;
    for (size_t i = 0; i < *picked; i++)
        picks[i] = i % selection->count;
    return EVO_OK;
}

static evo_status count_events(evo_world *world, const evo_event *events, size_t count, void *user,
                               evo_error *problem)
{
    (void)events, (void)problem;
    *(size_t *)user += count + evo_world_rows(world, "dead");
    return EVO_OK;
}

static void start(chooser *c, const char *name, const char *settings, size_t *events)
{
    evo_selector *selector;
    c->world = make_world(name, settings, 1);
    assert_ok(evo_selector_create_custom(choose, c, &selector, &error));
    assert_ok(evo_world_set_selector(c->world, selector, &error));
    assert_ok(evo_world_observe(c->world, 63, count_events, events, &error));
    evo_selector_destroy(selector);
}

static bool same_snapshots(const evo_world *a, const evo_world *b)
{
    evo_buffer one = {0}, other = {0};
    assert_ok(evo_world_write_snapshot(a, &one, &error));
    assert_ok(evo_world_write_snapshot(b, &other, &error));
    bool same = one.size == other.size && memcmp(one.data, other.data, one.size) == 0;
    evo_buffer_free(&one);
    evo_buffer_free(&other);
    return same;
}

START_TEST(step_whose_selector_fails_is_taken_back_in_every_world)
{
    for (const struct subject *s = subjects; s < subjects + COUNT(subjects); s++) {
        chooser steady = {0}, flaky = {.flaky = true};
        size_t events[2] = {0};
        start(&steady, s->name, formatted("%s rollback=off", s->settings), &events[0]);
        start(&flaky, s->name, s->settings, &events[1]);
        assert_ok(evo_world_step(steady.world, s->steps, &error));
        while (evo_world_time(flaky.world) < s->steps) {
            uint64_t hash = evo_world_hash(flaky.world);
            evo_status status = evo_world_step(flaky.world, 1, &error);
            assert_quietly(!status
                               || (status == EVO_CALLBACK && evo_world_hash(flaky.world) == hash),
                           "%s: %s", s->name, error.message);
        }
        ck_assert_msg(flaky.failures > 2, "%s failed %ld times", s->name, flaky.failures);
        ck_assert_msg(same_snapshots(flaky.world, steady.world), "%s differs", s->name);
        ck_assert_uint_eq(events[0], events[1]);
        evo_world_destroy(steady.world);
        evo_world_destroy(flaky.world);
    }
}
END_TEST

START_TEST(without_rollback_such_a_step_fails_the_world)
{
    chooser flaky = {.flaky = true};
    size_t events = 0;
    start(&flaky, "critters", "rollback=off", &events);
    assert_fails(evo_world_step(flaky.world, 500, &error), EVO_CALLBACK, "not now");
    assert_fails(evo_world_step(flaky.world, 1, &error), EVO_FAILED, "half changed");
    evo_world_destroy(flaky.world);
}
END_TEST

static void entitle_then_fail(evo_step *step, const void *arguments)
{
    (void)arguments;
    drift *d = evo_step_state(step);
    evo_step_set_text(step, &d->title, "spoilt");
    d->x[0] = 0.25;
    evo_step_remove(step, 0, (const uint8_t[20]){0, 1});
    evo_step_fail(step, EVO_CALLBACK, "too late");
}

START_TEST(model_that_asks_for_rollback_may_fail_anywhere_in_a_command)
{
    static const evo_command commands[] = {{"spoil", entitle_then_fail, .help = "Fails"}};
    evo_model_def model = drift_model;
    model.commands = (evo_array)EVO_ARRAY(commands);
    model.rollback = true;
    evo_registry *registry = registry_with(&model);
    evo_world *world, *control;
    assert_ok(try_world(registry, "drift", "lineage=full", 1, &world));
    assert_ok(evo_world_step(world, 3, &error));
    assert_ok(evo_world_clone(world, &control, &error));
    assert_fails(try_command(world, "spoil", ""), EVO_CALLBACK, "too late");
    ck_assert(same_snapshots(world, control));
    evo_world_destroy(world);
    evo_world_destroy(control);
    evo_registry_destroy(registry);
}
END_TEST

START_TEST(command_that_does_not_fit_in_memory_changes_nothing)
{
    evo_world *world = make_world("ecosystem", "abundance=0.1 memory_limit=1e8", 1);
    evo_world *control = make_world("ecosystem", "abundance=0.1", 1);
    assert_fails(try_command(world, "spawn", "species=hare count=1000000"), EVO_NO_MEMORY,
                 "100.0 MB");
    ck_assert(same_snapshots(world, control));
    evo_world_destroy(world);
    evo_world_destroy(control);
}
END_TEST

START_TEST(scheduled_entry_that_does_not_fit_stays_due_for_a_larger_machine)
{
    write_file("s.json",
               "{\"world\": \"ecosystem\", \"params\": {\"abundance\": 0.1}, \"schedule\":"
               "[{\"step\": 2, \"spawn\": 30000, \"group\": \"hare\"}]}");
    evo_world *world = make_world("s.json", "memory_limit=5e6", 1);
    for (int attempt = 0; attempt < 2; attempt++)
        assert_fails(evo_world_step(world, 3, &error), EVO_NO_MEMORY, "the schedule, at step 2");
    assert_ok(evo_world_save(world, "s.evo", &error));
    evo_world_destroy(world);
    world = run_world("s.evo", "", 1, 1);
    evo_world *control = run_world("s.json", "", 1, 3);
    ck_assert_uint_eq(evo_world_hash(world), evo_world_hash(control));
    evo_world_destroy(world);
    evo_world_destroy(control);
}
END_TEST

START_TEST(population_that_grows_to_the_memory_limit_can_still_be_saved)
{
    static const char settings[] = "width=256 height=256 food_per_step=300 threads=1";
    for (int megabytes = 2; megabytes <= 8; megabytes += 2) {
        evo_world *world =
            make_world("critters", formatted("%s memory_limit=%de6", settings, megabytes), 1);
        assert_fails(evo_world_step(world, 5000, &error), EVO_NO_MEMORY, "the limit is");
        evo_world *control = run_world("critters", settings, 1, evo_world_time(world));
        ck_assert(same_snapshots(world, control));
        evo_world_destroy(world);
        evo_world_destroy(control);
    }
}
END_TEST

START_TEST(world_gives_back_the_memory_of_a_crowd_that_has_gone)
{
    enum { CROWD = 20000 };
    static uint64_t ids[CROWD];
    evo_world *worlds[2];
    for (int reserved = 0; reserved < 2; reserved++) {
        evo_world *world = worlds[reserved] = run_world("critters", "width=256 height=256", 1, 4);
        size_t before = evo_world_memory(world), natives = evo_world_population(world);
        if (reserved)
            assert_ok(evo_world_reserve(world, CROWD + natives, 0, &error));
        assert_ok(evo_world_spawn(world, NULL, NULL, CROWD, &error));
        const double *all = column_of(world, NULL, "id");
        for (size_t i = 0; i < CROWD; i++)
            ids[i] = (uint64_t)all[i + natives / 2];
        assert_ok(evo_world_kill(world, ids, CROWD, &error));
        assert_ok(evo_world_step(world, 30, &error));
        ck_assert((evo_world_memory(world) < before + before / 2) == !reserved);
    }
    ck_assert_uint_eq(evo_world_hash(worlds[0]), evo_world_hash(worlds[1]));
    evo_world_destroy(worlds[0]);
    evo_world_destroy(worlds[1]);
}
END_TEST

TESTS(step_whose_selector_fails_is_taken_back_in_every_world,
      without_rollback_such_a_step_fails_the_world,
      model_that_asks_for_rollback_may_fail_anywhere_in_a_command,
      command_that_does_not_fit_in_memory_changes_nothing,
      scheduled_entry_that_does_not_fit_stays_due_for_a_larger_machine,
      population_that_grows_to_the_memory_limit_can_still_be_saved,
      world_gives_back_the_memory_of_a_crowd_that_has_gone)
