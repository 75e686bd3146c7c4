#include "trials.h"

#include <stdio.h>

// For FULL_SEEDS - 1 degrees of freedom.
#define STUDENT_95 2.093

evo_world *open_scenario(const char *name, uint64_t seed)
{
    return make_world(source_path(formatted("scenarios/lifelets/%s.json", name)), "threads=1",
                      seed);
}

static double margin_of(const sample *sample)
{
    return full_size() ? STUDENT_95 * sample_error(sample) : 0;
}

void print_mean(const char *what, const sample *sample)
{
    if (full_size())
        printf("# %s: %.4g +- %.2g\n", what, sample->mean, margin_of(sample));
}

double compare(const char *what, const double *treated, const double *control, size_t seeds)
{
    sample first = {0}, second = {0}, gain = {0};
    int wins = 0;
    for (size_t i = 0; i < seeds; i++) {
        sample_add(&first, treated[i]);
        sample_add(&second, control[i]);
        sample_add(&gain, treated[i] - control[i]);
        wins += treated[i] > control[i];
    }
    printf("# %s: %.4g against %.4g, ahead in %d of %zu", what, first.mean, second.mean, wins,
           seeds);
    if (full_size())
        printf(", by %.3g +- %.2g, d = %.2f", gain.mean, margin_of(&gain),
               gain.mean / sample_deviation(&gain));
    printf("\n");
    return gain.mean - margin_of(&gain);
}
