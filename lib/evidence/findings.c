// From the outcomes of replicates to an estimate and its 95% interval.
#include <evosim/maths.h>

#include "evidence/evidence.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct evo_evidence {
    evo_buffer findings; // each owns its two names
};

// Student's 97.5th percentile, within 0.004, by its series in 1 / freedom. NaN for no freedom.
static double student(size_t freedom)
{
    static const double few[] = {NAN, 12.706205, 4.302653};
    if (freedom < 3)
        return few[freedom];
    double x = 1 / (double)freedom;
    return 1.959964 + x * (2.372272 + x * (2.822499 + x * (2.555850 + x * 1.589534)));
}

static void free_names(const evo_finding *finding)
{
    free((char *)finding->group);
    free((char *)finding->measure);
}

static void keep(evoi_trial *t, evo_finding finding)
{
    t->evidence = t->evidence ? t->evidence : calloc(1, sizeof *t->evidence);
    finding.extinct = t->asked.replicates - finding.replicates;
    finding.group = strdup(finding.group);
    finding.measure = strdup(finding.measure);
    if (t->evidence && finding.group && finding.measure) {
        evo_buffer_append(&t->evidence->findings, &finding, sizeof finding);
        if (!t->evidence->findings.incomplete)
            return;
    }
    free_names(&finding);
    evoi_trial_fail(t, EVO_NO_MEMORY, "out of memory");
}

// The interval is Wilson's, for as many tosses of a coin as would give the mean its observed error.
// So it stays within 0 and 1, and a few replicates that one side won outright do not make it a
// point: they count as one toss each.
void evoi_find_share(evoi_trial *t, evo_finding finding, const evoi_outcome *outcomes)
{
    if (t->error.status)
        return;
    double mean = 0, squares = 0;
    for (const evoi_outcome *each = outcomes; each < outcomes + t->asked.replicates; each++) {
        finding.own += each->own / (double)t->asked.replicates;
        finding.other += each->other / (double)t->asked.replicates;
        if (each->own + each->other == 0)
            continue;
        double share = each->own / (each->own + each->other), gap = share - mean;
        mean += gap / (double)++finding.replicates;
        squares += gap * (share - mean);
    }
    finding.measure = "share";
    finding.value = finding.replicates ? mean : NAN;
    finding.low = finding.high = NAN;
    if (finding.replicates > 1) {
        double count = (double)finding.replicates, coin = mean * (1 - mean);
        double per_toss = coin > 0 ? squares / (count - 1) / count / coin : 1 / count;
        double k = student(finding.replicates - 1) * student(finding.replicates - 1) * per_toss;
        double reach = sqrt(k * coin + k * k / 4);
        finding.low = mean > 0 ? fmax((mean + k / 2 - reach) / (1 + k), 0) : 0;
        finding.high = mean < 1 ? fmin((mean + k / 2 + reach) / (1 + k), 1) : 1;
    }
    keep(t, finding);
}

// A ratio of means, since a rare death may not happen at all in one replicate. The interval is
// Student's on its logarithm, by the delta method.
void evoi_find_ratio(evoi_trial *t, evo_finding finding, const evoi_outcome *outcomes)
{
    if (t->error.status)
        return;
    const evoi_outcome *end = outcomes + t->asked.replicates;
    for (const evoi_outcome *each = outcomes; each < end; each++) {
        if (isnan(each->own + each->other))
            continue;
        finding.own += each->own;
        finding.other += each->other;
        finding.replicates++;
    }
    double count = (double)finding.replicates, squares = 0;
    finding.own /= count;
    finding.other /= count;
    for (const evoi_outcome *each = outcomes; each < end; each++) {
        double gap = each->own / finding.own - each->other / finding.other;
        squares += isnan(each->own + each->other) ? 0 : gap * gap;
    }
    double factor =
        count > 1 ? evo_exp(student(finding.replicates - 1) * sqrt(squares / (count - 1) / count))
                  : NAN;
    finding.value = finding.own / finding.other;
    finding.low = finding.value > 0 ? finding.value / factor : finding.value * factor;
    finding.high = finding.value > 0 ? finding.value * factor : finding.value / factor;
    keep(t, finding);
}

const evo_finding *evo_evidence_finding(const evo_evidence *evidence, size_t index)
{
    const evo_buffer *findings = &evidence->findings;
    return index < findings->size / sizeof(evo_finding)
               ? (const evo_finding *)findings->data + index
               : NULL;
}

void evo_evidence_destroy(evo_evidence *evidence)
{
    if (!evidence)
        return;
    for (size_t i = 0; evo_evidence_finding(evidence, i); i++)
        free_names(evo_evidence_finding(evidence, i));
    evo_buffer_free(&evidence->findings);
    free(evidence);
}
