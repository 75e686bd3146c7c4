// What a race is told, and what it is not.
#include "stage.h"

#include <math.h>

START_TEST(sight_shrinks_with_health_and_stops_short_of_its_radius)
{
    evo_world *world = open_stage("");
    place(world, "red", 100, 0, "health=50");
    place(world, "blue", 100, 39, "energy=70 health=90");
    place(world, "blue", 60, 0, "");
    feed(world, 70, 0);
    feed(world, 100, -40);
    advance(world, 1);
    const evo_lifelet *self = &perceived[1];
    ck_assert(self->sight == 40 && self->other_count == 1 && self->food_count == 1);
    static const evo_seen_lifelet nobody,
        other = {0, 39, 39, .health = 90, .energy = 70, .id = 2, .race = 1};
    ck_assert_mem_eq(self->others, &other, sizeof other);
    static const evo_seen_food piece = {-30, 0, 30, 12};
    ck_assert_mem_eq(self->food, &piece, sizeof piece);
    ck_assert_mem_eq(self->others + 1, &nobody, sizeof other);
    ck_assert_uint_eq(perceived[3].other_count, 2);
    evo_world_destroy(world);
}
END_TEST

START_TEST(lists_hold_the_nearest_and_ties_go_to_the_lower_id)
{
    evo_world *world = open_stage("eat_radius=0");
    place(world, "red", 0, 0, "");
    for (int i = 0; i < 20; i++) {
        int distance = 30 - i / 2;
        place(world, "blue", i % 2 ? distance : -distance, 0, "");
        feed(world, 0, i % 2 ? distance : -distance);
        orders[i + 2].call = 'Z';
    }
    advance(world, 2);
    const evo_lifelet *self = &perceived[1];
    ck_assert(self->other_count == 16 && self->food_count == 16 && self->call_count == 8);
    for (int i = 0; i < 16; i++) {
        int distance = 21 + i / 2, id = 20 - i / 2 * 2 + i % 2;
        ck_assert_int_eq((int)self->others[i].id, id);
        assert_near(self->food[i].dy, i % 2 ? distance : -distance);
        ck_assert(i >= 8 || (int)self->calls[i].sender == id);
    }
    orders[1] = (evo_lifelet_request){.gift_target = 2, .gift = 1}; // in sight, but not listed
    advance(world, 1);
    assert_near(statistic_of(world, "fouls"), 1);
    evo_world_destroy(world);
}
END_TEST

START_TEST(call_spreads_from_where_it_was_made_and_then_fades)
{
    evo_world *world = open_stage("");
    place(world, "red", 0, 0, "");
    place(world, "blue", 0, 80 + 6 * 7, "");
    place(world, "blue", 0, -80 - 6 * 20, "");
    orders[1] = (evo_lifelet_request){.vx = 3, .call = '?'};
    for (uint32_t age = 0; age < 25; age++) {
        advance(world, 1);
        ck_assert_uint_eq(perceived[2].call_count, age > 7 && age <= 20);
        ck_assert_uint_eq(perceived[1].call_count + perceived[3].call_count, 0);
        evo_heard_call call = {0, -122, 122, .sender = 1, .symbol = '?', .age = age};
        if (perceived[2].call_count)
            ck_assert_mem_eq(perceived[2].calls, &call, sizeof call);
    }
    evo_world_destroy(world);
}
END_TEST

START_TEST(near_calls_that_have_not_arrived_do_not_crowd_out_a_far_one)
{
    evo_world *world = open_stage("");
    place(world, "red", 0, 0, "");
    place(world, "red", 150, 0, "");
    orders[2].call = 'A';
    advance(world, 14);
    for (int id = 3; id < 40; id++) {
        place(world, "blue", 0, 100, "");
        orders[id].call = 'B';
    }
    advance(world, 2);
    ck_assert(perceived[1].call_count == 1 && perceived[1].calls[0].symbol == 'A');
    evo_world_destroy(world);
}
END_TEST

START_TEST(voice_follows_the_energy_before_paying)
{
    evo_world *world = open_stage("talk_cost=10");
    const double energies[] = {300, 100, 60, 10}, lifetimes[] = {20, 20, 12, 5};
    for (size_t i = 0; i < COUNT(energies); i++) {
        place(world, "red", 0, 0, formatted("energy=%g", energies[i]));
        orders[i + 1].call = 'A';
    }
    advance(world, 1);
    ck_assert_mem_eq(column_of(world, "messages", "lifetime"), lifetimes, sizeof lifetimes);
    evo_world_destroy(world);
}
END_TEST

static evo_world *call_between_three(const char *hearing)
{
    evo_world *world = open_stage(formatted("hearing=%s talk_cost=2", hearing));
    place(world, "red", 0, 0, "");
    place(world, "red", 50, 0, "");
    place(world, "red", 50, 0, "");
    orders[1].call = 'A';
    advance(world, 2);
    assert_near(value_of(world, 1, "energy"), 98);
    return world;
}

START_TEST(muted_call_is_paid_for_but_not_heard)
{
    evo_world_destroy(call_between_three("muted"));
    ck_assert_uint_eq(perceived[2].call_count, 0);
}
END_TEST

START_TEST(scrambled_call_misleads_each_listener_in_one_way)
{
    evo_world *world = call_between_three("scrambled");
    evo_heard_call first = perceived[2].calls[0];
    assert_near(hypot(first.dx, first.dy), 50);
    ck_assert(first.dy != 0 && first.dy != perceived[3].calls[0].dy);
    advance(world, 5);
    ck_assert(perceived[2].calls[0].dx == first.dx && perceived[2].calls[0].dy == first.dy);
    evo_world_destroy(world);
}
END_TEST

START_TEST(records_are_frozen_and_have_no_padding)
{
    ck_assert_uint_eq(sizeof(evo_seen_lifelet), 9 * 8);
    ck_assert_uint_eq(sizeof(evo_seen_food), 4 * 8);
    ck_assert_uint_eq(sizeof(evo_heard_call), 5 * 8 + 2 * 4);
    ck_assert_uint_eq(sizeof(evo_lifelet_request), 7 * 8);
    ck_assert_uint_eq(sizeof(evo_lifelet), 13 * 8 + 4 + 3 * 4 + 16 * (72 + 32) + 8 * 48);
}
END_TEST

TESTS(sight_shrinks_with_health_and_stops_short_of_its_radius,
      lists_hold_the_nearest_and_ties_go_to_the_lower_id,
      call_spreads_from_where_it_was_made_and_then_fades,
      near_calls_that_have_not_arrived_do_not_crowd_out_a_far_one,
      voice_follows_the_energy_before_paying, muted_call_is_paid_for_but_not_heard,
      scrambled_call_misleads_each_listener_in_one_way, records_are_frozen_and_have_no_padding)
