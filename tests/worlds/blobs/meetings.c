// The rules of blobs that touch.
#include "pond.h"

#include <math.h>

START_TEST(the_first_reason_that_holds_gives_the_attitude)
{
    static const struct {
        const char *self, *other, *attitude;
    } cases[] = {
        {"carnivore=1 attack=1 aggression=0.3 beard=1 affinity=1", "beard=1", "hostile"},
        {"carnivore=1 attack=1 aggression=0.1 affinity=1", "", "friendly"},
        {"carnivore=1 attack=1 aggression=1 affinity=1 reserve=1", "", "friendly"},
        {"carnivore=1 attack=1 aggression=1 affinity=1", "carnivore=1", "friendly"},
        {"beard=1 attack=9 aggression=1", "beard=1 false_beard=1 red=1", "friendly"},
        {"beard=1 false_beard=1", "beard=1", "neutral"},
        {"beard=1", "", "neutral"},
        {"affinity=0.23 attack=9 aggression=1", "red=1", "friendly"},
        {"affinity=0.22 attack=9 aggression=1", "red=1", "hostile"},
        {"tolerance=0.23 attack=9 aggression=1", "red=1", "neutral"},
        {"attack=1 aggression=0.76", "red=1 defence=3", "hostile"},
        {"attack=1 aggression=0.74", "red=1 defence=3", "neutral"},
        {"defence=10", "attack=0.9", "neutral"},
        {"defence=10", "attack=1.1", "wary"},
        {"defence=10 maturity=0", "attack=0.9", "wary"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        evo_world *world = pond("");
        add(world, cases[i].self);
        add(world, cases[i].other);
        const char *forward = report_of(world, "meeting", "id=1 other=2");
        const char *backward = report_of(world, "meeting", "id=2 other=1");
        ck_assert_msg(strstr(forward, formatted("attitudes %s", cases[i].attitude))
                          && strstr(backward, formatted(" %s\nblows", cases[i].attitude)),
                      "case %zu: %s", i, forward);
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(likeness_weighs_colour_radius_and_culture)
{
    evo_world *world = pond("size_weight=2 culture_weight=5");
    add(world, "");
    add(world, "red=1 green=0.3 blue=0.6 size=50 culture=0.1");
    double distance = sqrt((0.25 + 0.04 + 0.01 + 2 * 0.25 + 5 * 0.16) / 10);
    assert_contains(report_of(world, "meeting", "id=1 other=2"),
                    formatted("distance %.4f", distance));
    evo_world_destroy(world);
}
END_TEST

START_TEST(kin_are_helped_and_spared_to_their_depths)
{
    evo_world *world = pond("spawn_max_overlaps=9");
    int mother = add(world, "x=500 y=500"), child = child_of(world, mother);
    int grandchild = child_of(world, child);
    edit(world, grandchild, "red=1");
    const char *const depths[] = {"help_depth=1.5", "help_depth=1.4", "kin_depth=1.4"};
    const char *const attitudes[] = {"friendly", "neutral", "hostile"};
    for (size_t i = 0; i < COUNT(depths); i++) {
        edit(world, mother, formatted("attack=9 aggression=1 %s", depths[i]));
        assert_contains(report_of(world, "meeting", formatted("id=1 other=%d", grandchild)),
                        formatted("attitudes %s", attitudes[i]));
    }
    evo_world_destroy(world);
}
END_TEST

// The first moves towards the second, and touches it in the second step.
static evo_world *collision(const char *settings, const char *first, const char *second)
{
    evo_world *world = pond(settings);
    add(world, formatted("x=459 y=500 vx=2 vy=0 %s", first));
    add(world, formatted("x=500 y=500 %s", second));
    advance(world, 2);
    return world;
}

START_TEST(two_attitudes_settle_the_encounter)
{
    // Every blob is a threat, so one that is neither a friend nor fierce is wary unless well
    // armoured.
    static const char *const kinds[] = {"affinity=1", "defence=40", "", "aggression=1 tolerance=0"};
    static const char *const outcomes[] = {"21bx", "10bx", "bbbx", "xxxx"};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        for (size_t j = 0; j < COUNT(kinds); j++) {
            evo_world *world = collision("start_attack=1 start_generosity=1", kinds[i],
                                         formatted("red=0.6 %s", kinds[j]));
            char outcome = outcomes[i][j];
            ck_assert_double_eq(statistic_of(world, "gifts"),
                                (outcome == '1') + 2 * (outcome == '2'));
            ck_assert_double_eq(statistic_of(world, "bounces"), outcome == 'b');
            ck_assert_double_eq(statistic_of(world, "battles"), outcome == 'x');
            assert_near(value_of(world, 2, "vx"), outcome == 'b' || outcome == 'x' ? 2 : 0);
            evo_world_destroy(world);
        }
    }
}
END_TEST

START_TEST(a_gift_comes_once_for_each_new_contact)
{
    evo_world *world = collision("", "affinity=1 generosity=0.5", "");
    assert_near(value_of(world, 1, "power"), 3000 - 150);
    assert_near(value_of(world, 2, "power"), 3030);
    assert_near(value_of(world, 2, "reserve"), 45);
    advance(world, 60);
    ck_assert_double_eq(statistic_of(world, "gifts"), 1);
    edit(world, 1, "vx=-2");
    advance(world, 60);
    ck_assert_double_eq(statistic_of(world, "gifts"), 2);
    evo_world_destroy(world);
}
END_TEST

START_TEST(a_newborns_first_contacts_bring_no_gift)
{
    evo_world *world = pond("start_generosity=1 start_help_depth=1");
    child_of(world, add(world, "x=500 y=500"));
    advance(world, 3);
    ck_assert_double_eq(statistic_of(world, "gifts"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(beards_give_their_own_amount_and_blind_ones_to_all)
{
    evo_world *world = collision("beard_gift=0.2", "beard=1 generosity=1", "beard=1 false_beard=1");
    assert_near(statistic_of(world, "cost_gifts"), 60);
    evo_world_destroy(world);
    world = collision("beard_blind=on", "beard=1", "");
    assert_near(statistic_of(world, "cost_gifts"), 150);
    evo_world_destroy(world);
}
END_TEST

START_TEST(gifts_of_one_step_take_at_most_half)
{
    evo_world *world = pond("gift_share=0.4 gift_gain=1 digest_rate=10000");
    add(world, "x=500 y=500 affinity=1 generosity=1");
    add(world, "x=459 y=500 vx=2");
    add(world, "x=541 y=500 vx=-2");
    advance(world, 2);
    assert_near(value_of(world, 1, "power"), 1500);
    assert_near(value_of(world, 2, "power"), 3750);
    assert_near(value_of(world, 3, "power"), 3750);
    evo_world_destroy(world);
}
END_TEST

START_TEST(culture_spreads_in_new_peaceful_contacts)
{
    evo_world *world = collision("culture_rate=0.1", "culture=0", "culture=1");
    advance(world, 5);
    assert_near(value_of(world, 1, "culture"), 0.1);
    assert_near(value_of(world, 2, "culture"), 0.9);
    evo_world_destroy(world);
    world = collision("culture_rate=0.1", "culture=0 attack=5", "culture=1");
    assert_near(value_of(world, 1, "culture"), 0);
    evo_world_destroy(world);
}
END_TEST

static void sum_motion(const evo_world *world, double sums[3])
{
    sums[0] = sums[1] = sums[2] = 0;
    for (int id = 1; id <= 2; id++) {
        double mass = value_of(world, id, "radius");
        double vx = value_of(world, id, "vx"), vy = value_of(world, id, "vy");
        sums[0] += mass * vx;
        sums[1] += mass * vy;
        sums[2] += mass * (vx * vx + vy * vy);
    }
}

START_TEST(a_bounce_keeps_momentum_and_energy)
{
    evo_world *world = pond("start_attack=5");
    add(world, "x=500 y=500 vx=2 vy=0.5 size=15");
    add(world, "x=530 y=520 vx=-1 vy=0.25 size=40");
    double before[3], after[3];
    sum_motion(world, before);
    advance(world, 5);
    sum_motion(world, after);
    ck_assert_double_eq(statistic_of(world, "bounces"), 1);
    ck_assert_double_lt(value_of(world, 1, "vx"), 0);
    for (int i = 0; i < 3; i++)
        assert_near(after[i], before[i]);
    evo_world_destroy(world);
}
END_TEST

START_TEST(several_bounces_give_their_mean_and_one_centre_none)
{
    evo_world *world = pond("start_attack=5");
    add(world, "x=500 y=500");
    add(world, "x=465 y=500 vx=2");
    add(world, "x=500 y=465 vy=4");
    add(world, "x=100 y=100 vx=1");
    add(world, "x=100 y=100");
    advance(world, 1);
    assert_near(value_of(world, 1, "vx"), 1);
    assert_near(value_of(world, 1, "vy"), 2);
    assert_near(value_of(world, 4, "vx"), 1);
    evo_world_destroy(world);
}
END_TEST

START_TEST(both_sides_strike_in_every_step_of_a_battle)
{
    evo_world *world = pond("");
    add(world, "x=500 y=500 attack=3 defence=4 aggression=1 red=1");
    add(world, "x=510 y=500 attack=2 defence=6 maturity=0 power=100");
    advance(world, 3);
    assert_near(value_of(world, 1, "damage"), 3 * 0.25);
    assert_near(value_of(world, 2, "damage"), 3 * 1.0);
    ck_assert(value_of(world, 1, "blooded") == 1 && value_of(world, 2, "blooded") == 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(a_stalker_slows_and_does_not_bounce)
{
    evo_world *world = collision("", "attack=1 aggression=1 red=1 stalk=1", "");
    assert_near(value_of(world, 1, "x"), 461.4);
    assert_near(value_of(world, 1, "vx"), 2);
    assert_near(value_of(world, 2, "vx"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(surviving_carnivores_share_a_meal_by_their_blows)
{
    evo_world *world = pond("start_aggression=1 meal_per_radius=100");
    int victim = add(world, "x=500 y=500");
    int eater = add(world, "x=465 y=500 carnivore=1 attack=2");
    int grazer = add(world, "x=535 y=500 attack=4 red=1");
    int doomed = add(world, "x=500 y=465 carnivore=1 attack=1 damage=11");
    int poor = add(world, "x=100 y=100 power=500");
    int other_eater = add(world, "x=110 y=100 carnivore=1 attack=3");
    advance(world, 1);
    ck_assert(!is_alive(world, victim) && !is_alive(world, doomed) && !is_alive(world, poor));
    const double digested = 30;
    assert_near(value_of(world, eater, "reserve"), 0.6 * 2000 * 8 / 16 - digested);
    assert_near(value_of(world, grazer, "reserve"), 0);
    assert_near(value_of(world, other_eater, "reserve"), 0.6 * 500 - digested);
    assert_near(statistic_of(world, "income_meals"), 900);
    evo_world_destroy(world);
}
END_TEST

START_TEST(nothing_touches_through_a_closed_barrier)
{
    for (int open = 0; open < 2; open++) {
        evo_world *world = pond(formatted("barriers=1 barrier_gap=%g", 0.1 * open));
        add(world, "x=495 y=100 attack=1 aggression=1 red=1 power=6000");
        add(world, "x=505 y=100");
        advance(world, 1);
        ck_assert_double_eq(statistic_of(world, "battles"), open);
        ck_assert_double_eq(value_of(world, 1, "mothered"), !open);
        evo_world_destroy(world);
    }
}
END_TEST

TESTS(the_first_reason_that_holds_gives_the_attitude, likeness_weighs_colour_radius_and_culture,
      kin_are_helped_and_spared_to_their_depths, two_attitudes_settle_the_encounter,
      a_gift_comes_once_for_each_new_contact, a_newborns_first_contacts_bring_no_gift,
      beards_give_their_own_amount_and_blind_ones_to_all, gifts_of_one_step_take_at_most_half,
      culture_spreads_in_new_peaceful_contacts, a_bounce_keeps_momentum_and_energy,
      several_bounces_give_their_mean_and_one_centre_none,
      both_sides_strike_in_every_step_of_a_battle, a_stalker_slows_and_does_not_bounce,
      surviving_carnivores_share_a_meal_by_their_blows, nothing_touches_through_a_closed_barrier)
