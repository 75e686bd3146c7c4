// Every bound here is 4.5 standard errors or more, from the distribution's own moments.
#include "support.h"

#include <evosim/random.h>

#include <math.h>

enum { DRAWS = 200000 };

// The first draw of the stream that a world would give to one agent for one purpose.
typedef uint64_t keyed_fn(const uint64_t key[5]);

static uint64_t keyed(const uint64_t key[5])
{
    evo_random random = evo_random_seed(key[0]);
    for (int i = 1; i < 5; i++)
        random = evo_random_branch(&random, key[i]);
    return evo_random_bits(&random);
}

// The control: a single multiplication, which looks random enough to the eye.
static uint64_t badly_keyed(const uint64_t key[5])
{
    return (key[0] + 3 * key[1] + 5 * key[2] + 7 * key[3] + 11 * key[4]) * 0x9e3779b97f4a7c15;
}

// Chi-squared, in standard deviations, of pairs of 5 bits from streams whose keys are neighbours.
static double dependence_of_neighbours(keyed_fn *draw, int part, int shift)
{
    enum { SIDE = 32, CELLS = SIDE * SIDE };
    double counts[CELLS] = {0}, expected = (double)DRAWS / CELLS, chi_squared = 0;
    uint64_t key[5] = {1, 1, 1, 1, 0};
    for (int i = 0; i < DRAWS; i++) {
        uint64_t first = draw(key) >> shift;
        key[part]++;
        counts[first % SIDE * SIDE + (draw(key) >> shift) % SIDE]++;
        key[part]++;
    }
    for (int cell = 0; cell < CELLS; cell++)
        chi_squared += pow(counts[cell] - expected, 2) / expected;
    return fabs(chi_squared - (CELLS - 1)) / sqrt(2 * (CELLS - 1));
}

START_TEST(streams_with_neighbouring_keys_are_independent)
{
    for (int part = 0; part < 5; part++) {
        for (int shift = 0; shift < 60; shift += 59) {
            ck_assert_double_lt(dependence_of_neighbours(keyed, part, shift), 4.5);
            ck_assert_double_gt(dependence_of_neighbours(badly_keyed, part, shift), 4.5);
        }
    }
}
END_TEST

// The furthest that any key bit is from flipping any output bit half the time, in standard errors.
static double worst_avalanche(keyed_fn *draw)
{
    enum { KEYS = 2000 };
    double worst = 0;
    for (int bit = 0; bit < 5 * 64; bit++) {
        int flips[64] = {0};
        for (uint64_t i = 0; i < KEYS; i++) {
            uint64_t key[5] = {i, i / 3, i % 7, 5 * i, 0}, before = draw(key);
            key[bit / 64] ^= UINT64_C(1) << bit % 64;
            uint64_t change = before ^ draw(key);
            for (int out = 0; out < 64; out++)
                flips[out] += (int)(change >> out & 1);
        }
        for (int out = 0; out < 64; out++)
            worst = fmax(worst, fabs(flips[out] - KEYS / 2.0) / sqrt(KEYS / 4.0));
    }
    return worst;
}

START_TEST(every_key_bit_reaches_every_output_bit)
{
    // The largest of 20,480 normal deviates passes 5.5 once in a thousand trials.
    ck_assert_double_lt(worst_avalanche(keyed), 5.5);
    ck_assert_double_gt(worst_avalanche(badly_keyed), 5.5);
}
END_TEST

START_TEST(branch_depends_on_the_key_and_not_on_the_draws)
{
    evo_random random = evo_random_seed(7), before = evo_random_branch(&random, 1);
    uint64_t first = evo_random_bits(&random);
    ck_assert_uint_eq(evo_random_branch(&random, 1).key, before.key);
    ck_assert_uint_ne(evo_random_branch(&random, 0).key, first);
    ck_assert_uint_eq(random.draws, 1);
}
END_TEST

typedef enum law { BELOW, UNIFORM, CHANCE, NORMAL, EXPONENTIAL, GAMMA, POISSON, BINOMIAL, GAP } law;

static double draw_from(law law, double a, double b, evo_random *random)
{
    switch (law) {
    case BELOW:
        return (double)evo_random_below(random, (uint64_t)a);
    case UNIFORM:
        return evo_random_uniform(random, a, b);
    case CHANCE:
        return evo_random_chance(random, a);
    case NORMAL:
        return evo_random_normal(random);
    case EXPONENTIAL:
        return evo_random_exponential(random);
    case GAMMA:
        return evo_random_gamma(random, a);
    case POISSON:
        return (double)evo_random_poisson(random, a);
    case BINOMIAL:
        return (double)evo_random_binomial(random, (uint64_t)a, b);
    default:
        return (double)evo_random_gap(random, a);
    }
}

START_TEST(distributions_have_their_mean_and_variance)
{
    static const struct {
        law law;
        double a, b, mean, variance;
    } cases[] = {
        {BELOW, 6, 0, 2.5, 35.0 / 12}, {BELOW, 0x1.8p63, 0, 0x1.8p62, 0x1.8p63 * 0x1.8p63 / 12},
        {UNIFORM, -1, 5, 2, 3},        {CHANCE, 0.2, 0, 0.2, 0.16},
        {NORMAL, 0, 0, 0, 1},          {EXPONENTIAL, 0, 0, 1, 1},
        {GAMMA, 0.5, 0, 0.5, 0.5},     {GAMMA, 1.5, 0, 1.5, 1.5},
        {POISSON, 0.3, 0, 0.3, 0.3},   {POISSON, 17, 0, 17, 17},
        {POISSON, 1e6, 0, 1e6, 1e6},   {BINOMIAL, 20, 0.05, 1, 0.95},
        {BINOMIAL, 40, 0.9, 36, 3.6},  {BINOMIAL, 1e9, 0.5, 5e8, 2.5e8},
        {GAP, 0.2, 0, 4, 20},          {GAP, 1e-16, 0, 1e16, 1e32},
    };
    for (size_t c = 0; c < COUNT(cases); c++) {
        evo_random random = evo_random_seed(c);
        sample gaps = {0}, squares = {0};
        for (int i = 0; i < DRAWS; i++) {
            double gap = draw_from(cases[c].law, cases[c].a, cases[c].b, &random) - cases[c].mean;
            sample_add(&gaps, gap);
            sample_add(&squares, gap * gap / cases[c].variance);
        }
        ck_assert_msg(fabs(gaps.mean) < 4.5 * sqrt(cases[c].variance / DRAWS), "mean %zu", c);
        ck_assert_msg(fabs(squares.mean - 1) < 4.5 * sample_error(&squares), "variance %zu", c);
        ck_assert_msg(fabs(squares.mean - 1.1) > 4.5 * sample_error(&squares), "control %zu", c);
    }
}
END_TEST

START_TEST(certain_and_impossible_draws_are_exact)
{
    evo_random random = evo_random_seed(1);
    ck_assert(evo_random_chance(&random, 1) && !evo_random_chance(&random, 0));
    ck_assert_uint_eq(evo_random_below(&random, 0), 0);
    ck_assert_uint_eq(evo_random_gap(&random, 1), 0);
    ck_assert_uint_eq(evo_random_gap(&random, 0), UINT64_C(1) << 62);
    ck_assert_uint_eq(evo_random_binomial(&random, UINT64_MAX, 0), 0);
    ck_assert_uint_eq(evo_random_binomial(&random, 99, 1), 99);
    ck_assert_uint_eq(evo_random_poisson(&random, NAN) + evo_random_poisson(&random, -1), 0);
    ck_assert_uint_gt(evo_random_poisson(&random, INFINITY), UINT64_C(1) << 52);
    ck_assert(evo_random_gamma(&random, 0) == 0 && evo_random_gamma(&random, NAN) == 0);
}
END_TEST

TESTS(streams_with_neighbouring_keys_are_independent, every_key_bit_reaches_every_output_bit,
      branch_depends_on_the_key_and_not_on_the_draws, distributions_have_their_mean_and_variance,
      certain_and_impossible_draws_are_exact)
