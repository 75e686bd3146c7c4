// Comparisons, because fmin and fmax are calls unless the compiler may ignore NaN.
#ifndef EVOI_CLAMP_H
#define EVOI_CLAMP_H

// Both give `b` if either is NaN.
static inline double evoi_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double evoi_max(double a, double b)
{
    return a > b ? a : b;
}

// NaN gives `low`.
static inline double evoi_clamp(double value, double low, double high)
{
    return evoi_min(evoi_max(value, low), high);
}

#endif
