// Users' races: adding them, running them, and the tournament.
#include "stage.h"

#include <math.h>

static evo_world *world_with(const evo_race *race, const char *settings)
{
    evo_registry *registry;
    evo_world *world;
    assert_ok(evo_registry_create(&registry, &error));
    assert_ok(evo_registry_add_race(registry, race, &error));
    assert_ok(try_world(registry, "lifelets", settings, 1, &world));
    evo_registry_destroy(registry);
    return world;
}

static evo_status rest(const evo_race_batch *batch, void *user, evo_error *problem)
{
    (void)batch, (void)user, (void)problem;
    return EVO_OK;
}

START_TEST(unsound_race_is_refused)
{
    evo_registry *registry;
    assert_ok(evo_registry_create(&registry, &error));
    const struct {
        evo_race race;
        const char *words;
    } cases[] = {
        {{0, "idle", .decide = rest}, "`size`"},
        {{sizeof(evo_race), .name = "idle"}, "no `decide`"},
        {{sizeof(evo_race), "idle", rest, .memory_size = 257}, "the limit is 256"},
        {{sizeof(evo_race), "grazer", .decide = rest}, "already a race \"grazer\""},
        {{sizeof(evo_race), "a,b", .decide = rest}, "small letters"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_fails(evo_registry_add_race(registry, &cases[i].race, &error), EVO_INVALID,
                     cases[i].words);
        assert_fails(evo_race_check(&cases[i].race, &error), EVO_INVALID, cases[i].words);
    }
    evo_world *world;
    assert_ok(evo_registry_add_controller(registry, "lifelets", "odd", 1, "odd", 4, &error));
    assert_fails(try_world(registry, "lifelets", "races=odd", 1, &world), EVO_INVALID,
                 "\"odd\" is not an evo_race");
    evo_registry_destroy(registry);
}
END_TEST

// Each member counts its steps in the last of three bytes.
static evo_status count_steps(const evo_race_batch *batch, void *asked, evo_error *problem)
{
    uint8_t(*memories)[3] = batch->memories;
    for (size_t i = 0; i < batch->count; i++)
        if (memories[i][2]++ != batch->lifelets[i].age)
            return evo_error_set(problem, EVO_INVALID, "amnesia");
    assert_quietly(batch->count <= EVO_RACE_MAX_BATCH, "a batch of %zu", batch->count);
    assert_near(evo_race_param(batch, "talk_delay"), 30);
    assert_near(evo_race_param(batch, "sight_radius"), 1.5);
    assert_near(evo_race_param(batch, "races"), 2);
    assert_near(evo_race_param(batch, "heredity"), 1);
    ck_assert(isnan(evo_race_param(batch, "sight")));
    *(size_t *)asked += batch->count;
    return EVO_OK;
}

START_TEST(every_member_of_a_large_race_is_asked_once_and_keeps_its_memory)
{
    size_t asked = 0;
    evo_race race = {sizeof race, "clock", count_steps, 3, .user = &asked};
    evo_world *world = world_with(&race, "races=evolver,clock founders=4100 sight_radius=1.5");
    advance(world, 3);
    ck_assert_uint_eq(asked, 3 * 4100);
    evo_world_destroy(world);
}
END_TEST

START_TEST(snapshot_keeps_a_races_memories_and_needs_the_race)
{
    size_t asked = 0;
    evo_race race = {sizeof race, "clock", count_steps, 3, .user = &asked};
    evo_world *world = world_with(&race, "races=evolver,clock sight_radius=1.5"), *loaded;
    advance(world, 3);
    assert_ok(evo_world_save(world, "match.evo", &error));
    ck_assert_int_ne(evo_world_load(NULL, "match.evo", &loaded, &error), EVO_OK);
    assert_contains(error.message, "\"clock\"");

    evo_registry *registry;
    assert_ok(evo_registry_create(&registry, &error));
    assert_ok(evo_registry_add_race(registry, &race, &error));
    assert_ok(evo_world_load(registry, "match.evo", &loaded, &error));
    advance(world, 3);
    advance(loaded, 3);
    ck_assert_uint_eq(evo_world_hash(loaded), evo_world_hash(world));
    evo_world_destroy(world);
    evo_world_destroy(loaded);
    evo_registry_destroy(registry);
}
END_TEST

static evo_status give_up(const evo_race_batch *batch, void *user, evo_error *problem)
{
    (void)user;
    return batch->lifelets->age < 2 ? EVO_OK : evo_error_set(problem, EVO_IO, "out of ideas");
}

START_TEST(failing_race_ends_the_run_and_is_named)
{
    evo_world *world =
        world_with(&(evo_race){sizeof(evo_race), "quitter", .decide = give_up}, "races=quitter");
    assert_fails(evo_world_step(world, 5, &error), EVO_CALLBACK,
                 "race \"quitter\" failed: out of ideas");
    ck_assert_uint_eq(evo_world_time(world), 2);
    evo_world_destroy(world);
}
END_TEST

static evo_status forge(const evo_race_batch *batch, void *user, evo_error *problem)
{
    (void)user, (void)problem;
    evo_lifelet *self = (evo_lifelet *)batch->lifelets;
    self->energy = self->health = 1000;
    self->others[self->other_count++] = (evo_seen_lifelet){.id = 2, .distance = 1};
    *batch->requests = (evo_lifelet_request){.attack_target = 2, .attack = 10};
    return EVO_OK;
}

START_TEST(race_gains_nothing_by_rewriting_what_it_is_told)
{
    evo_world *world = world_with(&(evo_race){sizeof(evo_race), "forger", .decide = forge},
                                  "races=forger,thorn founders=1 food_initial=0");
    advance(world, 1);
    assert_near(value_of(world, 1, "energy"), 99.999);
    assert_near(value_of(world, 2, "health"), 99.9999);
    assert_near(statistic_of(world, "fouls"), 1);
    evo_world_destroy(world);
}
END_TEST

START_TEST(table_sums_up_the_matches_from_both_seats)
{
    const evo_entrant entrants[] = {{.race = "thorn"}, {.race = "grazer"}};
    evo_tournament tournament = {sizeof tournament, NULL, entrants, 2, .seeds = 2, .steps = 400};
    evo_standing table[2];
    assert_ok(evo_tournament_play(&tournament, table, &error));

    sample scores = {0}, survivors = {0};
    for (uint64_t match = 0; match < 4; match++) {
        size_t seat = match % 2;
        evo_world *world =
            run_world(source_path("scenarios/lifelets/match.json"),
                      seat ? "races=thorn,grazer" : "races=grazer,thorn", 1 + match / 2, 400);
        statistic_of(world, "population");
        double members = column_of(world, "races", "population")[seat];
        sample_add(&survivors, members);
        sample_add(&scores, members * column_of(world, "races", "energy_mean")[seat] / 2000);
        evo_world_destroy(world);
    }
    ck_assert(table[0].entrant == 1 && table[0].matches == 4 && table[0].fouls == 0);
    assert_near(table[0].points + table[1].points, 4);
    assert_near(table[0].score, scores.mean);
    assert_near(table[0].survivors, survivors.mean);
    ck_assert_double_eq_tol(table[0].margin / sample_error(&scores), 3.182, 0.007);
}
END_TEST

START_TEST(tie_gives_half_a_point_each)
{
    const evo_entrant entrants[] = {{.race = "red"}, {.race = "blue"}, {.race = "nobody"}};
    evo_tournament tournament = {sizeof tournament, NULL, entrants, 2, .seeds = 1, .steps = 5};
    assert_ok(evo_registry_create(&tournament.registry, &error));
    for (size_t i = 0; i < 2; i++)
        assert_ok(evo_registry_add_race(
            tournament.registry, &(evo_race){sizeof(evo_race), entrants[i].race, .decide = rest},
            &error));
    evo_standing table[3];
    assert_ok(evo_tournament_play(&tournament, table, &error));
    ck_assert(table[0].points == 1 && table[1].points == 1 && table[0].entrant == 0);
    tournament.count = 3;
    assert_fails(evo_tournament_play(&tournament, table, &error), EVO_INVALID, "\"nobody\"");
    tournament.count = 1;
    assert_fails(evo_tournament_play(&tournament, table, &error), EVO_INVALID, "not 1");
    evo_registry_destroy(tournament.registry);
}
END_TEST

// With every weight 0 but the bias of its speed, an evolver runs straight or stands.
static evo_genome *genome_with_speed(double bias)
{
    double weights[174] = {[15 * 8 + 9 + 8] = bias};
    evo_genome *genome;
    assert_ok(evo_genome_create_reals(weights, 174, &(evo_bounds){-30, 30}, 1, &genome, &error));
    return genome;
}

START_TEST(evolvers_enter_with_their_own_genomes)
{
    evo_genome *runner = genome_with_speed(20), *sitter = genome_with_speed(-20);
    const evo_genome *genomes[] = {runner, sitter};
    evo_entrant entrants[] = {{"evolver", genomes, 1}, {"evolver", genomes + 1, 1}};
    evo_tournament tournament = {sizeof tournament, NULL, entrants, 2, .seeds = 1, .steps = 50};
    evo_standing table[2];
    assert_ok(evo_tournament_play(&tournament, table, &error));
    ck_assert(table[0].entrant == 1 && table[0].points == 2 && table[0].score > 0.999);
    entrants[1].genome_count = 0;
    assert_fails(evo_tournament_play(&tournament, table, &error), EVO_INVALID, "needs genomes");
    entrants[0].race = "thorn";
    assert_fails(evo_tournament_play(&tournament, table, &error), EVO_INVALID, "takes none");

    evo_world *world = open_stage("");
    evo_genome *copy;
    assert_fails(evo_world_spawn(world, "thorn", genomes, 1, &error), EVO_INVALID, "no genomes");
    assert_fails(evo_world_spawn(world, "wolf", NULL, 1, &error), EVO_INVALID, "\"wolf\"");
    assert_ok(evo_world_spawn(world, NULL, genomes, 2, &error));
    assert_ok(evo_world_genome(world, 2, &copy, &error));
    ck_assert_double_eq(evo_genome_distance(copy, sitter), 0);
    evo_world_destroy(world);
    evo_genome_destroy(copy);
    evo_genome_destroy(runner);
    evo_genome_destroy(sitter);
}
END_TEST

TESTS(unsound_race_is_refused, every_member_of_a_large_race_is_asked_once_and_keeps_its_memory,
      snapshot_keeps_a_races_memories_and_needs_the_race, failing_race_ends_the_run_and_is_named,
      race_gains_nothing_by_rewriting_what_it_is_told, table_sums_up_the_matches_from_both_seats,
      tie_gives_half_a_point_each, evolvers_enter_with_their_own_genomes)
