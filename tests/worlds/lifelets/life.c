// Food, births and deaths, and the books that they must balance.
#include "stage.h"

#include <math.h>

START_TEST(founders_start_around_their_homes_and_inside_the_world)
{
    evo_world *world =
        make_world("lifelets", "races=thorn,grazer,thorn,evolver food_initial=21", 1);
    const double *x = column_of(world, NULL, "x"), *y = column_of(world, NULL, "y");
    const double homes[][2] = {{300, 0}, {0, 300}, {-300, 0}, {0, -300}};
    ck_assert_uint_eq(evo_world_population(world), 130);
    for (size_t row = 0; row < 130; row++) {
        const double *home = homes[row < 30 ? row / 10 : 3];
        assert_quietly(fabs(x[row] - home[0]) <= 50 && fabs(y[row] - home[1]) <= 50, "%zu", row);
    }
    ck_assert_str_eq(evo_world_read_text(world, "races", "name", 2), "thorn#2");
    ck_assert_uint_eq(evo_world_rows(world, "food"), 30);
    place(world, "thorn#2", 3000, -4000, "");
    assert_near(value_of(world, 131, "x"), 600);
    assert_near(value_of(world, 131, "y"), -800);
    evo_world_destroy(world);
}
END_TEST

START_TEST(piece_is_split_among_those_who_end_their_move_near_it)
{
    evo_world *world = open_stage("energy_max=104 move_cost=0");
    place(world, "red", 12.9, 0, "energy=50 health=0"); // blind
    place(world, "blue", -9.9, 0, "");
    place(world, "blue", 0, 10, "");
    place(world, "blue", 0, -9, "");
    feed(world, 0, 0);
    orders[1].vx = -3;
    orders[4].vy = -2;
    advance(world, 1);
    const double energies[] = {56, 104, 100, 100};
    ck_assert_mem_eq(column_of(world, NULL, "energy"), energies, sizeof energies);
    assert_near(statistic_of(world, "loss_overflow"), 2);
    assert_near(statistic_of(world, "food"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(piece_rots_after_its_life)
{
    evo_world *world = open_stage("food_life=5 food_life_jitter=0");
    feed(world, 0, 0);
    advance(world, 4);
    assert_near(statistic_of(world, "food"), 1);
    advance(world, 1);
    assert_near(statistic_of(world, "food"), 0);
    assert_near(statistic_of(world, "loss_rot"), 12);
    evo_world_destroy(world);
}
END_TEST

START_TEST(food_grows_in_whole_patches_until_there_is_enough)
{
    evo_world *world = open_stage("food_rate=2.5 food_max=25");
    const size_t pieces[] = {0, 0, 0, 10, 10, 10, 10, 20, 20, 20, 20, 30, 30, 30, 30, 30, 30};
    for (size_t i = 0; i < COUNT(pieces); i++) {
        advance(world, 1);
        ck_assert_uint_eq(evo_world_rows(world, "food"), pieces[i]);
    }
    const double *x = column_of(world, "food", "x"), *y = column_of(world, "food", "y");
    for (size_t i = 0; i < 30; i++)
        ck_assert_double_le(hypot(x[i] - x[i - i % 10], y[i] - y[i - i % 10]), 80);
    evo_world_destroy(world);
}
END_TEST

START_TEST(food_is_even_over_the_area_and_jitter_reaches_both_ends)
{
    enum { PIECES = 4000 };
    evo_world *world = make_world(
        "lifelets", "preset=classic food_initial=4000 food_life=10 food_life_jitter=1", 1);
    const double *x = column_of(world, "food", "x"), *y = column_of(world, "food", "y");
    const double *life = column_of(world, "food", "steps_left");
    double inner = 0, lives[3] = {0};
    for (size_t i = 0; i < PIECES; i++) {
        inner += hypot(x[i], y[i]) < 500;
        lives[(int)life[i] - 9]++;
    }
    ck_assert_double_eq_tol(inner, PIECES / 4.0, 4 * sqrt(PIECES * 3.0 / 16));
    for (size_t i = 0; i < 3; i++)
        ck_assert_double_eq_tol(lives[i], PIECES / 3.0, 4 * sqrt(PIECES * 2.0 / 9));
    evo_world_destroy(world);
}
END_TEST

START_TEST(each_death_has_its_cause)
{
    evo_world *world = open_stage("health_decay=1 hunger_damage=4 max_age=30 max_age_jitter=0");
    place(world, "red", 0, 0, "energy=0");
    place(world, "red", 100, 0, "energy=10 health=24");
    place(world, "red", 200, 0, "");
    const struct {
        const char *cause;
        uint64_t time;
    } deaths[] = {{"deaths_starved", 21}, {"deaths_decay", 25}, {"deaths_old_age", 30}};
    for (size_t i = 0; i < COUNT(deaths); i++) {
        advance(world, deaths[i].time - 1 - evo_world_time(world));
        assert_near(statistic_of(world, deaths[i].cause), 0);
        advance(world, 1);
        assert_near(statistic_of(world, deaths[i].cause), 1);
        assert_near(statistic_of(world, "food"), (double)i); // the first had nothing to leave
    }
    evo_world_destroy(world);
}
END_TEST

static uint64_t last_step(evo_world *world)
{
    while (evo_world_population(world) > 0 && evo_world_time(world) < 100000)
        assert_quietly(!evo_world_step(world, 1, &error), "%s", error.message);
    uint64_t time = evo_world_time(world);
    evo_world_destroy(world);
    return time;
}

// The Life Simulation Challenge gives steps 90,909 and 1,298.
START_TEST(lone_lifelets_die_when_the_originals_do)
{
    ck_assert_uint_eq(
        last_step(make_world(source_path("scenarios/lifelets/lone_rest.json"), "", 1)), 90909);
    ck_assert_uint_eq(last_step(make_world(source_path("scenarios/lifelets/lone_run.json"), "", 1)),
                      1298);
    evo_world *world = open_stage("preset=classic races=red food_initial=0 health_decay=0.0001 "
                                  "energy_decay=0.001");
    place(world, "red", -500, 0, "");
    orders[1].vx = 3;
    ck_assert_uint_eq(last_step(world), 1298);
}
END_TEST

START_TEST(small_race_gains_one_newcomer_each_interval)
{
    evo_world *world = open_stage("races=red,evolver newcomer_interval=5 max_speed=0");
    place(world, "red", 0, 0, "");
    assert_ok(evo_world_set(world, "founders", "3", &error));
    const size_t populations[] = {1, 3, 5, 6, 6};
    advance(world, 4);
    for (size_t i = 0; i < COUNT(populations); i++, advance(world, 5))
        ck_assert_uint_eq(evo_world_population(world), populations[i]);
    assert_near(column_of(world, "races", "newcomers")[1], 3);
    assert_near(value_of(world, 2, "race"), 0);
    evo_world_destroy(world);
}
END_TEST

// How many of its parent's weights a child has changed, and by how much.
static sample changes_at_birth(const char *settings)
{
    evo_world *world = open_stage(formatted("birth_interval=2 max_speed=0 %s", settings));
    place(world, "evolver", 0, 300, "energy=119");
    place(world, "evolver", 7, 8, "energy=120 health=50");
    place(world, "red", 0, -300, "energy=400");
    advance(world, 2);
    ck_assert_uint_eq(evo_world_population(world), 4);
    const char *const columns[] = {"parent", "x", "y", "energy", "health", "generation", "age"};
    const double values[] = {2, 7, 8, 60, 100, 1, 0};
    for (size_t i = 0; i < COUNT(columns); i++)
        assert_near(value_of(world, 4, columns[i]), values[i]);
    assert_near(value_of(world, 2, "energy"), 60);
    assert_near(statistic_of(world, "generation_mean"), 1.0 / 3);

    float weights[4][174];
    assert_ok(evo_world_read(world, NULL, "brain", EVO_F32, weights, 4 * 174, &error));
    sample changes = {0};
    for (size_t i = 0; i < 174; i++)
        if (weights[3][i] != weights[1][i])
            sample_add(&changes, weights[3][i] - weights[1][i]);
    evo_world_destroy(world);
    return changes;
}

START_TEST(rich_evolver_pays_for_a_mutated_child)
{
    assert_near(changes_at_birth("mutation_rate=0").count, 0);
    assert_near(changes_at_birth("mutation_rate=1 mutation_size=0").count, 0);
    assert_near(changes_at_birth("mutation_rate=1 mutation=0").count, 0);
    sample half = changes_at_birth("mutation_rate=0.5 mutation_size=2");
    ck_assert_double_eq_tol(half.count, 87, 4 * sqrt(174 * 0.25));
    ck_assert_double_eq_tol(sample_deviation(&half), 2, 4 * 2 / sqrt(2 * half.count));
    assert_near(changes_at_birth("mutation_rate=0 heredity=false").count, 174);
}
END_TEST

static double sum_of(const evo_world *world, const char *table)
{
    const double *energy = column_of(world, table, "energy");
    double sum = 0;
    for (size_t row = 0; row < evo_world_rows(world, table); row++)
        sum += energy[row];
    return sum;
}

START_TEST(books_balance_after_every_step)
{
    static const char *const outgoings[] = {
        "cost_decay", "cost_moves",    "cost_calls", "cost_blows",   "tax_gifts",
        "tax_blows",  "loss_overflow", "loss_rot",   "loss_removed",
    };
    evo_world *world = make_world("lifelets",
                                  "world_radius=400 evolver_founders=40 food_initial=200 "
                                  "talk_cost=0.5 food_life=200 food_life_jitter=50 energy_max=200",
                                  1);
    for (int step = 0; step < 500; step++) {
        advance(world, 1);
        if (step % 50 == 7)
            assert_ok(evo_world_kill(world, &(uint64_t){(uint64_t)column_of(world, NULL, "id")[9]},
                                     1, &error));
        if (step % 100 == 7) {
            assert_ok(evo_world_spawn(world, "crier", NULL, 2, &error));
            place(world, "raider", 0, 0, "energy=33");
            feed(world, 0, 0);
        }
        double in = statistic_of(world, "income_founders") + statistic_of(world, "income_food");
        double out = sum_of(world, NULL) + sum_of(world, "food");
        assert_quietly(sum_of(world, NULL) == statistic_of(world, "stored_lifelets")
                           && sum_of(world, "food") == statistic_of(world, "stored_food"),
                       "the stores are misreported");
        for (size_t i = 0; i < COUNT(outgoings); i++)
            out += statistic_of(world, outgoings[i]);
        // Ledgers cut each entry to a whole number of 2^-24. Besides its decay and move, a lifelet
        // enters less than one more in a step, on average.
        double slack = 3 * (double)evo_world_agent_steps(world) * 0x1p-24;
        assert_quietly(fabs(out - in) < slack, "step %d: %.9f in, %.9f out", step, in, out);
    }
    for (size_t i = 0; i < COUNT(outgoings); i++)
        ck_assert_msg(statistic_of(world, outgoings[i]) > 1, "no %s", outgoings[i]);
    ck_assert_double_gt(statistic_of(world, "children"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(parameters_that_clash_are_refused_by_name)
{
    const char *const cases[][2] = {
        {"world_radius=200", "spawn_radius is 300, but must be at most world_radius (200)"},
        {"food_life=3000", "food_life_jitter is 3000, but must be below food_life (3000)"},
        {"max_age=5", "max_age_jitter"},
        {"energy_max=99", "initial_energy"},
        {"birth_energy=121", "birth_threshold"},
        {"races=grazer,wolf", "\"wolf\""},
    };
    evo_world *world;
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(try_world(NULL, "lifelets", cases[i][0], 1, &world), EVO_INVALID, cases[i][1]);
    // A sweep over races may give settings that only some of them heed.
    evo_world_destroy(
        run_world("lifelets", "races=grazer evolver_founders=7 selection=rank", 1, 1));
}
END_TEST

START_TEST(genomes_are_refused_where_no_founder_evolves)
{
    evo_world *donor = make_world("lifelets", "races=evolver", 1), *world;
    evo_genome *genome;
    evo_config *config;
    assert_ok(evo_world_genome(donor, 1, &genome, &error));
    assert_ok(evo_config_open(built_ins(), "lifelets", NULL, &config, &error));
    assert_ok(evo_config_set(config, "races", "grazer", &error));
    assert_ok(evo_config_set_founder_genomes(config, (const evo_genome *[]){genome}, 1, &error));
    assert_fails(evo_world_create(config, 1, &world, &error), EVO_INVALID, "only evolvers");
    evo_config_destroy(config);
    evo_genome_destroy(genome);
    evo_world_destroy(donor);
}
END_TEST

START_TEST(knock_outs_are_refused_where_scripts_would_void_them)
{
    evo_world *world = run_world("lifelets", "", 1, 1);
    evo_evidence *evidence;
    assert_fails(evo_world_knock_out(world, NULL, "food", NULL, NULL, &evidence, &error),
                 EVO_INVALID, "have no brain");
    evo_world_destroy(world);
}
END_TEST

// Three evolvers, whose memories held their headings. The second faces down, more than a turn
// away from where one with no heading faces.
START_TEST(snapshot_of_version_2_opens_and_its_evolvers_keep_their_headings)
{
    evo_world *world = make_world(source_path("tests/worlds/lifelets/version-2.evo"), "", 1);
    ck_assert(evo_world_time(world) == 5 && value_of(world, 2, "energy") == 94.45998863487502);
    double before = atan2(value_of(world, 2, "vy"), value_of(world, 2, "vx"));
    advance(world, 1);
    ck_assert_double_le(fabs(atan2(value_of(world, 2, "vy"), value_of(world, 2, "vx")) - before),
                        1);
    evo_world_destroy(world);
}
END_TEST

TESTS(knock_outs_are_refused_where_scripts_would_void_them,
      snapshot_of_version_2_opens_and_its_evolvers_keep_their_headings,
      genomes_are_refused_where_no_founder_evolves,
      founders_start_around_their_homes_and_inside_the_world,
      piece_is_split_among_those_who_end_their_move_near_it, piece_rots_after_its_life,
      food_grows_in_whole_patches_until_there_is_enough,
      food_is_even_over_the_area_and_jitter_reaches_both_ends, each_death_has_its_cause,
      lone_lifelets_die_when_the_originals_do, small_race_gains_one_newcomer_each_interval,
      rich_evolver_pays_for_a_mutated_child, books_balance_after_every_step,
      parameters_that_clash_are_refused_by_name)
