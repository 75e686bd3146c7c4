// What the engine does for a user's own model, and what it refuses of one.
#include "drift.h"
#include "worlds.h"

#include <fenv.h>

static evo_world *world;

static void create(const evo_model_def *model, const char *settings)
{
    evo_registry *registry = registry_with(model);
    evo_world_destroy(world);
    assert_ok(try_world(registry, "drift", settings, 1, &world));
    evo_registry_destroy(registry);
}

static evo_status try_model(evo_model_def model)
{
    evo_registry *registry;
    assert_ok(evo_registry_create(&registry, &error));
    evo_status status = evo_registry_add_model(registry, &model, &error);
    evo_registry_destroy(registry);
    return status;
}

static evo_status try_param(evo_param param)
{
    evo_model_def model = drift_model;
    model.params = (evo_array){&param, 1, sizeof param};
    model.presets = (evo_array){0};
    return try_model(model);
}

START_TEST(mistaken_declarations_are_refused)
{
    assert_ok(try_param((evo_param){"rate", EVO_REAL, .max = 1}));
    assert_fails(try_param((evo_param){"Rate", EVO_REAL, .max = 1}), EVO_INVALID,
                 "\"Rate\" is not 1 to 63");
    assert_fails(try_param((evo_param){"seed", EVO_REAL, .max = 1}), EVO_INVALID,
                 "one of the engine's keys");
    assert_fails(try_param((evo_param){"selection", EVO_REAL, .max = 1}), EVO_INVALID,
                 "declared twice");
    assert_fails(try_param((evo_param){"rate", EVO_REAL, .initial = 2, .max = 1}), EVO_INVALID,
                 "rate is \"2\"");
    assert_fails(try_param((evo_param){"rate", EVO_REAL, sizeof(drift), .max = 1}), EVO_INVALID,
                 "an `at` that does not suit");
    assert_fails(try_param((evo_param){"rate", EVO_REAL, offsetof(drift, x), .max = 1}),
                 EVO_INVALID, "model \"drift\": \"rate\" and \"x\" share a field");
    evo_model_def model = drift_model;
    model.params.count = 1;
    assert_fails(try_model(model), EVO_INVALID,
                 "preset \"sweep\": unknown parameter \"advantage\"");
    model.tables.item_size = 8;
    assert_fails(try_model(model), EVO_INVALID, "EVO_ARRAY");
    model.size = 0;
    assert_fails(try_model(model), EVO_INVALID, "sizeof(evo_model_def)");
}
END_TEST

START_TEST(descriptors_from_a_later_version_are_read_by_their_size)
{
    struct {
        evo_preset preset;
        double later_field;
    } presets[] = {{{"one", "size=1", ""}, 1}, {{"two", "size=2", ""}, 2}};
    evo_model_def model = drift_model;
    model.presets = (evo_array)EVO_ARRAY(presets);
    create(&model, "preset=two");
    ck_assert_uint_eq(evo_world_population(world), 2);
}
END_TEST

START_TEST(columns_statistics_and_csv_follow_the_declarations)
{
    create(&drift_model, "size=4 motto==a,\"b\"");
    ck_assert(statistic_of(world, "allele_mean") == 0.5 && statistic_of(world, "allele_sd") == 0.5);
    assert_ok(evo_world_kill(world, (uint64_t[]){3, 1, 3}, 3, &error));
    assert_fails(evo_world_kill(world, (uint64_t[]){2, 3}, 2, &error), EVO_INVALID,
                 "no living agent has id 3");
    ck_assert(statistic_of(world, "deaths_removed") == 2
              && statistic_of(world, "allele_mean") == 1);

    evo_buffer csv = {0};
    assert_ok(evo_world_write_csv(world, NULL, true, &csv, &error));
    assert_contains(
        csv.data,
        "id,allele,x,marks_0,marks_1,name,parent,mate,founder,born,generation,children\n2,B,0.");
    assert_contains(csv.data, ",0,0.5,\"'=a,\"\"b\"\"\",0,0,4,0,0,0\n");
    evo_buffer_free(&csv);

    uint64_t ids[2];
    assert_ok(evo_world_read(world, NULL, "id", EVO_U64, ids, 2, &error));
    ck_assert(ids[0] == 2 && ids[1] == 4);
    assert_fails(evo_world_read(world, NULL, "marks", EVO_F64, ids, 2, &error), EVO_INVALID,
                 "has 4 numbers, but there is room for 2");
    assert_fails(evo_world_read(world, NULL, "x", EVO_U8, ids, 2, &error), EVO_INVALID,
                 "cannot be read as");
    assert_fails(evo_world_read(world, NULL, "alele", EVO_U8, ids, 2, &error), EVO_INVALID,
                 "did you mean \"allele\"?");
    assert_ok(try_command(world, "entitle", "as=trial"));
    ck_assert_str_eq(evo_world_read_text(world, "notes", "title", 0), "trial");
    ck_assert_ptr_null(evo_world_read_text(world, NULL, "name", 2));
}
END_TEST

static void add_in_parallel(evo_step *step, size_t begin, size_t end, void *context)
{
    (void)context;
    evo_step_add(step, 0, end - begin);
}

static void misbehave(evo_step *step)
{
    size_t picked;
    switch (*(const int *)evo_step_user(step)) {
    case 0:
        evo_step_parallel(step, 100000, add_in_parallel, NULL);
        break;
    case 1:
        evo_step_add(step, 1, 1);
        break;
    case 2:
        evo_step_add_child(step, 20, EVO_NO_ROW);
        break;
    case 3:
        evo_step_remove(step, 0, (const uint8_t[20]){9});
        break;
    case 4:
        evo_step_size_column(step, 0, "marks", 9);
        break;
    case 5:
        evo_step_select(step,
                        &(evo_candidates){sizeof(evo_candidates), 0, (size_t[]){1, 1},
                                          (double[]){1, 1}, 2, 1, .rule = "rank"},
                        &picked);
        break;
    default:
        evo_step_encounter(step, 1, 0, 1, 0);
    }
    evo_step_fail(step, EVO_IO, "a later failure, which must not count");
}

START_TEST(misused_call_fails_the_world_for_good)
{
    static const char *const complaints[] = {
        "in a parallel phase", "no table of rows", "not among the 20 rows", "gave fate 9",
        "outside `layout`",    "not ascending",    "declares only 1"};
    for (int fault = 0; fault < (int)COUNT(complaints); fault++) {
        evo_model_def model = drift_model;
        model.step = misbehave;
        model.user = &fault;
        create(&model, "");
        assert_fails(evo_world_step(world, 5, &error), EVO_CALLBACK, complaints[fault]);
        evo_world *copy;
        assert_fails(evo_world_step(world, 1, &error), EVO_FAILED, "half changed after step 0");
        assert_fails(evo_world_clone(world, &copy, &error), EVO_FAILED, "");
        assert_fails(evo_world_save(world, "half.evo", &error), EVO_FAILED, "");
    }
}
END_TEST

static evo_status meddle(const evo_selection *selection, size_t *picks, size_t *picked, void *user,
                         evo_error *problem)
{
    (void)selection, (void)user, (void)problem;
    evo_world *copy;
    assert_fails(evo_world_step(world, 1, &error), EVO_BUSY, "inside its own callback");
    assert_fails(evo_world_set(world, "advantage", "1", &error), EVO_BUSY, "");
    assert_fails(evo_world_clone(world, &copy, &error), EVO_BUSY, "");
    evo_world_destroy(world);
    evo_world_stop(world);
    memset(picks, 0, *picked * sizeof *picks);
    return EVO_OK;
}

START_TEST(callback_can_stop_its_world_but_not_change_it)
{
    create(&drift_model, "");
    evo_selector *selector;
    assert_ok(evo_selector_create_custom(meddle, NULL, &selector, &error));
    assert_ok(evo_world_set_selector(world, selector, &error));
    evo_selector_destroy(selector);
    assert_fails(evo_world_step(world, 10, &error), EVO_STOPPED, "after step 1");
    ck_assert(mean_of(world, "parent") == 1);
    assert_ok(evo_world_set_selector(world, NULL, &error));
    assert_ok(evo_world_step(world, 10, &error));
    ck_assert_uint_eq(evo_world_time(world), 11);
}
END_TEST

START_TEST(clone_goes_the_same_way_until_it_is_reseeded)
{
    create(&drift_model, "");
    evo_world *copy;
    assert_ok(evo_world_clone(world, &copy, &error));
    for (int branched = 0; branched < 2; branched++) {
        assert_ok(evo_world_step(world, 3, &error));
        assert_ok(evo_world_step(copy, 3, &error));
        ck_assert_int_eq(mean_of(world, "x") != mean_of(copy, "x"), branched);
        assert_ok(evo_world_reseed(copy, 2, &error));
    }
    evo_world_destroy(copy);
}
END_TEST

START_TEST(hosts_rounding_mode_is_set_aside_and_restored)
{
    evo_world *plain = run_world("critters", "mutation_rate=0.3", 1, 50);
    fesetround(FE_UPWARD);
    world = run_world("critters", "mutation_rate=0.3", 1, 50);
    volatile double one = 1, tiny = 0x1p-60;
    ck_assert(one + tiny > 1);
    ck_assert_uint_eq(evo_world_hash(world), evo_world_hash(plain));
    evo_world_destroy(plain);
}
END_TEST

// Checks the contest against its definition, with few prizes and with many.
static void hold_contests(evo_step *step)
{
    enum { CLAIMS = 600 };
    const drift *d = evo_step_state(step);
    evo_random random = evo_step_random(step, 0, 0);
    evo_claim claims[CLAIMS], winners[CLAIMS];
    uint64_t tickets[CLAIMS], prizes = UINT64_C(1) << evo_step_time(step);
    for (size_t i = 0; i < CLAIMS; i++) {
        claims[i].prize = evo_random_below(&random, prizes) << 20;
        claims[i].row = (uint32_t)evo_random_below(&random, d->agents.count);
        claims[i].attempt = (uint32_t)evo_random_below(&random, 2);
        evo_random stream = evo_step_random(step, 7, d->agents.id[claims[i].row]);
        stream = evo_random_branch(&stream, claims[i].attempt);
        tickets[i] = evo_random_bits(&stream);
    }
    size_t count = 0;
    for (size_t i = 0; i < CLAIMS; i++) {
        bool beaten = false;
        for (size_t j = 0; j < CLAIMS; j++)
            beaten |= claims[j].prize == claims[i].prize
                      && (tickets[j] < tickets[i] || (tickets[j] == tickets[i] && j < i));
        winners[count] = claims[i];
        count += !beaten;
    }
    ck_assert_uint_eq(evo_step_contest(step, 7, claims, CLAIMS), count);
    ck_assert_mem_eq(claims, winners, count * sizeof *claims);
}

START_TEST(contest_keeps_the_lowest_ticket_for_each_prize)
{
    evo_model_def model = drift_model;
    model.step = hold_contests;
    create(&model, "");
    assert_ok(evo_world_step(world, 20, &error));
}
END_TEST

START_TEST(plugin_adds_its_model_and_selector_or_nothing)
{
    evo_registry *registry = registry_with(&drift_model);
    const char *plugin = formatted("%s", build_path("tests/model/libdrift.so"));
    assert_fails(evo_registry_load_plugin(registry, plugin, &error), EVO_CALLBACK,
                 "already a model \"drift\"");
    assert_fails(try_world(registry, "drift", "selection=eldest", 1, &world), EVO_INVALID,
                 "unknown selector");
    evo_registry_destroy(registry);

    assert_ok(evo_registry_create(&registry, &error));
    assert_fails(evo_registry_load_plugin(registry, write_file("text.so", "text"), &error),
                 EVO_BAD_FILE, "text.so");
    assert_fails(evo_registry_load_plugin(registry, build_path("lib/libevosim.so"), &error),
                 EVO_BAD_FILE, "no evo_plugin_v1");
    assert_ok(evo_registry_load_plugin(registry, plugin, &error));
    assert_ok(evo_registry_load_plugin(registry, plugin, &error));
    assert_ok(try_world(registry, "drift", "selection=eldest", 1, &world));
    evo_registry_destroy(registry);
    assert_ok(evo_world_step(world, 1, &error));
    ck_assert(mean_of(world, "parent") == 1);
}
END_TEST

START_TEST(model_hides_a_built_in_one_of_its_name_but_no_other)
{
    evo_model_def model = drift_model;
    model.name = "critters";
    evo_registry *registry = registry_with(&model);
    ck_assert_ptr_nonnull(registry);
    size_t listed = 0, namesakes = 0;
    for (const evo_model *each; (each = evo_registry_model(registry, listed)); listed++)
        namesakes += strcmp(evo_model_name(each), "critters") == 0;
    ck_assert(namesakes == 1 && world_name(listed - 1) && !world_name(listed));
    evo_world *world;
    assert_ok(try_world(registry, "critters", "size=7", 1, &world));
    ck_assert_uint_eq(evo_world_population(world), 7);
    assert_fails(evo_registry_add_model(registry, &model, &error), EVO_INVALID,
                 "already a model \"critters\"");
    evo_world_destroy(world);
    evo_registry_destroy(registry);
}
END_TEST

TESTS(model_hides_a_built_in_one_of_its_name_but_no_other, mistaken_declarations_are_refused,
      descriptors_from_a_later_version_are_read_by_their_size,
      columns_statistics_and_csv_follow_the_declarations, misused_call_fails_the_world_for_good,
      callback_can_stop_its_world_but_not_change_it, clone_goes_the_same_way_until_it_is_reseeded,
      hosts_rounding_mode_is_set_aside_and_restored, contest_keeps_the_lowest_ticket_for_each_prize,
      plugin_adds_its_model_and_selector_or_nothing)
