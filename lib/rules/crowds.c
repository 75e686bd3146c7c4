// Hides some of a crush from searches, so that their time stays in proportion to the population.
// Who is hidden follows from places and ids alone, and not from bins or the order of rows.
#include "base/mix.h"
#include "rules/rules.h"

#include <string.h>

// The most bins along one axis that a square can lie in.
static size_t bins_spanned(double side, float per_unit, uint32_t bins)
{
    return (size_t)fmin(side * per_unit * 1.01 + 2.1, bins);
}

// Quick, and nearly always false.
static bool may_be_crushed(const evoi_run *run, double side)
{
    evoi_bins bins = run->frame.bins;
    size_t across = bins_spanned(side, bins.per_x, bins.across);
    const uint32_t *starts = run->kept.starts;
    int32_t most = 0;
    for (size_t bin = 0; bin + across <= (size_t)bins.across * bins.down; bin++) {
        int32_t count = (int32_t)(starts[bin + across] - starts[bin]);
        most = count > most ? count : most;
    }
    return (double)most * (double)bins_spanned(side, bins.per_y, bins.down) > run->plan.crowd_most;
}

// Marks the entries that lose the lot in their square, and returns how many.
static uint32_t draw_lots(const evoi_run *run, double side, bool *hidden)
{
    double *squares = evoi_step_take(run->step, run->count, sizeof *squares);
    for (size_t i = 0; squares && i < run->count; i++)
        squares[i] = isnan(run->kept.entry_x[i]) ? -1 - (double)i
                                                 : floor(run->kept.entry_x[i] / side) * 0x1p20
                                                       + floor(run->kept.entry_y[i] / side);
    const size_t *order = squares ? evo_step_rank(run->step, squares, run->count) : NULL;
    uint32_t count = 0;
    for (size_t first = 0, end = 0; order && first < run->count; first = end) {
        while (end < run->count && squares[order[end]] == squares[order[first]])
            end++;
        double share = run->plan.crowd_most / (double)(end - first);
        for (size_t i = first; share < 1 && i < end; i++) {
            uint64_t id = evoi_id_of(run, run->kept.entries[order[i]]);
            evo_random random = evo_step_random(run->step, EVOI_DRAW_CROWD, id);
            count += hidden[order[i]] = evoi_draw_unit(&random) >= share;
        }
    }
    return count;
}

bool evoi_run_thin(evoi_run *run)
{
    double side = fmax(run->plan.crowd_side, 1);
    if ((double)run->count <= run->plan.crowd_most || evo_step_failed(run->step)
        || !may_be_crushed(run, side))
        return false;
    bool *hidden = evo_step_scratch(run->step, run->count, sizeof *hidden);
    uint32_t *was = evoi_step_take(run->step, run->count, sizeof *was);
    uint32_t shown = was ? draw_lots(run, side, hidden) : 0, unseen = 0, entry = 0;
    if (shown == 0)
        return false;
    memcpy(was, run->kept.entries, run->count * sizeof *was);
    for (size_t bin = 0; bin <= (size_t)run->frame.bins.across * run->frame.bins.down; bin++) {
        for (; entry < run->kept.starts[bin]; entry++)
            run->kept.entries[hidden[entry] ? unseen++ : shown++] = was[entry];
        run->kept.starts[bin] = shown;
    }
    return true;
}
