#include "trials.h"

#include <stdio.h>

evo_world *open_scenario(const char *name, uint64_t seed)
{
    return make_world(source_path(formatted("scenarios/lifelets/%s.json", name)), "threads=1",
                      seed);
}

void print_mean(const char *what, const sample *sample)
{
    printf("# %s: %.4g +- %.2g\n", what, sample->mean, estimate_mean(sample).high - sample->mean);
}

estimate compare(const char *what, const double *treated, const double *control, size_t seeds)
{
    sample first = {0}, second = {0}, gain = {0};
    int wins = 0;
    for (size_t i = 0; i < seeds; i++) {
        sample_add(&first, treated[i]);
        sample_add(&second, control[i]);
        sample_add(&gain, treated[i] - control[i]);
        wins += treated[i] > control[i];
    }
    estimate gap = estimate_mean(&gain);
    printf("# %s: %.4g against %.4g, ahead in %d of %zu, by %.3g +- %.2g, d = %.2f\n", what,
           first.mean, second.mean, wins, seeds, gap.size, gap.high - gap.size,
           gap.size / sample_deviation(&gain));
    fflush(stdout);
    return gap;
}
