// A habit stands in for a brain, so it must never choose otherwise than the brain would.
#include "worlds.h"

#include "worlds/critters/critters.h"

#include <math.h>

static size_t choice_of(const float *outputs)
{
    size_t best = 0;
    for (size_t i = 1; i < ACTIONS; i++)
        best = outputs[i] >= outputs[best] ? i : best;
    return best;
}

// A bit for each action that the brain chooses, at every corner of the range and within it.
static unsigned choices_in_the_dark(const float *weights, evo_random *random)
{
    static const evo_dense shape = {
        {INPUTS, HIDDEN, HIDDEN, ACTIONS}, EVO_ACTIVATION_RELU, EVO_ACTIVATION_RELU};
    static const size_t varied[] = {0, 1, 6, 7}, most[] = {HABIT_RANGE - 1, HABIT_RANGE - 1, 3, 20};
    evo_brain *brain;
    assert_quietly(!evo_brain_create_dense(&shape, weights, WEIGHTS, &brain, &error), "no brain");
    unsigned chosen = 0;
    for (size_t trial = 0; trial < 24; trial++) {
        float inputs[INPUTS] = {0, 0, UNSEEN, UNSEEN, UNSEEN, UNSEEN}, outputs[ACTIONS];
        for (size_t i = 0; i < COUNT(varied); i++)
            inputs[varied[i]] = (float)(trial < 16 ? (trial >> i & 1) * most[i]
                                                   : evo_random_below(random, most[i] + 1));
        evo_brain_evaluate(brain, inputs, outputs);
        chosen |= 1u << choice_of(outputs);
    }
    evo_brain_destroy(brain);
    return chosen;
}

// Weakening the weights of sight, by up to 100,000 times, makes the other inputs matter.
START_TEST(brain_with_a_habit_never_chooses_otherwise)
{
    evo_random random = evo_random_seed(1);
    int habits[6] = {0}, waverers = 0;
    for (int i = 0; i < 1800; i++) {
        float weights[WEIGHTS];
        for (int k = 0; k < WEIGHTS; k++) {
            bool sight = k < (INPUTS + 1) * HIDDEN && k % (INPUTS + 1) >= 2 && k % (INPUTS + 1) < 6;
            weights[k] = (float)(evo_random_uniform(&random, -50, 50) / pow(10, sight * (i % 6)));
        }
        unsigned chosen = choices_in_the_dark(weights, &random),
                 habit = evoi_critters_habit(weights);
        assert_quietly(habit == IT_DEPENDS || chosen == 1u << (habit - ALWAYS), "brain %d", i);
        habits[i % 6] += habit != IT_DEPENDS;
        waverers += (chosen & (chosen - 1)) != 0;
    }
    ck_assert_int_gt(habits[0], 270);
    ck_assert_int_gt(waverers, 270);
}
END_TEST

static void compare_with_brains(const char *settings)
{
    evo_world *world = run_world("critters", settings, 1, 1500);
    evo_buffer report = {0};
    assert_ok(evo_world_report(world, "decisions", NULL, 0, &report, &error));
    const char *line = report.data;
    const double *ids = column_of(world, NULL, "id");
    ck_assert_uint_gt(evo_world_population(world), 100);
    for (size_t row = 0; row < evo_world_population(world); row++) {
        evo_brain *brain;
        assert_ok(evo_world_brain(world, (uint64_t)ids[row], &brain, &error));
        size_t choice = choice_of(evo_brain_signals(brain, NULL) + INPUTS);
        const char *action = evoi_critters_actions[choice];
        line = strchr(line, '\n') + 1;
        const char *last_field = strchr(line, '\n') - strlen(action);
        ck_assert(last_field[-1] == ',' && memcmp(last_field, action, strlen(action)) == 0);
        evo_brain_destroy(brain);
    }
    evo_buffer_free(&report);
    evo_world_destroy(world);
}

START_TEST(world_chooses_as_its_brains_do_at_any_age)
{
    compare_with_brains("");
    compare_with_brains(
        "max_age=5000 start_energy=3000 max_energy=9000 breed_age=9999 founders=600");
}
END_TEST

TESTS(brain_with_a_habit_never_chooses_otherwise, world_chooses_as_its_brains_do_at_any_age)
