// Knock-outs in a world whose outcomes are known. A threat comes from a random side in each step.
// An animal that senses the right side is killed 1 time in 100, and any other 3 times.
#define PARAMS(PARAM, FIXED)                           \
    FIXED(int, founders, 1000, 0, 1e6, "Of each kind") \
    PARAM(float, fertility, 0, 0, 1, "Chance of a child")
// clang-format off
#define KINDS(KIND)                             \
    KIND(prey, c->params.founders, 0, 0xffffff) \
    KIND(bird, c->params.founders, 0, 0x00ffff) \
    KIND(stone, 2, 0, 0x808080)                 \
    KIND(ghost, 0, 0, 0)
#define FIELDS(FIELD) FIELD(float, danger, 1, -1, 1, "The side of the threat")
#define GENES(GENE) GENE(float, marked, 0, 1, 1, 1, "Founders have 0")
#define SENSES(SENSE, ARRAY) \
    SENSE(threat_left) SENSE(threat_near) SENSE(wall_left) SENSE(wall_right) ARRAY(smell, 2)
#define CAUSES(CAUSE) CAUSE(killed) CAUSE(struck)
#define LEDGERS(LEDGER)                         \
    LEDGER(dodges, "Steps with the right side") \
    LEDGER(alarms, "Sum of threat_near")        \
    LEDGER(room, "Sum of wall_left")            \
    LEDGER(walls, "Sum of both walls")          \
    LEDGER(scents, "Steps with its own smell")  \
    LEDGER(blends, "Steps with a whole smell")  \
    LEDGER(mutants, "Sum of the gene")
// clang-format on
#include <evosim/rules.h>

static void found_one(evo_ctx *c, agent *me)
{
    me->marked = 0;
}

static void look(evo_ctx *c, agent *me, senses *in)
{
    me->danger = evo_chance(c, 0.5) ? 1 : -1;
    float smell = (float)(me->id % 4) + (me->kind == bird ? 10.0f : 0);
    *in = (senses){me->danger, 1, 1, 3, {smell, -smell}};
}

static void act(evo_ctx *c, agent *me, const senses *in)
{
    bool dodges = in->threat_left == me->danger;
    evo_tally(c, dodges, dodges);
    evo_tally(c, alarms, in->threat_near);
    evo_tally(c, room, in->wall_left);
    evo_tally(c, walls, in->wall_left + in->wall_right);
    evo_tally(c, scents, in->smell[0] == (float)(me->id % 4));
    evo_tally(c, blends, in->smell[0] == -in->smell[1] && in->smell[0] < 10);
    evo_tally(c, mutants, me->marked);
    if (evo_chance(c, dodges ? 0.01 : 0.03))
        evo_die(c, killed);
    else if (evo_chance(c, c->params.fertility))
        evo_breed(c, 1);
}

static void bear(evo_ctx *c, agent *child, agent *parent)
{
}

EVO_WORLD(stage, "Prey dodge threats")
{
    EVO_MINDLESS(stone);
    EVO_FOUND(found_one);
    EVO_SENSE(look, act);
    EVO_BIRTHS(bear);
}

#include "../rules/stage.h"
#include "findings.h"

static void knock_out(evo_world *made, const char *blind, const char *scramble)
{
    assert_ok(
        evo_world_knock_out(made, "prey", blind, scramble, TRIAL(.steps = 40), anew(), &error));
}

// In 8 replicates of 20 steps, a half has about 70,000 agent-steps and at least 700 deaths. So a
// ratio of risks has a relative error under 0.054, and a chance one under 0.002. A share that comes
// from some 500 survivors in each replicate has one of 0.008.
static void check_risk(double ratio)
{
    evo_finding risk = found("prey", "deaths_killed"), share = found("prey", "share");
    ck_assert_double_eq_tol(log(risk.value), log(ratio), 4 * 0.054);
    ck_assert_double_eq_tol(log(risk.other), log(0.01), 4 * 0.038);
    ck_assert(ratio == 1 || (risk.low > 1 && share.high < 0.5));
    double odds = pow((1 - 0.01 * ratio) / 0.99, 40);
    ck_assert_double_eq_tol(share.value, odds / (1 + odds), 4 * 0.008);
}

START_TEST(sham_leaves_the_halves_alike)
{
    knock_out(stage("", 0), NULL, "");
    check_risk(1);
    ck_assert_double_eq(found("prey", "dodges").value, 1);
    evo_finding never = found("prey", "deaths_struck");
    ck_assert(isnan(never.value) && never.own == 0 && never.other == 0);
}
END_TEST

START_TEST(blind_senses_read_nothing)
{
    knock_out(stage("", 0), "threat", NULL);
    check_risk(3);
    ck_assert(found("prey", "alarms").own == 0 && found("prey", "alarms").other == 1);
    ck_assert_double_eq(found("prey", "walls").value, 1);
    knock_out(stage("", 0), "threat_near, wall_right", "wall");
    check_risk(1);
    ck_assert(found("prey", "alarms").own == 0 && found("prey", "walls").own < 3);
}
END_TEST

START_TEST(scrambling_swaps_left_and_right_and_leaves_the_rest)
{
    knock_out(stage("", 0), NULL, "threat,wall");
    check_risk(2);
    ck_assert_double_eq_tol(found("prey", "dodges").value, 0.5, 4 * 0.002);
    ck_assert_double_eq_tol(found("prey", "room").own, 2, 8 * 0.002);
    ck_assert(found("prey", "alarms").value == 1 && found("prey", "walls").value == 1);
}
END_TEST

START_TEST(sense_with_no_left_is_taken_whole_from_another_of_the_group)
{
    knock_out(stage("", 0), NULL, "smell");
    ck_assert_double_eq_tol(found("prey", "scents").value, 0.25, 4 * 0.002);
    ck_assert_double_eq(found("prey", "blends").own, 1);
}
END_TEST

START_TEST(offspring_keep_their_half_and_do_not_mutate)
{
    evo_world *made = stage("founders=100 fertility=0.1", 0);
    knock_out(made, "threat", NULL);
    evo_finding dodges = found("prey", "dodges"), share = found("prey", "share");
    ck_assert(dodges.own == 0 && dodges.other == 1 && share.own > 200);
    ck_assert_double_eq(found("prey", "mutants").other, 0);
    assert_ok(evo_world_step(made, 20, &error));
    ck_assert_double_gt(statistic_of(made, "mutants"), 0);
}
END_TEST

// Relatives do not share a half: were it so, the few lines left would make the share 0 or 1.
START_TEST(halves_are_drawn_from_the_living_and_not_from_their_founders)
{
    evo_world *made = stage("founders=2 fertility=0.2", 40);
    assert_ok(evo_world_knock_out(made, "prey", NULL, NULL, TRIAL(.steps = 1), anew(), &error));
    evo_finding share = found("prey", "share");
    ck_assert(share.own + share.other > 400 && share.low > 0.4 && share.high < 0.6);
}
END_TEST

START_TEST(without_a_group_each_kind_with_senses_is_tried)
{
    assert_ok(evo_world_knock_out(stage("founders=50", 0), NULL, "threat", NULL, TRIAL(.steps = 2),
                                  anew(), &error));
    ck_assert_uint_eq(finding_count(), (size_t)2 * (1 + 2 + 7));
    ck_assert(found("bird", "dodges").value == 0 && found("prey", "dodges").value == 0);
}
END_TEST

// Of 200 intervals, 10 should miss, with a deviation of 3.1.
START_TEST(interval_holds_the_true_ratio_19_times_in_20)
{
    evo_world *made = stage("founders=100", 0);
    int misses = 0, misses_of_one = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        assert_ok(evo_world_knock_out(made, "prey", "threat", NULL,
                                      TRIAL(.steps = 40, .seed = seed), anew(), &error));
        evo_finding risk = found("prey", "deaths_killed");
        misses += !(risk.low < 3 && risk.high > 3);
        misses_of_one += risk.low > 1;
    }
    ck_assert_msg(misses >= 1 && misses <= 21 && misses_of_one > 190, "%d", misses);
}
END_TEST

START_TEST(parameters_impair_a_whole_kind_until_they_are_cleared)
{
    evo_world *made = stage("blind=prey:threat scramble=bird:threat,smell", 1);
    ck_assert(statistic_of(made, "prey_dodges") == 0 && statistic_of(made, "prey_alarms") == 0);
    ck_assert_double_eq(statistic_of(made, "bird_alarms"), 1000);
    ck_assert_double_eq_tol(statistic_of(made, "bird_dodges"), 500, 4 * sqrt(250));
    ck_assert_double_eq_tol(statistic_of(made, "prey_scents"), 250, 4 * sqrt(187.5));
    assert_fails(evo_world_set(made, "blind", "pray:threat", &error), EVO_INVALID, "no kind");
    assert_fails(evo_world_set(made, "blind", "prey:treat", &error), EVO_INVALID, "no sense");
    assert_ok(evo_world_set(made, "blind", "", &error));
    double living = statistic_of(made, "prey_count");
    assert_ok(evo_world_step(made, 1, &error));
    ck_assert_double_eq(statistic_of(made, "prey_dodges"), living);
    assert_ok(check_stage("founders=100 fertility=0.05 blind=wall scramble=threat,smell", 20));
}
END_TEST

START_TEST(what_cannot_be_knocked_out_is_refused)
{
    evo_world *made = stage("", 0);
    const char *const wrong[][3] = {
        {"prey", "threat_neer", "did you mean \"threat_near\""},
        {"prey", "thr", "no sense \"thr\""},
        {"pray", "threat", "did you mean \"prey\""},
        {"stone", "threat", "no stone that has senses"},
        {"ghost", "threat", "no ghost that has senses is alive"},
    };
    for (size_t i = 0; i < COUNT(wrong); i++)
        assert_fails(
            evo_world_knock_out(made, wrong[i][0], wrong[i][1], NULL, NULL, anew(), &error),
            EVO_INVALID, wrong[i][2]);
}
END_TEST

TESTS(sham_leaves_the_halves_alike, blind_senses_read_nothing,
      scrambling_swaps_left_and_right_and_leaves_the_rest,
      sense_with_no_left_is_taken_whole_from_another_of_the_group,
      offspring_keep_their_half_and_do_not_mutate,
      halves_are_drawn_from_the_living_and_not_from_their_founders,
      without_a_group_each_kind_with_senses_is_tried, interval_holds_the_true_ratio_19_times_in_20,
      parameters_impair_a_whole_kind_until_they_are_cleared, what_cannot_be_knocked_out_is_refused)
