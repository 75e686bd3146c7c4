#include "drift.h"
#include "flock.h"

enum { ROOM = 1100 };
static evo_sample samples[ROOM];

static size_t list_samples(const evo_world *world)
{
    size_t count = evo_world_samples(world, samples, ROOM);
    ck_assert_uint_le(count, ROOM);
    return count;
}

static const char *dates_of(const evo_world *world)
{
    evo_buffer text = {0};
    evo_buffer_print(&text, "%s", "");
    for (size_t i = 0, count = list_samples(world); i < count; i++)
        evo_buffer_print(&text, "%s%.0f", i ? " " : "", (double)samples[i].step);
    const char *kept = formatted("%s", text.data);
    evo_buffer_free(&text);
    return kept;
}

START_TEST(rare_group_gets_a_sample_of_its_own_and_stones_get_none)
{
    evo_world *world = make_flock("common=500 rare=3 stones=9 breeds=on fossils=8", 1);
    assert_ok(evo_world_step(world, 25, &error));
    ck_assert_str_eq(dates_of(world), "0 0 10 10 20 20");
    for (const evo_sample *sample = samples; sample < samples + 6; sample++) {
        bool rare = (sample - samples) % 2;
        ck_assert_str_eq(sample->group, rare ? "rare" : "common");
        ck_assert_uint_eq(sample->living, rare ? 3 : 500);
        evo_genome **genomes;
        size_t count;
        assert_ok(evo_world_fossils(world, sample->step, sample->group, &genomes, &count, &error));
        ck_assert(count == sample->count && count == (rare ? 3 : 8));
        for (size_t i = 0; i < count; i++) {
            double loci[FLOCK_LOCI];
            ck_assert_uint_eq(evo_genome_loci(genomes[i], loci, FLOCK_LOCI), FLOCK_LOCI);
            ck_assert(loci[1] == (double)sample->step);
        }
        evo_genomes_destroy(genomes, count);
    }
    ck_assert_uint_eq(evo_world_rows(world, EVO_FOSSIL_TABLE), 33);
    ck_assert(column_of(world, EVO_FOSSIL_TABLE, "fossil_step")[32] == 20);
    ck_assert_uint_eq(evo_world_samples(world, NULL, 0), 6);
    evo_world_destroy(world);
}
END_TEST

START_TEST(dates_thin_out_to_round_numbers_and_memory_stays_bounded)
{
    evo_world *world = make_flock("common=5 fossils=on", 1);
    size_t memory = 0;
    for (uint64_t time = 10; time <= 300000; time += 10) {
        assert_quietly(!evo_world_step(world, 10, &error), "%s", error.message);
        size_t count = evo_world_samples(world, samples, ROOM);
        assert_quietly(count <= 26 && (count > 8 || time < 80) && samples[0].step == 0
                           && 8 * (time - samples[count - 1].step) < time,
                       "at step %.0f the dates are %s", (double)time, dates_of(world));
        if (time == 3000)
            memory = evo_world_memory(world);
        if (time == 20000)
            ck_assert(count == 21 && samples[4].step == 4000 && samples[10].step == 10000
                      && samples[20].step == 20000);
        if (time == 50000)
            ck_assert_str_eq(dates_of(world),
                             "0 5000 10000 15000 20000 25000 30000 35000 40000 45000 50000");
    }
    ck_assert_uint_le(evo_world_memory(world), memory + memory / 4);
    evo_world_destroy(world);
}
END_TEST

START_TEST(fossils_that_outlast_a_thinning_are_as_they_were)
{
    evo_world *world = make_flock("fossils=on", 1);
    evo_genome **before, **after;
    size_t count;
    for (int date = 0; date < 4; date++) {
        plant(world, NULL, 7, 5, 0, 1);
        assert_ok(evo_world_step(world, 10, &error));
    }
    assert_ok(evo_world_fossils(world, 40, NULL, &before, &count, &error));
    assert_ok(evo_world_step(world, 200, &error));
    assert_contains(dates_of(world), "0 20 40 50 ");
    evo_world *next = resumed(flock_registry(), world, "");
    assert_ok(evo_world_fossils(next, 40, NULL, &after, &count, &error));
    ck_assert_uint_eq(count, 28);
    for (size_t i = 0; i < count; i++)
        ck_assert(evo_genome_equal(after[i], before[i]));
    evo_genomes_destroy(before, count);
    evo_genomes_destroy(after, count);
    evo_world_destroy(next);
    evo_world_destroy(world);
}
END_TEST

START_TEST(fixed_interval_holds_for_a_thousand_dates)
{
    evo_world *world = make_flock("common=1 fossils=1 fossil_interval=7", 1);
    assert_ok(evo_world_step(world, 7000, &error));
    ck_assert(list_samples(world) == 1001 && samples[3].step == 21);
    assert_ok(evo_world_step(world, 14, &error));
    ck_assert(list_samples(world) == 602 && samples[3].step == 35);
    evo_world_destroy(world);
}
END_TEST

START_TEST(interval_that_is_set_later_drops_no_earlier_date)
{
    evo_world *world = make_flock("common=1 fossils=1", 1);
    assert_ok(evo_world_step(world, 25, &error));
    evo_world *later = resumed(flock_registry(), world, "fossil_interval=7");
    assert_ok(evo_world_step(later, 10, &error));
    ck_assert_str_eq(dates_of(later), "0 10 20 28 35");
    evo_world_destroy(later);
    evo_world_destroy(world);
}
END_TEST

START_TEST(interval_of_a_record_that_is_off_is_refused_unless_a_snapshot_set_it)
{
    evo_world *world;
    assert_fails(try_world(NULL, "arena", "fossil_interval=7", 1, &world), EVO_INVALID,
                 "fossil_interval is 7, but can have no effect while fossils is off");
    assert_fails(try_world(NULL, "arena", "fossils=on species_interval=7", 1, &world), EVO_INVALID,
                 "set species_gap=on as well");
    world = make_flock("common=1 fossil_interval=7 fossils=1", 1);
    evo_world *later = resumed(flock_registry(), world, "fossils=off");
    ck_assert_str_eq(evo_world_get(later, "fossils"), "0");
    evo_world_destroy(later);
    evo_world_destroy(world);
}
END_TEST

// Each of 20 agents is in a sample of 5 with chance 1/4, so over 1,000 dates its count has a
// deviation of 13.7.
START_TEST(every_agent_is_as_likely_to_be_sampled)
{
    evo_world *world = make_flock("common=20 fossils=5 fossil_interval=1", 1);
    assert_ok(evo_world_step(world, 999, &error));
    double times[21] = {0};
    const double *ids = column_of(world, EVO_FOSSIL_TABLE, "id");
    ck_assert_uint_eq(evo_world_rows(world, EVO_FOSSIL_TABLE), 5000);
    for (size_t i = 0; i < 5000; i++)
        times[(size_t)ids[i]]++;
    for (size_t id = 1; id <= 20; id++)
        ck_assert_double_eq_tol(times[id], 250, 4 * 13.7);
    evo_world_destroy(world);
}
END_TEST

START_TEST(founders_are_those_who_begin_the_first_step)
{
    evo_world *world = make_flock("common=2 fossils=on", 1);
    ck_assert(list_samples(world) == 1 && samples[0].count == 2);
    plant(world, "rare", 4, 5, 0, 0);
    assert_ok(evo_world_step(world, 1, &error));
    ck_assert(list_samples(world) == 2 && samples[1].step == 0 && samples[1].count == 4);
    evo_world_destroy(world);
}
END_TEST

START_TEST(missing_fossils_are_refused_with_what_there_is)
{
    evo_genome **genomes;
    size_t count;
    evo_world *world = make_flock("common=2", 1);
    assert_fails(evo_world_fossils(world, 0, NULL, &genomes, &count, &error), EVO_INVALID,
                 "no fossils; set fossils to on");
    evo_world_destroy(world);
    world = make_flock("common=2 rare=1 fossils=on", 1);
    assert_ok(evo_world_step(world, 25, &error));
    assert_fails(evo_world_fossils(world, 14, NULL, &genomes, &count, &error), EVO_INVALID,
                 "no fossils of step 14; the nearest dates are 10 and 20");
    assert_fails(evo_world_fossils(world, 25, NULL, &genomes, &count, &error), EVO_INVALID,
                 "the nearest date is 20");
    assert_fails(evo_world_fossils(world, 10, "rar", &genomes, &count, &error), EVO_INVALID,
                 "did you mean \"rare\"");
    ck_assert(!genomes && count == 0);
    assert_ok(evo_world_fossils(world, 10, NULL, &genomes, &count, &error));
    ck_assert_uint_eq(count, 3);
    evo_genomes_destroy(genomes, count);
    evo_world_destroy(world);
    assert_fails(try_world(flock_registry(), "flock", "fossils=-1", 1, &world), EVO_INVALID,
                 "fossils");
}
END_TEST

START_TEST(model_may_keep_them_by_default_or_have_a_parameter_of_that_name)
{
    evo_model_def model = drift_model;
    model.fossils = 7;
    evo_registry *registry = registry_with(&model);
    evo_world *world;
    assert_ok(try_world(registry, "drift", "", 1, &world));
    ck_assert(list_samples(world) == 1 && samples[0].count == 7 && !samples[0].group[0]);
    evo_world_destroy(world);
    assert_ok(try_world(registry, "drift", "fossils=off", 1, &world));
    evo_world *next = resumed(registry, world, "");
    ck_assert_str_eq(evo_world_get(next, "fossils"), "0");
    evo_world_destroy(next);
    evo_world_destroy(world);
    evo_registry_destroy(registry);

    const evo_param params[] = {{"fossils", EVO_INTEGER, offsetof(drift, size), 20, 1, .max = 99}};
    model = drift_model;
    model.params = (evo_array)EVO_ARRAY(params);
    model.presets.count = 0;
    registry = registry_with(&model);
    assert_ok(try_world(registry, "drift", "fossils=3", 1, &world));
    next = resumed(registry, world, "");
    ck_assert(evo_world_population(next) == 3 && list_samples(next) == 0);
    ck_assert_str_eq(evo_world_get(next, "fossils"), "3");
    evo_world_destroy(next);
    evo_world_destroy(world);
    evo_registry_destroy(registry);
}
END_TEST

START_TEST(resumed_run_may_begin_or_drop_them)
{
    evo_world *world = make_flock("common=4", 1);
    assert_ok(evo_world_step(world, 13, &error));
    evo_world *with = resumed(flock_registry(), world, "fossils=on");
    assert_ok(evo_world_step(with, 20, &error));
    ck_assert_str_eq(dates_of(with), "13 20 30");
    evo_world *without = resumed(flock_registry(), with, "fossils=off");
    ck_assert(list_samples(without) == 0 && evo_world_hash(without) == evo_world_hash(with));
    evo_world_destroy(without);
    evo_world_destroy(with);
    evo_world_destroy(world);
}
END_TEST

TESTS(interval_of_a_record_that_is_off_is_refused_unless_a_snapshot_set_it,
      interval_that_is_set_later_drops_no_earlier_date,
      rare_group_gets_a_sample_of_its_own_and_stones_get_none,
      dates_thin_out_to_round_numbers_and_memory_stays_bounded,
      fossils_that_outlast_a_thinning_are_as_they_were, fixed_interval_holds_for_a_thousand_dates,
      every_agent_is_as_likely_to_be_sampled, founders_are_those_who_begin_the_first_step,
      missing_fossils_are_refused_with_what_there_is,
      model_may_keep_them_by_default_or_have_a_parameter_of_that_name,
      resumed_run_may_begin_or_drop_them)
