// Means and their differences, with 95% intervals.
#ifndef ESTIMATE_H
#define ESTIMATE_H

#include "support.h"

typedef struct estimate {
    double size, low, high;
} estimate;

estimate estimate_mean(const sample *sample);

// Welch's interval, for two independent samples.
estimate estimate_difference(const sample *treatment, const sample *control);

// An interval that merely holds 0 shows nothing, since noise makes it do so. An effect is
// negligible if its whole interval lies within `margin` of 0, and the same method finds a `control`
// that is real and larger than the margin.
bool is_negligible(estimate effect, double margin, estimate control);

#define assert_negligible(effect, margin, control)                                            \
    ck_assert_msg(is_negligible(effect, margin, control),                                     \
                  "%g to %g is not shown to be within %g of 0, beside a control of %g to %g", \
                  (effect).low, (effect).high, (double)(margin), (control).low, (control).high)

#endif
