// Moving, giving and striking, and what becomes of requests that break the rules.
#include "stage.h"

#include <float.h>
#include <math.h>

typedef evo_lifelet_request request;

START_TEST(move_costs_by_distance_and_stands_until_changed)
{
    evo_world *world = open_stage("");
    place(world, "red", 0, 0, "");
    orders[1] = (request){.vx = 1.2, .vy = -1.6};
    advance(world, 3);
    assert_near(value_of(world, 1, "x"), 3.6);
    assert_near(value_of(world, 1, "y"), -4.8);
    assert_near(value_of(world, 1, "energy"), 100 - 3 * 0.2);
    assert_near(perceived[1].vx, 1.2);
    evo_world_destroy(world);
}
END_TEST

START_TEST(too_much_speed_is_cut_down_however_much_it_is)
{
    evo_world *world = open_stage("");
    const double scales[] = {1, 1e100, DBL_MAX / 4};
    for (size_t i = 0; i < COUNT(scales); i++) {
        place(world, "red", 0, 0, "");
        orders[i + 1] = (request){.vx = -3 * scales[i], .vy = 4 * scales[i]};
    }
    advance(world, 1);
    for (uint64_t id = 1; id <= COUNT(scales); id++) {
        assert_near(value_of(world, id, "x"), -1.8);
        assert_near(value_of(world, id, "y"), 2.4);
        assert_near(value_of(world, id, "energy"), 99.7);
    }
    assert_near(statistic_of(world, "fouls"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(edge_refuses_a_move_and_charges_nothing)
{
    evo_world *world = open_stage("");
    place(world, "red", 997, 0, "");
    orders[1] = (request){.vx = 3};
    advance(world, 2);
    ck_assert(!perceived[1].blocked);
    advance(world, 1);
    ck_assert(perceived[1].blocked);
    assert_near(perceived[1].x, 1000);
    assert_near(perceived[1].vx, 0);
    assert_near(value_of(world, 1, "energy"), 99.7);
    evo_world_destroy(world);
}
END_TEST

START_TEST(gift_is_taxed_and_reaches_any_race_in_sight)
{
    evo_world *world = open_stage("");
    place(world, "red", 0, 0, "");
    place(world, "blue", 79, 0, "energy=0");
    orders[1] = (request){.gift_target = 2, .gift = 30};
    orders[2] = (request){.vx = 1};
    advance(world, 1);
    assert_near(value_of(world, 1, "energy"), 70);
    assert_near(value_of(world, 2, "energy"), 27);
    assert_near(value_of(world, 2, "x"), 79); // it could not yet spend the gift
    assert_contains(report_of(world, "agent", "id=1"), "gave to 2 in step 1");
    advance(world, 1);
    assert_near(perceived[2].received, 27);
    assert_near(value_of(world, 2, "x"), 80);
    evo_world_destroy(world);
}
END_TEST

START_TEST(gift_goes_to_any_id_only_if_the_parameter_allows_it)
{
    for (int anywhere = 0; anywhere < 2; anywhere++) {
        evo_world *world = open_stage(formatted("give_anywhere=%d give_delay=1", anywhere));
        place(world, "red", 0, 0, "");
        place(world, "blue", 900, 0, "");
        orders[1] = (request){.gift_target = 2, .gift = 10, .attack_target = 2, .attack = 1};
        advance(world, 1);
        assert_near(value_of(world, 2, "energy"), 100 + 9 * anywhere);
        assert_near(statistic_of(world, "fouls"), 2 - anywhere);
        // A giver cannot know that another has died, so that costs nothing. It knows itself.
        for (uint64_t id = 1; id <= 3; id += 2) {
            orders[1] = (request){.gift_target = id, .gift = 10};
            advance(world, 1);
        }
        assert_near(value_of(world, 1, "energy"), 100 - 10 * anywhere);
        assert_near(statistic_of(world, "fouls"), 4 - 2 * anywhere);
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(three_full_blows_kill_and_the_dead_become_food)
{
    evo_world *world = open_stage("eat_radius=0");
    place(world, "red", 0, 0, "");
    place(world, "blue", 9.9, 0, "energy=55");
    for (int blow = 0; blow < 3; blow++) {
        assert_near(value_of(world, 2, "health"), 100 - 40 * blow);
        orders[1] = (request){.attack_target = 2, .attack = 1e6};
        advance(world, 1);
    }
    assert_near(perceived[2].damage, 40);
    assert_near(perceived[2].sight, 16);
    assert_near(value_of(world, 1, "energy"), 70);
    assert_near(statistic_of(world, "deaths_killed"), 1);
    assert_near(column_of(world, "food", "energy")[0], 55);
    assert_near(column_of(world, "food", "x")[0], 9.9);
    assert_contains(report_of(world, "races", ""), ",blue,0,,,0,0,0,0,0,0,0,0,0,1,0,0\n");
    evo_world_destroy(world);
}
END_TEST

START_TEST(reach_is_judged_from_where_both_stood)
{
    evo_world *world = open_stage("");
    place(world, "red", 0, 0, "");
    place(world, "blue", 9, 0, "");
    place(world, "blue", -10, 0, "");
    orders[1] = (request){.vx = -3, .attack_target = 2, .attack = 1};
    orders[2] = (request){.vx = 3};
    orders[3] = (request){.vx = 3, .attack_target = 1, .attack = 1};
    advance(world, 1);
    assert_near(value_of(world, 2, "health"), 96);
    assert_near(value_of(world, 1, "health"), 100);
    assert_near(value_of(world, 3, "energy"), 99.7);
    assert_near(statistic_of(world, "fouls"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(two_can_kill_each_other_and_the_dying_still_eat_and_receive)
{
    evo_world *world = open_stage("eat_radius=2");
    place(world, "red", 0, 0, "health=39");
    place(world, "blue", 5, 0, "health=45");
    place(world, "red", 5, 5, "");
    feed(world, -1, 0);
    orders[1] = (request){.attack_target = 2, .attack = 10};
    orders[2] = (request){.attack_target = 1, .attack = 10};
    orders[3] = (request){.attack_target = 2, .attack = 2, .gift_target = 1, .gift = 10};
    advance(world, 1);
    ck_assert_uint_eq(evo_world_population(world), 1);
    assert_near(column_of(world, "food", "energy")[0], 90 + 12 + 9);
    assert_near(column_of(world, "food", "energy")[1], 90);
    evo_world_destroy(world);
}
END_TEST

START_TEST(blow_gift_call_and_move_are_paid_for_in_that_order)
{
    // Living costs 1, the blow 8, the gift 7, the call 6 and the move 5.
    const struct {
        double energy, blows, gifts, calls, x, left;
    } cases[] = {
        {27, 1, 1, 1, 1, 0}, {26, 1, 1, 1, 0, 4}, {21, 1, 1, 0, 1, 0}, {15, 1, 0, 1, 0, 0},
        {9, 1, 0, 0, 0, 0},  {8, 0, 1, 0, 0, 0},  {6, 0, 0, 0, 1, 0},  {0.5, 0, 0, 0, 0, 0},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        evo_world *world = open_stage("energy_decay=1 talk_cost=6 move_cost=5");
        place(world, "red", 0, 0, formatted("energy=%g", cases[i].energy));
        place(world, "blue", 5, 0, "");
        orders[1] = (request){1, 0, 2, .gift = 7, 2, .attack = 8, 'A'};
        advance(world, 1);
        assert_near(statistic_of(world, "blows"), cases[i].blows);
        assert_near(statistic_of(world, "gifts"), cases[i].gifts);
        assert_near(statistic_of(world, "calls"), cases[i].calls);
        assert_near(value_of(world, 1, "x"), cases[i].x);
        assert_near(value_of(world, 1, "energy"), cases[i].left);
        assert_near(statistic_of(world, "fouls"), 0);
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(action_is_allowed_again_after_exactly_its_delay)
{
    evo_world *world = open_stage("attack_delay=5");
    place(world, "red", 0, 0, "");
    place(world, "blue", 5, 0, "");
    orders[1] = (request){.gift_target = 2, .gift = 1000}; // dropped, so it starts no delay
    advance(world, 1);
    for (int step = 0; step <= 60; step++) {
        orders[1] = (request){0, 0, 2, .gift = 0.1, 2, .attack = 0.1, '#'};
        advance(world, 1);
        ck_assert_int_eq(perceived[1].can_call, step % 30 == 0);
        ck_assert_int_eq(perceived[1].can_give, step % 3 == 0);
        ck_assert_int_eq(perceived[1].can_attack, step % 5 == 0);
    }
    assert_near(statistic_of(world, "calls"), 3);
    assert_near(statistic_of(world, "gifts"), 21);
    assert_near(statistic_of(world, "blows"), 13);
    assert_near(statistic_of(world, "fouls"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(foul_is_counted_and_gains_nothing)
{
    enum { SELF = 1, NEAR, UNSEEN, NOBODY };
    const request fouls[] = {
        {.vx = NAN},
        {.vx = 1, .vy = -INFINITY},
        {.call = 'a'},
        {.call = 256 + 'A'},
        {.gift_target = NEAR},
        {.gift_target = NEAR, .gift = -50},
        {.gift_target = NEAR, .gift = NAN},
        {.gift_target = NEAR, .gift = INFINITY},
        {.gift_target = SELF, .gift = 1},
        {.gift_target = UNSEEN, .gift = 1},
        {.gift = 1},
        {.attack_target = NEAR},
        {.attack_target = NEAR, .attack = -50},
        {.attack_target = NEAR, .attack = NAN},
        {.attack_target = NEAR, .attack = INFINITY},
        {.attack_target = NOBODY, .attack = 1},
    };
    evo_world *world = open_stage("");
    place(world, "red", 0, 0, "");
    place(world, "blue", 5, 0, "");
    place(world, "blue", 80, 0, "");
    for (size_t i = 0; i < COUNT(fouls); i++) {
        orders[SELF] = fouls[i];
        advance(world, 1);
        assert_near(column_of(world, "races", "fouls")[0], (double)i + 1);
        ck_assert(value_of(world, SELF, "x") == 0 && value_of(world, SELF, "y") == 0);
        for (uint64_t id = SELF; id < NOBODY; id++)
            ck_assert(value_of(world, id, "energy") == 100 && value_of(world, id, "health") == 100);
    }
    assert_near(statistic_of(world, "messages"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(exactly_39_symbols_can_be_called)
{
    evo_world *world = open_stage("talk_delay=1");
    place(world, "red", 0, 0, "");
    char called[256] = "";
    for (uint64_t symbol = 1; symbol < 256; symbol++) {
        orders[1].call = symbol;
        advance(world, 1);
        if (value_of(world, 1, "called_at") == (double)symbol)
            called[strlen(called)] = (char)symbol;
    }
    ck_assert_str_eq(called, "!#0123456789?ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    evo_world_destroy(world);
}
END_TEST

TESTS(move_costs_by_distance_and_stands_until_changed,
      too_much_speed_is_cut_down_however_much_it_is, edge_refuses_a_move_and_charges_nothing,
      gift_is_taxed_and_reaches_any_race_in_sight,
      gift_goes_to_any_id_only_if_the_parameter_allows_it,
      three_full_blows_kill_and_the_dead_become_food, reach_is_judged_from_where_both_stood,
      two_can_kill_each_other_and_the_dying_still_eat_and_receive,
      blow_gift_call_and_move_are_paid_for_in_that_order,
      action_is_allowed_again_after_exactly_its_delay, foul_is_counted_and_gains_nothing,
      exactly_39_symbols_can_be_called)
