// A radix sort from the highest digit. The C library's qsort is not stable, and it allocates.
#include "base/sort.h"

#include <math.h>
#include <string.h>

// Runs of up to FEW entries are left to an insertion sort.
enum { FEW = 16, MOST_DIGIT_BITS = 11, ENTRIES_PER_RANGE = 512 };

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

static unsigned bits_in(uint64_t number)
{
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

// Sorts by the digit `(key - least) >> shift`. Apart, so that recursion does not pile up its tally.
__attribute__((noinline)) static void distribute(entry *entries, size_t count, uint64_t least,
                                                 unsigned shift, size_t digits, entry *spare)
{
    size_t starts[(1 << MOST_DIGIT_BITS) + 1];
    memset(starts, 0, (digits + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[((entries[i].key - least) >> shift) + 1]++;
    for (size_t digit = 1; digit < digits; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        spare[starts[(entries[i].key - least) >> shift]++] = entries[i];
    memcpy(entries, spare, count * sizeof *entries);
}

// Leaves each entry within FEW places of its own. Digits span only the keys that are there, so
// every level spreads them, however they cluster.
static void sort_roughly(entry *entries, size_t count, entry *spare)
{
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = entries[i].key < least ? entries[i].key : least;
        most = entries[i].key > most ? entries[i].key : most;
    }
    if (count <= FEW || least == most)
        return;
    unsigned width = bits_in(count) < MOST_DIGIT_BITS ? bits_in(count) + 1 : MOST_DIGIT_BITS;
    unsigned shift = bits_in((most - least) >> width);
    distribute(entries, count, least, shift, (size_t)((most - least) >> shift) + 1, spare);
    for (size_t first = 0, end = 1; first + FEW < count; first = end++) {
        uint64_t digit = (entries[first].key - least) >> shift;
        if ((entries[first + FEW].key - least) >> shift != digit)
            continue;
        while (end < count && (entries[end].key - least) >> shift == digit)
            end++;
        sort_roughly(entries + first, end - first, spare);
    }
}

static void sort_by_insertion(entry *entries, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        entry moving = entries[i];
        size_t place = i;
        for (; place > 0 && entries[place - 1].key > moving.key; place--)
            entries[place] = entries[place - 1];
        entries[place] = moving;
    }
}

// Entries that are sorted by their highest digit, so that each run of one digit is a task apart.
typedef struct ranking {
    entry *entries, *spare;
    size_t *ends; // of each digit's run
    size_t *order;
} ranking;

static void split(const ranking *r, const double *keys, size_t count, size_t digits)
{
    uint64_t least = UINT64_MAX, most = 0, *falls = (uint64_t *)r->spare;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = falls[i] = falling(keys[i]);
        least = key < least ? key : least;
        most = key > most ? key : most;
    }
    unsigned shift = bits_in((most - least) / digits);
    size_t *places = memset(r->ends, 0, (digits + 1) * sizeof *places);
    for (size_t i = 0; i < count; i++)
        places[((falls[i] - least) >> shift) + 1]++;
    for (size_t digit = 1; digit < digits; digit++)
        places[digit] += places[digit - 1];
    for (size_t i = 0; i < count; i++)
        r->entries[places[(falls[i] - least) >> shift]++] = (entry){falls[i], i};
}

// Sorts the runs that start from `begin` to `end`.
static void finish_runs(void *context, size_t begin, size_t end)
{
    const ranking *r = context;
    size_t first = 0, digit = 0;
    while (first < begin)
        first = r->ends[digit++];
    size_t last = first;
    for (; last < end; last = r->ends[digit++])
        if (r->ends[digit] - last > FEW)
            sort_roughly(r->entries + last, r->ends[digit] - last, r->spare + last);
    sort_by_insertion(r->entries + first, last - first);
    for (size_t i = first; i < last; i++)
        r->order[i] = r->entries[i].index;
}

size_t *evoi_rank(evoi_threads *threads, const double *keys, size_t count, evoi_scratch *scratch,
                  evo_error *error)
{
    size_t digits =
        (size_t)2 << (bits_in(count) < MOST_DIGIT_BITS ? bits_in(count) : MOST_DIGIT_BITS - 1);
    ranking r = {.order = evoi_scratch_take(scratch, count, sizeof *r.order, error)};
    evoi_scratch mark = *scratch;
    if (!r.order || !(r.entries = evoi_scratch_take(scratch, count, 2 * sizeof(entry), error))
        || !(r.ends = evoi_scratch_take(scratch, digits + 1, sizeof *r.ends, error)))
        return NULL;
    r.spare = r.entries + count;
    split(&r, keys, count, digits);
    evoi_threads_run(threads, count, ENTRIES_PER_RANGE, finish_runs, &r);
    evoi_scratch_rewind(scratch, &mark);
    return r.order;
}

void evoi_sort(void *items, size_t count, size_t size, evoi_compare_fn *compare)
{
    char *bytes = items;
    size_t sorted = 1;
    while (sorted < count && compare(bytes + (sorted - 1) * size, bytes + sorted * size) <= 0)
        sorted++;
    if (sorted < count)
        evoi_heapsort(items, count, size, compare);
}
