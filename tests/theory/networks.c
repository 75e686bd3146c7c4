// Evolving topologies with the default settings, against the means of Stanley and Miikkulainen
// (2002). The defaults were tuned on seeds from 1,000 up.
#include "support.h"
#include "tasks.h"

#include <stdio.h>

enum { PAPER_XOR = 4755, PAPER_POLES = 3600, GIVE_UP = 100000 };

// The mean evaluations to solve a task from seeds 1 onwards. A failure counts as `most`.
static double mean_evaluations(const char *name, const task *task, adjust_fn *adjust, int seeds,
                               uint64_t most, int *failures)
{
    sample counts = {0};
    uint64_t worst = 0;
    *failures = 0;
    for (int seed = 1; seed <= seeds; seed++) {
        uint64_t evaluations = evaluations_to_solve(task, adjust, (uint64_t)seed, most);
        *failures += evaluations == 0;
        evaluations = evaluations ? evaluations : most;
        worst = evaluations > worst ? evaluations : worst;
        sample_add(&counts, (double)evaluations);
    }
    printf("# %s: %d seeds, %d failures, mean %.0f, deviation %.0f, worst %.0f\n", name, seeds,
           *failures, counts.mean, sample_deviation(&counts), (double)worst);
    fflush(stdout);
    return counts.mean;
}

static void assert_beats(const char *name, const task *task, adjust_fn *adjust, int seeds,
                         double paper)
{
    int failures;
    ck_assert_double_lt(mean_evaluations(name, task, adjust, seeds, GIVE_UP, &failures), paper);
    ck_assert_int_eq(failures, 0);
}

static void go_steady(evo_pool_options *options, evo_mutation *mutation)
{
    (void)mutation;
    options->steady = true;
}

static void allow_only_tanh(evo_pool_options *options, evo_mutation *mutation)
{
    (void)options;
    mutation->activations = 1 << EVO_ACTIVATION_TANH;
}

static void forbid_neurons(evo_pool_options *options, evo_mutation *mutation)
{
    (void)options;
    mutation->add_neuron = 0;
}

static evo_selector *uniform;

static void ignore_scores(evo_pool_options *options, evo_mutation *mutation)
{
    (void)mutation;
    options->selector = uniform;
    options->elites = options->species = 0;
}

START_TEST(exclusive_or_is_solved_sooner_than_in_the_paper)
{
    assert_beats("xor", &exclusive_or, NULL, 100, PAPER_XOR);
    assert_beats("xor, steady", &exclusive_or, go_steady, full_size() ? 100 : 20, PAPER_XOR);
    int failures;
    mean_evaluations("xor (control)", &exclusive_or, forbid_neurons, 10, 2 * PAPER_XOR, &failures);
    ck_assert_int_eq(failures, 10);
}
END_TEST

// One Gaussian neuron nearly is XOR, and the paper had only an S-shaped function.
START_TEST(exclusive_or_is_solved_without_a_choice_of_activations)
{
    int failures;
    mean_evaluations("xor, only tanh", &exclusive_or, allow_only_tanh, full_size() ? 100 : 20,
                     GIVE_UP, &failures);
    ck_assert_int_eq(failures, 0);
}
END_TEST

START_TEST(two_poles_are_balanced_sooner_than_in_the_paper)
{
    assert_beats("poles", &two_poles, NULL, full_size() ? 100 : 15, PAPER_POLES);
    int failures;
    assert_ok(evo_selector_create("uniform", &uniform, &error));
    ck_assert_double_gt(mean_evaluations("poles (control)", &two_poles, ignore_scores,
                                         full_size() ? 100 : 5, 3 * PAPER_POLES, &failures),
                        PAPER_POLES);
    evo_selector_destroy(uniform);
}
END_TEST

TESTS(exclusive_or_is_solved_sooner_than_in_the_paper,
      exclusive_or_is_solved_without_a_choice_of_activations,
      two_poles_are_balanced_sooner_than_in_the_paper)
