// The rules that one blob follows by itself.
#include "pond.h"

#include <math.h>

START_TEST(founders_are_adults_with_arms_to_their_size)
{
    evo_world *world = make_world("blobs", "founders=40 start_beard=0.25", 1);
    for (int id = 1; id <= 40; id++) {
        double size = value_of(world, id, "size");
        assert_near(value_of(world, id, "radius"), size);
        assert_near(value_of(world, id, "power"), 1000 + 100 * size);
        assert_near(value_of(world, id, "attack"), size / 10);
        assert_near(value_of(world, id, "defence"), size / 10);
        assert_near(hypot(value_of(world, id, "vx"), value_of(world, id, "vy")),
                    value_of(world, id, "speed"));
        ck_assert_double_eq_tol(value_of(world, id, "lifespan"), 2000, 1001);
    }
    assert_near(statistic_of(world, "beard_mean"), 0.25);
    evo_world_destroy(world);
}
END_TEST

START_TEST(claim_to_light_follows_size_speed_and_diet)
{
    evo_world *world = pond("light=1 carnivore_light=0.25");
    add(world, "x=100 y=100");
    add(world, "x=300 y=100 size=45 power=3000");
    add(world, "x=500 y=100 speed=4");
    add(world, "x=700 y=100 carnivore=1");
    add(world, "x=900 y=100 speed=4 larva=1 maturity=0.25 power=1000");
    advance(world, 1);
    assert_near(value_of(world, 1, "power"), 3010);
    assert_near(value_of(world, 2, "power"), 3015);
    assert_near(value_of(world, 3, "power"), 3005);
    assert_near(value_of(world, 4, "power"), 3002.5);
    assert_near(value_of(world, 5, "power"), 1000 + 10 * sqrt(0.75) * 16 / 17);
    evo_world_destroy(world);
}
END_TEST

START_TEST(a_patch_shares_its_light_which_dims_with_depth)
{
    // Patches are 250 a side. At the middle they would supply 6.25.
    evo_world *world = pond("light=0.0001 patch_size=300");
    add(world, "x=50 y=50 growth=10");
    add(world, "x=240 y=240 growth=30");
    add(world, "x=1000 y=1000");
    advance(world, 1);
    assert_near(value_of(world, 1, "power"), 3000 + 6.25 * 1.375 / 4);
    assert_near(value_of(world, 2, "power"), 3000 + 6.25 * 1.375 * 3 / 4);
    assert_near(value_of(world, 3, "power"), 3000 + 6.25 * 0.625);
    evo_world_destroy(world);
}
END_TEST

START_TEST(upkeep_adds_up_its_terms)
{
    evo_world *world = pond("base_cost=2 move_cost=0.07 ability_cost=0.1 attack_cost=0.03 "
                            "defence_cost=0.05 arms_clash=0.3");
    add(world, "x=100 y=100 speed=2 attack=10 defence=5 repair=1 shoot=1 stalk=1 beard=1 wander=1");
    add(world, "x=500 y=500 attack=4 defence=5");
    advance(world, 1);
    assert_near(value_of(world, 1, "power"), 3000 - (2 + 2.8 + 0.3 + 0.25 + 9 + 0.4));
    assert_near(value_of(world, 2, "power"), 3000 - (2 + 0.12 + 0.25));
    evo_world_destroy(world);
}
END_TEST

START_TEST(digestion_is_limited_by_reserve_rate_and_room)
{
    evo_world *world = pond("max_population=1");
    add(world, "x=100 y=100 reserve=10");
    add(world, "x=300 y=100 reserve=100");
    add(world, "x=500 y=100 reserve=9000 power=5995");
    advance(world, 1);
    const double powers[] = {3010, 3030, 6000}, reserves[] = {0, 70, 5995};
    for (int id = 1; id <= 3; id++) {
        assert_near(value_of(world, id, "power"), powers[id - 1]);
        assert_near(value_of(world, id, "reserve"), reserves[id - 1]);
    }
    assert_near(statistic_of(world, "loss_overflow"), 3000);
    evo_world_destroy(world);
}
END_TEST

START_TEST(a_blob_matures_with_power_and_never_shrinks)
{
    evo_world *world = pond("");
    add(world, "x=100 y=100 maturity=0");
    const double powers[] = {1000, 2250, 100, 5000}, maturities[] = {0, 0.5, 0.5, 1};
    for (size_t i = 0; i < COUNT(powers); i++) {
        edit(world, 1, formatted("power=%g", powers[i]));
        advance(world, 1);
        assert_near(value_of(world, 1, "maturity"), maturities[i]);
        assert_near(value_of(world, 1, "radius"), 20 * (2 + maturities[i]) / 3);
    }
    evo_world_destroy(world);
}
END_TEST

START_TEST(speed_relaxes_and_the_heading_stays)
{
    evo_world *world = pond("speed_relax=0.5");
    add(world, "x=100 y=100 speed=1 vx=3 vy=4");
    add(world, "x=500 y=500 speed=2 vx=0 vy=0");
    advance(world, 1);
    assert_near(value_of(world, 1, "x"), 101.8);
    assert_near(value_of(world, 1, "y"), 102.4);
    assert_near(hypot(value_of(world, 2, "vx"), value_of(world, 2, "vy")), 1);
    evo_world_destroy(world);
}
END_TEST

START_TEST(a_wanderer_turns_evenly_within_its_limit)
{
    evo_world *world = pond("wander_turn=0.5");
    add(world, "wander=1");
    sample turns = {0};
    for (int i = 0; i < 400; i++) {
        edit(world, 1, "x=500 y=500 vx=2 vy=0");
        advance(world, 1);
        double vx = value_of(world, 1, "vx"), vy = value_of(world, 1, "vy");
        assert_quietly(fabs(hypot(vx, vy) - 2) < 1e-6 && fabs(atan2(vy, vx)) < 0.50001, "bad turn");
        sample_add(&turns, atan2(vy, vx));
    }
    // Four standard errors each.
    ck_assert_double_eq_tol(turns.mean, 0, 0.058);
    ck_assert_double_eq_tol(sample_deviation(&turns), 0.5 / sqrt(3), 0.026);
    evo_world_destroy(world);
}
END_TEST

START_TEST(walls_turn_back_only_those_that_move_outward)
{
    evo_world *world = pond("wall_jiggle=1");
    add(world, "x=1 y=500 vx=-2 vy=0");
    add(world, "x=500 y=990 vx=0 vy=3");
    add(world, "x=995 y=500 vx=-1 vy=0");
    advance(world, 1);
    assert_near(value_of(world, 1, "x"), 0);
    assert_near(value_of(world, 1, "vx"), 2.1);
    double kick = fabs(value_of(world, 1, "vy"));
    ck_assert(kick > 0 && kick <= 1);
    assert_near(value_of(world, 2, "vy"), -3.1);
    assert_near(value_of(world, 3, "vx"), -1);
    assert_near(value_of(world, 3, "vy"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(a_barrier_is_a_wall_except_at_its_gap)
{
    evo_world *world = pond("barriers=1 barrier_gap=0.2");
    add(world, "x=499 y=390 vx=50 vy=0");
    add(world, "x=499 y=590 vx=50 vy=0");
    add(world, "x=501 y=800 vx=-50 vy=0");
    advance(world, 2);
    ck_assert_double_eq_tol(value_of(world, 1, "x"), 449.9, 0.01);
    assert_near(value_of(world, 2, "x"), 599);
    ck_assert_double_eq_tol(value_of(world, 3, "x"), 550.1, 0.01);
    evo_world_destroy(world);
}
END_TEST

START_TEST(painted_rock_turns_blobs_back_and_gives_no_light)
{
    evo_world *world = pond("patch_size=100 light=1");
    add(world, "x=498 y=550 vx=3 vy=1");
    add(world, "x=550 y=498 vx=1 vy=3");
    add(world, "x=595 y=550 vx=3 vy=0");
    assert_ok(try_command(world, "paint", "x=550 y=550 rock=1"));
    advance(world, 1);
    assert_near(value_of(world, 3, "power"), 3000);
    advance(world, 1);
    assert_near(value_of(world, 1, "x"), 495);
    assert_near(value_of(world, 1, "y"), 552);
    assert_near(value_of(world, 2, "y"), 495);
    assert_near(value_of(world, 3, "x"), 601); // it was painted over, and may leave
    assert_ok(try_command(world, "paint", "x=550 y=550 rock=0"));
    edit(world, 1, "vx=3");
    advance(world, 2);
    assert_near(value_of(world, 1, "x"), 501);
    evo_world_destroy(world);
}
END_TEST

START_TEST(repair_heals_faster)
{
    evo_world *world = pond("heal_rate=0.01");
    add(world, "x=100 y=100 damage=5");
    add(world, "x=300 y=100 damage=5 repair=1");
    advance(world, 60);
    assert_near(value_of(world, 1, "damage"), 4.4);
    assert_near(value_of(world, 2, "damage"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(the_first_cause_of_death_counts)
{
    evo_world *world = pond("base_cost=5 disaster_rate=1 disaster_radius=10000");
    add(world, "x=100 y=100 damage=10.1 power=5");
    add(world, "x=300 y=100 damage=10 power=5");
    add(world, "x=500 y=100");
    assert_ok(evo_world_set(world, "lifespan", "0.5", &error));
    add(world, "x=700 y=100");
    advance(world, 1);
    const char *const causes[] = {"killed", "starved", "old_age", "disaster"};
    for (size_t i = 0; i < COUNT(causes); i++)
        ck_assert_double_eq(statistic_of(world, formatted("deaths_%s", causes[i])), 1);
    evo_world_destroy(world);
}
END_TEST

START_TEST(a_disaster_kills_those_centred_within_it)
{
    evo_world *world = pond("");
    add(world, "x=599 y=500");
    add(world, "x=500 y=601");
    assert_ok(try_command(world, "disaster", "x=500 y=500"));
    ck_assert(!is_alive(world, 1) && is_alive(world, 2));
    evo_world_destroy(world);
}
END_TEST

START_TEST(a_plague_kills_a_share_of_the_alike)
{
    evo_world *world = pond("founders=1000 start_immunity=0 plague_kill=0.3");
    int near = add(world, "immunity=3"), far = add(world, "immunity=7");
    assert_ok(try_command(world, "plague", "id=1"));
    ck_assert_double_eq_tol(statistic_of(world, "deaths_plague"), 300, 4 * sqrt(210));
    assert_ok(evo_world_set(world, "plague_kill", "1", &error));
    assert_ok(try_command(world, "plague", formatted("id=%d", add(world, ""))));
    ck_assert(!is_alive(world, near) && is_alive(world, far));
    ck_assert_uint_eq(evo_world_population(world), 1);
    evo_world_destroy(world);
}
END_TEST

START_TEST(a_dark_pond_dies_out)
{
    evo_world *world = run_world("blobs", "light=0 lifespan=0", 1, 3500);
    ck_assert_uint_eq(evo_world_population(world), 0);
    evo_world_destroy(world);
}
END_TEST

TESTS(founders_are_adults_with_arms_to_their_size, claim_to_light_follows_size_speed_and_diet,
      a_patch_shares_its_light_which_dims_with_depth, upkeep_adds_up_its_terms,
      digestion_is_limited_by_reserve_rate_and_room, a_blob_matures_with_power_and_never_shrinks,
      speed_relaxes_and_the_heading_stays, a_wanderer_turns_evenly_within_its_limit,
      walls_turn_back_only_those_that_move_outward, a_barrier_is_a_wall_except_at_its_gap,
      painted_rock_turns_blobs_back_and_gives_no_light, repair_heals_faster,
      the_first_cause_of_death_counts, a_disaster_kills_those_centred_within_it,
      a_plague_kills_a_share_of_the_alike, a_dark_pond_dies_out)
