// First fit. Only blocks come here, and they are few, so a list will do.
#include "base/reserve.h"

#include "base/sanitizer.h"

typedef struct evoi_gap {
    struct evoi_gap *next;
    size_t size;
} evoi_gap;

void *evoi_reserve_take(evoi_reserve *reserve, size_t size)
{
    evoi_gap **link = &reserve->gaps;
    while (*link && (*link)->size < size)
        link = &(*link)->next;
    evoi_gap *gap = *link;
    if (!gap)
        return NULL;
    EVOI_UNPOISON(gap, size);
    *link = gap->next;
    if (gap->size > size) {
        *link = (evoi_gap *)((char *)gap + size);
        EVOI_UNPOISON(*link, sizeof **link);
        **link = (evoi_gap){gap->next, gap->size - size};
    }
    reserve->free -= size;
    return gap;
}

static void join_next(evoi_gap *gap)
{
    if (gap->next && (char *)gap + gap->size == (char *)gap->next)
        *gap = (evoi_gap){gap->next->next, gap->size + gap->next->size};
}

void evoi_reserve_give(evoi_reserve *reserve, void *start, size_t size)
{
    evoi_gap *gap = start, *before = NULL, **link = &reserve->gaps;
    for (; *link && *link < gap; link = &before->next)
        before = *link;
    EVOI_POISON(gap + 1, size - sizeof *gap);
    *gap = (evoi_gap){*link, size};
    *link = gap;
    join_next(gap);
    if (before)
        join_next(before);
    reserve->free += size;
}

size_t evoi_reserve_longest(const evoi_reserve *reserve)
{
    size_t longest = 0;
    for (const evoi_gap *gap = reserve->gaps; gap; gap = gap->next)
        longest = gap->size > longest ? gap->size : longest;
    return longest;
}
