// Python's arithmetic, for translated rules. The translator has checked divisors and shifts.
#ifndef EVOPY_ARITHMETIC_H
#define EVOPY_ARITHMETIC_H

#include <evosim/rules/maths.h>

EVOI_INLINE bool evopy_is_exact(int64_t number)
{
    return number >= -((int64_t)1 << 53) && number <= (int64_t)1 << 53;
}

EVOI_INLINE int64_t evopy_floor_divide_int(int64_t a, int64_t b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

EVOI_INLINE int64_t evopy_remainder_int(int64_t a, int64_t b)
{
    int64_t rest = b == -1 ? 0 : a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

EVOI_INLINE int64_t evopy_shift(int64_t a, int64_t places)
{
    return a >> (places < 63 ? places : 63);
}

EVOI_INLINE bool evopy_shift_overflows(int64_t a, int64_t places, int64_t *result)
{
    *result = places < 64 ? (int64_t)((uint64_t)a << places) : 0;
    return evopy_shift(*result, places) != a;
}

static inline bool evopy_power_overflows(int64_t base, int64_t exponent, int64_t *result)
{
    for (*result = 1;; exponent /= 2) {
        if (exponent % 2 && __builtin_mul_overflow(*result, base, result))
            return true;
        if (exponent < 2)
            return false;
        if (__builtin_mul_overflow(base, base, &base))
            return true;
    }
}

// The remainder has the sign of the divisor. The quotient is worked out from the exact remainder,
// since a / b may have been rounded up to a whole number.
#define EVOPY_DIVISION(type)                                                 \
    static inline type evopy_remainder_##type(type a, type b)                \
    {                                                                        \
        type rest = (type)fmod((double)a, (double)b);                        \
        return rest == 0 ? (type)copysign(0.0, (double)b)                    \
                         : rest + ((rest < 0) != (b < 0) ? b : 0);           \
    }                                                                        \
    static inline type evopy_floor_divide_##type(type a, type b)             \
    {                                                                        \
        type rest = (type)fmod((double)a, (double)b), near = (a - rest) / b; \
        near -= (type)(rest != 0 && (rest < 0) != (b < 0));                  \
        type below = (type)floor((double)near);                              \
        return near == 0 ? (type)copysign(0.0, (double)(a / b))              \
                         : below + (type)(near - below > (type)0.5);         \
    }
EVOPY_DIVISION(float)
EVOPY_DIVISION(double)

// Whole powers are products, so that 2.0 ** 3 is 8 and not nearly so.
static inline double evopy_power(double base, double exponent)
{
    double size = fabs(base), result = 1;
    bool is_whole = floor(exponent) == exponent;
    if (is_whole && fabs(exponent) <= 1024) {
        for (int left = (int)fabs(exponent); left; left /= 2, size *= size)
            result *= left % 2 ? size : 1;
        if (exponent < 0) // the product may be too large where its inverse is not too small
            result = isinf(result) && !isinf(base) ? evoi_pow(fabs(base), exponent) : 1 / result;
    } else {
        result = exponent == 0.5 ? sqrt(size) : evoi_pow(size, exponent);
    }
    if (exponent != exponent && base != 1)
        return exponent;
    return is_whole && floor(exponent / 2) != exponent / 2 ? copysign(result, base) : result;
}

// Scaled by a power of two, which is exact, so that the squares stay within range.
static inline double evopy_hypot(double x, double y)
{
    double most = evoi_max(fabs(x), fabs(y));
    double scale = most > 0x1p500 ? 0x1p-600 : most < 0x1p-500 ? 0x1p600 : 1;
    x *= scale;
    y *= scale;
    return isinf(x) || isinf(y) ? INFINITY : sqrt(x * x + y * y) / scale;
}

// The library's takes no heed of the sign of 0, and has no angle between two infinities.
static inline double evopy_atan2(double y, double x)
{
    if (y == 0 && x == x)
        return copysign(signbit(x) ? EVO_PI : 0, y);
    return isinf(x) && isinf(y) ? evoi_atan2(copysign(1.0, y), copysign(1.0, x)) : evoi_atan2(y, x);
}

// A sum with no rounding until its end, so that the order of its terms cannot matter. Two doubles
// nearly always hold it. What they cannot goes into `parts`, which do not overlap and so are few.
enum { EVOPY_PARTS = 48 };
typedef struct evopy_sum {
    double high, low;
    int count;
} evopy_sum;

// Returns what the rounding of the addition lost.
EVOI_INLINE double evopy_add(double *total, double term)
{
    double before = *total;
    *total += term;
    double taken = *total - before;
    return (before - (*total - taken)) + (term - taken);
}

// Keeps the parts in order, from the least. Returns their number, or -1 once they are not finite.
static __attribute__((noinline, unused)) int evopy_add_part(double *parts, int count, double term)
{
    int kept = 0;
    for (int i = 0; i < count; i++) {
        parts[kept] = evopy_add(&term, parts[i]);
        kept += parts[kept] != 0;
    }
    if (count < 0 || kept == EVOPY_PARTS || !isfinite(term))
        return -1;
    parts[kept] = term;
    return kept + (term != 0);
}

static __attribute__((noinline, unused)) double evopy_round_parts(evopy_sum sum, double *parts)
{
    int left = evopy_add_part(parts, evopy_add_part(parts, sum.count, sum.low), sum.high);
    double total = left < 0 ? NAN : 0, lost = 0;
    while (left > 0 && lost == 0)
        lost = evopy_add(&total, parts[--left]);
    // What was lost may be half of the last place, and the parts below then break the tie.
    if (left > 0 && (lost < 0) == (parts[left - 1] < 0) && (total + 2 * lost) - total == 2 * lost)
        total += 2 * lost;
    return total;
}

EVOI_INLINE void evopy_sum_add(evopy_sum *sum, double *parts, double term)
{
    double lost = evopy_add(&sum->low, evopy_add(&sum->high, term));
    if (EVOI_SELDOM(lost != 0))
        sum->count = evopy_add_part(parts, sum->count, lost);
}

EVOI_INLINE double evopy_total(evopy_sum sum, double *parts)
{
    return EVOI_SELDOM(sum.count) ? evopy_round_parts(sum, parts) : sum.high + sum.low + 0.0;
}

#endif
