#include "estimate.h"

#include <math.h>

// `freedom` is rounded down and capped, which can only widen Student's interval.
static estimate around(double size, double standard_error, double freedom)
{
    static const double percentiles[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306,
                                         2.262,  2.228, 2.201, 2.179, 2.160, 2.145, 2.131, 2.120,
                                         2.110,  2.101, 2.093, 2.086, 2.080, 2.074, 2.069, 2.064,
                                         2.060,  2.056, 2.052, 2.048, 2.045, 2.042};
    size_t rows = COUNT(percentiles);
    double reach = percentiles[(size_t)fmin(fmax(freedom, 1), (double)rows) - 1] * standard_error;
    return (estimate){size, size - reach, size + reach};
}

estimate estimate_mean(const sample *sample)
{
    return around(sample->mean, sample_error(sample), sample->count - 1);
}

estimate estimate_difference(const sample *treatment, const sample *control)
{
    double first = pow(sample_error(treatment), 2), second = pow(sample_error(control), 2);
    double freedom =
        pow(first + second, 2)
        / (first * first / (treatment->count - 1) + second * second / (control->count - 1));
    return around(treatment->mean - control->mean, sqrt(first + second), freedom);
}

bool is_negligible(estimate effect, double margin, estimate control)
{
    return effect.low > -margin && effect.high < margin && fabs(control.size) > margin
           && (control.low > 0 || control.high < 0);
}
