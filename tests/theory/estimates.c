// The intervals on which the tests of outcomes rest.
#include "estimate.h"

// 1 to 5, scaled about their mean of 3, which then moves to `mean`.
static sample five_values(double mean, double scale)
{
    sample values = {0};
    for (int i = -2; i <= 2; i++)
        sample_add(&values, mean + scale * i);
    return values;
}

static estimate mean_of_five(double mean, double scale)
{
    sample values = five_values(mean, scale);
    return estimate_mean(&values);
}

// The expected ends are SciPy's, from ttest_1samp and from ttest_ind with unequal variances.
START_TEST(intervals_are_students_and_welchs)
{
    sample first = five_values(3, 1), second = five_values(1, 1);
    ck_assert_double_eq_tol(estimate_mean(&first).low, 1.0368, 0.001);
    ck_assert_double_eq_tol(estimate_mean(&first).high, 4.9632, 0.001);
    ck_assert_double_eq_tol(estimate_difference(&first, &second).low, -0.3060, 0.001);
}
END_TEST

START_TEST(noise_never_makes_an_effect_negligible)
{
    estimate none = mean_of_five(0, 0.1), real = mean_of_five(3, 0.1);
    ck_assert(is_negligible(none, 1, real));
    ck_assert(!is_negligible(mean_of_five(0, 10), 1, real));
    ck_assert(!is_negligible(none, 1, mean_of_five(3, 10)));
    ck_assert(!is_negligible(real, 1, real));
    ck_assert(!is_negligible(mean_of_five(-3, 0.1), 1, real));
    ck_assert(!is_negligible(none, 4, real));
}
END_TEST

TESTS(intervals_are_students_and_welchs, noise_never_makes_an_effect_negligible)
