// A world's statistics, and measures of its rows, all together or group by group.
#include "observe/observe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A table's rows, sorted into groups.
typedef struct census {
    const evo_step *step;
    const evoi_column *column, *by;
    size_t rows;
    const size_t *order; // NULL if there is one group, whose rows are in order already
    size_t groups;
} census;

typedef struct named_row {
    const char *text;
    size_t row;
} named_row;

static int compare_named_rows(const void *first, const void *second)
{
    const named_row *one = first, *other = second;
    int order = strcmp(one->text, other->text);
    return order ? order : (one->row > other->row) - (one->row < other->row);
}

static const size_t *order_by_text(evo_step *step, const evoi_column *by, size_t rows)
{
    named_row *named = evoi_step_take(step, rows, sizeof *named);
    size_t *order = evoi_step_take(step, rows, sizeof *order);
    if (!order)
        return NULL;
    for (size_t row = 0; row < rows; row++)
        named[row] = (named_row){evoi_column_text(by, row), row};
    qsort(named, rows, sizeof *named, compare_named_rows);
    for (size_t i = 0; i < rows; i++)
        order[i] = named[i].row;
    return order;
}

static const size_t *order_by_number(evo_step *step, const evoi_column *by, size_t rows)
{
    double *keys = evoi_step_take(step, rows, sizeof *keys);
    for (size_t row = 0; keys && row < rows; row++)
        keys[row] = -evoi_column_number(by, row);
    return evo_step_rank(step, keys, rows);
}

static bool in_one_group(const evoi_column *by, size_t row, size_t other)
{
    if (by->def.type == EVO_STRING)
        return strcmp(evoi_column_text(by, row), evoi_column_text(by, other)) == 0;
    double first = evoi_column_number(by, row), second = evoi_column_number(by, other);
    return first == second || (isnan(first) && isnan(second));
}

// The place in the order after the group that starts at `begin`.
static size_t group_end(const census *census, size_t begin)
{
    size_t end = census->order ? begin + 1 : census->rows;
    while (end < census->rows && in_one_group(census->by, census->order[begin], census->order[end]))
        end++;
    return end;
}

static double value_at(const census *census, size_t place)
{
    return evoi_column_number(census->column, census->order ? census->order[place] : place);
}

// After a failure there are no groups.
static census take_census(evo_step *step, const char *table, const char *column, const char *by)
{
    census taken = {step, .column = evoi_step_column(step, table, column, false)};
    taken.rows = taken.column ? evoi_find_table(step, table, NULL)->count : 0;
    taken.by = by ? evoi_step_column(step, table, by, true) : NULL;
    if (taken.by)
        taken.order = (taken.by->def.type == EVO_STRING ? order_by_text : order_by_number)(
            step, taken.by, taken.rows);
    taken.groups = !by && !evo_step_failed(step);
    for (size_t begin = 0; taken.order && begin < taken.rows; begin = group_end(&taken, begin))
        taken.groups++;
    return taken;
}

static void name_summary(const census *census, size_t row, evo_summary *summary)
{
    const evoi_column *by = census->by;
    if (by->def.type == EVO_STRING) {
        summary->label = evoi_column_text(by, row);
        return;
    }
    summary->group = evoi_column_number(by, row);
    summary->label = evoi_step_label(census->step, &by->def, summary->group);
}

// In two passes, because a sum of squares loses the variance of values that lie far from 0.
static evo_summary summarise(const census *census, size_t begin, size_t end)
{
    evo_summary summary = {.group = NAN, .min = NAN, .max = NAN};
    if (census->order)
        name_summary(census, census->order[begin], &summary);
    double sum = 0, squares = 0;
    for (size_t place = begin; place < end; place++) {
        double value = value_at(census, place);
        if (isnan(value))
            continue;
        summary.count++;
        sum += value;
        summary.min = summary.min <= value ? summary.min : value;
        summary.max = summary.max >= value ? summary.max : value;
    }
    summary.mean = summary.min < summary.max ? sum / (double)summary.count : summary.min;
    for (size_t place = begin; place < end; place++) {
        double value = value_at(census, place);
        squares += isnan(value) ? 0 : (value - summary.mean) * (value - summary.mean);
    }
    summary.variance = summary.count ? squares / (double)summary.count : NAN;
    return summary;
}

size_t evoi_observe_summary(evo_step *step, const char *table, const char *column, const char *by,
                            evo_summary *summaries, size_t capacity)
{
    census census = take_census(step, table, column, by);
    if (summaries && capacity < census.groups)
        evo_step_fail(step, EVO_INVALID, "there are %zu groups, but room for %zu", census.groups,
                      capacity);
    for (size_t i = 0, begin = 0; summaries && i < census.groups && !evo_step_failed(step); i++) {
        size_t end = group_end(&census, begin);
        summaries[i] = summarise(&census, begin, end);
        begin = end;
    }
    return census.groups;
}

static void fill_bins(const census *census, double low, double high, size_t bins, size_t *counts)
{
    memset(counts, 0, census->groups * bins * sizeof *counts);
    for (size_t group = 0, place = 0; group < census->groups; group++) {
        for (size_t end = group_end(census, place); place < end; place++) {
            double value = value_at(census, place);
            // Multiplied first, so that a whole number on an edge is not rounded to below it.
            double bin = (value - low) * (double)bins / (high - low);
            if (value >= low && value <= high)
                counts[group * bins + (bin < (double)bins ? (size_t)bin : bins - 1)]++;
        }
    }
}

void evoi_observe_histogram(evo_step *step, const char *table, const char *column, const char *by,
                            double low, double high, size_t bins, size_t *counts, size_t capacity)
{
    if (bins == 0 || !(low < high) || !isfinite((high - low) * (double)bins))
        evo_step_fail(
            step, EVO_INVALID,
            "a histogram needs bins and a finite, rising range; this has %zu from %g to %g", bins,
            low, high);
    census census = take_census(step, table, column, by);
    if (bins > 0 && capacity / bins < census.groups)
        evo_step_fail(step, EVO_INVALID,
                      "there are %zu groups of %zu bins, but room for %zu counts", census.groups,
                      bins, capacity);
    if (!evo_step_failed(step))
        fill_bins(&census, low, high, bins, counts);
}

static double mean_of(const evoi_column *column, size_t rows)
{
    double sum = 0;
    for (size_t row = 0; row < rows; row++)
        sum += evoi_column_number(column, row);
    return rows ? sum / (double)rows : NAN;
}

static double deviation_of(const evoi_column *column, size_t rows)
{
    double mean = mean_of(column, rows), squares = 0;
    for (size_t row = 0; row < rows; row++) {
        double gap = evoi_column_number(column, row) - mean;
        squares += gap * gap;
    }
    return rows ? sqrt(squares / (double)rows) : NAN;
}

void evoi_observe_statistics(evo_step *step, double *values)
{
    if (step->model->def.measure)
        step->model->def.measure(step);
    const evoi_counters *counters = &step->counters;
    const uint64_t counts[] = {
        counters->time,
        step->tables[0].count,
        counters->births - counters->births_before,
        evoi_step_deaths(step) - counters->deaths_before,
        counters->births,
        evoi_step_deaths(step),
    };
    size_t next = 0;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        values[next++] = (double)counts[i];
    for (size_t cause = 0; cause < step->model->cause_count; cause++)
        values[next++] = (double)counters->deaths[cause];
    for (; next < step->model->statistic_count; next++) {
        const evoi_statistic *statistic = &step->model->statistics[next];
        const evoi_table *table = &step->tables[statistic->table];
        values[next] = (statistic->spread ? deviation_of : mean_of)(
            &table->columns[statistic->column], table->count);
    }
}
