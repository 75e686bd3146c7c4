// A merge sort. The C library's qsort is not stable, and it allocates.
#include "base/sort.h"

#include <math.h>
#include <string.h>

typedef struct entry {
    uint64_t key;
    size_t index;
} entry;

// An integer that rises as the number falls.
static uint64_t falling(double number)
{
    uint64_t bits;
    number += 0.0; // makes -0 equal to 0
    memcpy(&bits, &number, sizeof bits);
    return isnan(number) ? UINT64_MAX : bits >> 63 ? bits : ~bits ^ UINT64_C(1) << 63;
}

static void merge(const entry *left, const entry *middle, const entry *end, entry *merged)
{
    const entry *right = middle;
    while (left < middle && right < end) {
        bool from_right = right->key < left->key;
        *merged++ = *(from_right ? right : left);
        right += from_right;
        left += !from_right;
    }
    while (left < middle)
        *merged++ = *left++;
    while (right < end)
        *merged++ = *right++;
}

size_t *evoi_rank(const double *keys, size_t count, evoi_scratch *scratch, evo_error *error)
{
    entry *from = evoi_scratch_take(scratch, count, 2 * sizeof *from, error);
    if (!from)
        return NULL;
    entry *to = from + count;
    for (size_t i = 0; i < count; i++)
        from[i] = (entry){falling(keys[i]), i};
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t begin = 0; begin < count; begin += 2 * run) {
            size_t middle = begin + run < count ? begin + run : count;
            size_t end = middle + run < count ? middle + run : count;
            merge(from + begin, from + middle, from + end, to + begin);
        }
        entry *sorted = to;
        to = from;
        from = sorted;
    }
    size_t *order = (size_t *)to;
    for (size_t i = 0; i < count; i++)
        order[i] = from[i].index;
    return order;
}
