// Does talking help? One race lives alone, with its calls heard, muted or scrambled.
#include "stage.h"
#include "trials.h"

// Runs differ by about 0.08, so it takes this many to bound a gain within 0.02 or so.
enum { MANY_SEEDS = 60 };

// Grown food eaten in the second half of a run: by a lifelet in a step, and by all in a step.
typedef struct intake {
    double each[MANY_SEEDS], all[MANY_SEEDS];
} intake;

static void measure_intake(evo_world *world, uint64_t steps, intake *intake, size_t index)
{
    double eaten = statistic_of(world, "food_eaten");
    uint64_t lived = evo_world_agent_steps(world);
    advance(world, steps);
    eaten = statistic_of(world, "food_eaten") - eaten;
    intake->each[index] = eaten / (double)(evo_world_agent_steps(world) - lived);
    intake->all[index] = eaten / (double)steps;
}

static intake intake_in(const char *scenario, const char *arm, size_t seeds)
{
    intake intake;
    for (size_t i = 0; i < seeds; i++) {
        evo_world *world = open_scenario(formatted("%s%s", scenario, arm), i + 1);
        advance(world, FULL_STEPS / 2);
        measure_intake(world, FULL_STEPS / 2, &intake, i);
        evo_world_destroy(world);
    }
    return intake;
}

// What each lifelet gains by hearing, over the muted arm.
static estimate gain_from_talk(const char *scenario, size_t seeds)
{
    intake on = intake_in(scenario, "", seeds);
    intake muted = intake_in(scenario, "_muted", seeds);
    if (full_size()) {
        intake scrambled = intake_in(scenario, "_scrambled", FULL_SEEDS);
        compare(formatted("%s, on and scrambled", scenario), on.each, scrambled.each, FULL_SEEDS);
        compare(formatted("%s, whole race, on and muted", scenario), on.all, muted.all, seeds);
    }
    return compare(formatted("%s, on and muted", scenario), on.each, muted.each, seeds);
}

START_TEST(criers_eat_more_when_they_hear_each_other)
{
    ck_assert_double_gt(gain_from_talk("talk_crier", full_size() ? FULL_SEEDS : 6).low, 0);
}
END_TEST

// The margin is about half of what criers gain.
START_TEST(evolvers_gain_nothing_by_talk_among_the_oases)
{
    if (!full_size())
        skip_test("a null result needs all its seeds");
    estimate evolvers = gain_from_talk("talk_evolver", MANY_SEEDS);
    estimate criers = gain_from_talk("talk_crier", FULL_SEEDS);
    assert_negligible(evolvers, 0.05, criers);
}
END_TEST

START_TEST(short_sighted_evolvers_eat_more_when_they_hear_each_other)
{
    if (!full_size())
        skip_test("so small a gain needs all its seeds and steps");
    ck_assert_double_gt(gain_from_talk("talk_dusk", FULL_SEEDS).low, 0);
}
END_TEST

// Adds to `calls` whether each evolver would now call: at 1 if it sees food, else at 0.
static void poll_callers(evo_world *world, sample calls[2])
{
    enum { FOOD_AHEAD = 0, FOOD_ASIDE = 1, CALL = 14 + 4 };
    const double *ids = column_of(world, NULL, "id");
    for (size_t row = 0; row < evo_world_population(world); row++) {
        evo_brain *brain;
        assert_quietly(!evo_world_brain(world, (uint64_t)ids[row], &brain, &error), "no brain");
        const float *signals = evo_brain_signals(brain, NULL);
        sample_add(&calls[signals[FOOD_AHEAD] != 0 || signals[FOOD_ASIDE] != 0], signals[CALL] > 0);
        evo_brain_destroy(brain);
    }
}

START_TEST(evolved_listeners_eat_less_once_they_are_deafened)
{
    enum { AFTERWARDS = 2000, POLLS = 40 };
    if (!full_size())
        skip_test("so small a loss needs all its seeds and steps");
    intake hearing, deafened;
    double by_food[FULL_SEEDS], elsewhere[FULL_SEEDS];
    for (size_t i = 0; i < FULL_SEEDS; i++) {
        evo_world *world = open_scenario("talk_dusk", i + 1), *copy;
        advance(world, FULL_STEPS);
        assert_ok(evo_world_clone(world, &copy, &error));
        assert_ok(evo_world_set(copy, "hearing", "muted", &error));
        measure_intake(world, AFTERWARDS, &hearing, i);
        measure_intake(copy, AFTERWARDS, &deafened, i);
        sample calls[2] = {0};
        for (int poll = 0; poll < POLLS; poll++) {
            advance(world, 25);
            poll_callers(world, calls);
        }
        elsewhere[i] = calls[0].mean;
        by_food[i] = calls[1].mean;
        evo_world_destroy(world);
        evo_world_destroy(copy);
    }
    compare("share that would call, in sight of food and not", by_food, elsewhere, FULL_SEEDS);
    compare("whole race, hearing and deafened", hearing.all, deafened.all, FULL_SEEDS);
    ck_assert_double_gt(
        compare("hearing and deafened", hearing.each, deafened.each, FULL_SEEDS).low, 0);
}
END_TEST

TESTS(criers_eat_more_when_they_hear_each_other, evolvers_gain_nothing_by_talk_among_the_oases,
      short_sighted_evolvers_eat_more_when_they_hear_each_other,
      evolved_listeners_eat_less_once_they_are_deafened)
