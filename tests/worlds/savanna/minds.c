// What an animal senses, what its brain makes of that, and how it moves.
#include "scene.h"

// clang-format off
enum {
    PLANTS_LEFT, CARRION_LEFT, PREY_LEFT, THREAT_LEFT, PEERS_LEFT, HEADING_LEFT,
    PLANTS_AHEAD, PLANTS_HERE, CARRION_AHEAD, PREY_NEAR, PREY_AHEAD, THREAT_NEAR, THREAT_AHEAD,
    PEERS_NEAR, PEERS_AHEAD, HEADING_AHEAD, ENERGY, GUT, BIAS, ECHO, TURN, PUSH
};
// clang-format on

static double soft(double x)
{
    return x / (1 + fabs(x));
}

// These two work back from how animal 1 has moved in one step from rest, with an `accel` of 1.
static double turn_of(const evo_world *world)
{
    double angle = atan2(-field(world, 1, "heading_y"), field(world, 1, "heading_x"));
    return tan(angle / 2) * 2 * sqrt(LENGTH) / 0.38;
}

static double push_of(const evo_world *world)
{
    return field(world, 1, "speed") / 0.6;
}

// A brain with one reflex shows one sense.
static double sensed(void (*arrange)(evo_world *), const char *edits, int sense)
{
    double weights[WEIGHTS] = {0};
    weights[sense] = 1;
    evo_world *world = scene("accel=1");
    put(world, edits, weights);
    arrange(world);
    advance(world, 1);
    double output = sense < PLANTS_AHEAD ? turn_of(world) : 2 * push_of(world) - 1;
    return output / (1 - fabs(output));
}

// It faces east, so its left is to the north. The rays end 1.5 and 3.5 cells away.
static void lay_food(evo_world *world)
{
    paint(world, "x=33 y=31 plants=0.5 carrion=0.2");
    paint(world, "x=34 y=30 plants=0.9 woodland=1");
    paint(world, "x=34 y=32 plants=0.3");
    paint(world, "x=36 y=32 plants=0.2 carrion=0.3");
    paint(world, "x=33 y=33 plants=0.1");
    paint(world, "x=34 y=34 carrion=0.6");
    paint(world, "x=32 y=32 plants=0.4 carrion=0.1");
    paint(world, "x=35 y=32 plants=1 carrion=1");
}

START_TEST(food_is_smelt_along_three_rays_as_far_as_the_body_can_use_it)
{
    const char *me = "diet=0.4";
    double grass = 1 / (1 + 0.5 * (LENGTH / 0.8 - 1)), woods = pow(LENGTH / 2, 3);
    double left = 0.5 * grass + 0.9 * woods, right = 0.1 * grass;
    assert_near(sensed(lay_food, me, PLANTS_LEFT), 2 * (left - right) / (left + right + 0.1));
    assert_near(sensed(lay_food, me, PLANTS_AHEAD), soft(2 * 0.5 * grass));
    assert_near(sensed(lay_food, me, PLANTS_HERE), soft(4 * 0.4 * grass));
    assert_near(sensed(lay_food, me, CARRION_LEFT), 0.4 * 2 * (0.2 - 0.6) / 0.9);
    assert_near(sensed(lay_food, me, CARRION_AHEAD), 0.4 * soft(2 * (0.3 + 0.1)));
}
END_TEST

// Around an animal with a diet of 0.5, the nearest prey and threat are behind its field of view.
static void set_prey_and_threats(evo_world *world)
{
    put(world, "x=35.5 y=28.5", NULL);
    put(world, "x=38.5", NULL);
    put(world, "x=30.5", NULL);
    put(world, "x=34.9 y=34.3 diet=1", NULL);
    put(world, "y=38.5 diet=1", NULL);
    put(world, "x=31 y=33.5 diet=1", NULL);
}

START_TEST(nearest_prey_and_nearest_threat_in_view_are_seen)
{
    const char *me = "diet=0.5";
    assert_near(sensed(set_prey_and_threats, me, PREY_NEAR), 2 - 5 / 7.0);
    assert_near(sensed(set_prey_and_threats, me, PREY_AHEAD), (2 - 5 / 7.0) * 0.6);
    assert_near(sensed(set_prey_and_threats, me, PREY_LEFT), (2 - 5 / 7.0) * 0.8);
    assert_near(sensed(set_prey_and_threats, me, THREAT_NEAR), 2 - 3 / 7.0);
    assert_near(sensed(set_prey_and_threats, me, THREAT_AHEAD), (2 - 3 / 7.0) * 0.8);
    assert_near(sensed(set_prey_and_threats, me, THREAT_LEFT), (2 - 3 / 7.0) * -0.6);
    assert_near(sensed(set_prey_and_threats, me, PEERS_NEAR), 0);

    assert_near(sensed(set_prey_and_threats, "diet=0.5 view=1", PREY_AHEAD), -(2 - 2 / 7.0));
    assert_near(sensed(set_prey_and_threats, "diet=0.5 sight=0.25", PREY_NEAR), 0);
}
END_TEST

static void set_peers(evo_world *world)
{
    put(world, "x=35.5 y=28.5 heading_x=0 heading_y=-1", NULL);
    put(world, "x=34.5 heading_x=0.6 heading_y=0.8", NULL);
    put(world, "x=30.5", NULL);
    put(world, "x=39.6", NULL);
}

// Sums over peers are rounded, so that their order cannot matter.
START_TEST(peers_in_view_are_summed_with_more_weight_for_the_near)
{
    double far = 1 - 25 / 49.0, near = 1 - 4 / 49.0, all = 1 + far + near;
    const double expected[SENSES] = {
        [PEERS_NEAR] = (all - 1) / all,
        [PEERS_LEFT] = 4 * (4 * far) / (all * 7),
        [PEERS_AHEAD] = 4 * (3 * far + 2 * near) / (all * 7),
        [HEADING_LEFT] = 2 * (far - 0.8 * near) / all,
        [HEADING_AHEAD] = 0.6 * near / all,
        [ENERGY] = 1 / (1.4 * MASS),
        [GUT] = 0.5 / (2 * MASS),
        [BIAS] = 1,
    };
    for (int sense = 0; sense < SENSES; sense++)
        ck_assert_double_eq_tol(sensed(set_peers, "meal=0.5", sense), expected[sense], 1 / 256.0);
}
END_TEST

START_TEST(prey_needs_a_lead_in_diet_and_must_not_be_too_large)
{
    static const struct {
        const char *first, *second;
        double crowd;
    } pairs[] = {{"diet=0.21", "diet=0", 0},
                 {"diet=0.19", "diet=0", 1},
                 {"diet=1 size=0", "size=0.65", 0},
                 {"diet=1 size=0", "size=0.67", 1}};
    for (size_t i = 0; i < COUNT(pairs); i++) {
        evo_world *world = scene("");
        put(world, pairs[i].first, NULL);
        put(world, formatted("x=30.5 %s", pairs[i].second), NULL);
        advance(world, 1);
        ck_assert(field(world, 1, "crowd") == pairs[i].crowd);
        ck_assert(field(world, 2, "crowd") == pairs[i].crowd);
    }
}
END_TEST

START_TEST(companions_and_rivals_count_across_the_edge_and_out_of_sight)
{
    evo_world *world = scene("");
    put(world, "x=0.5 diet=0.6 sight=0", NULL);
    put(world, "x=62.1 diet=0.5", NULL);
    put(world, "x=61.9 diet=0.5", NULL);
    put(world, "x=6.4 diet=1", NULL);
    put(world, "x=6.6 diet=1", NULL);
    put(world, "x=0.5 y=36 diet=0.3", NULL);
    int grazer = put(world, "x=0.5 y=29 diet=0.1", NULL);
    advance(world, 1);
    ck_assert(field(world, 1, "crowd") == 1 && field(world, 1, "rivals") == 3);
    ck_assert(field(world, grazer, "rivals") == 0);
}
END_TEST

static double *pair_weight(double *weights, int row, int pair)
{
    return &weights[SENSES + row * PAIRS + pair];
}

START_TEST(each_pair_of_neurons_mirrors_the_scene_and_remembers)
{
    for (int side = -1; side <= 1; side += 2) {
        double weights[WEIGHTS] = {[PREY_LEFT] = 0.3, [BIAS] = -0.2};
        *pair_weight(weights, PREY_LEFT, 6) = 1.5;
        *pair_weight(weights, BIAS, 6) = 0.4;
        *pair_weight(weights, ECHO, 6) = -2;
        *pair_weight(weights, TURN, 6) = 0.7;
        *pair_weight(weights, PUSH, 6) = 0.9;
        evo_world *world = scene("accel=1");
        put(world, "diet=1", weights);
        put(world, "", NULL);
        double seen = side * 1.5, left = 0, right = 0;
        for (int step = 0; step < 3; step++) {
            assert_ok(try_command(world, "edit", "id=1 x=32.5 y=32.5 heading_x=1 heading_y=0"));
            assert_ok(try_command(world, "edit", formatted("id=2 x=32.5 y=%g", 32.5 - 3.5 * side)));
            advance(world, 1);
            left = soft(0.4 + 1.5 * seen - 2 * left);
            right = soft(0.4 - 1.5 * seen - 2 * right);
            assert_near(turn_of(world), soft(0.3 * seen + 0.7 * (left - right)));
            assert_near(push_of(world), 0.5 + 0.5 * soft(-0.2 + 0.9 * (left + right)));
            assert_near(statistic_of(world, "chase"), side * turn_of(world));
        }
    }
}
END_TEST

START_TEST(speed_closes_a_share_of_its_gap_and_the_land_wraps)
{
    evo_world *world = scene("accel=0.3");
    put(world, "x=63.9 legs=1 speed=0.1", NULL);
    advance(world, 2);
    double first = 0.1 + 0.3 * (0.5 - 0.1), second = first + 0.3 * (0.5 - first);
    assert_near(field(world, 1, "speed"), second);
    assert_near(field(world, 1, "x"), first + second - 0.1);
}
END_TEST

START_TEST(bench_scores_are_turns_in_four_fixed_scenes)
{
    double weights[WEIGHTS] = {
        [PLANTS_LEFT] = 2, [PREY_LEFT] = 1, [THREAT_LEFT] = -3, [HEADING_LEFT] = 0.5};
    evo_world *world = scene("");
    put(world, "", weights);
    put(world, "", NULL);
    put(world, "diet=1", weights);
    assert_near(statistic_of(world, "bench_food"), soft(2) / 2);
    assert_near(statistic_of(world, "bench_prey"), soft(1.06));
    assert_near(statistic_of(world, "bench_threat"), soft(3 * 1.06) / 2);
    assert_near(statistic_of(world, "bench_herd"), soft(0.5 * 0.7) / 2);
}
END_TEST

START_TEST(flight_is_scored_only_in_grazers_that_see_a_threat)
{
    evo_world *world = scene("");
    put(world, "", (const double[WEIGHTS]){[THREAT_LEFT] = -1});
    put(world, "x=5", NULL);
    put(world, "y=36 diet=1", NULL);
    ck_assert(isnan(statistic_of(world, "flee")));
    advance(world, 1);
    assert_near(statistic_of(world, "flee"), soft(1.5));
}
END_TEST

TESTS(food_is_smelt_along_three_rays_as_far_as_the_body_can_use_it,
      nearest_prey_and_nearest_threat_in_view_are_seen,
      peers_in_view_are_summed_with_more_weight_for_the_near,
      prey_needs_a_lead_in_diet_and_must_not_be_too_large,
      companions_and_rivals_count_across_the_edge_and_out_of_sight,
      each_pair_of_neurons_mirrors_the_scene_and_remembers,
      speed_closes_a_share_of_its_gap_and_the_land_wraps,
      bench_scores_are_turns_in_four_fixed_scenes,
      flight_is_scored_only_in_grazers_that_see_a_threat)
