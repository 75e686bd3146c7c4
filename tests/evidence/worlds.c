// Contests and knock-outs in every built-in world.
#include "findings.h"

#include <stdlib.h>

static double digest(void)
{
    double sum = 0;
    for (size_t i = 0; i < finding_count(); i++)
        sum = 3 * sum + evo_evidence_finding(evidence, i)->own
              - evo_evidence_finding(evidence, i)->other / 7;
    return sum;
}

static evo_status count_calls(evo_world *world, const evo_event *events, size_t count, void *calls,
                              evo_error *problem)
{
    (void)world, (void)events, (void)count, (void)problem;
    ++*(int *)calls;
    return EVO_OK;
}

static evo_status try_either(evo_world *world, bool contest, uint64_t seed)
{
    const evo_trial *trial = TRIAL(.steps = 12, .replicates = 2, .seed = seed);
    const char *first = evo_model_sense(evo_world_model(world), 0);
    const char *third = evo_model_sense(evo_world_model(world), 2);
    return contest ? evo_world_contest(world, NULL, 0, trial, anew(), &error)
                   : evo_world_knock_out(world, NULL, first, third, trial, anew(), &error);
}

START_TEST(findings_are_the_same_on_any_threads_and_leave_the_world_alone)
{
    for (size_t i = 0; world_name(i / 2); i++) {
        const char *name = world_name(i / 2);
        bool contest = i % 2;
        const char *own = !contest && strcmp(name, "lifelets") == 0 ? "races=evolver" : "";
        evo_world *world = run_world(
            name, formatted("threads=1 lineage=full fossils=on species_gap=on %s", own), 1, 9);
        uint64_t hash = evo_world_hash(world);
        int calls = 0;
        assert_ok(evo_world_observe(world, EVO_EVENT_BIRTH, count_calls, &calls, &error));
        if (contest && strcmp(name, "arena") == 0) {
            assert_fails(try_either(world, contest, 0), EVO_INVALID, "cannot stop mutation");
        } else if (!contest && !evo_model_sense(evo_world_model(world), 0)) {
            assert_fails(try_either(world, contest, 0), EVO_INVALID, "no senses to knock out");
        } else {
            assert_ok(try_either(world, contest, 0));
            double first = digest();
            assert_ok(evo_world_set(world, "threads", "3", &error));
            assert_ok(try_either(world, contest, 0));
            ck_assert_msg(digest() == first, "%s", name);
        }
        ck_assert(evo_world_hash(world) == hash && calls == 0);
        evo_world_destroy(world);
    }
}
END_TEST

// Children of the same mother and no father are then her copies, so no genome is new.
START_TEST(declared_settings_do_stop_mutation)
{
    const char *const worlds[][3] = {
        {"blobs", "preset=no_mutation recombination=0", "recombination=0"},
        {"lifelets", "preset=no_mutation", ""},
        {"critters", "mutation=0", ""}};
    for (size_t i = 0; i < 2 * COUNT(worlds); i++) {
        evo_world *world = make_world(worlds[i / 2][0], worlds[i / 2][1 + i % 2], 1);
        evo_genome **early, **late;
        size_t founders, living, new = 0;
        assert_ok(evo_world_genomes(world, NULL, NULL, &early, &founders, NULL, &error));
        assert_ok(evo_world_step(world, 500, &error));
        assert_ok(evo_world_genomes(world, NULL, NULL, &late, &living, NULL, &error));
        for (size_t each = 0; each < living; each++) {
            size_t match = 0;
            while (match < founders && !evo_genome_equal(early[match], late[each]))
                match++;
            new += match == founders;
        }
        ck_assert_msg((new > 0) == i % 2, "%s has %zu new genomes", worlds[i / 2][0], new);
        evo_genomes_destroy(early, founders);
        evo_genomes_destroy(late, living);
        evo_world_destroy(world);
    }
}
END_TEST

// The schedule would kill all that a copy of the world holds.
START_TEST(copies_do_not_follow_the_schedule)
{
    write_file("doom.json", "{\"world\": \"critters\", \"schedule\": [{\"step\": 2, \"set\": "
                            "{\"max_age\": 1}}]}");
    evo_world *world = make_world("doom.json", "", 1);
    assert_ok(try_either(world, false, 0));
    ck_assert_uint_eq(found("all", "share").extinct, 0);
    assert_ok(evo_world_step(world, 12, &error));
    ck_assert_uint_eq(evo_world_population(world), 0);
    evo_world_destroy(world);
}
END_TEST

// Nothing grows here, so critters live only by what the ground held.
START_TEST(ground_is_new_unless_it_is_kept)
{
    evo_world *world = make_world("critters", "start_food=0 food_per_step=0 corpse_energy=0", 1);
    assert_ok(try_command(world, "paint", "x=0 y=0 radius=1000 with=food"));
    double left[2];
    for (int keeps = 0; keeps < 2; keeps++) {
        assert_ok(evo_world_contest(world, NULL, 0, TRIAL(.steps = 100, .keep_ground = keeps),
                                    anew(), &error));
        left[keeps] = found("all", "share").own;
    }
    ck_assert_double_gt(left[1], left[0]);
    evo_world_destroy(world);
}
END_TEST

START_TEST(evolved_critters_need_their_eyes)
{
    evo_world *world = run_world("critters", "", 1, 3000);
    const evo_trial *trial = TRIAL(.steps = 150);
    assert_ok(evo_world_knock_out(world, NULL, NULL, "colour,distance", trial, anew(), &error));
    evo_finding scrambled = found("all", "share");
    assert_ok(evo_world_knock_out(world, NULL, NULL, NULL, trial, anew(), &error));
    ck_assert_double_lt(scrambled.high, fmin(0.5, found("all", "share").low));
    evo_world_destroy(world);
}
END_TEST

START_TEST(any_memory_limit_gives_the_findings_or_a_clean_failure)
{
    int failures = 0, successes = 0;
    for (int limit = 100000; successes < 4; limit += limit / 16) {
        evo_world *world;
        if (try_world(NULL, "critters", formatted("memory_limit=%d", limit), 1, &world))
            continue;
        for (int contest = 0; contest < 2; contest++) {
            evo_status status = try_either(world, contest, 0);
            ck_assert(status == (evidence ? EVO_OK : EVO_NO_MEMORY));
            ++*(status ? &failures : &successes);
        }
        evo_world_destroy(world);
    }
    ck_assert_int_gt(failures, 0);
}
END_TEST

TESTS(findings_are_the_same_on_any_threads_and_leave_the_world_alone,
      declared_settings_do_stop_mutation, copies_do_not_follow_the_schedule,
      ground_is_new_unless_it_is_kept, evolved_critters_need_their_eyes,
      any_memory_limit_gives_the_findings_or_a_clean_failure)
