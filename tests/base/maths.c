// The reference is the C library in long double, which has 11 bits or more to spare.
#include "support.h"

#include <evosim/maths.h>
#include <evosim/random.h>

#include <math.h>

enum { DRAWS = 200000 };

static double ulps(double value, long double exact)
{
    double rounded = fabs((double)exact);
    return (double)(fabsl(value - exact) / (nextafter(rounded, INFINITY) - rounded));
}

// Either sign, with every scale from 2^-40 to `largest` as likely as any other.
static double any_scale(evo_random *random, double largest)
{
    double size = exp2(evo_random_uniform(random, -40, log2(largest)));
    return evo_random_chance(random, 0.5) ? size : -size;
}

START_TEST(exp_and_log_are_within_two_ulps)
{
    evo_random random = evo_random_seed(1);
    for (int i = 0; i < DRAWS; i++) {
        double x = i % 2 ? any_scale(&random, 700) : evo_random_uniform(&random, -745, 709.7);
        assert_quietly(ulps(evo_exp(x), expl(x)) <= 2, "exp(%a)", x);
        assert_quietly(ulps(evo_log(exp(x)), logl(exp(x))) <= 2, "log(%a)", exp(x));
    }
}
END_TEST

START_TEST(angles_and_tanh_keep_their_stated_bounds)
{
    evo_random random = evo_random_seed(2);
    for (int i = 0; i < DRAWS; i++) {
        double x = i % 2 ? any_scale(&random, 1e6) : evo_random_uniform(&random, -7, 7);
        double y = i % 2 ? any_scale(&random, 1e6) : evo_random_uniform(&random, -7, 7);
        assert_quietly(fabsl(evo_sin(x) - sinl(x)) <= 0x1p-52, "sin(%a)", x);
        assert_quietly(fabsl(evo_cos(x) - cosl(x)) <= 0x1p-52, "cos(%a)", x);
        assert_quietly(fabsl(evo_tanh(x) - tanhl(x)) <= 0x1p-51, "tanh(%a)", x);
        assert_quietly(fabsl(evo_atan2(y, x) - atan2l(y, x)) <= 0x1p-50, "atan2(%a, %a)", y, x);
    }
}
END_TEST

START_TEST(pow_keeps_its_stated_bound)
{
    evo_random random = evo_random_seed(3);
    for (int i = 0; i < DRAWS; i++) {
        double base = fabs(any_scale(&random, 1e6)), exponent = evo_random_uniform(&random, -9, 9);
        long double exact = powl(base, exponent);
        assert_quietly(fabsl(evo_pow(base, exponent) / exact - 1)
                           <= 0x1p-51 * (1 + fabsl(logl(exact))),
                       "pow(%a, %a)", base, exponent);
    }
}
END_TEST

START_TEST(ends_of_each_range_are_exact)
{
    ck_assert(evo_exp(0) == 1 && evo_exp(710) == INFINITY && evo_exp(-INFINITY) == 0);
    ck_assert(evo_log(1) == 0 && evo_log(0) == -INFINITY && evo_log(INFINITY) == INFINITY);
    ck_assert(evo_pow(0, 3) == 0 && evo_pow(0, 0) == 1 && evo_pow(3, 2) == 9);
    ck_assert(evo_sin(0) == 0 && evo_cos(0) == 1 && fabs(evo_sin(1e300)) <= 1);
    ck_assert(evo_atan2(0, 0) == 0 && evo_atan2(-0.0, -1) == EVO_PI);
    ck_assert(evo_tanh(-INFINITY) == -1 && evo_tanh(1e-300) == 1e-300);
    ck_assert(isnan(evo_exp(NAN)) && isnan(evo_log(-1)) && isnan(evo_sin(INFINITY)));
    ck_assert(isnan(evo_atan2(NAN, 1)) && isnan(evo_atan2(1, NAN)) && isnan(evo_tanh(NAN)));
}
END_TEST

TESTS(exp_and_log_are_within_two_ulps, angles_and_tanh_keep_their_stated_bounds,
      pow_keeps_its_stated_bound, ends_of_each_range_are_exact)
