#include "support.h"

#include "base/sort.h"

#include <evosim/maths.h>
#include <evosim/random.h>

#include <math.h>
#include <stdlib.h>

enum { EVEN, TIED, CLUSTERED, ANY_BITS, SHAPES };

static double draw_key(int shape, evo_random *random)
{
    if (shape == EVEN)
        return evo_random_uniform(random, -1, 1);
    if (shape == TIED)
        return (const double[]){-0.0, 0.0, 3, NAN, -INFINITY}[evo_random_below(random, 5)];
    if (shape == CLUSTERED)
        return 1 + evo_exp(evo_random_uniform(random, -40, 0));
    uint64_t bits = evo_random_bits(random);
    double key;
    memcpy(&key, &bits, sizeof key);
    return key;
}

static bool comes_before(const double *keys, size_t first, size_t second)
{
    if (isnan(keys[first]) || isnan(keys[second]))
        return isnan(keys[second]) && (!isnan(keys[first]) || first < second);
    return keys[first] > keys[second] || (keys[first] == keys[second] && first < second);
}

// An order that is strict between all neighbours has no index twice, so it has each once.
START_TEST(keys_fall_and_ties_keep_their_order)
{
    static const size_t counts[] = {0, 1, 2, 16, 17, 18, 40, 1000, 1024, 30000};
    static double keys[30000];
    evoi_heap heap = {.budget = SIZE_MAX};
    evoi_scratch scratch = {.heap = &heap};
    evoi_threads threads = {.count = 3};
    evo_random random = evo_random_seed(1);
    for (int shape = 0; shape < SHAPES; shape++) {
        for (size_t c = 0; c < COUNT(counts); c++) {
            for (size_t i = 0; i < counts[c]; i++)
                keys[i] = draw_key(shape, &random);
            const size_t *order =
                evoi_rank(shape % 2 ? &threads : NULL, keys, counts[c], &scratch, &error);
            for (size_t i = 0; i < counts[c]; i++)
                assert_quietly(order[i] < counts[c]
                                   && (i == 0 || comes_before(keys, order[i - 1], order[i])),
                               "shape %d: place %zu of %zu", shape, i, counts[c]);
        }
    }
    evoi_threads_stop(&threads);
    evoi_scratch_free(&scratch);
}
END_TEST

TESTS(keys_fall_and_ties_keep_their_order)
