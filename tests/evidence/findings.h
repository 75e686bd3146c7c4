// What the tests of contests and knock-outs share.
#ifndef FINDINGS_H
#define FINDINGS_H

#include "worlds.h"

#include <math.h>

#define TRIAL(...) (&(evo_trial){.size = sizeof(evo_trial), __VA_ARGS__})

// The latest evidence, which lasts until room is made for the next.
static evo_evidence *evidence;

static inline evo_evidence **anew(void)
{
    evo_evidence_destroy(evidence);
    evidence = NULL;
    return &evidence;
}

static inline size_t finding_count(void)
{
    size_t count = 0;
    while (evo_evidence_finding(evidence, count))
        count++;
    return count;
}

static inline evo_finding found(const char *group, const char *measure)
{
    const evo_finding *each;
    for (size_t i = 0; (each = evo_evidence_finding(evidence, i)); i++)
        if (strcmp(each->group, group) == 0 && strcmp(each->measure, measure) == 0)
            return *each;
    ck_abort_msg("no %s of %s was found", measure, group);
}

#endif
